// Package history keeps the rows that a simulation records, in bounded memory.
package history

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

// batchBytes is the memory that rows may take before they go to disk. Tests lower it.
var batchBytes = 4 << 20

// columnBytes is about what an array takes beyond its values.
const columnBytes = 512

var errClosed = errors.New("the history is closed; read it before Close")

// Log is a table that only grows. It holds its newest rows in memory and the rest in
// a temporary file that has no name. It is safe for concurrent use.
type Log struct {
	schema *arrow.Schema

	mu sync.Mutex
	contents
	closed bool
}

// contents is a log's rows. A copy stays valid as the log grows, since nothing in it is overwritten.
type contents struct {
	rows    int64
	spill   *spill
	spilled []extent
	recent  []arrow.Record
	bytes   int // of recent
}

// New returns an empty log.
func New(schema *arrow.Schema) *Log { return &Log{schema: schema} }

// Schema returns the log's columns.
func (l *Log) Schema() *arrow.Schema { return l.schema }

// Rows returns the number of rows appended so far.
func (l *Log) Rows() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.rows
}

// Append adds a copy of rows, whose memory the caller may then reuse. After an error the log is as it was.
func (l *Log) Append(rows arrow.Record) error {
	if rows == nil || !slices.EqualFunc(rows.Schema().Fields(), l.schema.Fields(), func(a, b arrow.Field) bool {
		return a.Name == b.Name && arrow.TypeEqual(a.Type, b.Type)
	}) {
		return fmt.Errorf("history: the rows are nil or have other columns than the log's %s", l.schema)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return errClosed
	}
	next, n := l.contents, rows.NumRows()
	stride := max(1, n/int64(1+size(rows)/batchBytes))
	for from := int64(0); from < n; from += stride {
		piece, err := join(l.schema, rows.NewSlice(from, min(from+stride, n)))
		if err == nil {
			err = next.add(piece)
		}
		if err != nil {
			l.spill = next.spill // It may be new, and must be closed with the log.
			return fmt.Errorf("history: %w", err)
		}
	}
	l.contents = next
	return nil
}

func (c *contents) add(piece arrow.Record) error {
	c.recent = append(c.recent, piece)
	c.rows += piece.NumRows()
	if c.bytes += size(piece) + columnBytes*int(piece.NumCols()); c.bytes < batchBytes {
		return nil
	}
	batch, err := c.newest()
	if err != nil {
		return err
	}
	if c.spill == nil {
		if c.spill, err = newSpill(); err != nil {
			return err
		}
	}
	place, err := c.spill.write(batch)
	c.spilled, c.recent, c.bytes = append(c.spilled, place), nil, 0
	return err
}

// newest returns the rows in memory, of which there must be some, as one batch.
func (c *contents) newest() (arrow.Record, error) {
	if len(c.recent) == 1 {
		return c.recent[0], nil
	}
	return join(c.recent[0].Schema(), c.recent...)
}

// Snapshot returns a log with the same rows, at almost no cost. Either can
// then be appended to or closed without affecting the other.
func (l *Log) Snapshot() *Log {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := l.contents
	c.spilled, c.recent = slices.Clip(c.spilled), slices.Clip(c.recent)
	if c.spill != nil {
		c.spill.users.Add(1)
	}
	return &Log{schema: l.schema, contents: c, closed: l.closed}
}

// Each passes the rows to visit in order, a few megabytes at a time, until it returns an error.
func (l *Log) Each(visit func(arrow.Record) error) error {
	s := l.Snapshot()
	defer func() { _ = s.Close() }()
	if s.closed {
		return errClosed
	}
	for _, place := range s.spilled {
		batch, err := s.spill.read(place)
		if err != nil {
			return fmt.Errorf("history: %w", err)
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	if len(s.recent) == 0 {
		return nil
	}
	batch, err := s.newest()
	if err != nil {
		return fmt.Errorf("history: %w", err)
	}
	return visit(batch)
}

// Table returns all the rows as one table, in memory of its own.
func (l *Log) Table() (arrow.Record, error) {
	var batches []arrow.Record
	if err := l.Each(func(batch arrow.Record) error {
		batches = append(batches, batch)
		return nil
	}); err != nil {
		return nil, err
	}
	return join(l.schema, batches...)
}

// Close frees the log. It can be repeated. A log that is never closed is freed by the garbage collector.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.spill
	l.contents, l.closed = contents{rows: l.rows}, true
	if s != nil && s.users.Add(-1) == 0 {
		return s.file.Close()
	}
	return nil
}

// join copies batches into one.
func join(schema *arrow.Schema, batches ...arrow.Record) (arrow.Record, error) {
	if len(batches) == 0 {
		return array.NewRecordBuilder(memory.DefaultAllocator, schema).NewRecord(), nil
	}
	columns, parts := make([]arrow.Array, schema.NumFields()), make([]arrow.Array, len(batches))
	for j := range columns {
		for i, batch := range batches {
			parts[i] = batch.Column(j)
		}
		var err error
		if columns[j], err = array.Concatenate(parts, memory.DefaultAllocator); err != nil {
			return nil, err
		}
	}
	return array.NewRecord(schema, columns, -1), nil
}

// size returns the bytes in a batch's buffers.
func size(batch arrow.Record) (bytes int) {
	for _, column := range batch.Columns() {
		for _, buffer := range column.Data().Buffers() {
			if buffer != nil {
				bytes += buffer.Len()
			}
		}
	}
	return bytes
}
