package aerosol

import (
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/team"
)

// Outside stands for the world beyond the boxes.
const Outside = -1

// Link carries gas and particles one way, out of a box or into one or both.
// Its terms are per volume of From or, if that is Outside, of To.
type Link struct {
	From, To int
	Rate     float64 // 1/s: the air's flow, negative if it runs the other way
	Reach    float64 // 1/m²: the area over the distance, for diffusion
	Fall     float64 // 1/m: the area that faces down, for settling
	Surface  float64 // 1/m: the area, if the link ends on a wall
	Account  int     // 0, or which of a map's Tallies counts what passes
}

// rate returns the share [1/s] that the link takes of something with a diffusivity [m²/s]
// and a settling speed [m/s]. With the link that leads back, this is Spalding's (1972) hybrid
// scheme: central differences up to a Péclet number of 2 across a box, and upwind beyond.
func (l *Link) rate(diffusivity, settling float64) float64 {
	rate := l.Rate + float64(l.Fall*settling)
	if central := rate/2 + float64(l.Reach*diffusivity); central > rate {
		rate = central
	}
	if rate > 0 {
		return rate
	}
	return 0
}

// Junction is one box's part of a map.
type Junction struct {
	Out Span // of Links
	In  Span // of Arrivals
}

// Map is the links between boxes. A box's ledger counts what they carry as Received,
// except that a link to the Outside with no account is a Sink.
type Map struct {
	Junctions []Junction
	Links     []Link
	Arrivals  []int     // indices of links
	Tallies   []float64 // by account: the kg of each species as gas, then in particles, then their number
}

// NewMap lists links by the boxes that they leave and enter. It also returns the place of each
// in the map, and the most that enter any box. A link from a box to itself takes nothing away.
func NewMap(boxes int, links []Link) (m Map, places []int, most int) {
	out, in := make([][]int, boxes+1), make([][]int, boxes)
	for i, l := range links {
		from := l.From
		if from == Outside || from == l.To {
			from = boxes
		}
		if out[from] = append(out[from], i); l.To != Outside {
			in[l.To] = append(in[l.To], i)
		}
	}
	m.Junctions, places = make([]Junction, boxes+1), make([]int, len(links))
	for b := range out {
		m.Junctions[b].Out = Span{len(m.Links), len(m.Links) + len(out[b])}
		for _, i := range out[b] {
			places[i], m.Links = len(m.Links), append(m.Links, links[i])
		}
	}
	for b := range in {
		m.Junctions[b].In, most = Span{len(m.Arrivals), len(m.Arrivals) + len(in[b])}, max(most, len(in[b]))
		for _, i := range in[b] {
			m.Arrivals = append(m.Arrivals, places[i])
		}
	}
	m.Junctions = m.Junctions[:boxes]
	return m, places, most
}

// TallyLength returns the length of one account.
func TallyLength(species int) int { return 2*species + 1 }

func (m *Map) leaving(box int) []Link {
	return m.Links[m.Junctions[box].Out.First:m.Junctions[box].Out.End]
}

func (m *Map) arriving(box int) []int {
	return m.Arrivals[m.Junctions[box].In.First:m.Junctions[box].In.End]
}

// CarryGasArgs are the arguments of CarryGas.
type CarryGasArgs struct {
	Step
	Map
	Inflow []float64 // kg/(m³ s) from sources, by box and species
	Feed   []float64 // kg/m³ in the air of links from the Outside, by species
	Uptake []float64 // the share of its collisions with a wall in which each species sticks
	Before []Gas     // a copy of Gas
}

// rate is Link.rate for a vapour. At a wall, diffusion and uptake are resistances in series.
func (a *CarryGasArgs) rate(l *Link, s int) float64 {
	rate := l.rate(a.Species[s].Diffusivity, 0)
	if l.Surface == 0 || rate == 0 {
		return rate
	}
	speed := formulas.ThermalSpeed(a.Species[s].MolarMass/formulas.Avogadro, a.Boxes[l.From].Temperature)
	uptake := l.Surface * a.Uptake[s] * speed / 4
	return rate * uptake / (rate + uptake)
}

// CarryGas moves gas along the links. It is one job, over the boxes' species.
//
//motes:kernel per=1
func CarryGas(t *team.Team, a *CarryGasArgs) {
	species, seconds := len(a.Species), float64(a.Nanoseconds)*1e-9
	for k := range t.Each(len(a.Gas)) {
		index, s := k/species, k%species
		g, volume := &a.Gas[k], a.Boxes[index].Volume
		source, sink, received := a.Inflow[k]*seconds*volume, 0.0, 0.0
		for _, i := range a.arriving(index) {
			received += a.pass(&a.Links[i], s, seconds)
		}
		out := a.leaving(index)
		for i := range out {
			if mass := a.pass(&out[i], s, seconds); out[i].To == Outside && out[i].Account == 0 {
				sink += mass
			} else {
				received -= mass
			}
		}
		g.Source, g.Sink, g.Received = g.Source+source, g.Sink+sink, g.Received+received
		g.Concentration = max(0, g.Concentration+(received+source-sink)/volume)
	}
}

// pass returns the kg of a vapour that a link carries, and counts them in its account.
func (a *CarryGasArgs) pass(l *Link, s int, seconds float64) float64 {
	mass := a.rate(l, s) * seconds
	if l.From == Outside {
		mass *= a.Feed[s] * a.Boxes[l.To].Volume
	} else {
		mass *= a.Before[l.From*len(a.Species)+s].Concentration * a.Boxes[l.From].Volume
	}
	if l.Account != 0 {
		a.Tallies[l.Account*TallyLength(len(a.Species))+s] += mass
	}
	return mass
}

// Departure sums up a box's particles as they set out.
type Departure struct {
	Slots                 int     // up to the last active one
	Diffusivity, Settling float64 // the greatest
}

// fastest bounds the rate at which a link takes any of the particles.
func (d *Departure) fastest(l *Link) float64 {
	return max(l.rate(d.Diffusivity, 0), l.rate(d.Diffusivity, d.Settling))
}

// CarryParticlesArgs are the arguments of Depart and CarryParticles.
type CarryParticlesArgs struct {
	Step
	Map
	Resampling
	Room int // slots to leave free, for the particles that other processes add

	// Depart fills these in, by box. Links from the Outside draw on one more box, which it leaves alone.
	Before                Particles
	Departures            []Departure
	Diffusivity, Settling []float64 // by slot; empty if no link has a Reach or Fall
}

// CarryNeed returns the scratch of CarryParticles, given the most links into any box.
func CarryNeed(slots, links int) Need { return poolNeed(slots * (links + 1)) }

// Depart copies each box aside, for CarryParticles, and works out how its particles move.
//
//motes:kernel threads=128 per=8
func Depart(t *team.Team, a *CarryParticlesArgs) {
	b, first := a.box(t.Job()), t.Job()*a.Slots
	shape, last := b.meta.Shape, int32(-1)
	var d Departure
	for i := range departVectors(t, a.Slots, a, &b, &shape, first, &last, &d).Rest() {
		a.Before.set(first+i, b.Number[i], &b.Particles, i, len(b.species))
		if b.Number[i] == 0 {
			continue
		}
		if last = int32(i); len(a.Settling) > 0 {
			mass, volume := b.Size(i, b.species)
			p := shape.Particle(mass, volume, 0, b.air)
			diffusivity, settling := p.Diffusivity(b.air), p.SettlingVelocity(b.air)
			a.Diffusivity[first+i], a.Settling[first+i] = diffusivity, settling
			d.Diffusivity, d.Settling = max(d.Diffusivity, diffusivity), max(d.Settling, settling)
		}
	}
	if d = (Departure{int(t.MaxInt32(last)) + 1, t.Max(d.Diffusivity), t.Max(d.Settling)}); t.Leader() {
		a.Departures[t.Job()] = d
	}
}

// rate is Link.rate for a slot of Before.
func (a *CarryParticlesArgs) rate(l *Link, i int) float64 {
	if len(a.Settling) == 0 {
		return l.Rate
	}
	return l.rate(a.Diffusivity[i], a.Settling[i])
}

// donor returns the box of Before that a link draws on, its volume, and how many of its slots may pass.
func (a *CarryParticlesArgs) donor(l *Link) (box int, volume float64, slots int) {
	if box = l.From; box == Outside {
		box, volume = len(a.Boxes), a.Boxes[l.To].Volume
	} else {
		volume = a.Boxes[box].Volume
	}
	d := &a.Departures[box]
	return box, volume, d.Slots * int(flag(d.fastest(l) > 0))
}

// CarryParticles makes each box anew from what stays in it and what its links bring. Depart goes first.
//
//motes:kernel threads=512 per=2 blocks=2
func CarryParticles(t *team.Team, a *CarryParticlesArgs) {
	index, seconds := t.Job(), float64(a.Nanoseconds)*1e-9
	in, out, own := a.arriving(index), a.leaving(index), a.Departures[index].Slots
	entries, volume := own, a.Boxes[index].Volume
	for _, i := range in {
		_, _, slots := a.donor(&a.Links[i])
		entries += slots
	}
	if entries == 0 || len(in)+len(out) == 0 {
		return
	}
	p := a.poolOf(t, &a.Before, entries)
	for entry := range t.Each(own) {
		i, rate := index*a.Slots+entry, 0.0
		for k := range out {
			rate += a.rate(&out[k], i)
		}
		p.put(entry, i, 1-rate*seconds)
	}
	first := own
	for _, k := range in {
		l := a.Links[k]
		box, from, slots := a.donor(&l)
		exposure := seconds * from / volume
		for i := range t.Each(slots) {
			p.put(first+i, box*a.Slots+i, a.rate(&l, box*a.Slots+i)*exposure)
		}
		first += slots
	}
	t.Barrier()
	a.book(t, &p, own)

	b := box{Particles: a.part(index*a.Slots, a.Slots), meta: &a.Boxes[index]}
	if _, drift := p.regroup(t, &b.Particles, a.Slots-a.Room); !(drift <= max(a.Tolerance, 1e-12)) {
		a.fail(t, &b, ResamplingTooCoarse, drift)
	}
}

// put makes an entry of a share of slot i.
func (p *pool) put(entry, i int, share float64) {
	weight := share * p.from.Number[i]
	if !(weight >= vanishing) {
		weight = 0
	}
	p.origin[entry], p.weight[entry] = i, weight
}

// book enters a box's pool, whose first entries are its own, in its ledgers and its links' accounts.
func (a *CarryParticlesArgs) book(t *team.Team, p *pool, own int) {
	index, species := t.Job(), len(a.Species)
	for first := 0; first < species; first += 4 {
		var change [4]float64
		for entry := range t.Each(len(p.origin)) {
			i, n := p.origin[entry], p.weight[entry]
			if entry < own {
				n -= a.Before.Number[i]
			}
			for s := range len(change) {
				if first+s < species {
					change[s] += n * a.Before.Mass[(first+s)*a.Before.Stride+i]
				}
			}
		}
		change = t.Sum4(change)
		for s := range len(change) {
			if first+s < species && t.Leader() {
				a.Gas[index*species+first+s].Received += change[s] * a.Boxes[index].Volume
			}
		}
	}
	in, out := a.arriving(index), a.Junctions[index].Out
	for k := range len(in) + out.End - out.First {
		link := out.First + k - len(in)
		if k < len(in) {
			link = in[k]
		}
		if a.Links[link].Account != 0 {
			a.tally(t, &a.Links[link])
		}
	}
}

// tally counts the particles that a link carries in its account.
func (a *CarryParticlesArgs) tally(t *team.Team, l *Link) {
	box, volume, slots := a.donor(l)
	species := len(a.Species)
	for s := 0; s <= species && slots > 0; s++ {
		sum := 0.0
		for k := range t.Each(slots) {
			i := box*a.Slots + k
			n := a.rate(l, i) * a.Before.Number[i]
			if s < species {
				n *= a.Before.Mass[s*a.Before.Stride+i]
			}
			sum += n
		}
		if sum = t.Sum(sum); t.Leader() {
			a.Tallies[l.Account*TallyLength(species)+species+s] += sum * float64(a.Nanoseconds) * 1e-9 * volume
		}
	}
}

// PaceArgs are the arguments of Pace.
type PaceArgs struct {
	CarryGasArgs
	Departures []Departure
	Paces      []float64 // of gas, then of particles
}

// Pace finds the greatest share [1/s] that the links take from any box. No step
// of transport may be longer than its inverse. It is one job, over the boxes.
//
//motes:kernel per=1
func Pace(t *team.Team, a *PaceArgs) {
	var gas, particles float64
	for index := range t.Each(len(a.Boxes)) {
		out := a.leaving(index)
		for s := range len(a.Species) + 1 {
			rate := 0.0
			for i := range out {
				if s < len(a.Species) {
					rate += a.rate(&out[i], s)
				} else {
					rate += a.Departures[index].fastest(&out[i])
				}
			}
			if s < len(a.Species) {
				gas = max(gas, rate)
			} else {
				particles = max(particles, rate)
			}
		}
	}
	if gas, particles = t.Max(gas), t.Max(particles); t.Leader() {
		a.Paces[0], a.Paces[1] = gas, particles
	}
}
