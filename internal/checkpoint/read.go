package checkpoint

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/history"
)

// ReadFile loads the checkpoint at path. No size that the file states is believed
// until it is known to fit within the file.
func ReadFile(path string) (*File, error) {
	f, err := withFile(path, decode)
	if err != nil {
		return nil, fmt.Errorf("checkpoint %s: %w", path, err)
	}
	return f, nil
}

// withFile applies read to the content of a file.
func withFile[T any](path string, read func(io.ReaderAt, int64) (*T, error)) (*T, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // Opening a pipe would block.
		return nil, errors.New("it is a folder, pipe or device; give a " + Extension + " file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat() // A save may have replaced the path by now.
	if err != nil {
		return nil, err
	}
	return read(file, info.Size())
}

func decode(content io.ReaderAt, size int64) (*File, error) {
	a, err := open(content, size)
	if err != nil {
		return nil, err
	}
	f := &File{Kind: a.Kind, Step: a.Step, Time: a.Time, Provenance: a.Provenance,
		Tables: map[string]arrow.Record{}, Histories: map[string]*history.Log{}}
	if err := a.fill(f); err != nil {
		_ = f.Close()
		return nil, blame(err)
	}
	return f, nil
}

// blame calls the file damaged, unless the error is the system's or already says what is wrong.
func blame(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Op != "readat" || errors.Is(err, ErrNewer) {
		return err // "readat" is an offset that the file lied about.
	}
	return fmt.Errorf("%w (%w); use another copy, or run again from an earlier checkpoint", ErrDamaged, err)
}

// archive is a checkpoint of which only the manifest has been read.
type archive struct {
	manifest
	file    io.ReaderAt
	size    int64
	entries map[string]*zip.File
}

func open(content io.ReaderAt, size int64) (*archive, error) {
	a := &archive{file: content, size: size, entries: map[string]*zip.File{}}
	if err := a.index(); err != nil {
		return nil, blame(err)
	}
	return a, nil
}

// index reads the zip's directory and the manifest.
func (a *archive) index() error {
	directory, err := zip.NewReader(a.file, a.size)
	if err != nil {
		return fmt.Errorf("it may have been cut short: %w", err)
	}
	room := uint64(a.size)
	for _, e := range directory.File {
		if e.CompressedSize64 > room {
			return fmt.Errorf("%.80q claims %d bytes, more than the file holds", e.Name, e.CompressedSize64)
		}
		room -= e.CompressedSize64
		a.entries[e.Name] = e
	}
	text, err := a.json(manifestEntry)
	if err != nil {
		return err
	}
	// A newer manifest may differ in any other field, so its version comes before decoding errors.
	err = json.Unmarshal(text, &a.manifest)
	switch {
	case a.Format == formatName && a.Version > formatVersion:
		return fmt.Errorf("%w: its format is version %d, and this one reads up to %d; upgrade Motes", ErrNewer, a.Version, formatVersion)
	case err != nil:
		return fmt.Errorf("%s: %w", manifestEntry, err)
	case a.Format != formatName || a.Version < 1 || a.Kind == "" || a.Step < 0:
		return fmt.Errorf("%s has format %.80q, version %d, kind %.80q and step %d", manifestEntry, a.Format, a.Version, a.Kind, a.Step)
	}
	return nil
}

// entry opens one member of the zip, which verifies its own checksum on reaching the end.
func (a *archive) entry(name string) (io.Reader, int64, error) {
	e := a.entries[name]
	if e == nil {
		return nil, 0, fmt.Errorf("%.80q is missing", name)
	}
	if e.Method == zip.Store && e.UncompressedSize64 != e.CompressedSize64 {
		return nil, 0, fmt.Errorf("%.80q claims both %d and %d bytes", name, e.UncompressedSize64, e.CompressedSize64)
	}
	if e.Method != zip.Store && name != manifestEntry { // A newer format may compress; its manifest says so.
		return nil, 0, fmt.Errorf("%.80q is compressed", name)
	}
	r, err := e.Open()
	return r, int64(e.UncompressedSize64), err
}

func (a *archive) json(name string) ([]byte, error) {
	r, size, err := a.entry(name)
	if err != nil {
		return nil, err
	}
	if name == manifestEntry && uint64(size) > maxManifest {
		return nil, fmt.Errorf("%s claims %d bytes, over the limit of %d", name, uint64(size), maxManifest)
	}
	text, err := io.ReadAll(r)
	if err == nil && !json.Valid(text) {
		err = errors.New("not JSON")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

// verify checks every byte against the checksum at the end, in constant memory.
func (a *archive) verify() error {
	sum, stated := crc32.NewIEEE(), make([]byte, sealDigits)
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(a.file, 0, a.size-sealDigits), make([]byte, min(a.size, 1<<18))); err != nil {
		return err
	}
	if _, err := a.file.ReadAt(stated, a.size-sealDigits); err != nil {
		return err
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != string(stated) {
		return fmt.Errorf("its checksum is %q, but %q was saved", got, stated)
	}
	return nil
}

func (a *archive) fill(f *File) (err error) {
	if err := a.verify(); err != nil {
		return err
	}
	if a.entries[configEntry] != nil {
		if f.Config, err = a.json(configEntry); err != nil {
			return err
		}
	}
	for name, rows := range a.Tables {
		err := a.batches(tableEntry(name), rows, func(*arrow.Schema) {}, func(batch arrow.Record) error {
			if f.Tables[name] != nil {
				return errors.New("more than one batch")
			}
			f.Tables[name] = batch
			return nil
		})
		if err != nil {
			return err
		}
		if f.Tables[name] == nil {
			return fmt.Errorf("table %.80q has no batch", name)
		}
	}
	for name, rows := range a.Histories {
		if err := a.batches(historyEntry(name), rows,
			func(schema *arrow.Schema) { f.Histories[name] = history.New(schema) },
			func(batch arrow.Record) error { return f.Histories[name].Append(batch) },
		); err != nil {
			return err
		}
	}
	return nil
}

// batches reads an entry that should hold so many rows.
func (a *archive) batches(name string, rows int64, begin func(*arrow.Schema), visit func(arrow.Record) error) error {
	r, size, err := a.entry(name)
	if err != nil {
		return err
	}
	var found int64
	err = readStream(&io.LimitedReader{R: r, N: size}, begin, func(batch arrow.Record) error {
		found += batch.NumRows()
		return visit(batch)
	})
	if err == nil {
		_, err = io.Copy(io.Discard, r) // Reaches the end, and so the entry's checksum.
	}
	if err == nil && found != rows {
		err = fmt.Errorf("%d rows, but the manifest says %d", found, rows)
	}
	if err != nil {
		return fmt.Errorf("%.80q: %w", name, err)
	}
	return nil
}
