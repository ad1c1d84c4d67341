package lattice

// Copy is a boundary that hands a population on unchanged: a wall at rest, a
// free-slip wall or a periodic seam.
type Copy struct {
	To, From   int32 // Cells.
	ToQ, FromQ uint8
}

// The rules of a [Link].
const (
	Wall   = 0 // r = A g + B G_OtherQ(Other) - M drive
	Outlet = 1 // r = -g + E_q + E_-q, at the cell's velocity and a sum of M
	Probe  = 2 // Sends nothing back; records A times the cell's moments.
)

// Link leaves a fluid cell along c_Q with the population g, and gets r back.
type Link struct {
	Cell, Other     int32
	Term            int32 // Where in a step's terms to record force and torque, or moments; or -1.
	Body            int32 // The drive is this body's spin, or if -1 the edges' smooth start.
	Rule, Q, OtherQ uint8
	A, B, M         float64
	LX, LY          float64 // From the body's centre to where the link meets it.
	Ambient         float64 // What g and r are in fluid at rest.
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
	data[now[c.ToQ]+int(c.To)] = data[now[c.FromQ]+int(c.From)]
}

// reflect applies a link's rule in the given step of the batch.
func reflect[S Stored, T Real](data []S, now *View, pitch int32, rates *Rates[T], b *Boundaries, l *Link, step int32) {
	q := int32(l.Q)
	g := float64(Load[S, T](data[now[q]+int(l.Cell)]))
	var r float64
	var term Term
	if l.Rule == Wall {
		var drive float64
		if l.Body >= 0 {
			drive = b.Spins[l.Body]
		} else {
			drive = b.Ramp[step]
		}
		r = l.A*g + l.B*float64(Load[S, T](data[now[l.OtherQ]+int(l.Other)])) - l.M*drive

		// Momentum exchange in the wall's frame (Wen et al. 2014).
		fx := float64(CX[q])*(g+r-2*l.Ambient) + drive*l.LY*(g-r)
		fy := float64(CY[q])*(g+r-2*l.Ambient) - drive*l.LX*(g-r)
		term = Term{fx, fy, l.LX*fy - l.LY*fx}
	} else {
		f := gather[S, T](data, now, l.Cell)
		m := rates.Moments(&f)
		term = Term{l.A * m.Sum, l.A * m.UX, l.A * m.UY}
		m.Sum = l.M
		r = rates.Equilibrium(q, m) + rates.Equilibrium(Opposite[q], m) - g
	}
	if l.Rule != Probe {
		data[now[Opposite[q]]+int(l.Cell+CY[q]*pitch+CX[q])] = Store[S, T](T(r))
	}
	if l.Term >= 0 {
		b.Terms[int(step)*int(b.PerStep)+int(l.Term)] = term
	}
}

// Flux returns the mass that leaves a fluid cell along c_q in the next step, less
// what comes back along the same link. The boundary half of that step must have run.
func (g *Grid[S, T]) Flux(cell, q int32) float64 {
	out := Load[S, T](g.Data[g.Now[q]+int(cell)])
	back := Load[S, T](g.Data[g.Now[Opposite[q]]+int(cell+CY[q]*g.Pitch+CX[q])])
	return float64(out) - float64(back)
}
