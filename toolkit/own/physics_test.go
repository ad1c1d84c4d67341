package own_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/own"
)

// fuchs is Brownian coagulation as Seinfeld & Pandis (2016) print it in Table 13.1.
func fuchs(a, b formulas.Particle, box own.Box) float64 {
	d1, c1, g1 := motion(a, box.Air)
	d2, c2, g2 := motion(b, box.Air)
	dp, d := 2*(a.Radius+b.Radius), d1+d2
	return 2 * math.Pi * d * dp / (dp/(dp+2*math.Sqrt(g1*g1+g2*g2)) + 8*d/(math.Sqrt(c1*c1+c2*c2)*dp))
}

func motion(p formulas.Particle, air formulas.Air) (d, c, g float64) {
	d, c = p.Diffusivity(air), formulas.ThermalSpeed(p.Mass, air.Temperature)
	dp, λ := 2*p.Radius, 8*d/(math.Pi*c)
	s := dp*dp + λ*λ
	return d, c, ((dp+λ)*(dp+λ)*(dp+λ)-s*math.Sqrt(s))/(3*dp*λ) - dp
}

func TestBrownianRewrittenEqualsTheBuiltIn(t *testing.T) {
	fractal := toolkit.Agglomerates(toolkit.Fractal{Dimension: 2.3, PrimaryRadius: 5e-9})
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for _, c := range []struct {
			state      *toolkit.State
			got, equal settings
		}{
			{smoke(toolkit.Boxes(2)), settings{own.Coagulation(fuchs, own.Bound(1))}, settings{toolkit.Brownian{}}},
			{smoke(), settings{own.Coagulation(fuchs)}, settings{toolkit.Brownian{}}},
			{smoke(), settings{own.Coagulation(fuchs, own.Bound(1)), toolkit.Brownian{}}, settings{toolkit.Brownian{Efficiency: 2}}},
			{smoke(fractal), settings{own.Coagulation(fuchs, own.Bound(1))}, settings{toolkit.Brownian{}}},
		} {
			got, want := run(t, dev, c.state, 60, c.got...), run(t, dev, c.state, 60, c.equal...)
			if collisions := column(want.Streams(), "collisions")[0]; collisions < 20 {
				t.Fatalf("%g collisions prove little", collisions)
			}
			same(t, got.Streams(), want.Streams(), 0)
			same(t, got.Particles(), want.Particles(), 1e-12)
		}
	})
}

func TestLargeBoxesAgreeToo(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := smoke(toolkit.Slots(20_000))
		same(t, run(t, dev, state, 10, own.Coagulation(fuchs, own.Bound(1))).Particles(), run(t, dev, state, 10, toolkit.Brownian{}).Particles(), 1e-12)
	})
}

func coulomb(a, b formulas.Particle, box own.Box) float64 {
	return box.Parameter[0] * formulas.ChargedKernel(a, b, box.Air)
}

func TestKernelsSeeChargeAndTheirBoxesParameters(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := smoke(toolkit.Boxes(3))
		got := run(t, dev, state, 60, toolkit.PerBox(own.Coagulation(coulomb), "parameter_0", 0, 1, 3))
		same(t, got.Particles(), run(t, dev, state, 60, toolkit.PerBox(toolkit.Charged{}, "efficiency", 0, 1, 3)).Particles(), 1e-12)

		// With a bound too: these repel so strongly that none meet.
		alike := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e13, Diameter: 2e-8, Charge: 9, Of: dust}}, toolkit.Slots(200)))
		same(t, run(t, dev, alike, 60, own.Coagulation(coulomb, own.Parameters(1), own.Bound(1.1))).Particles(), alike.Particles(), 0)
	})
}

func TestLossEqualsTheBuiltInAndFollowsTime(t *testing.T) {
	walls := own.Loss(func(p formulas.Particle, box own.Box) float64 {
		const radius = 0.5
		return box.Parameter[0]*formulas.NewDrift(p, box.Air, 0.1, 500).SphereLoss(radius) + box.Parameter[1]*(box.Time+box.Seconds/2)
	}, own.Parameters(1))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := smoke()
		got := run(t, dev, state, 100, walls)
		same(t, got.Particles(), run(t, dev, state, 100, toolkit.WallLoss{Radius: 0.5, EddyCoefficient: 0.1, Field: 500}).Particles(), 1e-13)
		conserved(t, got)

		rising := walls
		rising.Parameter0, rising.Parameter1 = 0, 1e-4 // dN/dt = -k t N gives exp(-k t²/2).
		testkit.Near(t, "number", final(must.M1(run(t, dev, state, 100, rising).Totals()), "number_m3")[0], 7e11*math.Exp(-0.5), 1e-12)
	})
}

// buck is Buck's (1996) formula for water.
func buck(kelvin float64) float64 {
	t := kelvin - 273.15
	return 611.21 * math.Exp((18.678-t/234.5)*t/(257.14+t))
}

func steady(float64) float64 { return 1e-4 }

func TestVapourPressuresReachEveryProcessAndTable(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	// One state has the right constants, and the other has wrong ones that the functions replace.
	build := func(water, organic float64) *toolkit.State {
		w, o := toolkit.Water, oil
		w.VapourPressure, o.VapourPressure = water, organic
		return must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e8, Diameter: 2e-7, GSD: 1.3, Of: toolkit.NaCl}},
			toolkit.Slots(8), toolkit.Spare(8), toolkit.Vapour(w, 0.02), toolkit.Vapour(o, 2e-8)))
	}
	laws := settings{own.VapourPressure("oil", steady), own.VapourPressure("H2O", buck)}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for _, others := range []settings{
			{toolkit.Condensation{Updraft: 1}, toolkit.TimeStep(2)},
			{
				toolkit.Forcing{Series: map[string][]float64{"time_s": {0, 4}, "temperature_k": {298, 280}, "relative_humidity": {0.5, 0.6}}},
				toolkit.Nucleation{Precursor: "oil", Activation: 1e-9, ValidSaturation: [2]float64{2, 3}}, toolkit.TimeStep(2),
			},
		} {
			want := run(t, dev, build(0, 1e-4), 4, others...)
			sim := must.M1(dev.Upload(build(1, 1), slices.Concat(others, laws)...))
			must.M(errors.Join(sim.Step(2), sim.Save("laws"), sim.Close()))
			for _, got := range []*toolkit.Checkpoint{run(t, dev, build(1, 1), 4, slices.Concat(laws, others)...), must.M1(toolkit.Load("laws"))} {
				same(t, got.Particles(), want.Particles(), 1e-9)
				same(t, got.Gas(), want.Gas(), 1e-9)
				same(t, got.Environment(), want.Environment(), 1e-9)
			}
			got := run(t, dev, build(1, 1), 4, slices.Concat(laws, others)...)
			ratios := func(c *toolkit.Checkpoint) tables.Table {
				return must.M1(tables.Select(must.M1(c.Budget()), "saturation_ratio"))
			}
			same(t, ratios(got), ratios(want), 1e-9)
		}
	})
}

// ternary is first order in the precursor and in a second vapour.
func ternary(molecules float64, box own.Box) float64 {
	return box.Parameter[0] * molecules * box.Gas[0]
}

func TestNucleationEqualsTheBuiltIn(t *testing.T) {
	state := smoke(toolkit.Spare(20), toolkit.Vapour(toolkit.SulfuricAcid, 1e-11), toolkit.Vapour(oil, 0.25))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		law := toolkit.Nucleation{Precursor: "H2SO4", Slots: 2}
		got := run(t, dev, state, 50, own.Nucleation(ternary, law, own.Parameters(4e-6), own.Species("oil")))
		law.Activation = 1e-6
		want := run(t, dev, state, 50, law)
		if active := final(must.M1(want.Totals()), "active_slots")[0]; active != 210 {
			t.Fatalf("%g active slots, want 210", active)
		}
		same(t, got.Particles(), want.Particles(), 1e-14)
		same(t, got.Gas(), want.Gas(), 1e-14)
	})
}

// weather turns one species into another, charges a quarter of the slots, and removes those above a size.
func weather(s own.Slot, p formulas.Particle, box own.Box) own.Slot {
	aged := -s.Mass[0] * math.Expm1(-box.Parameter[0]*box.Seconds)
	s.Mass[0] -= aged
	s.Mass[1] += aged / 2
	if box.Random < 0.25 {
		s.Charge--
	}
	if p.Radius > box.Parameter[1] {
		s.Number = 0
	}
	return s
}

func TestUpdatesAreBookedAndAgreeBetweenDevices(t *testing.T) {
	defer device.ForceTeamSize(3)()
	state, cpu := smoke(toolkit.Slots(1000), toolkit.Vapour(oil, 0)), open(t, "cpu")
	update := func(cut float64) toolkit.Own {
		return own.Update(weather, toolkit.StageGas, own.Species("dust", "oil"), own.Parameters(0.01, cut))
	}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		result := run(t, dev, state, 100, update(1))
		conserved(t, result)
		budget := must.M1(result.Budget())
		start := column(budget, "particle_kg_m3")[0]
		testkit.Near(t, "dust", final(budget, "particle_kg_m3")[0], start/math.E, 1e-13)
		testkit.Near(t, "source of oil", final(budget, "source_kg")[1], start*(1-1/math.E)/2*column(state.Environment(), "volume_m3")[0], 1e-13)
		gained, before := 0.0, column(state.Particles(), "charge_e")
		for i, charge := range column(result.Particles(), "charge_e") {
			gained += before[i] - charge
		}
		testkit.Near(t, "charges in 10,000 draws", gained, 2500, 0.07) // Four standard deviations.

		cut := run(t, dev, state, 20, update(5e-8))
		conserved(t, cut)
		if active := final(must.M1(cut.Totals()), "active_slots")[0]; active < 100 || active > 900 {
			t.Errorf("%g slots are left, want some of the 1000", active)
		}
		same(t, cut.Particles(), run(t, cpu, state, 20, update(5e-8)).Particles(), 1e-13)
	})
}

// root is NaN for a negative parameter, and has the sign of the second.
func root(box own.Box) float64 { return math.Sqrt(box.Parameter[0]) * box.Parameter[1] }

func badKernel(a, b formulas.Particle, box own.Box) float64 {
	r := a.Radius + b.Radius
	return root(box) * math.Pi * r * r * formulas.ThermalSpeed(a.Mass*b.Mass/(a.Mass+b.Mass), box.Temperature)
}

func badLoss(_ formulas.Particle, box own.Box) float64 { return root(box) }
func badNucleation(_ float64, box own.Box) float64     { return root(box) }
func badPressure(temperature float64) float64          { return temperature - 298 }

func badUpdate(s own.Slot, _ formulas.Particle, box own.Box) own.Slot {
	s.Number *= root(box)
	s.Charge += box.Parameter[2]
	s.Mass[1] = box.Parameter[3]
	return s
}

func TestBadRatesStopTheRun(t *testing.T) {
	defer device.ForceTeamSize(3)()
	state := smoke(toolkit.Slots(20), toolkit.Spare(4), toolkit.Boxes(3), toolkit.Vapour(oil, 1e-9))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		stops := func(words string, all ...toolkit.Setting) {
			t.Helper()
			_, err := attempt(dev, state, 1, all...)
			refused(t, err, words)
			if fault, ok := errors.AsType[*toolkit.Fault](err); !ok || fault.Box != 1 || fault.Step != 0 {
				t.Errorf("%v is not a fault of box 1 in step 0", err)
			}
		}
		in1 := func(p toolkit.Process, name string, others, value float64) toolkit.Process {
			return toolkit.PerBox(p, name, others, value, others)
		}
		good, bound := own.Parameters(1, 1), own.Bound(1)
		for _, p := range []toolkit.Own{
			own.Coagulation(badKernel, good, bound), own.Loss(badLoss, good, bound), own.Nucleation(badNucleation, toolkit.Nucleation{Precursor: "oil"}, good, bound),
		} {
			run(t, dev, state, 1, p) // A rate may equal its bound.
			stops(p.Function+") returned NaN", in1(p, "parameter_0", 1, -1))
			stops(p.Function+") returned -", in1(p, "parameter_1", 1, -1))
			stops(p.Function+") returned 1.001 times its stated bound", in1(p, "parameter_1", 1, 1.001))
		}
		stops("badKernel) returned NaN", in1(own.Coagulation(badKernel, good), "parameter_0", 1, -1))
		update := own.Update(badUpdate, toolkit.StageGas, good, own.Species("dust"))
		stops("left Number = NaN", in1(update, "parameter_0", 1, -1))
		stops("left Charge = 2.5", in1(update, "parameter_2", 0, 0.5))
		stops("left a Mass of 1e-20 kg", in1(update, "parameter_3", 0, 1e-20))

		law := own.VapourPressure("oil", badPressure)
		cooling := toolkit.Forcing{Series: map[string][]float64{"box": {1}, "time_s": {0}, "temperature_k": {290}}}
		stops("badPressure) returned -8", law, cooling, toolkit.Nucleation{Precursor: "oil"})
		stops("badPressure) returned -", law, in1(toolkit.Condensation{}, "updraft", 0, 50))

		sim := must.M1(dev.Upload(state))
		before := must.M1(sim.Download())
		refused(t, sim.Apply(1, toolkit.Dilution{Rate: 1}, own.Loss(badLoss, own.Parameters(1, -2))), "returned -2")
		if !must.M1(sim.Download()).Equal(before.State) || sim.Status() != toolkit.Active {
			t.Error("a refused Apply changed the simulation")
		}
	})
}

func TestMistakesAreRefusedAtUpload(t *testing.T) {
	cpu, state := open(t, "cpu"), smoke(toolkit.Vapour(oil, 0), toolkit.Temperature(290))
	for words, all := range map[string]settings{
		"loss rate is nil":         {own.Loss(nil)},
		"has no function":          {toolkit.Own{}},
		"bound = -1":               {own.Loss(badLoss, own.Bound(-1))},
		"bound = 0":                {own.Loss(badLoss, own.Bound(0))},
		"parameter_1 = NaN":        {own.Loss(badLoss, own.Parameters(1, math.NaN()))},
		"5 parameters":             {own.Loss(badLoss, own.Parameters(1, 2, 3, 4, 5))},
		"5 species":                {own.Loss(badLoss, own.Species("a", "b", "c", "d", "e"))},
		`no species "tar"`:         {own.VapourPressure("tar", steady)},
		"named twice":              {own.Update(weather, toolkit.StageGas, own.Species("oil", "oil"))},
		"stage is unknown":         {own.Update(weather, 99)},
		"no rate to bound":         {own.Update(weather, toolkit.StageGas, own.Bound(1))},
		"given twice":              {own.Coagulation(fuchs), own.Coagulation(coulomb)},
		"two vapour pressures":     {own.VapourPressure("oil", steady), own.VapourPressure("oil", buck)},
		"at 290 K = -8 Pa":         {own.VapourPressure("oil", badPressure)},
		"function gives the whole": {own.Nucleation(ternary, toolkit.Nucleation{Precursor: "oil", Kinetic: 1})},
	} {
		_, err := cpu.Upload(state, all...)
		refused(t, err, words)
	}
	refused(t, must.M1(cpu.Upload(state)).Apply(1, own.VapourPressure("oil", steady)), "give it to Upload")
}

func TestCheckpointsResumeOnlyWithTheSameCode(t *testing.T) {
	t.Setenv("MOTES_CHECKPOINTS", t.TempDir())
	kernel := own.Coagulation(fuchs, own.Bound(1))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim := must.M1(dev.Upload(smoke(), kernel))
		must.M(errors.Join(sim.Step(2), sim.Save("half"), sim.Step(2)))
		saved := must.M1(toolkit.Load("half"))
		if kept := saved.Config.Processes[0].(toolkit.Own); kept.Digest != kernel.Digest {
			t.Errorf("digest %s, want %s", kept.Digest, kernel.Digest)
		} else {
			refused(t, errors.New(kept.Source), "func fuchs(", "func motion(")
		}
		resumed := must.M1(dev.Resume(saved, own.Coagulation(fuchs, own.Bound(1))))
		if must.M(resumed.Step(2)); !must.M1(resumed.Download()).Equal(must.M1(sim.Download()).State) {
			t.Error("the resumed run differs")
		}

		_, err := dev.Resume(saved)
		refused(t, err, "fuchs) has no function", "give all the processes again")
		for _, other := range []toolkit.Process{own.Coagulation(coulomb), toolkit.Brownian{}} {
			if _, err := dev.Resume(saved, other); !errors.Is(err, toolkit.ErrOtherCode) {
				t.Errorf("resuming with %T gave %v", other, err)
			}
			must.M1(dev.Resume(saved, other, toolkit.AllowOtherCode))
		}
	})
}

var nothing []float64

func TestAPanicIsAFaultThatGivesItsLine(t *testing.T) {
	dev, state := must.M1(toolkit.Open("cpu")), smoke(toolkit.Slots(20), toolkit.Spare(4), toolkit.Vapour(oil, 1e-9))
	defer func() { must.M(dev.Close()) }()
	sim := must.M1(dev.Upload(state))
	before := must.M1(sim.Download())
	for _, p := range []toolkit.Own{
		own.Coagulation(func(_, _ formulas.Particle, _ own.Box) float64 { return nothing[3] }),
		own.Loss(func(formulas.Particle, own.Box) float64 { return nothing[3] }),
		own.Nucleation(func(float64, own.Box) float64 { return nothing[3] }, toolkit.Nucleation{Precursor: "oil"}),
		own.Update(func(own.Slot, formulas.Particle, own.Box) own.Slot { return own.Slot{Number: nothing[3]} }, toolkit.StageGas),
	} {
		err := sim.Apply(1, p)
		refused(t, err, "physics_test.go:", "index out of range [3]")
		if _, ok := errors.AsType[*toolkit.Fault](err); !ok || !must.M1(sim.Download()).Equal(before.State) {
			t.Errorf("%s: the state changed, or %v is no fault", p.Role, err)
		}
	}
	_, err := dev.Upload(state, own.VapourPressure("oil", func(float64) float64 { return nothing[3] }))
	refused(t, err, "physics_test.go:", "index out of range [3]")
}
