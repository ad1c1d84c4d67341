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

const noParticles = "Nothing to plot: there are no particles."

// SizeDistribution plots dN/dlog Dp against diameter: measured scans as points, and models as lines.
// A table is a size distribution (diameter_m, and number_m3 or dn_dlogdp_m3), or has a row for each
// particle (radius_m, number_m3), in which case it is binned. Up to four times are shown, unless
// [Figure.At] picks them, and boxes are averaged, unless [Figure.By] sets them apart.
func SizeDistribution(tables ...arrow.Record) *Figure {
	return newFigure((*Figure).distributionChart, tables...)
}

func (f *Figure) distributionChart() (*chart, error) {
	if f.by != "" && !slices.ContainsFunc(f.layers, func(l layer) bool { return table.Has(l, f.by) }) {
		_, err := table.Find(f.layers[0], f.by)
		return nil, err
	}
	sets, latest := make([][]spectrum, len(f.layers)), 0.0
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
	for _, t := range targets {
		latest = max(latest, t)
	}
	c := &chart{x: newAxis(diameter, true), y: newAxis(f.moment.quantity(), f.logY), window: f.xRange}
	var traces []trace
	for i, set := range sets {
		for _, s := range nearest(set, targets) {
			t := trace{layer: i, group: group{name: s.group, value: math.NaN()}}
			if !math.IsNaN(s.time) {
				shown := s.time // Times that differ by little share a name and a colour.
				if k := slices.IndexFunc(targets, func(t float64) bool { return math.Abs(t-s.time) <= 0.01*latest }); k >= 0 {
					shown = targets[k]
				}
				if t.group.name = joinNames(s.group, elapsed.format(shown, latest)); s.group == "" {
					t.group.value = shown
				}
			}
			if s.boxes > 1 {
				c.title = fmt.Sprintf("Mean of %d boxes", s.boxes)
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
	f.styleTraces(c, traces, elapsed, func(string) string { return "" })
	floor := 1e-4 * c.y.hi
	if !(c.y.hi > 0) {
		c.message = noParticles
	} else if c.y.log {
		floor = max(c.y.lo, 1e-6*c.y.hi)
		c.y.lo = floor
	} else {
		c.y.lo = 0
	}
	c.x.span, c.x.tight = occupied(c.curves, floor), true
	return c, nil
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
			if y >= floor || cv.points {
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
		var times []float64
		for _, s := range set {
			if !math.IsNaN(s.time) {
				times = append(times, s.time)
			}
		}
		if times = slices.Compact(times); fewest == nil || times != nil && len(times) < len(fewest) {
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
	for i := 0; i < len(targets) && len(set) > 0; i++ {
		wanted = append(wanted, slices.MinFunc(set, func(a, b spectrum) int {
			return cmp.Compare(math.Abs(a.time-targets[i]), math.Abs(b.time-targets[i]))
		}).time)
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
	if len(set) > 0 && set[0].boxes > 1 {
		c.title = fmt.Sprintf("Mean of %d boxes", set[0].boxes)
	}
	if !c.bar.log {
		c.bar.lo = 0
	}
	if !(c.bar.hi > 0) {
		c.message = noParticles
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
		if usual := max(half(k-1), half(k+1)); half(k) > 4*usual && half(k-1) > 0 && half(k+1) > 0 {
			return usual
		}
		return half(k)
	}
	return set[i].time - bridged(i-1), set[i].time + bridged(i)
}
