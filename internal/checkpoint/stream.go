package checkpoint

// Arrow's own IPC reader allocates whatever sizes a stream claims, and copies each
// buffer twice. This file reads flat tables with every size checked and no copy.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/bitutil"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

// The positions of fields in the tables of Arrow's Message.fbs and Schema.fbs.
const (
	messageKind, messageHeader, messageBodyLength         = 1, 2, 3
	schemaEndianness, schemaFields, schemaMetadata        = 0, 1, 2
	fieldName, fieldKind, fieldType                       = 0, 2, 3
	fieldDictionary, fieldChildren, fieldMetadata         = 4, 5, 6
	batchRows, batchNodes, batchBuffers, batchCompression = 0, 1, 2, 3
	pairKey, pairValue, timestampZone                     = 0, 1, 1
)

// Members of the Type union in Schema.fbs.
const kindTimestamp, kindUnion = 10, 14

// checkTypes refuses columns that a checkpoint cannot hold.
func checkTypes(schema *arrow.Schema) error {
	for _, f := range schema.Fields() {
		if id := f.Type.ID(); id != arrow.BOOL && !arrow.IsInteger(id) && !arrow.IsFloating(id) && !arrow.IsBaseBinary(id) &&
			!slices.Contains([]arrow.Type{arrow.TIMESTAMP, arrow.DURATION, arrow.DATE32, arrow.DATE64, arrow.TIME32, arrow.TIME64}, id) {
			return fmt.Errorf("column %.80q holds %s, want numbers, flags, text, bytes or times", f.Name, f.Type)
		}
	}
	return nil
}

// readStream passes the schema of an IPC stream to begin, and each batch to visit.
func readStream(r *io.LimitedReader, begin func(*arrow.Schema), visit func(arrow.Record) error) error {
	var schema *arrow.Schema
	for {
		prefix, err := take(r, 8)
		if err != nil {
			return err
		}
		length := int64(binary.LittleEndian.Uint32(prefix[4:]))
		if string(prefix[:4]) != "\xff\xff\xff\xff" || length == 0 && (schema == nil || r.N > 0) {
			return errors.New("not an Arrow IPC stream")
		}
		if length == 0 {
			return nil
		}
		message, err := take(r, length)
		if err != nil {
			return err
		}
		if schema == nil {
			if schema, err = readSchema(prefix, message); err != nil {
				return err
			}
			begin(schema)
			continue
		}
		batch, err := readBatch(schema, message, r)
		if err != nil {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
}

// take reads n bytes, if there are that many, into memory aligned for any column.
func take(r *io.LimitedReader, n int64) ([]byte, error) {
	if n < 0 || n > r.N {
		return nil, fmt.Errorf("a message claims %d bytes, but %d are left", n, r.N)
	}
	b := arrow.Uint64Traits.CastToBytes(make([]uint64, n/8+1))[:n:n]
	_, err := io.ReadFull(r, b)
	return b, err
}

// recoverBounds turns the panic of a flatbuffer offset that leads outside its message into an error.
func recoverBounds(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("malformed Arrow metadata: %v", p)
	}
}

// node is a flatbuffer table, with its fields addressed by position.
type node struct{ flatbuffers.Table }

func (n node) slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }
func (n node) offset(field int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(n.Offset(n.slot(field)))
}
func (n node) has(field int) bool      { return n.offset(field) != 0 }
func (n node) integer(field int) int64 { return n.GetInt64Slot(n.slot(field), 0) }
func (n node) kind(field int) byte     { return n.GetByteSlot(n.slot(field), 0) }
func (n node) child(field int) node    { return n.follow(n.Pos + n.offset(field)) }
func (n node) follow(at flatbuffers.UOffsetT) node {
	return node{flatbuffers.Table{Bytes: n.Bytes, Pos: n.Indirect(at)}}
}

// length returns the number of elements that a vector or string claims.
func (n node) length(field int) int {
	if !n.has(field) {
		return 0
	}
	return n.VectorLen(n.offset(field))
}

func (n node) element(field, i int) node {
	return n.follow(n.Vector(n.offset(field)) + flatbuffers.UOffsetT(4*i))
}

// pair returns an element of a vector of FieldNode (length, nulls) or Buffer (offset, length).
func (n node) pair(field, i int) (int64, int64) {
	at := n.Vector(n.offset(field)) + flatbuffers.UOffsetT(16*i)
	return n.GetInt64(at), n.GetInt64(at + 8)
}

// header returns the header and body length of a message, which must be of the given type.
func header(message []byte, want ipc.MessageType) (node, int64, error) {
	root := node{flatbuffers.Table{Bytes: message}}.follow(0)
	if got := ipc.MessageType(root.kind(messageKind)); got != want || !root.has(messageHeader) {
		return node{}, 0, fmt.Errorf("a %s message, want %s", got, want)
	}
	return root.child(messageHeader), root.integer(messageBodyLength), nil
}

// readSchema lets Arrow decode a schema, once all that it would allocate is known to fit in the message.
func readSchema(prefix, message []byte) (_ *arrow.Schema, err error) {
	defer recoverBounds(&err)
	schema, body, err := header(message, ipc.MessageSchema)
	if err != nil {
		return nil, err
	}
	if body != 0 || schema.GetInt16Slot(schema.slot(schemaEndianness), 0) != 0 {
		return nil, errors.New("the schema has a body or is big-endian")
	}
	room := len(message)
	fits := func(n node, field, bytesEach int) bool {
		room -= n.length(field) * bytesEach
		return room >= 0
	}
	metadataFits := func(n node, field int) bool {
		for i := 0; i < n.length(field) && room >= 0; i++ {
			room -= 4 + n.element(field, i).length(pairKey) + n.element(field, i).length(pairValue)
		}
		return room >= 0
	}
	ok := fits(schema, schemaFields, 4) && metadataFits(schema, schemaMetadata)
	for i := 0; ok && i < schema.length(schemaFields); i++ {
		f := schema.element(schemaFields, i)
		if f.length(fieldChildren) != 0 || f.has(fieldDictionary) || f.kind(fieldKind) == kindUnion {
			return nil, fmt.Errorf("column %d is nested or a dictionary", i)
		}
		ok = fits(f, fieldName, 1) && metadataFits(f, fieldMetadata) &&
			(f.kind(fieldKind) != kindTimestamp || fits(f.child(fieldType), timestampZone, 1))
	}
	if !ok {
		return nil, fmt.Errorf("the schema claims more than its %d bytes", len(message))
	}
	stream, err := ipc.NewReader(io.MultiReader(bytes.NewReader(prefix), bytes.NewReader(message)))
	if err != nil {
		return nil, err
	}
	return stream.Schema(), checkTypes(stream.Schema())
}

// readBatch reads the body of a record batch. The columns share that memory.
func readBatch(schema *arrow.Schema, message []byte, r *io.LimitedReader) (_ arrow.Record, err error) {
	defer recoverBounds(&err)
	batch, size, err := header(message, ipc.MessageRecordBatch)
	if err != nil {
		return nil, err
	}
	rows, columns := batch.integer(batchRows), make([]arrow.Array, schema.NumFields())
	if batch.has(batchCompression) || batch.length(batchNodes) != len(columns) {
		return nil, fmt.Errorf("a batch is compressed or has other than %d columns", len(columns))
	}
	body, err := take(r, size)
	if err != nil {
		return nil, err
	}
	if rows < 0 || rows > 8*size || len(columns) == 0 && rows != 0 {
		return nil, fmt.Errorf("a batch claims %d rows in %d bytes", rows, size)
	}
	next, end := 0, int64(0)
	for j := range columns {
		field := schema.Field(j)
		buffers := make([]*memory.Buffer, len(field.Type.Layout().Buffers))
		for k := range buffers {
			offset, length := batch.pair(batchBuffers, next)
			if offset < end || offset%8 != 0 || length < 0 || length > size-offset {
				return nil, fmt.Errorf("column %.80q claims %d bytes at %d, in a batch of %d", field.Name, length, offset, size)
			}
			next, end = next+1, offset+length
			buffers[k] = memory.NewBufferBytes(body[offset:end:end])
		}
		length, nulls := batch.pair(batchNodes, j)
		if length != rows || !holds(field.Type, buffers, int(rows), int(nulls)) {
			return nil, fmt.Errorf("column %.80q claims %d rows with %d nulls, which disagrees with its data", field.Name, length, nulls)
		}
		if nulls == 0 {
			buffers[0] = nil
		}
		columns[j] = array.MakeFromData(array.NewData(field.Type, int(rows), buffers, nil, int(nulls), 0))
	}
	if claimed := batch.length(batchBuffers); claimed != next {
		return nil, fmt.Errorf("a batch claims %d buffers, want %d", claimed, next)
	}
	return array.NewRecord(schema, columns, rows), nil
}

// holds reports whether the buffers of a column really hold so many rows and nulls.
func holds(kind arrow.DataType, buffers []*memory.Buffer, rows, nulls int) bool {
	valid, values := buffers[0].Bytes(), buffers[1].Bytes()
	if nulls != 0 && (8*len(valid) < rows || rows-bitutil.CountSetBits(valid, 0, rows) != nulls) {
		return false
	}
	if fixed, ok := kind.(arrow.FixedWidthDataType); ok {
		return 8*len(values) >= rows*fixed.BitWidth()
	}
	if arrow.IsLargeBinaryLike(kind.ID()) {
		return offsetsFit(arrow.Int64Traits.CastFromBytes(values), rows, buffers[2].Len())
	}
	return offsetsFit(arrow.Int32Traits.CastFromBytes(values), rows, buffers[2].Len())
}

func offsetsFit[T int32 | int64](offsets []T, rows, size int) bool {
	if len(offsets) <= rows {
		return rows == 0
	}
	return offsets[0] >= 0 && int(offsets[rows]) <= size && slices.IsSorted(offsets[:rows+1])
}
