package plots

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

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
	group string
	boxes int
	bins  []sizeBin
}

// spectra reads a tidy size distribution, or bins a table of particles. They come in order of time.
func spectra(t arrow.Record, m moment, by string) ([]spectrum, error) {
	if !table.Has(t, by) {
		by = ""
	}
	groups, err := groupRows(t, by)
	if err != nil {
		return nil, err
	}
	read := readBinned
	if table.Has(t, "radius_m") && !table.Has(t, "diameter_m") {
		read = binParticles
	}
	var all []spectrum
	for _, g := range groups {
		some, err := read(t, m, g.rows)
		if err != nil {
			return nil, err
		}
		for _, s := range some {
			s.group = g.name
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b spectrum) int { return cmp.Compare(a.time, b.time) })
	return all, nil
}

// columnReader gathers the first error of several reads.
type columnReader struct {
	t    arrow.Record
	rows []int
	err  error
}

func (r *columnReader) floats(name string) []float64 {
	values, err := table.Floats(r.t, name)
	if err != nil {
		r.err = cmp.Or(r.err, err)
		return nil
	}
	return pick(values, r.rows)
}

// optional returns the first of the columns that the table has, or nil.
func (r *columnReader) optional(names ...string) []float64 {
	if name := firstColumn(r.t, names...); name != "" {
		return r.floats(name)
	}
	return nil
}

var errNoMass = fmt.Errorf("the table has no column %s, and scans measure no density; use Volume in place of Mass", massMoment.column())

func readBinned(t arrow.Record, m moment, rows []int) ([]spectrum, error) {
	r := columnReader{t: t, rows: rows}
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

// Particles are counted in bins of a 64th of an octave, taken from the bits of the diameter,
// which needs one pass and no logarithm. These span 0.06 nm to 0.25 m.
const (
	fineShift = 52 - 6
	fineFirst = (1023 - 34) << 6
	fineCount = 32 << 6
)

func fineEdge(k int) float64 { return math.Float64frombits(uint64(fineFirst+k) << fineShift) }

// binParticles makes the mean distribution of the boxes in a table with a row for each slot.
func binParticles(t arrow.Record, m moment, rows []int) ([]spectrum, error) {
	r := columnReader{t: t, rows: rows}
	radius, number := r.floats("radius_m"), r.floats("number_m3")
	var mass []float64
	if m == massMoment {
		mass = r.floats("mass_kg")
	}
	if r.err != nil {
		return nil, r.err
	}
	parts := make([][fineCount]float64, runtime.GOMAXPROCS(0))
	var wait sync.WaitGroup
	for p := range parts {
		wait.Go(func() {
			for i := p * len(radius) / len(parts); i < (p+1)*len(radius)/len(parts); i++ {
				d := 2 * radius[i]
				if k := math.Float64bits(d)>>fineShift - fineFirst; k < fineCount && number[i] > 0 {
					each := m.ofSphere(d)
					if mass != nil {
						each = mass[i]
					}
					parts[p][k] += each * number[i]
				}
			}
		})
	}
	wait.Wait()
	s := spectrum{time: math.NaN(), boxes: 1}
	if rows == nil {
		s.boxes = countBoxes(t)
	}
	fine, used := &parts[0], emptySpan()
	for k := range fine {
		for p := 1; p < len(parts); p++ {
			fine[k] += parts[p][k]
		}
		if fine[k] > 0 {
			used.include(float64(k))
		}
	}
	if used.empty() {
		return nil, nil
	}
	// Wider bins for fewer particles, with an empty one at each end.
	merge := max(1, min(int(math.Round((used.hi-used.lo)/min(max(2*math.Cbrt(float64(len(radius))), 16), 120))), 32))
	for from := int(used.lo) - merge; from <= int(used.hi)+merge; from += merge {
		b := sizeBin{lo: fineEdge(from), hi: fineEdge(from + merge)}
		for k := max(from, 0); k < min(from+merge, fineCount); k++ {
			b.value += fine[k]
		}
		b.mid, b.value = math.Sqrt(b.lo*b.hi), b.value/math.Log10(b.hi/b.lo)/float64(s.boxes)
		s.bins = append(s.bins, b)
	}
	return []spectrum{s}, nil
}

// countBoxes counts the distinct boxes of a table of particles.
func countBoxes(t arrow.Record) int {
	seen := map[int64]bool{}
	if c, err := table.Find(t, "box"); err == nil {
		switch a := c.Array.(type) {
		case *array.Int64:
			markRuns(a.Int64Values(), seen)
		case *array.Int32:
			markRuns(a.Int32Values(), seen)
		}
	}
	return max(1, len(seen))
}

func markRuns[T int32 | int64](boxes []T, seen map[int64]bool) {
	for i, box := range boxes {
		if i == 0 || box != boxes[i-1] {
			seen[int64(box)] = true
		}
	}
}
