package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/random"
	"github.com/motes/motes/kernels/team"
)

// Mechanisms says what makes particles collide. Their kernels add.
type Mechanisms struct {
	Brownian      float64 // collision efficiency; 0 is off
	Coulomb       bool    // the Brownian rate feels charge
	Sedimentation float64 // collision efficiency
	Dissipation   float64 // m²/s³
	FluidDensity  float64 // kg/m³; 0 is the air's
	Constant      float64 // m³/s
	Additive      float64 // 1/s
}

// CoagulateArgs are the arguments of Coagulate.
type CoagulateArgs struct {
	Step
	Mechanisms []Mechanisms
	Own        Own // its bound is a multiple of the free-molecular kernel
	Kernel     KernelHook
}

// Coagulate collides weighted slots, all or nothing, in disjoint pairs (Shima et al. 2009).
//
//motes:kernel threads=128 per=8 blocks=5
func Coagulate(t *team.Team, a *CoagulateArgs) { coagulate(t, a, false) }

// CoagulateSpheres is Coagulate for neutral Brownian motion of spheres alone, or for a user's
// bounded kernel alone. It rules out most pairs cheaply, and needs fewer registers.
//
//motes:kernel blocks=4
func CoagulateSpheres(t *team.Team, a *CoagulateArgs) { coagulate(t, a, true) }

// CoagulateNarrow is Coagulate for small boxes.
//
//motes:kernel threads=8 blocks=16
func CoagulateNarrow(t *team.Team, a *CoagulateArgs) { coagulate(t, a, false) }

// CoagulateSpheresNarrow is CoagulateSpheres for small boxes.
//
//motes:kernel threads=8 blocks=24
func CoagulateSpheresNarrow(t *team.Team, a *CoagulateArgs) { coagulate(t, a, true) }

// maxSubsteps stops a step that would never end.
const maxSubsteps = 1 << 20

func coagulate(t *team.Team, a *CoagulateArgs, spheres bool) {
	b := a.box(t.Job())
	c := collider{Mechanisms: a.Mechanisms[own(t, len(a.Mechanisms))], air: b.air, shape: b.meta.Shape, spheres: spheres}
	most := c.Brownian
	if c.hook = a.Kernel; c.hook != nil {
		user := a.caller(t, &b, &a.Own)
		c.conditions, most = user.box, user.bound
	}
	c.ballistic = most * roughness * math.Pi * formulas.ThermalSpeed(1, b.air.Temperature)
	c.physical = c.hook != nil || c.Brownian != 0 || c.Sedimentation != 0 || c.Dissipation != 0
	c.charged = !spheres && (c.hook != nil || c.Coulomb)
	events := 0
	for left, part := b.seconds, 0; left > 0; part++ {
		stream := a.stream(&b, CoagulationStream, part)
		slots, frequency := c.survey(t, &b, stream)
		if part == maxSubsteps || !(frequency < math.MaxFloat64) {
			a.fail(t, &b, CoagulationTooFast, frequency)
			break
		}
		if slots == 0 {
			break
		}
		h := left / max(1, math.Ceil(left*frequency))
		count := c.collide(t, &b, slots, h, stream)
		if c.hook != nil && c.wrong != 0 {
			count = -1 << 32 // It outweighs all events, so that one sum serves for both.
		}
		if count = t.Count(count); c.hook != nil && count < 0 {
			a.convict(t, &b, c.verdict(a.Own.Fault))
			break
		}
		events += count
		left -= h
	}
	if t.Leader() {
		b.meta.Draws[CoagulationStream]++
		b.meta.Collisions += events
	}
}

// collider evaluates the kernel in one box.
type collider struct {
	Mechanisms
	air       formulas.Air
	shape     formulas.Shape
	spheres   bool
	physical  bool    // some mechanism needs the particles' properties
	charged   bool    // every body is given its charge
	ballistic float64 // the Brownian or user's kernel is below this times r² sqrt(1/m₁ + 1/m₂), with r from roughRadius

	hook       KernelHook
	conditions Conditions
	wrong      float64 // 0, or a bad rate from the hook; if positive and finite, the square of a rate over its bound
}

// body is a particle before anything costly is worked out.
type body struct{ mass, volume, charge float64 }

func (c *collider) body(b *box, i int) body {
	mass, volume := b.Size(i, b.species)
	if c.charged {
		return body{mass, volume, b.Charge[i]}
	}
	return body{mass, volume, 0}
}

// simpleKernel and physicalKernel add up to the coagulation coefficient [m³/s].
func (c *collider) simpleKernel(x, y body) float64 {
	if c.spheres && c.hook != nil { // Neither is given, and a GPU needs the registers.
		return 0
	}
	return c.Constant + c.Additive*(x.volume+y.volume)
}

func (c *collider) physicalKernel(x, y body) (k float64) {
	if c.spheres && c.hook != nil {
		return c.userKernel(formulas.NewSphere(x.mass, x.volume, x.charge, c.air), formulas.NewSphere(y.mass, y.volume, y.charge, c.air))
	}
	if c.spheres {
		return c.Brownian * formulas.BrownianKernel(
			formulas.NewSphere(x.mass, x.volume, 0, c.air), formulas.NewSphere(y.mass, y.volume, 0, c.air), c.air)
	}
	p, q := c.shape.Particle(x.mass, x.volume, x.charge, c.air), c.shape.Particle(y.mass, y.volume, y.charge, c.air)
	if c.hook != nil {
		k = c.userKernel(p, q)
	}
	if c.Coulomb {
		k += c.Brownian * formulas.ChargedKernel(p, q, c.air)
	} else if c.Brownian > 0 {
		k += c.Brownian * formulas.BrownianKernel(p, q, c.air)
	}
	if c.Sedimentation > 0 {
		k += c.Sedimentation * formulas.SedimentationKernel(p, q, c.air)
	}
	if c.Dissipation > 0 {
		density := c.FluidDensity
		if density == 0 {
			density = c.air.Density()
		}
		k += formulas.ShearKernel(p, q, c.Dissipation, c.air.Viscosity/density)
	}
	return k
}

// userKernel calls the hook, and holds it to its bound. It keeps few values
// across the call, since on a GPU each would slow the pairs that miss as well.
//
//motes:scalar
func (c *collider) userKernel(p, q formulas.Particle) float64 {
	const slack = 1 + 1e-12 // A kernel may equal its bound, to rounding.
	r := p.Radius + q.Radius
	bound := c.ballistic * (slack / roughness) * r * r
	product, under := p.Mass*q.Mass, bound*bound*(p.Mass+q.Mass)
	k := c.hook(p, q, c.conditions)
	if over := k * k * product; !(k >= 0 && over < under) {
		if k > 0 && k <= math.MaxFloat64 {
			k = over / under
		}
		if k != 0 {
			c.wrong = k
		}
		return 0
	}
	return k
}

// verdict returns what the hook has got wrong, given its first cause of fault.
func (c *collider) verdict(first Cause) verdict {
	switch {
	case c.wrong == 0:
		return verdict{}
	case c.wrong > 0 && c.wrong <= math.MaxFloat64:
		return verdict{first + AboveBound, math.Sqrt(c.wrong)}
	}
	return verdict{first + BadRate, c.wrong}
}

// misses reports, cheaply, that kernel(x, y) times exposure is surely below u.
// The free-molecular kernel bounds the Brownian one, and rules out most pairs.
func (c *collider) misses(x, y body, exposure, u float64) bool {
	r := roughRadius(x.volume) + roughRadius(y.volume)
	bound := c.ballistic * exposure * r * r
	return u*u*x.mass*y.mass > bound*bound*(x.mass+y.mass)
}

// roughness allows for the error in the square of a roughRadius.
const roughness = 1.07

// roughRadius is formulas.SphereRadius to 3.3 %.
func roughRadius(volume float64) float64 {
	high := uint32(math.Float64bits(3/(4*math.Pi)*volume) >> 32)
	return math.Float64frombits(uint64(high/3+0x2a9f7893) << 32)
}

// collide tries one pairing of the first slots for h seconds, and returns the member's count of events.
func (c *collider) collide(t *team.Team, b *box, slots int, h float64, stream random.Stream) (events int) {
	p := newPairing(slots, stream)
	up, down := cursor{run: math.MaxUint32}, cursor{run: math.MaxUint32}
	number, species := b.Number, b.species
	h *= float64(p.places)
	for k := range collideVectors(t, p.pairs(), c, b, &p, up, down, &stream, number, species, slots, h, &events).Rest() {
		first, second := p.pair(k)
		i, j := p.slot(first, &up), p.slot(second, &down)
		if max(i, j) >= slots {
			continue
		}
		ni, nj := number[i], number[j]
		var x, y body // Not by c.body, which the Go compiler does not inline.
		x.mass, x.volume = b.Size(i, species)
		y.mass, y.volume = b.Size(j, species)
		if ni == 0 || nj == 0 {
			continue
		}
		exposure := h * greater(ni, nj)
		if k == 0 { // The particles of one slot meet each other, but none meets itself.
			exposure -= h / b.volume
		}
		u := stream.Uniform(k)
		if c.spheres && c.misses(x, y, exposure, u) {
			continue
		}
		if c.charged || c.hook != nil {
			x.charge, y.charge = b.Charge[i], b.Charge[j]
		}
		rate := c.simpleKernel(x, y)
		if c.physical {
			rate += c.physicalKernel(x, y)
		}
		if expected := rate * exposure; expected > u {
			b.merge(i, j, math.Ceil(expected-u))
			events++
		}
	}
	return events
}

// greater is max for positive numbers, without a branch or the care for NaN.
func greater(x, y float64) float64 {
	return math.Float64frombits(max(math.Float64bits(x), math.Float64bits(y)))
}

// merge gives each particle of the rarer slot the given number of particles from the
// commoner. If none are left, the two slots share the product, so that resolution
// holds as number falls; but a slot of one real particle is not split.
//
//motes:scalar
func (b *box) merge(donor, receiver int, times float64) {
	const slack = 1e-13 // Concentrations this close count as equal, so rounding does not decide.
	if b.Number[donor] < b.Number[receiver] {
		donor, receiver = receiver, donor
	}
	n, species := b.Number[receiver], len(b.species)
	times = min(times, math.Floor(b.Number[donor]/n*(1+slack)))
	b.Charge[receiver] += times * b.Charge[donor]
	for s := range species {
		b.Mass[s*b.Stride+receiver] += times * b.Mass[s*b.Stride+donor]
	}
	rest := b.Number[donor] - times*n
	switch {
	case rest > slack*b.Number[donor]:
		b.Number[donor] = rest
	case donor != receiver && n*b.volume < 1.5:
		b.free(donor, species)
	default:
		b.Number[receiver] = n / 2
		b.set(donor, n/2, &b.Particles, receiver, species)
	}
}
