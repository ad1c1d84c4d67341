package tables

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/motes/motes/internal/table"
)

// rounding is the relative difference within which two numbers count as one,
// so that a time summed from steps of 0.1 s still equals 0.3 s.
const rounding = 1e-12

// Where keeps the rows in which a column has the given value: a number, text, true or false.
// A clock time is given as text, such as "2023-09-25 15:35".
func Where(t Table, name string, value any) (Table, error) {
	columns, err := find(t, []string{name})
	if err != nil {
		return nil, err
	}
	a, want, v := columns[0].Array, fmt.Sprint(value), reflect.ValueOf(value)
	if _, ok := value.(time.Duration); ok {
		return nil, fmt.Errorf("tables: the value of %q is the duration %v; give its Seconds()", name, value)
	}
	switch id := a.DataType().ID(); {
	case v.CanInt() || v.CanUint() || v.CanFloat():
		x := v.Convert(reflect.TypeFor[float64]()).Float()
		if math.IsNaN(x) {
			return nil, fmt.Errorf("tables: the value of %q is NaN, which equals nothing; Between(t, %[1]q, math.Inf(-1), math.Inf(1)) keeps the other rows", name)
		} else if v.CanFloat() || !arrow.IsInteger(id) || math.Abs(x) < 1<<53 { // Larger integers are compared as text.
			return Between(t, name, x, x)
		}
	case arrow.IsInteger(id) || arrow.IsFloating(id):
		return nil, fmt.Errorf("tables: column %q holds numbers, and %#v is not one", name, value)
	case id == arrow.TIMESTAMP || id == arrow.DATE32 || id == arrow.BOOL:
		b := array.NewBuilder(memory.DefaultAllocator, a.DataType())
		if b.AppendValueFromString(want) != nil {
			return nil, fmt.Errorf("tables: column %q holds %s, and %q is not one; write it as the table shows it", name, a.DataType(), want)
		}
		want = b.NewArray().ValueStr(0)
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
	most := math.MaxFloat64
	if c, _ := table.Find(t, name); arrow.IsInteger(c.Field.Type.ID()) {
		most = 0.25 // Whole numbers stay apart, however large.
	}
	lo, hi = lo-min(rounding*math.Abs(lo), most), hi+min(rounding*math.Abs(hi), most)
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
			if !arrow.TypeEqual(c.Field.Type, first.Field.Type) || unitsDiffer(c, first) {
				return nil, fmt.Errorf("tables: column %q holds %s [%s] in table %d and %s [%s] before it; make them alike",
					c.Field.Name, c.Field.Type, c.Unit(), i, first.Field.Type, first.Unit())
			}
			if parts[i] = c.Array; first.Unit() == "" && c.Unit() != "" {
				first = c
			}
		}
		whole, err := array.Concatenate(parts, memory.DefaultAllocator)
		if err != nil {
			return nil, fmt.Errorf("tables: column %q: %w", first.Field.Name, err)
		}
		columns[j] = first.Refill(whole)
	}
	return build(ts[0], columns)
}

func unitsDiffer(a, b table.Column) bool {
	return a.Unit() != b.Unit() && a.Unit() != "" && b.Unit() != ""
}
