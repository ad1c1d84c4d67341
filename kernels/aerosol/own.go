package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/team"
)

// A user's function enters a kernel through a hook, a field of one of the types below. The CPU calls
// it. For a GPU the kernel is translated again, so there "hook != nil" is a constant and costs nothing.

// KernelHook returns a coagulation coefficient [m³/s].
//
//motes:hook
type KernelHook func(a, b formulas.Particle, box Conditions) float64

// LossHook returns a particle's rate of loss [1/s].
//
//motes:hook
type LossHook func(p formulas.Particle, box Conditions) float64

// NucleationHook returns the rate [1/(m³ s)] for the precursor's molecules per m³.
//
//motes:hook
type NucleationHook func(molecules float64, box Conditions) float64

// PressureHook returns the vapour pressure [Pa] by one of the user's laws, counting from 1.
//
//motes:hook
type PressureHook func(law int, temperature float64) float64

// UpdateHook returns what a slot becomes over a step.
//
//motes:hook
type UpdateHook func(s Slot, p formulas.Particle, box Conditions) Slot

// MaxNamed is the most species, and the most parameters, that a user's function is given.
const MaxNamed = 4

// Conditions are what a user's function knows of its box.
type Conditions struct {
	formulas.Air
	Time      float64           // s, at the start of the step
	Seconds   float64           // the length of the step
	Gas       [MaxNamed]float64 // kg/m³ of each species named
	Parameter [MaxNamed]float64
	Random    float64 // uniform in [0, 1), drawn for each slot of an update; 0 elsewhere
}

// Slot is what an update may change.
type Slot struct {
	Number float64           // particles per m³
	Charge float64           // a whole number of elementary charges
	Mass   [MaxNamed]float64 // kg in one particle, of each species named
}

// Own goes with a hook.
type Own struct {
	Boxes   []OwnBox // of each box, or one for all
	Species [MaxNamed]int
	Named   int   // how many of Species count
	Fault   Cause // the function's first
}

// OwnBox holds the settings of a user's function that may differ between boxes.
type OwnBox struct {
	Bound     float64
	Parameter [MaxNamed]float64
}

// OwnFault is the first cause of the first user's function. Each has OwnFaults of them, in the order below.
const OwnFault Cause = 1 << 8

// What a user's function may get wrong. Each adds to its first cause.
const (
	BadRate    Cause = iota // negative or not finite
	AboveBound              // the fault's value is the rate over its bound
	BadNumber
	BadMass
	BadCharge
	OwnFaults
)

// caller is what one member needs to call a user's function, and the first fault that it has seen.
type caller struct {
	verdict
	box   Conditions
	bound float64
	first Cause
}

func (a *Step) caller(t *team.Team, b *box, o *Own) caller {
	settings := &o.Boxes[own(t, len(o.Boxes))]
	c := caller{bound: settings.Bound, first: o.Fault}
	c.box = Conditions{Air: b.air, Time: float64(a.Clock[0].Nanoseconds) / 1e9, Seconds: b.seconds, Parameter: settings.Parameter}
	for k := range MaxNamed {
		if k < o.Named {
			c.box.Gas[k] = b.gas[o.Species[k]].Concentration
		}
	}
	return c
}

// bounded returns a rate that is finite, and from 0 to its bound. Any other is noted, and has no effect until the box fails.
//
//motes:scalar
func (c *caller) bounded(rate float64) float64 {
	switch {
	case !(rate >= 0 && rate <= math.MaxFloat64):
		c.note(c.first+BadRate, rate)
	case rate > c.bound:
		c.note(c.first+AboveBound, rate/c.bound)
	default:
		return rate
	}
	return 0
}

// verdict is the first fault that one member has seen.
type verdict struct {
	cause Cause
	value float64
}

func (v *verdict) note(cause Cause, value float64) {
	if v.cause == NoFault {
		v.cause, v.value = cause, value
	}
}

// saturation is [Species.Saturation], checked. The laws' causes of fault come first.
func (v *verdict) saturation(s *Species, temperature float64) float64 {
	pressure := s.Pressure(temperature)
	if s.Laws != nil && !(pressure >= 0 && pressure <= huge) {
		v.note(OwnFault+Cause(s.Law-1)*OwnFaults+BadRate, pressure)
		return 0
	}
	return formulas.MassConcentration(pressure, s.MolarMass, temperature)
}

// convict fails the box if any member has seen a fault, and reports whether one has. It is a barrier.
func (a *Step) convict(t *team.Team, b *box, v verdict) bool {
	cause := Cause(t.MaxInt32(int32(v.cause)))
	if cause == NoFault {
		return false
	}
	if v.cause != cause {
		v.value = math.Inf(-1)
	}
	a.fail(t, b, cause, t.Max(v.value))
	return true
}

// UpdateArgs are the arguments of the Update kernels.
type UpdateArgs struct {
	Step
	Own    Own
	Update UpdateHook
}

// Update3 applies a user's function to every active slot, and enters what it
// adds or removes in the ledger. It has no GPU code until its hook is bound.
func Update3(t *team.Team, a *UpdateArgs) { update[[3]float64](t, a) }

// Update8 is Update3 for up to 8 species.
func Update8(t *team.Team, a *UpdateArgs) { update[[8]float64](t, a) }

// Update32 is Update3 for up to 32 species.
func Update32(t *team.Team, a *UpdateArgs) { update[[MaxSpecies]float64](t, a) }

func update[V Vector](t *team.Team, a *UpdateArgs) {
	b := a.box(t.Job())
	c, stream, shape, species := a.caller(t, &b, &a.Own), a.stream(&b, WallStream, 1), b.meta.Shape, len(b.species)
	var gained V
	for i := range t.Each(len(b.Number)) {
		n := b.Number[i]
		if n == 0 {
			continue
		}
		var before, after V
		load(&b.Particles, i, species, &before)
		x, slot := weigh(&before, b.species), Slot{Number: n, Charge: b.Charge[i]}
		for k := range MaxNamed {
			if k < a.Own.Named {
				slot.Mass[k] = b.Mass[a.Own.Species[k]*b.Stride+i]
			}
		}
		c.box.Random = stream.Uniform(i)
		if slot = a.Update(slot, shape.Particle(x.mass, x.volume, slot.Charge, b.air), c.box); !c.accepts(&slot, a.Own.Named) {
			continue
		}
		b.Number[i], b.Charge[i] = slot.Number, slot.Charge
		for k := range MaxNamed {
			if k < a.Own.Named {
				b.Mass[a.Own.Species[k]*b.Stride+i] = slot.Mass[k]
			}
		}
		if load(&b.Particles, i, species, &after); slot.Number < vanishing || weigh(&after, b.species).mass < lightest {
			b.free(i, species)
			slot.Number = 0
		}
		for s := range len(gained) {
			gained[s] += (slot.Number-n)*after[s] + n*(after[s]-before[s])
		}
	}
	a.convict(t, &b, c.verdict)
	sumEach(t, &gained, species)
	if t.Leader() {
		b.meta.Draws[WallStream]++
		for s := range len(gained) {
			if s < species {
				b.gas[s].Book(gained[s] * b.volume)
			}
		}
	}
}

// The least mass [kg] of a particle, and the most of anything, that a state may hold.
const lightest, huge = 1e-60, 1e40

// accepts reports whether an update has left a slot valid, and notes why not.
func (c *caller) accepts(s *Slot, named int) bool {
	if !(s.Number >= 0 && s.Number <= huge) {
		c.note(c.first+BadNumber, s.Number)
	}
	if s.Charge != math.Trunc(s.Charge) || math.Abs(s.Charge) > huge {
		c.note(c.first+BadCharge, s.Charge)
	}
	for k := range MaxNamed {
		if m := s.Mass[k]; !(m >= 0 && m <= huge) || k >= named && m != 0 {
			c.note(c.first+BadMass, m)
		}
	}
	return c.cause == NoFault
}
