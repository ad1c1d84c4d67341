package checkpoint

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/motes/motes/internal/atomicfile"
	"github.com/motes/motes/internal/history"
)

// WriteFile stores f at path. After an error or a crash, any earlier file there is untouched.
func WriteFile(path string, f *File) error {
	if err := f.check(); err != nil {
		return fmt.Errorf("checkpoint %s: %w", path, err)
	}
	frozen := *f
	frozen.Histories = map[string]*history.Log{}
	for name, log := range f.Histories {
		frozen.Histories[name] = log.Snapshot()
	}
	defer func() { _ = frozen.Close() }()
	return atomicfile.Write(path, frozen.encode)
}

// check refuses what could be written but not read back.
func (f *File) check() error {
	switch {
	case f == nil:
		return errors.New("there is nothing to save")
	case f.Kind == "" || f.Step < 0 || math.IsNaN(f.Time) || math.IsInf(f.Time, 0):
		return fmt.Errorf("kind %q, step %d, time %g s: want a kind, a step from 0 and a finite time", f.Kind, f.Step, f.Time)
	case len(f.Config) > 0 && !json.Valid(f.Config):
		return fmt.Errorf("the configuration (%d bytes) must be JSON", len(f.Config))
	}
	for name, t := range f.Tables {
		if t == nil || !plain(name) {
			return fmt.Errorf("table %q is nil or its name is not a plain file name", name)
		}
		if err := checkTypes(t.Schema()); err != nil {
			return fmt.Errorf("table %q: %w", name, err)
		}
	}
	for name, log := range f.Histories {
		if log == nil || !plain(name) {
			return fmt.Errorf("history %q is nil or its name is not a plain file name", name)
		}
		if err := checkTypes(log.Schema()); err != nil {
			return fmt.Errorf("history %q: %w", name, err)
		}
	}
	return nil
}

func (f *File) encode(w io.Writer) error {
	m := manifest{formatName, formatVersion, f.Kind, f.Step, f.Time, f.Provenance, map[string]int64{}, map[string]int64{}}
	entries := map[string]func(io.Writer) error{}
	for name, t := range f.Tables {
		m.Tables[name] = t.NumRows()
		entries[tableEntry(name)] = streamOf(t.Schema(), func(write func(arrow.Record) error) error { return write(t) })
	}
	for name, log := range f.Histories {
		m.Histories[name] = log.Rows()
		entries[historyEntry(name)] = streamOf(log.Schema(), log.Each)
	}
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	entries[manifestEntry] = bytesOf(text)
	if len(f.Config) > 0 {
		entries[configEntry] = bytesOf(f.Config)
	}
	return writeZip(w, entries)
}

func bytesOf(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// streamOf returns a function that writes batches as an Arrow IPC stream.
func streamOf(schema *arrow.Schema, each func(func(arrow.Record) error) error) func(io.Writer) error {
	return func(w io.Writer) error {
		stream := ipc.NewWriter(w, ipc.WithSchema(schema))
		if err := each(stream.Write); err != nil {
			return err
		}
		return stream.Close()
	}
}

// writeZip writes the entries, uncompressed, and seals the archive. Equal entries give equal bytes.
func writeZip(w io.Writer, entries map[string]func(io.Writer) error) error {
	sum := crc32.NewIEEE()
	summed := io.MultiWriter(sum, w)
	out := &struct{ io.Writer }{summed}
	archive := zip.NewWriter(out)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err != nil {
			return err
		}
		if err := entries[name](pieces{entry}); err != nil {
			return err
		}
	}
	// The checksum covers the zip's directory too, so the end is held back until it is known.
	var end bytes.Buffer
	out.Writer = &end
	if err := errors.Join(archive.SetComment(sealPrefix+strings.Repeat("0", sealDigits)), archive.Close()); err != nil {
		return err
	}
	if _, err := summed.Write(end.Bytes()[:end.Len()-sealDigits]); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "%x", sum.Sum(nil))
	return err
}

// pieces splits long writes, so that the two checksums and the file share one pass over memory.
type pieces struct{ io.Writer }

func (w pieces) Write(b []byte) (written int, err error) {
	for piece := range slices.Chunk(b, 1<<18) {
		n, err := w.Writer.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
