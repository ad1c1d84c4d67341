package toolkit_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

// local is every process that acts within a box.
func local() settings { return slices.Delete(everything(), 0, 2) }

func TestBudgetClosesWithEveryStageOn(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim := upload(t, dev, plume(toolkit.Boxes(3), toolkit.Slots(100)), append(everything(), toolkit.TimeStep(2))...)
		must.M(sim.Step(1000))
		conserved(t, sim.Results, 1e-10)
		valid(t, must.M1(sim.Download()).State)
		if used := must.M1(tables.Strings(sim.Schedule(), "processes")); len(used) != 12 || slices.Contains(used, "") {
			t.Errorf("stages have processes %q, want some in each of 12", used)
		}
	})
}

func TestOrderOfStages(t *testing.T) {
	dev := open(t, "cpu")
	made := map[bool]float64{}
	for first, want := range map[bool]string{false: "wall loss nucleation diagnostics", true: "nucleation condensation"} {
		sim := upload(t, dev, plume(toolkit.Spare(1)), toolkit.Nucleation{Precursor: "H2SO4", Activation: 1e-6, BeforeCondensation: first}, toolkit.Condensation{})
		if order := strings.Join(must.M1(tables.Strings(sim.Schedule(), "stage")), " "); !strings.Contains(order, want) {
			t.Errorf("order is %q, want %q in it", order, want)
		}
		must.M(sim.Step(1))
		made[first] = last(number(sim))
	}
	testkit.Near(t, "particles from the untouched vapour", made[true], 1e-5*1e-11/acidMolecule, 1e-12)
	if made[false] > 0.9*made[true] {
		t.Errorf("nucleation after condensation made %g, want well under %g", made[false], made[true])
	}
}

func TestReplayEqualsDirectCalls(t *testing.T) {
	all := slices.DeleteFunc(everything(), func(s toolkit.Setting) bool { _, timed := s.(toolkit.Forcing); return timed })
	var processes []toolkit.Process
	for _, s := range all {
		if p, ok := s.(toolkit.Process); ok {
			processes = append(processes, p)
		}
	}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for _, slots := range []int{200, 9000} {
			state := plume(toolkit.Boxes(3), toolkit.Slots(slots))
			direct := upload(t, dev, state, toolkit.Seed(7))
			for range 3 {
				must.M(direct.Apply(10, processes...))
			}
			if !must.M1(direct.Download()).Equal(run(t, dev, state, 30, all...).State) {
				t.Errorf("with %d slots, replayed steps differ from direct calls", slots)
			}
		}
	})
}

func TestBoxDoesNotDependOnOthersOrOnThreads(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for slots, seconds := range map[int]float64{150: 300, 17_000: 20} {
			state := plume(toolkit.Boxes(3), toolkit.Slots(slots))
			together := run(t, dev, state, seconds, local()...)
			if first, second := must.M1(together.Select(0)), must.M1(together.Select(1)); slices.Equal(column(first.Particles(), "number_m3"), column(second.Particles(), "number_m3")) {
				t.Error("two boxes drew the same random numbers")
			}
			for threads, ids := range map[int][]int64{1: {2}, 5: {2, 0}} {
				restore := runtime.GOMAXPROCS(threads)
				apart := run(t, open(t, dev.Name()), must.M1(state.Select(ids...)), seconds, local()...)
				runtime.GOMAXPROCS(restore)
				if !apart.Equal(must.M1(together.Select(ids...))) {
					t.Errorf("boxes %v of %d slots differ when run apart on %d threads", ids, slots, threads)
				}
			}
		}
	})
}

// agree fails unless two states are the same to the tolerance, slot by slot.
func agree(t *testing.T, what string, a, b *toolkit.State, rtol float64) {
	t.Helper()
	worst := 0.0
	compare := func(x, y tables.Table, name string, floor float64) {
		want := column(y, name)
		for i, got := range column(x, name) {
			if got != want[i] {
				worst = max(worst, math.Abs(got-want[i])/(math.Abs(want[i])+floor))
			}
		}
	}
	x, y := a.Particles(), b.Particles()
	for _, f := range x.Schema().Fields() {
		compare(x, y, f.Name, 0)
	}
	compare(a.Environment(), b.Environment(), "temperature_k", 0)
	// A vapour that has all condensed is only the rounding of the particles' masses; it started at 1e-11.
	compare(a.Gas(), b.Gas(), "concentration_kg_m3", 1e-15)
	t.Logf("%s: worst relative difference %.2g", what, worst)
	testkit.Within(t, what, worst, 0, rtol)
}

// scenarios are runs of 100 steps (2 with -short, for sanitizers) that between them reach every kernel.
func scenarios(slots int) map[string]func(*testing.T, *toolkit.Device) *toolkit.State {
	with := func(options []toolkit.Option, all ...toolkit.Setting) func(*testing.T, *toolkit.Device) *toolkit.State {
		return func(t *testing.T, dev *toolkit.Device) *toolkit.State {
			sim := upload(t, dev, plume(append([]toolkit.Option{toolkit.Boxes(3), toolkit.Slots(slots)}, options...)...), all...)
			must.M(sim.Step(map[bool]int{false: 100, true: 2}[testing.Short()]))
			return must.M1(sim.Download()).State
		}
	}
	more := func(n int) (options []toolkit.Option) {
		for i := range n {
			options = append(options, toolkit.Vapour(toolkit.Species{Name: fmt.Sprint("x", i), Density: 1000, MolarMass: 0.1, Diffusivity: 1e-5 * float64(i%2)}, 1e-11))
		}
		return options
	}
	walls := toolkit.WallLoss{Length: 1, Width: 1, Height: 2, EddyCoefficient: 0.5}
	return map[string]func(*testing.T, *toolkit.Device) *toolkit.State{
		"chamber":    with(nil, toolkit.Brownian{}, walls, toolkit.Dilution{Rate: 1e-4}, toolkit.TimeStep(60)),
		"everything": with(nil, everything()...),
		"mechanisms": with([]toolkit.Option{toolkit.Agglomerates(toolkit.Fractal{Dimension: 2.3, PrimaryRadius: 1e-8})},
			toolkit.Charged{}, toolkit.Sedimentation{}, toolkit.Shear{Dissipation: 1}, toolkit.LayerLoss{Volume: 1, WallArea: 6, FloorArea: 1, Thickness: 0.06, Exponent: 0.26, Sample: true}),
		"parcel":      with(nil, toolkit.Condensation{Updraft: 3, KeepTransfer: true}, toolkit.TimeStep(1)),
		"explicit":    with(nil, toolkit.Condensation{Integrator: "explicit", KeepTransfer: true}, toolkit.TimeStep(1e-8)),
		"6 explicit":  with(more(3), toolkit.Condensation{Integrator: "explicit"}, toolkit.TimeStep(1e-8)),
		"12 explicit": with(more(9), toolkit.Condensation{Integrator: "explicit"}, toolkit.TimeStep(1e-8)),
		"6 species":   with(more(3), toolkit.Condensation{}, walls),
		"12 species":  with(more(9), toolkit.Condensation{}, walls),
	}
}

func TestGPUAgreesWithCPU(t *testing.T) {
	if !slices.ContainsFunc(testkit.Devices(t), func(name string) bool { return name != "cpu" }) {
		t.Skip("there is no GPU")
	}
	for _, slots := range []int{42, 300, 12_000} {
		for name, scenario := range scenarios(slots) {
			t.Run(fmt.Sprint(name, ", ", slots, " slots"), func(t *testing.T) {
				t.Parallel()
				agree(t, t.Name(), scenario(t, open(t, "cuda")), scenario(t, open(t, "cpu")), 1e-9)
			})
		}
	}
}

// Without a GPU, teams of several goroutines stand in for one: they sum in another order, and race under -race.
func TestTeamsAgreeWithOneGoroutine(t *testing.T) {
	for name, scenario := range scenarios(60) {
		alone := scenario(t, open(t, "cpu"))
		restore := device.ForceTeamSize(3)
		agree(t, name, scenario(t, open(t, "cpu")), alone, 1e-9)
		restore()
	}
}

func TestRecordsLandOnTheirTimes(t *testing.T) {
	dev := open(t, "cpu")
	for _, c := range []struct {
		record toolkit.Record
		want   []float64
	}{
		{toolkit.Record{}, []float64{0, 33, 70}},
		{toolkit.Record{Every: 25}, []float64{0, 25, 50}},
		{toolkit.Record{At: []float64{0.5, 20, 69, 500}}, []float64{0.5, 20, 69}},
		{toolkit.Record{Every: 35, At: []float64{7, 35}}, []float64{0, 7, 35, 70}},
	} {
		sim := upload(t, dev, urban(toolkit.Slots(2)), toolkit.Dilution{Rate: 0.01}, c.record)
		must.M(errors.Join(sim.Run(ctx, 33), sim.Run(ctx, 0), sim.Run(ctx, 37)))
		totals := must.M1(sim.Totals())
		if got := column(totals, "time_s"); !slices.Equal(got, c.want) || sim.Time() != 70 {
			t.Errorf("%+v: recorded at %v and ended at %g, want %v and 70", c.record, got, sim.Time(), c.want)
		}
		testkit.Near(t, "last number", last(column(totals, "number_m3")), 6.1e9*math.Exp(-0.01*last(c.want)), 1e-12)
	}
}

func TestLongRecordingOutgrowsItsBuffer(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		totals := must.M1(run(t, dev, urban(toolkit.Slots(2), toolkit.Boxes(300)), 1000, toolkit.Dilution{Rate: 1e-3}, toolkit.Record{Every: 5}).Totals())
		number := column(totals, "number_m3")
		for i, time := range column(totals, "time_s") {
			if time != float64(i/300*5) || math.Abs(number[i]/6.1e9/math.Exp(-1e-3*time)-1) > 1e-12 {
				t.Fatalf("row %d: %g at %g s", i, number[i], time)
			}
		}
		testkit.Within(t, "rows", float64(len(number)), 201*300, 0)
	})
}

func TestSteadyStepAllocatesNothing(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim := upload(t, dev, plume(toolkit.Boxes(3), toolkit.Slots(64)), unrecorded()...)
		if n := testing.AllocsPerRun(20, func() { must.M(sim.Step(1)) }); n != 0 {
			t.Errorf("%g allocations in a step, want none", n)
		}
	})
}

func TestFaultSurfacesWithStepBoxAndCause(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim := upload(t, dev, must.M1(acidic(toolkit.Boxes(9)).Select(8, 5, 2)),
			toolkit.PerBox(toolkit.GasEmission{Species: "H2SO4"}, "rate", 0, 1e12*acidMolecule, 0.5e12*acidMolecule),
			toolkit.Nucleation{Precursor: "H2SO4", ValidMolecules: [2]float64{0, 4.5e13}})
		must.M(sim.Save("good"))
		must.M(sim.Step(10))
		var fault *toolkit.Fault
		if err := sim.Sync(); !errors.As(err, &fault) || fault.Step != 3 || fault.Box != 5 || !strings.Contains(err.Error(), "5e+13 molecules") {
			t.Fatalf("error = %v, want a fault in step 3 of box 5", err)
		}
		_, downloadErr := sim.Download()
		for _, err := range []error{sim.Step(1), sim.Save("good"), downloadErr, sim.Run(ctx, 1)} {
			if !errors.Is(err, toolkit.ErrFaulted) || sim.Status() != toolkit.Faulted {
				t.Errorf("error = %v, want ErrFaulted", err)
			}
		}
		testkit.Within(t, "time of the good checkpoint", must.M1(toolkit.Load("good")).Time(), 0, 0)
	})
}

func TestLifecycle(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		other := open(t, dev.Name())
		sim, bystander := upload(t, dev, urban(toolkit.Slots(64)), toolkit.Brownian{}), upload(t, other, urban(toolkit.Slots(64)), toolkit.Brownian{})
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() { must.M(errors.Join(sim.Step(5), bystander.Step(5))); must.M1(sim.Totals()); sim.Table() })
		}
		wg.Wait()
		if !must.M1(sim.Download()).Equal(run(t, dev, urban(toolkit.Slots(64)), 400, toolkit.Brownian{}).State) {
			t.Error("40 steps from 8 goroutines differ from one run")
		}
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		must.M(other.Close())
		got := []error{sim.Run(cancelled, 1e6), bystander.Sync(), sim.Finalise(), sim.Step(1), sim.Sync(), sim.Close(), sim.Close(), sim.Sync(), second(other.Upload(urban()))}
		for i, want := range []error{context.Canceled, toolkit.ErrDeviceClosed, nil, toolkit.ErrFinalised, nil, nil, nil, toolkit.ErrClosed, toolkit.ErrDeviceClosed} {
			if !errors.Is(got[i], want) {
				t.Errorf("call %d: error = %v, want %v", i, got[i], want)
			}
		}
	})
}

func second[T any](_ T, err error) error { return err }

func TestBadSettingsChangeNothing(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := plume(toolkit.Boxes(2))
		sim := upload(t, dev, state, toolkit.Brownian{})
		before := must.M1(sim.Download())
		for word, p := range map[string]toolkit.Process{
			"rate = NaN s-1, want a finite number": toolkit.Dilution{Rate: math.NaN()},
			"box 1: rate = -1":                     toolkit.PerBox(toolkit.Dilution{}, "rate", 0, -1),
			"each of the 2 boxes":                  toolkit.PerBox(toolkit.Dilution{}, "rate", 1),
			`want one of ["eddy_coefficient"`:      toolkit.PerBox(toolkit.WallLoss{Radius: 1}, "eddy", 1, 2),
			"whole number":                         toolkit.PerBox(toolkit.Nucleation{Precursor: "H2SO4"}, "slots", 1, 1.5),
			"three positive sides":                 toolkit.WallLoss{Length: 1, Width: 1},
			"ascending":                            toolkit.MeasuredLoss{Diameters: []float64{2e-8, 1e-8}, Rates: []float64{0, 0}},
			`["implicit" "explicit"]`:              toolkit.Condensation{Integrator: "euler"},
			`no species "acid"`:                    toolkit.GasEmission{Species: "acid"},
			"NH42SO4 does not partition":           toolkit.Nucleation{Precursor: "NH42SO4"},
			`column "temp" is unknown`:             toolkit.Forcing{Series: map[string][]float64{"time_s": {0}, "temp": {300}}},
			"Celsius":                              toolkit.Forcing{Series: map[string][]float64{"time_s": {0}, "temperature_k": {20}}},
			"no Step function":                     toolkit.Custom{Name: "mine"},
			"is nil":                               (*toolkit.Dilution)(nil),
		} {
			if _, custom := p.(toolkit.Custom); !custom || dev.Name() == "cpu" {
				refused(t, sim.Apply(1, toolkit.Brownian{}, p), word)
				refused(t, second(dev.Upload(state, p)), word)
			}
		}
		refused(t, sim.Apply(1, toolkit.Brownian{}, toolkit.Brownian{}), "twice")
		refused(t, sim.Apply(-1), "-1 s")
		refused(t, sim.Run(ctx, math.Inf(1)), "+Inf")
		refused(t, sim.Step(-1), "-1")
		refused(t, second(sim.Distribution()), "Bins")
		refused(t, second(dev.Upload(state, toolkit.TimeStep(0))), "time_step = 0")
		refused(t, second(dev.Upload(state, toolkit.Record{Bins: []float64{10, 20}})), "100e-9")
		refused(t, second(dev.Upload(nil)), "nil")
		if err := second(dev.Upload(plume(toolkit.Boxes(1e6), toolkit.Slots(2)), toolkit.Record{Bins: toolkit.LogBins(1e-9, 1e-5, 60_000)})); !errors.Is(err, toolkit.ErrOutOfMemory) {
			t.Errorf("error = %v, want ErrOutOfMemory", err)
		}
		if sim.Status() != toolkit.Active || !must.M1(sim.Download()).Equal(before.State) {
			t.Error("a refused call changed the simulation")
		}
	})
}

func TestChoiceOfDevice(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	missing := toolkit.ErrNoDriver
	if device.Count() > 0 {
		missing = toolkit.ErrUnknownDevice
	}
	for name, want := range map[string]error{"opencl": toolkit.ErrUnknownBackend, "cuda:x": toolkit.ErrUnknownDevice, "cuda:99": missing} {
		if _, err := toolkit.Open(name); !errors.Is(err, want) {
			t.Errorf("Open(%q): error = %v, want %v", name, err, want)
		}
	}
	if _, err := toolkit.Open("opencl", toolkit.OrCPU); !errors.Is(err, toolkit.ErrUnknownBackend) {
		t.Errorf("a misspelt backend gave %v, want an error even with OrCPU", err)
	}
	dev := must.M1(toolkit.Open("cuda:99", toolkit.OrCPU))
	defer func() { must.M(dev.Close()) }()
	must.M(upload(t, dev, urban(toolkit.Slots(2))).Save("run"))
	if reason, _ := must.M1(must.M1(toolkit.Load("run")).Totals()).Schema().Metadata().GetValue("motes.fallback"); dev.Name() != "cpu" || reason == "" {
		t.Errorf("device %s with reason %q, want the CPU and why", dev.Name(), reason)
	}
	if only := must.M1(tables.Strings(where(toolkit.Capabilities(), "cuda", false), "process")); !slices.Equal(only, []string{"custom"}) {
		t.Errorf("processes that need the CPU: %q", only)
	}
}

func TestCustomProcess(t *testing.T) {
	halve := toolkit.Custom{Name: "filter", At: toolkit.StageWallLoss, Step: func(box *toolkit.Box, _ float64) error {
		for i := range box.Number {
			box.Number[i] /= 2
		}
		if box.Gas[1] *= 2; box.Time >= 20 {
			box.Number[3] = -1
		}
		return nil
	}}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		if dev.Name() != "cpu" {
			if _, err := dev.Upload(plume(), halve); !errors.Is(err, toolkit.ErrUnsupportedProcess) {
				t.Errorf("error = %v, want ErrUnsupportedProcess", err)
			}
			dev = must.M1(toolkit.Open(dev.Name(), toolkit.OrCPU))
			defer func() { must.M(dev.Close()) }()
		}
		result := run(t, dev, plume(), 20, halve)
		conserved(t, result.Results, 1e-12)
		testkit.Near(t, "number", sum(column(result.Particles(), "number_m3")), 3.5e10/4, 1e-11)
		refused(t, must.M1(dev.Resume(result)).Run(ctx, 10), "step 2, box 0: filter: slot 3: number_m3 = -1")
	})
}

func TestStreamsCanBeSharedAndReset(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim := upload(t, dev, plume(toolkit.Boxes(3)), toolkit.Config{Processes: toolkit.Processes{toolkit.Brownian{}}, TimeStep: 100, Streams: []int64{4, 4, 4}})
		must.M(errors.Join(sim.Step(2), sim.ResetStreams(toolkit.StageCoagulation, 2), sim.Step(3)))
		refused(t, sim.ResetStreams(toolkit.StageDilution), "dilution")
		result := must.M1(sim.Download())
		if draws := column(result.Streams(), "coagulation"); !slices.Equal(draws, []float64{5, 5, 3}) {
			t.Errorf("draws = %v, want 5, 5 and 3", draws)
		}
		boxes := slices.Collect(slices.Chunk(column(result.Particles(), "number_m3"), 200))
		if !slices.Equal(boxes[0], boxes[1]) || slices.Equal(boxes[0], boxes[2]) {
			t.Error("want boxes with one key equal, and the reset one different")
		}
	})
}

func FuzzConfig(f *testing.F) {
	dev := open(f, "cpu")
	state := plume(toolkit.Boxes(3), toolkit.Slots(8))
	f.Add(must.M1(json.Marshal(run(f, dev, state, 0, append(everything(), toolkit.PerBox(toolkit.Shear{}, "dissipation", 1, 2, 3))...).Config)))
	f.Add([]byte(`{"processes":[{"type":"measured_loss","diameters":[1e-8],"rates":[1],"per_box":{"factor":[1,0,2]}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var config toolkit.Config
		if json.Unmarshal(data, &config) != nil {
			return
		}
		sim, err := dev.Upload(state, config)
		if err != nil {
			return
		}
		defer func() { must.M(sim.Close()) }()
		var fault *toolkit.Fault
		if err := errors.Join(sim.Step(1), sim.Sync()); err == nil {
			valid(t, must.M1(sim.Download()).State)
		} else if !errors.As(err, &fault) {
			t.Fatal(err)
		}
	})
}

func TestRunsAndStepsAtOnceAddUp(t *testing.T) {
	sim := upload(t, open(t, "cpu"), urban(toolkit.Slots(500)), toolkit.Brownian{})
	var all sync.WaitGroup
	for range 3 {
		all.Go(func() { must.M(sim.Run(ctx, 5000)) })
		all.Go(func() { must.M(sim.Step(100)) })
	}
	all.Wait()
	testkit.Near(t, "time", sim.Time(), 3*5000+3*100*10, 0)
}

func TestNoSettingIsDropped(t *testing.T) {
	dev := open(t, "cpu")
	for want, all := range map[string]settings{
		"give it first":       {toolkit.Dilution{Rate: 0.01}, toolkit.Config{TimeStep: 5}},
		"record is given":     {toolkit.Record{Every: 50}, toolkit.Record{Bins: toolkit.LogBins(1e-9, 1e-6, 4)}},
		"resampling is given": {toolkit.Resampling{Off: true}, toolkit.Resampling{Tolerance: 1}},
		"toolkit.Humidity":    {toolkit.Forcing{Series: map[string][]float64{"time_s": {0}, "relative_humidity": {0.5}}}},
	} {
		_, err := dev.Upload(urban(toolkit.Slots(4)), all...)
		refused(t, err, want)
	}
}

func TestACustomProcessMayReplaceItsSlices(t *testing.T) {
	sim := upload(t, open(t, "cpu"), must.M1(toolkit.FromModes(modes{{Number: 8, Diameter: 1e-7, Of: inert}}, toolkit.Slots(2))))
	replace := func(number ...float64) error {
		return sim.Apply(1, toolkit.Custom{Step: func(box *toolkit.Box, _ float64) error { box.Number = number; return nil }})
	}
	must.M(replace(1, 2))
	refused(t, replace(1, 2, 3), "Number", "3 values", "want 2")
	testkit.Near(t, "number", sum(column(must.M1(sim.Download()).Particles(), "number_m3")), 3, 0)
}

func TestEveryRunRecordsItsStart(t *testing.T) {
	dev := open(t, "cpu")
	sim := upload(t, dev, urban(toolkit.Slots(2)), toolkit.Dilution{Rate: 0.01})
	must.M(errors.Join(sim.Step(2), sim.Run(ctx, 30)))
	branch := must.M1(dev.Resume(must.M1(sim.Download()), toolkit.Record{Bins: []float64{1e-9, 1e-5}}))
	must.M(branch.Run(ctx, 10))
	sizes := must.M1(branch.Distribution())
	if all, binned := column(must.M1(branch.Totals()), "time_s"), column(sizes, "time_s"); !slices.Equal(all, []float64{0, 20, 50, 60}) || !slices.Equal(binned, []float64{50, 60}) {
		t.Errorf("totals at %v and sizes at %v, want 0, 20, 50, 60 and 50, 60", all, binned)
	}
	testkit.Near(t, "number where the branch starts", column(sizes, "number_m3")[0], 6.1e9*math.Exp(-0.5), 1e-12)
}

func TestTransferIsOfAStepThatRan(t *testing.T) {
	dev, condensation := open(t, "cpu"), toolkit.Condensation{KeepTransfer: true}
	sim := upload(t, dev, plume(toolkit.Slots(4)))
	must.M(sim.Apply(1, condensation))
	refused(t, sim.Run(ctx, -1), "-1")
	if _, err := sim.Transfer(); err != nil {
		t.Errorf("after a refused run: %v", err)
	}
	refused(t, second(must.M1(dev.Resume(run(t, dev, plume(toolkit.Slots(4)), 10, condensation))).Transfer()), "take a step")
}

func TestIntervalThatDividesARunRecordsItsEnd(t *testing.T) {
	dev := open(t, "cpu")
	for n := 1; n <= 30; n++ {
		sim := upload(t, dev, urban(toolkit.Slots(2)), toolkit.Record{Every: 100 / float64(n)})
		for runs := 1; runs <= 2; runs++ {
			must.M(sim.Run(ctx, 100))
			if times := column(must.M1(sim.Totals()), "time_s"); len(times) != runs*n+1 || math.Abs(last(times)-sim.Time()) > 1e-7 {
				t.Errorf("every 100/%d s: %d records, the last at %g s; want %d, and %g", n, len(times), last(times), runs*n+1, sim.Time())
			}
		}
	}
}
