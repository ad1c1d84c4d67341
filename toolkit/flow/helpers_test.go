package flow

import (
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/toolkit"
)

// bench is a test on one device.
type bench struct {
	*testing.T
	device *toolkit.Device
}

func eachDevice(t *testing.T, test func(bench)) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	for _, name := range testkit.Devices(t) {
		t.Run(name, func(t *testing.T) {
			d := must.M1(toolkit.Open(name))
			t.Cleanup(func() { must.M(d.Close()) })
			test(bench{t, d})
		})
	}
}

// run starts a flow and takes some steps.
func (t bench) run(c Config, steps int) *Simulation {
	t.Helper()
	sim, err := New(t.device, c)
	if err == nil {
		t.Cleanup(func() { must.M(sim.Close()) })
		err = sim.Step(steps)
	}
	if err != nil {
		t.Fatal(err)
	}
	return sim
}

// within is [testkit.Within], and logs the value for `make validate`.
func (t bench) within(what string, got, want, atol float64) {
	t.Helper()
	t.Logf("%s = %.6g (want %.6g within %.2g)", what, got, want, atol)
	testkit.Within(t, what, got, want, atol)
}

func column(t arrow.Record, name string) []float64 { return must.M1(table.Floats(t, name)) }

func populations(s *Simulation) arrow.Record { return must.M1(s.Download()).Populations() }

func same(t testing.TB, what string, got, want arrow.Record) {
	t.Helper()
	if !array.RecordEqual(got, want) {
		t.Errorf("%s differ", what)
	}
}

// refused wants an error that has all the given words.
func refused(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("error %v, want one with %q", err, word)
		}
	}
}

type velocityField func(x, y float64) (ux, uy, pressure float64)

// against returns the area-weighted projection of a flow on a field, and its L2 distance from the field times scale.
func against(s *Simulation, exact velocityField, scale float64) (projection, distance float64) {
	f := must.M1(s.Fields())
	x, y, dx, uy := column(f, "x"), column(f, "y"), column(f, "dx"), column(f, "uy")
	var norm float64
	for i, ux := range column(f, "ux") {
		if ex, ey, _ := exact(x[i], y[i]); !math.IsNaN(ux) {
			area := dx[i] * dx[i]
			projection, norm = projection+area*(ux*ex+uy[i]*ey), norm+area*(ex*ex+ey*ey)
			distance += area * (math.Pow(ux-scale*ex, 2) + math.Pow(uy[i]-scale*ey, 2))
		}
	}
	return projection / norm, math.Sqrt(distance/norm) / scale
}

// decay runs a shear wave or a Taylor-Green vortex for one decay time on a periodic
// square, and returns the errors in its rate of decay and in its field.
func (t bench) decay(c Config, vortex bool) (rate, l2 float64) {
	k, u := 2*math.Pi/float64(c.NX), 0.16/float64(c.NX)
	exact := (c.Tau - 0.5) / 3 * k * k
	field := func(_, y float64) (ux, uy, p float64) { return u * math.Sin(k*y), 0, 0 }
	if vortex {
		exact *= 2
		field = func(x, y float64) (ux, uy, p float64) {
			return -u * math.Cos(k*x) * math.Sin(k*y), u * math.Sin(k*x) * math.Cos(k*y), -u * u * (math.Cos(2*k*x) + math.Cos(2*k*y)) / 4
		}
	}
	sim, n := t.run(c, 0), math.Round(1/(2*exact))
	must.M(sim.SetFields(field))
	must.M(sim.Step(int(n)))
	early, _ := against(sim, field, 1)
	must.M(sim.Step(int(n)))
	late, l2 := against(sim, field, math.Exp(-2*n*exact))
	return math.Log(early/late)/(n*exact) - 1, l2
}

func square(n int) Config {
	return Config{NX: n, NY: n, Tau: 0.8, Collision: SRT, Equilibrium: Standard, Precision: Float64}
}

// channel is a small flow with one of everything.
func channel() Config {
	c := SchaeferTurek(20, 10)
	c.NX, c.Ramp, c.Right.Absorber = 90, 150, 12
	c.Sensors = []Sensor{{Name: "point", X: 40.2, Y: 17.7}, {Name: "disc", X: 33, Y: 22, Radius: 3}}
	return c
}
