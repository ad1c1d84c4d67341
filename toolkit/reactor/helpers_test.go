package reactor_test

import (
	"context"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
	"github.com/motes/motes/toolkit/reactor"
)

var (
	ctx  = context.Background()
	room = formulas.NewAir(298.15, 101325)
	wall = flow.Edge{Kind: flow.Wall}
	slip = flow.Edge{Kind: flow.FreeSlip}
	// tube is a plug flow that takes 1 s.
	tube = flow.Config{
		NX: 64, NY: 2, CellSize: 1e-3, Speed: 0.064, Viscosity: 1.5e-5, Velocity: flow.Vector{X: 0.064},
		Left: flow.Edge{Kind: flow.Inlet}, Right: flow.Edge{Kind: flow.Outlet}, Bottom: slip, Top: slip,
	}
)

// onDevices runs one test body on each device there is.
func onDevices(t *testing.T, test func(*testing.T, *toolkit.Device)) {
	t.Helper()
	for _, name := range testkit.Devices(t) {
		t.Run(name, func(t *testing.T) { test(t, open(t, name)) })
	}
}

func open(t testing.TB, name string) *toolkit.Device {
	dev := must.M1(toolkit.Open(name))
	t.Cleanup(func() { must.M(dev.Close()) })
	return dev
}

// blow returns a flow that has run for some seconds.
func blow(t testing.TB, dev *toolkit.Device, c flow.Config, seconds float64) *flow.Simulation {
	air := must.M1(flow.New(dev, c))
	t.Cleanup(func() { must.M(air.Close()) })
	must.M(air.Run(ctx, seconds))
	return air
}

func start(t testing.TB, dev *toolkit.Device, air *flow.Simulation, state *toolkit.State, c reactor.Config, settings ...toolkit.Setting) *reactor.Simulation {
	t.Helper()
	sim, err := reactor.New(dev, air, state, c, settings...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must.M(sim.Close()) })
	return sim
}

// wake is a cylinder of 1 cm, that many cells across, at a Reynolds number of 100.
func wake(cells int) flow.Config {
	return flow.Config{
		NX: 8 * cells, NY: 4 * cells, CellSize: 0.01 / float64(cells), Speed: 0.15, Viscosity: 1.5e-5, Density: 1.18, LatticeSpeed: 0.06,
		Left: flow.Edge{Kind: flow.Inlet, Profile: flow.Parabolic}, Right: flow.Edge{Kind: flow.Outlet}, Bottom: wall, Top: wall,
		Bodies: []flow.Body{{Name: "cylinder", X: 0.02, Y: 0.019, Radius: 0.005}},
	}
}

// plates is a channel 1 mm high with a mean speed of 0.1 m/s.
func plates(nx, ny int) flow.Config {
	return flow.Config{
		NX: nx, NY: ny, CellSize: 1e-3 / float64(ny), Speed: 0.1, Viscosity: 1.5e-5, Density: 1.18, LatticeSpeed: 0.02,
		Left: flow.Edge{Kind: flow.Inlet, Profile: flow.Parabolic}, Right: flow.Edge{Kind: flow.Outlet}, Bottom: wall, Top: wall,
	}
}

// haze is salt from a few nanometres to micrometres, with sulfuric acid and water in the gas.
func haze(slots int) *toolkit.State {
	return must.M1(toolkit.FromModes([]toolkit.Mode{
		{Number: 1e11, Diameter: 5e-9, GSD: 1.4, Of: toolkit.NaCl}, {Number: 1e7, Diameter: 2e-6, GSD: 1.5, Charge: 1, Of: toolkit.NaCl},
	}, toolkit.Slots(slots), toolkit.Vapour(toolkit.SulfuricAcid, 1e-10), toolkit.Saturation(toolkit.Water, 0.3)))
}

// sizes is 1e9 particles per m³ of each diameter.
func sizes(diameters []float64, options ...toolkit.Option) *toolkit.State {
	var modes []toolkit.Mode
	for _, d := range diameters {
		modes = append(modes, toolkit.Mode{Number: 1e9, Diameter: d, Of: toolkit.NaCl})
	}
	return must.M1(toolkit.FromModes(modes, append(options, toolkit.Slots(len(modes)))...))
}

func salt(diameter float64) formulas.Particle {
	volume := formulas.SphereVolume(diameter / 2)
	return formulas.NewSphere(volume*toolkit.NaCl.Density, volume, 0, room)
}

// penetration returns the share of each of the sizes that leaves.
func penetration(c *reactor.Checkpoint, diameters []float64) (shares []float64) {
	particles := must.M1(c.Outlet()).Particles()
	for _, d := range diameters {
		shares = append(shares, sum(column(must.M1(tables.Between(particles, "radius_m", 0.499*d, 0.501*d)), "number_m3"))/1e9)
	}
	return shares
}

func column(t arrow.Record, name string) []float64 { return must.M1(tables.Floats(t, name)) }

func where(t arrow.Record, name string, value any) arrow.Record {
	return must.M1(tables.Where(t, name, value))
}

func sum(xs []float64) (total float64) {
	for _, x := range xs {
		total += x
	}
	return total
}

func refused(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("error %v, want one with %q", err, word)
		}
	}
}
