package flow

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/kernels/lattice"
	"gonum.org/v1/gonum/spatial/r2"
)

// The limits of a configuration.
const (
	mostCells  = 1e9 // In one level, with its frame.
	mostLevels = 7
	mostSpeed  = 0.4 // In cells a step; sound travels at 0.577.
)

// Validate reports the first thing wrong with a configuration. It needs no device.
func (c Config) Validate() error {
	_, err := c.resolve()
	return err
}

// setup is a valid configuration with its defaults filled in, and the same in lattice units.
type setup struct {
	Config
	dx, dt  float64
	mesh    *lbm.Mesh
	fastest float64 // The greatest speed that it sets, in cells a step.
	err     error

	anyCollision bool // The choice of operator is ours.
}

func (c Config) resolve() (*setup, error) {
	s := &setup{Config: c, anyCollision: c.Collision == ""}
	var p lbm.Problem
	s.err = tidy(reflect.ValueOf(&s.Config).Elem(), "", "")
	for _, part := range []func(*lbm.Problem){s.grid, s.edges, s.bodies, s.sensors, s.physics} {
		if s.err == nil {
			part(&p)
		}
	}
	if s.err == nil {
		p.Patches = s.patches(s.Patches, lbm.Point{}, 1, map[string]bool{})
	}
	if s.err == nil {
		s.mesh, s.err = lbm.Build(p)
	}
	if s.err != nil {
		return nil, fmt.Errorf("flow: %w", s.err)
	}
	return s, nil
}

// need keeps the first complaint.
func (s *setup) need(ok bool, format string, args ...any) {
	if !ok && s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

// cells converts a length. It undoes the rounding of a division such as 0.3/0.1.
func (s *setup) cells(length float64) float64 {
	x := length / s.dx
	if round := math.Round(x*1024) / 1024; s.dx != 1 && math.Abs(x-round) < 1e-14*math.Abs(x) {
		return round
	}
	return x
}

func (s *setup) point(x, y float64) lbm.Point { return lbm.Point{X: s.cells(x), Y: s.cells(y)} }

// speed converts a speed, and checks that a lattice can carry it.
func (s *setup) speed(what string, v float64) float64 {
	u := v * s.dt / s.dx
	s.fastest = max(s.fastest, math.Abs(u))
	remedy := "lower it, or give a cell_size if it is in m/s"
	if s.CellSize > 0 {
		remedy = "lower lattice_speed"
	}
	s.need(math.Abs(u) <= mostSpeed, "%s is %.3g cells a step, want at most %g and best under 0.1; %s", what, u, mostSpeed, remedy)
	return u
}

func (s *setup) fits(what string, nx, ny float64) {
	s.need((nx+48)*(ny+17) <= mostCells, "%s has %.0f x %.0f cells, want under %g in all; use larger cells", what, nx, ny, float64(mostCells))
}

func (s *setup) grid(p *lbm.Problem) {
	s.need(s.NX > 0 && s.NY > 0, "nx = %d and ny = %d, want a positive number of cells for each", s.NX, s.NY)
	s.fits("the domain", float64(s.NX), float64(s.NY))
	s.need(s.BlockSize <= 1024, "block_size = %d, want at most 1024", s.BlockSize)
	s.dx, s.dt, s.Density, s.RecordEvery = 1, 1, cmp.Or(s.Density, 1), cmp.Or(s.RecordEvery, 1)
	if s.CellSize > 0 {
		s.need(s.Speed > 0, "cell_size needs a reference speed in m/s, to set the time step; give speed")
		s.LatticeSpeed = cmp.Or(s.LatticeSpeed, s.defaultLatticeSpeed())
		s.dx, s.dt = s.CellSize, s.CellSize*s.LatticeSpeed/s.Speed
	}
	s.need(s.CellSize > 0 || s.LatticeSpeed == 0, "lattice_speed needs a cell_size; without one, speed is already in cells a step")
	s.need(s.Explosion == Ray || len(s.Patches) > 0, "explosion = %q is for patches, and there are none; leave it out", s.Explosion)
	s.need(s.RecordEvery == 1 || len(s.Bodies)+len(s.Sensors) > 0, "record_every = %d is for bodies and sensors, and there are none; leave it out", s.RecordEvery)
	s.speed("speed", s.Speed)
	s.speed("velocity", math.Hypot(s.Velocity.X, s.Velocity.Y))
	p.NX, p.NY = int32(s.NX), int32(s.NY)
	p.Storage = map[Precision]lbm.Storage{Float16: 2, Float32: 4, Float64: 8}[s.Precision]
	p.Shifted, p.Incompressible = !s.Unshifted, s.Equilibrium == Incompressible
	p.InPlace, p.UniformExplosion = s.Streaming == InPlace, s.Explosion == Uniform
}

// viscosity returns the kinematic viscosity, or 0 if tau is given in its place.
func (s *setup) viscosity() float64 {
	if s.Reynolds > 0 {
		return s.Length * s.Speed / s.Reynolds
	}
	return s.Viscosity
}

// defaultLatticeSpeed is 0.05, or less where that would put tau above 1 or let pressure change the density by over 5 %.
func (s *setup) defaultLatticeSpeed() float64 {
	const usual, squeeze = 0.05, 0.05
	nu := s.viscosity()
	if nu == 0 { // With tau given, another time step would be another fluid.
		return usual
	}
	// Divided by the density, a pressure p changes it by 3 p (dt/dx)².
	return min(usual, s.Speed*s.CellSize/(6*nu), s.Speed*math.Sqrt(squeeze/(3*s.headOfPressure(nu))))
}

// headOfPressure estimates the greatest pressure over density, in m²/s², that edges and force set up. It ignores bodies.
func (s *setup) headOfPressure(nu float64) (head float64) {
	edges := [4]Edge{s.Left, s.Right, s.Bottom, s.Top}
	size, push := [2]float64{float64(s.NX) * s.CellSize, float64(s.NY) * s.CellSize}, [2]float64{s.Force.X, s.Force.Y}
	for i, e := range edges {
		along, across := i/2, 1-i/2
		p := math.Abs(e.Pressure) / s.Density
		if e.Kind == Inlet { // Poiseuille's drop, beside no, one or two walls.
			walls := 0
			for _, side := range edges[2*across:][:2] {
				if side.Kind == Wall || side.Kind == MovingWall {
					walls++
				}
			}
			p = [3]float64{0, 3, 12}[walls] * nu * math.Abs(cmp.Or(e.Speed, s.Speed)) * size[along] / (size[across] * size[across])
		}
		if e.Kind != Periodic && e.Kind != Outlet { // It holds back the force.
			p += math.Abs(push[along]) * size[along]
		}
		head = max(head, p)
	}
	return head
}

func (s *setup) physics(p *lbm.Problem) {
	given := slices.DeleteFunc([]float64{s.Reynolds, s.Viscosity, s.Tau}, func(x float64) bool { return x == 0 })
	s.need(len(given) == 1, "reynolds = %g, viscosity = %g and tau = %g; give exactly one of them", s.Reynolds, s.Viscosity, s.Tau)
	s.need(s.Reynolds == 0 || s.hasReference(), "reynolds needs a reference length and speed; give both")
	s.need(s.Length == 0 || s.Speed > 0, "length = %g needs a reference speed; give speed, or leave length out", s.Length)
	ph := &p.Physics
	ph.Tau = cmp.Or(s.Tau, 0.5+3*s.viscosity()*s.dt/(s.dx*s.dx))
	s.need(ph.Tau > 0.5 && ph.Tau < 1e6, "tau = %g, want above 1/2 and below 1e6; the viscosity is (tau - 1/2)/3 in lattice units", ph.Tau)
	s.need(s.Precision == Float64 || float32(1/ph.Tau) < 2, "tau = %.12g is 1/2 in float32; raise the viscosity", ph.Tau)

	// TRT grows unstable at inlets once the Reynolds number of a cell is about 10.
	if s.anyCollision && s.Magic == 0 && (s.Rates != Rates{} || max(s.fastest, 0.05) > 8*(ph.Tau-0.5)/3) {
		s.Collision = MRT
	}
	s.need(s.Magic == 0 || s.Collision == TRT, "magic is for collision trt, not %s; leave it out", s.Collision)
	s.need(s.Rates == Rates{} || s.Collision == MRT, "rates are for collision mrt, not %s; leave them out", s.Collision)
	switch r := s.Rates; s.Collision {
	case TRT:
		ph.Magic = cmp.Or(s.Magic, 3.0/16)
	case MRT:
		ph.Rates = &[3]float64{cmp.Or(r.Energy, 1.64), cmp.Or(r.EnergySquared, 1.54), cmp.Or(r.Flux, 1.9)}
		s.need(slices.Max(ph.Rates[:]) < 2, "rates = %+v, want each between 0 and 2", r)
	}
	s.need(s.Smagorinsky >= 0 && s.Smagorinsky <= 1, "smagorinsky = %g, want 0 to 1; 0.1 to 0.17 is usual", s.Smagorinsky)
	ph.Smagorinsky, ph.Threads, ph.OneStep = s.Smagorinsky, s.BlockSize, s.OneStep
	ph.Force = r2.Scale(s.dt*s.dt/s.dx, lbm.Point(s.Force))
	s.speed("what force adds in one step", r2.Norm(ph.Force)*s.dx/s.dt)
}

var sides = [4]string{"left", "right", "bottom", "top"}

func (s *setup) edges(p *lbm.Problem) {
	edges := [4]Edge{s.Left, s.Right, s.Bottom, s.Top}
	var inflow, gross float64
	outlet, anyDriven := false, false
	for i, e := range edges {
		side, to := sides[i], &p.Edges[i]
		driven, inward := e.Kind == Inlet || e.Kind == MovingWall, [4]lbm.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}[i]
		anyDriven = anyDriven || driven
		s.need(e.Kind != Periodic || edges[i^1].Kind == Periodic,
			"%s is periodic (the default) but %s is %s; give %[1]s a kind too", side, sides[i^1], edges[i^1].Kind)
		s.need(driven || e.Speed == 0, "%s.speed is for an inlet or moving-wall, not %s", side, e.Kind)
		s.need(!driven || cmp.Or(e.Speed, s.Speed) != 0, "%s is %s and has no speed; give it one", side, e.Kind)
		s.need(e.Kind == Inlet || e.Profile == Flat, "%s.profile is for an inlet, not %s", side, e.Kind)
		s.need(e.Kind == Outlet || e.Pressure == 0, "%s.pressure is for an outlet, not %s", side, e.Kind)
		s.need(e.Absorber == 0 || e.Kind == Outlet && i < 2, "%s.absorber is for an outlet on the left or right", side)

		to.Kind = map[EdgeKind]lbm.EdgeKind{Wall: lbm.Wall, MovingWall: lbm.Wall, FreeSlip: lbm.FreeSlip, Inlet: lbm.Inlet, Outlet: lbm.Outlet}[e.Kind]
		to.Parabolic, to.Absorber, to.Pressure = e.Profile == Parabolic, s.cells(e.Absorber), e.Pressure/s.unit(pressure)
		s.need(to.Absorber >= 0 && to.Absorber <= float64(s.NX), "%s.absorber = %g, want 0 to the domain's width", side, e.Absorber)
		s.need(math.Abs(to.Pressure) < 0.1, "%s.pressure = %g would change the density by over 30 %%; give it relative to ambient", side, e.Pressure)
		switch speed := cmp.Or(e.Speed, s.Speed); e.Kind {
		case MovingWall:
			to.Velocity = r2.Scale(s.speed(side+".speed", speed), lbm.Point{X: math.Abs(inward.Y), Y: math.Abs(inward.X)})
		case Inlet:
			to.Velocity = r2.Scale(s.speed(side+".speed", speed), inward)
			if to.Parabolic {
				s.speed("the peak of "+side+".speed", 1.5*speed)
			}
			flux := speed * float64([2]int{s.NY, s.NX}[i/2])
			inflow, gross = inflow+flux, gross+math.Abs(flux)
		case Outlet:
			outlet = true
		}
	}
	s.need(outlet || math.Abs(inflow) <= 1e-9*gross, "fluid enters by an inlet and cannot leave; make an edge an outlet")
	s.need(anyDriven || s.Ramp == 0, "ramp = %g is for an inlet or moving-wall, and there is none; leave it out", s.Ramp)
	s.need(anyDriven || !s.SuddenStart, "sudden_start is for an inlet or moving-wall, and there is none; leave it out")
	s.need(s.Ramp == 0 || !s.SuddenStart, "ramp = %g contradicts sudden_start; give one of them", s.Ramp)
	if p.Ramp = s.Ramp / s.dt; p.Ramp == 0 && gross > 0 && !s.SuddenStart && s.Velocity == (Vector{}) {
		p.Ramp = 10 * float64(max(s.NX, s.NY))
	}
}

// name gives a part its default name, and checks that no other has it.
func (s *setup) name(name *string, kind string, taken map[string]bool) string {
	*name = cmp.Or(*name, fmt.Sprint(kind, len(taken)+1))
	s.need(!taken[*name], "there is more than one %s %q; give each its own name", kind, *name)
	taken[*name] = true
	return *name
}

func (s *setup) domain() r2.Box { return r2.NewBox(0, 0, float64(s.NX), float64(s.NY)) }

func (s *setup) extent() string {
	return fmt.Sprintf("the domain, which spans (0, 0) to (%.6g, %.6g)", float64(s.NX)*s.dx, float64(s.NY)*s.dx)
}

func (s *setup) bodies(p *lbm.Problem) {
	taken := map[string]bool{}
	for i, b := range s.Bodies {
		name := s.name(&s.Bodies[i].Name, "body", taken)
		s.need(!slices.Contains(sides[:], name), "bodies[%d].name = %q is the name of an edge; choose another", i, name)
		s.need((b.Radius > 0) != (len(b.Vertices) > 0), "body %q needs either a radius or vertices", name)
		var shape lbm.Shape = lbm.Circle{At: s.point(b.X, b.Y), Radius: s.cells(b.Radius), Hollow: b.Hollow}
		if len(b.Vertices) > 0 {
			polygon := make(lbm.Polygon, len(b.Vertices))
			for j, v := range b.Vertices {
				polygon[j] = s.point(b.X+v.X, b.Y+v.Y)
			}
			shape = polygon
			s.need(r2.Norm(shape.Centre()) < math.MaxFloat64, "the vertices of body %q enclose no area; give three or more, in order round it", name)
			s.need(!b.Hollow, "body %q is a polygon, and only a circle can be hollow", name)
		}
		s.spin(s.Bodies[i])
		box, centre := shape.Bounds(), shape.Centre()
		s.need(s.domain().Contains(centre), "body %q at (%.6g, %.6g) is outside %s", name, centre.X*s.dx, centre.Y*s.dx, s.extent())
		for side, beyond := range [4]float64{-box.Min.X, box.Max.X - float64(s.NX), -box.Min.Y, box.Max.Y - float64(s.NY)} {
			kind := p.Edges[side].Kind
			s.need(beyond <= 0 || kind == lbm.Wall || kind == lbm.FreeSlip,
				"body %q reaches %.3g outside the %s edge of %s; only a wall may cut a body", name, beyond*s.dx, sides[side], s.extent())
		}
		p.Bodies = append(p.Bodies, lbm.Body{Name: name, Shape: shape})
	}
}

func (s *setup) spin(b Body) {
	s.need(b.Spin == 0 || b.Radius > 0, "body %q is a polygon, which would cross cells if it turned; only a circle can spin", b.Name)
	s.speed(fmt.Sprintf("the surface speed of body %q", b.Name), b.Spin*b.Radius)
}

func (s *setup) sensors(p *lbm.Problem) {
	taken := map[string]bool{}
	for i, at := range s.Sensors {
		sensor := lbm.Sensor{Name: s.name(&s.Sensors[i].Name, "sensor", taken), At: s.point(at.X, at.Y), Radius: s.cells(at.Radius)}
		s.need(at.Radius >= 0, "sensor %q has radius %g, want 0 or more", sensor.Name, at.Radius)
		s.need(s.domain().Contains(sensor.At), "sensor %q at (%g, %g) is outside %s", sensor.Name, at.X, at.Y, s.extent())
		p.Sensors = append(p.Sensors, sensor)
	}
}

// patches converts the patches of a level with the given origin and size of cell.
func (s *setup) patches(patches []Patch, origin lbm.Point, size float64, taken map[string]bool) (converted []lbm.Patch) {
	for i, p := range patches {
		name, low, high := s.name(&patches[i].Name, "patch", taken), s.point(p.X, p.Y), s.point(p.X+p.Width, p.Y+p.Height)
		edge := func(at, origin float64) float64 { return math.Round((at - origin) / size) }
		x, y := edge(low.X, origin.X), edge(low.Y, origin.Y)
		w, h := edge(high.X, origin.X)-x, edge(high.Y, origin.Y)-y
		s.need(w >= 1 && h >= 1, "patch %q is %g by %g, want at least one cell (%g) each way", name, p.Width, p.Height, size*s.dx)
		s.need(s.domain().Contains(low) && s.domain().Contains(high), "patch %q reaches outside %s", name, s.extent())
		s.need(size*(1<<mostLevels) > 2, "patch %q is nested too deep; the most is %d levels", name, mostLevels)
		if s.fits(fmt.Sprintf("patch %q", name), 2*w, 2*h); s.err != nil {
			return nil
		}
		converted = append(converted, lbm.Patch{
			Name: name, Rect: lattice.Rect{X: int32(x), Y: int32(y), W: int32(w), H: int32(h)},
			Patches: s.patches(p.Patches, r2.Add(origin, r2.Scale(size, lbm.Point{X: x, Y: y})), size/2, taken),
		})
	}
	return converted
}
