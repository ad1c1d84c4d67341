package aerosol

import "math"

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
type ramp[V Vector] struct{ gas, gasChange, saturated, saturatedChange V }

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
}

// glide is the short way through a substep, for a particle that changes slowly: one step of the
// midpoint rule. It reports whether that was within the tolerance; if not, m and r mean nothing.
func (c *vapours[V]) glide(m, start *V, seconds float64, gas *ramp[V], r *response[V]) bool {
	assign(m, start)
	floor := traceShare * total(start)
	for part := 0; part < 2; part++ {
		var d droplet
		c.describe(m, &d)
		smooth := d.volume > 0
		for s := range len(*m) {
			if !c.moves(s) || !smooth {
				continue
			}
			e := c.species[s].exchange(&d, (*m)[s], gas.saturated[s]+gas.saturatedChange[s]/2)
			swept, surface := seconds*e.conductance, e.activity*e.pure
			change := swept * (gas.gas[s] + gas.gasChange[s]/2 - surface)
			smooth = (*start)[s]+change >= 0 && swept*(e.pure-surface) <= 0.1*((*m)[s]+e.rest)
			if part == 0 {
				(*m)[s] += change / 2
				continue
			}
			miss := change - 2*((*m)[s]-(*start)[s])
			smooth = smooth && math.Abs(miss) <= growthTolerance*((*m)[s]+floor)
			drift := gas.gasChange[s]
			if c.thermal() && surface > 0 {
				drift -= surface * gas.saturatedChange[s] / (gas.saturated[s] + gas.saturatedChange[s]/2)
			}
			(*m)[s], r.gain[s], r.swept[s], r.mean[s] = (*start)[s]+change, swept, swept, change/2-miss/6-swept*drift/12
		}
		if !smooth {
			return false
		}
	}
	return true
}

// grow integrates one particle's masses from start to m through a substep, in steps of its own choosing, with the
// two-stage, L-stable method of Alexander (1977). It reports whether it reached the end.
func (c *vapours[V]) grow(m, start *V, seconds float64, gas *ramp[V], r *response[V]) bool {
	const (
		g     = 1 - 1/math.Sqrt2
		reach = (1 - g) / g
	)
	var nothing response[V]
	*r = nothing
	assign(m, start)
	least := traceShare * total(m)
	for done, h, tries := 0.0, 1.0, 0; done < 1; tries++ {
		if tries == 10_000 {
			return false
		}
		h = min(h, 1-done)
		floor := traceShare * max(total(m), least)
		var base, y, gain, first V
		assign(&base, m)
		assign(&y, m)
		assign(&gain, &r.gain)
		var st stage[V]
		solved := true
		for part := 0; part < 2 && solved; part++ {
			solved = c.relax(&y, &base, g*h*seconds, done+h*(g+(1-g)*float64(part)), floor, gas, &st)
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
				miss, allowed := math.Abs(y[s]-(*m)[s]-first[s]*(1/g))*st.memory[s], growthTolerance*(max(y[s], (*m)[s])+floor)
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
func (c *vapours[V]) relax(m, base *V, h, at, floor float64, gas *ramp[V], st *stage[V]) bool {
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
			e := c.species[s].exchange(&d, guess, gas.saturated[s]+at*gas.saturatedChange[s])
			swept := h * e.conductance
			supply, loss := (*base)[s]+swept*(gas.gas[s]+at*gas.gasChange[s]), swept*e.pure
			x, damping := max(0, supply-loss), 1.0
			if supply > 0 && e.rest > 0 {
				x, damping = dissolved(supply, loss, e.rest)
			}
			// Growth lowers the Kelvin factor, which feeds growth. Newton's step allows for it.
			if feedback := damping * loss * e.activity * c.species[s].Kelvin * d.curvature * c.species[s].Volume; x > 0 && feedback > 1e-3*d.volume {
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
