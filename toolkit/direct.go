package toolkit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/lifecycle"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
)

// Apply runs the processes once, for that many seconds, in the order of their stages, and waits.
// It leaves the clock and the scheduled processes alone. If any box refuses, nothing changes.
func (s *Simulation) Apply(seconds float64, processes ...Process) error {
	if err := cmp.Or(secondsRule.check("the step", seconds), Processes(processes).check()); err != nil {
		return err
	}
	if seconds > 0 && nanoseconds(seconds) == 0 {
		return fmt.Errorf("the step = %g s, want 0, or 1e-9 or more", seconds)
	}
	return s.direct(nanoseconds(seconds), func() (*program, error) {
		return s.engine.compile(processes, seconds, s.config.Resampling, forCall)
	})
}

// Activate puts particles, in a table like [State.Particles], into the lowest free slots of their boxes,
// in the order given. It does not resample: if any box has too few, nothing changes.
func (s *Simulation) Activate(particles arrow.Record) error {
	return s.direct(1e9, func() (*program, error) { // One second, since emission takes numbers as rates.
		added, rows, err := s.engine.layout.readParticles(particles)
		for i := 0; i < len(added.Number) && err == nil; i++ {
			if added.Number[i] == 0 {
				err = errors.New("a row has number_m3 = 0, want active particles only; drop the free slots' rows")
			}
		}
		if err != nil {
			return nil, fmt.Errorf("particles: %w", err)
		}
		p := &program{Arena: device.Arena{Queue: s.engine.q}, engine: s.engine, layout: s.engine.layout}
		p.emit(added, rows)
		return p, p.finish()
	})
}

// direct runs a program once, and undoes it if a box refuses.
func (s *Simulation) direct(nanoseconds int, compile func() (*program, error)) error {
	return s.guard.Write(func() error {
		e := s.engine
		if err := e.sync(); err != nil {
			return err
		}
		floats, ints := len(e.floats), len(e.ints)
		p, err := compile()
		if s.graph != nil && (len(e.floats) != floats || len(e.ints) != ints) { // It points into the old scratch.
			s.graph.Close()
			s.graph = nil
		}
		if err != nil {
			return cmp.Or(e.q.Sync(), lifecycle.Rejected(err))
		}
		defer p.Free()
		if nanoseconds == 0 {
			return nil
		}
		if p.mayFault {
			if err := e.keep(); err != nil {
				return lifecycle.Rejected(err)
			}
		}
		p.run(nanoseconds)
		err = e.sync()
		if fault := (*Fault)(nil); errors.As(err, &fault) {
			return cmp.Or(e.restore(), lifecycle.Rejected(err))
		}
		if err == nil && p.transfer != nil {
			s.transfer = make([]float64, len(p.transfer))
			err = device.Download(e.q, s.transfer, p.transfer)
		}
		return err
	})
}

// Transfer returns the mass that one particle of each slot gained in the last step of a
// [Condensation] with KeepTransfer: box, and transfer_NAME_kg for each species.
func (s *Simulation) Transfer() (t arrow.Record, err error) {
	err = s.guard.Read(func() error {
		if err := s.sync(); err != nil {
			return err
		}
		layout, change := s.engine.layout, s.transfer
		if change == nil && s.program.transfer == nil {
			return errors.New("no transfer was kept; set KeepTransfer in Condensation")
		}
		if change == nil && !s.stepped {
			return errors.New("no step has run since Upload or Resume, and a checkpoint keeps no transfer; take a step first")
		}
		if change == nil {
			change = make([]float64, len(s.program.transfer))
			err = device.Download(s.engine.q, change, s.program.transfer)
		}
		all, n := []table.Column{layout.boxColumn(layout.slots)}, len(s.engine.state.Number)
		for i, name := range layout.species.names() {
			all = append(all, table.Float64("transfer_"+name+"_kg", "kg", change[i*n:(i+1)*n]))
		}
		t = table.New(all...)
		return err
	})
	return t, err
}

// Measure returns the diagnostics of this moment, on the record's bins and supersaturations. It records nothing.
func (s *Simulation) Measure(record Record) (*Results, error) {
	if err := record.check(); err != nil {
		return nil, err
	}
	results := newResults(s.provenance)
	err := s.guard.Read(func() error {
		if err := s.sync(); err != nil {
			return err
		}
		r, err := newRecorder(s.engine, record, results, 1)
		if err != nil {
			return err
		}
		defer r.Free()
		r.take(s.Time())
		return r.flush()
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// randomStages are the stages that draw random numbers, by stream.
var randomStages = [aerosol.Streams]Stage{StageCoagulation, StageWallLoss, StageNucleation}

// ResetStreams starts a stage's random numbers afresh, in the given boxes or else in all.
// [State.Streams] shows how far they have got.
func (s *Simulation) ResetStreams(stage Stage, ids ...int64) error {
	return s.guard.Write(func() error {
		stream := -1
		for i, candidate := range randomStages {
			if candidate == stage {
				stream = i
			}
		}
		if stream < 0 {
			return lifecycle.Rejected(fmt.Errorf("stage = %v, want one that draws random numbers: %v", stage, randomStages))
		}
		e, index := s.engine, s.engine.layout.boxIndex()
		boxes := make([]aerosol.Box, e.boxes())
		if err := device.Download(e.q, boxes, e.state.Boxes); err != nil {
			return err
		}
		for b := 0; b < len(boxes) && len(ids) == 0; b++ {
			boxes[b].Draws[stream] = 0
		}
		for _, id := range ids {
			b, err := index.find(float64(id))
			if err != nil {
				return lifecycle.Rejected(err)
			}
			boxes[b].Draws[stream] = 0
		}
		return device.Upload(e.q, e.state.Boxes, boxes)
	})
}
