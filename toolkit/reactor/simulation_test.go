package reactor_test

import (
	"errors"
	"maps"
	"math"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/cuda"
	"github.com/motes/motes/internal/cuda/cudatest"
	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
	"github.com/motes/motes/toolkit/reactor"
)

func TestCoupledRunResumesBitForBit(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for _, steady := range []bool{false, true} {
			whole := plume(t, dev, blow(t, dev, wake(10), 1), reactor.Config{NX: 16, NY: 8, Steady: steady}, 8, toolkit.Record{Every: 0.05})
			must.M(whole.Step(13))
			must.M(whole.Flow().SetSpin("cylinder", 10))
			must.M(whole.Flow().Step(3))
			must.M(must.M1(whole.Download()).Save("part"))
			resumed := must.M1(reactor.Resume(dev, must.M1(reactor.Load("part"))))
			for name, sim := range map[string]*reactor.Simulation{"whole": whole, "resumed": resumed} {
				must.M(sim.Step(17))
				must.M(sim.Save(name))
			}
			must.M(resumed.Close())
			if state := resumed.Flow().Status().State; state != toolkit.Closed {
				t.Errorf("the resumed flow is %v, want it closed with its reactor", state)
			}
			a, b := must.M1(checkpoint.Load("whole")), must.M1(checkpoint.Load("resumed"))
			for name, log := range a.Histories {
				a.Tables["history "+name], b.Tables["history "+name] = must.M1(log.Table()), must.M1(b.Histories[name].Table())
			}
			if !maps.EqualFunc(a.Tables, b.Tables, array.RecordEqual) || string(a.Config) != string(b.Config) || a.Step != 30 {
				t.Errorf("steady = %v: the resumed run differs from the whole one", steady)
			}
			end := must.M1(reactor.Load("whole"))
			if moved := end.Flow.Status().Time - 1; !steady {
				testkit.Within(t, "the flow's time", moved, end.Time()+3*4e-4, 2.1e-4)
			}
			if !array.RecordEqual(must.M1(end.Fields()), must.M1(whole.Fields())) && dev.Name() == "cpu" || !array.RecordEqual(end.Ledger(), must.M1(whole.Ledger())) {
				t.Error("the checkpoint's fields or ledger differ from the simulation's")
			}
		}
	})
}

// small returns the fields after a few steps of a small case with every kernel.
func small(t *testing.T, dev *toolkit.Device, team int, more ...toolkit.Setting) (values []float64) {
	f := wake(6)
	f.Viscosity, f.Precision = 6e-5, flow.Float64
	f.Velocity.X = 0.1
	air := blow(t, dev, f, 0.01)
	defer device.ForceTeamSize(team)()
	sim := plume(t, dev, air, reactor.Config{NX: 6, NY: 4}, 40, more...)
	must.M(sim.Step(3))
	fields, ledger := must.M1(sim.Fields()), must.M1(sim.Ledger())
	for _, name := range []string{"number_m3", "mass_kg_m3", "gas_H2SO4_kg_m3"} {
		values = append(values, column(fields, name)...)
	}
	return append(values, column(ledger, "particles")...)
}

func TestSmallCaseAgreesOnEveryDeviceAndTeam(t *testing.T) {
	want := small(t, open(t, "cpu"), 1)
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for i, got := range small(t, dev, 3) {
			testkit.Near(t, "a value", got, want[i], 1e-7)
		}
	})
}

// Devices round differently, so which particles merge must not hang on a last digit.
func TestRoundingDoesNotDecideWhatMerges(t *testing.T) {
	dev := open(t, "cpu")
	want := small(t, dev, 1, toolkit.GasEmission{Species: "H2SO4", Rate: 1e-8})
	for i, got := range small(t, dev, 1, toolkit.GasEmission{Species: "H2SO4", Rate: 1e-8 * (1 + 1e-13)}) {
		testkit.Near(t, "a value", got, want[i], 1e-10)
	}
}

// Particles that arise after the step was chosen diffuse too fast for it.
func TestSubstepsKeepFastDiffusionStable(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		still := flow.Config{NX: 1, NY: 32, CellSize: 1e-3 / 32, Speed: 0.1, Viscosity: 1.5e-5, Bottom: wall, Top: wall}
		sim := start(t, dev, blow(t, dev, still, 0), sizes([]float64{1e-6}), reactor.Config{Steady: true, StartEmpty: true}, toolkit.TimeStep(0.01))
		must.M(sim.Apply(1, toolkit.Emission{Species: "NaCl", Rate: 1e9, Diameter: 2e-9}))
		must.M(sim.Run(ctx, 0.1))
		// The slab's first mode is all that is left.
		want := 8 / (math.Pi * math.Pi) * math.Exp(-math.Pi*math.Pi*salt(2e-9).Diffusivity(room)*0.1/1e-6)
		testkit.Near(t, "what is left", sum(column(must.M1(sim.Fields()), "number_m3"))/32/1e9, want, 2e-3)
		testkit.Near(t, "the step", must.M1(sim.Download()).Config.TimeStep, 0.01, 0)
	})
}

func TestBoxesGoWithPerBox(t *testing.T) {
	dev := open(t, "cpu")
	air, c := blow(t, dev, wake(10), 0), reactor.Config{NX: 23, NY: 13}
	boxes := must.M1(c.Boxes(air))
	testkit.Near(t, "the fluid's volume", sum(column(boxes, "volume_m3")), 0.08*0.04-math.Pi*0.005*0.005, 1e-3)
	clear := must.M1(tables.Between(boxes, "x_m", 0.03, 1))
	for i, volume := range column(clear, "volume_m3") {
		testkit.Near(t, "a box clear of the body", column(clear, "dx_m")[i]*column(clear, "dy_m")[i], volume, 1e-14)
	}
	sim := start(t, dev, air, haze(2), c)
	must.M(sim.Apply(1, toolkit.PerBox(toolkit.Dilution{}, "rate", column(boxes, "x_m")...)))
	fields := must.M1(sim.Fields())
	for i, x := range column(fields, "x_m") {
		testkit.Near(t, "number", column(fields, "number_m3")[i], 1.0001e11*math.Exp(-x), 1e-12)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	dev := open(t, "cpu")
	air, patched := blow(t, dev, wake(10), 0), wake(10)
	patched.Patches = []flow.Patch{{Name: "near", X: 0.01, Y: 0.01, Width: 0.03, Height: 0.02}}
	try := func(air *flow.Simulation, state *toolkit.State, c reactor.Config, settings ...toolkit.Setting) error {
		_, err := reactor.New(dev, air, state, c, settings...)
		return err
	}
	release := func(r reactor.Release) reactor.Config { return reactor.Config{Releases: []reactor.Release{r}} }
	for words, c := range map[[2]string]reactor.Config{
		{"nx = 81", "80 and 40 cells"}:   {NX: 81},
		{"ny = -1", "from 1 box"}:        {NY: -1},
		{`down = "up"`, `"none"`}:        {Down: "up"},
		{`inert has "left"`, "cylinder"}: {Inert: []string{"left"}},
		{`no species "HCl"`, "H2SO4"}:    {Uptake: map[string]float64{"HCl": 1}},
		{"H2O = NaN", "0 to 1"}:          {Uptake: map[string]float64{"H2O": math.NaN()}},
		{"steady", "up to speed"}:        {Steady: true},
		{"release 0", "in a body"}:       release(reactor.Release{Species: "H2O", X: 0.02, Y: 0.019}),
		{"(2, 1) m", "(0.08, 0.04)"}:     release(reactor.Release{Species: "H2O", X: 2, Y: 1}),
		{"rate = -1", "0 to 1"}:          release(reactor.Release{Species: "H2O", Rate: -1}),
		{"NaCl is no vapour", "Emiss"}:   release(reactor.Release{Species: "NaCl"}),
	} {
		refused(t, try(air, haze(2), c), words[:]...)
	}
	none := reactor.Config{}
	refused(t, try(nil, haze(2), none), "flow is nil")
	refused(t, try(air, nil, none), "state is nil")
	refused(t, try(air, sizes([]float64{1e-7}, toolkit.Boxes(2)), none), "2 boxes", "want one")
	refused(t, try(blow(t, dev, flow.SchaeferTurek(20, 10), 0), haze(2), none), "lattice units", "cell_size")
	refused(t, try(blow(t, dev, patched, 0), haze(2), none), `patch "near"`)
	refused(t, try(air, haze(2), none, toolkit.Condensation{Heating: true}), "carries no heat")
	refused(t, try(air, haze(2), none, toolkit.Resampling{MinScale: 0.5}), "min_scale = 0.5")
	_, err := reactor.Resume(dev, nil)
	refused(t, err, "nil")

	sim := start(t, dev, air, haze(2), none)
	_, err = must.M1(sim.Download()).Outlet()
	refused(t, err, "no air is leaving")
	must.M(errors.Join(sim.Save("both"), air.Save("air")))
	_, err = toolkit.Load("both")
	refused(t, err, "reactor.Load")
	_, err = flow.Load("both")
	refused(t, err, "reactor.Load")
	_, err = reactor.Load("air")
	refused(t, err, "flow.Load")
	must.M(air.Close())
	refused(t, sim.Step(1), "flow has been closed")
	if sim.Status() != toolkit.Active || sim.Time() != 0 {
		t.Errorf("after a refused step the reactor is %v at %g s, want it as it was", sim.Status(), sim.Time())
	}
}

func TestDamagedCheckpointsAreRefused(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	dev := open(t, "cpu")
	must.M(start(t, dev, blow(t, dev, wake(6), 0), haze(2), reactor.Config{NX: 6, NY: 4}).Save("good"))
	for name, whole := range must.M1(checkpoint.Load("good")).Tables {
		for _, cut := range []bool{true, false} {
			f := must.M1(checkpoint.Load("good"))
			if delete(f.Tables, name); cut {
				f.Tables[name] = whole.NewSlice(0, 0)
			}
			must.M(checkpoint.Save("bad", f))
			if _, err := reactor.Load("bad"); !errors.Is(err, toolkit.ErrDamaged) && name != "gas" {
				t.Errorf("without the rows of %s: error %v, want a damaged file", name, err)
			}
		}
	}
}

func TestDevicesMustMatchAndNothingLeaks(t *testing.T) {
	fake := new(cudatest.Fake)
	defer cuda.Replace(fake)()
	cpu, gpu := open(t, "cpu"), must.M1(toolkit.Open("cuda"))
	_, err := reactor.New(gpu, blow(t, cpu, wake(6), 0), haze(2), reactor.Config{})
	refused(t, err, "different devices, cpu and cuda:0")
	_, err = reactor.New(cpu, blow(t, gpu, wake(6), 0), haze(2), reactor.Config{})
	refused(t, err, "different devices, cuda:0 and cpu")
	must.M(gpu.Close())
	if leaks := fake.Leaks(); len(leaks) > 0 {
		t.Errorf("leaked %v", leaks)
	}
}
