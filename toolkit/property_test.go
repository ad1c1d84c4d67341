package toolkit_test

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"testing"

	"github.com/janpfeifer/must"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/toolkit"
)

func randomState(t *rapid.T) *toolkit.State {
	oil := toolkit.Species{Name: "oil", Density: 1200, MolarMass: 0.18, Diffusivity: 6e-6, VapourPressure: logUniform(t, "vapour pressure", 1e-8, 1)}
	materials := []toolkit.Material{toolkit.NaCl, toolkit.BlackCarbon, toolkit.Water, oil, toolkit.Mixture{toolkit.NaCl: 1, oil: 2, toolkit.Water: 1}}
	var all modes
	for range rapid.IntRange(0, 3).Draw(t, "modes") {
		diameter := logUniform(t, "diameter", 2e-9, 2e-5)
		all = append(all, toolkit.Mode{
			Number: logUniform(t, "number", 1, min(1e13, 1e-7/math.Pow(diameter, 3))), Diameter: diameter, GSD: logUniform(t, "gsd", 1, 2),
			Charge: rapid.IntRange(-3, 3).Draw(t, "charge"), Of: rapid.SampledFrom(materials).Draw(t, "material"),
		})
	}
	options := []toolkit.Option{
		toolkit.Slots(rapid.IntRange(3, 70).Draw(t, "slots")), toolkit.Spare(rapid.IntRange(0, 20).Draw(t, "spare")), toolkit.Boxes(3),
		toolkit.Temperature(rapid.Float64Range(230, 320).Draw(t, "temperature")), toolkit.Pressure(logUniform(t, "pressure", 1e4, 2e5)),
		toolkit.Saturation(toolkit.Water, rapid.Float64Range(0, 1.02).Draw(t, "humidity")), toolkit.Vapour(toolkit.NaCl, 0),
		toolkit.Vapour(toolkit.SulfuricAcid, logUniform(t, "acid", 1e-16, 1e-9)), toolkit.Saturation(oil, rapid.Float64Range(0, 2).Draw(t, "oil")),
	}
	if rapid.Bool().Draw(t, "fractal") {
		options = append(options, toolkit.Agglomerates(toolkit.Fractal{Dimension: rapid.Float64Range(2, 3).Draw(t, "dimension"), PrimaryRadius: 1e-8}))
	}
	for i := range rapid.SampledFrom([]int{0, 0, 0, 8}).Draw(t, "more species") {
		options = append(options, toolkit.Vapour(toolkit.Species{Name: fmt.Sprint("x", i), Density: 1000, MolarMass: 0.1, Diffusivity: 1e-5}, 1e-12))
	}
	return must.M1(toolkit.FromModes(all, options...))
}

func randomProcess(t *rapid.T) toolkit.Process {
	edges := []toolkit.Edge{{From: 0, To: 1, Rate: 1e-3}, {From: 1, To: 2, Rate: 5e-4}, {From: 2, To: 1, Rate: 1e-4}}
	processes := []toolkit.Process{
		toolkit.Condensation{}, toolkit.Condensation{Activity: "ideal", SurfaceTension: "weighted", Updraft: 0.5}, toolkit.Condensation{Activity: "pure", Heating: true},
		toolkit.Condensation{Integrator: "explicit"}, toolkit.Brownian{}, toolkit.Charged{}, toolkit.Sedimentation{}, toolkit.Shear{Dissipation: 0.1},
		toolkit.AdditiveKernel{Coefficient: 1500}, toolkit.Dilution{Rate: 0.5}, toolkit.WallLoss{Radius: 0.1, EddyCoefficient: 1, Field: 1e4},
		toolkit.WallLoss{Length: 1, Width: 1, Height: 0.1, Sample: true}, toolkit.LayerLoss{Volume: 1, WallArea: 6, FloorArea: 1, Thickness: 0.06, Exponent: 0.26},
		toolkit.WallLoss{Radius: 1, EddyCoefficient: 1e-3}, toolkit.WallLoss{Length: 1, Width: 2, Height: 3, EddyCoefficient: 0.5, Field: 100},
		toolkit.MeasuredLoss{Diameters: []float64{1e-8, 1e-7, 1e-6}, Rates: []float64{1e-3, 1e-5, 1e-4}},
		toolkit.Nucleation{Precursor: "H2SO4", Kinetic: 1e-16, Slots: 2}, toolkit.Emission{Species: "NaCl", Rate: 1e7, Diameter: 1e-7, GSD: 1.5},
		toolkit.GasEmission{Species: "oil", Rate: 1e-12}, toolkit.GasTransport{Edges: edges}, toolkit.ParticleTransport{Edges: edges},
	}
	return rapid.SampledFrom(processes).Draw(t, "process")
}

func TestAnyProcessLeavesAValidState(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		testkit.Property(t, func(r *rapid.T) {
			sim := must.M1(dev.Upload(randomState(r)))
			defer func() { must.M(sim.Close()) }()
			for range 4 {
				process, before := randomProcess(r), must.M1(sim.Download())
				seconds := rapid.SampledFrom([]float64{0, 1e-6, 0.01, 1, 60, 1000}).Draw(r, "seconds")
				err := sim.Apply(seconds, process)
				after := must.M1(sim.Download())
				valid(r, after.State)
				conserved(r, must.M1(sim.Measure(toolkit.Record{})), 1e-12)
				if (err != nil || seconds == 0) && !after.Equal(before.State) {
					r.Fatalf("the state changed in %g s, with error %v", seconds, err)
				}
				if err != nil && !mayRefuse.MatchString(err.Error()) {
					r.Fatal(err)
				}
			}
		})
	})
}

func TestProcessesTogetherConserveEachSpecies(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		testkit.Property(t, func(r *rapid.T) {
			all := settings{toolkit.TimeStep(rapid.SampledFrom([]float64{0.01, 1, 20}).Draw(r, "step"))}
			for _, p := range rapid.SliceOfNDistinct(rapid.Custom(randomProcess), 2, 6, toolkit.Process.Stage).Draw(r, "processes") {
				all = append(all, p)
			}
			sim := must.M1(dev.Upload(randomState(r), all...))
			defer func() { must.M(sim.Close()) }()
			if err := cmp.Or(sim.Step(3), sim.Sync()); err == nil {
				conserved(r, must.M1(sim.Measure(toolkit.Record{})), 1e-12)
			} else if !mayRefuse.MatchString(err.Error()) {
				r.Fatal(err)
			}
		})
	})
}

// mayRefuse matches what valid input can be refused for: an unstable explicit step, or far too few slots.
var mayRefuse = regexp.MustCompile("unstable|Resampling")

func TestCondensationDoesNotDependOnTheStep(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		testkit.Property(t, func(r *rapid.T) {
			state, seconds := must.M1(randomState(r).Select(0)), rapid.SampledFrom([]float64{0.01, 1, 100}).Draw(r, "seconds")
			process := toolkit.Condensation{Heating: rapid.Bool().Draw(r, "heating")}
			budget := func(steps float64) [2][]float64 {
				b := must.M1(run(t, dev, state, seconds, process, toolkit.TimeStep(seconds/steps)).Budget())
				return [2][]float64{column(where(b, "time_s", seconds), "particle_kg_m3"), column(where(b, "time_s", 0), "particle_kg_m3")}
			}
			long, short := budget(1), budget(50)
			for s, want := range short[0] { // Each is good to about 1e-3; a trace counts against the whole.
				if math.Abs(long[0][s]-want) > 2e-3*(want+short[1][s]+1e-3*(sum(short[0])+sum(short[1]))) {
					r.Fatalf("species %d: %g kg/m³ in one step and %g in 50, from %g", s, long[0][s], want, short[1][s])
				}
			}
		})
	})
}
