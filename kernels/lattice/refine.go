package lattice

import "github.com/motes/motes/kernels/team"

// Ring is a coarse cell that touches a patch. Its four children are halo cells of
// the patch: they stream but never collide (Rohde et al. 2006, Chen et al. 2006).
type Ring struct {
	Cell, X               int32
	Left, Right, Down, Up int32  // Its neighbours.
	Child                 int32  // The lower left one.
	Crossing              uint16 // Bit q is set if the link along c_q enters the patch or grazes its corner.
	AlongX, AlongY        bool   // Which way the ring runs here; both at a corner.
}

// join does the job's share of the work at a patch's edge.
func join[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	first, n := share(t.Job(), a.Chunk, len(a.Rings))
	from := Arrivals(&a.Grid.Now, a.Grid.Pitch)
	for i := range t.Each(n) {
		ring := &a.Rings[first+i]
		switch a.Task {
		case Explode:
			explode(&a.Grid, &a.Fine, ring, a.Ray)
		case Hop:
			hop(&a.Grid, &from, ring)
		default:
			coalesce(&a.Grid, &a.Fine, &from, ring)
		}
	}
}

// explode hands the populations bound for the patch to the ring cell's children.
// With ray set, each child gets the value where its own line of flight crosses
// the line of ring centres. The four corrections sum to zero.
func explode[S Stored, T Real](coarse, fine *Grid[S, T], ring *Ring, ray bool) {
	for q := 1; q < 9; q++ {
		if ring.Crossing>>q&1 == 0 {
			continue
		}
		plane, mu := coarse.Now[q], T(CX[q]*CY[q])
		var sx, sy T // A quarter of the slopes: the step from a cell's centre to a child's.
		if ray && ring.AlongX {
			sx = (Load[S, T](coarse.Data[plane+int(ring.Right)]) - Load[S, T](coarse.Data[plane+int(ring.Left)])) / 8
		}
		if ray && ring.AlongY {
			sy = (Load[S, T](coarse.Data[plane+int(ring.Up)]) - Load[S, T](coarse.Data[plane+int(ring.Down)])) / 8
		}
		px, py := sx-mu*sy, sy-mu*sx
		if ring.AlongX && ring.AlongY {
			px, py = px/2, -mu*px/2
		}
		g, low := Load[S, T](coarse.Data[plane+int(ring.Cell)]), fine.Now[q]+int(ring.Child)
		high := low + int(fine.Pitch)
		fine.Data[low], fine.Data[low+1] = Store[S, T](g-(px+py)), Store[S, T](g+(px-py))
		fine.Data[high], fine.Data[high+1] = Store[S, T](g-(px-py)), Store[S, T](g+(px+py))
	}
	for k := range int32(4) {
		fine.count(ring.Child+k/2*fine.Pitch+k%2, Exploded)
	}
}

// hop streams a ring cell's children.
func hop[S Stored, T Real](fine *Grid[S, T], from *View, ring *Ring) {
	for k := range int32(4) {
		cell := ring.Child + k/2*fine.Pitch + k%2
		f := gather[S, T](fine.Data, from, cell)
		scatter(fine.Data, &fine.Next, cell, &f)
	}
}

// coalesce steps a ring cell. What arrives from the patch is the mean over its children.
func coalesce[S Stored, T Real](coarse, fine *Grid[S, T], from *View, ring *Ring) {
	f := gather[S, T](coarse.Data, from, ring.Cell)
	for q := 1; q < 9; q++ {
		if ring.Crossing>>Opposite[q]&1 != 0 {
			low := fine.Now[q] + int(ring.Child)
			high := low + int(fine.Pitch)
			f[q] = ((Load[S, T](fine.Data[low]) + Load[S, T](fine.Data[high+1])) +
				(Load[S, T](fine.Data[low+1]) + Load[S, T](fine.Data[high]))) / 4
			coarse.count(ring.Cell, Coalesced)
		}
	}
	collide(&f, &coarse.Rates, coarse.Shear[Frame+ring.X])
	scatter(coarse.Data, &coarse.Next, ring.Cell, &f)
	coarse.count(ring.Cell, Collided)
}
