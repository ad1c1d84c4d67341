package reactor

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/toolkit/flow"
)

// way is a set of the directions in which air is driven across an edge.
type way uint8

const (
	inwards way = 1 << iota
	outwards
	eitherWay = inwards | outwards
)

// wayOf returns the way of something that is positive inwards.
func wayOf(x float64) way { return [3]way{outwards, 0, inwards}[1+cmp.Compare(x, 0)] }

// normals point into the domain, from each of the sides.
var normals = [4]r2.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

// drive is what moves a flow's air, by its configuration.
type drive struct {
	flow.Config
	edges   [4]flow.Edge
	outlets []int
}

func driveOf(c flow.Config) drive {
	d := drive{Config: c, edges: [4]flow.Edge{c.Left, c.Right, c.Bottom, c.Top}}
	for i, e := range d.edges {
		if e.Kind == flow.Outlet {
			d.outlets = append(d.outlets, i)
		}
	}
	return d
}

// velocity returns that of an inlet or a wall.
func (d drive) velocity(side int) r2.Vec {
	switch e, n := d.edges[side], normals[side]; e.Kind {
	case flow.Inlet:
		return r2.Scale(cmp.Or(e.Speed, d.Speed), n)
	case flow.MovingWall:
		return r2.Scale(cmp.Or(e.Speed, d.Speed), r2.Vec{X: math.Abs(n.Y), Y: math.Abs(n.X)})
	}
	return r2.Vec{}
}

// head returns an outlet's pressure over the density, plus the force's potential at its middle.
func (d drive) head(side int) float64 {
	return d.edges[side].Pressure/d.Density + r2.Dot(r2.Vec(d.Force), normals[side])*float64([2]int{d.NX, d.NY}[side/2])*d.CellSize/2
}

func (d drive) spins() bool {
	return slices.ContainsFunc(d.Bodies, func(b flow.Body) bool { return b.Spin != 0 })
}

// ways returns how air is driven across each edge. Where drives disagree, it may go either way.
func (d drive) ways() (ways [4]way) {
	var net, gross float64
	var pumped way // at the outlets, by the inlets
	stirred := d.spins()
	for i, e := range d.edges {
		flux := r2.Dot(d.velocity(i), normals[i]) * float64([2]int{d.NY, d.NX}[i/2])
		ways[i], pumped, net, gross = wayOf(flux), pumped|wayOf(-flux), net+flux, gross+math.Abs(flux)
		stirred = stirred || e.Kind == flow.MovingWall
	}
	if len(d.outlets) == 1 {
		if math.Abs(net) > 1e-9*gross {
			ways[d.outlets[0]] = wayOf(-net)
		}
		return ways
	}
	for _, i := range d.outlets {
		ways[i] = pumped
		for _, other := range d.outlets {
			ways[i] |= wayOf(d.head(i) - d.head(other))
		}
		for wall, e := range d.edges {
			if e.Kind == flow.MovingWall && d.edges[i^1].Kind == flow.Outlet {
				ways[i] |= wayOf(r2.Dot(d.velocity(wall), normals[i]))
			}
		}
	}
	if ways == [4]way{} { // Air that nothing drives through coasts, unless it is stirred.
		for _, i := range d.outlets {
			if ways[i] = wayOf(r2.Dot(r2.Vec(d.Velocity), normals[i])); stirred {
				ways[i] = eitherWay
			}
		}
	}
	return ways
}

// unsettledBy names something that will move a flow from its uniform starting velocity, if anything will.
func (d drive) unsettledBy() string {
	start, force := r2.Vec(d.Velocity), r2.Vec(d.Force)
	for i, e := range d.edges {
		slip := r2.Norm(r2.Sub(d.velocity(i), start))
		switch e.Kind {
		case flow.Periodic, flow.Outlet: // A force is held back only by what it presses against.
			if slip = 0; e.Kind == flow.Periodic && r2.Dot(force, normals[i]) != 0 || e.Kind == flow.Outlet && r2.Cross(force, normals[i]) != 0 {
				return "force"
			}
		case flow.FreeSlip:
			slip = math.Abs(r2.Dot(start, normals[i]))
		}
		if slip > 1e-6*d.Speed || e.Profile == flow.Parabolic {
			return fmt.Sprintf("%s edge (%s)", sides[i], e.Kind)
		}
	}
	switch {
	case slices.ContainsFunc(d.outlets, func(i int) bool { return d.head(i) != d.head(d.outlets[0]) }):
		return "pressure difference or force"
	case d.spins() || len(d.Bodies) > 0 && start != r2.Vec{}:
		return "bodies"
	}
	return ""
}

// asItStarted reports whether a flow is still everywhere at its starting velocity and pressure.
func asItStarted(air *flow.Simulation) (bool, error) {
	fields, err := air.Fields()
	if err != nil {
		return false, err
	}
	c, tick := air.Config(), air.Status().TimeStep
	unit, rounding := c.CellSize/tick, 1e-6 // of a cell a step
	if c.Precision == flow.Float16 {
		rounding = 5e-4
	}
	differs := func(name string, from, by float64) bool {
		values, _ := table.Floats(fields, name) // A flow with a cell size has the column. Solid cells are NaN.
		return slices.ContainsFunc(values, func(x float64) bool { return math.Abs(x-from) > by })
	}
	slack := rounding*unit + r2.Norm(r2.Vec(c.Force))*tick
	return !differs("ux_m_s", c.Velocity.X, slack) && !differs("uy_m_s", c.Velocity.Y, slack) && !differs("pressure_pa", 0, rounding*c.Density*unit*unit), nil
}

// fedEdges returns the edges by which the feed enters a flow.
func (c Config) fedEdges(air *flow.Simulation) (fed [4]bool, err error) {
	d := driveOf(air.Config())
	ways := d.ways()
	for i, w := range ways {
		fed[i] = slices.Contains(c.Inflows, sides[i]) || c.Inflows == nil && w == inwards
	}
	for _, name := range c.Inflows {
		if i := slices.Index(sides, name); i < 0 || d.edges[i].Kind != flow.Inlet && d.edges[i].Kind != flow.Outlet {
			return fed, fmt.Errorf("inflows has %q, want those of %q that are the flow's inlets or outlets", name, sides)
		}
	}
	if c.Inflows == nil && len(d.outlets) > 1 && ways == [4]way{} { // Only fields that were set can move it.
		if resting, err := asItStarted(air); err != nil {
			return fed, err
		} else if !resting {
			ways[d.outlets[0]] = eitherWay
		}
	}
	if err := c.checkFed(fed, ways); err != nil {
		return fed, fmt.Errorf("inflows = %q, but %w; list in inflows just the edges by which air enters", c.Inflows, err)
	}
	return fed, nil
}

// checkFed checks that the feed enters where the air is driven in.
func (c Config) checkFed(fed [4]bool, ways [4]way) error {
	for i, w := range ways {
		switch {
		case w == eitherWay && c.Inflows == nil:
			return fmt.Errorf("the flow's configuration does not say whether air enters or leaves by the %s outlet", sides[i])
		case w == inwards && !fed[i]:
			return fmt.Errorf("the flow is driven in at the %s edge", sides[i])
		case w == outwards && fed[i]:
			return fmt.Errorf("the flow is driven out at the %s edge", sides[i])
		}
	}
	return nil
}
