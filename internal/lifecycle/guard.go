// Package lifecycle holds the state machine and the run loop of every kind of simulation.
package lifecycle

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
)

// State is the stage of a simulation's life.
type State int32

// The states, and what each allows.
const (
	Active    State = iota // everything
	Faulted                // Close only: a failure left the data half written
	Finalised              // reading and Close
	Closed                 // Close again
)

func (s State) String() string {
	if s < Active || s > Closed {
		return fmt.Sprintf("State(%d)", int32(s))
	}
	return [...]string{"active", "faulted", "finalised", "closed"}[s]
}

// The errors of operations that the state does not allow.
var (
	ErrFaulted   = errors.New("the simulation is faulted; close it and resume from a checkpoint")
	ErrFinalised = errors.New("the simulation is finalised and can only be read; resume its checkpoint to go on")
	ErrClosed    = errors.New("the simulation is closed; read or save it before Close")
)

var errPanicked = errors.New("a panic interrupted a change")

// Guard lets one operation at a time act on a simulation, from any goroutine.
// Operations must not nest. The zero value is Active.
type Guard struct {
	mu       sync.Mutex
	state    atomic.Int32
	fault    error
	closeErr error
}

// State returns the current state without waiting for an operation in progress.
func (g *Guard) State() State { return State(g.state.Load()) }

// Fault returns the error that faulted the simulation, or nil.
func (g *Guard) Fault() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.fault
}

// refusal explains why the state, which is not Active, forbids an operation.
func (g *Guard) refusal() error {
	switch g.State() {
	case Faulted:
		return fmt.Errorf("%w; the fault was: %w", ErrFaulted, g.fault)
	case Finalised:
		return ErrFinalised
	default:
		return ErrClosed
	}
}

// Read runs an operation that changes nothing, so that its error leaves the simulation usable.
func (g *Guard) Read(op func() error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.State(); s != Active && s != Finalised {
		return g.refusal()
	}
	return g.watch(op, false)
}

// Write runs an operation that changes the simulation.
// A panic faults it, and so does an error not marked by Rejected.
func (g *Guard) Write(op func() error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.State() != Active {
		return g.refusal()
	}
	return g.watch(op, true)
}

// watch runs op, and faults the simulation if the way it ends calls for that.
func (g *Guard) watch(op func() error, writes bool) error {
	var fault error
	if writes {
		fault = errPanicked // Unless op returns.
	}
	defer func() {
		if fault != nil {
			g.fault = fault
			g.state.Store(int32(Faulted))
		}
	}()
	err := op()
	fault = nil
	if err != nil {
		if mark, ok := errors.AsType[*verdict](err); ok && mark.fatal || !ok && writes {
			fault = err
		}
	}
	return err
}

// verdict is an error that says itself whether it faults the simulation.
type verdict struct {
	error
	fatal bool
}

func (v *verdict) Unwrap() error { return v.error }

func mark(err error, fatal bool) error {
	if err == nil {
		return nil
	}
	return &verdict{err, fatal}
}

// Rejected marks an error found before a Write changed anything. Rejected(nil) is nil.
func Rejected(err error) error { return mark(err, false) }

// Fatal marks an error that faults the simulation even in a Read, such as
// the failure of an earlier step that a synchronisation brings to light. Fatal(nil) is nil.
func Fatal(err error) error { return mark(err, true) }

// Finalise ends writing for good. It can be repeated.
func (g *Guard) Finalise() error {
	return g.Read(func() error {
		g.state.Store(int32(Finalised))
		return nil
	})
}

// Close waits for the operation in progress and calls free, in any state, but only once.
// Every call returns the error of that one.
func (g *Guard) Close(free func() error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if State(g.state.Swap(int32(Closed))) != Closed {
		g.closeErr = free()
	}
	return g.closeErr
}
