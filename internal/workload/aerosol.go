package workload

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/plots"
	"github.com/motes/motes/toolkit"
)

// Shape is the size and kind of an aerosol.
type Shape struct {
	Boxes, Slots, Species int
	// Kind is "urban" (PartMC's plume), "narrow", "stiff" (3 nm with 150 nm),
	// "sparse" (urban, in one slot of twenty), "haze" (wet) or "fractal".
	Kind string
}

// State builds the aerosol. With several species, all are semivolatile and supersaturated.
func (s Shape) State() (*toolkit.State, error) {
	of := toolkit.Mixture{}
	options := []toolkit.Option{toolkit.Boxes(s.Boxes), toolkit.Slots(s.Slots), toolkit.Temperature(290), toolkit.Pressure(1e5)}
	for i := range s.Species {
		species := toolkit.Species{
			Name: fmt.Sprint("s", i), Density: 1800, MolarMass: 0.15 + 0.01*float64(i), Kappa: 0.3,
			Diffusivity: 7e-6, VapourPressure: 1e-7, LatentHeat: 5e5, SurfaceTension: 0.04,
		}
		if s.Kind == "haze" && i == s.Species-1 {
			options = append(options, toolkit.Humidity(toolkit.Water, 0.9))
			break
		}
		of[species], options = 1, append(options, toolkit.Saturation(species, 10))
	}
	modes := []toolkit.Mode{
		{Number: 3.2e9, Diameter: 2e-8, GSD: math.Pow(10, 0.161), Of: of}, {Number: 2.9e9, Diameter: 1.16e-7, GSD: math.Pow(10, 0.217), Charge: 1, Of: of},
	}
	switch s.Kind {
	case "narrow":
		modes = []toolkit.Mode{{Number: 6e9, Diameter: 1e-7, GSD: 1.1, Of: of}}
	case "stiff":
		modes = []toolkit.Mode{{Number: 1e11, Diameter: 3e-9, GSD: 1.3, Of: of}, {Number: 5e9, Diameter: 1.5e-7, GSD: 1.6, Of: of}}
	case "sparse":
		options = append(options, toolkit.Slots(s.Slots/20+2), toolkit.Spare(s.Slots-s.Slots/20-2))
	case "fractal":
		options = append(options, toolkit.Agglomerates(toolkit.Fractal{Dimension: 2.3, PrimaryRadius: 1e-8}))
	}
	return toolkit.FromModes(modes, options...)
}

// Aerosol is some work on an aerosol, to time.
type Aerosol struct {
	Name string
	Shape
	Settings []toolkit.Setting
	// Do is the work, if it is not a step. Its files go in the folder.
	Do func(j *Job) error
}

// Job is what an [Aerosol] works with.
type Job struct {
	Device *toolkit.Device
	State  *toolkit.State
	Sim    *toolkit.Simulation
	Folder string
}

var (
	minute   = toolkit.TimeStep(60)
	second   = toolkit.TimeStep(1)
	explicit = toolkit.Condensation{Integrator: "explicit"}
	walls    = toolkit.WallLoss{Length: 0.739, Width: 0.739, Height: 1.663, EddyCoefficient: 0.5}
	flush    = toolkit.Dilution{Rate: 2e-5}
	// warming makes every step work out its loss rates afresh.
	warming   = toolkit.Forcing{Series: map[string][]float64{"time_s": {0, 1e6}, "temperature_k": {290, 300}}}
	nucleate  = toolkit.Nucleation{Precursor: "s0", Activation: 1e-7, Molecules: map[string]float64{"s0": 1000}}
	brownian  = []toolkit.Setting{toolkit.Brownian{}, minute}
	wholeStep = []toolkit.Setting{explicit, toolkit.Brownian{}, flush, walls, nucleate, second}
)

func step(name string, shape Shape, settings ...toolkit.Setting) Aerosol {
	return Aerosol{Name: name, Shape: shape, Settings: settings}
}

// Aerosols returns the work to time, at sizes that suit a GPU or a CPU.
func Aerosols(gpu bool) (all []Aerosol) {
	n := 1 << 18
	if gpu {
		n = 1 << 24
	}
	for _, s := range [][2]int{{n / 1024, 1024}, {1, n}, {1, 1024}} {
		one, three := Shape{s[0], s[1], 1, "urban"}, Shape{s[0], s[1], 3, "urban"}
		all = append(all,
			step("brownian", one, brownian...), step("additive", one, toolkit.AdditiveKernel{Coefficient: 1500}, second),
			step("dilution", one, flush), step("wall-loss", one, walls),
			step("wall-loss-warming", one, walls, warming), step("chamber", one, toolkit.Brownian{}, walls, flush, minute),
			step("explicit-condensation", three, explicit, second), step("condensation", three, toolkit.Condensation{}, second),
			step("nucleation", three, nucleate, second), step("five-processes", three, wholeStep...),
			step("totals", three, toolkit.Record{Every: 10}))
	}
	return slices.Concat(all, variants(n/4), shapes(n), transfers(n, gpu))
}

// variants are the other processes, and other aerosols.
func variants(n int) (all []Aerosol) {
	base := Shape{n / 1000, 1000, 3, "urban"}
	mechanisms := []toolkit.Setting{toolkit.Brownian{}, toolkit.Charged{}, toolkit.Sedimentation{}, toolkit.Shear{Dissipation: 0.01}}
	for mask := 1; mask < 16; mask++ {
		name, settings := "coagulation-", []toolkit.Setting{minute}
		for bit, m := range mechanisms {
			if mask>>bit&1 == 1 {
				name, settings = name+"bcst"[bit:bit+1], append(settings, m)
			}
		}
		all = append(all, step(name, base, settings...))
	}
	var ring []toolkit.Edge
	for b := range int64(base.Boxes) {
		ring = append(ring, toolkit.Edge{From: b, To: (b + 1) % int64(base.Boxes), Rate: 1e-3})
	}
	all = append(all,
		step("wall-loss-charged-sphere", base, toolkit.WallLoss{Radius: 1, EddyCoefficient: 0.1, Field: 1000}, warming),
		step("wall-loss-sampled", base, toolkit.WallLoss{Radius: 1, EddyCoefficient: 0.1, Sample: true}),
		step("layer-loss", base, toolkit.LayerLoss{Volume: 0.2, WallArea: 2, FloorArea: 0.25, Thickness: 0.06, Exponent: 0.26}, warming),
		step("measured-loss", base, toolkit.MeasuredLoss{Diameters: toolkit.LogBins(1e-8, 1e-6, 19), Rates: slices.Repeat([]float64{1e-5}, 20)}, warming),
		step("emission", base, toolkit.Emission{Species: "s0", Rate: 1e5, Diameter: 5e-8, GSD: 1.5}),
		step("gas-transport", base, toolkit.GasTransport{Edges: ring}), step("particle-transport", base, toolkit.ParticleTransport{Edges: ring}),
		step("distribution", base, toolkit.Record{Every: 10, Bins: toolkit.LogBins(1e-9, 1e-5, 40)}),
		step("ccn", base, toolkit.Record{Every: 10, Supersaturations: []float64{1e-3, 3e-3, 1e-2}}),
		Aerosol{Name: "brownian-direct", Shape: base, Do: func(j *Job) error { return j.Sim.Apply(60, toolkit.Brownian{}) }})
	for _, kind := range []string{"narrow", "stiff", "sparse", "fractal"} {
		all = append(all, step("brownian", Shape{base.Boxes, base.Slots, 1, kind}, brownian...))
	}
	haze := Shape{base.Boxes, base.Slots, 3, "haze"}
	all = append(all, step("condensation", haze, toolkit.Condensation{}, second), step("ascent", haze, toolkit.Condensation{Updraft: 1}, second))
	for _, species := range []int{1, 7, 20} {
		shape := Shape{base.Boxes, base.Slots, species, "urban"}
		all = append(all, step("condensation", shape, toolkit.Condensation{}, second), step("five-processes", shape, wholeStep...))
	}
	return all
}

// shapes are the whole step, from a few slots to six times n.
func shapes(n int) (all []Aerosol) {
	for _, s := range [][2]int{
		{1, 16}, {1, 100_000}, {1, n / 16}, {n / 16384, 1024}, {n / 168, 16}, {n / 168, 43}, {n / 500, 129}, {n / 1000, 300},
		{n / 10000, 5000}, {n / 40000, 12345}, {37, n / 150}, {3, n / 10}, {1, 6*n/10 - 1}, {1, 6*n - 1},
	} {
		coarse := toolkit.Resampling{Tolerance: 1} // Sixteen slots cannot resolve two modes and new particles.
		all = append(all, step("five-processes", Shape{s[0], s[1], 3, "urban"}, append(slices.Clip(wholeStep), coarse)...))
	}
	return append(all, step("distribution", Shape{n / 168, 16, 3, "urban"}, toolkit.Record{Every: 10, Bins: toolkit.LogBins(1e-9, 1e-5, 10)}))
}

func transfers(n int, gpu bool) []Aerosol {
	large, small := Shape{1, 4 * n, 3, "urban"}, Shape{1, 1 << 20, 3, "urban"}
	if gpu {
		large.Slots = 25_000_000 // 1 GB
	}
	return []Aerosol{
		{Name: "upload", Shape: large, Do: func(j *Job) error {
			sim, err := j.Device.Upload(j.State)
			if err != nil {
				return err
			}
			return sim.Close()
		}},
		{Name: "download", Shape: large, Do: func(j *Job) error { _, err := j.Sim.Download(); return err }},
		{Name: "save", Shape: small, Do: func(j *Job) error { return j.Sim.Save("bench") }},
		{Name: "load", Shape: small, Do: func(j *Job) error {
			if _, err := toolkit.Load("bench"); err != nil { // The first call, which is not timed.
				return j.Sim.Save("bench")
			}
			return nil
		}},
		{Name: "parquet", Shape: small, Do: func(j *Job) error {
			return arrowio.Write(filepath.Join(j.Folder, "bench.parquet"), j.State.Particles())
		}},
		{Name: "plot", Shape: small, Do: func(j *Job) error {
			return plots.SizeDistribution(j.State.Particles()).Save(filepath.Join(j.Folder, "bench.svg"))
		}},
	}
}

// Time returns the seconds that the work takes, as the median of three runs of about
// the given time after a warm-up, and the device memory it holds. A run is 100 steps at most,
// so that the aerosol stays what it was.
func (a Aerosol) Time(j Job, about time.Duration) (seconds float64, bytes int64, err error) {
	if j.Sim, err = j.Device.Upload(j.State, a.Settings...); err != nil {
		return 0, 0, err
	}
	defer func() { err = errors.Join(err, j.Sim.Close()) }()
	times := make([]float64, 5)
	for i, repeats := 0, 1; i < len(times) && err == nil; i++ {
		if a.Do != nil {
			runtime.GC() // The last run's garbage is not this one's work.
		}
		start := time.Now()
		if a.Do != nil {
			err = a.Do(&j)
		} else {
			err = cmp.Or(j.Sim.Step(repeats), j.Sim.Sync())
		}
		if times[i] = time.Since(start).Seconds() / float64(repeats); i == 1 && a.Do == nil {
			repeats = min(max(int(about.Seconds()/times[i]), 1), 100)
		}
	}
	slices.Sort(times[2:])
	return times[3], j.Sim.Memory(), err
}
