package arrowio

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

// kind is the type of a column of text, as a sidecar spells it.
type kind string

const (
	floatKind kind = "float64"
	intKind   kind = "int64"
	boolKind  kind = "bool"
	timeKind  kind = "timestamp"
	textKind  kind = "string"
)

// timestamp is the type of clock times, which instruments give without a zone.
var timestamp = &arrow.TimestampType{Unit: arrow.Microsecond}

func kindOf(t arrow.DataType) kind {
	switch id := t.ID(); {
	case arrow.IsFloating(id):
		return floatKind
	case arrow.IsInteger(id) && id != arrow.UINT64:
		return intKind
	case id == arrow.BOOL:
		return boolKind
	case id == arrow.TIMESTAMP, id == arrow.DATE32:
		return timeKind
	}
	return textKind
}

// guessKind goes by most of the cells, so that one mistyped number is an error and not a column of text.
func (s sheet) guessKind(j int, name string) kind {
	votes, large, padded, fractional := map[kind]int{}, false, false, false
	for i := 0; i < len(s.rows); i += 1 + len(s.rows)/1000 {
		cell := s.rows[i].at(j)
		if isMissing(cell) {
			continue
		}
		if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
			padded, large = padded || len(cell) > 1 && cell[0] == '0', large || n > 1<<53
		} else if strings.ContainsAny(cell, ".,") && isNumber(cell) {
			fractional = true
		}
		_, isSpecial := special(cell)
		if isSpecial || isNumber(cell) {
			votes[floatKind]++
		} else if _, ok := parseStamp(cell, 0); ok {
			votes[timeKind]++
		} else if strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") {
			votes[boolKind]++
		} else {
			votes[textKind]++
		}
	}
	if padded && !fractional && !namesNumbers(name, s.units[j]) && (!s.measured || name == "flags") {
		return textKind // A name such as 007.
	}
	best := floatKind
	for _, k := range []kind{timeKind, boolKind, textKind} {
		if votes[k] > votes[best] {
			best = k
		}
	}
	if best == floatKind && (large || slices.Contains(indexNames, name)) {
		return intKind
	}
	return best
}

func (s sheet) column(j int, name string, k kind) (arrow.Array, error) {
	if k == "" {
		k = s.guessKind(j, name)
	}
	switch k {
	case floatKind:
		return fill(s, j, name, "a number", array.NewFloat64Builder(memory.DefaultAllocator), func(cell string) (float64, bool) {
			if x, ok := s.mark.number(cell); ok {
				return x, true
			}
			return special(cell)
		})
	case intKind:
		return fill(s, j, name, "a whole number", array.NewInt64Builder(memory.DefaultAllocator), func(cell string) (int64, bool) {
			if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
				return n, true
			}
			x, ok := s.mark.number(cell)
			return int64(x), ok && x == math.Trunc(x) && math.Abs(x) <= 1<<53
		})
	case boolKind:
		return fill(s, j, name, "true or false", array.NewBooleanBuilder(memory.DefaultAllocator), func(cell string) (bool, bool) {
			b, err := strconv.ParseBool(strings.ToLower(cell))
			return b, err == nil
		})
	case timeKind:
		return s.times(j, name)
	}
	b := array.NewStringBuilder(memory.DefaultAllocator)
	for _, r := range s.rows {
		b.Append(unguard(r.at(j)))
	}
	return b.NewArray(), nil
}

type builder[T any] interface {
	array.Builder
	Append(value T)
}

func fill[T any](s sheet, j int, name, want string, b builder[T], parse func(string) (T, bool)) (arrow.Array, error) {
	b.Reserve(len(s.rows))
	for _, r := range s.rows {
		if x, ok := parse(r.at(j)); ok {
			b.Append(x)
		} else if isMissing(r.at(j)) {
			b.AppendNull()
		} else {
			return nil, fmt.Errorf("line %d, column %q: %.40q is not %s, as the rest of the column is; mend it or leave it empty", r.line, name, r.at(j), want)
		}
	}
	return b.NewArray(), nil
}

func (s sheet) times(j int, name string) (arrow.Array, error) {
	var stamps []stamp
	for _, r := range s.rows {
		if written, ok := parseStamp(r.at(j), r.line); ok {
			stamps = append(stamps, written)
		}
	}
	times, err := resolve(stamps, s.order, nil)
	if err != nil {
		return nil, err
	}
	next := 0
	return fill(s, j, name, "a date", array.NewTimestampBuilder(memory.DefaultAllocator, timestamp), func(cell string) (arrow.Timestamp, bool) {
		if next == len(stamps) || cell != stamps[next].text {
			return 0, false
		}
		next++
		return toTimestamp(times[next-1]), true
	})
}

func toTimestamp(t time.Time) arrow.Timestamp { return arrow.Timestamp(t.UnixMicro()) }
