package arrowio

import (
	"slices"
	"strings"
	"unicode"

	"github.com/motes/motes/internal/units"
)

var (
	conditionWords  = []string{"temperature", "temp", "pressure", "press", "humidity", "rh", "volume", "dilution"}
	numberWords     = []string{"time", "elapsed", "year", "month", "day", "hour", "minute", "second", "count", "counts", "concentration", "flow", "diameter", "dp"}
	identifierWords = []string{"id", "code", "serial", "no", "number", "name", "label", "station", "site", "sensor", "status", "flag", "flags", "note", "notes"}
	indexNames      = []string{"box", "scan", "step", "level", "member"}
)

// wordsOf splits a heading into its words in lower case, without digits.
func wordsOf(heading string) []string {
	return strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasAny(words, among []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(among, word) })
}

// endsIn looks at the last word, which says what a column is: compare "Sensor temperature" and "Temperature sensor".
func endsIn(words, among []string) bool { return hasAny(words[max(len(words)-1, 0):], among) }

// namesCondition reports whether a heading is, or may be, that of a chamber's temperature, humidity, gas and so on.
func namesCondition(quantity string) (is, may bool) {
	words := wordsOf(quantity)
	is = endsIn(words, conditionWords) || slices.Contains([]string{"t", "p"}, label(quantity))
	return is, is || !endsIn(words, identifierWords) && (hasAny(words, conditionWords) || len(words) > 1 && words[0] == "gas")
}

// namesNumbers reports whether a heading and its unit are those of a quantity or a time, and not of an identifier.
func namesNumbers(heading, unit string) bool {
	quantity, written := units.FromName(heading)
	if unit != "" {
		written = unit
	}
	_, known := units.Parse(written)
	_, condition := namesCondition(quantity)
	words := wordsOf(quantity)
	return known || condition || slices.Contains(indexNames, heading) || !endsIn(words, identifierWords) && (written != "" || hasAny(words, numberWords))
}
