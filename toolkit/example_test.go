package toolkit_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

// Coagulation with a constant kernel K, for which the number is N₀ / (1 + K N₀ t / 2).
func Example() {
	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e12, Diameter: 50e-9, GSD: 1.5, Of: toolkit.NaCl}}, toolkit.Slots(30_000)))
	device := must.M1(toolkit.Open("cuda", toolkit.OrCPU))
	sim := must.M1(device.Upload(state, toolkit.ConstantKernel{Coefficient: 1e-15}))
	must.M(sim.Run(context.Background(), 8000))

	fmt.Printf("%.1e per m³\n", must.M1(tables.Floats(must.M1(sim.Totals()), "number_m3")))
	must.M(device.Close())
	// Output: [1.0e+12 2.0e+11] per m³
}

// Any table of bins will do for a scan. arrowio.ReadSMPS reads one from an instrument's export.
func ExampleFromScan() {
	scan := must.M1(tables.New(
		tables.Col("d_lo_m", []float64{50e-9, 100e-9}),
		tables.Col("d_hi_m", []float64{100e-9, 200e-9}),
		tables.Col("number_m3", []float64{3e9, 1e9})))
	state := must.M1(toolkit.FromScan(scan, 0, toolkit.AmmoniumSulfate, toolkit.Slots(1000)))

	total := must.M1(tables.Sum(state.Particles(), "box"))
	fmt.Printf("%d slots hold %.3g per m³\n", state.Particles().NumRows(), must.M1(tables.Floats(total, "number_m3"))[0])
	// Output: 1000 slots hold 4e+09 per m³
}

func ExampleOpen() {
	_, err := toolkit.Open("abacus")
	fmt.Println(errors.Is(err, toolkit.ErrUnknownBackend))
	// Output: true
}

// Three boxes, flushed at three rates for 1,000 s.
func ExamplePerBox() {
	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1000, Diameter: 100e-9, Of: toolkit.NaCl}}, toolkit.Boxes(3), toolkit.Slots(1)))
	device := must.M1(toolkit.Open("cpu"))
	sim := must.M1(device.Upload(state))
	must.M(sim.Apply(1000, toolkit.PerBox(toolkit.Dilution{}, "rate", 0, 1e-3, 2e-3)))

	fmt.Printf("%.0f\n", must.M1(tables.Floats(must.M1(sim.Download()).Particles(), "number_m3")))
	must.M(device.Close())
	// Output: [1000 368 135]
}

// A 100 nm particle of ammonium sulfate takes up water as the humidity rises from 50 to 90 %.
// κ-Köhler theory gives growth factors of 1.167 and 1.809.
func ExamplePrescribe() {
	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e6, Diameter: 100e-9, Of: toolkit.AmmoniumSulfate}},
		toolkit.Slots(1), toolkit.Humidity(toolkit.Water, 0.5)))
	ramp := must.M1(tables.New(tables.Col("time_s", []float64{0, 600}), tables.Col("relative_humidity", []float64{0.5, 0.9})))
	device := must.M1(toolkit.Open("cpu"))
	sim := must.M1(device.Upload(state, must.M1(toolkit.Prescribe(ramp)), toolkit.Condensation{}))
	must.M(sim.Run(context.Background(), 600))

	diameter := must.M1(tables.Floats(must.M1(sim.Totals()), "gmd_m"))
	fmt.Printf("from %.0f to %.0f nm\n", diameter[0]*1e9, diameter[1]*1e9)
	must.M(device.Close())
	// Output: from 117 to 181 nm
}

// In one step of 10 s, the first box passes a tenth of its particles to the second.
func ExampleParticleTransport() {
	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1000, Diameter: 100e-9, Of: toolkit.NaCl}}, toolkit.Boxes(2), toolkit.Slots(10)))
	device := must.M1(toolkit.Open("cpu"))
	sim := must.M1(device.Upload(state))
	must.M(sim.Apply(10, toolkit.ParticleTransport{Edges: []toolkit.Edge{{From: 0, To: 1, Rate: 0.01}}}))

	now := must.M1(sim.Measure(toolkit.Record{}))
	fmt.Printf("%.0f\n", must.M1(tables.Floats(must.M1(now.Totals()), "number_m3")))
	must.M(device.Close())
	// Output: [900 1100]
}

// A filter that takes out a tenth of the particles in each step.
func ExampleCustom() {
	filter := toolkit.Custom{Name: "filter", At: toolkit.StageWallLoss, Step: func(box *toolkit.Box, _ float64) error {
		for slot := range box.Number {
			box.Number[slot] *= 0.9
		}
		return nil
	}}
	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1000, Diameter: 100e-9, Of: toolkit.NaCl}}, toolkit.Slots(1)))
	device := must.M1(toolkit.Open("cpu"))
	sim := must.M1(device.Upload(state, filter))
	must.M(sim.Step(3))

	fmt.Printf("%.0f\n", must.M1(tables.Floats(must.M1(sim.Download()).Particles(), "number_m3")))
	must.M(device.Close())
	// Output: [729]
}

// A run that is saved and resumed ends exactly as one that goes straight on.
func ExampleDevice_Resume() {
	folder := must.M1(os.MkdirTemp("", "checkpoints"))
	must.M(os.Setenv("MOTES_CHECKPOINTS", folder))

	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e12, Diameter: 50e-9, GSD: 1.5, Of: toolkit.NaCl}}, toolkit.Slots(1000)))
	device := must.M1(toolkit.Open("cpu"))
	first := must.M1(device.Upload(state, toolkit.Brownian{}))
	must.M(first.Step(10))
	must.M(first.Save("halfway"))
	must.M(first.Step(10))

	second := must.M1(device.Resume(must.M1(toolkit.Load("halfway"))))
	must.M(second.Step(10))
	fmt.Println(second.Time(), must.M1(first.Download()).Equal(must.M1(second.Download()).State))

	must.M(errors.Join(device.Close(), os.Unsetenv("MOTES_CHECKPOINTS"), os.RemoveAll(folder)))
	// Output: 200 true
}

// Explicit substeps are unstable for haze, so the step is refused and nothing changes.
func ExampleFault() {
	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e9, Diameter: 100e-9, Of: toolkit.AmmoniumSulfate}},
		toolkit.Slots(1), toolkit.Humidity(toolkit.Water, 0.9)))
	device := must.M1(toolkit.Open("cpu"))
	sim := must.M1(device.Upload(state))

	var fault *toolkit.Fault
	if err := sim.Apply(1, toolkit.Condensation{Integrator: "explicit"}); errors.As(err, &fault) {
		fmt.Println("box", fault.Box, "refused, and the simulation is", sim.Status())
	}
	must.M(device.Close())
	// Output: box 0 refused, and the simulation is active
}
