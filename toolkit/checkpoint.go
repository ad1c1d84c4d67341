package toolkit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
)

// Checkpoint is a whole simulation on the host. It needs no device, and [Device.Resume] continues it.
type Checkpoint struct {
	*State
	*Results
	Config Config

	clock    aerosol.Clock
	recorded int
}

// The errors of files that cannot be loaded. A name that was never saved gives fs.ErrNotExist.
var (
	ErrDamaged = checkpoint.ErrDamaged
	ErrNewer   = checkpoint.ErrNewer
)

func (c *Checkpoint) whole() error {
	if c == nil || c.Results == nil || c.State == nil || len(c.boxes) == 0 {
		return errors.New("the checkpoint is nil or empty; get one from Load or Download")
	}
	return nil
}

// Time returns the simulated seconds at which the checkpoint was taken.
func (c *Checkpoint) Time() float64 { return inSeconds(c.clock.Nanoseconds) }

// Download waits for the simulation and copies it to the host.
func (s *Simulation) Download() (c *Checkpoint, err error) {
	err = s.hold(func(download func() (*Checkpoint, error)) error {
		c, err = download()
		return err
	})
	return c, err
}

// hold waits for the simulation, and keeps it still while use runs.
func (s *Simulation) hold(use func(download func() (*Checkpoint, error)) error) error {
	return s.guard.Read(func() error {
		if err := s.sync(); err != nil {
			return err
		}
		return use(s.download)
	})
}

func (s *Simulation) download() (*Checkpoint, error) {
	state, err := s.engine.download()
	config, configErr := s.config.clone()
	if err = cmp.Or(err, configErr); err != nil {
		return nil, err
	}
	return &Checkpoint{state, s.snapshot(s.provenance), config, aerosol.Clock{Step: int(s.steps.Load()), Nanoseconds: int(s.now.Load())}, s.recorded}, nil
}

// Save downloads the simulation and stores it under a name, in the folder $MOTES_CHECKPOINTS
// (by default "checkpoints"). An earlier one of that name is replaced whole or not at all.
func (s *Simulation) Save(name string) error {
	if _, err := checkpoint.Path(name); err != nil {
		return err
	}
	c, err := s.Download()
	if err != nil {
		return err
	}
	return cmp.Or(c.Save(name), c.close())
}

// Save stores the checkpoint under a name, as [Simulation.Save] does.
func (c *Checkpoint) Save(name string) error {
	f, err := c.file()
	if err != nil {
		return err
	}
	return checkpoint.Save(name, f)
}

func (c *Checkpoint) file() (*checkpoint.File, error) {
	if err := c.whole(); err != nil {
		return nil, err
	}
	for k, g := range c.gas { // No step bounds it, but Load does.
		if err := gasRule.check("concentration_kg_m3", g.Concentration); err != nil {
			return nil, fmt.Errorf("%s in box %d: %w; such a state could not be loaded, so check the vapour's sources and the volume",
				c.species[k%len(c.species)].Name, c.boxes[k/len(c.species)].ID, err)
		}
	}
	config, err := json.Marshal(c.Config)
	f := &checkpoint.File{
		Kind: "aerosol", Step: int64(c.clock.Step), Time: c.Time(), Provenance: c.provenance, Config: config, Histories: c.logs,
		Tables: map[string]arrow.Record{
			"particles": table.New(c.storedParticles()...), "species": c.Species(), "gas": c.Gas(), "environment": c.Environment(),
			"ledger": c.ledger(), "streams": c.Streams(), "clock": table.New(table.Int64("nanoseconds", []int64{int64(c.clock.Nanoseconds), int64(c.recorded)})),
		},
	}
	if rows := c.origins(); rows != nil {
		f.Tables["origin"] = table.FromRows(rows)
	}
	return f, err
}

// Checkpoints lists those saved, of every kind.
func Checkpoints() (arrow.Record, error) { return checkpoint.List() }

// Load returns the checkpoint saved under a name, after checking all of it.
func Load(name string) (*Checkpoint, error) {
	return checkpoint.LoadAs(name, "aerosol", decodeCheckpoint)
}

func decodeCheckpoint(f *checkpoint.File) (c *Checkpoint, err error) {
	c = &Checkpoint{Results: newResults(f.Provenance)}
	for name, empty := range c.logs {
		if c.logs[name] = f.Histories[name]; c.logs[name] == nil || !c.logs[name].Schema().Equal(empty.Schema()) {
			return nil, fmt.Errorf("its history %q is missing or has other columns", name)
		}
	}
	if c.State, err = FromTables(f.Tables["particles"], f.Tables["species"], f.Tables["gas"], f.Tables["environment"]); err != nil {
		return nil, err
	}
	column, err := table.Find(f.Tables["clock"], "nanoseconds")
	times, ok := column.Array.(*array.Int64)
	if err != nil || !ok || times.Len() != 2 || f.Step < 0 || secondsRule.check("", inSeconds(int(times.Value(0)))) != nil {
		return nil, errors.New("its clock is missing or out of range")
	}
	c.clock, c.recorded = aerosol.Clock{Step: int(f.Step), Nanoseconds: int(times.Value(0))}, int(times.Value(1))
	if err := json.Unmarshal(f.Config, &c.Config); err != nil {
		return nil, err
	}
	_, err = c.Config.with(nil)
	return c, cmp.Or(err, c.recallLaws(c.Config.Processes, f.Tables["gas"]), c.readLedger(f.Tables["ledger"]), c.readStreams(f.Tables["streams"]), c.readOrigin(f.Tables["origin"]))
}

// ledgerRow goes with the same row of Gas.
type ledgerRow struct {
	Baseline float64 `json:"baseline_kg" unit:"kg" want:"0 1e300"`
	Source   float64 `json:"source_kg" unit:"kg" want:"0 1e300"`
	Sink     float64 `json:"sink_kg" unit:"kg" want:"0 1e300"`
	Received float64 `json:"received_kg" unit:"kg" want:"-1e300 1e300"`
	Transfer float64 `json:"transfer_kg" unit:"kg" want:"-1e300 1e300"`
}

func (s *State) ledger() arrow.Record {
	rows := make([]ledgerRow, len(s.gas))
	for k, g := range s.gas {
		rows[k] = ledgerRow{g.Baseline, g.Source, g.Sink, g.Received, g.Transfer}
	}
	return table.FromRows(rows)
}

func (s *State) readLedger(t arrow.Record) error {
	rows, err := readRows[ledgerRow](t, len(s.gas))
	for k, row := range rows {
		g := &s.gas[k]
		g.Baseline, g.Source, g.Sink, g.Received, g.Transfer = row.Baseline, row.Source, row.Sink, row.Received, row.Transfer
	}
	return err
}

type streamRow struct {
	Box         int64 `json:"box"`
	Key         int64 `json:"key"`
	Coagulation int64 `json:"coagulation"`
	WallLoss    int64 `json:"wall_loss"`
	Nucleation  int64 `json:"nucleation"`
	Collisions  int64 `json:"collisions"`
}

// Streams returns, for each box, the key of its random numbers; how many steps of
// coagulation, wall_loss and nucleation have drawn on them; and the collisions so far.
func (s *State) Streams() arrow.Record {
	rows := make([]streamRow, len(s.boxes))
	for b, box := range s.boxes {
		rows[b] = streamRow{int64(box.ID), int64(box.Stream), int64(box.Draws[0]), int64(box.Draws[1]), int64(box.Draws[2]), int64(box.Collisions)}
	}
	return table.FromRows(rows)
}

func (s *State) readStreams(t arrow.Record) error {
	rows, err := readRows[streamRow](t, len(s.boxes))
	for b, row := range rows {
		box := &s.boxes[b]
		box.Stream, box.Draws, box.Collisions = int(row.Key), [aerosol.Streams]int{int(row.Coagulation), int(row.WallLoss), int(row.Nucleation)}, int(row.Collisions)
	}
	return err
}

// originRow is a box's air at Upload, in which the mobility diameters of emitted agglomerates are meant.
type originRow struct {
	Box         int64   `json:"box"`
	Temperature float64 `json:"temperature_k" unit:"K" want:"100 3000"`
	Pressure    float64 `json:"pressure_pa" unit:"Pa" want:"1e-3 1e9"`
}

// origins returns a row for each box of agglomerates, with its present air if no earlier is known.
func (s *State) origins() (rows []originRow) {
	for _, box := range s.boxes {
		if box.Shape.Dimension != 0 {
			rows = append(rows, cmp.Or(s.origin[box.ID], originRow{int64(box.ID), box.Temperature, box.Pressure}))
		}
	}
	return rows
}

func byBox(rows []originRow) map[int]originRow {
	origin := make(map[int]originRow, len(rows))
	for _, row := range rows {
		origin[int(row.Box)] = row
	}
	return origin
}

func (s *State) readOrigin(t arrow.Record) error {
	if t == nil {
		return nil
	}
	rows, err := readRows[originRow](t, len(s.origins()))
	s.origin = byBox(rows)
	return err
}

// readRows returns exactly n checked rows, or none.
func readRows[T any](t arrow.Record, n int) ([]T, error) {
	rows, err := table.ToRows[T](t)
	if err == nil && len(rows) != n {
		return nil, fmt.Errorf("a table has %d rows, want %d", len(rows), n)
	}
	_, rangeErr := checkRows(rows...)
	return rows, cmp.Or(err, rangeErr)
}
