package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/team"
)

// Tolerances of a box's gas, relative to the mean difference that drives the exchange, and to the gas itself.
const (
	rampTolerance   = 1.5e-4
	rampFloor       = 3e-7
	newtonTolerance = 5e-5
	newtonFloor     = 1e-7
)

// Condense3 is the implicit, error-controlled integrator. In each substep the gas follows a
// ramp, along which every particle integrates itself (see glide and grow), and Newton's method finds the
// ramp that agrees with what the particles then take up. The substep is as long as a ramp fits.
//
//motes:kernel blocks=2
func Condense3(t *team.Team, a *CondenseArgs) { condense[[3]float64](t, a) }

// Condense8 is Condense3 for up to 8 species.
//
//motes:kernel threads=128 per=8 blocks=3
func Condense8(t *team.Team, a *CondenseArgs) { condense[[8]float64](t, a) }

// Condense32 is Condense3 for up to 32 species.
//
//motes:kernel threads=128 per=8 blocks=3
func Condense32(t *team.Team, a *CondenseArgs) { condense[[MaxSpecies]float64](t, a) }

func condense[V Vector](t *team.Team, a *CondenseArgs) {
	b := a.box(t.Job())
	c := newVapours[V](t, a, &b)
	trial := Particles{Mass: a.floats(t), Stride: a.Slots}
	emptied := false
	var trend V // kg/(m³ s), of the uptake in the last substep. A good guess saves a sweep.
	for s := range len(trend) {
		if !c.moves(s) {
			continue
		}
		trend[s] = b.gas[s].Transfer / (b.volume * b.seconds)
		if len(a.Before) > 0 && !c.holds(s) {
			start := min(c.gas[s], a.Before[t.Job()*len(b.gas)+s].Concentration)
			c.source[s], c.gas[s] = (c.gas[s]-start)/b.seconds, start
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
		var uptake V
		for s := range len(uptake) {
			uptake[s] = min(c.supply(s, h), trend[s]*h)
		}
		excess := c.attempt(t, &b, &trial, h, &uptake)
		if excess < unconverged && h < 1e-12*b.seconds { // A sudden change, such as a cluster that flies apart.
			excess = min(excess, 1)
		}
		if excess <= 1 {
			volume := c.volume
			c.settle(t, &b, &b.Particles, &trial, &uptake, h)
			for i := range acceptVectors[V](t, len(b.Number), &b, &trial, &emptied).Rest() {
				if b.Number[i] != 0 {
					var m V
					load(&trial, i, len(b.species), &m)
					store(&b.Particles, i, len(b.species), &m)
					emptied = emptied || total(&m) == 0
				}
			}
			for s := range len(trend) {
				trend[s] = uptake[s] / h
				c.source[s] *= volume / c.volume // What is still to come is a mass, in a box that may have expanded.
			}
			left -= h
		}
		for s := range len(trend) {
			trend[s] *= float64(flag(excess < unconverged))
		}
		h *= resize(excess)
	}
	c.finish(t, a, &b, emptied)
}

// sweep holds sums over a box's particles of their response to a ramp.
type sweep[V Vector] struct {
	uptake  V // kg/m³
	traffic V // kg/m³, gains and losses alike
	sink    V // how uptake depends on the gas, through particles that are slow to respond
	buffer  V // the same through those that keep up with it
	bend    V // kg/m³, half the uptake less its mean over time
}

// attempt writes the masses after h seconds to trial, and replaces the guess
// in uptake [kg/m³] by what they took. It returns the error over its tolerance.
func (c *vapours[V]) attempt(t *team.Team, b *box, trial *Particles, h float64, uptake *V) float64 {
	var late V // How far the ramp's mean lies from its middle towards its end, 0 to ½.
	for range 10 {
		path := c.ramp(uptake, &late, h)
		sums, ok := c.sweep(t, b, trial, h, &path)
		if !ok {
			break
		}
		converged, excess := true, 0.0
		for s := range len(late) {
			z, buffer := sums.sink[s], sums.buffer[s]
			if !c.moves(s) {
				continue
			}
			share, lever := c.coupling(s)
			gas := c.gas[s] + c.source[s]*h
			drive := sums.traffic[s] / max(z+buffer, 1e-30)
			if saturated := c.species[s].Saturated; saturated > 0 { // Particles that evaporate wholly show no response.
				drive = min(drive, gas+saturated+sums.traffic[s]/10)
			}
			slope := path.gasChange[s] - share*path.saturatedChange[s]
			change := slope / max(1-2*late[s], 1e-12) // of the drive, over the substep

			residual, fitted := (*uptake)[s]-sums.uptake[s], lateness(z*lever/(1+buffer*lever))
			shift := (fitted - late[s]) * change
			step := (residual - z*shift) / (1 + lever*(z*(0.5+fitted)+buffer))
			floor := newtonFloor * gas
			converged = converged && math.Abs(lever*(0.5+fitted)*step+shift) <= newtonTolerance*drive+floor &&
				lever*math.Abs(residual-step) <= newtonTolerance*(drive+sums.traffic[s])+floor
			(*uptake)[s], late[s] = min(c.supply(s, h), (*uptake)[s]-step), fitted

			// Slow particles that responded linearly would bend by z slope/12. The rest is error.
			if miss := lever * math.Abs(sums.bend[s]-z*slope/12) / (1 + (z+buffer)*lever); miss != 0 {
				excess = max(excess, miss/(rampTolerance*drive+rampFloor*gas))
			}
		}
		if converged {
			*uptake = sums.uptake
			return min(excess, unconverged/2)
		}
	}
	return unconverged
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
func (c *vapours[V]) coupling(s int) (share, lever float64) {
	sp := &c.species[s]
	lever = float64(flag(!c.holds(s)))
	if !c.thermal() || sp.Saturated == 0 {
		return 0, lever
	}
	share = min(1, c.gas[s]/sp.Saturated)
	if !c.Heating || sp.VapourPressure != 0 {
		return share, lever
	}
	x := sp.LatentHeat / c.air.Temperature
	return share, lever + share*sp.Saturated*x*x*sp.MolarMass/(formulas.GasConstant*formulas.AirHeatCapacity*c.air.Density())
}

// ramp returns the path to the state that an uptake implies. Concentrations
// are per m³ at the substep's start, so expansion raises the saturated one.
func (c *vapours[V]) ramp(uptake, late *V, h float64) (r ramp[V]) {
	var temperature, expansion float64
	if c.thermal() {
		temperature, _, expansion = c.after(uptake, h)
	}
	for s := range len(r.gas) {
		if !c.moves(s) {
			continue
		}
		saturated, rise, early := c.species[s].Saturated, 0.0, 2*(*late)[s]
		if c.thermal() {
			rise = c.verdict.saturation(&c.species[s].Species, temperature)*expansion - saturated
		}
		gain := (c.source[s]*h - (*uptake)[s]) * float64(flag(!c.holds(s)))
		r.gas[s], r.gasChange[s] = c.gas[s]+early*gain, (1-early)*gain
		r.saturated[s], r.saturatedChange[s] = saturated+early*rise, (1-early)*rise
	}
	return r
}

func (c *vapours[V]) sweep(t *team.Team, b *box, trial *Particles, h float64, gas *ramp[V]) (sums sweep[V], ok bool) {
	ok = true
	for i := range sweepVectors(t, len(b.Number), c, b, trial, h, gas, &sums, &ok).Rest() {
		var start, m V
		load(&b.Particles, i, len(b.species), &start)
		n := b.Number[i]
		if n == 0 || !ok {
			continue
		}
		var r response[V]
		ok = c.glide(&m, &start, h, gas, &r) || c.grow(&m, &start, h, gas, &r)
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
	sumEach(t, &sums.uptake, len(b.species))
	return sums, t.MaxInt32(flag(!ok)) == 0
}
