package plots

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
)

// Lines plots columns of a table against another. Columns whose names begin with
// "measured_" are points. Where x repeats, a column such as box or species sets the curves apart.
func Lines(t arrow.Record, x string, ys ...string) *Figure {
	ys = slices.Clone(ys)
	return newFigure(func(f *Figure) (*chart, error) { return f.lineChart(x, ys) }, t)
}

// TimeSeries is [Lines] against time_s, or else time or step.
func TimeSeries(t arrow.Record, ys ...string) *Figure {
	x := "time_s"
	if !table.Has(t, x) {
		x = cmp.Or(firstColumn(t, "time", "step"), x)
	}
	return Lines(t, x, ys...)
}

func firstColumn(t arrow.Record, names ...string) string {
	for _, name := range names {
		if table.Has(t, name) {
			return name
		}
	}
	return ""
}

// A trace is a curve before it has a style.
type trace struct {
	curve
	layer  int
	column string
	group  group
}

// A group is the rows that share a value of a column.
type group struct {
	name  string
	value float64 // NaN for text.
	rows  []int   // Nil for all.
}

func (f *Figure) lineChart(x string, ys []string) (*chart, error) {
	if len(ys) == 0 {
		return nil, fmt.Errorf("name at least one column to plot against %s", x)
	}
	var traces []trace
	var by quantity
	shown := map[string]quantity{}
	for i, l := range f.layers {
		xs, err := table.Floats(l, x)
		if err != nil {
			return nil, err
		}
		groupColumn := f.groupColumn(l, xs)
		groups, err := groupRows(l, groupColumn)
		if err != nil {
			return nil, err
		} else if groupColumn != "" {
			by = quantityOf(l, groupColumn)
		}
		present := slices.DeleteFunc(slices.Clone(ys), func(y string) bool { return !table.Has(l, y) })
		if len(present) == 0 {
			present = ys[:1] // For the error.
		}
		for _, y := range present {
			for _, g := range groups {
				cv, err := f.curveOf(l, xs, y, g.rows, y == present[0])
				if err != nil {
					return nil, err
				}
				traces = append(traces, trace{cv, i, y, g})
			}
			shown[y] = quantityOf(l, y)
		}
	}
	var names []string
	for _, y := range ys {
		if q, ok := shown[y]; !ok {
			_, err := table.Find(f.layers[0], y)
			return nil, err
		} else if first := shown[ys[0]]; q.unit != first.unit && q.unit != "" && first.unit != "" {
			return nil, fmt.Errorf("%s is in %s and %s in %s; plot them in separate figures", ys[0], first.unit, y, q.unit)
		} else if !slices.Contains(names, q.name) {
			names = append(names, q.name)
		}
	}
	c := &chart{x: newAxis(quantityOf(f.layers[0], x), f.logX), y: newAxis(shown[ys[0]], f.logY), window: f.xRange}
	if c.y.name = strings.Join(names, ", "); len(c.y.name) > 40 {
		c.y.name = "Value"
	}
	if len(f.layers) > 1 || len(ys) > 1 || by.name != "" || f.quantiles != nil || f.labels != nil {
		f.styleTraces(c, traces, by, func(y string) string {
			if len(names) == 1 {
				return ""
			}
			return shown[y].name
		})
	} else {
		traces[0].color = categories[0]
		c.plot(traces[0].curve)
	}
	if c.x.log && f.xRange == nil {
		c.x.stops = gridSizes(c.curves)
	}
	c.x.tight = !slices.ContainsFunc(c.curves, func(cv curve) bool { return cv.points })
	if !c.y.log && c.y.lo > 0 && c.y.lo < 0.4*c.y.hi {
		c.y.lo = 0
	}
	if !c.x.log && c.x.lo > 0 && c.x.lo < 0.03*c.x.hi {
		c.x.lo = 0
	}
	if c.y.empty() {
		c.message = fmt.Sprintf("Nothing to plot: %s has no %svalues in range.", ys[0], map[bool]string{true: "positive "}[f.logX || f.logY])
	}
	return c, nil
}

// gridSizes returns the x of a convergence study: a few whole numbers, far enough apart to label. For other data it is nil.
func gridSizes(curves []curve) (xs []float64) {
	for _, cv := range curves {
		if len(cv.x) > 8 {
			return nil
		}
		xs = append(xs, cv.x...)
	}
	xs = slices.Compact(slices.Sorted(slices.Values(xs)))
	for i, x := range xs {
		if x != math.Trunc(x) || x < 1 || x >= 1e5 || i > 0 && x < xs[i-1]*math.Pow(xs[len(xs)-1]/xs[0], 0.12) {
			return nil
		}
	}
	return xs
}

// groupColumn returns the column given to By or, where x repeats, a column of labels that explains it.
func (f *Figure) groupColumn(l layer, xs []float64) string {
	if f.by != "" {
		if table.Has(l, f.by) || !slices.ContainsFunc(f.layers, func(l layer) bool { return table.Has(l, f.by) }) {
			return f.by
		}
	}
	if f.quantiles != nil || len(slices.Compact(slices.Sorted(slices.Values(xs)))) == len(xs) {
		return ""
	}
	for _, c := range table.Columns(l) {
		if name := c.Field.Name; name != "flags" && (c.Field.Type.ID() == arrow.STRING || slices.Contains([]string{"box", "body", "sensor", "member"}, name)) {
			for i := range c.Array.Len() {
				if c.Array.ValueStr(i) != c.Array.ValueStr(0) {
					return name
				}
			}
		}
	}
	return ""
}

func groupRows(t arrow.Record, column string) ([]group, error) {
	if column == "" {
		return []group{{}}, nil
	}
	keys, err := table.Strings(t, column)
	if err != nil {
		return nil, err
	}
	values, _ := table.Floats(t, column) // Nil for text.
	q, largest := quantityOf(t, column), 0.0
	for _, v := range values {
		largest = max(largest, math.Abs(v))
	}
	var groups []group
	index := map[string]int{}
	for i, key := range keys {
		if _, ok := index[key]; !ok {
			g := group{name: key, value: math.NaN()}
			if values != nil {
				if g.value, g.name = values[i], q.name+" "+key; strings.ContainsAny(key, ".e") || q.unit != "" {
					g.name = q.name + " " + q.format(values[i], largest)
				}
			}
			index[key], groups = len(groups), append(groups, g)
		}
		groups[index[key]].rows = append(groups[index[key]].rows, i)
	}
	return groups, nil
}

func pick(values []float64, rows []int) []float64 {
	if rows == nil {
		return values
	}
	picked := make([]float64, len(rows))
	for k, i := range rows {
		picked[k] = values[i]
	}
	return picked
}

func (f *Figure) curveOf(l layer, xs []float64, y string, rows []int, banded bool) (curve, error) {
	columns := []string{y}
	if banded && f.band != nil && (table.Has(l, f.band[0]) || !slices.ContainsFunc(f.layers, func(l layer) bool { return table.Has(l, f.band[0]) })) {
		columns = append(columns, f.band...)
	}
	var values [3][]float64
	for j, name := range columns {
		all, err := table.Floats(l, name)
		if err != nil {
			return curve{}, err
		}
		values[j] = pick(all, rows)
	}
	cv := curve{x: pick(xs, rows), y: values[0], lo: values[1], hi: values[2]}
	cv.points = l.points && !table.Has(l, measuredPrefix+y) || strings.HasPrefix(y, measuredPrefix)
	if cv.line = !cv.points; cv.line && f.quantiles != nil {
		cv.spread(*f.quantiles)
	}
	cv.shaded = cv.lo != nil
	cv.points = cv.points || len(cv.x) <= 8 // So that the few points of a convergence plot show.
	cv.thin = len(cv.x) > 1000
	return cv, nil
}

// spread replaces the points at each x with their median and two quantiles.
func (cv *curve) spread(q span) {
	at := map[float64][]float64{}
	for i, x := range cv.x {
		if finite(x) && finite(cv.y[i]) {
			at[x] = append(at[x], cv.y[i])
		}
	}
	cv.x, cv.y, cv.lo, cv.hi = slices.Sorted(maps.Keys(at)), nil, nil, nil
	for _, x := range cv.x {
		slices.Sort(at[x])
		cv.y, cv.lo, cv.hi = append(cv.y, table.Quantile(at[x], 0.5)), append(cv.lo, table.Quantile(at[x], q.lo)), append(cv.hi, table.Quantile(at[x], q.hi))
	}
}
