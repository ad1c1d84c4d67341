package reactor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

// Checkpoint is a whole reactor on the host: its boxes and what they recorded, its flow and its ledger.
type Checkpoint struct {
	*toolkit.Checkpoint
	Flow *flow.Checkpoint

	books   books
	feed    *toolkit.State
	longest float64
}

// Download waits for the simulation and copies it to the host.
func (s *Simulation) Download() (*Checkpoint, error) {
	c := &Checkpoint{feed: s.carrier.feed, longest: s.carrier.longest}
	err := aerosols.Hold(s.Simulation, func(download func() (*toolkit.Checkpoint, error)) (err error) {
		if c.Flow, err = s.carrier.air.Download(); err != nil {
			return fmt.Errorf("reactor: its flow: %w", err)
		}
		if c.books, err = s.carrier.books(); err == nil {
			c.Checkpoint, err = download()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

const (
	kind       = "reactor"
	flowPrefix = "flow_"
)

// stored is a checkpoint's configuration.
type stored struct {
	Reactor  layout          `json:"reactor"`
	Longest  float64         `json:"longest_step"`
	Aerosol  json.RawMessage `json:"aerosol"`
	Flow     json.RawMessage `json:"flow"`
	FlowStep int64           `json:"flow_step"`
}

// layout keeps the edges' roles as they were decided, since a flow's force can change.
type layout struct {
	Config
	Fed [4]bool `json:"fed"`
}

// Save downloads the aerosol and its flow and stores them under one name, replacing any of that name.
func (s *Simulation) Save(name string) error {
	if _, err := checkpoint.Path(name); err != nil {
		return err
	}
	c, err := s.Download()
	if err != nil {
		return err
	}
	f, err := c.file()
	if err != nil {
		return err
	}
	return cmp.Or(checkpoint.Save(name, f), f.Close())
}

// Save stores the checkpoint under a name, replacing any of that name.
func (c *Checkpoint) Save(name string) error {
	f, err := c.file()
	if err != nil {
		return err
	}
	return checkpoint.Save(name, f)
}

func (c *Checkpoint) file() (*checkpoint.File, error) {
	f, err := aerosols.Encode(c.Checkpoint)
	air, airErr := flows.Encode(c.Flow)
	if err = cmp.Or(err, airErr); err != nil {
		return nil, err
	}
	f.Kind, f.Tables, f.Histories = kind, merged(f.Tables, air.Tables), merged(f.Histories, air.Histories)
	f.Tables["feed_particles"], f.Tables["feed_gas"], f.Tables["feed_environment"] = c.feed.Particles(), c.feed.Gas(), c.feed.Environment()
	f.Tables["tallies"] = table.New(table.Float64("tally", "", c.books.tallies))
	f.Tables["crossings"] = table.New(table.Float64("air_m3_s", "m3 s-1", c.books.air))
	f.Config, err = json.Marshal(stored{layout{c.books.Config, c.books.fed}, c.longest, f.Config, air.Config, air.Step})
	return f, err
}

// merged returns the aerosol's entries, and the flow's under its prefix.
func merged[T any](aerosol, air map[string]T) map[string]T {
	all := map[string]T{}
	for prefix, part := range map[string]map[string]T{"": aerosol, flowPrefix: air} {
		for name, entry := range part {
			all[prefix+name] = entry
		}
	}
	return all
}

// ofFlow undoes merged.
func ofFlow[T any](all map[string]T) map[string]T {
	air := map[string]T{}
	for name, entry := range all {
		if name, ok := strings.CutPrefix(name, flowPrefix); ok {
			air[name] = entry
		}
	}
	return air
}

// Load returns the checkpoint saved under a name, after checking all of it. It needs no device.
func Load(name string) (*Checkpoint, error) { return checkpoint.LoadAs(name, kind, decode) }

func decode(f *checkpoint.File) (c *Checkpoint, err error) {
	var config stored
	if err := json.Unmarshal(f.Config, &config); err != nil {
		return nil, err
	}
	c, f.Config = &Checkpoint{longest: config.Longest}, config.Aerosol
	if c.Checkpoint, err = aerosols.Decode(f); err != nil {
		return nil, err
	}
	air := checkpoint.File{Step: config.FlowStep, Provenance: f.Provenance, Config: config.Flow, Tables: ofFlow(f.Tables), Histories: ofFlow(f.Histories)}
	if c.Flow, err = flows.Decode(&air); err != nil {
		return nil, err
	}
	if c.feed, err = toolkit.FromTables(f.Tables["feed_particles"], c.Species(), f.Tables["feed_gas"], f.Tables["feed_environment"]); err != nil {
		return nil, err
	}
	b, view, laid := &c.books, flows.View(c.Flow), config.Reactor
	if laid.Config, err = laid.resolve(view); err != nil {
		return nil, err
	}
	b.grid = newGrid(view, laid.Config, laid.Fed)
	b.species = speciesNames(c.feed)
	b.tallies, _ = table.Floats(f.Tables["tallies"], "tally") // A missing one has the wrong length.
	b.air, _ = table.Floats(f.Tables["crossings"], "air_m3_s")
	boxes, feed := aerosols.Arrays(c.State), aerosols.Arrays(c.feed)
	switch {
	case len(boxes.Boxes) != len(b.boxes) || len(feed.Boxes) != 1 || feed.Slots != boxes.Slots:
		return nil, errors.New("its boxes do not match its flow")
	case f.Tables["feed_gas"] == nil || int(f.Tables["feed_gas"].NumRows()) != len(b.species):
		return nil, errors.New("its feed has no row for some vapour")
	case len(b.air) != len(b.accounts) || len(b.tallies) != len(b.air)*aerosol.TallyLength(len(b.species)):
		return nil, errors.New("its ledger does not match its flow")
	case !(c.longest >= 1e-9) || slices.ContainsFunc(slices.Concat(b.tallies, b.air), func(x float64) bool { return !(x >= 0 && x < math.Inf(1)) }):
		return nil, errors.New("its step or its ledger is out of range")
	}
	return c, nil
}

// Table summarises the checkpoint, for plots.Show.
func (c *Checkpoint) Table() arrow.Record { return c.books.summary(c.Checkpoint.Table()) }
