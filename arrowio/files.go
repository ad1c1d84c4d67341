package arrowio

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/motes/motes/internal/atomicfile"
	"github.com/motes/motes/internal/table"
)

// Limits on what is read into memory.
const (
	maxTextBytes  = 256 << 20
	maxTextCells  = 30_000_000
	maxTableBytes = 8 << 30
)

type format int

const (
	unknownFormat format = iota
	parquetFormat
	ipcFormat
	csvFormat
)

var formats = map[string]format{
	".parquet": parquetFormat, ".pq": parquetFormat,
	".arrow": ipcFormat, ".feather": ipcFormat, ".ipc": ipcFormat, ".arrows": ipcFormat,
	".csv": csvFormat,
}

func formatOf(path string) format { return formats[strings.ToLower(filepath.Ext(path))] }

// Write saves a table as Parquet (.parquet), Arrow IPC (.arrow, .feather) or CSV (.csv), making
// folders as needed. The file is replaced whole or not at all. CSV has no place for types, units
// and provenance, so they go beside it in NAME.csv.json, where [Read] finds them.
func Write(path string, t arrow.Record) error {
	var err error
	switch f := formatOf(path); {
	case t == nil || t.NumCols() == 0:
		err = errors.New("the table is nil or has no columns")
	case f == parquetFormat:
		err = atomicfile.Write(path, func(w io.Writer) error { return writeParquet(w, t) })
	case f == ipcFormat:
		err = atomicfile.Write(path, func(w io.Writer) error { return writeIPC(w, t) })
	case f == csvFormat:
		err = writeCSV(path, t)
	default:
		err = errors.New("the name must end in .parquet, .arrow or .csv")
	}
	if err != nil {
		return fmt.Errorf("arrowio: writing %s: %w", path, err)
	}
	return nil
}

// Read loads a Parquet or Arrow IPC file, by its extension, or else a table of text.
// Text may have title lines above the column names, and units in brackets or in a row below them.
func Read(path string, options ...Option) (arrow.Record, error) {
	return load(path, options, readTable)
}

// load runs a reader, and puts the path into its errors.
func load(path string, options []Option, read func(string, settings) (arrow.Record, error)) (t arrow.Record, err error) {
	s, err := gather(options)
	if err == nil {
		t, err = read(path, s)
	}
	if pathErr := new(os.PathError); errors.As(err, &pathErr) {
		return nil, fmt.Errorf("arrowio: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("arrowio: %s: %w", path, err)
	}
	return t, nil
}

func isBinary(path string) bool {
	return formatOf(path) == parquetFormat || formatOf(path) == ipcFormat
}

func readTable(path string, s settings) (arrow.Record, error) {
	if isBinary(path) {
		return readBinary(path)
	}
	return readCSV(path, s)
}

func readBinary(path string) (t arrow.Record, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		_ = f.Close()
		if cause := recover(); cause != nil { // Arrow's readers panic on some damaged files.
			t, err = nil, fmt.Errorf("the file is damaged or too large: %v", cause)
		}
	}()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	read := readIPC
	if formatOf(path) == parquetFormat {
		read = readParquet
	}
	if t, err = read(io.NewSectionReader(f, 0, info.Size()), &bounded{limit: min(256<<20+1000*info.Size(), maxTableBytes)}); err != nil {
		return nil, err
	}
	for _, a := range t.Columns() { // Let false lengths and offsets panic here, and not in the caller.
		if _, fixed := a.DataType().(arrow.FixedWidthDataType); fixed && a.DataType().ID() != arrow.DICTIONARY && a.Len() > 0 {
			a.ValueStr(a.Len() - 1)
			continue
		}
		for i := range a.Len() {
			a.ValueStr(i)
		}
	}
	return t, nil
}

// bounded is an allocator that refuses the sizes which a damaged or huge file asks for.
type bounded struct {
	memory.GoAllocator
	limit int64
}

func (b *bounded) Allocate(size int) []byte { return b.Reallocate(size, nil) }

func (b *bounded) Reallocate(size int, old []byte) []byte {
	if int64(size) > b.limit {
		panic(fmt.Errorf("it asks for %d bytes at once", size))
	}
	if old == nil {
		return b.GoAllocator.Allocate(size)
	}
	return b.GoAllocator.Reallocate(size, old)
}

var errTooLarge = fmt.Errorf("the table is over the limit of %d GiB in memory; split it, or query it with DuckDB", maxTableBytes>>30)

// assemble joins the parts of each column.
func assemble(fields []arrow.Field, parts [][]arrow.Array, provenance arrow.Metadata) (arrow.Record, error) {
	columns := make([]table.Column, len(fields))
	for j, field := range fields {
		columns[j].Field = field
		switch len(parts[j]) {
		case 0:
			columns[j].Array = array.NewBuilder(memory.DefaultAllocator, field.Type).NewArray()
		case 1:
			columns[j].Array = parts[j][0]
		default:
			var err error
			if columns[j].Array, err = array.Concatenate(parts[j], memory.DefaultAllocator); err != nil {
				return nil, fmt.Errorf("column %q: %w", field.Name, err)
			}
		}
		parts[j] = nil
	}
	return newTable(columns, provenance), nil
}

func newTable(columns []table.Column, provenance arrow.Metadata) arrow.Record {
	t := table.New(columns...)
	return array.NewRecord(arrow.NewSchema(t.Schema().Fields(), &provenance), t.Columns(), t.NumRows())
}
