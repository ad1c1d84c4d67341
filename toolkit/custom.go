package toolkit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/team"
)

// Custom is a process of your own, in any Go. It runs on the CPU only.
// What it adds or removes is entered in the budget as a source or a sink.
// A checkpoint keeps only its name, so give it again to [Device.Resume].
type Custom struct {
	Name string `json:"name"`
	At   Stage  `json:"stage"`
	// Step changes one box over a step. Several boxes may be stepped at once. It must not
	// call the simulation, whose methods wait for the step.
	// An error, or leaving the box invalid, is a [Fault].
	Step func(box *Box, seconds float64) error `json:"-"`
}

// Box is one box as a [Custom] process sees it. Change the values, not the slices' lengths.
type Box struct {
	ID      int64
	Time    float64 // s, at the start of the step
	Volume  float64 // m³; not to be changed
	Species []Species

	Temperature, Pressure float64
	Gas                   []float64   // kg/m³, by species
	Number, Charge        []float64   // by slot
	Mass                  [][]float64 // kg, by species and slot
}

var errHostOnly = fmt.Errorf(`%w: a Custom process runs only on the CPU; open "cpu", or open the GPU with toolkit.OrCPU`, ErrUnsupportedProcess)

func hostOnly(p Process) bool {
	_, custom := unwrap(p).Process.(Custom)
	return custom
}

func (Custom) kind() string { return "custom" }

// Stage implements [Process].
func (c Custom) Stage() Stage { return c.At }

type customArgs struct {
	aerosol.Step
	process Custom
	engine  *engine
}

func (c Custom) prepare(p *program, _ []Process) error {
	if c.Step == nil {
		return fmt.Errorf("%q has no Step function; a checkpoint cannot keep one, so give all the processes again to Resume", c.Name)
	}
	if c.At < 0 || c.At > StageDiagnostics {
		return errors.New("its stage is unknown; want one such as toolkit.StageWallLoss")
	}
	if p.engine.refusals == nil {
		p.engine.refusals = make([]error, p.engine.boxes())
	}
	args := &customArgs{process: c, engine: p.engine}
	p.mayFault = true
	launchShaped(p, runCustom, args, &args.Step, aerosol.Need{}, p.engine.boxes(), 1)
	return nil
}

// runCustom is a kernel that is never translated.
func runCustom(t *team.Team, a *customArgs) {
	b := t.Job()
	if meta := &a.Boxes[b]; t.Leader() && meta.Fault.Cause == aerosol.NoFault {
		if err := a.stepBox(b); err != nil {
			a.engine.refusals[b] = fmt.Errorf("%s: %w", a.process.Name, err)
			meta.Fault = aerosol.Fault{Cause: aerosol.UserFault, Box: meta.ID, Step: a.Clock[0].Step, Value: float64(b)}
		}
	}
}

func (a *customArgs) stepBox(b int) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	species, meta := a.engine.layout.species, &a.Boxes[b]
	gas, all := a.Gas[b*len(species):][:len(species)], columns(a.Particles, len(species))
	for c := range all {
		all[c] = all[c][b*a.Slots : (b+1)*a.Slots : (b+1)*a.Slots]
	}
	box := &Box{
		ID: int64(meta.ID), Time: inSeconds(a.Clock[0].Nanoseconds), Volume: meta.Volume, Species: append([]Species(nil), species...),
		Temperature: meta.Temperature, Pressure: meta.Pressure, Number: all[0], Charge: all[1], Mass: append([][]float64(nil), all[2:]...),
	}
	total := func(s int) float64 {
		sum := gas[s].Concentration
		for i, n := range all[0] {
			sum += n * all[2+s][i]
		}
		return sum * meta.Volume
	}
	before := make([]float64, len(species))
	for s := range gas {
		box.Gas, before[s] = append(box.Gas, gas[s].Concentration), total(s)
	}
	err = a.process.Step(box, inSeconds(a.Nanoseconds))
	if len(box.Mass) != len(species) || len(box.Gas) != len(species) {
		return fmt.Errorf("there are %d of Mass and %d of Gas, want one for each of the %d species", len(box.Mass), len(box.Gas), len(species))
	}
	for c, values := range append([][]float64{box.Number, box.Charge}, box.Mass...) { // They may be new slices.
		if copy(all[c], values); len(values) != a.Slots {
			return fmt.Errorf("%s has %d values, want %d: one for each slot", []string{"Number", "Charge", "a Mass"}[min(c, 2)], len(values), a.Slots)
		}
	}
	err = cmp.Or(err, temperatureRule.check("Temperature", box.Temperature), pressureRule.check("Pressure", box.Pressure))
	for i := 0; i < a.Slots && err == nil; i++ {
		if err = checkSlot(&a.Particles, b*a.Slots+i, species); err != nil {
			err = fmt.Errorf("slot %d: %w", i, err)
		}
	}
	for s := 0; s < len(gas) && err == nil; s++ {
		err, gas[s].Concentration = gasRule.check("Gas of "+species[s].Name, box.Gas[s]), box.Gas[s]
		gas[s].Book(total(s) - before[s])
	}
	meta.Temperature, meta.Pressure = box.Temperature, box.Pressure
	return err
}
