package toolkit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/toolkit"
)

// growth is a mode of particles in some vapours, for some seconds.
type growth struct {
	mode    toolkit.Mode
	species []toolkit.Species
	vapours []toolkit.Option
	seconds float64
}

// growths make random cases of each kind. Between draws a number, evenly in its logarithm.
func growths() map[string]func(between func(lo, hi float64) float64) growth {
	type (
		species = []toolkit.Species
		vapours = []toolkit.Option
		draw    = func(lo, hi float64) float64
	)
	seed, water, acid := toolkit.AmmoniumSulfate, toolkit.Water, toolkit.SulfuricAcid
	seed.SurfaceTension, water.SurfaceTension, acid.SurfaceTension = 0.072, 0.072, 0.072
	organic := func(diffusivity, pressure float64) toolkit.Species {
		return toolkit.Species{Name: "oil", Density: 1200, MolarMass: 0.18, Diffusivity: diffusivity, VapourPressure: pressure, SurfaceTension: 0.03}
	}
	return map[string]func(draw) growth{
		"clusters": func(between draw) growth {
			return growth{
				toolkit.Mode{Number: between(1e6, 1e11), Diameter: between(1.5e-9, 2e-8), GSD: 1.4, Of: acid},
				species{acid}, vapours{toolkit.Vapour(acid, between(1e-11, 1e-9))}, between(100, 1e4),
			}
		},
		"two vapours run out": func(between draw) growth {
			oil := organic(between(1e-7, 1e-5), 0)
			return growth{
				toolkit.Mode{Number: between(1e9, 1e11), Diameter: between(1e-8, 1e-7), GSD: 2, Of: seed},
				species{seed, acid, oil}, vapours{toolkit.Vapour(acid, between(1e-11, 1e-8)), toolkit.Vapour(oil, between(1e-11, 1e-7))}, between(10, 1e3),
			}
		},
		"semivolatile": func(between draw) growth {
			oil := organic(6e-6, between(1e-6, 1e-3))
			return growth{
				toolkit.Mode{Number: between(1e8, 1e10), Diameter: between(4e-8, 3e-7), GSD: 1.6, Of: seed},
				species{seed, acid, oil}, vapours{toolkit.Vapour(acid, between(1e-11, 1e-9)), toolkit.Saturation(oil, between(0.1, 3))}, between(30, 1e3),
			}
		},
		"near the critical point": func(between draw) growth {
			const kelvin = 2.09e-9 // for a diameter
			dry := between(4e-8, 2e-7)
			critical := math.Sqrt(3 * seed.Kappa * dry * dry * dry / kelvin)
			peak, wet := 2*kelvin/(3*critical), math.Pow(critical/dry, 3)*between(0.5, 2)
			return growth{
				toolkit.Mode{Number: 1e3, Diameter: dry * math.Cbrt(1+wet), GSD: 1.03, Of: toolkit.Mixture{seed: 1.77, water: wet}},
				species{water, seed}, vapours{toolkit.Saturation(water, 1+peak*between(0.97, 1.1))}, critical * critical / peak / 4e-10 * between(1, 30),
			}
		},
		"cloud": func(between draw) growth {
			return growth{
				toolkit.Mode{Number: between(1e7, 1e9), Diameter: between(2e-7, 1e-6), GSD: 1.3, Of: toolkit.Mixture{seed: 1, water: 3}},
				species{water, seed}, vapours{toolkit.Saturation(water, 1+between(0.002, 0.02))}, between(0.5, 8),
			}
		},
		"drops evaporate": func(between draw) growth {
			return growth{
				toolkit.Mode{Number: between(1e5, 1e8), Diameter: 1e-5, GSD: 1.1, Of: toolkit.Mixture{seed: between(1e-3, 0.1), water: 1}},
				species{water, seed}, vapours{toolkit.Saturation(water, 0.9)}, between(0.1, 2),
			}
		},
	}
}

// converged is [tight], in as many steps as settle it to 3e-5.
func converged(t *testing.T, state *toolkit.State, g growth) [][]float64 {
	t.Helper()
	coarse, _ := tight(state, g.species, toolkit.Condensation{}, g.seconds, 500)
	for steps := 1000; steps < 300_000; steps *= 2 {
		fine, _ := tight(state, g.species, toolkit.Condensation{}, g.seconds, steps)
		change := 0.0
		for i := range fine {
			for s := range fine[i] {
				change = max(change, math.Abs(fine[i][s]/coarse[i][s]-1))
			}
		}
		if coarse = fine; change < 3e-5 {
			return fine
		}
	}
	t.Fatalf("the reference does not converge for %+v", g)
	return nil
}

// Each species in each particle is right to 1e-3 of its mass, or of a tenth of what it started with if that is more.
func TestRandomCondensationMatchesTightIntegration(t *testing.T) {
	cases := uint64(20)
	if testkit.Validating() {
		cases = 1000
	}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for name, newCase := range growths() {
			worst := 0.0
			for k := range cases {
				random := rand.New(rand.NewPCG(k, 0))
				g := newCase(func(lo, hi float64) float64 { return lo * math.Pow(hi/lo, random.Float64()) })
				state := must.M1(toolkit.FromModes(modes{g.mode}, append(g.vapours, toolkit.Slots(8))...))
				want := converged(t, state, g)
				for _, steps := range []float64{1, 7, 100} {
					got := run(t, dev, state, g.seconds, toolkit.Condensation{}, toolkit.TimeStep(g.seconds/steps)).Particles()
					for s, species := range g.species {
						start := column(state.Particles(), "mass_"+species.Name+"_kg")
						for i, m := range column(got, "mass_"+species.Name+"_kg") {
							scale := max(want[i][s], start[i]/10)
							testkit.Within(t, fmt.Sprintf("%s %d in %g steps: %s", name, k, steps, species.Name), m, want[i][s], 1e-3*scale)
							worst = max(worst, math.Abs(m-want[i][s])/scale)
						}
					}
				}
			}
			t.Logf("%s: the greatest error is %.1e", name, worst)
		}
	})
}
