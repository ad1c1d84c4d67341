package plots

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/motes/motes/internal/table"
)

// A cell is a rectangle of one value. Where cells overlap, the higher level shows.
type cell struct {
	x0, x1, y0, y1, value float64
	level                 int
}

// cells visits every cell of a map.
type cells func(visit func(cell))

// A raster is a map of coloured cells, drawn as an image however many there are.
type raster struct {
	each       cells
	background color.NRGBA
	ux, uy     cells // For streamlines, or nil.
	finest     float64
}

// cover fits the axes to the raster, and gives the chart a colour bar. A robust scale
// leaves out the far tails, so that a few cells at a wall do not wash out the rest.
func (c *chart) cover(q quantity, log, robust bool) {
	c.bar = &colorBar{axis: newAxis(q, log), colors: sequential, data: emptySpan()}
	c.x.tight, c.y.tight, c.bar.tight = true, true, true
	var sample []float64
	seen, stride := 0, 1
	c.raster.each(func(k cell) {
		c.x.include(k.x0)
		c.x.include(k.x1)
		c.y.include(k.y0)
		c.y.include(k.y1)
		if !finite(k.value) {
			return
		}
		c.bar.include(k.value)
		c.bar.data.include(k.value)
		if seen--; seen > 0 {
			return
		}
		if sample, seen = append(sample, k.value), stride; len(sample) == 1<<16 { // Keep every third.
			for i := range len(sample) / 3 {
				sample[i] = sample[3*i]
			}
			sample, stride = sample[:len(sample)/3], 3*stride
		}
	})
	if log {
		c.bar.lo = max(c.bar.lo, 1e-4*c.bar.hi)
	}
	if !robust || log || len(sample) == 0 {
		return
	}
	slices.Sort(sample)
	if bulk := (span{table.Quantile(sample, 0.01), table.Quantile(sample, 0.99)}); bulk.lo < bulk.hi && 2*(bulk.hi-bulk.lo) < c.bar.hi-c.bar.lo {
		c.bar.span = bulk
	}
	if reach := max(-c.bar.lo, c.bar.hi); min(-c.bar.lo, c.bar.hi) > 0.15*reach {
		c.bar.span, c.bar.colors = span{-reach, reach}, diverging
	}
}

// A grid holds the mean of the cells at each pixel, from the bottom row up. It is NaN where there is none.
type grid struct {
	nx, ny int
	values []float64
	levels []int
}

// pixels gives the pixels whose centres lie between two values, or else the one that holds their middle.
func pixels(a *axis, lo, hi float64, n int) (from, to int) {
	lo, hi = a.fraction(lo)*float64(n), a.fraction(hi)*float64(n)
	if a.log && !(lo > 0) {
		lo = 0
	}
	if !(hi > 0 && lo < float64(n)) {
		return 0, 0
	}
	const half = 0.50037 // Not a round number, on which rounding would open seams between cells.
	if from, to = int(max(lo, 0)+half), int(min(hi, float64(n))+half); from >= to {
		from = min(max(int((lo+hi)/2), 0), n-1)
		return from, from + 1
	}
	return from, to
}

func (each cells) resample(x, y *axis, nx, ny int) grid {
	g, counts := grid{nx, ny, make([]float64, nx*ny), make([]int, nx*ny)}, make([]int32, nx*ny)
	each(func(k cell) {
		if !finite(k.value) {
			return
		}
		left, right := pixels(x, k.x0, k.x1, nx)
		bottom, top := pixels(y, k.y0, k.y1, ny)
		for row := bottom; row < top; row++ {
			for i := row*nx + left; i < row*nx+right; i++ {
				if counts[i] == 0 || k.level > g.levels[i] {
					g.values[i], g.levels[i], counts[i] = k.value, k.level, 1
				} else if k.level == g.levels[i] {
					g.values[i] += k.value
					counts[i]++
				}
			}
		}
	})
	for i, n := range counts {
		g.values[i] /= float64(n)
	}
	return g
}

func (r *raster) draw(c *draw.Canvas, l *layout, bar *colorBar, dpi float64) {
	dots := func(length vg.Length) int { return min(max(1, int(length.Dots(dpi))), 3000) }
	g := r.each.resample(&l.x.axis, &l.y.axis, dots(c.Size().X), dots(c.Size().Y))
	img, outline := image.NewNRGBA(image.Rect(0, 0, g.nx, g.ny)), max(1, int(dpi/110))
	// differs reports whether pixel j lies across the edge of a patch from pixel i.
	differs := func(i, j int) bool {
		return j < len(g.values) && !math.IsNaN(g.values[j]) && g.levels[j] != g.levels[i]
	}
	for i, v := range g.values {
		x, shade := i%g.nx, r.background
		if !math.IsNaN(v) {
			if shade = bar.colors.at(l.bar.fraction(v)); x+outline < g.nx && differs(i, i+outline) || differs(i, i+outline*g.nx) {
				shade = ink
			}
		}
		img.SetNRGBA(x, g.ny-1-i/g.nx, shade)
	}
	c.DrawImage(c.Rectangle, img)
	if r.ux != nil {
		shade := paper
		if bar.colors[0] == diverging[0] {
			shade = ink
		}
		r.drawStreamlines(c, l, faded(shade, 0.75))
	}
}
