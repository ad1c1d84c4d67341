package formulas

import (
	"math"

	"github.com/motes/motes/kernels/fast"
)

// Shape describes fractal agglomerates, after Naumann (2003), J. Aerosol Sci. 34, 1371.
// The zero Shape is a compact sphere.
type Shape struct {
	Dimension     float64 // fractal dimension, 2 to 3
	PrimaryRadius float64 // m
	Filling       float64 // volume filling factor, 1 or more
}

// Particle returns a particle of this shape with positive mass [kg] and volume [m³].
func (s Shape) Particle(mass, volume, charge float64, air Air) Particle {
	if s.Dimension == 0 {
		return NewSphere(mass, volume, charge, air)
	}
	radius, drag := s.agglomerate(volume, air)
	return Particle{Mass: mass, Charge: charge, Radius: radius, Mobility: Mobility(radiusOfDrag(drag, air), air)}
}

// MobilityRadius returns the radius [m] of the sphere that has the same drag
// as a particle of the given volume [m³]: half of what a mobility sizer reports.
func (s Shape) MobilityRadius(volume float64, air Air) float64 {
	if s.Dimension == 0 {
		return SphereRadius(volume)
	}
	_, drag := s.agglomerate(volume, air)
	return radiusOfDrag(drag, air)
}

// WallDiffusivity returns the diffusivity [m²/s] to which Naumann's boundary-layer
// parameters were fitted, with its fixed viscosity. See [LayerLoss].
func (s Shape) WallDiffusivity(volume float64, air Air) float64 {
	if s.Dimension == 0 {
		s = Shape{Dimension: 3, PrimaryRadius: 1e-8, Filling: 1} // The primary radius cancels.
	}
	_, drag := s.agglomerate(volume, air)
	return Boltzmann * air.Temperature / (6 * math.Pi * 1.78e-5 * drag)
}

// agglomerate returns the collision radius, and the drag as a radius over its slip factor.
func (s Shape) agglomerate(volume float64, air Air) (radius, drag float64) {
	logCount := fast.Log(volume / SphereVolume(s.PrimaryRadius))
	radius = s.PrimaryRadius * fast.Exp((logCount+fast.Log(s.Filling))/s.Dimension)
	continuum := radius * (-0.4898 + s.Dimension*(0.6353-0.06483*s.Dimension))
	z := 6 / s.Dimension
	area := s.PrimaryRadius * s.PrimaryRadius * fast.Exp(logCount*z/3) * ((z-2)*fast.Exp(-0.14*logCount) + 3 - z)
	effective := area / continuum
	return radius, continuum / (1 + slipLength(effective, air)/effective)
}

// slipLength returns r (C - 1) for the slip factor C of Allen & Raabe (1985).
func slipLength(radius float64, air Air) float64 {
	return air.MeanFreePath * (1.142 + 0.588*fast.Exp(-0.999*radius/air.MeanFreePath))
}

// radiusOfDrag solves r/C(r) = drag, a quadratic for a given slip length.
// Each round gains a digit, and the three that Aitken's rule extrapolates gain seven.
func radiusOfDrag(drag float64, air Air) float64 {
	var r [4]float64
	radius := 0.5*drag + math.Sqrt(drag*(0.25*drag+1.4*air.MeanFreePath))
	for i := range len(r) {
		radius = 0.5*drag + math.Sqrt(drag*(0.25*drag+slipLength(radius, air)))
		r[i] = radius
	}
	last, before := r[3]-r[2], r[2]-r[1]
	if math.Abs(last) < 1e-12*radius {
		return radius
	}
	return radius - last*last/(last-before)
}
