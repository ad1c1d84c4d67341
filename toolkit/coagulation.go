package toolkit

import (
	"slices"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/aerosol"
)

// Brownian is coagulation by thermal motion, in any regime (Fuchs 1964).
// All mechanisms of coagulation that are given add up in one sampler, which substeps by itself.
type Brownian struct {
	// Efficiency is the share of collisions that stick. Left at 0 it is 1; through [PerBox], 0 is 0.
	Efficiency float64 `json:"efficiency,omitempty" want:"0 1e3" default:"1"`
}

// Charged is Brownian coagulation under the Coulomb force (Gopalakrishnan & Hogan 2012).
// Given with [Brownian] it takes that kernel's place, so diffusion is never counted twice;
// their efficiencies then multiply.
type Charged Brownian

// Sedimentation is coagulation of particles that settle at different speeds.
// At the default efficiency of 1 it is an upper bound.
type Sedimentation Brownian

// Shear is coagulation in turbulence (Saffman & Turner 1956).
type Shear struct {
	Dissipation float64 `json:"dissipation" unit:"m2 s-3"`
	// FluidDensity is the air's by default.
	FluidDensity float64 `json:"fluid_density,omitempty" unit:"kg m-3"`
}

// ConstantKernel makes every pair collide alike.
type ConstantKernel struct {
	Coefficient float64 `json:"coefficient" unit:"m3 s-1"`
}

// AdditiveKernel is the coefficient times the sum of the two volumes (Golovin 1963).
type AdditiveKernel struct {
	Coefficient float64 `json:"coefficient" unit:"s-1"`
}

func (Brownian) kind() string       { return "brownian" }
func (Charged) kind() string        { return "charged" }
func (Sedimentation) kind() string  { return "sedimentation" }
func (Shear) kind() string          { return "shear" }
func (ConstantKernel) kind() string { return "constant_kernel" }
func (AdditiveKernel) kind() string { return "additive_kernel" }

// Stage implements [Process].
func (Brownian) Stage() Stage { return StageCoagulation }

// Stage implements [Process].
func (Charged) Stage() Stage { return StageCoagulation }

// Stage implements [Process].
func (Sedimentation) Stage() Stage { return StageCoagulation }

// Stage implements [Process].
func (Shear) Stage() Stage { return StageCoagulation }

// Stage implements [Process].
func (ConstantKernel) Stage() Stage { return StageCoagulation }

// Stage implements [Process].
func (AdditiveKernel) Stage() Stage { return StageCoagulation }

func (Brownian) prepare(p *program, each []Process) error {
	return addMechanism(p, each, func(b Brownian, m *aerosol.Mechanisms) { m.Brownian = b.Efficiency * efficiencySoFar(p, "charged", m) })
}

func (Charged) prepare(p *program, each []Process) error {
	return addMechanism(p, each, func(c Charged, m *aerosol.Mechanisms) {
		m.Brownian, m.Coulomb = c.Efficiency*efficiencySoFar(p, "brownian", m), true
	})
}

func efficiencySoFar(p *program, other string, m *aerosol.Mechanisms) float64 {
	if p.claimed[other] {
		return m.Brownian
	}
	return 1
}

func (Sedimentation) prepare(p *program, each []Process) error {
	return addMechanism(p, each, func(s Sedimentation, m *aerosol.Mechanisms) { m.Sedimentation = s.Efficiency })
}

func (Shear) prepare(p *program, each []Process) error {
	return addMechanism(p, each, func(s Shear, m *aerosol.Mechanisms) { m.Dissipation, m.FluidDensity = s.Dissipation, s.FluidDensity })
}

func (ConstantKernel) prepare(p *program, each []Process) error {
	return addMechanism(p, each, func(k ConstantKernel, m *aerosol.Mechanisms) { m.Constant = k.Coefficient })
}

func (AdditiveKernel) prepare(p *program, each []Process) error {
	return addMechanism(p, each, func(k AdditiveKernel, m *aerosol.Mechanisms) { m.Additive = k.Coefficient })
}

func addMechanism[P Process](p *program, each []Process, set func(P, *aerosol.Mechanisms)) error {
	p.claim(each[0].kind())
	p.mechanisms = spread(p.mechanisms, len(each))
	for b := range p.mechanisms {
		set(each[min(b, len(each)-1)].(P), &p.mechanisms[b])
	}
	return nil
}

// coagulate adds the one sampler, once every mechanism is known. Which kernel runs depends on
// the processes and on whether any box has agglomerates; both give the same collisions.
func (p *program) coagulate() {
	if p.mechanisms == nil {
		return
	}
	kernel, own := forSlots(p.engine, aerosol.CoagulateSpheresNarrow, aerosol.CoagulateSpheres), p.ownKernel
	if slices.ContainsFunc(p.mechanisms, func(m aerosol.Mechanisms) bool {
		return m != aerosol.Mechanisms{Brownian: m.Brownian} || own.function != nil && (m.Brownian != 0 || !own.bounded)
	}) || slices.ContainsFunc(p.layout.boxes, func(b aerosol.Box) bool { return b.Shape.Dimension != 0 }) {
		kernel = forSlots(p.engine, aerosol.CoagulateNarrow, aerosol.Coagulate)
	}
	args := &aerosol.CoagulateArgs{Mechanisms: device.Put(p, p.mechanisms), Own: own.settings, Kernel: own.function}
	defer p.bind(kernel, own.hooks)()
	p.position, p.mayFault = 2*int(StageCoagulation), true
	launch(p, kernel, args, &args.Step, aerosol.Need{})
}
