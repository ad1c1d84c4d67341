package lifecycle

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// TestMain plays a user's program when $MOTES_TEST_CELL is set: it is interrupted in its first run.
func TestMain(m *testing.M) {
	if os.Getenv("MOTES_TEST_CELL") == "" {
		os.Exit(m.Run())
	}
	var stepped int64
	job := Job{Label: "<run>", Steps: 1e6, Figure: func() (string, error) { return "<svg/>", nil }}
	job.Advance = func(n int64) error {
		if stepped < 500 && stepped+n >= 500 {
			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		}
		stepped += n
		time.Sleep(time.Duration(n) * time.Millisecond)
		return nil
	}
	done, err := Run(context.Background(), job)
	fmt.Println(done == stepped && done < job.Steps, errors.Is(err, ErrStopped), err == nil, Stopped())
	job.Steps = 3
	fmt.Println(Run(context.Background(), job))
	_ = syscall.Kill(os.Getpid(), syscall.SIGINT) // Outside a run, it ends the program as usual.
	time.Sleep(time.Second)
}

func runProgram(t *testing.T, want string, environment ...string) {
	t.Helper()
	program := exec.CommandContext(t.Context(), os.Args[0])
	program.Env = append(append(os.Environ(), "MOTES_TEST_CELL=1"), environment...)
	got, err := program.CombinedOutput()
	if string(got) != want || err == nil && !signal.Ignored(os.Interrupt) {
		t.Errorf("printed %q and ended with %v; want %q and an interrupt", got, err, want)
	}
}

func TestInterruptInAScript(t *testing.T) {
	runProgram(t, "true true false true\n3 <nil>\n") // and nothing else, in a pipe
}

// kernel plays GoNB's end of its two pipes, and sends what was displayed when the cell ends.
func kernel(in, out string, displays chan<- []protocol.DisplayData) {
	var shown []protocol.DisplayData
	defer func() { displays <- shown }()
	from, _ := os.Open(in)
	to, _ := os.OpenFile(out, os.O_WRONLY, 0)
	defer func() { _, _ = from.Close(), to.Close() }()
	for decoder, encoder := gob.NewDecoder(from), gob.NewEncoder(to); ; {
		var data protocol.DisplayData
		if decoder.Decode(&data) != nil {
			return
		}
		if sync, ok := data.Data[protocol.MIMECommValue].(protocol.CommValue); ok {
			_ = encoder.Encode(protocol.CommValue{Address: protocol.GonbuiSyncAckAddress, Value: sync.Value})
		} else {
			shown = append(shown, data)
		}
	}
}

func TestStopInANotebook(t *testing.T) {
	in, out := filepath.Join(t.TempDir(), "in"), filepath.Join(t.TempDir(), "out")
	if err := errors.Join(syscall.Mkfifo(in, 0o600), syscall.Mkfifo(out, 0o600)); err != nil {
		t.Fatal(err)
	}
	displays := make(chan []protocol.DisplayData, 1)
	go kernel(in, out, displays)
	runProgram(t, "true false true true\n0 <nil>\n", protocol.GONB_PIPE_ENV+"="+in, protocol.GONB_PIPE_BACK_ENV+"="+out)
	if t.Failed() {
		return
	}
	var passing, lasting string
	blocks := map[string]string{}
	for _, d := range <-displays {
		markup, _ := d.Data[protocol.MIMETextHTML].(string)
		if d.DisplayID == "" {
			lasting += markup
		} else {
			passing, blocks[d.DisplayID] = passing+markup, markup
		}
	}
	for _, want := range []string{"&lt;run&gt;", "<progress", "steps/s", "<svg/>"} {
		if !strings.Contains(passing, want) || !strings.Contains(lasting, want) {
			t.Errorf("%q is missing from\n%s\nor\n%s", want, passing, lasting)
		}
	}
	if !strings.Contains(passing, " left") || !strings.Contains(lasting, "stopped after") || !strings.Contains(lasting, "skipped") {
		t.Errorf("no time left, or no word of the stop, in\n%s\nand\n%s", passing, lasting)
	}
	for _, markup := range blocks {
		if markup != "" {
			t.Errorf("a transient block is left: %s", markup)
		}
	}
}

// TestCancellation runs on synctest's clock, so its times are exact.
func TestCancellation(t *testing.T) {
	_, _ = Run(t.Context(), Job{Steps: 1, Advance: func(int64) error { return nil }}) // Starts os/signal outside the bubble.
	for _, stepTime := range []time.Duration{time.Nanosecond, 40 * time.Microsecond, 300 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			start, batches := time.Now(), 0
			done, err := Run(ctx, Job{Steps: 1 << 62, Advance: func(n int64) error {
				batches++
				time.Sleep(time.Duration(n) * stepTime)
				return nil
			}})
			took := time.Since(start)
			if !errors.Is(err, context.DeadlineExceeded) || took != time.Duration(done)*stepTime ||
				took > 10*time.Second+max(stepTime, batchTime) || batches > 115 {
				t.Errorf("steps of %v: %d done in %d batches and %v; error %v", stepTime, done, batches, took, err)
			}
		})
	}
}

func TestRunDoesExactlyItsSteps(t *testing.T) {
	for _, steps := range []int64{0, 1, 2, 12_345} {
		var stepped int64
		done, err := Run(t.Context(), Job{Steps: steps, Advance: func(n int64) error { stepped += n; return nil }})
		if done != steps || stepped != steps || err != nil {
			t.Errorf("%d steps: did %d, reported %d, %v", steps, stepped, done, err)
		}
	}
	results := []error{nil, errBoom}
	done, err := Run(t.Context(), Job{Steps: 100, Advance: func(int64) (err error) {
		err, results = results[0], results[1:]
		return err
	}})
	if done != 1 || !errors.Is(err, errBoom) {
		t.Errorf("failing in the second batch: %d, %v", done, err)
	}
	if _, err := Run(t.Context(), Job{Steps: -1}); err == nil {
		t.Error("negative steps were accepted")
	}
}

func TestProgressLine(t *testing.T) {
	start := time.Now()
	p := newProgress(Job{Label: "chamber", Steps: 4000, Work: 3e8, Unit: "slot-steps", Device: "cuda:0"}, start)
	p.meter = &meter{}
	p.meter.seen.Store(&[2]reading{ // 400 W
		{energy: 6_000_000, at: start.Add(5 * time.Second)},
		{3 << 29, 80 << 30, 97, 26_000_000, start.Add(55 * time.Second)},
	})
	_, got := p.render(1000, "", start.Add(time.Minute))
	want := "chamber [===         ] 25% · 1,000 of 4,000 steps · 3 min 0 s left · 5G slot-steps/s · cuda:0: 1.5 GiB of 80.0 GiB, 97% busy, about 24 kJ"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	p.meter.seen.Store(&[2]reading{{busy: -1}, {busy: -1}})
	if got := p.meter.describe(1); got != "" || startMeter("cpu") != nil {
		t.Errorf("readings without a source: %q", got)
	}
}

func TestMeterReadsARealCard(t *testing.T) {
	if openCard(0) == nil {
		if exec.CommandContext(t.Context(), "nvidia-smi", "-L").Run() == nil && os.Getenv("CUDA_VISIBLE_DEVICES") == "" {
			t.Fatal("nvidia-smi lists a card that the meter cannot open")
		}
		t.Skip("no NVIDIA GPU")
	}
	m := startMeter("cuda:0")
	defer m.close()
	time.Sleep(1500 * time.Millisecond)
	t.Log("cuda:0" + m.describe(1.5))
	seen := m.seen.Load()
	if seen == nil {
		t.Fatal("the meter read nothing")
	}
	if first, last := seen[0], seen[1]; last.total < 1<<30 || last.used > last.total || last.busy > 100 || last.energy < first.energy {
		t.Errorf("implausible readings: %+v, then %+v", first, last)
	}
}
