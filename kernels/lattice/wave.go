package lattice

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/motes/motes/kernels/team"
)

// Waves are the arguments of [Wave], which takes several steps in each pass over a CPU's memory.
//
// A step of the finest level has two stages, its boundary half and its sweep, and
// the other levels' work falls into those. A stage needs only the stages before it,
// on its own row of the coarsest level and the two beside that. So the stages follow
// each other up a band of rows, one row apart, while those rows are in cache.
type Waves[S Stored, T Real] struct {
	Layers  []Layer[S, T] // Each after its parent.
	Finest  int32         // The greatest Depth.
	Bands   []Rect        // Each has at least two rows for each stage of a pass.
	Jobs    int
	Step    int32 // The first step's place in the batch.
	Steps   int32 // An even number, in all
	PerPass int32 // and in a pass.

	begun []atomic.Int32 // By band, the half-passes that a job has taken on.
	done  *atomic.Int32  // Those finished, in all bands.
}

// Layer is one level of [Waves].
type Layer[S Stored, T Real] struct {
	*Args[S, T]
	Swept     []Rect
	Parent    *Layer[S, T]
	Depth, Y  int32   // Y counts its own rows, from the bottom of the domain to its first.
	Round     []Ring  // In its parent, row by row.
	FirstRing []int32 // By row of its parent.

	grids [2]Grid[S, T] // By the parity of its step,
	from  [2]View       // as are their arrivals.
}

// Aligned is [InPlace] without the sideways shifts, so that stores do not straddle cache
// lines. It holds only where rows are swept whole and from the left, as [Wave] sweeps one level.
func Aligned(g *View, pitch int32) View {
	next := InPlace(g, pitch)
	for q := range next {
		next[q] -= int(CX[q])
	}
	return next
}

// Prepare comes before each launch. Each layer's steps then go from its Now to its Next and back.
func (w *Waves[S, T]) Prepare() {
	w.begun, w.done = make([]atomic.Int32, len(w.Bands)), new(atomic.Int32)
	for i := range w.Layers {
		l := &w.Layers[i]
		even, odd := l.Grid.Now, l.Grid.Next
		l.grids, l.from = [2]Grid[S, T]{l.Grid, l.Grid}, [2]View{Arrivals(&even, l.Grid.Pitch), Arrivals(&odd, l.Grid.Pitch)}
		l.grids[0].Next, l.grids[1].Now, l.grids[1].Next = odd, odd, even
	}
}

// Wave takes the steps. Each pass climbs every band and then mends every seam. The jobs stay
// awake from one to the next, since waking a core takes as long as a small grid's pass.
// Each has bands of its own, but takes on any that is waiting, so they need not run together.
func Wave[S Stored, T Real](t *team.Team, shared *Waves[S, T]) {
	defer shared.done.Store(math.MaxInt32 / 2) // If this is a panic, no one must wait.
	w, sweep, half := *shared, rowKernel[S](&shared.Layers[0].Grid.Rates), int32(0)
	for end := w.Step + w.Steps; w.Step < end; w.Step += w.PerPass {
		stages := 2 * min(w.PerPass, end-w.Step) << w.Finest
		for _, work := range [2]func(Rect, int32, rowFunc[S, T]){w.climb, w.mend} {
			for i := range w.Bands {
				if band := (t.Job()*len(w.Bands)/w.Jobs + i) % len(w.Bands); w.begun[band].CompareAndSwap(half, half+1) {
					work(w.Bands[band], stages, sweep)
					w.done.Add(1)
				}
			}
			half++
			for start := time.Now(); w.done.Load() < half*int32(len(w.Bands)); {
				if time.Since(start) > 200*time.Microsecond { // The other is far behind, or has lost its core.
					time.Sleep(50 * time.Microsecond)
				}
			}
		}
	}
}

// climb works up a band. Each stage stops a row shorter at both ends than the one before, which keeps
// the bands independent. Rows go a few together, so that the processor sees where they lead and reads ahead.
func (w *Waves[S, T]) climb(band Rect, stages int32, sweep rowFunc[S, T]) {
	for front, rows := band.Y, max(8192/band.W, 1); front < band.Y+band.H; front += rows {
		for stage := range stages {
			w.stage(stage, max(front-stage, band.Y+stage), min(front+rows, band.Y+band.H)-stage, sweep)
		}
	}
}

// mend does the rows that were left out round the bottom of a band.
func (w *Waves[S, T]) mend(band Rect, stages int32, sweep rowFunc[S, T]) {
	for stage := int32(1); stage < stages; stage++ {
		below := Modulo(band.Y-stage, w.Layers[0].Grid.NY)
		w.stage(stage, below, below+stage, sweep)
		w.stage(stage, band.Y, band.Y+stage, sweep)
	}
}

// rows returns the layer's rows that lie in some of the coarsest level's.
func (l *Layer[S, T]) rows(low, high int32) (first, end int32) {
	return min(max(low<<l.Depth-l.Y, 0), l.Grid.NY), min(max(high<<l.Depth-l.Y, 0), l.Grid.NY)
}

// stage does a stage's work from row low up to row high of the coarsest level. A layer sweeps in
// the last stage of its step, which leaves its patches time to explode what the sweep overwrites.
func (w *Waves[S, T]) stage(stage, low, high int32, sweep rowFunc[S, T]) {
	for i := 0; i < len(w.Layers) && low < high; i++ {
		l := &w.Layers[i]
		bits := w.Finest - l.Depth + 1
		step := stage >> bits
		opens, closes := stage == step<<bits, stage+1 == (step+1)<<bits
		g, from := &l.grids[step%2], &l.from[step%2]
		if first, end := l.rows(low, high); opens {
			l.bound(g, first, end, w.Step<<l.Depth+step)
		} else if closes {
			for _, r := range l.Swept {
				if y, top := max(first, r.Y), min(end, r.Y+r.H); y < top {
					sweep(&g.Data[y*g.Pitch+r.X], from, &g.Next, &g.Rates, &g.Shear[Frame+r.X], int(r.W), int(top-y), int(g.Pitch))
				}
			}
		}
		if l.Parent == nil || !closes && (!opens || step%2 == 1) {
			continue
		}
		first, end := l.Parent.rows(low, high)
		for k := l.FirstRing[first]; k < l.FirstRing[end]; k++ {
			ring, coarse := &l.Round[k], &l.Parent.grids[step/2%2]
			for part := range int32(4) {
				if opens {
					explode(coarse, g, ring, part, l.Ray)
				} else {
					hop(g, from, ring, part)
				}
			}
			if step%2 == 1 {
				coalesce(coarse, &l.grids[0], &l.Parent.from[step/2%2], ring)
			}
		}
	}
}

func (l *Layer[S, T]) bound(g *Grid[S, T], first, end, step int32) {
	b := &l.Boundaries
	copies := b.Copies[l.FirstCopy[first]:l.FirstCopy[end]]
	for i := range copies {
		transfer(g.Data, &g.Now, &copies[i])
	}
	for i := l.FirstLink[first]; i < l.FirstLink[end]; i++ {
		reflect(g.Data, &g.Now, &g.Rates, b, &b.Links[i], step)
	}
}
