package handle

import (
	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/aerosol"
)

// Resident is an aerosol on its device, as the flow that carries it sees it.
type Resident struct {
	Queue      *device.Queue
	State      aerosol.State
	Species    []aerosol.Species // on the host, with any vapour pressures of the user's own
	Resampling aerosol.Resampling
	Room       int // the slots that its processes fill in a step
}

// Carrier moves an aerosol between its boxes.
type Carrier interface {
	// Start readies it, and returns the longest step [s] that it wants.
	Start(Resident) (longest float64, err error)
	// Carry queues the transport of a step, ahead of the step's processes. Times are in nanoseconds.
	Carry(now, length int) error
}

// Coupling is what toolkit/reactor needs of toolkit, beyond its public API.
type Coupling[State, Simulation, Checkpoint any] struct {
	// Arrays returns a state's own memory, not to be written to.
	Arrays func(State) aerosol.State
	// Spread repeats a state's first box, or only its air, at each of the volumes.
	Spread func(s State, volumes []float64, empty bool) (State, error)
	// Attach gives a simulation that has yet to step its carrier.
	Attach func(Simulation, Carrier) error
	// Hold calls use while the simulation is sound and still. Within it, download may be called.
	Hold   func(s Simulation, use func(download func() (Checkpoint, error)) error) error
	Encode func(Checkpoint) (*checkpoint.File, error)
	Decode func(*checkpoint.File) (Checkpoint, error)
}

// Aerosols is the Coupling of toolkit, which sets it.
var Aerosols any
