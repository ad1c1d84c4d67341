package main

import (
	"math"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

func init() { jobs["flow"] = job(shearWave) }

type waveSpec struct {
	Size, Steps            int
	Tau, Speed, Wavelength float64
}

// shearWave lets a wave decay on a periodic square. The answer is its final amplitude.
func shearWave(dev *toolkit.Device, spec waveSpec) (timing, error) {
	sim, err := flow.New(dev, flow.Config{NX: spec.Size, NY: spec.Size, Tau: spec.Tau, Collision: flow.SRT})
	if err != nil {
		return timing{}, err
	}
	shape := func(y float64) float64 { return math.Sin(2 * math.Pi * y / spec.Wavelength) }
	return fastest(func() (t timing, err error) {
		if err = sim.SetFields(func(_, y float64) (ux, uy, p float64) { return spec.Speed * shape(y), 0, 0 }); err != nil {
			return t, err
		}
		if t.Seconds, err = timed(func() error { return sim.Step(spec.Steps) }); err != nil {
			return t, err
		}
		fields, err := sim.Fields()
		if err != nil {
			return t, err
		}
		ux, err := table.Floats(fields, "ux")
		t.Answer = []float64{0}
		for i, u := range ux {
			t.Answer[0] += 2 * u * shape(float64(i/spec.Size)+0.5) / float64(len(ux))
		}
		return t, err
	})
}
