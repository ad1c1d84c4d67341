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
	Before  []Gas
	Held    []uint32 // a bit for each species whose gas is prescribed, and so does not run down
	Vapours []Vapour // scratch, by seat and species
}

// CondenseNeed returns the scratch that they use: a second copy of a box's masses.
func CondenseNeed(slots, species int) Need { return Need{Floats: slots * species} }

// Vapour holds one species' coefficients in the air of one box.
type Vapour struct {
	Species
	Saturated float64 // kg/m³ over the flat, pure surface
	Kelvin    float64 // the Kelvin length; with mixed tension, per N/m
	Path      float64 // the vapour's mean free path
	HeatPath  float64
	Latent    float64 // see formulas.LatentResistance

	// Of the rest of a particle, what counts as a kg of this species: per κ-weighted m³, and per mole.
	PerSolute, PerMole float64
}

// vapours is a box's gas phase during a step. Every member keeps the same copy.
type vapours[V Vector] struct {
	Condensation
	species []Vapour // shared by the team
	moving  uint32   // a bit for each species that partitions
	held    uint32
	heat    bool // some have a latent heat that matters
	air     formulas.Air
	volume  float64
	gas     V       // kg/m³
	source  V       // kg/(m³ s)
	taken   V       // kg, by the particles so far
	verdict verdict // on a user's vapour pressures
}

func newVapours[V Vector](t *team.Team, a *CondenseArgs, b *box) (c vapours[V]) {
	n := len(b.species)
	c.Condensation, c.species, c.air, c.volume = a.Options[own(t, len(a.Options))], a.Vapours[t.Seat()*n:][:n], b.air, b.volume
	for s := range len(c.gas) {
		if s < n {
			c.gas[s] = b.gas[s].Concentration
			c.moving |= uint32(flag(b.gas[s].Partitions)) << uint32(s)
			c.heat = c.heat || c.Latent && b.gas[s].Partitions && b.species[s].LatentHeat > 0
		}
	}
	if len(a.Held) > 0 {
		c.held = a.Held[own(t, len(a.Held))]
	}
	c.refresh(t, b)
	return c
}

func (c *vapours[V]) moves(s int) bool { return c.moving>>(uint32(s)&31)&1 != 0 }

func (c *vapours[V]) holds(s int) bool { return c.held>>(uint32(s)&31)&1 != 0 }

// supply returns the most of a vapour [kg/m³] that the particles can take up in h seconds.
func (c *vapours[V]) supply(s int, h float64) float64 {
	if c.holds(s) {
		return math.MaxFloat64
	}
	return c.gas[s] + c.source[s]*h
}

// thermal reports whether the step changes the air.
func (c *vapours[V]) thermal() bool { return c.Heating || c.Updraft != 0 }

// refresh works out all that depends on the air.
func (c *vapours[V]) refresh(t *team.Team, b *box) {
	temperature := c.air.Temperature
	for s := range t.Each(len(c.species)) {
		v := Vapour{Species: b.species[s], HeatPath: formulas.HeatFreePath(c.air)}
		v.Accommodation *= c.Accommodation
		v.Saturated = c.verdict.saturation(&v.Species, temperature)
		v.Path = formulas.VapourFreePath(v.Diffusivity, v.MolarMass, temperature)
		v.Kelvin = float64(flag(c.Kelvin)) * formulas.KelvinLength(v.Volume, v.MolarMass, 1, temperature)
		v.Latent = float64(flag(c.Latent)) * formulas.LatentResistance(v.LatentHeat, v.Diffusivity, v.MolarMass, temperature)
		if !c.MixedTension {
			v.Kelvin *= v.Tension
		}
		if c.Activity == KappaActivity && v.Phase != Other {
			v.PerSolute = 1 / v.Volume
		} else if c.Activity != PureActivity && (v.Phase != Other || !c.PureSolutes) {
			v.PerMole = v.MolarMass
		}
		c.species[s] = v
	}
	t.Barrier()
}

// droplet holds the sums over a particle's species.
type droplet struct {
	volume, moles, solute float64
	radius, inverse       float64
	curvature             float64 // times a Vapour's Kelvin, the logarithm of its Kelvin factor
	cooling               float64 // the transition factor for heat
}

func (c *vapours[V]) describe(m *V, d *droplet) {
	var volume, moles, solute float64
	for s := range len(*m) {
		if s < len(c.species) {
			v := &c.species[s]
			volume, moles, solute = volume+(*m)[s]*v.Volume, moles+(*m)[s]*v.Moles, solute+(*m)[s]*v.Solute
		}
	}
	if d.volume, d.moles, d.solute = volume, moles, solute; volume == 0 {
		return
	}
	inverse := formulas.InverseRadius(volume)
	d.radius, d.inverse, d.curvature, d.cooling = 3/(4*math.Pi)*volume*inverse*inverse, inverse, inverse, 1
	if c.heat {
		d.cooling = formulas.TransitionFactor(c.species[0].HeatPath*inverse, 1)
	}
	if c.MixedTension {
		tension := 0.0
		for s := range len(*m) {
			if s < len(c.species) {
				tension += (*m)[s] * c.species[s].Volume * c.species[s].Tension
			}
		}
		d.curvature *= tension / volume
	}
}

// exchange is how a particle trades one species. With m of it, the particle gains
//
//	conductance × (gas - pure × m/(m + rest))  kg/s.
type exchange struct {
	conductance float64 // m³/s
	pure        float64 // kg/m³ over a pure droplet of this size
	rest        float64 // kg of the species that would dilute it as much as the others do
	activity    float64
}

func (v *Vapour) exchange(d *droplet, m, saturated float64) (e exchange) {
	transition := formulas.TransitionFactor(v.Path*d.inverse, v.Accommodation)
	e.conductance = formulas.TransferCoefficient(d.radius, v.Diffusivity, transition)
	if saturated == 0 {
		return e
	}
	e.pure = saturated * formulas.KelvinFactor(v.Kelvin*d.curvature)
	e.rest = d.solute*v.PerSolute + math.Abs(d.moles-m*v.Moles)*v.PerMole // Rounding may give either sign.
	e.activity = formulas.Activity(m, e.rest)
	if v.Latent != 0 {
		e.conductance *= formulas.LatentFactor(v.Latent*e.activity*e.pure*transition, d.cooling)
	}
	return e
}

// after returns the air h seconds on, when the particles have taken up the given kg/m³,
// and the factor by which it has expanded. Its heat capacity and density are those of dry air.
func (c *vapours[V]) after(uptake *V, h float64) (temperature, pressure, expansion float64) {
	work := formulas.Gravity * c.Updraft * h
	heat := 0.0
	for s := range len(c.gas) {
		if c.Heating && c.moves(s) {
			heat += c.species[s].LatentHeat * (*uptake)[s]
		}
	}
	temperature = c.air.Temperature + (heat/c.air.Density()-work)/formulas.AirHeatCapacity
	pressure = c.air.Pressure * math.Exp(-2*formulas.AirMolarMass/formulas.GasConstant*work/(temperature+c.air.Temperature))
	return temperature, pressure, temperature * c.air.Pressure / (c.air.Temperature * pressure)
}

// settle ends a substep of h seconds that moved the masses from one copy to another. It takes
// the uptake [kg/m³] from the gas; where there is too little, every gain shrinks in proportion.
func (c *vapours[V]) settle(t *team.Team, b *box, from, to *Particles, uptake *V, h float64) {
	for s := range len(c.gas) {
		supply := c.supply(s, h)
		if c.moves(s) && (*uptake)[s] > supply {
			(*uptake)[s] = ration(t, b.Number, from.Mass[s*from.Stride:], to.Mass[s*to.Stride:], supply)
		}
		if !c.holds(s) {
			c.gas[s] = max(0, supply-(*uptake)[s])
		}
		c.taken[s] += (*uptake)[s] * c.volume
	}
	if !c.thermal() {
		return
	}
	temperature, pressure, expansion := c.after(uptake, h)
	thinning := c.volume / (c.volume * expansion) // Of the volumes as rounded, so that no error builds up.
	c.air, c.volume = formulas.NewAir(temperature, pressure), c.volume*expansion
	b.scale(t, thinning)
	for s := range len(c.gas) {
		c.gas[s] *= thinning
	}
	t.Barrier() // All are done with the old coefficients.
	c.refresh(t, b)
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
	if !t.Leader() {
		return
	}
	b.meta.Temperature, b.meta.Pressure, b.meta.Volume = c.air.Temperature, c.air.Pressure, c.volume
	for s := range len(c.gas) {
		if s < len(b.gas) {
			b.gas[s].Concentration, b.gas[s].Transfer = c.gas[s], c.taken[s]
			if c.holds(s) {
				b.gas[s].Book(c.taken[s])
			}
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
