// Package aerosol holds the kernels that step and measure boxes of particles.
// One team works on each box. Package toolkit checks their arguments and launches them.
package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/fast"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/random"
	"github.com/motes/motes/kernels/team"
)

//go:generate go run ../../internal/vectorgen

// MaxSpecies is the most species a state may have.
const MaxSpecies = 32

// NarrowSlots is the most slots in a box for the kernels named Narrow. On a GPU four such
// boxes share a warp, which leaves fewer lanes idle and spreads each box's fixed costs.
const NarrowSlots = 96

// Vector has a value for each species. Kernels that use one come in these
// three widths, so that a few species fit in a GPU's registers.
type Vector interface {
	[3]float64 | [8]float64 | [MaxSpecies]float64
}

// vanishing is the concentration [1/m³] below which a slot is freed, well before it would underflow.
const vanishing = 1e-100

// Particles holds slots as columns. A slot stands for Number identical particles per m³,
// and is free when its Number, Charge and masses are all zero.
type Particles struct {
	Number []float64
	Charge []float64 // elementary charges
	Mass   []float64 // kg in one particle; species s of slot i is at s*Stride + i
	Stride int
}

// Phase says whether a species is water, and over what its vapour pressure is taken.
type Phase int

// The phases.
const (
	Other Phase = iota
	Liquid
	Ice
)

// Species holds the properties that all boxes share, in SI units.
type Species struct {
	Volume         float64 // per kg
	MolarMass      float64
	Moles          float64 // per kg
	Solute         float64 // κ times Volume; 0 for water
	Tension        float64
	Diffusivity    float64
	Accommodation  float64
	LatentHeat     float64
	VapourPressure float64 // for water, 0 means Buck's formula
	Phase          Phase

	Laws PressureHook // of all species or of none
	Law  int          // which of those is this one's, or 0
}

// Pressure returns the vapour pressure [Pa] over the flat, pure surface.
func (s *Species) Pressure(temperature float64) float64 {
	switch {
	case s.Laws != nil && s.Law != 0:
		return s.Laws(s.Law, temperature)
	case s.VapourPressure != 0 || s.Phase == Other:
		return s.VapourPressure
	case s.Phase == Liquid:
		return formulas.WaterVapourPressure(temperature)
	}
	return formulas.IceVapourPressure(temperature)
}

// Saturation is Pressure as a concentration [kg/m³].
func (s *Species) Saturation(temperature float64) float64 {
	return formulas.MassConcentration(s.Pressure(temperature), s.MolarMass, temperature)
}

// Gas is one species in one box: its vapour, and the ledger of its total mass [kg].
type Gas struct {
	Concentration float64 // kg/m³
	Baseline      float64
	Source, Sink  float64
	Received      float64 // net, from other boxes
	Transfer      float64 // to the particles, in the last step of condensation
	Partitions    bool
}

// The random streams of a box.
const (
	CoagulationStream = iota
	WallStream
	NucleationStream
	Streams
)

// Box is the state of one well-mixed box, apart from its particles and gases.
type Box struct {
	ID                            int
	Stream                        int // keys its random numbers
	Temperature, Pressure, Volume float64
	Shape                         formulas.Shape
	Draws                         [Streams]int
	Collisions                    int
	Fault                         Fault
}

// State is everything that a device holds of a simulation.
type State struct {
	Particles // box after box
	Slots     int
	Species   []Species
	Boxes     []Box
	Gas       []Gas // by box, then species
	Clock     []Clock
	Seed      uint64
}

// Step is the part of their arguments that all kernels share.
type Step struct {
	State
	Nanoseconds int
	Floats      []float64 // Scratch, of which each team takes what its Need says.
	Ints        []int
	Need        Need
}

// Need is how much scratch memory one team uses.
type Need struct{ Floats, Ints int }

// box is a team's view of its box.
type box struct {
	Particles
	meta    *Box
	species []Species
	gas     []Gas
	air     formulas.Air
	volume  float64
	seconds float64
}

func (a *Step) box(index int) box {
	n, meta := len(a.Species), &a.Boxes[index]
	return box{
		Particles: a.part(index*a.Slots, a.Slots),
		meta:      meta, species: a.Species, gas: a.Gas[index*n : (index+1)*n],
		air:    formulas.NewAir(meta.Temperature, meta.Pressure),
		volume: meta.Volume, seconds: float64(a.Nanoseconds) * 1e-9,
	}
}

func (a *Step) floats(t *team.Team) []float64 {
	return a.Floats[t.Seat()*a.Need.Floats : (t.Seat()+1)*a.Need.Floats]
}

func (a *Step) ints(t *team.Team) []int {
	return a.Ints[t.Seat()*a.Need.Ints : (t.Seat()+1)*a.Need.Ints]
}

func (a *Step) stream(b *box, process, part int) random.Stream {
	return random.New(a.Seed, b.meta.Stream, process, b.meta.Draws[process], part)
}

// own returns the index of the team's parameters among n, which is 1 or the number of boxes.
func own(t *team.Team, n int) int { return min(t.Job(), n-1) }

func (p *Particles) part(first, n int) Particles {
	return Particles{Number: p.Number[first : first+n], Charge: p.Charge[first : first+n], Mass: p.Mass[first:], Stride: p.Stride}
}

// Size returns the mass [kg] and volume [m³] of a particle in slot i.
func (p *Particles) Size(i int, species []Species) (mass, volume float64) {
	mass = p.Mass[i]
	volume = mass * species[0].Volume
	for s := 1; s < len(species); s++ {
		m := p.Mass[s*p.Stride+i]
		mass += m
		volume += m * species[s].Volume
	}
	return mass, volume
}

// set makes slot i a copy of slot j of from, at another concentration.
func (p *Particles) set(i int, number float64, from *Particles, j, species int) {
	p.Number[i], p.Charge[i] = number, from.Charge[j]
	for s := range species {
		p.Mass[s*p.Stride+i] = from.Mass[s*from.Stride+j]
	}
}

func (p *Particles) free(i, species int) {
	p.Number[i], p.Charge[i] = 0, 0
	for s := range species {
		p.Mass[s*p.Stride+i] = 0
	}
}

// scale multiplies every concentration of particles by a factor.
func (b *box) scale(t *team.Team, factor float64) {
	number, limit := b.Number, math.Float64bits(vanishing/factor)-1
	for i := range scaleVectors(t, len(number), b, number, factor, limit).Rest() {
		n := number[i]
		number[i] = n * factor
		if math.Float64bits(n)-1 < limit { // 0 < n < limit, in one comparison.
			b.free(i, len(b.species))
		}
	}
}

// load and assign fill vectors value by value. Copying one whole just after writing
// its values stalls a CPU until they are stored, which keeps slots from overlapping.
func load[V Vector](p *Particles, i, species int, m *V) {
	for s := range len(*m) {
		if s < species {
			(*m)[s] = p.Mass[s*p.Stride+i]
		}
	}
}

func assign[V Vector](to, from *V) {
	for s := range len(*to) {
		(*to)[s] = (*from)[s]
	}
}

func store[V Vector](p *Particles, i, species int, m *V) {
	for s := range len(*m) {
		if s < species {
			p.Mass[s*p.Stride+i] = (*m)[s]
		}
	}
}

// ahead starts to fetch the number and masses of the slot that follows i in a member's loop.
func ahead[V Vector](p *Particles, i, species int, m *V) {
	fast.Ahead(p.Number, i)
	for s := range len(*m) {
		if s < species {
			fast.Ahead(p.Mass, s*p.Stride+i)
		}
	}
}

// sumEach replaces each species' value by its sum over the team.
func sumEach[V Vector](t *team.Team, x *V, species int) {
	for first := 0; first < len(*x) && first < species; first += 4 {
		var four [4]float64
		for k := range len(four) {
			four[k] = (*x)[min(first+k, len(*x)-1)]
		}
		four = t.Sum4(four)
		for k := range len(four) {
			(*x)[min(first+k, len(*x)-1)] = four[k]
		}
	}
}

func flag(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

// roughLog returns log2(x) for positive x in units of 2⁻¹⁶, too low by 0.09 at most.
// It is the number's leading bits, so it costs nothing and is the same on every device.
func roughLog(x float64) int32 { return int32(math.Float64bits(x)>>36) - 1023<<16 }

// roughExp is the inverse of roughLog.
func roughExp(log int32) float64 { return math.Float64frombits(uint64(log+1023<<16) << 36) }
