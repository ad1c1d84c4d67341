package lbm

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// Point is a position or a vector.
type Point = r2.Vec

// Shape is the outline of a body.
type Shape interface {
	Bounds() r2.Box
	Centre() Point
	// Contains reports whether p is in or on the solid.
	Contains(p Point) bool
	// Hit returns how far along c, as a fraction, a link from p in the fluid first meets the surface, or 1.
	Hit(p, c Point) float64
	// Nearest returns the point of the surface nearest to p, and a unit normal there.
	Nearest(p Point) (at, normal Point)
	// Gap returns the distance from the solid to a box, or at most 0 if they meet.
	Gap(box r2.Box) float64
}

// Circle is a solid disc, or if Hollow the solid round a circular hole.
type Circle struct {
	At     Point
	Radius float64
	Hollow bool
}

// Bounds returns the box round the circle.
func (s Circle) Bounds() r2.Box {
	return r2.NewBox(s.At.X-s.Radius, s.At.Y-s.Radius, s.At.X+s.Radius, s.At.Y+s.Radius)
}

// Centre returns the point that torque is taken about.
func (s Circle) Centre() Point { return s.At }

// Contains implements [Shape].
func (s Circle) Contains(p Point) bool {
	excess := r2.Norm2(r2.Sub(p, s.At)) - s.Radius*s.Radius
	return excess == 0 || (excess > 0) == s.Hollow
}

// Hit implements [Shape].
func (s Circle) Hit(p, c Point) float64 {
	z := r2.Sub(p, s.At)
	zc, cc := r2.Dot(z, c), r2.Norm2(c)
	root := math.Sqrt(zc*zc - cc*(r2.Norm2(z)-s.Radius*s.Radius))
	if !s.Hollow {
		root = -root
	}
	if d := (root - zc) / cc; d >= -onSurface && d < 1 {
		return max(d, 0)
	}
	return 1
}

// Nearest implements [Shape].
func (s Circle) Nearest(p Point) (at, normal Point) {
	normal = r2.Unit(r2.Sub(p, s.At))
	return r2.Add(s.At, r2.Scale(s.Radius, normal)), normal
}

// Gap implements [Shape].
func (s Circle) Gap(box r2.Box) float64 {
	if !s.Hollow {
		return distance(s.At, box) - s.Radius
	}
	return s.Radius - math.Hypot(max(s.At.X-box.Min.X, box.Max.X-s.At.X), max(s.At.Y-box.Min.Y, box.Max.Y-s.At.Y))
}

func distance(p Point, box r2.Box) float64 {
	return math.Hypot(max(0, box.Min.X-p.X, p.X-box.Max.X), max(0, box.Min.Y-p.Y, p.Y-box.Max.Y))
}

// Polygon is a solid with these corners, in either order.
type Polygon []Point

// onSurface is how near to a surface, in cells, counts as on it.
const onSurface = 1e-9

// sides yields each side's start and the vector along it.
func (s Polygon) sides() iter.Seq2[Point, Point] {
	return func(yield func(Point, Point) bool) {
		for i, a := range s {
			if along := r2.Sub(s[(i+1)%len(s)], a); along != (Point{}) && !yield(a, along) {
				return
			}
		}
	}
}

// Bounds returns the box round the polygon.
func (s Polygon) Bounds() r2.Box {
	box := r2.Box{Min: s[0], Max: s[0]}
	for _, p := range s {
		box = r2.NewBox(min(box.Min.X, p.X), min(box.Min.Y, p.Y), max(box.Max.X, p.X), max(box.Max.Y, p.Y))
	}
	return box
}

// Centre returns the centroid, which is not finite if there is no area.
func (s Polygon) Centre() Point {
	var sum Point
	area := 0.0
	for a, along := range s.sides() {
		a = r2.Sub(a, s[0])
		area += r2.Cross(a, along)
		sum = r2.Add(sum, r2.Scale(r2.Cross(a, along), r2.Add(r2.Scale(2, a), along)))
	}
	return r2.Add(s[0], r2.Scale(1/(3*area), sum))
}

// Contains implements [Shape].
func (s Polygon) Contains(p Point) bool {
	inside := false
	for i, a := range s {
		b := s[(i+1)%len(s)]
		if p.Y < min(a.Y, b.Y)-onSurface || p.Y > max(a.Y, b.Y)+onSurface {
			continue
		}
		if r2.Norm(r2.Sub(p, nearestOn(a, r2.Sub(b, a), p))) <= onSurface {
			return true
		}
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside
}

func nearestOn(a, along, p Point) Point {
	return r2.Add(a, r2.Scale(min(1, max(0, r2.Dot(r2.Sub(p, a), along)/r2.Norm2(along))), along))
}

// Hit implements [Shape].
func (s Polygon) Hit(p, c Point) float64 {
	first := 1.0
	for a, along := range s.sides() {
		to, turn := r2.Sub(a, p), r2.Cross(c, along)
		if d, e := r2.Cross(to, along)/turn, r2.Cross(to, c)/turn; d >= 0 && e >= -onSurface && e <= 1+onSurface {
			first = min(first, d)
		}
	}
	return first
}

// Nearest implements [Shape].
func (s Polygon) Nearest(p Point) (at, normal Point) {
	least := math.Inf(1)
	for a, along := range s.sides() {
		if near := nearestOn(a, along, p); r2.Norm(r2.Sub(p, near)) < least {
			at, normal, least = near, r2.Unit(Point{X: along.Y, Y: -along.X}), r2.Norm(r2.Sub(p, near))
		}
	}
	return at, normal
}

// Gap implements [Shape].
func (s Polygon) Gap(box r2.Box) float64 {
	gap := math.Inf(1)
	for _, p := range s {
		gap = min(gap, distance(p, box))
	}
	for corner, along := range Polygon(box.Vertices()).sides() {
		if s.Contains(corner) || s.Hit(corner, along) < 1 {
			return 0
		}
		near, _ := s.Nearest(corner)
		gap = min(gap, r2.Norm(r2.Sub(corner, near)))
	}
	return gap
}
