package flow

import (
	"fmt"
	"math"
	"testing"

	"github.com/janpfeifer/must"
	"github.com/motes/motes/internal/testkit"
)

func TestPoiseuille(t *testing.T) {
	// The exact parabola. TRT with the magic 3/16 has no error at all; SRT's is that of an independent implementation.
	eachDevice(t, func(t bench) {
		for h, srt := range map[float64]float64{16: 2.78e-3, 32: 6.95e-4} {
			push := 0.02 * 8 * 0.1 / (h * h)
			c := Config{NX: 3, NY: int(h), Tau: 0.8, Force: Vector{X: push}, Bottom: Edge{Kind: Wall}, Top: Edge{Kind: Wall}, Precision: Float64}
			exact := func(_, y float64) (ux, uy, p float64) { return push * y * (h - y) / 0.2, 0, 0 }
			_, l2 := against(t.run(c, int(30*h*h)), exact, 1)
			t.within(fmt.Sprint("TRT's error at H = ", h), l2, 0, 1e-10)
			c.Collision = SRT
			_, l2 = against(t.run(c, int(30*h*h)), exact, 1)
			t.within(fmt.Sprint("SRT's error at H = ", h), l2, srt, 0.02*srt)
		}
	})
}

func TestTaylorGreenIsSecondOrder(t *testing.T) {
	eachDevice(t, func(t bench) {
		for _, collision := range []Collision{SRT, MRT} {
			var errors [3]float64
			for i := range errors {
				c := square(16 << i)
				c.Collision = collision
				_, errors[i] = t.decay(c, true)
			}
			t.within(string(collision)+": the order from 16 to 32", math.Log2(errors[0]/errors[1]), 2, 0.1)
			t.within(string(collision)+": the order from 32 to 64", math.Log2(errors[1]/errors[2]), 2, 0.1)
		}
	})
}

func TestCircularCouette(t *testing.T) {
	const a, spin = 16.0, 0.16 / (16 * 16)
	exact := func(x, y float64) (ux, uy, p float64) {
		turn := spin * (4*a*a/((x-34)*(x-34)+(y-34)*(y-34)) - 1) / 3
		return -turn * (y - 34), turn * (x - 34), 0
	}
	eachDevice(t, func(t bench) {
		c := Config{NX: 68, NY: 68, Tau: 0.8, Bodies: []Body{
			{Name: "inner", X: 34, Y: 34, Radius: a, Spin: spin}, {Name: "outer", X: 34, Y: 34, Radius: 2 * a, Hollow: true},
		}}
		for _, patches := range [][]Patch{nil, {{X: 15, Y: 15, Width: 38, Height: 38}}} {
			c.Patches = patches
			sim, torque := t.run(c, 20*a*a), 16*math.Pi*0.1*spin*a*a/3
			_, l2 := against(sim, exact, 1)
			t.within("the error", l2, 0, 1e-3)
			t.within("the inner torque", sim.Status().Forces["inner"].Torque, -torque, 0.002*torque)
			t.within("the outer torque", sim.Status().Forces["outer"].Torque, torque, 0.002*torque)
		}
	})
}

func TestCavityMatchesGhia(t *testing.T) {
	rows := testkit.ReferenceRows(t, "reference/flow-ghia-cavity.csv") // Ghia, Ghia & Shin (1982).
	eachDevice(t, func(t bench) {
		for _, k := range []struct{ re, turns, accept float64 }{{100, 30, 0.012}, {1000, 90, 0.02}} {
			wall := Edge{Kind: Wall}
			c := Config{NX: 128, NY: 128, Length: 128, Speed: 0.1, Reynolds: k.re, Left: wall, Right: wall, Bottom: wall, Top: Edge{Kind: MovingWall}}
			flow, worst, points := must.M1(t.run(c, int(k.turns*1280)).Download()), 0.0, 0
			for _, row := range rows {
				if at := row.Float("position"); row.Float("re") == k.re && at > 0 && at < 1 {
					x, y, name := []float64{64}, []float64{128 * at}, "ux"
					if row["component"] == "v" {
						x, y, name = y, x, "uy"
					}
					worst = max(worst, math.Abs(column(must.M1(flow.Sample(x, y)), name)[0]/0.1-row.Float("value")))
					points++
				}
			}
			t.within(fmt.Sprint("the points at Re ", k.re), float64(points), 30, 0)
			t.within(fmt.Sprint("the largest deviation at Re ", k.re), worst, 0, k.accept)
		}
	})
}

// steadyCylinder runs Schäfer & Turek's case 2D-1, and returns the force and the drop in pressure across the cylinder.
func (t bench) steadyCylinder(c Config) (Force, float64) {
	d := c.Length
	c.Sensors, c.RecordEvery = []Sensor{{Name: "front", X: 1.5 * d, Y: 2 * d}, {Name: "rear", X: 2.5 * d, Y: 2 * d}}, 100
	s := t.run(c, int(100*d/c.Speed)).Status()
	return s.Forces["cylinder"], (s.Readings["front"].Pressure - s.Readings["rear"].Pressure) * math.Pow(0.2/c.Speed, 2)
}

func (t bench) wake(c Config, until, from float64) Wake {
	return must.M1(Shedding(must.M1(t.run(c, int(until*c.Length/c.Speed)).Forces()), from))
}

// The full runs are held to Schäfer & Turek (1996) and Nabh (1998). The quick ones, with half
// the resolution, are held to an independent implementation at that resolution.
func TestSchaeferTurek(t *testing.T) {
	eachDevice(t, func(t bench) {
		if !testkit.Validating() {
			f, drop := t.steadyCylinder(SchaeferTurek(20, 20))
			t.within("2D-1 drag", f.CD, 5.592, 0.005)
			t.within("2D-1 lift", f.CL, 0.01031, 0.0001)
			t.within("2D-1 pressure drop", drop, 0.1165, 0.0002)
			w := t.wake(SchaeferTurek(100, 20), 170, 150)
			t.within("2D-2 peak drag", w.PeakCD, 3.331, 0.01)
			t.within("2D-2 peak lift", w.PeakCL, 0.995, 0.01)
			t.within("2D-2 Strouhal number", w.Strouhal, 0.3, 0.005)
			return
		}
		f, drop := t.steadyCylinder(SchaeferTurek(20, 40))
		t.within("2D-1 drag", f.CD, 5.58, 0.01)
		t.within("2D-1 lift", f.CL, 0.0107, 0.0003)
		t.within("2D-1 pressure drop", drop, 0.11752, 0.005*0.11752)
		w := t.wake(SchaeferTurek(100, 40), 150, 130)
		t.within("2D-2 peak drag", w.PeakCD, 3.23, 0.0323)
		t.within("2D-2 peak lift", w.PeakCL, 1, 0.03)
		t.within("2D-2 Strouhal number", w.Strouhal, 0.3, 0.005)
	})
}

func TestSpinningCylinder(t *testing.T) {
	// Stojković, Breuer & Durst (2002), Table II: Re 100, the surface as fast as the stream.
	d, accept := 10.0, 0.06
	if testkit.Validating() {
		d, accept = 20, 0.03
	}
	eachDevice(t, func(t bench) {
		w := t.wake(Config{
			Collision: TRT, NX: int(50 * d), NY: int(40 * d), Length: d, Speed: 0.06, Reynolds: 100, Ramp: 520 * d,
			Left: Edge{Kind: Inlet}, Right: Edge{Kind: Outlet}, Bottom: Edge{Kind: FreeSlip}, Top: Edge{Kind: FreeSlip},
			Bodies: []Body{{X: 20 * d, Y: 20 * d, Radius: d / 2, Spin: 0.12 / d}},
		}, 170, 130)
		t.within("mean lift", w.MeanCL, -2.504, accept*2.504)
		t.within("mean drag", w.MeanCD, 1.108, accept*1.108)
		t.within("Strouhal number", w.Strouhal, 0.1658, accept*0.1658)
	})
}

func TestStoragesAgree(t *testing.T) {
	// A vortex at 0.05 for one decay time. An independent implementation finds 5e-6, 6e-6 and 3e-4.
	const k = 2 * math.Pi / 64
	eachDevice(t, func(t bench) {
		run := func(precision Precision, unshifted bool) *Simulation {
			c := square(64)
			c.Precision, c.Unshifted = precision, unshifted
			sim := t.run(c, 0)
			must.M(sim.SetFields(func(x, y float64) (ux, uy, p float64) {
				return -0.05 * math.Cos(k*x) * math.Sin(k*y), 0.05 * math.Sin(k*x) * math.Cos(k*y), -0.0025 * (math.Cos(2*k*x) + math.Cos(2*k*y)) / 4
			}))
			must.M(sim.Step(519))
			return sim
		}
		f := must.M1(run(Float64, false).Fields())
		ux, uy := column(f, "ux"), column(f, "uy")
		for sim, accept := range map[*Simulation]float64{run(Float64, true): 1e-13, run(Float32, true): 2e-5, run(Float32, false): 6e-6, run(Float16, false): 5e-4} {
			_, l2 := against(sim, func(x, y float64) (_, _, _ float64) { return ux[int(y)*64+int(x)], uy[int(y)*64+int(x)], 0 }, 1)
			t.within(fmt.Sprint(sim.Precision, ", unshifted ", sim.Unshifted), l2, 0, accept)
		}
	})
}
