package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/fast"
	"github.com/motes/motes/kernels/formulas"
)

// droplet holds the sums over a particle's species.
type droplet struct {
	volume, moles, solute float64
	radius, inverse       float64
	curvature             float64 // times a vapour's kelvin, the logarithm of its Kelvin factor
	cooling               float64 // the transition factor for heat
}

func (c *vapours[V]) describe(m *V, d *droplet) {
	fast.Reread()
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
		d.cooling = formulas.TransitionFactor(c.species[0].heatPath*inverse, 1)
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

func (v *vapour) exchange(d *droplet, m, saturated float64) (e exchange) {
	transition := formulas.TransitionFactor(v.path*d.inverse, v.Accommodation)
	e.conductance = formulas.TransferCoefficient(d.radius, v.Diffusivity, transition)
	if saturated == 0 {
		return e
	}
	e.pure = saturated * formulas.KelvinFactor(v.kelvin*d.curvature)
	e.rest = d.solute*v.perSolute + math.Abs(d.moles-m*v.Moles)*v.perMole // Rounding may give either sign.
	e.activity = formulas.Activity(m, e.rest)
	if v.latent != 0 {
		e.conductance *= formulas.LatentFactor(v.latent*e.activity*e.pure*transition, d.cooling)
	}
	return e
}
