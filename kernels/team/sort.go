package team

import (
	"math/bits"
	"slices"
	"sort"
)

// Sort puts keys in ascending order.
func (t *Team) Sort(keys []int) {
	t.Barrier()
	if t.Leader() && len(t.shared.spare) < len(keys) {
		t.shared.spare = slices.Grow(t.shared.spare[:0], len(keys))
		t.shared.spare = t.shared.spare[:cap(t.shared.spare)]
	}
	t.Barrier()
	from, to := keys, t.shared.spare[:len(keys)]
	first, end := t.share(len(keys))
	radixSort(from[first:end], to[first:end])

	// Neighbouring runs merge, each member writing its own share of the result.
	edge := func(rank int) int { return len(keys) * min(rank, t.size) / t.size }
	for width := 1; width < t.size; width *= 2 {
		t.Barrier()
		group := t.rank &^ (2*width - 1)
		low, middle, high := edge(group), edge(group+width), edge(group+2*width)
		merge(to[first:end], from[low:middle], from[middle:high], first-low)
		from, to = to, from
	}
	t.Barrier()
	if bits.Len(uint(t.size-1))%2 == 1 {
		copy(keys[first:end], from[first:end])
		t.Barrier()
	}
}

// merge fills out from the merged order of a and b, passing over its first skip keys.
func merge(out, a, b []int, skip int) {
	i := sort.Search(min(skip, len(a)), func(i int) bool { return skip-i <= len(b) && b[skip-i-1] < a[i] })
	j := skip - i
	for k := range out {
		if j == len(b) || i < len(a) && a[i] <= b[j] {
			out[k], i = a[i], i+1
		} else {
			out[k], j = b[j], j+1
		}
	}
}

// radixSort deals keys into buckets by their leading differing bits, and again
// within each bucket that is too large for the final sort by insertion.
func radixSort(keys, spare []int) {
	const digitBits, few = 10, 24
	if len(keys) > few {
		low := slices.Min(keys)
		span := uint(slices.Max(keys) - low)
		shift := max(0, bits.Len(span)-min(digitBits, bits.Len(uint(len(keys))))) & 63
		var all [1 << digitBits]int
		places := all[:span>>shift+1]
		for _, key := range keys {
			places[uint(key-low)>>shift]++
		}
		total := 0
		for bucket, n := range places {
			places[bucket], total = total, total+n
		}
		copy(spare, keys)
		for _, key := range spare {
			place := &places[uint(key-low)>>shift]
			keys[*place] = key
			*place++
		}
		if shift == 0 {
			return
		}
		first := 0
		for _, end := range places {
			if end-first > few {
				radixSort(keys[first:end], spare[first:end])
			}
			first = end
		}
	}
	for i, key := range keys {
		for ; i > 0 && keys[i-1] > key; i-- {
			keys[i] = keys[i-1]
		}
		keys[i] = key
	}
}
