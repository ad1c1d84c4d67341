package reactor_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/must"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
	"github.com/motes/motes/toolkit/reactor"
)

// departure returns how far, at most and relatively, any box has moved from what it started with.
func departure(sim *reactor.Simulation, steps int) (most float64) {
	before := must.M1(sim.Fields())
	must.M(sim.Step(steps))
	after := must.M1(sim.Fields())
	for _, name := range []string{"number_m3", "gmd_m", "mass_kg_m3", "charge_e_m3", "gas_H2SO4_kg_m3", "gas_H2O_kg_m3"} {
		for _, x := range column(after, name) {
			most = max(most, math.Abs(x/column(before, name)[0]-1))
		}
	}
	return most
}

func TestUniformFieldStaysUniformPastACylinder(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for name, c := range map[string]reactor.Config{"advancing": {NX: 40, NY: 20}, "steady, in uneven boxes": {NX: 37, NY: 17, Steady: true}} {
			c.Down, c.Inert = "none", []string{"bottom", "top", "cylinder"}
			got := departure(start(t, dev, blow(t, dev, wake(10), 2), haze(4), c), 400) // Two passages.
			t.Logf("%s: %.2g", name, got)
			testkit.Within(t, name, got, 0, 1e-10)
		}
	})
}

// anyFlow draws a small flow with any edges, bodies and storage.
func anyFlow(t *rapid.T) flow.Config {
	c := flow.Config{
		NX: rapid.IntRange(8, 20).Draw(t, "nx"), NY: rapid.IntRange(8, 20).Draw(t, "ny"), CellSize: 1e-3, Speed: 0.02, Viscosity: 3e-5,
		Precision: rapid.SampledFrom([]flow.Precision{flow.Float16, flow.Float32, flow.Float64}).Draw(t, "precision"),
		Streaming: rapid.SampledFrom([]flow.Streaming{flow.TwoBuffer, flow.InPlace}).Draw(t, "streaming"), Force: flow.Vector{X: 0.01, Y: 0.005},
	}
	in, out := flow.Edge{Kind: flow.Inlet}, flow.Edge{Kind: flow.Outlet}
	pairs := [][2]flow.Edge{{}, {wall, wall}, {slip, {Kind: flow.MovingWall}}, {in, out}, {out, in}, {out, out}, {in, {Kind: flow.Inlet, Speed: -0.02}}}
	x, y := rapid.SampledFrom(pairs).Draw(t, "sides"), rapid.SampledFrom(pairs[:6]).Draw(t, "ends")
	c.Left, c.Right, c.Bottom, c.Top = x[0], x[1], y[0], y[1]
	for i := range rapid.IntRange(0, 2).Draw(t, "bodies") {
		c.Bodies = append(c.Bodies, flow.Body{
			Name: fmt.Sprint("rod", i), X: rapid.Float64Range(2.1e-3, 5.9e-3).Draw(t, "x"), Y: rapid.Float64Range(2.1e-3, 5.9e-3).Draw(t, "y"),
			Radius: rapid.Float64Range(1e-3, 2e-3).Draw(t, "radius"), Spin: rapid.Float64Range(-5, 5).Draw(t, "spin"),
		})
	}
	return c
}

// anyInflows draws one of the lists of inflows that a flow allows.
func anyInflows(t *rapid.T, air *flow.Simulation) []string {
	var allowed [][]string
	for set := range 16 {
		names := []string{}
		for i, name := range []string{"left", "right", "bottom", "top"} {
			if set>>i&1 == 1 {
				names = append(names, name)
			}
		}
		if _, err := (reactor.Config{Inflows: names}).Boxes(air); err == nil {
			allowed = append(allowed, names)
		}
	}
	return rapid.SampledFrom(allowed).Draw(t, "inflows")
}

// balanced checks that every species' inflow and sources equal its outflow, deposit, sinks and storage.
func balanced(t rapid.TB, c *reactor.Checkpoint) (worst float64) {
	balance, ledger, budget := c.Balance(), c.Ledger(), must.M1(c.Budget())
	for s, name := range must.M1(tables.Strings(balance, "species")) {
		crossed := func(kind string) float64 {
			rows := where(ledger, "kind", kind)
			return sum(column(rows, "gas_"+name+"_kg")) + sum(column(rows, "particle_"+name+"_kg"))
		}
		at := func(seconds float64, of string) float64 {
			return sum(column(where(where(budget, "species", name), "time_s", seconds), of))
		}
		gains := at(0, "total_kg") + crossed("inflow") + at(c.Time(), "source_kg")
		losses := at(c.Time(), "total_kg") + crossed("outflow") + crossed("deposit") + at(c.Time(), "sink_kg")
		scale := at(0, "total_kg") + math.Abs(crossed("inflow")) + at(c.Time(), "source_kg") + 1e-300
		if worst = max(worst, math.Abs(gains-losses)/scale, math.Abs(column(balance, "residual_kg")[s])/scale); !(worst <= 1e-10) {
			t.Errorf("%s: %.15g kg came and %.15g kg went or stayed; the residual is %g kg", name, gains, losses, column(balance, "residual_kg")[s])
		}
	}
	return worst
}

func TestAnyFlowKeepsUniformityAndMass(t *testing.T) {
	dev := open(t, testkit.Devices(t)[len(testkit.Devices(t))-1])
	testkit.Property(t, func(t *rapid.T) {
		f := anyFlow(t)
		air := must.M1(flow.New(dev, f))
		defer func() { must.M(air.Close()) }()
		must.M(air.Step(rapid.IntRange(0, 101).Draw(t, "steps")))
		c := reactor.Config{NX: rapid.IntRange(1, f.NX).Draw(t, "boxes across"), NY: rapid.IntRange(1, f.NY).Draw(t, "boxes up")}
		if _, err := c.Boxes(air); err != nil && strings.Contains(err.Error(), "enters or leaves") { // Its drives disagree, so any of the outlets may be fed.
			c.Inflows = anyInflows(t, air)
		}
		sim := must.M1(reactor.New(dev, air, haze(2), c, toolkit.TimeStep(0.02)))
		must.M(sim.Run(ctx, 0.05))
		end := must.M1(sim.Download())
		balanced(t, end)
		must.M(sim.Close())

		c.Down, c.Inert = "none", must.M1(tables.Strings(where(end.Ledger(), "kind", "deposit"), "boundary"))
		sim = must.M1(reactor.New(dev, air, haze(2), c, toolkit.TimeStep(0.02)))
		if got := departure(sim, 3); !(got < 1e-13) {
			t.Errorf("a uniform field moved by %g", got)
		}
		must.M(sim.Close())
	})
}

// plume has a vapour released behind the cylinder nucleate, condense and coagulate.
func plume(t testing.TB, dev *toolkit.Device, air *flow.Simulation, c reactor.Config, slots int, more ...toolkit.Setting) *reactor.Simulation {
	c.Releases = []reactor.Release{{Species: "H2SO4", X: 0.03, Y: 0.019, Radius: 0.003, Rate: 1e-10}}
	return start(t, dev, air, haze(slots), c, append(more, toolkit.Resampling{Tolerance: 1},
		toolkit.Nucleation{Precursor: "H2SO4", Kinetic: 1e-20}, toolkit.Condensation{}, toolkit.Brownian{}, toolkit.Seed(7))...)
}

func TestInflowEqualsOutflowPlusDepositPlusStorage(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim := plume(t, dev, blow(t, dev, wake(10), 2), reactor.Config{NX: 16, NY: 8, StartEmpty: true}, 12, toolkit.Dilution{Rate: 0.1})
		must.M(sim.Run(ctx, 0.8))
		end := must.M1(sim.Download())
		t.Logf("residual %.2g", balanced(t, end))
		acid := where(end.Balance(), "species", "H2SO4")
		testkit.Near(t, "released", column(acid, "source_kg")[0], 1e-10*0.8, 1e-12)
		testkit.Near(t, "acid by the inlet", column(acid, "inflow_kg")[0], 1e-10*0.15*0.04*0.8, 1e-5)
		ledger := end.Ledger()
		testkit.Near(t, "particles by the inlet", column(where(ledger, "boundary", "left"), "particles")[0], 1.0001e11*0.15*0.04*0.8, 1e-5)
		for _, boundary := range []string{"right", "bottom", "top", "cylinder"} {
			row := where(ledger, "boundary", boundary)
			if !(column(row, "particle_NaCl_kg")[0] > 0 && column(row, "gas_H2SO4_kg")[0] > 0) || (column(row, "gas_H2O_kg")[0] > 0) != (boundary == "right") {
				t.Errorf("%s has taken %v; want salt and acid, and water vapour only at the outlet", boundary, row)
			}
		}
		testkit.Near(t, "deposits by box", sum(column(end.Deposits(), "particles")), sum(column(where(ledger, "kind", "deposit"), "particles")), 1e-13)
	})
}

// graetz is the classical series for penetration between parallel plates at high Péclet number, with xi = D L / (U h²).
func graetz(xi float64) float64 { return 0.9104*math.Exp(-7.541*xi) + 0.0531*math.Exp(-85.73*xi) }

func TestDiffusionalPenetrationBetweenPlates(t *testing.T) {
	const length, perXi = 0.032, 0.032 / (0.1 * 1e-3 * 1e-3)
	diameters := []float64{9.3e-9, 4e-9, 2.35e-9}
	vapour := toolkit.Species{Name: "sticky", Density: 1500, MolarMass: 0.3, Diffusivity: 0.15 / perXi}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim := start(t, dev, blow(t, dev, plates(384, 12), 0.3), sizes(diameters, toolkit.Vapour(vapour, 1e-9)), reactor.Config{NX: 192, Steady: true})
		must.M(sim.Run(ctx, 1.6*length/0.1))
		end := must.M1(sim.Download())
		for i, got := range penetration(end, diameters) {
			xi := salt(diameters[i]).Diffusivity(room) * perXi
			t.Logf("xi %.3f: %.5f, %+.2f %%", xi, got, 100*(got/graetz(xi)-1))
			testkit.Near(t, fmt.Sprintf("penetration at xi = %.3f", xi), got, graetz(xi), 0.02)
		}
		gas := column(where(must.M1(end.Outlet()).Gas(), "species", "sticky"), "concentration_kg_m3")[0]
		testkit.Near(t, "the vapour's", gas/1e-9, graetz(0.15), 0.02)
	})
}

// In laminar flow between level plates, whatever its profile, the share v L / (U h) settles: the elutriator's law.
func TestSettlingBetweenPlates(t *testing.T) {
	diameters := []float64{4e-6, 8e-6}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		upright := plates(16, 128)
		upright.CellSize, upright.Left, upright.Right, upright.Bottom, upright.Top = 1e-3/16, wall, wall, upright.Right, upright.Left
		for down, f := range map[string]flow.Config{"bottom": plates(128, 16), "left": upright} {
			sim := start(t, dev, blow(t, dev, f, 0.1), sizes(diameters), reactor.Config{NX: min(f.NX, 32), NY: min(f.NY, 32), Steady: true, Down: down})
			must.M(sim.Run(ctx, 0.4))
			end := must.M1(sim.Download())
			for i, got := range penetration(end, diameters) {
				testkit.Near(t, "the share that settles", 1-got, salt(diameters[i]).SettlingVelocity(room)*8/0.1, 0.01)
			}
			testkit.Near(t, "of which on the floor", column(where(end.Ledger(), "boundary", down), "particles")[0], sum(column(end.Deposits(), "particles")), 1e-12)
		}
	})
}

// A wall that is slow to take a vapour up sees it well mixed: it decays at γ c̄ / 4 times area over volume.
func TestSlowUptakeOnTheWalls(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		still := flow.Config{NX: 4, NY: 8, CellSize: 1e-3 / 8, Speed: 0.1, Viscosity: 1.5e-5, Bottom: wall, Top: wall}
		sim := start(t, dev, blow(t, dev, still, 0), haze(2), reactor.Config{NX: 1, NY: 4, Steady: true, Uptake: map[string]float64{"H2O": 1e-6, "H2SO4": 0}})
		must.M(sim.Run(ctx, 2))
		gas := must.M1(sim.Budget())
		left := func(name string) float64 {
			total := where(gas, "species", name)
			return sum(column(where(total, "time_s", 2), "total_kg")) / sum(column(where(total, "time_s", 0), "total_kg"))
		}
		speed := math.Sqrt(8 * formulas.GasConstant * 298.15 / (math.Pi * 0.018015))
		testkit.Near(t, "water", -math.Log(left("H2O"))/2, 1e-6*speed/4*2/1e-3, 3e-3)
		testkit.Near(t, "acid", left("H2SO4"), 1, 1e-12)
	})
}

// In plug flow the outlet has coagulated for the time of passage: N = N0 / (1 + K N0 t / 2) (Smoluchowski).
func TestCoagulationInPlugFlow(t *testing.T) {
	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e12, Diameter: 1e-7, Of: toolkit.NaCl}}, toolkit.Slots(500)))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim := start(t, dev, blow(t, dev, tube, 0), state, reactor.Config{NY: 1, Steady: true, Down: "none"}, toolkit.ConstantKernel{Coefficient: 2e-12})
		must.M(sim.Run(ctx, 1.5))
		before := column(must.M1(sim.Ledger()), "particles")[1]
		must.M(sim.Run(ctx, 2))
		testkit.Near(t, "number", (column(must.M1(sim.Ledger()), "particles")[1]-before)/(2*0.064*2e-3), 1e12/2, 0.03)
	})
}

// Every box merges its particles in every step, yet growth along the tube is that of one box over the time of passage.
func TestCondensationInPlugFlowMatchesOneBox(t *testing.T) {
	state := must.M1(toolkit.FromModes([]toolkit.Mode{
		{Number: 3.2e9, Diameter: 2e-8, GSD: 1.45, Of: toolkit.AmmoniumSulfate}, {Number: 2.9e9, Diameter: 1.16e-7, GSD: 1.65, Of: toolkit.BlackCarbon},
	}, toolkit.Slots(128), toolkit.Vapour(toolkit.Organic, 5e-8)))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim, box := start(t, dev, blow(t, dev, tube, 0), state, reactor.Config{NY: 1, Steady: true, Down: "none"}, toolkit.Condensation{}), must.M1(dev.Upload(state, toolkit.Condensation{}))
		must.M(errors.Join(sim.Run(ctx, 1.5), box.Run(ctx, 1)))
		for _, name := range []string{"number_m3", "gmd_m", "gsd", "surface_m2_m3", "mixing_state"} { // Growth moves the last four by 3 % or more.
			testkit.Near(t, name, column(must.M1(sim.Fields()), name)[63], column(must.M1(box.Totals()), name)[1], 5e-3)
		}
	})
}

// The air that the map carries is the lattice's: a tracer leaves its source at the local speed of Poiseuille's flow.
func TestMapFollowsTheVelocityField(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		channel := plates(64, 16)
		channel.Left, channel.Right, channel.Force.X = flow.Edge{}, flow.Edge{}, 18 // Periodic: U = g h² / (12 ν).
		tracer := toolkit.Species{Name: "tracer", Density: 1000, MolarMass: 0.1, Diffusivity: 1e-30}
		air := blow(t, dev, channel, 0.1)
		for _, row := range []float64{0.5, 3.5, 8.5} {
			y := row / 16
			release := reactor.Release{Species: "tracer", X: 0.5e-3 / 16, Y: y * 1e-3, Rate: 1e-12}
			sim := start(t, dev, air, sizes([]float64{1e-7}, toolkit.Vapour(tracer, 0)), reactor.Config{Releases: []reactor.Release{release}})
			must.M(sim.Run(ctx, 0.018))
			// At the source, what is released leaves with the air: rate = c u dy.
			got := 1e-12 / slices.Max(column(must.M1(sim.Fields()), "gas_tracer_kg_m3")) / (1e-3 / 16)
			testkit.Near(t, fmt.Sprint("the mean speed in row ", row), got, 0.6*(y*(1-y)-1.0/12/256), 0.015)
		}
	})
}
