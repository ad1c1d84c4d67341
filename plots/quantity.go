package plots

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/units"
)

// A quantity is what an axis shows.
type quantity struct{ name, unit string }

// measuredPrefix begins the names of columns that are drawn as points.
const measuredPrefix = "measured_"

var quantityNames = map[string]string{
	"number m-3": "Number concentration", "mass kg m-3": "Mass concentration", "surface m2 m-3": "Surface concentration",
	"gmd m": "Geometric mean diameter", "gsd ": "Geometric standard deviation", "dn_dlogdp m-3": "dN/dlog₁₀Dₚ",
	"cd ": "Drag coefficient", "cl ": "Lift coefficient", "ux": "uₓ", "uy": "uᵧ", "xi": "ξ", "strouhal": "Strouhal number",
}

func quantityOf(t arrow.Record, column string) quantity {
	c, _ := table.Find(t, column)
	name, unit := units.Of(c)
	if name = strings.TrimPrefix(name, measuredPrefix); unit == "1" {
		unit = ""
	}
	for _, key := range []string{name + " " + unit, name} {
		if known, ok := quantityNames[key]; ok {
			return quantity{known, unit}
		}
	}
	name = strings.ReplaceAll(name, "_", " ")
	if first, size := utf8.DecodeRuneInString(name); len(name) > 2 {
		name = string(unicode.ToUpper(first)) + name[size:]
	}
	return quantity{name, unit}
}

// readable returns the unit in which values up to largest read best, and its size in the quantity's own.
func (q quantity) readable(largest float64) (unit string, size float64) {
	type step struct {
		below float64
		unit  string
		size  float64
	}
	for _, s := range map[string][]step{
		"m": {{3e-6, "nm", 1e-9}, {1e-3, "µm", 1e-6}, {0.1, "mm", 1e-3}},
		"s": {{1e-3, "µs", 1e-6}, {0.1, "ms", 1e-3}, {601, "s", 1}, {7201, "min", 60}, {5 * 86400, "h", 3600}, {1e300, "d", 86400}},
	}[q.unit] {
		if largest > 0 && largest < s.below {
			return s.unit, s.size
		}
	}
	return exponent.ReplaceAllStringFunc(q.unit, func(s string) string {
		letter, size := utf8.DecodeRuneInString(s)
		return string(letter) + superscript(strings.TrimPrefix(s[size:], "^"))
	}), 1
}

var exponent = regexp.MustCompile(`\pL\^?-?[0-9]\b`)

// format writes a value to three digits, in the unit that suits values up to largest.
func (q quantity) format(value, largest float64) string {
	unit, size := q.readable(largest)
	return strings.TrimSpace(formatNumber(value/size, 3) + " " + unit)
}

// formatNumber writes 0.25, 1500 or 2.5×10⁻⁷.
func formatNumber(x float64, digits int) string {
	text := strconv.FormatFloat(x, 'e', digits-1, 64)
	rounded, _ := strconv.ParseFloat(text, 64)
	mantissa, power, _ := strings.Cut(text, "e")
	n, _ := strconv.Atoi(power)
	if n >= -4 && n <= 5 {
		return minus(strconv.FormatFloat(rounded, 'f', -1, 64))
	}
	if mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), "."); mantissa == "1" {
		return powerOfTen(n)
	}
	return minus(mantissa) + "×" + powerOfTen(n)
}

func powerOfTen(n int) string { return "10" + superscript(strconv.Itoa(n)) }

func minus(number string) string { return strings.Replace(number, "-", "−", 1) }
