package lattice

import (
	"math"
	"unsafe"
)

// Half is an IEEE 754 half-precision number, 32768 times the population it holds
// (Lehmann et al. 2022).
type Half uint16

const halfScale = 32768

// Load converts a stored population for computing.
//
//motes:primitive
func Load[S Stored, T Real](s S) T {
	if unsafe.Sizeof(s) == 2 {
		return T(Half(s).widen())
	}
	return T(s)
}

// Store rounds a population to the nearest that can be stored.
//
//motes:primitive
func Store[S Stored, T Real](x T) S {
	var s S
	if unsafe.Sizeof(s) == 2 {
		return S(narrow(float32(x)))
	}
	return S(x)
}

// A half's exponent is biased by 15 and a float32's by 127, and the scale is 2^15.
const (
	rebias       = (127 - 15 - 15) << 23
	smallestHalf = 0x1p-24 / halfScale
)

func (h Half) widen() float32 {
	sign, size := uint32(h&0x8000)<<16, uint32(h&0x7fff)
	switch {
	case size >= 0x7c00: // Infinite or NaN.
		size = size<<13 | 0xff<<23
	case size >= 0x400:
		size = size<<13 + rebias
	default:
		size = math.Float32bits(float32(size) * smallestHalf)
	}
	return math.Float32frombits(sign | size)
}

func narrow(x float32) Half {
	bits := math.Float32bits(x)
	sign, size := Half(bits>>16&0x8000), bits&^(1<<31)
	switch {
	case size > 0xff<<23:
		return sign | 0x7e00
	case size < rebias+1<<23:
		return sign | Half(math.RoundToEven(math.Abs(float64(x))/smallestHalf))
	}
	size -= rebias
	return sign | Half(min((size+0xfff+size>>13&1)>>13, 0x7c00))
}

// fma returns a*b + c. Vector and GPU code round it once, and fuse nothing else,
// so that all the kernels of a device give the same bits.
//
//motes:primitive
func fma[T Real](a, b, c T) T { return a*b + c }

//motes:primitive
func reciprocal[T Real](x T) T { return 1 / x }

//motes:primitive
func sqrt[T Real](x T) T { return T(math.Sqrt(float64(x))) }
