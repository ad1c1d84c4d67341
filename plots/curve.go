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
		if c.window != nil && cv.line && i > 0 {
			c.includeCrossing(c.window.lo, span{cv.x[i-1], x}, span{cv.y[i-1], cv.y[i]})
			c.includeCrossing(c.window.hi, span{cv.x[i-1], x}, span{cv.y[i-1], cv.y[i]})
		}
	}
	c.curves = append(c.curves, cv)
}

// includeCrossing widens y to hold the place where a segment crosses an edge in x.
func (c *chart) includeCrossing(edge float64, x, y span) {
	along := axis{span: x, log: c.x.log}
	if f := along.fraction(edge); f > 0 && f < 1 && c.y.log && y.lo > 0 {
		c.y.include(y.lo * math.Pow(y.hi/y.lo, f))
	} else if f > 0 && f < 1 && !c.y.log {
		c.y.include(y.lo + f*(y.hi-y.lo))
	}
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

// drawBand shades each run of values that the axes can show. One alone is a bar.
func (cv curve) drawBand(c *draw.Canvas, l *layout) {
	var lower, upper []vg.Point
	for i, lo := range cv.lo {
		if l.y.log && lo <= 0 {
			lo = l.y.lo
		}
		ok := l.x.accepts(cv.x[i]) && l.y.accepts(lo) && l.y.accepts(cv.hi[i])
		if ok {
			lower, upper = append(lower, l.at(cv.x[i], lo)), append(upper, l.at(cv.x[i], cv.hi[i]))
		}
		if lower == nil || ok && i < len(cv.lo)-1 {
			continue
		}
		if half := (vg.Point{X: 3}); len(lower) == 1 {
			lower, upper = []vg.Point{lower[0].Sub(half), lower[0].Add(half)}, []vg.Point{upper[0].Sub(half), upper[0].Add(half)}
		}
		slices.Reverse(upper)
		c.FillPolygon(faded(cv.color, bandOpacity), c.ClipPolygonXY(append(thinOut(lower), thinOut(upper)...)))
		lower, upper = nil, nil
	}
}
