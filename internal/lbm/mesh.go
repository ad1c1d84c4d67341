package lbm

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/motes/motes/kernels/lattice"
	"gonum.org/v1/gonum/spatial/r2"
)

// What a cell can be.
const (
	Fluid   = 0
	Solid   = 1
	Covered = 2 // By a patch.
)

// Mesh is a problem's levels, each before its patches.
type Mesh struct {
	Problem
	Levels []*Level
}

// Level is a uniform grid: the whole domain, or a patch.
type Level struct {
	Name     string
	NX, NY   int32
	Depth    int
	Size     float64 // Of a cell and of a step, on the coarsest level's scale.
	Origin   Point   // The lower left corner.
	Kinds    []uint8 // Of cell y*NX + x.
	Children []*Level

	periodic  [2]bool
	covers    lattice.Rect // The parent's cells.
	links     []link       // Row by row.
	firstTerm []int32      // Of each body, then each sensor, and the end of the last.
}

// Build checks that a problem's parts fit together, and finds its cells and links.
func Build(p Problem) (*Mesh, error) {
	base := &Level{NX: p.NX, NY: p.NY, Size: 1, periodic: [2]bool{p.Edges[0].Kind == Periodic, p.Edges[2].Kind == Periodic}}
	m := &Mesh{Problem: p}
	if err := m.refine(base, p.Patches); err != nil {
		return nil, err
	}
	seen := make([]bool, len(p.Bodies))
	for _, l := range m.Levels {
		l.Kinds = make([]uint8, int(l.NX)*int(l.NY))
		for _, child := range l.Children {
			for x, y := range cells(child.covers) {
				l.Kinds[l.Index(x, y)] = Covered
			}
		}
		for i, body := range p.Bodies {
			for x, y := range cells(l.round(body.Shape)) {
				if kind := &l.Kinds[l.Index(x, y)]; *kind != Covered && body.Contains(l.Centre(x, y)) {
					*kind, seen[i] = Solid, true
				}
			}
		}
		m.link(l)
	}
	if i := slices.Index(seen, false); i >= 0 {
		return nil, fmt.Errorf("body %q covers no cell's centre; make it larger or the cells smaller", p.Bodies[i].Name)
	}
	if !slices.ContainsFunc(m.Levels, func(l *Level) bool { return slices.Contains(l.Kinds, Fluid) }) {
		return nil, errors.New("the bodies fill the whole domain; leave some fluid")
	}
	for i := range p.Sensors {
		if err := m.probe(i); err != nil {
			return nil, err
		}
	}
	for _, l := range m.Levels {
		l.number(len(p.Bodies) + len(p.Sensors))
	}
	return m, nil
}

// clearance is the cells of its parent that a patch's edge needs on both sides.
const clearance = 2

func (m *Mesh) refine(l *Level, patches []Patch) error {
	m.Levels = append(m.Levels, l)
	for i, p := range patches {
		child := &Level{Name: p.Name, NX: 2 * p.W, NY: 2 * p.H, Depth: l.Depth + 1, Size: l.Size / 2, covers: p.Rect}
		child.Origin = r2.Add(l.Origin, r2.Scale(l.Size, Point{X: float64(p.X), Y: float64(p.Y)}))
		if what, gap := m.crowding(l, child, patches[:i]); what != "" {
			return fmt.Errorf("the edge of patch %q is %.3g cells from %s and needs %d, counted in the cells round the patch; move or resize it",
				p.Name, max(gap, 0), what, clearance)
		}
		l.Children = append(l.Children, child)
		if err := m.refine(child, p.Patches); err != nil {
			return err
		}
	}
	return nil
}

// crowding names something too near to a patch's edge, and says how near.
func (m *Mesh) crowding(l, child *Level, others []Patch) (what string, gap float64) {
	r, outer := child.covers, "the domain"
	if l.Depth > 0 {
		outer = fmt.Sprintf("patch %q", l.Name)
	}
	gaps := [4]int32{r.X, l.NX - r.X - r.W, r.Y, l.NY - r.Y - r.H}
	for side, gap := range gaps {
		if l.periodic[side/2] && gap >= 0 {
			gap += gaps[side^1]
		}
		if gap < clearance {
			return fmt.Sprintf("the %s edge of %s", [4]string{"left", "right", "bottom", "top"}[side], outer), float64(gap)
		}
	}
	box := child.Box()
	for shift := range l.images() {
		for _, p := range others {
			x, y := p.X+int32(shift.X), p.Y+int32(shift.Y)
			if gap := max(x-r.X-r.W, r.X-x-p.W, y-r.Y-r.H, r.Y-y-p.H); gap < clearance {
				return fmt.Sprintf("patch %q", p.Name), float64(gap)
			}
		}
		for _, body := range m.Bodies {
			box, b := box.Add(shift), solidBounds(body.Shape)
			if math.IsInf(b.Max.X, 0) && shift != (Point{}) { // A hollow body fills its own images.
				continue
			}
			inside := min(b.Min.X-box.Min.X, b.Min.Y-box.Min.Y, box.Max.X-b.Max.X, box.Max.Y-b.Max.Y)
			if gap := max(inside, body.Gap(box)) / l.Size; gap < clearance-onSurface {
				return fmt.Sprintf("body %q", body.Name), gap
			}
		}
	}
	return "", 0
}

// images yields the shifts to the level's periodic neighbours and to itself.
func (l *Level) images() iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for q := range 9 {
			cx, cy := lattice.CX[q], lattice.CY[q]
			if (cx == 0 || l.periodic[0]) && (cy == 0 || l.periodic[1]) && !yield(Point{X: float64(cx * l.NX), Y: float64(cy * l.NY)}) {
				return
			}
		}
	}
}

func solidBounds(s Shape) r2.Box {
	if c, ok := s.(Circle); ok && c.Hollow {
		return r2.NewBox(math.Inf(-1), math.Inf(-1), math.Inf(1), math.Inf(1))
	}
	return s.Bounds()
}

// Box returns the part of the domain that the level spans.
func (l *Level) Box() r2.Box {
	return r2.Box{Max: Point{X: float64(l.NX) * l.Size, Y: float64(l.NY) * l.Size}}.Add(l.Origin)
}

// Centre returns the position of a cell.
func (l *Level) Centre(x, y int32) Point {
	return Point{X: l.Origin.X + (float64(x)+0.5)*l.Size, Y: l.Origin.Y + (float64(y)+0.5)*l.Size}
}

// Index returns a cell's place in Kinds and in [Populations].
func (l *Level) Index(x, y int32) int { return int(y)*int(l.NX) + int(x) }

// Image returns the cell that (x, y) stands for across periodic edges, and whether the level has it.
func (l *Level) Image(x, y int32) (int32, int32, bool) {
	if l.periodic[0] {
		x = lattice.Modulo(x, l.NX)
	}
	if l.periodic[1] {
		y = lattice.Modulo(y, l.NY)
	}
	return x, y, x >= 0 && x < l.NX && y >= 0 && y < l.NY
}

// IsFluid reports whether (x, y), or its periodic image, is a fluid leaf of this level.
func (l *Level) IsFluid(x, y int32) bool {
	x, y, ok := l.Image(x, y)
	return ok && l.Kinds[l.Index(x, y)] == Fluid
}

func (l *Level) whole() lattice.Rect { return lattice.Rect{W: l.NX, H: l.NY} }

// round returns a rectangle of the level's cells that holds all of a solid.
func (l *Level) round(s Shape) lattice.Rect {
	cell := func(at, origin float64, n int32) int32 { return int32(min(max((at-origin)/l.Size, 0), float64(n))) }
	b := solidBounds(s)
	x, y := cell(b.Min.X, l.Origin.X, l.NX), cell(b.Min.Y, l.Origin.Y, l.NY)
	return lattice.Rect{X: x, Y: y, W: cell(b.Max.X+l.Size, l.Origin.X, l.NX) - x, H: cell(b.Max.Y+l.Size, l.Origin.Y, l.NY) - y}
}

// number sorts the links by row, and gives the terms of each gauge adjacent places.
func (l *Level) number(gauges int) {
	slices.SortFunc(l.links, func(a, b link) int {
		return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.Q, b.Q), cmp.Compare(a.x, b.x), a.gauge-b.gauge, cmp.Compare(a.A, b.A))
	})
	next := make([]int32, gauges+1)
	for _, k := range l.links {
		if k.gauge >= 0 {
			next[k.gauge+1]++
		}
	}
	for i := range gauges {
		next[i+1] += next[i]
	}
	l.firstTerm = slices.Clone(next)
	for i := range l.links {
		k := &l.links[i]
		if k.Term = -1; k.gauge >= 0 {
			k.Term = next[k.gauge]
			next[k.gauge]++
		}
	}
}

// Updates returns the collisions in one step of the coarsest level, solid cells included.
func (m *Mesh) Updates() (n float64) {
	for _, l := range m.Levels {
		n += float64(l.NX) * float64(l.NY) / l.Size
		n -= float64(l.covers.W) * float64(l.covers.H) / (2 * l.Size)
	}
	return n
}
