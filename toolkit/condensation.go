package toolkit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/aerosol"
)

// Condensation moves every species that partitions between the gas and the particles.
// The zero value is right for haze, cloud droplets and acids at any time step. Vapour that earlier
// stages of the step have added arrives evenly during it, and a prescribed vapour stays as prescribed.
type Condensation struct {
	// Integrator is "implicit", with error control, or "explicit": Particula's four
	// Euler substeps, which refuse a step at which they are unstable.
	Integrator string `json:"integrator,omitempty"`
	// Activity is "kappa" (κ for water, mole fraction for the rest), "ideal"
	// (mole fraction for all) or "pure" (1 for all).
	Activity string `json:"activity,omitempty"`
	// PureSolutes gives every species but water an activity of 1, as in a phase of its own.
	PureSolutes bool `json:"pure_solutes,omitempty"`
	// SurfaceTension is "static" (that of the species condensing) or "weighted" (by volume, over the particle).
	SurfaceTension string `json:"surface_tension,omitempty"`
	// NoKelvin and NoLatentHeat leave out curvature, and the warming of a growing particle.
	NoKelvin     bool `json:"no_kelvin,omitempty"`
	NoLatentHeat bool `json:"no_latent_heat,omitempty"`
	// Accommodation multiplies each species' own coefficient. The default is 1.
	Accommodation float64 `json:"accommodation,omitempty" want:"1e-12 1" default:"1"`

	// Heating lets latent heat warm the air. An Updraft implies it, and lifts the box adiabatically.
	Heating bool    `json:"heating,omitempty"`
	Updraft float64 `json:"updraft,omitempty" unit:"m s-1" want:"-200 200"`

	// KeepTransfer keeps what each particle gained in the last step, for [Simulation.Transfer].
	KeepTransfer bool `json:"keep_transfer,omitempty"`
}

func (Condensation) kind() string { return "condensation" }

// Stage implements [Process].
func (Condensation) Stage() Stage { return StageCondensation }

func (c Condensation) prepare(p *program, each []Process) error {
	integrator, integratorErr := choose("integrator", c.Integrator, "implicit", "explicit")
	activity, activityErr := choose("activity", c.Activity, "kappa", "ideal", "pure")
	tension, tensionErr := choose("surface_tension", c.SurfaceTension, "static", "weighted")
	if err := cmp.Or(integratorErr, activityErr, tensionErr); err != nil {
		return err
	}
	if !slices.ContainsFunc(p.layout.species, func(s Species) bool { return s.Diffusivity > 0 }) {
		return errors.New("no species has a vapour diffusivity; add one with toolkit.Vapour or toolkit.Humidity")
	}
	phases := map[string]string{}
	for _, s := range p.layout.species {
		if s.Diffusivity > 0 {
			phases[s.Water] = s.Name
		}
	}
	if phases["liquid"] != "" && phases["ice"] != "" {
		return fmt.Errorf("%w: %q and %q would each have a vapour of their own, and mixed-phase clouds are not modelled; "+
			"use one of them, or give the other a diffusivity of 0 to hold its mass", ErrUnsupportedCapability, phases["liquid"], phases["ice"])
	}
	p.claim("condensation")
	p.mayFault = true
	args := &aerosol.CondenseArgs{Options: convert(p, each, func(c Condensation) (aerosol.Condensation, error) {
		return aerosol.Condensation{
			Activity: aerosol.Activity(activity), PureSolutes: c.PureSolutes, MixedTension: tension == 1,
			Kelvin: !c.NoKelvin, Latent: !c.NoLatentHeat,
			Heating: c.Heating || c.Updraft != 0, Updraft: c.Updraft, Accommodation: c.Accommodation,
		}, nil
	})}
	e := p.engine
	kernel := forWidth(e, forSlots(e, aerosol.CondenseNarrow, aerosol.Condense3), aerosol.Condense8, aerosol.Condense32)
	if integrator == 1 {
		kernel = forWidth(e, forSlots(e, aerosol.CondenseExplicitNarrow, aerosol.CondenseExplicit3), aerosol.CondenseExplicit8, aerosol.CondenseExplicit32)
	}
	defer p.bind(kernel, p.layout.withLaws(nil, func(int) bool { return true }))()
	p.condense, p.implicit = args, integrator == 0
	if c.KeepTransfer {
		p.transfer = device.Make[float64](p, len(e.state.Mass))
		p.do(func(int) { device.Copy(p.Queue, p.transfer, e.state.Mass) })
	}
	launch(p, kernel, args, &args.Step, aerosol.CondenseNeed(e.state.Slots, len(e.state.Species)))
	if change := (&aerosol.SubtractArgs{After: e.state.Mass, Before: p.transfer}); c.KeepTransfer {
		p.do(func(int) { device.Launch(p.Queue, aerosol.Subtract, change, 1, len(change.After)) })
	}
	return nil
}

// feedCondensation tells condensation what the stages before it do to the gas, once all are known.
func (p *program) feedCondensation() {
	if p.condense == nil {
		return
	}
	p.condense.Held = device.Put(p, p.held)
	if gas := p.engine.state.Gas; p.implicit && slices.ContainsFunc(p.tasks, func(t task) bool { return t.position <= 2*int(StageGas) }) {
		p.condense.Before, p.position = device.Make[aerosol.Gas](p, len(gas)), -1
		p.do(func(int) { device.Copy(p.Queue, p.condense.Before, gas) })
	}
}
