package workload

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
	"github.com/motes/motes/toolkit/reactor"
)

// Reactor is an aerosol in the shedding wake of a cylinder, to time. The flow advances with it.
type Reactor struct {
	Name          string
	NX, NY, Slots int
	Settings      []toolkit.Setting
}

// Reactors returns the reactors to time, at sizes that suit a GPU or a CPU.
func Reactors(gpu bool) []Reactor {
	r := Reactor{Name: "transport", NX: 64, NY: 16, Slots: 256}
	if gpu {
		r.NX, r.NY, r.Slots = 256, 64, 1024
	}
	coupled := r
	coupled.Name, coupled.Settings = "coupled", []toolkit.Setting{toolkit.Nucleation{Precursor: "H2SO4", Kinetic: 1e-20}, toolkit.Condensation{}, toolkit.Brownian{}}
	return []Reactor{r, coupled}
}

// Start returns the reactor, with its flow shedding. Two modes fill every slot at first, and two vapours are released behind the cylinder.
func (r Reactor) Start(d *toolkit.Device) (*reactor.Simulation, error) {
	wall := flow.Edge{Kind: flow.Wall}
	air, err := flow.New(d, flow.Config{
		NX: 4 * r.NX, NY: 4 * r.NY, CellSize: 0.01 / float64(r.NY), Speed: 0.15, Viscosity: 1.5e-5, Density: 1.18,
		Left: flow.Edge{Kind: flow.Inlet, Profile: flow.Parabolic}, Right: flow.Edge{Kind: flow.Outlet}, Bottom: wall, Top: wall,
		Bodies: []flow.Body{{Name: "cylinder", X: 0.02, Y: 0.019, Radius: 0.005}}, RecordEvery: 100,
	})
	if err != nil {
		return nil, err
	}
	state, err := toolkit.FromModes([]toolkit.Mode{
		{Number: 3.2e9, Diameter: 2e-8, GSD: 1.45, Of: toolkit.AmmoniumSulfate}, {Number: 2.9e9, Diameter: 1.16e-7, GSD: 1.65, Of: toolkit.AmmoniumSulfate},
	}, toolkit.Slots(r.Slots), toolkit.Vapour(toolkit.SulfuricAcid, 1e-11), toolkit.Vapour(toolkit.Organic, 1e-9))
	var sim *reactor.Simulation
	if err = cmp.Or(err, air.Run(context.Background(), 5)); err == nil {
		sim, err = reactor.New(d, air, state, reactor.Config{NX: r.NX, NY: r.NY, Releases: []reactor.Release{
			{Species: "H2SO4", X: 0.028, Y: 0.019, Radius: 0.002, Rate: 1e-12}, {Species: "organic", X: 0.028, Y: 0.019, Radius: 0.002, Rate: 1e-9},
		}}, r.Settings...)
	}
	if err != nil {
		return nil, errors.Join(err, air.Close())
	}
	return sim, nil
}

// Time returns the seconds that a step takes, as the median of three runs of about the given time, after
// a warm-up in which the plume forms; the slots in its boxes; and the device memory of the aerosol and the flow.
func (r Reactor) Time(d *toolkit.Device, about time.Duration) (seconds float64, slots, bytes int64, err error) {
	sim, err := r.Start(d)
	if err != nil {
		return 0, 0, 0, err
	}
	defer func() { err = errors.Join(err, sim.Close(), sim.Flow().Close()) }()
	boxes, err := sim.Fields()
	if err != nil {
		return 0, 0, 0, err
	}
	times := make([]float64, 4)
	for i, steps := 0, r.NX/2; i < len(times) && err == nil; i++ {
		start := time.Now()
		err = cmp.Or(sim.Step(steps), sim.Sync())
		times[i] = time.Since(start).Seconds() / float64(steps)
		steps = max(int(about.Seconds()/times[0]), 1)
	}
	slices.Sort(times[1:])
	return times[2], boxes.NumRows() * int64(r.Slots), sim.Memory() + sim.Flow().Status().Bytes, err
}
