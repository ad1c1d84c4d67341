package aerosol

import (
	"math/bits"

	"github.com/motes/motes/kernels/random"
)

// pairing matches slots in disjoint pairs. It is one round, drawn at random, of a
// round-robin tournament among an odd number of places, so any two slots meet with
// probability exactly 1/places, and each slot sits out, meeting itself, as often.
// Slots take their places in a random order of short runs: that hides any order
// they are stored in, and still reads memory in whole lines.
type pairing struct {
	places, round int32
	runs          uint32
	runBits       uint32 // log2 of a run's length
	mask, shift   uint32
	keys          [2]uint32
}

func newPairing(slots int, stream random.Stream) pairing {
	p := pairing{}
	if slots >= 512 {
		p.runBits = 4
	}
	p.runs = uint32(slots-1)>>p.runBits + 1
	p.places = int32(p.runs<<p.runBits | 1)
	width := uint32(bits.Len32(p.runs - 1))
	p.mask, p.shift = uint32(1)<<width-1, width/2+1
	p.round = int32(random.Below(uint32(stream.Spare), int(p.places)))
	key := uint32(stream.Spare >> 32)
	p.keys = [2]uint32{key, key * 0x9E3779B9 >> 7}
	return p
}

// pairs returns how many there are. Pair 0 is the slot that sits out.
func (p *pairing) pairs() int { return int(p.places/2 + 1) }

// pair returns the places of pair k.
func (p *pairing) pair(k int) (up, down uint32) {
	a, b := p.round+int32(k), p.round-int32(k)
	if a >= p.places {
		a -= p.places
	}
	if b < 0 {
		b += p.places
	}
	return uint32(a), uint32(b)
}

// cursor remembers where the last run of places lies.
type cursor struct{ run, offset uint32 }

// slot returns the slot in a place; it may lie past the last one.
func (p *pairing) slot(place uint32, c *cursor) int {
	if run := place >> (p.runBits & 31); run != c.run {
		c.run, c.offset = run, (p.shuffle(run)-run)<<(p.runBits&31)
	}
	return int(place + c.offset)
}

// shuffle permutes the runs: a bijective hash of the next power of two, repeated until it lands among them.
func (p *pairing) shuffle(run uint32) uint32 {
	if run >= p.runs {
		return run
	}
	for {
		run = (run + p.keys[0]) * 0x2C1B3C6D & p.mask
		run ^= run >> p.shift
		run = (run + p.keys[1]) * 0x297A2D39 & p.mask
		run ^= run >> p.shift
		if run < p.runs {
			return run
		}
	}
}
