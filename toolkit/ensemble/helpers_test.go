package ensemble

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

func open(t testing.TB, name string) *toolkit.Device {
	d := must.M1(toolkit.Open(name))
	t.Cleanup(func() { must.M(d.Close()) })
	return d
}

// best opens the GPU if there is one.
func best(t testing.TB) *toolkit.Device {
	names := testkit.Devices(t)
	return open(t, names[len(names)-1])
}

func onEachDevice(t *testing.T, test func(*testing.T, *toolkit.Device)) {
	for _, name := range testkit.Devices(t) {
		t.Run(name, func(t *testing.T) { test(t, open(t, name)) })
	}
}

func column(t tables.Table, name string) []float64 { return must.M1(tables.Floats(t, name)) }

func wantError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got the error %v, want one with %q", err, says)
	}
}

// same fails unless every column of want is in got, bit for bit.
func same(t interface{ Errorf(string, ...any) }, got, want tables.Table) {
	for _, field := range want.Schema().Fields() {
		if xs, err := tables.Floats(want, field.Name); err == nil {
			if ys := column(got, field.Name); !slices.EqualFunc(xs, ys, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }) {
				t.Errorf("%s = %v, want %v", field.Name, ys[:min(8, len(ys))], xs[:min(8, len(xs))])
			}
		}
	}
}

// chamber has the settings of the chamber notebook, and starts from a mode like its first scan.
func chamber(slots int) Scenario {
	const length, width, height = 0.739, 0.739, 1.663
	salt := toolkit.NaCl
	salt.Density = 1600
	return Scenario{
		Name: "chamber", Duration: 10800,
		Start: Start{
			Species: []toolkit.Species{salt}, Modes: []Mode{{Number: 2.4e10, Diameter: 88e-9, GSD: 1.96}},
			Slots: slots, Temperature: 293.15, Pressure: 78e3, Volume: length * width * height,
		},
		Aerosol: toolkit.Config{TimeStep: 60, Record: toolkit.Record{Every: 900}, Processes: toolkit.Processes{
			toolkit.Brownian{},
			toolkit.WallLoss{Length: length, Width: width, Height: height, EddyCoefficient: 0.5},
			toolkit.Dilution{Rate: 1.25e-3 / 60 / (length * width * height)},
		}},
	}
}

// brief is a chamber that takes no time.
func brief() Scenario {
	s := chamber(64)
	s.Duration, s.Aerosol.TimeStep, s.Aerosol.Record.Every = 1000, 150, 400
	return s
}

func startingFrom(s Scenario, scans tables.Table) Scenario {
	s.Start.Modes, s.Start.Scan = nil, must.M1(ScanOf(scans, 0))
	return s
}

func realScans(t testing.TB) tables.Table {
	return must.M1(arrowio.ReadSMPS(testkit.Reference(t, "instruments/chamber-nacl-aim11-rows.csv"), arrowio.Scale(2)))
}
