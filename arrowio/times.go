package arrowio

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/units"
)

const day = 24 * time.Hour

var (
	// These match labels.
	elapsedLabel = regexp.MustCompile(`^(elapsed|timeelapsed|runtime|timesince)`)
	clockLabel   = regexp.MustCompile(`^(utc|local)?(start|(start)?(date|datum|day|time|datetime|timestamp|clock)|(sampl(e|ing)|measurement)date|timeofday)(start|utc|gmt|local)?$`)

	minutesFormat = regexp.MustCompile(`(?i)(^|[^:a-z])m(m|ins?)?\]?:s`)
	hoursFormat   = regexp.MustCompile(`(?i)h(rs?|ours?)?\]?:m`)
	minutesCell   = regexp.MustCompile(`^(\d+):([0-5]\d(?:[.,]\d+)?)$`)
)

// rowTimes are the times of a table's rows.
type rowTimes struct {
	seconds []float64   // Nil if the table has no times.
	clock   []time.Time // Nil if it has no dates.
	used    []string    // The columns that they came from.
}

// A timeline is one way to read the times of the rows.
type timeline struct {
	times                 []time.Time // Without dates, they count from the zero time.
	used                  []string
	dated, elapsed, named bool  // named: under a usual heading for the time of a row.
	err                   error // It matters only if this timeline is chosen.
}

// findTimes finds elapsed times, timestamps, times of day, or dates beside times of day.
func findTimes(t arrow.Record) (when rowTimes, err error) {
	var lines []timeline
	var unreadable error
	columns := table.Columns(t)
	for j, c := range columns {
		if c.Array.NullN() == c.Array.Len() && c.Array.Len() > 0 {
			continue
		}
		quantity, written := units.Of(c)
		unit, _ := units.Parse(written)
		name := label(quantity)
		isTime := slices.Contains([]string{"t", "time", "elapsed", "elapsedtime", "timeelapsed", "runtime"}, name)
		if line, ok := readTimeline(c); ok {
			line.applyHalfDays(columns, j)
			lines = append(lines, line)
		} else if name == "date" && c.Array.Len() > 0 {
			return when, fmt.Errorf("column %q holds %.20q, not a date; write dates as 2026-02-05", c.Field.Name, c.Array.ValueStr(0))
		} else if isTime && unit.SI == "s" && when.seconds == nil {
			if when.seconds, err = scaled(c, unit.Factor); err != nil {
				return when, err
			} else if i := slices.IndexFunc(when.seconds, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); i >= 0 {
				return when, noTime(c, i)
			}
			when.used = []string{c.Field.Name}
		} else if (isTime && (written == "" || name != "t") || strings.Contains(name, "time") && clockLabel.MatchString(name)) && c.Array.Len() > 0 {
			unreadable = fmt.Errorf("column %q is not numbers with a unit, nor clock times; give plain numbers under a heading such as \"Time (s)\"", c.Field.Name)
		}
	}
	line := choose(withDates(lines))
	// Numbers are the times, unless they stand still while the clock runs, as the length of a sample does.
	if when.seconds != nil && (changes(when.seconds) > 0 || changes(line.times) == 0) {
		if line.err == nil && line.dated {
			when.clock, when.used = line.times, append(when.used, line.used...)
		}
		return when, nil
	} else if line.err != nil {
		return when, line.err
	} else if line.times == nil || unreadable != nil && line.onlyDates() {
		return when, unreadable
	}
	when = rowTimes{used: line.used}
	var first time.Time
	if !line.elapsed {
		first = slices.MinFunc(line.times, time.Time.Compare)
	}
	for _, at := range line.times {
		when.seconds = append(when.seconds, at.Sub(first).Seconds())
	}
	if line.dated {
		when.clock = line.times
	}
	return when, nil
}

func noTime(c table.Column, row int) error {
	return fmt.Errorf("column %q has no time in row %d of the data; fill it in or remove the row", c.Field.Name, row+1)
}

// readTimeline reads a column of timestamps, or of text that begins with a time such as 10:30.
func readTimeline(c table.Column) (line timeline, ok bool) {
	quantity, written := units.Of(c)
	name, k := label(quantity), kindOf(c.Field.Type)
	if k != timeKind && (k != textKind || name == "date") || c.Array.Len() == 0 {
		return line, false
	}
	line = timeline{used: []string{c.Field.Name}, dated: k == timeKind, named: clockLabel.MatchString(name)}
	parse, format := parseClock, c.Field.Name+" "+written
	if !line.dated {
		unit, _ := units.Parse(written)
		if line.elapsed = elapsedLabel.MatchString(name); minutesFormat.MatchString(format) {
			parse, line.elapsed = parseMinutes, true
		} else if (line.elapsed || unit.SI == "s" && unit.Factor <= 60) && !hoursFormat.MatchString(format) && minutesCell.MatchString(c.Array.ValueStr(0)) {
			line.err = fmt.Errorf(`column %q: %q may be hours and minutes, or minutes and seconds; end the heading in "(hh:mm)" or "(mm:ss)"`, c.Field.Name, c.Array.ValueStr(0))
		}
	}
	for i := range c.Array.Len() {
		var at time.Time
		ok = c.Array.IsValid(i)
		switch a := c.Array.(type) {
		case *array.Timestamp:
			at = a.Value(i).ToTime(a.DataType().(*arrow.TimestampType).Unit)
		case *array.Date32:
			at = a.Value(i).ToTime()
		default:
			var d time.Duration
			if d, ok = parse(a.ValueStr(i)); !ok && i == 0 {
				return line, false
			}
			at = at.Add(d)
		}
		if !ok && line.err == nil {
			line.err = noTime(c, i)
		}
		if !ok && i > 0 {
			at = line.times[i-1]
		}
		line.times = append(line.times, at)
	}
	return line, true
}

func parseMinutes(text string) (time.Duration, bool) {
	d, err := time.ParseDuration(strings.NewReplacer(":", "m", ",", ".").Replace(text) + "s")
	return d, err == nil && minutesCell.MatchString(text)
}

func timeOfDay(t time.Time) time.Duration { return t.Sub(t.Truncate(day)) }

// onlyDates allows for a column of dates whose midnights a zone has shifted.
func (l timeline) onlyDates() bool {
	return l.dated && len(l.used) == 1 && (timeOfDay(l.times[0]) == 0 || label(l.used[0]) == "date") &&
		!slices.ContainsFunc(l.times, func(t time.Time) bool { return timeOfDay(t) != timeOfDay(l.times[0]) })
}

// applyHalfDays completes the 12-hour clock of column j from the next column, or from one headed AM/PM.
func (l *timeline) applyHalfDays(columns []table.Column, j int) {
	half := func(c table.Column, i int) string { return label(c.Array.ValueStr(i)) }
	m := j + 1
	if m == len(columns) || half(columns[m], 0) != "am" && half(columns[m], 0) != "pm" {
		if m = slices.IndexFunc(columns, func(c table.Column) bool { return label(c.Field.Name) == "ampm" }); m < 0 {
			return
		} else if m > 0 && m != j+1 {
			if other, ok := readTimeline(columns[m-1]); ok && !other.onlyDates() {
				return
			}
		}
	}
	if l.elapsed || l.onlyDates() || slices.ContainsFunc(l.times, func(t time.Time) bool { return t.Hour() > 12 }) {
		return
	}
	for i, t := range l.times {
		if h := half(columns[m], i); h == "am" && t.Hour() == 12 {
			l.times[i] = t.Add(-day / 2)
		} else if h == "pm" && t.Hour() < 12 {
			l.times[i] = t.Add(day / 2)
		} else if h != "am" && h != "pm" && l.err == nil {
			l.err = fmt.Errorf("column %q has neither AM nor PM in row %d of the data; fill it in", columns[m].Field.Name, i+1)
		}
	}
	l.used = append(l.used, columns[m].Field.Name)
}

// withDates gives times of day the table's dates, or else counts the midnights that they pass.
func withDates(lines []timeline) (whole []timeline) {
	var date timeline
	for _, l := range lines {
		if l.onlyDates() && (date.times == nil || l.named && !date.named || l.named == date.named && changes(l.times) > changes(date.times)) {
			date = l
		}
	}
	for _, l := range lines {
		switch {
		case l.dated:
			l.named = l.named && !l.onlyDates()
		case date.named && !l.elapsed:
			for i, t := range l.times {
				l.times[i] = date.times[i].Truncate(day).Add(t.Sub(time.Time{}))
			}
			l.dated, l.used, l.err = true, slices.Concat(date.used, l.used), cmp.Or(date.err, l.err)
		case changes(date.times) > 0 && !l.elapsed:
			l.named, l.err = false, fmt.Errorf(`column %q may or may not hold the dates of the times in %q; name it "Date", or remove it`, date.used[0], l.used[0])
		case l.named, l.elapsed, date.dated, strings.Contains(label(l.used[0]), "time"):
			l.named, l.err = false, cmp.Or(l.err, l.passMidnights())
		default:
			continue
		}
		whole = append(whole, l)
	}
	return whole
}

// passMidnights takes a step back of 12 hours or more for midnight, and one of up to an hour for rows out of order.
func (l timeline) passMidnights() error {
	steps := make([]time.Duration, len(l.times))
	for i := 1; i < len(steps); i++ {
		steps[i] = l.times[i].Sub(l.times[i-1])
	}
	newestFirst := slices.ContainsFunc(steps, func(step time.Duration) bool { return -time.Hour <= step && step < 0 })
	for i := 1; i < len(steps); i++ {
		step := steps[i]
		if step <= -day/2 && !l.elapsed {
			step += day
		} else if step >= day-time.Hour && newestFirst {
			step -= day
		}
		if step < -time.Hour || step < 0 && l.elapsed {
			return fmt.Errorf("column %q goes back in row %d of the data, which leaves the time open; give dates with 24-hour times, or plain numbers under \"Time (s)\"", l.used[0], i+1)
		}
		l.times[i] = l.times[i-1].Add(step)
	}
	return nil
}

// choose prefers times that change, then a usual heading, then the times that change most often. Equals must agree.
func choose(lines []timeline) (best timeline) {
	var bestRank []int
	var doubt error
	for _, l := range lines {
		n := changes(l.times)
		rank := []int{min(n, 1), 0, n}
		if l.named {
			rank[1] = 1
		}
		switch order := slices.Compare(rank, bestRank); {
		case order > 0:
			best, bestRank, doubt = l, rank, nil
		case order < 0:
		case !slices.EqualFunc(l.times, best.times, func(a, b time.Time) bool { return a.Sub(l.times[0]) == b.Sub(best.times[0]) }):
			doubt = cmp.Or(best.err, l.err, fmt.Errorf(`columns %q and %q give different times; remove one, or name only the right one "Timestamp"`,
				best.used[len(best.used)-1], l.used[len(l.used)-1]))
		case l.dated && !best.dated:
			best = l
		}
	}
	best.err = cmp.Or(doubt, best.err)
	return best
}

// changes counts the values that differ from the one before.
func changes[T comparable](values []T) (n int) {
	for i := 1; i < len(values); i++ {
		if values[i] != values[i-1] {
			n++
		}
	}
	return n
}
