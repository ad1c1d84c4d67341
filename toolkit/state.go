package toolkit

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/formulas"
)

// State is boxes of particles and gas on the host, seen as Arrow tables. It is always valid,
// and never changes. Every box has the same species and the same number of slots. An active
// slot stands for number_m3 identical particles per m³; a free one is all zeros.
type State struct {
	species   speciesList
	slots     int // in each box
	particles aerosol.Particles
	boxes     []aerosol.Box
	gas       []aerosol.Gas // by box, then species

	// Of the simulation that it came from.
	laws   []law
	origin map[int]originRow // by ID, for boxes of agglomerates
}

// MaxSlots is the most slots that a box may have.
const MaxSlots = 1 << 28

// checkRoom returns ErrOutOfMemory if the host cannot hold such a state.
func checkRoom(species speciesList, boxes, slots int) error {
	free := device.HostFree()
	need := float64(boxes) * (8*float64(slots)*float64(len(species)+2) + 200 + 64*float64(len(species)))
	if free > 0 && need > float64(free) {
		return fmt.Errorf("%w: %d boxes of %d slots need %.3g GiB, and the host has %s free; use fewer",
			ErrOutOfMemory, boxes, slots, need/(1<<30), display.Bytes(free))
	}
	return nil
}

// newState returns a state of free slots.
func newState(species speciesList, boxes, slots int) (*State, error) {
	if err := checkRoom(species, boxes, slots); err != nil {
		return nil, err
	}
	return &State{
		species: species, slots: slots, particles: newParticles(boxes*slots, len(species)),
		boxes: make([]aerosol.Box, boxes), gas: make([]aerosol.Gas, boxes*len(species)),
	}, nil
}

func newParticles(n, species int) aerosol.Particles {
	return aerosol.Particles{Number: make([]float64, n), Charge: make([]float64, n), Mass: make([]float64, n*species), Stride: n}
}

// columns returns number, charge and each species' mass.
func columns(p aerosol.Particles, species int) [][]float64 {
	all := [][]float64{p.Number, p.Charge}
	for s := range species {
		all = append(all, p.Mass[s*p.Stride:][:len(p.Number)])
	}
	return all
}

func massColumn(species string) string { return "mass_" + species + "_kg" }

// boxColumn repeats each box's ID n times.
func (s *State) boxColumn(n int) table.Column {
	ids := make([]int64, len(s.boxes)*n)
	for b, box := range s.boxes {
		for i := range n {
			ids[b*n+i] = int64(box.ID)
		}
	}
	return table.Int64("box", ids)
}

// storedParticles returns the columns of Particles that are not derived.
func (s *State) storedParticles() []table.Column {
	all := columns(s.particles, len(s.species))
	stored := []table.Column{s.boxColumn(s.slots), table.Float64("number_m3", "m-3", all[0]), table.Float64("charge_e", "e", all[1])}
	for i, species := range s.species {
		stored = append(stored, table.Float64(massColumn(species.Name), "kg", all[2+i]))
	}
	return stored
}

// Particles returns a row for each slot: box, number_m3, charge_e and one particle's mass_NAME_kg
// of each species; and, derived from them, its mass_kg, effective density_kg_m3 and mobility radius_m.
func (s *State) Particles() arrow.Record {
	n, species := len(s.particles.Number), s.species.kernel()
	mass, density, radius := make([]float64, n), make([]float64, n), make([]float64, n)
	for b, box := range s.boxes {
		air := formulas.NewAir(box.Temperature, box.Pressure)
		for i := b * s.slots; i < (b+1)*s.slots; i++ {
			if m, volume := s.particles.Size(i, species); m > 0 {
				mass[i], radius[i] = m, box.Shape.MobilityRadius(volume, air)
				density[i] = m / formulas.SphereVolume(radius[i])
			}
		}
	}
	return table.New(append(s.storedParticles(),
		table.Float64("mass_kg", "kg", mass), table.Float64("density_kg_m3", "kg m-3", density), table.Float64("radius_m", "m", radius))...)
}

// FreeSlots lists the free slots in ascending order: box, slot.
func (s *State) FreeSlots() arrow.Record {
	var boxes, slots []int64
	for i, n := range s.particles.Number {
		if n == 0 {
			boxes, slots = append(boxes, int64(s.boxes[i/s.slots].ID)), append(slots, int64(i%s.slots))
		}
	}
	return table.New(table.Int64("box", boxes), table.Int64("slot", slots))
}

// Species returns a row for each species, with the fields of [Species].
func (s *State) Species() arrow.Record { return table.FromRows(s.species) }

type gasRow struct {
	Box           int64   `json:"box"`
	Species       string  `json:"species"`
	MolarMass     float64 `json:"molar_mass_kg_mol,omitempty" unit:"kg mol-1"`
	Concentration float64 `json:"concentration_kg_m3" unit:"kg m-3" want:"0 1e3"`
	Partitioning  bool    `json:"partitioning"`
	Saturated     float64 `json:"vapour_pressure_pa,omitempty" unit:"Pa"`
}

// Gas returns a row for each box and species: box, species, molar_mass_kg_mol,
// concentration_kg_m3, partitioning (whether it may condense and evaporate there) and the derived vapour_pressure_pa.
func (s *State) Gas() arrow.Record {
	rows, species := make([]gasRow, len(s.gas)), s.kernelSpecies()
	for k, g := range s.gas {
		i, box := k%len(s.species), &s.boxes[k/len(s.species)]
		rows[k] = gasRow{int64(box.ID), s.species[i].Name, species[i].MolarMass, g.Concentration, g.Partitions, species[i].Pressure(box.Temperature)}
	}
	return table.FromRows(rows)
}

type boxRow struct {
	Box           int64   `json:"box"`
	Temperature   float64 `json:"temperature_k" unit:"K" want:"100 3000" hint:"give kelvin (Celsius + 273.15)"`
	Pressure      float64 `json:"pressure_pa" unit:"Pa" want:"1e-3 1e9"`
	Volume        float64 `json:"volume_m3" unit:"m3" want:"1e-30 1e30"`
	Dimension     float64 `json:"fractal_dimension,omitempty" unit:"1"`
	PrimaryRadius float64 `json:"primary_radius_m,omitempty" unit:"m"`
	Filling       float64 `json:"filling_factor,omitempty" unit:"1"`
}

// Environment returns a row for each box: box, temperature_k, pressure_pa, volume_m3, the fields
// of [Fractal] (zero for spheres), and the derived saturation_ratio_NAME of each species.
func (s *State) Environment() arrow.Record {
	rows := make([]boxRow, len(s.boxes))
	for b, box := range s.boxes {
		rows[b] = boxRow{int64(box.ID), box.Temperature, box.Pressure, box.Volume, box.Shape.Dimension, box.Shape.PrimaryRadius, box.Shape.Filling}
	}
	all := table.Columns(table.FromRows(rows))
	for i, species := range s.kernelSpecies() {
		ratios := make([]float64, len(s.boxes))
		for b, box := range s.boxes {
			ratios[b] = saturationRatio(&species, s.gas[b*len(s.species)+i].Concentration, box.Temperature)
		}
		all = append(all, table.Float64("saturation_ratio_"+s.species[i].Name, "1", ratios))
	}
	return table.New(all...)
}

// Table summarises the state, for plots.Show.
func (s *State) Table() arrow.Record { return table.FromRows(s.summary()) }

func (s *State) shape() []item {
	return []item{
		{"boxes", display.Count(int64(len(s.boxes)))}, {"slots in each", display.Count(int64(s.slots))},
		{"species", strings.Join(s.species.names(), ", ")},
	}
}

func (s *State) summary() []item {
	all, boxes := columns(s.particles, len(s.species)), float64(len(s.boxes))
	number, active, mass, gas := 0.0, int64(0), make([]float64, len(s.species)), make([]float64, len(s.species))
	for i, n := range all[0] {
		if n != 0 {
			number, active = number+n/boxes, active+1
			for k := range mass {
				mass[k] += n * all[2+k][i] / boxes
			}
		}
	}
	for k, g := range s.gas {
		gas[k%len(gas)] += g.Concentration / boxes
	}
	items := append(s.shape(), item{"active slots", display.Count(active)}, item{"mean number", fmt.Sprintf("%.5g m⁻³", number)})
	for k, species := range s.species {
		items = append(items, item{"mean " + species.Name, fmt.Sprintf("%.5g kg m⁻³ in particles, %.5g as vapour", mass[k], gas[k])})
	}
	return items
}

// boxIndex maps the boxes' IDs to their places.
type boxIndex map[int64]int

func (s *State) boxIndex() boxIndex {
	index := make(boxIndex, len(s.boxes))
	for b, box := range s.boxes {
		index[int64(box.ID)] = b
	}
	return index
}

// find takes an ID as a float64, as tables give it.
func (index boxIndex) find(id float64) (int, error) {
	if b, ok := index[int64(id)]; ok && id == math.Trunc(id) {
		return b, nil
	}
	return 0, fmt.Errorf("box = %g, want one of the %d IDs in the box column of the state's Environment", id, len(index))
}

// copyBox makes box b a copy of box k of another state with the same species and no more slots.
func (s *State) copyBox(b int, from *State, k int) {
	n := len(s.species)
	s.boxes[b] = from.boxes[k]
	copy(s.gas[b*n:], from.gas[k*n:(k+1)*n])
	copy(s.particles.Number[b*s.slots:], from.particles.Number[k*from.slots:][:from.slots])
	copy(s.particles.Charge[b*s.slots:], from.particles.Charge[k*from.slots:][:from.slots])
	for i := range n {
		copy(s.particles.Mass[i*s.particles.Stride+b*s.slots:], from.particles.Mass[i*from.particles.Stride+k*from.slots:][:from.slots])
	}
}

// Select returns the boxes with the given IDs, in that order. They keep their IDs, and so their random numbers.
func (s *State) Select(ids ...int64) (*State, error) {
	if len(ids) == 0 || len(slices.Compact(slices.Sorted(slices.Values(ids)))) != len(ids) {
		return nil, fmt.Errorf("select: boxes = %v, want at least one, and none twice", ids)
	}
	chosen, err := newState(s.species, len(ids), s.slots)
	if err != nil {
		return nil, err
	}
	chosen.laws, chosen.origin = s.laws, s.origin
	index := s.boxIndex()
	for b, id := range ids {
		k, err := index.find(float64(id))
		if err != nil {
			return nil, fmt.Errorf("select: %w", err)
		}
		chosen.copyBox(b, s, k)
	}
	return chosen, nil
}

// Stack joins states with the same species into one, and numbers its boxes from 0.
// Boxes with fewer slots than the rest gain free ones.
func Stack(states ...*State) (*State, error) {
	if len(states) == 0 || slices.Contains(states, nil) {
		return nil, errors.New("stack: want at least one state, and none nil")
	}
	boxes, slots := 0, 0
	for i, s := range states {
		for k, first := range states[0].species {
			if k < len(s.species) && s.species[k].Name == first.Name && s.species[k] != first {
				return nil, fmt.Errorf("stack: state %d has %+v and state 0 has %+v, want the same properties; rename one to keep both", i, s.species[k], first)
			}
		}
		if !slices.Equal(s.species, states[0].species) {
			return nil, fmt.Errorf("stack: state %d has species %q and state 0 has %q, want the same species in the same order; "+
				"a Mode with Number 0 adds one in its place",
				i, s.species.names(), states[0].species.names())
		}
		boxes, slots = boxes+len(s.boxes), max(slots, s.slots)
	}
	all, err := newState(states[0].species, boxes, slots)
	if err != nil {
		return nil, err
	}
	b := 0
	for _, s := range states {
		for k := range s.boxes {
			all.copyBox(b, s, k)
			all.boxes[b].ID = b
			b++
		}
	}
	return all, nil
}
