package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/team"
)

// Range is a closed interval.
type Range struct{ Min, Max float64 }

func (r Range) holds(x float64) bool { return x >= r.Min && x <= r.Max }

// Nucleation is a law, J = Activation N + Kinetic N² for N molecules of the precursor per m³.
type Nucleation struct {
	Precursor                               int
	Activation, Kinetic                     float64
	Molecules, Temperature, SaturationRatio Range // where it is valid
	Slots                                   int   // that share a step's particles; 0 gives each real particle its own
}

// NucleateArgs are the arguments of Nucleate.
type NucleateArgs struct {
	Step
	Resampling
	Laws    []Nucleation
	Cluster []float64 // kg of each species in a new particle
	Own     Own
	Rate    NucleationHook // replaces the laws' own
}

// Nucleate makes new particles out of the gas.
//
//motes:kernel blocks=4
func Nucleate(t *team.Team, a *NucleateArgs) {
	b := a.box(t.Job())
	law := &a.Laws[own(t, len(a.Laws))]
	rate, cause, value := a.rate(t, &b, law)
	supply := math.MaxFloat64 // of particles, per m³
	for s, m := range a.Cluster {
		if m > 0 {
			supply = min(supply, b.gas[s].Concentration/m)
		}
	}
	number, count := min(rate*b.seconds, supply), law.Slots
	stream := a.stream(&b, NucleationStream, 0)
	t.Barrier() // All have read the box.
	if cause != NoFault {
		a.fail(t, &b, cause, value)
	}
	if law.Slots == 0 && t.Leader() {
		b.meta.Draws[NucleationStream]++
	}
	if number < vanishing*float64(a.Slots) {
		return
	}
	u := stream.Uniform(0)
	if law.Slots == 0 {
		count = wholeParticles(number, supply, b.volume, u)
	}
	if count == 0 {
		return
	}
	free := vacancy{}
	for try, need := 0, count; try < 2 && free.count < need; try, need = try+1, 1 { // Failing the whole need, a smaller box needs less.
		if try == 0 || law.Slots == 0 && a.MinScale < 1 {
			free = a.makeRoom(t, &b, need, a.Tolerance)
		}
	}
	if free.count < count {
		scale := float64(free.count) / (number * b.volume)
		if law.Slots != 0 || scale < a.MinScale || scale*b.volume < a.MinVolume {
			a.refuse(t, &b, free, float64(count))
			return
		}
		b.shrink(t, scale)
		count = free.count
	}
	if law.Slots == 0 {
		number = float64(count) / b.volume
	}
	slots := a.lowestFree(t, &b, free, count)
	for k := range t.Each(count) {
		b.Number[slots[k]] = number / float64(count)
		for s, m := range a.Cluster {
			b.Mass[s*b.Stride+slots[k]] = m
		}
	}
	for s := range t.Each(len(b.gas)) {
		b.gas[s].Concentration = max(0, b.gas[s].Concentration-number*a.Cluster[s])
	}
}

// wholeParticles rounds the particles in a volume without bias, but never above the supply.
func wholeParticles(number, supply, volume, u float64) int {
	return int(min(math.Floor(number*volume+u), math.Floor(supply*volume), 1<<52))
}

// rate returns J [1/(m³ s)], or why the law does not hold.
func (a *NucleateArgs) rate(t *team.Team, b *box, law *Nucleation) (rate float64, cause Cause, value float64) {
	precursor, temperature := &b.species[law.Precursor], b.air.Temperature
	gas := b.gas[law.Precursor].Concentration
	molecules := gas * precursor.Moles * formulas.Avogadro
	switch {
	case gas == 0:
		return 0, NoFault, 0
	case !law.Molecules.holds(molecules):
		return 0, PrecursorOutOfRange, molecules
	case !law.Temperature.holds(temperature):
		return 0, TemperatureOutOfRange, temperature
	}
	var v verdict
	ratio := gas / v.saturation(precursor, temperature)
	if v.cause != NoFault {
		return 0, v.cause, v.value
	}
	if ratio > law.SaturationRatio.Max {
		return 0, SaturationOutOfRange, ratio
	}
	if ratio < law.SaturationRatio.Min {
		return 0, NoFault, 0
	}
	if a.Rate != nil {
		user := a.caller(t, b, &a.Own)
		rate = user.bounded(a.Rate(molecules, user.box))
		return rate, user.cause, user.value
	}
	return (law.Activation + law.Kinetic*molecules) * molecules, NoFault, 0
}

// shrink scales the volume that represents the box, and its ledgers. Concentrations stay.
func (b *box) shrink(t *team.Team, scale float64) {
	b.volume *= scale
	if !t.Leader() {
		return
	}
	b.meta.Volume = b.volume
	for s := range b.gas {
		g := &b.gas[s]
		g.Baseline, g.Source, g.Sink = g.Baseline*scale, g.Source*scale, g.Sink*scale
		g.Received, g.Transfer = g.Received*scale, g.Transfer*scale
	}
}
