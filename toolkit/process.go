package toolkit

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/table"
)

// Process changes a state over a step of time. [Device.Upload] schedules
// processes for every step, and [Simulation.Apply] runs them once.
// [PerBox] varies a parameter between boxes, and [Own] and [Custom] are processes of your own.
type Process interface {
	Setting
	// Stage says when in a step the process runs.
	Stage() Stage
	// prepare adds the process to a program, given its parameters: one set, or one for each box.
	prepare(p *program, each []Process) error
}

// processTypes lists every process, for decoding and for Capabilities.
var processTypes = []Process{
	GasTransport{}, ParticleTransport{}, Forcing{}, GasEmission{}, Emission{}, Condensation{},
	Brownian{}, Charged{}, Sedimentation{}, Shear{}, ConstantKernel{}, AdditiveKernel{},
	Dilution{}, WallLoss{}, LayerLoss{}, MeasuredLoss{}, Nucleation{}, Own{}, Custom{},
}

// Stage is a part of a step. Stages run in this order, except that [Nucleation] may
// go before condensation; within a stage, processes run in the order given, but for
// the summed kernels of coagulation and rates of dilution, which go last in theirs.
type Stage int

// The stages. The two refreshes store nothing: vapour pressure and saturation
// are worked out from the present state wherever they are read.
const (
	StageCommunication Stage = iota
	StageVolume
	StageEnvironment
	StageGas
	StageVapourPressure
	StageSaturation
	StageCondensation
	StageCoagulation
	StageDilution
	StageWallLoss
	StageNucleation
	StageDiagnostics
)

var stageNames = []string{
	"communication", "volume evolution", "environment update", "gas update", "vapour-pressure refresh", "saturation refresh",
	"condensation", "coagulation", "dilution", "wall loss", "nucleation", "diagnostics",
}

func (s Stage) String() string {
	if s < 0 || int(s) >= len(stageNames) {
		return fmt.Sprintf("stage %d", int(s))
	}
	return stageNames[s]
}

// PerBox returns the process with one parameter given for each box, in the boxes' order.
// The parameter goes by its JSON name, such as "eddy_coefficient". Calls can be nested.
func PerBox(p Process, parameter string, values ...float64) Process {
	v := unwrap(p)
	all := map[string][]float64{}
	maps.Copy(all, v.values)
	all[parameter] = slices.Clone(values)
	return perBox{v.Process, all}
}

type perBox struct {
	Process
	values map[string][]float64
}

// unwrap splits any process into its plain value and its parameters by box.
func unwrap(p Process) perBox {
	if v, ok := p.(perBox); ok {
		return v
	}
	if v := reflect.ValueOf(p); v.Kind() == reflect.Pointer {
		if p = nil; !v.IsNil() {
			p = v.Elem().Interface().(Process)
		}
	}
	return perBox{Process: p}
}

// expand returns the checked parameters of a process: one set, or one for each box.
func (v perBox) expand(s *State) ([]Process, error) {
	base := withDefaults(v.Process)
	each := []Process{base}
	if len(v.values) > 0 {
		fields, err := v.fields(len(s.boxes))
		if err != nil {
			return nil, err
		}
		each = make([]Process, len(s.boxes))
		x := reflect.New(reflect.TypeOf(base)).Elem()
		x.Set(reflect.ValueOf(base))
		for b := range each {
			for name, index := range fields {
				field, value := x.FieldByIndex(index), v.values[name][b]
				if field.Set(reflect.ValueOf(value).Convert(field.Type())); field.CanInt() && number(field) != value {
					return nil, fmt.Errorf("box %d: %s = %g, want a whole number", s.boxes[b].ID, name, value)
				}
			}
			each[b] = x.Interface().(Process)
		}
	}
	b, err := checkRows(each...)
	return each, s.inBox(err, b, len(each))
}

// inBox says which box an error in the b-th of n sets of parameters belongs to.
func (s *State) inBox(err error, b, n int) error {
	if err == nil || n == 1 {
		return err
	}
	return fmt.Errorf("box %d: %w", s.boxes[b].ID, err)
}

func (v perBox) fields(boxes int) (map[string][]int, error) {
	valid, fields := map[string][]int{}, map[string][]int{}
	for _, f := range numbers(reflect.TypeOf(v.Process)) {
		valid[table.Name(f)] = f.Index
	}
	for name, values := range v.values {
		if fields[name] = valid[name]; valid[name] == nil {
			return nil, fmt.Errorf("no parameter %q can vary by box; want one of %q", name, slices.Sorted(maps.Keys(valid)))
		}
		if len(values) != boxes {
			return nil, fmt.Errorf("%s has %d values, want one for each of the %d boxes", name, len(values), boxes)
		}
	}
	return fields, nil
}

// convert turns each set of a process's parameters into a kernel's, and uploads them.
func convert[P Process, K any](p *program, each []Process, to func(P) (K, error)) []K {
	all := make([]K, len(each))
	for b := range each {
		var err error
		if all[b], err = to(each[b].(P)); err != nil {
			p.Fail(p.layout.inBox(err, b, len(each)))
			return nil
		}
	}
	return device.Put(p, all)
}
