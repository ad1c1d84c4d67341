// Package units reads units as people write them, and the units in column names.
package units

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/motes/motes/internal/table"
)

// Unit converts to SI: si = value*Factor + Offset.
type Unit struct {
	SI             string // As in field metadata, such as "kg m-3".
	Factor, Offset float64
}

// known is keyed by the spelling that fold gives.
var known = func() map[string]Unit {
	all := map[string]Unit{}
	add := func(si string, factor float64, spellings string) {
		for s := range strings.FieldsSeq(spellings) {
			all[s] = Unit{SI: si, Factor: factor}
		}
	}
	add("1", 1, "1 - fraction")
	add("1", 0.01, "% pct percent")
	add("s", 1, "s sec secs second seconds")
	add("s", 1e-3, "ms")
	add("s", 60, "min mins minute minutes")
	add("s", 3600, "h hr hrs hour hours")
	add("s", 86400, "d day days")
	add("s-1", 1, "s-1 /s hz")
	add("s-1", 1.0/60, "min-1 /min")
	add("s-1", 1.0/3600, "h-1 /h /hr")
	add("K", 1, "k kelvin")
	add("Pa", 1, "pa")
	add("Pa", 100, "hpa mbar")
	add("Pa", 1e3, "kpa")
	add("Pa", 1e5, "bar")
	add("Pa", 101325, "atm")
	add("Pa", 101325.0/760, "torr")
	add("m s-1", 1, "m/s ms-1")
	add("m s-1", 0.01, "cm/s cms-1")
	add("m3", 1, "m3")
	add("m3", 1e-3, "l litre litres liter liters")
	add("m3 s-1", 1, "m3/s m3s-1")
	add("m3 s-1", 1e-3/60, "l/min lpm lmin-1")
	lengths := map[string]float64{"m": 1, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "nm": 1e-9}
	for name, size := range lengths {
		add("m", size, name)
	}
	for name, size := range map[string]float64{"kg": 1, "g": 1e-3} {
		add("kg", size, name)
	}
	for per, volume := range map[string]float64{"/m3": 1, "m-3": 1, "/cm3": 1e-6, "cm-3": 1e-6, "/cc": 1e-6, "/l": 1e-3} {
		add("m-3", 1/volume, per)
		for name, size := range lengths {
			add("m m-3", size/volume, name+per)
			add("m2 m-3", size*size/volume, name+"2"+per)
			add("m3 m-3", size*size*size/volume, name+"3"+per)
		}
		for name, size := range map[string]float64{"kg": 1, "g": 1e-3, "mg": 1e-6, "ug": 1e-9, "ng": 1e-12} {
			add("kg m-3", size/volume, name+per)
		}
	}
	for _, s := range []string{"c", "degc", "celsius"} {
		all[s] = Unit{"K", 1, 273.15}
	}
	for _, s := range []string{"f", "degf", "fahrenheit"} {
		all[s] = Unit{"K", 5.0 / 9, 459.67 * 5 / 9}
	}
	return all
}()

var plain = strings.NewReplacer("µ", "u", "μ", "u", "²", "2", "³", "3", "⁻", "-", "−", "-", "¹", "1", "℃", "c",
	"°", "", "^", "", "#", "", "particles", "", "per", "/", " ", "", "·", "", "*", "", "{", "", "}", "")

func fold(text string) string {
	text = strings.ToLower(strings.TrimSpace(text))
	if text != "percent" {
		text = plain.Replace(text)
	}
	if strings.HasPrefix(text, "1/") {
		return text[1:]
	}
	return text
}

// Parse reads a unit such as "µg/m³", "cm^-3" or "°C".
func Parse(text string) (Unit, bool) {
	if strings.HasPrefix(text, "Mg") { // A tonne, or a µg or mg that has been capitalised.
		return Unit{}, false
	}
	u, ok := known[fold(text)]
	return u, ok
}

// Bracketed splits a heading such as "Time (min)" or "T [K]" into its name and what is in the brackets.
func Bracketed(heading string) (name, unit string) {
	for _, pair := range [][2]string{{"(", ")"}, {"[", "]"}, {"（", "）"}} {
		if rest, ok := strings.CutSuffix(heading, pair[1]); ok && strings.Contains(rest, pair[0]) {
			open := strings.LastIndex(rest, pair[0])
			return strings.TrimSpace(rest[:open]), strings.TrimSpace(rest[open+len(pair[0]):])
		}
	}
	return heading, ""
}

// endings are the ways in which a column name ends in a unit, longest first.
var endings = [][2]string{
	{"_kg_m3_s", "kg m-3 s-1"}, {"_kg_mol", "kg mol-1"}, {"_kg_m3", "kg m-3"}, {"_ug_m3", "µg m-3"},
	{"_m2_m3", "m2 m-3"}, {"_m3_m3", "m3 m-3"}, {"_m2_s", "m2 s-1"}, {"_m3_s", "m3 s-1"}, {"_m_s", "m s-1"},
	{"_per_s", "s-1"}, {"_1_s", "s-1"}, {"_cm3", "cm-3"}, {"_m3", "m-3"}, {"_m2", "m2"}, {"_kg", "kg"}, {"_pct", "%"},
	{"_hpa", "hPa"}, {"_kpa", "kPa"}, {"_pa", "Pa"}, {"_degc", "°C"}, {"_min", "min"}, {"_hz", "Hz"},
	{"_nm", "nm"}, {"_um", "µm"}, {"_m", "m"}, {"_s", "s"}, {"_h", "h"}, {"_k", "K"}, {"_c", "°C"},
}

// FromName splits a column name such as "mass_kg_m3" or "Time (min)" into its quantity and unit.
// The unit is empty if the name states none.
func FromName(name string) (quantity, unit string) {
	if quantity, unit = Bracketed(name); unit != "" {
		return quantity, unit
	}
	for _, e := range endings {
		cut := len(name) - len(e[0])
		if cut <= 0 || !strings.EqualFold(strings.ReplaceAll(name[cut:], " ", "_"), e[0]) {
			continue
		}
		quantity, unit = name[:cut], e[1]
		is := func(words ...string) bool {
			for _, w := range words {
				if strings.Contains(strings.ToLower(quantity), w) {
					return true
				}
			}
			return false
		}
		switch {
		case unit == "m-3" && is("volume"):
			unit = "m3"
		case unit == "m3 s-1" && !is("flow", "kernel", "volume"):
			unit = "m-3 s-1"
		case unit == "s" && is("rate", "dilution", "vorticity", "frequency", "coefficient"):
			unit = "s-1"
		case (unit == "min" || unit == "h") && !is("time", "elapsed", "duration") && quantity != "t",
			unit == "°C" && e[0] == "_c" && !is("temp") && !strings.EqualFold(quantity, "t"):
			continue // As in "x_min" or "case_c".
		}
		return quantity, unit
	}
	return name, ""
}

// Of returns a column's quantity, and the unit in its metadata or else in its name.
func Of(c table.Column) (quantity, unit string) {
	quantity, unit = FromName(c.Field.Name)
	if c.Unit() != "" {
		unit = c.Unit()
		if stem, ok := strings.CutSuffix(c.Field.Name, "_"+Name("", unit)); ok {
			quantity = stem
		}
	}
	return quantity, unit
}

// Name makes a column name from a quantity in any spelling and an SI unit: "mass_kg_m3" from "Mass" and "kg m-3".
// Chemical formulas keep their case.
func Name(quantity, si string) string {
	words := strings.FieldsFunc(quantity, func(r rune) bool { return r == '_' || unicode.IsSpace(r) })
	for i, word := range words {
		if shouted.MatchString(word) || capitalised.MatchString(word) && (i == 0 || strings.Contains(quantity, " ")) {
			words[i] = strings.ToLower(word)
		}
	}
	switch si {
	case "", "1":
	case "s-1":
		words = append(words, "per", "s")
	default:
		words = append(words, strings.Fields(strings.NewReplacer("-1", "", "-", "").Replace(strings.ToLower(si)))...)
	}
	return strings.Join(words, "_")
}

var capitalised, shouted = regexp.MustCompile(`^[A-Z][a-z]*$`), regexp.MustCompile(`^[A-Z]{5,}$`)
