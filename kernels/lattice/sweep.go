package lattice

import "github.com/motes/motes/kernels/team"

// What the service kernel can do.
const (
	Bound    = iota // The boundary half of step Step; a job per Chunk of copies, then of links.
	Explode         // Fill the halo of Fine; a job per Chunk of quarters of rings.
	Hop             // Stream the halo of Grid; likewise.
	Coalesce        // Step the ring round Fine; likewise.
	Gauge           // Sum the terms; a job per step and gauge.
	Check           // Look for a blow-up; a job per report.
	Fill            // Set every cell to the equilibrium Start; a job per row.
	Wrap            // Fill the frame from the far side; a job per row of the grid and frame.
)

// Args are the arguments of every kernel. Each reads the few it needs.
type Args[S Stored, T Real] struct {
	Grid        Grid[S, T]
	Boundaries  Boundaries
	Task, Chunk int32
	Step, Steps int32  // The first step's place in the batch, and how many to take.
	Rects       []Rect // By job.

	// Where the copies and links of each row or tile begin, and the last ones end.
	FirstCopy, FirstLink []int32

	Fine  Grid[S, T] // A patch, or a tile's window.
	Rings []Ring
	Ray   bool

	FirstTerm []int32 // Likewise, of each gauge.
	Results   []Term  // By job.
	Idle      []uint8 // Not 0 where cell y*NX + x is solid or covered.
	Start     Moments
}

// share returns the first of the n items that fall to a job, and how many do.
func share(job int, chunk int32, n int) (int, int) {
	first := job * int(chunk)
	return first, min(int(chunk), n-first)
}

// sweep pulls and collides the job's rectangle. A GPU thread takes two cells at a time, to keep more loads in flight.
func sweep[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	g, r := &a.Grid, a.Rects[t.Job()]
	if sweepVectors(t, g, r) {
		return
	}
	from := Arrivals(&g.Now, g.Pitch)
	for i := range t.Each(int(r.W * ((r.H + 1) / 2))) {
		pair := int32(uint32(i) / uint32(r.W))
		x := r.X + int32(i) - pair*r.W
		low := (r.Y+2*pair)*g.Pitch + x
		high := low + min(r.H-2*pair-1, 1)*g.Pitch // The same cell again, in an odd last row.
		f, above, shear := gather[S, T](g.Data, &from, low), gather[S, T](g.Data, &from, high), g.Shear[Frame+x]
		collide(&f, &g.Rates, shear)
		scatter(g.Data, &g.Next, low, &f)
		collide(&above, &g.Rates, shear)
		scatter(g.Data, &g.Next, high, &above)
		if g.count(low, Collided); high != low {
			g.count(high, Collided)
		}
	}
}

// serve does the light work round a sweep.
func serve[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	g := &a.Grid
	switch a.Task {
	case Bound:
		bound(t, a)
	case Gauge:
		gauge(t, a)
	case Check:
		check(t, a)
	case Fill:
		for q := range int32(9) {
			value := Store[S, T](T(g.Rates.Equilibrium(q, a.Start)))
			for x := range t.Each(int(g.NX)) {
				g.Data[g.Now[q]+t.Job()*int(g.Pitch)+x] = value
			}
		}
	case Wrap:
		wrap(t, g)
	default:
		join(t, a)
	}
}

func bound[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	g, b := &a.Grid, &a.Boundaries
	first, n := share(t.Job(), a.Chunk, len(b.Copies)+len(b.Links))
	for i := range t.Each(n) {
		if k := first + i; k < len(b.Copies) {
			transfer(g.Data, &g.Now, &b.Copies[k])
		} else {
			reflect(g.Data, &g.Now, &g.Rates, b, &b.Links[k-len(b.Copies)], a.Step)
		}
	}
}

// gauge adds up one gauge's terms of one step, in a fixed order.
func gauge[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	gauges := len(a.FirstTerm) - 1
	step, which := t.Job()/gauges, t.Job()%gauges
	first := step*int(a.Boundaries.PerStep) + int(a.FirstTerm[which])
	var sum Term
	for i := range t.Each(int(a.FirstTerm[which+1] - a.FirstTerm[which])) {
		term := &a.Boundaries.Terms[first+i]
		sum = Term{sum[0] + term[0], sum[1] + term[1], sum[2] + term[2]}
	}
	report(t, a.Results, sum)
}

func report(t *team.Team, results []Term, part Term) {
	for k := range 3 {
		total := t.Sum(part[k])
		if t.Leader() {
			results[t.Job()][k] = total
		}
	}
}

// check reports the number of blown-up cells in the job's rows, and the sums of
// their x and y. It reads only G_0, which is about 4/9 (density - 1.5 u.u), and
// wants it between 1/4 and 2 times its value in the fluid at rest, Start.
func check[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	g := &a.Grid
	low, high := T((a.Start.Sum-0.75)*4/9), T((a.Start.Sum+1)*4/9)
	var bad Term
	for y := t.Job(); y < int(g.NY); y += len(a.Results) {
		row := g.Now[0] + y*int(g.Pitch)
		for x := range t.Each(int(g.NX)) {
			if rest := Load[S, T](g.Data[row+x]); !(rest > low && rest < high) && a.Idle[y*int(g.NX)+x] == 0 {
				bad = Term{bad[0] + 1, bad[1] + float64(x), bad[2] + float64(y)}
			}
		}
	}
	report(t, a.Results, bad)
}

// Modulo returns the periodic image of i in 0 to n-1. It is quick when i is near that.
func Modulo(i, n int32) int32 {
	for i < 0 {
		i += n
	}
	for i >= n {
		i -= n
	}
	return i
}

func wrap[S Stored, T Real](t *team.Team, g *Grid[S, T]) {
	y := int32(t.Job()) - Frame
	n, gap := g.NX+2*Frame, int32(0)
	if y >= 0 && y < g.NY {
		n, gap = 2*Frame, g.NX
	}
	for i := range t.Each(int(n)) {
		x := int32(i) - Frame
		if x >= 0 {
			x += gap
		}
		f := gather[S, T](g.Data, &g.Now, Modulo(y, g.NY)*g.Pitch+Modulo(x, g.NX))
		scatter(g.Data, &g.Now, y*g.Pitch+x, &f)
	}
}
