package lattice

import (
	"unsafe"

	"github.com/motes/motes/kernels/team"
)

// WindowWidth is the cells in a row of a tile's window.
const WindowWidth = 32

// WindowRows returns the rows of a window that fits in a block's 48 KB, beside what a team needs.
func WindowRows[S Stored]() int32 {
	var s S
	return 40 * 4 / max(int32(unsafe.Sizeof(s)), 4)
}

// onChip returns a window that the team has to itself. On a CPU the team must have one member.
//
//motes:primitive
func onChip[S Stored]() []S { return make([]S, 9*(WindowWidth*WindowRows[S]()+2)) }

// windowView returns the view of a window of n elements, which is a constant on a GPU.
func windowView(n int, odd bool) View {
	var v View
	for q := range v {
		v[q] = q*(n/9) + 1
	}
	if odd {
		return InPlace(&v, WindowWidth)
	}
	return v
}

// Window returns what the tile kernel needs in Args.Fine: its window's views, for links to look up.
func Window[S Stored, T Real]() Grid[S, T] {
	n := len(onChip[S]())
	return Grid[S, T]{Now: windowView(n, false), Next: windowView(n, true)}
}

// tile takes an even number of steps, boundaries and all, on a small grid. It
// copies the job's rectangle and Steps cells round it into a window of on-chip
// memory. The window's good part shrinks by a cell a step.
func tile[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	g, r, window := &a.Grid, a.Rects[t.Job()], onChip[S]()
	even, odd := windowView(len(window), false), windowView(len(window), true)
	for i := range t.Each(int(r.H+2*a.Steps) * WindowWidth) {
		x, y := r.X-a.Steps+int32(i)%WindowWidth, r.Y-a.Steps+int32(i)/WindowWidth
		f := gather[S, T](g.Data, &g.Now, Modulo(y, g.NY)*g.Pitch+Modulo(x, g.NX))
		scatter(window, &even, int32(i), &f)
	}
	for step := int32(0); step < a.Steps; step += 2 {
		boundTile(t, a, window, &a.Fine.Now, step)
		sweepTile(t, a, r, window, &even, &odd, step)
		boundTile(t, a, window, &a.Fine.Next, step+1)
		sweepTile(t, a, r, window, &odd, &even, step+1)
	}
	t.Barrier()
	for i := range t.Each(int(r.H) * WindowWidth) {
		if x, y := int32(i)%WindowWidth, int32(i)/WindowWidth; x < r.W {
			f := gather[S, T](window, &even, (a.Steps+y)*WindowWidth+a.Steps+x)
			scatter(g.Data, &g.Next, (r.Y+y)*g.Pitch+r.X+x, &f)
		}
	}
}

func boundTile[S Stored, T Real](t *team.Team, a *Args[S, T], window []S, now *View, step int32) {
	b, job := &a.Boundaries, t.Job()
	links, copies := b.Links[a.FirstLink[job]:a.FirstLink[job+1]], b.Copies[a.FirstCopy[job]:a.FirstCopy[job+1]]
	if len(links)+len(copies) == 0 {
		return
	}
	t.Barrier()
	for i := range t.Each(len(links) + len(copies)) {
		if i < len(links) {
			reflect(window, now, WindowWidth, &a.Grid.Rates, b, &links[i], a.Step+step)
		} else {
			transfer(window, now, &copies[i-len(links)])
		}
	}
}

func sweepTile[S Stored, T Real](t *team.Team, a *Args[S, T], r Rect, window []S, now, next *View, step int32) {
	t.Barrier()
	from, shear := Arrivals(now, WindowWidth), a.Grid.Shear[Frame+r.X-a.Steps:]
	for i := range t.Each(int(r.H+2*(a.Steps-step-1)) * WindowWidth) {
		cell := (step+1)*WindowWidth + int32(i)
		f := gather[S, T](window, &from, cell)
		collide(&f, &a.Grid.Rates, shear[i&(WindowWidth-1)])
		scatter(window, next, cell, &f)
	}
}

// The march kernel takes MarchSteps steps on a rectangle that starts at a multiple
// of MarchWidth and is no wider, with a block of MarchThreads.
const (
	MarchSteps   = 5
	MarchWidth   = 224
	MarchThreads = 128
)

// march takes MarchSteps steps from Now to Next as if there were no boundaries.
// On a GPU it keeps the steps between in registers. This version says what it computes.
//
//motes:primitive march.cuh
func march[S Stored, T Real](t *team.Team, a *Args[S, T], general bool) {
	_ = Collide[T]
	g, r := &a.Grid, a.Rects[t.Job()]
	w, h := r.W+2*MarchSteps, r.H+2*MarchSteps
	before, after := make([][9]T, w*h), make([][9]T, w*h)
	for i := range w * h {
		before[i] = gather[S, T](g.Data, &g.Now, (r.Y-MarchSteps+i/w)*g.Pitch+r.X-MarchSteps+i%w)
	}
	for range MarchSteps {
		for i := w + 1; i < w*h-w-1; i++ {
			f := &after[i]
			for q := range 9 {
				f[q] = Load[S, T](Store[S](before[i-CY[q]*w-CX[q]][q]))
			}
			Collide(f, &g.Rates, g.Shear[Frame+r.X-MarchSteps+i%w], true, general && g.Rates.Forced(), general && g.Rates.Eddy())
		}
		before, after = after, before
	}
	for i := range r.W * r.H {
		x, y := i%r.W, i/r.W
		scatter(g.Data, &g.Next, (r.Y+y)*g.Pitch+r.X+x, &before[(y+MarchSteps)*w+x+MarchSteps])
	}
}
