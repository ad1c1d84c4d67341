package flow_test

import (
	"fmt"

	"github.com/janpfeifer/must"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

// The drag on a cylinder in a channel at a Reynolds number of 20. On a fine grid it is 5.58.
func Example() {
	cpu := must.M1(toolkit.Open("cpu"))
	defer func() { must.M(cpu.Close()) }()
	sim := must.M1(flow.New(cpu, flow.SchaeferTurek(20, 10)))
	must.M(sim.Step(20_000))
	fmt.Printf("%.1f\n", sim.Status().Forces["cylinder"].CD)
	// Output: 5.6
}

// A controller spins a cylinder until its lift is -1.
func ExampleSimulation_SetSpin() {
	cpu := must.M1(toolkit.Open("cpu"))
	defer func() { must.M(cpu.Close()) }()
	sim := must.M1(flow.New(cpu, flow.SchaeferTurek(20, 10)))
	must.M(sim.Step(5000))
	spin := 0.0
	for range 100 {
		spin += 2e-4 * (sim.Status().Forces["cylinder"].CL + 1)
		must.M(sim.SetSpin("cylinder", spin))
		must.M(sim.Step(100))
	}
	fmt.Printf("%.2f\n", sim.Status().Forces["cylinder"].CL)
	// Output: -1.00
}

func ExampleParseConfig() {
	_, err := flow.ParseConfig([]byte(`{"nx": 64, "ny": 64, "tau": 0.8, "collision": "bgk"}`))
	fmt.Println(err)
	// Output: flow: collision = "bgk", want one of trt, srt, mrt
}
