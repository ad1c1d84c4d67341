package arrowio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

// position gives Arrow's file writer the one seek that it makes: asking where it is.
type position struct {
	io.Writer
	at int64
}

func (p *position) Write(b []byte) (int, error) {
	n, err := p.Writer.Write(b)
	p.at += int64(n)
	return n, err
}

func (p *position) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return p.at, nil
}

func writeIPC(w io.Writer, t arrow.Record) error {
	writer, err := ipc.NewFileWriter(&position{Writer: w}, ipc.WithSchema(t.Schema()))
	if err != nil {
		return err
	}
	return errors.Join(writer.Write(t), writer.Close())
}

// readIPC reads both the file and the stream form.
func readIPC(f *io.SectionReader, memory *bounded) (arrow.Record, error) {
	magic := make([]byte, 8)
	if _, err := f.ReadAt(magic, 0); err != nil {
		return nil, errors.New("the file is too short to be Arrow IPC")
	}
	var batches interface {
		Schema() *arrow.Schema
		Read() (arrow.Record, error)
	}
	var err error
	switch allocator := ipc.WithAllocator(memory); {
	case bytes.HasPrefix(magic, ipc.Magic):
		if err = checkFooter(f); err == nil {
			batches, err = ipc.NewFileReader(f, allocator)
		}
	case bytes.HasPrefix(magic, []byte{255, 255, 255, 255}):
		if err = checkStream(f); err == nil {
			batches, err = ipc.NewReader(f, allocator)
		}
	default:
		err = errors.New("it begins with other bytes")
	}
	if err != nil {
		return nil, fmt.Errorf("not a whole Arrow IPC file: %w", err)
	}
	parts, size := make([][]arrow.Array, batches.Schema().NumFields()), uint64(0)
	for {
		batch, err := batches.Read()
		if errors.Is(err, io.EOF) {
			return assemble(batches.Schema().Fields(), parts, batches.Schema().Metadata())
		} else if err != nil {
			return nil, fmt.Errorf("the file is damaged: %w", err)
		}
		batch.Retain()
		for j, a := range batch.Columns() {
			if size += a.Data().SizeInBytes(); size > maxTableBytes {
				return nil, errTooLarge
			}
			parts[j] = append(parts[j], a)
		}
	}
}

// Arrow allocates for the lengths in a file's schema without checking them, and running
// out of memory cannot be recovered from. The functions below check them first.

var errLength = errors.New("a length in it exceeds the file")

// Positions of members in the tables of Arrow's Message.fbs, File.fbs and Schema.fbs.
const (
	messageHeader                                   = 2
	footerSchema, footerDictionaries, footerBatches = 1, 2, 3
	schemaFields, schemaMetadata                    = 1, 2
	fieldChildren, fieldMetadata                    = 5, 6
)

// A flat is a FlatBuffers table.
type flat struct{ flatbuffers.Table }

// readFlat reads the buffer whose 4-byte length is at one offset, and which begins at start(length).
func readFlat(f *io.SectionReader, lengthAt int64, start func(length int64) int64) (flat, error) {
	var length uint32
	if binary.Read(io.NewSectionReader(f, lengthAt, 4), binary.LittleEndian, &length) != nil || int64(length) > f.Size() || length < 4 {
		return flat{}, errLength
	}
	raw := make([]byte, length)
	_, err := f.ReadAt(raw, start(int64(length)))
	return flat{flatbuffers.Table{Bytes: raw, Pos: flatbuffers.GetUOffsetT(raw)}}, err
}

func (t flat) offset(member int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(flatbuffers.VOffsetT(4 + 2*member)))
}

func (t flat) follow(at flatbuffers.UOffsetT) flat {
	return flat{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(at)}}
}

func (t flat) vector(member int) (start flatbuffers.UOffsetT, length int) {
	if at := t.offset(member); at != 0 {
		return t.Vector(at), t.VectorLen(at)
	}
	return 0, 0
}

// fits reports whether the fields and metadata of a schema or field, and theirs, number no more than the budget.
func (t flat) fits(fields, metadata int, budget *int) bool {
	start, n := t.vector(fields)
	_, keys := t.vector(metadata)
	*budget -= n + keys
	for i := 0; i < n && *budget >= 0; i++ {
		t.follow(start+flatbuffers.UOffsetT(4*i)).fits(fieldChildren, fieldMetadata, budget)
	}
	return *budget >= 0
}

func (t flat) checkSchema(member int) error {
	if budget := min(len(t.Bytes)/4, 1<<20); !t.follow(t.Pos+t.offset(member)).fits(schemaFields, schemaMetadata, &budget) {
		return errLength
	}
	return nil
}

func checkStream(f *io.SectionReader) error {
	message, err := readFlat(f, 4, func(int64) int64 { return 8 })
	if err != nil {
		return err
	}
	return message.checkSchema(messageHeader)
}

func checkFooter(f *io.SectionReader) error {
	end := f.Size() - int64(4+len(ipc.Magic))
	footer, err := readFlat(f, end, func(length int64) int64 { return end - length })
	if err != nil {
		return err
	}
	for _, member := range []int{footerDictionaries, footerBatches} {
		start, n := footer.vector(member)
		for i := range n {
			block := start + flatbuffers.UOffsetT(24*i) // Its offset, then the lengths of its header and body.
			if size := uint64(f.Size()); uint64(footer.GetUint32(block+8)) > size || footer.GetUint64(block+16) > size {
				return errLength
			}
		}
	}
	return footer.checkSchema(footerSchema)
}
