package plots

import (
	"errors"
	"fmt"
	"image/gif"
	"io"
	"slices"
)

// Animate plays figures one after another, ten a second, on shared axes and one colour scale.
// Show it, or save it as GIF.
func Animate(frames ...*Figure) *Figure {
	if len(frames) == 0 {
		return &Figure{err: errors.New("an animation needs at least one figure")}
	}
	return &Figure{frames: slices.Clone(frames)}
}

func (f *Figure) animationCharts() (charts []*chart, err error) {
	for _, frame := range f.frames {
		some, err := frame.charts()
		if err != nil {
			return nil, err
		}
		charts = append(charts, some...)
	}
	x, y, colors := emptySpan(), emptySpan(), emptySpan()
	var model *chart // The last frame with data.
	for _, c := range charts {
		if c.message != "" {
			continue
		}
		if model = c; c.bar != nil {
			colors = colors.union(c.bar.span)
		}
		x, y = x.union(c.x.span), y.union(c.y.span)
	}
	if model == nil {
		return charts[:1], nil
	}
	for _, c := range charts {
		c.x.span, c.y.span, c.message = x, y, ""
		if c.bar != nil && model.bar != nil {
			if c.bar.span, c.bar.colors = colors, model.bar.colors; model.bar.colors[0] == diverging[0] {
				c.bar.span = span{min(colors.lo, -colors.hi), max(colors.hi, -colors.lo)}
			}
		}
		if err := f.apply(c); err != nil {
			return nil, fmt.Errorf("plots: %w", err)
		}
	}
	l := model.layout()
	for _, c := range charts {
		c.width, c.height = l.width, l.height
	}
	return charts, nil
}

func (s span) union(other span) span { return span{min(s.lo, other.lo), max(s.hi, other.hi)} }

func writeGIF(w io.Writer, charts []*chart) error {
	var film gif.GIF
	for _, c := range charts {
		film.Image, film.Delay = append(film.Image, c.paletted(animationDPI)), append(film.Delay, 10)
	}
	return gif.EncodeAll(w, &film)
}
