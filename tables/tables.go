// Package tables makes, filters and combines Arrow tables without the Arrow API.
//
// No function changes its arguments. Results keep the units of their columns
// and the provenance of the first table given, and need no Release.
package tables

import (
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/units"
)

// Table is an Arrow record batch, the form in which all of Motes exchanges data.
type Table = arrow.Record

// Column is a named list of values, made by [Col].
type Column struct{ column table.Column }

// Col copies values into a column. A name that ends in a unit, such as "time_s"
// or "mass_kg_m3", gives the column that unit.
func Col[T float64 | int | int64 | string | bool](name string, values []T) Column {
	switch v := any(values).(type) {
	case []float64:
		_, unit := units.FromName(name)
		return Column{table.Float64(name, unit, slices.Clone(v))}
	case []int64:
		_, unit := units.FromName(name)
		return Column{table.Of(name, unit, table.Int64(name, slices.Clone(v)).Array)}
	case []int:
		wide := make([]int64, len(v))
		for i, x := range v {
			wide[i] = int64(x)
		}
		return Col(name, wide)
	case []string:
		return Column{table.String(name, v)}
	default:
		return Column{table.Bool(name, any(values).([]bool))}
	}
}

// In states the column's unit, such as "m s-1".
func (c Column) In(unit string) Column {
	return Column{table.Of(c.column.Field.Name, unit, c.column.Array)}
}

// New makes a table from columns of equal length.
func New(columns ...Column) (Table, error) { return With(table.New(), columns...) }

// With adds columns to a table, replacing any that have the same name.
func With(t Table, columns ...Column) (Table, error) {
	if t == nil {
		return nil, errNil
	}
	all := table.Columns(t)
	for _, c := range columns {
		if c.column.Array == nil {
			return nil, errors.New("tables: a column is unset; make it with tables.Col")
		}
		if at := t.Schema().FieldIndices(c.column.Field.Name); len(at) > 0 {
			all[at[0]] = c.column
		} else {
			all = append(all, c.column)
		}
	}
	return build(t, all)
}

// Select returns the named columns, in that order.
func Select(t Table, names ...string) (Table, error) {
	columns, err := find(t, names)
	if err != nil {
		return nil, err
	}
	return build(t, columns)
}

// Rename changes a column's name.
func Rename(t Table, from, to string) (Table, error) {
	if _, err := find(t, []string{from}); err != nil {
		return nil, err
	}
	columns := table.Columns(t)
	columns[t.Schema().FieldIndices(from)[0]].Field.Name = to
	return build(t, columns)
}

// Floats returns a copy of a numeric column, with NaN for null.
func Floats(t Table, name string) ([]float64, error) {
	values, err := floats(t, name)
	return slices.Clone(values), err
}

// Strings returns any column as text.
func Strings(t Table, name string) ([]string, error) {
	text, err := table.Strings(t, name)
	if err != nil {
		return nil, fmt.Errorf("tables: %w", err)
	}
	return text, nil
}

var errNil = errors.New("tables: the table is nil; check the error of the call that made it")

func floats(t Table, name string) ([]float64, error) {
	values, err := table.Floats(t, name)
	if err != nil {
		return nil, fmt.Errorf("tables: %w", err)
	}
	return values, nil
}

func find(t Table, names []string) ([]table.Column, error) {
	if t == nil {
		return nil, errNil
	}
	columns := make([]table.Column, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = table.Find(t, name); err != nil {
			return nil, fmt.Errorf("tables: %w", err)
		}
	}
	return columns, nil
}

// build checks columns and joins them into a table with the provenance of origin.
func build(origin Table, columns []table.Column) (Table, error) {
	seen := map[string]bool{}
	for _, c := range columns {
		if first := columns[0]; c.Array.Len() != first.Array.Len() {
			return nil, fmt.Errorf("tables: column %q has %d rows and %q has %d; give every column the same length",
				c.Field.Name, c.Array.Len(), first.Field.Name, first.Array.Len())
		}
		if seen[c.Field.Name] {
			return nil, fmt.Errorf("tables: two columns are named %q; rename one", c.Field.Name)
		}
		seen[c.Field.Name] = true
	}
	return table.Like(origin, columns...), nil
}
