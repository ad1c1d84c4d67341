package lbm

import (
	"runtime"
	"slices"
	"sort"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/lattice"
)

// pass takes some of the steps that are left of a batch, several to a pass over memory, and returns how many.
type pass func(done, left int) int

// plan is what a level needs for marching.
type plan struct {
	strips       []rect // The march kernel's jobs, or nil if it would not pay.
	narrow, wide []rect // Sweep jobs: where marching goes wrong, and all that those cells depend on.
}

// tiledGrid is the most cells for which tiles beat marching, which needs many strips to fill a GPU.
const tiledGrid = 3 << 20

func (e *engine[S, T]) choosePass() {
	base := e.levels[0]
	switch refined := len(e.levels) > 1; {
	case !e.gpu:
		e.pass = e.waves()
	case e.InPlace:
	case !refined && len(base.Kinds) <= tiledGrid:
		e.pass = e.tiles(base)
	case e.Updates() > tiledGrid:
		if e.pass = e.marches(0.4); !refined && base.strips == nil {
			e.pass = e.tiles(base)
		}
	}
}

// waves plans [lattice.Wave], with as many steps as keep its rows in a core's share of the cache.
func (e *engine[S, T]) waves() pass {
	w := &lattice.Waves[S, T]{Layers: make([]lattice.Layer[S, T], len(e.levels))}
	cells := 0
	for i, l := range e.levels {
		layer := &w.Layers[i]
		layer.Args, layer.Swept, layer.Round = &l.args, l.swept([]rect{l.whole()}), l.rings
		layer.Depth, layer.Y = int32(l.Depth), int32(l.Origin.Y/l.Size)
		w.Finest, cells = max(w.Finest, layer.Depth), cells+len(l.Kinds)
		for _, child := range l.children {
			patch := &w.Layers[slices.Index(e.levels, child)]
			patch.Parent = layer
			for y := range l.NY + 1 {
				patch.FirstRing = append(patch.FirstRing, int32(sort.Search(len(child.rings), func(k int) bool { return child.rings[k].Cell >= y*l.pitch() })))
			}
		}
	}
	const cache = 4 << 20
	base, stages, cores := e.levels[0], int32(2)<<w.Finest, int32(runtime.GOMAXPROCS(0))
	bands := max(min(cores, base.NY/(8*stages), int32(cells>>12)), 1)
	bands *= min(max(base.NY/(128*stages*cores), 1), 4) // Spare bands even out busy cores.
	for i := range bands {
		w.Bands = append(w.Bands, between(0, base.NY*i/bands, base.NX, base.NY*(i+1)/bands))
	}
	rowsInCache := int32(cache / (9 * int(e.Storage) * cells / int(base.NY)))
	fit := base.NY / bands / (2 * stages) // Well under this, little is left to mend, which is shared out less evenly.
	w.Jobs, w.PerPass = int(min(bands, cores)), min(max(rowsInCache/stages, 6), 20, max(fit/4, 2), fit)&^1
	return func(done, left int) int {
		if w.Step, w.Steps = int32(done), int32(left)&^1; w.Steps == 0 || w.PerPass == 0 {
			return 0
		}
		for _, l := range e.levels { // In place even where there is a second buffer, which would halve the cache.
			if g := &l.args.Grid; w.Finest == 0 {
				g.Next = lattice.Aligned(&g.Now, g.Pitch)
			} else {
				g.Next = l.view(l.buffer, !l.odd)
			}
		}
		w.Prepare()
		device.Launch(e.Queue, lattice.OnCPU(lattice.Wave[S, T]), w, w.Jobs, itemsToShare)
		return int(w.Steps)
	}
}

// marches plans the march kernel for each level of which at most that share is near boundaries.
func (e *engine[S, T]) marches(most float64) pass {
	for _, l := range e.levels {
		narrow := l.near(l.rough(), lattice.MarchSteps-1)
		wide := l.near(narrow, lattice.MarchSteps-1)
		if float64(area(wide)) > most*float64(len(l.Kinds)) {
			continue
		}
		rows := int32(min(max(len(l.Kinds)/lattice.MarchWidth/2048, 32), 128)) // Enough strips to fill a GPU.
		strips := slices.DeleteFunc(chop([]rect{l.whole()}, lattice.MarchWidth, rows*lattice.MarchWidth), func(r rect) bool {
			return len(l.swept([]rect{r})) == 0
		})
		l.plan = plan{device.Put(e, strips), device.Put(e, e.jobs(l, narrow)), device.Put(e, e.jobs(l, wide))}
	}
	return func(done, left int) int {
		if left < lattice.MarchSteps {
			return 0
		}
		for i := range lattice.MarchSteps {
			e.step(e.levels[0], done+i, true)
		}
		return lattice.MarchSteps
	}
}

// march says what a step of a marching pass must sweep, and whether in place.
//
// The pass begins by marching the whole level into the other buffer, which is wrong
// near boundaries. The first buffer is then free, and ordinary steps redo those
// parts in it. The last of them writes over what was wrong.
func (e *engine[S, T]) march(l *level[S, T], step int) (rects []rect, inPlace bool) {
	if a := &l.args; step == 0 {
		if l.periodic != [2]bool{} {
			e.serve(a, lattice.Wrap, int(l.NY)+2*lattice.Frame, lattice.Frame)
		}
		kernel := e.kernels.March
		if a.Grid.Rates.Forced() || a.Grid.Rates.Eddy() {
			kernel = e.kernels.MarchAny
		}
		a.Rects, a.Grid.Next = l.strips, l.view(1-l.buffer, false)
		e.launch(kernel, a, len(l.strips), lattice.MarchThreads, len(l.Kinds))
	}
	if step < lattice.MarchSteps-1 {
		return l.wide, true
	}
	return l.narrow, false
}
