package checkpoint

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/apache/arrow/go/v17/arrow/array"
)

const savedValues = 100_000

// TestMain plays a notebook that saves "run" over and over when $MOTES_TEST_SAVER holds its first step.
// It prints each step that it is about to save.
func TestMain(m *testing.M) {
	step, err := strconv.ParseInt(os.Getenv("MOTES_TEST_SAVER"), 10, 64)
	if err != nil {
		os.Exit(m.Run())
	}
	if os.Getenv("MOTES_TEST_FULL") != "" {
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: savedValues, Max: savedValues})
	}
	for ; ; step++ {
		f := filled(step, savedValues)
		fmt.Println(step)
		if err := Save("run", f); err != nil {
			fmt.Println(errors.Is(err, syscall.EFBIG), err)
			os.Exit(1)
		}
	}
}

// saver is such a process.
type saver struct {
	*exec.Cmd
	lines *bufio.Scanner
}

// startSaver returns once the first save is beginning.
func startSaver(t *testing.T, step int64, environment ...string) saver {
	process := exec.CommandContext(t.Context(), os.Args[0])
	process.Env = append(append(os.Environ(), fmt.Sprint("MOTES_TEST_SAVER=", step)), environment...)
	out, err := process.StdoutPipe()
	check(t, errors.Join(err, process.Start()))
	s := saver{process, bufio.NewScanner(out)}
	s.lines.Scan()
	return s
}

// wait returns the last line printed.
func (s saver) wait() string {
	last := s.lines.Text()
	for s.lines.Scan() {
		last = s.lines.Text()
	}
	_ = s.Wait()
	return last
}

// kill returns the step that was being saved.
func (s saver) kill(t *testing.T) int64 {
	check(t, s.Process.Kill())
	step, err := strconv.ParseInt(s.wait(), 10, 64)
	check(t, err)
	return step
}

// loadWhole returns the step of "run", having checked all its values.
func loadWhole(t *testing.T) int64 {
	t.Helper()
	f, err := Load("run")
	check(t, err)
	if !array.RecordEqual(f.Tables["x"], filled(f.Step, savedValues).Tables["x"]) {
		t.Fatalf("the checkpoint of step %d holds other values", f.Step)
	}
	return f.Step
}

func files() int {
	entries, _ := os.ReadDir(Folder())
	return len(entries)
}

func TestKilledSavesLeaveTheOldOrTheNew(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	check(t, Save("run", filled(0, savedValues)))
	random := rand.New(rand.NewPCG(1, 2))
	var step, midway int64
	for range 100 {
		s := startSaver(t, step+1)
		time.Sleep(time.Duration(random.Int64N(int64(15 * time.Millisecond))))
		saving := s.kill(t)
		if step = loadWhole(t); step != saving && step != saving-1 {
			t.Fatalf("killed while saving step %d, found step %d", saving, step)
		}
		if files() > 2 {
			t.Fatalf("unfinished files pile up: %d", files()-1)
		}
		midway += int64(files() - 1)
	}
	t.Logf("%d kills left an unfinished file; %d saves finished", midway, step)
	check(t, Save("run", filled(0, savedValues)))
	if midway == 0 || files() != 1 {
		t.Errorf("%d kills came during a write, and %d files are left", midway, files())
	}
}

// A limit on file size makes the system fail a write part-way, as a full disk does.
func TestFullDiskKeepsTheOld(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	check(t, Save("run", filled(1, savedValues)))
	message := startSaver(t, 2, "MOTES_TEST_FULL=1").wait()
	if !strings.HasPrefix(message, "true") || !strings.Contains(message, "run.motes") || !strings.Contains(message, "free some space") {
		t.Errorf("the error is %q", message)
	}
	if step := loadWhole(t); step != 1 || files() != 1 {
		t.Errorf("found step %d and %d files", step, files())
	}
}

func TestTwoWritersUnderOneName(t *testing.T) {
	const second = 1 << 40
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	check(t, Save("run", filled(0, savedValues)))
	a, b := startSaver(t, 1), startSaver(t, second)
	deadline := time.Now().Add(time.Minute)
	for turns, last := 0, false; turns < 20; {
		if now := loadWhole(t) >= second; now != last {
			turns, last = turns+1, now
		}
		if time.Now().After(deadline) {
			t.Errorf("the writers took only %d turns", turns)
			break
		}
	}
	a.kill(t) // Fails if a save did.
	b.kill(t)
}
