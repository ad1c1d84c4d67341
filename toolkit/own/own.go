// Package own turns ordinary Go functions into processes, for the CPU and the GPU.
//
// The CPU calls the function. For a GPU its source is found, translated into the kernel that the
// built-in physics uses, and compiled with NVRTC, once. It must then keep to a subset of Go: numbers,
// arrays, structs, loops, and calls to formulas, math and other such functions. [Check] says whether it does.
//
// A function is called from many threads, and must depend only on its arguments.
// A rate that is negative, not finite or above its [Bound] stops the run with a [toolkit.Fault].
package own

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/hook"
	"github.com/motes/motes/internal/jit"
	"github.com/motes/motes/internal/nvrtc"
	"github.com/motes/motes/internal/source"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/toolkit"
)

// ErrNoCompiler says that NVRTC is missing. The error's text says how to get it.
var ErrNoCompiler = nvrtc.ErrMissing

//go:embed types.go
var types embed.FS

func init() { source.Embed(reflect.TypeFor[Option]().PkgPath(), types) }

// Coagulation is a coagulation kernel [m³/s], the same for (a, b) as for (b, a).
// It adds to any built-in ones that are given. State a [Bound] to make it as fast as they are.
func Coagulation(kernel func(a, b formulas.Particle, box Box) float64, options ...Option) toolkit.Own {
	return process(hook.Coagulation, toolkit.StageCoagulation, aerosol.KernelHook(kernel), options)
}

// Loss is a first-order rate [1/s] at which particles go. The budget enters them as a sink.
func Loss(rate func(p formulas.Particle, box Box) float64, options ...Option) toolkit.Own {
	return process(hook.Loss, toolkit.StageWallLoss, aerosol.LossHook(rate), options)
}

// VapourPressure is a species' pressure [Pa] over its flat, pure surface, at a temperature [K].
// It replaces the species' own from the upload on, in every process and table.
func VapourPressure(species string, pressure func(temperature float64) float64) toolkit.Own {
	return process(hook.VapourPressure, toolkit.StageVapourPressure, pressure, []Option{Species(species)})
}

// Nucleation is a rate of new particles [1/(m³ s)], for the precursor's molecules per m³. It replaces
// the Activation, Kinetic and Survival of the built-in process, which says all the rest.
func Nucleation(rate func(molecules float64, box Box) float64, n toolkit.Nucleation, options ...Option) toolkit.Own {
	o := process(hook.Nucleation, toolkit.StageNucleation, aerosol.NucleationHook(rate), options)
	o.Nucleation, o.Nucleation.Molecules = n, maps.Clone(n.Molecules)
	return o
}

// Update replaces each active slot, at a stage of every step, by what the function returns. The budget enters
// the mass that it adds or removes as a source or a sink. A slot left with no number or no mass is freed.
func Update(update func(s Slot, p formulas.Particle, box Box) Slot, at toolkit.Stage, options ...Option) toolkit.Own {
	o := process(hook.Update, at, aerosol.UpdateHook(update), options)
	if o.Bound != 0 {
		o.Err = errors.New("an update has no rate to bound; leave out own.Bound")
	}
	return o
}

func process(role string, at toolkit.Stage, function any, options []Option) toolkit.Own {
	o := toolkit.Own{Role: role, At: at}
	if reflect.ValueOf(function).IsNil() {
		o.Err = fmt.Errorf("the %s is nil, want a function", role)
		return o
	}
	f := jit.Find(function)
	o.Code, o.Function, o.Source, o.Digest = f, f.Name, f.Text, f.Digest
	for _, option := range options {
		if option != nil {
			option(&o)
		}
	}
	return o
}

// Option is a [Bound], [Parameters] or [Species].
type Option func(*toolkit.Own)

// Bound states the most that a rate can be, in its own units. For a coagulation kernel it is a multiple of
// the free-molecular kernel, π (r₁ + r₂)² sqrt(c₁² + c₂²), and lets most pairs be ruled out without a call.
// The Brownian kernel's is 1.
func Bound(most float64) Option {
	return func(o *toolkit.Own) {
		if o.Bound = most; most == 0 {
			o.Err = errors.New("bound = 0, want a number above 0; for no bound, leave it out")
		}
	}
}

// Parameters gives up to four values, as Box.Parameter. Changing them compiles nothing,
// and [toolkit.PerBox] varies them between boxes, as "parameter_0" to "parameter_3".
func Parameters(values ...float64) Option {
	return func(o *toolkit.Own) {
		var all [aerosol.MaxNamed]float64
		if copy(all[:], values) < len(values) {
			o.Err = fmt.Errorf("%d parameters are given, want %d at most; make the others constants", len(values), len(all))
		}
		o.Parameter0, o.Parameter1, o.Parameter2, o.Parameter3 = all[0], all[1], all[2], all[3]
	}
}

// Species names up to four, whose places in Box.Gas and Slot.Mass follow this order.
func Species(names ...string) Option {
	return func(o *toolkit.Own) { o.Species = slices.Clone(names) }
}

// Check says why a GPU could not run the process, with the line and what to write instead, or returns nil.
// It needs neither a GPU nor NVRTC.
func Check(o toolkit.Own) error {
	f, ok := o.Code.(jit.Function)
	if o.Err != nil {
		return o.Err
	} else if !ok {
		return errors.New("the process has no function; make one with this package")
	}
	var kernel any
	name := reflect.TypeOf(f.Value()).Name()
	switch f.Value().(type) {
	case aerosol.KernelHook:
		kernel = aerosol.Coagulate
	case aerosol.LossHook:
		kernel = aerosol.Deposit3
	case aerosol.NucleationHook:
		kernel = aerosol.Nucleate
	case aerosol.UpdateHook:
		kernel = aerosol.Update3
	default:
		kernel, name = aerosol.Prescribe, reflect.TypeFor[aerosol.PressureHook]().Name()
	}
	_, err := source.Translate(kernel, map[string][]*source.Function{name: {f.Function}})
	return err
}

// Builds lists the compiled kernels in the cache, the most recently used first: functions,
// kernel, source_digest, options, architecture, compiler, ptx_digest and compile_s.
func Builds() (arrow.Record, error) {
	manifests, err := jit.Builds()
	if err != nil {
		return nil, err
	}
	return table.FromRows(manifests), nil
}
