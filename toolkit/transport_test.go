package toolkit_test

import (
	"math"
	"slices"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

func TestTransportReadsAmountsFromBeforeTheStep(t *testing.T) {
	chain := []toolkit.Edge{{From: 0, To: 1, Rate: 0.05}, {From: 1, To: 2, Rate: 0.02}}
	box := func(amount, volume float64) *toolkit.State {
		return must.M1(toolkit.FromModes(modes{{Number: amount * 1e9, Diameter: 1e-7, Charge: 2, Of: inert}},
			toolkit.Slots(1), toolkit.Spare(3), toolkit.Volume(volume), toolkit.Vapour(toolkit.SulfuricAcid, amount*1e-9)))
	}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		sim := upload(t, dev, must.M1(toolkit.Stack(box(8, 1), box(1, 2), box(0, 4))))
		must.M(sim.Apply(10, toolkit.GasTransport{Edges: chain}, toolkit.ParticleTransport{Edges: chain}))
		state := must.M1(sim.Download())
		for b, want := range []float64{4, (2 + 4 - 0.4) / 2, 0.4 / 4} {
			testkit.Near(t, "gas", column(where(state.Gas(), "species", "H2SO4"), "concentration_kg_m3")[b], want*1e-9, 1e-14)
			testkit.Near(t, "the same particle, in one slot", number(sim)[4*b], want*1e9, 1e-14)
		}
		conserved(t, must.M1(sim.Measure(toolkit.Record{})), 1e-14)
		refused(t, sim.Apply(21, toolkit.GasTransport{Edges: chain}), "box 0", "1.05 times", "20 s at most")
		refused(t, sim.Apply(1, toolkit.ParticleTransport{Edges: []toolkit.Edge{{From: 0, To: toolkit.Outside}}}), "outside")
		refused(t, sim.Apply(1, toolkit.GasTransport{Edges: []toolkit.Edge{{From: 0, To: 3}}}), "edge 0", "box = 3")
	})
}

func TestInflowFillsAnEmptyBox(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		result := run(t, dev, acidic(toolkit.Vapour(toolkit.SulfuricAcid, 0), toolkit.Volume(3)), 100, toolkit.GasTransport{Edges: []toolkit.Edge{
			{From: toolkit.Outside, To: 0, Rate: 0.01, Inflow: map[string]float64{"H2SO4": 2e-9}}, {From: 0, To: toolkit.Outside, Rate: 0.01},
		}})
		conserved(t, result.Results, 1e-14)
		budget := must.M1(result.Budget())
		testkit.Near(t, "gas", last(column(budget, "gas_kg_m3")), 2e-9*(1-math.Pow(0.9, 10)), 1e-13)
		testkit.Near(t, "source", last(column(budget, "source_kg")), 0.01*100*3*2e-9, 1e-13)
	})
}

// Two boxes that trade particles for ever end as their mixture, at fixed capacity.
func TestParticleExchangeAtFixedCapacity(t *testing.T) {
	box := func(sulfate, soot float64) *toolkit.State {
		return must.M1(toolkit.FromModes(modes{
			{Number: sulfate, Diameter: 5e-8, GSD: 1.6, Charge: 1, Of: toolkit.AmmoniumSulfate}, {Number: soot, Diameter: 1e-7, GSD: 1.8, Of: toolkit.BlackCarbon},
		}, toolkit.Slots(256)))
	}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		result := run(t, dev, must.M1(toolkit.Stack(box(4e9, 0), box(0, 1e9))), 10_000,
			toolkit.ParticleTransport{Edges: []toolkit.Edge{{From: 0, To: 1, Rate: 1e-3}, {From: 1, To: 0, Rate: 1e-3}}})
		conserved(t, result.Results, 1e-12)
		valid(t, result.State)
		totals, want := must.M1(result.Totals()), must.M1(run(t, dev, box(2e9, 0.5e9), 0).Totals())
		for name, rtol := range map[string]float64{"number_m3": 1e-12, "charge_e_m3": 1e-12, "mass_kg_m3": 1e-12} {
			testkit.Near(t, name, meanAt(totals, name, 10_000), meanAt(totals, name, 0), rtol)
		}
		for _, name := range []string{"number_m3", "gmd_m", "gsd", "surface_m2_m3"} {
			testkit.Near(t, name, last(column(totals, name)), last(column(want, name)), 0.01)
		}
		testkit.Within(t, "mixing state", last(column(totals, "mixing_state")), 0, 1e-3)
	})
}

func TestForcing(t *testing.T) {
	series := must.M1(toolkit.Prescribe(must.M1(tables.New(
		tables.Col("box", []int{1, 0, 1, 0}), tables.Col("time_s", []float64{0, 0, 100, 50}),
		tables.Col("temperature_k", []float64{280, 300, 290, 310}), tables.Col("pressure_pa", []float64{9e4, 9e4, 8e4, 8e4}),
		tables.Col("volume_m3", []float64{1, 1, 3, 2}), tables.Col("dilution_per_s", []float64{0, 0, 0.02, 0}),
		tables.Col("gas_H2SO4_kg_m3", []float64{0, 0, 0, 5e-10}),
	))))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		result := run(t, dev, plume(toolkit.Boxes(3)), 80, series)
		conserved(t, result.Results, 1e-12)
		totals := where(must.M1(result.Totals()), "time_s", 80)
		for name, want := range map[string][]float64{
			"temperature_k": {310, 288, 298.15}, "pressure_pa": {8e4, 8.2e4, 101325}, "volume_m3": {2, 2.6, 1},
			"number_m3": {3.5e10 / 2, 3.5e10 / 2.6 * math.Exp(-1e-4*80*80), 3.5e10},
		} {
			if got := column(totals, name); !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a/b-1) < 1e-11 }) {
				t.Errorf("%s = %v, want %v", name, got, want)
			}
		}
		budget := where(must.M1(result.Budget()), "time_s", 80, "box", 0)
		testkit.Near(t, "acid", last(column(budget, "gas_kg_m3")), 5e-10, 1e-14)
		// Half the water per m³, at 310 K, where the CRC Handbook gives 6231 Pa against 3169 at the start.
		testkit.Near(t, "saturation, fresh", column(where(budget, "species", "H2O"), "saturation_ratio")[0], 0.5/2*310/298.15*3169/6231, 1e-3)
	})
}

func TestForcingThatWouldMisleadIsRefused(t *testing.T) {
	type series = map[string][]float64
	level := func(s series) toolkit.Forcing { s["time_s"] = []float64{0}; return toolkit.Forcing{Series: s} }
	dev, state := open(t, "cpu"), plume(toolkit.Slots(4))
	humid, cold := level(series{"relative_humidity": {0.5}}), level(series{"temperature_k": {280}})
	for word, all := range map[string]settings{
		"toolkit.Volume(28)":    {level(series{"volume_m3": {28}})},
		"toolkit.Volume(2)":     {toolkit.Forcing{Series: series{"time_s": {-10, 30}, "volume_m3": {1, 5}}}},
		"both set the water":    {level(series{"relative_humidity": {0.5}, "gas_H2O_kg_m3": {0.001}})},
		"temperature's first":   {humid, cold},
		"keep volume_m3 out of": {cold, level(series{"relative_humidity": {0.5}, "volume_m3": {1}})},
	} {
		refused(t, second(dev.Upload(state, all...)), word)
	}
	for _, all := range []settings{{cold, humid}, {humid, level(series{"temperature_k": {280}, "volume_m3": {1}})}} {
		testkit.Near(t, "humidity", column(run(t, dev, state, 10, all...).Environment(), "saturation_ratio_H2O")[0], 0.5, 1e-12)
	}
	sim := upload(t, dev, state)
	must.M(sim.Apply(1, level(series{"volume_m3": {2}})))
	testkit.Near(t, "number after a sudden expansion", sum(column(must.M1(sim.Download()).Particles(), "number_m3")), 3.5e10/2, 1e-11)
	one := []float64{0}
	refused(t, second(toolkit.Prescribe(must.M1(tables.New(tables.Col("time_s", one), tables.Col("H2O_kg_m3", one), tables.Col("gas_H2O_kg_m3", one))))), "two columns")
}

func TestMapsAtTheirLimits(t *testing.T) {
	dev, state := open(t, "cpu"), urban(toolkit.Slots(4), toolkit.Boxes(2))
	unconnected := run(t, dev, state, 10, toolkit.GasTransport{}, toolkit.ParticleTransport{})
	testkit.Near(t, "number", sum(column(unconnected.Particles(), "number_m3")), 2*6.1e9, 1e-12)
	refused(t, second(dev.Upload(state, toolkit.GasTransport{Edges: []toolkit.Edge{{From: 1, To: 2}}})), "box = 2", "the 2 IDs")
}
