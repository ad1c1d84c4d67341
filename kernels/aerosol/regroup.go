package aerosol

import (
	"math"
	"math/bits"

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
	slots   int       // of a box in from
	mask    int       // picks the entry out of a key
	origin  []int     // an entry's slot in from
	weight  []float64 // its concentration in the new box

	keys, position, piece []int // by sorted order
}

// poolNeed returns the scratch of a pool.
func poolNeed(entries int) Need { return Need{Floats: entries, Ints: 4 * entries} }

func (a *Step) pool(t *team.Team, boxes int) pool { return a.poolOf(t, &a.Particles, boxes*a.Slots) }

func (a *Step) poolOf(t *team.Team, from *Particles, n int) pool {
	ints := a.ints(t)
	return pool{
		from: from, species: a.Species, slots: a.Slots, mask: 1<<bits.Len64(uint64(max(n, 1)-1)) - 1, weight: a.floats(t)[:n],
		origin: ints[:n], keys: ints[n : 2*n], position: ints[2*n : 3*n], piece: ints[3*n : 4*n],
	}
}

// A sort key holds, from the top: charge, main species and its share, log volume, and the entry.
// The bits that the entry leaves over refine the volume, which brings equal particles together.
const (
	entryBits = 30
	sizeBits  = 14
	kindBits  = 7
	octave    = 128 // size units for a factor of two in volume

	// MaxEntries is the most slots that one box may draw on.
	MaxEntries = 1 << entryBits
)

// traits are what a regrouping needs to know of a particle.
type traits struct {
	mass, volume float64
	entropy      float64 // of mixing, in bits, times the mass
	most         float64 // the mass of the main species
	main         int32
}

func (p *Particles) traits(i int, species []Species) (x traits) {
	for s := range species {
		m := p.Mass[s*p.Stride+i]
		x.mass, x.volume, x.entropy = x.mass+m, x.volume+m*species[s].Volume, x.entropy-float64(m*smoothLog(m))
		if m > x.most {
			x.main, x.most = int32(s), m
		}
	}
	x.entropy += float64(x.mass * smoothLog(x.mass))
	return x
}

// smoothLog returns log2(x) to 3e-5, and a finite number for 0. The polynomial is a least-squares fit.
func smoothLog(x float64) float64 {
	word := math.Float64bits(x)
	f := math.Float64frombits(word&(1<<52-1)|1023<<52) - 1
	return float64(int32(word>>52)-1023) + f + f*(1-f)*(0.4417403+f*(-0.26602988+f*(0.14631434-f*0.04400469)))
}

func (p *pool) key(entry int, x *traits) int {
	purity := flag(x.most > 0.6*x.mass) + flag(x.most > 0.8*x.mass) + flag(x.most > 0.97*x.mass)
	size := min(max(int(math.Float64bits(x.volume)>>15)-(1023-110)*octave<<entryBits, 0), 1<<(sizeBits+entryBits)-1)
	charge := min(max(int(p.from.Charge[p.origin[entry]]), -2047), 2047) + 2047
	return (charge<<kindBits|int(x.main<<2|purity))<<(sizeBits+entryBits) | size&^p.mask | entry
}

// A step describes how an entry differs from the one before it: by these flags, and above
// them by its gap in size units, an octave at most. The entry's length on the line comes on top.
const (
	otherCharge = 1 << iota
	otherParticle
	twin // the same particle, from another box

	gapShift    = 3
	lengthShift = 11
)

func (p *pool) step(k int) int {
	if k == 0 {
		return otherCharge | otherParticle
	}
	key, last := p.keys[k], p.keys[k-1]
	i, j := p.origin[key&p.mask], p.origin[last&p.mask]
	gap := min(key>>entryBits-last>>entryBits, octave) << gapShift
	if p.from.Charge[i] != p.from.Charge[j] {
		return gap | otherCharge | otherParticle
	}
	alike := key^last <= p.mask
	for s := 0; s < len(p.species) && alike; s++ {
		m := p.from.Mass[s*p.from.Stride+i]
		alike = math.Abs(m-p.from.Mass[s*p.from.Stride+j]) <= 1e-12*m // So that rounding does not decide.
	}
	if !alike {
		return gap | otherParticle
	}
	return twin * int(flag(i/p.slots != j/p.slots))
}

func gapOf(step int) int { return step & (1<<lengthShift - 1) >> gapShift }

// moments are the sums over particles by which a regrouping is judged.
type moments struct{ radius, area, mass, entropy float64 }

func (m *moments) add(n float64, x *traits) {
	r := formulas.SphereRadius(x.volume)
	*m = moments{m.radius + n*r, m.area + n*r*r, m.mass + n*x.mass, m.entropy + n*x.entropy}
}

func (m *moments) sum(t *team.Team) {
	x := t.Sum4([4]float64{m.radius, m.area, m.mass, m.entropy})
	*m = moments{x[0], x[1], x[2], x[3]}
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
	var all [4]float64 // number, volume and live entries
	for entry := range keyVectors(t, len(p.keys), p, &before, &all).Rest() {
		key := math.MaxInt64
		if n := p.weight[entry]; n != 0 {
			x := p.from.traits(p.origin[entry], p.species)
			before.add(n, &x)
			all[0], all[1], all[2] = all[0]+n, all[1]+n*x.volume, all[2]+1
			key, p.position[entry] = p.key(entry, &x), int(math.Float64bits(x.volume))
		}
		p.keys[entry] = key
	}
	before.sum(t)
	all = t.Sum4(all)
	live := int(all[2])
	t.Sort(p.keys)
	if !p.cut(t, live, target, all[0], all[1]) {
		return 0, math.Inf(1)
	}
	used = t.Scan(p.piece[:live])
	for k := range t.Each(live) {
		if k == 0 || p.piece[k] != p.piece[k-1] {
			p.position[p.piece[k]] = k
		}
	}
	t.Barrier()
	for i := range blendVectors(t, len(to.Number), p, to, used, live, &after).Rest() {
		if i >= used {
			to.free(i, len(p.species))
			continue
		}
		end := live
		if i+1 < used {
			end = p.position[i+1]
		}
		p.blend(p.keys[p.position[i]:end], to, i)
		x := to.traits(i, p.species)
		after.add(to.Number[i], &x)
	}
	after.sum(t)
	if used == 0 {
		return 0, 0
	}
	return used, max(math.Abs(after.radius/before.radius-1), math.Abs(after.area/before.area-1),
		math.Abs(math.Exp2(after.entropy/after.mass)-math.Exp2(before.entropy/before.mass)))
}

// cut sets piece[k] to 1 where the k-th entry ends a piece, and to 0 elsewhere. It finds each entry's
// volume in position. Lengths are integers, so that every device cuts alike.
func (p *pool) cut(t *team.Team, live, target int, number, volume float64) bool {
	const line = 1 << 32 // The length of each of number, volume and gaps.
	var gaps, charges, kinds int
	perNumber, perVolume := line/number, line/volume
	for k := range t.Each(live) {
		entry, step := p.keys[k]&p.mask, p.step(k)
		length := p.weight[entry] * (perNumber + float64(perVolume*math.Float64frombits(uint64(p.position[entry]))))
		p.piece[k] = int(length)<<lengthShift | step
		gaps, charges, kinds = gaps+gapOf(step), charges+step&otherCharge, kinds+step&otherParticle/otherParticle
	}
	counts := t.Sum4([4]float64{float64(gaps), float64(charges), float64(kinds), 0})
	perGap, apart, spare := line/(int(counts[0])+1), otherCharge, target-int(counts[1])
	if kinds = int(counts[2]); kinds <= target {
		apart, spare = otherParticle, target-kinds
	}
	if spare < 0 {
		return false
	}
	for k := range t.Each(live) { // From the middle of each entry to that of the next.
		span := 0
		if k+1 < live {
			next := p.piece[k+1]
			span = (p.piece[k]>>lengthShift+next>>lengthShift)/2 + gapOf(next)*perGap
			p.keys[k] = p.keys[k]&p.mask | next&(1<<gapShift-1)<<entryBits
		}
		p.position[k] = span
	}
	pieces := float64(spare+1) / float64(t.Scan(p.position[:live])+1)
	for k := range t.Each(live) {
		next := p.keys[k] >> entryBits
		p.piece[k] = int(flag(k+1 == live || next&apart != 0 ||
			next&twin == 0 && int(float64(p.position[k])*pieces) != int(float64(p.position[k+1])*pieces)))
	}
	return true
}

// blend writes the mean of some entries to a slot. A mass that they all share keeps every digit.
//
//motes:scalar
func (p *pool) blend(keys []int, to *Particles, slot int) {
	model, species, from := p.origin[keys[0]&p.mask], len(p.species), p.from
	to.Charge[slot] = from.Charge[model]
	for first := 0; first < species; first += 4 {
		var mass, sum [4]float64
		for s := range len(mass) {
			if first+s < species {
				mass[s] = from.Mass[(first+s)*from.Stride+model]
			}
		}
		number, mixed := 0.0, int32(0)
		for _, key := range keys {
			i, n := p.origin[key&p.mask], p.weight[key&p.mask]
			number += n
			for s := range len(mass) {
				if first+s < species {
					m := from.Mass[(first+s)*from.Stride+i]
					sum[s], mixed = sum[s]+n*m, mixed|flag(m != mass[s])<<s
				}
			}
		}
		to.Number[slot] = number
		for s := range len(mass) {
			if mixed>>s&1 != 0 {
				mass[s] = sum[s] / number
			}
			if first+s < species {
				to.Mass[(first+s)*to.Stride+slot] = mass[s]
			}
		}
	}
}
