package plots

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A style says how a curve looks. The variant picks its dashes or marker, so that colour is not the only difference.
type style struct {
	color                color.NRGBA
	line, points, shaded bool
	thin                 bool
	variant              int
}

const bandOpacity = 0.25

func (s style) lineStyle() draw.LineStyle {
	width := vg.Length(1.5)
	if s.thin {
		width = 0.9
	}
	return draw.LineStyle{Color: s.color, Width: width, Dashes: [][]vg.Length{nil, {5, 2.5}, {1.5, 2}, {6, 2, 1.5, 2}}[s.variant%4]}
}

// drawMarkers draws circles, squares, triangles or diamonds.
func (s style) drawMarkers(c *draw.Canvas, at []vg.Point, radius vg.Length) {
	shape := []struct {
		corners    int
		turn, size float64
	}{{12, 0, 1}, {4, 0.125, 1.25}, {3, 0.25, 1.45}, {4, 0, 1.3}}[s.variant%4]
	var path vg.Path
	for _, p := range at {
		for k := range shape.corners {
			sin, cos := math.Sincos(2 * math.Pi * (shape.turn + float64(k)/float64(shape.corners)))
			corner := p.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius * vg.Length(shape.size)))
			if k == 0 {
				path.Move(corner)
			} else {
				path.Line(corner)
			}
		}
		path.Close()
	}
	if len(path) == 0 {
		return
	} else if s.line {
		c.SetColor(s.color)
		c.Fill(path)
		return
	}
	c.SetLineStyle(draw.LineStyle{Color: s.color, Width: min(0.9, 0.38*radius)})
	c.Stroke(path)
}

// A curve is a line or a set of points, and perhaps a band.
type curve struct {
	style
	x, y, lo, hi []float64
}

// plot adds a curve, and widens the axes to hold it.
func (c *chart) plot(cv curve) {
	for i, x := range cv.x {
		if c.x.accepts(x) && c.y.accepts(cv.y[i]) && (c.window == nil || c.window.lo <= x && x <= c.window.hi) {
			c.x.include(x)
			c.y.include(cv.y[i])
			if cv.lo != nil {
				c.y.include(cv.lo[i])
				c.y.include(cv.hi[i])
			}
		}
	}
	c.curves = append(c.curves, cv)
}

// stretches returns the positions of the runs of points that the axes can show.
func (cv curve) stretches(l *layout, y []float64) (all [][]vg.Point) {
	var stretch []vg.Point
	for i, x := range cv.x {
		ok := l.x.accepts(x) && l.y.accepts(y[i])
		if ok {
			stretch = append(stretch, l.at(x, y[i]))
		}
		if (!ok || i == len(cv.x)-1) && stretch != nil {
			all, stretch = append(all, stretch), nil
		}
	}
	return all
}

func (cv curve) draw(c *draw.Canvas, l *layout) {
	var marked []vg.Point
	seen := map[[2]int]bool{}
	for _, stretch := range cv.stretches(l, cv.y) {
		if cv.line {
			c.StrokeLines(cv.lineStyle(), c.ClipLinesXY(thinOut(stretch))...)
		}
		for i := 0; i < len(stretch) && (cv.points || len(stretch) == 1); i++ {
			p := stretch[i]
			if spot := [2]int{int(p.X), int(p.Y)}; c.Contains(p) && !seen[spot] {
				marked, seen[spot] = append(marked, p), true
			}
		}
	}
	radius := vg.Length(2.4)
	if len(marked) > 80 || !cv.points {
		radius = 1.5
	}
	cv.drawMarkers(c, marked, radius)
}

// thinOut keeps the first, lowest, highest and last of the points that follow one another within a third of a point in x.
func thinOut(points []vg.Point) (kept []vg.Point) {
	for from := 0; from < len(points); {
		to, low, high := from, from, from
		for ; to < len(points) && int(3*points[to].X) == int(3*points[from].X); to++ {
			if points[to].Y < points[low].Y {
				low = to
			} else if points[to].Y > points[high].Y {
				high = to
			}
		}
		for _, i := range slices.Compact([]int{from, min(low, high), max(low, high), to - 1}) {
			kept = append(kept, points[i])
		}
		from = to
	}
	return kept
}

func (cv curve) drawBand(c *draw.Canvas, l *layout) {
	var lower, upper []vg.Point
	for i := range cv.lo {
		lo := cv.lo[i]
		if l.y.log && lo <= 0 {
			lo = l.y.lo
		}
		if l.x.accepts(cv.x[i]) && l.y.accepts(lo) && l.y.accepts(cv.hi[i]) {
			lower, upper = append(lower, l.at(cv.x[i], lo)), append(upper, l.at(cv.x[i], cv.hi[i]))
		}
	}
	slices.Reverse(upper)
	if len(lower) > 1 {
		c.FillPolygon(faded(cv.color, bandOpacity), c.ClipPolygonXY(append(thinOut(lower), thinOut(upper)...)))
	}
}
