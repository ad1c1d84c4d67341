package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/handle"
	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/internal/lifecycle"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/lattice"
	"github.com/motes/motes/toolkit"
)

// ErrUnstable is the error of a flow that blew up. The simulation is then faulted.
var ErrUnstable = errors.New("the flow blew up")

// Simulation is a flow on a device. It is safe for concurrent use.
type Simulation struct {
	guard  lifecycle.Guard
	queue  *device.Queue
	engine lbm.Engine
	figure atomic.Pointer[func() string]

	published sync.Mutex // Held to change the record, so that Status need not wait for a step.
	record
}

// New starts a flow at the configuration's Velocity. Close it to free the device's memory.
func New(d *toolkit.Device, c Config) (*Simulation, error) {
	set, err := c.resolve()
	if err != nil {
		return nil, err
	}
	if set.fastest > 0.125 {
		display.Note(fmt.Sprintf("flow: a speed of %.3g cells a step is set. Compressibility errors grow as its square; under 0.1 is usual.", set.fastest))
	}
	return start(d, newRecord(set), func(e lbm.Engine) error {
		e.Fill(lattice.Moments{Sum: set.mesh.RestSum(), UX: c.Velocity.X / set.unit(speed), UY: c.Velocity.Y / set.unit(speed)})
		return nil
	})
}

func start(d *toolkit.Device, r record, load func(lbm.Engine) error) (*Simulation, error) {
	s := &Simulation{record: r}
	var err error
	if s.queue, s.provenance, err = handle.Queue((*handle.Device)(d)); err != nil {
		return nil, fmt.Errorf("flow: %w", err)
	}
	if s.engine, err = lbm.Start(s.queue, s.mesh); err == nil {
		err = errors.Join(s.spinBodies(), load(s.engine), s.queue.Sync())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("flow: %w", err), s.Close())
	}
	return s, nil
}

// Close frees the simulation's memory. It can be repeated.
func (s *Simulation) Close() error {
	return s.guard.Close(func() error {
		s.engine = nil
		return errors.Join(s.queue.Close(), s.forces.Close(), s.readings.Close())
	})
}

// Step takes n steps and waits for them, with no display.
func (s *Simulation) Step(n int) error {
	if n < 0 {
		return fmt.Errorf("flow: %d steps, want 0 or more", n)
	}
	return s.guard.Write(func() error {
		recorded := make(chan error, 1) // One batch is recorded while the device takes the next.
		recorded <- nil
		for step, end := s.step, s.step+int64(n); step < end; {
			batch := min(int(end-step), s.engine.Batch())
			terms, err := s.engine.Advance(step, batch)
			if blowUp, ok := errors.AsType[*lbm.BlowUp](err); ok {
				err = s.explain(blowUp)
			}
			if err = errors.Join(<-recorded, err); err != nil {
				return fmt.Errorf("flow: %w", err)
			}
			record := func() {
				s.published.Lock()
				defer s.published.Unlock()
				recorded <- s.publish(terms, batch)
			}
			if step += int64(batch); step < end {
				go record()
			} else {
				record()
			}
		}
		return <-recorded
	})
}

// Run advances by a duration in the configuration's units, to the nearest step, showing
// progress. If ctx ends or the user presses Stop, it leaves the flow at a whole step.
func (s *Simulation) Run(ctx context.Context, duration float64) error {
	job := lifecycle.Job{Label: "flow", Unit: "cell updates", Advance: func(n int64) error { return s.Step(int(n)) }}
	if figure := s.figure.Load(); figure != nil && *figure != nil {
		job.Figure = func() (string, error) { return (*figure)(), nil }
	}
	err := s.guard.Write(func() error {
		steps := math.Round(duration / s.dt)
		if duration != 0 && !(steps >= 1 && steps < 1<<53) {
			return rejected(fmt.Errorf("a duration of %g, want a finite one of at least a step (%g)", duration, s.dt))
		}
		job.Steps, job.Work, job.Device = int64(steps), s.mesh.Updates(), s.queue.Device().Name()
		return nil
	})
	if err == nil {
		_, err = lifecycle.Run(ctx, job)
	}
	return err
}

// Watch makes Run redraw the HTML that figure returns, such as a plot's, under its progress bar.
func (s *Simulation) Watch(figure func() string) { s.figure.Store(&figure) }

func (s *setup) explain(b *lbm.BlowUp) error {
	when := fmt.Sprintf("at step %d", b.Step)
	if b.Step > b.Sound+1 {
		when = fmt.Sprintf("between steps %d and %d", b.Sound, b.Step)
	}
	return fmt.Errorf("%w %s, in %d cells round (%.4g, %.4g); %s", ErrUnstable, when, b.Cells, b.At.X*s.dx, b.At.Y*s.dx, s.remedy())
}

// remedy says what to change after a blow-up, leaving out what is already in use.
func (s *setup) remedy() string {
	tau, slower := s.mesh.Physics.Tau, "lower the speeds, pressures and force"
	if s.CellSize > 0 {
		slower = "lower lattice_speed"
	}
	switch {
	case tau > 1.5:
		if s.CellSize == 0 || s.Tau > 0 {
			slower += ", and the viscosity (tau - 1/2)/3 with it"
		}
		return fmt.Sprintf("tau = %.3g is large, so viscous pressure compresses the fluid; %s, until tau is 1 or less", tau, slower)
	case tau >= 0.55:
		return slower
	}
	use := ""
	if s.Collision != MRT {
		use = "collision mrt, "
	}
	if s.Smagorinsky < 0.15 {
		use += "smagorinsky 0.15, "
	}
	return fmt.Sprintf("tau is only %.2g above 1/2, so use %ssmaller cells or a lower Reynolds number", tau-0.5, use)
}

// SetSpin sets a circle's spin from the next step on, in radians per unit time, anticlockwise.
func (s *Simulation) SetSpin(body string, spin float64) error {
	return s.guard.Write(func() error {
		next := *s.setup
		next.Bodies = slices.Clone(s.Bodies)
		i := slices.Index(s.bodyNames(), body)
		if next.need(i >= 0, "there is no body %q; the bodies are %q", body, s.bodyNames()); i >= 0 {
			next.Bodies[i].Spin = spin
			next.spin(next.Bodies[i])
		}
		if next.err != nil {
			return rejected(next.err)
		}
		s.adopt(&next)
		return s.spinBodies()
	})
}

func (s *Simulation) adopt(next *setup) {
	s.published.Lock()
	defer s.published.Unlock()
	s.setup = next
}

func (s *Simulation) spinBodies() error {
	spins := make([]float64, len(s.Bodies))
	for i, b := range s.Bodies {
		spins[i] = b.Spin * s.dt
	}
	return s.engine.Spin(spins)
}

// adjustable lists the keys that [Simulation.Reconfigure] may change, besides spins.
var adjustable = []string{"collision", "magic", "rates", "smagorinsky", "reynolds", "viscosity", "tau", "force", "block_size", "one_step", "record_every"}

// Reconfigure changes the collision, viscosity, force, spins, block size or recording
// of a live flow, and keeps its time step. It refuses any other change, and then leaves the flow as it was.
func (s *Simulation) Reconfigure(c Config) error {
	if c.CellSize > 0 {
		c.LatticeSpeed = cmp.Or(c.LatticeSpeed, s.Config().LatticeSpeed)
	}
	next, err := c.resolve()
	if err != nil {
		return err
	}
	return s.guard.Write(func() error {
		old := s.config()
		for i := range min(len(old.Bodies), len(next.Bodies)) {
			old.Bodies[i].Spin = next.Bodies[i].Spin
		}
		for f, was := range reflect.ValueOf(old).Fields() {
			now := reflect.ValueOf(next.Config).FieldByIndex(f.Index)
			if !slices.Contains(adjustable, table.Name(f)) && !reflect.DeepEqual(was.Interface(), now.Interface()) {
				return rejected(fmt.Errorf("%s cannot change from %v to %v in a live simulation; start a new one", table.Name(f), was, now))
			}
		}
		s.adopt(next)
		return errors.Join(s.engine.Tune(next.mesh.Physics), s.spinBodies())
	})
}

// Status is where a simulation stands.
type Status struct {
	State     toolkit.Status
	Device    string
	Step      int64
	Time      float64 // In the configuration's units.
	TimeStep  float64
	Tau       float64
	Collision Collision // The operator in use.
	Updates   float64   // Cell updates in a step, over all levels.
	Bytes     int64     // Of the device's memory.

	Forces   map[string]Force   // By body, during the last step.
	Readings map[string]Reading // By sensor, after it.
}

// Status can be called in any state. It moves no data, so a controller can call it often.
func (s *Simulation) Status() Status {
	s.published.Lock()
	defer s.published.Unlock()
	status := s.status()
	status.State, status.Bytes = s.guard.State(), s.queue.Allocated()
	return status
}

// Table summarises the simulation for display.
func (s *Simulation) Table() arrow.Record {
	status := s.Status()
	return summary(status.State.String(), status, s.Config())
}

func summary(state string, t Status, c Config) arrow.Record {
	return table.New(
		table.String("item", []string{"state", "device", "cells", "cell updates a step", "collision", "tau", "step", "time"}),
		table.String("value", []string{
			state, t.Device, fmt.Sprintf("%d x %d", c.NX, c.NY), display.Count(int64(t.Updates)),
			string(t.Collision), fmt.Sprintf("%.6g", t.Tau), display.Count(t.Step), fmt.Sprintf("%.6g", t.Time),
		}))
}

// rejected marks the error of a call that has changed nothing.
func rejected(err error) error { return lifecycle.Rejected(fmt.Errorf("flow: %w", err)) }

// read returns what get finds while the simulation is sound and still.
func read[T any](s *Simulation, get func() (T, error)) (result T, err error) {
	err = s.guard.Read(func() error {
		result, err = get()
		return err
	})
	return result, err
}

// Config returns the configuration as it is now, with its defaults filled in. A Collision
// that was left out stays so, to be chosen again; [Status] has the one in use.
func (s *Simulation) Config() Config {
	s.published.Lock()
	defer s.published.Unlock()
	return s.config()
}

// config returns a copy that shares nothing.
func (s *setup) config() Config {
	c := s.Config
	_ = tidy(reflect.ValueOf(&c).Elem(), "", "") // It is known to be valid.
	if s.anyCollision {
		c.Collision = ""
	}
	return c
}
