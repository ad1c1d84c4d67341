package ensemble

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

// upload starts some members of an aerosol as the boxes of one simulation.
func (p *plan) upload(d *toolkit.Device, members span) (*toolkit.Simulation, error) {
	states := make([]*toolkit.State, members.len())
	for i := range states {
		var err error
		if m := members.from + i; i > 0 && !p.differ(m-1, m, inStart) {
			states[i] = states[i-1]
		} else if states[i], err = p.member(m).Start.State(); err != nil {
			return nil, p.blame(m, err)
		}
	}
	state, err := toolkit.Stack(states...)
	if err != nil {
		return nil, err
	}
	s := p.member(members.from)
	config, boxes := s.Config(), s.Start.boxes()
	config.Processes = slices.Clone(config.Processes)
	for _, a := range p.axes {
		if a.reach == inProcess {
			values := make([]float64, members.len()*boxes)
			for b := range values {
				values[b] = a.of(members.from + b/boxes)
			}
			config.Processes[a.process] = toolkit.PerBox(config.Processes[a.process], a.key(), values...)
		}
	}
	if config.Streams, err = p.streams(members, boxes); err != nil {
		return nil, err
	}
	if p.output != "" && p.output != "distribution" {
		config.Record.Bins = nil
	}
	if p.output != "" && p.output != "ccn" {
		config.Record.Supersaturations = nil
	}
	sim, err := d.Upload(state, config)
	if members.len() == 1 {
		err = p.blame(members.from, err)
	}
	return sim, err
}

// streams keys each box's random numbers by its member's seed. Seed 0 has those of the scenario run alone.
func (p *plan) streams(members span, boxes int) (keys []int64, err error) {
	own := p.Aerosol.Streams
	if len(own) == 0 {
		for b := range boxes {
			own = append(own, int64(b))
		}
	} else if len(own) != boxes {
		return nil, fmt.Errorf("streams has %d keys, want one for each of a member's %d boxes", len(own), boxes)
	}
	stride := slices.Max(own) + 1
	for m := members.from; m < members.to; m++ {
		for _, key := range own {
			keys = append(keys, key+int64(m%p.seeds)*stride)
		}
	}
	return keys, nil
}

// try sets up the first member, and those with each parameter's least and greatest value, on the CPU.
func (p *plan) try() error {
	members := []int{0}
	for _, a := range p.axes {
		members = append(members, a.stride*slices.Index(a.values, slices.Min(a.values)), a.stride*slices.Index(a.values, slices.Max(a.values)))
	}
	cpu, err := toolkit.Open("cpu")
	if err != nil {
		return err
	}
	small := *p
	small.output = "" // Record all, to check all.
	if slots := &small.Start.Slots; *slots > 1<<20 && *slots <= toolkit.MaxSlots {
		*slots = 1 << 20
	}
	for _, m := range slices.Compact(slices.Sorted(slices.Values(members))) {
		var sim *toolkit.Simulation
		if p.Flow != nil {
			err = p.blame(m, p.member(m).Flow.Validate())
		} else if sim, err = small.upload(cpu, span{m, m + 1}); err == nil {
			err = sim.Close()
		}
		if err != nil {
			break
		}
	}
	return cmp.Or(err, cpu.Close())
}

// run takes some members that share a simulation to the end, and returns their rows.
// It reports each fraction of the way that it has come.
func (p *plan) run(ctx context.Context, d *toolkit.Device, members span, report func(done float64)) (t arrow.Record, err error) {
	if p.Flow != nil {
		t, err = p.runFlow(ctx, d, members.from, report)
		err = p.blame(members.from, err)
	} else {
		t, err = p.runAerosol(ctx, d, members, report)
	}
	if err != nil {
		return nil, err
	}
	return p.label(t, members)
}

func (p *plan) runAerosol(ctx context.Context, d *toolkit.Device, members span, report func(float64)) (t arrow.Record, err error) {
	sim, err := p.upload(d, members)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, sim.Close()) }()
	end := math.Round(p.End()*1e9) / 1e9 // A step lands here, since it is among the times to record at.
	err = pace(ctx, report, func(steps int) (float64, error) {
		for ; steps > 0 && sim.Time() < end; steps-- {
			if err := sim.Step(1); err != nil {
				return 0, err
			}
		}
		return sim.Time() / end, sim.Sync()
	})
	if fault, ok := errors.AsType[*toolkit.Fault](err); ok {
		return nil, p.blame(members.from+min(int(fault.Box), members.len()-1), err)
	} else if err != nil {
		return nil, err
	}
	return map[string]func() (arrow.Record, error){"totals": sim.Totals, "budget": sim.Budget, "distribution": sim.Distribution, "ccn": sim.CCN}[p.output]()
}

func (p *plan) runFlow(ctx context.Context, d *toolkit.Device, member int, report func(float64)) (t arrow.Record, err error) {
	sim, err := flow.New(d, *p.member(member).Flow)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, sim.Close()) }()
	end := max(1, math.Round(p.End()/sim.Status().TimeStep))
	err = pace(ctx, report, func(steps int) (float64, error) {
		err := sim.Step(int(min(float64(steps), end-float64(sim.Status().Step))))
		return float64(sim.Status().Step) / end, err
	})
	if err != nil {
		return nil, err
	}
	return map[string]func() (arrow.Record, error){"forces": sim.Forces, "readings": sim.Readings, "fields": sim.Fields}[p.output]()
}

// pace advances until all is done, in stretches that are long enough to hide a wait and short enough to stop.
func pace(ctx context.Context, report func(float64), advance func(steps int) (done float64, err error)) error {
	for steps := 1; ctx.Err() == nil; {
		start := time.Now()
		done, err := advance(steps)
		if report(done); err != nil || done >= 1 {
			return err
		}
		steps = max(1, int(float64(steps)*min(8, 0.1/time.Since(start).Seconds())))
	}
	return ctx.Err()
}

// label puts the rows of a simulation in the order of their members, behind columns for member, parameters and seed.
func (p *plan) label(t arrow.Record, members span) (_ arrow.Record, err error) {
	n, columns := int(t.NumRows()), table.Columns(t)
	member := slices.Repeat([]int64{int64(members.from)}, n)
	if p.Flow == nil && !p.alone {
		box, err := table.Floats(t, "box")
		if err != nil {
			return nil, err
		}
		rows, each, filled := make([]int, n), n/members.len(), make([]int, members.len())
		for i, x := range box {
			b := int(x)
			rows[b*each+filled[b]], member[b*each+filled[b]] = i, int64(members.from+b)
			filled[b]++
		}
		if columns, err = table.Take(slices.DeleteFunc(columns, func(c table.Column) bool { return c.Field.Name == "box" }), rows); err != nil {
			return nil, err
		}
	}
	labels := []table.Column{table.Int64("member", member)}
	for _, a := range p.axes {
		values, name := make([]float64, n), a.name
		for i, m := range member {
			values[i] = a.of(int(m))
		}
		if table.Has(t, name) { // Such as temperature_k, which is also recorded.
			name = a.path
		}
		labels = append(labels, table.Float64(name, a.tag.Get("unit"), values))
	}
	if p.Flow == nil {
		seed := make([]int64, n)
		for i, m := range member {
			seed[i] = m % int64(p.seeds)
		}
		labels = append(labels, table.Int64("seed", seed))
	}
	return table.Like(t, append(labels, columns...)...), nil
}

// stack is tables.Stack, which a single table is spared.
func stack(parts []arrow.Record) (arrow.Record, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	return tables.Stack(parts...)
}
