package arrowio

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/motes/motes/internal/units"
)

// A block is a run of scans under one header. An instrument that appends to a file starts a new block each time.
type block struct {
	preamble []row    // The settings above the header.
	headings []string // What each cell of a record is.
	records  []row    // One per scan, and possibly others.
	byColumn bool     // The file has a column for each record.
}

func (b block) place(i int) string {
	if b.byColumn {
		return fmt.Sprintf("column %d from line %d", i+2, b.records[i].line)
	}
	return fmt.Sprintf("line %d", b.records[i].line)
}

// find returns the position of the first heading whose label, without its unit, is one of these, or -1.
func (b block) find(labels ...string) int {
	return slices.IndexFunc(b.headings, func(h string) bool { return slices.Contains(labels, bare(h)) })
}

func bare(heading string) string {
	name, _ := units.Bracketed(heading)
	return label(name)
}

var (
	sampleLabels = []string{"sample", "scannumber", "samplenumber", "scan"}
	dateLabels   = []string{"date", "datetimesamplestart", "startdate"}
	nameLabels   = []string{"samplefile", "sampledata", "datasetname"}
	// settingLabels begin the lines that tell how the blocks below them are to be read.
	settingLabels = append([]string{"units", "weight", "channelsdecade", "aimversion", "classifiermodel"}, nameLabels...)
)

func isRowHeader(r row) bool {
	if isNumber(r.at(0)) && isValue(r.at(1)) && !isNumber(r.at(1)) { // Most rows are scans.
		return false
	}
	date, other, numbers := false, false, 0
	for _, cell := range r.cells {
		if isNumber(cell) {
			numbers++
		} else if name := bare(cell); slices.Contains(dateLabels, name) {
			date = true
		} else if slices.Contains(sampleLabels, name) || name == "starttime" || strings.HasPrefix(name, "diametermidpoint") {
			other = true
		}
	}
	return date && other && numbers >= 2
}

func isColumnHeader(rows []row) bool {
	return slices.Contains(sampleLabels, bare(rows[0].at(0))) && isNumber(rows[0].at(1)) &&
		slices.ContainsFunc(rows[:min(len(rows), 4)], func(r row) bool { return slices.Contains(dateLabels, bare(r.at(0))) })
}

// findBlocks finds the scans of an AIM export in either layout. It finds none in other files.
func findBlocks(g grid) (blocks []block) {
	var preamble []row
	for i := 0; i < len(g.rows); i++ {
		r := g.rows[i]
		switch {
		case isRowHeader(r):
			blocks, preamble = append(blocks, block{preamble: preamble, headings: r.cells}), nil
		case isColumnHeader(g.rows[i:]):
			end := i + 1
			for end < len(g.rows) && !isColumnHeader(g.rows[end:]) && !isRowHeader(g.rows[end]) && !isSetting(g.rows[end]) {
				end++
			}
			blocks, preamble, i = append(blocks, transpose(preamble, g.rows[i:end])), nil, end-1
		case len(blocks) == 0 || isSetting(r):
			preamble = append(preamble, r)
		case !blocks[len(blocks)-1].byColumn:
			last := &blocks[len(blocks)-1]
			last.records = append(last.records, r)
		}
	}
	return blocks
}

// isSetting reports whether a row is a setting of the whole export, with one value and not one per scan.
func isSetting(r row) bool {
	first := slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
	return slices.Contains(settingLabels, bare(r.at(first))) && (r.filled() <= 2 || r.at(first+1) != r.at(first+2)) ||
		r.filled() == 2 && slices.ContainsFunc(r.cells, func(cell string) bool { return slices.Contains(settingLabels, bare(cell)) })
}

func transpose(preamble, rows []row) block {
	b, cells := block{preamble: preamble, byColumn: true}, 0
	for _, r := range rows {
		b.headings, cells = append(b.headings, r.at(0)), cells+len(r.cells)
	}
	// The bound keeps a long header over short rows from filling memory.
	for j := 1; j < len(rows[0].cells) && j*len(rows) <= 4*cells+1e6; j++ {
		record := row{line: rows[0].line, cells: make([]string, len(rows))}
		for i, r := range rows {
			record.cells[i] = r.at(j)
		}
		b.records = append(b.records, record)
	}
	return b
}

// readSettings adds the name and value pairs of a preamble to settings.
func readSettings(preamble []row, settings map[string]string) {
	for _, r := range preamble {
		for j, cell := range r.cells {
			if name := bare(cell); slices.Contains(settingLabels, name) {
				if settings[name] = r.at(j + 1); settings[name] == "" {
					settings[name] = r.at(j - 1)
				}
			}
		}
	}
}

// midpoints returns the positions and values [m] of the first run of numeric headings, in rising
// order. Later runs are raw counts and the like.
func (b block) midpoints(mark decimalMark) (at []int, diameters []float64, err error) {
	for j, heading := range b.headings {
		d, ok := mark.of(heading).number(heading)
		n := len(at)
		if n == 0 && !ok {
			continue
		}
		next := row{cells: b.headings}.at(j + 1)
		if after, _ := mark.of(next).number(next); !ok && math.Abs(math.Log(after*1e-9/diameters[n-1])) < 0.3 {
			return nil, nil, fmt.Errorf("the diameter after %.4g nm is %.20q, not a number; mend it", diameters[n-1]*1e9, heading)
		}
		if d *= 1e-9; !ok || !(d > 0) || n > 0 && d == diameters[n-1] || n > 1 && (d > diameters[n-1]) != (diameters[1] > diameters[0]) {
			break
		}
		at, diameters = append(at, j), append(diameters, d)
	}
	if len(at) > 1 && diameters[0] > diameters[1] {
		slices.Reverse(at)
		slices.Reverse(diameters)
	}
	if len(at) < 2 {
		err = errors.New("an AIM header has no diameter midpoints; export the distribution, and not only its statistics")
	}
	return at, diameters, err
}

// flagColumns returns the positions of the instrument's messages.
func (b block) flagColumns() (at []int) {
	for j, heading := range b.headings {
		if name := bare(heading); strings.HasSuffix(name, "errors") ||
			slices.Contains([]string{"statusflag", "detectorstatus", "communicationstatus", "neutralizerstatus"}, name) {
			at = append(at, j)
		}
	}
	return at
}

// rejoin mends a row in which unquoted commas have split a message into several cells.
func rejoin(r row, width int, flagColumns []int, separator rune) row {
	for _, j := range slices.Backward(flagColumns) {
		end := j + 1
		for end-j <= len(r.cells)-width && r.at(end) != "" && !isNumber(r.at(end)) && !isNumber(r.at(j)) && r.at(j) != "" {
			end++
		}
		if end > j+1 {
			r.cells = slices.Concat(r.cells[:j], []string{strings.Join(r.cells[j:end], string(separator))}, r.cells[end:])
		}
	}
	return r
}

// flags joins the messages that do not just say that all is well.
func flags(r row, flagColumns []int) string {
	var messages []string
	for _, j := range flagColumns {
		if cell := r.at(j); cell != "" && !slices.Contains([]string{"normalscan", "normal", "ok", "on", "0", "none", "na", "noerrors"}, label(cell)) {
			messages = append(messages, cell)
		}
	}
	return strings.Join(messages, "; ")
}
