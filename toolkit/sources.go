package toolkit

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/hook"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/formulas"
)

// Emission adds a lognormal mode of particles in every step.
type Emission struct {
	Species  string  `json:"species"`
	Rate     float64 `json:"rate" unit:"m-3 s-1"`
	Diameter float64 `json:"diameter" unit:"m" want:"1e-10 1e-1" hint:"100 nm is 100e-9"` // the median
	GSD      float64 `json:"gsd,omitempty" want:"1 5" default:"1"`
	Charge   int     `json:"charge,omitempty" want:"-1e9 1e9"`
	// Slots is how many share one step's particles. The default is as for [Nucleation]; if they
	// differ in size, it is at least a sixteenth of the box's, up to 256.
	Slots int `json:"slots,omitempty" want:"0 268435456"`
}

// GasEmission adds a vapour at a steady rate, as chemistry or an inlet would.
type GasEmission struct {
	Species string  `json:"species"`
	Rate    float64 `json:"rate" unit:"kg m-3 s-1" want:"0 1"`
}

// Nucleation makes new particles at the rate Survival × (Activation × N + Kinetic × N²), for N
// molecules of the precursor per m³ (Kulmala et al. 2006; McMurry & Friedlander 1979).
// It never takes more vapour than there is.
type Nucleation struct {
	Precursor  string  `json:"precursor"`
	Activation float64 `json:"activation,omitempty" unit:"s-1"`
	Kinetic    float64 `json:"kinetic,omitempty" unit:"m3 s-1"`
	Survival   float64 `json:"survival,omitempty" want:"0 1" default:"1"`
	// Molecules is how many of each species a new particle holds. The default is
	// as many of the precursor as fill a sphere 1.5 nm across.
	Molecules map[string]float64 `json:"molecules,omitempty"`

	// The closed ranges, if given, in which the law holds. Outside them the
	// step is refused, except that below ValidSaturation nothing nucleates.
	ValidMolecules   [2]float64 `json:"valid_molecules,omitzero"`
	ValidTemperature [2]float64 `json:"valid_temperature,omitzero"`
	ValidSaturation  [2]float64 `json:"valid_saturation,omitzero"`

	// Slots is how many share one step's particles; the default is one in 4096 of the box's, and 1 at least.
	// Whole gives each real particle of the box's volume a slot instead.
	Slots int  `json:"slots,omitempty" want:"0 268435456"`
	Whole bool `json:"whole,omitempty"`
	// BeforeCondensation gives nucleation the first turn at the vapour.
	BeforeCondensation bool `json:"before_condensation,omitempty"`
}

func (Emission) kind() string    { return "emission" }
func (GasEmission) kind() string { return "gas_emission" }
func (Nucleation) kind() string  { return "nucleation" }

// Stage implements [Process].
func (Emission) Stage() Stage { return StageGas }

// Stage implements [Process].
func (GasEmission) Stage() Stage { return StageGas }

// Stage implements [Process].
func (Nucleation) Stage() Stage { return StageNucleation }

func (e Emission) prepare(p *program, each []Process) error {
	s, err := p.layout.species.index(e.Species)
	if err != nil {
		return err
	}
	for _, box := range p.layout.boxes { // An agglomerate's mass depends on its box.
		if box.Shape.Dimension != 0 {
			each = spread(each, len(p.layout.boxes))
		}
	}
	rows, total := make([]aerosol.Span, len(each)), 0
	for b := range each {
		slots := each[b].(Emission).slots(p.layout.slots)
		if slots > p.layout.slots {
			return fmt.Errorf("slots = %d, want no more than the %d of a box", slots, p.layout.slots)
		}
		rows[b], total = aerosol.Span{First: total, End: total + slots}, total+slots
	}
	emitted, composition := newParticles(total, len(p.layout.species)), make([]float64, s+1)
	composition[s] = p.layout.species[s].Density
	var mode population
	type inputs struct {
		mode  Mode
		shape formulas.Shape
		air   formulas.Air
	}
	var made inputs
	for b, span := range rows {
		e, box := each[b].(Emission), p.layout.boxes[b]
		in := inputs{mode: Mode{Number: 1, Diameter: e.Diameter, GSD: e.GSD}, shape: box.Shape}
		if origin, agglomerates := p.layout.origin[box.ID]; agglomerates {
			in.air = formulas.NewAir(origin.Temperature, origin.Pressure)
		}
		if in != made {
			mode, made = lognormal(in.mode, func(d float64) float64 { return volumeOf(d, in.shape, in.air) }), in
		}
		if mode.composition, mode.charge = composition, float64(e.Charge); span.End > span.First {
			mode.sample(&emitted, span.First, span.End-span.First)
		}
		for i := span.First; i < span.End; i++ {
			emitted.Number[i] *= e.Rate
		}
	}
	p.emit(emitted, rows)
	return nil
}

func (e Emission) slots(capacity int) int {
	switch {
	case e.Rate < 1e-60:
		return 0
	case e.Slots > 0:
		return e.Slots
	case e.GSD == 1:
		return freshSlots(capacity)
	}
	return max(freshSlots(capacity), min(capacity/16, 256))
}

// freshSlots is how many slots a step's new particles get by default. It grows with the box, since a
// slot far heavier than the rest would be noisy, and would force coagulation into short substeps.
func freshSlots(capacity int) int { return max(1, capacity/4096) }

// emit adds the activation of particles, whose numbers are per second.
func (p *program) emit(particles aerosol.Particles, rows []aerosol.Span) {
	args := &aerosol.EmitArgs{Resampling: p.resampling, Emitted: putParticles(p, particles), Rows: device.Put(p, rows)}
	p.mayFault = true
	launch(p, aerosol.Emit, args, &args.Step, aerosol.AdmitNeed(p.layout.slots, len(p.layout.species)))
}

func (g GasEmission) prepare(p *program, each []Process) error {
	s, err := p.layout.species.index(g.Species)
	args := &aerosol.EmitGasArgs{Target: s, Rates: convert(p, each, func(g GasEmission) (float64, error) { return g.Rate, nil })}
	launchShaped(p, aerosol.EmitGas, args, &args.Step, aerosol.Need{}, 1, p.engine.boxes())
	return err
}

func (n Nucleation) prepare(p *program, each []Process) error {
	return n.nucleate(p, each, &aerosol.NucleateArgs{}, nil)
}

func (n Nucleation) nucleate(p *program, each []Process, args *aerosol.NucleateArgs, hooks hook.Set) error {
	precursor, err := p.layout.species.index(n.Precursor)
	if err != nil {
		return fmt.Errorf("precursor: %w", err)
	}
	cluster, clusterErr := n.cluster(p.layout, p.layout.species[precursor])
	molecules, moleculesErr := validRange("valid_molecules", n.ValidMolecules)
	temperature, temperatureErr := validRange("valid_temperature", n.ValidTemperature)
	saturation, saturationErr := validRange("valid_saturation", n.ValidSaturation)
	if err := cmp.Or(clusterErr, moleculesErr, temperatureErr, saturationErr); err != nil {
		return err
	}
	for _, one := range each {
		if n := one.(Nucleation); !n.Whole && n.Slots > p.layout.slots {
			return fmt.Errorf("slots = %d, want no more than the %d of a box", n.Slots, p.layout.slots)
		}
	}
	args.Resampling, args.Cluster = p.resampling, device.Put(p, cluster)
	args.Laws = convert(p, each, func(n Nucleation) (aerosol.Nucleation, error) {
		if n.Slots = cmp.Or(n.Slots, freshSlots(p.layout.slots)); n.Whole {
			n.Slots = 0
		}
		return aerosol.Nucleation{
			Precursor: precursor, Activation: n.Survival * n.Activation, Kinetic: n.Survival * n.Kinetic,
			Molecules: molecules, Temperature: temperature, SaturationRatio: saturation, Slots: n.Slots,
		}, nil
	})
	p.mayFault = true
	defer p.bind(aerosol.Nucleate, p.layout.withLaws(hooks, func(s int) bool { return s == precursor }))()
	launch(p, aerosol.Nucleate, args, &args.Step, aerosol.AdmitNeed(p.layout.slots, len(p.layout.species)))
	return nil
}

// cluster returns the kg of each species in a new particle.
func (n Nucleation) cluster(s *State, precursor Species) ([]float64, error) {
	molecules := n.Molecules
	if len(molecules) == 0 {
		molecules = map[string]float64{precursor.Name: formulas.SphereVolume(0.75e-9) * precursor.Density / precursor.MolarMass * formulas.Avogadro}
	}
	mass, count := make([]float64, len(s.species)), 0.0
	for name, x := range molecules {
		i, err := s.species.index(name)
		if err = cmp.Or(err, rule{high: 1e15}.check("molecules of "+name, x)); err != nil {
			return nil, err
		}
		for b, box := range s.boxes {
			if x > 0 && !s.gas[b*len(s.species)+i].Partitions {
				return nil, fmt.Errorf("%s does not partition in box %d; give it a diffusivity and partitioning, or leave it out of molecules", name, box.ID)
			}
		}
		mass[i], count = x*s.species[i].MolarMass/formulas.Avogadro, count+x
	}
	if count < 0.5 {
		return nil, errors.New("a new particle has less than one molecule; give molecules some")
	}
	return mass, nil
}

func validRange(name string, r [2]float64) (aerosol.Range, error) {
	if r == [2]float64{} {
		return aerosol.Range{Max: math.Inf(1)}, nil
	}
	return aerosol.Range{Min: r[0], Max: r[1]}, cmp.Or(rule{high: huge}.check(name, r[0]), rule{low: r[0], high: huge}.check(name, r[1]))
}
