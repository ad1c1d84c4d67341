package display

import (
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/motes/motes/internal/table"
)

const (
	maxRows    = 40  // A longer table is shown by its head and tail,
	endRows    = 6   // of this many rows each.
	maxColumns = 40  // Further columns are counted, not shown.
	maxRunes   = 200 // in a cell
	ellipsis   = "…"
)

// view is the part of a table that is shown, as text.
type view struct {
	rows    [][]string // names, then units if there are any, then values
	headers int
	numeric []bool // by column
	caption string
}

func newView(t arrow.Record, whole bool) view {
	if t == nil || t.NumCols() == 0 {
		return view{caption: "empty table"}
	}
	columns := table.Columns(t)
	v := view{caption: Shape(t.NumRows(), t.Schema())}
	if len(columns) > maxColumns {
		columns = columns[:maxColumns]
		v.caption += fmt.Sprintf(" (the first %d shown)", maxColumns)
	}
	add := func(cell func(table.Column) string) {
		row := make([]string, len(columns))
		for j, c := range columns {
			if row[j] = cell(c); !whole {
				row[j] = shorten(row[j])
			}
			row[j] = printable(row[j])
		}
		v.rows = append(v.rows, row)
	}
	add(func(c table.Column) string { return c.Field.Name })
	if slices.ContainsFunc(columns, func(c table.Column) bool { return c.Unit() != "" }) {
		add(func(c table.Column) string { return Unit(c.Unit()) })
	}
	v.headers = len(v.rows)
	for i, n := 0, int(t.NumRows()); i < n; i++ {
		if !whole && n > maxRows && i == endRows {
			add(func(table.Column) string { return ellipsis })
			i = n - endRows
		}
		add(func(c table.Column) string { return value(c.Array, i) })
	}
	for _, c := range columns {
		v.numeric = append(v.numeric, arrow.IsInteger(c.Field.Type.ID()) || arrow.IsFloating(c.Field.Type.ID()))
	}
	return v
}

// Shape writes the size of a table: 1,000 rows × 3 columns.
func Shape(rows int64, schema *arrow.Schema) string {
	return count(rows, "row") + " × " + count(int64(schema.NumFields()), "column")
}

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Count writes a whole number with its thousands set apart: 12,345.
func Count(n int64) string {
	s := strconv.FormatInt(n, 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Bytes writes a size in binary units: 1.5 GiB.
func Bytes(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	power := min(int(math.Log2(float64(n)))/10, 4)
	return fmt.Sprintf("%.1f %ciB", math.Ldexp(float64(n), -10*power), " KMGT"[power])
}

func shorten(text string) string {
	runes := 0
	for i := range text {
		if runes++; runes > maxRunes {
			return text[:i] + ellipsis
		}
	}
	return text
}

// exponent matches the power of a unit, but not the count in a formula such as NO2.
var exponent = regexp.MustCompile(`(\p{Ll}|\pL(\^-?|-))[1-4]\b`)

var raise = strings.NewReplacer("^", "", "-", "⁻", "1", "¹", "2", "²", "3", "³", "4", "⁴")

// Unit raises the exponents of a unit such as "kg m-3". A pure number's "1" is left out.
func Unit(text string) string {
	if text == "1" {
		return ""
	}
	return exponent.ReplaceAllStringFunc(text, raise.Replace)
}

func value(a arrow.Array, i int) string {
	if a.IsNull(i) {
		return "null"
	}
	switch a := a.(type) {
	case *array.Float64:
		return strconv.FormatFloat(a.Value(i), 'g', 6, 64)
	case *array.Float32:
		return strconv.FormatFloat(float64(a.Value(i)), 'g', 6, 32)
	case *array.Timestamp:
		const layout = "2006-01-02 15:04:05.999"
		kind := a.DataType().(*arrow.TimestampType)
		instant := a.Value(i).ToTime(kind.Unit)
		if kind.TimeZone == "" {
			return instant.Format(layout)
		}
		if zone, err := kind.GetZone(); err == nil { // A zone unknown here is shown as UTC.
			instant = instant.In(zone)
		}
		return instant.Format(layout + " MST")
	}
	return a.ValueStr(i)
}

// Table returns an HTML view of t with its units. It takes its colours from the page.
func Table(t arrow.Record) string {
	v := newView(t, false)
	var b strings.Builder
	b.WriteString(`<div ` + verbatim + ` style="overflow-x:auto"><table style="border-collapse:collapse;` +
		`margin:0;table-layout:auto;font-variant-numeric:tabular-nums"><thead>`)
	for i, row := range v.rows {
		tag, style := "td", ""
		if i < v.headers {
			tag = "th"
		}
		if i > 0 && i < v.headers {
			style = ";font-weight:normal;opacity:.7"
		}
		if i == v.headers {
			b.WriteString("</thead><tbody>")
		}
		b.WriteString("<tr>")
		for j, cell := range row {
			align := "left"
			if v.numeric[j] {
				align = "right;white-space:nowrap"
			}
			fmt.Fprintf(&b, `<%s style="padding:.2em .6em;text-align:%s%s">%s</%[1]s>`, tag, align, style, html.EscapeString(cell))
		}
		b.WriteString("</tr>")
	}
	if len(v.rows) == v.headers {
		b.WriteString("</thead><tbody>")
	}
	fmt.Fprintf(&b, `</tbody></table><small style="opacity:.7">%s</small></div>`, v.caption)
	return b.String()
}

// Text returns the same view as Table in aligned plain text.
func Text(t arrow.Record) string { return newView(t, false).text() }

// WholeText is Text with no row left out and no cell cut short.
func WholeText(t arrow.Record) string { return newView(t, true).text() }

func (v view) text() string {
	widths := make([]int, len(v.numeric))
	for _, row := range v.rows {
		for j, cell := range row {
			widths[j] = max(widths[j], utf8.RuneCountInString(cell))
		}
	}
	var b strings.Builder
	for _, row := range v.rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			width := widths[j]
			if !v.numeric[j] {
				width = -width
			}
			cells[j] = fmt.Sprintf("%*s", width, cell)
		}
		b.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return b.String() + v.caption + "\n"
}

// ShowTable displays t.
func ShowTable(t arrow.Record) { Show(Table(t), Text(t)) }
