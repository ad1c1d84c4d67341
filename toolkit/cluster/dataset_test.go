package cluster

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/ensemble"
)

// sweep has 14 members, in 5 shards.
func sweep() ensemble.Scenario {
	return ensemble.Scenario{
		Duration: 600,
		Start:    ensemble.Start{Slots: 256, Modes: []ensemble.Mode{{Number: 1e11, Diameter: 5e-8, GSD: 1.6, Of: map[string]float64{"NaCl": 1}}}},
		Aerosol:  toolkit.Config{Processes: toolkit.Processes{toolkit.Brownian{}, toolkit.WallLoss{Radius: 1}}, Record: toolkit.Record{Every: 300}},
		Sweep:    ensemble.Sweep{Hypercube: []ensemble.Range{{Name: "eddy_coefficient", Low: 0.01, High: 10, Log: true}}, Samples: 7, Seeds: 2, Shard: 3},
	}
}

func cpu(t *testing.T) *toolkit.Device {
	d := must.M1(toolkit.Open("cpu"))
	t.Cleanup(func() { must.M(d.Close()) })
	return d
}

func wantError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got the error %v, want one with %q", err, says)
	}
}

// wantIdentical compares the tables' bytes.
func wantIdentical(t *testing.T, got, want tables.Table) {
	t.Helper()
	if got.NumRows() != want.NumRows() || got.NumCols() != want.NumCols() {
		t.Fatalf("got %d × %d values, want %d × %d", got.NumRows(), got.NumCols(), want.NumRows(), want.NumCols())
	}
	for j, field := range want.Schema().Fields() {
		equal := got.ColumnName(j) == field.Name && array.Equal(got.Column(j), want.Column(j))
		if floats, ok := want.Column(j).(*array.Float64); ok && equal {
			equal = bytes.Equal(arrow.GetBytes(floats.Float64Values()), arrow.GetBytes(got.Column(j).(*array.Float64).Float64Values()))
		}
		if !equal {
			t.Errorf("%s = %v, want %v", field.Name, got.Column(j), want.Column(j))
		}
	}
}

func TestADatasetFillsInWhatIsMissing(t *testing.T) {
	folder, device := t.TempDir(), cpu(t)
	d := must.M1(Open(folder, sweep()))
	must.M(d.RunShard(t.Context(), 3, device))
	wantError(t, d.RunShard(t.Context(), 5, device), "want 0 to 4")
	_, err := d.Collect()
	wantError(t, err, "4 of the 5 shards")
	wantError(t, d.Wait(t.Context()), "neither done nor queued (0-2,4)")
	before := must.M1(os.Stat(d.path(3)))

	renamed := sweep()
	renamed.Name = "another name"
	d = must.M1(Open(folder, renamed))
	must.M(d.Run(t.Context(), device))
	if !os.SameFile(before, must.M1(os.Stat(d.path(3)))) {
		t.Error("a shard that had landed was run again")
	}
	wantIdentical(t, must.M1(d.Collect()), must.M1(ensemble.Run(t.Context(), sweep(), device)))
	if got := must.M1(tables.Strings(must.M1(d.Table()), "shards")); !slices.Equal(got, []string{"0-4", "", "", ""}) || must.M1(d.Collect("gmd_m")).NumCols() != 1 {
		t.Errorf("the status is %q", got)
	}

	python := filepath.Join(testkit.Root(), ".venv", "bin", "python")
	if _, err := os.Stat(python); err != nil {
		testkit.Missing(t, "no Python to read the dataset with; make test installs one")
	}
	out, err := exec.Command(python, "-c", `import sys, duckdb, pyarrow.parquet as pq
t = pq.read_table(sys.argv[1])
print(t.num_rows, t["shard"].to_pylist()[-1], *duckdb.execute("select count(distinct member), max(shard::int) from read_parquet(?)", [sys.argv[1] + "/*/*.parquet"]).fetchone())`, folder).CombinedOutput()
	if err != nil || string(out) != "42 4 14 4\n" {
		t.Errorf("pyarrow and DuckDB read %s (%v)", out, err)
	}
}

func TestOtherResultsAreRefused(t *testing.T) {
	other := sweep()
	other.Aerosol.Seed = 1
	ours, theirs := must.M1(Open(t.TempDir(), sweep())), must.M1(Open(t.TempDir(), other))
	must.M(ours.Run(t.Context(), cpu(t)))
	must.M(theirs.Run(t.Context(), cpu(t)))
	_, err := Open(ours.folder, other)
	wantError(t, err, "another scenario")

	for _, stray := range []string{theirs.path(1), ours.path(2), filepath.Join(ours.folder, scenarioFile)} {
		must.M(os.WriteFile(ours.path(1), must.M1(os.ReadFile(stray)), 0o600))
		_, err = ours.Collect()
		wantError(t, err, "delete the file")
	}
	must.M(os.Remove(filepath.Join(theirs.folder, scenarioFile)))
	_, err = Open(theirs.folder, sweep())
	wantError(t, err, "is not a dataset")
}

func TestAFolderIsJudgedByItsShards(t *testing.T) {
	folder, other := t.TempDir(), sweep()
	other.Aerosol.Seed = 1
	replaced := must.M1(Open(folder, other))
	d := must.M1(Open(folder, sweep())) // There were no results to lose.
	wantError(t, replaced.RunShard(t.Context(), 0, cpu(t)), "another scenario")
	must.M(d.RunShard(t.Context(), 3, cpu(t)))

	must.M(other.Write(filepath.Join(folder, scenarioFile)))
	_, err := Open(folder, other)
	wantError(t, err, "is a result of another scenario")
	if missing := must.M1(d.Missing()); len(missing) != 4 {
		t.Errorf("shards %v are missing, want all but 3", missing)
	}
}

func TestOptionsThatWouldBreakTheArrayAreRefused(t *testing.T) {
	for _, options := range [][]string{{"--array=1"}, {"-a1"}, {"--arr", "1"}, {"--wrap=ls"}, {"-M", "x"}, {"job.sh"}, {"--time=1", "job.sh"}, {"--"}} {
		_, err := Slurm{Options: options, Motes: os.Args[0]}.check()
		wantError(t, err, "sbatch option")
	}
	must.M1(Slurm{Options: []string{"-p", "gpu", "--account=a b", "--cluster-constraint=x", "-A", "lab"}, Motes: os.Args[0]}.check())
	_, err := Slurm{Motes: filepath.Join(t.TempDir(), "motes")}.check()
	wantError(t, err, "go install")
}
