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
}

// CondenseNeed returns the scratch that they use: a second copy of a box's masses.
func CondenseNeed(slots, species int) Need { return Need{Floats: slots * species} }

// vapours is a box's gas phase during a step. Every member keeps the same copy.
type vapours[V Vector] struct {
	Condensation
	species   []Species
	moving    uint32 // a bit for each species that partitions
	air       formulas.Air
	volume    float64
	heatPath  float64 // 0 if no species has latent heat
	gas       V       // kg/m³
	saturated V       // kg/m³ over the flat, pure surface
	kelvin    V       // Kelvin length per surface tension
	path      V       // the vapour's mean free path
	latent    V       // see formulas.LatentResistance
	taken     V       // kg, by the particles so far
}

func newVapours[V Vector](b *box, options Condensation) (c vapours[V]) {
	c.Condensation, c.species, c.air, c.volume = options, b.species, b.air, b.volume
	for s := range len(c.gas) {
		if s < len(b.gas) {
			c.gas[s] = b.gas[s].Concentration
			c.moving |= uint32(flag(b.gas[s].Partitions)) << uint32(s)
		}
	}
	c.refresh()
	return c
}

func (c *vapours[V]) moves(s int) bool { return c.moving>>uint32(s)&1 != 0 }

// thermal reports whether the step changes the air.
func (c *vapours[V]) thermal() bool { return c.Heating || c.Updraft != 0 }

// refresh works out all that depends on the air.
func (c *vapours[V]) refresh() {
	temperature, heat := c.air.Temperature, false
	for s := range len(c.gas) {
		if !c.moves(s) {
			continue
		}
		sp := &c.species[s]
		c.saturated[s] = sp.Saturation(temperature)
		c.path[s] = formulas.VapourFreePath(sp.Diffusivity, sp.MolarMass, temperature)
		if c.Kelvin && c.saturated[s] > 0 {
			c.kelvin[s] = formulas.KelvinLength(sp.Volume, sp.MolarMass, 1, temperature)
		}
		if c.Latent && c.saturated[s] > 0 && sp.LatentHeat > 0 {
			c.latent[s] = formulas.LatentResistance(sp.LatentHeat, sp.Diffusivity, sp.MolarMass, temperature)
			heat = true
		}
	}
	if heat {
		c.heatPath = formulas.HeatFreePath(c.air)
	}
}

// droplet holds the sums over a particle's species.
type droplet struct {
	volume, moles, solute float64
	tension               float64 // volume-weighted
	radius, inverse       float64
	cooling               float64 // 1 over the transition factor for heat
}

func (c *vapours[V]) describe(m *V, d *droplet) {
	var volume, moles, solute, tension float64
	for s := range len(*m) {
		if s < len(c.species) {
			sp := &c.species[s]
			volume += (*m)[s] * sp.Volume
			moles += (*m)[s] * sp.Moles
			solute += (*m)[s] * sp.Solute
			if c.MixedTension {
				tension += (*m)[s] * sp.Volume * sp.Tension
			}
		}
	}
	if d.volume, d.moles, d.solute = volume, moles, solute; volume == 0 {
		return
	}
	d.inverse = formulas.InverseRadius(d.volume)
	d.radius = 3 / (4 * math.Pi) * d.volume * d.inverse * d.inverse
	if c.MixedTension {
		d.tension = tension / volume
	}
	if c.heatPath != 0 {
		d.cooling = 1 / formulas.TransitionFactor(c.heatPath*d.inverse, 1)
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

// curvature returns the logarithm of the Kelvin factor.
func (c *vapours[V]) curvature(d *droplet, s int) float64 {
	tension := c.species[s].Tension
	if c.MixedTension {
		tension = d.tension
	}
	return c.kelvin[s] * tension * d.inverse
}

func (c *vapours[V]) exchange(d *droplet, s int, m, saturated float64) (e exchange) {
	sp := &c.species[s]
	transition := formulas.TransitionFactor(c.path[s]*d.inverse, sp.Accommodation*c.Accommodation)
	e.conductance = formulas.TransferCoefficient(d.radius, sp.Diffusivity, transition)
	if saturated == 0 {
		return e
	}
	e.pure = saturated * formulas.KelvinFactor(c.curvature(d, s))
	if c.Activity == KappaActivity && sp.Phase != Other {
		e.rest = d.solute / sp.Volume
	} else if c.Activity != PureActivity {
		e.rest = math.Abs(d.moles-m*sp.Moles) * sp.MolarMass // Rounding may give either sign.
	}
	e.activity = formulas.Activity(m, e.rest)
	if c.latent[s] != 0 {
		e.conductance /= 1 + c.latent[s]*e.activity*e.pure*transition*d.cooling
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
		if c.moves(s) && (*uptake)[s] > c.gas[s] {
			(*uptake)[s] = ration(t, b.Number, from.Mass[s*from.Stride:], to.Mass[s*to.Stride:], c.gas[s])
		}
		c.gas[s] = max(0, c.gas[s]-(*uptake)[s])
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
	c.refresh()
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
