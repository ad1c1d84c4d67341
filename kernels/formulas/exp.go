package formulas

import "math"

// exp is math.Exp to 2 ulp, for x up to 700; below -700 it stays at 1e-304. Its short
// chains of dependent operations make it twice as fast in the loops over particles.
func exp(x float64) float64 {
	const (
		shifter = 3 << 51 // Adding it rounds to a whole number, left in the low bits.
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

// reciprocal returns 1/x to 1 ulp, for x from 1e-300 to 1e300 of either sign.
// On a GPU it takes a third of the instructions of a division.
//
//motes:primitive
func reciprocal(x float64) float64 { return 1 / x }
