package ensemble

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"slices"
	"sync"
	"time"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/lifecycle"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

// Run runs every member of the scenario's [Sweep], with a progress bar. With no devices it
// uses all the machine's GPUs, or the CPU if there is none, and says which.
//
// The result is the sweep's Output, member after member, behind columns for the member, its
// parameters and its seed. A member's rows depend only on those and on the model of device.
// After a notebook's Stop, the result is the shards that were finished.
func Run(ctx context.Context, s Scenario, devices ...*toolkit.Device) (tables.Table, error) {
	p, err := newPlan(s)
	if err != nil {
		return nil, err
	}
	shards, parts := make([]int, p.shards()), make([]arrow.Record, p.shards())
	for i := range shards {
		shards[i] = i
	}
	free := device.HostFree()
	err = p.runShards(ctx, shards, devices, func(shard int, t tables.Table) error {
		// Joining the parts takes as much again.
		if need := 2 * 8 * float64(t.NumCols()*t.NumRows()) / float64(p.span(shard).len()) * float64(p.members); free > 0 && need > float64(free) {
			return fmt.Errorf("%w: the results need %s, and the host has %s free; record less, or write them to disk with package cluster",
				toolkit.ErrOutOfMemory, display.Bytes(int64(min(need, 1<<62))), display.Bytes(free))
		}
		parts[shard] = t
		return nil
	})
	if err != nil {
		return nil, err
	}
	if parts = slices.DeleteFunc(parts, func(t arrow.Record) bool { return t == nil }); len(parts) == 0 {
		return nil, fmt.Errorf("%w, but no member had finished", errStopped)
	} else if len(parts) < len(shards) {
		display.Note(fmt.Sprintf("The table holds only the %d of %d shards that had finished.", len(parts), len(shards)))
	}
	return stack(parts)
}

// errStopped is [toolkit.ErrStopped] for work of which nothing is kept.
var errStopped error = stopError{}

type stopError struct{}

func (stopError) Error() string { return "the run was interrupted" }
func (stopError) Unwrap() error { return toolkit.ErrStopped }

// RunShards is [Run] for some of the shards, which count from 0. It hands each to keep as soon as
// it is whole, and holds on to none. Several calls of keep may be under way at once.
func RunShards(ctx context.Context, s Scenario, shards []int, keep func(shard int, t tables.Table) error, devices ...*toolkit.Device) error {
	p, err := newPlan(s)
	if err != nil {
		return err
	}
	shards = slices.Compact(slices.Sorted(slices.Values(shards)))
	for _, shard := range shards {
		if shard < 0 || shard >= p.shards() {
			return fmt.Errorf("shard = %d, want 0 to %d", shard, p.shards()-1)
		}
	}
	return p.runShards(ctx, shards, devices, keep)
}

func (p *plan) runShards(ctx context.Context, shards []int, devices []*toolkit.Device, keep func(int, tables.Table) error) error {
	if err := cmp.Or(checkContext(ctx), p.try()); err != nil || len(shards) == 0 {
		return err
	}
	devices, release, err := orAll(devices)
	if err != nil {
		return err
	}
	each, err := p.steps(devices[0])
	if err != nil {
		return cmp.Or(err, release())
	}
	work, cancel := signal.NotifyContext(ctx, os.Interrupt)
	c := startCrew(work, p, shards, devices, keep)

	// The bar counts the steps of all members. The crew works on by itself, and the bar follows.
	steps, shown := int64(each)*int64(c.members), int64(0)
	_, err = lifecycle.Run(ctx, lifecycle.Job{
		Label: fmt.Sprintf("%s × %s", cmp.Or(p.Name, "scenario"), display.Count(int64(c.members))), Steps: steps, Device: devices[0].Name(),
		Advance: func(n int64) error {
			for shown += n; shown == steps || c.progress()*each < float64(shown); {
				select {
				case <-c.finished:
					if work.Err() != nil { // An interrupt is for lifecycle.Run to report.
						return nil
					}
					return c.err
				case <-time.After(5 * time.Millisecond):
				}
			}
			return nil
		},
	})
	cancel()
	if <-c.finished; c.err != nil {
		err = cmp.Or(err, ctx.Err())
		if !lifecycle.Stopped() {
			err = cmp.Or(err, c.err)
		}
	}
	return cmp.Or(err, release())
}

// steps returns about how many one member takes.
func (p *plan) steps(d *toolkit.Device) (float64, error) {
	first := p.member(0)
	step := cmp.Or(first.Aerosol.TimeStep, 10)
	if p.Flow != nil {
		sim, err := flow.New(d, *first.Flow)
		if err != nil {
			return 0, p.blame(0, err)
		}
		step = sim.Status().TimeStep
		if err := sim.Close(); err != nil {
			return 0, err
		}
	}
	return min(1e9, math.Ceil(p.End()/step)), nil
}

func checkContext(ctx context.Context) error {
	if ctx == nil {
		return errors.New("the context is nil; pass context.Background()")
	}
	return ctx.Err()
}

// orAll returns the devices given or, if there are none, those of the machine; release closes what it opened.
func orAll(devices []*toolkit.Device) (_ []*toolkit.Device, release func() error, err error) {
	var opened []*toolkit.Device
	release = sync.OnceValue(func() (err error) {
		for _, d := range opened {
			err = cmp.Or(err, d.Close())
		}
		return err
	})
	if slices.Contains(devices, nil) {
		return nil, nil, errors.New("a device is nil; open it with toolkit.Open, or give none")
	} else if len(devices) > 0 {
		return devices, release, nil
	}
	for i := range max(1, device.Count()) {
		d, err := toolkit.Open(fmt.Sprintf("cuda:%d", i), toolkit.OrCPU)
		if err != nil {
			return nil, nil, cmp.Or(err, release())
		}
		if opened = append(opened, d); d.Name() != "cpu" {
			devices = append(devices, d)
		}
	}
	if len(devices) == 0 { // Members never run on both kinds at once, since they would differ by rounding.
		devices = opened[:1]
	}
	return devices, release, nil
}
