package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/team"
)

// Activity selects how solutes lower a species' vapour pressure.
type Activity int

// The activity models.
const (
	KappaActivity Activity = iota // κ for water, ideal for the rest
	IdealActivity
	PureActivity
)

// Condensation holds the choices of both integrators.
type Condensation struct {
	Activity      Activity
	PureSolutes   bool
	MixedTension  bool
	Kelvin        bool
	Latent        bool
	Heating       bool    // latent heat warms the air
	Updraft       float64 // m/s
	Accommodation float64 // multiplies each species' own
}

// CondenseArgs are the arguments of the condensation kernels.
type CondenseArgs struct {
	Step
	Options []Condensation
	// Before is the gas as the step began. The implicit integrator feeds in what has been added
	// since, at a steady rate: all at once, a vapour that condenses within a step would come out too low.
	Before []Gas
	Held   []uint32 // a bit for each species whose gas is prescribed, and so does not run down
}

// CondenseNeed returns the scratch that they use: a second copy of a box's masses.
func CondenseNeed(slots, species int) Need { return Need{Floats: slots * species} }

// vapour is one species in the air of one box.
type vapour struct {
	Species
	saturated float64 // kg/m³ over the flat, pure surface
	kelvin    float64 // the Kelvin length; with mixed tension, per N/m
	path      float64 // the vapour's mean free path
	heatPath  float64
	latent    float64 // see formulas.LatentResistance

	// Of the rest of a particle, what counts as a kg of this species: per κ-weighted m³, and per mole.
	perSolute, perMole float64

	gas    float64 // kg/m³
	source float64 // kg/(m³ s)
	uptake float64 // kg/m³, by the particles in this substep
	taken  float64 // kg, by the particles so far
	held   bool    // the gas is prescribed
	search
}

// supply returns the most [kg/m³] that the particles can take up in h seconds.
func (v *vapour) supply(h float64) float64 {
	if v.held {
		return math.MaxFloat64
	}
	return v.gas + v.source*h
}

// vapours is a box's gas phase during a step. Every member keeps the same copy.
type vapours[V Vector] struct {
	Condensation
	species []vapour // see team.Common
	moving  uint32   // a bit for each species that partitions
	heat    bool     // some have a latent heat that matters
	air     formulas.Air
	volume  float64
	verdict verdict // on a user's vapour pressures
}

func newVapours[V Vector](t *team.Team, a *CondenseArgs, b *box, room []vapour) (c vapours[V]) {
	c.Condensation, c.species, c.air, c.volume = a.Options[own(t, len(a.Options))], room[:len(b.species)], b.air, b.volume
	for s := range t.Tend(len(c.species)) {
		v := &c.species[s]
		v.Species, v.gas, v.source, v.taken = b.species[s], b.gas[s].Concentration, 0, 0
		v.Accommodation *= c.Accommodation
		v.held = len(a.Held) > 0 && a.Held[own(t, len(a.Held))]>>uint32(s)&1 != 0
		v.perSolute, v.perMole = 0, 0
		if c.Activity == KappaActivity && v.Phase != Other {
			v.perSolute = 1 / v.Volume
		} else if c.Activity != PureActivity && (v.Phase != Other || !c.PureSolutes) {
			v.perMole = v.MolarMass
		}
		c.refresh(v)
	}
	for s := range c.species {
		c.moving |= uint32(flag(b.gas[s].Partitions)) << uint32(s)
		c.heat = c.heat || b.gas[s].Partitions && c.species[s].latent != 0
	}
	return c
}

func (c *vapours[V]) moves(s int) bool { return c.moving>>(uint32(s)&31)&1 != 0 }

// thermal reports whether the step changes the air.
func (c *vapours[V]) thermal() bool { return c.Heating || c.Updraft != 0 }

// refresh works out all that depends on the air.
func (c *vapours[V]) refresh(v *vapour) {
	temperature := c.air.Temperature
	v.saturated = c.verdict.saturation(&v.Species, temperature)
	v.path, v.kelvin, v.latent = formulas.VapourFreePath(v.Diffusivity, v.MolarMass, temperature), 0, 0
	v.heatPath = formulas.HeatFreePath(c.air)
	if c.Kelvin {
		v.kelvin = formulas.KelvinLength(v.Volume, v.MolarMass, 1, temperature)
	}
	if !c.MixedTension {
		v.kelvin *= v.Tension
	}
	if c.Latent {
		v.latent = formulas.LatentResistance(v.LatentHeat, v.Diffusivity, v.MolarMass, temperature)
	}
}

// after returns the air h seconds on, when the particles have had their uptake,
// and the factor by which it has expanded. Its heat capacity and density are those of dry air.
func (c *vapours[V]) after(h float64) (temperature, pressure, expansion float64) {
	work := formulas.Gravity * c.Updraft * h
	heat := 0.0
	for s := range c.species {
		if c.Heating && c.moves(s) {
			heat += c.species[s].LatentHeat * c.species[s].uptake
		}
	}
	temperature = c.air.Temperature + (heat/c.air.Density()-work)/formulas.AirHeatCapacity
	pressure = c.air.Pressure * math.Exp(-2*formulas.AirMolarMass/formulas.GasConstant*work/(temperature+c.air.Temperature))
	return temperature, pressure, temperature * c.air.Pressure / (c.air.Temperature * pressure)
}

// settle ends a substep of h seconds that moved the masses from one copy to another. It takes
// the uptake from the gas; where there is too little, every gain shrinks in proportion.
func (c *vapours[V]) settle(t *team.Team, b *box, from, to *Particles, h float64) {
	for s := range c.species {
		if v := &c.species[s]; v.uptake > v.supply(h) {
			uptake := ration(t, b.Number, from.Mass[s*from.Stride:], to.Mass[s*to.Stride:], v.supply(h))
			for range t.Tend(1) {
				v.uptake = uptake
			}
		}
	}
	for s := range t.Tend(len(c.species)) {
		v := &c.species[s]
		if v.taken += v.uptake * c.volume; !v.held {
			v.gas = max(0, v.supply(h)-v.uptake)
		}
	}
	if !c.thermal() {
		return
	}
	temperature, pressure, expansion := c.after(h)
	thinning := c.volume / (c.volume * expansion) // Of the volumes as rounded, so that no error builds up.
	c.air, c.volume = formulas.NewAir(temperature, pressure), c.volume*expansion
	b.scale(t, thinning)
	for s := range t.Tend(len(c.species)) {
		v := &c.species[s]
		v.gas, v.source = v.gas*thinning, v.source*thinning // What is still to come is a mass too.
		c.refresh(v)
	}
}

// ration is the inventory limiter for one species. It returns the uptake that is left.
func ration(t *team.Team, number, from, to []float64, gas float64) float64 {
	var demand, release, uptake float64
	for i := range t.Each(len(number)) {
		if number[i] != 0 {
			demand += number[i] * max(to[i]-from[i], 0)
			release += number[i] * max(from[i]-to[i], 0)
		}
	}
	demand = t.Sum(demand)
	share := min(1, (gas+t.Sum(release))/demand)
	for i := range t.Each(len(number)) {
		if number[i] != 0 {
			to[i] = min(to[i], from[i]+share*max(to[i]-from[i], 0))
			uptake += number[i] * (to[i] - from[i])
		}
	}
	return t.Sum(uptake)
}

// MinTemperature and MaxTemperature bound the air [K].
const (
	MinTemperature = 100
	MaxTemperature = 3000
)

func (c *vapours[V]) airInRange() bool {
	return c.air.Temperature >= MinTemperature && c.air.Temperature <= MaxTemperature
}

// finish frees the slots that have evaporated, if any member has seen one, and stores the gas phase.
func (c *vapours[V]) finish(t *team.Team, a *CondenseArgs, b *box, emptied bool) {
	if b.species[0].Laws != nil && a.convict(t, b, c.verdict) {
		return
	}
	if t.MaxInt32(flag(emptied)) != 0 {
		for i := range t.Each(len(b.Number)) {
			if mass, _ := b.Size(i, b.species); mass == 0 {
				b.free(i, len(b.species))
			}
		}
	}
	if !c.airInRange() {
		a.fail(t, b, AirOutOfRange, c.air.Temperature)
		return
	}
	if t.Leader() {
		b.meta.Temperature, b.meta.Pressure, b.meta.Volume = c.air.Temperature, c.air.Pressure, c.volume
	}
	for s := range t.Each(len(c.species)) {
		v := &c.species[s]
		if b.gas[s].Concentration, b.gas[s].Transfer = v.gas, v.taken; v.held {
			b.gas[s].Book(v.taken)
		}
	}
}

// SubtractArgs are the arguments of Subtract.
type SubtractArgs struct{ After, Before []float64 }

// Subtract turns each value of Before into its change. It is one job.
//
//motes:kernel per=8
func Subtract(t *team.Team, a *SubtractArgs) {
	for i := range t.Each(len(a.After)) {
		a.Before[i] = a.After[i] - a.Before[i]
	}
}
