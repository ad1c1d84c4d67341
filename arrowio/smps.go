package arrowio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/motes/motes/internal/table"
)

// ReadSMPS reads measured size distributions: an export of TSI's Aerosol Instrument Manager
// (AIM) in any layout and weighting, or a plain table of diameter against concentration.
//
// The result has a row for each scan and bin, with the columns
//
//	scan            counted from 0
//	time            when the scan began, without a zone; null if the file does not say
//	time_s          seconds since the first scan
//	diameter_m      the bin's geometric midpoint
//	d_lo_m, d_hi_m  its edges
//	number_m3       particles in the bin
//	dn_dlogdp_m3    the same per decade of diameter
//	flags           the instrument's warnings, which never remove a scan
//
// Each scan is checked against the instrument's own total. What is passed over, such as a
// half-written last scan, is reported on standard error and under the key "motes.warnings".
func ReadSMPS(path string, options ...Option) (arrow.Record, error) {
	t, err := load(path, options, func(path string, s settings) (arrow.Record, error) {
		var m *measurement
		var err error
		if isBinary(path) {
			var t arrow.Record
			if t, err = readBinary(path); err == nil {
				m, err = readPlain(t, s)
			}
		} else {
			var text string
			if text, err = readText(path); err == nil {
				m, err = parseScans(text, s)
			}
		}
		if err != nil {
			return nil, err
		}
		return m.table(filepath.Base(path), s)
	})
	if err == nil {
		if text, ok := t.Schema().Metadata().GetValue(warningsKey); ok {
			_, _ = fmt.Fprintf(warnings, "%s: %s\n", path, text)
		}
	}
	return t, err
}

const warningsKey = "motes.warnings"

var warnings io.Writer = os.Stderr

func parseScans(text string, s settings) (*measurement, error) {
	g, err := parseGrid(text)
	if err != nil {
		return nil, err
	}
	if blocks := findBlocks(g); len(blocks) > 0 {
		return readAIM(g, blocks, s)
	}
	sheet, err := findSheet(g, s)
	if err != nil {
		return nil, err
	}
	sheet.measured = true
	t, err := sheet.table(sidecar{})
	if err != nil {
		return nil, fmt.Errorf("read as a plain table, since no AIM line of \"Sample #\", \"Date\" and diameters was found: %w", err)
	}
	return readPlain(t, s)
}

type bin struct{ lo, mid, hi float64 } // m

func (b bin) decades() float64 { return math.Log10(b.hi / b.lo) }

type scan struct {
	place   string    // Where it is in the file, for messages.
	clock   time.Time // Zero if the file has no clock times.
	seconds float64
	bins    []bin
	number  []float64 // m⁻³ in each bin; NaN if unreadable.
	flags   string
	fault   string // Why the scan cannot be trusted, if so.
}

// A measurement is the scans of a file, whatever its layout.
type measurement struct {
	scans      []scan
	warnings   []string
	provenance map[string]string
}

func (m *measurement) warn(format string, args ...any) {
	const most = 10
	if len(m.warnings) < most {
		m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
	} else if len(m.warnings) == most {
		m.warnings = append(m.warnings, "and more")
	}
}

// limit reads one end of the option Between as seconds since the first scan.
func limit(text string, first scan, open float64) (float64, error) {
	if text == "" {
		return open, nil
	}
	if elapsed, err := time.ParseDuration(text); err == nil {
		return elapsed.Seconds(), nil
	}
	written, ok := parseStamp(text, 0)
	clock, valid := written.in(yearFirst)
	if !ok || !valid || written.order != yearFirst {
		return 0, fmt.Errorf("cannot select by %q; want a clock time such as \"2023-09-25 15:35\", or an elapsed time such as \"1h30m\"", text)
	} else if first.clock.IsZero() {
		return 0, fmt.Errorf("cannot select by %q, as the file has no clock times; give an elapsed time such as \"1h30m\"", text)
	}
	return clock.Sub(first.clock).Seconds(), nil
}

func earliest(scans []scan) scan {
	return slices.MinFunc(scans, func(a, b scan) int { return cmp.Compare(a.seconds, b.seconds) })
}

// selected returns the scans that the options ask for, if they can be trusted.
func (m *measurement) selected(s settings) ([]scan, error) {
	if len(m.scans) == 0 {
		return nil, errors.New(strings.Join(append([]string{"the file holds no scans"}, m.warnings...), "; "))
	}
	first := earliest(m.scans)
	from, err := limit(s.from, first, math.Inf(-1))
	if err != nil {
		return nil, err
	}
	to, err := limit(s.to, first, math.Inf(1))
	if err != nil {
		return nil, err
	}
	var kept []scan
	var last float64
	for _, sc := range m.scans {
		elapsed := sc.seconds - first.seconds
		if last = max(last, elapsed); elapsed < from || elapsed > to {
			continue
		}
		if sc.fault != "" && !s.lenient {
			return nil, fmt.Errorf("%s: %s; mend the file, leave the scan out with Between, or keep it flagged with Lenient() (motes convert: --lenient)", sc.place, sc.fault)
		} else if sc.fault != "" {
			sc.flags = strings.TrimPrefix(sc.flags+"; "+sc.fault, "; ")
		}
		if n := len(kept); n > 0 && sc.seconds < kept[n-1].seconds {
			m.warn("%s is earlier than the scan before it; the file's order is kept", sc.place)
		}
		kept = append(kept, sc)
	}
	if len(kept) == 0 {
		span := fmt.Sprintf("%g s", last)
		if !first.clock.IsZero() {
			span += " from " + first.clock.Format(time.DateTime)
		}
		return nil, fmt.Errorf("no scan starts between %q and %q; the file covers %s", s.from, s.to, span)
	}
	return kept, nil
}

// table makes the tidy table of the selected scans.
func (m *measurement) table(source string, s settings) (arrow.Record, error) {
	scans, err := m.selected(s)
	if err != nil {
		return nil, err
	}
	rows, flagBytes := 0, 0
	for _, sc := range scans {
		rows, flagBytes = rows+len(sc.bins), flagBytes+len(sc.bins)*len(sc.flags)
	}
	if flagBytes > 1<<30 {
		return nil, errors.New("the flags, repeated for each bin, are over the limit of 1 GiB; select fewer scans with Between")
	}
	floats := func() []float64 { return make([]float64, 0, rows) }
	index, seconds, mid, lo, hi, number, density := make([]int64, 0, rows), floats(), floats(), floats(), floats(), floats(), floats()
	clock, flags := array.NewTimestampBuilder(memory.DefaultAllocator, timestamp), array.NewStringBuilder(memory.DefaultAllocator)
	start := earliest(scans).seconds
	for i, sc := range scans {
		for k, b := range sc.bins {
			n := sc.number[k] * s.scale
			if math.IsInf(n/b.decades(), 0) {
				return nil, fmt.Errorf("%s: the concentration at %.4g nm is too large to hold; check the units", sc.place, b.mid*1e9)
			}
			index, seconds = append(index, int64(i)), append(seconds, sc.seconds-start)
			mid, lo, hi = append(mid, b.mid), append(lo, b.lo), append(hi, b.hi)
			number, density = append(number, n), append(density, n/b.decades())
			if flags.Append(sc.flags); sc.clock.IsZero() {
				clock.AppendNull()
			} else {
				clock.Append(toTimestamp(sc.clock))
			}
		}
	}
	provenance := map[string]string{"motes.source": strings.ToValidUTF8(source, "?"), "motes.scale": strconv.FormatFloat(s.scale, 'g', -1, 64)}
	maps.Copy(provenance, m.provenance)
	if len(m.warnings) > 0 {
		provenance[warningsKey] = strings.Join(m.warnings, "; ")
	}
	return newTable([]table.Column{
		table.Int64("scan", index), table.Of("time", "", clock.NewArray()), table.Float64("time_s", "s", seconds),
		table.Float64("diameter_m", "m", mid), table.Float64("d_lo_m", "m", lo), table.Float64("d_hi_m", "m", hi),
		floatColumn("number_m3", "m-3", number), floatColumn("dn_dlogdp_m3", "m-3", density), table.Of("flags", "", flags.NewArray()),
	}, arrow.MetadataFrom(provenance)), nil
}
