package lattice

import (
	"unsafe"

	"github.com/motes/motes/kernels/team"
)

// rowFunc pulls and collides n cells of a row. The views count from data.
type rowFunc[S Stored, T Real] func(data *S, from, to *View, r *Rates[T], shear *T, n int)

// rowKernel returns the fastest row function that this processor has.
func rowKernel[S Stored, T Real](r *Rates[T]) rowFunc[S, T] {
	if row := vectorRow[S](r); row != nil {
		return row
	}
	return scalarRow[S, T]
}

func scalarRow[S Stored, T Real](data *S, from, to *View, r *Rates[T], shear *T, n int) {
	cells := unsafe.Slice(data, n+max(to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8],
		from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7], from[8]))
	for x, rate := range unsafe.Slice(shear, n) {
		update(cells, from, to, int32(x), r, rate)
	}
}

// sweepVectors sweeps a rectangle row by row and returns true, but on a GPU only returns false.
//
//motes:primitive
func sweepVectors[S Stored, T Real](t *team.Team, g *Grid[S, T], r Rect) bool {
	row, from := rowKernel[S](&g.Rates), Arrivals(&g.Now, g.Pitch)
	for y := range t.Each(int(r.H)) {
		row(&g.Data[(r.Y+int32(y))*g.Pitch+r.X], &from, &g.Next, &g.Rates, &g.Shear[Frame+r.X], int(r.W))
	}
	return true
}
