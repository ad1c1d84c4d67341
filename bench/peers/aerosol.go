package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/apache/arrow/go/v17/arrow"
	"gonum.org/v1/gonum/stat"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

func init() {
	jobs["modes"] = job(runModes)
	jobs["tables"] = job(stepTables)
}

type modesSpec struct {
	Modes                                   []toolkit.Mode
	Density, Temperature, Pressure, Seconds float64
	Slots                                   int
	Config                                  toolkit.Config
}

// runModes times one run from lognormal modes. Its answer is the number at each record.
func runModes(dev *toolkit.Device, spec modesSpec) (t timing, err error) {
	for i := range spec.Modes {
		spec.Modes[i].Of = toolkit.Species{Name: "A", Density: spec.Density, MolarMass: 0.1}
	}
	state, err := toolkit.FromModes(spec.Modes, toolkit.Slots(spec.Slots), toolkit.Temperature(spec.Temperature), toolkit.Pressure(spec.Pressure))
	if err != nil {
		return t, err
	}
	sim, err := dev.Upload(state, spec.Config)
	if err != nil {
		return t, err
	}
	defer func() { err = errors.Join(err, sim.Close()) }()
	if t.Seconds, err = timed(func() error { return sim.Run(context.Background(), spec.Seconds) }); err != nil {
		return t, err
	}
	t.Answer, err = total(sim.Results, "number_m3")
	return t, err
}

type tablesSpec struct {
	Folder string // of a state's four tables
	Steps  int
	Config toolkit.Config
}

// stepTables times some steps after a first. Its answer is the boxes' mean number and mass.
func stepTables(dev *toolkit.Device, spec tablesSpec) (t timing, err error) {
	var read [4]arrow.Record
	for i, name := range []string{"particles", "species", "gas", "environment"} {
		if read[i], err = arrowio.Read(filepath.Join(spec.Folder, name+".arrow")); err != nil {
			return t, err
		}
	}
	state, err := toolkit.FromTables(read[0], read[1], read[2], read[3])
	if err != nil {
		return t, err
	}
	return fastest(func() (timing, error) { return step(dev, state, spec) })
}

func step(dev *toolkit.Device, state *toolkit.State, spec tablesSpec) (t timing, err error) {
	sim, err := dev.Upload(state, spec.Config)
	if err != nil {
		return t, err
	}
	defer func() { err = errors.Join(err, sim.Close()) }()
	if err := errors.Join(sim.Step(1), sim.Sync()); err != nil {
		return t, err
	}
	if t.Seconds, err = timed(func() error { return errors.Join(sim.Step(spec.Steps), sim.Sync()) }); err != nil {
		return t, err
	}
	now, err := sim.Measure(toolkit.Record{})
	if err != nil {
		return t, err
	}
	for _, name := range []string{"number_m3", "mass_kg_m3"} {
		boxes, err := total(now, name)
		if err != nil {
			return t, err
		}
		t.Answer = append(t.Answer, stat.Mean(boxes, nil))
	}
	return t, nil
}

func total(results *toolkit.Results, name string) ([]float64, error) {
	totals, err := results.Totals()
	if err != nil {
		return nil, err
	}
	return tables.Floats(totals, name)
}
