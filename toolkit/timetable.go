package toolkit

import (
	"math"
	"slices"
)

// timetable says, in nanoseconds, when steps end and records are due. It depends only on the
// settings, so a run that is cut at the end of a step and resumed takes the same steps.
// Steps are counted afresh from each multiple of Record.Every.
type timetable struct {
	step, every int // every is never reached if there is none
	at          []int
	scheduled   bool // there are times to record at
	roundedUp   bool // every is longer than Record.Every, by part of a nanosecond
}

func newTimetable(c Config) timetable {
	t := timetable{step: nanoseconds(c.TimeStep), every: math.MaxInt, scheduled: c.Record.Every > 0 || len(c.Record.At) > 0}
	if c.Record.Every > 0 {
		t.every = nanoseconds(c.Record.Every)
		t.step, t.roundedUp = min(t.step, t.every), inSeconds(t.every) > c.Record.Every
	}
	for _, seconds := range c.Record.At {
		t.at = append(t.at, nanoseconds(seconds))
	}
	t.at = slices.Compact(t.at)
	return t
}

// next returns when the step that starts now ends.
func (t timetable) next(now int) int {
	within := now % t.every
	end := now + min(t.step-within%t.step, t.every-within)
	if i, _ := slices.BinarySearch(t.at, now+1); i < len(t.at) {
		return min(end, t.at[i])
	}
	return end
}

func (t timetable) due(now int) bool {
	_, listed := slices.BinarySearch(t.at, now)
	return listed || now%t.every == 0 && (now > 0 || len(t.at) == 0 || t.every != math.MaxInt)
}

// meant returns the multiple of every that only its rounding puts after now, or else now.
// A run of seven times an interval of 3600/7 s ends 2 ns before its last record is due.
func (t timetable) meant(now int) int {
	if ahead := t.every - now%t.every; t.roundedUp && now > 0 && ahead <= min(now/t.every/2+1, t.every/4) {
		return now + ahead
	}
	return now
}

// count returns the number of steps from now to end.
func (t timetable) count(now, end int) int64 {
	if end <= now {
		return 0
	}
	regular := func(x int) int { return x/t.every*((t.every-1)/t.step+1) + x%t.every/t.step }
	n := regular(end-1) - regular(now) + 1
	for _, x := range t.at {
		if x > now && x < end && x%t.every%t.step != 0 {
			n++
		}
	}
	return int64(n)
}
