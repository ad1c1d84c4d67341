package toolkit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/hook"
	"github.com/motes/motes/kernels/aerosol"
)

// Own is a function of your own as a process, on any device. Package own makes them.
// A checkpoint keeps all of it but the function itself, so give it again to [Device.Resume].
type Own struct {
	Role     string `json:"role"`
	Function string `json:"function"`
	// Source is the function and all that it uses. Digest is its SHA-256, apart from comments and layout.
	Source string `json:"source,omitempty"`
	Digest string `json:"digest"`

	At         Stage      `json:"stage"`
	Species    []string   `json:"species,omitempty"`
	Nucleation Nucleation `json:"nucleation,omitzero"`

	Bound      float64 `json:"bound,omitempty"`
	Parameter0 float64 `json:"parameter_0,omitempty" want:"-1e40 1e40"`
	Parameter1 float64 `json:"parameter_1,omitempty" want:"-1e40 1e40"`
	Parameter2 float64 `json:"parameter_2,omitempty" want:"-1e40 1e40"`
	Parameter3 float64 `json:"parameter_3,omitempty" want:"-1e40 1e40"`

	Code hook.Function `json:"-"`
	Err  error         `json:"-"` // from making it
}

func (Own) kind() string { return "own" }

// Stage implements [Process].
func (o Own) Stage() Stage { return o.At }

func (o Own) title() string { return fmt.Sprintf("%s (%s)", o.Role, o.Function) }

func asOwn(p Process) (Own, bool) {
	o, ok := unwrap(p).Process.(Own)
	return o, ok
}

// ErrOtherCode says that a checkpoint ran with a function of your own that is now missing or different.
var ErrOtherCode = errors.New("the checkpoint ran with other code")

// AllowOtherCode lets [Device.Resume] branch from a checkpoint without the [Own] functions that it ran with.
var AllowOtherCode Setting = allowOtherCode{}

type allowOtherCode struct{}

func (allowOtherCode) kind() string { return "allow_other_code" }

// keeps checks that all the code in an earlier list is in this one.
func (list Processes) keeps(earlier Processes) error {
	for _, p := range earlier {
		if old, ok := asOwn(p); ok && !slices.ContainsFunc(list, func(p Process) bool {
			o, _ := asOwn(p)
			return o.Role == old.Role && o.Digest == old.Digest
		}) {
			return fmt.Errorf("%w: no process has its %s, of digest %.12s; give that function again (its Source is in the checkpoint's "+
				"Config.Processes), or add toolkit.AllowOtherCode to branch without it", ErrOtherCode, old.title(), old.Digest)
		}
	}
	return nil
}

func (o Own) check() error {
	switch {
	case o.Err != nil:
		return o.Err
	case o.Code == nil:
		return fmt.Errorf("%s has no function; a file cannot keep one, so give all the processes again, this one from package own", o.title())
	case o.At < 0 || o.At > StageDiagnostics:
		return errors.New("its stage is unknown; want one such as toolkit.StageWallLoss")
	}
	return nil
}

func (o Own) prepare(p *program, each []Process) error {
	if err := o.check(); err != nil {
		return err
	}
	settings, err := o.settings(p, each)
	if err != nil {
		return err
	}
	p.mayFault = true
	hooks := hook.Set{reflect.TypeOf(o.Code.Value()).Name(): {o.Code}}
	culprit, fault := p.engine.blame(o)
	settings.Fault = fault
	switch f := culprit.guard(o.Code.Value()).(type) {
	case aerosol.KernelHook:
		p.claim("a kernel of your own")
		p.mechanisms = spread(p.mechanisms, 1)
		p.ownKernel = ownKernel{f, settings, hooks, !slices.ContainsFunc(each, func(p Process) bool { return p.(Own).Bound == 0 })}
	case aerosol.LossHook:
		return p.deposit(&aerosol.DepositArgs{Walls: device.Put(p, []aerosol.Wall{{}}), Own: settings, Loss: f}, hooks)
	case aerosol.NucleationHook:
		n, err := checked("nucleation", o.Nucleation)
		if err == nil && (n.Activation != 0 || n.Kinetic != 0 || n.Survival != 1) {
			err = errors.New("activation, kinetic or survival is set, but the function gives the whole rate; leave them out")
		}
		if err != nil {
			return err
		}
		return n.nucleate(p, []Process{n}, &aerosol.NucleateArgs{Own: settings, Rate: f}, hooks)
	case aerosol.UpdateHook:
		args, kernel := &aerosol.UpdateArgs{Own: settings, Update: f}, forWidth(p.engine, aerosol.Update3, aerosol.Update8, aerosol.Update32)
		defer p.bind(kernel, hooks)()
		launch(p, kernel, args, &args.Step, aerosol.Need{})
	default:
		if !slices.ContainsFunc(p.layout.laws, func(l law) bool { return l.species == settings.Species[0] && l.Digest == o.Digest }) {
			return errors.New("a vapour pressure holds for a whole simulation; give it to Upload or Resume")
		}
	}
	return nil
}

// ownKernel is a user's part of coagulation.
type ownKernel struct {
	function aerosol.KernelHook
	settings aerosol.Own
	hooks    hook.Set
	bounded  bool // in every box
}

func (o Own) settings(p *program, each []Process) (s aerosol.Own, err error) {
	if s.Named = len(o.Species); s.Named > aerosol.MaxNamed {
		return s, fmt.Errorf("%d species are named, want %d at most", s.Named, aerosol.MaxNamed)
	}
	for k, name := range o.Species {
		if s.Species[k], err = p.layout.species.index(name); err != nil {
			return s, err
		}
		if slices.Contains(o.Species[:k], name) {
			return s, fmt.Errorf("species %q is named twice, want it once", name)
		}
	}
	s.Boxes = convert(p, each, func(o Own) (aerosol.OwnBox, error) {
		parameters := [aerosol.MaxNamed]float64{o.Parameter0, o.Parameter1, o.Parameter2, o.Parameter3}
		return aerosol.OwnBox{Bound: cmp.Or(o.Bound, math.Inf(1)), Parameter: parameters}, nil
	})
	return s, p.Err
}

// bind has a GPU run a version of the kernel with the hooks bound, in what is added until release is called.
func (p *program) bind(kernel any, hooks hook.Set) (release func()) {
	for _, functions := range hooks {
		if p.Err == nil && p.Queue.Device().IsGPU() {
			if err := functions[0].Build(kernel, hooks, func(ptx []byte) (err error) {
				p.build, err = p.Queue.Device().Load(kernel, ptx)
				return err
			}); err != nil {
				p.Fail(fmt.Errorf("%w: your function cannot run on the GPU: %w", ErrUnsupportedProcess, err))
			}
		}
		break // Any one of them builds with all.
	}
	p.Queue.Use(p.build)
	return func() {
		p.build = device.Build{}
		p.Queue.Use(p.build)
	}
}
