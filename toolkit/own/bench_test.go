package own_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/internal/workload"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/own"
)

func ours(a, b formulas.Particle, box own.Box) float64 { return formulas.BrownianKernel(a, b, box.Air) }

// BenchmarkBrownian times coagulation with the built-in kernel and with a user's.
func BenchmarkBrownian(b *testing.B) {
	for _, name := range testkit.Devices(b) {
		dev, n := open(b, name), 1<<24
		if name == "cpu" {
			n = 1 << 18
		}
		for _, shape := range []workload.Shape{
			{Boxes: n / 1024, Slots: 1024, Species: 1, Kind: "urban"}, {Boxes: 1, Slots: n, Species: 1, Kind: "urban"},
			{Boxes: n / 8192, Slots: 1024, Species: 1, Kind: "stiff"},
		} {
			state := must.M1(shape.State())
			for i, p := range []toolkit.Process{
				toolkit.Brownian{}, own.Coagulation(fuchs, own.Bound(1)), own.Coagulation(ours, own.Bound(1)), own.Coagulation(fuchs),
			} {
				b.Run(fmt.Sprintf("%s/%s-%dx%d/%s", name, shape.Kind, shape.Boxes, shape.Slots, []string{"built-in", "textbook", "formulas", "unbounded"}[i]), func(b *testing.B) {
					for b.Loop() {
						b.ReportMetric(stepTime(dev, state, p).Seconds()*1e6, "µs/step")
					}
				})
			}
		}
	}
}

// stepTime returns the mean of the same twenty steps for every kernel: later ones, with fewer particles, are cheaper.
func stepTime(dev *toolkit.Device, state *toolkit.State, p toolkit.Process) time.Duration {
	sim := must.M1(dev.Upload(state, p, toolkit.TimeStep(60)))
	defer func() { must.M(sim.Close()) }()
	must.M(cmp.Or(sim.Step(2), sim.Sync()))
	start := time.Now()
	must.M(cmp.Or(sim.Step(20), sim.Sync()))
	return time.Since(start) / 20
}

// BenchmarkFirstStep times a process from its making to the end of its first step. Run it with -benchtime 1x,
// twice: with $MOTES_CACHE and the driver's $CUDA_CACHE_PATH empty, and again with what that leaves in them.
func BenchmarkFirstStep(b *testing.B) {
	for _, name := range testkit.Devices(b) {
		dev, state := open(b, name), smoke(toolkit.Spare(4), toolkit.Vapour(oil, 1e-9))
		run(b, dev, state, 1) // Loads the kernels that every simulation uses.
		for _, c := range []struct {
			name string
			make func() settings
		}{
			{"coagulation", func() settings { return settings{own.Coagulation(fuchs, own.Bound(1))} }},
			{"coagulation-built-in", func() settings { return settings{toolkit.Brownian{}} }},
			{"coagulation-unbounded", func() settings { return settings{own.Coagulation(fuchs)} }},
			{"loss", func() settings { return settings{own.Loss(badLoss)} }},
			{"nucleation", func() settings { return settings{own.Nucleation(ternary, toolkit.Nucleation{Precursor: "oil"})} }},
			{"update", func() settings { return settings{own.Update(setFirst, toolkit.StageGas)} }},
			{"vapour-pressure", func() settings {
				return settings{own.VapourPressure("oil", formulas.IceVapourPressure), toolkit.Condensation{}}
			}},
			{"vapour-pressure-built-in", func() settings { return settings{toolkit.Condensation{}} }},
		} {
			b.Run(name+"/"+c.name, func(b *testing.B) {
				for b.Loop() {
					sim := must.M1(dev.Upload(state, c.make()...))
					must.M(cmp.Or(sim.Step(1), sim.Sync(), sim.Close()))
				}
			})
		}
	}
}
