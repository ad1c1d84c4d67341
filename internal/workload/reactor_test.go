package workload

import (
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/toolkit"
)

// BenchmarkReactor is the reactors of `motes bench` on the CPU, for the profiler.
func BenchmarkReactor(b *testing.B) {
	dev := must.M1(toolkit.Open("cpu"))
	defer func() { must.M(dev.Close()) }()
	for _, r := range Reactors(false) {
		b.Run(r.Name, func(b *testing.B) {
			sim := must.M1(r.Start(dev))
			for b.Loop() {
				must.M(sim.Step(1))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*r.NX*r.NY*r.Slots), "ns/slot")
		})
	}
}
