package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/fast"
)

// Tolerances of a particle's own integration, relative to its mass of a species plus traceShare of all its mass.
const (
	growthTolerance = 4e-4 // on a first-order estimate; the result is second order
	solveTolerance  = 2e-4
	traceShare      = 1e-3

	// unconverged stands for the error of a step whose equations were not solved.
	unconverged = 100.0

	// molecule is a mass [kg] below which a particle has evaporated.
	molecule = 1e-26
)

// ramp is the gas that particles see during a substep: linear from start to end.
type ramp struct{ gas, gasChange, saturated, saturatedChange float64 }

// at returns the gas, and the saturated gas, at a fraction of the substep.
func (r *ramp) at(fraction float64) (gas, saturated float64) {
	return r.gas + fraction*r.gasChange, r.saturated + fraction*r.saturatedChange
}

// response is what the box needs to know of a particle's growth over a substep.
type response[V Vector] struct {
	gain  V // m³: how its final mass depends on the gas
	swept V // m³: what gain would be if it stayed far from equilibrium
	mean  V // kg: its change of mass, averaged over the substep
}

// stage holds the derivatives of an implicit stage's result, by species.
type stage[V Vector] struct {
	damping V // with respect to the starting mass
	swept   V // m³, conductance times time
	// memory is the greatest damping of any round in the step. It scales the error: a particle
	// that ends in a stiff equilibrium forgets its errors only if it was stiff all the way there.
	memory V
	// critical says that the Kelvin effect undoes much of the damping, as it does near the critical size.
	critical bool
}

// grow takes a particle's masses m through the rest of a substep, in steps of its own choosing, with the
// two-stage, L-stable method of Alexander (1977). It reports whether it reached the end.
func (c *vapours[V]) grow(m, start *V, seconds, done float64, r *response[V]) bool {
	const (
		g     = 1 - 1/math.Sqrt2
		reach = (1 - g) / g
	)
	least := traceShare * total(start)
	for h, tries := 1.0, 0; done < 1; tries++ {
		if tries == 10_000 {
			return false
		}
		h = min(h, 1-done)
		mass := max(total(m), least)
		floor := traceShare * mass
		var base, y, gain, first V
		assign(&base, m)
		assign(&y, m)
		assign(&gain, &r.gain)
		var st stage[V]
		solved := true
		for part := 0; part < 2 && solved; part++ {
			solved = c.relax(&y, &base, g*h*seconds, done+h*(g+(1-g)*float64(part)), floor, &st)
			for s := range len(y) {
				gain[s] = st.damping[s] * (gain[s] + st.swept[s])
				if part == 0 {
					first[s] = y[s] - (*m)[s]
					base[s] += reach * first[s]
					gain[s] = r.gain[s] + reach*(gain[s]-r.gain[s])
					y[s] = max(y[s]/2, y[s]+reach*first[s]*st.damping[s]) // A guess for the second stage.
				}
			}
		}
		excess := unconverged
		if solved {
			excess = 0
			for s := range len(y) {
				change, size := math.Abs(y[s]-(*m)[s]), max(y[s], (*m)[s])+floor
				// The first term vanishes at an inflection, where only the second keeps a step short.
				miss := (math.Abs(y[s]-(*m)[s]-first[s]*(1/g)) + 0.2*change*change*fast.Rough(mass)) * st.memory[s]
				if st.critical && st.memory[s] > 0.5 { // Errors then grow as the change does.
					size = min(size, 20*change+0.003*size)
				}
				allowed := growthTolerance * size
				if miss > 0.04*allowed { // Smaller misses do not affect resize.
					excess = max(excess, miss/allowed)
				}
			}
		}
		if excess <= 1 {
			if total(&y) < molecule {
				h = 1 - done
				for s := range len(y) {
					y[s] *= float64(flag(!c.moves(s)))
				}
			}
			for s := range len(y) { // The trapezoid rule, corrected by the stages' curvature.
				bend := (y[s] - (*m)[s] - first[s]*(1/g)) * st.damping[s] * (1 / (12 * g * (1 - g)))
				gain[s] *= float64(flag(y[s] > 0)) // What has gone no longer depends on the gas.
				r.swept[s] += st.swept[s] * (1 / g)
				r.mean[s] += h * (((*m)[s]+y[s])/2 - (*start)[s] - bend)
			}
			assign(m, &y)
			assign(&r.gain, &gain)
			done += h
		}
		h *= resize(excess)
	}
	return true
}

// resize returns the factor for the next step, given the last one's error over its tolerance.
// Powers of two keep rounding, which differs between devices, out of the choice.
func resize(excess float64) float64 {
	switch {
	case excess <= 0.04:
		return 4
	case excess <= 0.18:
		return 2
	case excess <= 1:
		return 1
	case excess <= 3:
		return 0.5
	}
	return 0.25
}

// relax solves m = base + h ṁ(m) for the gas at a fraction of the substep, from the guess in m.
// With the radius and the other species held, each species' equation is a quadratic with one
// root that is not negative, however stiff it is; a few rounds then update what was held.
func (c *vapours[V]) relax(m, base *V, h, at, floor float64, st *stage[V]) bool {
	for range 12 {
		var d droplet
		c.describe(m, &d)
		settled := true
		for s := range len(*m) {
			st.damping[s], st.swept[s] = 1, 0
			if !c.moves(s) || d.volume == 0 {
				continue
			}
			guess := (*m)[s]
			gas, saturated := c.species[s].ramp.at(at)
			e := c.species[s].exchange(&d, guess, saturated)
			swept := h * e.conductance
			supply, loss := (*base)[s]+swept*gas, swept*e.pure
			x, damping := max(0, supply-loss), 1.0
			if supply > 0 && e.rest > 0 {
				x, damping = dissolved(supply, loss, e.rest)
			}
			// Growth lowers the Kelvin factor, which feeds growth. Newton's step allows for it.
			if feedback := damping * loss * e.activity * c.species[s].kelvin * d.curvature * c.species[s].Volume; x > 0 && feedback > 1e-3*d.volume {
				st.critical = st.critical || feedback > 1.5*d.volume*(1-damping)
				boost := 1 / (1 - min(0.9, feedback/(3*d.volume)))
				x, damping = max(x/2, guess+(x-guess)*boost), damping*boost
			}
			if x > 0 {
				st.damping[s], st.swept[s] = damping, swept
			}
			st.memory[s] = greater(st.memory[s], st.damping[s])
			settled = settled && math.Abs(x-guess) <= solveTolerance*(x+floor)
			(*m)[s] = x
		}
		if settled {
			return true
		}
	}
	return false
}

// dissolved solves x = supply - loss x/(x + rest), and returns dx/dsupply as well.
func dissolved(supply, loss, rest float64) (x, slope float64) {
	p := rest + loss - supply
	root := math.Sqrt(p*p + 4*supply*rest)
	x = (root - p) / 2
	if p > 0 {
		x = 2 * supply * rest / (root + p)
	}
	return x, (x + rest) / root
}

func total[V Vector](m *V) (sum float64) {
	for s := range len(*m) {
		sum += (*m)[s]
	}
	return sum
}
