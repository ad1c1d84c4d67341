package plots

import (
	"math"
	"runtime"
	"sync"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/motes/motes/internal/table"
)

// Particles are counted in bins of a 64th of an octave, taken from the bits of the diameter,
// which needs one pass and no logarithm. These span 0.06 nm to 0.25 m.
const (
	fineShift = 52 - 6
	fineFirst = (1023 - 34) << 6
	fineCount = 32 << 6
)

func fineEdge(k int) float64 { return math.Float64frombits(uint64(fineFirst+k) << fineShift) }

// binParticles makes the mean distribution of the boxes in a table with a row for each slot.
func binParticles(r *columnReader, m moment) ([]spectrum, error) {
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
	s := spectrum{time: math.NaN(), boxes: countBoxes(r.t, r.rows)}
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

// countBoxes counts the distinct boxes among some rows of a table of particles. Nil is all rows.
func countBoxes(t arrow.Record, rows []int) int {
	c, err := table.Find(t, "box")
	if err != nil {
		return 1
	}
	switch a := c.Array.(type) {
	case *array.Int64:
		return distinct(a.Len(), rows, a.Value)
	case *array.Int32:
		return distinct(a.Len(), rows, a.Value)
	}
	return distinct(c.Array.Len(), rows, c.Array.ValueStr)
}

func distinct[T comparable](n int, rows []int, value func(row int) T) int {
	if rows != nil {
		n = len(rows)
	}
	seen := map[T]bool{}
	var last T
	for k := range n {
		i := k
		if rows != nil {
			i = rows[k]
		}
		if v := value(i); k == 0 || v != last {
			seen[v], last = true, v
		}
	}
	return max(1, len(seen))
}
