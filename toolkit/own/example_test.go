package own_test

import (
	"context"
	"fmt"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/own"
)

// Particles settle out of a stirred room, whose height is a parameter.
func ExampleLoss() {
	settling := own.Loss(func(p formulas.Particle, box own.Box) float64 {
		return p.SettlingVelocity(box.Air) / box.Parameter[0]
	}, own.Parameters(2.5))

	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e6, Diameter: 2e-6, Of: toolkit.NaCl}}, toolkit.Slots(10)))
	device := must.M1(toolkit.Open("cuda", toolkit.OrCPU))
	defer func() { must.M(device.Close()) }()
	sim := must.M1(device.Upload(state, settling, toolkit.TimeStep(600)))
	must.M(sim.Run(context.Background(), 3600))
	fmt.Printf("%.3g per m³\n", must.M1(tables.Floats(must.M1(sim.Totals()), "number_m3")))
	// Output: [1e+06 6.7e+05] per m³
}
