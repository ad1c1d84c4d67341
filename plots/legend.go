package plots

import (
	"fmt"
	"image"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

type entry struct {
	style
	text string
}

type legend []entry

const swatchWidth vg.Length = 20

const mostEntries = 16

// add appends an entry, unless it has no text or is there already.
func (l *legend) add(text string, s style) {
	if text == "" || len(*l) > mostEntries {
		return
	}
	for _, e := range *l {
		if e.text == text && e.style == s {
			return
		}
	}
	if len(*l) == mostEntries {
		text, s = firstShown(mostEntries), style{}
	}
	*l = append(*l, entry{s, text})
}

func firstShown(n int) string { return fmt.Sprintf("(first %d shown)", n) }

// within is like rows, but leaves out the entries for which the height has no room.
func (l legend) within(width, height vg.Length) []legend {
	rows := l.rows(width)
	for n := len(l) - 2; n > 0 && lineHeight*vg.Length(len(rows)) > height; n-- {
		rows = append(l[:n:n], entry{text: firstShown(n)}).rows(width)
	}
	return rows
}

func (e entry) short() string { return fit(e.text, tickSize, 170) }

func (e entry) width() vg.Length { return swatchWidth + 5 + textWidth(e.short(), tickSize) + 10 }

func (l legend) width() (width vg.Length) {
	for _, e := range l {
		width = max(width, e.width())
	}
	return width
}

// rows breaks the legend into lines no wider than width, but for an entry alone.
func (l legend) rows(width vg.Length) (rows []legend) {
	var used vg.Length
	for _, e := range l {
		if used += e.width(); len(rows) == 0 || used > width {
			rows, used = append(rows, nil), e.width()
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], e)
	}
	return rows
}

func drawLegend(c *draw.Canvas, rows []legend, corner vg.Point) {
	for i, row := range rows {
		at := vg.Point{X: corner.X, Y: corner.Y - lineHeight*(vg.Length(i)+0.5)}
		for _, e := range row {
			if e.shaded {
				c.SetColor(faded(e.color, bandOpacity))
				c.Fill(vg.Rectangle{Min: vg.Point{X: at.X, Y: at.Y - 4}, Max: vg.Point{X: at.X + swatchWidth, Y: at.Y + 4}}.Path())
			}
			if e.line {
				c.StrokeLine2(e.lineStyle(), at.X, at.Y, at.X+swatchWidth, at.Y)
			}
			if e.points {
				e.drawMarkers(c, []vg.Point{{X: at.X + swatchWidth/2, Y: at.Y}}, 2.4)
			}
			write(c, e.short(), tickSize, vg.Point{X: at.X + swatchWidth + 5, Y: at.Y}, alignLeft, false)
			at.X += e.width()
		}
	}
}

// A colorBar is a colour scale, drawn to the right of the panel.
type colorBar struct {
	axis
	colors ramp
	data   span // A pointed end shows that the data goes beyond the scale.
}

func (b *colorBar) draw(c *draw.Canvas, l *layout) {
	box := vg.Rectangle{Min: vg.Point{X: c.Max.X + 10, Y: c.Min.Y}, Max: vg.Point{X: c.Max.X + 10 + barWidth, Y: c.Max.Y}}
	strip := image.NewNRGBA(image.Rect(0, 0, 32, 512))
	for y := range 512 {
		for x := range 32 {
			strip.SetNRGBA(x, y, b.colors.at(1-float64(y)/511))
		}
	}
	c.DrawImage(box, strip)
	c.SetLineStyle(frameStyle)
	c.Stroke(box.Path())
	point := func(y, height vg.Length, fraction float64) {
		outline := []vg.Point{{X: box.Min.X, Y: y}, {X: box.Min.X + barWidth/2, Y: y + height}, {X: box.Max.X, Y: y}}
		c.FillPolygon(b.colors.at(fraction), outline)
		c.StrokeLines(frameStyle, outline)
	}
	if b.data.hi > l.bar.hi {
		point(box.Max.Y, 7, 1)
	}
	if b.data.lo < l.bar.lo {
		point(box.Min.Y, -7, 0)
	}
	for _, t := range l.bar.marks {
		c.StrokeLine2(frameStyle, box.Max.X, c.Y(t.at), box.Max.X+t.length(), c.Y(t.at))
		write(c, t.text, tickSize, vg.Point{X: box.Max.X + tickLength + 3, Y: c.Y(t.at)}, alignLeft, false)
	}
	write(c, fit(l.bar.caption, labelSize, l.height), labelSize, vg.Point{X: c.Max.X + l.barSpace() - lineHeight/2, Y: c.Center().Y}, alignCentre, true)
}
