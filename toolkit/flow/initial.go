package flow

import (
	"errors"
	"fmt"
	"math"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/lattice"
)

// rewrite replaces the populations with what edit makes of them, unless it fails.
func (s *Simulation) rewrite(edit func([]lbm.Populations) error) error {
	return s.guard.Write(func() error {
		levels, err := s.download()
		if err != nil {
			return err
		}
		if err := edit(levels); err != nil {
			return rejected(err)
		}
		return upload(s.engine, levels)
	})
}

// SetFields sets the flow to the velocity and pressure that f gives at each place,
// with the viscous stress that goes with them. The function should be smooth.
func (s *Simulation) SetFields(f func(x, y float64) (ux, uy, pressure float64)) error {
	if f == nil {
		return errors.New("flow: the field is nil; give a function of x and y")
	}
	return s.rewrite(func(levels []lbm.Populations) error {
		perSpeed, perPressure := 1/s.unit(speed), 1/s.unit(pressure)
		for level, l := range s.mesh.Levels {
			rates, stress := lbm.Rates[float64](&s.mesh.Problem, l), 3*(s.mesh.Tau(l)-1)
			for cell, kind := range l.Kinds {
				if kind != lbm.Fluid {
					continue
				}
				centre := l.Centre(int32(cell)%l.NX, int32(cell)/l.NX)
				at := func(dx, dy float64) lattice.Moments {
					ux, uy, p := f((centre.X+dx*l.Size)*s.dx, (centre.Y+dy*l.Size)*s.dx)
					return lattice.Moments{Sum: s.mesh.RestSum() + 3*p*perPressure, UX: ux*perSpeed + rates.KX/2, UY: uy*perSpeed + rates.KY/2}
				}
				const h = 1.0 / 256 // Of a cell.
				m, right, left, up, down := at(0, 0), at(h, 0), at(-h, 0), at(0, h), at(0, -h)
				xx, yy, xy := (right.UX-left.UX)/(2*h), (up.UY-down.UY)/(2*h), (right.UY-left.UY+up.UX-down.UX)/(2*h)
				if !(math.Hypot(m.UX, m.UY) <= mostSpeed && math.Abs(m.Sum-s.mesh.RestSum()) < 0.3 && math.Abs(xx)+math.Abs(yy)+math.Abs(xy) < mostSpeed) {
					return fmt.Errorf("the field at (%g, %g) is not finite, jumps, or is too strong; want under %g cells a step, and a density within 30 %% of rest",
						centre.X*s.dx, centre.Y*s.dx, mostSpeed)
				}
				var g [9]float64
				for q := range int32(9) {
					cx, cy := float64(lattice.CX[q]), float64(lattice.CY[q])
					g[q] = rates.Equilibrium(q, m) - stress*lattice.Weight[q]*((cx*cx-1.0/3)*xx+(cy*cy-1.0/3)*yy+cx*cy*xy)
				}
				levels[level].Set(cell, g)
			}
		}
		return nil
	})
}

// SetPopulations sets the cells listed in a table like [Checkpoint.Populations], as they are:
// the next step streams them before it collides. It passes over cells that are not fluid.
// The column patch is needed only to tell apart patches of one level.
func (s *Simulation) SetPopulations(t arrow.Record) error {
	var columns [12][]float64
	for i, name := range [12]string{"g0", "g1", "g2", "g3", "g4", "g5", "g6", "g7", "g8", "level", "i", "j"} {
		var err error
		if columns[i], err = table.Floats(t, name); err != nil {
			return fmt.Errorf("flow: %w", err)
		}
	}
	names, _ := table.Strings(t, "patch") // It is optional.
	return s.rewrite(func(levels []lbm.Populations) error {
		for row, depth := range columns[9] {
			level, matches := 0, 0
			for i, l := range s.mesh.Levels {
				if float64(l.Depth) == depth && (names == nil || depth == 0 || names[row] == l.Name) {
					level, matches = i, matches+1
				}
			}
			l, i, j := s.mesh.Levels[level], columns[10][row], columns[11][row]
			frame := float64(halo * min(l.Depth, 1))
			if matches != 1 || i != math.Trunc(i) || j != math.Trunc(j) || min(i, j) < -frame || max(i-float64(l.NX), j-float64(l.NY)) >= frame {
				return fmt.Errorf("row %d (level %g, i = %g, j = %g) does not name one cell; see Populations for the cells there are", row, depth, i, j)
			}
			if !l.IsFluid(int32(i), int32(j)) {
				continue
			}
			var g [9]float64
			for q := range g {
				if g[q] = columns[q][row]/s.Density - s.shift(q); !(math.Abs(g[q]) < 1) {
					return fmt.Errorf("g%d[%d] = %g, want a finite share of the density %g", q, row, columns[q][row], s.Density)
				}
			}
			levels[level].Set(l.Index(int32(i), int32(j)), g)
		}
		return nil
	})
}
