package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
)

// A moment is what a size distribution is weighted by.
type moment int

const (
	numberMoment moment = iota
	surfaceMoment
	volumeMoment
	massMoment
)

func (m moment) quantity() quantity {
	return quantity{"d" + "NSVM"[m:m+1] + "/dlog₁₀Dₚ", []string{"m-3", "m2 m-3", "m3 m-3", "kg m-3"}[m]}
}

// column is where a modelled distribution has this moment exactly.
func (m moment) column() string {
	return []string{"number_m3", "surface_m2_m3", "volume_m3_m3", "mass_kg_m3"}[m]
}

// ofSphere is the moment of one particle, but for mass.
func (m moment) ofSphere(diameter float64) float64 {
	switch m {
	case surfaceMoment:
		return math.Pi * diameter * diameter
	case volumeMoment:
		return math.Pi / 6 * diameter * diameter * diameter
	default:
		return 1
	}
}

// A sizeBin holds an amount per decade of diameter.
type sizeBin struct{ lo, mid, hi, value float64 }

// A spectrum is a size distribution at one time, averaged over the boxes of a group.
type spectrum struct {
	time  float64 // NaN if the table has none.
	group group
	boxes int
	bins  []sizeBin
}

// spectra reads a tidy size distribution, or bins a table of particles. They come in order of time.
func spectra(t arrow.Record, m moment, by string) ([]spectrum, error) {
	groups, r := groupRows(t), newReader(t)
	if table.Has(t, by) {
		groups = groupRows(t, by)
	}
	read := readBinned
	if table.Has(t, "radius_m") && !table.Has(t, "diameter_m") {
		read = binParticles
	}
	var all []spectrum
	for _, g := range groups {
		r.rows = g.rows
		some, err := read(r, m)
		if err != nil {
			return nil, err
		}
		for _, s := range some {
			s.group = g
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b spectrum) int { return cmp.Compare(a.time, b.time) })
	return all, nil
}

var errNoMass = fmt.Errorf("the table has no column %s, and scans measure no density; use Volume in place of Mass", massMoment.column())

func readBinned(r *columnReader, m moment) ([]spectrum, error) {
	t := r.t
	mid, lo, hi, times := r.floats("diameter_m"), r.optional("d_lo_m"), r.optional("d_hi_m"), r.optional("time_s")
	exact, perDecade := table.Has(t, m.column()), false
	var amount []float64
	switch {
	case m == massMoment && !exact:
		return nil, errNoMass
	case table.Has(t, "dn_dlogdp_m3") && (!exact || m == numberMoment):
		amount, exact, perDecade = r.floats("dn_dlogdp_m3"), false, true
	case exact:
		amount = r.floats(m.column())
	default:
		amount = r.floats("number_m3")
	}
	if r.err != nil {
		return nil, r.err
	}
	var all []spectrum
	index := map[uint64]int{}
	for i, d := range mid {
		b, time := sizeBin{mid: d, value: amount[i]}, math.NaN()
		if times != nil {
			time = times[i]
		}
		if !(d > 0 && finite(d)) || times != nil && !finite(time) {
			continue
		}
		if lo != nil && hi != nil {
			b.lo, b.hi = lo[i], hi[i]
		}
		if !exact {
			b.value *= m.ofSphere(d)
		}
		k, ok := index[math.Float64bits(time)]
		if !ok {
			k, index[math.Float64bits(time)], all = len(all), len(all), append(all, spectrum{time: time})
		}
		all[k].bins = append(all[k].bins, b)
	}
	for k := range all {
		all[k].average()
		all[k].giveEdges()
		for i := 0; !perDecade && i < len(all[k].bins); i++ {
			b := &all[k].bins[i]
			b.value /= math.Log10(b.hi / b.lo)
		}
	}
	return all, nil
}

// average sorts the bins, and merges those that several boxes share.
func (s *spectrum) average() {
	index, counts, merged := map[float64]int{}, []int(nil), []sizeBin(nil)
	for _, b := range s.bins {
		if k, ok := index[b.mid]; ok {
			merged[k].value += b.value
			counts[k]++
		} else {
			index[b.mid], merged, counts = len(merged), append(merged, b), append(counts, 1)
		}
	}
	for k := range merged {
		merged[k].value /= float64(counts[k])
	}
	slices.SortFunc(merged, func(a, b sizeBin) int { return cmp.Compare(a.mid, b.mid) })
	s.bins, s.boxes = merged, slices.Max(counts)
}

// giveEdges puts edges that the table lacks halfway between the midpoints.
func (s *spectrum) giveEdges() {
	for i := range s.bins {
		if b := &s.bins[i]; !(0 < b.lo && b.lo < b.hi) {
			below, above := max(i-1, 0), min(i+1, len(s.bins)-1)
			half := math.Pow(s.bins[above].mid/s.bins[below].mid, 0.5/float64(max(above-below, 1)))
			b.lo, b.hi = b.mid/half, b.mid*half
		}
	}
}

// merge joins neighbouring bins until about so many are left in a decade. Zero leaves them alone.
func (s *spectrum) merge(perDecade int) {
	if perDecade == 0 {
		return
	}
	decades := func(b sizeBin) float64 { return math.Log10(b.hi / b.lo) }
	var merged []sizeBin
	for _, b := range s.bins {
		last := len(merged) - 1
		if last < 0 || decades(merged[last])+decades(b)/2 > 1/float64(perDecade) {
			merged = append(merged, b)
			continue
		}
		m := &merged[last]
		amount := m.value*decades(*m) + b.value*decades(b)
		m.hi, m.mid = b.hi, math.Sqrt(m.lo*b.hi)
		m.value = amount / decades(*m)
	}
	s.bins = merged
}
