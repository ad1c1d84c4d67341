package plots

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An axis maps values to positions, or to colours.
type axis struct {
	quantity
	span
	log   bool
	tight bool // It ends where the data does.
	// largest, if set, picks the unit, so that two axes can share one.
	largest float64
	// stops, if set, are the places for ticks.
	stops []float64
}

func newAxis(q quantity, log bool) axis { return axis{quantity: q, span: emptySpan(), log: log} }

func (a *axis) accepts(x float64) bool { return finite(x) && (!a.log || x >= 1e-300) }

func (a *axis) include(x float64) {
	if a.accepts(x) {
		a.span.include(x)
	}
}

// fix sets the ends of the axis, if they are given.
func (a *axis) fix(ends *span) error {
	if ends == nil {
		return nil
	} else if !a.accepts(ends.lo) || !a.accepts(ends.hi) {
		return fmt.Errorf("the range of %s is %g to %g; a logarithmic scale must start above 0", a.name, ends.lo, ends.hi)
	}
	a.span, a.tight = *ends, true
	return nil
}

// framed returns the axis with a margin round its data.
func (a axis) framed() axis {
	if a.empty() {
		a.span = span{1, 10}
	}
	flat := a.hi-a.lo <= 1e-13*math.Abs(a.hi)+1e-300
	switch {
	case flat && a.log:
		a.span = span{a.lo / 2, a.hi * 2}
	case flat && math.Abs(a.hi) < 1e-290:
		a.span = span{-1, 1}
	case flat:
		a.span = span{a.lo - 0.1*math.Abs(a.lo), a.hi + 0.1*math.Abs(a.hi)}
	case a.tight:
	case a.log:
		margin := min(math.Exp(0.04*(math.Log(a.hi)-math.Log(a.lo))), 1e4)
		a.span = span{a.lo / margin, a.hi * margin}
	default:
		margin := 0.04 * (a.hi - a.lo)
		if a.hi += margin; a.lo != 0 {
			a.lo -= margin
		}
	}
	return a
}

// fraction is 0 at the lower end and 1 at the upper.
func (a *axis) fraction(x float64) float64 {
	if a.log {
		return (math.Log(x) - math.Log(a.lo)) / (math.Log(a.hi) - math.Log(a.lo))
	}
	return (x - a.lo) / (a.hi - a.lo)
}

// A tick without text is a minor one.
type tick struct {
	at   float64 // As a fraction of the axis.
	text string
}

// ticks returns up to about room labelled ticks, and the caption that goes with them.
func (a *axis) ticks(room float64) (ticks []tick, caption string) {
	unit, size := a.readable(max(math.Abs(a.lo), math.Abs(a.hi), a.largest))
	add := func(x float64, text string) {
		if at := a.fraction(x * size); at >= -1e-9 && at <= 1+1e-9 {
			ticks = append(ticks, tick{at, text})
		}
	}
	if lo, hi := a.lo/size, a.hi/size; a.stops != nil {
		for _, x := range a.stops {
			add(x/size, formatNumber(x/size, 5))
		}
	} else if a.log && hi/lo >= 3.5 {
		logTicks(lo, hi, max(room, 2), add)
	} else {
		steps := []float64{1, 2, 5, 10}
		if (unit == "h" || unit == "min") && hi-lo > 10 && hi-lo < 130 {
			steps = map[string][]float64{"h": {1.2, 2, 3, 6, 12}, "min": {1, 2, 3, 5, 10}}[unit]
		}
		if power := linearTicks(lo, hi, max(room, 2), steps, add); power != 0 {
			unit = strings.TrimSpace(powerOfTen(power) + " " + unit)
		}
	}
	if unit == "" {
		return ticks, a.name
	} else if a.name == "" {
		return ticks, unit
	}
	return ticks, a.name + " (" + unit + ")"
}

// linearTicks returns the power of ten that it has taken out of the texts.
func linearTicks(lo, hi, room float64, steps []float64, add func(float64, string)) (power int) {
	rough := (hi - lo) / room
	decade := math.Pow(10, math.Floor(math.Log10(rough)))
	step := decade * steps[max(0, slices.IndexFunc(steps, func(s float64) bool { return s*decade >= rough*(1-1e-9) }))]
	if n := int(math.Floor(math.Log10(max(math.Abs(lo), math.Abs(hi))))); n >= 5 || n <= -4 {
		power = n
	}
	scale := math.Pow10(power)
	decimals := max(0, int(-math.Floor(math.Log10(step/scale)+1e-9)))
	for i := range int(room) + 3 {
		x := (math.Ceil(lo/step-1e-9) + float64(i)) * step
		add(x, minus(strconv.FormatFloat(x/scale, 'f', decimals, 64)))
	}
	return power
}

func logTicks(lo, hi, room float64, add func(float64, string)) {
	decades := math.Log10(hi) - math.Log10(lo)
	every, plain := int(math.Ceil(decades/(room+1))), lo >= 0.9e-3 && hi < 1e5
	labelled := []int{1}
	if 3*decades <= room+1.5 || decades < 1.3 {
		labelled = []int{1, 2, 5}
	} else if decades < 2.1 {
		labelled = []int{1, 3}
	}
	for n := int(math.Floor(math.Log10(lo))); n <= int(math.Ceil(math.Log10(hi))); n++ {
		for m := 1; m <= 9 && (m == 1 || decades <= 9); m++ {
			x, text := float64(m)*math.Pow10(n), ""
			switch {
			case !slices.Contains(labelled, m) || n%every != 0:
			case plain:
				text = formatNumber(x, 1)
			case m == 1:
				text = powerOfTen(n)
			default:
				text = strconv.Itoa(m) + "×" + powerOfTen(n)
			}
			add(x, text)
		}
	}
}
