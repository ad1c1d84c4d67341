package workload

import (
	"fmt"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

// BenchmarkFlow is the flows of `motes bench` on the CPU, for the profiler.
func BenchmarkFlow(b *testing.B) {
	dev := must.M1(toolkit.Open("cpu"))
	defer func() { must.M(dev.Close()) }()
	for _, f := range Flows(false) {
		b.Run(fmt.Sprintf("%s_%dx%d", f.Name, f.Config.NX, f.Config.NY), func(b *testing.B) {
			const steps = 1000
			sim := must.M1(flow.New(dev, f.Config))
			defer func() { must.M(sim.Close()) }()
			for b.Loop() {
				must.M(sim.Step(steps))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/step")
		})
	}
}
