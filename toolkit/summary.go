package toolkit

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/table"
)

// Schedule lists the twelve stages in the order in which a step runs them, with the processes of each.
func (s *Simulation) Schedule() arrow.Record {
	type row struct {
		Stage     string `json:"stage"`
		Processes string `json:"processes"`
		position  int
	}
	byStage := map[Stage][]string{StageVapourPressure: {"where read"}, StageSaturation: {"where read"}, StageDiagnostics: {"record"}}
	rows := make([]row, len(stageNames))
	for stage, name := range stageNames {
		rows[stage] = row{Stage: name, position: 2 * stage}
	}
	if s.carrier != nil {
		byStage[StageCommunication] = []string{"flow"}
	}
	for _, p := range s.config.Processes {
		if f, ok := p.(Forcing); ok {
			set, _ := f.columns(s.engine.layout.species)
			for _, t := range set {
				byStage[t.stage] = append(byStage[t.stage], "prescribed "+t.column)
			}
			continue
		}
		byStage[p.Stage()], rows[p.Stage()].position = append(byStage[p.Stage()], p.kind()), position(p)
	}
	for stage := range rows {
		rows[stage].Processes = strings.Join(byStage[Stage(stage)], ", ")
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.position - b.position })
	return table.FromRows(rows)
}

// Table summarises the simulation, for plots.Show.
func (s *Simulation) Table() arrow.Record {
	items := []item{{"status", s.Status().String()}, {"device", s.provenance.Device}}
	if fault := s.guard.Fault(); fault != nil {
		items = append(items, item{"fault", fault.Error()})
	}
	items = append(items, item{s.engine.q.Device().Name() + " memory", display.Bytes(s.Memory())})
	return table.FromRows(slices.Concat(items, progress(s.Time(), s.steps.Load()), s.engine.layout.shape(), s.config.summary(brief)))
}

func progress(seconds float64, steps int64) []item {
	return []item{{"time", fmt.Sprintf("%g s", seconds)}, {"steps", display.Count(steps)}}
}

// The significant digits of a parameter, in a summary and in a comparison.
const brief, exact = 5, -1

func (c Config) summary(digits int) []item {
	items := []item{{"time step", fmt.Sprintf("%g s", c.TimeStep)}, {"seed", fmt.Sprint(c.Seed)}}
	if c.Resampling != withDefaults(Resampling{}) {
		items = append(items, item{"resampling", describe(c.Resampling, nil, digits)})
	}
	if len(c.Streams) > 0 {
		items = append(items, item{"streams", listed(c.Streams)})
	}
	seen := map[string]int{}
	for _, p := range c.Processes {
		v, name := unwrap(p), p.kind()
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprintf("%s %d", name, seen[name])
		}
		items = append(items, item{name, describe(v.Process, v.values, digits)})
	}
	return items
}

// listed stands for a slice or a map by its length, and a checksum that tells it from others.
func listed(list any) string {
	sum := crc32.NewIEEE()
	_, _ = fmt.Fprint(sum, list)
	return fmt.Sprintf("(%d, #%x)", reflect.ValueOf(list).Len(), sum.Sum(nil))
}

// describe lists the parameters that are set.
func describe(setting Setting, perBox map[string][]float64, digits int) string {
	var parts []string
	for f, value := range reflect.ValueOf(setting).Fields() {
		name, unit := table.Name(f), f.Tag.Get("unit")
		switch byBox := perBox[name]; {
		case len(byBox) > 0:
			parts = append(parts, fmt.Sprintf("%s %.5g to %.5g %s by box %s", name, slices.Min(byBox), slices.Max(byBox), unit, listed(byBox)))
		case value.IsZero() || name == "-" || name == "source":
		case f.Type == reflect.TypeFor[Nucleation]():
			parts = append(parts, describe(value.Interface().(Setting), nil, digits))
		case value.CanFloat():
			parts = append(parts, name+" "+strconv.FormatFloat(value.Float(), 'g', digits, 64)+" "+unit)
		case value.Kind() == reflect.Slice || value.Kind() == reflect.Map:
			parts = append(parts, name+" "+listed(value.Interface()))
		default:
			parts = append(parts, fmt.Sprint(name, " ", value))
		}
	}
	return cmp.Or(strings.NewReplacer("  ", " ", " ,", ",").Replace(strings.TrimSpace(strings.Join(parts, ", "))), "defaults")
}

func (c *Checkpoint) items(digits int) []item {
	items := []item{{"device", c.provenance.Device}}
	if c.provenance.Fallback != "" {
		items = append(items, item{"why the CPU", c.provenance.Fallback})
	}
	return slices.Concat(items, progress(c.Time(), int64(c.clock.Step)), c.summary(), c.Config.summary(digits))
}

// Table summarises the checkpoint, for plots.Show.
func (c *Checkpoint) Table() arrow.Record { return table.FromRows(c.items(brief)) }

// Equal reports whether two states are the same to the last bit, ledgers and random streams included.
func (s *State) Equal(other *State) bool {
	return other != nil && slices.Equal(s.species, other.species) && slices.Equal(s.boxes, other.boxes) && slices.Equal(s.gas, other.gas) &&
		slices.EqualFunc(columns(s.particles, len(s.species)), columns(other.particles, len(s.species)), slices.Equal)
}

// Compare sets the summaries of two checkpoints side by side: item, this, other, same.
// Its last row says whether their states are the same to the last bit.
func (c *Checkpoint) Compare(other *Checkpoint) arrow.Record {
	if other == nil {
		return checkpoint.Compare(c.Table(), table.FromRows([]item{}), false)
	}
	these, others := c.items(exact), other.items(exact)
	if a, b := describe(c.Config.Record, nil, exact), describe(other.Config.Record, nil, exact); a != b {
		these, others = append(these, item{"record", a}), append(others, item{"record", b})
	}
	return checkpoint.Compare(table.FromRows(these), table.FromRows(others), c.Equal(other.State))
}
