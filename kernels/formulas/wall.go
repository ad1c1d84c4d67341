package formulas

import (
	"math"

	"github.com/motes/motes/kernels/fast"
)

// Drift is what carries a particle to the walls of a stirred chamber. All speeds are in m/s.
type Drift struct {
	Diffusion float64 // sqrt(k D), for the eddy coefficient k [1/s] and the particle's diffusivity D
	Settling  float64
	Electric  float64 // towards every wall
}

// NewDrift returns the drift for an eddy coefficient [1/s] and the mean
// field next to the walls [V/m], which attracts either sign of charge.
func NewDrift(p Particle, air Air, eddyCoefficient, field float64) Drift {
	return Drift{
		Diffusion: math.Sqrt(eddyCoefficient * p.Diffusivity(air)),
		Settling:  p.SettlingVelocity(air),
		Electric:  math.Abs(p.Charge*field) * ElementaryCharge * p.Mobility,
	}
}

// deposition returns the speed at which a surface collects particles that approach it at speed z.
func (d Drift) deposition(z float64) float64 {
	if d.Diffusion == 0 {
		return max(z, 0)
	}
	x := math.Pi / 2 * fast.Reciprocal(d.Diffusion) * z
	if math.Abs(x) < 0.05 {
		return 2 / math.Pi * d.Diffusion * (1 + x*(0.5+x*(1.0/12+x*x*(-1.0/720+x*x*(1.0/30240)))))
	}
	return z * fast.Reciprocal(1-fast.Exp(min(-x, 690)))
}

// BoxLoss returns the loss rate [1/s] in a box with the given sides [m]: the deposition
// speed of McMurry & Rader (1985), summed over the six faces. Without electric drift
// it is the rate of Crump & Seinfeld (1981).
func (d Drift) BoxLoss(length, width, height float64) float64 {
	floor, sides := d.deposition(d.Electric+d.Settling), (length+width)*fast.Reciprocal(length*width)
	if d.Electric == 0 {
		return 4/math.Pi*d.Diffusion*sides + (2*floor-d.Settling)*fast.Reciprocal(height)
	}
	return 2*d.deposition(d.Electric)*sides + (floor+d.deposition(d.Electric-d.Settling))*fast.Reciprocal(height)
}

// SphereLoss returns the loss rate [1/s] in a sphere of the given radius [m]
// (McMurry & Rader 1985; without electric drift, Crump & Seinfeld 1981).
func (d Drift) SphereLoss(radius float64) float64 {
	if d.Diffusion == 0 {
		if d.Electric >= d.Settling {
			return 3 * d.Electric / radius
		}
		return 3 * (d.Electric + d.Settling) * (d.Electric + d.Settling) / (4 * d.Settling * radius)
	}
	scale := math.Pi / 2 * fast.Reciprocal(d.Diffusion)
	x, y := scale*d.Settling, scale*d.Electric
	switch {
	case y == 0:
		return (6/math.Pi*d.Diffusion*Debye(x) + 0.75*d.Settling) * fast.Reciprocal(radius)
	case x < 1e-4*max(1, y): // Settling does not matter, and the full form would cancel.
		return 3 * d.deposition(d.Electric) / radius
	}
	return 3 * d.Diffusion / (math.Pi * radius * x) * ((x+y)*(x+y)/2 + (x+y)*Debye(x+y) + (x-y)*Debye(x-y))
}

// Debye returns the first Debye function, the mean of t/(exp(t) - 1)
// from 0 to x (Abramowitz & Stegun 27.1), to 1e-15.
func Debye(x float64) float64 {
	a := math.Abs(x)
	if a <= 1 {
		return debyeSeries(x)
	}
	u := -fast.Log(1 - fast.Exp(-a)) // The integral beyond a is u (a + Debye(u)).
	return (math.Pi*math.Pi/6-u*(a+debyeSeries(u)))*fast.Reciprocal(a) + (a-x)/4
}

// debyeSeries is Debye for |x| ≤ 1.
func debyeSeries(x float64) float64 {
	s := x * x
	s2 := s * s
	low := (1.0/36 - s*(1.0/3600)) + s2*(1.0/211680-s*(1.0/10886400))
	high := (1.0/526901760 - s*4.0647616451e-11) + s2*(8.92169102e-13-s*1.99393e-14)
	return 1 - x/4 + s*(low+s2*s2*high)
}

// LayerLoss returns the loss rate [1/s] by diffusion through a boundary layer of
// thickness [m] × (D / 1 m²/s)^exponent, and by settling (Naumann 2003). D is the
// [Shape.WallDiffusivity]; wall and floor are areas over the chamber's volume [1/m].
func LayerLoss(mass, diffusivity, temperature, wall, floor, thickness, exponent float64) float64 {
	layer := thickness * fast.Exp(exponent*fast.Log(diffusivity))
	return diffusivity * (wall/layer + mass*Gravity*floor/(Boltzmann*temperature))
}
