package reactor

import (
	"iter"
	"math"
	"slices"

	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/coupling"
	"github.com/motes/motes/kernels/lattice"
)

// What happens at a boundary.
const (
	inflow  = "inflow"
	outflow = "outflow"
	deposit = "deposit"
)

// boundary is an edge of the domain, or a body.
type boundary struct {
	name, kind string // A periodic edge has no kind.
	slips      bool
	fixed      bool // The flow across it is prescribed, in or out.
}

// boundaries returns a flow's four edges, then its bodies. The feed enters by the edges that are fed.
func boundaries(m *lbm.Mesh, fed [4]bool) (all []boundary) {
	kinds := map[lbm.EdgeKind]string{lbm.Inlet: outflow, lbm.Outlet: outflow, lbm.Wall: deposit, lbm.FreeSlip: deposit}
	for i, e := range m.Edges {
		b := boundary{sides[i], kinds[e.Kind], e.Kind == lbm.FreeSlip, e.Kind == lbm.Inlet}
		if fed[i] && b.kind == outflow {
			b.kind = inflow
		}
		all = append(all, b)
	}
	for _, b := range m.Bodies {
		all = append(all, boundary{name: b.Name, kind: deposit})
	}
	return all
}

// box is the fluid cells of one rectangle.
type box struct {
	place    int // row × NX + column
	cells    float64
	centroid [2]float64 // in cells
}

// account is where a link crosses a boundary.
type account struct {
	box, boundary int
	link          int
	sign          float64 // -1 if it runs against the boundary's kind
}

// grid is the boxes of a flow and all that joins them. Lengths are in cells, except in links.
type grid struct {
	Config
	mesh       *lbm.Mesh
	cells      *lbm.Level
	size, tick float64 // the m of a cell and the s of a lattice step
	fed        [4]bool // by edge: the feed enters there
	boundaries []boundary

	boxes []box
	index []int // of the box at each place, or -1

	aerosol.Map
	most     int       // links into any box
	accounts []account // the first is none
	faces    []coupling.Face
	gates    []coupling.Gate
	nodes    []coupling.Node
}

// newGrid takes a resolved configuration.
func newGrid(v lbm.View, c Config, fed [4]bool) *grid {
	g := &grid{Config: c, mesh: v.Mesh, cells: v.Mesh.Levels[0], size: v.CellSize, tick: v.TimeStep, fed: fed, boundaries: boundaries(v.Mesh, fed)}
	g.findBoxes()
	g.join(g.findContacts())
	g.growTree()
	return g
}

func (g *grid) fluid() iter.Seq2[int32, int32] {
	return func(yield func(x, y int32) bool) {
		for i, kind := range g.cells.Kinds {
			if kind == lbm.Fluid && !yield(int32(i)%g.cells.NX, int32(i)/g.cells.NX) {
				return
			}
		}
	}
}

func (g *grid) place(x, y int32) int {
	return (2*int(y)+1)*g.NY/(2*int(g.cells.NY))*g.NX + (2*int(x)+1)*g.NX/(2*int(g.cells.NX))
}

func (g *grid) boxOf(x, y int32) int { return g.index[g.place(x, y)] }

// volume returns a box's m³, for a metre of depth.
func (g *grid) volume(b int) float64 { return g.boxes[b].cells * g.size * g.size }

func (g *grid) findBoxes() {
	all := make([]box, g.NX*g.NY)
	for x, y := range g.fluid() {
		b := &all[g.place(x, y)]
		b.cells, b.centroid = b.cells+1, [2]float64{b.centroid[0] + float64(x) + 0.5, b.centroid[1] + float64(y) + 0.5}
	}
	g.index = slices.Repeat([]int{-1}, len(all))
	for place, b := range all {
		if b.cells > 0 {
			g.index[place] = len(g.boxes)
			g.boxes = append(g.boxes, box{place, b.cells, [2]float64{b.centroid[0] / b.cells, b.centroid[1] / b.cells}})
		}
	}
}

// depth returns how far a cell's side, in direction q, lies from the centroid of its box.
func (g *grid) depth(x, y, q int32) float64 {
	at := g.boxes[g.boxOf(x, y)].centroid
	return max(0.5, 0.5+math.Abs(float64(lattice.CX[q])*(float64(x)+0.5-at[0])+float64(lattice.CY[q])*(float64(y)+0.5-at[1])))
}

// meeting is one side of a box, and the box or else the boundary that lies there.
type meeting struct {
	from, to, boundary int
	q                  int32
}

// contact is the cells' sides that make up a meeting.
type contact struct {
	meeting
	gates []coupling.Gate
	ease  float64 // the sum of area over distance
}

func (g *grid) findContacts() (all []contact) {
	found := map[meeting]int{}
	for x, y := range g.fluid() {
		for side, q := range towards {
			m, distance := meeting{g.boxOf(x, y), aerosol.Outside, side, q}, g.depth(x, y, q)
			nextX, nextY, inside := g.cells.Image(x+lattice.CX[q], y+lattice.CY[q])
			if g.cells.IsFluid(nextX, nextY) {
				if m.to = g.boxOf(nextX, nextY); m.to == m.from || side%2 == 0 { // The other box lists it.
					continue
				}
				distance += g.depth(nextX, nextY, lattice.Opposite[q])
			} else if inside {
				m.boundary = len(sides) + slices.IndexFunc(g.mesh.Bodies, func(b lbm.Body) bool { return b.Contains(g.cells.Centre(nextX, nextY)) })
			}
			if _, ok := found[m]; !ok {
				found[m], all = len(all), append(all, contact{meeting: m})
			}
			c := &all[found[m]]
			c.gates, c.ease = append(c.gates, coupling.Gate{X: x, Y: y, NextX: nextX, NextY: nextY}), c.ease+1/distance
		}
	}
	return all
}

// link returns the terms of a contact for the box that lies before it in direction q.
func (g *grid) link(c *contact, from, to int, q int32) aerosol.Link {
	l := aerosol.Link{From: from, To: to, Reach: c.ease / g.volume(from)}
	if i := slices.Index(sides, g.Down); i >= 0 {
		down := lattice.CX[q]*lattice.CX[towards[i]] + lattice.CY[q]*lattice.CY[towards[i]]
		l.Fall = float64(down) * float64(len(c.gates)) * g.size / g.volume(from)
	}
	return l
}

// join makes the links, faces and accounts of the contacts.
func (g *grid) join(contacts []contact) {
	var links []aerosol.Link
	g.accounts = make([]account, 1)
	cross := func(c *contact, l aerosol.Link, sign float64) {
		l.Account = len(g.accounts)
		g.accounts, links = append(g.accounts, account{c.from, c.boundary, len(links), sign}), append(links, l)
	}
	for i := range contacts {
		c := &contacts[i]
		forward, b := g.link(c, c.from, c.to, c.q), g.boundaries[c.boundary]
		f := coupling.Face{Q: c.q, From: c.from, To: len(g.boxes), Open: c.to == aerosol.Outside, Ease: c.ease, Forward: len(links), Back: len(links) + 1}
		f.Out = 1 / (g.boxes[c.from].cells * g.tick)
		if f.Open && b.fixed {
			f.Ease = 0
		}
		switch f.In = f.Out; {
		case !f.Open:
			f.To, f.In = c.to, 1/(g.boxes[c.to].cells*g.tick)
			links = append(links, forward, g.link(c, c.to, c.from, lattice.Opposite[c.q]))
		case b.kind == inflow: // The air brings its own load and no more (Danckwerts 1953).
			cross(c, aerosol.Link{From: c.from, To: aerosol.Outside}, -1)
			cross(c, aerosol.Link{From: aerosol.Outside, To: c.from}, 1)
		case b.kind == outflow: // Air that an eddy draws back in is like that in the box.
			forward.Reach = 0
			cross(c, forward, 1)
			cross(c, aerosol.Link{From: c.from, To: c.from, Fall: -forward.Fall}, -1)
		default:
			if forward.Surface = float64(len(c.gates)) * g.size / g.volume(c.from); b.slips {
				forward.Reach = 0
			}
			if !slices.Contains(g.Inert, b.name) {
				cross(c, forward, 1)
			}
			continue
		}
		f.Gates = aerosol.Span{First: len(g.gates), End: len(g.gates) + len(c.gates)}
		g.faces, g.gates = append(g.faces, f), append(g.gates, c.gates...)
	}
	var places []int
	g.Map, places, g.most = aerosol.NewMap(len(g.boxes), links)
	for i := range g.faces {
		f := &g.faces[i]
		f.Forward, f.Back = places[f.Forward], places[f.Back]
	}
	for i := 1; i < len(g.accounts); i++ {
		g.accounts[i].link = places[g.accounts[i].link]
	}
}

// growTree joins every box to an outlet by the fewest faces, and numbers the boxes so that each branch is a run.
// Where there is no outlet an inlet stands in for one, and a closed region drains to its first box.
func (g *grid) growTree() {
	n := len(g.boxes)
	g.nodes = make([]coupling.Node, n)
	for i, f := range g.faces {
		g.nodes[f.From].Sides[f.Q-1] = coupling.Side{Face: int32(i), Other: int32(f.To), Sign: 1, Ease: float32(f.Ease)}
		if !f.Open {
			g.nodes[f.To].Sides[lattice.Opposite[f.Q]-1] = coupling.Side{Face: int32(i), Other: int32(f.From), Sign: -1, Ease: float32(f.Ease)}
		}
	}
	var queue []int
	drains, seen, spread := make([]coupling.Side, n), make([]bool, n+1), 0
	reach := func(b int, drain coupling.Side) {
		if !seen[b] {
			queue, drains[b], seen[b] = append(queue, b), drain, true
		}
	}
	flood := func() {
		for seen[n] = true; spread < len(queue); spread++ {
			for _, s := range g.nodes[queue[spread]].Sides {
				if s.Sign != 0 {
					reach(int(s.Other), coupling.Side{Face: s.Face, Other: int32(queue[spread]), Sign: -s.Sign})
				}
			}
		}
	}
	for _, outlets := range []bool{true, false} {
		for _, f := range g.faces {
			if f.Open && (f.Ease > 0) == outlets {
				reach(f.From, g.nodes[f.From].Sides[f.Q-1])
			}
		}
		flood()
	}
	for b := range n {
		reach(b, coupling.Side{Other: int32(n)})
		flood()
	}

	sizes, next := make([]int, n+1), make([]int, n+1)
	for _, b := range slices.Backward(queue) {
		sizes[b]++
		sizes[drains[b].Other] += sizes[b]
	}
	for _, b := range queue {
		d, order := drains[b], next[drains[b].Other]
		g.nodes[b].Order, next[b], next[d.Other] = order, order+1, order+sizes[b]
		if d.Sign != 0 {
			g.faces[d.Face].Branch, g.faces[d.Face].Drain = aerosol.Span{First: order, End: order + sizes[b]}, int(d.Sign)
		}
	}
}
