package lattice

// Copy is a boundary that hands a population on unchanged: a wall at rest, a
// free-slip wall or a periodic seam.
type Copy struct {
	To, From   int32 // Cells.
	ToQ, FromQ uint8
	More       uint16 // So many cells after those two do the same.
}

// The rules of a [Link].
const (
	Wall   = 0 // r = A g + B G_OtherQ(Other) - M drive
	Outlet = 1 // r = -g + B (M + rho (4.5 (c.u)^2 - 1.5 u.u)), with the cell's velocity u
	Probe  = 2 // Sends nothing back; records A times the cell's moments.
)

// Link leaves a fluid cell along c_Q with the population g, and gets r back.
type Link struct {
	Cell, Other, To      int32 // It puts r in slot ToQ of cell To.
	Term                 int32 // Where in a step's terms to record force and torque, or moments; or -1.
	Body                 int32 // The drive is this body's spin, or if -1 the edges' smooth start.
	Rule, Q, OtherQ, ToQ uint8
	A, B, M              float64
	CX, CY               float64
	LX, LY               float64 // From the body's centre to where the link meets it.
	Ambient              float64 // What g + r is in fluid at rest.
}

// Term is one link's share of a gauge: force and torque, or [Moments].
type Term [3]float64

// Boundaries are a level's boundaries during a batch of steps.
type Boundaries struct {
	Copies  []Copy
	Links   []Link
	Spins   []float64 // By body.
	Ramp    []float64 // By step of the batch.
	Terms   []Term    // By step of the batch, then by Link.Term.
	PerStep int32     // Terms in a step.
}

func transfer[S Stored](data []S, now *View, c *Copy) {
	to, from := now[c.ToQ]+int(c.To), now[c.FromQ]+int(c.From)
	if data[to] = data[from]; c.More > 0 {
		copyRun(data, to+1, from+1, int(c.More))
	}
}

// copyRun is never reached on a GPU, which gives each copy a thread.
//
//motes:primitive
func copyRun[S Stored](data []S, to, from, n int) {
	copy(data[to:to+n], data[from:])
}

// reflect applies a link's rule in the given step of the batch.
func reflect[S Stored, T Real](data []S, now *View, rates *Rates[T], b *Boundaries, l *Link, step int32) {
	g := float64(Load[S, T](data[now[l.Q]+int(l.Cell)]))
	if l.Rule == Wall {
		var drive float64
		if l.Body >= 0 {
			drive = b.Spins[l.Body]
		} else {
			drive = b.Ramp[step]
		}
		r := l.A*g + l.B*float64(Load[S, T](data[now[l.OtherQ]+int(l.Other)])) - l.M*drive
		data[now[l.ToQ]+int(l.To)] = Store[S, T](T(r))
		if l.Term >= 0 { // Momentum exchange in the wall's frame (Wen et al. 2014).
			sum, lag := g+r-l.Ambient, drive*(g-r)
			fx, fy := l.CX*sum+l.LY*lag, l.CY*sum-l.LX*lag
			b.record(step, l.Term, Term{fx, fy, l.LX*fy - l.LY*fx})
		}
		return
	}
	f := gather[S, T](data, now, l.Cell)
	m := rates.Moments(&f)
	if l.Rule == Outlet {
		cu := l.CX*m.UX + l.CY*m.UY
		data[now[l.ToQ]+int(l.To)] = Store[S, T](T(l.B*(l.M+rates.inertia(l.M)*(4.5*cu*cu-1.5*(m.UX*m.UX+m.UY*m.UY))) - g))
	} else if l.Term >= 0 {
		b.record(step, l.Term, Term{l.A * m.Sum, l.A * m.UX, l.A * m.UY})
	}
}

func (b *Boundaries) record(step, place int32, term Term) {
	b.Terms[int(step)*int(b.PerStep)+int(place)] = term
}

// Flux returns the mass that leaves a fluid cell along c_q in the next step, less
// what comes back along the same link. The boundary half of that step must have run.
func (g *Grid[S, T]) Flux(cell, q int32) float64 {
	out := Load[S, T](g.Data[g.Now[q]+int(cell)])
	back := Load[S, T](g.Data[g.Now[Opposite[q]]+int(cell+CY[q]*g.Pitch+CX[q])])
	return float64(out) - float64(back)
}
