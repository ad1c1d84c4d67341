package plots

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/display"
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
	"pm1": "PM1", "pm2_5": "PM2.5", "ccn": "CCN",
}

// word matches a name that begins with a word. A symbol, such as σ, pH or dN, keeps its case.
var word = regexp.MustCompile(`^[a-z]\p{Ll}{2,}( |$)`)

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
	if word.MatchString(name) {
		name = strings.ToUpper(name[:1]) + name[1:]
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
	return display.Unit(q.unit), 1
}

// formatter writes the values in one unit that suits them, to three digits or as many more as tell them apart.
func (q quantity) formatter(values []float64) func(float64) string {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	var largest float64
	for _, v := range values {
		if finite(v) {
			largest = max(largest, math.Abs(v))
		}
	}
	unit, size := q.readable(largest)
	digits := 3
	for i := 1; i < len(values); i++ {
		// Rounding may move neither by more than a tenth of the way to the other, unless they differ only by it.
		for gap := values[i] - values[i-1]; digits < 12 && gap > 1e-12*math.Abs(values[i]) &&
			max(roundingError(values[i]/size, digits), roundingError(values[i-1]/size, digits)) > 0.1*gap/size; {
			digits++
		}
	}
	return func(v float64) string { return strings.TrimSpace(formatNumber(v/size, digits) + " " + unit) }
}

func roundingError(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return math.Abs(rounded - x)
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
