package toolkit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/formulas"
)

// Option shapes the state that [FromModes] or [FromScan] builds.
type Option func(*recipe)

type recipe struct {
	Slots int `json:"Slots" want:"1 268435456"`
	Spare int `json:"Spare" want:"0 268435456"`
	Boxes int `json:"Boxes" want:"1 1e9"`
	boxRow
	vapours  []vapour
	humidity float64 // at which the particles start wet
	water    string  // the species that wets them
}

type vapour struct {
	species Species
	amount  float64
	ratio   bool // the amount is a saturation ratio
}

// Slots sets how many slots of each box hold the particles. The default is 10,000.
func Slots(n int) Option { return func(r *recipe) { r.Slots = n } }

// Spare adds free slots to each box, for new particles. Without them, room is made by [Resampling].
func Spare(n int) Option { return func(r *recipe) { r.Spare = n } }

// Boxes makes n equal boxes, each with random numbers of its own. [Stack] joins unequal ones.
func Boxes(n int) Option { return func(r *recipe) { r.Boxes = n } }

// Temperature sets the air's [K]. The default is 298.15.
func Temperature(kelvin float64) Option { return func(r *recipe) { r.Temperature = kelvin } }

// Pressure sets the air's [Pa]. The default is 101,325.
func Pressure(pascals float64) Option { return func(r *recipe) { r.Pressure = pascals } }

// Volume sets each box's [m³]. The default is 1.
func Volume(m3 float64) Option { return func(r *recipe) { r.Volume = m3 } }

// Agglomerates makes the particles fractal. All diameters are then mobility diameters.
func Agglomerates(f Fractal) Option {
	return func(r *recipe) { r.Dimension, r.PrimaryRadius, r.Filling = f.Dimension, f.PrimaryRadius, f.Filling }
}

// Vapour adds a species, with that much of it [kg/m³] in the gas.
func Vapour(s Species, concentration float64) Option {
	return func(r *recipe) { r.vapours = append(r.vapours, vapour{s, concentration, false}) }
}

// Saturation is [Vapour] for a saturation ratio.
func Saturation(s Species, ratio float64) Option {
	return func(r *recipe) { r.vapours = append(r.vapours, vapour{s, ratio, true}) }
}

// Humidity is [Saturation] for water below a ratio of 1, and also wets the
// particles to their equilibrium with it. The sizes given are then dry sizes.
func Humidity(water Species, ratio float64) Option {
	return func(r *recipe) { Saturation(water, ratio)(r); r.humidity, r.water = ratio, water.Name }
}

// Fractal describes agglomerates of equal spheres (Naumann 2003).
type Fractal struct {
	Dimension     float64 `json:"fractal_dimension" want:"2 3"`
	PrimaryRadius float64 `json:"primary_radius_m" unit:"m" want:"1e-10 1e-5"`
	Filling       float64 `json:"filling_factor,omitempty" want:"1 10" default:"1.43"`
}

func (f Fractal) shape() (formulas.Shape, error) {
	if f == (Fractal{}) {
		return formulas.Shape{}, nil
	}
	f, err := checked("fractal", f)
	return formulas.Shape(f), err
}

// Mode is a lognormal population.
type Mode struct {
	Number   float64  `json:"number" unit:"m-3"`
	Diameter float64  `json:"diameter" unit:"m" want:"1e-10 1e-1" hint:"100 nm is 100e-9"` // the median
	GSD      float64  `json:"gsd" want:"1 5" default:"1"`                                  // 1 for equal particles
	Charge   int      `json:"charge" want:"-1e9 1e9"`
	Of       Material `json:"-"`
}

// FromModes builds a state whose number and mass are exactly those of the modes.
// Sizes are sampled evenly, not at random, half for number and half for mass.
// With no modes, the boxes start empty.
func FromModes(modes []Mode, options ...Option) (*State, error) {
	b, err := newBuilder(options)
	if err != nil {
		return nil, err
	}
	for i, m := range modes {
		if m, err = checked(fmt.Sprintf("mode %d", i), m); err != nil {
			return nil, err
		}
		if err := b.add(m.Of, m.Charge, lognormal(m, b.volumeOf)); err != nil {
			return nil, fmt.Errorf("mode %d: %w", i, err)
		}
	}
	return b.build()
}

// FromScan builds a state from one scan of a size distribution, such as arrowio.ReadSMPS returns:
// a table with d_lo_m, d_hi_m, number_m3 and, if it has several, scan. Particles spread evenly
// in log diameter within a bin. Given a slot or more for each bin, every bin keeps its number exactly.
func FromScan(scans arrow.Record, scan int, of Material, options ...Option) (*State, error) {
	b, err := newBuilder(options)
	if err != nil {
		return nil, err
	}
	bins, err := scanBins(scans, scan)
	if err != nil {
		return nil, fmt.Errorf("scan %d: %w", scan, err)
	}
	if err := b.add(of, 0, histogram(bins, b.volumeOf)); err != nil {
		return nil, err
	}
	return b.build()
}

type scanRow struct {
	Scan   int64   `json:"scan,omitempty"`
	Low    float64 `json:"d_lo_m" unit:"m" want:"1e-10 1"`
	High   float64 `json:"d_hi_m" unit:"m" want:"1e-10 1"`
	Number float64 `json:"number_m3" unit:"m-3"`
}

func scanBins(scans arrow.Record, scan int) ([]scanRow, error) {
	rows, err := table.ToRows[scanRow](scans)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("the table has no rows, want one for each bin")
	}
	first, last := rows[0].Scan, rows[len(rows)-1].Scan
	if rows = slices.DeleteFunc(rows, func(r scanRow) bool { return r.Scan != int64(scan) }); len(rows) == 0 {
		return nil, fmt.Errorf("there is no such scan; the table has %d to %d", first, last)
	}
	if i, err := checkRows(rows...); err != nil {
		return nil, fmt.Errorf("bin %d: %w", i, err)
	}
	slices.SortStableFunc(rows, func(a, b scanRow) int { return cmp.Compare(a.Low, b.Low) })
	for i, row := range rows {
		if row.High < row.Low || i > 0 && row.Low < rows[i-1].High*(1-1e-3) {
			return nil, fmt.Errorf("bin %d runs from %g to %g m, want bins that do not overlap; keep the rows of one time and box", i, row.Low, row.High)
		}
	}
	return rows, nil
}

// builder collects the populations of one box.
type builder struct {
	recipe
	species     speciesList
	shape       formulas.Shape
	populations []population
}

func newBuilder(options []Option) (*builder, error) {
	b := &builder{recipe: recipe{Slots: 10_000, Boxes: 1, boxRow: boxRow{Temperature: 298.15, Pressure: 101325, Volume: 1}}}
	for _, option := range options {
		if option != nil {
			option(&b.recipe)
		}
	}
	shape, err := Fractal{b.Dimension, b.PrimaryRadius, b.Filling}.shape()
	b.shape = shape
	_, rangeErr := checkRows(b.recipe)
	return b, cmp.Or(err, rangeErr,
		rule{high: MaxSlots}.check("Slots + Spare", float64(b.Slots+b.Spare)),
		rule{high: 0.99999, hint: "give a fraction, or use toolkit.Saturation"}.check("Humidity", b.humidity))
}

func (b *builder) volumeOf(diameter float64) float64 {
	return volumeOf(diameter, b.shape, formulas.NewAir(b.Temperature, b.Pressure))
}

// volumeOf returns the volume of a particle with the given mobility diameter.
func volumeOf(diameter float64, shape formulas.Shape, air formulas.Air) float64 {
	volume := formulas.SphereVolume(diameter / 2)
	if shape.Dimension == 0 {
		return volume
	}
	return solve(volume*1e-9, volume*1e9, func(v float64) bool { return 2*shape.MobilityRadius(v, air) > diameter })
}

// solve bisects the logarithm of a positive range for the point where above turns true.
func solve(lo, hi float64, above func(float64) bool) float64 {
	for hi > lo*(1+1e-13) {
		if mid := math.Sqrt(lo * hi); above(mid) {
			hi = mid
		} else {
			lo = mid
		}
	}
	return hi
}

func (b *builder) add(of Material, charge int, p population) (err error) {
	p.charge = float64(charge)
	if p.composition, err = b.species.addMaterial(of); err == nil && len(p.cells) > 0 {
		b.populations = append(b.populations, p)
	}
	return err
}

func (b *builder) build() (*State, error) {
	gas, err := b.gases()
	if err != nil {
		return nil, err
	}
	if b.Slots < len(b.populations) {
		return nil, fmt.Errorf("Slots = %d, want at least one for each of the %d modes", b.Slots, len(b.populations))
	}
	s, err := newState(b.species, b.Boxes, b.Slots+b.Spare)
	if err != nil {
		return nil, err
	}
	s.boxes[0] = aerosol.Box{Temperature: b.Temperature, Pressure: b.Pressure, Volume: b.Volume, Shape: b.shape}
	copy(s.gas, gas)
	sample(b.populations, &s.particles, 0, b.Slots)
	if b.humidity > 0 {
		if err := b.wet(s); err != nil {
			return nil, err
		}
	}
	for k := 1; k < b.Boxes; k++ {
		s.copyBox(k, s, 0)
		s.boxes[k].ID = k
	}
	return s, nil
}

func (b *builder) gases() ([]aerosol.Gas, error) {
	gas := make([]aerosol.Gas, aerosol.MaxSpecies)
	for _, v := range b.vapours {
		i, err := b.species.add(v.species)
		if err != nil {
			return nil, err
		}
		if k := b.species[i].kernel(); v.ratio {
			if k.Saturation(b.Temperature) == 0 {
				return nil, fmt.Errorf("%s has no vapour pressure to be saturated against; use toolkit.Vapour", v.species.Name)
			}
			v.amount *= k.Saturation(b.Temperature)
		}
		if err := gasRule.check("the vapour of "+v.species.Name, v.amount); err != nil {
			return nil, err
		}
		gas[i].Concentration = v.amount
	}
	for i, s := range b.species {
		gas[i].Partitions = s.Diffusivity > 0
	}
	if len(b.species) == 0 {
		return nil, errors.New("there are no species; give a mode, or the option toolkit.Vapour")
	}
	return gas[:len(b.species)], nil
}

// wet gives each particle of the first box the water at which it is in κ-Köhler equilibrium.
func (b *builder) wet(s *State) error {
	w, err := b.species.index(b.water)
	if err != nil || b.species[w].Water == "" {
		return fmt.Errorf("the species given to Humidity, %q, is not water; use toolkit.Water or a copy of it", b.water)
	}
	species := b.species.kernel()
	for i := range b.Slots {
		if volume, kappa := s.particles.Dry(i, species); kappa > 0 {
			curvature := species[w].Curvature(volume, b.Temperature)
			water := solve(1e-60, 1e12, func(x float64) bool { return formulas.KoehlerSaturation(x, kappa, curvature) > b.humidity })
			s.particles.Mass[w*s.particles.Stride+i] = water * volume / species[w].Volume
		}
	}
	return nil
}
