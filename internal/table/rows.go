package table

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/apache/arrow/go/v17/arrow"
)

// FromRows makes a table with a column for each field of T, which is a float64, int64,
// string or bool. Its json tag names the column, and its unit tag gives the unit.
func FromRows[T any](rows []T) arrow.Record {
	var columns []Column
	for _, f := range fields[T]() {
		switch f.Type.Kind() {
		case reflect.Float64:
			columns = append(columns, Float64(Name(f), f.Tag.Get("unit"), collect[float64](rows, f)))
		case reflect.Int64:
			columns = append(columns, Int64(Name(f), collect[int64](rows, f)))
		case reflect.Bool:
			columns = append(columns, Bool(Name(f), collect[bool](rows, f)))
		default:
			columns = append(columns, String(Name(f), collect[string](rows, f)))
		}
	}
	return New(columns...)
}

// Name returns the name that a field's json tag gives it.
func Name(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
}

func fields[T any]() (named []reflect.StructField) {
	for _, f := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if Name(f) != "" {
			named = append(named, f)
		}
	}
	return named
}

// collect reads a field of each row by its offset, which is ten times faster than by reflection.
func collect[V, T any](rows []T, f reflect.StructField) []V {
	if len(f.Index) != 1 || f.Type.Kind() != reflect.TypeFor[V]().Kind() {
		panic("table: field " + f.Name + " is embedded, or of a type that no column holds")
	}
	values := make([]V, len(rows))
	for i := range values {
		values[i] = *(*V)(unsafe.Add(unsafe.Pointer(&rows[i]), f.Offset))
	}
	return values
}

// ToRows is the inverse of FromRows. It passes over other columns, and
// leaves a field zero if its column is missing and its tag says omitempty.
func ToRows[T any](t arrow.Record) ([]T, error) {
	if t == nil {
		return nil, fmt.Errorf("the table is nil; want one with a column %q", Name(fields[T]()[0]))
	}
	rows := make([]T, t.NumRows())
	for _, f := range fields[T]() {
		if strings.HasSuffix(f.Tag.Get("json"), ",omitempty") && !Has(t, Name(f)) {
			continue
		}
		if err := fill(reflect.ValueOf(rows), f, t); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func fill(rows reflect.Value, f reflect.StructField, t arrow.Record) error {
	name, kind := Name(f), f.Type.Kind()
	if kind == reflect.String || kind == reflect.Bool {
		texts, err := Strings(t, name)
		for i, text := range texts {
			switch field := rows.Index(i).FieldByIndex(f.Index); {
			case kind == reflect.String:
				field.SetString(text)
			case text == "true" || text == "false":
				field.SetBool(text == "true")
			default:
				return fmt.Errorf("%s = %q in row %d, want true or false", name, text, i)
			}
		}
		return err
	}
	values, err := Floats(t, name)
	for i, x := range values {
		switch field := rows.Index(i).FieldByIndex(f.Index); {
		case kind == reflect.Float64:
			field.SetFloat(x)
		case x == math.Trunc(x) && math.Abs(x) <= 1<<53:
			field.SetInt(int64(x))
		default:
			return fmt.Errorf("%s = %g in row %d, want a whole number", name, x, i)
		}
	}
	return err
}
