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
	"github.com/motes/motes/internal/units"
)

// Lines plots columns of a table against another. Columns whose names begin with
// "measured_" are points. Where x repeats, columns such as box and species set the curves apart.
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

func (f *Figure) lineChart(x string, ys []string) (*chart, error) {
	if len(ys) == 0 {
		return nil, fmt.Errorf("name at least one column to plot against %s", x)
	}
	if err := cmp.Or(f.need(ys...), f.need(f.band...), f.needBy(), f.oneUnit(x), f.oneUnit(ys...)); err != nil {
		return nil, err
	}
	var traces []trace
	var by quantity
	shown := map[string]quantity{}
	for i, l := range f.layers {
		r := newReader(l.Record)
		xs := r.floats(x)
		if r.err != nil {
			return nil, r.err
		}
		groups, differ := f.lineGroups(l, xs, slices.Concat([]string{x}, ys, f.band))
		by = cmp.Or(differ, by)
		present := slices.DeleteFunc(slices.Clone(ys), func(y string) bool { return !table.Has(l, y) })
		if len(present) == 0 {
			present = ys[:1] // For the error.
		}
		for _, y := range present {
			for _, g := range groups {
				r.rows = g.rows
				cv, err := f.curveOf(r, l.points, x, y, y == present[0])
				if err != nil {
					return nil, err
				}
				traces = append(traces, trace{cv, i, y, g})
			}
			if shown[y].unit == "" {
				shown[y] = quantityOf(l, y)
			}
		}
	}
	var names []string
	for _, y := range ys {
		if !slices.Contains(names, shown[y].name) {
			names = append(names, shown[y].name)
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

// need returns an error for the first of the columns that no table has.
func (f *Figure) need(columns ...string) error {
	for _, name := range columns {
		if !slices.ContainsFunc(f.layers, func(l layer) bool { return table.Has(l, name) }) {
			_, err := table.Find(f.layers[0], name)
			return err
		}
	}
	return nil
}

func (f *Figure) needBy() error {
	if f.by == "" {
		return nil
	}
	return f.need(f.by)
}

// oneUnit refuses columns that would share an axis but state different units, in any of the tables.
func (f *Figure) oneUnit(columns ...string) error {
	var first, want string
	for i, l := range f.layers {
		for _, name := range columns {
			c, err := table.Find(l, name)
			_, unit := units.Of(c)
			if len(f.layers) > 1 {
				name = fmt.Sprintf("%s of table %d", name, i+1)
			}
			a, known := units.Parse(unit)
			if b, _ := units.Parse(want); err != nil || unit == "" || unit == want || known && a == b {
				continue
			} else if want != "" {
				return fmt.Errorf("%s has the unit %q and %s %q; convert one, or plot them in separate figures", first, want, name, unit)
			}
			first, want = name, unit
		}
	}
	return nil
}

// scattered reports whether the rows are members of an ensemble, one each, in no order of x.
func scattered(r *columnReader, xs []float64) bool {
	if !table.Has(r.t, "member") || slices.IsSorted(xs) || slices.IsSortedFunc(xs, func(a, b float64) int { return cmp.Compare(b, a) }) {
		return false
	}
	c, _ := table.Find(r.t, "member")
	return arrow.IsInteger(c.Field.Type.ID()) && !whole(int64(len(xs))).repeats(r.floats("member"))
}

func (f *Figure) curveOf(r *columnReader, points bool, x, y string, banded bool) (curve, error) {
	cv := curve{x: r.floats(x), y: r.floats(y)}
	if banded && f.band != nil && table.Has(r.t, f.band[0]) {
		cv.lo, cv.hi = r.floats(f.band[0]), r.floats(f.band[1])
	}
	if r.err != nil {
		return curve{}, r.err
	}
	cv.points = points && !table.Has(r.t, measuredPrefix+y) || strings.HasPrefix(y, measuredPrefix) || f.quantiles == nil && scattered(r, cv.x)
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
