// Package coupling holds the kernels that turn a lattice's flow into a map of transport between boxes.
//
// A lattice is slightly compressible, and its curved walls leak, so the air that its links carry into a
// box is not quite what they carry out. [Project] removes the difference, in the end exactly.
package coupling

import (
	"math"

	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/lattice"
	"github.com/motes/motes/kernels/team"
)

// Gate is a side that two fluid cells share, or that one has on an inlet or outlet.
type Gate struct{ X, Y, NextX, NextY int32 }

// Face is the gates between two boxes, or between a box and the outside.
type Face struct {
	Gates aerosol.Span
	Q     int32 // the lattice direction from the first box to the second
	Open  bool  // the second is the outside

	From, To      int     // the outside is the box after the last
	Forward, Back int     // the map's links each way
	Out, In       float64 // 1/s of those links, for a flow of one cell a step
	Ease          float64 // how readily the flow is corrected: area over distance, or 0 at an inlet

	// A tree of faces joins each box to an outlet. If this is one of them, Branch is
	// the boxes that it joins, by Node.Order, and Drain is the sign of a flow out of them.
	Branch aerosol.Span
	Drain  int
}

// GatherArgs are the arguments of the Gather kernels.
type GatherArgs[S lattice.Stored, T lattice.Real] struct {
	Grid  lattice.Grid[S, T]
	Gates []Gate
	Faces []Face
	Flows []float64 // by face, in cells a step
}

// Gather64 adds up the flow through each face. It is one job, over the faces.
//
//motes:kernel per=1 fuse=0
func Gather64(t *team.Team, a *GatherArgs[float64, float64]) { gather(t, a) }

// Gather32 is Gather64 for 32-bit storage.
//
//motes:kernel per=1 fuse=0
func Gather32(t *team.Team, a *GatherArgs[float32, float32]) { gather(t, a) }

// Gather16 is Gather64 for 16-bit storage.
//
//motes:kernel per=1 fuse=0
func Gather16(t *team.Team, a *GatherArgs[lattice.Half, float32]) { gather(t, a) }

// A diagonal link goes round its corner half on either side, so each of its ends lends half of it to two gates.
func gather[S lattice.Stored, T lattice.Real](t *team.Team, a *GatherArgs[S, T]) {
	g := &a.Grid
	for i := range t.Each(len(a.Faces)) {
		f, flow := &a.Faces[i], 0.0
		for _, gate := range a.Gates[f.Gates.First:f.Gates.End] {
			cell := gate.Y*g.Pitch + gate.X
			slanted := diagonals(g, cell, f.Q)
			if !f.Open {
				slanted = (slanted - diagonals(g, gate.NextY*g.Pitch+gate.NextX, lattice.Opposite[f.Q])) / 2
			}
			flow += g.Flux(cell, f.Q) + slanted
		}
		a.Flows[i] = flow
	}
}

// diagonals returns the flux of a cell's two diagonal links beside the axial direction q.
func diagonals[S lattice.Stored, T lattice.Real](g *lattice.Grid[S, T], cell, q int32) float64 {
	return g.Flux(cell, q+4) + g.Flux(cell, (q+2)%4+5)
}

// Side is one of a box's four. It is zero if no face lies there.
type Side struct {
	Face, Other int32
	Sign        int32 // of a flow out of the box
	Ease        float32
}

// Node is a box's place among the faces.
type Node struct {
	Sides [4]Side
	Order int
}

// ProjectArgs are the arguments of Project.
type ProjectArgs struct {
	Nodes      []Node
	Faces      []Face
	Flows      []float64
	Links      []aerosol.Link // receive their Rate
	Iterations int            // at most

	// Scratch: by box, with one more for the outside; and Units by face.
	Potential, Residual, Direction, Product []float64
	Excess, Units                           []int
}

const (
	tolerance = 3e-5    // on the boxes' imbalance, against their flows, before the tree takes over
	unit      = 1 << 36 // is a cell a step
)

// Project makes the least change to the flows that balances every box, and sets the links' rates from them.
// Conjugate gradients solve for the potential whose gradient that change is. What they leave is
// sent down the tree to an outlet, in integers, so that no imbalance remains. It is one job, over the boxes.
//
//motes:kernel per=1
func Project(t *team.Team, a *ProjectArgs) {
	a.solve(t)
	for i := range t.Each(len(a.Faces)) {
		f := &a.Faces[i]
		a.Units[i] = int(math.Round(unit * (a.Flows[i] - f.Ease*(a.Potential[f.From]-a.Potential[f.To]))))
	}
	t.Barrier()
	for b := range t.Each(len(a.Nodes)) {
		excess := 0
		for _, side := range a.Nodes[b].Sides {
			excess += int(side.Sign) * a.Units[side.Face]
		}
		a.Excess[a.Nodes[b].Order] = excess
	}
	t.Scan(a.Excess)
	for i := range t.Each(len(a.Faces)) {
		f := &a.Faces[i]
		flow := float64(a.Units[i]-f.Drain*(a.Excess[f.Branch.End]-a.Excess[f.Branch.First])) / unit
		a.Links[f.Forward].Rate, a.Links[f.Back].Rate = flow*f.Out, -flow*f.In
	}
}

func (a *ProjectArgs) solve(t *team.Team) {
	var norm, scale float64
	for b := range t.Each(len(a.Nodes)) {
		excess := 0.0
		for _, side := range a.Nodes[b].Sides {
			flow := float64(side.Sign) * a.Flows[side.Face]
			excess, scale = excess+flow, scale+flow*flow
		}
		a.Potential[b], a.Residual[b], a.Direction[b] = 0, excess, excess
		norm += excess * excess
	}
	norm, scale = t.Sum(norm), t.Sum(scale)
	for i := 0; i < a.Iterations && norm > tolerance*tolerance*scale; i++ {
		curvature, next := 0.0, 0.0
		for b := range t.Each(len(a.Nodes)) {
			sides, own, product := &a.Nodes[b].Sides, a.Direction[b], 0.0
			for k := range 4 {
				product += float64(sides[k].Ease) * (own - a.Direction[sides[k].Other])
			}
			a.Product[b], curvature = product, curvature+own*product
		}
		if curvature = t.Sum(curvature); !(curvature > 0) {
			break
		}
		stride := norm / curvature
		for b := range t.Each(len(a.Nodes)) {
			a.Potential[b] += stride * a.Direction[b]
			a.Residual[b] -= stride * a.Product[b]
			next += a.Residual[b] * a.Residual[b]
		}
		next = t.Sum(next)
		turn := next / norm
		for b := range t.Each(len(a.Nodes)) {
			a.Direction[b] = a.Residual[b] + turn*a.Direction[b]
		}
		norm = next
		t.Barrier()
	}
}
