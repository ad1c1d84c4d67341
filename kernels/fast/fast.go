// Package fast holds elementary functions, and hints about memory, for the loops over slots. The functions leave
// out the special cases of package math, which makes them shorter on a GPU and lets a CPU run them in vectors.
package fast

import "math"

const shifter = 3 << 51 // Adding it rounds to a whole number, left in the low bits.

// Exp is math.Exp to 2 ulp, for x up to 700; below -700 it stays at 1e-304. Its short
// chains of dependent operations make it twice as fast in the loops over particles.
func Exp(x float64) float64 {
	const (
		ln2High = 0.693147180369123816490
		ln2Low  = 1.90821492927058770002e-10
	)
	r, rounded := x, 0.0
	if x*x > 0.12 { // Most Kelvin factors need no reduction to |r| ≤ ln(2)/2.
		if x < -700 {
			x = -700
		}
		rounded = x*math.Log2E + shifter
		k := rounded - shifter
		r = x - k*ln2High - k*ln2Low
	}
	r2 := r * r
	r4 := r2 * r2
	low := (1.0/2 + r*(1.0/6)) + r2*(1.0/24+r*(1.0/120))
	middle := (1.0/720 + r*(1.0/5040)) + r2*(1.0/40320+r*(1.0/362880))
	high := (1.0/3628800 + r*(1.0/39916800)) + r2*(1.0/479001600)
	return math.Float64frombits(math.Float64bits(1+(r+r2*(low+r4*(middle+r4*high)))) + math.Float64bits(rounded)<<52)
}

// Log is math.Log to 3 ulp, for finite x from 1e-307. From there to 0 it is about -709.
func Log(x float64) float64 {
	const one, rootHalf = 1023 << 52, 0x3FE6A09E << 32
	exponent := (math.Float64bits(x) + (one - rootHalf)) >> 52
	f := math.Float64frombits(math.Float64bits(x) + one - exponent<<52) // from √½ to √2
	k := math.Float64frombits(math.Float64bits(shifter)+exponent) - (shifter + 1023)
	s := (f - 1) * Reciprocal(f+1) // ln f = 2 artanh s
	s2 := s * s
	s4 := s2 * s2
	low := (2.0/3 + s2*(2.0/5)) + s4*(2.0/7+s2*(2.0/9))
	high := (2.0/11 + s2*(2.0/13)) + s4*(2.0/15+s2*(2.0/17)+s4*(2.0/19))
	return k*math.Ln2 + s*(2+s2*(low+s4*s4*high))
}

// Reciprocal returns 1/x to 1 ulp, for x from 1e-300 to 1e300 of either sign.
// On a GPU it takes a third of the instructions of a division.
//
//motes:primitive
func Reciprocal(x float64) float64 { return 1 / x }

// Rough is 1/x to 6 % for positive x, and huge for 0. It takes one instruction, and is the same on every device.
func Rough(x float64) float64 { return math.Float64frombits(0x7FDE623822FC16E6 - math.Float64bits(x)) }

// Reread makes a GPU read memory afresh from here on. Its compiler would load
// all that a loop does not change beforehand, and then spill it to slower memory.
//
//motes:primitive
func Reread() {}

// Ahead has a GPU start to fetch the value that a loop over Team.Each will want after column[i].
// It does no harm past the end.
//
//motes:primitive
func Ahead(column []float64, i int) { _, _ = column, i }
