package lattice

import (
	"slices"
	"unsafe"

	"github.com/motes/motes/kernels/team"
)

// rowFunc pulls and collides n cells in each of some rows, a pitch apart, from the first row up. The views count from data.
// It reads each cell before it writes the one to its left. It may read, and not use, a
// vector's worth of cells beyond the last.
type rowFunc[S Stored, T Real] func(data *S, from, to *View, r *Rates[T], shear *T, n, rows, pitch int)

// rowKernel returns the fastest row function that this processor has.
func rowKernel[S Stored, T Real](r *Rates[T]) rowFunc[S, T] {
	if row := vectorRow[S](r); row != nil {
		return row
	}
	return rowByRow(scalarRow[S, T])
}

// rowByRow makes a [rowFunc] of a function that does one row.
func rowByRow[S Stored, T Real](row func(data *S, from, to *View, r *Rates[T], shear *T, n int)) rowFunc[S, T] {
	return func(data *S, from, to *View, r *Rates[T], shear *T, n, rows, pitch int) {
		for y := range rows {
			row(&unsafe.Slice(data, y*pitch+1)[y*pitch], from, to, r, shear, n)
		}
	}
}

func scalarRow[S Stored, T Real](data *S, from, to *View, r *Rates[T], shear *T, n int) {
	cells := unsafe.Slice(data, n+1+max(slices.Max(to[:]), slices.Max(from[:])))
	next := gather[S, T](cells, from, 0)
	for x, rate := range unsafe.Slice(shear, n) {
		f := next
		next = gather[S, T](cells, from, int32(x)+1)
		collide(&f, r, rate)
		scatter(cells, to, int32(x), &f)
	}
}

// sweepVectors sweeps a rectangle row by row and returns true, but on a GPU only returns false.
//
//motes:primitive
func sweepVectors[S Stored, T Real](t *team.Team, g *Grid[S, T], r Rect) bool {
	row, from := rowKernel[S](&g.Rates), Arrivals(&g.Now, g.Pitch)
	for y := range t.Each(int(r.H)) {
		first := (r.Y+int32(y))*g.Pitch + r.X
		row(&g.Data[first], &from, &g.Next, &g.Rates, &g.Shear[Frame+r.X], int(r.W), 1, 0)
		for x := int32(0); x < r.W && len(g.Tally) > 0; x++ {
			g.count(first+x, Collided)
		}
	}
	return true
}
