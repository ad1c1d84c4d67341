package lattice

import (
	"unsafe"

	"github.com/motes/motes/kernels/team"
)

// A tile's window is WindowWidth cells wide, and must fit in WindowBytes.
const (
	WindowWidth = 32
	WindowBytes = 9 * (42*WindowWidth + 2) * 4
)

// tile takes an even number of steps, boundaries and all, on a small grid. It
// copies the job's rectangle and Steps cells round it into a window of on-chip
// memory, which Fine describes. The window's good part shrinks by a cell a step.
func tile[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	g, w, r := &a.Grid, &a.Fine, a.Rects[t.Job()]
	window, rows := onChip[S](), r.H+2*a.Steps
	for i := range t.Each(int(rows) * WindowWidth) {
		x, y := r.X-a.Steps+int32(i%WindowWidth), r.Y-a.Steps+int32(i/WindowWidth)
		f := gather[S, T](g.Data, &g.Now, Modulo(y, g.NY)*g.Pitch+Modulo(x, g.NX))
		scatter(window, &w.Now, int32(i), &f)
	}
	for step := int32(0); step < a.Steps; step += 2 {
		tileStep(t, a, window, &w.Now, &w.Next, step)
		tileStep(t, a, window, &w.Next, &w.Now, step+1)
	}
	t.Barrier()
	for i := range t.Each(int(r.H) * WindowWidth) {
		if x, y := int32(i%WindowWidth), int32(i/WindowWidth); x < r.W {
			f := gather[S, T](window, &w.Now, (a.Steps+y)*WindowWidth+a.Steps+x)
			scatter(g.Data, &g.Next, (r.Y+y)*g.Pitch+r.X+x, &f)
		}
	}
}

func tileStep[S Stored, T Real](t *team.Team, a *Args[S, T], window []S, now, next *View, step int32) {
	g, b, job := &a.Grid, &a.Boundaries, t.Job()
	r, links := a.Rects[job], int(a.FirstLink[job+1]-a.FirstLink[job])
	if n := links + int(a.FirstCopy[job+1]-a.FirstCopy[job]); n > 0 {
		t.Barrier()
		for i := range t.Each(n) {
			if i < links {
				reflect(window, now, WindowWidth, &g.Rates, b, &b.Links[int(a.FirstLink[job])+i], a.Step+step)
			} else {
				transfer(window, now, &b.Copies[int(a.FirstCopy[job])+i-links])
			}
		}
	}
	t.Barrier()
	from := Arrivals(now, WindowWidth)
	for i := range t.Each(int(r.H+2*(a.Steps-step-1)) * WindowWidth) {
		shear := g.Shear[Frame+r.X-a.Steps+int32(i%WindowWidth)]
		update(window, &from, next, (step+1)*WindowWidth+int32(i), &g.Rates, shear)
	}
}

// onChip returns memory that the team has to itself. On a CPU the team must have one member.
//
//motes:primitive
func onChip[S Stored]() []S {
	var s S
	return make([]S, WindowBytes/unsafe.Sizeof(s))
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
