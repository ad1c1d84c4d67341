// Package random draws counter-based random numbers, the same on every device.
// The generators are Philox 4x32-10 and 2x32-10 (Salmon et al. 2011, doi:10.1145/2063384.2063405).
package random

// Stream is an indexed sequence of random numbers. Drawing does not change it.
type Stream struct {
	key, lane uint32

	// Spare is 64 more random bits, independent of the sequence.
	Spare uint64
}

// New returns the stream of one box and process for one use (a step) and part of it (a substep).
// Only the low 48 bits of box and of use, 8 bits of process and 24 of part count.
func New(seed uint64, box, process, use, part int) Stream {
	r := philox4(seed, [4]uint32{
		uint32(box), uint32(use),
		uint32(box>>32)&0xffff | uint32(use>>32)<<16,
		uint32(process)<<24 | uint32(part)&0xffffff,
	})
	return Stream{key: r[0], lane: r[1], Spare: uint64(r[2])<<32 | uint64(r[3])}
}

// Bits returns the stream's i-th 64 bits, for i below 2³².
func (s Stream) Bits(i int) uint64 {
	a, b, key := uint32(i), s.lane, s.key
	for range 5 { // Two rounds at a time halve the loop's overhead on a CPU.
		p := 0xD256D193 * uint64(a)
		q := 0xD256D193 * uint64(uint32(p>>32)^key^b)
		a, b = uint32(q>>32)^(key+0x9E3779B9)^uint32(p), uint32(q)
		key += 0x3C6EF372
	}
	return uint64(a)<<32 | uint64(b)
}

// Uniform returns the stream's i-th number in [0, 1).
func (s Stream) Uniform(i int) float64 { return float64(int64(s.Bits(i)>>11)) * 0x1p-53 }

// Below maps 32 random bits to [0, n).
func Below(bits uint32, n int) int { return int(uint64(bits) * uint64(n) >> 32) }

func philox4(seed uint64, c [4]uint32) [4]uint32 {
	k0, k1 := uint32(seed), uint32(seed>>32)
	for range 10 {
		p, q := 0xD2511F53*uint64(c[0]), 0xCD9E8D57*uint64(c[2])
		c = [4]uint32{uint32(q>>32) ^ c[1] ^ k0, uint32(q), uint32(p>>32) ^ c[3] ^ k1, uint32(p)}
		k0 += 0x9E3779B9
		k1 += 0xBB67AE85
	}
	return c
}
