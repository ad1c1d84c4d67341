package toolkit

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
)

// FromTables makes a state from tables laid out like those that a [State] returns. Derived
// columns are passed over. The environment's rows give the boxes their order and IDs, and
// particles go to their box's slots in the order given; a box with fewer rows than the others
// gains free slots. A box and species that gas leaves out has no vapour; gas may be nil.
func FromTables(particles, species, gas, environment arrow.Record) (*State, error) {
	s := &State{}
	if err := s.readSpecies(species); err != nil {
		return nil, fmt.Errorf("species: %w", err)
	}
	if err := s.readEnvironment(environment); err != nil {
		return nil, fmt.Errorf("environment: %w", err)
	}
	rows, spans, err := s.readParticles(particles)
	if err != nil {
		return nil, fmt.Errorf("particles: %w", err)
	}
	slots := 1
	for _, span := range spans {
		slots = max(slots, span.End-span.First)
	}
	if slots > MaxSlots {
		return nil, fmt.Errorf("particles: a box has %d rows, want at most %d", slots, MaxSlots)
	}
	if len(rows.Number) == slots*len(s.boxes) {
		s.slots, s.particles = slots, rows
	} else if err := s.pad(rows, spans, slots); err != nil {
		return nil, err
	}
	if err := s.readGas(gas); err != nil {
		return nil, fmt.Errorf("gas: %w", err)
	}
	return s, nil
}

func (s *State) pad(rows aerosol.Particles, spans []aerosol.Span, slots int) error {
	padded, err := newState(s.species, len(s.boxes), slots)
	if err != nil {
		return err
	}
	s.slots, s.particles = slots, padded.particles
	to := columns(s.particles, len(s.species))
	for c, from := range columns(rows, len(s.species)) {
		for b, span := range spans {
			copy(to[c][b*slots:], from[span.First:span.End])
		}
	}
	return nil
}

func (s *State) readSpecies(t arrow.Record) error {
	rows, err := table.ToRows[Species](t)
	if err != nil {
		return err
	}
	for i, row := range rows {
		if k, err := s.species.add(row); err != nil {
			return err
		} else if k != i {
			return fmt.Errorf("%q has two rows, want one", row.Name)
		}
	}
	if len(rows) == 0 {
		return errors.New("the table has no rows, want one for each species")
	}
	return nil
}

func (s *State) readEnvironment(t arrow.Record) error {
	rows, err := table.ToRows[boxRow](t)
	if err != nil {
		return err
	}
	if i, err := checkRows(rows...); err != nil {
		return fmt.Errorf("box %d: %w", rows[i].Box, err)
	}
	for _, row := range rows {
		shape, err := Fractal{row.Dimension, row.PrimaryRadius, row.Filling}.shape()
		if err != nil {
			return fmt.Errorf("box %d: %w", row.Box, err)
		}
		if err := idRule.check("box", float64(row.Box)); err != nil {
			return err
		}
		s.boxes = append(s.boxes, aerosol.Box{ID: int(row.Box), Temperature: row.Temperature, Pressure: row.Pressure, Volume: row.Volume, Shape: shape})
	}
	if distinct := len(s.boxIndex()); distinct == 0 || distinct != len(rows) {
		return fmt.Errorf("%d rows name %d boxes, want one row for each box", len(rows), distinct)
	}
	return nil
}

// idRule is the range of IDs that random streams tell apart.
var idRule = rule{high: 1<<48 - 1}

func (s *State) readGas(t arrow.Record) error {
	n := len(s.species)
	s.gas = make([]aerosol.Gas, len(s.boxes)*n)
	for k := range s.gas {
		s.gas[k].Partitions = s.species[k%n].Diffusivity > 0
	}
	if t == nil {
		return nil
	}
	rows, err := table.ToRows[gasRow](t)
	if err != nil {
		return err
	}
	index, seen := s.boxIndex(), make([]bool, len(s.gas))
	for _, row := range rows {
		b, err := index.find(float64(row.Box))
		if err != nil {
			return err
		}
		i, err := s.species.index(row.Species)
		if err != nil {
			return err
		}
		switch species := s.species[i]; {
		case seen[b*n+i]:
			err = errors.New("it has two rows, want one")
		case row.Partitioning && species.Diffusivity == 0:
			err = errors.New("partitioning = true, but diffusivity_m2_s is 0; give the species a diffusivity")
		case row.MolarMass != 0 && row.MolarMass != species.MolarMass:
			err = fmt.Errorf("molar_mass_kg_mol = %g, want %g as in the table of species", row.MolarMass, species.MolarMass)
		default:
			err = gasRule.check("concentration_kg_m3", row.Concentration)
		}
		if err != nil {
			return fmt.Errorf("%s in box %d: %w", row.Species, row.Box, err)
		}
		s.gas[b*n+i], seen[b*n+i] = aerosol.Gas{Concentration: row.Concentration, Partitions: row.Partitioning}, true
	}
	return nil
}

// groupByBox sorts a table's rows by box, keeping their order within each. It returns
// where each row goes (nil if they are in order already) and the rows of each box.
func (s *State) groupByBox(t arrow.Record) (places []int, spans []aerosol.Span, err error) {
	ids, err := table.Floats(t, "box")
	if err != nil {
		return nil, nil, err
	}
	index, sorted, b := s.boxIndex(), true, 0
	spans = make([]aerosol.Span, len(s.boxes))
	for i, id := range ids {
		if previous := b; i == 0 || id != ids[i-1] {
			if b, err = index.find(id); err != nil {
				return nil, nil, fmt.Errorf("row %d: %w", i, err)
			}
			sorted = sorted && b >= previous
		}
		spans[b].End++
	}
	for b := 1; b < len(spans); b++ {
		spans[b] = aerosol.Span{First: spans[b-1].End, End: spans[b-1].End + spans[b].End}
	}
	if sorted {
		return nil, spans, nil
	}
	places, next := make([]int, len(ids)), slices.Clone(spans)
	for i, id := range ids {
		span := &next[index[int64(id)]]
		places[i] = span.First
		span.First++
	}
	return places, spans, nil
}

// scatter copies values to their places; see groupByBox.
func scatter(to, values []float64, places []int) {
	if places == nil {
		copy(to, values)
	}
	for i, place := range places {
		to[place] = values[i]
	}
}

// readParticles returns checked slots, grouped by box. Charges and masses whose columns are missing are 0.
func (s *State) readParticles(t arrow.Record) (aerosol.Particles, []aerosol.Span, error) {
	places, spans, err := s.groupByBox(t)
	if err != nil {
		return aerosol.Particles{}, nil, err
	}
	p, names := newParticles(int(t.NumRows()), len(s.species)), []string{"number_m3", "charge_e"}
	for _, species := range s.species {
		names = append(names, massColumn(species.Name))
	}
	for _, f := range t.Schema().Fields() {
		if strings.HasPrefix(f.Name, "mass_") && f.Name != "mass_kg" && !slices.Contains(names, f.Name) {
			return p, nil, fmt.Errorf("column %q is not of a species; want some of %q", f.Name, names[2:])
		}
	}
	for c, to := range columns(p, len(s.species)) {
		if c == 0 || table.Has(t, names[c]) {
			values, err := table.Floats(t, names[c])
			if err != nil {
				return p, nil, err
			}
			scatter(to, values, places)
		}
	}
	for b, span := range spans {
		for i := span.First; i < span.End; i++ {
			if err := checkSlot(&p, i, s.species); err != nil {
				return p, nil, fmt.Errorf("box %d, slot %d: %w", s.boxes[b].ID, i-span.First, err)
			}
		}
	}
	return p, spans, nil
}

// checkSlot returns an error unless slot i is active or free.
func checkSlot(p *aerosol.Particles, i int, species speciesList) error {
	n, charge, mass := p.Number[i], p.Charge[i], 0.0
	for s := range species {
		m := p.Mass[s*p.Stride+i]
		if !(m >= 0 && m <= huge) {
			return rule{high: huge, unit: "kg"}.check(massColumn(species[s].Name), m)
		}
		mass += m
	}
	switch {
	case !(n >= 0 && n <= huge):
		return rule{high: huge, unit: "m-3"}.check("number_m3", n)
	case charge != math.Trunc(charge) || math.Abs(charge) > huge:
		return fmt.Errorf("charge_e = %g, want a whole number of elementary charges", charge)
	case n == 0 && (mass != 0 || charge != 0), n != 0 && mass < 1e-60:
		return fmt.Errorf("number_m3 = %g with mass %g kg and charge %g; want a positive number and mass, or all zeros for a free slot", n, mass, charge)
	}
	return nil
}
