package flow

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/janpfeifer/must"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/toolkit"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func sameFlow(t testing.TB, got, want *Simulation) {
	t.Helper()
	same(t, "the populations", populations(got), populations(want))
	same(t, "the forces", must.M1(got.Forces()), must.M1(want.Forces()))
	same(t, "the readings", must.M1(got.Readings()), must.M1(want.Readings()))
	same(t, "the averages", must.M1(got.Averages()), must.M1(want.Averages()))
}

func TestCheckpointsResumeBitForBit(t *testing.T) {
	eachDevice(t, func(t bench) {
		for _, precision := range []Precision{Float32, Float64, Float16} {
			for _, streaming := range []Streaming{TwoBuffer, InPlace} {
				for _, patches := range [][]Patch{nil, {{X: 8, Y: 8, Width: 26, Height: 24, Patches: []Patch{{X: 12, Y: 12, Width: 16, Height: 16}}}}} {
					c := channel()
					c.Precision, c.Streaming, c.Patches = precision, streaming, patches
					whole, first := t.run(c, 20), t.run(c, 20)
					must.M(errors.Join(whole.SetSpin("cylinder", 0.004), whole.Step(100)))
					must.M(errors.Join(first.SetSpin("cylinder", 0.004), first.Step(37), first.Save("part"), first.Close()))
					second := must.M1(Resume(t.device, must.M1(Load("part"))))
					must.M(second.Step(63))
					sameFlow(t, second, whole)
					must.M(second.Close())
				}
			}
		}
	})
}

func TestReconfigure(t *testing.T) {
	eachDevice(t, func(t bench) {
		sim, twin := t.run(channel(), 31), t.run(channel(), 31)
		for key, change := range map[string]func(*Config){
			"lattice": func(c *Config) { c.Lattice = "D3Q27" }, "nx": func(c *Config) { c.NX++ },
			"precision": func(c *Config) { c.Precision = Float64 }, "unshifted": func(c *Config) { c.Unshifted = true },
			"streaming": func(c *Config) { c.Streaming = InPlace }, "bodies": func(c *Config) { c.Bodies[0].X++ },
		} {
			c := sim.Config()
			c.Reynolds = 10
			change(&c)
			refused(t, sim.Reconfigure(c), key)
		}
		refused(t, sim.SetSpin("cylindre", 0.001), `"cylinder"`)
		refused(t, sim.SetSpin("cylinder", math.NaN()), "NaN")
		refused(t, sim.SetFields(func(x, _ float64) (_, _, _ float64) { return math.Sqrt(50-x) / 1e3, 0, 0 }), "(50.5, 0.5)")
		refused(t, sim.SetFields(nil), "nil", "function")
		refused(t, sim.Step(-1), "-1")
		refused(t, sim.Run(t.Context(), 0.2), "at least a step")
		must.M(errors.Join(sim.Step(9), twin.Step(9)))
		sameFlow(t, sim, twin)

		// From rest, a flow that is reconfigured equals one that began so. Others come and go meanwhile.
		c := channel()
		c.Collision, c.Reynolds, c.BlockSize, c.Smagorinsky, c.Bodies[0].Spin = MRT, 30, 64, 0.1, 0.001
		changed, born := t.run(channel(), 0), t.run(c, 50)
		must.M(errors.Join(changed.Reconfigure(c), changed.Step(20), sim.Step(3), twin.Close(), t.run(square(8), 5).Close(), changed.Step(30)))
		sameFlow(t, changed, born)
	})
}

func TestUnits(t *testing.T) {
	eachDevice(t, func(t bench) {
		c := square(4)
		c.Density, c.Precision = 1.04, Float32
		if got := column(must.M1(t.run(c, 10).Fields()), "density")[5]; got != 1.04 {
			t.Errorf("density = %.17g, want 1.04", got)
		}

		// The same channel in cells of 1 cm and steps of 2 ms, and so speeds in 5 m/s, with water in it.
		c, si := channel(), channel()
		c.Right.Pressure, c.Force.Y, c.Bodies[0].Spin = 1e-3, 1e-6, 1e-3
		si.CellSize, si.LatticeSpeed, si.Density, si.Length, si.Speed, si.Ramp = 0.01, 0.04, 1000, 0.1, 0.2, 0.3
		si.Reynolds, si.Viscosity, si.Force.Y, si.Right = 0, 1e-3, 1e-6*2500, Edge{Kind: Outlet, Absorber: 0.12, Pressure: 25}
		si.Bodies, si.Sensors = []Body{{X: 0.2, Y: 0.2, Radius: 0.05, Spin: 0.5}}, []Sensor{{X: 0.402, Y: 0.177}, {X: 0.33, Y: 0.22, Radius: 0.03}}
		a, b := t.run(c, 300), t.run(si, 0)
		must.M(b.Run(t.Context(), 0.6))
		for _, k := range []struct {
			get      func(*Simulation) (arrow.Record, error)
			name, si string
			scale    float64
		}{
			{(*Simulation).Forces, "cd", "cd", 1}, {(*Simulation).Forces, "time", "time", 1}, {(*Simulation).Forces, "step", "time_s", 0.002},
			{(*Simulation).Forces, "fy", "fy_n_m", 250}, {(*Simulation).Forces, "torque", "torque_n", 2.5},
			{(*Simulation).Readings, "pressure", "pressure_pa", 25000}, {(*Simulation).Averages, "ux", "ux_m_s", 5},
			{(*Simulation).Fields, "vorticity", "vorticity_per_s", 500}, {(*Simulation).Fields, "x", "x_m", 0.01},
			{(*Simulation).Fields, "density", "density_kg_m3", 1000},
		} {
			want, got := column(must.M1(k.get(a)), k.name), column(must.M1(k.get(b)), k.si)
			testkit.Near(t, k.si, got[len(got)-1], k.scale*want[len(want)-1], 1e-4)
		}
	})
}

func TestSensorsReadTheFieldsOfTheirStep(t *testing.T) {
	eachDevice(t, func(t bench) {
		c := channel()
		c.Precision, c.Sensors = Float64, c.Sensors[:1]
		sim := t.run(c, 100)
		must.M(errors.Join(sim.ResetAverages(), sim.Step(50)))
		ux, cell := column(must.M1(sim.Readings()), "ux"), column(must.M1(sim.Fields()), "ux")[17*c.NX+39:]
		want := 0.8*(0.3*cell[0]+0.7*cell[1]) + 0.2*(0.3*cell[c.NX]+0.7*cell[c.NX+1]) // Bilinear at (40.2, 17.7).
		testkit.Near(t, "the last reading", ux[149], want, 1e-12)
		testkit.Near(t, "the status", sim.Status().Readings["point"].UX, want, 1e-12)
		testkit.Near(t, "the average", column(must.M1(sim.Averages()), "ux")[0], stat.Mean(ux[100:], nil), 1e-12)
		c.Sensors, c.RecordEvery = nil, 40
		plain := t.run(c, 150)
		same(t, "the populations without sensors", populations(plain), populations(sim))
		if steps := column(must.M1(plain.Forces()), "step"); !slices.Equal(steps, []float64{40, 80, 120, 150}) {
			t.Errorf("recorded steps %v", steps)
		}
	})
}

func TestPolygonWallsAreInterpolated(t *testing.T) {
	// Poiseuille flow between two slabs whose faces lie off the grid. Together they hold back the whole force on the fluid.
	const low, high, push = 3.3, 28.1, 1e-5
	slab := func(from, to float64) Body { return Body{Vertices: []Vector{{0, from}, {8, from}, {8, to}, {0, to}}} }
	eachDevice(t, func(t bench) {
		sim := t.run(Config{NX: 8, NY: 32, Tau: 0.8, Force: Vector{X: push}, Bodies: []Body{slab(0, low), slab(high, 32)}}, 12000)
		_, l2 := against(sim, func(_, y float64) (_, _, _ float64) { return push * (y - low) * (high - y) / 0.2, 0, 0 }, 1)
		t.within("the error", l2, 0, 0.003)
		testkit.Near(t, "the drag", sim.Status().Forces["body1"].X+sim.Status().Forces["body2"].X, push*8*25, 1e-3)
		curl := column(must.M1(sim.Fields()), "vorticity")
		testkit.Near(t, "the vorticity beside the wall", curl[3*8], -push*(high+low-7)/0.2, 0.01)
	})
}

func TestAbsorberCalmsTheOutlet(t *testing.T) {
	eachDevice(t, func(t bench) {
		c := SchaeferTurek(100, 10)
		c.NX, c.Sensors = 140, []Sensor{{X: 138, Y: 20}}
		var sway, drag [2]float64
		for i := range 2 {
			c.Right.Absorber = 50 * float64(i)
			sim := t.run(c, 25000)
			sway[i], drag[i] = stat.StdDev(column(must.M1(sim.Readings()), "uy")[20000:], nil), must.M1(Shedding(must.M1(sim.Forces()), 80)).MeanCD
		}
		t.within("the sway that is left at the outlet", sway[1]/sway[0], 0, 1.0/3)
		t.within("the drag", drag[1], drag[0], 0.01*drag[0])
	})
}

func TestBlowUpFaultsTheSimulation(t *testing.T) {
	eachDevice(t, func(t bench) {
		c := channel()
		c.Reynolds, c.Speed, c.Collision, c.Right.Absorber = 1e5, 0.08, SRT, 0
		sim := t.run(c, 0)
		err := sim.Run(t.Context(), 1e5)
		if refused(t, err, "at step", "round (", "smagorinsky"); !errors.Is(err, ErrUnstable) {
			t.Errorf("error %v, want ErrUnstable", err)
		}
		t.faulted(sim)

		c.Collision, c.Smagorinsky = MRT, 0.15 // The remedy works.
		t.run(c, 10000)
	})
}

func TestRemediesFitTheCause(t *testing.T) {
	eachDevice(t, func(t bench) {
		c := SchaeferTurek(1e5, 10)
		err := t.run(c, 0).Step(50000)
		if refused(t, err, "1.2e-05 above 1/2", "smagorinsky"); err != nil && strings.Contains(err.Error(), "mrt") {
			t.Errorf("MRT is in use, yet: %v", err)
		}
		c = Config{NX: 400, NY: 20, CellSize: 5e-6, Speed: 0.001, LatticeSpeed: 0.05, Viscosity: 1e-6, Left: c.Left, Right: c.Right, Bottom: c.Bottom, Top: c.Top}
		refused(t, t.run(c, 0).Step(50000), "tau = 30.5 is large", "lower lattice_speed")
	})
}

func (t bench) faulted(sim *Simulation) {
	t.Helper()
	_, err := sim.Fields()
	for _, err := range []error{err, sim.Step(1), sim.Save("faulted"), sim.Run(t.Context(), 1)} {
		if !errors.Is(err, toolkit.ErrFaulted) {
			t.Errorf("error %v, want that the simulation is faulted", err)
		}
	}
	if err := sim.Close(); err != nil || sim.Status().Bytes != 0 || !errors.Is(sim.Step(1), toolkit.ErrClosed) {
		t.Errorf("closing gives %v and leaves %+v", err, sim.Status())
	}
}

func TestFailureAfterTheFineHopsPublishesNoStep(t *testing.T) {
	eachDevice(t, func(t bench) {
		c := channel()
		c.Patches = []Patch{{X: 10, Y: 10, Width: 20, Height: 20}}
		sim := t.run(c, 3)
		sim.engine.FailAfterHops()
		refused(t, sim.Step(1), "flow:")
		if step, rows := sim.Status().Step, sim.forces.Rows(); step != 3 || rows != 3 {
			t.Errorf("step %d with %d forces, want 3 of each", step, rows)
		}
		t.faulted(sim)
	})
}

func TestRunEndsWithItsContext(t *testing.T) {
	eachDevice(t, func(t bench) {
		sim := t.run(channel(), 0)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			for sim.Status().Step == 0 && ctx.Err() == nil {
			}
			cancel()
		}()
		if err := sim.Run(ctx, 1e12); !errors.Is(err, context.Canceled) {
			t.Fatalf("error %v, want the context's", err)
		}
		sameFlow(t, sim, t.run(channel(), int(sim.Status().Step)))
	})
}

func TestSheddingAndSpectrumOfKnownWaves(t *testing.T) {
	time, cd, cl := floats.Span(make([]float64, 5001), 0, 50), make([]float64, 5001), make([]float64, 5001)
	for i, x := range time {
		cd[i], cl[i] = 3+0.1*math.Cos(2*math.Pi*0.62*x), -2+0.7*math.Sin(2*math.Pi*0.31*x)
	}
	forces := table.New(table.Float64("time", "", time), table.Float64("cd", "", cd), table.Float64("cl", "", cl))
	w := must.M1(Shedding(forces, 10))
	if !floats.EqualApprox([]float64{w.Strouhal, w.MeanCD, w.PeakCD, w.MeanCL, w.PeakCL, w.AmplitudeCL}, []float64{0.31, 3, 3.1, -2, -1.3, 0.7}, 1e-4) {
		t.Errorf("wake %+v", w)
	}
	spectrum := must.M1(Spectrum(forces, "cl", 10))
	peak := floats.MaxIdx(column(spectrum, "amplitude"))
	testkit.Near(t, "the peak's frequency", column(spectrum, "strouhal")[peak], 0.31, 0.02)
	testkit.Near(t, "the peak's amplitude", column(spectrum, "amplitude")[peak], 0.7, 0.02)
	_, err := Shedding(forces, 48)
	refused(t, err, "no whole period")
	time[3000] = time[2999]
	_, err = Spectrum(forces, "cl", 10)
	refused(t, err, "tables.Where")
}

func TestVTKHoldsEachFluidLeaf(t *testing.T) {
	eachDevice(t, func(t bench) {
		c, path := refinedSquare(16), filepath.Join(t.TempDir(), "flow.vtu")
		c.Velocity = Vector{0.0625, -0.03125}
		flow := must.M1(t.run(c, 0).Download())
		refused(t, flow.WriteVTK(path+".vtk"), ".vtu")
		must.M(flow.WriteVTK(path))
		head, data, _ := bytes.Cut(must.M1(os.ReadFile(path)), []byte("<AppendedData encoding=\"raw\">\n_"))
		var file struct {
			Arrays []struct {
				Name   string `xml:",attr"`
				Offset int    `xml:"offset,attr"`
			} `xml:"UnstructuredGrid>Piece>CellData>DataArray"`
		}
		must.M(xml.Unmarshal(append(head, "</VTKFile>"...), &file))
		var block struct {
			Bytes uint64
			First [3]float64
		}
		must.M1(binary.Decode(data[file.Arrays[2].Offset:], binary.LittleEndian, &block))
		if file.Arrays[2].Name != "velocity" || block.Bytes != 24*(192+256) || !floats.EqualApprox(block.First[:], []float64{0.0625, -0.03125, 0}, 1e-15) {
			t.Errorf("arrays %v, and in the third %v", file.Arrays, block)
		}
	})
}

func TestDefaultTimeStepSuitsViscousFlows(t *testing.T) {
	eachDevice(t, func(t bench) {
		// Water in a channel 50 µm high, with a pressure gradient of 12 μ U / H².
		const dx, height, length = 5e-6, 5e-5, 1e-3
		wall := Edge{Kind: Wall}
		c := Config{NX: 200, NY: 10, CellSize: dx, Density: 1000, Viscosity: 1e-6, Right: Edge{Kind: Outlet}, Bottom: wall, Top: wall}
		for _, c.Speed = range []float64{0.001, 0.01, 0.1} {
			drop := 12e-3 * c.Speed / (height * height) * length
			for _, c.Left = range []Edge{{Kind: Inlet, Profile: Parabolic}, {Kind: Outlet, Pressure: drop}} {
				sim := t.run(c, 20000)
				at := must.M1(must.M1(sim.Download()).Sample([]float64{length / 4, length / 2, dx}, []float64{0.45 * height}))
				p := column(at, "pressure_pa")
				testkit.Near(t, "the pressure drop", p[0]-p[1], drop/4, 0.02)
				testkit.Near(t, "the speed", column(at, "ux_m_s")[1], 6*0.45*0.55*c.Speed, 0.02)
				t.within("the density", column(at, "density_kg_m3")[2], 1000, 52)
				t.within("tau", sim.Status().Tau, 0.75, 0.25+1e-12)
			}
		}

		// A centimetre of water stands under gravity.
		tank := Config{NX: 2, NY: 10, CellSize: 1e-3, Speed: 0.01, Viscosity: 1e-4, Force: Vector{Y: -9.81}, Bottom: wall, Top: wall}
		rho := column(must.M1(t.run(tank, 20000).Fields()), "density_kg_m3")
		t.within("the range of densities", slices.Max(rho)-slices.Min(rho), 0, 0.05)

		c.Speed, c.Left = 0.001, Edge{Kind: Inlet}
		sim := t.run(c, 1)
		c.Viscosity /= 2
		must.M(errors.Join(sim.Reconfigure(c), sim.Save("thinner")))
		for _, status := range []Status{sim.Status(), must.M1(Load("thinner")).Status()} {
			testkit.Near(t, "the time step", status.TimeStep, dx*dx/6e-6, 1e-12)
			testkit.Near(t, "tau", status.Tau, 0.75, 1e-12)
		}
		c.Viscosity, c.Tau = 0, 2
		testkit.Near(t, "the lattice speed with tau given", t.run(c, 0).Config().LatticeSpeed, 0.05, 0)
	})
}

func TestTheDefaultCollisionIsChosenAgain(t *testing.T) {
	eachDevice(t, func(t bench) {
		for _, k := range [][2]Collision{{"", MRT}, {TRT, TRT}} {
			c := channel()
			c.Collision = k[0]
			sim := t.run(c, 10)
			must.M(errors.Join(sim.SetSpin("cylinder", 0.04), sim.Save("slow"))) // From the start, this spin would select MRT.
			resumed := must.M1(Resume(t.device, must.M1(Load("slow"))))
			must.M(errors.Join(sim.Step(5), resumed.Step(5)))
			sameFlow(t, resumed, sim)
			for _, s := range []*Simulation{sim, resumed} {
				c = s.Config()
				c.Reynolds, c.Bodies[0].Spin = 150, 0
				if must.M(s.Reconfigure(c)); s.Status().Collision != k[1] {
					t.Errorf("collision %q became %s at a cell's Reynolds number of 22, want %s", k[0], s.Status().Collision, k[1])
				}
			}
			must.M(resumed.Close())
		}
		must.M(t.run(Config{NX: 4, NY: 4, Tau: 0.8}, 0).Save("bare"))
		if got := must.M1(Load("bare")).Config().Collision; got != "" {
			t.Errorf("without bodies or sensors, the collision is saved as %q", got)
		}
		c := channel()
		c.Rates.Flux = 1.8
		if got := t.run(c, 0).Status().Collision; got != MRT {
			t.Errorf("rates select %s", got)
		}
	})
}

func TestPointsReadALinearFieldExactly(t *testing.T) {
	eachDevice(t, func(t bench) {
		wall, disc := Edge{Kind: Wall}, Body{X: 25.2, Y: 25.4, Radius: 3}
		c := Config{NX: 32, NY: 32, Tau: 0.8, Precision: Float64, Left: wall, Right: wall, Bottom: wall, Top: wall}
		c.Patches, c.Bodies = []Patch{{X: 8, Y: 8, Width: 10, Height: 10}}, []Body{disc}
		sim := t.run(c, 0)
		must.M(sim.SetFields(func(x, y float64) (_, _, _ float64) { return 1e-3*y + 4e-4*x, 0, 0 }))
		var x, y []float64
		for i := range 161 * 161 {
			if px, py := float64(i%161)/5, float64(i/161)/5; math.Hypot(px-disc.X, py-disc.Y) > disc.Radius-1e-9 {
				x, y = append(x, px), append(y, py)
			}
		}
		for i, ux := range column(must.M1(must.M1(sim.Download()).Sample(x, y)), "ux") {
			if want := 1e-3*y[i] + 4e-4*x[i]; !(math.Abs(ux-want) < 1e-12) {
				t.Fatalf("ux(%g, %g) = %g, want %g", x[i], y[i], ux, want)
			}
		}

		// Sensors in Couette flow, on the walls and either side of a patch's edge.
		c.Left, c.Right, c.Top, c.Bodies = Edge{}, Edge{}, Edge{Kind: MovingWall, Speed: 0.032}, nil
		for _, y := range []float64{0, 0.25, 7.99, 8, 32} {
			c.Sensors = append(c.Sensors, Sensor{X: 13, Y: y})
		}
		sim = t.run(c, 15000)
		for _, s := range sim.Config().Sensors {
			t.within(s.Name, sim.Status().Readings[s.Name].UX, 1e-3*s.Y, 1e-5)
		}
	})
}

func TestTablesEndWithTheLatestStep(t *testing.T) {
	eachDevice(t, func(t bench) {
		c := channel()
		c.RecordEvery = 20
		sim := t.run(c, 7)
		ends := func(want ...float64) {
			t.Helper()
			saved, status := must.M1(sim.Download()), sim.Status()
			forces, readings := must.M1(saved.Forces()), must.M1(saved.Readings())
			if steps := column(forces, "step"); !slices.Equal(steps, want) || int(readings.NumRows()) != 2*len(want) {
				t.Fatalf("steps %v and %d readings, want %v and two for each", steps, readings.NumRows(), want)
			}
			testkit.Near(t, "the last drag", column(forces, "cd")[len(want)-1], status.Forces["cylinder"].CD, 0)
			testkit.Near(t, "the last reading", column(readings, "ux")[2*len(want)-1], status.Readings["disc"].UX, 0)
		}
		ends(7)
		must.M(sim.Step(83))
		ends(20, 40, 60, 80, 90)
		sameFlow(t, sim, t.run(c, 90))
		must.M1(Spectrum(must.M1(sim.Forces()), "cd", 0))
		must.M(sim.Step(10))
		c.RecordEvery = 30
		must.M(sim.Reconfigure(c))
		ends(20, 40, 60, 80, 100)
	})
}
