package lattice

import "github.com/motes/motes/kernels/team"

// Ring is a coarse cell that touches a patch. Its four children are halo cells of
// the patch: they stream but never collide (Rohde et al. 2006, Chen et al. 2006).
type Ring struct {
	Cell, X               int32
	Left, Right, Down, Up int32    // Its neighbours.
	Child                 int32    // The lower left one.
	Crossing              [4]uint8 // The directions that enter the patch or graze its corner, then zeros.
	AlongX, AlongY        bool     // Which way the ring runs here; both at a corner.
}

// join does the job's share of the work at a patch's edge. Each ring cell has four parts.
func join[S Stored, T Real](t *team.Team, a *Args[S, T]) {
	first, n := share(t.Job(), a.Chunk, 4*len(a.Rings))
	from := Arrivals(&a.Grid.Now, a.Grid.Pitch)
	for i := range t.Each(n) {
		switch ring, part := &a.Rings[(first+i)/4], int32((first+i)%4); {
		case a.Task == Explode:
			explode(&a.Grid, &a.Fine, ring, part, a.Ray)
		case a.Task == Hop:
			hop(&a.Grid, &from, ring, part)
		case part == 0:
			coalesce(&a.Grid, &a.Fine, &from, ring)
		}
	}
}

// explode hands one of the populations bound for the patch to the ring cell's children.
// With ray set, each child gets the value where its own line of flight crosses
// the line of ring centres. The four corrections sum to zero.
func explode[S Stored, T Real](coarse, fine *Grid[S, T], ring *Ring, part int32, ray bool) {
	q := ring.Crossing[part]
	if q == 0 {
		return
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
	for k := int32(0); k < 4 && len(fine.Tally) > 0; k++ {
		fine.count(ring.Child+k/2*fine.Pitch+k%2, Exploded+int(q))
	}
}

// hop streams one of a ring cell's children.
func hop[S Stored, T Real](fine *Grid[S, T], from *View, ring *Ring, child int32) {
	d, to, i := fine.Data, &fine.Next, int(ring.Child+child>>1*fine.Pitch+child&1)
	f1, f2, f3, f4 := d[from[1]+i], d[from[2]+i], d[from[3]+i], d[from[4]+i]
	f5, f6, f7, f8 := d[from[5]+i], d[from[6]+i], d[from[7]+i], d[from[8]+i]
	d[to[1]+i], d[to[2]+i], d[to[3]+i], d[to[4]+i] = f1, f2, f3, f4
	d[to[5]+i], d[to[6]+i], d[to[7]+i], d[to[8]+i] = f5, f6, f7, f8
}

// coalesce steps a ring cell. What arrives from the patch is the mean over its children.
func coalesce[S Stored, T Real](coarse, fine *Grid[S, T], from *View, ring *Ring) {
	f := gather[S, T](coarse.Data, from, ring.Cell)
	for _, out := range ring.Crossing {
		if q := Opposite[out]; q != 0 {
			low := fine.Now[q] + int(ring.Child)
			high := low + int(fine.Pitch)
			f[q] = ((Load[S, T](fine.Data[low]) + Load[S, T](fine.Data[high+1])) +
				(Load[S, T](fine.Data[low+1]) + Load[S, T](fine.Data[high]))) / 4
			coarse.count(ring.Cell, Coalesced+int(q))
		}
	}
	collide(&f, &coarse.Rates, coarse.Shear[Frame+ring.X])
	scatter(coarse.Data, &coarse.Next, ring.Cell, &f)
	coarse.count(ring.Cell, Collided)
}
