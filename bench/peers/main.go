// Command peers is Motes' side of `make bench-peers`. It reads a job's settings as JSON,
// runs the job, and prints its time and answer as JSON.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/motes/motes/toolkit"
)

type timing struct {
	Seconds float64   `json:"seconds"`
	Answer  []float64 `json:"answer"`
}

type runner func(*toolkit.Device, *json.Decoder) (timing, error)

var (
	jobs    = map[string]runner{}
	device  = flag.String("device", "cpu", "cpu or cuda")
	cpuTime = flag.Bool("cpu-time", false, "count CPU time, not wall-clock time")
)

// job makes a runner of a function that takes its settings as a struct.
func job[Spec any](run func(*toolkit.Device, Spec) (timing, error)) runner {
	return func(dev *toolkit.Device, input *json.Decoder) (timing, error) {
		var spec Spec
		input.DisallowUnknownFields()
		if err := input.Decode(&spec); err != nil {
			return timing{}, err
		}
		return run(dev, spec)
	}
}

// timed returns the seconds that work takes.
func timed(work func() error) (float64, error) {
	clock := int32(unix.CLOCK_MONOTONIC)
	if *cpuTime {
		clock = unix.CLOCK_PROCESS_CPUTIME_ID
	}
	var start, end unix.Timespec
	err := errors.Join(unix.ClockGettime(clock, &start), work(), unix.ClockGettime(clock, &end))
	return time.Duration(end.Nano() - start.Nano()).Seconds(), err
}

// fastest returns the best of five runs, or of fewer once they have taken two seconds, as for the peers.
func fastest(run func() (timing, error)) (best timing, err error) {
	for i, spent := 0, 0.0; i < 5 && spent < 2; i++ {
		t, err := run()
		if err != nil {
			return t, err
		}
		if spent += t.Seconds; i == 0 || t.Seconds < best.Seconds {
			best = t
		}
	}
	return best, nil
}

func run(name string) error {
	if jobs[name] == nil {
		return fmt.Errorf("job %q, want one of %v", name, slices.Sorted(maps.Keys(jobs)))
	}
	dev, err := toolkit.Open(*device)
	if err != nil {
		return err
	}
	result, err := jobs[name](dev, json.NewDecoder(os.Stdin))
	if err = errors.Join(err, dev.Close()); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

func main() {
	flag.Parse()
	if err := run(flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}
