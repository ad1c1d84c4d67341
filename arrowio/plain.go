package arrowio

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/units"
)

// A plain table holds size distributions in one of three shapes: a column per scan,
// a row per scan under headings that are diameters, or a row per scan and bin.
type plain struct {
	arrow.Record
	settings
	columns []table.Column
	when    rowTimes
	measurement
}

const (
	unitsRemedy = `give Units("nm", "dN/dlogDp cm-3") with the file's units, or "N cm-3" for the number in each bin (motes convert: --diameter-unit and --values)`
	timesRemedy = `give the time between them with Every(420*time.Second) (motes convert: --every 420s)`
)

var diameterLabels = []string{"d", "dp", "dm", "diameter", "diam", "size", "midpoint", "diametermidpoint", "mobilitydiameter", "particlediameter"}

// These match the labels of the columns that may stand beside a distribution.
var (
	edgeLabel   = regexp.MustCompile(`^(bin)?(d|dp|diam|diameter|size|edge)?(?:(lo|low|lower|min|left)|(hi|high|up|upper|max|right))(bin)?(d|dp|diam|diameter|size)?(edge|bound|boundary|limit|cut|cutoff)?$`)
	indexLabel  = regexp.MustCompile(`^((bin|channel)(no|number|index|width)?|index|dlog(10)?dp?|dlndp?)$`)
	spreadWords = []string{"std", "stdev", "stddev", "sd", "deviation", "sigma", "error", "err", "uncertainty"}
)

func readPlain(t arrow.Record, s settings) (*measurement, error) {
	if t.NumCols() < 2 || t.NumRows() == 0 {
		return nil, errors.New("want an AIM export, or a table of diameters and concentrations; this has no rows or only one column")
	}
	p := plain{Record: t, settings: s, columns: table.Columns(t)}
	var err error
	if p.when, err = findTimes(t); err != nil && s.every == 0 {
		return nil, err
	} else if err != nil {
		p.when = rowTimes{}
	}
	diameter := slices.IndexFunc(p.columns, func(c table.Column) bool {
		quantity, _ := units.Of(c)
		return slices.Contains(diameterLabels, label(quantity))
	})
	perRow := p.when.seconds != nil || table.Has(t, "scan")
	switch first, _ := units.Of(p.columns[0]); {
	case diameter >= 0 && perRow:
		err = p.readLong(p.columns[diameter])
	case diameter >= 0:
		err = p.readColumns(diameter)
	case perRow || label(first) == "time":
		err = p.readRows()
	case strings.HasPrefix(first, unnamed) || s.diameterUnit != "":
		err = p.readColumns(0)
	default:
		err = fmt.Errorf("this is no AIM export, and no column is named like \"Diameter (nm)\"; if the first holds diameters, %s", unitsRemedy)
	}
	if err != nil {
		return nil, err
	}
	if s.every > 0 {
		for i := range p.scans {
			p.scans[i].seconds = float64(i) * s.every.Seconds()
		}
	}
	return &p.measurement, nil
}

// metres gives the factor from the unit of the diameters.
func (p *plain) metres(written string) (float64, error) {
	written = cmp.Or(p.diameterUnit, written)
	if u, ok := units.Parse(restoreLatin1(written)); ok && u.SI == "m" {
		return u.Factor, nil
	} else if written != "" {
		return 0, fmt.Errorf("the unit of the diameters is %q, want m, um or nm", written)
	}
	return 0, errors.New("the file does not give the unit of its diameters; " + unitsRemedy + "; if it has several scans and no times, " + timesRemedy)
}

func (p *plain) weightingOf(c table.Column) (w weighting, err error) {
	var ok bool
	if p.values != "" {
		w, err = givenWeighting(p.settings)
	} else if w, ok = parseWeighting(c.Field.Name, c.Unit()); !ok {
		err = fmt.Errorf("the heading %q does not say whether its values are per bin or dN/dlogDp, and in what unit; %s", c.Field.Name, unitsRemedy)
	}
	if err == nil && w.unit.SI == "kg m-3" {
		err = errors.New("the values are masses, and a plain table gives no density; divide by it and give them as volumes")
	}
	return w, err
}

// sortBins orders diameters [m] and gives them edges. It returns the position that each bin had.
func sortBins(diameters []float64) (bins []bin, order []int, err error) {
	if len(diameters) < 2 {
		return nil, nil, errors.New("a scan has fewer than two diameters, so its bins have no width")
	}
	order = make([]int, len(diameters))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(diameters[a], diameters[b]) })
	sorted := make([]float64, len(order))
	for k, i := range order {
		if sorted[k] = diameters[i]; !(sorted[k] >= 1e-10 && sorted[k] <= 1e-2) {
			return nil, nil, fmt.Errorf("diameter %d is %g m, want 0.1 nm to 1 cm; check the unit, and that no cell is empty", i+1, sorted[k])
		} else if k > 0 && sorted[k] < sorted[k-1]*(1+1e-9) {
			return nil, nil, fmt.Errorf("the diameter %g m comes twice in one scan; keep one scan and box for each time", sorted[k])
		}
	}
	return inferBins(sorted), order, nil
}

func (p *plain) add(sc scan, w weighting, value func(k int) float64) {
	sc.number = make([]float64, len(sc.bins))
	for k, b := range sc.bins {
		if sc.number[k] = w.number(value(k), b, 0); !(value(k) >= 0) || math.IsInf(value(k), 0) {
			sc.number[k], sc.fault = math.NaN(), cmp.Or(sc.fault, fmt.Sprintf("the value at %.4g nm is missing or %g, not a concentration", b.mid*1e9, value(k)))
		}
	}
	p.scans = append(p.scans, sc)
}

// scanAt starts a scan at the time of a row.
func (p *plain) scanAt(row int) scan {
	sc := scan{place: fmt.Sprintf("row %d of the data", row+1)}
	if p.when.seconds != nil {
		sc.seconds = p.when.seconds[row]
	}
	if p.when.clock != nil {
		sc.clock = p.when.clock[row]
	}
	return sc
}

func (p *plain) diameters(c table.Column) ([]float64, error) {
	_, written := units.Of(c)
	factor, err := p.metres(written)
	if err != nil {
		return nil, err
	}
	return scaled(c, factor)
}

// valueColumn finds the one column that holds the distribution, preferring numbers of particles.
func (p *plain) valueColumn(others []table.Column) (table.Column, bool) {
	var best []table.Column
	for _, c := range others {
		if w, ok := parseWeighting(c.Field.Name, c.Unit()); ok && w.unit.SI == "m-3" {
			best = append(best, c)
		}
	}
	if i := slices.IndexFunc(best, func(c table.Column) bool { return c.Field.Name == "dn_dlogdp_m3" }); i >= 0 {
		return best[i], true
	} else if len(best) == 1 {
		return best[0], true
	} else if len(others) == 1 {
		return others[0], true
	}
	return table.Column{}, false
}

// numeric returns the columns of numbers that may hold concentrations: all but the one named,
// times, indices, edges and uncertainties.
func (p *plain) numeric(except string) []table.Column {
	return slices.DeleteFunc(slices.Clone(p.columns), func(c table.Column) bool {
		k, name := kindOf(c.Field.Type), c.Field.Name
		quantity, _ := units.Of(c)
		return k != floatKind && k != intKind || name == except || slices.Contains(p.when.used, name) ||
			slices.Contains([]string{"scan", "box", "time"}, name) || name == unnamed+"1" && countsUp(c) ||
			indexLabel.MatchString(label(quantity)) || edgeSide(c) >= 0 || hasAny(wordsOf(name), spreadWords)
	})
}

// countsUp reports whether a column numbers the rows, as the index that pandas writes does.
func countsUp(c table.Column) bool {
	values, _ := scaled(c, 1)
	for i, x := range values {
		if x != values[0]+float64(i) {
			return false
		}
	}
	return true
}

// edgeSide is 0 for a column of the bins' lower edges, 1 for upper edges, and otherwise -1.
func edgeSide(c table.Column) int {
	quantity, written := units.Of(c)
	unit, _ := units.Parse(restoreLatin1(written))
	switch m := edgeLabel.FindStringSubmatch(label(quantity)); {
	case m == nil, unit.SI != "m" && (unit.SI != "" || m[0] == m[3]+m[4]): // A bare "Max" may be a concentration.
		return -1
	case m[3] != "":
		return 0
	}
	return 1
}

// binner returns a function that sorts some rows into bins, with the table's edges if it has them.
func (p *plain) binner(diameter table.Column) (func(rows []int) (bins []bin, sorted []int, err error), error) {
	mid, err := p.diameters(diameter)
	if err != nil {
		return nil, err
	}
	var edges [2][]float64
	var names []string
	for _, c := range p.columns {
		side := edgeSide(c)
		if side < 0 {
			continue
		}
		_, written := units.Of(c)
		_, ofDiameter := units.Of(diameter)
		unit, known := units.Parse(restoreLatin1(cmp.Or(written, p.diameterUnit, ofDiameter)))
		if !known {
			return nil, fmt.Errorf("the unit of column %q is %q, want m, um or nm", c.Field.Name, written)
		} else if edges[side], err = scaled(c, unit.Factor); err != nil {
			return nil, err
		}
		names = append(names, c.Field.Name)
	}
	lo, hi := edges[0], edges[1]
	if names != nil && (len(names) != 2 || lo == nil || hi == nil) {
		return nil, fmt.Errorf(`the bins' edges are in %q; give one lower and one upper edge, such as "d_lo_nm" and "d_hi_nm", or neither`, names)
	}
	return func(rows []int) ([]bin, []int, error) {
		mids := make([]float64, len(rows))
		for k, i := range rows {
			mids[k] = mid[i]
		}
		bins, sorted, err := sortBins(mids)
		for k := range sorted {
			i := rows[sorted[k]]
			if sorted[k] = i; lo == nil {
				continue
			}
			if bins[k] = (bin{lo[i], mid[i], hi[i]}); !(0 < lo[i] && lo[i] < mid[i] && mid[i] < hi[i] && hi[i] < 1) {
				return nil, nil, fmt.Errorf("row %d of the data: the edges %g and %g m do not enclose the diameter %g m", i+1, lo[i], hi[i], mid[i])
			}
		}
		return bins, sorted, err
	}, nil
}

// scanColumns returns the columns that each hold a scan. Beside a heading that says what its values
// are, only another weighting is passed over: any other column may be a scan.
func (p *plain) scanColumns(diameter string) ([]table.Column, error) {
	for _, c := range p.columns {
		if kindOf(c.Field.Type) != textKind || c.Field.Name == "flags" {
			continue
		}
		for i := range c.Array.Len() {
			if isNumber(c.Array.ValueStr(i)) {
				cell, _ := firstUnread(c.Array)
				return nil, fmt.Errorf("column %q holds both numbers and text such as %.40q; mend it if it is a scan, or else remove it", c.Field.Name, cell)
			}
		}
	}
	others := p.numeric(diameter)
	first, ok := p.valueColumn(others)
	if !ok {
		return others, nil
	}
	w, _ := parseWeighting(first.Field.Name, first.Unit())
	var unused []string
	others = slices.DeleteFunc(others, func(c table.Column) bool {
		own, ok := parseWeighting(c.Field.Name, c.Unit())
		if !ok && c.Field.Name != first.Field.Name {
			unused = append(unused, c.Field.Name)
		}
		return ok && (own.perLog != w.perLog || own.unit.SI != w.unit.SI)
	})
	if unused != nil && (p.values == "" || p.every == 0) {
		return nil, fmt.Errorf("the numbers in %q would go unused beside %q; remove them, or if they are scans, %s, and %s", unused, first.Field.Name, unitsRemedy, timesRemedy)
	}
	return others, nil
}

// readColumns reads a table with diameters down one column and a scan in each of the others.
func (p *plain) readColumns(diameter int) error {
	others, err := p.scanColumns(p.ColumnName(diameter))
	if err != nil {
		return err
	} else if len(others) < 2 {
		return p.readLong(p.columns[diameter])
	}
	binsOf, err := p.binner(p.columns[diameter])
	if err != nil {
		return err
	}
	bins, order, err := binsOf(p.rowsOfScans()[0])
	if err != nil {
		return err
	}
	for _, c := range others {
		w, err := p.weightingOf(c)
		if err != nil {
			return err
		}
		values, err := scaled(c, 1)
		if err != nil {
			return err
		}
		p.add(scan{place: fmt.Sprintf("column %q", c.Field.Name), bins: bins}, w, func(k int) float64 { return values[order[k]] })
	}
	if p.every > 0 {
		return nil
	}
	return p.timesFromHeadings(others)
}

// timesFromHeadings reads headings such as "420 s" or "2023-09-25 15:35".
func (p *plain) timesFromHeadings(columns []table.Column) error {
	var stamps []stamp
	for i, c := range columns {
		heading := strings.TrimPrefix(strings.ReplaceAll(c.Field.Name, " ", ""), "t=")
		if elapsed, err := time.ParseDuration(strings.Replace(heading, "min", "m", 1)); err == nil && len(stamps) == 0 {
			p.scans[i].seconds = elapsed.Seconds()
		} else if written, ok := parseStamp(c.Field.Name, 1); ok && len(stamps) == i {
			stamps = append(stamps, written)
		} else {
			return fmt.Errorf("the file has %d scans, and their headings are not times such as \"420 s\"; %s", len(columns), timesRemedy)
		}
	}
	times, err := resolve(stamps, p.order, nil)
	for i, t := range times {
		p.scans[i].clock, p.scans[i].seconds = t, t.Sub(times[0]).Seconds()
	}
	return err
}

// readRows reads a table with a row for each scan, whose headings are diameters such as "15.7" or "15.7 nm".
func (p *plain) readRows() error {
	var diameters []float64
	var values [][]float64
	var sample table.Column
	for _, c := range p.columns {
		number := strings.TrimRight(c.Field.Name, " µμunm")
		d, ok := decimalMark('.').number(strings.Replace(number, ",", ".", 1))
		if !ok {
			continue
		}
		factor, err := p.metres(strings.TrimSpace(c.Field.Name[len(number):]))
		if err != nil {
			return err
		}
		column, err := scaled(c, 1)
		if err != nil {
			return err
		}
		diameters, values, sample = append(diameters, d*factor), append(values, column), c
	}
	if len(diameters) == 0 {
		return errors.New(`the table has times but no diameters; name a column like "Diameter (nm)", or use the diameters as headings`)
	}
	bins, order, err := sortBins(diameters)
	if err != nil {
		return err
	}
	w, err := p.weightingOf(sample)
	if err != nil {
		return err
	}
	for i := range int(p.NumRows()) {
		sc := p.scanAt(i)
		sc.bins = bins
		p.add(sc, w, func(k int) float64 { return values[order[k]][i] })
	}
	return p.needTimes()
}

func (p *plain) needTimes() error {
	if len(p.scans) > 1 && p.when.seconds == nil && p.every == 0 {
		return fmt.Errorf("the file has %d scans and no times; %s", len(p.scans), timesRemedy)
	}
	return nil
}

// readLong reads a table with a row for each scan and bin, such as ReadSMPS returns.
func (p *plain) readLong(diameter table.Column) error {
	binsOf, err := p.binner(diameter)
	if err != nil {
		return err
	}
	c, ok := p.valueColumn(p.numeric(diameter.Field.Name))
	if !ok {
		return errors.New(`no one column holds the concentrations; name it like "dN/dlogDp (cm-3)" or "number_m3"`)
	}
	w, err := p.weightingOf(c)
	if err != nil {
		return err
	}
	values, err := scaled(c, 1)
	if err != nil {
		return err
	}
	messages, _ := table.Find(p.Record, "flags")
	for _, rows := range p.rowsOfScans() {
		sc := p.scanAt(rows[0])
		var order []int
		if sc.bins, order, err = binsOf(rows); err != nil {
			return fmt.Errorf("from %s: %w", sc.place, err)
		}
		if messages.Array != nil && messages.Array.IsValid(rows[0]) {
			sc.flags = messages.Array.ValueStr(rows[0])
		}
		p.add(sc, w, func(k int) float64 { return values[order[k]] })
	}
	return p.needTimes()
}

// rowsOfScans groups the rows by scan number and time, in order of appearance.
func (p *plain) rowsOfScans() (groups [][]int) {
	numbers, _ := table.Floats(p.Record, "scan")
	index := map[[2]uint64]int{}
	for i := range int(p.NumRows()) {
		var key [2]uint64
		if numbers != nil {
			key[0] = math.Float64bits(numbers[i])
		}
		if p.when.seconds != nil {
			key[1] = math.Float64bits(p.when.seconds[i])
		}
		g, ok := index[key]
		if !ok {
			g, index[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[g] = append(groups[g], i)
	}
	return groups
}
