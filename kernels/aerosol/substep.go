package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/random"
	"github.com/motes/motes/kernels/team"
)

// A substep of coagulation is chosen before its pairs are drawn, since choosing it
// from them would bias it. It meets two limits.
const (
	// pairLimit is the share of a slot that any one pairing may be expected to use up.
	pairLimit = 0.25
	// meanLimit is the share of all particles that may go. It is also the bias in number that results.
	meanLimit = 0.004

	probes  = 16
	samples = 32
)

// envelope bounds the slots of a box, in units of roughLog.
type envelope struct {
	smallest, largest int32    // volume
	peak              [4]int32 // three times the greatest n r^k
}

// probe returns the k-th of some volumes that span the box's, and a bound on the concentration of a slot that size.
//
//motes:scalar
func (e *envelope) probe(k, count int) (volume, number float64) {
	v := e.smallest + (e.largest-e.smallest)*int32(k+1)/int32(count)
	return roughExp(v), roughExp(min(e.peak[0], e.peak[1]-v, e.peak[2]-2*v, e.peak[3]-3*v) / 3)
}

// survey returns how many slots reach to the last active one, and the substeps per second they need.
func (c *collider) survey(t *team.Team, b *box, stream random.Stream) (slots int, frequency float64) {
	const none = -1 << 30
	last, small, large, charged := int32(0), int32(none), int32(none), int32(0)
	p0, p1, p2, p3 := int32(none), int32(none), int32(none), int32(none)
	number, species := b.Number, b.species
	for i := range surveyVectors(t, len(number), b, number, species, &last, &small, &large, &p0, &p1, &p2, &p3).Rest() {
		_, volume := b.Size(i, species)
		if number[i] > 0 {
			n, v := 3*roughLog(number[i]), roughLog(volume)
			last, small, large = int32(i+1), max(small, -v), max(large, v)
			p0, p1, p2, p3 = max(p0, n), max(p1, n+v), max(p2, n+2*v), max(p3, n+3*v)
		}
	}
	if c.charged {
		for i := range t.Each(len(number)) {
			charged |= flag(b.Charge[i] != 0)
		}
	}
	all := t.Max8([8]int32{p0, p1, p2, p3, small, large, charged, last})
	if slots = int(all[7]); slots == 0 {
		return 0, 0
	}
	e := envelope{-all[4], all[5], [4]int32{all[0], all[1], all[2], all[3]}}
	return slots, c.frequency(t, b, slots, &e, float64(all[6]), stream)
}

// frequency evaluates the kernel for a few pairs: probes of the envelope against the
// smallest particle and against a near neighbour, which are the fastest pairs for
// every mechanism, and a random sample of real pairs for the mean.
func (c *collider) frequency(t *team.Team, b *box, slots int, e *envelope, charge float64, stream random.Stream) float64 {
	light, heavy := 0.0, math.MaxFloat64
	for s := range b.species {
		light, heavy = max(light, b.species[s].Volume), min(heavy, b.species[s].Volume)
	}
	count := min(probes, slots/4+1)
	var worst, loss, number float64
	for k := range probeVectors(t, count*(2+samples/probes), c, b, e, &stream, slots, count, charge, light, heavy, &worst, &loss, &number).Rest() {
		var x, y body
		var nx, ny float64
		if k < 2*count {
			v, n := e.probe(k/2, count)
			partner := roughExp(e.smallest)
			if k%2 == 1 {
				partner = max(partner, v/4)
			}
			x, y, nx, ny = body{v / heavy, v, charge}, body{partner / light, partner, -charge}, n, n
		} else {
			r := stream.Bits(1<<31 + k)
			i, j := random.Below(uint32(r), slots), random.Below(uint32(r>>32), slots)
			x, y, nx, ny = c.body(b, i), c.body(b, j), b.Number[i], b.Number[j]
			if c.hook != nil {
				x.charge, y.charge = b.Charge[i], b.Charge[j]
			}
			number += nx + ny
		}
		if nx != 0 && ny != 0 {
			rate := c.simpleKernel(x, y)
			if c.physical {
				rate += c.physicalKernel(x, y)
			}
			worst = max(worst, rate*min(nx, ny))
			if k >= 2*count {
				loss += rate * nx * ny
			}
		}
	}
	sums := t.Sum4([4]float64{loss, number})
	return float64(slots) * max(t.Max(worst)/pairLimit, sums[0]/(max(sums[1], vanishing)*meanLimit))
}
