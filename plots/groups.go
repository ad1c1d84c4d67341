package plots

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
)

// A group is the rows that share a name in the legend.
type group struct {
	name  string
	value float64 // NaN for text.
	rows  []int   // Nil for all. A row of -1 breaks the line.
}

// A partition numbers the part to which each row belongs.
type partition struct {
	of    []int
	parts int
}

func whole(rows int64) partition { return partition{make([]int, rows), 1} }

// split divides each part by a key. It gives up once there are more than most.
func split[K comparable](p partition, key func(row int) K, most int) partition {
	type pair struct {
		part int
		key  K
	}
	index, of := map[pair]int{}, make([]int, len(p.of))
	for i := 0; i < len(of) && len(index) <= most; i++ {
		k := pair{p.of[i], key(i)}
		part, ok := index[k]
		if !ok {
			part, index[k] = len(index), len(index)
		}
		of[i] = part
	}
	return partition{of, len(index)}
}

func (p partition) by(t arrow.Record, column string, most int) partition {
	if values, err := table.Floats(t, column); err == nil {
		return split(p, func(i int) uint64 { return math.Float64bits(values[i] + 0) }, most)
	}
	c, _ := table.Find(t, column)
	return split(p, c.Array.ValueStr, most)
}

// rows lists the rows of each part.
func (p partition) rows() [][]int {
	rows := make([][]int, p.parts)
	for i, part := range p.of {
		rows[part] = append(rows[part], i)
	}
	return rows
}

// repeats reports whether any part has the same x twice.
func (p partition) repeats(xs []float64) bool {
	for _, rows := range p.rows() {
		if x := pick(xs, rows); len(slices.Compact(slices.Sorted(slices.Values(x)))) < len(x) {
			return true
		}
	}
	return false
}

func isLabel(c table.Column) bool {
	return c.Field.Name != "flags" && slices.Contains([]arrow.Type{arrow.STRING, arrow.LARGE_STRING, arrow.STRING_VIEW, arrow.DICTIONARY}, c.Field.Type.ID()) ||
		slices.Contains([]string{"box", "body", "sensor", "member"}, c.Field.Name)
}

// curves divides rows until x no longer repeats, and returns the columns that do so: labels first, and then
// others, such as a swept parameter, if they leave whole curves and explain every repeat.
func (p partition) curves(t arrow.Record, xs []float64, drawn []string) (partition, []string) {
	var used []string
	n, repeats := len(xs), p.repeats(xs)
	try := func(labels bool, most int) {
		for _, c := range table.Columns(t) {
			if name := c.Field.Name; repeats && isLabel(c) == labels && name != "flags" && !slices.Contains(drawn, name) {
				if finer := p.by(t, name, most); p.parts < finer.parts && finer.parts <= most {
					p, used, repeats = finer, append(used, name), finer.repeats(xs)
				}
			}
		}
	}
	try(true, n)
	labelled, labels := p, used
	if repeats {
		try(false, min(n/2, 2*n/len(slices.Compact(slices.Sorted(slices.Values(xs))))))
	}
	if repeats {
		return labelled, labels
	}
	return p, used
}

// groupRows makes a group for each combination of the columns' values.
func groupRows(t arrow.Record, columns ...string) []group {
	if len(columns) == 0 {
		return []group{{}}
	}
	p := whole(t.NumRows())
	for _, column := range columns {
		p = p.by(t, column, math.MaxInt)
	}
	groups, first := make([]group, p.parts), make([]int, p.parts)
	for k, rows := range p.rows() {
		groups[k], first[k] = group{value: math.NaN(), rows: rows}, rows[0]
	}
	for _, column := range columns {
		c, _ := table.Find(t, column)
		name, q := c.Array.ValueStr, quantityOf(t, column)
		if values, err := table.Floats(t, column); err == nil {
			format := q.formatter(pick(values, first))
			if name = func(i int) string { return q.name + " " + format(values[i]) }; q.unit == "" && arrow.IsInteger(c.Field.Type.ID()) {
				name = func(i int) string { return q.name + " " + c.Array.ValueStr(i) }
			}
			for k := 0; k < len(first) && len(columns) == 1; k++ {
				groups[k].value = values[first[k]]
			}
		}
		for k, i := range first {
			groups[k].name = joinNames(groups[k].name, cmp.Or(name(i), strconv.Quote("")))
		}
	}
	return groups
}

// lineGroups divides a table into groups, within which the line breaks between curves. It also returns what they differ in.
func (f *Figure) lineGroups(t arrow.Record, xs []float64, drawn []string) (groups []group, by quantity) {
	var named, others []string
	p := whole(t.NumRows())
	if table.Has(t, f.by) {
		named, p = []string{f.by}, p.by(t, f.by, math.MaxInt)
	}
	if f.quantiles == nil {
		p, others = p.curves(t, xs, drawn)
		// Histories are separate curves too, where neither axis is time.
		if clock, err := table.Floats(t, firstColumn(t, "time_s", "step")); err == nil && others == nil {
			if finer, columns := p.curves(t, clock, drawn); 2*finer.parts <= len(xs) {
				p, others = finer, columns
			}
		}
	}
	if named == nil {
		if named = others; len(others) > 1 && p.parts > mostEntries { // Too many to name: take the column with the fewest values.
			count := func(column string) int { return whole(t.NumRows()).by(t, column, math.MaxInt).parts }
			named = []string{slices.MinFunc(others, func(a, b string) int { return count(a) - count(b) })}
		}
	}
	if groups = groupRows(t, named...); named != nil {
		by = quantityOf(t, named[0])
	}
	for k := 0; k < len(groups) && len(groups) < p.parts; k++ {
		rows := groups[k].rows
		slices.SortStableFunc(rows, func(a, b int) int { return p.of[a] - p.of[b] })
		groups[k].rows = nil
		for j, i := range rows {
			if j > 0 && p.of[i] != p.of[rows[j-1]] {
				groups[k].rows = append(groups[k].rows, -1)
			}
			groups[k].rows = append(groups[k].rows, i)
		}
	}
	return groups, by
}

// pick gives NaN for row -1.
func pick(values []float64, rows []int) []float64 {
	if rows == nil {
		return values
	}
	picked := make([]float64, len(rows))
	for k, i := range rows {
		if picked[k] = math.NaN(); i >= 0 {
			picked[k] = values[i]
		}
	}
	return picked
}

// A columnReader reads some rows of a table's columns, converting each column once, and gathers the first error.
type columnReader struct {
	t    arrow.Record
	rows []int
	read map[string][]float64
	err  error
}

func newReader(t arrow.Record) *columnReader {
	return &columnReader{t: t, read: map[string][]float64{}}
}

func (r *columnReader) floats(name string) []float64 {
	if _, ok := r.read[name]; !ok {
		values, err := table.Floats(r.t, name)
		if err != nil {
			r.err = cmp.Or(r.err, err)
			return nil
		}
		r.read[name] = values
	}
	return pick(r.read[name], r.rows)
}

// optional returns the first of the columns that the table has, or nil.
func (r *columnReader) optional(names ...string) []float64 {
	if name := firstColumn(r.t, names...); name != "" {
		return r.floats(name)
	}
	return nil
}
