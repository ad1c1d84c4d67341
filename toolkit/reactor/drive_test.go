package reactor_test

import (
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
	"github.com/motes/motes/toolkit/reactor"
)

var (
	outlet = flow.Edge{Kind: flow.Outlet}
	belt   = flow.Edge{Kind: flow.MovingWall}
	pump   = flow.Edge{Kind: flow.Inlet, Profile: flow.Parabolic, Speed: -0.1}
	rod    = flow.Body{X: 2e-3, Y: 0.5e-3, Radius: 0.2e-3}
)

// The force, and the pressure at one end, that drive the mean speed of plates through a duct: 12 ν U / h².
const (
	ductForce    = 18
	ductPressure = ductForce * 1.18 * 6e-3
)

// duct is plates, 6 mm long and with an outlet at each end, after an edit.
func duct(edit func(*flow.Config)) flow.Config {
	c := plates(48, 8)
	c.Left = outlet
	edit(&c)
	return c
}

func inflows(sim *reactor.Simulation) []string {
	return must.M1(tables.Strings(where(must.M1(sim.Ledger()), "kind", "inflow"), "boundary"))
}

func TestFeedEntersHoweverATubeIsDriven(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	diameters := []float64{4e-9}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		through := func(air *flow.Simulation) (*reactor.Simulation, float64) {
			sim := start(t, dev, air, sizes(diameters), reactor.Config{NX: 24, Steady: true, StartEmpty: true})
			must.M(sim.Run(ctx, 0.2))
			end := must.M1(sim.Download())
			balanced(t, end)
			return sim, penetration(end, diameters)[0]
		}
		_, want := through(blow(t, dev, plates(48, 8), 0.15))
		for name, c := range map[string]struct {
			enters string
			edit   func(*flow.Config)
		}{
			"pressure":     {"left", func(c *flow.Config) { c.Left.Pressure = ductPressure }},
			"vacuum":       {"right", func(c *flow.Config) { c.Left.Pressure = -ductPressure }},
			"suction":      {"left", func(c *flow.Config) { c.Right = pump }},
			"force":        {"right", func(c *flow.Config) { c.Force.X = -ductForce }},
			"net of force": {"left", func(c *flow.Config) { c.Right.Pressure, c.Force.X = ductPressure, 2*ductForce }},
		} {
			air := blow(t, dev, duct(c.edit), 0.15)
			sim, got := through(air)
			t.Logf("%s: %.4f against %.4f", name, got, want)
			testkit.Near(t, name+": penetration", got, want, 0.02)
			must.M(sim.Save("tube"))
			resumed := must.M1(reactor.Resume(dev, must.M1(reactor.Load("tube"))))
			must.M(sim.Step(3))
			must.M(resumed.Step(3))
			if !slices.Equal(inflows(sim), []string{c.enters}) || !array.RecordEqual(must.M1(resumed.Ledger()), must.M1(sim.Ledger())) {
				t.Errorf("%s: the inflows are %q, want %s and the same ledger after Resume", name, inflows(sim), c.enters)
			}
			must.M(resumed.Close())
			inert := reactor.Config{NX: 13, NY: 3, Down: "none", Inert: []string{"bottom", "top"}}
			testkit.Within(t, name+": uniformity", departure(start(t, dev, air, haze(2), inert), 50), 0, 1e-10)
		}
	})
}

func TestInflowsFollowTheDrives(t *testing.T) {
	dev, inlet, spinning := open(t, "cpu"), flow.Edge{Kind: flow.Inlet}, rod
	spinning.Spin = 100
	for name, c := range map[string]struct {
		want []string
		told bool
		edit func(*flow.Config)
	}{
		"at rest":            {nil, true, func(*flow.Config) {}},
		"coasting":           {[]string{"right"}, true, func(c *flow.Config) { c.Velocity.X = -0.1 }},
		"dragged":            {[]string{"left"}, true, func(c *flow.Config) { c.Top = belt }},
		"open air":           {[]string{"left"}, true, func(c *flow.Config) { c.Left, c.Bottom, c.Top = inlet, belt, outlet }},
		"blown and drawn":    {[]string{"left"}, true, func(c *flow.Config) { c.Left, c.Right = inlet, pump }},
		"drawn from 2 sides": {[]string{"left", "right"}, true, func(c *flow.Config) { c.Top = pump }},
		"made up":            {[]string{"left", "right"}, true, func(c *flow.Config) { c.Left, c.Top = inlet, pump }},
		"split":              {[]string{"left"}, false, func(c *flow.Config) { c.Left, c.Top, c.Right.Pressure = inlet, outlet, 1e-3 }},
		"dragged uphill":     {[]string{"left"}, false, func(c *flow.Config) { c.Top, c.Right.Pressure = belt, 1e-3 }},
		"stirred":            {[]string{}, false, func(c *flow.Config) { c.Bodies = []flow.Body{spinning} }},
	} {
		t.Run(name, func(t *testing.T) {
			air, config := blow(t, dev, duct(c.edit), 0), reactor.Config{NX: 6, NY: 2}
			if !c.told {
				_, err := reactor.New(dev, air, haze(2), config)
				refused(t, err, "enters or leaves", "list in inflows")
				config.Inflows = c.want
			}
			sim := start(t, dev, air, haze(2), config)
			if must.M(sim.Step(1)); !slices.Equal(inflows(sim), c.want) {
				t.Errorf("the inflows are %q, want %q", inflows(sim), c.want)
			}
		})
	}
	set := blow(t, dev, duct(func(*flow.Config) {}), 0)
	must.M(set.SetFields(func(_, _ float64) (ux, uy, pressure float64) { return 0.1, 0, 0 }))
	_, err := reactor.New(dev, set, haze(2), reactor.Config{})
	refused(t, err, "enters or leaves", "list in inflows")
	for words, names := range map[string][]string{`has "top"`: {"top"}, `has "up"`: {"up"}, "in at the left": {"right"}, "out at the right": {"left", "right"}} {
		_, err := reactor.New(dev, blow(t, dev, plates(8, 4), 0), haze(2), reactor.Config{Inflows: names})
		refused(t, err, "inflows", words)
	}
}

func TestInflowsOutlastAChangeOfForce(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	dev := open(t, "cpu")
	sim := start(t, dev, blow(t, dev, duct(func(c *flow.Config) { c.Force.X = ductForce }), 0), haze(2), reactor.Config{NX: 6, NY: 2})
	push := func(sim *reactor.Simulation, force float64) error {
		c := sim.Flow().Config()
		c.Force.X = force
		must.M(sim.Flow().Reconfigure(c))
		return sim.Step(1)
	}
	refused(t, push(sim, -ductForce), "driven out at the left", "restore")
	must.M(sim.Save("reversed"))
	resumed := must.M1(reactor.Resume(dev, must.M1(reactor.Load("reversed"))))
	defer func() { must.M(resumed.Close()) }()
	refused(t, resumed.Step(1), "driven out at the left")
	if err := push(resumed, 0); err != nil || !slices.Equal(inflows(resumed), []string{"left"}) {
		t.Errorf("with no force: error %v and inflows %q, want it to go on from the left", err, inflows(resumed))
	}
}

func TestSteadyNeedsAFlowThatHasStarted(t *testing.T) {
	dev, spinning := open(t, "cpu"), rod
	spinning.Spin = 100
	closed := func(c *flow.Config) { c.Left, c.Right = wall, wall }
	plug := func(c *flow.Config) {
		c.Left, c.Bottom, c.Top, c.Velocity.X = flow.Edge{Kind: flow.Inlet}, slip, slip, 0.1
	}
	for name, c := range map[string]struct {
		cause string
		edit  func(*flow.Config)
	}{
		"sudden start": {"left edge (inlet)", func(c *flow.Config) { plug(c); c.Velocity.X, c.SuddenStart = 0, true }},
		"cavity":       {"top edge (moving-wall)", func(c *flow.Config) { closed(c); c.Top = belt }},
		"force":        {"force", func(c *flow.Config) { c.Left, c.Right, c.Force.X = flow.Edge{}, flow.Edge{}, ductForce }},
		"pressure":     {"pressure difference", func(c *flow.Config) { c.Left.Pressure = ductPressure }},
		"spin":         {"bodies", func(c *flow.Config) { closed(c); c.Bodies = []flow.Body{spinning} }},
		"obstacle":     {"bodies", func(c *flow.Config) { plug(c); c.Bodies = []flow.Body{rod} }},
		"no slip":      {"top edge (wall)", func(c *flow.Config) { plug(c); c.Top = wall }},
		"profile":      {"left edge (inlet)", func(c *flow.Config) { plug(c); c.Left.Profile = flow.Parabolic }},
		"at rest":      {"", func(c *flow.Config) { c.Bodies = []flow.Body{rod} }},
		"hydrostatic":  {"", func(c *flow.Config) { closed(c); c.Force.Y = -9.8 }},
		"plug":         {"", plug},
		"on a belt":    {"", func(c *flow.Config) { plug(c); c.Bottom = belt }},
	} {
		for _, precision := range []flow.Precision{flow.Float16, flow.Float32, flow.Float64} {
			t.Run(name+" in "+string(precision), func(t *testing.T) {
				f, steady := duct(c.edit), reactor.Config{NX: 6, NY: 2, Steady: true}
				f.Precision, f.Unshifted = precision, precision != flow.Float64
				air := blow(t, dev, f, 0)
				if c.cause != "" {
					_, err := reactor.New(dev, air, haze(2), steady)
					refused(t, err, "steady is set", c.cause, "run it")
					must.M(air.SetFields(func(_, _ float64) (ux, uy, pressure float64) { return 0.05, 0, 0 }))
				}
				start(t, dev, air, haze(2), steady)
			})
		}
	}
}
