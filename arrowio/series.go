package arrowio

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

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
	"t K": "temperature", "temp K": "temperature", "p Pa": "pressure", "press Pa": "pressure",
	"rh 1": "relative humidity", "humidity 1": "relative humidity", "relhumidity 1": "relative humidity", "relativehumidity 1": "relative humidity",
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
	is, may := namesCondition(quantity)
	if k := kindOf(c.Field.Type); k != floatKind && k != intKind && (known || may) && c.Array.NullN() < c.Array.Len() {
		if percents, ok := readPercents(c.Array, unit.Factor == 0.01); ok && (!known || unit.SI == "1") {
			c = floatColumn(c.Field.Name, "%", percents)
			unit, known = units.Parse("%")
		} else if cell, numeric := firstUnread(c.Array); known || is || numeric {
			return c, fmt.Errorf("column %q holds %.40q, not a number; keep units in the heading only, or rename the column if it holds notes", c.Field.Name, cell)
		}
	}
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

// readPercents reads cells such as "90%", and if bare is set, also those without the sign.
func readPercents(a arrow.Array, bare bool) ([]float64, bool) {
	values := make([]float64, a.Len())
	for i := range values {
		number, signed := strings.CutSuffix(a.ValueStr(i), "%")
		number = strings.TrimSpace(number)
		if x, ok := decimalMark('.').of(number).number(number); ok && (signed || bare) {
			values[i] = x
		} else if values[i] = math.NaN(); a.IsValid(i) && !isMissing(number) && !strings.EqualFold(number, "nan") {
			return nil, false
		}
	}
	return values, true
}

var numberLike = regexp.MustCompile(`^[<>~≈+−-]?\s*[.,]?\d`)

// firstUnread returns the first cell that is not a number, and whether any cell begins like one.
func firstUnread(a arrow.Array) (unread string, numeric bool) {
	for i := range a.Len() {
		if cell := a.ValueStr(i); a.IsValid(i) && !isMissing(cell) {
			if numeric = numeric || numberLike.MatchString(cell); unread == "" && !isNumber(cell) {
				unread = cell
			}
		}
	}
	return cmp.Or(unread, a.ValueStr(0)), numeric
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
