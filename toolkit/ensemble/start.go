package ensemble

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

// Start describes an aerosol at time 0: what [toolkit.FromScan] or [toolkit.FromModes] and their
// options take. It is built afresh for each member, so that its numbers can be swept and fitted.
type Start struct {
	// Species are those of your own. The toolkit's are known by their names, such as "NaCl" and "H2O".
	Species []toolkit.Species `json:"species,omitzero"`
	// Give a Scan, or Modes, or neither for clean air.
	Scan  *Scan  `json:"scan,omitzero"`
	Modes []Mode `json:"modes,omitzero"`
	// ChargedFraction of the particles of every size carry one more elementary charge, half of each sign.
	ChargedFraction float64 `json:"charged_fraction,omitzero" unit:"1"`

	Slots int `json:"slots,omitzero" default:"10000"`
	Spare int `json:"spare,omitzero"`
	// Boxes is how many equal boxes one member has, for transport between them.
	Boxes int `json:"boxes,omitzero" default:"1"`

	Temperature float64 `json:"temperature_k,omitzero" unit:"K" default:"298.15"`
	Pressure    float64 `json:"pressure_pa,omitzero" unit:"Pa" default:"101325"`
	Volume      float64 `json:"volume_m3,omitzero" unit:"m3" default:"1"`

	Fractal toolkit.Fractal `json:"fractal,omitzero"`

	// Vapour [kg/m³] and Saturation are by species. Humidity also wets the particles, with "H2O".
	Vapour     map[string]float64 `json:"vapour,omitzero" unit:"kg m-3"`
	Saturation map[string]float64 `json:"saturation,omitzero" unit:"1"`
	Humidity   float64            `json:"humidity,omitzero" unit:"1"`
}

// Mode is a [toolkit.Mode] whose material is named.
type Mode struct {
	Number   float64 `json:"number" unit:"m-3"`
	Diameter float64 `json:"diameter" unit:"m"`
	GSD      float64 `json:"gsd,omitzero" default:"1"`
	Charge   int     `json:"charge,omitzero"`
	// Of gives parts by mass, by species. The default is the first of Start.Species.
	Of map[string]float64 `json:"of,omitzero"`
}

// Scan is a measured size distribution, bin by bin. Make it with [ScanOf].
type Scan struct {
	Low    []float64 `json:"d_lo_m"`
	High   []float64 `json:"d_hi_m"`
	Number []float64 `json:"number_m3"`
	// Scale multiplies the numbers.
	Scale float64            `json:"scale,omitzero" default:"1"`
	Of    map[string]float64 `json:"of,omitzero"` // as for a Mode
}

// ScanOf returns one scan of a table such as arrowio.ReadSMPS gives.
func ScanOf(scans tables.Table, scan int) (_ *Scan, err error) {
	if scans != nil && (table.Has(scans, "scan") || scan != 0) {
		if scans, err = tables.Where(scans, "scan", scan); err != nil {
			return nil, err
		}
	}
	low, lowErr := tables.Floats(scans, "d_lo_m")
	high, highErr := tables.Floats(scans, "d_hi_m")
	number, err := tables.Floats(scans, "number_m3")
	if err = cmp.Or(lowErr, highErr, err); err != nil {
		return nil, err
	}
	if len(number) == 0 {
		return nil, fmt.Errorf("the table has no scan %d; scans count from 0", scan)
	}
	return &Scan{Low: low, High: high, Number: number}, nil
}

// State builds the boxes.
func (s Start) State() (*toolkit.State, error) {
	state, err := s.build()
	if err != nil {
		return nil, fmt.Errorf("start: %w", err)
	}
	return state, nil
}

func (s Start) build() (*toolkit.State, error) {
	options, err := s.options()
	if err != nil {
		return nil, err
	}
	if !(s.ChargedFraction >= 0 && s.ChargedFraction <= 1) {
		return nil, fmt.Errorf("charged_fraction = %g, want 0 to 1", s.ChargedFraction)
	}
	build := s.fromModes
	if s.Scan != nil {
		build = s.fromScan
	}
	state, err := build(options)
	if err != nil || s.ChargedFraction == 0 {
		return state, err
	}
	return s.charge(state)
}

func (s Start) options() (options []toolkit.Option, err error) {
	for i, species := range s.Species {
		if slices.ContainsFunc(s.Species[:i], func(other toolkit.Species) bool { return other.Name == species.Name }) {
			return nil, fmt.Errorf("two species are named %q; rename one", species.Name)
		}
		options = append(options, toolkit.Vapour(species, 0))
	}
	give := func(name string, amount float64, option func(toolkit.Species, float64) toolkit.Option) {
		species, missing := s.species(name)
		options, err = append(options, option(species, amount)), cmp.Or(err, missing)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Vapour)) {
		give(name, s.Vapour[name], toolkit.Vapour)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Saturation)) {
		if _, twice := s.Vapour[name]; twice {
			return nil, fmt.Errorf("%q has a vapour and a saturation; keep one", name)
		}
		give(name, s.Saturation[name], toolkit.Saturation)
	}
	if water := toolkit.Water.Name; s.Humidity != 0 {
		if s.Vapour[water] != 0 || s.Saturation[water] != 0 {
			return nil, fmt.Errorf("%q has a humidity, and a vapour or saturation too; keep one", water)
		}
		give(water, s.Humidity, toolkit.Humidity)
	}
	options = append(options, toolkit.Spare(s.Spare), toolkit.Agglomerates(s.Fractal),
		unlessZero(s.Slots, toolkit.Slots), unlessZero(s.Boxes, toolkit.Boxes),
		unlessZero(s.Temperature, toolkit.Temperature), unlessZero(s.Pressure, toolkit.Pressure), unlessZero(s.Volume, toolkit.Volume))
	return options, err
}

func unlessZero[T int | float64](x T, option func(T) toolkit.Option) toolkit.Option {
	if x == 0 {
		return nil
	}
	return option(x)
}

var known = []toolkit.Species{toolkit.Water, toolkit.Ice, toolkit.NaCl, toolkit.AmmoniumSulfate, toolkit.SulfuricAcid, toolkit.BlackCarbon, toolkit.Organic}

func (s Start) species(name string) (toolkit.Species, error) {
	var names []string
	for _, species := range slices.Concat(s.Species, known) {
		if species.Name == name {
			return species, nil
		}
		names = append(names, species.Name)
	}
	return toolkit.Species{}, fmt.Errorf("no species %q; use one of %q, or add it to the species", name, names)
}

func (s Start) material(of map[string]float64) (toolkit.Material, error) {
	if len(of) == 0 {
		if len(s.Species) == 0 {
			return nil, errors.New(`the particles have no material; list a species, or say "of": {"NaCl": 1}`)
		}
		return s.Species[0], nil
	}
	mixture := toolkit.Mixture{}
	for name, share := range of {
		species, err := s.species(name)
		if err != nil {
			return nil, err
		}
		mixture[species] = share
	}
	return mixture, nil
}

func (s Start) fromModes(options []toolkit.Option) (*toolkit.State, error) {
	modes := make([]toolkit.Mode, len(s.Modes))
	for i, m := range s.Modes {
		of, err := s.material(m.Of)
		if err != nil {
			return nil, fmt.Errorf("mode %d: %w", i, err)
		}
		modes[i] = toolkit.Mode{Number: m.Number, Diameter: m.Diameter, GSD: m.GSD, Charge: m.Charge, Of: of}
	}
	return toolkit.FromModes(modes, options...)
}

func (s Start) fromScan(options []toolkit.Option) (*toolkit.State, error) {
	if len(s.Modes) > 0 {
		return nil, errors.New("there are both a scan and modes; keep one")
	}
	number := slices.Clone(s.Scan.Number)
	for i := range number {
		number[i] *= cmp.Or(s.Scan.Scale, 1)
	}
	bins, binsErr := tables.New(tables.Col("d_lo_m", s.Scan.Low), tables.Col("d_hi_m", s.Scan.High), tables.Col("number_m3", number))
	of, err := s.material(s.Scan.Of)
	if err = cmp.Or(binsErr, err); err != nil {
		return nil, fmt.Errorf("scan: %w", err)
	}
	return toolkit.FromScan(bins, 0, of, options...)
}

// charge spreads the charges over the slots, which are in order of size, by the golden ratio.
func (s Start) charge(state *toolkit.State) (*toolkit.State, error) {
	particles := state.Particles()
	number, numberErr := tables.Floats(particles, "number_m3")
	charge, err := tables.Floats(particles, "charge_e")
	if err = cmp.Or(numberErr, err); err != nil {
		return nil, err
	}
	for i := range charge {
		if _, u := math.Modf(float64(i%s.slots()) * math.Phi); number[i] > 0 && 2*min(u, 1-u) < s.ChargedFraction {
			charge[i] += math.Copysign(1, u-0.5)
		}
	}
	if particles, err = tables.With(particles, tables.Col("charge_e", charge)); err != nil {
		return nil, err
	}
	return toolkit.FromTables(particles, state.Species(), state.Gas(), state.Environment())
}

// slots returns those of one box, free ones included.
func (s Start) slots() int { return max(1, cmp.Or(s.Slots, 10_000)+s.Spare) }

func (s Start) boxes() int { return max(1, s.Boxes) }
