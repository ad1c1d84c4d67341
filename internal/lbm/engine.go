package lbm

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/lattice"
)

// Engine is a mesh on a device. Its memory is the queue's.
type Engine interface {
	// Batch returns the most steps that Advance takes at once.
	Batch() int
	// Advance takes n steps from the given one. It returns a term for each step and
	// gauge: a body's force and torque during the step, then a sensor's moments after it.
	// A blow-up is a [*BlowUp].
	Advance(step int64, n int) ([]lattice.Term, error)
	// Tune changes the physics.
	Tune(Physics) error
	// Spin sets every body's spin.
	Spin(spins []float64) error
	// Fill sets every cell to an equilibrium.
	Fill(lattice.Moments)
	Upload(level int, from Populations) error
	// Download gives solid and covered cells zeros.
	Download(level int) (Populations, error)
	// FailAfterHops makes the queue fail between a patch's steps and its parent's. It is for tests.
	FailAfterHops()
}

// Start puts a mesh on a queue's device, with every population 0.
func Start(q *device.Queue, m *Mesh) (Engine, error) {
	switch m.Storage {
	case 8:
		return start(q, m, lattice.Kernels64, q.Device().IsGPU())
	case 4:
		return start(q, m, lattice.Kernels32, q.Device().IsGPU())
	}
	return start(q, m, lattice.Kernels16, q.Device().IsGPU())
}

type engine[S lattice.Stored, T lattice.Real] struct {
	Mesh
	device.Arena // Only closing the queue frees it.
	kernels      lattice.Kernels[S, T]
	gpu          bool // Order the work as for a GPU.
	levels       []*level[S, T]
	pass         pass // The way of taking several steps at once.
	batch        int
	ramp         []float64 // What the device holds.
	spare        []S       // For a small grid, its populations when the batch began.

	tuned   device.Arena // What each Tune replaces.
	graphs  map[graphKey]*device.Graph
	failing bool
}

// level is a [Level] on the device.
type level[S lattice.Stored, T lattice.Real] struct {
	*Level
	args     lattice.Args[S, T]
	children []*level[S, T]
	rings    []lattice.Ring // Round it, in its parent.
	sums     []lattice.Term // By step and gauge.
	reports  []lattice.Term // Of the check.
	all      []rect         // The jobs of a sweep.
	plan

	plane  int  // The distance between one population's array and the next's.
	buffer int  // Which of the two holds the populations.
	odd    bool // They have had an odd number of in-place steps.
}

// smallGrid is the most cells for which a blow-up is traced to its very step.
const smallGrid = 1 << 20

func start[S lattice.Stored, T lattice.Real](q *device.Queue, m *Mesh, kernels lattice.Kernels[S, T], gpu bool) (*engine[S, T], error) {
	e := &engine[S, T]{Mesh: *m, Arena: device.Arena{Queue: q}, tuned: device.Arena{Queue: q}, kernels: kernels, gpu: gpu}
	e.batch = e.longestBatch()
	e.place(m.Levels[0]).args.Boundaries.Ramp = device.Make[float64](e, e.batch+1)
	if m.Updates() <= smallGrid && !m.InPlace {
		n := 0
		for _, l := range e.levels {
			n += 9 * l.plane
		}
		e.spare = device.Make[S](e, n)
	}
	e.choosePass()
	return e, e.Tune(m.Physics)
}

// longestBatch keeps the terms of a batch small, and the checks for a blow-up rare but not far apart.
func (e *engine[S, T]) longestBatch() int {
	terms, budget, most := 1.0, 4e5, 240
	for _, l := range e.Levels {
		terms += float64(l.firstTerm[len(l.firstTerm)-1]) / l.Size
	}
	if e.gpu {
		budget = 2e7
	}
	if e.gpu && e.Updates() <= smallGrid || e.Updates() <= smallGrid/8 {
		most = 2400
	}
	return min(max(int(budget/terms)/20, 1)*20, most)
}

func (e *engine[S, T]) place(geometry *Level) *level[S, T] {
	l := &level[S, T]{Level: geometry}
	e.levels = append(e.levels, l)

	// An odd number of cache lines between planes spreads a cell's populations over the cache.
	l.plane = int(l.NY+2*lattice.Frame+1)*int(l.pitch()) + lattice.MarchWidth
	l.plane += (1024 + 96 - l.plane%1024) % 1024
	buffers := 2
	if e.InPlace {
		buffers = 1
	}
	a, b := &l.args, &l.args.Boundaries
	a.Grid = lattice.Grid[S, T]{Data: device.Make[S](e, buffers*9*l.plane), NX: l.NX, NY: l.NY, Pitch: l.pitch(), Now: l.view(0, false)}
	a.Grid.Shear = device.Make[T](e, int(l.NX)+2*lattice.MarchWidth)
	a.Idle, a.FirstTerm, a.Ray = device.Put(e, l.Kinds), device.Put(e, l.firstTerm), !e.UniformExplosion
	a.Start.Sum = e.RestSum()

	firstCopy, firstLink := make([]int32, l.NY+1), make([]int32, l.NY+1)
	for y, links := int32(0), l.links; y < l.NY; y++ {
		for ; len(links) > 0 && links[0].y == y; links = links[1:] {
			k := &links[0]
			k.addressed(b, l.address(k.x, y), l.address(k.x+k.dx, y+k.dy), l.pitch())
		}
		if !e.gpu {
			b.Copies = b.Copies[:int(firstCopy[y])+joinRuns(b.Copies[firstCopy[y]:])]
		}
		firstCopy[y+1], firstLink[y+1] = int32(len(b.Copies)), int32(len(b.Links))
	}
	a.FirstCopy, a.FirstLink = device.Put(e, firstCopy), device.Put(e, firstLink)
	b.Copies, b.Links, b.Spins = device.Put(e, b.Copies), device.Put(e, b.Links), device.Make[float64](e, len(e.Bodies))

	steps := e.batch<<l.Depth + 1
	b.PerStep = l.firstTerm[e.gauges()]
	if b.Terms = device.Make[lattice.Term](e, steps*int(b.PerStep)); b.PerStep > 0 {
		l.sums = device.Make[lattice.Term](e, steps*e.gauges())
	}
	l.reports = device.Make[lattice.Term](e, int(min(l.NY, 1024)))

	for _, geometry := range l.Children {
		child := e.place(geometry)
		child.rings = device.Put(e, l.Level.rings(geometry))
		l.children = append(l.children, child)
	}
	return l
}

// joinRuns makes one copy of those whose cells follow each other, and returns how many are left.
func joinRuns(copies []lattice.Copy) (n int) {
	for _, c := range copies {
		if n > 0 {
			last := &copies[n-1]
			if run := int32(last.More) + 1; run < 1<<16 && c == (lattice.Copy{To: last.To + run, From: last.From + run, ToQ: last.ToQ, FromQ: last.FromQ}) {
				last.More++
				continue
			}
		}
		copies[n], n = c, n+1
	}
	return n
}

// view returns where the populations lie in one of the buffers.
func (l *level[S, T]) view(buffer int, odd bool) (v lattice.View) {
	for q := range v {
		v[q] = (9*buffer+q)*l.plane + (lattice.Frame+1)*int(l.pitch())
	}
	if odd {
		return lattice.InPlace(&v, l.pitch())
	}
	return v
}

// moveTo notes that the populations now lie elsewhere.
func (l *level[S, T]) moveTo(buffer int, odd bool) {
	l.buffer, l.odd, l.args.Grid.Now = buffer, odd, l.view(buffer, odd)
}

func (e *engine[S, T]) gauges() int { return len(e.Bodies) + len(e.Sensors) }

func (e *engine[S, T]) Batch() int { return e.batch }

func (e *engine[S, T]) FailAfterHops() { e.failing = true }

func (e *engine[S, T]) Tune(physics Physics) error {
	e.Physics = physics
	for _, graph := range e.graphs {
		graph.Close()
	}
	if e.gpu && e.Updates() <= tiledGrid {
		e.graphs = map[graphKey]*device.Graph{}
	}
	e.tuned.Free()
	for _, l := range e.levels {
		g := &l.args.Grid
		g.Rates = Rates[T](&e.Problem, l.Level)
		shear := make([]T, len(g.Shear))
		for i := range shear {
			shear[i] = T(1 / e.tauAt(l.Level, l.Centre(int32(i)-lattice.Frame, 0).X))
		}
		device.Fill(e, g.Shear, shear)
		l.all = device.Put(&e.tuned, e.jobs(l, []rect{l.whole()}))
	}
	e.Fail(e.tuned.Err)
	return e.Err
}

func (e *engine[S, T]) Spin(spins []float64) (err error) {
	for _, l := range e.levels {
		scaled := slices.Clone(spins)
		for i := range scaled {
			scaled[i] *= l.Size
		}
		err = errors.Join(err, device.Upload(e.Queue, l.args.Boundaries.Spins, scaled))
	}
	return err
}

func (e *engine[S, T]) Fill(m lattice.Moments) {
	for _, l := range e.levels {
		a := l.args
		a.Start = m
		e.serve(&a, lattice.Fill, int(l.NY), int(l.NX))
	}
}

func (e *engine[S, T]) Upload(level int, from Populations) error {
	l := e.levels[level]
	return l.planes(from, func(onDevice, staged, dense []S) error {
		for y := range len(dense) / int(l.NX) {
			copy(staged[y*int(l.pitch()):], dense[y*int(l.NX):][:l.NX])
		}
		return device.Upload(e.Queue, onDevice, staged)
	})
}

func (e *engine[S, T]) Download(level int) (Populations, error) {
	l := e.levels[level]
	to := NewPopulations(e.Storage, len(l.Kinds))
	err := l.planes(to, func(onDevice, staged, dense []S) error {
		err := device.Download(e.Queue, staged, onDevice)
		for y := range len(dense) / int(l.NX) {
			copy(dense[y*int(l.NX):][:l.NX], staged[y*int(l.pitch()):])
		}
		return err
	})
	for i, kind := range l.Kinds {
		if kind != Fluid {
			to.Set(i, [9]float64{})
		}
	}
	return to, err
}

// planes calls move for each population, with its rows on the device, host memory
// of the same shape, and its rows without gaps.
func (l *level[S, T]) planes(p Populations, move func(onDevice, staged, dense []S) error) error {
	staged := make([]S, int(l.NY)*int(l.pitch()))
	for q, first := range l.args.Grid.Now {
		if err := move(l.args.Grid.Data[first:][:len(staged)], staged, plane[S](p, q)); err != nil {
			return err
		}
	}
	return nil
}

// Populations are a level's G on the host, as stored, in the order of [Level.Index].
type Populations struct {
	Storage Storage
	Planes  [9][]byte
}

// NewPopulations returns that many cells of zeros.
func NewPopulations(storage Storage, cells int) Populations {
	p := Populations{Storage: storage}
	for q := range p.Planes {
		p.Planes[q] = make([]byte, cells*int(storage))
	}
	return p
}

func plane[S lattice.Stored](p Populations, q int) []S {
	return unsafe.Slice((*S)(unsafe.Pointer(&p.Planes[q][0])), len(p.Planes[q])/int(p.Storage))
}

// At returns the populations of a cell.
func (p *Populations) At(i int) (g [9]float64) {
	for q := range g {
		switch at := unsafe.Pointer(&p.Planes[q][i*int(p.Storage)]); p.Storage {
		case 8:
			g[q] = *(*float64)(at)
		case 4:
			g[q] = float64(*(*float32)(at))
		default:
			g[q] = lattice.Load[lattice.Half, float64](*(*lattice.Half)(at))
		}
	}
	return g
}

// Set rounds and stores the populations of a cell.
func (p *Populations) Set(i int, g [9]float64) {
	for q := range g {
		switch at := unsafe.Pointer(&p.Planes[q][i*int(p.Storage)]); p.Storage {
		case 8:
			*(*float64)(at) = g[q]
		case 4:
			*(*float32)(at) = float32(g[q])
		default:
			*(*lattice.Half)(at) = lattice.Store[lattice.Half](g[q])
		}
	}
}
