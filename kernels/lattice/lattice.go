// Package lattice holds the kernels of the D2Q9 lattice-Boltzmann solver.
//
// The stored state is G, the populations after collision. A step has two halves.
// The boundary half ([Copy], [Link]) writes what each boundary sends back into
// the solid or frame cell that the fluid pulls it from. The sweep then pulls and
// collides whole rectangles, and knows nothing of boundaries: solid cells hold
// rubbish that no fluid cell reads.
//
// Every faster path is those same two halves in another order, with the same
// result bit for bit: [Wave] on a CPU, the march and tile kernels on a GPU.
package lattice

// Real is a type to compute in.
type Real interface{ float32 | float64 }

// Stored is a type to keep populations in.
type Stored interface{ float32 | float64 | Half }

// The velocities c_q, their opposites and their weights.
var (
	CX       = [9]int32{0, 1, 0, -1, 0, 1, -1, -1, 1}
	CY       = [9]int32{0, 0, 1, 0, -1, 1, 1, -1, -1}
	Opposite = [9]int32{0, 3, 4, 1, 2, 7, 8, 5, 6}
	Weight   = [9]float64{4.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36}
)

// Frame is the depth of the spare cells round a grid.
const Frame = 8

// Rect is the cells from (X, Y) up to but excluding (X+W, Y+H).
type Rect struct{ X, Y, W, H int32 }

// View says where the populations lie at one time: G_q of cell y*pitch + x is
// element View[q] + cell of the grid's data.
type View [9]int

// Arrivals returns the view of F_q(x) = G_q(x - c_q).
func Arrivals(g *View, pitch int32) View {
	return View{
		g[0], g[1] - 1, g[2] - int(pitch), g[3] + 1, g[4] + int(pitch),
		g[5] - int(pitch) - 1, g[6] - int(pitch) + 1, g[7] + int(pitch) + 1, g[8] + int(pitch) - 1,
	}
}

// InPlace returns the view after a step in which each cell stores G_q where it
// found the opposite arrival. A cell then writes only what it has read, so one
// buffer is enough (Bailey et al. 2009, Lehmann 2022). Two such steps restore the view.
func InPlace(g *View, pitch int32) View {
	f := Arrivals(g, pitch)
	return View{f[0], f[3], f[4], f[1], f[2], f[7], f[8], f[5], f[6]}
}

// Grid is one level's populations during one step.
type Grid[S Stored, T Real] struct {
	Data          []S
	Now, Next     View // Before and after the step.
	NX, NY, Pitch int32
	Shear         []T // 1/tau of column x, at Frame + x.
	Rates         Rates[T]
	Tally         []int32 // If not empty, counts the events of cell i at Events*(TallyOrigin+i).
	TallyOrigin   int32
}

// What an audit counts in each cell.
const (
	Collided  = 0 // Collisions.
	Exploded  = 0 // Plus q: fillings of that slot of a halo cell.
	Coalesced = 8 // Plus q: replacements of that arrival by the mean over the cell's children.
	Events    = 17
)

func (g *Grid[S, T]) count(cell int32, event int) {
	if len(g.Tally) > 0 {
		g.Tally[Events*int(g.TallyOrigin+cell)+event]++
	}
}

// gather returns the populations of a cell.
func gather[S Stored, T Real](data []S, v *View, cell int32) [9]T {
	i := int(cell)
	return [9]T{
		Load[S, T](data[v[0]+i]), Load[S, T](data[v[1]+i]), Load[S, T](data[v[2]+i]),
		Load[S, T](data[v[3]+i]), Load[S, T](data[v[4]+i]), Load[S, T](data[v[5]+i]),
		Load[S, T](data[v[6]+i]), Load[S, T](data[v[7]+i]), Load[S, T](data[v[8]+i]),
	}
}

// scatter stores the populations of a cell.
func scatter[S Stored, T Real](data []S, v *View, cell int32, f *[9]T) {
	for q := range 9 {
		data[v[q]+int(cell)] = Store[S, T](f[q])
	}
}
