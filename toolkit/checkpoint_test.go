package toolkit_test

import (
	"errors"
	"io/fs"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

func resume(t *testing.T, dev *toolkit.Device, name string, seconds float64, all ...toolkit.Setting) *toolkit.Checkpoint {
	t.Helper()
	sim := must.M1(dev.Resume(must.M1(toolkit.Load(name)), all...))
	defer func() { must.M(sim.Close()) }()
	must.M(sim.Run(ctx, seconds))
	return must.M1(sim.Download())
}

func TestResumedRunEqualsUnbroken(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state, all := plume(toolkit.Boxes(3)), append(everything(), toolkit.PerBox(toolkit.Shear{}, "dissipation", 0, 1, 10))
		sim := upload(t, dev, state, all...)
		must.M(errors.Join(sim.Run(ctx, 200), sim.Save("half")))
		unbroken, resumed := run(t, dev, state, 450, all...), resume(t, dev, "half", 250)
		if !resumed.Equal(unbroken.State) || slices.Contains(must.M1(tables.Strings(resumed.Compare(unbroken), "same")), "false") {
			t.Error("the resumed state differs")
		}
		for i, read := range []func(*toolkit.Results) (tables.Table, error){
			(*toolkit.Results).Totals, (*toolkit.Results).Budget, (*toolkit.Results).Distribution, (*toolkit.Results).CCN,
		} {
			if !array.RecordEqual(must.M1(read(resumed.Results)), must.M1(read(unbroken.Results))) {
				t.Errorf("history %d differs", i)
			}
		}
		agree(t, "continued on the CPU", resume(t, open(t, "cpu"), "half", 250).State, unbroken.State, 1e-9)

		branch := resume(t, dev, "half", 100, toolkit.Dilution{Rate: 0.01})
		conserved(t, branch.Results, 1e-12)
		totals := must.M1(branch.Totals())
		testkit.Near(t, "a branch with dilution alone", meanAt(totals, "number_m3", 300)/meanAt(totals, "number_m3", 200), 0.36787944117144233, 1e-12)
	})
}

// The fixture is 200 s of plume(Boxes(3), Slots(24)) under everything(), as format version 1 stored it.
// Every later Motes must open it: never write it again.
func TestVersionOneOpens(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", "testdata")
	old := must.M1(toolkit.Load("version-1"))
	totals := must.M1(old.Totals())
	if old.Time() != 200 || len(old.Config.Processes) != 10 || old.Config.Seed != 7 || old.Particles().NumRows() != 72 || totals.NumRows() != 9 {
		t.Errorf("it opened as %v", old.Table())
	}
	testkit.Near(t, "number at the start", meanAt(totals, "number_m3", 0), 3.5e10, 1e-11)
	testkit.Near(t, "number at the end", sum(column(old.Particles(), "number_m3"))/3, meanAt(totals, "number_m3", 200), 1e-12)
	conserved(t, resume(t, open(t, "cpu"), "version-1", 100).Results, 1e-12)
}

func TestCheckpointWithBadContentIsRefused(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	must.M(upload(t, open(t, "cpu"), urban(toolkit.Slots(2)), toolkit.Brownian{}).Save("good"))
	if _, err := toolkit.Load("god"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error = %v, want ErrNotExist", err)
	}
	for word, spoil := range map[string]func(*checkpoint.File){
		"number_m3 = -1": func(f *checkpoint.File) {
			f.Tables["particles"] = must.M1(tables.With(f.Tables["particles"], tables.Col("number_m3", []float64{1, -1})))
		},
		"clock": func(f *checkpoint.File) { delete(f.Tables, "clock") },
		"2 rows": func(f *checkpoint.File) {
			f.Tables["ledger"] = must.M1(tables.Stack(f.Tables["ledger"], f.Tables["ledger"]))
		},
		"history":  func(f *checkpoint.File) { f.Histories["totals"] = f.Histories["ccn"] },
		"brownian": func(f *checkpoint.File) { f.Config = []byte(`{"processes":[{"type":"brown"}]}`) },
		"flow":     func(f *checkpoint.File) { f.Kind = "flow" },
	} {
		f := must.M1(checkpoint.Load("good"))
		spoil(f)
		must.M(checkpoint.Save("bad", f))
		refused(t, second(toolkit.Load("bad")), word)
	}
}

func TestEmittedAgglomeratesKeepTheirMassAcrossAResume(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	dev, soot := open(t, "cpu"), toolkit.Agglomerates(toolkit.Fractal{Dimension: 2.3, PrimaryRadius: 1e-8})
	state := must.M1(toolkit.Stack(urban(soot, toolkit.Slots(4), toolkit.Spare(20)), urban(toolkit.Slots(4))))
	all := settings{
		toolkit.Emission{Species: "A", Rate: 1e8, Diameter: 2e-7},
		toolkit.Forcing{Series: map[string][]float64{"time_s": {0, 100}, "temperature_k": {290, 250}, "pressure_pa": {1e5, 3e4}}},
	}
	must.M(run(t, dev, state, 100, all...).Save("half"))
	if !resume(t, dev, "half", 100).Equal(run(t, dev, state, 200, all...).State) {
		t.Error("the resumed state differs")
	}
}

func TestCheckpointWithAnEditedStateClosesItsBudget(t *testing.T) {
	dev := open(t, "cpu")
	c := run(t, dev, urban(toolkit.Slots(4)), 10, toolkit.Dilution{Rate: 0.01})
	c.State = must.M1(toolkit.FromTables(c.Particles().NewSlice(0, 3), c.Species(), c.Gas(), c.Environment()))
	sim := must.M1(dev.Resume(c))
	must.M(sim.Run(ctx, 10))
	conserved(t, sim.Results, 1e-12)
	c.State = nil
	refused(t, second(dev.Resume(c)), "Load or Download")
	refused(t, c.Save("empty"), "Load or Download")
}

func TestStateThatCouldNotBeLoadedIsNotSaved(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	sim := upload(t, open(t, "cpu"), plume(toolkit.Slots(2)), toolkit.GasEmission{Species: "H2O", Rate: 1})
	must.M(errors.Join(sim.Save("run"), sim.Run(ctx, 2000)))
	refused(t, sim.Save("run"), "H2O in box 0", "want 0 to 1000")
	testkit.Within(t, "time of the good checkpoint", must.M1(toolkit.Load("run")).Time(), 0, 0)
}

func TestCompareShowsEverySettingThatDiffers(t *testing.T) {
	dev, state := open(t, "cpu"), urban(toolkit.Slots(2), toolkit.Boxes(2))
	warm := func(kelvin float64) toolkit.Setting {
		return toolkit.Forcing{Series: map[string][]float64{"time_s": {0}, "temperature_k": {kelvin}}}
	}
	flow := func(rate float64) toolkit.Setting {
		return toolkit.GasTransport{Edges: []toolkit.Edge{{To: 1, Rate: rate}}}
	}
	for item, pair := range map[string][2]toolkit.Setting{
		"forcing":       {warm(290), warm(300)},
		"gas_transport": {flow(0.01), flow(0.02)},
		"dilution":      {toolkit.PerBox(toolkit.Dilution{}, "rate", 1, 2), toolkit.PerBox(toolkit.Dilution{}, "rate", 2, 1)},
		"shear":         {toolkit.Shear{Dissipation: 1}, toolkit.Shear{Dissipation: 1.000001}},
		"resampling":    {toolkit.Resampling{}, toolkit.Resampling{Off: true}},
		"streams":       {toolkit.Config{Streams: []int64{0, 0}}, toolkit.Config{Streams: []int64{1, 1}}},
		"record":        {toolkit.Record{Every: 10}, toolkit.Record{Every: 20}},
	} {
		differences := where(run(t, dev, state, 0, pair[0]).Compare(run(t, dev, state, 0, pair[1])), "same", false)
		if got := must.M1(tables.Strings(differences, "item")); !slices.Contains(got, item) {
			t.Errorf("differences = %q, want %q among them", got, item)
		}
	}
}
