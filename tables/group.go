package tables

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
)

// Sum has a row for each distinct value of the key columns, with the sums of the
// floating-point columns, passing over nulls. Other columns (indices, text) are left out.
func Sum(t Table, keys ...string) (Table, error) {
	columns, err := find(t, keys)
	if err != nil {
		return nil, err
	}
	groupOf, first := table.Group(t, columns)
	if columns, err = table.Take(columns, first); err != nil {
		return nil, err
	}
	for _, c := range table.Columns(t) {
		if !arrow.IsFloating(c.Field.Type.ID()) || slices.Contains(keys, c.Field.Name) {
			continue
		}
		values, err := floats(t, c.Field.Name)
		if err != nil {
			return nil, err
		}
		sums := make([]float64, len(first))
		for i, x := range values {
			if c.Array.IsValid(i) {
				sums[groupOf[i]] += x
			}
		}
		columns = append(columns, table.Float64(c.Field.Name, c.Unit(), sums))
	}
	return build(t, columns)
}

// Totals sums a size distribution (diameter_m, number_m3) over its bins. The result has
// a row for each scan, time and box, with number_m3, the geometric mean diameter gmd_m
// and the geometric standard deviation gsd. The last two are NaN where there are no particles,
// and all three where every bin is null.
func Totals(distribution Table) (Table, error) {
	diameter, err := floats(distribution, "diameter_m")
	if err != nil {
		return nil, err
	}
	number, err := floats(distribution, "number_m3")
	if err != nil {
		return nil, err
	}
	columns := slices.DeleteFunc(table.Columns(distribution), func(c table.Column) bool {
		return !slices.Contains([]string{"scan", "time", "time_s", "box", "member"}, c.Field.Name)
	})
	groupOf, first := table.Group(distribution, columns)
	total, gmd, gsd := make([]float64, len(first)), make([]float64, len(first)), make([]float64, len(first))
	binned, known := table.Has(distribution, "d_lo_m") || table.Has(distribution, "dn_dlogdp_m3"), make([]bool, len(first))
	for i, g := range groupOf {
		if binned && i != first[g] && diameter[i] == diameter[first[g]] {
			return nil, fmt.Errorf("tables: rows %d and %d hold the same bin, %g m, of one scan, time and box; take one distribution with Where, or add them with Sum",
				first[g], i, diameter[i])
		}
		known[g] = known[g] || !math.IsNaN(number[i])
		if n := number[i]; n != 0 && !math.IsNaN(n) {
			total[g] += n
			gmd[g] += n * math.Log(diameter[i])
		}
	}
	for i, g := range groupOf {
		if n := number[i]; n != 0 && !math.IsNaN(n) {
			offset := math.Log(diameter[i]) - gmd[g]/total[g]
			gsd[g] += n * offset * offset
		}
	}
	for g, n := range total {
		gmd[g], gsd[g] = math.Exp(gmd[g]/n), math.Exp(math.Sqrt(gsd[g]/n))
		if !known[g] {
			total[g] = math.NaN()
		}
	}
	if columns, err = table.Take(columns, first); err != nil {
		return nil, err
	}
	return build(distribution, append(columns,
		table.Float64("number_m3", "m-3", total), table.Float64("gmd_m", "m", gmd), table.Float64("gsd", "1", gsd)))
}

// Join puts the columns of right beside the rows of left that have the same keys,
// with prefix before their names. Rows of left without a match get nulls.
func Join(left, right Table, prefix string, keys ...string) (Table, error) {
	if len(keys) == 0 {
		return nil, errors.New(`tables: Join needs a key column after the prefix, such as "time_s"`)
	}
	leftKeys, err := find(left, keys)
	if err != nil {
		return nil, err
	}
	rightKeys, err := find(right, keys)
	if err != nil {
		return nil, err
	}
	for j, c := range leftKeys {
		if unitsDiffer(c, rightKeys[j]) {
			return nil, fmt.Errorf("tables: the key %q is in %s on the left and %s on the right; make them alike", keys[j], c.Unit(), rightKeys[j].Unit())
		}
	}
	key, index := table.Keyer(right, rightKeys), map[string]int{}
	for i := range int(right.NumRows()) {
		k := key(i)
		if _, twice := index[k]; twice {
			return nil, fmt.Errorf("tables: the right table has several rows where %s is %s; add a key, or use Where or Sum first",
				strings.Join(keys, ", "), strings.TrimSpace(k))
		}
		index[k] = i
	}
	key, matches, matched := table.Keyer(left, leftKeys), make([]int, left.NumRows()), false
	for i := range matches {
		row, ok := index[key(i)]
		if !ok {
			row = -1
		}
		matches[i], matched = row, matched || ok
	}
	if !matched && len(matches) > 0 {
		return nil, fmt.Errorf("tables: the tables have no value of %s in common", strings.Join(keys, ", "))
	}
	added, err := table.Take(slices.DeleteFunc(table.Columns(right), func(c table.Column) bool {
		return slices.Contains(keys, c.Field.Name)
	}), matches)
	if err != nil {
		return nil, err
	}
	for i := range added {
		added[i].Field.Name = prefix + added[i].Field.Name
	}
	return build(left, append(table.Columns(left), added...))
}
