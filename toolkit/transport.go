package toolkit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/aerosol"
)

// Outside is the end of an [Edge] that lies beyond the boxes.
const Outside = aerosol.Outside

// Edge carries, in each step, the fraction Rate × step of what the box From held before the step.
type Edge struct {
	From int64   `json:"from"`
	To   int64   `json:"to"`
	Rate float64 `json:"rate" unit:"s-1"`
	// Inflow is the kg/m³ of each vapour in the air from [Outside], whose flow is Rate times the volume of To.
	Inflow map[string]float64 `json:"inflow,omitempty"`
}

// GasTransport moves vapours between boxes, and to and from the [Outside].
type GasTransport struct {
	Edges []Edge `json:"edges,omitempty"`
}

// ParticleTransport moves particles between boxes. What a box receives is merged with
// what it keeps, by the rules of [Resampling], so it can go on for ever at fixed capacity.
type ParticleTransport struct {
	Edges []Edge `json:"edges,omitempty"`
}

func (GasTransport) kind() string      { return "gas_transport" }
func (ParticleTransport) kind() string { return "particle_transport" }

// Stage implements [Process].
func (GasTransport) Stage() Stage { return StageCommunication }

// Stage implements [Process].
func (ParticleTransport) Stage() Stage { return StageCommunication }

// network is a checked list of edges.
type network struct {
	links  []aerosol.Link
	inflow []float64
}

func (p *program) network(edges []Edge) (*network, error) {
	if i, err := checkRows(edges...); err != nil {
		return nil, fmt.Errorf("edge %d: %w", i, err)
	}
	s, index := p.layout, p.layout.boxIndex()
	find := func(id int64) (int, error) {
		if id == Outside {
			return Outside, nil
		}
		return index.find(float64(id))
	}
	n := &network{inflow: make([]float64, len(s.gas))}
	for i, edge := range edges {
		from, fromErr := find(edge.From)
		to, toErr := find(edge.To)
		err := cmp.Or(fromErr, toErr)
		if err == nil {
			err = n.add(edge, from, to, s.species)
		}
		if err != nil {
			return nil, fmt.Errorf("edge %d: %w", i, err)
		}
	}
	rates := make([]float64, len(s.boxes))
	for _, link := range n.links {
		rates[link.From] += link.Rate
	}
	for b, rate := range rates {
		if rate*p.seconds > 1+1e-14 {
			return nil, fmt.Errorf("box %d would give away %.4g times what it holds in a step of %g s; want a step of %.4g s at most, or lower rates",
				s.boxes[b].ID, rate*p.seconds, p.seconds, 1/rate)
		}
	}
	return n, nil
}

func (n *network) add(edge Edge, from, to int, species speciesList) error {
	switch {
	case from == to:
		return fmt.Errorf("from and to are both %d, want two different boxes", edge.From)
	case from != Outside && len(edge.Inflow) > 0:
		return errors.New("it has an inflow but starts in a box; want from = toolkit.Outside")
	case from == Outside:
		for name, concentration := range edge.Inflow {
			s, err := species.index(name)
			if err = cmp.Or(err, gasRule.check("inflow of "+name, concentration)); err != nil {
				return err
			}
			n.inflow[to*len(species)+s] += edge.Rate * concentration
		}
	case edge.Rate > 0:
		n.links = append(n.links, aerosol.Link{From: from, To: to, Rate: edge.Rate})
	}
	return nil
}

// upload returns the map on the device, and the most links into any box.
func (n *network) upload(p *program) (m aerosol.Map, most int) {
	m, _, most = aerosol.NewMap(len(p.layout.boxes), n.links)
	return aerosol.Map{Junctions: device.Put(p, m.Junctions), Links: device.Put(p, m.Links), Arrivals: device.Put(p, m.Arrivals)}, most
}

func (t GasTransport) prepare(p *program, _ []Process) error {
	p.claim(t.kind())
	n, err := p.network(t.Edges)
	if err != nil {
		return err
	}
	gas := p.engine.state.Gas
	args := &aerosol.CarryGasArgs{Inflow: device.Put(p, n.inflow), Before: device.Make[aerosol.Gas](p, len(gas))}
	args.Map, _ = n.upload(p)
	p.do(func(int) { device.Copy(p.Queue, args.Before, gas) })
	launchShaped(p, aerosol.CarryGas, args, &args.Step, aerosol.Need{}, 1, len(gas))
	return nil
}

func (t ParticleTransport) prepare(p *program, _ []Process) error {
	p.claim(t.kind())
	if i := slices.IndexFunc(t.Edges, func(e Edge) bool { return e.From == Outside || e.To == Outside }); i >= 0 {
		return fmt.Errorf("%w: edge %d leads outside, and particles move only between boxes; use Emission and Dilution", ErrUnsupportedCapability, i)
	}
	n, err := p.network(t.Edges)
	if err != nil {
		return err
	}
	state := p.engine.state
	m, most := n.upload(p)
	if entries := (most + 1) * state.Slots; entries > aerosol.MaxEntries {
		return fmt.Errorf("%w: a box draws on %d slots, want at most %d; use fewer edges or slots", ErrUnsupportedCapability, entries, aerosol.MaxEntries)
	}
	args := &aerosol.CarryParticlesArgs{
		Map: m, Resampling: p.resampling, Before: allocLike(p, state.Particles), Departures: device.Make[aerosol.Departure](p, len(state.Boxes)),
	}
	p.mayFault = true
	launch(p, aerosol.Depart, args, &args.Step, aerosol.Need{})
	launch(p, aerosol.CarryParticles, args, &args.Step, aerosol.CarryNeed(state.Slots, most))
	return nil
}
