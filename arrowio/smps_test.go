package arrowio

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
)

func TestMain(m *testing.M) {
	warnings = io.Discard
	os.Exit(m.Run())
}

func saved(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my file.csv")
	must.M(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func column(t arrow.Record, name string) []float64 { return must.M1(tables.Floats(t, name)) }

func cell(t arrow.Record, name string) string { return must.M1(tables.Strings(t, name))[0] }

func wantError(t *testing.T, what string, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%s: error %v, want one with %q", what, err, part)
		}
	}
}

func TestInstrumentFiles(t *testing.T) {
	// N and GMD are the instruments' own figures for the first scan, and for the barrel, sums from the data's README.
	barrel := []Option{Units("m", "dN/dlogDp m-3"), Every(420 * time.Second)}
	for _, c := range []struct {
		file         string
		scans, bins  int64
		start, flags string
		n, gmd, gsd  float64
		options      []Option
	}{
		{"chamber-nacl-aim11-rows.csv", 60, 216, "2023-09-25 15:35:35Z", "Incomplete Scan", 12040.8, 87.891, 1.964, nil},
		{"chamber-barrel-table.txt", 49, 115, array.NullValueStr, "", 130888, 102.23, 1.600, barrel},
		{"minichamber-columns.txt", 14, 107, "2017-06-12 14:12:20Z", "", 482237, 82.4426, 1.68257, nil},
		{"aim10-rows-tab.txt", 5, 110, "2025-02-19 15:42:00Z", "Low aerosol flow,Neutralizer not active", 6136.914, 35.913, 2.204, nil},
		{"aim10-rows-concentration-dayfirst.txt", 6, 96, "2018-02-27 10:17:02Z", "Detector saturator temp error", 228.4636, 178.210, 1.502, nil},
		{"aim11-rows-bom-dayfirst.csv", 5, 112, "2026-02-05 17:48:02Z", "Low aerosol flow", 63181.2, 29.268, 1.902, nil},
		{"derived-decimal-comma-rows-tab.txt", 5, 110, "2025-01-07 11:36:00Z", "Aerosol Flow Rate Error", 8371.33, 55.809, 2.30489, nil},
	} {
		t.Run(c.file, func(t *testing.T) {
			scans := must.M1(ReadSMPS(testkit.Reference(t, "instruments/"+c.file), c.options...))
			totals := must.M1(tables.Totals(scans))
			if totals.NumRows() != c.scans || scans.NumRows() != c.scans*c.bins || cell(scans, "time") != c.start || cell(scans, "flags") != c.flags {
				t.Errorf("%d scans, %d rows, from %s, flags %q; want %+v", totals.NumRows(), scans.NumRows(), cell(scans, "time"), cell(scans, "flags"), c)
			}
			testkit.Near(t, "N", column(totals, "number_m3")[0], c.n*1e6, 2e-5)
			testkit.Near(t, "GMD", column(totals, "gmd_m")[0], c.gmd*1e-9, 5e-4) // The barrel's is from midpoints of three digits.
			testkit.Near(t, "GSD", column(totals, "gsd")[0], c.gsd, 5e-4)
		})
	}
}

func TestNotebookSampleHasThePublishedFigures(t *testing.T) {
	scans := must.M1(ReadSMPS(filepath.Join(testkit.Root(), "notebooks", "data", "chamber.csv")))
	for seconds, want := range map[int][3]float64{
		0: {12040.8, 87.891, 1.964}, 3633: {6697.92, 117.102, 1.864}, 7267: {4788.90, 131.251, 1.839}, 10718: {3765.46, 139.244, 1.864},
	} {
		totals := must.M1(tables.Totals(must.M1(tables.Where(scans, "time_s", seconds))))
		testkit.Near(t, "N", column(totals, "number_m3")[0], want[0]*1e6, 1e-5)
		testkit.Near(t, "GMD", column(totals, "gmd_m")[0], want[1]*1e-9, 1e-5)
		testkit.Near(t, "GSD", column(totals, "gsd")[0], want[2], 1e-5)
	}
}

// export has four bins at 4 per decade, so that the scans hold 2500 and 1250 particles per cm³.
const export = `Sample File,C:\data\run.S82
Channels/Decade,4
Units,dw/dlogDp
Weight,Number
Sample #,Date,Start Time,Diameter Midpoint (nm),13.3,23.7,42.2,75.0,Density (g/cm³),Total Conc. (#/cm³),Instrument Errors,Comment
1,09/25/2023,15:35:35,,1000.5,1999.5,3000.0,4000.0,1.2,2500.0,Low flow,
2,09/25/2023,15:38:35,,500.0,1000.0,1500.0,2000.0,1.2,1250.0,Normal Scan,
`

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(export) }

func transposed() string {
	lines := strings.Split(strings.TrimSpace(export), "\n")
	text := strings.Join(lines[:4], "\n") + "\n"
	for j, heading := range strings.Split(lines[4], ",") {
		text += heading + "," + strings.Split(lines[5], ",")[j] + "," + strings.Split(lines[6], ",")[j] + "\n"
	}
	return text
}

func inUTF16(text string) string {
	var raw []byte
	for _, u := range utf16.Encode([]rune("\uFEFF" + text)) {
		raw = append(raw, byte(u), byte(u>>8))
	}
	return string(raw)
}

func TestExportsAsPeopleSaveThem(t *testing.T) {
	clean := must.M1(ReadSMPS(saved(t, export)))
	testkit.Near(t, "first bin", column(clean, "number_m3")[0], 1000.5e6/4, 1e-12)
	testkit.Near(t, "first edge", column(clean, "d_lo_m")[0], 10e-9, 1e-12)
	first, second, _ := strings.Cut(export, "2,09/25")
	for name, text := range map[string]string{
		"CRLF":                  edited("\n", "\r\n"),
		"CR":                    edited("\n", "\r"),
		"Latin-1":               edited("³", "\xb3"),
		"UTF-16 with tabs":      inUTF16(edited(",", "\t")),
		"decimal commas":        edited(",", ";", ".", ","),
		"thousands":             edited(",", ";", "1000.5", "1.000,5", "1999.5", "1 999,5", ".", ","),
		"exponent with a point": edited(",", ";", "2500.0", "2.5000e+3", ".", ","),
		"sep line":              "sep=;\n" + edited(",", ";"),
		"title and blanks":      "Chamber run, by Ann\n\n,,,\n" + edited("\n", ",,,\n\n"),
		"day first":             edited("09/25/2023", "25/9/23"),
		"ISO":                   edited("09/25/2023", "2023-09-25"),
		"month name, 12 hours":  edited("09/25/2023", "25-Sep-23", "15:35:35", "3:35:35 PM"),
		"per bin":               edited("dw/dlogDp", "Concentration (DW)", "1000.5,1999.5,3000.0,4000.0", "250.125,499.875,750,1000", "500.0,1000.0,1500.0,2000.0", "125,250,375,500"),
		"columns":               transposed(),
		"columns and raw data":  transposed() + "Raw Data - Time(s),Diameter,Counts\n0.1,10.2,4\n0.2,10.3,5\n",
		"header again":          first + export[:strings.Index(export, "1,09/25")] + "2,09/25" + second,
		"exported twice":        export + "\uFEFF" + export,
		"columns twice":         transposed() + transposed(),
		"half-written scan":     export + "3,09/25/2023,15:41:35,,400.0,80",
		"half-written date":     export + "3,09/2",
		"aborted scan":          export + "3,09/25/2023,15:41:35,,,,,,1.2,0,Aborted,\n",
		"footer":                export + "Comment for Sample 1,\nAverage,,,,750,1500,2250,3000,1.2,1875,,\nEnd of export\n",
		"raw counts beside":     edited("Comment", "Comment,Raw Data - Time (s),0.1,0.2", "Low flow,", "Low flow,,,7,8\n,,,,,,,,,,,,Raw Data Counts,1,2"),
	} {
		if got, err := ReadSMPS(saved(t, text)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !array.RecordApproxEqual(got, clean, array.WithAbsTolerance(1e-3)) {
			t.Errorf("%s gives\n%v\nwant\n%v", name, got, clean)
		}
	}
}

func TestAppendedBlockHasItsOwnBinsAndUnits(t *testing.T) {
	later := edited("09/25", "09/26", "dw/dlogDp", "Concentration (DW)", "13.3,23.7,42.2,75.0", "133,237,422,750", "2500.0", "10000", "1250.0", "5000")
	scans := must.M1(ReadSMPS(saved(t, export+later)))
	totals := must.M1(tables.Totals(scans))
	for i, want := range []float64{2500e6, 1250e6, 10000e6, 5000e6} {
		testkit.Near(t, "N", column(totals, "number_m3")[i], want, 1e-12)
	}
	testkit.Near(t, "edge", column(scans, "d_lo_m")[8], 100e-9, 1e-12)
}

func TestWeightsBecomeNumbers(t *testing.T) {
	sphere := func(nm float64) float64 { return math.Pi / 6 * nm * nm * nm }
	for _, c := range []struct {
		weight, unit string
		each         func(nm float64) float64
	}{
		{"Diameter", "mm/cm³", func(nm float64) float64 { return nm * 1e-6 }},
		{"Surface", "nm\xb2/cm\xb3", func(nm float64) float64 { return math.Pi * nm * nm }},
		{"Volume", "nm³/cm³", sphere},
		{"Volume", "\xb5m\xb3/cm\xb3", func(nm float64) float64 { return sphere(nm) * 1e-9 }},
		{"Mass", "\xb5g/m\xb3", func(nm float64) float64 { return sphere(nm) * 1e-21 * 1.2 * 1e6 * 1e6 }}, // cm³, g, µg, per m³
	} {
		text, total := edited("Number", c.weight, "#/cm³", c.unit), 0.0
		text = text[:strings.Index(text, "1,09/25")] + "1,09/25/2023,15:35:35,"
		for k := range 4 {
			value := 100 * c.each(math.Pow(10, 1+(float64(k)+0.5)/4))
			text, total = text+fmt.Sprintf(",%.7g", 4*value), total+value
		}
		for _, n := range column(must.M1(ReadSMPS(saved(t, text+fmt.Sprintf(",1.2,%.7g,,\n", total)))), "number_m3") {
			testkit.Near(t, c.weight, n, 100e6, 1e-6)
		}
	}
}

func TestDateOrder(t *testing.T) {
	ambiguous := edited("09/25/2023", "05/02/2026")
	for want, c := range map[string]struct {
		text    string
		options []Option
	}{
		"2026-02-05 15": {ambiguous, []Option{DayFirst()}},
		"2026-05-02 15": {ambiguous, []Option{MonthFirst()}},
		"2026-02-05":    {strings.Replace(ambiguous, "run", "2026 02 04", 1), nil},
		"2026-05-02":    {strings.Replace(ambiguous, "run", "260502-2", 1), nil},
		"2025-01-07":    {edited("09/25/2023", "25/01/07", "run", "20250107"), nil},
		"2026-02-05 23": {edited("09/25/2023,15:35", "05/02/2026,23:58", "09/25/2023,15:38", "06/02/2026,00:01"), nil},
	} {
		if got := cell(must.M1(ReadSMPS(saved(t, c.text), c.options...)), "time"); !strings.HasPrefix(got, want) {
			t.Errorf("first scan at %s, want %s", got, want)
		}
	}
	_, err := ReadSMPS(saved(t, ambiguous))
	wantError(t, "ambiguous date", err, "line 6", "05/02/2026", "DayFirst", "--date-order")
}

func TestBadExportsNameTheCause(t *testing.T) {
	for text, parts := range map[string][]string{
		"":                                       {"empty"},
		strings.Repeat("\x00\x01", 99):           {"not text"},
		edited("3000.0", "3300.0"):               {"line 6", "2575", "2500", "Lenient"},
		edited("3000.0", "#DIV/0!"):              {"line 6", "42.17 nm", "#DIV/0!"},
		edited("3000.0", "-3000.0"):              {"line 6", "-3000"},
		edited("Decade,4", "Decade,64"):          {"64 channels"},
		edited("dw/dlogDp", "% Concentration"):   {"% Concentration"},
		edited("Units,dw/dlogDp\n", ""):          {"Units", "--values"},
		edited("Weight,Number", "Weight,Charge"): {"Charge"},
		edited("15:38:35", "soon"):               {"line 7", "soon"},
		edited("09/25/2023", "31/31/2023"):       {"line 6", "31/31/2023"},
		edited("Low flow", `"Low flow`):          {"line 6", "quote"},
		export[:strings.Index(export, "1,09/")]:  {"no scans"},
	} {
		_, err := ReadSMPS(saved(t, text))
		wantError(t, text, err, append(parts, "my file.csv")...)
	}
}

func TestLenientFlagsWhatFails(t *testing.T) {
	scans := must.M1(ReadSMPS(saved(t, edited("1000.5", "n/a")), Lenient()))
	if flags := cell(scans, "flags"); !strings.HasPrefix(flags, "Low flow; the value at") || !math.IsNaN(column(scans, "number_m3")[0]) {
		t.Errorf("flags %q, values %v", flags, column(scans, "number_m3"))
	}
}

func TestMessagesWithCommasStayWhole(t *testing.T) {
	text := edited("Diameter Midpoint (nm)", "Classifier Errors", "15:35:35,", "15:35:35,Arc,Leak")
	if got := cell(must.M1(ReadSMPS(saved(t, text))), "flags"); got != "Arc,Leak; Low flow" {
		t.Errorf("flags %q", got)
	}
}

func TestWhatIsLeftOutIsReported(t *testing.T) {
	scans := must.M1(ReadSMPS(saved(t, export+"3,09/25/2023,15:41:35,,400.0,80")))
	if text, _ := scans.Schema().Metadata().GetValue(warningsKey); !strings.Contains(text, "line 8") {
		t.Errorf("warnings %q, want line 8", text)
	}
}

func TestSelectionAndScale(t *testing.T) {
	path := saved(t, edited("3000.0", "3300.0")) // The bad scan is not selected.
	for _, from := range []string{"2023-09-25 15:38:35", "1m"} {
		totals := must.M1(tables.Totals(must.M1(ReadSMPS(path, Between(from, ""), Scale(2)))))
		if !slices.Equal(column(totals, "time_s"), []float64{0}) || column(totals, "scan")[0] != 0 {
			t.Errorf("from %s: %v", from, totals)
		}
		testkit.Near(t, "N", column(totals, "number_m3")[0], 2500e6, 1e-12)
	}
	for part, option := range map[string]Option{"covers 180 s": Between("2h", ""), "noon": Between("noon", ""), "scale": Scale(math.NaN()), "420ns": Every(420)} {
		_, err := ReadSMPS(path, option)
		wantError(t, part, err, part)
	}
}

func TestPlainTables(t *testing.T) {
	// Bins a decade wide make dN/dlogDp the number in the bin.
	both := []Option{Units("nm", "dN/dlogDp cm-3")}
	for name, c := range map[string]struct {
		text    string
		options []Option
		scans   int
	}{
		"headings":      {"Diameter (nm),dN/dlogDp (#/cm³)\n10,1\n100,2\n1000,3\n", nil, 1},
		"Latin-1":       {"Dp [\xb5m];N [1/cm\xb3]\n0,01;1\n0,1;2\n1;3\n", nil, 1},
		"units row":     {"My scan\n\nDp,dN/dlogDp\nnm,cm^-3\n1000,3\n100,2\n10,1\n", nil, 1},
		"NumPy":         {"# diameter_m number_m3\n1e-8 1e6\n1e-7 2e6\n1e-6 3e6\n", nil, 1},
		"per ln D":      {"dp_nm,dN/dlnDp (m-3)\n10,434294.4819\n100,868588.9638\n1000,1302883.4457\n", nil, 1},
		"bare columns":  {"10\t1\t2\n100\t2\t4\n1000\t3\t6\n", append(both, Every(time.Minute)), 2},
		"timed columns": {"Dp,0 min,1 min\n10,1,2\n100,2,4\n1000,3,6\n", both, 2},
		"rows":          {"Time,10,100,1000\n2023-09-25 12:00,1,2,3\n2023-09-25 12:01,2,4,6\n", both, 2},
		"long":          {"time_s,diameter_nm,number_cm3\n0,10,1\n60,10,2\n0,100,2\n60,100,4\n0,1000,3\n60,1000,6\n", nil, 2},
	} {
		t.Run(name, func(t *testing.T) {
			scans, err := ReadSMPS(saved(t, c.text), c.options...)
			if err != nil || int(scans.NumRows()) != 3*c.scans {
				t.Fatalf("%v, error %v", scans, err)
			}
			for i, n := range column(scans, "number_m3") {
				testkit.Near(t, "number", n, float64((1+i%3)*(1+i/3))*1e6, 1e-9)
				testkit.Near(t, "diameter", column(scans, "diameter_m")[i], math.Pow10(i%3-8), 1e-12)
				testkit.Near(t, "time", column(scans, "time_s")[i], float64(i/3*60), 0)
			}
		})
	}
	for text, part := range map[string]string{
		"10,1\n100,2\n": "--diameter-unit",
		"Dp (nm),Concentration (cm-3)\n10,1\n100,2\n": "per bin or dN/dlogDp",
		"Dp (m),N (cm-3)\n10,1\n100,2\n":              "check the unit",
		"Dp (nm),N (cm-3)\n10,1\n10,2\n":              "twice",
		"Dp (nm),N (cm-3)\n10,1\n100,\n":              "missing",
	} {
		_, err := ReadSMPS(saved(t, text))
		wantError(t, text, err, part)
	}
	_, err := ReadSMPS(saved(t, "10,1,2\n100,2,4\n"), both...)
	wantError(t, "no times", err, "--every")
}

func TestNoColumnOfScansIsDropped(t *testing.T) {
	const rows = "\n10,1,2,3\n100,2,4,6\n"
	for headings, unused := range map[string]string{
		",":                        `["column_3" "column_4"]`,
		"420 s,840 s":              `["420 s" "840 s"]`,
		"Run 2,Run 3 (cm-3)":       `["Run 2" "Run 3 (cm-3)"]`,
		"dN/dlogDp (cm-3).1,Again": `["dN/dlogDp (cm-3).1" "Again"]`,
	} {
		path := saved(t, "Diameter (nm),dN/dlogDp (cm-3),"+headings+rows)
		_, err := ReadSMPS(path)
		wantError(t, headings, err, unused, "--values", "--every")
		scans := must.M1(ReadSMPS(path, Units("nm", "N m-3"), Every(time.Minute)))
		if got := column(scans, "number_m3"); !slices.Equal(got, []float64{1, 2, 2, 4, 3, 6}) {
			t.Errorf("%s: numbers %v", headings, got)
		}
	}
	_, err := ReadSMPS(saved(t, "Dp (nm),N (cm-3),Run 2\n10,1,<1\n20,1,<1\n40,1,2\n"))
	wantError(t, "mostly text", err, "Run 2", "<1")
	for _, headings := range []string{"Std dev (cm-3),dV/dlogDp (um3/cm3)", "dN/dlogDp error (cm-3),Channel"} {
		scans := must.M1(ReadSMPS(saved(t, ",Dp (nm),dN/dlogDp (m-3),"+headings+"\n0,10,1,7,7\n1,100,2,8,8\n"), Every(time.Minute)))
		if got := column(scans, "dn_dlogdp_m3"); len(got) != 2 || math.Abs(got[1]-2) > 1e-12 {
			t.Errorf("%s: values %v", headings, got)
		}
	}
}

func TestEdgesInAnyUnit(t *testing.T) {
	const rows = "\n20,100,44.7,200\n10,20,14.1,100\n"
	clean := must.M1(ReadSMPS(saved(t, "d_lo_m,d_hi_m,diameter_nm,dn_dlogdp_cm3\n10e-9,20e-9,14.1,100\n20e-9,100e-9,44.7,200\n")))
	testkit.Near(t, "first bin", column(clean, "number_m3")[0], 100e6*math.Log10(2), 1e-12)
	for _, text := range []string{
		"d_lo_nm,d_hi_nm,diameter_nm,dn_dlogdp_cm3" + rows,
		"Dp min,Dp max,Dp (nm),dN/dlogDp (cm-3)" + rows,
		"Lower edge (µm),Upper edge (µm),Dp (nm),dN/dlogDp (cm-3)\n0.01,0.02,14.1,100\n0.02,0.1,44.7,200\n",
		"d_lo_nm,d_hi_nm,Dp (nm),dN/dlogDp 1 (cm-3),dN/dlogDp 2 (cm-3)\n10,20,14.1,100,1\n20,100,44.7,200,2\n",
	} {
		got := must.M1(ReadSMPS(saved(t, text), Every(time.Minute)))
		for _, name := range []string{"d_lo_m", "d_hi_m", "number_m3"} {
			for i, want := range column(clean, name) {
				testkit.Near(t, text, column(got, name)[i], want, 1e-12)
			}
		}
	}
	for headings, part := range map[string]string{
		"d_lo_nm,bin":            "one lower and one upper",
		"d_lo_um,d_hi_um":        "do not enclose",
		"Dp low (Å),Dp high (Å)": "want m, um or nm",
	} {
		_, err := ReadSMPS(saved(t, headings+",diameter_nm,dn_dlogdp_cm3"+rows))
		wantError(t, headings, err, part)
	}
}

func TestScansReadBackFromEveryFormat(t *testing.T) {
	scans := must.M1(ReadSMPS(saved(t, export)))
	for _, name := range []string{"a.parquet", "a.arrow", "a.csv"} {
		path := filepath.Join(t.TempDir(), name)
		must.M(Write(path, scans))
		if got := must.M1(ReadSMPS(path)); !array.RecordApproxEqual(got, scans, array.WithAbsTolerance(1e-3)) {
			t.Errorf("%s gives\n%v\nwant\n%v", name, got, scans)
		}
	}
}

func TestOversizedTextIsRefusedUnread(t *testing.T) {
	path := saved(t, "")
	must.M(os.Truncate(path, maxTextBytes+1))
	_, err := ReadSMPS(path)
	wantError(t, "a long file", err, "256 MiB")
	_, err = parseGrid("1,2\n" + strings.Repeat(",", maxTextCells))
	wantError(t, "many cells", err, "over the limit")
}

func FuzzScans(f *testing.F) {
	for _, seed := range []string{export, transposed(), edited(",", ";", ".", ","), edited("Number", "Mass"),
		"Dp (nm),N (cm-3)\n10,1\n100,2\n", "Time,10,100\n2023-09-25 12:00,1,2\n", "time_s,dp_nm,number_m3\n0,10,1\n0,20,1\n", "10 1 2\n20 2 4\n"} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, told bool) {
		s := settings{scale: 1}
		if told {
			s = settings{scale: 1, diameterUnit: "nm", values: "N m-3", order: dayFirst}
		}
		m, err := parseScans(text, s)
		if err != nil {
			return
		}
		scans, err := m.table("fuzz", s)
		if err != nil {
			return
		}
		for _, name := range []string{"time_s", "diameter_m", "d_lo_m", "d_hi_m", "number_m3", "dn_dlogdp_m3"} {
			if values := column(scans, name); slices.ContainsFunc(values, func(x float64) bool { return !(x >= 0) || math.IsInf(x, 0) }) {
				t.Errorf("%s = %v", name, values)
			}
		}
	})
}

func BenchmarkReadSMPS(b *testing.B) {
	sample := string(must.M1(os.ReadFile(filepath.Join(testkit.Root(), "notebooks", "data", "chamber.csv"))))
	var text strings.Builder
	for day := range 365 {
		text.WriteString(strings.ReplaceAll(sample, "09/25/2023", time.Date(2023, 1, 1+day, 0, 0, 0, 0, time.UTC).Format("01/02/2006")))
	}
	path := saved(b, text.String())
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		must.M1(ReadSMPS(path))
	}
}

func TestHeadingsThatTransformTheValues(t *testing.T) {
	const rows = " (cm-3)\n10,100\n20,200\n"
	natural := must.M1(ReadSMPS(saved(t, "Diameter (nm),dN/dlog_e Dp"+rows)))
	testkit.Near(t, "first bin", column(natural, "number_m3")[0], 100e6*math.Ln2, 1e-12)
	for _, heading := range []string{"log10 dN/dlogDp", "ln(dN/dlogDp)", "dN/dlogDp x1000", "dN/dlogDp × 10^3", "1e3 dN/dlogDp"} {
		_, err := ReadSMPS(saved(t, "Diameter (nm),"+heading+rows))
		wantError(t, heading, err, "Units(")
	}
}
