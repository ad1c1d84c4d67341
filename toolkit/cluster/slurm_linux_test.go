package cluster

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit/ensemble"
)

// awkward would do harm if a shell, or a pattern of Slurm's, read it.
const awkward = `it's "5 %j" $(touch hit) ; #`

func logs(d *Dataset) (text string) {
	for _, path := range must.M1(os.ReadDir(filepath.Join(d.folder, slurmFolder))) {
		if strings.HasSuffix(path.Name(), ".log") {
			text += string(must.M1(os.ReadFile(filepath.Join(d.folder, slurmFolder, path.Name()))))
		}
	}
	return text
}

func TestOnSlurm(t *testing.T) {
	startSlurm(t)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	slurm := func(name string, args ...string) string { return strings.TrimSpace(must.M1(call(ctx, name, args...))) }
	drain := func(t *testing.T) {
		until(t, "the queue is empty", func() bool { return slurm("squeue", "--noheader") == "" })
	}
	submit := func(t *testing.T, d *Dataset, how Slurm, want int) {
		t.Helper()
		if n, err := d.Submit(ctx, how); err != nil || n != want {
			t.Fatalf("submitted %d shards (%v), want %d", n, err, want)
		}
	}
	home := filepath.Join(t.TempDir(), awkward)
	motes := filepath.Join(home, "motes")
	if out, err := exec.Command("go", "build", "-C", testkit.Root(), "-ldflags=-s", "-o", motes, "./cmd/motes").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	t.Run("a task is killed and requeued", func(t *testing.T) {
		s := sweep()
		s.Name, s.Start.Slots, s.Aerosol.TimeStep = awkward, 4096, 0.15 // About a second for each shard.
		want, d := must.M1(ensemble.Run(ctx, s, cpu(t))), must.M1(Open(filepath.Join(home, "results"), s))
		telling := filepath.Join(home, "motes, after its process ID")
		must.M(os.WriteFile(telling, []byte("#!/bin/sh\necho $$\nexec \"${0%/*}/motes\" \"$@\"\n"), 0o700))
		how := Slurm{Motes: telling, Options: []string{"--hold", "--comment", awkward, "--time=10"}}
		submit(t, d, how, 5) // As two arrays, since this Slurm's hold three tasks.
		submit(t, d, how, 0)
		if got := slurm("squeue", "--noheader", "--format=%j|%k|%l"); got != strings.Repeat("\n"+awkward+"|"+awkward+"|10:00", 2)[1:] {
			t.Errorf("Slurm holds %q", got)
		}

		// A task's log says when it has begun. It is frozen there, so that it cannot finish before it is killed.
		jobs := must.M1(d.status(ctx)).jobs
		slices.Sort(jobs)
		task := jobs[0] + "_1"
		slurm("scontrol", "release", task)
		until(t, "the task has begun", func() bool { return strings.Contains(logs(d), "Running on cpu") })
		must.M(syscall.Kill(must.M1(strconv.Atoi(strings.Fields(logs(d))[0])), syscall.SIGSTOP))
		if s := must.M1(d.status(ctx)); !slices.Equal(s.running, []int{1}) || len(s.queued) != 4 {
			t.Fatalf("want shard 1 part-way, and the rest queued: %+v", s)
		}
		slurm("scontrol", "requeue", task)
		until(t, "the task is pending", func() bool { return slurm("squeue", "--noheader", "--jobs="+task, "--format=%T") == "PENDING" })
		if missing := must.M1(d.Missing()); len(missing) != 5 {
			t.Fatalf("after the kill only %v are missing", missing)
		}
		slurm("scontrol", "update", "JobId="+task, "StartTime=now") // Else it waits for two minutes.
		slurm("scontrol", "release", strings.Join(jobs, ","))
		if err := d.Wait(ctx); err != nil {
			t.Fatal(err, logs(d))
		}
		drain(t)
		wantIdentical(t, must.M1(d.Collect()), want)
		history := slurm("scontrol", "show", "jobs")
		for _, pattern := range []string{`Restarts=1`, ` NodeList=n1`, ` NodeList=n2`} {
			if !strings.Contains(history, pattern) {
				t.Errorf("no job has %s:\n%s", pattern, history)
			}
		}

		must.M(os.Remove(d.path(4)))
		out, err := exec.Command(motes, "sweep", "--slurm", "--wait", "--sbatch=--time=5", filepath.Join(d.folder, scenarioFile), d.folder).CombinedOutput()
		if err != nil || !strings.Contains(string(out), "Submitted 1 shards") {
			t.Fatalf("%v: %s", err, out)
		}
		drain(t)
		wantIdentical(t, must.M1(d.Collect()), want)
		if got := strings.Count(logs(d), "Running on"); got != 7 || len(must.M1(filepath.Glob(filepath.Join(filepath.Dir(home), "*", "*", "hit")))) > 0 {
			t.Errorf("%d tasks began, want 5, one requeued and one submitted again:\n%s", got, logs(d))
		}
	})

	t.Run("a task that is given a GPU does not use the CPU instead", func(t *testing.T) {
		if slices.Contains(testkit.Devices(t), "cuda") {
			t.Skip("this machine has a real GPU")
		}
		s := sweep()
		s.Sweep.Shard = 100
		d := must.M1(Open(filepath.Join(home, `back\slash`), s))
		submit(t, d, Slurm{Motes: motes, GPUs: 1}, 1)
		wantError(t, d.Wait(ctx), "see the logs")
		if !strings.Contains(logs(d), "NVIDIA") {
			t.Errorf("the log says %q", logs(d))
		}
	})

	t.Run("cancelling, and sbatch's refusals", func(t *testing.T) {
		d := must.M1(Open(filepath.Join(home, "cancelled"), sweep()))
		_, err := d.Submit(ctx, Slurm{Motes: motes, Options: []string{"--partition=none"}})
		wantError(t, err, "invalid partition")
		submit(t, d, Slurm{Motes: motes, AtOnce: 1, Options: []string{"--hold"}}, 5)
		must.M(d.Cancel(ctx))
		drain(t)
		if got := fmt.Sprint(must.M1(tables.Floats(must.M1(d.Table()), "count"))); got != "[0 0 0 5]" {
			t.Errorf("done, running, queued, missing = %s", got)
		}
	})
}
