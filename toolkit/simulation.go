package toolkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/handle"
	"github.com/motes/motes/internal/lifecycle"
	"github.com/motes/motes/kernels/aerosol"
)

// Simulation is a state that stays on a device, with its processes and what it has recorded.
// Its methods may be called from any goroutine, and take turns. A call that is refused changes
// nothing; a [Fault] during a step leaves the simulation [Faulted].
type Simulation struct {
	*Results
	guard    lifecycle.Guard
	stepping sync.Mutex // Held for a whole run, between whose batches the guard lets others read.
	config   Config
	engine   *engine
	program  *program
	graph    *device.Graph  // of a regular step, once there has been one
	carrier  handle.Carrier // the flow that moves it, if any
	recorder *recorder
	times    timetable
	tick     aerosol.Step
	transfer []float64 // on the host, from the last Apply that kept it
	stepped  bool      // since Upload or Resume

	steps, now atomic.Int64 // now is in nanoseconds
	recorded   int          // the time of the last record
	figure     atomic.Pointer[func() string]
}

// Status is the stage of a simulation's life.
type Status = lifecycle.State

// The statuses, and what each allows.
const (
	Active    = lifecycle.Active    // everything
	Faulted   = lifecycle.Faulted   // only Close: a step failed part-way
	Finalised = lifecycle.Finalised // reading and saving
	Closed    = lifecycle.Closed
)

// The errors of calls that the status does not allow, and of a run that Ctrl-C ended.
var (
	ErrFaulted   = lifecycle.ErrFaulted
	ErrFinalised = lifecycle.ErrFinalised
	ErrClosed    = lifecycle.ErrClosed
	ErrStopped   = lifecycle.ErrStopped
)

// Upload copies a state to the device, as a simulation at time 0 with the given processes and other settings.
func (d *Device) Upload(s *State, settings ...Setting) (*Simulation, error) {
	if s == nil || len(s.boxes) == 0 {
		return nil, errors.New("the state is nil or empty; build one with FromModes, FromScan or FromTables")
	}
	fresh := *s
	fresh.boxes, fresh.gas, fresh.origin = slices.Clone(s.boxes), slices.Clone(s.gas), nil
	for b, box := range s.boxes {
		fresh.boxes[b] = aerosol.Box{ID: box.ID, Temperature: box.Temperature, Pressure: box.Pressure, Volume: box.Volume, Shape: box.Shape}
	}
	for k, g := range s.gas {
		fresh.gas[k] = aerosol.Gas{Concentration: g.Concentration, Partitions: g.Partitions}
	}
	return d.start(&Checkpoint{State: &fresh, recorded: -1}, settings)
}

// Resume continues from a checkpoint, made on any device. With no settings it goes on exactly
// as the saved run would have. Settings make a branch: if any is a process, those given replace all the old ones.
func (d *Device) Resume(c *Checkpoint, settings ...Setting) (*Simulation, error) {
	if err := c.whole(); err != nil {
		return nil, err
	}
	return d.start(c, settings)
}

func (d *Device) start(c *Checkpoint, settings []Setting) (*Simulation, error) {
	config, err := c.Config.with(settings)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(settings, func(s Setting) bool { return s == AllowOtherCode }) {
		if err := config.Processes.keeps(c.Config.Processes); err != nil {
			return nil, err
		}
	}
	h := (*handle.Device)(d)
	s, err := startOn(h, c, config)
	if errors.Is(err, ErrUnsupportedProcess) && h.CPU("") != nil && d.Name() != "cpu" {
		h = h.CPU(err.Error())
		display.Note("Running on " + (*Device)(h).String())
		return startOn(h, c, config)
	}
	return s, err
}

func startOn(h *handle.Device, c *Checkpoint, config Config) (*Simulation, error) {
	q, provenance, err := handle.Queue(h)
	if err != nil {
		return nil, err
	}
	provenance.Seed = config.Seed
	s := &Simulation{times: newTimetable(config), recorded: c.recorded}
	if c.Results == nil {
		s.Results = newResults(provenance)
	} else {
		s.Results = c.snapshot(provenance)
	}
	s.refresh = s.Sync
	if err := s.load(q, c, config); err != nil {
		return nil, cmp.Or(err, q.Close(), s.close())
	}
	return s, nil
}

func (s *Simulation) load(q *device.Queue, c *Checkpoint, config Config) (err error) {
	state := *c.State
	if state.boxes, err = keyStreams(state.boxes, config.Streams); err != nil {
		return err
	}
	if err := state.adoptLaws(config.Processes); err != nil {
		return err
	}
	state.origin = byBox(state.origins())
	s.steps.Store(int64(c.clock.Step))
	s.now.Store(int64(c.clock.Nanoseconds))
	if s.engine, err = newEngine(q, &state, c.clock, config.Seed); err != nil {
		return err
	}
	purpose := forResume
	if c.Results == nil {
		purpose = forUpload
	}
	if s.program, err = s.engine.compile(config.Processes, inSeconds(s.times.step), config.Resampling, purpose); err != nil {
		return err
	}
	if s.config, err = config.clone(); err != nil {
		return err
	}
	if s.recorder, err = newRecorder(s.engine, s.config.Record, s.Results, math.MaxInt); err != nil {
		return err
	}
	// A state that no simulation has held, even one put into a checkpoint, has blank ledgers.
	if s.tick = s.engine.step(0); !slices.ContainsFunc(state.gas, func(g aerosol.Gas) bool { return g.Baseline != 0 || g.Source != 0 || g.Received != 0 }) {
		device.Launch(q, aerosol.OpenLedgers, &s.tick, s.engine.boxes(), state.slots)
	}
	if now := c.clock.Nanoseconds; now == s.recorded && (s.times.due(now) || !s.times.scheduled) {
		err = s.recorder.begin(s.Time())
	} else if s.times.due(now) {
		err = s.record()
	}
	return cmp.Or(err, q.Sync())
}

func keyStreams(boxes []aerosol.Box, streams []int64) ([]aerosol.Box, error) {
	if len(streams) > 0 && len(streams) != len(boxes) {
		return nil, fmt.Errorf("streams has %d keys, want one for each of the %d boxes", len(streams), len(boxes))
	}
	boxes = slices.Clone(boxes)
	for b := range boxes {
		if boxes[b].Stream = boxes[b].ID; len(streams) > 0 {
			boxes[b].Stream = int(streams[b])
		}
		if err := idRule.check("streams", float64(boxes[b].Stream)); err != nil {
			return nil, err
		}
	}
	return boxes, nil
}

// Time returns the simulated seconds so far.
func (s *Simulation) Time() float64 { return inSeconds(int(s.now.Load())) }

// Status returns the stage of the simulation's life.
func (s *Simulation) Status() Status { return s.guard.State() }

// Memory returns the bytes that the simulation holds on its device.
func (s *Simulation) Memory() int64 { return s.engine.q.Allocated() }

// Stopped reports whether a notebook's Stop, or Ctrl-C, has cut a run short in this cell or program.
func Stopped() bool { return lifecycle.Stopped() }

// Step queues n steps and returns without waiting for them. A fault among them shows at the next [Simulation.Sync].
func (s *Simulation) Step(n int) error {
	s.stepping.Lock()
	defer s.stepping.Unlock()
	return s.guard.Write(func() error {
		if limit := (secondsRule.high - s.Time()) / inSeconds(s.times.step); n < 0 || float64(n) > limit {
			return lifecycle.Rejected(rule{high: math.Floor(limit)}.check("steps", float64(n)))
		}
		return s.advance(int64(n), math.MaxInt)
	})
}

// advance queues n steps, or as many as reach the end.
func (s *Simulation) advance(n int64, end int) error {
	for now := int(s.now.Load()); n > 0 && now < end; n-- {
		s.transfer, s.stepped = nil, true
		next := min(s.times.next(now), end)
		if s.carrier != nil {
			if err := s.carrier.Carry(now, next-now); err != nil {
				return err
			}
		}
		if next-now != s.times.step {
			s.queueStep(next - now)
		} else if err := s.replay(); err != nil {
			return err
		}
		now = next
		s.now.Store(int64(now))
		s.steps.Add(1)
		if s.times.due(now) {
			if err := s.record(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Simulation) queueStep(nanoseconds int) {
	s.program.run(nanoseconds)
	s.tick.Nanoseconds = nanoseconds
	device.Launch(s.engine.q, aerosol.Tick, &s.tick, 1, 1)
}

func (s *Simulation) replay() (err error) {
	if s.graph == nil {
		if s.graph, err = s.engine.q.Record(func() { s.queueStep(s.times.step) }); err != nil {
			return err
		}
	}
	s.graph.Launch()
	return nil
}

// record takes the diagnostics of this moment, once.
func (s *Simulation) record() error {
	now := int(s.now.Load())
	if now == s.recorded || now == s.times.meant(s.recorded) {
		return nil
	}
	if s.recorder.full() {
		if err := s.sync(); err != nil {
			return err
		}
	}
	s.recorder.take(inSeconds(now))
	s.recorded = now
	return nil
}

// Sync waits for the steps queued so far, and returns the first [Fault] among them.
func (s *Simulation) Sync() error { return s.guard.Read(s.sync) }

func (s *Simulation) sync() error {
	if err := s.engine.sync(); err != nil {
		return lifecycle.Fatal(err)
	}
	return lifecycle.Fatal(s.recorder.flush())
}

// Run steps through that many more seconds, with a progress bar. It always ends on a whole step and
// keeps the work done: with ctx's error if ctx ends, [ErrStopped] after Ctrl-C, and no error after
// a notebook's Stop, so that the rest of the cell can save it. [Simulation.Time] says how far it got.
func (s *Simulation) Run(ctx context.Context, seconds float64) error {
	s.stepping.Lock()
	defer s.stepping.Unlock()
	now := int(s.now.Load())
	limit := secondsRule
	limit.high -= inSeconds(now)
	if err := limit.check("the length of the run", seconds); err != nil {
		return err
	}
	if err := s.guard.Write(s.recordBound); err != nil {
		return err
	}
	end := now + nanoseconds(seconds)
	job := lifecycle.Job{
		Label: fmt.Sprintf("%g s of aerosol", seconds), Steps: s.times.count(now, end),
		Work: float64(len(s.engine.state.Number)), Unit: "slot-steps", Device: s.engine.q.Device().Name(),
		Advance: func(n int64) error {
			return s.guard.Write(func() error {
				if err := s.advance(n, end); err != nil {
					return err
				}
				return s.engine.sync()
			})
		},
	}
	if figure := s.figure.Load(); figure != nil && *figure != nil {
		job.Figure = func() (string, error) { return (*figure)(), nil }
	}
	_, err := lifecycle.Run(ctx, job)
	if s.Status() == Active {
		err = cmp.Or(err, s.guard.Write(s.recordBound))
	}
	return err
}

// recordBound takes the start or the end of a run, if there are no times to record at or it is meant as one.
func (s *Simulation) recordBound() error {
	if now := int(s.now.Load()); s.times.scheduled && s.times.meant(now) == now {
		return nil
	}
	return s.record()
}

// Watch has Run show a figure under its progress bar, in a notebook.
// The function returns HTML, and may read the simulation.
func (s *Simulation) Watch(figure func() string) { s.figure.Store(&figure) }

// Finalise waits for the simulation and ends its stepping for good. It can still be read and saved.
func (s *Simulation) Finalise() error { return cmp.Or(s.Sync(), s.guard.Finalise()) }

// Close frees all that the simulation holds, in any status. It can be repeated.
func (s *Simulation) Close() error {
	return s.guard.Close(func() error { return cmp.Or(s.engine.q.Close(), s.close()) })
}
