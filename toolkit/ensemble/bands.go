package ensemble

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/tables"
)

// coordinates are the columns that tell a member's rows apart.
var coordinates = []string{"time_s", "box", "diameter_m", "d_lo_m", "d_hi_m", "species", "supersaturation", "step", "body", "sensor", "level", "x", "y", "x_m", "y_m"}

// Bands sums up a column of [Run]'s table over the members, at each time (and bin, species or body) and
// for each value of the columns named in by. The result has the mean under the column's own name, the
// median, low and high, which are two quantiles such as 0.05 and 0.95, and the count of members.
func Bands(t tables.Table, column string, low, high float64, by ...string) (tables.Table, error) {
	values, err := tables.Floats(t, column)
	if err != nil {
		return nil, err
	}
	if !(0 <= low && low <= high && high <= 1) {
		return nil, fmt.Errorf("the quantiles are %g and %g, want ascending fractions such as 0.05 and 0.95", low, high)
	}
	by = slices.Clone(by)
	for _, name := range coordinates {
		if table.Has(t, name) && name != column && !slices.Contains(by, name) {
			by = append(by, name)
		}
	}
	keys, err := tables.Select(t, by...)
	if err != nil {
		return nil, err
	}
	groupOf, first := table.Group(t, table.Columns(keys))
	groups := make([][]float64, len(first))
	for i, x := range values {
		if !math.IsNaN(x) { // A null.
			groups[groupOf[i]] = append(groups[groupOf[i]], x)
		}
	}
	mean, median, lows, highs := make([]float64, len(groups)), make([]float64, len(groups)), make([]float64, len(groups)), make([]float64, len(groups))
	count := make([]int, len(groups))
	for g, xs := range groups {
		slices.Sort(xs)
		mean[g], median[g], lows[g], highs[g], count[g] = stat.Mean(xs, nil), table.Quantile(xs, 0.5), table.Quantile(xs, low), table.Quantile(xs, high), len(xs)
	}
	columns, err := table.Take(table.Columns(keys), first)
	if err != nil {
		return nil, err
	}
	own, _ := table.Find(t, column)
	return tables.With(table.Like(t, columns...), tables.Col(column, mean).In(own.Unit()), tables.Col("median", median).In(own.Unit()),
		tables.Col("low", lows).In(own.Unit()), tables.Col("high", highs).In(own.Unit()), tables.Col("members", count))
}
