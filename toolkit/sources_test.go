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

const acidMolecule = 0.098079 / 6.02214076e23 // kg

// acidic is an empty box with 1e13 molecules of sulfuric acid in each m³.
func acidic(options ...toolkit.Option) *toolkit.State {
	return must.M1(toolkit.FromModes(nil, append([]toolkit.Option{toolkit.Slots(16), toolkit.Vapour(toolkit.SulfuricAcid, 1e13*acidMolecule)}, options...)...))
}

func number(sim *toolkit.Simulation) []float64 {
	return column(must.M1(sim.Download()).Particles(), "number_m3")
}

func TestNucleationLaws(t *testing.T) {
	pair := map[string]float64{"H2SO4": 2}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		for name, c := range map[string]struct {
			law  toolkit.Nucleation
			want float64
		}{
			"activation":        {toolkit.Nucleation{Activation: 1e-6, Survival: 0.5}, 0.5 * 1e-6 * 1e13 * 10},
			"kinetic":           {toolkit.Nucleation{Kinetic: 1e-19, Slots: 3}, 1e-19 * 1e26 * 10},
			"precursor-limited": {toolkit.Nucleation{Activation: 1, Molecules: pair}, 5e12},
			"water-limited":     {toolkit.Nucleation{Activation: 1, Molecules: map[string]float64{"H2SO4": 1, "H2O": 10}}, 1e-15 / (10 * 0.018015 / 6.02214076e23)},
			"subsaturated":      {toolkit.Nucleation{Precursor: "H2O", Activation: 1, ValidSaturation: [2]float64{1, 10}}, 0},
		} {
			if c.law.Precursor == "" {
				c.law.Precursor = "H2SO4"
			}
			result := run(t, dev, acidic(toolkit.Vapour(toolkit.Water, 1e-15)), 10, c.law)
			conserved(t, result.Results, 1e-12)
			valid(t, result.State)
			made := column(result.Particles(), "number_m3")
			testkit.Near(t, name, sum(made[:max(1, c.law.Slots)]), c.want, 1e-12)
			testkit.Within(t, name+", in later slots", sum(made[max(1, c.law.Slots):]), 0, 0)
		}
		sim := upload(t, dev, acidic())
		refused(t, sim.Apply(1, toolkit.Nucleation{Precursor: "H2SO4", Activation: 1, ValidMolecules: [2]float64{1e11, 1e12}}), "1e+13", "valid_molecules")
		refused(t, sim.Apply(1, toolkit.Nucleation{Precursor: "H2SO4", Activation: 1, ValidTemperature: [2]float64{250, 280}}), "298.15", "valid_temperature")
	})
}

func TestWholeNucleationRoundsWithoutBiasAndScalesTheVolume(t *testing.T) {
	law := toolkit.Nucleation{Precursor: "H2SO4", Activation: 1e-6, Whole: true}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		result := run(t, dev, acidic(toolkit.Volume(2.3e-8), toolkit.Boxes(1000)), 10, law)
		conserved(t, result.Results, 1e-12)
		unbiased(t, "particles made", column(where(must.M1(result.Totals()), "time_s", 10), "active_slots"), 2.3, 0)

		large := acidic(toolkit.Volume(1e-6)) // It wants 100 slots a step.
		refused(t, upload(t, dev, large).Apply(10, law), "84 more free slots")
		result = run(t, dev, large, 50, law, toolkit.Resampling{MinScale: 0.01})
		conserved(t, result.Results, 1e-12)
		testkit.Near(t, "number, with none dropped", sum(column(result.Particles(), "number_m3")), 5e8, 1e-3)
		if volume := column(result.Environment(), "volume_m3")[0]; volume > 0.17e-6 {
			t.Errorf("volume = %g, want it scaled to 16 %% or less", volume)
		}
	})
}

func TestActivationFillsAscendingSlotsOrNothing(t *testing.T) {
	particles := func(boxes []int, numbers, masses []float64) tables.Table {
		return must.M1(tables.New(tables.Col("box", boxes), tables.Col("number_m3", numbers), tables.Col("mass_H2SO4_kg", masses)))
	}
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		base := acidic(toolkit.Boxes(2))
		holes := particles([]int{0, 0, 0, 0, 1}, []float64{1, 0, 2, 0, 3}, []float64{1e-18, 0, 1e-18, 0, 1e-18})
		sim := upload(t, dev, must.M1(toolkit.FromTables(holes, base.Species(), nil, base.Environment())))
		refused(t, sim.Activate(particles([]int{1, 0, 0, 0}, []float64{4, 5, 6, 7}, slices.Repeat([]float64{1e-18}, 4))), "box 0", "1 more free slot")
		must.M(sim.Activate(particles([]int{0, 1, 0}, []float64{4, 5, 6}, slices.Repeat([]float64{1e-18}, 3))))
		if got, want := number(sim), []float64{1, 4, 2, 6, 3, 5, 0, 0}; !slices.Equal(got, want) {
			t.Errorf("numbers = %v, want %v", got, want)
		}
		if got := column(must.M1(sim.Download()).FreeSlots(), "slot"); !slices.Equal(got, []float64{2, 3}) {
			t.Errorf("free slots = %v, want 2 and 3", got)
		}
		conserved(t, must.M1(sim.Measure(toolkit.Record{})), 1e-12)
	})
}

func TestEmissionGoesOnAtFixedCapacity(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		source := toolkit.Emission{Species: "A", Rate: 1e6, Diameter: 5e-8, GSD: 1.5, Charge: -1}
		result := run(t, dev, urban(toolkit.Slots(512)), 3000, source)
		conserved(t, result.Results, 1e-12)
		totals, sigma := must.M1(result.Totals()), math.Log(1.5)
		change := func(name string) float64 { return column(totals, name)[1] - column(totals, name)[0] }
		testkit.Near(t, "number", change("number_m3"), 3e9, 1e-10)
		testkit.Near(t, "charge", change("charge_e_m3"), -3e9, 1e-10)
		// The moments of a lognormal (Hatch & Choate 1929). Surface is not conserved by merging.
		testkit.Near(t, "volume", change("volume_m3_m3"), 3e9*math.Pi/6*math.Pow(5e-8, 3)*math.Exp(4.5*sigma*sigma), 1e-9)
		testkit.Near(t, "surface", change("surface_m2_m3"), 3e9*math.Pi*25e-16*math.Exp(2*sigma*sigma), 0.02)
		valid(t, result.State)

		refused(t, upload(t, dev, urban(toolkit.Slots(512)), toolkit.Resampling{Off: true}).Apply(1, source), "32 more free slots")
		refused(t, upload(t, dev, urban(toolkit.Slots(4)), toolkit.Resampling{Tolerance: 1e-6}).Apply(1, source), "tolerance")
	})
}

// A day of nucleation and growth in 256 slots comes out like the same day with room for every new slot.
func TestNucleationEventFitsFixedCapacity(t *testing.T) {
	onDevices(t, func(t *testing.T, dev *toolkit.Device) {
		day := func(spare int) tables.Table {
			state := must.M1(toolkit.FromModes(modes{{Number: 5e8, Diameter: 1e-7, GSD: 1.6, Of: toolkit.AmmoniumSulfate}},
				toolkit.Slots(256), toolkit.Spare(spare), toolkit.Vapour(toolkit.SulfuricAcid, 0)))
			result := run(t, dev, state, 86400, toolkit.GasEmission{Species: "H2SO4", Rate: 1e-14}, toolkit.Condensation{},
				toolkit.Nucleation{Precursor: "H2SO4", Kinetic: 1e-20}, toolkit.Dilution{Rate: 2e-5}, toolkit.TimeStep(60))
			conserved(t, result.Results, 1e-12)
			return must.M1(result.Totals())
		}
		tight, roomy := day(0), day(1440)
		for _, name := range []string{"number_m3", "gmd_m", "surface_m2_m3"} {
			testkit.Near(t, name, last(column(tight, name)), last(column(roomy, name)), 0.02)
		}
	})
}

func TestWantOfSlotsNamesARemedyThatWorks(t *testing.T) {
	dev, state := open(t, "cpu"), plume(toolkit.Slots(4))
	refused(t, second(dev.Upload(state, toolkit.Nucleation{Precursor: "H2SO4", Activation: 1e-6, Slots: 5})), "slots = 5", "the 4 of a box")
	sim := upload(t, dev, state)
	refused(t, sim.Apply(10, toolkit.Nucleation{Precursor: "H2SO4", Activation: 1e-6, Whole: true}), "smaller Volume")
	refused(t, sim.Activate(state.Particles()), "4 more free slots", "Spare")
}
