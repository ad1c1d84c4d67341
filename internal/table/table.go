// Package table builds and reads the Arrow tables that every other package exchanges.
//
// A table is an arrow.Record on Go's allocator, so it needs no Release. Its
// columns share memory with the slices they were made from.
package table

import (
	"fmt"
	"math"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

// UnitKey is the field metadata key that holds a column's unit, such as "kg m-3".
const UnitKey = "unit"

// Column is a named array with its unit.
type Column struct {
	Field arrow.Field
	Array arrow.Array
}

// Of names an array. The unit is empty for labels and "1" for pure numbers.
func Of(name, unit string, values arrow.Array) Column {
	field := arrow.Field{Name: name, Type: values.DataType(), Nullable: values.NullN() > 0}
	if unit != "" {
		field.Metadata = arrow.NewMetadata([]string{UnitKey}, []string{unit})
	}
	return Column{field, values}
}

func wrap(kind arrow.DataType, length int, bytes []byte) arrow.Array {
	return array.MakeFromData(array.NewData(kind, length, []*memory.Buffer{nil, memory.NewBufferBytes(bytes)}, nil, 0, 0))
}

// Float64 makes a column of values without copying them.
func Float64(name, unit string, values []float64) Column {
	return Of(name, unit, wrap(arrow.PrimitiveTypes.Float64, len(values), arrow.Float64Traits.CastToBytes(values)))
}

// Int64 makes a column of indices or counts without copying them.
func Int64(name string, values []int64) Column {
	return Of(name, "", wrap(arrow.PrimitiveTypes.Int64, len(values), arrow.Int64Traits.CastToBytes(values)))
}

// String makes a column of text.
func String(name string, values []string) Column {
	b := array.NewStringBuilder(memory.DefaultAllocator)
	b.AppendValues(values, nil)
	return Of(name, "", b.NewArray())
}

// Bool makes a column of flags.
func Bool(name string, values []bool) Column {
	b := array.NewBooleanBuilder(memory.DefaultAllocator)
	b.AppendValues(values, nil)
	return Of(name, "", b.NewArray())
}

// New joins columns of equal length into a table.
func New(columns ...Column) arrow.Record {
	fields, arrays := make([]arrow.Field, len(columns)), make([]arrow.Array, len(columns))
	for i, c := range columns {
		fields[i], arrays[i] = c.Field, c.Array
	}
	return array.NewRecord(arrow.NewSchema(fields, nil), arrays, -1)
}

// Columns takes a table apart, for building another.
func Columns(t arrow.Record) []Column {
	columns := make([]Column, t.NumCols())
	for i := range columns {
		columns[i] = Column{t.Schema().Field(i), t.Column(i)}
	}
	return columns
}

// Has reports whether t has a column of that name.
func Has(t arrow.Record, name string) bool { return t != nil && t.Schema().HasField(name) }

// Find returns the named column, or an error that lists the columns there are.
func Find(t arrow.Record, name string) (Column, error) {
	if t == nil {
		return Column{}, fmt.Errorf("the table is nil; want one with a column %q", name)
	}
	var names []string
	for _, c := range Columns(t) {
		if c.Field.Name == name {
			return c, nil
		}
		names = append(names, c.Field.Name)
	}
	return Column{}, fmt.Errorf("no column %q; the table has %s", name, strings.Join(names, ", "))
}

// Unit returns the column's unit, or "" if it states none.
func (c Column) Unit() string {
	unit, _ := c.Field.Metadata.GetValue(UnitKey)
	return unit
}

// Floats returns a numeric column as float64, with NaN for null.
// The result may be the table's own memory: do not write to it.
func Floats(t arrow.Record, name string) ([]float64, error) {
	c, err := Find(t, name)
	if err != nil {
		return nil, err
	}
	switch a := c.Array.(type) {
	case *array.Float64:
		if a.NullN() == 0 {
			return a.Float64Values(), nil
		}
		return widen(a, a.Float64Values()), nil
	case *array.Float32:
		return widen(a, a.Float32Values()), nil
	case *array.Int64:
		return widen(a, a.Int64Values()), nil
	case *array.Int32:
		return widen(a, a.Int32Values()), nil
	case *array.Int16:
		return widen(a, a.Int16Values()), nil
	case *array.Int8:
		return widen(a, a.Int8Values()), nil
	case *array.Uint64:
		return widen(a, a.Uint64Values()), nil
	case *array.Uint32:
		return widen(a, a.Uint32Values()), nil
	case *array.Uint16:
		return widen(a, a.Uint16Values()), nil
	case *array.Uint8:
		return widen(a, a.Uint8Values()), nil
	case *array.Timestamp:
		return nil, fmt.Errorf("column %q holds clock times, want numbers; use time_s, which arrowio.ReadSeries and ReadSMPS give", name)
	}
	return nil, fmt.Errorf("column %q holds %s, want numbers", name, c.Field.Type)
}

func widen[T arrow.IntType | arrow.UintType | float32 | float64](a arrow.Array, values []T) []float64 {
	wide := make([]float64, len(values))
	for i, x := range values {
		wide[i] = float64(x)
		if a.IsNull(i) {
			wide[i] = math.NaN()
		}
	}
	return wide
}

// Strings returns any column as text.
func Strings(t arrow.Record, name string) ([]string, error) {
	c, err := Find(t, name)
	if err != nil {
		return nil, err
	}
	text := make([]string, c.Array.Len())
	for i := range text {
		text[i] = c.Array.ValueStr(i)
	}
	return text, nil
}
