package tables

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
)

// keyer returns a function that gives equal text for rows with equal keys.
// Numbers are compared to 12 digits, whatever their type.
func keyer(t Table, keys []table.Column) func(row int) string {
	numbers := make([][]float64, len(keys))
	for j, c := range keys {
		numbers[j], _ = table.Floats(t, c.Field.Name) // Nil for text and times.
	}
	var text []byte
	last, lastKey := -1, ""
	return func(i int) string {
		same := last >= 0
		for j, c := range keys {
			same = same && (numbers[j] != nil && numbers[j][i] == numbers[j][last] ||
				numbers[j] == nil && c.Array.ValueStr(i) == c.Array.ValueStr(last))
		}
		if same {
			return lastKey
		}
		text = text[:0]
		for j, c := range keys {
			if numbers[j] == nil {
				text = strconv.AppendQuote(text, c.Array.ValueStr(i))
			} else if x := numbers[j][i]; math.Abs(x) >= 1e12 && arrow.IsInteger(c.Field.Type.ID()) {
				text = append(text, c.Array.ValueStr(i)...)
			} else {
				text = strconv.AppendFloat(text, x+0, 'g', 12, 64)
			}
			text = append(text, ' ')
		}
		last, lastKey = i, string(text)
		return lastKey
	}
}

// group numbers the distinct keys in order of appearance. It returns each row's group and each group's first row.
func group(t Table, keys []table.Column) (groupOf, first []int) {
	key, index := keyer(t, keys), map[string]int{}
	groupOf = make([]int, t.NumRows())
	for i := range groupOf {
		k := key(i)
		g, ok := index[k]
		if !ok {
			g = len(first)
			index[k], first = g, append(first, i)
		}
		groupOf[i] = g
	}
	return groupOf, first
}

// Sum has a row for each distinct value of the key columns, with the sums of the
// floating-point columns, passing over nulls. Other columns (indices, text) are left out.
func Sum(t Table, keys ...string) (Table, error) {
	columns, err := find(t, keys)
	if err != nil {
		return nil, err
	}
	groupOf, first := group(t, columns)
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
// and the geometric standard deviation gsd. The last two are NaN where there are no particles.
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
	groupOf, first := group(distribution, columns)
	total, gmd, gsd := make([]float64, len(first)), make([]float64, len(first)), make([]float64, len(first))
	for i, g := range groupOf {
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
	key, index := keyer(right, rightKeys), map[string]int{}
	for i := range int(right.NumRows()) {
		k := key(i)
		if _, twice := index[k]; twice {
			return nil, fmt.Errorf("tables: the right table has several rows where %s is %s; add a key, or use Where or Sum first",
				strings.Join(keys, ", "), strings.TrimSpace(k))
		}
		index[k] = i
	}
	key, matches, matched := keyer(left, leftKeys), make([]int, left.NumRows()), false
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
