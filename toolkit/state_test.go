package toolkit_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"
	"pgregory.net/rapid"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

func logUniform(t *rapid.T, name string, lo, hi float64) float64 {
	return math.Exp(rapid.Float64Range(math.Log(lo), math.Log(hi)).Draw(t, name))
}

// The moments of a lognormal are those of Hatch & Choate (1929).
func TestModesIntegrateBack(t *testing.T) {
	testkit.Property(t, func(r *rapid.T) {
		mode := toolkit.Mode{Number: logUniform(r, "number", 1, 1e15), Diameter: logUniform(r, "diameter", 2e-9, 1e-4), GSD: logUniform(r, "gsd", 1, 3), Of: inert}
		slots, sigma := rapid.IntRange(1, 3000).Draw(r, "slots"), math.Log(mode.GSD)
		state := must.M1(toolkit.FromModes(modes{mode}, toolkit.Slots(slots)))
		valid(r, state)
		p := state.Particles()
		number, mass, radius := column(p, "number_m3"), column(p, "mass_kg"), column(p, "radius_m")
		var total, log float64
		for i, n := range number {
			total, log = total+n*mass[i], log+n*math.Log(2*radius[i])/mode.Number
		}
		want := mode.Number * 1800 * math.Pi / 6 * math.Pow(mode.Diameter, 3) * math.Exp(4.5*sigma*sigma)
		if slices.Contains(number, 0) || math.Abs(sum(number)/mode.Number-1) > 1e-11 || math.Abs(total/want-1) > 1e-10 ||
			slots > 500 && math.Abs(log-math.Log(mode.Diameter)) > 1e-3 {
			r.Fatalf("number %g, mass %g (want %g), median %g", sum(number), total, want, math.Exp(log))
		}
	})
}

func TestScanIntegratesBack(t *testing.T) {
	scans := must.M1(arrowio.ReadSMPS(testkit.Reference(t, "instruments/chamber-nacl-aim11-rows.csv")))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for _, shape := range []toolkit.Fractal{{}, {Dimension: 2.1, PrimaryRadius: 1e-8}} {
			state := must.M1(toolkit.FromScan(scans, 0, toolkit.NaCl, toolkit.Slots(2000), toolkit.Agglomerates(shape)))
			result := run(t, dev, state, 0, must.M1(toolkit.RecordLike(scans)))
			got := column(must.M1(result.Distribution()), "number_m3")
			testkit.Within(t, "L1 over the bins", l1(got, column(where(scans, "scan", 0), "number_m3")), 0, 1e-12)
			for name, want := range map[string]float64{"number_m3": 12040.8e6, "gmd_m": 87.891e-9, "gsd": 1.964} { // The instrument's own.
				testkit.Near(t, name, column(must.M1(result.Totals()), name)[0], want, 3e-4)
			}
		}
		few := must.M1(toolkit.FromScan(scans, 0, toolkit.NaCl, toolkit.Slots(7)))
		testkit.Near(t, "number with fewer slots than bins", sum(column(few.Particles(), "number_m3")), 12040.8e6, 1e-5)
	})
}

func TestRoundTripLosesNothing(t *testing.T) {
	odd := toolkit.Species{Name: `α-pinene "SOA", <b>`, Density: 1250, MolarMass: 0.2, Diffusivity: 5e-6}
	state := must.M1(plume(toolkit.Boxes(4), toolkit.Spare(5), toolkit.Vapour(odd, 1e-9), toolkit.Agglomerates(toolkit.Fractal{Dimension: 2.5, PrimaryRadius: 1e-8})).Select(3, 1))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		back := must.M1(upload(t, dev, must.M1(toolkit.FromTables(state.Particles(), state.Species(), state.Gas(), state.Environment()))).Download())
		for i, pair := range [][2]tables.Table{
			{state.Particles(), back.Particles()}, {state.Species(), back.Species()}, {state.Gas(), back.Gas()}, {state.Environment(), back.Environment()},
		} {
			if !array.RecordEqual(pair[0], pair[1]) || !pair[0].Schema().Equal(pair[1].Schema()) {
				t.Errorf("table %d changed", i)
			}
		}
	})
}

func TestDiagnostics(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		two := must.M1(toolkit.FromModes(modes{{Number: 1, Diameter: 1e-6, Of: toolkit.Mixture{inert: 1, toolkit.NaCl: 1}}}, toolkit.Slots(1)))
		mixed := must.M1(toolkit.FromTables(must.M1(tables.New(tables.Col("box", []int{0, 0, 0}), tables.Col("number_m3", []float64{2, 1, 0.5}),
			tables.Col("mass_A_kg", []float64{3e-18, 1e-18, 1e-18}), tables.Col("mass_NaCl_kg", []float64{0, 1e-18, 4e-18}))), two.Species(), nil, two.Environment()))
		testkit.Near(t, "mixing state, worked by hand", column(must.M1(run(t, dev, mixed, 0).Totals()), "mixing_state")[0], 0.34864649, 2e-8)
		testkit.Near(t, "density", column(two.Particles(), "density_kg_m3")[0], 2/(1/1800.+1/2165.), 1e-14)

		// At 1800 kg/m³, aerodynamic diameters of 1 and 2.5 µm are about 0.72 and 1.84 µm.
		var sizes modes
		for _, d := range []float64{0.7e-6, 0.75e-6, 1.8e-6, 1.9e-6} {
			sizes = append(sizes, toolkit.Mode{Number: 1e-9 / (1800 * math.Pi / 6 * d * d * d), Diameter: d, Of: inert})
		}
		totals := must.M1(run(t, dev, must.M1(toolkit.FromModes(sizes, toolkit.Slots(40))), 0).Totals())
		for name, want := range map[string]float64{"pm1_kg_m3": 1e-9, "pm2_5_kg_m3": 3e-9, "mass_kg_m3": 4e-9, "volume_m3_m3": 4e-9 / 1800} {
			testkit.Near(t, name, column(totals, name)[0], want, 1e-12)
		}

		// Petters & Kreidenweis (2007), eq. 10: particles activate above d³ = 4A³/(27 κ ln² S).
		mode := must.M1(toolkit.FromModes(modes{{Number: 1e9, Diameter: 8e-8, GSD: 1.8, Of: toolkit.AmmoniumSulfate}}, toolkit.Humidity(toolkit.Water, 0.8)))
		points := []float64{5e-4, 2e-3, 1e-2}
		ccn := column(must.M1(run(t, dev, mode, 0, toolkit.Record{Supersaturations: points}).CCN()), "ccn_m3")
		for i, s := range points {
			a := 4 * 0.072 * 0.018015 / (8.314462618 * 298.15 * 1000)
			d := math.Cbrt(4 * a * a * a / (27 * 0.61 * math.Pow(math.Log1p(s), 2)))
			testkit.Near(t, fmt.Sprint("CCN at ", s), ccn[i], 0.5e9*math.Erfc(math.Log(d/8e-8)/math.Log(1.8)/math.Sqrt2), 3e-3)
		}
	})
}

func TestBadStatesAreRefused(t *testing.T) {
	good := plume(toolkit.Slots(2))
	for _, c := range []struct {
		table  int
		column string
		value  any
		words  []string
	}{
		{0, "number_m3", []float64{1, math.NaN()}, []string{"particles", "slot 1", "number_m3 = NaN"}},
		{0, "number_m3", []float64{1, 0}, []string{"slot 1", "all zeros for a free slot"}},
		{0, "mass_H2O_kg", []float64{-1e-20, 0}, []string{"mass_H2O_kg = -1e-20"}},
		{0, "mass_water_kg", []float64{0, 0}, []string{`"mass_water_kg"`, "mass_H2O_kg"}},
		{0, "charge_e", []float64{0.5, 0}, []string{"charge_e = 0.5", "whole"}},
		{0, "box", []float64{0, 4}, []string{"row 1", "box = 4"}},
		{1, "density_kg_m3", []float64{1.77, 1000, 1830}, []string{"NH42SO4", "density_kg_m3 = 1.77", "1000 kg/m3"}},
		{1, "species", []string{"a", "b", "a"}, []string{`named "a"`}},
		{2, "concentration_kg_m3", []float64{0, math.Inf(1), 0}, []string{"H2O in box 0", "+Inf"}},
		{2, "partitioning", []bool{true, true, true}, []string{"NH42SO4", "diffusivity"}},
		{3, "temperature_k", []float64{25}, []string{"temperature_k = 25 K", "Celsius"}},
		{3, "volume_m3", []string{"big"}, []string{"volume_m3", "numbers"}},
		{3, "fractal_dimension", []float64{1.5}, []string{"fractal_dimension = 1.5"}},
	} {
		all := []tables.Table{good.Particles(), good.Species(), good.Gas(), good.Environment()}
		var replacement tables.Column
		switch values := c.value.(type) {
		case []float64:
			replacement = tables.Col(c.column, values)
		case []string:
			replacement = tables.Col(c.column, values)
		case []bool:
			replacement = tables.Col(c.column, values)
		}
		all[c.table] = must.M1(tables.With(all[c.table], replacement))
		_, err := toolkit.FromTables(all[0], all[1], all[2], all[3])
		refused(t, err, c.words...)
	}
	mode := modes{{Number: 1, Diameter: 1e-7, Of: inert}}
	for word, build := range map[string]func() (*toolkit.State, error){
		"nil":           func() (*toolkit.State, error) { return toolkit.FromTables(nil, nil, nil, nil) },
		"100e-9":        func() (*toolkit.State, error) { return toolkit.FromModes(modes{{Number: 1, Diameter: 100, Of: inert}}) },
		"material":      func() (*toolkit.State, error) { return toolkit.FromModes(modes{{Number: 1, Diameter: 1e-7}}) },
		"Slots = -1":    func() (*toolkit.State, error) { return toolkit.FromModes(mode, toolkit.Slots(-1)) },
		"out of memory": func() (*toolkit.State, error) { return toolkit.FromModes(mode, toolkit.Slots(1e8), toolkit.Boxes(1e8)) },
		"Humidity = 90": func() (*toolkit.State, error) { return toolkit.FromModes(mode, toolkit.Humidity(toolkit.Water, 90)) },
		"no such scan": func() (*toolkit.State, error) {
			return toolkit.FromScan(bins([]float64{1e-8, 1e-7}, []float64{1}), 3, inert)
		},
		"number_m3 = -1": func() (*toolkit.State, error) {
			return toolkit.FromScan(bins([]float64{1e-8, 1e-7}, []float64{-1}), 0, inert)
		},
		"same species": func() (*toolkit.State, error) { return toolkit.Stack(good, urban()) },
		"box = 9":      func() (*toolkit.State, error) { return good.Select(9) },
	} {
		_, err := build()
		refused(t, err, word)
	}
}

func TestIceIsNotTakenForLiquidWater(t *testing.T) {
	dev, salt := open(t, "cpu"), toolkit.Mode{Number: 1, Diameter: 6e-8, GSD: 1.6, Of: toolkit.AmmoniumSulfate}
	// Petters & Kreidenweis (2007), equation 10: particles above this dry diameter activate at 0.3 %.
	kelvin := 4 * 0.072 * 0.018015 / (8.314462618 * 298.15 * 1000)
	critical := math.Cbrt(4 * kelvin * kelvin * kelvin / (27 * 0.61 * math.Pow(math.Log(1.003), 2)))
	icy := run(t, dev, must.M1(toolkit.FromModes(modes{salt}, toolkit.Vapour(toolkit.Ice, 0))), 0, toolkit.Record{Supersaturations: []float64{0.003}})
	testkit.Near(t, "CCN", column(must.M1(icy.CCN()), "ccn_m3")[0], math.Erfc(math.Log(critical/6e-8)/math.Log(1.6)/math.Sqrt2)/2, 0.01)

	frozen := toolkit.Ice
	frozen.Diffusivity = 0
	state := must.M1(toolkit.FromModes(modes{salt}, toolkit.Slots(4), toolkit.Vapour(frozen, 0), toolkit.Humidity(toolkit.Water, 0.8)))
	if ice, water := sum(column(state.Particles(), "mass_ice_kg")), sum(column(state.Particles(), "mass_H2O_kg")); ice != 0 || water == 0 {
		t.Errorf("Humidity added %g kg of ice and %g kg of water, want only water", ice, water)
	}
	dried := run(t, dev, state, 10, toolkit.Forcing{Series: map[string][]float64{"time_s": {0}, "relative_humidity": {0.3}}})
	testkit.Near(t, "humidity", column(dried.Environment(), "saturation_ratio_H2O")[0], 0.3, 1e-12)
}

func TestRoundedEdgesMakeNoBinsOfTheirOwn(t *testing.T) {
	scan := must.M1(tables.New(tables.Col("time_s", []float64{0, 0, 0}), tables.Col("number_m3", []float64{1, 2, 3}),
		tables.Col("d_lo_m", []float64{10e-9, 20.002e-9, 39.996e-9}), tables.Col("d_hi_m", []float64{20e-9, 40e-9, 80e-9})))
	result := run(t, open(t, "cpu"), must.M1(toolkit.FromScan(scan, 0, inert)), 0, must.M1(toolkit.RecordLike(scan)))
	if got := column(must.M1(result.Distribution()), "number_m3"); len(got) != 3 || l1(got, []float64{1, 2, 3}) > 1e-3 {
		t.Errorf("the bins hold %v, want 1, 2 and 3", got)
	}
}

func TestANilSpeciesIsRefused(t *testing.T) {
	_, err := toolkit.FromModes(modes{{Number: 1, Diameter: 1e-7, Of: (*toolkit.Species)(nil)}})
	refused(t, err, "material is nil")
}
