package units

import (
	"testing"

	"github.com/motes/motes/internal/testkit"
)

func TestParse(t *testing.T) {
	// One of each unit in SI, by definition.
	for text, want := range map[string]struct {
		si    string
		value float64
	}{
		"°C": {"K", 274.15}, "°F": {"K", 255.927777777778}, "hPa": {"Pa", 100}, "#/cm³": {"m-3", 1e6}, "1/cm^3": {"m-3", 1e6},
		"µg m⁻³": {"kg m-3", 1e-9}, "µm²/cm³": {"m2 m-3", 1e-6}, "L/min": {"m3 s-1", 1 / 60e3}, "m s-1": {"m s-1", 1}, "%": {"1", 0.01},
	} {
		u, _ := Parse(text)
		if testkit.Near(t, text, u.Factor+u.Offset, want.value, 1e-12); u.SI != want.si {
			t.Errorf("%s is in %q, want %q", text, u.SI, want.si)
		}
	}
	for _, text := range []string{"", "Mg/m3"} {
		if u, ok := Parse(text); ok {
			t.Errorf("%q gives %v", text, u)
		}
	}
}

func TestFromName(t *testing.T) {
	for name, want := range map[string]string{
		"number_m3": "m-3", "volume_m3": "m3", "mass_kg_m3": "kg m-3", "time_s": "s", "dilution_s": "s-1", "updraft_m_s": "m s-1",
		"temperature_K": "K", "Time (min)": "min", "time_min": "min", "x_min": "", "case_c": "", "cd": "",
	} {
		if _, got := FromName(name); got != want {
			t.Errorf("%s is in %q, want %q", name, got, want)
		}
	}
}

func TestNameKeepsFormulas(t *testing.T) {
	for quantity, want := range map[string]string{
		"Gas H2SO4": "gas_H2SO4_kg_m3", "gas_Hg": "gas_Hg_kg_m3", "NaCl": "NaCl_kg_m3", "Organic Mass": "organic_mass_kg_m3", "DENSITY": "density_kg_m3",
	} {
		if got := Name(quantity, "kg m-3"); got != want {
			t.Errorf("%s gives %s, want %s", quantity, got, want)
		}
	}
}
