package flow

import (
	"math"

	"github.com/motes/motes/internal/table"
)

// quantity is a kind of measurement: its powers of density, length and time, and its SI unit.
type quantity struct {
	density, length, time float64
	suffix, si            string
}

var (
	length    = quantity{0, 1, 0, "_m", "m"}
	speed     = quantity{0, 1, -1, "_m_s", "m s-1"}
	frequency = quantity{0, 0, -1, "_per_s", "s-1"}
	density   = quantity{1, 0, 0, "_kg_m3", "kg m-3"}
	pressure  = quantity{1, 2, -2, "_pa", "Pa"}
	force     = quantity{1, 3, -2, "_n_m", "N m-1"} // Per unit depth, as is torque.
	torque    = quantity{1, 4, -2, "_n", "N"}
)

// unit returns what one lattice unit of a quantity is in the configuration's units.
func (s *setup) unit(q quantity) float64 {
	return math.Pow(s.Density, q.density) * math.Pow(s.dx, q.length) * math.Pow(s.dt, q.time)
}

// measured is a column of lattice values.
type measured struct {
	name string
	quantity
	values []float64
}

// columns converts values, in place, to the configuration's units. Rows that are not
// valid are null; with no such list all are valid.
func (s *setup) columns(valid []bool, all ...measured) (columns []table.Column) {
	for _, m := range all {
		scale := s.unit(m.quantity)
		for i := range m.values {
			m.values[i] *= scale
		}
		if s.CellSize == 0 {
			m.suffix, m.si = "", ""
		}
		columns = append(columns, nullable(table.Float64(m.name+m.suffix, m.si, m.values), valid))
	}
	return columns
}
