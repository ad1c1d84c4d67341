package notebook

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

var (
	// volatile marks a line that tells of the machine, not of the result.
	volatile  = regexp.MustCompile(`(?i)\b(cpus?|cuda|gpus?|took|wall-clock|[MG]LUPS|steps/s)\b`)
	number    = regexp.MustCompile(`[-+]?\d+(\.\d+)?(?:[eE]([-+]?\d+))?`)
	directive = regexp.MustCompile(`(?m)^\s*// check:(.*)$`)
)

// Compare returns an error that lists how the outputs of ran, a result of stored.Run,
// differ from those stored. docs/notebooks.md gives the rules.
func Compare(stored, ran *Notebook) error {
	var errs []error
	fresh := ran.code()
	for i, cell := range stored.code() {
		if err := compareCell(cell, fresh[i]); err != nil {
			errs = append(errs, fmt.Errorf("cell [%d]: %w", i+1, err))
		}
	}
	return errors.Join(errs...)
}

func compareCell(stored, ran *Cell) error {
	tol, err := parseTolerance(string(stored.Source))
	if err != nil || tol.off {
		return err
	}
	want, got := results(stored.Outputs), results(ran.Outputs)
	const maxListed = 10
	var differences []string
	line := func(lines []string, i int) string {
		if i < len(lines) {
			return lines[i]
		}
		return "(nothing)"
	}
	for i := range max(len(want), len(got)) {
		if w, g := line(want, i), line(got, i); !tol.sameLine(w, g) {
			differences = append(differences, fmt.Sprintf("\n  stored: %s\n     now: %s", w, g))
		}
	}
	if n := len(differences); n > 0 {
		return fmt.Errorf("%d of %d lines differ%s", n, max(len(want), len(got)), strings.Join(differences[:min(n, maxListed)], ""))
	}
	return nil
}

// results returns the lines to compare. Printed text comes first, since GoNB does not
// keep it in order with displays.
func results(outputs []Output) []string {
	lines := strings.Split(printed(outputs, "stdout"), "\n")
	for _, o := range outputs {
		switch page, plain := o.content("text/html"), o.content("text/plain"); {
		case !strings.Contains(plain, "\n") && volatile.MatchString(plain): // A notice or a finished progress bar.
		case o.Data["image/png"] != nil, o.Data["image/svg+xml"] != nil:
			lines = append(lines, figure)
		case page != "":
			lines = append(lines, htmlResults(page)...)
		default:
			lines = append(lines, strings.Split(cmp.Or(o.content("text/markdown"), plain), "\n")...)
		}
	}
	var kept []string
	for _, line := range lines {
		if line = strings.Join(strings.Fields(line), " "); line != "" && !volatile.MatchString(line) {
			kept = append(kept, line)
		}
	}
	return kept
}

const figure = "(a figure)"

// htmlResults returns a line for each table row and each image.
func htmlResults(page string) (lines []string) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return []string{page}
	}
	for node := range root.Descendants() {
		if node.Type != html.ElementNode {
			continue
		}
		switch node.Data {
		case "img", "svg":
			lines = append(lines, figure)
		case "tr":
			var row []string
			for part := range node.Descendants() {
				if part.Type == html.TextNode {
					row = append(row, part.Data)
				}
			}
			lines = append(lines, strings.Join(row, " "))
		}
	}
	return lines
}

type tolerance struct {
	relative, absolute float64
	off                bool
}

// parseTolerance reads a cell's "// check:" comment, if it has one.
func parseTolerance(source string) (tolerance, error) {
	tol := tolerance{relative: 1e-3}
	for _, match := range directive.FindAllStringSubmatch(source, -1) {
		for setting := range strings.FieldsSeq(match[1]) {
			name, text, _ := strings.Cut(setting, "=")
			value, err := strconv.ParseFloat(text, 64)
			valid := err == nil && value >= 0 && !math.IsInf(value, 0)
			switch {
			case setting == "off":
				tol.off = true
			case name == "rtol" && valid:
				tol.relative = value
			case name == "atol" && valid:
				tol.absolute = value
			default:
				return tol, fmt.Errorf("%q after \"// check:\", want off, or rtol=X and atol=X with X at least 0", setting)
			}
		}
	}
	return tol, nil
}

// sameLine reports whether the words are equal and the numbers close.
func (tol tolerance) sameLine(want, got string) bool {
	// Spaces are padding, which changes with a number's width.
	words := func(line string) string { return strings.ReplaceAll(number.ReplaceAllString(line, "\n"), " ", "") }
	if words(want) != words(got) {
		return false
	}
	gotNumbers := number.FindAllStringSubmatch(got, -1)
	for i, wanted := range number.FindAllStringSubmatch(want, -1) {
		w, wantUnit := parseNumber(wanted)
		g, gotUnit := parseNumber(gotNumbers[i])
		// Two values on either side of a rounding boundary print one unit apart.
		rounding := 1.001 * min(wantUnit, gotUnit)
		if w != g && !(math.Abs(g-w) <= max(tol.relative*math.Abs(w), tol.absolute, rounding)) {
			return false
		}
	}
	return true
}

// parseNumber returns the value of a match of number and the unit of its last decimal, if it has decimals.
func parseNumber(match []string) (value, unit float64) {
	value, _ = strconv.ParseFloat(match[0], 64)
	if match[1] == "" {
		return value, 0
	}
	exponent, _ := strconv.Atoi(match[2])
	return value, math.Pow10(exponent - len(match[1]) + 1)
}
