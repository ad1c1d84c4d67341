package history

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
)

var schema = table.New(table.Float64("time_s", "s", nil), table.String("digit", nil), table.Bool("odd", nil)).Schema()

// model is a log with the numbers that it should hold.
type model struct {
	log  *Log
	want []float64
}

func (m *model) append(first, n int) error {
	times, digits, odd := make([]float64, n), make([]string, n), make([]bool, n)
	for i := range n {
		times[i], digits[i], odd[i] = float64(first+i), strconv.Itoa((first+i)%10), (first+i)%2 == 1
	}
	err := m.log.Append(table.New(table.Float64("time_s", "s", times), table.String("digit", digits), table.Bool("odd", odd)))
	if err == nil {
		m.want = append(m.want, times...)
	}
	clear(times) // The log must have its own copy.
	return err
}

func (m *model) check(t rapid.TB) {
	got, err := m.log.Table()
	if err != nil || int(got.NumRows()) != len(m.want) || m.log.Rows() != got.NumRows() || !got.Schema().Equal(schema) {
		t.Fatalf("the log counts %d rows, want %d; error %v", m.log.Rows(), len(m.want), err)
	}
	times, _ := table.Floats(got, "time_s")
	for i, x := range m.want {
		if times[i] != x || got.Column(1).ValueStr(i) != strconv.Itoa(int(x)%10) || (got.Column(2).ValueStr(i) == "true") != (int(x)%2 == 1) {
			t.Fatalf("row %d holds %g, %s, %s; want the row of %g", i, times[i], got.Column(1).ValueStr(i), got.Column(2).ValueStr(i), x)
		}
	}
}

func TestSnapshotsAreIndependent(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	defer func(saved int) { batchBytes = saved }(batchBytes)
	batchBytes = 8 << 10
	testkit.Property(t, func(t *rapid.T) {
		models := []*model{{log: New(schema)}}
		for step := range rapid.IntRange(0, 30).Draw(t, "steps") {
			m := rapid.SampledFrom(models).Draw(t, "log")
			switch action := rapid.IntRange(0, 5).Draw(t, "action"); action {
			case 4:
				models = append(models, &model{m.log.Snapshot(), append([]float64(nil), m.want...)})
			case 5:
				old := m.log
				m.log = old.Snapshot()
				if err := errors.Join(old.Close(), old.Close()); err != nil {
					t.Fatal(err)
				}
			default:
				if err := m.append(10_000*step, []int{1, 0, 77, 2000}[action]); err != nil {
					t.Fatal(err)
				}
			}
		}
		for _, m := range models {
			m.check(t)
			_ = m.log.Close()
		}
	})
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("files are left: %v", left)
	}
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemoryIsBounded(t *testing.T) {
	for _, c := range []struct{ rows, appends int }{{1, 100_000}, {10_000, 1000}} {
		rows := table.New(table.Float64("x", "1", make([]float64, c.rows)))
		log, before := New(rows.Schema()), heap()
		for range c.appends {
			if err := log.Append(rows); err != nil {
				t.Fatal(err)
			}
		}
		total := 0
		if err := log.Each(func(batch arrow.Record) error {
			if grown := heap() - before; grown > 4*batchBytes {
				t.Errorf("%+v: %d bytes are held", c, grown)
			}
			total += int(batch.NumRows())
			return nil
		}); err != nil || total != c.rows*c.appends {
			t.Errorf("%+v: read %d rows, error %v", c, total, err)
		}
		file := log.spill.file
		if err := log.Close(); err != nil || !errors.Is(file.Close(), os.ErrClosed) {
			t.Errorf("Close left the file open; error %v", err)
		}
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	m := &model{log: New(schema)}
	if err := m.append(0, 5); err != nil {
		t.Fatal(err)
	}
	if err := m.append(5, 500_000); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("with nowhere to write: %v", err)
	}
	if m.log.Append(table.New(table.Int64("time_s", []int64{1}))) == nil || m.log.Append(nil) == nil {
		t.Error("rows of other columns were accepted")
	}
	m.check(t)
	_ = m.log.Close()
	if _, err := m.log.Table(); !errors.Is(err, errClosed) || !errors.Is(m.append(0, 1), errClosed) {
		t.Errorf("after Close: %v", err)
	}
}
