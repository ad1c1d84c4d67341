package arrowio

// Parquet is read and written through Arrow's column-level API. Its table-level
// package, pqarrow, imports gRPC, which doubles the time that a cell takes to link.

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/metadata"
	"github.com/apache/arrow/go/v17/parquet/schema"
)

const (
	// arrowSchemaKey is where Arrow libraries keep the schema, with its units, in a Parquet file.
	arrowSchemaKey = "ARROW:schema"
	rowGroupRows   = 1 << 20
)

// A chunkWriter writes the valid values of an array, whose definition levels are given.
type chunkWriter func(w file.ColumnChunkWriter, a arrow.Array, levels []int16) error

func writeParquet(w io.Writer, t arrow.Record) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // The Parquet writer panics on a failed write.
			err = fmt.Errorf("%v", cause)
		}
	}()
	nodes, writers := make(schema.FieldList, t.NumCols()), make([]chunkWriter, t.NumCols())
	properties := []parquet.WriterProperty{parquet.WithCompression(compress.Codecs.Snappy)}
	for j, field := range t.Schema().Fields() {
		physical, logical, write := parquetType(field.Type)
		if write == nil {
			return fmt.Errorf("column %q holds %s; Parquet is written for numbers, text, flags and times, so use .arrow", field.Name, field.Type)
		}
		if nodes[j], err = schema.NewPrimitiveNodeLogical(field.Name, parquet.Repetitions.Optional, logical, physical, -1, -1); err != nil {
			return err
		}
		writers[j] = write
		properties = append(properties, parquet.WithDictionaryFor(field.Name, !arrow.IsFloating(field.Type.ID())))
	}
	root, err := schema.NewGroupNode("schema", parquet.Repetitions.Required, nodes, -1)
	if err != nil {
		return err
	}
	footer, err := parquetMetadata(t.Schema())
	if err != nil {
		return err
	}
	out := file.NewParquetWriter(w, root, file.WithWriterProps(parquet.NewWriterProperties(properties...)), file.WithWriteMetadata(footer))
	for start := int64(0); start < t.NumRows(); start += rowGroupRows {
		if err := writeRowGroup(out.AppendRowGroup(), t.NewSlice(start, min(start+rowGroupRows, t.NumRows())), writers); err != nil {
			return err
		}
	}
	return out.Close()
}

func writeRowGroup(group file.SerialRowGroupWriter, t arrow.Record, writers []chunkWriter) error {
	levels := make([]int16, t.NumRows())
	for j, a := range t.Columns() {
		for i := range levels {
			levels[i] = 1
			if a.IsNull(i) {
				levels[i] = 0
			}
		}
		chunk, err := group.NextColumn()
		if err != nil {
			return err
		}
		if err := writers[j](chunk, a, levels); err != nil {
			return fmt.Errorf("column %q: %w", t.ColumnName(j), err)
		}
	}
	return group.Close()
}

// parquetMetadata holds the Arrow schema and, for readers that ignore it, the provenance and units as plain keys.
func parquetMetadata(s *arrow.Schema) (metadata.KeyValueMetadata, error) {
	var message bytes.Buffer
	err := ipc.NewWriter(&message, ipc.WithSchema(s)).Close()
	footer := metadata.NewKeyValueMetadata()
	for i, key := range s.Metadata().Keys() {
		err = errors.Join(err, footer.Append(key, s.Metadata().Values()[i]))
	}
	for _, field := range s.Fields() {
		if unit := fieldUnit(field); unit != "" {
			err = errors.Join(err, footer.Append(unitPrefix+field.Name, unit))
		}
	}
	err = errors.Join(err, footer.Append(arrowSchemaKey, base64.StdEncoding.EncodeToString(message.Bytes())))
	return footer, err
}

// parquetType says how an Arrow type is stored. The writer is nil for types that are not supported.
func parquetType(kind arrow.DataType) (parquet.Type, schema.LogicalType, chunkWriter) {
	types, none := parquet.Types, schema.NoLogicalType{}
	switch kind := kind.(type) {
	case *arrow.Float64Type:
		return types.Double, none, numbers[float64, float64]
	case *arrow.Float32Type:
		return types.Float, none, numbers[float32, float32]
	case *arrow.Int64Type:
		return types.Int64, none, numbers[int64, int64]
	case *arrow.Uint64Type:
		return types.Int64, schema.NewIntLogicalType(64, false), numbers[uint64, int64]
	case *arrow.Int32Type:
		return types.Int32, none, numbers[int32, int32]
	case *arrow.Uint32Type:
		return types.Int32, schema.NewIntLogicalType(32, false), numbers[uint32, int32]
	case *arrow.Int16Type:
		return types.Int32, schema.NewIntLogicalType(16, true), numbers[int16, int32]
	case *arrow.Uint16Type:
		return types.Int32, schema.NewIntLogicalType(16, false), numbers[uint16, int32]
	case *arrow.Int8Type:
		return types.Int32, schema.NewIntLogicalType(8, true), numbers[int8, int32]
	case *arrow.Uint8Type:
		return types.Int32, schema.NewIntLogicalType(8, false), numbers[uint8, int32]
	case *arrow.Date32Type:
		return types.Int32, schema.DateLogicalType{}, numbers[int32, int32]
	case *arrow.TimestampType:
		return timestampType(kind)
	case *arrow.BooleanType:
		return types.Boolean, none, func(w file.ColumnChunkWriter, a arrow.Array, levels []int16) error {
			return writeValid(w, levels, a.(*array.Boolean).Value)
		}
	case *arrow.BinaryType:
		return types.ByteArray, none, func(w file.ColumnChunkWriter, a arrow.Array, levels []int16) error {
			return writeValid(w, levels, func(i int) parquet.ByteArray { return a.(*array.Binary).Value(i) })
		}
	case *arrow.DictionaryType:
		if kind.ValueType.ID() != arrow.STRING && kind.ValueType.ID() != arrow.LARGE_STRING {
			return types.Undefined, none, nil
		}
	case *arrow.StringType, *arrow.LargeStringType:
	default:
		return types.Undefined, none, nil
	}
	return types.ByteArray, schema.StringLogicalType{}, func(w file.ColumnChunkWriter, a arrow.Array, levels []int16) error {
		return writeValid(w, levels, func(i int) parquet.ByteArray { return []byte(a.ValueStr(i)) })
	}
}

func timestampType(kind *arrow.TimestampType) (parquet.Type, schema.LogicalType, chunkWriter) {
	unit, factor := schema.TimeUnitMillis, int64(1)
	switch kind.Unit {
	case arrow.Second: // Parquet has no such unit.
		factor = 1000
	case arrow.Microsecond:
		unit = schema.TimeUnitMicros
	case arrow.Nanosecond:
		unit = schema.TimeUnitNanos
	}
	return parquet.Types.Int64, schema.NewTimestampLogicalType(kind.TimeZone != "", unit),
		func(w file.ColumnChunkWriter, a arrow.Array, levels []int16) error {
			return writeValid(w, levels, func(i int) int64 { return int64(a.(*array.Timestamp).Value(i)) * factor })
		}
}

func numbers[From arrow.NumericType, To int32 | int64 | float32 | float64](w file.ColumnChunkWriter, a arrow.Array, levels []int16) error {
	values := arrow.GetValues[From](a.Data(), 1)
	return writeValid(w, levels, func(i int) To { return To(values[i]) })
}

func writeValid[T any](w file.ColumnChunkWriter, levels []int16, value func(row int) T) error {
	values := make([]T, 0, len(levels))
	for i, level := range levels {
		if level > 0 {
			values = append(values, value(i))
		}
	}
	_, err := w.(interface {
		WriteBatch(values []T, definition, repetition []int16) (int64, error)
	}).WriteBatch(values, levels, nil)
	return err
}
