package arrowio

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/units"
)

// ReadSeries reads a time series, such as a chamber's log, into SI units under the names that Motes
// uses: "Time (min)", "T (°C)" and "RH (%)" become time_s, temperature_k and relative_humidity.
// Clock times become seconds since the earliest. Columns without a unit pass through.
func ReadSeries(path string, options ...Option) (arrow.Record, error) {
	return load(path, options, func(path string, s settings) (arrow.Record, error) {
		t, err := readTable(path, s)
		if err != nil {
			return nil, err
		}
		return toSeries(t)
	})
}

var quantityNames = map[string]string{
	"t K": "temperature", "temp K": "temperature", "p Pa": "pressure", "press Pa": "pressure", "rh 1": "relative humidity",
}

func toSeries(t arrow.Record) (arrow.Record, error) {
	when, err := findTimes(t)
	if err != nil {
		return nil, err
	} else if when.seconds == nil {
		return nil, errors.New(`no column holds times; name one "time_s" or "Time (min)", or give dates with times of day`)
	} else if t.NumRows() == 0 {
		return nil, errors.New("the table has no rows")
	}
	columns, seen := []table.Column{table.Float64("time_s", "s", when.seconds)}, map[string]string{"time_s": when.used[0]}
	for _, c := range table.Columns(t) {
		heading := c.Field.Name
		if slices.Contains(when.used, heading) {
			continue
		}
		if c, err = toSI(c); err != nil {
			return nil, err
		}
		if other, twice := seen[c.Field.Name]; twice {
			return nil, fmt.Errorf("columns %q and %q both give %s; remove or rename one", other, heading, c.Field.Name)
		}
		seen[c.Field.Name], columns = heading, append(columns, c)
	}
	return newTable(columns, t.Schema().Metadata()), nil
}

func toSI(c table.Column) (table.Column, error) {
	quantity, written := units.Of(c)
	unit, known := units.Parse(written)
	if !known {
		return c, nil
	}
	si, err := scaled(c, unit.Factor)
	if err != nil {
		return c, err
	}
	for i := range si {
		si[i] += unit.Offset
	}
	if usual, ok := quantityNames[label(quantity)+" "+unit.SI]; ok {
		quantity = usual
	}
	return floatColumn(units.Name(quantity, unit.SI), unit.SI, si), nil
}

// rowTimes are the times of a table's rows.
type rowTimes struct {
	seconds []float64   // Nil if the table has no times.
	clock   []time.Time // Nil if it has only elapsed times.
	used    []string    // The columns that they came from.
}

// findTimes finds elapsed times with a unit, timestamps, times of day, or dates beside times of day.
func findTimes(t arrow.Record) (when rowTimes, err error) {
	var ofDay []time.Duration
	var unitless string
	for _, c := range table.Columns(t) {
		quantity, written := units.Of(c)
		unit, _ := units.Parse(written)
		isTime := slices.Contains([]string{"t", "time", "elapsed", "elapsedtime", "timeelapsed", "runtime"}, label(quantity))
		switch k := kindOf(c.Field.Type); {
		case k == timeKind && when.clock == nil && c.Array.NullN() < c.Array.Len():
			when.clock = clockTimes(c.Array)
		case k != timeKind && label(quantity) == "date" && c.Array.NullN() < c.Array.Len():
			return when, fmt.Errorf("column %q holds %.20q, not a date; write dates as 2026-02-05", c.Field.Name, c.Array.ValueStr(0))
		case k == textKind && ofDay == nil && strings.Contains(label(quantity), "time"):
			if ofDay = timesOfDay(c.Array); ofDay == nil {
				unitless = c.Field.Name
				continue
			}
		case isTime && unit.SI == "s" && when.seconds == nil:
			if when.seconds, err = scaled(c, unit.Factor); err != nil {
				return when, err
			}
		default:
			if isTime && written == "" && c.Array.NullN() < c.Array.Len() {
				unitless = c.Field.Name
			}
			continue
		}
		for i := range c.Array.Len() {
			if c.Array.IsNull(i) || when.seconds != nil && (math.IsNaN(when.seconds[i]) || math.IsInf(when.seconds[i], 0)) {
				return when, fmt.Errorf("column %q has no time in row %d of the data; fill it in or remove the row", c.Field.Name, i+1)
			}
		}
		when.used = append(when.used, c.Field.Name)
	}
	if when.used == nil && unitless != "" {
		return when, fmt.Errorf("column %q is not numbers with a unit, nor clock times; give plain numbers under a heading such as \"Time (s)\"", unitless)
	}
	when.combine(ofDay)
	return when, nil
}

// combine adds times of day to dates, and derives elapsed times if the table gives none.
func (when *rowTimes) combine(ofDay []time.Duration) {
	const day = 24 * time.Hour
	clock := when.clock
	if clock == nil && ofDay != nil {
		clock = make([]time.Time, len(ofDay))
		for i := 1; i < len(clock); i++ {
			if clock[i] = clock[i-1]; ofDay[i] < ofDay[i-1]-day/2 { // Midnight has passed.
				clock[i] = clock[i].Add(day)
			}
		}
	}
	for i, d := range ofDay {
		clock[i] = clock[i].Truncate(day).Add(d)
	}
	if when.seconds == nil && len(clock) > 0 {
		first := slices.MinFunc(clock, time.Time.Compare)
		for _, t := range clock {
			when.seconds = append(when.seconds, t.Sub(first).Seconds())
		}
	}
}

func clockTimes(a arrow.Array) []time.Time {
	times := make([]time.Time, a.Len())
	for i := range times {
		switch a := a.(type) {
		case *array.Timestamp:
			times[i] = a.Value(i).ToTime(a.DataType().(*arrow.TimestampType).Unit)
		case *array.Date32:
			times[i] = a.Value(i).ToTime()
		}
	}
	return times
}

func timesOfDay(a arrow.Array) (times []time.Duration) {
	for i := range a.Len() {
		d, ok := parseClock(a.ValueStr(i))
		if !ok {
			return nil
		}
		times = append(times, d)
	}
	return times
}

// scaled returns a copy of a numeric column times a factor.
func scaled(c table.Column, factor float64) ([]float64, error) {
	values, err := table.Floats(table.New(c), c.Field.Name)
	if err != nil {
		return nil, fmt.Errorf("%w; keep units in the heading only", err)
	}
	out := make([]float64, len(values))
	for i, x := range values {
		out[i] = x * factor
	}
	return out, nil
}

// floatColumn makes a column in which NaN is null.
func floatColumn(name, unit string, values []float64) table.Column {
	if !slices.ContainsFunc(values, math.IsNaN) {
		return table.Float64(name, unit, values)
	}
	valid := make([]bool, len(values))
	for i, x := range values {
		valid[i] = !math.IsNaN(x)
	}
	b := array.NewFloat64Builder(memory.DefaultAllocator)
	b.AppendValues(values, valid)
	return table.Of(name, unit, b.NewArray())
}
