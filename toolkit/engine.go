package toolkit

import (
	"cmp"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/aerosol"
)

// engine is a state on a device.
type engine struct {
	q      *device.Queue
	layout *State // on the host: the species, slots and boxes as uploaded, without particles
	state  aerosol.State
	first  []aerosol.Fault

	floats []float64 // scratch, which every kernel may overwrite
	ints   []int
	backup aerosol.State // made by the first direct call that can fail part-way

	refusals []error    // by box, from a Custom process
	culprits []*culprit // the user's functions, in the order of their causes of fault
}

func putParticles(a device.Allocator, p aerosol.Particles) aerosol.Particles {
	return aerosol.Particles{Number: device.Put(a, p.Number), Charge: device.Put(a, p.Charge), Mass: device.Put(a, p.Mass), Stride: p.Stride}
}

func allocLike(a device.Allocator, p aerosol.Particles) aerosol.Particles {
	n := len(p.Number)
	return aerosol.Particles{Number: device.Make[float64](a, n), Charge: device.Make[float64](a, n), Mass: device.Make[float64](a, len(p.Mass)), Stride: n}
}

func copyParticles(q *device.Queue, to, from aerosol.Particles) {
	device.Copy(q, to.Number, from.Number)
	device.Copy(q, to.Charge, from.Charge)
	device.Copy(q, to.Mass, from.Mass)
}

func newEngine(q *device.Queue, s *State, clock aerosol.Clock, seed uint64) (*engine, error) {
	a := &device.Arena{Queue: q}
	e := &engine{q: q, layout: &State{species: s.species, slots: s.slots, boxes: s.boxes, gas: s.gas, laws: s.laws, origin: s.origin}}
	for _, l := range s.laws {
		e.culprits = append(e.culprits, l.culprit)
	}
	e.state = aerosol.State{
		Particles: putParticles(a, s.particles), Slots: s.slots, Species: device.Put(a, s.kernelSpecies()),
		Boxes: device.Put(a, s.boxes), Gas: device.Put(a, s.gas), Clock: device.Put(a, []aerosol.Clock{clock}), Seed: seed,
	}
	e.first = device.Make[aerosol.Fault](a, 1)
	return e, a.Err
}

func (e *engine) boxes() int { return len(e.state.Boxes) }

func (e *engine) step(nanoseconds int) aerosol.Step {
	return aerosol.Step{State: e.state, Nanoseconds: nanoseconds, Floats: e.floats, Ints: e.ints}
}

// forSlots picks the version of a kernel that suits the state's boxes.
func forSlots[K any](e *engine, narrow, wide K) K {
	if e.layout.slots <= aerosol.NarrowSlots {
		return narrow
	}
	return wide
}

// forWidth picks the one of a kernel's three widths that holds the state's species.
func forWidth[K any](e *engine, three, eight, all K) K {
	switch n := len(e.layout.species); {
	case n <= 3:
		return three
	case n <= 8:
		return eight
	}
	return all
}

// reserve makes the scratch at least as large as a program needs.
func (e *engine) reserve(need aerosol.Need) error {
	return cmp.Or(grow(e.q, &e.floats, need.Floats), grow(e.q, &e.ints, need.Ints))
}

func grow[T any](q *device.Queue, s *[]T, n int) error {
	if n <= len(*s) {
		return nil
	}
	larger, err := device.Alloc[T](q, n)
	if err == nil {
		if *s != nil {
			device.Free(q, *s)
		}
		*s = larger
	}
	return err
}

func (e *engine) download() (*State, error) {
	s, err := *e.layout, checkRoom(e.layout.species, e.boxes(), e.state.Slots)
	s.particles = aerosol.Particles{
		Number: fetch(e.q, e.state.Number, &err), Charge: fetch(e.q, e.state.Charge, &err), Mass: fetch(e.q, e.state.Mass, &err), Stride: e.state.Stride,
	}
	s.boxes, s.gas = fetch(e.q, e.state.Boxes, &err), fetch(e.q, e.state.Gas, &err)
	return &s, err
}

// fetch returns a copy on the host, unless there has been an error already.
func fetch[T any](q *device.Queue, from []T, err *error) (host []T) {
	if *err == nil && len(from) > 0 {
		host, *err = device.Fetch(q, from)
	}
	return host
}

// sync waits for the device, and returns its failure or the first box's *Fault.
func (e *engine) sync() error {
	device.Launch(e.q, aerosol.FirstFault, &aerosol.FaultArgs{Boxes: e.state.Boxes, First: e.first}, 1, min(e.boxes(), 4096))
	var first [1]aerosol.Fault
	if err := device.Download(e.q, first[:], e.first); err != nil || first[0].Cause == aerosol.NoFault {
		return err
	}
	return e.explain(first[0])
}

// keep copies the state aside, for restore.
func (e *engine) keep() error {
	if e.backup.Boxes == nil {
		a := &device.Arena{Queue: e.q}
		backup := aerosol.State{Particles: allocLike(a, e.state.Particles), Boxes: device.Make[aerosol.Box](a, e.boxes()), Gas: device.Make[aerosol.Gas](a, len(e.state.Gas))}
		if a.Err != nil {
			a.Free()
			return a.Err
		}
		e.backup = backup
	}
	e.copyState(&e.backup, &e.state)
	return nil
}

func (e *engine) restore() error {
	e.copyState(&e.state, &e.backup)
	return e.q.Sync()
}

func (e *engine) copyState(to, from *aerosol.State) {
	copyParticles(e.q, to.Particles, from.Particles)
	device.Copy(e.q, to.Boxes, from.Boxes)
	device.Copy(e.q, to.Gas, from.Gas)
}
