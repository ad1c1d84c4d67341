package ensemble

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

// Target is the measurements that [Fit] tries to match. Make it with [Totals] or [Sizes].
// Their time_s counts from the scenario's start. Missing values are passed over.
type Target struct {
	data      tables.Table
	columns   []string // of totals; none for sizes
	perDecade int      // of sizes; 0 keeps every bin
}

// Totals matches the logarithms of columns of the totals: number_m3, unless others are named.
// Given scans, it works out their number_m3, gmd_m and gsd, and the model's within the same bins.
// Any other table needs time_s and columns named as in a simulation's Totals, such as mass_kg_m3.
func Totals(measured tables.Table, columns ...string) Target {
	if len(columns) == 0 {
		columns = []string{"number_m3"}
	}
	return Target{data: measured, columns: slices.Compact(slices.Sorted(slices.Values(columns)))}
}

// Sizes matches the scans bin by bin; the model is counted between the instrument's own edges. It compares
// ln(N + f), where f is what the bin would hold at a tenth of the scan's highest dN/dlogDp, so that nearly
// empty bins weigh little. Neighbours are added up to about 16 a decade, unless [Target.Bins] says otherwise.
func Sizes(scans tables.Table) Target { return Target{data: scans, perDecade: 16} }

// Bins sets about how many bins of [Sizes] are left in a decade; 0 keeps every one.
// Finer bins need as many times more slots, or the model's noise hides what the parameters do.
func (t Target) Bins(perDecade int) Target {
	t.perDecade = perDecade
	return t
}

// joins reports whether two neighbouring bins are compared as one.
func (t Target) joins(a, b binRow) bool {
	group := func(x binRow) float64 { return math.Floor(float64(t.perDecade) * math.Log10(x.Low*x.High) / 2) }
	return slices.Equal(t.columns, []string{"number_m3"}) || t.columns == nil && t.perDecade > 0 && group(a) == group(b)
}

// point is one measured number.
type point struct {
	Time     float64 `json:"time_s" unit:"s"`
	Quantity string  `json:"quantity"`
	Diameter float64 `json:"diameter_m" unit:"m"`
	Measured float64 `json:"measured"`
	Model    float64 `json:"model"`
	Residual float64 `json:"residual" unit:"1"`
	floor    float64 // added to both before their logarithms are taken
	scan     int     // the index of its time
	series   int     // the same for the points of one quantity or bin
}

// comparison says what a member must record, and how that gives its value for each point.
type comparison struct {
	points  []point
	record  toolkit.Record
	output  string
	predict func(member tables.Table) ([]float64, error)
}

type binRow struct {
	Time   float64 `json:"time_s"`
	Low    float64 `json:"d_lo_m"`
	High   float64 `json:"d_hi_m"`
	Number float64 `json:"number_m3"`
}

func (t Target) compare() (c comparison, err error) {
	switch {
	case t.data == nil:
		return c, errors.New("there is no table; give ensemble.Totals(scans) or ensemble.Sizes(scans)")
	case t.columns == nil || table.Has(t.data, "d_lo_m"):
		c, err = t.compareScans()
	default:
		c, err = t.compareTotals()
	}
	if err == nil && len(c.points) == 0 {
		err = errors.New("they hold no number above 0")
	} else if err == nil && c.record.At[0] < 0 {
		err = fmt.Errorf("time_s = %g, want seconds since the scenario's start", c.record.At[0])
	}
	for i := 1; err == nil && i < len(c.record.At); i++ {
		if at := c.record.At; at[i]-at[i-1] < 1e-6 {
			err = fmt.Errorf("time_s = %v and %v are under a microsecond apart; round the times", at[i-1], at[i])
		}
	}
	return c, err
}

func (t Target) compareTotals() (c comparison, err error) {
	times, err := tables.Floats(t.data, "time_s")
	if err != nil {
		return c, err
	}
	c.output, c.record.At = "totals", slices.Compact(slices.Sorted(slices.Values(times)))
	if c.points, err = t.pointsOf(t.data, c.record.At); err != nil {
		return c, err
	}
	c.predict = func(member tables.Table) ([]float64, error) { return t.valuesAt(c.points, member, c.record.At) }
	return c, nil
}

// pointsOf returns the positive values of a table of totals.
func (t Target) pointsOf(totals tables.Table, at []float64) (points []point, err error) {
	times, err := tables.Floats(totals, "time_s")
	if err != nil {
		return nil, err
	}
	for j, name := range t.columns {
		values, err := tables.Floats(totals, name)
		if err != nil {
			return nil, err
		}
		for i, x := range values {
			if scan, ok := slices.BinarySearch(at, times[i]); ok && x > 0 && !math.IsInf(x, 0) {
				points = append(points, point{Time: times[i], Quantity: name, Measured: x, floor: 1e-12 * x, scan: scan, series: j})
			}
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return a.scan - b.scan })
	return points, nil
}

// valuesAt looks the points up in totals that end with a row for each of the times.
func (t Target) valuesAt(points []point, totals tables.Table, at []float64) (values []float64, err error) {
	columns := make([][]float64, len(t.columns))
	for j, name := range t.columns {
		if columns[j], err = table.Floats(totals, name); err != nil {
			return nil, err
		}
	}
	for _, p := range points {
		x := columns[p.series][int(totals.NumRows())-len(at)+p.scan]
		if !(x > 0) { // An empty box has no mean diameter.
			x = 0
		}
		values = append(values, x)
	}
	return values, nil
}

func (t Target) compareScans() (c comparison, err error) {
	bins, err := t.bins()
	if err != nil || len(bins) == 0 {
		return c, err
	}
	measured := table.FromRows(bins)
	if c.record, err = toolkit.RecordLike(measured); err != nil {
		return c, err
	}
	c.output = "distribution"
	// Scans may differ in their bins, so a measured bin is a stretch of the model's.
	stretches, diameters, n := make([]span, len(bins)), make([]float64, len(bins)), len(c.record.Bins)-1
	edge := func(d float64) int { i, _ := slices.BinarySearch(c.record.Bins, d*(1-2e-9)); return i }
	for i, b := range bins {
		scan, _ := slices.BinarySearch(c.record.At, b.Time)
		stretches[i], diameters[i] = span{scan*n + edge(b.Low), scan*n + edge(b.High)}, math.Sqrt(b.Low*b.High)
	}
	rebin := func(member tables.Table) ([]float64, error) {
		model, err := table.Floats(member, "number_m3")
		sums := make([]float64, len(bins))
		for i := 0; i < len(bins) && err == nil; i++ {
			for _, x := range model[stretches[i].from:stretches[i].to] {
				sums[i] += x
			}
		}
		return sums, err
	}
	if t.columns == nil {
		c.points, c.predict = sizePoints(bins, stretches, n), rebin
		return c, nil
	}
	if measured, err = tables.With(measured, tables.Col("diameter_m", diameters)); err != nil {
		return c, err
	}
	c.predict = func(member tables.Table) ([]float64, error) {
		sums, err := rebin(member)
		model, withErr := tables.With(measured, tables.Col("number_m3", sums))
		totals, totalsErr := tables.Totals(model)
		if err = cmp.Or(err, withErr, totalsErr); err != nil {
			return nil, err
		}
		return t.valuesAt(c.points, totals, c.record.At)
	}
	totals, err := tables.Totals(measured)
	if err == nil {
		c.points, err = t.pointsOf(totals, c.record.At)
	}
	return c, err
}

// bins returns, in order, the readable bins of the scans that hold any particles, with neighbours joined.
func (t Target) bins() ([]binRow, error) {
	bins, err := table.ToRows[binRow](t.data)
	if err != nil {
		return nil, err
	}
	occupied := map[float64]bool{}
	for _, b := range bins {
		if !(b.Low > 0 && b.High > b.Low*(1+1e-8)) || b.Number < 0 || math.IsInf(b.Number, 0) {
			return nil, fmt.Errorf("the bin from %g to %g m at %g s holds %g, want ascending edges and a number from 0", b.Low, b.High, b.Time, b.Number)
		}
		occupied[b.Time] = occupied[b.Time] || b.Number > 0
	}
	bins = slices.DeleteFunc(bins, func(b binRow) bool { return math.IsNaN(b.Number) || !occupied[b.Time] })
	slices.SortFunc(bins, func(a, b binRow) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Low, b.Low)) })
	var kept []binRow
	for i, b := range bins {
		switch last := len(kept) - 1; {
		case last < 0 || kept[last].Time != b.Time:
		case b.Low < kept[last].High*(1-1e-3):
			return nil, fmt.Errorf("two bins hold %g m at time_s = %g; keep the scans of one instrument or box", b.Low, b.Time)
		case b.Low < kept[last].High*(1+1e-3) && t.joins(bins[i-1], b):
			kept[last].High, kept[last].Number = b.High, kept[last].Number+b.Number
			continue
		}
		kept = append(kept, b)
	}
	return kept, nil
}

func sizePoints(bins []binRow, stretches []span, perScan int) []point {
	peak, points := map[float64]float64{}, make([]point, len(bins))
	for _, b := range bins {
		peak[b.Time] = max(peak[b.Time], b.Number/math.Log(b.High/b.Low))
	}
	for i, b := range bins {
		points[i] = point{
			Time: b.Time, Quantity: "number_m3", Diameter: math.Sqrt(b.Low * b.High), Measured: b.Number,
			floor: 0.1 * peak[b.Time] * math.Log(b.High/b.Low), scan: stretches[i].from / perScan, series: stretches[i].from % perScan,
		}
	}
	return points
}
