package toolkit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/motes/motes/internal/strictjson"
	"github.com/motes/motes/kernels/aerosol"
)

// Setting is what a simulation is uploaded with: a [Process], [TimeStep], [Seed],
// [Record], [Resampling], or a whole [Config], which comes first.
type Setting interface{ kind() string }

// Config is all the settings of a simulation. Checkpoints store it as JSON.
type Config struct {
	// TimeStep is how often the processes take turns. Each substeps by itself as it must.
	TimeStep  float64   `json:"time_step,omitempty" unit:"s" want:"1e-9 1e9" default:"10"`
	Seed      uint64    `json:"seed"`
	Processes Processes `json:"processes"`
	Record    Record    `json:"record"`

	Resampling Resampling `json:"resampling"`
	// Streams keys each box's random numbers, in place of its ID. Boxes with one key draw the same numbers.
	Streams []int64 `json:"streams,omitempty"`
}

// Resampling says what is done when a box needs more slots than it has free. First,
// similar particles of equal charge are merged, which conserves number, charge and each
// species. Failing that, the box may shrink. Failing that, the step is refused.
type Resampling struct {
	// Off forbids merging.
	Off bool `json:"off,omitempty"`
	// Tolerance is the most that one merging may move mean radius and surface (relative) or diversity.
	Tolerance float64 `json:"tolerance,omitempty" want:"0 1e3" default:"0.05"`
	// MinScale, below 1, lets a step shrink the volume that represents a box by that factor at
	// most, and not below MinVolume. It helps [Nucleation] of whole particles, which then makes fewer.
	MinScale  float64 `json:"min_scale,omitempty" want:"1e-30 1" default:"1"`
	MinVolume float64 `json:"min_volume,omitempty" unit:"m3" want:"1e-30 1e30" default:"1e-30"`
}

func (r Resampling) kernel() aerosol.Resampling {
	if r.Off {
		r.Tolerance = 0
	}
	return aerosol.Resampling{Tolerance: r.Tolerance, MinScale: r.MinScale, MinVolume: r.MinVolume}
}

type (
	timeStep float64
	seed     uint64
)

// TimeStep sets [Config.TimeStep]. The default is 10 s.
func TimeStep(seconds float64) Setting { return timeStep(seconds) }

// Seed chooses the random numbers. The default is 0, so a run repeats exactly.
func Seed(n uint64) Setting { return seed(n) }

func (Config) kind() string     { return "config" }
func (Resampling) kind() string { return "resampling" }
func (timeStep) kind() string   { return "time_step" }
func (seed) kind() string       { return "seed" }

// with returns the checked configuration after the settings. Processes among them replace its own.
func (c Config) with(settings []Setting) (Config, error) {
	var processes Processes
	for i, setting := range settings {
		if err := checkLosesNone(setting, settings[:i]); err != nil {
			return c, err
		}
		switch s := setting.(type) {
		case Config:
			c, processes = s, slices.Clone(s.Processes)
		case Process:
			processes = append(processes, s)
		case Record:
			c.Record = s
		case Resampling:
			c.Resampling = s
		case allowOtherCode:
		case seed:
			c.Seed = uint64(s)
		case timeStep:
			if c.TimeStep = float64(s); s == 0 {
				return c, ruleOf[Config]("TimeStep").check("time_step", 0)
			}
		default:
			return c, fmt.Errorf("setting %d is %T, want a process, TimeStep, Seed, Record, Resampling or Config", i, setting)
		}
	}
	if processes != nil {
		c.Processes = processes
	}
	c, err := checked("settings", c)
	resampling, resamplingErr := checked("resampling", c.Resampling)
	c.Resampling = resampling
	return c, cmp.Or(err, resamplingErr, c.Record.check(), c.Processes.check())
}

// checkLosesNone refuses a setting that would replace one of those before it.
func checkLosesNone(setting Setting, before []Setting) error {
	switch setting.(type) {
	case Config, Record, Resampling:
		if slices.ContainsFunc(before, func(s Setting) bool { return reflect.TypeOf(s) == reflect.TypeOf(setting) }) {
			return fmt.Errorf("%s is given twice, and the second would replace the first; give one with all its fields", setting.kind())
		}
	}
	if _, whole := setting.(Config); whole && slices.ContainsFunc(before, func(s Setting) bool { return s != AllowOtherCode }) {
		return fmt.Errorf("setting %d is a Config, which would replace those before it; give it first", len(before))
	}
	return nil
}

// clone returns a configuration that shares no memory with c, by way of its stored form.
func (c Config) clone() (Config, error) {
	var copied Config
	data, err := json.Marshal(c)
	if err == nil {
		err = json.Unmarshal(data, &copied)
	}
	for i, p := range copied.Processes {
		if _, own := asOwn(p); own || hostOnly(p) { // JSON has no functions.
			copied.Processes[i] = c.Processes[i]
		}
	}
	return copied, err
}

// UnmarshalJSON refuses keys that it does not know.
func (c *Config) UnmarshalJSON(data []byte) error {
	type plain Config
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*plain)(c))
}

// Processes is a list of them. In JSON each is an object with its
// "type", its parameters and, after [PerBox], their values under "per_box".
type Processes []Process

func (list Processes) check() error {
	if i := slices.IndexFunc(list, func(p Process) bool { return unwrap(p).Process == nil }); i >= 0 {
		return fmt.Errorf("process %d is nil, want one such as toolkit.Brownian{}", i)
	}
	return nil
}

// MarshalJSON implements json.Marshaler.
func (list Processes) MarshalJSON() ([]byte, error) {
	if err := list.check(); err != nil {
		return nil, err
	}
	objects := make([]map[string]any, len(list))
	for i, p := range list {
		v := unwrap(p)
		var fields map[string]json.RawMessage
		data, err := json.Marshal(v.Process)
		if err = cmp.Or(err, json.Unmarshal(data, &fields)); err != nil {
			return nil, fmt.Errorf("%s: %w", p.kind(), err)
		}
		objects[i] = map[string]any{"type": p.kind()}
		for key, value := range fields {
			objects[i][key] = value
		}
		if len(v.values) > 0 {
			objects[i]["per_box"] = v.values
		}
	}
	return json.Marshal(objects)
}

// UnmarshalJSON implements json.Unmarshaler.
func (list *Processes) UnmarshalJSON(data []byte) error {
	var objects []map[string]json.RawMessage
	if err := json.Unmarshal(data, &objects); err != nil {
		return err
	}
	*list = make(Processes, len(objects))
	for i, object := range objects {
		var err error
		if (*list)[i], err = decodeProcess(object); err != nil {
			return fmt.Errorf("process %d: %w", i, err)
		}
	}
	return nil
}

func decodeProcess(object map[string]json.RawMessage) (Process, error) {
	var kind string
	types := map[string]reflect.Type{}
	for _, p := range processTypes {
		types[p.kind()] = reflect.TypeOf(p)
	}
	if json.Unmarshal(object["type"], &kind) != nil || types[kind] == nil {
		return nil, fmt.Errorf("%w: type = %q, want one of %q", ErrUnsupportedProcess, kind, slices.Sorted(maps.Keys(types)))
	}
	var values map[string][]float64
	if raw, ok := object["per_box"]; ok && json.Unmarshal(raw, &values) != nil {
		return nil, errors.New(`per_box is not an object of lists, such as {"rate": [1e-4, 2e-4]}`)
	}
	delete(object, "type")
	delete(object, "per_box")
	p := reflect.New(types[kind])
	data, err := json.Marshal(object)
	if err = cmp.Or(err, strictjson.Decode(data, p.Interface(), "it")); err != nil {
		return nil, fmt.Errorf("%s: %w", kind, err)
	}
	if process := p.Elem().Interface().(Process); len(values) > 0 {
		return perBox{process, values}, nil
	}
	return p.Elem().Interface().(Process), nil
}
