package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"time"

	"github.com/motes/motes/internal/display"
)

// Job is a run of whole steps.
type Job struct {
	Label   string              // what is running, for the progress bar
	Steps   int64               // how many steps to do
	Advance func(n int64) error // does n whole steps and waits for them

	Work   float64 // optional: how many Units one step is, for the rate
	Unit   string  // such as "slot-steps"
	Device string  // optional: a name that begins "cuda:N" adds that card's readings

	// Figure, if set, returns HTML or SVG to show under the bar. It is called between
	// batches of steps, in a notebook only. Its error is shown and does not end the run.
	Figure func() (string, error)
}

// ErrStopped is the error of a run that an interrupt (Ctrl-C) cut short outside a notebook.
var ErrStopped = errors.New("the run was interrupted; the steps done so far are kept")

var stopped atomic.Bool

// Stopped reports whether Stop or Ctrl-C has interrupted a run of this cell or program.
func Stopped() bool { return stopped.Load() }

var noteSkipped = sync.OnceFunc(func() { display.Note("Stop was pressed, so the cell's remaining runs are skipped.") })

const (
	batchTime   = 100 * time.Millisecond // long enough to hide a synchronisation, short enough to stop
	batchGrowth = 8                      // the most that a batch may exceed the last one by
)

// Run does the job in batches, showing progress, and returns the number of steps done.
// It always ends on a whole step.
//
// If ctx ends first, the error is ctx.Err(). After Ctrl-C it is ErrStopped. A notebook's
// Stop is no error, so that the rest of the cell, in the 5 s that GoNB leaves it, can save
// the work: Run says where it stopped, Stopped becomes true, and later runs of the cell do nothing.
func Run(ctx context.Context, job Job) (done int64, err error) {
	switch {
	case ctx == nil:
		return 0, errors.New("the context is nil; pass context.Background()")
	case job.Steps < 0:
		return 0, fmt.Errorf("steps = %d, want 0 or more", job.Steps)
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case job.Steps == 0:
		return 0, nil
	case Stopped() && display.InNotebook():
		noteSkipped()
		return 0, nil
	}
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt)
	defer signal.Stop(interrupt)
	bar := newProgress(job, time.Now())
	defer func() { bar.meter.close() }()

	for batch := int64(1); done < job.Steps && len(interrupt) == 0; {
		if err = ctx.Err(); err != nil {
			break
		}
		n, start := min(batch, job.Steps-done), time.Now()
		if err = job.Advance(n); err != nil {
			bar.finish(done, "failed", time.Now())
			return done, err
		}
		done += n
		batch = nextBatch(n, time.Since(start))
		bar.update(done, time.Now())
	}

	outcome := "done"
	if done < job.Steps {
		outcome = "stopped"
	}
	bar.finish(done, outcome, time.Now())
	signal.Stop(interrupt) // From here on an interrupt is either in the channel or not ours.
	if len(interrupt) > 0 {
		stopped.Store(true)
		if err = ctx.Err(); err == nil && !display.InNotebook() {
			err = ErrStopped
		}
	}
	return done, err
}

// nextBatch returns how many steps should take batchTime, given that n took elapsed.
func nextBatch(n int64, elapsed time.Duration) int64 {
	scale := min(float64(batchTime)/float64(max(elapsed, 1)), batchGrowth)
	return int64(max(1, min(float64(n)*scale, 1<<53)))
}
