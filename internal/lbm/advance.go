package lbm

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/lattice"
)

// BlowUp says when and where a flow left the range that a lattice can carry.
type BlowUp struct {
	Sound, Step int64 // The last step known to be sound, and the first known not to be.
	At          Point // The middle of the cells that are not.
	Cells       int
}

func (b *BlowUp) Error() string { return fmt.Sprintf("blow-up at step %d near %v", b.Step, b.At) }

func (e *engine[S, T]) Advance(step int64, n int) ([]lattice.Term, error) {
	var back func()
	if n > 1 && e.spare != nil {
		back = e.snapshot()
	}
	blowUp, err := e.run(step, n)
	if blowUp != nil && back != nil { // Go through it again, a step at a time.
		back()
		for i := range int64(n) {
			if exact, err := e.run(step+i, 1); err != nil {
				return nil, err
			} else if exact != nil {
				return nil, exact
			}
		}
	}
	switch {
	case err != nil:
		return nil, err
	case blowUp != nil:
		return nil, blowUp
	}
	return e.collect(n)
}

// snapshot copies the populations aside, and returns a function that brings them back.
func (e *engine[S, T]) snapshot() (back func()) {
	var restores []func()
	spare := e.spare
	for _, l := range e.levels {
		buffer, odd := l.buffer, l.odd
		data, kept := l.args.Grid.Data[9*buffer*l.plane:][:9*l.plane], spare[:9*l.plane]
		spare = spare[len(kept):]
		device.Copy(e.Queue, kept, data)
		restores = append(restores, func() { device.Copy(e.Queue, data, kept); l.moveTo(buffer, odd) })
	}
	return func() {
		for _, restore := range restores {
			restore()
		}
	}
}

// run takes n steps, and the boundary half of the next, which is when sensors read the last.
func (e *engine[S, T]) run(step int64, n int) (*BlowUp, error) {
	ramp := make([]float64, e.batch+1)
	for i := range ramp {
		ramp[i] = e.Problem.ramp(float64(step) + float64(i))
	}
	base := e.levels[0]
	if !slices.Equal(ramp, e.ramp) {
		if err := device.Upload(e.Queue, base.args.Boundaries.Ramp, ramp); err != nil {
			return nil, err
		}
		e.ramp = ramp
	}
	done := 0
	for ; e.graphs != nil && n-done >= graphSteps; done += graphSteps {
		key := graphKey{done, base.buffer, base.odd}
		if e.graphs[key] == nil {
			graph, err := e.Queue.Record(func() { e.steps(done, done+graphSteps) })
			if err != nil {
				return nil, err
			}
			e.graphs[key] = graph
		}
		e.graphs[key].Launch()
	}
	e.steps(done, n)
	for _, l := range e.levels {
		e.bound(l, n<<l.Depth)
	}
	return e.check(step, n)
}

// On a small grid a launch costs as much as its work, so stretches of a batch are recorded and replayed.
// This many steps are an even number of passes of any kind, and so leave the populations where they began.
const graphSteps = 120

type graphKey struct {
	first, buffer int
	odd           bool
}

// steps takes the batch's steps from first up to end.
func (e *engine[S, T]) steps(first, end int) {
	for first < end {
		n := 0
		if e.pass != nil && !e.Physics.OneStep {
			n = e.pass(first, end-first)
		}
		if n == 0 {
			e.step(e.levels[0], first, false)
		}
		first += max(n, 1)
	}
}

// step takes a level's ith step of the batch, with two of each of its patches.
func (e *engine[S, T]) step(l *level[S, T], i int, marching bool) {
	rects, inPlace := l.all, e.InPlace
	if marching && l.strips != nil {
		rects, inPlace = e.march(l, i%lattice.MarchSteps)
	}
	buffer, odd := 1-l.buffer, false
	if inPlace {
		buffer, odd = l.buffer, !l.odd
	}
	a := &l.args
	a.Grid.Next = l.view(buffer, odd)
	if len(rects) > 0 || !marching {
		e.bound(l, i)
	}
	for _, child := range l.children {
		e.join(a, lattice.Explode, child)
	}
	a.Rects = rects
	e.sweep(l)
	if l.Depth > 0 {
		e.join(a, lattice.Hop, l)
	}
	for _, child := range l.children {
		e.step(child, 2*i, marching)
		e.step(child, 2*i+1, marching)
		if e.failing {
			e.serve(a, lattice.Coalesce, -1, 0)
		}
		e.join(a, lattice.Coalesce, child)
	}
	l.moveTo(buffer, odd)
}

// A GPU block has this many threads, unless a sweep is told otherwise.
const threads = 256

// A CPU shares out a launch only if it is worth this many collisions.
// Jobs of this many items then get a goroutine each, on any core.
const worthSharing, itemsToShare = 1 << 17, 1024

// jobs cuts the part of some rectangles that a level sweeps into the jobs of a launch.
func (e *engine[S, T]) jobs(l *level[S, T], rects []rect) []rect {
	if e.gpu {
		width := int32(cmp.Or(e.Physics.Threads, threads)+31) &^ 31 // A thread takes two cells, once.
		return chop(l.swept(rects), width, 2*width)
	}
	return chop(l.swept(rects), l.NX, worthSharing/8)
}

// launch runs a kernel with a block or one goroutine for each job. Work is roughly in collisions.
func (e *engine[S, T]) launch(kernel lattice.Kernel[S, T], a *lattice.Args[S, T], jobs, threads, work int) {
	items := threads
	if !e.Queue.Device().IsGPU() { // The items then only decide whether to wake other cores.
		kernel, items = lattice.OnCPU(kernel), itemsToShare*min(work/worthSharing, 1)
	}
	device.LaunchBlocks(e.Queue, kernel, a, jobs, items, threads)
}

func (e *engine[S, T]) sweep(l *level[S, T]) {
	e.launch(e.kernels.Sweep, &l.args, len(l.args.Rects), cmp.Or(e.Physics.Threads, threads), len(l.Kinds))
}

func (e *engine[S, T]) serve(a *lattice.Args[S, T], task int32, jobs, work int) {
	a.Task = task
	e.launch(e.kernels.Serve, a, jobs, threads, jobs*work)
}

// serveChunks runs a task over n items, each worth that many collisions.
func (e *engine[S, T]) serveChunks(a *lattice.Args[S, T], task int32, n, work int) {
	a.Chunk = threads
	e.serve(a, task, (n+threads-1)/threads, threads*work)
}

func (e *engine[S, T]) bound(l *level[S, T], step int) {
	l.args.Step = int32(step)
	e.serveChunks(&l.args, lattice.Bound, len(l.args.Boundaries.Copies)+len(l.args.Boundaries.Links), 4)
}

func (e *engine[S, T]) join(a *lattice.Args[S, T], task int32, patch *level[S, T]) {
	a.Fine, a.Rings = patch.args.Grid, patch.rings
	e.serveChunks(a, task, 4*len(patch.rings), 16)
}

// check looks for a blow-up after n steps.
func (e *engine[S, T]) check(step int64, n int) (*BlowUp, error) {
	var cells float64
	var sum Point
	for _, l := range e.levels {
		reports, err := e.results(l, lattice.Check, l.reports, len(l.Kinds))
		if err != nil {
			return nil, err
		}
		for _, r := range reports {
			cells += r[0]
			sum = r2.Add(sum, r2.Add(r2.Scale(r[0], l.Centre(0, 0)), r2.Scale(l.Size, Point{X: r[1], Y: r[2]})))
		}
	}
	if cells == 0 {
		return nil, nil
	}
	return &BlowUp{Sound: step, Step: step + int64(n), At: r2.Scale(1/cells, sum), Cells: int(cells)}, nil
}

// results runs a task that has a job for each of its results, and downloads them.
func (e *engine[S, T]) results(l *level[S, T], task int32, results []lattice.Term, work int) ([]lattice.Term, error) {
	l.args.Results = results
	e.serve(&l.args, task, len(results), work/len(results))
	host := make([]lattice.Term, len(results))
	return host, device.Download(e.Queue, host, results)
}

// collect adds up the gauges of all levels over the last n steps, in the coarsest level's units.
func (e *engine[S, T]) collect(n int) ([]lattice.Term, error) {
	gauges := e.gauges()
	totals := make([]lattice.Term, n*gauges)
	for _, l := range e.levels {
		if l.sums == nil {
			continue
		}
		steps := n << l.Depth
		sums, err := e.results(l, lattice.Gauge, l.sums[:(steps+1)*gauges], steps*int(l.args.Boundaries.PerStep))
		if err != nil {
			return nil, err
		}
		for i, sum := range sums {
			step, gauge := i/gauges, i%gauges
			scale := lattice.Term{1, 1, 1}
			switch body := gauge < len(e.Bodies); {
			case body && step < steps: // The mean over a coarse step.
				scale = lattice.Term{l.Size * l.Size, l.Size * l.Size, l.Size * l.Size * l.Size}
			case !body && step > 0 && step%(1<<l.Depth) == 0:
				step--
			default:
				continue
			}
			for k := range sum {
				totals[step>>l.Depth*gauges+gauge][k] += scale[k] * sum[k]
			}
		}
	}
	return totals, nil
}
