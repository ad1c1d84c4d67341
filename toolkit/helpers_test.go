package toolkit_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

type (
	modes    = []toolkit.Mode
	settings = []toolkit.Setting
)

var (
	ctx  = context.Background()
	room = formulas.NewAir(298.15, 101325)
	// inert is the involatile species of the PartMC cases.
	inert = toolkit.Species{Name: "A", Density: 1800, MolarMass: 0.1}
)

func TestMain(m *testing.M) {
	if gpu, err := toolkit.Open("cuda"); err == nil { // Keeps the driver's context, which takes 0.15 s to make.
		defer func() { must.M(gpu.Close()) }()
	}
	m.Run()
}

// onDevices runs one test body on each device there is.
func onDevices(t *testing.T, test func(*testing.T, *toolkit.Device)) {
	t.Helper()
	for _, name := range testkit.Devices(t) {
		t.Run(name, func(t *testing.T) { test(t, open(t, name)) })
	}
}

func open(t testing.TB, name string) *toolkit.Device {
	t.Helper()
	dev := must.M1(toolkit.Open(name))
	t.Cleanup(func() { must.M(dev.Close()) })
	return dev
}

func upload(t testing.TB, dev *toolkit.Device, state *toolkit.State, all ...toolkit.Setting) *toolkit.Simulation {
	t.Helper()
	sim, err := dev.Upload(state, all...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must.M(sim.Close()) })
	return sim
}

func run(t testing.TB, dev *toolkit.Device, state *toolkit.State, seconds float64, all ...toolkit.Setting) *toolkit.Checkpoint {
	t.Helper()
	sim := upload(t, dev, state, all...)
	if err := sim.Run(ctx, seconds); err != nil {
		t.Fatal(err)
	}
	defer func() { must.M(sim.Close()) }()
	return must.M1(sim.Download())
}

func column(t arrow.Record, name string) []float64 { return must.M1(tables.Floats(t, name)) }

// where keeps the rows that match each name and value in turn.
func where(t arrow.Record, pairs ...any) arrow.Record {
	for i := 0; i < len(pairs); i += 2 {
		t = must.M1(tables.Where(t, pairs[i].(string), pairs[i+1]))
	}
	return t
}

func last(xs []float64) float64 { return xs[len(xs)-1] }

func sum(xs []float64) (total float64) {
	for _, x := range xs {
		total += x
	}
	return total
}

// meanAt averages a column over the boxes.
func meanAt(t arrow.Record, name string, seconds float64) float64 {
	xs := column(where(t, "time_s", seconds), name)
	return sum(xs) / float64(len(xs))
}

// l1 is Σ|got - want| / Σ want.
func l1(got, want []float64) float64 {
	distance := 0.0
	for i := range want {
		distance += math.Abs(got[i] - want[i])
	}
	return distance / sum(want)
}

// referenceColumn returns a column of the rows at one time, or of all rows if they have no times.
func referenceColumn(rows []testkit.Row, name string, seconds float64) (xs []float64) {
	for _, row := range rows {
		if row["time_s"] == "" || row.Float("time_s") == seconds {
			xs = append(xs, row.Float(name))
		}
	}
	return xs
}

func referenceEdges(rows []testkit.Row) []float64 {
	return append(referenceColumn(rows, "d_lo_m", 0), last(referenceColumn(rows, "d_hi_m", 0)))
}

func bins(edges, number []float64) arrow.Record {
	return must.M1(tables.New(tables.Col("d_lo_m", edges[:len(edges)-1]), tables.Col("d_hi_m", edges[1:]), tables.Col("number_m3", number)))
}

// fataler is a test, or one case of a property.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// conserved fails unless the budget explains every species' total to the tolerance, in every box and record.
func conserved(t fataler, results *toolkit.Results, rtol float64) {
	t.Helper()
	budget := must.M1(results.Budget())
	total, sink, received := column(budget, "total_kg"), column(budget, "sink_kg"), column(budget, "received_kg")
	for i, residual := range column(budget, "residual_kg") {
		if scale := total[i] + sink[i] + math.Abs(received[i]); !(math.Abs(residual) <= rtol*scale+4*math.SmallestNonzeroFloat64) {
			t.Fatalf("row %d of the budget: residual %g kg of %g", i, residual, scale)
		}
	}
}

// valid fails unless every amount is finite and not negative, and every slot is active or free.
func valid(t fataler, s *toolkit.State) {
	if _, err := toolkit.FromTables(s.Particles(), s.Species(), s.Gas(), s.Environment()); err != nil {
		t.Fatalf("%v", err)
	}
}

// refused fails unless there is an error that has all the given words.
func refused(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("error = %v, want one with %q", err, word)
		}
	}
}

// urban is the aerosol of PartMC's urban plume scenario.
func urban(options ...toolkit.Option) *toolkit.State {
	return must.M1(toolkit.FromModes(modes{
		{Number: 3.2e9, Diameter: 2e-8, GSD: math.Pow(10, 0.161), Of: inert},
		{Number: 2.9e9, Diameter: 1.16e-7, GSD: math.Pow(10, 0.217), Of: inert},
	}, append([]toolkit.Option{toolkit.Temperature(290), toolkit.Pressure(1e5)}, options...)...))
}

// plume has three species, two of which condense, and particles of both charges.
func plume(options ...toolkit.Option) *toolkit.State {
	return must.M1(toolkit.FromModes(modes{
		{Number: 3e10, Diameter: 3e-8, GSD: 1.5, Of: toolkit.AmmoniumSulfate, Charge: 1},
		{Number: 5e9, Diameter: 1.5e-7, GSD: 1.6, Of: toolkit.AmmoniumSulfate, Charge: -2},
	}, append([]toolkit.Option{toolkit.Slots(200), toolkit.Humidity(toolkit.Water, 0.5), toolkit.Vapour(toolkit.SulfuricAcid, 1e-11)}, options...)...))
}

// everything turns on every stage for a plume of three boxes or more.
func everything() settings {
	edges := []toolkit.Edge{{From: 0, To: 1, Rate: 2e-3}, {From: 1, To: 2, Rate: 1e-3}, {From: 2, To: 1, Rate: 5e-4}}
	open := append([]toolkit.Edge{
		{From: toolkit.Outside, To: 0, Rate: 3e-3, Inflow: map[string]float64{"H2O": 0.01, "H2SO4": 1e-11}}, {From: 2, To: toolkit.Outside, Rate: 1e-3},
	}, edges...)
	return settings{
		toolkit.GasTransport{Edges: open}, toolkit.ParticleTransport{Edges: edges},
		toolkit.Forcing{Series: map[string][]float64{
			"time_s": {0, 2000}, "volume_m3": {1, 1.5}, "temperature_k": {298.15, 294}, "dilution_per_s": {0, 1e-4}, "relative_humidity": {0.5, 0.6},
		}},
		toolkit.GasEmission{Species: "H2SO4", Rate: 1e-13}, toolkit.Emission{Species: "NH42SO4", Rate: 1e6, Diameter: 8e-8, GSD: 1.4, Slots: 3},
		toolkit.Condensation{}, toolkit.Brownian{}, toolkit.Dilution{Rate: 1e-5},
		toolkit.WallLoss{Radius: 1, EddyCoefficient: 0.1, Field: 100}, toolkit.Nucleation{Precursor: "H2SO4", Activation: 1e-7},
		toolkit.Record{Every: 100, Bins: toolkit.LogBins(1e-9, 1e-5, 20), Supersaturations: []float64{1e-3, 1e-2}}, toolkit.Seed(7),
	}
}

// unrecorded is everything, with no records between the start and the end.
func unrecorded() settings {
	return slices.DeleteFunc(everything(), func(s toolkit.Setting) bool {
		_, record := s.(toolkit.Record)
		return record
	})
}
