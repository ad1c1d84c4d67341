package notebooks

import (
	"fmt"
	"regexp"
	"testing"
	"time"
)

const saveStart = `%%
state := must.M1(toolkit.FromModes([]toolkit.Mode{{Of: toolkit.NaCl, Number: 1e10, Diameter: 100e-9, GSD: 1.6}}, toolkit.Slots(10_000)))
device := must.M1(toolkit.Open("cpu"))
must.M(must.M1(device.Upload(state, toolkit.Brownian{}, toolkit.TimeStep(60))).Save("start"))`

var took = regexp.MustCompile(`took (\S+)`)

// BenchmarkCell times a warm cell through the real kernel, from the request to the idle signal.
// Each cell reports its own computing; overhead-s is the rest, drawing and writing included.
func BenchmarkCell(b *testing.B) {
	kernel := startKernel(b, b.TempDir())
	execute(b, kernel, saveStart)
	const step = `device := must.M1(toolkit.Open("cuda", toolkit.OrCPU))
defer device.Close()
sim := must.M1(device.Resume(must.M1(toolkit.Load("start"))))
start := time.Now()
must.M(sim.Run(context.Background(), 600))
fmt.Println("took", time.Since(start))
run := must.M1(sim.Download())
`
	for _, c := range []struct{ name, code string }{
		{"bare", `fmt.Println("took 0s")`},
		{"load-step-plot", step + `plots.Show(plots.SizeDistribution(run.Particles()))`},
		{"load-step-parquet", step + `must.M(arrowio.Write("particles.parquet", run.Particles()))`},
		{"load-step-plot-parquet", step + `plots.Show(plots.SizeDistribution(run.Particles()))
must.M(arrowio.Write("particles.parquet", run.Particles()))`},
	} {
		b.Run(c.name, func(b *testing.B) {
			// Every run is an edit, since Go would otherwise reuse the last program.
			run := func() time.Duration {
				out := execute(b, kernel, fmt.Sprintf("%%%%\nfmt.Println(%d)\n%s", time.Now().UnixNano(), c.code))
				computing, err := time.ParseDuration(took.FindStringSubmatch(out)[1])
				if err != nil {
					b.Fatal(err)
				}
				return computing
			}
			run()
			var computing time.Duration
			for b.Loop() {
				computing += run()
			}
			b.ReportMetric((b.Elapsed()-computing).Seconds()/float64(b.N), "overhead-s")
		})
	}
}
