package flow

import (
	"fmt"
	"math"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/janpfeifer/must"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/lattice"
)

// refinedSquare has its middle quarter refined.
func refinedSquare(n int) Config {
	c, side := square(n), float64(n)
	c.Patches = []Patch{{X: side / 4, Y: side / 4, Width: side / 2, Height: side / 2}}
	return c
}

func golden(t testing.TB, name string) arrow.Record {
	rows := testkit.ReferenceRows(t, "reference/flow-refinement-"+name+".csv")
	var columns []table.Column
	for name := range rows[0] {
		values := make([]float64, len(rows))
		for i, row := range rows {
			values[i] = row.Float(name)
		}
		columns = append(columns, table.Float64(name, "", values))
	}
	return table.New(columns...)
}

// leaves returns the populations that are not null, by level, i, j and q.
func leaves(t arrow.Record) map[[4]float64]float64 {
	all, level, i, j := map[[4]float64]float64{}, column(t, "level"), column(t, "i"), column(t, "j")
	for q := range 9 {
		for row, g := range column(t, populationName(q)) {
			if !math.IsNaN(g) {
				all[[4]float64{level[row], i[row], j[row], float64(q)}] = g
			}
		}
	}
	return all
}

// totals returns the mass and momentum of the leaves.
func totals(t arrow.Record) (sums [3]float64) {
	level := column(t, "level")
	for q := range 9 {
		var sum, lost float64 // Kahan's, since the drift sought is below the rounding of a plain sum.
		for row, g := range column(t, populationName(q)) {
			if term := g*math.Pow(4, -level[row]) - lost; !math.IsNaN(g) {
				sum, lost = sum+term, (sum+term-sum)-term
			}
		}
		sums = [3]float64{sums[0] + sum, sums[1] + sum*float64(lattice.CX[q]), sums[2] + sum*float64(lattice.CY[q])}
	}
	return sums
}

func TestRefinementMatchesGoldenPopulations(t *testing.T) {
	// The files come from an independent implementation in float64.
	eachDevice(t, func(t bench) {
		for _, k := range [][2]string{{"noise", "uniform"}, {"noise", "ray"}, {"vortex", "ray"}} {
			initial, want := golden(t, k[0]+"-initial"), leaves(golden(t, k[0]+"-final-"+k[1]))
			for precision, accept := range map[Precision][2]float64{Float64: {1e-12, 1e-11}, Float32: {3e-6, 2e-4}} {
				c := refinedSquare(16)
				c.Precision, c.Explosion = precision, Explosion(k[1])
				sim := t.run(c, 0)
				must.M(sim.SetPopulations(initial))
				must.M(sim.Step(8))
				final := populations(sim)
				got, worst := leaves(final), 0.0
				for key, g := range want {
					worst = max(worst, math.Abs(got[key]-g))
				}
				t.within(fmt.Sprint(k, precision, ": the largest difference"), worst, 0, accept[0])
				testkit.Within(t, "the populations that are not null", float64(len(got)), float64(len(want)), 0)
				testkit.Within(t, "the covered and halo cells", float64(final.Column(4).NullN()), 8*8+20*20-16*16, 0)
				for i, total := range totals(final) {
					testkit.Within(t, "a total of mass or momentum", total, totals(initial)[i], accept[1])
				}
			}
		}
	})
}

// nested has patches side by side, against a periodic seam and within one another.
func nested(n int) Config {
	c, u := square(n), float64(n)/16
	c.Patches = []Patch{
		{X: 0, Y: 2 * u, Width: 9 * u, Height: 11 * u, Patches: []Patch{{X: 2 * u, Y: 4 * u, Width: 4 * u, Height: 6 * u}}},
		{X: 11 * u, Y: 5 * u, Width: 3 * u, Height: 11 * u},
	}
	return c
}

func TestRestAndUniformFlowAreUnchangedByPatches(t *testing.T) {
	eachDevice(t, func(t bench) {
		for _, c := range []Config{refinedSquare(16), nested(16)} {
			same(t, "the populations at rest", populations(t.run(c, 50)), populations(t.run(c, 0)))
			c.Velocity = Vector{0.08, -0.03}
			_, l2 := against(t.run(c, 50), func(_, _ float64) (_, _, _ float64) { return 0.08, -0.03, 0 }, 1)
			testkit.Within(t, "the change in a uniform flow", l2, 0, 1e-14)
		}
	})
}

func TestRefinedDecayMatchesIndependentImplementation(t *testing.T) {
	rows := testkit.ReferenceRows(t, "reference/flow-refinement-decay.csv")
	eachDevice(t, func(t bench) {
		compared := 0
		for _, row := range rows {
			c := refinedSquare(int(row.Float("n")))
			if c.Tau, c.Explosion = row.Float("tau"), Explosion(row["scheme"]); c.Explosion != Ray && c.Explosion != Uniform || c.NX > 64 {
				continue
			}
			rate, l2 := t.decay(c, row["flow"] == "vortex")
			testkit.Within(t, fmt.Sprint(row, " rate"), 100*rate, row.Float("rate_error_pct"), 2e-5) // Printed to five decimals.
			testkit.Within(t, fmt.Sprint(row, " L2"), 100*l2, row.Float("l2_error_pct"), 2e-5)
			compared++
		}
		testkit.Within(t, "the rows compared", float64(compared), 24, 0)
	})
}

func TestNestedPatchesAreSecondOrderWithEveryOperator(t *testing.T) {
	eachDevice(t, func(t bench) {
		for _, collision := range []Collision{SRT, TRT, MRT} {
			coarse, fine := nested(32), nested(64)
			coarse.Collision, fine.Collision = collision, collision
			_, a := t.decay(coarse, true)
			_, b := t.decay(fine, true)
			t.within(string(collision)+": the order", math.Log2(a/b), 2, 0.15)
		}
	})
}

func TestRefinedFlowStaysStableAndConservative(t *testing.T) {
	eachDevice(t, func(t bench) {
		smagorinsky := nested(16)
		smagorinsky.Tau, smagorinsky.Collision, smagorinsky.Smagorinsky = 0.51, MRT, 0.15
		for c, steps := range map[*Config]int{new(refinedSquare(16)): 100_000, &smagorinsky: 10_000} {
			sim := t.run(*c, 0)
			must.M(sim.SetFields(func(x, y float64) (ux, uy, p float64) {
				return 0.03 + 0.02*math.Sin(y*math.Pi/8), -0.02 + 0.02*math.Cos(x*math.Pi/4), 0
			}))
			before := totals(populations(sim))
			must.M(sim.Step(steps))
			for i, total := range totals(populations(sim)) {
				t.within("a total of mass or momentum", total, before[i], 1e-10)
			}
			_, l2 := against(sim, func(_, _ float64) (_, _, _ float64) { return before[1] / 256, before[2] / 256, 0 }, 1)
			t.within("what is left of the waves", l2, 0, 0.01)
		}
	})
}

func TestFastFlowThroughAPatchIsStableWithEveryOperator(t *testing.T) {
	eachDevice(t, func(t bench) {
		for _, collision := range []Collision{SRT, TRT, MRT} {
			c := refinedSquare(32)
			c.Tau, c.Collision, c.Equilibrium = 0.524, collision, Incompressible
			sim := t.run(c, 0)
			must.M(sim.SetFields(func(x, y float64) (ux, uy, p float64) { return 0.11, 1e-5 * math.Sin(x*math.Pi/4), 0 }))
			must.M(sim.Step(3000))
			_, l2 := against(sim, func(_, _ float64) (_, _, _ float64) { return 0.11, 0, 0 }, 1)
			t.within(string(collision)+": what is left of the ripple", l2, 0, 1e-5)
		}
	})
}

// patchedCylinder is Schäfer & Turek's channel with that many cells across the cylinder in a patch, and half as many outside.
func patchedCylinder(reynolds float64, cells int) Config {
	c := SchaeferTurek(reynolds, cells/2)
	d := c.Length
	c.Patches = []Patch{{X: 1.2 * d, Y: 1.1 * d, Width: 2.6 * d, Height: 1.8 * d}}
	return c
}

func TestPatchGivesTheFineGridsDrag(t *testing.T) {
	cells := 20
	if testkit.Validating() {
		cells = 40
	}
	eachDevice(t, func(t bench) {
		fine, _ := t.steadyCylinder(SchaeferTurek(20, cells))
		patched, _ := t.steadyCylinder(patchedCylinder(20, cells))
		t.within("2D-1 drag", patched.CD, fine.CD, 0.01*fine.CD)
		t.within("the share of cell updates", t.run(patchedCylinder(20, cells), 0).Status().Updates/2/float64(22*cells*41*cells/10), 0, 1.0/3)
		if testkit.Validating() {
			fine, patched := t.wake(SchaeferTurek(100, cells), 150, 130), t.wake(patchedCylinder(100, cells), 150, 130)
			t.within("2D-2 mean drag", patched.MeanCD, fine.MeanCD, 0.01*fine.MeanCD)
			t.within("2D-2 peak drag", patched.PeakCD, fine.PeakCD, 0.01*fine.PeakCD)
			t.within("2D-2 peak lift", patched.PeakCL, fine.PeakCL, 0.03)
			t.within("2D-2 Strouhal number", patched.Strouhal, 0.3, 0.005)
		}
	})
}

func TestForceDrivesAChannelThroughAPatch(t *testing.T) {
	eachDevice(t, func(t bench) {
		c := Config{NX: 24, NY: 32, Tau: 0.8, Force: Vector{X: 1e-5}, Bottom: Edge{Kind: Wall}, Top: Edge{Kind: Wall}}
		c.Patches, c.Sensors = []Patch{{X: 4, Y: 6, Width: 14, Height: 18}}, []Sensor{{X: 9, Y: 16}, {X: 4, Y: 16, Radius: 2}}
		sim := t.run(c, 15000)
		_, l2 := against(sim, func(_, y float64) (_, _, _ float64) { return 1e-5 * y * (32 - y) / 0.2, 0, 0 }, 1)
		t.within("the error", l2, 0, 3e-3)
		// Over a disc of radius r the parabola's mean is lower than its peak by r^2/4 of its curvature.
		for i, want := range []float64{256, 255} {
			testkit.Near(t, "a reading", column(must.M1(sim.Readings()), "ux")[2*14999+i], 1e-5*want/0.2, 3e-3)
		}
	})
}
