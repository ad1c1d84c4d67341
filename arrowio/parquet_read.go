package arrowio

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"math/big"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/bitutil"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/metadata"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/motes/motes/internal/table"
)

// unitPrefix and a column's name make the Parquet key that holds its unit.
const unitPrefix = "motes.unit."

func fieldUnit(field arrow.Field) string { return table.Column{Field: field}.Unit() }

func readParquet(f *io.SectionReader, allocator *bounded) (arrow.Record, error) {
	in, err := file.NewParquetReader(f, file.WithReadProps(parquet.NewReaderProperties(allocator)))
	if err != nil {
		return nil, fmt.Errorf("not a whole Parquet file: %w", err)
	}
	stored, rows := in.MetaData().Schema, 0.0
	for g := range in.NumRowGroups() {
		rows += math.Abs(float64(in.RowGroup(g).NumRows()))
	}
	if 8*rows*float64(stored.NumColumns()) > maxTableBytes {
		return nil, errTooLarge
	}
	original, provenance := readFooter(in.MetaData().KeyValueMetadata())
	fields, parts := make([]arrow.Field, stored.NumColumns()), make([][]arrow.Array, stored.NumColumns())
	for j := range fields {
		column := stored.Column(j)
		kind := arrowType(column)
		if kind == nil || column.MaxRepetitionLevel() > 0 || len(column.ColumnPath()) > 1 {
			return nil, fmt.Errorf("column %q is nested or holds %s; want numbers, text, flags or times, so leave it out",
				column.Path(), column.LogicalType())
		}
		fields[j] = arrow.Field{Name: column.Name(), Type: kind, Nullable: column.MaxDefinitionLevel() > 0}
		if same, ok := original.FieldsByName(column.Name()); ok {
			fields[j].Metadata, fields[j].Nullable = same[0].Metadata, same[0].Nullable
		}
		for g := range in.NumRowGroups() {
			chunk, err := readChunk(in, g, j, kind, allocator)
			if err != nil {
				return nil, fmt.Errorf("column %q is damaged: %w", column.Name(), err)
			}
			parts[j] = append(parts[j], chunk...)
		}
	}
	return assemble(fields, parts, provenance)
}

// readFooter returns the Arrow schema that the writer left, or an empty one, and the provenance.
func readFooter(footer metadata.KeyValueMetadata) (*arrow.Schema, arrow.Metadata) {
	original := arrow.NewSchema(nil, nil)
	var keys, values []string
	for _, pair := range footer {
		if pair.Key == arrowSchemaKey {
			message, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(pair.GetValue(), "="))
			stream := io.NewSectionReader(bytes.NewReader(message), 0, int64(len(message)))
			if checkStream(stream) != nil {
				continue
			}
			if r, err := ipc.NewReader(stream); err == nil { // A newer Arrow may have types that ours lacks.
				original = r.Schema()
			}
		} else if !strings.HasPrefix(pair.Key, unitPrefix) {
			keys, values = append(keys, pair.Key), append(values, pair.GetValue())
		}
	}
	return original, arrow.NewMetadata(keys, values)
}

// arrowType says what a column is read as, or nil. Small integers become int32 and decimals float64.
func arrowType(c *schema.Column) arrow.DataType {
	switch logical := c.LogicalType().(type) {
	case *schema.DecimalLogicalType:
		if c.PhysicalType() == parquet.Types.ByteArray {
			return nil
		}
		return arrow.PrimitiveTypes.Float64
	case *schema.TimestampLogicalType:
		kind := &arrow.TimestampType{Unit: map[schema.TimeUnitType]arrow.TimeUnit{
			schema.TimeUnitMillis: arrow.Millisecond, schema.TimeUnitMicros: arrow.Microsecond, schema.TimeUnitNanos: arrow.Nanosecond,
		}[logical.TimeUnit()]}
		if logical.IsAdjustedToUTC() {
			kind.TimeZone = "UTC"
		}
		return kind
	case *schema.TimeLogicalType:
		return nil
	case schema.DateLogicalType:
		return arrow.PrimitiveTypes.Date32
	case schema.StringLogicalType, schema.EnumLogicalType, schema.JSONLogicalType:
		return arrow.BinaryTypes.String
	case *schema.IntLogicalType:
		if !logical.IsSigned() && logical.BitWidth() == 64 {
			return arrow.PrimitiveTypes.Uint64
		} else if !logical.IsSigned() && logical.BitWidth() == 32 {
			return arrow.PrimitiveTypes.Uint32
		}
	}
	return map[parquet.Type]arrow.DataType{
		parquet.Types.Boolean: arrow.FixedWidthTypes.Boolean, parquet.Types.ByteArray: arrow.BinaryTypes.Binary,
		parquet.Types.Int32: arrow.PrimitiveTypes.Int32, parquet.Types.Int64: arrow.PrimitiveTypes.Int64,
		parquet.Types.Float: arrow.PrimitiveTypes.Float32, parquet.Types.Double: arrow.PrimitiveTypes.Float64,
	}[c.PhysicalType()]
}

// readChunk reads one column of one row group.
func readChunk(in *file.Reader, g, j int, kind arrow.DataType, allocator *bounded) ([]arrow.Array, error) {
	group, column := in.RowGroup(g), in.MetaData().Schema.Column(j)
	if group.NumRows() == 0 {
		return nil, nil
	}
	pages, err := group.GetColumnPageReader(j)
	if err != nil {
		return nil, err
	}
	levels := file.LevelInfo{NullSlotUsage: 1, DefLevel: column.MaxDefinitionLevel()}
	reader := file.NewRecordReader(column, levels, kind, allocator, in.BufferPool())
	reader.SetPageReader(pages)
	rows, err := reader.ReadRecords(group.NumRows())
	if err != nil {
		return nil, err
	} else if rows != group.NumRows() {
		return nil, fmt.Errorf("it has %d of %d rows", rows, group.NumRows())
	}
	var chunks []arrow.Array
	if physical := column.PhysicalType(); physical == parquet.Types.ByteArray || physical == parquet.Types.FixedLenByteArray {
		chunks = reader.(file.BinaryRecordReader).GetBuilderChunks()
	} else {
		chunks = []arrow.Array{fixedChunk(reader, column, kind, int(rows))}
	}
	for i, a := range chunks {
		if decimal, ok := column.LogicalType().(*schema.DecimalLogicalType); ok {
			chunks[i] = fromDecimal(a, int(decimal.Scale()))
		} else {
			chunks[i] = array.MakeFromData(array.NewData(kind, a.Len(), a.Data().Buffers(), nil, a.NullN(), 0))
		}
	}
	return chunks, nil
}

func fixedChunk(reader file.RecordReader, column *schema.Column, kind arrow.DataType, rows int) arrow.Array {
	nulls, valid, values := int(reader.NullCount()), reader.ReleaseValidBits(), reader.ReleaseValues()
	if kind.ID() == arrow.BOOL { // They arrive a byte each.
		bits := make([]byte, (rows+7)/8)
		for i, b := range values.Bytes()[:rows] {
			bitutil.SetBitTo(bits, i, b != 0)
		}
		values = memory.NewBufferBytes(bits)
	} else if kind.ID() == arrow.FLOAT64 && column.PhysicalType() == parquet.Types.Int32 { // Decimals.
		kind = arrow.PrimitiveTypes.Int32
	} else if kind.ID() == arrow.FLOAT64 && column.PhysicalType() == parquet.Types.Int64 {
		kind = arrow.PrimitiveTypes.Int64
	}
	return array.MakeFromData(array.NewData(kind, rows, []*memory.Buffer{valid, values}, nil, nulls, 0))
}

// fromDecimal converts scaled integers, which DuckDB makes of any literal such as 1.5.
func fromDecimal(a arrow.Array, scale int) arrow.Array {
	b := array.NewFloat64Builder(memory.DefaultAllocator)
	for i := range a.Len() {
		if a.IsNull(i) {
			b.AppendNull()
			continue
		}
		var x float64
		switch a := a.(type) {
		case *array.Int32:
			x = float64(a.Value(i))
		case *array.Int64:
			x = float64(a.Value(i))
		case *array.FixedSizeBinary: // Big-endian two's complement.
			n := new(big.Int).SetBytes(a.Value(i))
			if bits := 8 * len(a.Value(i)); n.BitLen() == bits {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
			}
			x, _ = n.Float64()
		}
		b.Append(x / math.Pow10(scale))
	}
	return b.NewArray()
}
