package lbm

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/lattice"
)

func eachDevice(t *testing.T, test func(*testing.T, *device.Device)) {
	for _, name := range testkit.Devices(t) {
		t.Run(name, func(t *testing.T) { test(t, testkit.Queue(t, name).Device()) })
	}
}

// noisy starts an engine on seeded noise, with its work ordered as for a GPU or a CPU.
func noisy[S lattice.Stored, T lattice.Real](t rapid.TB, d *device.Device, p Problem, k lattice.Kernels[S, T], gpu bool) *engine[S, T] {
	q, err := d.NewQueue()
	must(t, err)
	m, err := Build(p)
	must(t, err)
	e, err := start(q, m, k, gpu)
	must(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	for i, l := range m.Levels {
		g := NewPopulations(p.Storage, len(l.Kinds))
		for cell := range l.Kinds {
			f := lattice.Weight
			for q := range f {
				f[q] *= p.RestSum() + 0.02*(random.Float64()-0.5)
			}
			g.Set(cell, f)
		}
		must(t, e.Upload(i, g))
	}
	must(t, e.Spin(slices.Repeat([]float64{0.002}, len(p.Bodies))))
	return e
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outcome takes some batches of steps, and returns every gauge and population.
func outcome(t rapid.TB, e Engine, levels int, batches ...int) (all []float64) {
	step := int64(0)
	for _, n := range batches {
		terms, err := e.Advance(step, n)
		must(t, err)
		for _, term := range terms {
			all = append(all, term[:]...)
		}
		step += int64(n)
	}
	for i := range levels {
		p, err := e.Download(i)
		must(t, err)
		for cell := range len(p.Planes[0]) / int(p.Storage) {
			all = append(all, new(p.At(cell))[:]...)
		}
	}
	return all
}

func compare(t rapid.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%s: number %d of %d is %g, want %g (off by %g)", what, i, len(want), got[i], want[i], got[i]-want[i])
		}
	}
}

// drawProblem draws a grid of any size with any edges, and on a larger one bodies, sensors and patches.
func drawProblem(t *rapid.T) Problem {
	flag := func(name string) bool { return rapid.Bool().Draw(t, name) }
	p := Problem{NX: rapid.Int32Range(1, 40).Draw(t, "nx"), NY: rapid.Int32Range(1, 40).Draw(t, "ny"), Ramp: 9}
	p.Shifted, p.Incompressible, p.UniformExplosion = flag("shifted"), flag("incompressible"), flag("uniform")
	p.Physics = Physics{Tau: 0.7, Magic: 0.2, Threads: rapid.SampledFrom([]int{0, 1, 96, 1024}).Draw(t, "threads")}
	if flag("forced") {
		p.Physics.Force = Point{X: 1e-4, Y: -2e-4}
	}
	if flag("eddy") {
		p.Physics.Smagorinsky = 0.15
	}
	for axis := range 2 {
		if flag("periodic") {
			continue
		}
		for side := 2 * axis; side < 2*axis+2; side++ {
			p.Edges[side] = rapid.SampledFrom([]Edge{
				{Kind: Wall}, {Kind: Wall, Velocity: Point{X: 0.01 * float64(axis), Y: 0.01 * float64(1-axis)}}, {Kind: FreeSlip},
				{Kind: Inlet, Velocity: Point{X: 0.01, Y: 0.01}, Parabolic: true}, {Kind: Outlet, Pressure: 1e-3, Absorber: 5},
			}).Draw(t, "edge")
		}
	}
	if flag("bodies") {
		p.NX, p.NY = p.NX+70+rapid.Int32Range(0, 1).Draw(t, "wide")*140, p.NY+60
		p.Bodies = []Body{{"disc", Circle{At: Point{X: 30.3, Y: 27.1}, Radius: 2.6}}, {"wedge", Polygon{{X: 60, Y: 0}, {X: 69.2, Y: 0}, {X: 66, Y: 7.7}}}}
		p.Sensors = []Sensor{{"point", Point{X: 50.2, Y: 44.4}, 0}, {"disc", Point{X: 12, Y: 14}, 4}}
		if flag("patches") {
			p.Patches = []Patch{
				{"low", rect{X: 2, Y: 2, W: 5, H: 3}, nil},
				{"outer", rect{X: 12, Y: 10, W: 37, H: 35}, []Patch{{"inner", rect{X: 24, Y: 22, W: 25, H: 24}, nil}}},
				{"beside", rect{X: 51, Y: 40, W: 5, H: 3}, nil},
			}
			if !flag("nested") {
				p.Patches[1].Patches = nil
			}
			if p.Edges[2].Kind == Periodic {
				p.Patches[0].Y = 0
			}
		}
	}
	return p
}

// Every way of ordering the work must give what single steps between two buffers give: bit for
// bit, except where a CPU stands in for a GPU's kernel, with scalar arithmetic for vectors.
func TestEveryPathGivesTheSameFlow(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *device.Device) {
		testkit.Property(t, func(t *rapid.T) {
			switch p := drawProblem(t); rapid.IntRange(0, 2).Draw(t, "storage") {
			case 0:
				p.Storage = 8
				comparePaths(t, d, p, lattice.Kernels64, 1e-13)
			case 1:
				p.Storage = 4
				comparePaths(t, d, p, lattice.Kernels32, 2e-5)
			default:
				p.Storage, p.Shifted = 2, true
				comparePaths(t, d, p, lattice.Kernels16, 2e-3)
			}
		})
	})
}

func comparePaths[S lattice.Stored, T lattice.Real](t *rapid.T, d *device.Device, p Problem, k lattice.Kernels[S, T], rounding float64) {
	first := rapid.IntRange(1, 11).Draw(t, "steps")
	run := func(d *device.Device, p Problem, gpu bool, choose func(*engine[S, T]) pass, batches ...int) []float64 {
		e := noisy(t, d, p, k, gpu)
		defer func() { must(t, e.Queue.Close()) }()
		e.pass = choose(e)
		return outcome(t, e, len(e.levels), batches...)
	}
	none, usual := func(*engine[S, T]) pass { return nil }, func(e *engine[S, T]) pass { return e.pass }
	want, inPlace := run(d, p, d.IsGPU(), none, 12), p
	inPlace.InPlace = true
	compare(t, "in place", run(d, inPlace, d.IsGPU(), none, first, 12-first), want, 0)
	compare(t, "the default", run(d, p, d.IsGPU(), usual, first, 12-first), want, 0)
	if d.IsGPU() {
		cpu, err := device.Open("cpu")
		must(t, err)
		compare(t, "the CPU", run(cpu, p, false, usual, 12), want, rounding)
		must(t, cpu.Close())
		rounding = 0
	} else if p.Patches == nil {
		compare(t, "tiles", run(d, p, true, usual, first, 12-first), want, rounding)
	}
	compare(t, "marching", run(d, p, true, func(e *engine[S, T]) pass { return e.marches(1) }, first, 12-first), want, rounding)
}

// Without a GPU, this runs the hand-written CUDA and what is generated round it.
func TestEmulatedGPUMarchesAndTiles(t *testing.T) {
	p := Problem{NX: 61, NY: 19, Storage: 4, Shifted: true, Incompressible: true, Physics: Physics{Tau: 0.7, Magic: 0.2}}
	p.Bodies = []Body{{"disc", Circle{At: Point{X: 10, Y: 9}, Radius: 2.2}}}
	want, gpu := outcome(t, noisy(t, testkit.Queue(t, "cpu").Device(), p, lattice.Kernels32, false), 1, 6), testkit.Queue(t, "emulated").Device()
	tiled, marched := noisy(t, gpu, p, lattice.Kernels32, true), noisy(t, gpu, p, lattice.Kernels32, true)
	marched.pass = marched.marches(1)
	compare(t, "tiles", outcome(t, tiled, 1, 6), want, 1e-7)
	compare(t, "marching", outcome(t, marched, 1, 6), want, 1e-7)
}

func TestTeamsOfSeveralGoroutinesChangeNothing(t *testing.T) {
	cpu, p := testkit.Queue(t, "cpu").Device(), sixteen
	p.NX, p.NY = 130, 90
	want := outcome(t, noisy(t, cpu, p, lattice.Kernels64, false), 2, 21)
	defer device.ForceTeamSize(3)()
	compare(t, "teams of three", outcome(t, noisy(t, cpu, p, lattice.Kernels64, false), 2, 21), want, 0)
}

// sixteen is the smallest refined case: 16 x 16 cells, periodic, with the middle quarter refined.
var sixteen = Problem{NX: 16, NY: 16, Storage: 8, Physics: Physics{Tau: 0.8}, Patches: []Patch{{Name: "middle", Rect: rect{X: 4, Y: 4, W: 8, H: 8}}}}

func TestAuditOfOneCoarseStep(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *device.Device) {
		e := noisy(t, d, sixteen, lattice.Kernels64, d.IsGPU())
		for _, l := range e.levels {
			l.args.Grid.Tally, l.args.Grid.TallyOrigin = device.Make[int32](e, lattice.Events*l.plane), int32(l.view(0, false)[0])
		}
		source := func() []float64 { // The coarse populations that the step reads.
			data := make([]float64, 9*e.levels[0].plane)
			must(t, device.Download(e.Queue, data, e.levels[0].args.Grid.Data[:len(data)]))
			return data
		}
		e.bound(e.levels[0], 0)
		before := source()
		outcome(t, e, 0, 1)
		compare(t, "the coarse source", source(), before, 0)

		// A ring cell swaps with the patch along the links that enter it or graze its corner.
		patch, replaced := sixteen.Patches[0].Rect, int32(0)
		crosses := func(x, y, q int32) bool {
			cx, cy := lattice.CX[q], lattice.CY[q]
			return !holds(patch, x, y) && (holds(patch, x+cx, y+cy) || holds(patch, x+cx, y) || holds(patch, x, y+cy))
		}
		for _, l := range e.levels {
			tally := make([]int32, len(l.args.Grid.Tally))
			must(t, device.Download(e.Queue, tally, l.args.Grid.Tally))
			for x, y := range cells(grown(l.whole(), lattice.Frame)) {
				var want [lattice.Events]int32
				if holds(l.whole(), x, y) && l.IsFluid(x, y) {
					want[lattice.Collided] = 1 << l.Depth
				}
				for q := int32(1); q < 9; q++ {
					if l.Depth == 1 && crosses(patch.X+x>>1, patch.Y+y>>1, q) {
						want[lattice.Exploded+q] = 1
					} else if l.Depth == 0 && crosses(x, y, lattice.Opposite[q]) {
						want[lattice.Coalesced+q], replaced = 1, replaced+1
					}
				}
				if got := tally[lattice.Events*(l.args.Grid.TallyOrigin+y*l.pitch()+x):][:lattice.Events]; !slices.Equal(got, want[:]) {
					t.Errorf("level %d, cell (%d, %d): events %v, want %v", l.Depth, x, y, got, want)
				}
			}
		}
		if replaced != 100 { // 32 axial, 60 diagonal and 8 grazing.
			t.Errorf("%d arrivals replaced, want 100", replaced)
		}
	})
}

func TestNothingButLeavesIsRead(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *device.Device) {
		for _, p := range []Problem{sixteen, {
			NX: 16, NY: 16, Storage: 8, InPlace: true, Physics: Physics{Tau: 0.6}, Edges: [4]Edge{2: {Kind: Wall}, 3: {Kind: FreeSlip}},
			Patches: []Patch{{Rect: rect{Y: 2, W: 14, H: 12}}}, Bodies: []Body{{"disc", Circle{At: Point{X: 7, Y: 8}, Radius: 2}}},
		}} {
			want, e := outcome(t, noisy(t, d, p, lattice.Kernels64, d.IsGPU()), 2, 8), noisy(t, d, p, lattice.Kernels64, d.IsGPU())
			for _, l := range e.levels {
				g := &l.args.Grid
				clean, poisoned := make([]float64, len(g.Data)), slices.Repeat([]float64{math.NaN()}, len(g.Data))
				must(t, device.Download(e.Queue, clean, g.Data))
				for x, y := range cells(l.whole()) {
					for _, first := range g.Now {
						if i := first + int(l.address(x, y)); l.IsFluid(x, y) {
							poisoned[i] = clean[i]
						}
					}
				}
				must(t, device.Upload(e.Queue, g.Data, poisoned))
			}
			compare(t, "with NaN in all else", outcome(t, e, 2, 8), want, 0)
		}
	})
}

func TestLinkFluxesAccountForEachCellsMass(t *testing.T) {
	p := Problem{NX: 12, NY: 9, Storage: 8, Physics: Physics{Tau: 0.7}, Bodies: []Body{{"disc", Circle{At: Point{X: 5, Y: 4}, Radius: 2}}}}
	e := noisy(t, testkit.Queue(t, "cpu").Device(), p, lattice.Kernels64, false)
	l, before := e.levels[0], outcome(t, e, 1, 3)[3*3:]
	want := make([]float64, len(l.Kinds))
	for x, y := range cells(l.whole()) {
		for q := range int32(9) {
			want[l.Index(x, y)] += before[9*l.Index(x, y)+int(q)] - l.args.Grid.Flux(l.address(x, y), q)
		}
	}
	after := outcome(t, e, 1, 1)[3:]
	for i, kind := range l.Kinds {
		for _, g := range after[9*i:][:9] {
			want[i] -= g
		}
		if kind == Fluid {
			testkit.Within(t, fmt.Sprint("the mass unaccounted for in cell ", i), want[i], 0, 1e-15)
		}
	}
}

func TestBlowUpIsTracedToItsStepAndCell(t *testing.T) {
	eachDevice(t, func(t *testing.T, d *device.Device) {
		p := Problem{NX: 40, NY: 30, Storage: 4, Shifted: true, Physics: Physics{Tau: 0.8}}
		e, g := noisy(t, d, p, lattice.Kernels32, d.IsGPU()), NewPopulations(4, 1200)
		g.Set(e.Levels[0].Index(7, 20), [9]float64{1: math.NaN()})
		must(t, e.Upload(0, g))
		_, err := e.Advance(100, 60)
		if got, _ := errors.AsType[*BlowUp](err); got == nil || *got != (BlowUp{100, 101, Point{X: 8.5, Y: 20.5}, 1}) {
			t.Errorf("error %#v, want a blow-up at step 101 in the cell to the right", err)
		}
	})
}
