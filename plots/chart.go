package plots

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A chart is what a figure comes to once its tables have been read.
type chart struct {
	title         string
	x, y          axis
	window        *span // If set, y is fitted to the curves within this range of x.
	curves        []curve
	legend        legend
	raster        *raster
	bar           *colorBar
	equal         bool   // A unit of x is as long as a unit of y.
	message       string // Shown in place of data.
	width, height vg.Length
}

// describe stands in for the picture where there is none.
func (c *chart) describe() string {
	text := fmt.Sprintf("%s against %s", c.y.name, c.x.name)
	if c.raster != nil {
		text = fmt.Sprintf("%s by %s and %s", c.bar.name, c.x.name, c.y.name)
	}
	if c.message != "" {
		text = c.message
	}
	if c.title != "" {
		text = c.title + ": " + text
	}
	return "[Figure: " + text + "]"
}

// A scale is an axis ready to draw.
type scale struct {
	axis
	marks   []tick
	caption string
}

func newScale(a axis, length, perLabel vg.Length) scale {
	s := scale{axis: a.framed()}
	for room := math.Min(float64(length/perLabel), 8); ; room++ {
		s.marks, s.caption = s.ticks(room)
		if room > 5 || countFunc(s.marks, func(t tick) bool { return t.text != "" }) >= 3 {
			break
		}
	}
	return s
}

func (s *scale) widest() (width vg.Length) {
	for _, t := range s.marks {
		width = max(width, textWidth(t.text, tickSize))
	}
	return width
}

// A layout says where the parts of a chart go.
type layout struct {
	width, height vg.Length
	panel         vg.Rectangle
	x, y, bar     scale
	legend        []legend // By row.
	legendAbove   bool
}

const (
	margin     vg.Length = 6
	tickLength vg.Length = 3.5
	lineHeight vg.Length = 13
	barWidth   vg.Length = 10
)

// layout puts the legend and the colour bar outside the panel. Unless the chart has a size, it grows to hold them.
func (c *chart) layout() layout {
	var l layout
	if c.message != "" {
		l.width, l.height = max(c.width, textWidth(c.message, labelSize)+8*margin), max(c.height, 60)
		return l
	}
	panel, aspect := vg.Point{X: 330, Y: 215}, vg.Length(0)
	if c.equal {
		x, y := c.x.framed(), c.y.framed()
		aspect = vg.Length(min(max((y.hi-y.lo)/(x.hi-x.lo), 0.02), 50))
		panel = vg.Point{X: 460, Y: 290}
	}
	l.legendAbove = c.width > 0 && c.legend.width() > 0.25*c.width
	for pass := range 3 { // The ticks depend on the panel's size, and that on their texts.
		if c.equal {
			panel = vg.Point{X: min(panel.X, panel.Y/aspect), Y: min(panel.Y, panel.X*aspect)}
		}
		l.x, l.y = newScale(c.x, panel.X, 40), newScale(c.y, panel.Y, 26)
		if widest := l.x.widest(); widest > 32 {
			l.x = newScale(c.x, panel.X, widest+12)
		}
		left, bottom := margin+lineHeight+4+l.y.widest()+tickLength+3, margin+2*lineHeight+tickLength+4
		right, top := margin+l.x.widest()/2, margin+4
		if c.title != "" {
			top += lineHeight + 3
		}
		if c.bar != nil {
			l.bar = newScale(c.bar.axis, panel.Y, 24)
			right = margin + l.barSpace()
		}
		if beside := right; l.legendAbove {
			l.legend = c.legend.within(panel.X, max(0.4*c.height, 3*lineHeight))
			top += lineHeight * vg.Length(len(l.legend))
		} else if c.height > 0 {
			l.legend = c.legend.within(0, min(c.height-top, panel.Y+bottom))
			for _, row := range l.legend {
				right = max(right, beside+row.width())
			}
		} else {
			l.legend = c.legend.rows(0)
			right += c.legend.width()
			bottom += max(0, lineHeight*vg.Length(len(c.legend))-panel.Y-bottom)
		}
		// Upright captions may be longer than a low panel.
		spill := max(0, (max(textWidth(l.y.caption, labelSize), textWidth(l.bar.caption, labelSize))-panel.Y)/2+2)
		top, bottom = max(top, min(spill, 60)), max(bottom, min(spill, 60))
		l.panel = vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: left + panel.X, Y: bottom + panel.Y}}
		l.width, l.height = left+panel.X+right, bottom+panel.Y+top
		if c.width > 0 {
			l.width, l.height = c.width, c.height
			if pass < 2 {
				panel = vg.Point{X: max(c.width-left-right, 20), Y: max(c.height-bottom-top, 20)}
			}
		}
	}
	return l
}

func (l *layout) barSpace() vg.Length {
	return 10 + barWidth + tickLength + 3 + l.bar.widest() + 4 + lineHeight
}

// at gives the position of a data point. Far-off ones are drawn in, to keep the arithmetic of clipping finite.
func (l *layout) at(x, y float64) vg.Point {
	near := func(f float64) vg.Length { return vg.Length(min(max(f, -1e6), 1e6)) }
	size := l.panel.Size()
	return l.panel.Min.Add(vg.Point{X: near(l.x.fraction(x)) * size.X, Y: near(l.y.fraction(y)) * size.Y})
}

var frameStyle = draw.LineStyle{Color: ink, Width: 0.7}

func (c *chart) draw(canvas vg.Canvas, l layout, dpi float64) {
	canvas.SetColor(paper)
	canvas.Fill(vg.Rectangle{Max: vg.Point{X: l.width, Y: l.height}}.Path())
	if c.message != "" {
		write(canvas, c.message, labelSize, vg.Point{X: l.width / 2, Y: l.height / 2}, alignCentre, false)
		return
	}
	panel := &draw.Canvas{Canvas: canvas, Rectangle: l.panel}
	if c.raster != nil {
		c.raster.draw(panel, &l, c.bar, dpi)
	} else {
		drawGrid(panel, &l)
	}
	for _, cv := range c.curves {
		cv.drawBand(panel, &l)
	}
	for _, points := range []bool{true, false} { // Lines lie over points.
		for _, cv := range c.curves {
			if cv.points == points {
				cv.draw(panel, &l)
			}
		}
	}
	drawAxes(panel, &l)
	corner := vg.Point{X: panel.Max.X, Y: panel.Max.Y}
	if c.bar != nil {
		c.bar.draw(panel, &l)
		corner.X += l.barSpace()
	}
	if l.legendAbove {
		corner.Y += lineHeight * vg.Length(len(l.legend))
		drawLegend(panel, l.legend, vg.Point{X: panel.Min.X, Y: corner.Y + 2})
	} else {
		drawLegend(panel, l.legend, vg.Point{X: corner.X + 10, Y: corner.Y})
	}
	write(canvas, fit(c.title, titleSize, l.width-panel.Min.X-2), titleSize, vg.Point{X: panel.Min.X, Y: corner.Y + 11}, alignLeft, false)
}

func drawGrid(c *draw.Canvas, l *layout) {
	style := draw.LineStyle{Color: gridInk, Width: 0.5}
	for _, t := range l.x.marks {
		if t.text != "" {
			c.StrokeLine2(style, c.X(t.at), c.Min.Y, c.X(t.at), c.Max.Y)
		}
	}
	for _, t := range l.y.marks {
		if t.text != "" {
			c.StrokeLine2(style, c.Min.X, c.Y(t.at), c.Max.X, c.Y(t.at))
		}
	}
}

func (t tick) length() vg.Length {
	if t.text == "" {
		return 0.55 * tickLength
	}
	return tickLength
}

func drawAxes(c *draw.Canvas, l *layout) {
	c.SetLineStyle(frameStyle)
	c.Stroke(c.Path())
	for _, t := range l.x.marks {
		c.StrokeLine2(frameStyle, c.X(t.at), c.Min.Y, c.X(t.at), c.Min.Y-t.length())
		write(c, t.text, tickSize, vg.Point{X: c.X(t.at), Y: c.Min.Y - tickLength - 7.5}, alignCentre, false)
	}
	for _, t := range l.y.marks {
		c.StrokeLine2(frameStyle, c.Min.X, c.Y(t.at), c.Min.X-t.length(), c.Y(t.at))
		write(c, t.text, tickSize, vg.Point{X: c.Min.X - tickLength - 3, Y: c.Y(t.at)}, alignRight, false)
	}
	write(c, fit(l.x.caption, labelSize, l.width), labelSize, vg.Point{X: c.Center().X, Y: c.Min.Y - tickLength - 10 - lineHeight}, alignCentre, false)
	write(c, fit(l.y.caption, labelSize, l.height), labelSize, vg.Point{X: margin + lineHeight/2, Y: c.Center().Y}, alignCentre, true)
}
