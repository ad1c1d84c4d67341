package reactor_test

import (
	"testing"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/own"
	"github.com/motes/motes/toolkit/reactor"
)

func volatile(float64) float64                 { return 10 }
func involatile(float64) float64               { return 0 }
func decay(formulas.Particle, own.Box) float64 { return 1 }

func TestOwnVapourPressureDecidesTheDefaultUptake(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	dev := open(t, "cpu")
	air := blow(t, dev, plates(24, 6), 0.1)
	deposited := func(pressure float64, settings ...toolkit.Setting) float64 {
		oil := toolkit.Species{Name: "oil", Density: 1000, MolarMass: 0.2, Diffusivity: 6e-6, VapourPressure: pressure}
		sim := start(t, dev, air, sizes([]float64{1e-7}, toolkit.Vapour(oil, 1e-9)), reactor.Config{Steady: true}, settings...)
		must.M(sim.Step(5))
		must.M(sim.Save("part"))
		resumed := must.M1(reactor.Resume(dev, must.M1(reactor.Load("part")), settings...))
		defer func() { must.M(resumed.Close()) }()
		must.M(resumed.Step(5))
		return column(where(must.M1(resumed.Download()).Balance(), "species", "oil"), "deposit_kg")[0]
	}
	if deposited(10) != 0 || !(deposited(0) > 0) {
		t.Error("want a deposit of the involatile vapour only")
	}
	testkit.Within(t, "the deposit at 10 Pa", deposited(0, own.VapourPressure("oil", volatile)), 0, 0)
	testkit.Near(t, "the deposit at 0 Pa", deposited(10, own.VapourPressure("oil", involatile)), deposited(0), 0)
}

func TestCheckpointFieldsNeedNoOwnFunctions(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	dev := open(t, "cpu")
	sim := start(t, dev, blow(t, dev, tube, 0), haze(2), reactor.Config{NX: 8}, own.Loss(decay), own.VapourPressure("H2SO4", volatile))
	must.M(sim.Step(3))
	must.M(sim.Save("own"))
	for _, c := range []*reactor.Checkpoint{must.M1(sim.Download()), must.M1(reactor.Load("own"))} {
		if got, err := c.Fields(); err != nil || !array.RecordEqual(got, must.M1(sim.Fields())) {
			t.Errorf("error %v, want the simulation's fields", err)
		}
	}
}
