package ensemble

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/motes/motes/internal/atomicfile"
	"github.com/motes/motes/internal/strictjson"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

// Scenario describes a run from its start to its end: of an aerosol, by Start and Aerosol, or else of a Flow.
type Scenario struct {
	// Name labels progress bars and Slurm jobs.
	Name string `json:"name,omitzero"`
	// Duration is in seconds, or in a flow's own units. For an aerosol the default is the last of Record.At.
	Duration float64 `json:"duration,omitzero" want:"positive"`

	Start   Start          `json:"start,omitzero"`
	Aerosol toolkit.Config `json:"aerosol,omitzero"`
	Flow    *flow.Config   `json:"flow,omitzero"`

	Sweep Sweep `json:"sweep,omitzero"`
}

const maxFileBytes = 256 << 20

// Read reads and checks a scenario's JSON file.
func Read(path string) (Scenario, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return Scenario{}, fmt.Errorf("%s is over the limit of %d MiB for a scenario; split its sweep", path, maxFileBytes>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return Scenario{}, err
	}
	var s Scenario
	if err = strictjson.Decode(text, &s, "the scenario"); err == nil {
		err = s.Check()
	}
	if err != nil {
		return Scenario{}, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

var listOfNumbers = regexp.MustCompile(`\[\n[-+.,e\d\s]+\]`)

// Write checks the scenario and saves it as JSON, with all its data, so that the file stands alone.
func (s Scenario) Write(path string) error {
	if slices.ContainsFunc(s.Aerosol.Processes, func(p toolkit.Process) bool { return kindOf(p) == "custom" || kindOf(p) == "own" }) {
		return errors.New("a process of your own is Go code, which a file cannot hold; run this scenario with ensemble.Run")
	}
	if err := s.Check(); err != nil {
		return err
	}
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	text = listOfNumbers.ReplaceAllFunc(text, func(list []byte) []byte {
		return []byte("[" + strings.Join(strings.Fields(string(list[1:len(list)-1])), " ") + "]")
	})
	return atomicfile.WriteBytes(path, append(text, '\n'))
}

// Check reports the first thing wrong with a scenario, trying each parameter
// of its sweep at its least and greatest. It needs no GPU, and takes no step.
func (s Scenario) Check() error {
	p, err := newPlan(s)
	if err != nil {
		return err
	}
	return p.try()
}

func (s Scenario) checkShape() error {
	switch aerosol := !reflect.ValueOf(s.Start).IsZero(); {
	case aerosol == (s.Flow != nil), s.Flow != nil && !reflect.ValueOf(s.Aerosol).IsZero():
		return errors.New(`a scenario needs "start" and "aerosol", or else "flow"`)
	case len(s.Name) > 200 || strings.ContainsFunc(s.Name, unicode.IsControl):
		return fmt.Errorf("name = %.40q, want one line of at most 200 bytes", s.Name)
	case !(s.End() > 0) || math.IsInf(s.End(), 0):
		return fmt.Errorf("duration = %g, want how long to run, above 0", s.End())
	case aerosol && !(s.End() >= 1e-9 && s.End() <= 9e9):
		return fmt.Errorf("duration = %g s, want 1e-9 to 9e9", s.End())
	}
	_, err := json.Marshal(s.Aerosol.Processes) // Finds a nil process, and NaN.
	return err
}

// End returns the time at which the scenario ends.
func (s Scenario) End() float64 {
	if at := s.Aerosol.Record.At; len(at) > 0 {
		return cmp.Or(s.Duration, at[len(at)-1])
	}
	return s.Duration
}

// Config returns the settings that an aerosol scenario runs with: Aerosol, recording at the end
// too. With [Start.State] it makes the scenario an ordinary simulation, for Device.Upload.
func (s Scenario) Config() toolkit.Config {
	c := s.Aerosol
	at := slices.Clone(c.Record.At)
	if len(at) == 0 {
		at = []float64{0}
	}
	if i, found := slices.BinarySearch(at, s.End()); !found {
		at = slices.Insert(at, i, s.End())
	}
	c.Record.At = at
	return c
}

// described is what the stored form of a process says beyond its parameters.
type described struct {
	Type   string               `json:"type"`
	PerBox map[string][]float64 `json:"per_box"`
	Series map[string][]float64 `json:"series"`
}

func describe(p toolkit.Process) described {
	var list [1]described
	if text, err := json.Marshal(toolkit.Processes{p}); err == nil {
		_ = json.Unmarshal(text, &list) // A process that cannot be stored is refused by checkShape.
	}
	return list[0]
}

func kindOf(p toolkit.Process) string { return describe(p).Type }

// namesBoxes reports whether a process refers to particular boxes, so that members cannot share a simulation.
func namesBoxes(p toolkit.Process) bool {
	d := describe(p)
	return d.PerBox != nil || d.Series["box"] != nil || p.Stage() == toolkit.StageCommunication
}
