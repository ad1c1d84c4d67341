package toolkit_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/toolkit"
)

// The published cases, with the tolerances that come with their data. Independent boxes stand for seeds.

// The truth is PartMC's sectional solution. Our slip coefficients differ from its own,
// which puts the true answer 0.4 % above it at 24 h.
func TestUrbanCoagulation(t *testing.T) {
	totals, sizes := testkit.ReferenceRows(t, "reference/partmc-brownian-total.csv"), testkit.ReferenceRows(t, "reference/partmc-brownian-size.csv")
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		seeds := 1
		if testkit.Validating() || dev.Name() != "cpu" {
			seeds = 20
		}
		result := run(t, dev, urban(toolkit.Slots(100_000), toolkit.Boxes(seeds)), 86400,
			toolkit.Brownian{}, toolkit.TimeStep(60), toolkit.Record{Every: 3600, Bins: referenceEdges(sizes)})
		conserved(t, result.Results, 1e-12)
		got, distribution := must.M1(result.Totals()), must.M1(result.Distribution())
		for _, row := range totals {
			time, want := row.Float("time_s"), row.Float("sectional_number_m3")
			for _, n := range column(where(got, "time_s", time), "number_m3") {
				testkit.Near(t, fmt.Sprint("number at ", time), n, want, 0.017)
			}
			if seeds > 1 {
				testkit.Near(t, fmt.Sprint("mean number at ", time), meanAt(got, "number_m3", time), want, 0.005)
			}
		}
		t.Logf("number at 24 h over the sectional solution: %.5f", meanAt(got, "number_m3", 86400)/totals[24].Float("sectional_number_m3"))
		for _, time := range []float64{0, 3600, 21600, 43200, 86400} {
			for _, name := range []string{"number_m3", "mass_kg_m3"} {
				distance := l1(column(where(distribution, "time_s", time, "box", 0), name), referenceColumn(sizes, "sectional_"+name, time))
				testkit.Within(t, fmt.Sprint("L1 of ", name, " at ", time), distance, 0, 0.035)
			}
		}
	})
}

// golovin is the exponential distribution of Shima et al. (2009), Fig. 2.
func golovin(options ...toolkit.Option) *toolkit.State {
	edges := toolkit.LogBins(1e-6, 2e-4, 1000)
	number := make([]float64, len(edges)-1)
	above := func(d float64) float64 {
		return math.Exp(-formulas.SphereVolume(d/2) / formulas.SphereVolume(30.531e-6))
	}
	for i := range number {
		number[i] = 1 << 23 * (above(edges[i]) - above(edges[i+1]))
	}
	return must.M1(toolkit.FromScan(bins(edges, number), 0, toolkit.Water, append(options, toolkit.Volume(1e6))...))
}

// The truth is Golovin's exact solution.
func TestAdditiveKernel(t *testing.T) {
	sizes := testkit.ReferenceRows(t, "reference/golovin-size.csv")
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		slots, numberTolerance, sizeTolerance := 1<<14, 0.04, 0.17
		if testkit.Validating() || dev.Name() != "cpu" {
			slots, numberTolerance, sizeTolerance = 1<<17, 0.015, 0.06
		}
		result := run(t, dev, golovin(toolkit.Slots(slots)), 3600,
			toolkit.AdditiveKernel{Coefficient: 1500}, toolkit.TimeStep(1), toolkit.Record{Every: 1200, Bins: referenceEdges(sizes)})
		conserved(t, result.Results, 1e-12)
		totals := must.M1(result.Totals())
		for _, time := range []float64{0, 1200, 2400, 3600} {
			want := 1 << 23 * math.Exp(-1500*(1<<23)*formulas.SphereVolume(30.531e-6)*time)
			testkit.Near(t, fmt.Sprint("number at ", time), meanAt(totals, "number_m3", time), want, numberTolerance)
			volume := column(where(must.M1(result.Distribution()), "time_s", time), "mass_kg_m3")
			for i := range volume {
				volume[i] /= 1000
			}
			testkit.Within(t, fmt.Sprint("L1 of volume at ", time), l1(volume, referenceColumn(sizes, "volume_m3_m3", time)), 0, sizeTolerance)
		}
		if active := last(column(totals, "active_slots")); active != float64(slots) {
			t.Errorf("%g slots are active after number fell 200-fold, want all %d", active, slots)
		}
	})
}

// Measured by Tian et al. (2017), and simulated with PartMC.
func TestBarrel(t *testing.T) {
	initial, totals := testkit.ReferenceRows(t, "reference/chamber-barrel-initial.csv"), testkit.ReferenceRows(t, "reference/chamber-barrel-total.csv")
	sizes, edges := testkit.ReferenceRows(t, "reference/chamber-barrel-partmc-size.csv"), referenceEdges(initial)
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for name, variant := range map[string]struct {
			shape          toolkit.Fractal
			density, worst float64 // against the measurement
		}{
			"fractal23": {toolkit.Fractal{Dimension: 2.3, PrimaryRadius: 4.5e-8, Filling: 1.43}, 1760, 0.06},
			"fractal22": {toolkit.Fractal{Dimension: 2.2, PrimaryRadius: 1e-8, Filling: 1.43}, 1800, 0.10},
			"sphere":    {toolkit.Fractal{}, 1800, 0.17},
		} {
			sulfate, slots := toolkit.AmmoniumSulfate, 20_000
			if sulfate.Density = variant.density; testkit.Validating() || dev.Name() != "cpu" {
				slots = 200_000
			}
			state := must.M1(toolkit.FromScan(bins(edges, referenceColumn(initial, "number_m3", 0)), 0, sulfate,
				toolkit.Slots(slots), toolkit.Temperature(293.4), toolkit.Pressure(1e5), toolkit.Agglomerates(variant.shape)))
			result := run(t, dev, state, 20160, toolkit.Brownian{}, toolkit.Dilution{Rate: 2.293e-5},
				toolkit.LayerLoss{Volume: 0.2093, WallArea: 1.988, FloorArea: 0.2463, Thickness: 0.06, Exponent: 0.26},
				toolkit.TimeStep(60), toolkit.Record{Every: 420, Bins: edges})
			conserved(t, result.Results, 1e-12)
			squares, peer := 0.0, 0.0
			for i, n := range column(must.M1(result.Totals()), "number_m3") {
				testkit.Near(t, fmt.Sprint(name, " against PartMC, scan ", i), n, totals[i].Float(name+"_mean_number_m3"), 0.015)
				testkit.Near(t, fmt.Sprint(name, " against the measurement, scan ", i), n, totals[i].Float("measured_number_m3"), variant.worst)
				squares += math.Pow(n/totals[i].Float("measured_number_m3")-1, 2) / float64(len(totals))
				peer = max(peer, math.Abs(n/totals[i].Float(name+"_mean_number_m3")-1))
			}
			t.Logf("%s: %.2f %% rms from the measurement, %.2f %% at most from PartMC", name, 100*math.Sqrt(squares), 100*peer)
			if name == "fractal23" {
				testkit.Within(t, "rms error", math.Sqrt(squares), 0, 0.025)
			}
			final := column(where(must.M1(result.Distribution()), "time_s", 20160), "number_m3")
			testkit.Within(t, name+" L1", l1(final, referenceColumn(sizes, name+"_mean_number_m3", 20160)), 0, 0.15)
		}
	})
}

// The truth is the mean of 12 PartMC runs.
func TestMixingState(t *testing.T) {
	rows := testkit.ReferenceRows(t, "reference/partmc-mixing-state.csv")
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		state := must.M1(toolkit.FromModes(modes{
			{Number: 5e10, Diameter: 5e-8, GSD: math.Pow(10, 0.2), Of: inert},
			{Number: 2e10, Diameter: 9e-8, GSD: math.Pow(10, 0.18), Of: toolkit.Species{Name: "B", Density: 1000, MolarMass: 0.1}},
		}, toolkit.Slots(100_000), toolkit.Temperature(298)))
		result := run(t, dev, state, 43200, toolkit.Brownian{}, toolkit.TimeStep(60), toolkit.Record{Every: 3600})
		conserved(t, result.Results, 1e-12)
		totals := must.M1(result.Totals())
		for i, row := range rows {
			testkit.Within(t, fmt.Sprint("chi at hour ", i), column(totals, "mixing_state")[i], row.Float("mean_chi"), 0.007)
			testkit.Near(t, fmt.Sprint("number at hour ", i), column(totals, "number_m3")[i], row.Float("mean_number_m3"), 0.018)
		}
		p := result.Particles()
		a, b, number, mixed := column(p, "mass_A_kg"), column(p, "mass_B_kg"), column(p, "number_m3"), 0.0
		for i, n := range number {
			if a[i] > 0 && b[i] > 0 {
				mixed += n
			}
		}
		testkit.Within(t, "mixed fraction", mixed/sum(number), rows[12].Float("mean_mixed_number_fraction"), 0.012)
	})
}

// The peaks are pyrcel's published regression values, with its latent heat, tension and diffusivity.
func TestCloudParcel(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		water, solute := toolkit.Water, toolkit.AmmoniumSulfate
		water.LatentHeat, water.SurfaceTension, water.Diffusivity, solute.Kappa = 2.25e6, 0.07455, 2.63e-5, 0.54
		state := must.M1(toolkit.FromModes(modes{{Number: 1e9, Diameter: 1e-7, GSD: 2, Of: solute}},
			toolkit.Slots(500), toolkit.Temperature(283.15), toolkit.Pressure(85000), toolkit.Humidity(water, 0.98)))
		for updraft, want := range map[float64]float64{0.2: 0.0011435, 1: 0.0026850, 5: 0.0065615} {
			result := run(t, dev, state, 100/updraft, toolkit.Condensation{Updraft: updraft}, toolkit.Record{Every: 0.5 / updraft})
			conserved(t, result.Results, 1e-12)
			ratios := column(where(must.M1(result.Budget()), "species", "H2O"), "saturation_ratio")
			t.Logf("updraft %g m/s: peak %.5g, %.4f times pyrcel's", updraft, slices.Max(ratios)-1, (slices.Max(ratios)-1)/want)
			testkit.Near(t, fmt.Sprint("peak at ", updraft, " m/s"), slices.Max(ratios)-1, want, 0.08)

			one := run(t, dev, state, 100/updraft, toolkit.Condensation{Updraft: updraft}, toolkit.TimeStep(1000))
			testkit.Near(t, "supersaturation after one long step", column(one.Environment(), "saturation_ratio_H2O")[0]-1, last(ratios)-1, 2e-3)
		}
	})
}

// The expected values are an independent sectional solution.
func TestMeasuredChamber(t *testing.T) {
	scans := must.M1(arrowio.ReadSMPS(testkit.Reference(t, "instruments/chamber-nacl-aim11-rows.csv"), arrowio.Scale(2)))
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		salt := toolkit.NaCl
		salt.Density = 1600
		state := must.M1(toolkit.FromScan(scans, 0, salt, toolkit.Slots(50_000), toolkit.Temperature(293.15), toolkit.Pressure(78e3)))
		totals := must.M1(run(t, dev, state, 10718, toolkit.Brownian{}, toolkit.Dilution{Rate: 1.25e-3 / 60 / (0.739 * 0.739 * 1.663)},
			toolkit.WallLoss{Length: 0.739, Width: 0.739, Height: 1.663, EddyCoefficient: 0.5}, toolkit.TimeStep(60), must.M1(toolkit.RecordLike(scans))).Totals())
		for _, c := range [][3]float64{{3633, 1.3735e10, 107.7e-9}, {7267, 8.704e9, 123.1e-9}, {10718, 5.944e9, 135.5e-9}} {
			testkit.Near(t, fmt.Sprint("number at ", c[0]), meanAt(totals, "number_m3", c[0]), c[1], 0.01)
			testkit.Near(t, fmt.Sprint("diameter at ", c[0]), meanAt(totals, "gmd_m", c[0]), c[2], 0.01)
		}
	})
}
