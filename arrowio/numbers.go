package arrowio

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// decimalMark is '.' or ','. The other one, a space or an apostrophe may set off thousands.
type decimalMark rune

var (
	thousands = map[decimalMark]*regexp.Regexp{
		'.': regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([,' \x{A0}\x{202F}]\d{3})+(\.\d+)?$`),
		',': regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([.' \x{A0}\x{202F}]\d{3})+(,\d+)?$`),
	}
	spellings = strings.NewReplacer("−", "-", "D", "e", "d", "e") // A typeset minus, and Fortran's exponent.
)

// plain rewrites a number for strconv.
func (mark decimalMark) plain(cell string) (string, bool) {
	if cell == "" || !strings.ContainsAny(cell[len(cell)-1:], "0123456789.") {
		return "", false
	}
	regular := true
	for _, r := range cell {
		switch {
		case '0' <= r && r <= '9', r == rune(mark), r == 'e', r == 'E', r == '+', r == '-':
		case strings.ContainsRune("−Dd.,' \u00A0\u202F", r):
			regular = false
		default:
			return "", false
		}
	}
	if !regular {
		if cell = spellings.Replace(cell); strings.ContainsAny(strings.ReplaceAll(cell, string(mark), ""), ".,' \u00A0\u202F") {
			if !thousands[mark].MatchString(cell) {
				return "", false
			}
			cell = strings.Map(func(r rune) rune {
				if r == rune(mark) || r == '-' || '0' <= r && r <= '9' {
					return r
				}
				return -1
			}, cell)
		}
	}
	if mark == ',' {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	return cell, true
}

// number reads a finite number.
func (mark decimalMark) number(cell string) (float64, bool) {
	text, ok := mark.plain(cell)
	if !ok {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

// of returns the other mark for a cell that can be read only with that one, as spreadsheets leave exponents.
func (mark decimalMark) of(cell string) decimalMark {
	if _, ok := mark.plain(cell); ok {
		return mark
	}
	return '.' + ',' - mark
}

// rounding is half a unit in the last digit of a number.
func (mark decimalMark) rounding(cell string) float64 {
	text, _ := mark.plain(cell)
	exponent := 0
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		exponent, _ = strconv.Atoi(text[e+1:])
		text = text[:e]
	}
	_, decimals, _ := strings.Cut(text, ".")
	return 0.5 * math.Pow10(exponent-len(decimals))
}

func isNumber(cell string) bool {
	_, ok := decimalMark('.').number(cell)
	if !ok {
		_, ok = decimalMark(',').number(cell)
	}
	return ok
}

// special reads NaN and the infinities.
func special(cell string) (float64, bool) {
	if len(cell) < 3 || len(cell) > 9 || !strings.ContainsAny(cell[len(cell)-1:], "nNfFyY") {
		return 0, false
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil
}

// isMissing reports whether a cell is empty, or is how people and spreadsheets write "no value".
func isMissing(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "na", "n/a", "n.a.", "null", "none", "nat", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!":
		return true
	}
	return false
}

// findMark takes the decimal mark from the numbers that can be read in only one way.
func findMark(rows []row, separator rune, given decimalMark) (decimalMark, error) {
	if given != 0 {
		return given, nil
	}
	var points, commas, doubtLine int
	var doubt string
	for _, r := range rows {
		for _, cell := range r.cells {
			if !strings.ContainsAny(cell, ".,") {
				continue
			}
			_, point := decimalMark('.').number(cell)
			_, comma := decimalMark(',').number(cell)
			switch {
			case point && comma:
				// Semicolons come from countries that write 1.234 for 1234.
				if doubt == "" && (separator == ';' || strings.Contains(cell, ",")) {
					doubt, doubtLine = cell, r.line
				}
			case point:
				points++
			case comma:
				commas++
			}
		}
		if points+commas > 10_000 {
			break
		}
	}
	switch {
	case commas > points:
		return ',', nil
	case points == 0 && doubt != "":
		return 0, fmt.Errorf("line %d: %q may be a decimal or thousands; give the decimal mark with Decimal('.') or Decimal(',') "+
			"(motes convert: --decimal)", doubtLine, doubt)
	}
	return '.', nil
}
