package toolkit_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/janpfeifer/must"
	"gonum.org/v1/gonum/stat"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/toolkit"
)

// unbiased fails unless the mean is within four standard errors, plus a relative allowance, of want.
func unbiased(t *testing.T, what string, samples []float64, want, allowance float64) {
	t.Helper()
	mean, sd := stat.MeanStdDev(samples, nil)
	testkit.Within(t, what, mean, want, 4*sd/math.Sqrt(float64(len(samples)))+allowance*math.Abs(want))
}

// Smoluchowski (1917): N = N0/(1 + K N0 t/2), whatever the slots and the step asked for.
func TestConstantKernelIsUnbiased(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for _, c := range []struct {
			slots, boxes int
			gsd          float64
		}{{4000, 4, 1}, {4000, 4, 2}, {333, 40, 1.5}} {
			state := must.M1(toolkit.FromModes(modes{{Number: 1e12, Diameter: 1e-7, GSD: c.gsd, Charge: 1, Of: inert}}, toolkit.Slots(c.slots), toolkit.Boxes(c.boxes)))
			result := run(t, dev, state, 198, toolkit.ConstantKernel{Coefficient: 1e-12}, toolkit.TimeStep(198))
			conserved(t, result.Results, 1e-12)
			totals := where(must.M1(result.Totals()), "time_s", 198)
			unbiased(t, fmt.Sprint("number with ", c), column(totals, "number_m3"), 1e10, 0.005)
			for b, charge := range column(totals, "charge_e_m3") {
				testkit.Near(t, "charge", charge, 1e12, 1e-12)
				testkit.Within(t, "active slots after a hundredfold fall", column(totals, "active_slots")[b], float64(c.slots), 0)
			}
		}
	})
}

// Slots of one real particle merge plainly: the classical process, with one fewer after each collision.
func TestWholeParticlesMerge(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := must.M1(toolkit.FromModes(modes{{Number: 2e12, Diameter: 1e-7, Of: inert}}, toolkit.Slots(2), toolkit.Boxes(4000), toolkit.Volume(1e-12)))
		totals := where(must.M1(run(t, dev, state, 1, toolkit.ConstantKernel{Coefficient: 1e-12}).Totals()), "time_s", 1)
		unbiased(t, "pairs merged", column(totals, "collisions"), 1-math.Exp(-1), 0.005)
		testkit.Within(t, "free slots", sum(column(totals, "free_slots")), sum(column(totals, "collisions")), 0)
	})
}

// For each of the 15 combinations, number first falls at ½ Σ K n n, with Brownian motion counted once.
func TestMechanismsAdd(t *testing.T) {
	state := must.M1(toolkit.FromModes(modes{
		{Number: 1e9, Diameter: 1e-6, Charge: 12, Of: inert}, {Number: 1e9, Diameter: 1.6e-6, Charge: -9, Of: inert},
	}, toolkit.Slots(4000), toolkit.Boxes(25)))
	var kinds []formulas.Particle
	for _, c := range [][2]float64{{0.5e-6, 12}, {0.8e-6, -9}} {
		volume := formulas.SphereVolume(c[0])
		kinds = append(kinds, formulas.NewSphere(1800*volume, volume, c[1], room))
	}
	all := []toolkit.Process{toolkit.Brownian{}, toolkit.Charged{}, toolkit.Sedimentation{}, toolkit.Shear{Dissipation: 0.01, FluidDensity: 1.2}}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for mask := 1; mask < 16; mask++ {
			var chosen []toolkit.Process
			for bit, p := range all {
				if mask>>bit&1 == 1 {
					chosen = append(chosen, p)
				}
			}
			rate := 0.0
			for _, a := range kinds {
				for _, b := range kinds {
					rate += 0.5e18 * ([]float64{0, formulas.BrownianKernel(a, b, room), formulas.ChargedKernel(a, b, room), formulas.ChargedKernel(a, b, room)}[mask&3] +
						float64(mask>>2&1)*formulas.SedimentationKernel(a, b, room) + float64(mask>>3)*formulas.ShearKernel(a, b, 0.01, room.Viscosity/1.2))
				}
			}
			sim := upload(t, dev, state)
			must.M(sim.Apply(0.01*2e9/rate, chosen...))
			totals := must.M1(must.M1(sim.Measure(toolkit.Record{})).Totals())
			var lost []float64
			for b, n := range column(totals, "number_m3") {
				lost = append(lost, 1-n/2e9)
				testkit.Near(t, "charge", column(totals, "charge_e_m3")[b], 3e9, 1e-12)
			}
			unbiased(t, fmt.Sprint("share lost with mechanisms ", mask), lost, 0.01, 0.03) // The rate drifts as they merge.
		}
	})
}

// sectional solves Smoluchowski's equation for the state's slots on fixed pivots (Kumar & Ramkrishna 1996).
func sectional(state *toolkit.State, seconds float64, steps int) float64 {
	const count, ratio = 220, 1.12
	pivot := make([]float64, count)
	for i := range pivot {
		pivot[i] = formulas.SphereVolume(0.3e-9) * math.Pow(ratio, float64(i))
	}
	place := func(to []float64, volume, n float64) {
		k := min(max(int(math.Log(volume/pivot[0])/math.Log(ratio)), 0), count-2)
		up := (volume - pivot[k]) / (pivot[k+1] - pivot[k])
		to[k], to[k+1] = to[k]+n*(1-up), to[k+1]+n*up
	}
	number, p := make([]float64, count), state.Particles()
	for i, m := range column(p, "mass_kg") {
		place(number, m/1800, last(column(p.NewSlice(int64(i), int64(i+1)), "number_m3")))
	}
	var kernel [count][count]float64
	for i, a := range pivot {
		for j, b := range pivot {
			kernel[i][j] = formulas.BrownianKernel(formulas.NewSphere(1800*a, a, 0, room), formulas.NewSphere(1800*b, b, 0, room), room)
		}
	}
	euler := func(start, at []float64, h float64) []float64 {
		next := append([]float64(nil), start...)
		for i := range at {
			for j := range at {
				events := h / 2 * kernel[i][j] * at[i] * at[j]
				next[i] -= events
				next[j] -= events
				place(next, pivot[i]+pivot[j], events)
			}
		}
		return next
	}
	for range steps {
		number = euler(number, euler(number, number, seconds/float64(steps)/2), seconds/float64(steps))
	}
	return sum(number)
}

func TestStiffMixtureIsUnbiasedAtLongSteps(t *testing.T) {
	mixture := modes{{Number: 1e11, Diameter: 3e-9, GSD: 1.3, Of: inert}, {Number: 5e9, Diameter: 150e-9, GSD: 1.6, Of: inert}}
	want := sectional(must.M1(toolkit.FromModes(mixture, toolkit.Slots(4096))), 600, 60)
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := must.M1(toolkit.FromModes(mixture, toolkit.Slots(4096), toolkit.Boxes(32)))
		got := meanAt(must.M1(run(t, dev, state, 600, toolkit.Brownian{}, toolkit.TimeStep(60)).Totals()), "number_m3", 600)
		t.Logf("bias %+.2f %%", 100*(got/want-1))
		testkit.Near(t, "number", got, want, 0.01)
	})
}

// The kernel for spheres skips most pairs by a bound. The general one skips none.
func TestSkippingPairsChangesNoCollision(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := must.M1(toolkit.FromModes(modes{{Number: 1e12, Diameter: 3e-9, GSD: 1.8, Of: inert}}, toolkit.Slots(3000), toolkit.Pressure(1e3)))
		fast := run(t, dev, state, 3000, toolkit.Brownian{})
		general := run(t, dev, state, 3000, toolkit.Brownian{}, toolkit.ConstantKernel{Coefficient: 1e-60})
		if events := column(fast.Streams(), "collisions")[0]; events < 1000 || !fast.Equal(general.State) {
			t.Errorf("%g collisions against %g, want the same ones", events, column(general.Streams(), "collisions")[0])
		}
	})
}
