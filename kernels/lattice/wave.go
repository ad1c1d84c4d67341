package lattice

import "github.com/motes/motes/kernels/team"

// Wave and [Mend] take an even number of in-place steps in one pass over a CPU's memory.
//
// Each half of a step needs only the half before it, on its own row and the two
// beside it. So the halves follow each other up the job's band of rows, one row
// apart, while those rows are in cache. Each half stops a row shorter at both ends
// than the one before, which keeps the bands independent. A band must have at least
// 4*Steps rows.
func Wave[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	band, w := a.Rects[t.Job()], newWave(a)
	for front := band.Y; front < band.Y+band.H; front++ {
		for half := int32(0); half < 2*a.Steps && front-half >= band.Y+half; half++ {
			w.row(front-half, half)
		}
	}
}

// Mend does the rows that [Wave] left out, round the bottom of the job's band.
func Mend[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	seam, w := a.Rects[t.Job()].Y, newWave(a)
	for front := seam; front < seam+4*a.Steps; front++ {
		for half := (front-seam)/2 + 1; half < 2*a.Steps; half++ {
			w.row(Modulo(front-half, a.Grid.NY), half)
		}
	}
}

type wave[S Stored, T Real] struct {
	*Args[S, T]
	now, from [2]View // By the step's parity.
	sweep     rowFunc[S, T]
}

func newWave[S Stored, T Real](a *Args[S, T]) wave[S, T] {
	g := &a.Grid

	// A row is swept whole and from the left, so its stores need not shift sideways, and stay aligned.
	odd := InPlace(&g.Now, g.Pitch)
	for q := range odd {
		odd[q] -= int(CX[q])
	}
	return wave[S, T]{a, [2]View{g.Now, odd}, [2]View{Arrivals(&g.Now, g.Pitch), Arrivals(&odd, g.Pitch)}, rowKernel[S](&g.Rates)}
}

func (w *wave[S, T]) row(y, half int32) {
	g, b, step := &w.Grid, &w.Boundaries, half/2
	if half%2 == 1 {
		w.sweep(&g.Data[y*g.Pitch], &w.from[step%2], &w.now[1-step%2], &g.Rates, &g.Shear[Frame], int(g.NX))
		return
	}
	now, copies := &w.now[step%2], b.Copies[w.FirstCopy[y]:w.FirstCopy[y+1]]
	for i := range copies {
		transfer(g.Data, now, &copies[i])
	}
	for i := w.FirstLink[y]; i < w.FirstLink[y+1]; i++ {
		reflect(g.Data, now, g.Pitch, &g.Rates, b, &b.Links[i], w.Step+step)
	}
}
