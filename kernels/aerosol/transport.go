package aerosol

import "github.com/motes/motes/kernels/team"

// Outside stands for the world beyond the boxes.
const Outside = -1

// Link is an edge into a box.
type Link struct {
	From int     // the index of a box
	Rate float64 // 1/s
}

// Junction is one box's part of a map.
type Junction struct {
	Links   Span
	Outflow float64 // 1/s, to other boxes
	Escape  float64 // 1/s, to the outside
}

// Map is a set of edges, listed by the box that they lead into.
type Map struct {
	Junctions []Junction
	Links     []Link
}

// CarryGasArgs are the arguments of CarryGas.
type CarryGasArgs struct {
	Step
	Map
	Inflow []float64 // kg/(m³ s) from the outside, by box and species
	Before []Gas     // a copy of Gas
}

// CarryGas moves gas along the edges. It is one job, over the boxes' species.
//
//motes:kernel
func CarryGas(t *team.Team, a *CarryGasArgs) {
	species, seconds := len(a.Species), float64(a.Nanoseconds)*1e-9
	for k := range t.Each(len(a.Gas)) {
		index, s := k/species, k%species
		j, g, volume := a.Junctions[index], &a.Gas[k], a.Boxes[index].Volume
		held, in := g.Concentration*volume, 0.0
		for _, link := range a.Links[j.Links.First:j.Links.End] {
			in += link.Rate * seconds * (a.Before[link.From*species+s].Concentration * a.Boxes[link.From].Volume)
		}
		source, sink := a.Inflow[k]*seconds*volume, j.Escape*seconds*held
		received := in - j.Outflow*seconds*held
		g.Source, g.Sink, g.Received = g.Source+source, g.Sink+sink, g.Received+received
		g.Concentration = max(0, g.Concentration+(received+source-sink)/volume)
	}
}

// CarryParticlesArgs are the arguments of CarryParticles.
type CarryParticlesArgs struct {
	Step
	Map
	Resampling
	Next Particles // receives the result, for every box
}

// CarryNeed returns its scratch, given the most links into any box.
func CarryNeed(slots, links int) Need { return poolNeed(slots * (links + 1)) }

// CarryParticles makes each box anew from what stays in it and what its edges bring.
//
//motes:kernel
func CarryParticles(t *team.Team, a *CarryParticlesArgs) {
	b := a.box(t.Job())
	j, n := a.Junctions[t.Job()], a.Slots
	links, next := a.Links[j.Links.First:j.Links.End], a.Next.part(t.Job()*n, n)
	if len(links) == 0 && j.Outflow == 0 {
		for i := range t.Each(n) {
			next.set(i, b.Number[i], &b.Particles, i, len(b.species))
		}
		return
	}
	p := a.pool(t, len(links)+1)
	for k := range len(links) + 1 {
		from, share := t.Job(), max(0, 1-j.Outflow*b.seconds)
		if k > 0 {
			from = links[k-1].From
			share = links[k-1].Rate * b.seconds * a.Boxes[from].Volume / b.volume
		}
		for i := range t.Each(n) {
			weight := share * a.Number[from*n+i]
			p.origin[k*n+i], p.weight[k*n+i] = from*n+i, weight*float64(flag(weight >= vanishing))
		}
	}
	t.Barrier()
	for s := range b.gas {
		change := 0.0
		for entry := range t.Each(len(p.origin)) {
			weight := p.weight[entry]
			if entry < n {
				weight -= b.Number[entry]
			}
			change += weight * a.Mass[s*a.Stride+p.origin[entry]]
		}
		if change = t.Sum(change); t.Leader() {
			b.gas[s].Received += change * b.volume
		}
	}
	if _, drift := p.regroup(t, &next, n); !(drift <= max(a.Tolerance, 1e-12)) {
		a.fail(t, &b, ResamplingTooCoarse, drift)
	}
}
