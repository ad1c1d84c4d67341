package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit/ensemble"
	"github.com/motes/motes/toolkit/flow"
)

// TestAsTheCommand is not a test: it lets others run this program as motes, to send it signals.
func TestAsTheCommand(t *testing.T) {
	args, ok := os.LookupEnv("MOTES_TEST_ARGS")
	if !ok {
		t.Skip("only run by other tests")
	}
	os.Args = append(os.Args[:1], strings.Split(args, "\n")...)
	main()
}

func sampleScenario(t *testing.T, name string, change func(*ensemble.Scenario)) string {
	s := must.M1(ensemble.Read(filepath.Join(testkit.Root(), "toolkit", "ensemble", "testdata", name)))
	change(&s)
	path := filepath.Join(t.TempDir(), "it's a scenario.json")
	must.M(s.Write(path))
	t.Setenv("MOTES_CHECKPOINTS", "")
	return path
}

func wantFrom(t *testing.T, status int, says string, args ...string) {
	t.Helper()
	var out strings.Builder
	if got := dispatch(t.Context(), args, &out, &out); got != status || !strings.Contains(out.String(), says) {
		t.Fatalf("motes %q: status %d, output %q; want %d and %q", args, got, out.String(), status, says)
	}
}

// terminate runs motes until it prints a cue and ready returns, and then sends it SIGTERM.
func terminate(t *testing.T, cue string, ready func(), args ...string) {
	command := exec.Command(os.Args[0], "-test.run=^TestAsTheCommand$")
	var complaint strings.Builder
	command.Env, command.Stderr = append(os.Environ(), "MOTES_TEST_ARGS="+strings.Join(args, "\n")), &complaint
	lines := bufio.NewScanner(must.M1(command.StdoutPipe()))
	must.M(command.Start())
	for sent := false; lines.Scan(); {
		if !sent && strings.Contains(lines.Text(), cue) {
			ready()
			must.M(command.Process.Signal(syscall.SIGTERM))
			sent = true
		}
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != 1 || !strings.Contains(complaint.String(), "the same command resumes") {
		t.Fatalf("after SIGTERM: %v, %q", err, complaint.String())
	}
}

func wantSameFiles(t *testing.T, got, want string) {
	t.Helper()
	if !array.RecordEqual(must.M1(arrowio.Read(got)), must.M1(arrowio.Read(want))) {
		t.Errorf("%s differs from %s", got, want)
	}
}

func TestRunStopsAndResumes(t *testing.T) {
	for name, output := range map[string]string{"chamber.json": "totals.parquet", "cylinder.json": "forces.parquet"} {
		t.Run(name, func(t *testing.T) {
			change := func(s *ensemble.Scenario) {
				if s.Duration = 8000.25; s.Flow == nil {
					s.Aerosol.TimeStep, s.Aerosol.Record.Every = 2, 0
				}
			}
			path, whole := sampleScenario(t, name, change), t.TempDir()
			folder := strings.TrimSuffix(path, ".json") + "-run"
			wantFrom(t, 0, output, "run", "--device=cpu", path, whole)
			terminate(t, "Saved at", func() {}, "run", "--device=cpu", "--every=1ms", path)
			wantFrom(t, 0, "time", "inspect", filepath.Join(folder, "checkpoint.motes"))
			var out strings.Builder
			if status := dispatch(t.Context(), []string{"run", "--device=cpu", "--every=200ms", path}, &out, &out); status != 0 || strings.Contains(out.String(), "from 0 ") {
				t.Fatalf("resuming: status %d, %s", status, out.String())
			}
			wantSameFiles(t, filepath.Join(folder, output), filepath.Join(whole, output))

			wantFrom(t, 1, "another scenario", "run", sampleScenario(t, name, func(s *ensemble.Scenario) {
				if s.Flow != nil {
					s.Flow.Reynolds++
				}
			}), folder)
			wantFrom(t, 0, "Saved at 8100", "run", "--device=cpu", sampleScenario(t, name, func(s *ensemble.Scenario) { change(s); s.Duration = 8100 }), folder)
			wantFrom(t, 1, "past the duration", "run", path)
			wantFrom(t, 1, "not the folder of a run", "run", path, filepath.Dir(path))
		})
	}
}

// edit replaces some text in a file, and returns the new content.
func edit(path, from, to string) string {
	text := strings.Replace(string(must.M1(os.ReadFile(path))), from, to, 1)
	must.M(os.WriteFile(path, []byte(text), 0o600))
	return text
}

func TestEditsToAFoldersOwnScenarioAreRefused(t *testing.T) {
	for _, c := range [][4]string{
		{"cylinder.json", `"reynolds": 20`, `"reynolds": 30`, "flow.reynolds was 20 and is now 30"},
		{"chamber.json", `"radius": 0.6`, `"radius": 0.6, "field": 5`, "aerosol.processes[1].field was left out and is now 5"},
		{"chamber.json", `"gsd": 1.96,`, ` "charge": 0,`, "start.modes[0].gsd was 1.96 and is now left out"},
	} {
		outside := sampleScenario(t, c[0], func(s *ensemble.Scenario) { s.Duration = 60 })
		folder := t.TempDir()
		path := filepath.Join(folder, "scenario.json")
		must.M(os.WriteFile(path, must.M1(os.ReadFile(outside)), 0o600))
		wantFrom(t, 1, "would overwrite", "run", "--device=cpu", outside, folder) // Its sweep would be lost.
		wantFrom(t, 0, "Saved at 60", "run", "--device=cpu", path, folder)
		edit(path, `"duration": 60`, `"duration": 120`)
		edit(path, c[1], c[2])
		wantFrom(t, 1, c[3], "run", "--device=cpu", path, folder)
		text := edit(path, c[2], c[1])
		wantFrom(t, 0, "from 60 to 120", "run", "--device=cpu", path, folder)
		if got := string(must.M1(os.ReadFile(path))); got != text || !strings.Contains(got, "sweep") {
			t.Errorf("the scenario's file became %s", got)
		}
		must.M(os.Remove(filepath.Join(folder, originName)))
		wantFrom(t, 1, "but no "+originName, "run", "--device=cpu", path, folder)
	}
}

func TestACorrectedScenarioRunsWhereNothingWasKept(t *testing.T) {
	for _, command := range []string{"run", "sweep"} {
		path := sampleScenario(t, "cylinder.json", func(s *ensemble.Scenario) {
			s.Sweep, s.Duration, s.Flow.SuddenStart, s.Flow.Reynolds, s.Flow.Collision = ensemble.Sweep{}, 1000, true, 5000, flow.SRT
		})
		wantFrom(t, 1, "Running", command, "--device=cpu", path)
		edit(path, `"reynolds": 5000`, `"reynolds": 5`)
		wantFrom(t, 0, "Running", command, "--device=cpu", path)
	}
}

func TestARunKeepsNothingInAFolderThatAnotherTook(t *testing.T) {
	path := sampleScenario(t, "cylinder.json", func(*ensemble.Scenario) {})
	s, folder := must.M1(ensemble.Read(path)), runFolder{t.TempDir(), path}
	r := must.M1(startFlow(must.M1(openDevice("cpu")), s))
	r.end, r.held = 1, must.M1(folder.claim(s))
	s.Flow.Reynolds++
	must.M1(folder.claim(s))
	if err := r.finish(t.Context(), time.Hour, io.Discard); err == nil || !strings.Contains(err.Error(), "taken over") {
		t.Errorf("got the error %v", err)
	}
}

func TestSweepStopsAndResumes(t *testing.T) {
	path := sampleScenario(t, "chamber.json", func(s *ensemble.Scenario) { s.Sweep.Shard, s.Start.Slots = 2, 2048 })
	folder, got, want := t.TempDir(), filepath.Join(t.TempDir(), "got.parquet"), filepath.Join(t.TempDir(), "want.parquet")
	terminate(t, "Running on", func() {
		for i := 0; i < 60_000 && len(must.M1(filepath.Glob(filepath.Join(folder, "*", "part.parquet")))) == 0; i++ {
			time.Sleep(time.Millisecond)
		}
	}, "sweep", "--device=cpu", path, folder)
	wantFrom(t, 1, "are missing", "sweep", "--status", "--collect", got, path, folder)
	wantFrom(t, 0, "0-11", "sweep", "--device=cpu,cpu", "--collect", got, path, folder)
	wantFrom(t, 0, "1464 rows", "sweep", "--device=cpu", "--collect", want, path)
	wantSameFiles(t, got, want)
	wantFrom(t, 2, "need --slurm", "sweep", "--gpus=1", path)
	wantFrom(t, 1, "want 0 to 11", "sweep", "--device=cpu", "--shard=12", path)

	// Seed 0 is the scenario run alone.
	alone := sampleScenario(t, "chamber.json", func(s *ensemble.Scenario) { s.Sweep, s.Start.Slots = ensemble.Sweep{}, 2048 })
	wantFrom(t, 0, "61 rows", "sweep", "--device=cpu", "--collect", got, alone)
	wantFrom(t, 0, "61 rows", "run", "--device=cpu", alone, filepath.Join(folder, "run"))
	number := func(path string) tables.Table {
		return must.M1(tables.Select(must.M1(arrowio.Read(path)), "number_m3", "gmd_m"))
	}
	if !array.RecordEqual(number(got), number(filepath.Join(folder, "run", "totals.parquet"))) {
		t.Error("a sweep of one member differs from the run")
	}
}
