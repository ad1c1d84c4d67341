package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/history"
	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/internal/lifecycle"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/lattice"
	"github.com/motes/motes/toolkit"
)

// Checkpoint is a whole flow at one step, on the host. It needs no device, and never changes.
type Checkpoint struct {
	record
	levels []lbm.Populations
}

// Download copies the flow from the device.
func (s *Simulation) Download() (*Checkpoint, error) {
	return read(s, func() (*Checkpoint, error) {
		levels, err := s.download()
		if err != nil {
			return nil, lifecycle.Fatal(err)
		}
		return &Checkpoint{s.clone(), levels}, nil
	})
}

func (s *Simulation) download() (levels []lbm.Populations, err error) {
	levels = make([]lbm.Populations, len(s.mesh.Levels))
	for i := range levels {
		if levels[i], err = s.engine.Download(i); err != nil {
			return nil, fmt.Errorf("flow: %w", err)
		}
	}
	return levels, nil
}

func upload(e lbm.Engine, levels []lbm.Populations) (err error) {
	for i, p := range levels {
		err = errors.Join(err, e.Upload(i, p))
	}
	return err
}

// Resume continues a checkpoint on a device. On the same kind of device it goes on bit for bit as the original would.
func Resume(d *toolkit.Device, from *Checkpoint) (*Simulation, error) {
	if from == nil || from.setup == nil {
		return nil, errors.New("flow: there is no checkpoint to resume; get one from Load or Download")
	}
	return start(d, from.clone(), func(e lbm.Engine) error { return upload(e, from.levels) })
}

// Config is [Simulation.Config], with the spins as they were last set.
func (s *Checkpoint) Config() Config { return s.config() }

// Status returns where the flow stood. It has no State or Bytes.
func (s *Checkpoint) Status() Status { return s.status() }

// Table summarises the checkpoint for display.
func (s *Checkpoint) Table() arrow.Record { return summary("checkpoint", s.status(), s.setup.Config) }

// Forces is [Simulation.Forces].
func (s *Checkpoint) Forces() (arrow.Record, error) { return s.forceHistory() }

// Readings is [Simulation.Readings].
func (s *Checkpoint) Readings() (arrow.Record, error) { return s.readingHistory() }

// Averages is [Simulation.Averages].
func (s *Checkpoint) Averages() (arrow.Record, error) { return s.averages() }

// Save downloads the flow and keeps it as a named checkpoint, replacing any of that name.
func (s *Simulation) Save(name string) error {
	if _, err := checkpoint.Path(name); err != nil {
		return err
	}
	c, err := s.Download()
	if err != nil {
		return err
	}
	return errors.Join(c.Save(name), c.forces.Close(), c.readings.Close())
}

const kind = "flow"

// choice says that the operator was left to us. The configuration names it, since choosing again after SetSpin could give another.
type choice struct {
	Automatic bool `json:"automatic_collision"`
}

var (
	storedTypes  = map[lbm.Storage]arrow.DataType{2: arrow.FixedWidthTypes.Float16, 4: arrow.PrimitiveTypes.Float32, 8: arrow.PrimitiveTypes.Float64}
	gaugeColumns = [7]string{"last0", "last1", "last2", "sum0", "sum1", "sum2", "samples"}
)

func levelName(i int) string      { return fmt.Sprint("level", i) }
func populationName(q int) string { return fmt.Sprint("g", q) }

// Save stores the checkpoint under a name, replacing any of that name.
func (s *Checkpoint) Save(name string) error {
	f, err := s.file()
	if err != nil {
		return err
	}
	return checkpoint.Save(name, f)
}

func (s *Checkpoint) file() (*checkpoint.File, error) {
	config, err := json.Marshal(s.setup.Config)
	if err != nil {
		return nil, err
	}
	var gauges []table.Column
	for i, part := range []rows{{terms: s.last}, {terms: s.sums}} {
		for k := range 3 {
			gauges = append(gauges, table.Float64(gaugeColumns[3*i+k], "", part.part(k, 1)))
		}
	}
	gauges = append(gauges, table.Int64(gaugeColumns[6], slices.Repeat([]int64{s.samples}, len(s.last))))
	f := &checkpoint.File{
		Kind: kind, Step: s.step, Time: float64(s.step) * s.dt, Provenance: s.provenance, Config: config,
		Tables:    map[string]arrow.Record{"gauges": table.New(gauges...), "choices": table.FromRows([]choice{{s.anyCollision}})},
		Histories: map[string]*history.Log{"forces": s.forces, "readings": s.readings},
	}
	for i, p := range s.levels {
		var columns []table.Column
		for q, plane := range p.Planes {
			data := array.NewData(storedTypes[p.Storage], len(plane)/int(p.Storage), []*memory.Buffer{nil, memory.NewBufferBytes(plane)}, nil, 0, 0)
			columns = append(columns, table.Of(populationName(q), "", array.MakeFromData(data)))
		}
		f.Tables[levelName(i)] = table.New(columns...)
	}
	return f, nil
}

// Load reads a named checkpoint.
func Load(name string) (*Checkpoint, error) { return checkpoint.LoadAs(name, kind, restore) }

func restore(f *checkpoint.File) (*Checkpoint, error) {
	config, err := decode(f.Config)
	if err != nil {
		return nil, err
	}
	set, err := config.resolve()
	if err != nil {
		return nil, err
	}
	choices, err := table.ToRows[choice](f.Tables["choices"])
	if err != nil || len(choices) != 1 {
		return nil, errors.Join(fmt.Errorf("choices has %d rows, want 1", len(choices)), err)
	}
	set.anyCollision = choices[0].Automatic
	s := &Checkpoint{record: newRecord(set)}
	s.step, s.provenance = f.Step, f.Provenance
	for name, log := range map[string]**history.Log{"forces": &s.forces, "readings": &s.readings} {
		if saved := f.Histories[name]; saved == nil || !saved.Schema().Equal((*log).Schema()) {
			return nil, fmt.Errorf("its %s do not match its configuration", name)
		}
		*log = f.Histories[name]
	}
	for i, name := range gaugeColumns {
		values, err := table.Floats(f.Tables["gauges"], name)
		if err != nil || len(values) != len(s.last) {
			return nil, errors.New("its gauges do not match its configuration")
		}
		for g, x := range values {
			if i < 6 {
				[2][]lattice.Term{s.last, s.sums}[i/3][g][i%3] = x
			} else {
				s.samples = int64(x)
			}
		}
	}
	for i, l := range set.mesh.Levels {
		p := lbm.Populations{Storage: set.mesh.Storage}
		for q := range p.Planes {
			c, err := table.Find(f.Tables[levelName(i)], populationName(q))
			if err != nil || c.Array.Len() != len(l.Kinds) || !arrow.TypeEqual(c.Field.Type, storedTypes[p.Storage]) {
				return nil, fmt.Errorf("the populations of %s do not match its configuration", levelName(i))
			}
			p.Planes[q] = c.Array.Data().Buffers()[1].Bytes()[:len(l.Kinds)*int(p.Storage)]
		}
		s.levels = append(s.levels, p)
	}
	return s, nil
}
