package lbm

import (
	"iter"

	"github.com/motes/motes/kernels/lattice"
)

type rect = lattice.Rect

// cells yields a rectangle's cells, row by row.
func cells(r rect) iter.Seq2[int32, int32] {
	return func(yield func(x, y int32) bool) {
		for y := r.Y; y < r.Y+r.H; y++ {
			for x := r.X; x < r.X+r.W; x++ {
				if !yield(x, y) {
					return
				}
			}
		}
	}
}

// rim yields a rectangle's outermost cells.
func rim(r rect) iter.Seq2[int32, int32] {
	return func(yield func(x, y int32) bool) {
		for _, side := range without([]rect{r}, grown(r, -1)) {
			for x, y := range cells(side) {
				if !yield(x, y) {
					return
				}
			}
		}
	}
}

func holds(r rect, x, y int32) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

func grown(r rect, by int32) rect {
	return rect{X: r.X - by, Y: r.Y - by, W: r.W + 2*by, H: r.H + 2*by}
}

func between(x0, y0, x1, y1 int32) rect { return rect{X: x0, Y: y0, W: x1 - x0, H: y1 - y0} }

func overlap(a, b rect) rect {
	return between(max(a.X, b.X), max(a.Y, b.Y), min(a.X+a.W, b.X+b.W), min(a.Y+a.H, b.Y+b.H))
}

func empty(r rect) bool { return r.W <= 0 || r.H <= 0 }

func area(rects []rect) (cells int) {
	for _, r := range rects {
		cells += int(r.W) * int(r.H)
	}
	return cells
}

// without cuts a hole out of some rectangles.
func without(rects []rect, hole rect) (rest []rect) {
	for _, r := range rects {
		h := overlap(r, hole)
		if empty(h) {
			rest = append(rest, r)
			continue
		}
		for _, part := range []rect{
			between(r.X, r.Y, r.X+r.W, h.Y), between(r.X, h.Y, h.X, h.Y+h.H),
			between(h.X+h.W, h.Y, r.X+r.W, h.Y+h.H), between(r.X, h.Y+h.H, r.X+r.W, r.Y+r.H),
		} {
			if !empty(part) {
				rest = append(rest, part)
			}
		}
	}
	return rest
}

// chop cuts rectangles at the multiples of width, into pieces of about that many cells and mostly an even number of rows.
func chop(rects []rect, width, most int32) (pieces []rect) {
	for _, r := range rects {
		rows := max(1, most/min(width, r.W)/2) * 2
		for y := r.Y; y < r.Y+r.H; y += rows {
			for x := r.X - r.X%width; x < r.X+r.W; x += width {
				pieces = append(pieces, overlap(r, rect{X: x, Y: y, W: width, H: rows}))
			}
		}
	}
	return pieces
}

// swept cuts the patches and their rings out of some rectangles.
func (l *Level) swept(rects []rect) []rect {
	for _, child := range l.Children {
		for shift := range l.images() {
			hole := grown(child.covers, 1)
			hole.X, hole.Y = hole.X+int32(shift.X), hole.Y+int32(shift.Y)
			rects = without(rects, hole)
		}
	}
	return rects
}

// near returns rectangles that do not overlap, and that hold every cell within reach of the given ones.
func (l *Level) near(rects []rect, reach int32) (found []rect) {
	const block = 8
	across, up := (l.NX+block-1)/block, (l.NY+block-1)/block
	marked := make([]bool, across*up)
	for _, r := range rects {
		for shift := range l.images() {
			r := overlap(l.whole(), grown(rect{X: r.X + int32(shift.X), Y: r.Y + int32(shift.Y), W: r.W, H: r.H}, reach))
			if !empty(r) {
				for x, y := range cells(between(r.X/block, r.Y/block, (r.X+r.W-1)/block+1, (r.Y+r.H-1)/block+1)) {
					marked[y*across+x] = true
				}
			}
		}
	}
	for y := range up {
		for x := int32(0); x < across; x++ {
			first := x
			for x < across && marked[y*across+x] {
				x++
			}
			if x > first {
				found = append(found, overlap(l.whole(), between(first*block, y*block, x*block, (y+1)*block)))
			}
		}
	}
	return found
}

// rough returns the cells that the march kernel gets wrong in its first step, or that a sensor reads.
func (l *Level) rough() (rough []rect) {
	for _, k := range l.links {
		if !k.seam {
			rough = append(rough, rect{X: k.x, Y: k.y, W: 1, H: 1})
		}
	}
	for _, child := range l.Children {
		rough = append(rough, without([]rect{grown(child.covers, 1)}, child.covers)...)
	}
	if l.Depth > 0 {
		rough = append(rough, without([]rect{l.whole()}, grown(l.whole(), -1))...)
	}
	return rough
}
