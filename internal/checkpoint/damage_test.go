package checkpoint

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/table"
)

// load decodes a small file. Whatever that holds, it must take little memory and give usable tables or a typed error.
func load(t *testing.T, content []byte) error {
	t.Helper()
	before := allocated()
	f, err := decode(bytes.NewReader(content), int64(len(content)))
	if used := allocated() - before; used > 4<<20+1000*uint64(len(content)) {
		t.Fatalf("%d bytes of memory for a file of %d", used, len(content))
	}
	if err != nil {
		if !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNewer) {
			t.Fatalf("untyped error: %v", err)
		}
		return err
	}
	for _, rows := range f.Tables {
		display.Text(rows)
	}
	encoded(t, f)
	return f.Close()
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

func entriesOf(t rapid.TB, f *File) map[string][]byte {
	content := encoded(t, f)
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	check(t, err)
	entries := map[string][]byte{}
	for _, e := range archive.File {
		r, err := e.Open()
		check(t, err)
		entries[e.Name], err = io.ReadAll(r)
		check(t, err)
	}
	return entries
}

// repack returns a file with one entry replaced, or left out if nil, and every checksum right.
func repack(t *testing.T, entries map[string][]byte, name string, content []byte) []byte {
	writers := map[string]func(io.Writer) error{}
	for name, content := range entries {
		writers[name] = bytesOf(content)
	}
	if writers[name] = bytesOf(content); content == nil {
		delete(writers, name)
	}
	var b bytes.Buffer
	check(t, writeZip(&b, writers))
	return b.Bytes()
}

func TestEveryTruncationAndFlippedBitIsFound(t *testing.T) {
	content := encoded(t, sample(t))
	check(t, load(t, content))
	for i := range content {
		if !errors.Is(load(t, content[:i]), ErrDamaged) {
			t.Fatalf("cut to %d of %d bytes, the file was not called damaged", i, len(content))
		}
		for bit := range 8 {
			content[i] ^= 1 << bit
			if _, err := decode(bytes.NewReader(content), int64(len(content))); !errors.Is(err, ErrDamaged) {
				t.Fatalf("with bit %d of byte %d flipped: %v", bit, i, err)
			}
			content[i] ^= 1 << bit
		}
	}
	if load(t, append(content, '\n')) == nil {
		t.Error("a byte after the end was accepted")
	}
}

func TestManifestsThatLie(t *testing.T) {
	entries := entriesOf(t, sample(t))
	for _, c := range []struct {
		old, new, want string
		is             error
	}{
		{`"format_version": 1`, `"format_version": 2, "step": "of another type"`, "version 2", ErrNewer},
		{`"format_version": 1`, `"format_version": 0`, "version 0", ErrDamaged},
		{`"motes"`, `"other"`, `"other"`, ErrDamaged},
		{`"step": 1200`, `"step": -1`, "step -1", ErrDamaged},
		{`"gas": 2`, `"gas": 4000000000000`, "manifest says 4000000000000", ErrDamaged},
		{`"totals": 3`, `"totals": 2`, "manifest says 2", ErrDamaged},
		{`"gas"`, `"air"`, "missing", ErrDamaged},
	} {
		err := load(t, repack(t, entries, manifestEntry, bytes.Replace(entries[manifestEntry], []byte(c.old), []byte(c.new), 1)))
		if !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %v with %q", c.new, err, c.is, c.want)
		}
	}
	if err := load(t, repack(t, entries, manifestEntry, nil)); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("without a manifest: %v", err)
	}
}

func TestZipSizesThatLie(t *testing.T) {
	content := encoded(t, sample(t))
	directory := bytes.Index(content, []byte("PK\x01\x02"))
	refused := 0
	for i := directory; i < len(content)-sealDigits-4; i++ {
		for _, lie := range []uint32{0, 1000, math.MaxInt32, math.MaxUint32} {
			edited := slices.Clone(content)
			binary.LittleEndian.PutUint32(edited[i:], lie)
			if load(t, reseal(edited)) != nil {
				refused++
			}
		}
	}
	check(t, load(t, reseal(content)))
	if refused == 0 {
		t.Error("no lie was refused")
	}
}

func TestArrowSizesThatLie(t *testing.T) {
	entries := entriesOf(t, sample(t))
	for _, name := range []string{tableEntry("gas"), historyEntry("totals")} {
		for i := 0; i < len(entries[name]); i += 4 {
			for _, lie := range []uint32{0, 1, 3, 64, 1 << 24, math.MaxInt32, math.MaxUint32 - 7, math.MaxUint32} {
				edited := slices.Clone(entries[name])
				binary.LittleEndian.PutUint32(edited[i:], lie)
				_ = load(t, repack(t, entries, name, edited)) // An edit of a value or of padding is no lie.
			}
		}
	}
	// With 77 rows, each of these numbers in the stream is a count of rows or bytes.
	entries = entriesOf(t, filled(1, 77))
	stream, lies := entries[tableEntry("x")], 0
	for i := 0; i+8 <= len(stream); i += 4 {
		if n := binary.LittleEndian.Uint64(stream[i:]); n == 77 || n == 77*8 {
			lies++
			for _, lie := range []uint64{n - 1, n + 1, 1 << 40, 1<<61 + n, math.MaxUint64} {
				edited := slices.Clone(stream)
				binary.LittleEndian.PutUint64(edited[i:], lie)
				if load(t, repack(t, entries, tableEntry("x"), edited)) == nil {
					t.Errorf("%d at byte %d was changed to %d unnoticed", n, i, lie)
				}
			}
		}
	}
	if lies != 4 {
		t.Errorf("found %d sizes, want those of the body, the batch, the column and its buffer", lies)
	}
}

func TestLoadingCopiesNothingAndHistoriesStream(t *testing.T) {
	const size = 64 << 20
	f := filled(1, size/8)
	content := encoded(t, f)
	before := allocated()
	_, err := decode(bytes.NewReader(content), int64(len(content)))
	if used := allocated() - before; err != nil || used > size+1<<20 {
		t.Errorf("a table of %d bytes took %d; error %v", size, used, err)
	}
	content[size/2]++
	before = allocated()
	if _, err := decode(bytes.NewReader(content), int64(len(content))); err == nil || allocated()-before > 1<<20 {
		t.Errorf("finding a changed byte took %d bytes; error %v", allocated()-before, err)
	}

	long := sample(t)
	long.Histories["totals"] = logOf(t, f.Tables["x"])
	content = encoded(t, long)
	loaded, err := decode(bytes.NewReader(content), int64(len(content)))
	check(t, err)
	var sum int64
	check(t, loaded.Histories["totals"].Each(func(batch arrow.Record) error {
		if batch.NumRows() > size/8/8 {
			t.Errorf("a batch of %d rows", batch.NumRows())
		}
		values, err := table.Floats(batch, "x")
		for _, x := range values {
			sum += int64(x)
		}
		return err
	}))
	if sum != size/8 {
		t.Errorf("the history sums to %d, want %d", sum, size/8)
	}
	check(t, errors.Join(long.Close(), loaded.Close()))
}

// FuzzFile varies whole files, and FuzzEntry one entry, behind checksums that are right.
func FuzzFile(f *testing.F) {
	f.Add(encoded(f, sample(f)))
	f.Fuzz(func(t *testing.T, content []byte) { _ = load(t, reseal(slices.Clone(content))) })
}

func FuzzEntry(f *testing.F) {
	entries := entriesOf(f, sample(f))
	names := []string{tableEntry("gas"), historyEntry("totals"), manifestEntry}
	for i, name := range names {
		f.Add(uint8(i), entries[name])
	}
	f.Add(uint8(1), entries[names[0]])
	f.Fuzz(func(t *testing.T, i uint8, content []byte) {
		_ = load(t, repack(t, entries, names[int(i)%len(names)], content))
	})
}

func reseal(content []byte) []byte {
	if end := len(content) - sealDigits; end >= 0 {
		copy(content[end:], fmt.Sprintf("%08x", crc32.ChecksumIEEE(content[:end])))
	}
	return content
}
