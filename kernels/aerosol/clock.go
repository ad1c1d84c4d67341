package aerosol

import "github.com/motes/motes/kernels/team"

// Clock counts the steps completed. It lives on the device so that a recorded step can be replayed.
type Clock struct{ Step, Nanoseconds int }

// Cause is why a box could not be stepped.
type Cause int

// The causes.
const (
	NoFault Cause = iota
	CoagulationTooFast
	ExplicitUnstable
	CondensationStalled
	AirOutOfRange
	PrecursorOutOfRange
	TemperatureOutOfRange
	SaturationOutOfRange
	OutOfSlots
	ResamplingTooCoarse
	UserFault // raised by a process that runs on the host
)

// Fault is the first failure of a box.
type Fault struct {
	Cause     Cause
	Box, Step int
	Value     float64 // what was out of bounds
}

// fail notes a fault. Call it only after a barrier, like any write to the Box.
func (a *Step) fail(t *team.Team, b *box, cause Cause, value float64) {
	if t.Leader() && b.meta.Fault.Cause == NoFault {
		b.meta.Fault = Fault{Cause: cause, Box: b.meta.ID, Step: a.Clock[0].Step, Value: value}
	}
}

// Tick ends a step. It is one job.
//
//motes:kernel
func Tick(t *team.Team, a *Step) {
	if t.Leader() {
		a.Clock[0].Step++
		a.Clock[0].Nanoseconds += a.Nanoseconds
	}
}

// FaultArgs are the arguments of FirstFault.
type FaultArgs struct {
	Boxes []Box
	First []Fault
}

// FirstFault finds the earliest fault, and of those the one in the first box. It is one job.
//
//motes:kernel
func FirstFault(t *team.Team, a *FaultArgs) {
	const never = 1 << 52
	step, index := never, never
	for i := range t.Each(len(a.Boxes)) {
		if f := &a.Boxes[i].Fault; f.Cause != NoFault && f.Step < step {
			step, index = f.Step, i
		}
	}
	if float64(-step) != t.Max(float64(-step)) {
		index = never
	}
	index = int(-t.Max(float64(-index)))
	if t.Leader() {
		a.First[0] = Fault{}
		if index != never {
			a.First[0] = a.Boxes[index].Fault
		}
	}
}
