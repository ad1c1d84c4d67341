package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
)

// Field maps a column of a table that has a row for each cell, with its centre in x and y (or x_m
// and y_m). Null cells are left grey, and signed data gets a scale centred on zero. With a column
// level, and optionally the cell size dx (or dx_m), refined levels are drawn as one field with their
// patches outlined. The column "speed" is worked out from ux and uy if the table lacks it.
func Field(t arrow.Record, column string) *Figure {
	return newFigure(func(f *Figure) (*chart, error) { return f.fieldChart(column) }, t)
}

func (f *Figure) fieldChart(column string) (*chart, error) {
	t := f.layers[0].Record
	r, name := newReader(t), func(stem, unit string) string { return cmp.Or(firstColumn(t, stem+unit), stem) }
	xName, yName, uxName := name("x", "_m"), name("y", "_m"), name("ux", "_m_s")
	m := mesh{x: r.floats(xName), y: r.floats(yName), dx: r.optional("dx_m", "dx"), dy: r.optional("dy_m", "dy", "dx_m", "dx"), level: r.optional("level")}
	derived := column == "speed" && !table.Has(t, column)
	var values, ux, uy []float64
	if f.streamlines || derived {
		ux, uy = r.floats(uxName), r.floats(name("uy", "_m_s"))
	}
	if !derived {
		values = r.floats(column)
	}
	if r.err != nil {
		return nil, r.err
	}
	q := quantityOf(t, column)
	if derived {
		q, values = quantity{"Speed", quantityOf(t, uxName).unit}, make([]float64, len(ux))
		for i := range values {
			values[i] = math.Hypot(ux[i], uy[i])
		}
	}
	finest, err := m.measure()
	if err != nil {
		return nil, err
	}
	c := &chart{x: newAxis(quantityOf(t, xName), false), y: newAxis(quantityOf(t, yName), false), equal: true}
	c.raster = &raster{each: m.cells(values), background: blank, finest: finest}
	if f.streamlines {
		c.raster.ux, c.raster.uy = m.cells(ux), m.cells(uy)
	}
	c.cover(q, f.logColor, true)
	c.x.largest = max(-c.x.lo, c.x.hi, -c.y.lo, c.y.hi)
	c.y.largest = c.x.largest
	if c.bar.empty() {
		c.message = fmt.Sprintf("Nothing to plot: %s has no %svalues.", column, map[bool]string{true: "positive "}[f.logColor])
	} else if c.bar.data == (span{}) {
		c.message = fmt.Sprintf("Nothing to plot: %s is zero everywhere.", column)
	}
	return c, nil
}

// A mesh is the cells of a field. All but x and y may be nil.
type mesh struct {
	x, y, dx, dy, level []float64
	spacing             [32][2]float64      // Of each level, in x and y.
	edges               [2]map[float64]span // Of a stretched grid, by centre.
}

func (m *mesh) levelOf(i int) int {
	if m.level == nil {
		return 0
	}
	return int(m.level[i])
}

// measure finds the spacing of each level, from the least steps between its rows, and returns the smallest cell size.
func (m *mesh) measure() (finest float64, err error) {
	var last [len(m.spacing)]int
	finest = math.Inf(1)
	for i := range m.x {
		if m.level != nil && !(m.level[i] >= 0 && m.level[i] < float64(len(last))) {
			return 0, fmt.Errorf("level is %g in row %d, want 0 to %d", m.level[i], i, len(last)-1)
		} else if m.dx != nil && m.dx[i] > 0 {
			finest = min(finest, m.dx[i])
			continue
		}
		level := m.levelOf(i)
		if before := last[level] - 1; before >= 0 {
			for j, step := range [2]float64{math.Abs(m.x[i] - m.x[before]), math.Abs(m.y[i] - m.y[before])} {
				if least := &m.spacing[level][j]; step > 1e-12*(math.Abs(m.x[i])+math.Abs(m.y[i])) && (step < *least || *least == 0) {
					*least, finest = step, min(finest, step)
				}
			}
		}
		last[level] = i + 1
	}
	for level, s := range m.spacing {
		m.spacing[level] = [2]float64{cmp.Or(s[0], s[1], 1), cmp.Or(s[1], s[0], 1)}
	}
	if m.dx == nil && m.level == nil && len(m.x) > 0 {
		m.stretch()
	}
	return finest, nil
}

// stretch puts the edges of cells halfway between their centres, if they form a whole grid with uneven steps.
func (m *mesh) stretch() {
	across := func(centres []float64, step float64) float64 {
		return (slices.Max(centres)-slices.Min(centres))/step + 1
	}
	if !(across(m.x, m.spacing[0][0])*across(m.y, m.spacing[0][1]) > float64(len(m.x))+0.5) {
		return
	}
	xs, ys := slices.Compact(slices.Sorted(slices.Values(m.x))), slices.Compact(slices.Sorted(slices.Values(m.y)))
	if len(xs)*len(ys) != len(m.x) {
		return
	}
	for j, centres := range [2][]float64{xs, ys} {
		m.edges[j] = map[float64]span{}
		for i, at := range centres {
			below, above := at-centres[max(i-1, 0)], centres[min(i+1, len(centres)-1)]-at
			m.edges[j][at] = span{at - cmp.Or(below, above, m.spacing[0][j])/2, at + cmp.Or(above, below, m.spacing[0][j])/2}
		}
	}
}

func (m *mesh) cells(values []float64) cells {
	return func(visit func(cell)) {
		for i, value := range values {
			if m.edges[0] != nil {
				x, y := m.edges[0][m.x[i]], m.edges[1][m.y[i]]
				visit(cell{x.lo, x.hi, y.lo, y.hi, value, 0})
				continue
			}
			level := m.levelOf(i)
			size := m.spacing[level]
			if m.dx != nil && m.dx[i] > 0 {
				size = [2]float64{m.dx[i], m.dy[i]}
			}
			visit(cell{m.x[i] - size[0]/2, m.x[i] + size[0]/2, m.y[i] - size[1]/2, m.y[i] + size[1]/2, value, level})
		}
	}
}
