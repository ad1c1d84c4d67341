// Package plots draws Arrow tables: size distributions, time series, heat maps and flow fields.
//
// A [Figure] carries its own error, so that calls nest and chain:
//
//	plots.Show(plots.SizeDistribution(model, scans).Title("After three hours"))
//
// Axes are labelled from column names and units. Colours are safe for colour-blind readers.
package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"gonum.org/v1/plot/vg"
)

// A Figure is a description of a plot, drawn by [Show] or [Figure.Save].
// Its methods return a changed copy. Those that do not apply to a kind of figure have no effect on it.
type Figure struct {
	build  func(f *Figure) (*chart, error)
	layers []layer
	frames []*Figure
	err    error

	title, xLabel, yLabel      string
	labels                     []string
	xRange, yRange, colorRange *span
	logX, logY, logColor       bool
	width, height              vg.Length

	by          string
	band        []string
	quantiles   *span
	times       []float64
	moment      moment
	perDecade   int
	streamlines bool
}

// A layer is a table to draw, as lines or as points.
type layer struct {
	arrow.Record
	points bool
}

func newFigure(build func(*Figure) (*chart, error), tables ...arrow.Record) *Figure {
	return (&Figure{build: build}).With(tables...)
}

func (f *Figure) edit(change func(g *Figure) error) *Figure {
	var g Figure
	if f != nil {
		g = *f
	}
	if err := change(&g); g.err == nil {
		g.err = err
	}
	return &g
}

func (f *Figure) set(change func(g *Figure)) *Figure {
	return f.edit(func(g *Figure) error { change(g); return nil })
}

func (f *Figure) add(tables []arrow.Record, points bool) *Figure {
	return f.edit(func(g *Figure) error {
		for _, t := range tables {
			if t == nil {
				return errors.New("a table is nil; check the error of the call that made it")
			}
			g.layers = append(slices.Clip(g.layers), layer{t, points || t.Schema().HasField("scan")})
		}
		return nil
	})
}

// With draws more tables on the same axes. Measured scans are points, and other tables lines.
func (f *Figure) With(tables ...arrow.Record) *Figure { return f.add(tables, false) }

// Points draws more tables on the same axes, as points.
func (f *Figure) Points(tables ...arrow.Record) *Figure { return f.add(tables, true) }

// Title puts a title above the figure.
func (f *Figure) Title(text string) *Figure { return f.set(func(g *Figure) { g.title = text }) }

// Labels names the tables in the legend or, with one table, its columns.
func (f *Figure) Labels(names ...string) *Figure {
	return f.set(func(g *Figure) { g.labels = slices.Clone(names) })
}

// XLabel names the quantity on the x axis. Its unit is added.
func (f *Figure) XLabel(text string) *Figure { return f.set(func(g *Figure) { g.xLabel = text }) }

// YLabel names the quantity on the y axis. Its unit is added.
func (f *Figure) YLabel(text string) *Figure { return f.set(func(g *Figure) { g.yLabel = text }) }

// LogX makes the x axis logarithmic. Values that are not positive are left out.
func (f *Figure) LogX() *Figure { return f.set(func(g *Figure) { g.logX = true }) }

// LogY makes the y axis logarithmic. Values that are not positive are left out.
func (f *Figure) LogY() *Figure { return f.set(func(g *Figure) { g.logY = true }) }

// LogColor makes the colour scale logarithmic.
func (f *Figure) LogColor() *Figure { return f.set(func(g *Figure) { g.logColor = true }) }

// XRange sets the ends of the x axis, in the column's own unit.
func (f *Figure) XRange(lo, hi float64) *Figure {
	return f.edit(func(g *Figure) (err error) { g.xRange, err = newSpan("XRange", lo, hi); return err })
}

// YRange sets the ends of the y axis, in the column's own unit.
func (f *Figure) YRange(lo, hi float64) *Figure {
	return f.edit(func(g *Figure) (err error) { g.yRange, err = newSpan("YRange", lo, hi); return err })
}

// ColorRange sets the ends of the colour scale, in the column's own unit.
func (f *Figure) ColorRange(lo, hi float64) *Figure {
	return f.edit(func(g *Figure) (err error) { g.colorRange, err = newSpan("ColorRange", lo, hi); return err })
}

// Size sets the width and height of the whole figure in centimetres. Text keeps its size.
func (f *Figure) Size(width, height float64) *Figure {
	return f.edit(func(g *Figure) error {
		if !(width >= 4 && width <= 60 && height >= 3 && height <= 60) {
			return fmt.Errorf("the size is %g × %g, want centimetres from 4 × 3 to 60 × 60", width, height)
		}
		g.width, g.height = vg.Length(width)*vg.Centimeter, vg.Length(height)*vg.Centimeter
		return nil
	})
}

// By draws a curve for each value of a column, such as "box" or "species".
func (f *Figure) By(column string) *Figure { return f.set(func(g *Figure) { g.by = column }) }

// Band shades between two columns, behind the curves of [Lines] or [TimeSeries].
func (f *Figure) Band(lo, hi string) *Figure {
	return f.set(func(g *Figure) { g.band = []string{lo, hi} })
}

// Quantiles draws, for [Lines] or [TimeSeries], the median of the rows that share an x,
// and shades between two quantiles of them, such as 0.05 and 0.95.
func (f *Figure) Quantiles(lo, hi float64) *Figure {
	return f.edit(func(g *Figure) error {
		if g.quantiles = (&span{lo, hi}); !(0 <= lo && lo < hi && hi <= 1) {
			return fmt.Errorf("the quantiles are %g and %g, want rising fractions such as 0.05 and 0.95", lo, hi)
		}
		return nil
	})
}

// At picks the times [s] of a [SizeDistribution]. Each table gives its nearest.
func (f *Figure) At(seconds ...float64) *Figure {
	return f.edit(func(g *Figure) error {
		if g.times = slices.Clone(seconds); slices.ContainsFunc(seconds, func(t float64) bool { return !finite(t) }) {
			return fmt.Errorf("the times are %v, want finite seconds", seconds)
		}
		return nil
	})
}

// Bins merges the bins of a [SizeDistribution] or [HeatMap] until about so many
// are left in a decade, which evens out counting noise and keeps the total.
func (f *Figure) Bins(perDecade int) *Figure {
	return f.edit(func(g *Figure) error {
		if g.perDecade = perDecade; perDecade < 1 {
			return fmt.Errorf("the bins per decade are %d, want 1 or more, such as 32", perDecade)
		}
		return nil
	})
}

// Surface weights a [SizeDistribution] or [HeatMap] by surface area.
func (f *Figure) Surface() *Figure { return f.set(func(g *Figure) { g.moment = surfaceMoment }) }

// Volume weights a [SizeDistribution] or [HeatMap] by volume.
func (f *Figure) Volume() *Figure { return f.set(func(g *Figure) { g.moment = volumeMoment }) }

// Mass weights a [SizeDistribution] or [HeatMap] by mass. The tables must hold masses, which scans do not.
func (f *Figure) Mass() *Figure { return f.set(func(g *Figure) { g.moment = massMoment }) }

// Streamlines draws the flow of the columns ux and uy over a [Field].
func (f *Figure) Streamlines() *Figure { return f.set(func(g *Figure) { g.streamlines = true }) }

// Err reports why the figure cannot be drawn. Data that is empty or all zero is no error: the figure says so.
func (f *Figure) Err() error {
	_, err := f.charts()
	return err
}

// charts works out what to draw: one chart, or one for each frame of an animation.
func (f *Figure) charts() ([]*chart, error) {
	switch {
	case f != nil && f.err != nil:
		return nil, fmt.Errorf("plots: %w", f.err)
	case f != nil && f.frames != nil:
		return f.animationCharts()
	case f == nil || f.build == nil || len(f.layers) == 0:
		return nil, errors.New("plots: the figure has no table to draw")
	}
	c, err := f.build(f)
	if err == nil {
		err = f.apply(c)
	}
	if err != nil {
		return nil, fmt.Errorf("plots: %w", err)
	}
	return []*chart{c}, nil
}

// apply gives a chart the settings that all kinds of figure share.
func (f *Figure) apply(c *chart) error {
	c.title = cmp.Or(f.title, c.title)
	c.x.name, c.y.name = cmp.Or(f.xLabel, c.x.name), cmp.Or(f.yLabel, c.y.name)
	c.width, c.height = cmp.Or(f.width, c.width), cmp.Or(f.height, c.height)
	err := errors.Join(c.x.fix(f.xRange), c.y.fix(f.yRange))
	if c.bar != nil {
		err = errors.Join(err, c.bar.fix(f.colorRange))
	}
	if c.raster != nil && f.colorRange != nil { // White must mean zero.
		if c.bar.colors = sequential; c.bar.lo == -c.bar.hi {
			c.bar.colors = diverging
		}
	}
	return err
}

// A span is a range of values.
type span struct{ lo, hi float64 }

func newSpan(what string, lo, hi float64) (*span, error) {
	if !(lo < hi) || !finite(hi-lo) {
		return nil, fmt.Errorf("%s is %g to %g, want two finite numbers, the lower first", what, lo, hi)
	}
	return &span{lo, hi}, nil
}

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s span) empty() bool { return s.lo > s.hi }

func (s *span) include(x float64) {
	if x < s.lo {
		s.lo = x
	}
	if x > s.hi {
		s.hi = x
	}
}

// finite reports whether x is a number that an axis has room for.
func finite(x float64) bool { return math.Abs(x) <= 1e300 }
