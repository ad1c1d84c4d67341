package arrowio

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/units"
)

func readCSV(path string, s settings) (arrow.Record, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	if at := strings.IndexRune(text, utf8.RuneError); at >= 0 {
		return nil, fmt.Errorf("line %d is not UTF-8; save the file as \"CSV UTF-8\"", 1+strings.Count(text[:at], "\n"))
	}
	var notes sidecar
	if description, err := readText(path + ".json"); err == nil && json.Unmarshal([]byte(description), &notes) != nil {
		return nil, fmt.Errorf("%s.json, which holds its units, is damaged; mend or delete it", path)
	}
	if t, ok := parseOwnCSV(text, notes); ok {
		return t, nil
	}
	g, err := parseGrid(text)
	if err != nil {
		return nil, err
	}
	sheet, err := findSheet(g, s)
	if err != nil {
		return nil, err
	}
	return sheet.table(notes)
}

// parseOwnCSV reads a file exactly, empty rows and spaces included, if it is still as Write left it.
func parseOwnCSV(text string, notes sidecar) (arrow.Record, bool) {
	if len(notes.Columns) == 0 || strings.Count(text, ",")+strings.Count(text, "\n") > maxTextCells {
		return nil, false
	}
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(lines) == 0 || !slices.EqualFunc(lines[0], notes.Columns, func(name string, c sidecarColumn) bool { return unguard(name) == c.Name }) {
		return nil, false
	}
	s := sheet{names: lines[0], units: make([]string, len(lines[0])), mark: '.'}
	for i, cells := range lines[1:] {
		s.rows = append(s.rows, row{i + 2, cells})
	}
	t, err := s.table(notes)
	return t, err == nil
}

// A sheet is the table within a text file.
type sheet struct {
	names, units []string // Names are empty if the file has no header.
	rows         []row
	mark         decimalMark
	order        dateOrder
	measured     bool // Zero-padded cells are numbers, whatever their heading.
}

// isValue reports whether a cell is a number, date or time, as no heading of a column of them is.
func isValue(cell string) bool {
	if _, ok := special(cell); ok || isNumber(cell) {
		return true
	}
	if _, ok := parseClock(cell); ok {
		return true
	}
	_, ok := parseStamp(cell, 0)
	return ok
}

// findSheet finds the column names, their units and the data among titles, comments and repeated headers.
func findSheet(g grid, s settings) (sheet, error) {
	rows := dropComments(g.rows)
	if len(rows) == 0 {
		return sheet{}, errors.New("the file has only comments")
	}
	start := firstData(rows)
	header, unitRow := findHeader(rows[:start], start < len(rows))
	sh := sheet{order: s.order}
	body := rows[max(header, unitRow)+1:]
	if header < 0 || len(body) > 0 && start < len(rows) && 2*rows[header].filled() <= rows[start].filled() && len(rows[header].cells) < rows[start].filled() {
		body = rows[start:] // Only titles lie above.
		sh.names = make([]string, len(body[0].cells))
	} else {
		sh.names = rows[header].cells
	}
	sh.units = make([]string, len(sh.names))
	for j, name := range sh.names {
		if _, sh.units[j] = units.Bracketed(name); unitRow >= 0 && sh.units[j] == "" {
			if unit := strings.Trim(rows[unitRow].at(j), "()[]"); !isMissing(unit) {
				sh.units[j] = unit
			}
		}
	}
	width := len(sh.names)
	if err := checkCells(width * len(body)); err != nil {
		return sh, err
	}
	for _, r := range body {
		switch extra := (row{cells: r.cells[min(width, len(r.cells)):]}); {
		case slices.Equal(r.cells, sh.names), unitRow >= 0 && slices.Equal(r.cells, rows[unitRow].cells):
		case extra.filled() > 0:
			return sh, fmt.Errorf("line %d has %d cells and the table has %d columns; quote any cell that holds %q, or save with semicolons",
				r.line, len(r.cells), width, g.separator)
		case r.filled() < width && slices.ContainsFunc(r.cells, func(cell string) bool { return slices.Contains([]string{"total", "totals", "sum"}, label(cell)) }):
			return sh, fmt.Errorf("line %d is a row of totals; remove it", r.line)
		case g.separator == ' ' && len(r.cells) < width:
			return sh, fmt.Errorf("line %d has %d of %d cells, and spaces do not show which are missing; write NA in their place", r.line, len(r.cells), width)
		default:
			sh.rows = append(sh.rows, r)
		}
	}
	var err error
	sh.mark, err = findMark(append([]row{{rows[0].line, sh.names}}, sh.rows...), g.separator, s.mark)
	return sh, err
}

// dropComments removes rows that begin with #, but for one that names the columns below it, as NumPy writes.
func dropComments(rows []row) (kept []row) {
	isComment := func(r row) bool {
		return strings.HasPrefix(r.at(0), "#") && !isMissing(r.at(0))
	}
	for i, r := range rows {
		if !isComment(r) {
			kept = append(kept, r)
		} else if len(kept) == 0 && i+1 < len(rows) && isValue(rows[i+1].at(0)) {
			names := slices.Clone(r.cells)
			if names[0] = cmp.Or(strings.TrimSpace(names[0][1:]), "#"); names[0] == "#" && len(names) > len(rows[i+1].cells) {
				names = names[1:]
			}
			if len(names) == len(rows[i+1].cells) {
				kept = append(kept, row{r.line, names})
			}
		}
	}
	return kept
}

// firstData returns the first row that has values, and no text, in the columns that hold values further down.
func firstData(rows []row) int {
	var votes []int
	tail := rows[len(rows)/2:]
	for i := 0; i < len(tail); i += 1 + len(tail)/50 {
		for j, cell := range tail[i].cells {
			if j == len(votes) {
				votes = append(votes, 0)
			}
			if isValue(cell) {
				votes[j] += 2
			} else if !isMissing(cell) {
				votes[j]--
			}
		}
	}
	for i, r := range rows {
		values, text := 0, 0
		for j, cell := range r.cells[:min(len(r.cells), len(votes))] {
			if votes[j] > 0 && isValue(cell) {
				values++
			} else if votes[j] > 0 && !isMissing(cell) {
				text++
			}
		}
		// An empty corner above an index, as pandas writes, marks a header.
		corner := i == 0 && len(rows) > 1 && r.at(0) == "" && rows[1].at(0) != ""
		if values > 0 && text == 0 && !corner && (i+1 == len(rows) || 2*len(r.cells) > rows[i+1].filled()) {
			return i
		}
	}
	return len(rows)
}

// findHeader returns the indices of the rows of names and of units among the rows above the data, or -1.
func findHeader(above []row, valuesBelow bool) (header, unitRow int) {
	header, unitRow = -1, -1
	hasValue := func(r row) bool { return slices.ContainsFunc(r.cells, isValue) }
	for i, r := range above {
		switch {
		case valuesBelow && header >= 0 && header == i-1 && 2*above[header].filled() > r.filled() && isUnitRow(r):
			unitRow = i
		case header < 0,
			r.filled() > above[header].filled() && (!hasValue(r) || 2*above[header].filled() <= r.filled()),
			r.filled() == above[header].filled() && valuesBelow && !hasValue(r) && isDetail(above[header]):
			header, unitRow = i, -1
		}
	}
	return header, unitRow
}

// isDetail reports whether a row is a note such as "Exported by: Ann", or names groups of columns.
func isDetail(r row) bool {
	return r.filled() <= 2 || len(slices.Compact(slices.Clone(r.cells))) < len(r.cells)
}

func isUnitRow(r row) bool {
	known := 0
	for _, cell := range r.cells {
		if _, ok := units.Parse(cell); isNumber(cell) && cell != "1" {
			return false
		} else if ok || cell != "" && strings.ContainsAny(cell[:1], "([") {
			known++
		}
	}
	return 2*known >= r.filled() && !slices.ContainsFunc(r.cells, func(cell string) bool {
		name, unit := units.Bracketed(cell)
		return name != "" && unit != ""
	})
}

// table converts each column to the type that the sidecar gives, or that its cells show.
func (s sheet) table(notes sidecar) (arrow.Record, error) {
	described := map[string]sidecarColumn{}
	for _, c := range notes.Columns {
		described[c.Name] = c
	}
	var columns []table.Column
	seen := map[string]bool{}
	for j, name := range s.names {
		if name = unguard(name); name == "" {
			if !slices.ContainsFunc(s.rows, func(r row) bool { return r.at(j) != "" }) {
				continue
			}
			name = fmt.Sprint(unnamed, j+1)
		}
		if seen[name] {
			return nil, fmt.Errorf("two columns are named %q; rename one", name)
		}
		seen[name] = true
		values, err := s.column(j, name, kind(described[name].Type))
		if err != nil {
			return nil, err
		}
		columns = append(columns, table.Of(name, cmp.Or(described[name].Unit, s.units[j]), values))
	}
	return newTable(columns, arrow.MetadataFrom(notes.Provenance)), nil
}

// unnamed and its position name a column that has no heading.
const unnamed = "column_"
