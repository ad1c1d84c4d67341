package ensemble_test

import (
	"context"
	"fmt"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/ensemble"
)

func flushed() ensemble.Scenario {
	return ensemble.Scenario{
		Duration: 1000,
		Start:    ensemble.Start{Species: []toolkit.Species{toolkit.NaCl}, Modes: []ensemble.Mode{{Number: 1e9, Diameter: 100e-9}}, Slots: 10},
		Aerosol:  toolkit.Config{Processes: toolkit.Processes{toolkit.Dilution{Rate: 1e-4}}},
	}
}

func ExampleRun() {
	s := flushed()
	s.Sweep.Grid = ensemble.Values{"rate": {1e-4, 1e-3}}
	members := must.M1(ensemble.Run(context.Background(), s))
	fmt.Printf("%.3g\n", must.M1(tables.Floats(must.M1(tables.Where(members, "time_s", 1000)), "number_m3")))
	// Output: [9.05e+08 3.68e+08]
}

func ExampleFit() {
	counts := must.M1(tables.New(tables.Col("time_s", []float64{600, 1200, 1800, 2400}), tables.Col("number_m3", []float64{7.4e8, 5.5e8, 4.1e8, 3.0e8})))
	fit := must.M1(ensemble.Fit(context.Background(), flushed(), ensemble.Totals(counts), []ensemble.Range{{Name: "rate", Low: 1e-6, High: 1e-2, Log: true}}))
	fmt.Printf("%.1e\n", must.M1(tables.Floats(fit.Parameters, "value")))
	// Output: [5.0e-04]
}
