package toolkit_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

// The values come from an independent evaluation for 100 nm of pure water at S = 1.02.
func TestCondensationRate(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := must.M1(toolkit.FromModes(modes{{Number: 1, Diameter: 200e-9, Of: toolkit.Water}}, toolkit.Slots(1), toolkit.Saturation(toolkit.Water, 1.02)))
		for _, integrator := range []string{"implicit", "explicit"} {
			for noLatentHeat, want := range map[bool]float64{true: 2.929108e-15, false: 6.811247e-16} {
				sim := upload(t, dev, state)
				must.M(sim.Apply(1e-9, toolkit.Condensation{Integrator: integrator, NoLatentHeat: noLatentHeat, KeepTransfer: true}))
				gain := column(must.M1(sim.Transfer()), "transfer_H2O_kg")[0]
				testkit.Near(t, integrator+" rate", gain/1e-9, want, 1e-6)
				budget := must.M1(must.M1(sim.Measure(toolkit.Record{})).Budget())
				testkit.Near(t, "latent energy", column(budget, "latent_energy_j")[0], 2.44e6*gain, 1e-12)
			}
		}
	})
}

func TestHazeSitsAtKoehlerEquilibrium(t *testing.T) {
	solute := toolkit.AmmoniumSulfate
	solute.Kappa = 0.6
	const dry = 50e-9
	lo, hi := dry, 10*dry // Petters & Kreidenweis (2007), eq. 6, by bisection.
	for range 60 {
		r := (lo + hi) / 2
		if (r*r*r-dry*dry*dry)/(r*r*r-0.4*dry*dry*dry)*math.Exp(2*0.072*0.018015/(8.314462618*298.15*1000*r)) > 0.9 {
			hi = r
		} else {
			lo = r
		}
	}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for _, start := range []toolkit.Option{toolkit.Saturation(toolkit.Water, 0.9), toolkit.Humidity(toolkit.Water, 0.9)} {
			state := must.M1(toolkit.FromModes(modes{{Number: 1e8, Diameter: 2 * dry, Of: solute}}, toolkit.Slots(2), start))
			for _, step := range []float64{1e-3, 1, 60} {
				sim := upload(t, dev, state, toolkit.Condensation{}, toolkit.TimeStep(step))
				must.M(sim.Step(int(math.Ceil(0.01 / step)))) // A dry particle takes a few milliseconds.
				for range 3 {
					radius := column(must.M1(sim.Download()).Particles(), "radius_m")[0]
					testkit.Near(t, fmt.Sprint("radius with steps of ", step), radius, lo, 1e-3)
					must.M(sim.Step(1))
				}
			}
			sim := upload(t, dev, state)
			err := sim.Apply(1, toolkit.Condensation{Integrator: "explicit"})
			refused(t, err, "box 0", "unstable", "keep it below")
			if fault := (*toolkit.Fault)(nil); !errors.As(err, &fault) || sim.Status() != toolkit.Active {
				t.Errorf("error %v and status %v, want a Fault that leaves it active", err, sim.Status())
			}
		}
	})
}

// tight integrates the growth equations with classical Runge-Kutta steps, written out without the kernels.
func tight(state *toolkit.State, species []toolkit.Species, c toolkit.Condensation, seconds float64, steps int) (mass [][]float64, gas []float64) {
	particles := state.Particles()
	number, n := column(particles, "number_m3"), len(species)
	var y []float64
	for i := range number {
		for _, s := range species {
			y = append(y, column(particles, "mass_"+s.Name+"_kg")[i])
		}
	}
	y = append(y, column(state.Gas(), "concentration_kg_m3")...)
	slope := func(y []float64) []float64 {
		dy, vapour := make([]float64, len(y)), len(number)*n
		for i := range number {
			var volume, moles, solute, tension float64
			for k, s := range species {
				v := y[i*n+k] / s.Density
				volume, moles, solute, tension = volume+v, moles+y[i*n+k]/s.MolarMass, solute+s.Kappa*v, tension+s.SurfaceTension*v
			}
			r := math.Cbrt(volume * 3 / (4 * math.Pi))
			for k, s := range species {
				if s.Diffusivity == 0 {
					continue
				}
				pressure, activity, sigma := s.VapourPressure, y[i*n+k]/s.MolarMass/moles, s.SurfaceTension
				if s.Water != "" {
					if pressure = formulas.WaterVapourPressure(298.15); c.Activity != "ideal" {
						activity = y[i*n+k] / (y[i*n+k] + solute*s.Density)
					}
				}
				if c.SurfaceTension == "weighted" {
					sigma = tension / volume
				}
				surface := activity * math.Exp(formulas.KelvinLength(sigma, s.MolarMass, s.Density, 298.15)/r) * formulas.MassConcentration(pressure, s.MolarMass, 298.15)
				f := formulas.TransitionFactor(formulas.VapourFreePath(s.Diffusivity, s.MolarMass, 298.15)/r, 1)
				z := formulas.LatentResistance(s.LatentHeat, s.Diffusivity, s.MolarMass, 298.15) * surface
				dy[i*n+k] = 4 * math.Pi * r * s.Diffusivity * f * (y[vapour+k] - surface) / (1 + z*f/formulas.TransitionFactor(formulas.HeatFreePath(room)/r, 1))
				dy[vapour+k] -= number[i] * dy[i*n+k]
			}
		}
		return dy
	}
	along := func(dy []float64, h float64) []float64 {
		z := slices.Clone(y)
		for i := range z {
			z[i] += h * dy[i]
		}
		return z
	}
	for h := seconds / float64(steps); steps > 0; steps-- {
		k1 := slope(y)
		k2 := slope(along(k1, h/2))
		k3 := slope(along(k2, h/2))
		for i, k4 := range slope(along(k3, h)) {
			y[i] += h / 6 * (k1[i] + 2*k2[i] + 2*k3[i] + k4)
		}
	}
	return slices.Collect(slices.Chunk(y[:len(y)-n], n)), y[len(y)-n:]
}

func TestCondensationMatchesTightIntegration(t *testing.T) {
	seed, water, acid := toolkit.AmmoniumSulfate, toolkit.Water, toolkit.SulfuricAcid
	seed.SurfaceTension, water.SurfaceTension, acid.SurfaceTension = 0.072, 0.072, 0.072
	oil := toolkit.Species{Name: "oil", Density: 1200, MolarMass: 0.18, Diffusivity: 6e-6, VapourPressure: 1e-4, SurfaceTension: 0.03, LatentHeat: 5e5}
	wax := oil
	wax.Name, wax.VapourPressure = "wax", 1e-5
	for name, c := range map[string]struct {
		mode           toolkit.Mode
		species        []toolkit.Species
		vapours        []toolkit.Option
		process        toolkit.Condensation
		seconds, tight float64
	}{
		"acid runs out": {toolkit.Mode{Number: 1e10, Diameter: 5e-8, GSD: 2, Of: seed}, []toolkit.Species{seed, acid},
			[]toolkit.Option{toolkit.Vapour(acid, 1e-8)}, toolkit.Condensation{}, 200, 0.2},
		"acid grows clusters": {toolkit.Mode{Number: 1e8, Diameter: 3e-9, GSD: 1.3, Of: acid}, []toolkit.Species{acid},
			[]toolkit.Option{toolkit.Vapour(acid, 1e-10)}, toolkit.Condensation{}, 3600, 1},
		"cloud": {toolkit.Mode{Number: 2e8, Diameter: 3e-7, GSD: 1.3, Of: toolkit.Mixture{seed: 1, water: 3}}, []toolkit.Species{water, seed},
			[]toolkit.Option{toolkit.Saturation(water, 1.01)}, toolkit.Condensation{}, 4, 2e-4},
		"ideal haze and acid": {toolkit.Mode{Number: 1e9, Diameter: 1e-6, GSD: 1.3, Of: toolkit.Mixture{seed: 1, water: 1}}, []toolkit.Species{water, seed, acid},
			[]toolkit.Option{toolkit.Saturation(water, 0.95), toolkit.Vapour(acid, 1e-6)}, toolkit.Condensation{Activity: "ideal"}, 5, 5e-4},
		"semivolatiles": {toolkit.Mode{Number: 5e9, Diameter: 1e-7, GSD: 1.6, Of: toolkit.Mixture{seed: 1, wax: 1}}, []toolkit.Species{seed, wax, oil},
			[]toolkit.Option{toolkit.Vapour(oil, 1e-8)}, toolkit.Condensation{SurfaceTension: "weighted"}, 900, 0.1},
	} {
		state := must.M1(toolkit.FromModes(modes{c.mode}, append(c.vapours, toolkit.Slots(5))...))
		mass, gas := tight(state, c.species, c.process, c.seconds, int(c.seconds/c.tight))
		explicit := c.process
		explicit.Integrator = "explicit"
		onDevices(t, func(t *testing.T, dev *toolkit.Device) {
			for _, trial := range []struct {
				process    toolkit.Condensation
				step, rtol float64
			}{{c.process, c.seconds, 1e-3}, {c.process, c.seconds / 10, 1e-3}, {c.process, c.seconds / 400, 1e-3}, {explicit, c.tight, 5e-3}} {
				result := run(t, dev, state, c.seconds, trial.process, toolkit.TimeStep(trial.step))
				conserved(t, result.Results, 1e-12)
				what := fmt.Sprintf("%s, %s steps of %g s: ", name, trial.process.Integrator, trial.step)
				for k, s := range c.species {
					testkit.Near(t, what+"gas of "+s.Name, column(result.Gas(), "concentration_kg_m3")[k], gas[k], trial.rtol)
					for i, m := range column(result.Particles(), "mass_"+s.Name+"_kg") {
						testkit.Near(t, what+s.Name, m, mass[i][k], trial.rtol)
					}
				}
			}
		})
	}
}

func TestEvaporatedSlotsAreFreed(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := must.M1(toolkit.FromModes(modes{{Number: 1e8, Diameter: 2e-6, GSD: 1.5, Charge: 3, Of: toolkit.Water}}, toolkit.Slots(50), toolkit.Saturation(toolkit.Water, 0.5)))
		for _, integrator := range []string{"implicit", "explicit"} {
			result := run(t, dev, state, 10, toolkit.Condensation{Integrator: integrator})
			conserved(t, result.Results, 1e-12)
			valid(t, result.State)
			if free := result.FreeSlots().NumRows(); free != 50 {
				t.Errorf("%s: %d slots are free, want all 50", integrator, free)
			}
		}
	})
}

func TestLimiterAndPartitioningMask(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := must.M1(toolkit.FromModes(modes{{Number: 1e11, Diameter: 1e-7, GSD: 1.5, Of: inert}}, toolkit.Slots(40), toolkit.Boxes(2), toolkit.Vapour(toolkit.SulfuricAcid, 1e-10)))
		gas := must.M1(tables.With(state.Gas(), tables.Col("partitioning", []bool{false, true, false, false})))
		state = must.M1(toolkit.FromTables(state.Particles(), state.Species(), gas, state.Environment()))
		// The sink is 0.23 /s, so each explicit substep of 6 s asks for 1.4 times the gas there is.
		for step, integrator := range map[float64]string{24: "explicit", 1e5: "implicit"} {
			result := run(t, dev, state, step, toolkit.Condensation{Integrator: integrator}, toolkit.TimeStep(step))
			conserved(t, result.Results, 1e-12)
			left := column(where(result.Gas(), "species", "H2SO4"), "concentration_kg_m3")
			testkit.Within(t, integrator+": acid left", left[0], 0, 1e-14)
			testkit.Within(t, integrator+": acid where it does not partition", left[1], 1e-10, 0)
		}
	})
}

func TestDryAscentAndIce(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		empty := must.M1(toolkit.FromModes(nil, toolkit.Slots(1), toolkit.Saturation(toolkit.Water, 0.1)))
		air := run(t, dev, empty, 500, toolkit.Condensation{Updraft: 2}).Environment()
		top := 298.15 - 9.80665*1000/1005
		testkit.Near(t, "dry adiabat", column(air, "temperature_k")[0], top, 1e-12)
		testkit.Near(t, "Poisson's equation", column(air, "pressure_pa")[0], 101325*math.Pow(top/298.15, 1005*0.0289644/8.314462618), 1e-8)

		for _, phase := range []toolkit.Species{toolkit.Water, toolkit.Ice} { // Published: 286.5 and 260 Pa at -10 °C.
			cold := must.M1(toolkit.FromModes(modes{{Number: 1e9, Diameter: 4e-5, Of: phase}}, toolkit.Slots(1), toolkit.Temperature(263.15)))
			vapour := column(run(t, dev, cold, 10, toolkit.Condensation{}).Gas(), "concentration_kg_m3")[0]
			testkit.Near(t, "pressure over "+phase.Name, vapour*8.314462618*263.15/0.018015, map[string]float64{"H2O": 286.5, "ice": 260}[phase.Name], 2e-3)
		}
	})
}

// A vapour that condenses within a step settles at its source over its sink, or stays as prescribed.
func TestSourcesOfVapourDoNotDependOnTheStep(t *testing.T) {
	state := must.M1(toolkit.FromModes(modes{{Number: 1e10, Diameter: 150e-9, Of: inert}}, toolkit.Slots(2), toolkit.Vapour(toolkit.SulfuricAcid, 0)))
	sink := 1e10 * formulas.TransferCoefficient(75e-9, 1e-5, formulas.TransitionFactor(formulas.VapourFreePath(1e-5, 0.098079, 298.15)/75e-9, 1))
	log := must.M1(toolkit.Prescribe(must.M1(tables.New(tables.Col("time_s", []float64{0}), tables.Col("H2SO4_kg_m3", []float64{1e-15 / sink}), tables.Col("notes", []string{"on"})))))
	inlet := toolkit.Edge{From: toolkit.Outside, Rate: 1e-6, Inflow: map[string]float64{"H2SO4": 1e-9}}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for i, source := range []toolkit.Process{log, toolkit.GasEmission{Species: "H2SO4", Rate: 1e-15}, toolkit.GasTransport{Edges: []toolkit.Edge{inlet}}} {
			for _, step := range []float64{1, 10, 600} {
				result := run(t, dev, state, 600, source, toolkit.Condensation{}, toolkit.TimeStep(step))
				conserved(t, result.Results, 1e-12)
				budget, what := must.M1(result.Budget()), fmt.Sprintf("source %d, steps of %g s: ", i, step)
				testkit.Near(t, what+"gas", last(column(budget, "gas_kg_m3")), 1e-15/sink, 1e-3)
				testkit.Near(t, what+"condensed", last(column(budget, "particle_kg_m3")), 1e-15*(600-float64(min(i, 1))/sink), 1e-3)
			}
		}
	})
}

// Cloud droplets evaporate beside a few salty drops. One long step must see when they go, as very short explicit ones do.
func TestOneStepThroughTheLossOfAMode(t *testing.T) {
	state := must.M1(toolkit.FromModes(modes{
		{Number: 1e8, Diameter: 1e-5, GSD: 1.3, Of: toolkit.Water}, {Number: 1e3, Diameter: 1e-4, Of: toolkit.Mixture{toolkit.Water: 100, toolkit.NaCl: 1}},
	}, toolkit.Slots(30), toolkit.Saturation(toolkit.Water, 0.98)))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		water := func(step float64, integrator string) float64 {
			result := run(t, dev, state, 60, toolkit.Condensation{Integrator: integrator}, toolkit.TimeStep(step))
			return last(column(where(must.M1(result.Budget()), "species", "H2O"), "particle_kg_m3"))
		}
		testkit.Near(t, "water left", water(60, "implicit"), water(0.005, "explicit"), 1e-3)
	})
}

// Just below its critical size a droplet shrinks slowly. A trace of acid offers a stiff equilibrium near zero to jump to.
func TestDropletNearItsCriticalSize(t *testing.T) {
	oil := toolkit.Species{Name: "oil", Density: 1200, MolarMass: 0.18, Diffusivity: 6e-6, VapourPressure: 1, SurfaceTension: 0.072}
	state := must.M1(toolkit.FromModes(modes{{Number: 1, Diameter: 25.05e-9, GSD: 1.003, Of: oil}}, toolkit.Slots(30), toolkit.Saturation(oil, 2), toolkit.Vapour(toolkit.SulfuricAcid, 2e-15)))
	mass, _ := tight(state, []toolkit.Species{oil, toolkit.SulfuricAcid}, toolkit.Condensation{}, 0.008, 1000)
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for i, got := range column(run(t, dev, state, 0.008, toolkit.Condensation{}).Particles(), "mass_oil_kg") {
			testkit.Near(t, "mass", got, mass[i][0], 1e-3) // The instability multiplies any error tenfold.
		}
	})
}

// Vapour that arrives during a step is spread over a box that expands meanwhile.
func TestSourcesAreConservedInABoxThatExpands(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for _, all := range []settings{
			{toolkit.Condensation{Updraft: 1}, toolkit.GasEmission{Species: "H2SO4", Rate: 1e-13}},
			{toolkit.Condensation{Updraft: -1}, toolkit.GasEmission{Species: "H2SO4", Rate: 1e-13}, toolkit.TimeStep(100)},
			{toolkit.Condensation{Heating: true}, toolkit.GasEmission{Species: "H2O", Rate: 1e-4}},
		} {
			conserved(t, run(t, dev, plume(toolkit.Slots(20)), 100, all...).Results, 1e-12)
		}
	})
}

func TestMixedPhaseIsRefused(t *testing.T) {
	cloud := modes{{Number: 1e8, Diameter: 1e-5, Of: toolkit.Water}, {Number: 1e4, Diameter: 2e-5, Of: toolkit.Ice}}
	_, err := open(t, "cpu").Upload(must.M1(toolkit.FromModes(cloud, toolkit.Slots(4), toolkit.Temperature(258))), toolkit.Condensation{})
	refused(t, err, `"H2O"`, `"ice"`, "diffusivity")
}

func TestExplicitCondensationNamesAFilmOnAnInsolubleCore(t *testing.T) {
	soot := must.M1(toolkit.FromModes(modes{{Number: 1e9, Diameter: 1e-7, GSD: 1.5, Of: toolkit.BlackCarbon}}, toolkit.Slots(20), toolkit.Saturation(toolkit.Water, 0.5)))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		refused(t, upload(t, dev, soot).Apply(1, toolkit.Condensation{Integrator: "explicit"}), "any time step", "insoluble", "default integrator")
	})
}
