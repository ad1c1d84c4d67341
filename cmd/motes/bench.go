package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"time"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/workload"
	"github.com/motes/motes/toolkit"
)

func init() {
	register(command{name: "bench", args: "[PATTERN]", summary: "Time every process, transfer and flow, or those whose line matches a pattern.", setup: func(fs *flag.FlagSet) runner {
		b := &bench{}
		device := fs.String("device", "", "cpu or cuda[:N] (default: the GPU if there is one)")
		file := fs.String("out", "", "also write the rows to this .csv or .parquet file")
		fs.DurationVar(&b.about, "time", 200*time.Millisecond, "roughly how long each timed run lasts")
		return func(ctx context.Context, args []string, out io.Writer) (err error) {
			if len(args) > 1 {
				return errUsage
			}
			if b.pattern, err = regexp.Compile(append(args, "")[0]); err != nil {
				return err
			}
			if b.device, err = openDevice(*device); err != nil {
				return err
			}
			b.out = out
			if err = errors.Join(b.run(ctx), b.device.Close()); err != nil || *file == "" {
				return err
			}
			return arrowio.Write(*file, table.FromRows(b.rows))
		}
	}})
}

// openDevice opens the named device; with no name, the GPU if there is one.
func openDevice(name string) (*toolkit.Device, error) {
	if name == "" {
		return toolkit.Open("cuda", toolkit.OrCPU)
	}
	return toolkit.Open(name)
}

type bench struct {
	device  *toolkit.Device
	pattern *regexp.Regexp
	about   time.Duration
	out     io.Writer
	rows    []benchRow
}

type benchRow struct {
	Work    string  `json:"work"`
	Device  string  `json:"device"`
	Seconds float64 `json:"time_s" unit:"s"`
	Rate    float64 `json:"rate_per_s" unit:"s-1"` // of slots or cell updates
	Bytes   int64   `json:"memory_bytes"`
}

func (b *bench) run(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "motes-bench")
	if err != nil {
		return err
	}
	err = os.Setenv("MOTES_CHECKPOINTS", folder)
	if err == nil {
		_, err = fmt.Fprintf(b.out, "%v\n%-62s %12s %14s %10s\n", b.device, "work", "µs", "slots, cells/s", "MB")
	}
	if err == nil {
		err = b.aerosols(ctx, folder)
	}
	if err == nil {
		err = b.flows(ctx)
	}
	if err == nil {
		err = b.reactors(ctx)
	}
	if err == nil && len(b.rows) == 0 {
		err = fmt.Errorf("no work matches %q; try brownian, 1x1024 or flow", b.pattern)
	}
	return errors.Join(err, ctx.Err(), os.RemoveAll(folder))
}

func (b *bench) aerosols(ctx context.Context, folder string) (err error) {
	job := workload.Job{Device: b.device, Folder: folder}
	var built workload.Shape
	for _, a := range workload.Aerosols(b.device.Name() != "cpu") {
		name := fmt.Sprintf("%s %dx%d %s species=%d", a.Name, a.Boxes, a.Slots, a.Kind, a.Species)
		if !b.pattern.MatchString(name) || ctx.Err() != nil {
			continue
		}
		if a.Shape != built {
			if job.State, err = a.State(); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			built = a.Shape
		}
		seconds, bytes, err := a.Time(job, b.about)
		if err = b.report(name, seconds, float64(a.Boxes*a.Slots), bytes, err); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) flows(ctx context.Context) error {
	for _, f := range workload.Flows(b.device.Name() != "cpu") {
		if name := fmt.Sprintf("flow %s %dx%d", f.Name, f.Config.NX, f.Config.NY); b.pattern.MatchString(name) && ctx.Err() == nil {
			seconds, status, err := f.Time(b.device, b.about)
			if err = b.report(name, seconds, float64(status.Updates), status.Bytes, err); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) reactors(ctx context.Context) error {
	for _, r := range workload.Reactors(b.device.Name() != "cpu") {
		if name := fmt.Sprintf("reactor %s %dx%dx%d", r.Name, r.NX, r.NY, r.Slots); b.pattern.MatchString(name) && ctx.Err() == nil {
			seconds, slots, bytes, err := r.Time(b.device, b.about)
			if err = b.report(name, seconds, float64(slots), bytes, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// report prints a row. Work that is too large for the device is passed over, with the reason.
func (b *bench) report(name string, seconds, items float64, bytes int64, err error) error {
	if errors.Is(err, toolkit.ErrOutOfMemory) {
		_, err = fmt.Fprintf(b.out, "%-62s %v\n", name, err)
		return err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	b.rows = append(b.rows, benchRow{name, b.device.Name(), seconds, items / seconds, bytes})
	_, err = fmt.Fprintf(b.out, "%-62s %12.1f %14.3g %10.1f\n", name, seconds*1e6, items/seconds, float64(bytes)/1e6)
	return err
}
