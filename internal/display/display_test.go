package display

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
)

func TestText(t *testing.T) {
	times := array.NewTimestampBuilder(memory.DefaultAllocator, &arrow.TimestampType{Unit: arrow.Millisecond})
	times.AppendValues([]arrow.Timestamp{86_400_000, 0}, []bool{true, false})
	got := Text(table.New(table.String("species", []string{"NaCl", "H₂O"}),
		table.Float64("mass_kg_m3", "kg m-3", []float64{1.23456789e-9, 20}), table.Of("time", "", times.NewArray())))
	want := `species   mass_kg_m3  time
              kg m⁻³
NaCl     1.23457e-09  1970-01-02 00:00:00
H₂O               20  null
2 rows × 3 columns
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, empty := range []arrow.Record{nil, table.New()} {
		if got := Text(empty); got != "empty table\n" || !strings.Contains(Table(empty), "empty table") {
			t.Errorf("got %q", got)
		}
	}
}

func TestLongTablesShowTheirEnds(t *testing.T) {
	values := make([]int64, 100_000)
	for i := range values {
		values[i] = int64(i)
	}
	got := strings.Join(strings.Fields(Text(table.New(table.Int64("i", values)))), " ")
	if want := "i 0 1 2 3 4 5 … 99994 99995 99996 99997 99998 99999 100,000 rows × 1 column"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	text := rapid.StringMatching(`(<script>|</td>|&lt;|["'<>&a\x1b\n])+`)
	testkit.Property(t, func(t *rapid.T) {
		name, cell := text.Draw(t, "name"), text.Draw(t, "cell")
		rows := table.New(table.Of(name, "<b>", table.String("", []string{cell}).Array))
		var texts []string
		for parser := xml.NewDecoder(strings.NewReader(Table(rows))); ; {
			token, err := parser.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				t.Fatal(err)
			}
			if data, ok := token.(xml.CharData); ok {
				texts = append(texts, string(data))
			}
		}
		if want := []string{printable(shorten(name)), "<b>", printable(shorten(cell)), "1 row × 1 column"}; !slices.Equal(texts, want) {
			t.Errorf("the page reads %q, want %q", texts, want)
		}
		if plain := Text(rows); strings.Contains(plain, "\x1b") || strings.Count(plain, "\n") != 4 {
			t.Errorf("control characters reach the terminal: %q", plain)
		}
	})
}

func TestTerminalLineIsRedrawnThenKept(t *testing.T) {
	defer func(saved io.Writer) { terminal = saved }(terminal)
	var screen strings.Builder
	var live Live
	for _, terminal = range []io.Writer{nil, &screen} {
		live.Update("<b>", "half")
		live.Finish("<b>", "all\ndone")
	}
	if want := "\r\x1b[?7lhalf\x1b[K\x1b[?7h\r\x1b[Kall done\n"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}

func TestNumbersAndUnits(t *testing.T) {
	got := []string{Count(999), Count(-123_456), Count(1e6), Bytes(1023), Bytes(1536), Bytes(80 << 30),
		Unit("m2 m-3"), Unit("1"), Unit("1/s"), Unit("K"), Unit("cm^-3 K-1"), Unit("ppb NO2")}
	want := []string{"999", "-123,456", "1,000,000", "1023 B", "1.5 KiB", "80.0 GiB", "m² m⁻³", "", "1/s", "K", "cm⁻³ K⁻¹", "ppb NO2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTimeZones(t *testing.T) {
	for zone, want := range map[string]string{"+02:00": "1970-01-01 02:00:00 +02:00", "Nowhere/Known": "1970-01-01 00:00:00 UTC"} {
		times := array.NewTimestampBuilder(memory.DefaultAllocator, &arrow.TimestampType{TimeZone: zone})
		times.Append(0)
		if got := value(times.NewArray(), 0); got != want {
			t.Errorf("%s: got %q, want %q", zone, got, want)
		}
	}
}

func TestWholeTextKeepsLongCells(t *testing.T) {
	if cell := strings.Repeat("a", 300) + "z"; !strings.Contains(WholeText(table.New(table.String("value", []string{cell}))), cell) {
		t.Error("the cell is cut short")
	}
}
