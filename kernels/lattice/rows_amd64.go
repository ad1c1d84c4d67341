package lattice

import (
	"unsafe"

	"github.com/motes/motes/internal/vector"
)

//go:generate go run ../../internal/vectorgen

// assembly is a [rowFunc] with its types erased.
type assembly func(data unsafe.Pointer, from, to *View, rates, shear unsafe.Pointer, n, rows, pitch int)

// vectorRow returns the generated row function for these rates, or nil.
func vectorRow[S Stored, T Real](r *Rates[T]) rowFunc[S, T] {
	var s S
	row := generated[variant{vector.Bytes, int(unsafe.Sizeof(s)), !r.Plain(), r.Forced(), r.Eddy()}]
	if row == nil {
		return nil
	}
	whole := func(data *S, from, to *View, r *Rates[T], shear *T, n, rows, pitch int) {
		row(unsafe.Pointer(data), from, to, unsafe.Pointer(r), unsafe.Pointer(shear), n, rows, pitch)
	}
	if vector.Bytes == 64 {
		return whole
	}

	// AVX2 has no masks, so the cells left over after whole vectors go through a buffer.
	lanes := 32 / int(unsafe.Sizeof(r.KX))
	spare, view := new([10 * 8]S), &View{0, 8, 16, 24, 32, 40, 48, 56, 64}
	return rowByRow(func(data *S, from, to *View, r *Rates[T], shear *T, n int) {
		most := n - n%lanes
		for q := 0; q < 9 && most < n; q++ {
			copy(spare[view[q]:], unsafe.Slice(data, from[q]+n)[from[q]+most:])
		}
		if whole(data, from, to, r, shear, most, 1, 0); most == n {
			return
		}
		whole(&spare[0], view, view, r, &unsafe.Slice(shear, n)[most], lanes, 1, 0)
		for q, at := range view {
			copy(unsafe.Slice(data, to[q]+n)[to[q]+most:], spare[at:])
		}
	})
}

// variant names a generated row function by the bytes in a vector and in a population.
type variant struct {
	vector, stored             int
	compressible, forced, eddy bool
}
