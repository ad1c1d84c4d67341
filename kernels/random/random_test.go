package random

import (
	"math"
	"testing"
)

// The expected values are the known-answer vectors published with Random123.
func TestPhiloxMatchesPublishedVectors(t *testing.T) {
	for _, c := range []struct {
		seed          uint64
		counter, want [4]uint32
	}{
		{0, [4]uint32{}, [4]uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
		{0x299f31d0a4093822, [4]uint32{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, [4]uint32{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
	} {
		if got := philox4(c.seed, c.counter); got != c.want {
			t.Errorf("philox4(%x, %x) = %x, want %x", c.seed, c.counter, got, c.want)
		}
	}
	if got := (Stream{}).Bits(0); got != 0xff1dae596cd10df2 {
		t.Errorf("philox2 of zeros = %x", got)
	}
	if got := (Stream{key: 0x13198a2e, lane: 0x85a308d3}).Bits(0x243f6a88); got != 0xdd7ce038f62a4c12 {
		t.Errorf("philox2 of pi = %x", got)
	}
}

func TestStreamsAreUniformAndUncorrelated(t *testing.T) {
	const n = 100_000
	base := New(1, 2, 3, 4, 5)
	for i, other := range []Stream{New(2, 2, 3, 4, 5), New(1, 3, 3, 4, 5), New(1, 2, 4, 4, 5), New(1, 2, 3, 5, 5), New(1, 2, 3, 4, 6), New(1, 2+1<<32, 3, 4, 5)} {
		var mean, covariance float64
		for k := range n {
			mean += (other.Uniform(k) - 0.5) / n
			covariance += (base.Uniform(k) - 0.5) * (other.Uniform(k) - 0.5) / n
		}
		if math.Abs(mean) > 4/math.Sqrt(12*n) || math.Abs(covariance) > 4/(12*math.Sqrt(n)) { // Four standard errors.
			t.Errorf("stream %d: mean off by %g, covariance %g", i, mean, covariance)
		}
	}
}
