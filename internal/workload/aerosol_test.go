package workload

import (
	"errors"
	"fmt"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/toolkit"
)

// BenchmarkStep is the steps of `motes bench` on the CPU, for the profiler.
func BenchmarkStep(b *testing.B) {
	dev := must.M1(toolkit.Open("cpu"))
	defer func() { must.M(dev.Close()) }()
	for _, a := range Aerosols(false) {
		if a.Do != nil {
			continue
		}
		b.Run(fmt.Sprintf("%s_%dx%d_%s_%d", a.Name, a.Boxes, a.Slots, a.Kind, a.Species), func(b *testing.B) {
			sim := must.M1(dev.Upload(must.M1(a.State()), a.Settings...))
			for b.Loop() {
				must.M(sim.Step(1))
			}
			must.M(errors.Join(sim.Sync(), sim.Close()))
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*a.Boxes*a.Slots), "ns/slot")
		})
	}
}
