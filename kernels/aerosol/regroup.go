package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/team"
)

// Resampling says what may be done when a box runs out of slots.
type Resampling struct {
	Tolerance           float64 // on the drift of moments and diversity; 0 forbids resampling
	MinScale, MinVolume float64 // limits on shrinking the box; a MinScale of 1 forbids it
}

// pool lists the slots, of any boxes, that are to make up one box.
type pool struct {
	from    *Particles
	species []Species
	slots   int       // entries from each box
	origin  []int     // an entry's slot in from
	weight  []float64 // its concentration in the new box

	keys, position, piece []int // by sorted order
}

// poolNeed returns the scratch of a pool.
func poolNeed(entries int) Need { return Need{Floats: entries, Ints: 4 * entries} }

func (a *Step) pool(t *team.Team, boxes int) pool {
	n, ints := boxes*a.Slots, a.ints(t)
	return pool{
		from: &a.Particles, species: a.Species, slots: a.Slots, weight: a.floats(t)[:n],
		origin: ints[:n], keys: ints[n : 2*n], position: ints[2*n : 3*n], piece: ints[3*n : 4*n],
	}
}

// A sort key holds, from the top: charge, main species and its share, log volume, and the entry.
const (
	entryBits = 30
	sizeBits  = 14
	kindBits  = 7
	octave    = 128 // size units for a factor of two in volume

	// MaxEntries is the most slots that one box may draw on.
	MaxEntries = 1 << entryBits
)

func (p *pool) key(entry int, mass, volume float64) int {
	i, main, most := p.origin[entry], 0, 0.0
	for s := range p.species {
		if m := p.from.Mass[s*p.from.Stride+i]; m > most {
			main, most = s, m
		}
	}
	purity := int(flag(most > 0.6*mass) + flag(most > 0.8*mass) + flag(most > 0.97*mass))
	size := min(max(int(roughLog(volume)>>9)+110*octave, 0), 1<<sizeBits-1)
	charge := int(min(max(p.from.Charge[i], -2047), 2047)) + 2047
	return ((charge<<kindBits|main<<2|purity)<<sizeBits|size)<<entryBits | entry
}

// entry returns the k-th entry in sorted order.
func (p *pool) entry(k int) int { return p.keys[k] & (MaxEntries - 1) }

// step describes how the k-th entry differs from the one before it.
type step struct {
	gap              int // in size units, an octave at most
	charge, anything bool
}

func (p *pool) step(k int) step {
	if k == 0 {
		return step{0, true, true}
	}
	i, j := p.origin[p.entry(k)], p.origin[p.entry(k-1)]
	d := step{gap: min(p.keys[k]>>entryBits-p.keys[k-1]>>entryBits, octave), charge: p.from.Charge[i] != p.from.Charge[j]}
	d.anything = d.charge || d.gap != 0
	for s := 0; s < len(p.species) && !d.anything; s++ {
		d.anything = p.from.Mass[s*p.from.Stride+i] != p.from.Mass[s*p.from.Stride+j]
	}
	return d
}

// moments are sums over particles by which a regrouping is judged.
type moments struct{ number, radius, area, volume, mass, entropy float64 }

func (m *moments) add(p *Particles, i int, n float64, species []Species) (mass, volume float64) {
	mass, volume = p.Size(i, species)
	r := formulas.SphereRadius(volume)
	m.number += n
	m.radius += n * r
	m.area += n * r * r
	m.volume += n * volume
	m.mass += n * mass
	m.entropy += n * mass * p.entropy(i, mass, len(species))
	return mass, volume
}

func (m *moments) sum(t *team.Team) {
	*m = moments{t.Sum(m.number), t.Sum(m.radius), t.Sum(m.area), t.Sum(m.volume), t.Sum(m.mass), t.Sum(m.entropy)}
}

// entropy returns the mixing entropy of the particle in slot i, given its mass.
func (p *Particles) entropy(i int, mass float64, species int) (h float64) {
	if species == 1 {
		return 0
	}
	for s := range species {
		h += formulas.Entropy(p.Mass[s*p.Stride+i] / mass)
	}
	return h
}

// regroup merges the pool into the first slots of to, target of them at most, and frees the others.
// Number, charge and every species are conserved, and only equal charges merge.
//
// The entries are sorted and laid end to end, each as long as its share of number plus its share
// of volume, with gaps for steps in size or composition. The line is cut into equal pieces,
// between entries, and each piece becomes a slot. If the distinct particles fit, none is blended.
//
// It returns the slots used and the drift: the greatest change in mean radius or surface
// (relative) or in diversity. The drift is infinite if there are more charges than slots.
func (p *pool) regroup(t *team.Team, to *Particles, target int) (used int, drift float64) {
	var before, after moments
	live := 0
	for entry := range t.Each(len(p.keys)) {
		p.keys[entry] = math.MaxInt64
		if p.weight[entry] != 0 {
			mass, volume := before.add(p.from, p.origin[entry], p.weight[entry], p.species)
			p.keys[entry] = p.key(entry, mass, volume)
			live++
		}
	}
	before.sum(t)
	live = t.Count(live)
	t.Sort(p.keys)
	if !p.cut(t, live, target, &before) {
		return 0, math.Inf(1)
	}
	used = t.Scan(p.piece[:live])
	for k := range t.Each(live) {
		if p.ends(k, live, used) {
			p.blend(k, to)
		}
	}
	t.Barrier()
	for i := range t.Each(len(to.Number)) {
		if i < used {
			after.add(to, i, to.Number[i], p.species)
		} else {
			to.free(i, len(p.species))
		}
	}
	after.sum(t)
	if used == 0 {
		return 0, 0
	}
	return used, max(math.Abs(after.radius/before.radius-1), math.Abs(after.area/before.area-1),
		math.Abs(math.Exp(after.entropy/after.mass)-math.Exp(before.entropy/before.mass)))
}

// cut sets piece[k] to 1 where the k-th entry ends a piece, and to 0 elsewhere.
func (p *pool) cut(t *team.Team, live, target int, all *moments) bool {
	var gaps, charges, kinds int
	for k := range t.Each(live) {
		d := p.step(k)
		gaps, charges, kinds = gaps+d.gap, charges+int(flag(d.charge)), kinds+int(flag(d.anything))
	}
	gaps, charges, kinds = t.Count(gaps), t.Count(charges), t.Count(kinds)
	lossless, spare := kinds <= target, target-charges
	if lossless {
		spare = target - kinds
	}
	if spare < 0 {
		return false
	}
	for k := range t.Each(live) { // Lengths are integers, so that every device cuts alike.
		p.position[k] = 0
		if k+1 < live {
			length := (p.share(k, all)+p.share(k+1, all))/2 + float64(p.step(k+1).gap)/float64(gaps+1)
			p.position[k] = int(length * (1 << 32))
		}
	}
	length := t.Scan(p.position[:live]) + 1
	for k := range t.Each(live) {
		ends := k+1 == live
		if !ends {
			d := p.step(k + 1)
			twins := !d.anything && p.entry(k)/p.slots != p.entry(k+1)/p.slots // The same particle, from two boxes.
			ends = d.charge || lossless && d.anything ||
				!twins && p.position[k]*(spare+1)/length != p.position[k+1]*(spare+1)/length
		}
		p.piece[k] = int(flag(ends))
	}
	return true
}

func (p *pool) share(k int, all *moments) float64 {
	entry := p.entry(k)
	_, volume := p.from.Size(p.origin[entry], p.species)
	return p.weight[entry] * (1/all.number + volume/all.volume)
}

func (p *pool) ends(k, live, used int) bool {
	if k+1 == live {
		return used > 0
	}
	return p.piece[k+1] != p.piece[k]
}

// blend writes the piece that ends with the last-th entry to its slot.
func (p *pool) blend(last int, to *Particles) {
	slot, model := p.piece[last], p.origin[p.entry(last)]
	first, number := last+1, 0.0
	for first > 0 && p.piece[first-1] == slot {
		first--
		number += p.weight[p.entry(first)]
	}
	to.set(slot, number, p.from, model, len(p.species))
	for s := range p.species {
		masses := p.from.Mass[s*p.from.Stride:]
		sum, alike := 0.0, true
		for k := first; k <= last; k++ {
			m := masses[p.origin[p.entry(k)]]
			sum, alike = sum+p.weight[p.entry(k)]*m, alike && m == masses[model]
		}
		if !alike {
			to.Mass[s*to.Stride+slot] = sum / number
		}
	}
}
