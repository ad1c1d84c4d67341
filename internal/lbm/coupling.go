package lbm

import (
	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/device"
)

// View is a flow as the aerosol that it carries sees it.
type View struct {
	Mesh               *Mesh
	CellSize, TimeStep float64 // m and s; the size is 0 for a flow in lattice units
	Step               int64

	// Of a flow on a device:
	Device *device.Device
	Grid   any // the coarsest level's lattice.Grid, whose Flux is valid
}

// Coupling is what toolkit/reactor needs of toolkit/flow, beyond its public API.
type Coupling[Simulation, Checkpoint any] struct {
	// Hold calls use while the flow is sound and still.
	Hold   func(s Simulation, use func(View) error) error
	View   func(Checkpoint) View
	Encode func(Checkpoint) (*checkpoint.File, error)
	Decode func(*checkpoint.File) (Checkpoint, error)
}

// Flows is the Coupling of toolkit/flow, which sets it.
var Flows any

// Grid runs the boundary half of the given step, and returns [View.Grid].
func Grid(e Engine, step int64) (any, error) {
	_, err := e.Advance(step, 0)
	return e.(interface{ coarsest() any }).coarsest(), err
}

func (e *engine[S, T]) coarsest() any { return e.levels[0].args.Grid }
