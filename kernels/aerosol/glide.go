package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/fast"
)

// Limits of an explicit step. Its pace is its length over the time in which the particle's rates change.
// Each limit alone allows an error of about 3e-4 of the step's change.
const (
	slowPace  = 0.04 // with two evaluations of the rates; the error is pace²/6
	fastPace  = 0.16 // with three; pace³/18
	slantPace = 0.01 // times the rates' relative change through the ramp; that product over 36

	// stiffPace is the fastest relaxation that is not left to the implicit method.
	stiffPace = 0.1
)

// glide takes a particle's masses m through a substep for as long as they are not stiff, and returns the fraction done.
// A step is third-order collocation at its start and two thirds of the way (Radau's points).
// It finds the second stage by one or two rounds of iteration. Most particles need one step, of one round.
func (c *vapours[V]) glide(m, start *V, seconds float64, r *response[V]) (done float64) {
	for h, tries := 1.0, 0; done < 1; tries++ {
		h = min(h, 1-done)
		mass := total(m)
		if tries == 1000 || mass < molecule+1e-6*total(start) {
			return done
		}
		var y, rate, swept V // rate is the change over the step, if it went as at the stage
		var pace, slant, moved, missed, excess float64
		assign(&y, m)
		for round, more := 0, true; round < 3 && more; round++ {
			var d droplet
			c.describe(&y, &d)
			at, stiffness, positive := done+h*(float64(min(round, 1)+1)/3), 0.0, d.volume > 0
			for s := range len(y) {
				if !c.moves(s) {
					continue
				}
				v := &c.species[s]
				gas, saturated := v.ramp.at(at)
				e := v.exchange(&d, y[s], saturated)
				swept[s] = h * seconds * e.conductance
				surface := e.activity * e.pure
				change := swept[s] * (gas - surface)
				stiffness = greater(stiffness, math.Abs(swept[s]*(e.pure-surface))*fast.Rough(y[s]+e.rest))
				if round == 0 {
					drift := v.ramp.gasChange
					if c.thermal() && surface > 0 {
						drift -= surface * v.ramp.saturatedChange / saturated
					}
					drift *= h * swept[s]
					slant = greater(slant, math.Abs(drift)*fast.Rough(math.Abs(change)+0.01*(y[s]+traceShare*mass)))
					y[s], rate[s], moved = y[s]+2.0/3*change, change+drift/3, moved+2.0/3*math.Abs(change)
				} else {
					y[s], rate[s], missed = y[s]+(change-rate[s])*(1.0/3), change, missed+math.Abs(change-rate[s])
				}
				positive = positive && y[s] >= 0 && (*m)[s]+3*y[s]+2*rate[s] >= 0
			}
			if !(stiffness <= stiffPace) {
				return done
			}
			if pace = greater(pace, stiffness); !positive {
				excess, more = unconverged, false
			} else if round == 1 {
				pace = greater(pace, greater(missed*fast.Rough(moved+1e-6*mass), moved*fast.Rough(mass)))
				excess = pace * (slant*(1/slantPace) + pace*(1/(fastPace*fastPace)))
				more = excess <= 1 && pace*(slant*(1/slantPace)+pace*(1/(slowPace*slowPace))) > 1
			}
		}
		if excess <= 1 {
			for s := range len(y) {
				mean := 0.75 * (y[s] - (*m)[s]) // of the change, over the step
				r.mean[s] += h * ((*m)[s] - (*start)[s] + mean)
				r.swept[s] += swept[s]
				r.gain[s] = r.swept[s]
				(*m)[s] = max(0, (*m)[s]+(mean+rate[s]/2))
			}
			done += h
		}
		h *= resize(excess)
	}
	return done
}
