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
// ramp, along which every particle integrates itself (see grow), and Newton's method finds the
// ramp that agrees with what the particles then take up. The substep is as long as a ramp fits.
//
//motes:kernel
func Condense3(t *team.Team, a *CondenseArgs) { condense[[3]float64](t, a) }

// Condense8 is Condense3 for up to 8 species.
//
//motes:kernel
func Condense8(t *team.Team, a *CondenseArgs) { condense[[8]float64](t, a) }

// Condense32 is Condense3 for up to 32 species.
//
//motes:kernel
func Condense32(t *team.Team, a *CondenseArgs) { condense[[MaxSpecies]float64](t, a) }

func condense[V Vector](t *team.Team, a *CondenseArgs) {
	b := a.box(t.Job())
	c := newVapours[V](&b, a.Options[own(t, len(a.Options))])
	trial := Particles{Mass: a.floats(t), Stride: a.Slots}
	emptied := false
	var trend V // kg/(m³ s), of the uptake in the last substep
	for left, h, tries := b.seconds, b.seconds, 0; left > 0 && c.airInRange(); tries++ {
		if tries == maxSubsteps || h < 1e-15 {
			a.fail(t, &b, CondensationStalled, h)
			break
		}
		h = min(h, left)
		if c.Updraft != 0 {
			h = min(h, 4/math.Abs(c.Updraft)) // 0.04 K, over which the coefficients are held.
		}
		var uptake V
		for s := range len(uptake) {
			uptake[s] = min(c.gas[s], trend[s]*h)
		}
		excess := c.attempt(t, &b, &trial, h, &uptake)
		if excess <= 1 {
			c.settle(t, &b, &b.Particles, &trial, &uptake, h)
			for i := range t.Each(len(b.Number)) {
				if b.Number[i] != 0 {
					m := load[V](&trial, i, len(b.species))
					store(&b.Particles, i, len(b.species), &m)
					emptied = emptied || total(&m) == 0
				}
			}
			for s := range len(trend) {
				trend[s] = uptake[s] / h
			}
			left -= h
		}
		h *= resize(excess)
		if left < 1e-12*b.seconds { // Only rounding is left.
			break
		}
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
		gas := c.ramp(uptake, &late, h)
		sums, ok := c.sweep(t, b, trial, h, &gas)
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
			drive := sums.traffic[s] / max(z+buffer, 1e-30)
			slope := gas.gasChange[s] - share*gas.saturatedChange[s]
			change := slope / max(1-2*late[s], 1e-12) // of the drive, over the substep

			residual, fitted := (*uptake)[s]-sums.uptake[s], lateness(z*lever/(1+buffer*lever))
			shift := (fitted - late[s]) * change
			step := (residual - z*shift) / (1 + lever*(z*(0.5+fitted)+buffer))
			floor := newtonFloor * c.gas[s]
			converged = converged && math.Abs(lever*(0.5+fitted)*step+shift) <= newtonTolerance*drive+floor &&
				lever*math.Abs(residual-step) <= newtonTolerance*(drive+sums.traffic[s])+floor
			(*uptake)[s], late[s] = min(c.gas[s], (*uptake)[s]-step), fitted

			// Slow particles that responded linearly would bend by z slope/12. The rest is error.
			if miss := lever * math.Abs(sums.bend[s]-z*slope/12) / (1 + (z+buffer)*lever); miss != 0 {
				excess = max(excess, miss/(rampTolerance*drive+rampFloor*c.gas[s]))
			}
		}
		if converged {
			*uptake = sums.uptake
			return excess
		}
	}
	return 100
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
	if !c.thermal() || c.saturated[s] == 0 {
		return 0, 1
	}
	share = min(1, c.gas[s]/c.saturated[s])
	sp := &c.species[s]
	if !c.Heating || sp.VapourPressure != 0 {
		return share, 1
	}
	x := sp.LatentHeat / c.air.Temperature
	return share, 1 + share*c.saturated[s]*x*x*sp.MolarMass/(formulas.GasConstant*formulas.AirHeatCapacity*c.air.Density())
}

// ramp returns the path to the state that an uptake implies. Concentrations
// are per m³ at the substep's start, so expansion raises the saturated one.
func (c *vapours[V]) ramp(uptake, late *V, h float64) (r ramp[V]) {
	var temperature, expansion float64
	if c.thermal() {
		temperature, _, expansion = c.after(uptake, h)
	}
	for s := range len(r.gas) {
		rise, early := 0.0, 2*(*late)[s]
		if c.thermal() && c.moves(s) {
			rise = c.species[s].Saturation(temperature)*expansion - c.saturated[s]
		}
		r.gas[s], r.gasChange[s] = c.gas[s]-early*(*uptake)[s], -(1-early)*(*uptake)[s]
		r.saturated[s], r.saturatedChange[s] = c.saturated[s]+early*rise, (1-early)*rise
	}
	return r
}

func (c *vapours[V]) sweep(t *team.Team, b *box, trial *Particles, h float64, gas *ramp[V]) (sums sweep[V], ok bool) {
	ok = true
	for i := range t.Each(len(b.Number)) {
		n, start := b.Number[i], load[V](&b.Particles, i, len(b.species))
		if n == 0 || !ok {
			continue
		}
		m := start
		var r response[V]
		ok = c.grow(&m, h, gas, &r)
		store(trial, i, len(b.species), &m)
		for s := range len(m) {
			change := m[s] - start[s]
			sums.uptake[s] += n * change
			sums.traffic[s] += n * (math.Abs(change) + 1e-10*m[s]) // Rounding hides less.
			if r.gain[s] > 0 {
				slow := min(1, r.gain[s]/r.swept[s])
				sums.sink[s] += n * r.gain[s] * slow
				sums.buffer[s] += n * r.gain[s] * (1 - slow)
			}
			sums.bend[s] += n * (change/2 - r.mean[s])
		}
	}
	for s := range len(sums.uptake) {
		if c.moves(s) {
			sums.uptake[s], sums.traffic[s] = t.Sum(sums.uptake[s]), t.Sum(sums.traffic[s])
			sums.sink[s], sums.buffer[s], sums.bend[s] = t.Sum(sums.sink[s]), t.Sum(sums.buffer[s]), t.Sum(sums.bend[s])
		} else {
			sums.uptake[s] = 0
		}
	}
	return sums, t.MaxInt32(flag(!ok)) == 0
}
