package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/cluster"
)

func init() {
	register(command{
		name: "sweep", args: "SCENARIO.json [FOLDER]", setup: setupSweep,
		summary: "Run the missing shards of a scenario's sweep into a Parquet dataset (default: SCENARIO-sweep), here or on Slurm",
	})
}

type sweep struct {
	devices, collect             string
	shard                        int
	submit, wait, status, cancel bool
	slurm                        cluster.Slurm
}

func setupSweep(flags *flag.FlagSet) runner {
	var w sweep
	flags.StringVar(&w.devices, "device", "", "cpu, gpus (all of them) or a list such as cuda:0,cuda:2 (default: all GPUs, or else the CPU)")
	flags.IntVar(&w.shard, "shard", -1, "run only this shard, counting from 0")
	flags.StringVar(&w.collect, "collect", "", "at the end, join the shards in this `file` (.parquet, .arrow or .csv)")
	flags.BoolVar(&w.submit, "slurm", false, "submit the shards as a Slurm job array, and return")
	flags.IntVar(&w.slurm.GPUs, "gpus", 0, "with -slurm: GPUs for each task")
	flags.IntVar(&w.slurm.AtOnce, "at-once", 0, "with -slurm: the most tasks to run at a time")
	flags.Func("sbatch", "with -slurm: an `option` for sbatch, such as --time=10; can be repeated", func(option string) error {
		w.slurm.Options = append(w.slurm.Options, option)
		return nil
	})
	flags.BoolVar(&w.wait, "wait", false, "wait for the shards that Slurm has")
	flags.BoolVar(&w.status, "status", false, "say where the shards stand, and run nothing")
	flags.BoolVar(&w.cancel, "cancel", false, "take the sweep's jobs out of Slurm's queue, and run nothing")
	return func(ctx context.Context, args []string, out io.Writer) error {
		switch here := !w.submit && !w.wait && !w.status && !w.cancel; {
		case !w.submit && (w.slurm.GPUs != 0 || w.slurm.AtOnce != 0 || w.slurm.Options != nil):
			return fmt.Errorf("%w: --gpus, --at-once and --sbatch need --slurm", errUsage)
		case !here && (w.devices != "" || w.shard != -1):
			return fmt.Errorf("%w: --device and --shard are for a run on this machine", errUsage)
		case w.submit && (w.status || w.cancel):
			return fmt.Errorf("%w: --status and --cancel submit nothing, so they cannot go with --slurm", errUsage)
		}
		s, folder, err := scenarioAndFolder(args, "-sweep")
		if err != nil {
			return err
		}
		dataset, err := cluster.Open(folder, s)
		if err != nil {
			return err
		}
		if err := w.act(ctx, dataset, out); err != nil || w.shard != -1 && w.collect == "" {
			return err
		}
		return w.report(dataset, folder, out)
	}
}

func (w *sweep) act(ctx context.Context, dataset *cluster.Dataset, out io.Writer) (err error) {
	switch {
	case w.cancel:
		return dataset.Cancel(ctx)
	case w.submit:
		if w.slurm.Motes, err = os.Executable(); err != nil {
			return err
		}
		n, err := dataset.Submit(ctx, w.slurm)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "Submitted %d shards.\n", n)
	case !w.wait && !w.status:
		return w.runHere(ctx, dataset, out)
	}
	if w.wait {
		return dataset.Wait(ctx)
	}
	return nil
}

func (w *sweep) runHere(ctx context.Context, dataset *cluster.Dataset, out io.Writer) (err error) {
	names := strings.Split(w.devices, ",")
	if w.devices == "gpus" || w.devices == "" && device.Count() > 0 {
		names = []string{"cuda:0"}
		for i := 1; i < device.Count(); i++ {
			names = append(names, fmt.Sprintf("cuda:%d", i))
		}
	}
	devices := make([]*toolkit.Device, len(names))
	for i, name := range names {
		if devices[i], err = openDevice(name); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, devices[i].Close()) }()
		fmt.Fprintf(out, "Running on %v.\n", devices[i])
	}
	began := time.Now()
	if w.shard != -1 {
		if err = dataset.RunShard(ctx, w.shard, devices...); err == nil {
			fmt.Fprintf(out, "Shard %d took %.3g s.\n", w.shard, time.Since(began).Seconds())
		}
	} else {
		stop := logProgress(dataset, out)
		err = dataset.Run(ctx, devices...)
		stop()
	}
	if err != nil && (ctx.Err() != nil || errors.Is(err, toolkit.ErrStopped)) {
		return errors.New("stopped; the shards that were finished are kept, and the same command resumes")
	}
	return err
}

// logProgress writes a line a minute, where there is no terminal for a bar.
func logProgress(dataset *cluster.Dataset, out io.Writer) (stop func()) {
	done, ticks := make(chan struct{}), time.Tick(time.Minute)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-ticks:
				if missing, err := dataset.Missing(); err == nil && !display.Watched() {
					fmt.Fprintf(out, "%d shards to go.\n", len(missing))
				}
			}
		}
	}()
	return func() { done <- struct{}{} }
}

func (w *sweep) report(dataset *cluster.Dataset, folder string, out io.Writer) error {
	status, err := dataset.Table()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s\n%s", folder, display.Text(status))
	if w.collect == "" {
		return nil
	}
	t, err := dataset.Collect()
	if err == nil {
		err = arrowio.Write(w.collect, t)
	}
	if err == nil {
		fmt.Fprintf(out, "Wrote %s: %d rows.\n", w.collect, t.NumRows())
	}
	return err
}
