package reactor

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/handle"
	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

var (
	aerosols = handle.Aerosols.(handle.Coupling[*toolkit.State, *toolkit.Simulation, *toolkit.Checkpoint])
	flows    = lbm.Flows.(lbm.Coupling[*flow.Simulation, *flow.Checkpoint])
)

// Simulation is an aerosol in a flow. It runs, records and measures as any other does, and it saves its flow too.
type Simulation struct {
	*toolkit.Simulation
	carrier *carrier
	resumed bool // The flow is then its own.
}

// New starts an aerosol in a flow on the same device, with processes and other settings as for Device.Upload.
// The state is one box: the air that enters where the flow is driven in, and fills the domain at first.
// Every box has as many slots as it. The time step is short enough for the flow, whatever longer one is set.
//
// The flow stays the caller's, to steer between runs and to close after the reactor.
func New(d *toolkit.Device, air *flow.Simulation, state *toolkit.State, c Config, settings ...toolkit.Setting) (*Simulation, error) {
	g, step, err := gridOf(air, c)
	switch {
	case err != nil:
	case state == nil:
		err = errors.New("the state is nil; build one with toolkit.FromModes or toolkit.FromScan")
	case len(aerosols.Arrays(state).Boxes) != 1:
		err = fmt.Errorf("the state has %d boxes, want one: the air that enters", len(aerosols.Arrays(state).Boxes))
	case c.Steady && float64(step) < g.mesh.Ramp:
		err = fmt.Errorf("steady is set, but the flow is at %.4g s and takes %.4g s to come up to speed; run it until it is steady first",
			float64(step)*g.tick, g.mesh.Ramp*g.tick)
	case c.Steady && step == 0:
		err = checkSettled(air)
	}
	if err != nil {
		return nil, fmt.Errorf("reactor: %w", err)
	}
	volumes := make([]float64, len(g.boxes))
	for b := range volumes {
		volumes[b] = g.volume(b)
	}
	boxes, err := aerosols.Spread(state, volumes, c.StartEmpty)
	if err != nil {
		return nil, fmt.Errorf("reactor: %w", err)
	}
	sim, err := d.Upload(boxes, settings...)
	if err != nil {
		return nil, fmt.Errorf("reactor: %w", err)
	}
	return (&Simulation{Simulation: sim, carrier: &carrier{grid: g, air: air, feed: state}}).attach()
}

// checkSettled refuses a flow that has yet to step, unless it would stay as it is or was given its fields.
func checkSettled(air *flow.Simulation) error {
	cause := driveOf(air.Config()).unsettledBy()
	if cause == "" {
		return nil
	}
	if untouched, err := asItStarted(air); !untouched {
		return err
	}
	return fmt.Errorf("steady is set, but the flow is at 0 s and has yet to respond to its %s; run it until it is steady first, or set its fields", cause)
}

// gridOf returns the boxes of a flow, and its step.
func gridOf(air *flow.Simulation, c Config) (g *grid, step int64, err error) {
	if air == nil {
		return nil, 0, errors.New("the flow is nil; start one with flow.New")
	}
	var view lbm.View
	if err := flows.Hold(air, func(v lbm.View) (err error) {
		view = v
		c, err = c.resolve(v)
		return err
	}); err != nil {
		return nil, 0, err
	}
	fed, err := c.fedEdges(air)
	if err != nil {
		return nil, 0, err
	}
	return newGrid(view, c, fed), view.Step, nil
}

func (s *Simulation) attach() (*Simulation, error) {
	if err := aerosols.Attach(s.Simulation, s.carrier); err != nil {
		return nil, errors.Join(fmt.Errorf("reactor: %w", err), s.Close())
	}
	return s, nil
}

// Resume continues a checkpoint, flow and all. With no settings it goes on exactly as the saved
// run would have on the same kind of device. Settings make a branch, as for Device.Resume.
func Resume(d *toolkit.Device, from *Checkpoint, settings ...toolkit.Setting) (*Simulation, error) {
	if from == nil || from.books.grid == nil {
		return nil, errors.New("reactor: the checkpoint is nil or empty; get one from Load or Download")
	}
	air, err := flow.Resume(d, from.Flow)
	if err != nil {
		return nil, err
	}
	sim, err := d.Resume(from.Checkpoint, settings...)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("reactor: %w", err), air.Close())
	}
	c := &carrier{grid: from.books.grid, air: air, feed: from.feed, longest: from.longest, tallies: from.books.tallies}
	return (&Simulation{sim, c, true}).attach()
}

// Flow returns the flow. After [Resume] it closes with the reactor.
func (s *Simulation) Flow() *flow.Simulation { return s.carrier.air }

// Close frees all that the simulation holds. It can be repeated.
func (s *Simulation) Close() error {
	err := s.Simulation.Close()
	if s.resumed {
		err = cmp.Or(err, s.carrier.air.Close())
	}
	return err
}

// Table summarises the simulation, for plots.Show.
func (s *Simulation) Table() arrow.Record { return s.carrier.summary(s.Simulation.Table()) }

// Boxes returns the boxes that [New] would lay over a flow, in the order that toolkit.PerBox wants:
// box, its centre x_m and y_m, its size dx_m and dy_m, and the volume_m3 of its fluid.
func (c Config) Boxes(air *flow.Simulation) (arrow.Record, error) {
	g, _, err := gridOf(air, c)
	if err != nil {
		return nil, fmt.Errorf("reactor: %w", err)
	}
	return g.table(), nil
}

// Fields returns a row for each box as it is now, for plots.Field: the columns of [Config.Boxes]
// and of Totals, and gas_NAME_kg_m3 and particle_NAME_kg_m3 for each species.
func (s *Simulation) Fields() (arrow.Record, error) { return s.carrier.fields(s.Simulation) }

// Ledger is [Checkpoint.Ledger], without a download of the particles.
func (s *Simulation) Ledger() (t arrow.Record, err error) {
	err = aerosols.Hold(s.Simulation, func(func() (*toolkit.Checkpoint, error)) error {
		b, err := s.carrier.books()
		if err == nil {
			t = b.ledger()
		}
		return err
	})
	return t, err
}
