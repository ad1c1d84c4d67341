package lattice

import "github.com/motes/motes/kernels/team"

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
