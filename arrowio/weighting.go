package arrowio

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/motes/motes/internal/units"
)

// A weighting says what the values of a size distribution are.
type weighting struct {
	unit   units.Unit
	perLog float64 // 1 for values per log₁₀ D, ln 10 per ln D, and 0 for values per bin.
}

// inBin gives the amount in a bin, in the file's unit.
func (w weighting) inBin(value float64, b bin) float64 {
	if w.perLog == 0 {
		return value
	}
	return value * w.perLog * b.decades()
}

// number gives the number in a bin [m⁻³]. The density [kg m⁻³] is used for values of mass.
func (w weighting) number(value float64, b bin, density float64) float64 {
	each, volume := 1.0, math.Pi/6*b.mid*b.mid*b.mid
	switch w.unit.SI {
	case "m m-3":
		each = b.mid
	case "m2 m-3":
		each = math.Pi * b.mid * b.mid
	case "m3 m-3":
		each = volume
	case "kg m-3":
		each = volume * density
	}
	return w.inBin(value, b) * w.unit.Factor / each
}

// concentrationUnit reads a unit of anything per volume of air.
func concentrationUnit(text string) (units.Unit, bool) {
	u, ok := units.Parse(restoreLatin1(text))
	return u, ok && strings.HasSuffix(u.SI, "m-3")
}

var (
	lostMicro = regexp.MustCompile(`\x{FFFD}([mg])`)
	lostCube  = regexp.MustCompile(`(/c?m|m-)\x{FFFD}`)
)

// restoreLatin1 puts back the µ and ³ of a unit, which Latin-1 files lose, where nothing else can stand.
func restoreLatin1(unit string) string {
	return lostCube.ReplaceAllString(lostMicro.ReplaceAllString(unit, "u$1"), "${1}3")
}

// transformed matches a heading whose values are a logarithm or a multiple of what it names.
var transformed = regexp.MustCompile(`(?i)^\W*(log|lg|ln)(10)?[ _(]*d[nsvmw]|[x×*/] ?(10\^|10{2}|1e)|(^|[ (])(10\^|1e[-+]?\d)`)

// parseWeighting reads a heading such as "dN/dlogDp (cm-3)", "dn_dlogdp_m3" or "N cm-3". The unit is
// used if the heading has none. Only "N" and "number" mean per bin: "concentration" is used for both.
func parseWeighting(heading, unit string) (w weighting, ok bool) {
	quantity, written := units.FromName(heading)
	if _, ok := concentrationUnit(written); !ok {
		quantity, written = heading, unit
		if first, rest, cut := strings.Cut(heading, " "); cut {
			if _, ok := concentrationUnit(rest); ok {
				quantity, written = first, rest
			}
		}
	}
	if w.unit, ok = concentrationUnit(written); !ok {
		return w, false
	}
	switch name := label(quantity); {
	case transformed.MatchString(quantity):
		return w, false
	case strings.Contains(name, "dloge"):
		w.perLog = math.Ln10
	case strings.Contains(name, "dlog"):
		w.perLog = 1
	case strings.Contains(name, "dln"):
		w.perLog = math.Ln10
	default:
		return w, slices.Contains([]string{"n", "dn", "number", "dw", "s", "ds", "surface", "v", "dv", "volume"}, name)
	}
	return w, true
}

// givenWeighting reads the values of the option Units.
func givenWeighting(s settings) (weighting, error) {
	w, ok := parseWeighting(s.values, "")
	if !ok {
		return w, fmt.Errorf("the values are given as %q; want a quantity and a unit, such as \"dN/dlogDp cm-3\", \"dV/dlnDp um3/cm3\", or \"N m-3\" for the number in each bin", s.values)
	}
	return w, nil
}

// lattice gives the exact bins of an instrument with that many per decade, whose edges are
// 10^(k/perDecade) m. It reports whether the printed midpoints are their neighbouring bins, rounded.
func lattice(printed []float64, perDecade float64) ([]bin, bool) {
	bins, first := make([]bin, len(printed)), math.Floor(perDecade*math.Log10(printed[0]))
	for i, d := range printed {
		edge := func(offset float64) float64 { return math.Pow(10, (first+float64(i)+offset)/perDecade) }
		if bins[i] = (bin{edge(0), edge(0.5), edge(1)}); !(math.Abs(d-bins[i].mid) <= printError(d)) {
			return nil, false
		}
	}
	return bins, true
}

// printError is how far a diameter may lie from what was printed, with three digits or more and perhaps rounded twice.
func printError(d float64) float64 {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(d, 'e', 9, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return 0.56*math.Pow10(power-max(2, len(strings.TrimRight(mantissa, "0"))-2)) + 2e-5*d
}

// perDecade is the whole number of bins in a decade that comes nearest to the midpoints.
func perDecade(printed []float64) float64 {
	return math.Round(float64(len(printed)-1) / math.Log10(printed[len(printed)-1]/printed[0]))
}

// inferBins gives edges to two or more rising midpoints: an instrument's lattice if they lie on one, or else halfway in log D.
func inferBins(mids []float64) []bin {
	if c := perDecade(mids); len(mids) >= 8 && c >= 4 {
		if bins, ok := lattice(mids, c); ok {
			return bins
		}
	}
	bins, last := make([]bin, len(mids)), len(mids)-1
	for i, d := range mids {
		if bins[i].mid = d; i > 0 {
			bins[i].lo = math.Sqrt(d * mids[i-1])
			bins[i-1].hi = bins[i].lo
		}
	}
	bins[0].lo, bins[last].hi = mids[0]*mids[0]/bins[0].hi, mids[last]*mids[last]/bins[last].lo
	return bins
}
