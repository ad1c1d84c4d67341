package arrowio

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/janpfeifer/must"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
)

var extensions = []string{".parquet", ".arrow", ".csv"}

func fromJSON(name, unit string, kind arrow.DataType, values string) table.Column {
	a, _ := must.M2(array.FromJSON(memory.DefaultAllocator, kind, strings.NewReader(values)))
	return table.Of(name, unit, a)
}

func sample() arrow.Record {
	return newTable([]table.Column{
		fromJSON("box", "", arrow.PrimitiveTypes.Int64, `[0, null, 2]`),
		fromJSON("mass_kg_m3", "kg m-3", arrow.PrimitiveTypes.Float64, `[1.5e-9, 0.1, null]`),
		fromJSON("species", "", arrow.BinaryTypes.String, `["007", "=1+1", "H₂O, \"wet\""]`),
		fromJSON("active", "", arrow.FixedWidthTypes.Boolean, `[true, null, false]`),
		fromJSON("time", "", timestamp, `["2023-09-25 15:35:35.25", null, "2023-09-26 00:00:00"]`),
	}, arrow.MetadataFrom(map[string]string{"motes.device": "cpu"}))
}

func TestRoundTripKeepsUnitsNullsAndProvenance(t *testing.T) {
	for _, want := range []arrow.Record{sample(), sample().NewSlice(1, 3), sample().NewSlice(0, 0)} {
		for _, extension := range extensions {
			path := filepath.Join(t.TempDir(), "new folder", "t"+strings.ToUpper(extension))
			must.M(Write(path, want))
			got := must.M1(Read(path))
			device, _ := got.Schema().Metadata().GetValue("motes.device")
			if !array.RecordEqual(got, want) || device != "cpu" || fieldUnit(got.Schema().Field(1)) != "kg m-3" {
				t.Errorf("%s gives\n%v\nwant\n%v", extension, got, want)
			}
		}
	}
}

func TestRandomTablesRoundTrip(t *testing.T) {
	folder := t.TempDir()
	testkit.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 20).Draw(t, "rows")
		text := rapid.StringOf(rapid.RuneFrom([]rune("a1.,;\"'=-@# \t\né")))
		want := table.New(
			table.Float64("x", "m", rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.Just(math.Inf(-1))), n, n).Draw(t, "x")),
			table.Int64("i", rapid.SliceOfN(rapid.Int64(), n, n).Draw(t, "i")),
			table.String("s", rapid.SliceOfN(text, n, n).Draw(t, "s")))
		path := filepath.Join(folder, "t"+rapid.SampledFrom(extensions).Draw(t, "format"))
		must.M(Write(path, want))
		if got := must.M1(Read(path)); !array.RecordEqual(got, want) {
			t.Fatalf("got\n%v\nwant\n%v", got, want)
		}
	})
}

func TestParquetAcrossPagesAndRowGroups(t *testing.T) {
	x, names := make([]float64, rowGroupRows+1000), make([]string, rowGroupRows+1000)
	for i := range x {
		if x[i], names[i] = float64(i), fmt.Sprint(i/3); i%7 == 0 {
			x[i] = math.NaN()
		}
	}
	want, path := table.New(floatColumn("x", "m", x), table.String("name", names)), filepath.Join(t.TempDir(), "t.parquet")
	must.M(Write(path, want))
	if !array.RecordEqual(must.M1(Read(path)), want) {
		t.Error("the table changed")
	}
}

func TestCSVHoldsNoFormulas(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	must.M(Write(path, table.New(table.String("=name", []string{"+1", "@a", "'-b", "c"}), table.Float64("x", "", []float64{-1, 0, 0, 0}))))
	if got, want := string(must.M1(os.ReadFile(path))), "'=name,x\n'+1,-1\n'@a,0\n''-b,0\nc,0\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	must.M(Write(path, sample()))
	wantError(t, "list", Write(path, table.New(fromJSON("l", "", arrow.ListOf(arrow.PrimitiveTypes.Int64), `[[1]]`))), `"l"`)
	wantError(t, "nil", Write(path, nil), "nil")
	wantError(t, "extension", Write(path+".xlsx", sample()), ".parquet, .arrow or .csv")
	if !array.RecordEqual(must.M1(Read(path)), sample()) {
		t.Error("the file changed")
	}
}

func TestTruncatedFilesAreErrors(t *testing.T) {
	for _, extension := range extensions[:2] {
		path := filepath.Join(t.TempDir(), "t"+extension)
		must.M(Write(path, sample()))
		for size := must.M1(os.Stat(path)).Size() - 1; size >= 0; size -= 37 {
			must.M(os.Truncate(path, size))
			_, err := Read(path)
			wantError(t, fmt.Sprint(size, " bytes"), err, path)
		}
	}
}

func TestDamagedFilesNeverCrash(t *testing.T) {
	for _, extension := range extensions[:2] {
		path := filepath.Join(t.TempDir(), "t"+extension)
		must.M(Write(path, sample()))
		whole, refused := must.M1(os.ReadFile(path)), 0
		for i := range whole {
			damaged := slices.Clone(whole)
			damaged[i] ^= 0x41
			must.M(os.WriteFile(path, damaged, 0o600))
			if got, err := Read(path); err != nil {
				refused++
			} else { // Neither format has a checksum, but what is read must be safe to use.
				_, _ = got.MarshalJSON()
			}
		}
		if refused < len(whole)/10 {
			t.Errorf("%s: %d of %d damaged files refused", extension, refused, len(whole))
		}
	}
}

func TestPyarrowPandasAndDuckDB(t *testing.T) {
	python := cmp.Or(os.Getenv("MOTES_PYTHON"), filepath.Join(testkit.Root(), ".venv", "bin", "python"))
	if _, err := exec.LookPath(python); err != nil && os.Getenv("CI") == "" {
		t.Skipf("%v; run make test, or set MOTES_PYTHON to a Python with pyarrow, pandas and duckdb", err)
	}
	folder := t.TempDir()
	for _, extension := range extensions {
		must.M(Write(filepath.Join(folder, "ours"+extension), sample()))
	}
	if out, err := exec.CommandContext(t.Context(), python, filepath.Join("testdata", "interop.py"), folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, name := range []string{"pandas.parquet", "pandas.csv", "pandas.feather", "zstd.parquet", "duckdb.parquet", "stream.arrows"} {
		series, err := ReadSeries(filepath.Join(folder, name))
		if err != nil {
			t.Error(err)
			continue
		}
		kelvin := column(series, "temperature_k")
		if !slices.Equal(column(series, "time_s"), []float64{0, 60, 120}) || cell(series, "site") != "lab" || !math.IsNaN(kelvin[1]) {
			t.Errorf("%s gives %v", name, series)
		}
		testkit.Near(t, name, kelvin[0], 272.65, 1e-12)
		testkit.Near(t, name, column(series, "pressure_pa")[2], 78500, 1e-12)
	}
}

func TestSeriesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"time_s,temperature_K\n0,293.15\n90,294.65\n",
		"\uFEFFTime (min);T (°C)\r\n0;20\r\n1,5;21,5\r\n;\r\n",
		"Chamber log\nExported by,Ann\n\nTime [h],Temp [°F]\n0,68\n0.025,70.7",
		"Clock,Chamber,\nTime,Temperature,Note\n(s),(K),\n0,293.15,start\nTime,Temperature,Note\n90,294.65,\n",
		"Date,Time,Temperature (C)\n25/09/2023,23:59:00,20\n26/09/2023,00:00:30,21.5\n",
		"Time S,Temperature K\ns,-\n0,293.15\n90,294.65\n",
		"Time\tTemperature (K)\n23:59:00\t293.15\n00:00:30\t294.65\n",
		",timestamp,temperature_c\n0,2023-09-25T12:00:00+02:00,20\n1,2023-09-25T10:01:30Z,21.5\n",
		"# made by a script\nTime (s)   T (K)\n  0   2.9315D2\n 90   294.65\n",
	} {
		series, err := ReadSeries(saved(t, text))
		if err != nil || !table.Has(series, "temperature_k") || !slices.Equal(column(series, "time_s"), []float64{0, 90}) {
			t.Errorf("%q gives %v, error %v", text, series, err)
			continue
		}
		testkit.Near(t, text, column(series, "temperature_k")[0], 293.15, 1e-12)
		testkit.Near(t, text, column(series, "temperature_k")[1], 294.65, 1e-12)
	}
	for text, part := range map[string]string{
		"time,T (K)\n0,293\n":                            `"Time (s)"`,
		"time_s,T (K)\n0,293,15\n60,294,5\n":             "line 2",
		"time_s,T (K)\n0,about 293\n60,294\n120,295\n":   "line 2",
		"time_s,T (K)\n0,293\n,294\n":                    "row 2",
		"time_s,T (K)\n0,293 K\n60,294 K\n":              "units in the heading",
		"time_s,T (K),n\n0,293,a\n60,294,b\n,587,Total":  "totals",
		"time_s;p (Pa)\n0;101.325\n":                     "Decimal",
		"time_s,T (\xb0C)\n0,20\n":                       "UTF-8",
		"Date,Time,T (K)\n45366,10:00,293\n":             "not a date",
		"time_s,T (K),T (K)\n0,1,2\n":                    "two columns",
		"time,T (K)\n01/02/2024 10:00,293\n":             "DayFirst",
		"time_s,T (K),Temperature (C)\n0,293.15,20.00\n": "both give",
	} {
		_, err := ReadSeries(saved(t, text))
		wantError(t, text, err, part)
	}
}

func TestNamesStayText(t *testing.T) {
	got := must.M1(Read(saved(t, "id,name,x\n007,NA,1\n12,NaCl,n/a\n")))
	if ids, names := must.M1(tables.Strings(got, "id")), must.M1(tables.Strings(got, "name")); ids[0] != "007" || names[0] != "NA" || got.Column(2).NullN() != 1 {
		t.Errorf("got %v", got)
	}
}

func TestZeroPaddedQuantitiesAreNumbers(t *testing.T) {
	series := must.M1(ReadSeries(saved(t, "Time (s),T (°C),O3 (ppb),RH,x,box,Filter,Station (WMO),Pressure sensor\n"+
		"000,05,05,05,05,05,007,007,007\n060,10,10,10,1.5,10,12,12,12\n")))
	for name, want := range map[string]float64{"temperature_k": 278.15, "O3 (ppb)": 5, "RH": 5, "x": 5, "box": 5} {
		testkit.Near(t, name, column(series, name)[0], want, 1e-12)
	}
	if column(series, "time_s")[1] != 60 || cell(series, "Filter")+cell(series, "Station (WMO)")+cell(series, "Pressure sensor") != "007007007" {
		t.Errorf("got %v", series)
	}
	scans := must.M1(ReadSMPS(saved(t, "010,01,02\n100,02,04\n"), Units("nm", "N m-3"), Every(time.Minute)))
	if got := column(scans, "number_m3"); !slices.Equal(got, []float64{1, 2, 2, 4}) {
		t.Errorf("numbers %v", got)
	}
}

func TestPercentCells(t *testing.T) {
	for _, text := range []string{
		"time_s,RH\n0,90%\n60,\n120,50.5%\n",
		"time_s;Humidity\n0;90 %\n60;#N/A\n120;50,5\u00A0%\n",
		"time_s,RH (%)\n0,90%\n60,NA\n120,50.5%\n",
		"time_s,relative_humidity\n0,90.00%\n60,\n120,50.50%\n",
	} {
		got := column(must.M1(ReadSeries(saved(t, text))), "relative_humidity")
		testkit.Near(t, text, got[0], 0.9, 1e-12)
		if testkit.Near(t, text, got[2], 0.505, 1e-12); !math.IsNaN(got[1]) {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestUnreadableConditionsAreErrors(t *testing.T) {
	for heading, value := range map[string]string{
		"Temperature": "20 C", "T": "20°", "Chamber pressure": "high", "RH": "90 pc", "Temp inlet": "~20", "Gas SO2 (ppb)": "<0.1", "T (K)": "90%",
	} {
		_, err := ReadSeries(saved(t, fmt.Sprintf("time_s,%s\n0,%s\n60,%[2]s\n", heading, value)))
		wantError(t, heading, err, heading, value, "units in the heading")
	}
	_, err := ReadSeries(saved(t, "time_s,RH\n0,90%\n60,91%\n120,0.9\n"))
	wantError(t, "percents and bare numbers", err, `"RH"`)
	notes := must.M1(ReadSeries(saved(t, "time_s,Temperature sensor,Dilution valve,Gas\n0,28-0a,open,SO2\n")))
	if cell(notes, "Temperature sensor") != "28-0a" || cell(notes, "Dilution valve") != "open" || cell(notes, "Gas") != "SO2" {
		t.Errorf("got %v", notes)
	}
}

func FuzzTable(f *testing.F) {
	f.Add("time_s,T (K),name\n0,293.15,a\n60,,\"b,c\"\n")
	f.Add("# t x\nDate;Time;p\n;;hPa\n25.09.2023;1:00 PM;1.013,2\n")
	f.Fuzz(func(t *testing.T, text string) {
		g, err := parseGrid(text)
		if err != nil {
			return
		}
		s, err := findSheet(g, settings{})
		if err != nil {
			return
		}
		got, err := s.table(sidecar{})
		if err != nil {
			return
		}
		if lines := int64(len(g.rows)); got.NumRows() > lines {
			t.Errorf("%d rows from %d lines", got.NumRows(), lines)
		}
		if series, err := toSeries(got); err == nil && slices.ContainsFunc(column(series, "time_s"), math.IsNaN) {
			t.Errorf("times %v", column(series, "time_s"))
		}
	})
}
