package toolkit

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/hook"
	"github.com/motes/motes/kernels/aerosol"
)

// law is a vapour pressure of the user's own. Every process and table that needs the species' reads it.
type law struct {
	Own
	species  int
	culprit  *culprit
	pressure func(temperature float64) float64
}

// findLaws returns the vapour pressures among the processes, with no functions yet.
func (s *State) findLaws(processes Processes) (laws []law, err error) {
	for _, p := range processes {
		o, _ := asOwn(p)
		if o.Role != hook.VapourPressure || len(o.Species) != 1 {
			continue
		}
		species, err := s.species.index(o.Species[0])
		if err == nil && slices.ContainsFunc(laws, func(l law) bool { return l.species == species }) {
			err = fmt.Errorf("%s has two vapour pressures, want one", o.Species[0])
		}
		if err != nil {
			return nil, fmt.Errorf("own: %w", err)
		}
		laws = append(laws, law{Own: o, species: species, culprit: &culprit{title: o.title()}})
	}
	return laws, nil
}

// adoptLaws gives the state the vapour pressures among the processes, in place of any that it had.
func (s *State) adoptLaws(processes Processes) (err error) {
	s.laws, err = s.findLaws(processes)
	for i, l := range s.laws {
		if err := l.check(); err != nil {
			return fmt.Errorf("own: %w", err)
		}
		s.laws[i].pressure = l.culprit.guard(l.Code.Value()).(func(float64) float64)
		for _, box := range s.boxes {
			if valid, pressure := (rule{high: huge, unit: "Pa"}), s.laws[i].pressure(box.Temperature); !valid.allows(pressure) {
				name := fmt.Sprintf("own: box %d: your %s at %g K", box.ID, l.title(), box.Temperature)
				return cmp.Or(l.culprit.panicked(), valid.check(name, pressure))
			}
		}
	}
	return err
}

// recallLaws stands in for the functions that a checkpoint cannot keep, with the values in its table of gas.
func (s *State) recallLaws(processes Processes, gas arrow.Record) (err error) {
	if s.laws, err = s.findLaws(processes); len(s.laws) == 0 {
		return err
	}
	rows, err := readRows[gasRow](gas, len(s.gas))
	for i := 0; i < len(s.laws) && err == nil; i++ {
		saved := map[float64]float64{}
		for b, box := range s.boxes {
			saved[box.Temperature] = rows[b*len(s.species)+s.laws[i].species].Saturated
		}
		s.laws[i].pressure = func(temperature float64) float64 { return saved[temperature] }
	}
	return err
}

// kernelSpecies returns the species with their laws.
func (s *State) kernelSpecies() []aerosol.Species {
	species, laws := s.species.kernel(), s.laws
	for i, l := range laws {
		species[l.species].Law, species[l.species].VapourPressure = i+1, 0
	}
	for i := 0; i < len(species) && len(laws) > 0; i++ {
		species[i].Laws = func(law int, temperature float64) float64 { return laws[law-1].pressure(temperature) }
	}
	return species
}

// withLaws returns the hooks, and the laws too if the kernel needs the vapour pressure of a species that has one.
func (s *State) withLaws(hooks hook.Set, needs func(species int) bool) hook.Set {
	if !slices.ContainsFunc(s.laws, func(l law) bool { return needs(l.species) }) {
		return hooks
	}
	all, name := hook.Set{}, reflect.TypeFor[aerosol.PressureHook]().Name()
	maps.Copy(all, hooks)
	for _, l := range s.laws {
		all[name] = append(all[name], l.Code)
	}
	return all
}
