package table

import (
	"math"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
)

// Keyer returns a function that gives equal text for rows with equal keys.
// Numbers are compared to 12 digits, whatever their type.
func Keyer(t arrow.Record, keys []Column) func(row int) string {
	numbers := make([][]float64, len(keys))
	for j, c := range keys {
		numbers[j], _ = Floats(t, c.Field.Name) // Nil for text and times.
	}
	var text []byte
	last, lastKey := -1, ""
	return func(i int) string {
		same := last >= 0
		for j, c := range keys {
			same = same && (numbers[j] != nil && numbers[j][i] == numbers[j][last] && math.Abs(numbers[j][i]) < 1<<53 ||
				numbers[j] == nil && c.Array.ValueStr(i) == c.Array.ValueStr(last))
		}
		if same {
			return lastKey
		}
		text = text[:0]
		for j, c := range keys {
			if numbers[j] == nil {
				text = strconv.AppendQuote(text, c.Array.ValueStr(i))
			} else if x := numbers[j][i]; math.Abs(x) >= 1e12 && arrow.IsInteger(c.Field.Type.ID()) {
				text = append(text, c.Array.ValueStr(i)...)
			} else {
				text = strconv.AppendFloat(text, x+0, 'g', 12, 64)
			}
			text = append(text, ' ')
		}
		last, lastKey = i, string(text)
		return lastKey
	}
}

// Group numbers the distinct keys in order of appearance. It returns each row's group and each group's first row.
func Group(t arrow.Record, keys []Column) (groupOf, first []int) {
	key, index := Keyer(t, keys), map[string]int{}
	groupOf = make([]int, t.NumRows())
	for i := range groupOf {
		k := key(i)
		g, ok := index[k]
		if !ok {
			g = len(first)
			index[k], first = g, append(first, i)
		}
		groupOf[i] = g
	}
	return groupOf, first
}
