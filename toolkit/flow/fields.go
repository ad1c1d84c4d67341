package flow

import (
	"fmt"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/lattice"
)

// nullable returns a column of numbers in which the rows that are not valid are null.
func nullable(c table.Column, valid []bool) table.Column {
	if !slices.Contains(valid, false) {
		return c
	}
	b := array.NewFloat64Builder(memory.DefaultAllocator)
	b.AppendValues(c.Array.(*array.Float64).Float64Values(), valid)
	return table.Of(c.Field.Name, c.Unit(), b.NewArray())
}

// Fields downloads the flow and returns [Checkpoint.Fields].
func (s *Simulation) Fields() (arrow.Record, error) {
	c, err := s.Download()
	if err != nil {
		return nil, err
	}
	return c.Fields(), nil
}

// field is the moments of one level's cells, in lattice units.
type field struct {
	*lbm.Level
	sum, ux, uy []float64
}

func (s *Checkpoint) field(level int) field {
	l := s.mesh.Levels[level]
	n, rates := len(l.Kinds), lbm.Rates[float64](&s.mesh.Problem, l)
	f := field{l, make([]float64, n), make([]float64, n), make([]float64, n)}
	for i, kind := range l.Kinds {
		if kind == lbm.Fluid {
			m := rates.Moments(new(s.levels[level].At(i)))
			f.sum[i], f.ux[i], f.uy[i] = m.Sum, m.UX, m.UY
		}
	}
	return f
}

// slope returns the derivative of values along (dx, dy) at a fluid cell: central,
// or one-sided where the level's fluid ends.
func (f field) slope(values []float64, x, y, dx, dy int32) float64 {
	has := func(k int32) bool { return f.IsFluid(x+k*dx, y+k*dy) }
	at := func(k int32) float64 {
		x, y, _ := f.Image(x+k*dx, y+k*dy)
		return values[f.Index(x, y)] / f.Size
	}
	if has(1) && has(-1) {
		return (at(1) - at(-1)) / 2
	}
	for _, k := range [2]int32{1, -1} {
		if has(k) && has(2*k) {
			return float64(k) * (2*at(k) - 1.5*at(0) - 0.5*at(2*k))
		} else if has(k) {
			return float64(k) * (at(k) - at(0))
		}
	}
	return 0
}

// Fields returns a row for each cell of each level, x running fastest: its centre
// x and y, its size dx, level (0 is the coarsest), density, ux, uy, pressure and
// vorticity. The flow is null in solid cells and in those that a patch covers.
func (s *Checkpoint) Fields() arrow.Record {
	n := 0
	for _, l := range s.mesh.Levels {
		n += len(l.Kinds)
	}
	column := func() []float64 { return make([]float64, n) }
	x, y, dx, sum, ux, uy, curl := column(), column(), column(), column(), column(), column(), column()
	depth, valid, row := make([]int64, n), make([]bool, n), 0
	for level := range s.levels {
		f := s.field(level)
		for cell, kind := range f.Kinds {
			i, j := int32(cell)%f.NX, int32(cell)/f.NX
			at := f.Centre(i, j)
			x[row], y[row], dx[row], depth[row] = at.X, at.Y, f.Size, int64(f.Depth)
			if valid[row] = kind == lbm.Fluid; valid[row] {
				sum[row], ux[row], uy[row] = f.sum[cell], f.ux[cell], f.uy[cell]
				curl[row] = f.slope(f.uy, i, j, 1, 0) - f.slope(f.ux, i, j, 0, 1)
			}
			row++
		}
	}
	return s.provenance.Stamp(table.New(slices.Concat(
		s.columns(nil, measured{"x", length, x}, measured{"y", length, y}, measured{"dx", length, dx}),
		[]table.Column{table.Int64("level", depth)},
		s.flowColumns(valid, sum, ux, uy), s.columns(valid, measured{"vorticity", frequency, curl}))...))
}

// Sample returns what a point [Sensor] would read at each (x, y): a table of x, y, density,
// ux, uy and pressure, null within bodies. A list of one number stands for as many as the other has.
func (s *Checkpoint) Sample(x, y []float64) (arrow.Record, error) {
	n := max(len(x), len(y))
	if len(x) != n && len(x) != 1 || len(y) != n && len(y) != 1 {
		return nil, fmt.Errorf("flow: %d values of x and %d of y; give as many of each, or one", len(x), len(y))
	}
	column := func() []float64 { return make([]float64, n) }
	px, py, sum, ux, uy, valid := column(), column(), column(), column(), column(), make([]bool, n)
	for i := range n {
		at := s.point(x[i%len(x)], y[i%len(y)])
		if !s.domain().Contains(at) {
			return nil, fmt.Errorf("flow: point %d, (%g, %g), is outside %s", i, x[i%len(x)], y[i%len(y)], s.extent())
		}
		px[i], py[i] = at.X, at.Y
		for _, tap := range s.mesh.Taps(at) {
			g := s.levels[slices.Index(s.mesh.Levels, tap.Level)].At(tap.Level.Index(tap.X, tap.Y))
			m := new(lbm.Rates[float64](&s.mesh.Problem, tap.Level)).Moments(&g)
			sum[i], ux[i], uy[i], valid[i] = sum[i]+tap.Weight*m.Sum, ux[i]+tap.Weight*m.UX, uy[i]+tap.Weight*m.UY, true
		}
	}
	place := s.columns(nil, measured{"x", length, px}, measured{"y", length, py})
	return s.provenance.Stamp(table.New(append(place, s.flowColumns(valid, sum, ux, uy)...)...)), nil
}

// halo is the depth of the cells round a patch that only stream.
const halo = 2

// Populations returns a row for each cell of each level: patch ("" for the coarsest
// level), level, its indices i and j there, and the populations after collision,
// g0 to g8, which add up to the density. They are null in solid and covered cells,
// and in a patch's halo, which has the indices just outside it.
func (s *Checkpoint) Populations() arrow.Record {
	var names []string
	var depth, is, js []int64
	var valid []bool
	var g [9][]float64
	for level, l := range s.mesh.Levels {
		frame := int32(halo * min(l.Depth, 1))
		for y := -frame; y < l.NY+frame; y++ {
			for x := -frame; x < l.NX+frame; x++ {
				names, depth, is, js = append(names, l.Name), append(depth, int64(l.Depth)), append(is, int64(x)), append(js, int64(y))
				var stored [9]float64
				if valid = append(valid, l.IsFluid(x, y)); l.IsFluid(x, y) {
					stored = s.levels[level].At(l.Index(x, y))
				}
				for q := range g {
					g[q] = append(g[q], (stored[q]+s.shift(q))*s.Density)
				}
			}
		}
	}
	columns := []table.Column{table.String("patch", names), table.Int64("level", depth), table.Int64("i", is), table.Int64("j", js)}
	for q := range g {
		columns = append(columns, nullable(table.Float64(populationName(q), "", g[q]), valid))
	}
	return s.provenance.Stamp(table.New(columns...))
}

// shift returns what storage leaves out of a population.
func (s *setup) shift(q int) float64 { return lattice.Weight[q] * (1 - s.mesh.RestSum()) }
