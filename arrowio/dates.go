package arrowio

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

type dateOrder int

const (
	monthFirst dateOrder = iota + 1
	dayFirst
	yearFirst
)

// A stamp is a date and time as written, before the order of the date is known.
type stamp struct {
	text   string
	line   int
	fields [3]int
	order  dateOrder // Zero if the spelling leaves it open.
	short  bool      // The year has two digits.
	clock  time.Duration
}

var (
	datePattern  = regexp.MustCompile(`^(\d{1,4}|[A-Za-z]{3,9})([-/. ])\s*(\d{1,2}|[A-Za-z]{3,9})[-/., ]\s*(\d{4}|\d{1,2})(?:[T, ]\s*(.+))?$`)
	clockPattern = regexp.MustCompile(`^(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s*([AaPp])?\.?[Mm]?\.?\s*(Z|UTC|[+-]\d\d:?\d\d)?$`)
	namedDate    = regexp.MustCompile(`(?:^|\D)(\d\d(?:\d\d)?)[-_ .]?(\d\d)[-_ .]?(\d\d)`)
)

// parseClock reads a time of day. One with a zone is converted to UTC.
func parseClock(text string) (time.Duration, bool) {
	m := clockPattern.FindStringSubmatch(strings.ReplaceAll(text, "\u202F", " "))
	if m == nil {
		return 0, false
	}
	hour, _ := strconv.Atoi(m[1])
	minute, _ := strconv.Atoi(m[2])
	second, _ := time.ParseDuration(strings.Replace(m[3], ",", ".", 1) + "s")
	if m[4] != "" {
		if hour %= 12; strings.EqualFold(m[4], "p") {
			hour += 12
		}
	}
	if offset, err := strconv.Atoi(strings.Replace(m[5], ":", "", 1)); err == nil {
		hour, minute = hour-offset/100, minute-offset%100
	}
	return time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + second, true
}

// parseStamp reads a date, with or without a time of day.
func parseStamp(text string, line int) (stamp, bool) {
	m := datePattern.FindStringSubmatch(text)
	if m == nil {
		return stamp{}, false
	}
	s := stamp{text: text, line: line, short: len(m[1]) < 4 && len(m[4]) < 4}
	for i, field := range []string{m[1], m[3], m[4]} {
		var err error
		if s.fields[i], err = strconv.Atoi(field); err != nil {
			month, err := time.Parse("Jan", field[:3])
			if err != nil {
				return s, false
			}
			s.fields[i], s.order = int(month.Month()), []dateOrder{monthFirst, dayFirst}[i]
		}
	}
	switch numeric := m[1][0] <= '9'; {
	case numeric && len(m[1]) == 4:
		s.order = yearFirst
	case len(m[4]) < 2, s.order == 0 && m[2] == " ":
		return s, false // A version number, or several numbers.
	case s.order == 0 && m[2] == ".":
		s.order = dayFirst
	}
	ok := true
	if m[5] != "" {
		s.clock, ok = parseClock(m[5])
	}
	return s, ok
}

// in gives the time that the stamp means in the given order, if there is such a date.
func (s stamp) in(order dateOrder) (time.Time, bool) {
	if s.order != 0 {
		order = s.order
	}
	month, day, year := s.fields[0], s.fields[1], s.fields[2]
	switch order {
	case dayFirst:
		day, month = month, day
	case yearFirst:
		year, month, day = month, day, year
	}
	if s.short {
		year = 1970 + (year+30)%100
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return date.Add(s.clock), date.Day() == day && int(date.Month()) == month && year >= 1800 && year < 2200
}

// datesInName finds dates such as 20170612, 250107 or "2026 02 05" in the name of a data set.
func datesInName(name string) (dates []time.Time) {
	for _, m := range namedDate.FindAllStringSubmatch(name, 4) {
		year := m[1]
		if len(year) == 2 {
			year = "20" + year
		}
		if date, err := time.Parse("20060102", year+m[2]+m[3]); err == nil {
			dates = append(dates, date)
		}
	}
	return dates
}

// resolve turns stamps into times. Unless the order of the dates is given, it is the one that
// agrees with a date in the data set's name, or the only one possible, or the one in which
// the clock runs on over midnight.
func resolve(stamps []stamp, given dateOrder, named []time.Time) ([]time.Time, error) {
	orders := []dateOrder{monthFirst, dayFirst}
	if given != 0 {
		orders = []dateOrder{given}
	}
	var readings [][]time.Time
	var failure error
	for _, order := range orders {
		if times, err := timesIn(stamps, order); err != nil {
			failure = err
		} else if len(readings) == 0 || !slices.Equal(readings[0], times) {
			readings = append(readings, times)
		}
	}
	nearName := func(times []time.Time) bool {
		return slices.ContainsFunc(named, func(date time.Time) bool {
			return slices.ContainsFunc(times, func(t time.Time) bool { return t.Sub(date.Add(36*time.Hour)).Abs() <= 60*time.Hour })
		})
	}
	if given == 0 && !slices.ContainsFunc(readings, nearName) {
		if times, err := timesIn(stamps, yearFirst); err == nil && nearName(times) {
			return times, nil
		}
	}
	for i := 1; i < len(stamps) && given == 0; i++ {
		if a, b := stamps[i-1], stamps[i]; b.short && [2]int(a.fields[:2]) == [2]int(b.fields[:2]) && a.fields[2] != b.fields[2] {
			return nil, fmt.Errorf("line %d: from %q to %q only the last number changes, so the year may come first; write dates as 2026-02-05", b.line, a.text, b.text)
		}
	}
	switch len(readings) {
	case 0:
		return nil, failure
	case 1:
		return readings[0], nil
	}
	for _, fits := range []func([]time.Time) bool{nearName, crossesMidnight} {
		if first := fits(readings[0]); first != fits(readings[1]) {
			if first {
				return readings[0], nil
			}
			return readings[1], nil
		}
	}
	i := 0
	for readings[0][i].Equal(readings[1][i]) {
		i++
	}
	return nil, fmt.Errorf("line %d: %q may be %s or %s; give the date order with MonthFirst() or DayFirst() (motes convert: --date-order mdy or dmy)",
		stamps[i].line, stamps[i].text, readings[0][i].Format("January 2"), readings[1][i].Format("2 January"))
}

func timesIn(stamps []stamp, order dateOrder) ([]time.Time, error) {
	times := make([]time.Time, len(stamps))
	for i, s := range stamps {
		var ok bool
		if times[i], ok = s.in(order); !ok {
			return nil, fmt.Errorf("line %d: %q is not a date in the order given or used by the other lines; write dates as 2026-02-05", s.line, s.text)
		}
	}
	return times, nil
}

func crossesMidnight(times []time.Time) bool {
	for i := 1; i < len(times); i++ {
		if gap := times[i].Sub(times[i-1]); gap > 0 && gap < 6*time.Hour && times[i].Day() != times[i-1].Day() {
			return true
		}
	}
	return false
}
