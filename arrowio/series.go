package arrowio

import (
	"errors"
	"fmt"
	"math"
	"slices"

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
