package arrowio

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/motes/motes/internal/units"
)

// readAIM reads the blocks of an export. A block takes the settings that it lacks from the one before.
func readAIM(g grid, blocks []block, s settings) (*measurement, error) {
	mark, err := findMark(g.rows, g.separator, s.mark)
	if err != nil {
		return nil, err
	}
	m, header := &measurement{provenance: map[string]string{}}, map[string]string{}
	var stamps []stamp
	var named []time.Time
	for k, b := range blocks {
		if err := checkCells(len(b.headings) * len(b.records)); err != nil {
			return nil, err
		}
		readSettings(b.preamble, header)
		for _, key := range nameLabels {
			named = append(named, datesInName(header[key])...)
		}
		named = named[:min(len(named), 32)]
		r := aimReader{block: b, mark: mark, separator: g.separator, unended: g.unended && k == len(blocks)-1 && !b.byColumn}
		if err := r.prepare(header, s); err != nil {
			return nil, err
		} else if r.total < 0 {
			m.warn("the export has no total concentration, so its bins are not checked; it may be cut short")
		}
		for i := range b.records {
			if sc, written, err := r.scan(i, m); err == nil {
				m.scans, stamps = append(m.scans, sc), append(stamps, written)
			} else if !errors.Is(err, errNoScan) {
				return nil, err
			}
		}
	}
	times, err := resolve(stamps, s.order, named)
	if err != nil {
		return nil, err
	}
	for i, t := range times {
		m.scans[i].clock, m.scans[i].seconds = t, t.Sub(times[0]).Seconds()
	}
	m.dropRepeats()
	for key, name := range map[string]string{"units": "units", "weight": "weight", "aimversion": "version", "classifiermodel": "classifier"} {
		if header[key] != "" {
			m.provenance["motes.aim."+name] = header[key]
		}
	}
	return m, nil
}

// dropRepeats removes scans that were exported a second time.
func (m *measurement) dropRepeats() {
	last, kept := map[time.Time]scan{}, m.scans[:0]
	for _, sc := range m.scans {
		if before, ok := last[sc.clock]; ok && slices.Equal(before.number, sc.number) {
			m.warn("%s repeats %s and is left out", sc.place, before.place)
			continue
		}
		last[sc.clock], kept = sc, append(kept, sc)
	}
	m.scans = kept
}

// An aimReader reads the records of one block.
type aimReader struct {
	block
	mark      decimalMark
	separator rune
	unended   bool

	// Positions in a record, or -1.
	sample, date, clock, total, density int
	binCells, flagCells                 []int

	bins      []bin
	weighting weighting
}

func (r *aimReader) prepare(header map[string]string, s settings) (err error) {
	r.sample, r.date, r.clock = r.find(sampleLabels...), r.find(dateLabels...), r.find("starttime", "time")
	r.total, r.density = r.find("totalconc", "totalconcentration"), r.find("density", "aerosoldensity")
	r.flagCells = r.flagColumns()
	var printed []float64
	if r.binCells, printed, err = r.midpoints(r.mark); err != nil {
		return err
	}
	channels, stated := r.mark.number(header["channelsdecade"])
	var ok bool
	if r.bins, ok = lattice(printed, channels); !ok || !stated {
		r.bins = inferBins(printed)
		if found := perDecade(printed); stated && !(math.Abs(found/channels-1) < 0.1) {
			return fmt.Errorf("the header gives %g channels per decade, and the diameters from %.4g nm show %g; look for a lost or split column",
				channels, printed[0]*1e9, found)
		}
		for i := 0; stated && i < len(printed); i++ {
			half := math.Pow(10, 0.5/channels)
			r.bins[i] = bin{printed[i] / half, printed[i], printed[i] * half}
		}
	}
	if s.values != "" {
		r.weighting, err = givenWeighting(s)
	} else {
		r.weighting, err = r.statedWeighting(header)
	}
	if err == nil && r.weighting.unit.SI == "kg m-3" && r.density < 0 {
		return errors.New("the values are masses and no column gives the density; export the scans weighted by number")
	}
	return err
}

// aimUnits are AIM's units for each weight. They are used unless the total's heading gives another.
var aimUnits = map[string]string{
	"number": "#/cm3", "diameter": "mm/cm3", "surface": "nm2/cm3", "surfacearea": "nm2/cm3", "volume": "nm3/cm3", "mass": "ug/m3",
}

func (r *aimReader) statedWeighting(header map[string]string) (w weighting, err error) {
	const remedy = `say what the values are with Units("", "dN/dlogDp cm-3") or Units("", "N cm-3") (motes convert: --values)`
	switch name := label(header["units"]); {
	case strings.Contains(name, "dlog"):
		w.perLog = 1
	case strings.Contains(name, "dln"):
		w.perLog = math.Ln10
	case name == "":
		return w, errors.New(`the export has no "Units" line; ` + remedy)
	case !slices.Contains([]string{"concentrationdw", "concentration", "dw"}, name) || strings.Contains(header["units"], "%"):
		return w, fmt.Errorf("the export's units are %q, which give no concentration in each bin; export dW/dlogDp or Concentration (dW)", header["units"])
	}
	usual, ok := aimUnits[label(header["weight"])]
	if !ok {
		return w, fmt.Errorf("the export's \"Weight\" is %q, want Number, Diameter, Surface, Volume or Mass; %s", header["weight"], remedy)
	}
	w.unit, _ = concentrationUnit(usual)
	if r.total >= 0 {
		// Latin-1 loses the power of the length, which the weight gives.
		_, written := units.Bracketed(r.headings[r.total])
		written = strings.Replace(written, "m\uFFFD/", "m"+w.unit.SI[1:2]+"/", 1)
		if u, ok := concentrationUnit(written); ok && u.SI == w.unit.SI {
			w.unit = u
		}
	}
	return w, nil
}

var errNoScan = errors.New("not a whole scan")

// scan reads record i, or returns errNoScan.
func (r *aimReader) scan(i int, m *measurement) (sc scan, written stamp, err error) {
	record := r.records[i]
	if !r.byColumn {
		record = rejoin(record, len(r.headings), r.flagCells, r.separator)
	}
	sc = scan{place: r.place(i), flags: flags(record, r.flagCells)}
	text := strings.TrimSpace(record.at(r.date) + " " + record.at(r.clock))
	written, dated := parseStamp(text, record.line)
	first := slices.IndexFunc(r.binCells, func(j int) bool { return record.at(j) != "" })
	whole := len(record.cells) > slices.Max(r.binCells)
	numbered := isNumber(record.at(r.sample))
	switch {
	case !dated && (first < 0 || !whole || !isNumber(record.at(r.binCells[first]))):
		if numbered && i == len(r.records)-1 && len(record.cells) <= max(r.date, r.clock)+1 {
			m.warn("%s is cut short and is left out", sc.place)
		}
		return sc, written, errNoScan // A comment, a setting or raw counts.
	case !dated && !numbered && r.sample >= 0 && text == "":
		m.warn("%s has no sample number or date and is left out", sc.place)
		return sc, written, errNoScan
	case !dated || !strings.Contains(text, ":"):
		if whole {
			return sc, written, fmt.Errorf("%s: the scan's start is %.40q; want a date and a time, such as 2026-02-05 17:48:02", sc.place, text)
		}
		fallthrough
	case !whole, first < 0:
		m.warn("%s is cut short or has no concentrations, and is left out", sc.place)
		return sc, written, errNoScan
	}
	// Bins outside the range of this scan are empty.
	end := len(r.binCells)
	for record.at(r.binCells[end-1]) == "" {
		end--
	}
	sc.bins = r.bins[first:end]
	if r.unended && i == len(r.records)-1 && len(record.cells) < len(r.headings) && len(record.cells) == r.total+1 {
		record.cells = record.cells[:r.total] // The total may lack its last digits.
	}
	sc.number, sc.fault = r.numbers(record, r.binCells[first:end], sc.bins)
	return sc, written, nil
}

// numbers converts a record's values, and checks their sum against the instrument's total.
func (r *aimReader) numbers(record row, cells []int, bins []bin) (number []float64, fault string) {
	density, _ := r.mark.number(record.at(r.density)) // g cm⁻³
	if r.weighting.unit.SI == "kg m-3" && !(density > 0) {
		density, fault = math.NaN(), fmt.Sprintf("the values are masses and the density is %.20q", record.at(r.density))
	}
	number = make([]float64, len(bins))
	var sum, rounding, count float64
	for k, j := range cells {
		value, ok := r.mark.of(record.at(j)).number(record.at(j))
		if number[k] = r.weighting.number(value, bins[k], density*1000); !ok || value < 0 {
			if number[k] = math.NaN(); fault == "" {
				fault = fmt.Sprintf("the value at %.4g nm is %.20q, not a concentration", bins[k].mid*1e9, record.at(j))
			}
			continue
		}
		sum, count = sum+r.weighting.inBin(value, bins[k]), count+number[k]*1e-6
		if value > 0 {
			rounding += r.weighting.inBin(r.mark.of(record.at(j)).rounding(record.at(j)), bins[k])
		}
	}
	cell := record.at(r.total)
	total, stated := r.mark.of(cell).number(cell)
	if fault != "" || isMissing(cell) {
		return number, fault
	} else if !stated {
		return number, fmt.Sprintf("the instrument's total is %.20q, not a number", cell)
	}
	// Exports agree to 0.001 %. A total by number beside values in another weighting depends on the midpoints, to 1 %.
	rounding += r.mark.of(cell).rounding(cell)
	if math.Abs(sum-total) > 1e-3*total+rounding && (r.weighting.unit.SI == "m-3" || !(math.Abs(count-total) <= 1e-2*total)) {
		fault = fmt.Sprintf("the bins add up to %.6g and the instrument's total is %.6g", sum, total)
	}
	return number, fault
}
