package reactor

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/handle"
	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/internal/lifecycle"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/coupling"
	"github.com/motes/motes/kernels/lattice"
	"github.com/motes/motes/kernels/team"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

// carrier moves an aerosol with a flow. Its memory is that of the aerosol's queue.
type carrier struct {
	*grid
	air     *flow.Simulation
	feed    *toolkit.State // what enters
	longest float64        // step [s]; 0 until it is chosen
	tallies []float64      // on the host, to start from

	device.Arena
	mapped    int64 // the flow's step when the map was made
	gates     []coupling.Gate
	project   coupling.ProjectArgs
	pace      aerosol.PaceArgs // which holds those of CarryGas
	particles aerosol.CarryParticlesArgs
}

// Start implements handle.Carrier.
func (c *carrier) Start(r handle.Resident) (float64, error) {
	c.Queue = r.Queue
	feed, names := aerosols.Arrays(c.feed), speciesNames(c.feed)
	uptakes, err := c.uptakes(r.Species, names, feed.Boxes[0].Temperature)
	sources, sourcesErr := c.sources(feed.Species, names)
	if err = cmp.Or(err, sourcesErr); err != nil {
		return 0, err
	}
	if entries := (c.most + 1) * feed.Slots; entries > aerosol.MaxEntries {
		return 0, fmt.Errorf("%w: a box draws on %d slots, want at most %d; use fewer", toolkit.ErrUnsupportedCapability, entries, aerosol.MaxEntries)
	}
	n, step := len(c.boxes), aerosol.Step{State: r.State}
	m := aerosol.Map{
		Junctions: device.Put(c, c.Junctions), Links: device.Put(c, c.Links), Arrivals: device.Put(c, c.Arrivals),
		Tallies: device.Fill(c, device.Make[float64](c, len(c.accounts)*aerosol.TallyLength(len(names))), c.tallies),
	}
	c.gates, c.project = device.Put(c, c.grid.gates), coupling.ProjectArgs{
		Nodes: device.Put(c, c.nodes), Faces: device.Put(c, c.faces), Links: m.Links, Iterations: (c.NX + c.NY) / 2,
		Flows: device.Make[float64](c, len(c.faces)+1), Units: device.Make[int](c, len(c.faces)+1), Excess: device.Make[int](c, n+1),
		Potential: device.Make[float64](c, n+1), Residual: device.Make[float64](c, n+1), Direction: device.Make[float64](c, n+1), Product: device.Make[float64](c, n+1),
	}
	if c.Steady {
		c.project.Iterations *= 8
	}
	vapours := make([]float64, len(names))
	for s := range vapours {
		vapours[s] = feed.Gas[s].Concentration
	}
	c.pace = aerosol.PaceArgs{Paces: device.Make[float64](c, 2), CarryGasArgs: aerosol.CarryGasArgs{
		Step: step, Map: m, Inflow: device.Put(c, sources), Feed: device.Put(c, vapours), Uptake: device.Put(c, uptakes), Before: device.Make[aerosol.Gas](c, len(r.State.Gas)),
	}}
	c.particles = aerosol.CarryParticlesArgs{Step: step, Map: m, Resampling: r.Resampling, Room: r.Room}
	c.placeParticles(feed)
	if c.Err == nil {
		c.Err = c.remap()
	}
	if c.Err == nil && c.longest == 0 {
		c.longest, c.Err = c.chooseStep()
	}
	return c.longest, c.Err
}

// placeParticles allocates what CarryParticles needs, with the feed as the box after the last.
// Until the first step, the feed's Departure stands for every box's.
func (c *carrier) placeParticles(feed aerosol.State) {
	n := feed.Slots
	host := aerosol.CarryParticlesArgs{
		Step: aerosol.Step{State: feed}, Departures: make([]aerosol.Departure, 1), Diffusivity: make([]float64, n), Settling: make([]float64, n),
		Before: aerosol.Particles{Number: make([]float64, n), Charge: make([]float64, n), Mass: make([]float64, len(feed.Mass)), Stride: n},
	}
	team.New(1, 0, 1, func(t *team.Team) { aerosol.Depart(t, &host) })[0]()

	a, all := &c.particles, (len(c.boxes)+1)*n
	column := func(feed []float64) []float64 { return device.Fill(c, device.Make[float64](c, all), feed) }
	a.Before = aerosol.Particles{Number: column(feed.Number), Charge: column(feed.Charge), Mass: device.Make[float64](c, all*len(feed.Species)), Stride: all}
	for s := 0; s < len(feed.Species) && c.Err == nil; s++ {
		device.Fill(c, a.Before.Mass[:(s+1)*all], host.Before.Mass[s*n:][:n])
	}
	a.Diffusivity, a.Settling = column(host.Diffusivity), column(host.Settling)
	a.Departures = device.Put(c, slices.Repeat(host.Departures, len(c.boxes)+1))
	c.pace.Departures = a.Departures

	a.Need = aerosol.CarryNeed(n, c.most)
	seats := device.Seats(c.Queue, aerosol.CarryParticles, len(c.boxes), n)
	a.Floats, a.Ints = device.Make[float64](c, seats*a.Need.Floats), device.Make[int](c, seats*a.Need.Ints)
}

// remap derives the links' rates from the flow as it is now.
func (c *carrier) remap() error {
	return flows.Hold(c.air, func(v lbm.View) error {
		if own := c.Queue.Device(); v.Device != own && (v.Device.IsGPU() || own.IsGPU()) {
			return fmt.Errorf("the flow and the aerosol are on different devices, %s and %s; start both on the Device from one toolkit.Open",
				v.Device.Name(), own.Name())
		}
		switch g := v.Grid.(type) {
		case lattice.Grid[float64, float64]:
			gather(c, coupling.Gather64, g)
		case lattice.Grid[float32, float32]:
			gather(c, coupling.Gather32, g)
		case lattice.Grid[lattice.Half, float32]:
			gather(c, coupling.Gather16, g)
		}
		err := c.Queue.Sync() // The flow may then go on, while its fluxes are projected.
		device.Launch(c.Queue, coupling.Project, &c.project, 1, len(c.boxes))
		c.mapped = v.Step
		return err
	})
}

func gather[S lattice.Stored, T lattice.Real](c *carrier, kernel func(*team.Team, *coupling.GatherArgs[S, T]), g lattice.Grid[S, T]) {
	device.Launch(c.Queue, kernel, &coupling.GatherArgs[S, T]{Grid: g, Gates: c.gates, Faces: c.project.Faces, Flows: c.project.Flows}, 1, len(c.faces))
}

// paces waits for the greatest shares [1/s] that any box gives away of a vapour and of a particle.
func (c *carrier) paces() (gas, particles float64, err error) {
	var both [2]float64
	device.Launch(c.Queue, aerosol.Pace, &c.pace, 1, len(c.boxes))
	err = device.Download(c.Queue, both[:], c.pace.Paces)
	return both[0], both[1], err
}

// chooseStep returns a step of two digits in which the feed's particles cross no box, and a vapour few.
func (c *carrier) chooseStep() (float64, error) {
	gas, pace, err := c.paces()
	if pace = max(pace, gas/4, 1e-9); !c.Steady { // It may yet speed up.
		speed := c.air.Config().Speed
		if float64(c.mapped) <= c.mesh.Ramp {
			speed *= 2
		}
		pace = max(pace, speed/c.size*max(float64(c.NX)/float64(c.cells.NX), float64(c.NY)/float64(c.cells.NY)))
	}
	step, parseErr := strconv.ParseFloat(fmt.Sprintf("%.2g", 0.85/pace), 64)
	if err == nil && !(step >= 1e-9) {
		err = fmt.Errorf("the boxes exchange their air %.3g times a second, want under 1e9; use larger boxes", pace)
	}
	return step, cmp.Or(err, parseErr)
}

// Carry implements handle.Carrier. The map is that of the middle of the step.
func (c *carrier) Carry(now, length int) error {
	if err := c.follow(now, length); err != nil {
		return fmt.Errorf("reactor: %w", err)
	}
	n, a := len(c.boxes), &c.particles
	for left := length; left > 0; left -= a.Nanoseconds {
		device.Launch(c.Queue, aerosol.Depart, a, n, a.Slots)
		gas, particles, err := c.paces()
		if err != nil {
			return err
		}
		if pace := max(gas, particles); !(pace*float64(length)*1e-9 <= mostSubsteps && pace <= 1e9) {
			return fmt.Errorf("reactor: at %g s a box gives away %.3g times what it holds in a second, too fast to follow; use larger boxes or a shorter time step",
				float64(now)*1e-9, pace)
		}
		if left == length {
			c.carryGas(length, gas)
		}
		a.Nanoseconds = substep(left, particles)
		device.Launch(c.Queue, aerosol.CarryParticles, a, n, a.Slots)
	}
	return nil
}

const mostSubsteps = 10_000

// substep returns the first of the fewest even parts of some nanoseconds in which no box gives away more than it holds.
func substep(nanoseconds int, pace float64) int {
	longest := int(min(1e9/pace, float64(nanoseconds)))
	parts := (nanoseconds + longest - 1) / longest
	return (nanoseconds + parts - 1) / parts
}

func (c *carrier) carryGas(length int, pace float64) {
	a := &c.pace.CarryGasArgs
	for left := length; left > 0; left -= a.Nanoseconds {
		a.Nanoseconds = substep(left, pace)
		device.Copy(c.Queue, a.Before, a.Gas)
		device.Launch(c.Queue, aerosol.CarryGas, a, 1, len(a.Gas))
	}
}

// follow takes the flow through a step, unless it is steady, and keeps the map up with it.
func (c *carrier) follow(now, length int) error {
	status := c.air.Status()
	if status.State == toolkit.Closed {
		return lifecycle.Rejected(errors.New("its flow has been closed; close the flow after the reactor"))
	}
	if c.Steady && status.Step == c.mapped {
		return nil
	}
	if err := c.checkFed(c.fed, driveOf(c.air.Config()).ways()); err != nil {
		return lifecycle.Rejected(fmt.Errorf("its inflows cannot change, but now %w; restore the flow's force and spins, or start a new reactor", err))
	}
	if c.Steady {
		return c.remap()
	}
	due := func(nanoseconds int) int { return int(math.Round(float64(nanoseconds) * 1e-9 / c.tick)) }
	middle := due(now + length/2)
	if err := c.air.Step(middle - due(now)); err != nil {
		return err
	}
	if err := c.remap(); err != nil {
		return err
	}
	return c.air.Step(due(now+length) - middle)
}

// books downloads what has crossed the boundaries, and the air that now does.
func (c *carrier) books() (books, error) {
	b, links := books{c.grid, speciesNames(c.feed), make([]float64, len(c.pace.Tallies)), make([]float64, len(c.accounts))}, slices.Clone(c.Links)
	err := device.Download(c.Queue, b.tallies, c.pace.Tallies)
	if len(links) > 0 {
		err = cmp.Or(err, device.Download(c.Queue, links, c.pace.Links))
	}
	for i := 1; i < len(c.accounts); i++ {
		b.air[i] = max(0, links[c.accounts[i].link].Rate) * c.volume(c.accounts[i].box)
	}
	return b, lifecycle.Fatal(err)
}
