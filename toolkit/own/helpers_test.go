package own_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/nvrtc"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

type settings = []toolkit.Setting

var (
	dust = toolkit.Species{Name: "dust", Density: 1800, MolarMass: 0.1}
	oil  = toolkit.Species{Name: "oil", Density: 900, MolarMass: 0.2, Diffusivity: 6e-6}
)

func TestMain(m *testing.M) {
	if flag.Parse(); os.Getenv("MOTES_CACHE") == "" {
		folder := must.M1(os.MkdirTemp("", "motes-own"))
		defer func() { must.M(os.RemoveAll(folder)) }()
		must.M(os.Setenv("MOTES_CACHE", folder))
	}
	if gpu, err := toolkit.Open("cuda"); err == nil { // Keeps the driver's context, which takes 0.15 s to make.
		defer func() { must.M(gpu.Close()) }()
	}
	m.Run()
}

func needCompiler(t *testing.T) {
	t.Helper()
	if _, err := nvrtc.Open(); err != nil {
		t.Skip(err)
	}
}

// onDevices runs one test body on each device there is.
func onDevices(t *testing.T, test func(*testing.T, *toolkit.Device)) {
	t.Helper()
	for _, name := range testkit.Devices(t) {
		t.Run(name, func(t *testing.T) { test(t, open(t, name)) })
	}
}

func open(t testing.TB, name string, fallback ...toolkit.Fallback) *toolkit.Device {
	dev := must.M1(toolkit.Open(name, fallback...))
	t.Cleanup(func() { must.M(dev.Close()) })
	return dev
}

func attempt(dev *toolkit.Device, state *toolkit.State, seconds float64, all ...toolkit.Setting) (*toolkit.Checkpoint, error) {
	sim, err := dev.Upload(state, all...)
	if err != nil {
		return nil, err
	}
	defer func() { must.M(sim.Close()) }()
	if err := sim.Run(context.Background(), seconds); err != nil {
		return nil, err
	}
	return sim.Download()
}

func run(t testing.TB, dev *toolkit.Device, state *toolkit.State, seconds float64, all ...toolkit.Setting) *toolkit.Checkpoint {
	t.Helper()
	result, err := attempt(dev, state, seconds, all...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// smoke is dense enough to lose half its number in a few minutes.
func smoke(options ...toolkit.Option) *toolkit.State {
	return must.M1(toolkit.FromModes([]toolkit.Mode{
		{Number: 5e11, Diameter: 2e-8, GSD: 1.4, Of: dust}, {Number: 2e11, Diameter: 1.2e-7, GSD: 1.6, Charge: 2, Of: dust},
	}, append([]toolkit.Option{toolkit.Slots(200)}, options...)...))
}

func column(t arrow.Record, name string) []float64 { return must.M1(tables.Floats(t, name)) }

// final returns a column of a history at its last time.
func final(history arrow.Record, name string) []float64 {
	times := column(history, "time_s")
	return column(must.M1(tables.Where(history, "time_s", times[len(times)-1])), name)
}

// same compares every number in two tables.
func same(t *testing.T, got, want arrow.Record, rtol float64) {
	t.Helper()
	for _, field := range want.Schema().Fields() {
		if field.Type.ID() == arrow.STRING || field.Type.ID() == arrow.BOOL {
			continue
		}
		x := column(got, field.Name)
		for i, y := range column(want, field.Name) {
			if x[i] != y && !(math.Abs(x[i]-y) <= rtol*math.Abs(y)) {
				t.Fatalf("%s[%d] = %.17g, want %.17g", field.Name, i, x[i], y)
			}
		}
	}
}

func conserved(t *testing.T, result *toolkit.Checkpoint) {
	t.Helper()
	budget := must.M1(result.Budget())
	total, sink := column(budget, "total_kg"), column(budget, "sink_kg")
	for i, residual := range column(budget, "residual_kg") {
		if !(math.Abs(residual) <= 1e-12*(total[i]+sink[i])) {
			t.Errorf("row %d of the budget: residual %g kg of %g", i, residual, total[i]+sink[i])
		}
	}
}

// refused fails unless there is an error that has all the given words.
func refused(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(err), word) {
			t.Errorf("error = %v, want one with %q", err, word)
		}
	}
}
