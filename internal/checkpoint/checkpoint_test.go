package checkpoint

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/history"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
)

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func logOf(t rapid.TB, batches ...arrow.Record) *history.Log {
	log := history.New(batches[0].Schema())
	for _, batch := range batches {
		check(t, log.Append(batch))
	}
	return log
}

// sample is a small checkpoint with every layout of column.
func sample(t rapid.TB) *File {
	times := array.NewTimestampBuilder(memory.DefaultAllocator, &arrow.TimestampType{Unit: arrow.Second, TimeZone: "UTC"})
	times.AppendValues([]arrow.Timestamp{1, 0}, []bool{true, false})
	p := Provenance{"v1.2.3", "cpu", math.MaxUint64, "no driver"}
	gas := table.New(table.String("name", []string{"H₂O", "SO2"}), table.Bool("on", []bool{false, true}),
		table.Of("time", "", times.NewArray()), table.Float64("mass_kg_m3", "kg m-3", []float64{0.5, 1e-9}))
	return &File{
		Kind: "aerosol", Step: 1200, Time: 0.1 + 0.2, Provenance: p, Config: []byte(`{ "a": "<1.040>" }`),
		Tables:    map[string]arrow.Record{"gas": p.Stamp(gas)},
		Histories: map[string]*history.Log{"totals": logOf(t, table.New(table.Int64("n", []int64{7, 8, 9})))},
	}
}

// filled is a checkpoint whose n values all equal its step.
func filled(step int64, n int) *File {
	return &File{Kind: "flow", Step: step, Tables: map[string]arrow.Record{"x": table.New(table.Int64("x", slices.Repeat([]int64{step}, n)))}}
}

func encoded(t rapid.TB, f *File) []byte {
	var b bytes.Buffer
	check(t, f.encode(&b))
	return b.Bytes()
}

func TestRoundTrip(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", filepath.Join(t.TempDir(), "new folder"))
	want := sample(t)
	check(t, Save("first hour", want))
	got, err := Load("first hour.motes")
	check(t, err)
	if got.Kind != want.Kind || got.Step != want.Step || got.Time != want.Time || got.Provenance != want.Provenance ||
		!bytes.Equal(got.Config, want.Config) || !array.RecordEqual(got.Tables["gas"], want.Tables["gas"]) {
		t.Errorf("loaded %+v, want %+v", got, want)
	}
	if !bytes.Equal(encoded(t, got), encoded(t, want)) {
		t.Error("the loaded checkpoint saves to other bytes")
	}
	if seed, _ := got.Tables["gas"].Schema().Metadata().GetValue("motes.seed"); seed != "18446744073709551615" {
		t.Errorf("motes.seed = %q", seed)
	}
	summary := strings.Join(strings.Fields(display.Text(Summary(got, "s"))), " ")
	if want := "item value kind aerosol step 1,200 time 0.3 s version v1.2.3 device cpu seed 18446744073709551615 " +
		"fallback no driver table gas 2 rows × 4 columns history totals 3 rows × 1 column"; !strings.HasPrefix(summary, want) {
		t.Errorf("summary %q, want %q", summary, want)
	}
}

func TestAnySliceOfATableSurvivesBitForBit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.motes")
	testkit.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 40).Draw(t, "rows")
		bits := rapid.SliceOfN(rapid.Int64(), n, n).Draw(t, "bits") // includes NaN payloads
		text := array.NewLargeStringBuilder(memory.DefaultAllocator)
		text.AppendValues(rapid.SliceOfN(rapid.String(), n, n).Draw(t, "text"), rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "valid"))
		from := rapid.IntRange(0, n).Draw(t, "from")
		to := rapid.IntRange(from, n).Draw(t, "to")
		want := table.New(table.Int64("bits", bits), table.Of("text", "", text.NewArray()),
			table.String("name", rapid.SliceOfN(rapid.String(), n, n).Draw(t, "names")),
			table.Bool("flag", rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "flags")),
			table.Float64("x", "1", arrow.Float64Traits.CastFromBytes(arrow.Int64Traits.CastToBytes(bits))),
		).NewSlice(int64(from), int64(to))
		check(t, WriteFile(path, &File{Kind: "flow", Tables: map[string]arrow.Record{"t": want, "none": table.New()},
			Histories: map[string]*history.Log{"t": logOf(t, want)}}))
		f, err := ReadFile(path)
		check(t, err)
		recorded, err := f.Histories["t"].Table()
		check(t, err)
		for _, got := range []arrow.Record{f.Tables["t"], recorded} {
			x, _ := table.Floats(got, "x")
			if !array.RecordEqual(table.New(table.Columns(got)[:4]...), table.New(table.Columns(want)[:4]...)) ||
				!bytes.Equal(arrow.Float64Traits.CastToBytes(x), arrow.Int64Traits.CastToBytes(bits[from:to])) {
				t.Fatalf("loaded %v, want %v", got, want)
			}
		}
	})
}

func TestNames(t *testing.T) {
	top := t.TempDir()
	t.Setenv("MOTES_CHECKPOINTS", filepath.Join(top, "saved"))
	for _, name := range []string{"", ".", "..", ".motes", "../up", "a/b", `a\b`, top + "/abs", "a\x00", "a\n", "\xff", strings.Repeat("a", 201)} {
		_, loadErr := Load(name)
		if err := Save(name, sample(t)); err == nil || loadErr == nil || !strings.Contains(err.Error(), "plain name") {
			t.Errorf("%q: %v and %v", name, err, loadErr)
		}
	}
	if made, _ := os.ReadDir(top); len(made) > 0 {
		t.Errorf("refused names made %v", made)
	}
	if _, err := Load("x"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "nothing has been saved") {
		t.Errorf("before any save: %v", err)
	}
	if list, err := List(); err != nil || list.NumRows() != 0 {
		t.Errorf("before any save: %v, %v", list, err)
	}
	check(t, errors.Join(Save("größe 1.5", filled(5, 1)), Save("b", sample(t)), os.WriteFile(filepath.Join(Folder(), "a.motes"), nil, 0o600)))
	if _, err := Load("x"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), `["a" "b" "größe 1.5"]`) {
		t.Errorf("after saves: %v", err)
	}
	list, err := List()
	check(t, err)
	steps, _ := table.Floats(list, "step")
	problems, _ := table.Strings(list, "problem")
	if !slices.Equal(steps, []float64{0, 1200, 5}) || !strings.Contains(problems[0], "damaged") || problems[1] != "" {
		t.Errorf("listed\n%s", display.Text(list))
	}
}

func TestWhatCannotBeLoadedIsNotSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.motes")
	nested := table.New(table.Of("x", "", array.NewListBuilder(memory.DefaultAllocator, arrow.PrimitiveTypes.Int8).NewArray()))
	closed := logOf(t, table.New(table.Int64("x", nil)))
	check(t, closed.Close())
	for want, f := range map[string]*File{
		"nothing":     nil,
		"finite time": {Kind: "flow", Time: math.NaN()},
		"JSON":        {Kind: "flow", Config: []byte("{")},
		"is nil":      {Kind: "flow", Tables: map[string]arrow.Record{"t": nil}},
		"holds list":  {Kind: "flow", Tables: map[string]arrow.Record{"t": nested}},
		"closed":      {Kind: "flow", Histories: map[string]*history.Log{"t": closed}},
	} {
		err := WriteFile(path, f)
		if _, missing := os.Stat(path); err == nil || !strings.Contains(err.Error(), want) || missing == nil {
			t.Errorf("got %v, want %q and no file", err, want)
		}
	}
}

func TestPythonExampleInTheManual(t *testing.T) {
	python := os.Getenv("MOTES_PYTHON")
	if python == "" {
		python = filepath.Join(testkit.Root(), ".venv", "bin", "python")
	}
	if _, err := exec.LookPath(python); err != nil && os.Getenv("CI") == "" {
		t.Skipf("%v; run make test, or set MOTES_PYTHON to a Python with pyarrow", err)
	}
	page, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "checkpoints.md"))
	check(t, err)
	_, script, _ := strings.Cut(string(page), "```python\n")
	script, _, _ = strings.Cut(script, "```")
	script += `
import zlib
data = open(sys.argv[1], "rb").read()
print(data[-20:] == b"motes crc32 %08x" % zlib.crc32(data[:-8]))`
	path := filepath.Join(t.TempDir(), "a.motes")
	check(t, WriteFile(path, sample(t)))
	got, err := exec.CommandContext(t.Context(), python, "-X", "utf8", "-c", script, path).CombinedOutput()
	want := `aerosol at step 1200
gas 2 rows, ending [{'name': 'SO2', 'on': True, 'time': None, 'mass_kg_m3': 1e-09}]
totals 3 rows, ending [{'n': 9}]
True
`
	if err != nil || string(got) != want {
		t.Errorf("printed\n%swith error %v; want\n%s", got, err, want)
	}
}

func TestHistoryBeyondFourGibibytes(t *testing.T) {
	if !testkit.Validating() {
		t.Skip("needs 9 GB of disk; run make validate")
	}
	const batches, rows = 1050, 1 << 19
	path, f := filepath.Join(t.TempDir(), "a.motes"), sample(t)
	log := history.New(filled(0, 0).Tables["x"].Schema())
	for i := range int64(batches) {
		check(t, log.Append(filled(i, rows).Tables["x"]))
	}
	f.Histories["long"] = log
	check(t, errors.Join(WriteFile(path, f), f.Close()))
	got, err := ReadFile(path)
	check(t, err)
	var row int64
	var stats runtime.MemStats
	var peak uint64
	check(t, got.Histories["long"].Each(func(batch arrow.Record) error {
		for _, x := range batch.Column(0).(*array.Int64).Int64Values() {
			if x != row/rows {
				t.Fatalf("row %d holds %d", row, x)
			}
			row++
		}
		runtime.ReadMemStats(&stats)
		peak = max(peak, stats.HeapInuse)
		return nil
	}))
	if row != batches*rows || !array.RecordEqual(got.Tables["gas"], f.Tables["gas"]) || peak > 512<<20 {
		t.Errorf("read %d rows in %d bytes of memory, and %v", row, peak, got.Tables["gas"])
	}
	check(t, got.Close())
}

func BenchmarkCheckpoint(b *testing.B) {
	const bytes = 1 << 30
	path, f := filepath.Join(b.TempDir(), "a.motes"), filled(1, bytes/8)
	check(b, WriteFile(path, f))
	b.Run("save", func(b *testing.B) {
		b.SetBytes(bytes)
		b.ReportAllocs()
		for b.Loop() {
			check(b, WriteFile(path, f))
		}
	})
	b.Run("load", func(b *testing.B) {
		b.SetBytes(bytes)
		b.ReportAllocs()
		for b.Loop() {
			_, err := ReadFile(path)
			check(b, err)
		}
	})
}

// A day of forcing by the minute, for a few thousand boxes, is this long.
func TestLongConfigurationIsKept(t *testing.T) {
	path, config := filepath.Join(t.TempDir(), "long.motes"), []byte(`"`+strings.Repeat("x", 65<<20)+`"`)
	if err := WriteFile(path, &File{Kind: "aerosol", Config: config}); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadFile(path); err != nil || !bytes.Equal(got.Config, config) {
		t.Errorf("it came back changed, or with the error %v", err)
	}
}

func TestNoNameIsListedAsAnother(t *testing.T) {
	if path, err := Path("a.motes.motes"); err == nil {
		t.Errorf("it is kept as %s, whose listed name loads the checkpoint a", path)
	}
}
