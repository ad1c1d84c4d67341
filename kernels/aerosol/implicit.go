package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/team"
)

// Tolerances of a box's gas, relative to its [vapour.scale].
const (
	rampTolerance   = 1.5e-4
	newtonTolerance = 5e-5
)

// Condense3 is the implicit, error-controlled integrator. In each substep the gas follows a
// ramp, along which every particle integrates itself (see glide and grow), and Newton's method finds the
// ramp that agrees with what the particles then take up. The substep is as long as a ramp fits.
//
//motes:kernel blocks=2
func Condense3(t *team.Team, a *CondenseArgs) {
	var room [3]vapour
	condense[[3]float64](t, a, team.Common(t, &room)[:])
}

// CondenseNarrow is Condense3 for small boxes.
//
//motes:kernel threads=8 blocks=12
func CondenseNarrow(t *team.Team, a *CondenseArgs) {
	var room [3]vapour
	condense[[3]float64](t, a, team.Common(t, &room)[:])
}

// Condense8 is Condense3 for up to 8 species.
//
//motes:kernel threads=128 per=8 blocks=3
func Condense8(t *team.Team, a *CondenseArgs) {
	var room [8]vapour
	condense[[8]float64](t, a, team.Common(t, &room)[:])
}

// Condense32 is Condense3 for up to 32 species.
//
//motes:kernel threads=128 per=8 blocks=3
func Condense32(t *team.Team, a *CondenseArgs) {
	var room [MaxSpecies]vapour
	condense[[MaxSpecies]float64](t, a, team.Common(t, &room)[:])
}

func condense[V Vector](t *team.Team, a *CondenseArgs, room []vapour) {
	b := a.box(t.Job())
	c := newVapours[V](t, a, &b, room)
	trial := Particles{Mass: a.floats(t), Stride: a.Slots}
	emptied := false
	for s := range t.Tend(len(c.species)) {
		v := &c.species[s]
		v.trend = b.gas[s].Transfer / (b.volume * b.seconds) * float64(flag(c.moves(s)))
		if len(a.Before) > 0 && c.moves(s) && !v.held {
			start := min(v.gas, a.Before[t.Job()*len(b.gas)+s].Concentration)
			v.source, v.gas = (v.gas-start)/b.seconds, start
		}
	}
	for left, h, tries := b.seconds, b.seconds, 0; left > 0 && c.airInRange(); tries++ {
		if tries == maxSubsteps || h < 1e-30 {
			a.fail(t, &b, CondensationStalled, h)
			break
		}
		if h > left*(1-1e-9) { // Leave no sliver of rounding.
			h = left
		}
		if c.Updraft != 0 {
			h = min(h, 4/math.Abs(c.Updraft)) // 0.04 K, over which the coefficients are held.
		}
		excess := c.attempt(t, &b, &trial, h)
		if excess < unconverged && h < 1e-12*b.seconds { // A sudden change, such as a cluster that flies apart.
			excess = min(excess, 1)
		}
		for s := range t.Tend(len(c.species)) {
			v := &c.species[s]
			if v.uptake = v.sums.uptake; excess <= 1 {
				v.trend = v.uptake / h
			} else if excess == unconverged {
				v.trend = 0
			}
		}
		if excess <= 1 {
			c.settle(t, &b, &b.Particles, &trial, h)
			for i := range acceptVectors[V](t, len(b.Number), &b, &trial, &emptied).Rest() {
				var m V
				if load(&trial, i, len(b.species), &m); b.Number[i] != 0 {
					store(&b.Particles, i, len(b.species), &m)
					emptied = emptied || total(&m) == 0
				}
			}
			left -= h
		}
		h *= resize(excess)
	}
	c.finish(t, a, &b, emptied)
}

// search is the state of one vapour in the search for a substep's ramp. Meanwhile its uptake is a guess.
type search struct {
	ramp   ramp
	trend  float64 // kg/(m³ s), of the uptake in the last substep. A good guess saves a sweep.
	late   float64 // How far the ramp's mean lies from its middle towards its end, 0 to ½.
	sums   sweep[float64]
	excess float64 // the ramp's error over its tolerance, or unconverged
}

// sweep holds sums over a box's particles of their response to a ramp.
type sweep[T any] struct {
	uptake  T // kg/m³
	traffic T // kg/m³, gains and losses alike
	sink    T // how uptake depends on the gas, through particles that are slow to respond
	buffer  T // the same through those that keep up with it
	bend    T // kg/m³, half the uptake less its mean over time
}

// attempt writes the masses after h seconds to trial, and their sums to the vapours. It returns the error over its tolerance.
func (c *vapours[V]) attempt(t *team.Team, b *box, trial *Particles, h float64) float64 {
	for s := range t.Tend(len(c.species)) {
		v := &c.species[s]
		v.uptake, v.late, v.excess = min(v.supply(h), v.trend*h), 0, 0
	}
	for range 10 {
		if c.aim(t, h); !c.sweep(t, b, trial, h) {
			break
		}
		for s := range t.Tend(len(c.species)) {
			if c.moves(s) {
				c.correct(&c.species[s], h)
			}
		}
		excess := 0.0
		for s := range c.species {
			excess = max(excess, c.species[s].excess)
		}
		if excess < unconverged {
			return excess
		}
	}
	return unconverged
}

// correct judges a vapour's ramp by the last sweep, and takes a step of Newton's method in its uptake.
func (c *vapours[V]) correct(v *vapour, h float64) {
	sums, z, buffer := &v.sums, v.sums.sink, v.sums.buffer
	share, lever := c.coupling(v)
	gas := v.gas + v.source*h
	drive := sums.traffic / max(z+buffer, 1e-30)
	if v.saturated > 0 { // Particles that evaporate wholly show no response.
		drive = min(drive, gas+v.saturated+sums.traffic/10)
	}
	slope := v.ramp.gasChange - share*v.ramp.saturatedChange
	change := slope / max(1-2*v.late, 1e-12) // of the drive, over the substep

	residual, fitted := v.uptake-sums.uptake, lateness(z*lever/(1+buffer*lever))
	shift := (fitted - v.late) * change
	step := (residual - z*shift) / (1 + lever*(z*(0.5+fitted)+buffer))
	converged := math.Abs(lever*(0.5+fitted)*step+shift) <= newtonTolerance*v.scale(gas, drive) &&
		lever*math.Abs(residual-step) <= newtonTolerance*v.scale(gas, drive+sums.traffic)
	v.uptake, v.late, v.excess = min(v.supply(h), v.uptake-step), fitted, 0

	// Slow particles that responded linearly would bend by z slope/12. The rest is error.
	if miss := lever * math.Abs(sums.bend-z*slope/12); !converged {
		v.excess = unconverged
	} else if miss != 0 {
		v.excess = min(unconverged/2, miss/((1+(z+buffer)*lever)*rampTolerance*v.scale(gas, drive)))
	}
}

// scale returns the error in the gas [kg/m³] that would change the particles' masses by about
// as much again, given the mean difference that drives the exchange.
func (v *vapour) scale(gas, drive float64) float64 {
	if gas >= 4*v.saturated {
		return drive + 2e-3*gas
	}
	// Particles that activate or evaporate magnify an error. Below saturation, those in equilibrium forgive it.
	return 0.1*drive + gas*(2e-6+0.1*max(0, 1-gas/v.saturated))
}

// lateness returns 1/(1 - exp(-z)) - 1/z - ½. A ramp whose mean lies that late
// is exact for a gas that relaxes exponentially, z times within the substep.
func lateness(z float64) float64 {
	if z < 1e-2 {
		return z / 12
	}
	return min(0.5-1e-12, -1/math.Expm1(-z)-1/z-0.5)
}

// coupling returns how much of a change in saturation reaches the drive, and how many times
// over an uptake lowers the drive, counting the warming that it causes.
func (c *vapours[V]) coupling(v *vapour) (share, lever float64) {
	lever = float64(flag(!v.held))
	if !c.thermal() || v.saturated == 0 {
		return 0, lever
	}
	share = min(1, v.gas/v.saturated)
	if !c.Heating || v.VapourPressure != 0 {
		return share, lever
	}
	x := v.LatentHeat / c.air.Temperature
	return share, lever + share*v.saturated*x*x*v.MolarMass/(formulas.GasConstant*formulas.AirHeatCapacity*c.air.Density())
}

// aim sets each ramp towards the state that the uptakes imply. Concentrations
// are per m³ at the substep's start, so expansion raises the saturated one.
func (c *vapours[V]) aim(t *team.Team, h float64) {
	for s := range t.Tend(len(c.species)) {
		v, rise := &c.species[s], 0.0
		if c.thermal() && c.moves(s) {
			temperature, _, expansion := c.after(h)
			rise = c.verdict.saturation(&v.Species, temperature)*expansion - v.saturated
		}
		gain, early := (v.source*h-v.uptake)*float64(flag(!v.held)), 2*v.late
		v.ramp = ramp{v.gas + early*gain, (1 - early) * gain, v.saturated + early*rise, (1 - early) * rise}
	}
}

// sweep takes every particle along the ramps. It reports whether all reached the end.
func (c *vapours[V]) sweep(t *team.Team, b *box, trial *Particles, h float64) bool {
	var sums sweep[V]
	ok := true
	for i := range sweepVectors(t, len(b.Number), c, b, trial, h, &sums, &ok).Rest() {
		var start, m V
		load(&b.Particles, i, len(b.species), &start)
		n := b.Number[i]
		ahead(&b.Particles, i, len(b.species), &start)
		if n == 0 || !ok {
			continue
		}
		var r response[V]
		assign(&m, &start)
		if done := c.glide(&m, &start, h, &r); done < 1 {
			ok = c.grow(&m, &start, h, done, &r)
		}
		store(trial, i, len(b.species), &m)
		for s := range len(m) {
			change := m[s] - start[s]
			sums.uptake[s] += n * change
			sums.traffic[s] += n * (math.Abs(change) + 1e-10*m[s]) // Rounding hides less.
			if r.gain[s] > 0 {
				slow := 1.0
				if r.gain[s] < r.swept[s] {
					slow = r.gain[s] / r.swept[s]
				}
				sums.sink[s] += n * r.gain[s] * slow
				sums.buffer[s] += n * r.gain[s] * (1 - slow)
			}
			sums.bend[s] += n * (change/2 - r.mean[s])
		}
	}
	for s := range len(sums.uptake) {
		if c.moves(s) {
			four := t.Sum4([4]float64{sums.traffic[s], sums.sink[s], sums.buffer[s], sums.bend[s]})
			sums.traffic[s], sums.sink[s], sums.buffer[s], sums.bend[s] = four[0], four[1], four[2], four[3]
		}
	}
	if !ok {
		sums.uptake[0] = math.NaN() // So the sum tells every member.
	}
	sumEach(t, &sums.uptake, len(b.species))
	for range t.Tend(1) {
		for s := range len(sums.uptake) {
			if s < len(c.species) {
				c.species[s].sums = sweep[float64]{sums.uptake[s], sums.traffic[s], sums.sink[s], sums.buffer[s], sums.bend[s]}
			}
		}
	}
	return !math.IsNaN(sums.uptake[0])
}
