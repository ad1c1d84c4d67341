package formulas

import "math"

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
	x := math.Pi / 2 * reciprocal(d.Diffusion) * z
	if math.Abs(x) < 0.05 {
		return 2 / math.Pi * d.Diffusion * (1 + x*(0.5+x*(1.0/12+x*x*(-1.0/720+x*x*(1.0/30240)))))
	}
	return z * reciprocal(1-exp(min(-x, 690)))
}

// BoxLoss returns the loss rate [1/s] in a box with the given sides [m]: the deposition
// speed of McMurry & Rader (1985), summed over the six faces. Without electric drift
// it is the rate of Crump & Seinfeld (1981).
func (d Drift) BoxLoss(length, width, height float64) float64 {
	floor, sides := d.deposition(d.Electric+d.Settling), (length+width)*reciprocal(length*width)
	if d.Electric == 0 {
		return 4/math.Pi*d.Diffusion*sides + (2*floor-d.Settling)*reciprocal(height)
	}
	return 2*d.deposition(d.Electric)*sides + (floor+d.deposition(d.Electric-d.Settling))*reciprocal(height)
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
	x, y := math.Pi/2*d.Settling/d.Diffusion, math.Pi/2*d.Electric/d.Diffusion
	switch {
	case y == 0:
		return (6/math.Pi*d.Diffusion*Debye(x) + 0.75*d.Settling) / radius
	case x < 1e-4*max(1, y): // Settling does not matter, and the full form would cancel.
		return 3 * d.deposition(d.Electric) / radius
	}
	return 3 * d.Diffusion / (math.Pi * radius * x) * ((x+y)*(x+y)/2 + (x+y)*Debye(x+y) + (x-y)*Debye(x-y))
}

// Debye returns the first Debye function, the mean of t/(exp(t) - 1)
// from 0 to x (Abramowitz & Stegun 27.1), to 1e-15.
func Debye(x float64) float64 {
	if s := x * x; s <= 1 {
		return 1 - x/4 + s*(1.0/36+s*(-1.0/3600+s*(1.0/211680+s*(-1.0/10886400+s*(1.0/526901760+
			s*(-4.0647616451e-11+s*(8.92169102e-13-s*1.99393e-14)))))))
	}
	a := math.Abs(x)
	integral, ratio := math.Pi*math.Pi/6, exp(-a)
	for k, power := 1.0, ratio; (k-1)*a < 37; k, power = k+1, power*ratio {
		integral -= power * (a*k + 1) / (k * k)
	}
	return integral/a + max(0, -x/2)
}

// LayerLoss returns the loss rate [1/s] by diffusion through a boundary layer of
// thickness [m] × (D / 1 m²/s)^exponent, and by settling (Naumann 2003). D is the
// [Shape.WallDiffusivity]; wall and floor are areas over the chamber's volume [1/m].
func LayerLoss(mass, diffusivity, temperature, wall, floor, thickness, exponent float64) float64 {
	layer := thickness * exp(exponent*math.Log(diffusivity))
	return diffusivity * (wall/layer + mass*Gravity*floor/(Boltzmann*temperature))
}
