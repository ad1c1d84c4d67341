// Package library is a user's own package of formulas.
package library

import "math"

// Exact needs all 17 digits.
const Exact = 0.1 + 0.2 + 5e-17

// Setting can be changed by whoever imports it.
var Setting = 1.0

// Pressure is a vapour pressure.
func Pressure(temperature float64) float64 { return math.Exp(-slope / temperature) }

const slope = 3000
