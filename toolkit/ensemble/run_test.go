package ensemble

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/must"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

func TestDilutionFollowsItsExponential(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d *toolkit.Device) {
		s := brief()
		s.Aerosol.Processes = toolkit.Processes{toolkit.Dilution{}}
		s.Sweep = Sweep{Grid: Values{"rate": {0, 1e-4, 1e-3}}, Hypercube: []Range{{"number", 1e8, 1e10, true}}, Samples: 5, Seeds: 2}
		got := must.M1(Run(t.Context(), s, d))
		member, rate, start, time, number := column(got, "member"), column(got, "rate"), column(got, "number"), column(got, "time_s"), column(got, "number_m3")
		if !slices.Equal(time[:5], []float64{0, 400, 800, 1000, 0}) || len(time) != 3*5*2*4 || !slices.IsSorted(member) {
			t.Fatalf("times %v of members %v", time, member)
		}
		for i := range number {
			testkit.Near(t, "number", number[i], start[i]*math.Exp(-rate[i]*time[i]), 1e-12)
		}
		strata := slices.Compact(slices.Sorted(slices.Values(start)))
		for i, x := range strata {
			testkit.Within(t, "the slice of the hypercube", math.Floor(5*math.Log10(x/1e8)/2), float64(i), 0)
		}
		if c := must.M1(table.Find(got, "rate")); c.Unit() != "s-1" || len(strata) != 5 {
			t.Errorf("the unit is %q, and there are %d samples", c.Unit(), len(strata))
		}
	})
}

func TestAMemberIsThePlainSimulationWithItsValues(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d *toolkit.Device) {
		s := brief()
		s.Start.Fractal = toolkit.Fractal{Dimension: 3, PrimaryRadius: 2e-8}
		s.Sweep = Sweep{Seeds: 2, Grid: Values{"NaCl.density_kg_m3": {1600, 2000}, "efficiency": {0, 30}, "temperature_k": {280, 300}},
			Rows: must.M1(RowsOf(must.M1(tables.New(tables.Col("fractal_dimension", []float64{2.2, 2.6}), tables.Col("eddy_coefficient", []int{1, 2})))))}
		all := must.M1(Run(t.Context(), s, d))
		got := must.M1(tables.Where(all, "member", 31))

		salt, walls := toolkit.NaCl, s.Aerosol.Processes[1].(toolkit.WallLoss)
		salt.Density, walls.EddyCoefficient = 2000, 2
		state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 2.4e10, Diameter: 88e-9, GSD: 1.96, Of: salt}}, toolkit.Slots(64),
			toolkit.Temperature(300), toolkit.Pressure(78e3), toolkit.Volume(s.Start.Volume), toolkit.Agglomerates(toolkit.Fractal{Dimension: 2.6, PrimaryRadius: 2e-8})))
		sim := must.M1(d.Upload(state, toolkit.Config{TimeStep: 150, Streams: []int64{1}, Record: toolkit.Record{Every: 400, At: []float64{1000}},
			Processes: toolkit.Processes{toolkit.Brownian{Efficiency: 30}, walls, s.Aerosol.Processes[2]}}))
		must.M(sim.Run(t.Context(), 1000))
		same(t, must.M1(tables.With(got, tables.Col("box", make([]int, 4)))), must.M1(sim.Totals()))

		if n := slices.Max(column(must.M1(tables.Where(all, "efficiency", 0)), "collisions")); n != 0 || column(got, "start.temperature_k")[0] != 300 {
			t.Errorf("%g collisions at an efficiency of 0, in %v", n, all.Schema())
		}
		if s.Start.Species[0].Density != 1600 || s.Aerosol.Processes[0] != (toolkit.Brownian{}) {
			t.Error("the sweep changed its scenario")
		}
	})
}

func TestShardsAndDevicesChangeNothing(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d *toolkit.Device) {
		s := brief()
		s.Aerosol.Record.Bins = toolkit.LogBins(1e-8, 1e-6, 3)
		s.Aerosol.Processes = append(s.Aerosol.Processes, toolkit.Shear{}, toolkit.Emission{Species: "NaCl", Rate: 1e6, Diameter: 2e-8, GSD: 1.2})
		s.Start.Spare = 64
		s.Sweep = Sweep{Grid: Values{"dissipation": {0, 1}, "emission.slots": {1, 5}, "modes.0.gsd": {1.2, 2}}, Seeds: 2, Output: "distribution"}
		want, other := must.M1(Run(t.Context(), s, d)), open(t, d.Name())
		for _, s.Sweep.Shard = range []int{1, 3, 7, 100} {
			same(t, must.M1(Run(t.Context(), s, d, other)), want)
		}
	})
}

func TestEveryMemberComesOnce(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		s, values := brief(), func(name string) []float64 {
			return rapid.SliceOfNDistinct(rapid.Float64Range(100, 400), 1, 4, rapid.ID).Draw(t, name)
		}
		s.Sweep = Sweep{Grid: Values{"efficiency": values("a"), "time_step": values("b")}, Rows: Values{"temperature_k": values("c")},
			Seeds: rapid.IntRange(1, 3).Draw(t, "seeds"), Shard: rapid.IntRange(1, 20).Draw(t, "shard")}
		p, seen := must.M1(newPlan(s)), map[[4]float64]bool{}
		for shard := range p.shards() {
			for m := p.span(shard).from; m < p.span(shard).to; m++ {
				member := p.member(m)
				seen[[4]float64{member.Aerosol.TimeStep, member.Start.Temperature, member.Aerosol.Processes[0].(toolkit.Brownian).Efficiency, float64(m % p.seeds)}] = true
			}
		}
		if want := s.Sweep.Seeds * len(s.Sweep.Grid["efficiency"]) * len(s.Sweep.Grid["time_step"]) * len(s.Sweep.Rows["temperature_k"]); len(seen) != want || p.members != want {
			t.Fatalf("%d distinct of %d members, want %d", len(seen), p.members, want)
		}
	})
}

func TestMembersOfSeveralBoxes(t *testing.T) {
	s := Scenario{Duration: 10, Start: Start{Boxes: 2, Slots: 1, Vapour: map[string]float64{"H2SO4": 1e-9}},
		Aerosol: toolkit.Config{Processes: toolkit.Processes{toolkit.GasTransport{Edges: []toolkit.Edge{{From: 0, To: 1}}}}},
		Sweep:   Sweep{Grid: Values{"edges.0.rate": {0.01, 0.05}}, Output: "budget"}}
	got := column(must.M1(tables.Where(must.M1(Run(t.Context(), s, best(t))), "time_s", 10)), "gas_kg_m3")
	for i, want := range []float64{0.9, 1.1, 0.5, 1.5} { // One step moves rate × 10 s.
		testkit.Near(t, "gas", got[i], want*1e-9, 1e-12)
	}
}

func TestFlowSweepGivesPoiseuille(t *testing.T) {
	s := Scenario{Duration: 3000, Sweep: Sweep{Grid: Values{"viscosity": {0.1, 0.2}, "force.x": {1e-5, 2e-5}}}, Flow: &flow.Config{
		NX: 4, NY: 9, Bottom: flow.Edge{Kind: flow.Wall}, Top: flow.Edge{Kind: flow.Wall}, Sensors: []flow.Sensor{{X: 1.5, Y: 4.5}}, RecordEvery: 3000}}
	got := must.M1(tables.Where(must.M1(Run(t.Context(), s, best(t))), "step", 3000))
	for i := range 4 { // The peak is F H² / 8ν.
		testkit.Near(t, "ux", column(got, "ux")[i], column(got, "force.x")[i]*81/8/column(got, "viscosity")[i], 1e-3)
	}
}

func TestAFaultNamesItsMember(t *testing.T) {
	s := brief()
	s.Aerosol.Processes = toolkit.Processes{toolkit.Emission{Species: "NaCl", Diameter: 1e-8}}
	s.Aerosol.Resampling.Off, s.Sweep.Grid = true, Values{"rate": {0, 0, 5, 0}}
	_, err := Run(t.Context(), s, open(t, "cpu"))
	if _, ok := errors.AsType[*toolkit.Fault](err); !ok || !strings.Contains(err.Error(), "member 2 (rate = 5)") {
		t.Errorf("got %v", err)
	}
}

func TestBatchesShrinkUntilTheyFit(t *testing.T) {
	s, d := brief(), open(t, "cpu")
	s.Sweep.Seeds = 23
	want, room := must.M1(Run(t.Context(), s, d)), int64(3)
	s.Aerosol.Processes = append(s.Aerosol.Processes, toolkit.Custom{Name: "cramped", At: toolkit.StageDiagnostics, Step: func(b *toolkit.Box, _ float64) error {
		if b.ID >= room {
			return toolkit.ErrOutOfMemory
		}
		return nil
	}})
	same(t, must.M1(Run(t.Context(), s, d)), want)
	room = 0
	if _, err := Run(t.Context(), s, d); !errors.Is(err, toolkit.ErrOutOfMemory) {
		t.Errorf("with no room for one member: %v", err)
	}
}

func TestCancellingKeepsWholeShards(t *testing.T) {
	s := brief()
	s.Sweep = Sweep{Seeds: 100_000, Shard: 5}
	ctx, cancel := context.WithCancel(t.Context())
	var rows []int64
	err := RunShards(ctx, s, []int{7, 3, 19_999, 3}, func(shard int, part tables.Table) error {
		if rows = append(rows, part.NumRows()); column(part, "seed")[0] != 15 {
			t.Errorf("shard %d came first", shard)
		}
		cancel()
		return nil
	}, open(t, "cpu"))
	if !errors.Is(err, context.Canceled) || !slices.Equal(rows, []int64{20}) {
		t.Errorf("got %v after shards of %v rows", err, rows)
	}
}

func TestBandsMatchNumPy(t *testing.T) {
	members := must.M1(tables.New(tables.Col("time_s", []float64{0, 9, 0, 9, 0, 9, 0, 9}), tables.Col("k", []string{"a", "a", "a", "a", "a", "a", "a", "b"}),
		tables.Col("gmd_m", []float64{10, 1, 1, math.NaN(), 4, 3, 2, 7})))
	got := must.M1(Bands(members, "gmd_m", 0.1, 0.9, "k"))
	for name, want := range map[string][]float64{ // numpy.nanquantile
		"time_s": {0, 9, 9}, "gmd_m": {4.25, 2, 7}, "median": {3, 2, 7}, "low": {1.3, 1.2, 7}, "high": {8.2, 2.8, 7}, "members": {4, 2, 1},
	} {
		for i, x := range column(got, name) {
			testkit.Within(t, name, x, want[i], 1e-12)
		}
	}
	_, err := Bands(members, "gmd_m", 5, 95)
	wantError(t, err, "fractions")
}

// BenchmarkChambers runs three-hour chambers of 4096 slots, from the scenario to the table: 10,000 on a GPU, and 100 on the CPU.
func BenchmarkChambers(b *testing.B) {
	d, s := best(b), chamber(4096)
	s.Aerosol.Record.Every = 180
	s.Sweep = Sweep{Hypercube: []Range{{"eddy_coefficient", 0.01, 10, true}, {"efficiency", 0.5, 2, false}}, Samples: 10_000}
	if d.Name() == "cpu" {
		s.Sweep.Samples = 100
	}
	for b.Loop() {
		must.M1(Run(b.Context(), s, d))
	}
	b.ReportMetric(float64(s.Sweep.Samples*b.N)/b.Elapsed().Seconds(), "members/s")
}
