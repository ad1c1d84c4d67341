package table

import "math"

// Quantile interpolates between sorted values, as NumPy, pandas and R do by default. It is NaN if there are none.
func Quantile(sorted []float64, q float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	whole, part := math.Modf(q * float64(len(sorted)-1))
	below := sorted[int(whole)]
	return below + part*(sorted[min(int(whole)+1, len(sorted)-1)]-below)
}
