package tables

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/motes/motes/internal/table"
)

// rounding is the relative difference within which two numbers count as one,
// so that a time summed from steps of 0.1 s still equals 0.3 s.
const rounding = 1e-12

// Where keeps the rows in which a column has the given value: a number, text, true or false.
func Where(t Table, name string, value any) (Table, error) {
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return Between(t, name, float64(v.Int()), float64(v.Int()))
	case v.CanUint():
		return Between(t, name, float64(v.Uint()), float64(v.Uint()))
	case v.CanFloat():
		return Between(t, name, v.Float(), v.Float())
	}
	columns, err := find(t, []string{name})
	if err != nil {
		return nil, err
	}
	a, want := columns[0].Array, fmt.Sprint(value)
	if id := a.DataType().ID(); arrow.IsInteger(id) || arrow.IsFloating(id) {
		return nil, fmt.Errorf("tables: column %q holds numbers, and %#v is not one", name, value)
	}
	return keep(t, func(i int) bool { return a.IsValid(i) && a.ValueStr(i) == want })
}

// Between keeps the rows in which a column lies from lo to hi, both included.
func Between(t Table, name string, lo, hi float64) (Table, error) {
	values, err := floats(t, name)
	if err != nil {
		return nil, err
	}
	if !(lo <= hi) {
		return nil, fmt.Errorf("tables: the range of %q is %g to %g; give the lower end first", name, lo, hi)
	}
	lo, hi = lo-rounding*math.Abs(lo), hi+rounding*math.Abs(hi)
	return keep(t, func(i int) bool { return lo <= values[i] && values[i] <= hi })
}

func keep(t Table, wanted func(row int) bool) (Table, error) {
	var rows []int
	for i := range int(t.NumRows()) {
		if wanted(i) {
			rows = append(rows, i)
		}
	}
	columns, err := table.Take(table.Columns(t), rows)
	if err != nil {
		return nil, err
	}
	return build(t, columns)
}

// Stack puts tables with the same columns one below another.
func Stack(ts ...Table) (Table, error) {
	if len(ts) == 0 {
		return nil, errors.New("tables: Stack needs at least one table")
	}
	for i, t := range ts {
		if t == nil {
			return nil, errNil
		}
		if t.NumCols() != ts[0].NumCols() {
			return nil, fmt.Errorf("tables: table %d has %d columns and table 0 has %d; Select the ones they share", i, t.NumCols(), ts[0].NumCols())
		}
	}
	columns := table.Columns(ts[0])
	for j, first := range columns {
		parts := make([]arrow.Array, len(ts))
		for i, t := range ts {
			c, err := table.Find(t, first.Field.Name)
			if err != nil {
				return nil, fmt.Errorf("tables: table %d: %w", i, err)
			}
			if !arrow.TypeEqual(c.Field.Type, first.Field.Type) || c.Unit() != first.Unit() && c.Unit() != "" && first.Unit() != "" {
				return nil, fmt.Errorf("tables: column %q holds %s [%s] in table %d and %s [%s] in table 0; make them alike",
					c.Field.Name, c.Field.Type, c.Unit(), i, first.Field.Type, first.Unit())
			}
			parts[i] = c.Array
		}
		whole, err := array.Concatenate(parts, memory.DefaultAllocator)
		if err != nil {
			return nil, fmt.Errorf("tables: column %q: %w", first.Field.Name, err)
		}
		columns[j] = first.Refill(whole)
	}
	return build(ts[0], columns)
}
