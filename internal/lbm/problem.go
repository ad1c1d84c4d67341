// Package lbm runs lattice-Boltzmann problems on a device, in lattice units.
//
// [Build] turns a [Problem] into a [Mesh] of levels and boundary links, on the
// host. [Start] puts a mesh on a device, as an [Engine] that chooses and orders
// the kernels of kernels/lattice. Package toolkit/flow is its public face.
package lbm

import (
	"math"

	"github.com/motes/motes/kernels/lattice"
)

// Problem is a flow in the lattice units of its coarsest level.
type Problem struct {
	NX, NY  int32
	Edges   [4]Edge // Left, right, bottom and top.
	Ramp    float64 // Steps over which the edges come up to speed.
	Bodies  []Body
	Sensors []Sensor
	Patches []Patch
	Physics Physics

	Storage                 Storage
	Shifted, Incompressible bool
	InPlace                 bool
	UniformExplosion        bool
}

// Physics is what may change while a flow runs.
type Physics struct {
	Tau         float64
	Magic       float64     // TRT's (tau - 1/2)(tau_odd - 1/2), or 0 for another operator.
	Rates       *[3]float64 // MRT's bulk, ghost and flux rates, or nil for another.
	Smagorinsky float64
	Force       Point

	Threads int  // In a GPU block of the one-step kernel; 0 for the default.
	OneStep bool // Never take several steps in a pass.
}

// Storage is a population's size in bytes: 2, 4 or 8.
type Storage int

// EdgeKind is a rule for a side of the domain. Through a corner the greater kind wins.
type EdgeKind int

// The kinds of edge.
const (
	Periodic EdgeKind = iota
	FreeSlip
	Outlet
	Inlet
	Wall
)

// Edge is a side of the domain.
type Edge struct {
	Kind      EdgeKind
	Velocity  Point // Of a wall, or the mean of an inlet.
	Parabolic bool
	Pressure  float64 // Of an outlet.
	Absorber  float64 // The width of the layer before a left or right outlet.
}

// Body is a solid.
type Body struct {
	Name string
	Shape
}

// Sensor is a disc, or with no radius a point.
type Sensor struct {
	Name   string
	At     Point
	Radius float64
}

// Patch is a rectangle of its parent's cells, each split in four.
type Patch struct {
	Name string
	lattice.Rect
	Patches []Patch
}

// RestSum returns the sum of a cell's populations in fluid at rest.
func (p *Problem) RestSum() float64 {
	if p.Shifted {
		return 0
	}
	return 1
}

// Tau returns the relaxation time of a level.
func (p *Problem) Tau(l *Level) float64 { return 0.5 + (p.Physics.Tau-0.5)/l.Size }

// tauAt is Tau with the absorbing layers, across which it rises smoothly to at least 1 on the coarsest level.
func (p *Problem) tauAt(l *Level, x float64) float64 {
	depth := 0.0
	for side, distance := range []float64{x, float64(p.NX) - x} {
		if width := p.Edges[side].Absorber; width > 0 {
			depth = max(depth, min(1, 1-distance/width))
		}
	}
	return p.Tau(l) + max(0, 1-p.Physics.Tau)*depth*depth/l.Size
}

// Rates returns a level's collision parameters.
func Rates[T lattice.Real](p *Problem, l *Level) lattice.Rates[T] {
	ph, shear := p.Physics, 1/p.Tau(l)
	r := lattice.Rates[float64]{Follow: 1, FluxUp: 1, Smagorinsky: 18 * math.Sqrt2 * ph.Smagorinsky * ph.Smagorinsky}
	switch {
	case ph.Rates != nil:
		r.Bulk, r.Ghost, r.Flux, r.Follow, r.FluxUp = ph.Rates[0], ph.Rates[1], ph.Rates[2], 0, 0
	case ph.Magic != 0:
		// Near tau = 1/2 TRT's odd moments hardly relax, and grow where fluid leaves a patch.
		// The level round the patch then relaxes them within a step.
		if tau := p.Tau(l); len(l.Children) > 0 && tau < 0.56 {
			ph.Magic = min(ph.Magic, (tau-0.5)/2)
		}
		r.Flux, r.FluxUp, r.FluxDown = 2, -1, 2*ph.Magic-0.5
	}
	if T(r.Smagorinsky) == 0 {
		r.Bulk, r.Ghost, r.Flux = r.Bulk+r.Follow*shear, r.Ghost+r.Follow*shear, (r.Flux+r.FluxUp*shear)/(1+r.FluxDown*shear)
	}
	r.Rest, r.Slope = 1-p.RestSum(), 1
	if p.Incompressible {
		r.Rest, r.Slope = 1, 0
	}
	return lattice.Rates[T]{
		Bulk: T(r.Bulk), Ghost: T(r.Ghost), Flux: T(r.Flux), Rest: T(r.Rest), Slope: T(r.Slope),
		KX: T(ph.Force.X * l.Size), KY: T(ph.Force.Y * l.Size),
		Smagorinsky: T(r.Smagorinsky), Follow: T(r.Follow), FluxUp: T(r.FluxUp), FluxDown: T(r.FluxDown),
	}
}

// ramp returns the share of their full speed that the edges have at a time.
func (p *Problem) ramp(time float64) float64 {
	if time >= p.Ramp {
		return 1
	}
	s := math.Sin(math.Pi * time / (2 * p.Ramp))
	return s * s
}
