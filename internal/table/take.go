package table

import (
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/bitutil"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

func (c Column) Refill(values arrow.Array) Column {
	c.Array, c.Field.Nullable = values, c.Field.Nullable || values.NullN() > 0
	return c
}

// Take gathers rows of each column. Row -1 gives null.
// Arrow's compute package does this too, but would double the time that a cell takes to link.
func Take(columns []Column, rows []int) ([]Column, error) {
	taken := make([]Column, len(columns))
	for j, c := range columns {
		a := c.Array
		if kind, ok := a.DataType().(arrow.FixedWidthDataType); ok && kind.BitWidth() >= 8 && kind.ID() != arrow.DICTIONARY {
			taken[j] = c.Refill(takeFixed(a, kind.Bytes(), rows))
			continue
		}
		b := array.NewBuilder(memory.DefaultAllocator, a.DataType())
		text, isText := b.(*array.StringBuilder)
		for _, i := range rows {
			if i < 0 || a.IsNull(i) {
				b.AppendNull()
			} else if isText {
				text.Append(a.ValueStr(i))
			} else if err := b.AppendValueFromString(a.ValueStr(i)); err != nil {
				return nil, fmt.Errorf("column %q: %w", c.Field.Name, err)
			}
		}
		taken[j] = c.Refill(b.NewArray())
	}
	return taken, nil
}

func takeFixed(a arrow.Array, width int, rows []int) arrow.Array {
	values, valid, nulls := make([]byte, width*len(rows)), make([]byte, (len(rows)+7)/8), 0
	for to, from := range rows {
		if from < 0 || a.IsNull(from) {
			nulls++
			continue
		}
		bitutil.SetBit(valid, to)
		copy(values[to*width:(to+1)*width], a.Data().Buffers()[1].Bytes()[(a.Data().Offset()+from)*width:])
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(valid), memory.NewBufferBytes(values)}
	return array.MakeFromData(array.NewData(a.DataType(), len(rows), buffers, nil, nulls, 0))
}

// Like is [New], with the provenance of another table.
func Like(origin arrow.Record, columns ...Column) arrow.Record {
	t, provenance := New(columns...), origin.Schema().Metadata()
	return array.NewRecord(arrow.NewSchema(t.Schema().Fields(), &provenance), t.Columns(), t.NumRows())
}
