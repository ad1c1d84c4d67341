package toolkit

import (
	"fmt"
	"slices"

	"github.com/motes/motes/internal/handle"
	"github.com/motes/motes/internal/hook"
	"github.com/motes/motes/kernels/aerosol"
)

func init() {
	handle.Aerosols = handle.Coupling[*State, *Simulation, *Checkpoint]{
		Arrays: (*State).arrays, Spread: (*State).spread, Attach: (*Simulation).attach, Hold: (*Simulation).hold,
		Encode: (*Checkpoint).file, Decode: decodeCheckpoint,
	}
}

func (s *State) arrays() aerosol.State {
	return aerosol.State{Particles: s.particles, Slots: s.slots, Species: s.species.kernel(), Boxes: s.boxes, Gas: s.gas}
}

func (s *State) spread(volumes []float64, empty bool) (*State, error) {
	all, err := newState(s.species, len(volumes), s.slots)
	if err != nil {
		return nil, err
	}
	if empty {
		air := *s
		air.particles, air.gas = newParticles(s.slots, len(s.species)), slices.Clone(s.gas)
		for k := range air.gas {
			air.gas[k].Concentration = 0
		}
		s = &air
	}
	for b, volume := range volumes {
		all.copyBox(b, s, 0)
		all.boxes[b].ID, all.boxes[b].Volume = b, volume
	}
	return all, nil
}

func (s *Simulation) attach(c handle.Carrier) error {
	e, room := s.engine, 0
	for _, process := range s.config.Processes {
		each, err := unwrap(process).expand(e.layout)
		if err != nil {
			return err
		}
		if what := unCarried(each, e.layout.species); what != "" {
			return fmt.Errorf("%w: %s has %s, but a flow carries no heat and its boxes keep their volumes; leave that out",
				ErrUnsupportedCapability, process.kind(), what)
		}
		room += slotsFilled(each, e.state.Slots)
	}
	if s.config.Resampling.MinScale < 1 {
		return fmt.Errorf("%w: resampling has min_scale = %g, but a flow's boxes keep their volumes; leave that out",
			ErrUnsupportedCapability, s.config.Resampling.MinScale)
	}
	longest, err := c.Start(handle.Resident{
		Queue: e.q, State: e.state, Species: e.layout.kernelSpecies(), Resampling: s.program.resampling, Room: min(room, e.state.Slots/2),
	})
	if err == nil {
		s.carrier, s.config.TimeStep = c, min(s.config.TimeStep, longest)
		s.times = newTimetable(s.config)
	}
	return err
}

// unCarried names a parameter of a process by which a box would gather heat or change its volume.
func unCarried(each []Process, species speciesList) string {
	for _, p := range each {
		switch p := p.(type) {
		case Condensation:
			if p.Heating || p.Updraft != 0 {
				return "heating or an updraft"
			}
		case Forcing:
			if set, _ := p.columns(species); slices.ContainsFunc(set, func(t target) bool { return t.stage == StageVolume }) {
				return "a volume"
			}
		}
	}
	return ""
}

// slotsFilled returns the most slots that a process fills in a step, where that is known ahead.
func slotsFilled(each []Process, capacity int) (most int) {
	for _, p := range each {
		switch p := p.(type) {
		case Nucleation:
			most = max(most, p.Slots)
		case Own:
			if p.Role == hook.Nucleation {
				most = max(most, p.Nucleation.Slots, 1)
			}
		case Emission:
			most = max(most, p.slots(capacity))
		}
	}
	return most
}
