package arrowio

import (
	"fmt"
	"math"
	"time"
)

// An Option tells a reader what a file leaves open, or which part of it is wanted.
type Option func(*settings)

type settings struct {
	order                dateOrder
	mark                 decimalMark
	diameterUnit, values string
	every                time.Duration
	from, to             string
	scale                float64
	lenient              bool
}

func gather(options []Option) (settings, error) {
	s := settings{scale: 1}
	for _, o := range options {
		if o != nil {
			o(&s)
		}
	}
	switch {
	case !(s.scale > 0) || math.IsInf(s.scale, 0):
		return s, fmt.Errorf("the scale is %g, want a finite factor above 0", s.scale)
	case s.every < 0 || s.every > 0 && s.every < time.Millisecond:
		return s, fmt.Errorf("the time between scans is %v, want 1ms or more, as in Every(420*time.Second)", s.every)
	case s.mark != 0 && s.mark != '.' && s.mark != ',':
		return s, fmt.Errorf("the decimal mark is %q, want '.' or ','", rune(s.mark))
	}
	return s, nil
}

// DayFirst reads 05/02/2026 as 5 February.
func DayFirst() Option { return func(s *settings) { s.order = dayFirst } }

// MonthFirst reads 05/02/2026 as 2 May.
func MonthFirst() Option { return func(s *settings) { s.order = monthFirst } }

// Decimal gives the decimal mark, '.' or ',', for a file in which every number could be read with either.
func Decimal(mark rune) Option { return func(s *settings) { s.mark = decimalMark(mark) } }

// Units tells [ReadSMPS] what a table's numbers are, in place of its headings. The diameter
// unit is "m", "um" or "nm". The values are a quantity and a unit, such as "dN/dlogDp m-3",
// "dV/dlnDp um3/cm3", or "N cm-3" for the number in each bin. Either may be empty.
func Units(diameter, values string) Option {
	return func(s *settings) { s.diameterUnit, s.values = diameter, values }
}

// Every tells [ReadSMPS] the time between the scans of a plain table, in place of any times in it.
func Every(interval time.Duration) Option { return func(s *settings) { s.every = interval } }

// Between makes [ReadSMPS] keep the scans that start from one time to another, both included.
// Each is a clock time, "2023-09-25 15:35:35", a time since the file's first scan, "1h30m",
// or empty for no limit. The columns scan and time_s count from the first scan kept.
func Between(from, to string) Option { return func(s *settings) { s.from, s.to = from, to } }

// Scale makes [ReadSMPS] multiply concentrations, by 2 for a sample diluted with as much clean air.
func Scale(factor float64) Option { return func(s *settings) { s.scale = factor } }

// Lenient makes [ReadSMPS] keep a scan that has an unreadable value, or that does not add up to the
// instrument's total, in place of failing. Its flags give the reason, and unreadable values are null.
func Lenient() Option { return func(s *settings) { s.lenient = true } }
