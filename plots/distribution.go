package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
)

var (
	diameter = quantity{"Diameter", "m"}
	elapsed  = quantity{"Time", "s"}
)

// whyEmpty explains spectra that have no value to show.
func whyEmpty(sets ...[]spectrum) string {
	if slices.ContainsFunc(slices.Concat(sets...), func(s spectrum) bool { return len(s.bins) == 1 && s.bins[0].lo == s.bins[0].hi }) {
		return "Nothing to plot: one diameter gives no bin width; add d_lo_m and d_hi_m."
	}
	return "Nothing to plot: there are no particles."
}

// meanTitle says how many boxes the spectra are means of, if several.
func meanTitle(sets ...[]spectrum) string {
	boxes := emptySpan()
	for _, s := range slices.Concat(sets...) {
		if s.boxes > 1 {
			boxes.include(float64(s.boxes))
		}
	}
	if boxes.empty() {
		return ""
	} else if boxes.lo < boxes.hi {
		return fmt.Sprintf("Means of %.0f to %.0f boxes", boxes.lo, boxes.hi)
	}
	return fmt.Sprintf("Mean of %.0f boxes", boxes.lo)
}

// SizeDistribution plots dN/dlog Dp against diameter: measured scans as points, and models as lines.
// A table is a size distribution (diameter_m, and number_m3 or dn_dlogdp_m3), or has a row for each
// particle (radius_m, number_m3), in which case it is binned. Up to four times are shown, unless
// [Figure.At] picks them, and boxes are averaged, unless [Figure.By] sets them apart.
func SizeDistribution(tables ...arrow.Record) *Figure {
	return newFigure((*Figure).distributionChart, tables...)
}

func (f *Figure) distributionChart() (*chart, error) {
	if err := f.needBy(); err != nil {
		return nil, err
	}
	sets := make([][]spectrum, len(f.layers))
	for i, l := range f.layers {
		var err error
		if sets[i], err = spectra(l.Record, f.moment, f.by); err != nil {
			return nil, err
		}
	}
	targets := f.times
	if targets == nil {
		targets = defaultTimes(sets, f.by != "")
	}
	by, numbered := elapsed, 0
	for i := range sets {
		sets[i] = nearest(sets[i], targets)
		numbered = max(numbered, countFunc(sets[i], func(s spectrum) bool { return s.group.name != "" && finite(s.group.value) }))
	}
	c := &chart{title: meanTitle(sets...), x: newAxis(diameter, true), y: newAxis(f.moment.quantity(), f.logY), window: f.xRange}
	times := alignTimes(sets)
	timeName, barByGroup := elapsed.formatter(times), len(times) <= 1 && numbered > len(categories)
	if barByGroup && times != nil {
		c.title = joinNames(c.title, timeName(times[0]))
	}
	var traces []trace
	for i, set := range sets {
		if barByGroup && table.Has(f.layers[i], f.by) {
			by = quantityOf(f.layers[i], f.by)
		}
		for _, s := range set {
			t := trace{layer: i, group: s.group}
			if !barByGroup {
				if t.group.value = math.NaN(); f.by == "" {
					t.group.value = s.time
				}
				if !math.IsNaN(s.time) {
					t.group.name = joinNames(s.group.name, timeName(s.time))
				}
			}
			s.merge(f.perDecade)
			t.points, t.line, t.thin = f.layers[i].points, !f.layers[i].points, len(s.bins) > 150
			for _, b := range s.bins {
				t.x, t.y = append(t.x, b.mid), append(t.y, b.value)
			}
			traces = append(traces, t)
		}
	}
	if len(traces) == len(sets) && f.by == "" && len(sets) > 1 { // One curve from each table: colour them by table.
		f = f.set(func(g *Figure) { g.labels = traceNames(f, traces) })
		for i := range traces {
			traces[i].group = group{}
		}
	}
	f.styleTraces(c, traces, by, func(string) string { return "" })
	floor := 1e-4 * max(c.y.hi, -c.y.lo)
	if !(floor > 0) {
		c.message = whyEmpty(sets...)
	} else if c.y.log {
		floor = max(c.y.lo, 1e-6*c.y.hi)
		c.y.lo = floor
	} else {
		c.y.include(0)
	}
	c.x.span, c.x.tight = occupied(c.curves, floor), true
	return c, nil
}

// alignTimes moves a spectrum to the time of an earlier table's, if they are each other's nearest and differ
// by little, so that they share a name and a colour. It returns the times that are left.
func alignTimes(sets [][]spectrum) (shown []float64) {
	for _, set := range sets {
		own, earlier := timesOf(set), shown
		for i, s := range set {
			if earlier != nil && !math.IsNaN(s.time) {
				near := closest(earlier, s.time)
				if closest(own, near) == s.time && math.Abs(near-s.time) <= 0.01*max(near, 0.1*slices.Max(earlier)) {
					set[i].time = near
				}
			}
		}
		shown = slices.Compact(slices.Sorted(slices.Values(slices.Concat(earlier, timesOf(set)))))
	}
	return shown
}

func closest(times []float64, to float64) float64 {
	return slices.MinFunc(times, func(a, b float64) int { return cmp.Compare(math.Abs(a-to), math.Abs(b-to)) })
}

// timesOf lists the distinct times of spectra that are in order.
func timesOf(set []spectrum) (times []float64) {
	for _, s := range set {
		if !math.IsNaN(s.time) {
			times = append(times, s.time)
		}
	}
	return slices.Compact(times)
}

func traceNames(f *Figure, traces []trace) []string {
	names := make([]string, len(f.layers))
	for _, t := range traces {
		names[t.layer] = joinNames(f.sourceName(t.layer), t.group.name)
	}
	return names
}

// occupied is the range of diameters in which any curve reaches the floor, with a little to spare.
func occupied(curves []curve, floor float64) span {
	s := emptySpan()
	for _, cv := range curves {
		for i, y := range cv.y {
			if math.Abs(y) >= floor || cv.points {
				s.include(cv.x[max(i-1, 0)] / 1.05)
				s.include(cv.x[min(i+1, len(cv.x)-1)] * 1.05)
			}
		}
	}
	return s
}

// defaultTimes spreads up to four times over the table that has the fewest, or takes only its last.
func defaultTimes(sets [][]spectrum, lastOnly bool) []float64 {
	var fewest []float64
	for _, set := range sets {
		if times := timesOf(set); fewest == nil || times != nil && len(times) < len(fewest) {
			fewest = times
		}
	}
	if n := len(fewest); lastOnly && n > 0 {
		return fewest[n-1:]
	} else if n > 4 {
		return []float64{fewest[0], fewest[n/3], fewest[2*n/3], fewest[n-1]}
	}
	return fewest
}

// nearest keeps the spectra at the times nearest to the targets, and those without a time.
func nearest(set []spectrum, targets []float64) []spectrum {
	var wanted []float64
	for i, times := 0, timesOf(set); i < len(targets) && times != nil; i++ {
		wanted = append(wanted, closest(times, targets[i]))
	}
	return slices.DeleteFunc(set, func(s spectrum) bool { return !math.IsNaN(s.time) && !slices.Contains(wanted, s.time) })
}

// HeatMap colours a size distribution by time and diameter. With [Figure.LogColor] it is
// the banana plot of a nucleation event. Boxes are averaged.
func HeatMap(distribution arrow.Record) *Figure {
	return newFigure((*Figure).heatChart, distribution)
}

func (f *Figure) heatChart() (*chart, error) {
	if _, err := table.Find(f.layers[0], "time_s"); err != nil {
		return nil, err
	}
	set, err := spectra(f.layers[0].Record, f.moment, "")
	if err != nil {
		return nil, err
	} else if len(set) > 0 && math.IsNaN(set[0].time) {
		return nil, errors.New("a heat map needs a size distribution at each time, and not particles")
	}
	for i := range set {
		set[i].merge(f.perDecade)
	}
	c := &chart{x: newAxis(elapsed, f.logX), y: newAxis(diameter, true)}
	c.raster = &raster{background: paper, each: func(visit func(cell)) {
		for i, s := range set {
			from, to := reach(set, i)
			for _, b := range s.bins {
				visit(cell{from, to, b.lo, b.hi, b.value, 0})
			}
		}
	}}
	c.cover(f.moment.quantity(), f.logColor, false)
	if c.title = meanTitle(set); len(set) == 1 {
		c.x.stops = timesOf(set)
	}
	if !c.bar.log {
		c.bar.lo = 0
	}
	if !(c.bar.hi > 0) {
		c.message = whyEmpty(set)
	}
	return c, nil
}

// reach gives the times that a spectrum stands for: halfway to its neighbours, but not across a gap in the record.
func reach(set []spectrum, i int) (from, to float64) {
	if len(set) == 1 {
		return set[0].time, set[0].time + 1
	}
	// half is half of the interval that follows spectrum k.
	half := func(k int) float64 {
		if k < 0 || k+1 >= len(set) {
			return 0
		}
		return (set[k+1].time - set[k].time) / 2
	}
	bridged := func(k int) float64 {
		// At either end of the record, only a steady pace beside it shows an interval to be a gap.
		usual, beyond := max(half(k-1), half(k+1)), max(half(k-2), half(k+2))
		if half(k) > 4*usual && (half(k-1) > 0 && half(k+1) > 0 || beyond > usual/1.5 && beyond < 1.5*usual) {
			return usual
		}
		return half(k)
	}
	return set[i].time - bridged(i-1), set[i].time + bridged(i)
}
