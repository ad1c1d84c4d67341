package toolkit

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/formulas"
)

// culprit is a function of the user's own, as its faults name it.
type culprit struct {
	title string
	panic atomic.Pointer[error] // The first that has not been reported.
}

// catch, deferred, turns a panic into a result of NaN, which then faults the box as any bad result does.
func (c *culprit) catch(result *float64) {
	cause := recover()
	if cause == nil {
		return
	}
	if *result = math.NaN(); c.panic.Load() != nil {
		return
	}
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	frame, more := frames.Next()
	for more && strings.HasPrefix(frame.Function, "runtime.") {
		frame, more = frames.Next()
	}
	c.panic.CompareAndSwap(nil, new(fmt.Errorf("your %s panicked at %s:%d: %v", c.title, frame.File, frame.Line, cause)))
}

// panicked returns the error of a panic, once, or nil.
func (c *culprit) panicked() error {
	if err := c.panic.Swap(nil); err != nil {
		return *err
	}
	return nil
}

// guard returns a function like f that does not panic.
func (c *culprit) guard(f any) any {
	switch f := f.(type) {
	case aerosol.KernelHook:
		return aerosol.KernelHook(func(a, b formulas.Particle, box aerosol.Conditions) (rate float64) {
			defer c.catch(&rate)
			return f(a, b, box)
		})
	case aerosol.LossHook:
		return aerosol.LossHook(func(p formulas.Particle, box aerosol.Conditions) (rate float64) {
			defer c.catch(&rate)
			return f(p, box)
		})
	case aerosol.NucleationHook:
		return aerosol.NucleationHook(func(molecules float64, box aerosol.Conditions) (rate float64) {
			defer c.catch(&rate)
			return f(molecules, box)
		})
	case aerosol.UpdateHook:
		return aerosol.UpdateHook(func(s aerosol.Slot, p formulas.Particle, box aerosol.Conditions) (next aerosol.Slot) {
			defer c.catch(&next.Number)
			return f(s, p, box)
		})
	}
	pressure := f.(func(float64) float64)
	return func(temperature float64) (pascals float64) {
		defer c.catch(&pascals)
		return pressure(temperature)
	}
}

// blame returns a function's culprit, and the first of its causes of fault.
func (e *engine) blame(o Own) (*culprit, aerosol.Cause) {
	i := slices.IndexFunc(e.culprits, func(c *culprit) bool { return c.title == o.title() })
	if i < 0 {
		i, e.culprits = len(e.culprits), append(e.culprits, &culprit{title: o.title()})
	}
	return e.culprits[i], aerosol.OwnFault + aerosol.Cause(i)*aerosol.OwnFaults
}

var ownFaultTexts = [aerosol.OwnFaults]string{
	aerosol.BadRate:    "your %s returned %g, want a finite number, 0 or more; check the formula over all the sizes and conditions of the run",
	aerosol.AboveBound: "your %s returned %.6g times its stated bound; raise own.Bound, or leave it out",
	aerosol.BadNumber:  "your %s left Number = %g, want 0 to 1e40",
	aerosol.BadMass:    "your %s left a Mass of %g kg, want 0 to 1e40, and only for the species named with own.Species",
	aerosol.BadCharge:  "your %s left Charge = %g, want a whole number of elementary charges",
}

func (e *engine) explainOwn(f aerosol.Fault) error {
	k := f.Cause - aerosol.OwnFault
	c := e.culprits[k/aerosol.OwnFaults]
	return cmp.Or(c.panicked(), fmt.Errorf(ownFaultTexts[k%aerosol.OwnFaults], c.title, f.Value))
}
