package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/ensemble"
	"github.com/motes/motes/toolkit/flow"
)

func init() {
	register(command{
		name: "run", args: "SCENARIO.json [FOLDER]", setup: setupRun,
		summary: "Run an aerosol or flow scenario into a folder (default: SCENARIO-run), or resume the run that is there",
	})
}

func setupRun(flags *flag.FlagSet) runner {
	device := flags.String("device", "", "cpu or cuda[:N] (default: the GPU if there is one)")
	every := flags.Duration("every", 10*time.Minute, "wall-clock time between checkpoints")
	return func(ctx context.Context, args []string, out io.Writer) (err error) {
		if *every <= 0 {
			return fmt.Errorf("%w: --every %v, want a time above 0, such as 10m", errUsage, *every)
		}
		s, folder, err := scenarioAndFolder(args, "-run")
		if err != nil {
			return err
		}
		if members, _, _ := s.Size(); members > 1 {
			fmt.Fprintf(out, "Passing over the sweep of %d members, which motes sweep runs.\n", members)
		}
		s.Sweep = ensemble.Sweep{}
		d, err := openDevice(*device)
		if err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, d.Close()) }()
		home := runFolder{folder, args[0]}
		if err := cmp.Or(home.admit(s), os.Setenv("MOTES_CHECKPOINTS", folder)); err != nil {
			return err
		}
		start := startAerosol
		if s.Flow != nil {
			start = startFlow
		}
		r, err := start(d, s)
		if err != nil {
			return err
		}
		if r.time() > r.end {
			return fmt.Errorf("the run in %s has reached %g, past the duration of %g; use a new folder", folder, r.time(), r.end)
		}
		if r.held, err = home.claim(s); err != nil {
			return err
		}
		fmt.Fprintf(out, "Running from %g to %g on %v.\n", r.time(), r.end, d)
		if err := r.finish(ctx, *every, out); err != nil {
			return err
		}
		return r.export(folder, out)
	}
}

// scenarioAndFolder reads the arguments SCENARIO [FOLDER].
func scenarioAndFolder(args []string, suffix string) (s ensemble.Scenario, folder string, err error) {
	if len(args) < 1 || len(args) > 2 {
		return s, "", errUsage
	}
	s, err = ensemble.Read(args[0])
	return s, cmp.Or(append(args, "")[1], strings.TrimSuffix(args[0], filepath.Ext(args[0]))+suffix), err
}

// run is a simulation of either kind, with where it ends and what it gives.
type run struct {
	simulation interface {
		Run(ctx context.Context, duration float64) error
		Save(name string) error
	}
	time    func() float64
	end     float64 // on a whole step
	outputs []output
	held    func() error // fails once another run has claimed the folder
}

type output struct {
	name     string
	recorded bool
	table    func() (tables.Table, error)
}

func startAerosol(d *toolkit.Device, s ensemble.Scenario) (*run, error) {
	var sim *toolkit.Simulation
	var state *toolkit.State
	saved, err := toolkit.Load(checkpointName)
	if err == nil {
		sim, err = d.Resume(saved, s.Config())
	} else if errors.Is(err, fs.ErrNotExist) {
		if state, err = s.Start.State(); err == nil {
			sim, err = d.Upload(state, s.Config())
		}
	}
	if err != nil {
		return nil, err
	}
	record := s.Aerosol.Record
	return &run{simulation: sim, time: sim.Time, end: math.Round(s.End()*1e9) / 1e9, outputs: []output{
		{"totals", true, sim.Totals}, {"budget", true, sim.Budget},
		{"distribution", len(record.Bins) > 0, sim.Distribution}, {"ccn", len(record.Supersaturations) > 0, sim.CCN},
	}}, nil
}

func startFlow(d *toolkit.Device, s ensemble.Scenario) (*run, error) {
	var sim *flow.Simulation
	saved, err := flow.Load(checkpointName)
	if err == nil {
		sim, err = flow.Resume(d, saved)
	} else if errors.Is(err, fs.ErrNotExist) {
		sim, err = flow.New(d, *s.Flow)
	}
	if err != nil {
		return nil, err
	}
	step := sim.Status().TimeStep
	return &run{simulation: sim, time: func() float64 { return sim.Status().Time }, end: max(1, math.Round(s.End()/step)) * step, outputs: []output{
		{"forces", len(s.Flow.Bodies) > 0, sim.Forces}, {"readings", len(s.Flow.Sensors) > 0, sim.Readings}, {"fields", true, sim.Fields},
	}}, nil
}

// finish runs to the end or to a signal, and saves a checkpoint then and at every interval.
func (r *run) finish(ctx context.Context, every time.Duration, out io.Writer) error {
	for r.time() < r.end {
		from, began := r.time(), time.Now()
		stretch, cancel := context.WithTimeout(ctx, every)
		err := r.simulation.Run(stretch, r.end-from)
		cancel()
		stopped := ctx.Err() != nil || errors.Is(err, toolkit.ErrStopped)
		if err != nil && !stopped && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		if r.time() == from && !stopped { // Too short for one step.
			every *= 2
			continue
		}
		left := time.Duration(min(1<<62, float64(time.Since(began))*(r.end-r.time())/(r.time()-from))).Round(time.Second)
		if err := r.held(); err != nil {
			return err
		}
		if err := r.simulation.Save(checkpointName); err != nil {
			return err
		}
		if stopped && r.time() < r.end {
			return fmt.Errorf("stopped and saved at %g of %g; the same command resumes", r.time(), r.end)
		}
		fmt.Fprintf(out, "Saved at %g of %g (%.0f %%), with %v left.\n", r.time(), r.end, 100*r.time()/r.end, left)
	}
	return nil
}

func (r *run) export(folder string, out io.Writer) error {
	for _, o := range r.outputs {
		if !o.recorded {
			continue
		}
		path := filepath.Join(folder, o.name+".parquet")
		t, err := o.table()
		if err == nil {
			err = arrowio.Write(path, t)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "Wrote %s: %d rows.\n", path, t.NumRows())
	}
	return nil
}
