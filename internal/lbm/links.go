package lbm

import (
	"fmt"
	"math"
	"slices"

	"github.com/motes/motes/kernels/lattice"
	"gonum.org/v1/gonum/spatial/r2"
)

// link is a [lattice.Link] or [lattice.Copy] whose cells have no addresses yet.
type link struct {
	lattice.Link
	x, y   int32
	dx, dy int32 // From the cell to the other one.
	gauge  int   // The body or sensor that it counts towards, or -1.
	plain  bool  // It only copies G_OtherQ of the other cell.
	seam   bool  // It only crosses a periodic edge.
}

type linkKey struct{ x, y, q int32 }

func velocity(q int32) Point { return Point{X: float64(lattice.CX[q]), Y: float64(lattice.CY[q])} }

// bounce returns a link that sends its population straight back.
func bounce(x, y, q int32) link {
	c := velocity(q)
	return link{Link: lattice.Link{Body: -1, Q: uint8(q), OtherQ: uint8(q), ToQ: uint8(lattice.Opposite[q]), A: 1, CX: c.X, CY: c.Y}, x: x, y: y, gauge: -1}
}

// link finds a level's links into bodies and through the domain's edges.
func (m *Mesh) link(l *Level) {
	nearest, hits := map[linkKey]float64{}, map[linkKey]link{}
	for i, body := range m.Bodies {
		for sx, sy := range cells(l.round(body.Shape)) {
			if l.Kinds[l.Index(sx, sy)] != Solid {
				continue
			}
			for q := int32(1); q < 9; q++ {
				x, y := sx-lattice.CX[q], sy-lattice.CY[q]
				if !l.IsFluid(x, y) || !body.Contains(l.Centre(sx, sy)) {
					continue
				}
				wx, wy, _ := l.Image(x, y)
				key, c := linkKey{wx, wy, q}, r2.Scale(l.Size, velocity(q))
				for _, from := range [2]Point{l.Centre(x, y), l.Centre(wx, wy)} { // A body may go on across a seam.
					d := body.Hit(from, c)
					if old, ok := nearest[key]; !ok || d < old {
						arm := r2.Scale(1/l.Size, r2.Sub(r2.Add(from, r2.Scale(d, c)), body.Centre()))
						nearest[key], hits[key] = d, m.curved(l, key, i, d, arm)
					}
				}
			}
		}
	}
	for _, k := range hits {
		l.links = append(l.links, k)
	}
	if l.Depth > 0 {
		return
	}
	for x, y := range rim(l.whole()) {
		for q := int32(1); q < 9 && l.IsFluid(x, y); q++ {
			if _, hit := hits[linkKey{x, y, q}]; !hit && !holds(l.whole(), x+lattice.CX[q], y+lattice.CY[q]) {
				l.links = append(l.links, m.edge(l, x, y, q))
			}
		}
	}
}

// curved returns a link that meets a body at the fraction d of its length (Bouzidi et al. 2001).
func (m *Mesh) curved(l *Level, at linkKey, body int, d float64, arm Point) link {
	k, q := bounce(at.x, at.y, at.q), at.q
	k.Body, k.gauge, k.LX, k.LY = int32(body), body, arm.X, arm.Y
	k.Ambient = 2 * lattice.Weight[q] * m.RestSum()
	k.M = 6 * lattice.Weight[q] * r2.Cross(arm, velocity(q))
	switch {
	case d >= 0.5:
		k.A, k.B, k.M, k.OtherQ = 1/(2*d), 1-1/(2*d), k.M/(2*d), k.ToQ
	case l.IsFluid(k.x-lattice.CX[q], k.y-lattice.CY[q]):
		k.A, k.B, k.dx, k.dy = 2*d, 1-2*d, -lattice.CX[q], -lattice.CY[q]
	}
	return k
}

// edge returns a link that leaves the domain.
func (m *Mesh) edge(l *Level, x, y, q int32) link {
	cx, cy, k := lattice.CX[q], lattice.CY[q], bounce(x, y, q)
	crossed := [4]bool{x+cx < 0, x+cx >= l.NX, y+cy < 0, y+cy >= l.NY}
	kind := Periodic
	for side, e := range m.Edges {
		if crossed[side] {
			kind = max(kind, e.Kind)
		}
	}

	// Two walls add their velocities at a corner, which conserves mass. Other edges take the mean.
	var u Point
	var pressure, edges float64
	at := r2.Add(l.Centre(x, y), r2.Scale(0.5, velocity(q)))
	for side, e := range m.Edges {
		if crossed[side] = crossed[side] && e.Kind == kind; !crossed[side] {
			continue
		}
		if s := [2]float64{at.Y / float64(l.NY), at.X / float64(l.NX)}[side/2]; e.Parabolic {
			e.Velocity = r2.Scale(6*s*(1-s), e.Velocity)
		}
		u, pressure, edges = r2.Add(u, e.Velocity), pressure+e.Pressure, edges+1
	}
	switch kind {
	case Periodic:
		k.plain, k.seam, k.dx, k.dy, k.OtherQ = true, true, cx, cy, k.ToQ
	case FreeSlip: // A mirror, unless a corner or a body is in the way.
		dx, dy := cx, cy
		if crossed[0] || crossed[1] {
			dx = 0
		}
		if crossed[2] || crossed[3] {
			dy = 0
		}
		if k.plain = true; l.IsFluid(x+dx, y+dy) {
			k.dx, k.dy, k.OtherQ = dx, dy, direction(cx-2*dx, cy-2*dy)
		}
	case Outlet:
		k.Rule, k.B, k.M = lattice.Outlet, 2*lattice.Weight[q], m.RestSum()+3*pressure/edges
	case Inlet:
		k.M = 6 * lattice.Weight[q] * r2.Dot(velocity(q), u) / edges
	case Wall:
		k.M = 6 * lattice.Weight[q] * r2.Dot(velocity(q), u)
		k.plain = k.M == 0
	}
	return k
}

func direction(cx, cy int32) uint8 { return [3][3]uint8{{7, 4, 8}, {3, 0, 1}, {6, 2, 5}}[cy+1][cx+1] }

// Tap is a cell's share in a sensor.
type Tap struct {
	Level  *Level
	X, Y   int32
	Weight float64
}

// probe adds the links of a sensor.
func (m *Mesh) probe(i int) error {
	s := m.Sensors[i]
	var taps []Tap
	if s.Radius == 0 {
		taps = m.Taps(s.At)
	} else {
		disc := Circle{At: s.At, Radius: s.Radius}
		for _, l := range m.Levels {
			for x, y := range cells(l.round(disc)) {
				if l.IsFluid(x, y) && disc.Contains(l.Centre(x, y)) {
					taps = append(taps, Tap{l, x, y, l.Size * l.Size})
				}
			}
		}
		taps = normalised(taps, 1)
	}
	if len(taps) == 0 {
		return fmt.Errorf("sensor %q reaches no fluid cell; move it out of the body, or make a disc larger", s.Name)
	}
	for _, t := range taps {
		k := bounce(t.X, t.Y, 0)
		k.Rule, k.A, k.gauge = lattice.Probe, t.Weight, len(m.Bodies)+i
		t.Level.links = append(t.Level.links, k)
	}
	return nil
}

// Taps returns those of a point sensor, or none in a body. On a body's surface it extrapolates
// along the normal, from 1/2, 3/2 and 5/2 cells out.
func (m *Mesh) Taps(p Point) (taps []Tap) {
	const tolerance = 1e-3 // Of a cell, since users round their coordinates.
	size := m.finest(p).Size
	for _, body := range m.Bodies {
		if at, normal := body.Nearest(p); r2.Norm(r2.Sub(p, at)) <= tolerance*size {
			if body.Contains(r2.Add(at, r2.Scale(tolerance*size, normal))) {
				normal = r2.Scale(-1, normal)
			}
			for i, weight := range []float64{15.0 / 8, -10.0 / 8, 3.0 / 8} {
				taps = append(taps, m.bilinear(r2.Add(at, r2.Scale((float64(i)+0.5)*size, normal)), weight)...)
			}
			return normalised(taps, 1)
		}
		if body.Contains(p) {
			return nil
		}
	}
	return m.bilinear(p, 1)
}

// bilinear interpolates between the four cells round p. If some are not fluid of p's level, it extrapolates
// from the nearest four that are. In a gap too narrow for that, it takes what fluid there is.
func (m *Mesh) bilinear(p Point, total float64) []Tap {
	l := m.finest(p)
	at := r2.Scale(1/l.Size, r2.Sub(p, l.Centre(0, 0)))
	var best []Tap
	least := math.Inf(1)
	for q := range 9 { // Those round p come first.
		block := lattice.Rect{X: int32(math.Floor(at.X)) + lattice.CX[q], Y: int32(math.Floor(at.Y)) + lattice.CY[q], W: 2, H: 2}
		var taps []Tap
		gain := 0.0 // The sum of the weights' sizes, which grows from 1 with distance.
		for x, y := range cells(block) {
			weight := (1 - float64(2*(block.X-x)+1)*(at.X-float64(x))) * (1 - float64(2*(block.Y-y)+1)*(at.Y-float64(y)))
			if gain += math.Abs(weight); weight != 0 && l.IsFluid(x, y) {
				x, y, _ = l.Image(x, y)
				taps = append(taps, Tap{l, x, y, weight})
			} else if weight != 0 {
				gain = math.Inf(1)
			}
		}
		if q == 0 || gain < least {
			best, least = taps, gain
		}
		if q == 0 && !math.IsInf(gain, 1) {
			break
		}
	}
	return normalised(best, total)
}

func normalised(taps []Tap, total float64) []Tap {
	sum := 0.0
	for _, t := range taps {
		sum += t.Weight
	}
	for i := range taps {
		taps[i].Weight *= total / sum
	}
	return taps
}

// finest returns the finest level that spans a point.
func (m *Mesh) finest(p Point) *Level {
	finest := m.Levels[0]
	for _, l := range m.Levels {
		if l.Depth > finest.Depth && l.Box().Contains(p) {
			finest = l
		}
	}
	return finest
}

// addressed lists a link for the kernels, given the addresses of its two cells.
func (k link) addressed(b *lattice.Boundaries, cell, other, pitch int32) {
	if k.Cell, k.Other, k.To = cell, other, cell+lattice.CY[k.Q]*pitch+lattice.CX[k.Q]; k.plain {
		b.Copies = append(b.Copies, lattice.Copy{To: k.To, From: other, ToQ: k.ToQ, FromQ: k.OtherQ})
	} else {
		b.Links = append(b.Links, k.Link)
	}
}

// rings returns the cells of l round one of its patches, row by row.
func (l *Level) rings(child *Level) (rings []lattice.Ring) {
	r := child.covers
	for x, y := range rim(grown(r, 1)) {
		wx, _, _ := l.Image(x, y)
		ring := lattice.Ring{
			Cell: l.address(x, y), X: wx, Child: 2*(y-r.Y)*child.pitch() + 2*(x-r.X),
			Left: l.address(x-1, y), Right: l.address(x+1, y), Down: l.address(x, y-1), Up: l.address(x, y+1),
			AlongX: y < r.Y || y >= r.Y+r.H, AlongY: x < r.X || x >= r.X+r.W,
		}
		crossing := ring.Crossing[:0]
		for q := uint8(1); q < 9; q++ {
			if cx, cy := lattice.CX[q], lattice.CY[q]; holds(r, x+cx, y+cy) || holds(r, x+cx, y) || holds(r, x, y+cy) {
				crossing = append(crossing, q)
			}
		}
		rings = append(rings, ring)
	}
	slices.SortFunc(rings, func(a, b lattice.Ring) int { return int(a.Cell - b.Cell) })
	return rings
}

// pitch returns the distance between rows in memory, a whole number of cache lines.
func (l *Level) pitch() int32 { return (l.NX + 2*lattice.Frame + 31) / 32 * 32 }

// address returns the kernels' number for a cell or its periodic image.
func (l *Level) address(x, y int32) int32 {
	x, y, _ = l.Image(x, y)
	return y*l.pitch() + x
}
