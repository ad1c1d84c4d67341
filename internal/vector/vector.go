// Package vector is what generated vector code needs when it runs.
package vector

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Bytes is the width of the vectors in use: the widest that this processor has, or 0. Tests lower it.
var Bytes = func() int {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasBMI2:
		return 64
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA: // All such processors have F16C.
		return 32
	}
	return 0
}()

// Lanes holds a value for each slot of a vector: a float's bits, an integer, or a [Mask].
type Lanes [8]uint64

// Mask returns all ones for true.
func Mask(b bool) uint64 {
	if b {
		return 1<<64 - 1
	}
	return 0
}

// Fill sets every lane.
func (l *Lanes) Fill(x uint64) { *l = Lanes{x, x, x, x, x, x, x, x} }

// Farthest returns the lane that has moved farthest from where all started. They may move only one way,
// as a maximum or a flag does. Floats, which may not be negative, are compared as uint64, so NaN is the greatest.
func Farthest[T int64 | uint64](l *Lanes, start uint64) uint64 {
	lanes := (*[len(l)]T)(unsafe.Pointer(l))[:]
	if most := slices.Max(lanes); most > T(start) {
		return uint64(most)
	}
	return uint64(slices.Min(lanes))
}

// At returns &s[i], or a zero value if there is none. What a loop
// reads is fetched before it starts, even if only a branch not taken would read it.
func At[T any](s []T, i int, zero *T) *T {
	if uint(i) < uint(len(s)) {
		return &s[i]
	}
	return zero
}

// Column returns the address of s[first], or nil if there is none. It lowers n to the values that start there.
func Column[T any](s []T, first int, n *int) unsafe.Pointer {
	if first >= len(s) {
		return nil
	}
	*n = min(*n, len(s)-first)
	return unsafe.Pointer(&s[first])
}
