package arrowio

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	unicodetext "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A row is a line of a text file, split into trimmed cells.
type row struct {
	line  int
	cells []string
}

// at returns a cell, or "" outside the row.
func (r row) at(j int) string {
	if j < 0 || j >= len(r.cells) {
		return ""
	}
	return r.cells[j]
}

// filled counts the cells that are not empty.
func (r row) filled() int {
	n := 0
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// A grid is a text file without its empty rows.
type grid struct {
	rows      []row
	separator rune
	unended   bool // The last line has no line end, so it may be half written.
}

func readText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	tooLong := fmt.Errorf("the file is over the limit of %d MiB for text; split it, or save it as Parquet", maxTextBytes>>20)
	if info, err := f.Stat(); err == nil && info.Size() > maxTextBytes {
		return "", tooLong
	}
	raw, err := io.ReadAll(io.LimitReader(f, maxTextBytes+1))
	if err != nil {
		return "", err
	} else if len(raw) > maxTextBytes {
		return "", tooLong
	}
	return decode(raw)
}

func decode(raw []byte) (string, error) {
	text, _, err := transform.Bytes(unicodetext.BOMOverride(unicodetext.UTF8.NewDecoder()), raw)
	return string(text), err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parseGrid splits text at tabs, semicolons, commas or spaces.
func parseGrid(text string) (grid, error) {
	if strings.Count(text[:min(len(text), 512)], "\x00") > 8 {
		return grid{}, errors.New("this is not text; export it from the instrument's software or the spreadsheet as CSV")
	}
	text = lineEnds.Replace(text)
	g := grid{unended: !strings.HasSuffix(text, "\n")}
	if first, _, _ := strings.Cut(text, "\n"); len(first) == 5 && strings.EqualFold(first[:4], "sep=") && strings.Contains(",;\t|", first[4:]) {
		g.separator, text = rune(first[4]), text[5:]
	} else {
		g.separator = findSeparator(text[:min(len(text), 256<<10)])
	}
	cells := strings.Count(text, "\n")
	if g.separator == ' ' {
		for range strings.FieldsSeq(text) {
			cells++
		}
	} else {
		cells += strings.Count(text, string(g.separator))
	}
	err := checkCells(cells)
	if err != nil {
		return g, err
	}
	if g.rows, err = split(text, g.separator); err == nil && len(g.rows) == 0 {
		err = errors.New("the file is empty")
	}
	return g, err
}

func checkCells(cells int) error {
	if cells > maxTextCells {
		return fmt.Errorf("the file has %d cells, over the limit of %d for text; split it, or save it as Parquet", cells, maxTextCells)
	}
	return nil
}

// findSeparator picks the one that sets the most numbers apart. Counting the
// separators themselves is misled by decimal commas and by commas in messages.
func findSeparator(sample string) rune {
	best, bestNumbers, bestCells := ',', 0, 0
	for _, separator := range "\t;, " {
		if separator == ' ' && bestNumbers > 0 {
			break
		}
		rows, _ := split(sample, separator)
		numbers, cells, numeric := 0, 0, 0
		for _, r := range rows {
			if len(r.cells) < 2 {
				continue
			}
			if cells += len(r.cells); slices.ContainsFunc(r.cells, isNumber) {
				numeric++
			}
			for _, cell := range r.cells {
				if isNumber(cell) {
					numbers++
				}
			}
		}
		if separator == ' ' && numbers <= numeric {
			break // One column of text with spaces in it.
		}
		if numbers > bestNumbers || bestNumbers == 0 && cells > bestCells {
			best, bestNumbers, bestCells = separator, numbers, cells
		}
	}
	return best
}

func split(text string, separator rune) (rows []row, err error) {
	keep := func(line int, cells []string) {
		for j, cell := range cells {
			cells[j] = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == 0 || r == '\uFEFF' })
		}
		if r := (row{line, cells}); r.filled() > 0 && !strings.HasPrefix(cells[0], "```") {
			rows = append(rows, r)
		}
	}
	if separator == ' ' {
		line := 0
		for s := range strings.Lines(text) {
			line++
			keep(line, splitSpaces(s))
		}
		return rows, nil
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		line, _ := reader.FieldPos(0)
		// A stray quote swallows the rows after it.
		if slices.ContainsFunc(cells, func(cell string) bool {
			_, after, broken := strings.Cut(cell, "\n")
			return broken && strings.Count(after, string(separator)) >= max(1, len(cells)-1)
		}) {
			return rows, fmt.Errorf("line %d opens a quote that runs over the rows after it; close it or remove it", line)
		}
		keep(line, cells)
	}
}

// splitSpaces keeps a unit in brackets with the word before it.
func splitSpaces(line string) (cells []string) {
	for word := range strings.FieldsSeq(line) {
		if last := len(cells) - 1; last >= 0 && strings.ContainsAny(word[:1], "([") && !strings.ContainsAny(cells[last], "([") {
			cells[last] += " " + word
		} else {
			cells = append(cells, word)
		}
	}
	return cells
}

// label reduces a heading to its letters and digits in lower case, since spelling varies.
func label(heading string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}
