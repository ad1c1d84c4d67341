package formulas

import (
	"math"

	"github.com/motes/motes/kernels/fast"
)

// BrownianKernel returns the coagulation coefficient [m³/s] of two particles in
// any regime (Fuchs 1964; S&P Table 13.1). It ignores charge.
func BrownianKernel(a, b Particle, air Air) float64 {
	da, db := a.Diffusivity(air), b.Diffusivity(air)
	ca, cb := ThermalSpeed(a.Mass, air.Temperature), ThermalSpeed(b.Mass, air.Temperature)
	ga, gb := transitionLength(2*a.Radius, 8/math.Pi*da*fast.Reciprocal(ca)), transitionLength(2*b.Radius, 8/math.Pi*db*fast.Reciprocal(cb))
	r, d := a.Radius+b.Radius, da+db
	reach, flux := r+math.Sqrt(ga*ga+gb*gb), r*math.Sqrt(ca*ca+cb*cb)
	return 4 * math.Pi * r * d * reach * flux * fast.Reciprocal(r*flux+4*d*reach)
}

// transitionLength returns Fuchs's ((d+l)³ - s³)/(3dl) - d, in a form that does not cancel.
func transitionLength(d, l float64) float64 {
	s := math.Sqrt(d*d + l*l)
	return l * ((3*d+l)*(d+s) - (d*d + d*s + s*s)) * fast.Reciprocal(3*d*(d+s))
}

// CoulombPotential returns the electrostatic energy at contact, in units of kT
// and positive for attraction, of two charges [e] whose centres are distance [m] apart.
func CoulombPotential(q1, q2, distance, temperature float64) float64 {
	const scale = ElementaryCharge * ElementaryCharge / (4 * math.Pi * Permittivity * Boltzmann)
	return max(-200, -q1*q2*scale/(distance*temperature))
}

// FreeMolecularEnhancement returns the factor by which a [CoulombPotential] changes collisions in a vacuum.
func FreeMolecularEnhancement(phi float64) float64 {
	if phi >= 0 {
		return 1 + phi
	}
	return math.Exp(phi)
}

// ContinuumEnhancement returns the factor by which a [CoulombPotential] changes collisions by diffusion.
func ContinuumEnhancement(phi float64) float64 {
	if phi == 0 {
		return 1
	}
	return -phi / math.Expm1(-phi)
}

// HardSphereRate returns the dimensionless collision rate H at a diffusive
// Knudsen number x (Gopalakrishnan & Hogan 2011).
func HardSphereRate(x float64) float64 {
	const rootEightPi = 2 * math.Sqrt2 * math.SqrtPi
	return x * x * (4*math.Pi + x*(25.836+11.211*rootEightPi*x)) / (1 + x*(3.502+x*(7.211+11.211*x)))
}

// ChargedKernel returns the coefficient [m³/s] of Brownian coagulation under the
// Coulomb force (Gopalakrishnan & Hogan 2012). It replaces [BrownianKernel], which
// it equals within 5 % for a neutral pair. There is no image force, and the fit is
// poor for strong attraction in the free-molecular regime.
func ChargedKernel(a, b Particle, air Air) float64 {
	r := a.Radius + b.Radius
	phi := CoulombPotential(a.Charge, b.Charge, r, air.Temperature)
	free, continuum := FreeMolecularEnhancement(phi), ContinuumEnhancement(phi)
	if free < 1e-80 {
		return 0
	}
	mass, mobility := a.Mass*b.Mass/(a.Mass+b.Mass), a.Mobility+b.Mobility
	x := math.Sqrt(Boltzmann*air.Temperature*mass) * continuum * mobility / (r * free)
	return HardSphereRate(x) * r * r * r * free * free / (mass * mobility * continuum)
}

// SedimentationKernel returns the volume [m³/s] that two particles sweep as they
// settle at different speeds (S&P eq. 13A.4), with a collision efficiency of 1.
func SedimentationKernel(a, b Particle, air Air) float64 {
	r := a.Radius + b.Radius
	return math.Pi * r * r * math.Abs(a.SettlingVelocity(air)-b.SettlingVelocity(air))
}

// ShearKernel returns the coefficient [m³/s] in turbulence with the given dissipation
// rate [m²/s³] and kinematic viscosity [m²/s] (Saffman & Turner 1956).
func ShearKernel(a, b Particle, dissipation, viscosity float64) float64 {
	r := a.Radius + b.Radius
	return math.Sqrt(8*math.Pi/15*dissipation/viscosity) * r * r * r
}
