// Package workload holds the problems that `motes bench` times.
package workload

import (
	"time"

	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

// Flow is a named flow to time.
type Flow struct {
	Name   string
	Config flow.Config
}

// Flows returns the flows to time, at sizes that suit a GPU or a CPU.
func Flows(gpu bool) []Flow {
	n := 2048
	if gpu {
		n = 8192
	}
	periodic := func(nx, ny int) flow.Config {
		return flow.Config{NX: nx, NY: ny, Tau: 0.8, Collision: flow.SRT, Equilibrium: flow.Standard, Velocity: flow.Vector{X: 0.03, Y: 0.01}}
	}
	vary := func(c flow.Config, change func(*flow.Config)) flow.Config {
		change(&c)
		return c
	}
	square, side := periodic(n, n), float64(n)
	channel := flow.SchaeferTurek(100, n/20)
	channel.NX, channel.NY, channel.Velocity = 2*n, n/2, flow.Vector{X: 0.01}
	patched := func(cells int) flow.Config { // That many across the cylinder, in a patch only.
		c := flow.SchaeferTurek(100, cells/2)
		c.Patches = []flow.Patch{{X: 1.2 * c.Length, Y: 1.1 * c.Length, Width: 2.6 * c.Length, Height: 1.8 * c.Length}}
		return c
	}
	return []Flow{
		{"periodic", square},
		{"one-step", vary(square, func(c *flow.Config) { c.OneStep = true })},
		{"odd-size", periodic(n*7001/8192, n*5003/8192)},
		{"quarter-size", periodic(n/4, n/4)},
		{"eighth-size", periodic(n/8, n/8)},
		{"channel", channel},
		{"schaefer-turek", flow.SchaeferTurek(100, 40)},
		{"schaefer-turek-patched", patched(40)},
		{"schaefer-turek", flow.SchaeferTurek(100, 80)},
		{"schaefer-turek-patched", patched(80)},
		{"mrt", vary(square, func(c *flow.Config) { c.Collision = flow.MRT })},
		{"smagorinsky", vary(square, func(c *flow.Config) { c.Smagorinsky = 0.15 })},
		{"force", vary(square, func(c *flow.Config) { c.Force.X = 1e-7 })},
		{"float64", vary(square, func(c *flow.Config) { c.Precision = flow.Float64 })},
		{"float16", vary(square, func(c *flow.Config) { c.Precision = flow.Float16 })},
		{"in-place", vary(square, func(c *flow.Config) { c.Streaming = flow.InPlace })},
		{"in-place-float16", vary(square, func(c *flow.Config) { c.Streaming, c.Precision = flow.InPlace, flow.Float16 })},
		{"many-bodies", vary(square, func(c *flow.Config) { // 40 cells across and 256 apart.
			for i := range n * n >> 16 {
				c.Bodies = append(c.Bodies, flow.Body{X: float64(i%(n>>8)*256 + 128), Y: float64(i/(n>>8)*256 + 128), Radius: 20})
			}
		})},
		{"refined", vary(periodic(n/2, n/2), func(c *flow.Config) {
			c.Patches = []flow.Patch{{X: side / 8, Y: side / 8, Width: side / 4, Height: side / 4}}
		})},
	}
}

// Time runs a flow for about the given time, after a warm-up. It returns the
// seconds that a step takes, recording included, and the simulation's status.
func (f Flow) Time(d *toolkit.Device, about time.Duration) (seconds float64, status flow.Status, err error) {
	sim, err := flow.New(d, f.Config)
	if err != nil {
		return 0, status, err
	}
	defer func() { _ = sim.Close() }()
	steps := 20
	for range 3 {
		start := time.Now()
		if err := sim.Step(steps); err != nil {
			return 0, status, err
		}
		seconds = time.Since(start).Seconds() / float64(steps)
		steps = max(int(about.Seconds()/seconds)/20, 1) * 20
	}
	return seconds, sim.Status(), nil
}
