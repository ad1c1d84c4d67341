package toolkit

import (
	"errors"
	"fmt"
	"math"

	"github.com/motes/motes/kernels/aerosol"
)

// Fault is the error of a box that could not be stepped, for errors.As.
type Fault struct {
	Step  int64 // counting from 0
	Box   int64
	Cause error
}

func (f *Fault) Error() string { return fmt.Sprintf("step %d, box %d: %v", f.Step, f.Box, f.Cause) }

// Unwrap returns the cause.
func (f *Fault) Unwrap() error { return f.Cause }

var faultTexts = map[aerosol.Cause]string{
	aerosol.CoagulationTooFast:    "coagulation needs %.3g substeps a second, more than a million in one step; check the kernel's parameters, or shorten the time step",
	aerosol.ExplicitUnstable:      "the four explicit substeps of condensation are unstable at this time step; keep it below %.3g s, or use the default integrator",
	aerosol.CondensationStalled:   "condensation stalled at substeps of %.3g s; check the species' properties, or shorten the time step",
	aerosol.AirOutOfRange:         "the air reached %.4g K, want 100 to 3000; end the ascent sooner",
	aerosol.PrecursorOutOfRange:   "nucleation's precursor is at %.4g molecules/m3, outside valid_molecules; widen the range if the law holds there",
	aerosol.TemperatureOutOfRange: "the air is at %.5g K, outside nucleation's valid_temperature; widen the range if the law holds there",
	aerosol.SaturationOutOfRange:  "nucleation's precursor is at a saturation ratio of %.4g, above valid_saturation; widen the range if the law holds there",
	aerosol.OutOfSlots:            "new particles need %.0f more free slots; add Spare slots, or make fewer at once (whole particles are fewer in a smaller Volume)",
	aerosol.ResamplingTooCoarse:   "making room would move the particles' moments or diversity by %.3g, past the Resampling tolerance; use more slots, or raise it",
}

func (e *engine) explain(f aerosol.Fault) *Fault {
	fault := &Fault{Step: int64(f.Step), Box: int64(f.Box)}
	switch {
	case f.Cause == aerosol.UserFault:
		fault.Cause = e.refusals[int(f.Value)]
	case f.Cause >= aerosol.OwnFault:
		fault.Cause = e.explainOwn(f)
	case f.Cause == aerosol.ExplicitUnstable && f.Value < 1e-300:
		fault.Cause = errors.New("explicit condensation is unstable at any time step, since a film would come and go on an insoluble core; use the default integrator")
	case f.Cause == aerosol.ResamplingTooCoarse && math.IsInf(f.Value, 1):
		fault.Cause = errors.New("the particles have more distinct charges than Resampling has slots for, and it merges only equal charges; use more slots")
	default:
		fault.Cause = fmt.Errorf(faultTexts[f.Cause], f.Value)
	}
	return fault
}
