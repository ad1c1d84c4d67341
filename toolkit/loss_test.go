package toolkit_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/toolkit"
)

func TestLossRates(t *testing.T) {
	barrel := toolkit.LayerLoss{Volume: 0.2093, WallArea: 1.988, FloorArea: 0.2463, Thickness: 0.06, Exponent: 0.26}
	curve := toolkit.MeasuredLoss{Diameters: []float64{1e-8, 1e-6}, Rates: []float64{3e-4, 1e-4}}
	inBarrel := func(f toolkit.Fractal) []toolkit.Option {
		return []toolkit.Option{toolkit.Temperature(293.4), toolkit.Pressure(1e5), toolkit.Agglomerates(f)}
	}
	sphere, loose, fine := inBarrel(toolkit.Fractal{}), inBarrel(toolkit.Fractal{Dimension: 2.3, PrimaryRadius: 4.5e-8}), inBarrel(toolkit.Fractal{Dimension: 2.2, PrimaryRadius: 1e-8})
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for i, c := range []struct {
			process           toolkit.Process
			diameter, density float64
			charge            int
			options           []toolkit.Option
			want, rtol        float64
		}{
			// Independent evaluations of the formulas; the third is Particula's.
			{toolkit.WallLoss{Radius: 1, EddyCoefficient: 0.1, Field: 1000}, 1e-7, 1000, 1, nil, 8.111580e-5, 1e-6},
			{toolkit.WallLoss{Length: 1, Width: 2, Height: 3, EddyCoefficient: 0.1, Field: 1000}, 1e-7, 1000, -1, nil, 9.914076e-5, 1e-6},
			{toolkit.WallLoss{Length: 1, Width: 1, Height: 1, EddyCoefficient: 1.5}, 2e-6, 1000, 5, nil, 1.39727287e-4, 1e-6},
			// PartMC's formulas, printed to five digits, with another law of viscosity in the mean free path.
			{barrel, 2e-8, 1800, 0, sphere, 2.5074e-4, 5e-3}, {barrel, 5e-7, 1800, 0, sphere, 2.9369e-5, 5e-3},
			{barrel, 1e-7, 1760, 0, loose, 2.8432e-5, 5e-3}, {barrel, 5e-7, 1760, 0, loose, 1.5766e-5, 5e-3},
			{barrel, 2e-8, 1800, 0, fine, 2.4919e-4, 5e-3}, {barrel, 5e-7, 1800, 0, fine, 7.9451e-6, 5e-3},
			{curve, 1e-7, 1000, 0, nil, 2e-4, 1e-12}, {curve, 1e-9, 1000, 0, nil, 3e-4, 1e-12}, {curve, 1e-5, 1000, 0, nil, 1e-4, 1e-12},
			{toolkit.Dilution{Rate: 2e-4}, 1e-7, 1000, 0, nil, 2e-4, 1e-12},
		} {
			of := toolkit.Species{Name: "A", Density: c.density, MolarMass: 0.1}
			state := must.M1(toolkit.FromModes(modes{{Number: 1e9, Diameter: c.diameter, Charge: c.charge, Of: of}}, append(c.options, toolkit.Slots(3), toolkit.Spare(2))...))
			for _, step := range []float64{10, 1000} {
				result := run(t, dev, state, 1000, c.process, toolkit.TimeStep(step))
				conserved(t, result.Results, 1e-12)
				testkit.Near(t, fmt.Sprint("rate ", i), math.Log(1e9/sum(column(result.Particles(), "number_m3")))/1000, c.want, c.rtol)
			}
		}
	})
}

func TestSampledLossIsUnbiased(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		loss := toolkit.MeasuredLoss{Diameters: []float64{1e-7}, Rates: []float64{0.01}, Sample: true}
		result := run(t, dev, urban(toolkit.Slots(500), toolkit.Boxes(200)), 100, loss)
		conserved(t, result.Results, 1e-12)
		valid(t, result.State)
		totals := where(must.M1(result.Totals()), "time_s", 100)
		unbiased(t, "number", column(totals, "number_m3"), 6.1e9/math.E, 0)
		unbiased(t, "active slots", column(totals, "active_slots"), 500/math.E, 0)
	})
}

func TestDilutionByBox(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		rates := []float64{0, 1e-3, 100}
		result := run(t, dev, plume(toolkit.Boxes(3)), 100, toolkit.PerBox(toolkit.Dilution{}, "rate", rates...))
		conserved(t, result.Results, 1e-12)
		valid(t, result.State) // The last box underflows.
		for b, rate := range rates {
			testkit.Near(t, "particles", sum(column(where(result.Particles(), "box", b), "number_m3")), 3.5e10*math.Exp(-100*rate), 1e-11)
			testkit.Near(t, "gas", column(where(result.Gas(), "box", b, "species", "H2SO4"), "concentration_kg_m3")[0], 1e-11*math.Exp(-100*rate), 1e-12)
		}
	})
}
