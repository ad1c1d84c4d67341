package notebooks

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/internal/notebook"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
)

func TestCourseIsListedAndStoredSmall(t *testing.T) {
	const maxBytes = 600_000 // Code hosts stop rendering near a megabyte.
	manual, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "notebooks.md"))
	if err != nil {
		t.Fatal(err)
	}
	folder := os.DirFS(filepath.Join(testkit.Root(), "notebooks"))
	names, _ := fs.Glob(folder, "*.ipynb")
	if len(names) == 0 {
		t.Fatal("no notebooks")
	}
	for _, name := range names {
		text, err := fs.ReadFile(folder, name)
		if err != nil || len(text) > maxBytes || !strings.Contains(string(text), `"name": "motes"`) {
			t.Errorf("%s: %d bytes, error %v; want at most %d, for the kernel motes", name, len(text), err, maxBytes)
		}
		if !strings.Contains(string(manual), "../notebooks/"+name) {
			t.Errorf("docs/notebooks.md does not list %s", name)
		}
	}
}

func TestChamberNotebookOnTheRealExport(t *testing.T) {
	useKernel(t)
	t.Setenv("SMPS_FILE", testkit.Reference(t, "instruments/chamber-nacl-aim11-rows.csv"))
	chamber, err := notebook.Read(filepath.Join(testkit.Root(), "notebooks", "chamber.ipynb"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if _, err := chamber.Run(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	totals, err := arrowio.Read(filepath.Join(dir, "totals.parquet"))
	if err != nil {
		t.Fatal(err)
	}
	column := func(name string) []float64 {
		values, err := tables.Floats(totals, name)
		if err != nil {
			t.Fatal(err)
		}
		return values
	}
	// An independent sectional solution of the same equations; 1 % covers the noise of the slots.
	for _, want := range []struct{ time, number, gmd float64 }{
		{3633, 1.3735e10, 107.7e-9}, {7267, 8.704e9, 123.1e-9}, {10718, 5.944e9, 135.5e-9},
	} {
		row := slices.Index(column("time_s"), want.time)
		if row < 0 {
			t.Fatalf("no row at %g s", want.time)
		}
		testkit.Near(t, "number_m3", column("number_m3")[row], want.number, 0.01)
		testkit.Near(t, "gmd_m", column("gmd_m")[row], want.gmd, 0.01)
	}
	// The instrument's last total, doubled for the dilution of the sample.
	testkit.Near(t, "measured_number_m3", column("measured_number_m3")[totals.NumRows()-1], 7.53e9, 0.002)
}
