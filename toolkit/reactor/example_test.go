package reactor_test

import (
	"context"
	"fmt"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
	"github.com/motes/motes/toolkit/reactor"
)

// A denuder, 1 mm high and 8 mm long, strips an acid from the air and lets the particles through.
func Example() {
	dev := must.M1(toolkit.Open("cpu"))
	defer func() { must.M(dev.Close()) }()
	wall := flow.Edge{Kind: flow.Wall}
	air := must.M1(flow.New(dev, flow.Config{
		NX: 96, NY: 12, CellSize: 1e-3 / 12, Speed: 0.25, Viscosity: 1.5e-5,
		Left: flow.Edge{Kind: flow.Inlet, Profile: flow.Parabolic}, Right: flow.Edge{Kind: flow.Outlet}, Bottom: wall, Top: wall,
	}))
	must.M(air.Run(context.Background(), 0.1))

	entering := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e9, Diameter: 100e-9, GSD: 1.5, Of: toolkit.NaCl}},
		toolkit.Vapour(toolkit.SulfuricAcid, 1e-9), toolkit.Slots(8)))
	sim := must.M1(reactor.New(dev, air, entering, reactor.Config{Steady: true}))
	must.M(sim.Run(context.Background(), 0.06))

	leaving := must.M1(must.M1(sim.Download()).Outlet())
	number := 0.0
	for _, n := range must.M1(tables.Floats(leaving.Particles(), "number_m3")) {
		number += n
	}
	acid := must.M1(tables.Floats(leaving.Gas(), "concentration_kg_m3"))[1]
	fmt.Printf("%.0f %% of the particles and %.0f %% of the acid get through\n", number/1e7, acid*1e11)
	// Output: 100 % of the particles and 8 % of the acid get through
}
