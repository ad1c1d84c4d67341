package tables_test

import (
	"fmt"
	"math"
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

func ExampleJoin() {
	model := must.M1(tables.New(tables.Col("time_s", []float64{0, 60, 120}), tables.Col("number_m3", []float64{9, 6, 4})))
	scans := must.M1(tables.New(tables.Col("time_s", []int{120, 0}), tables.Col("number_m3", []float64{5, 9})))
	both := must.M1(tables.Join(model, scans, "measured_", "time_s"))
	fmt.Println(must.M1(tables.Floats(both, "measured_number_m3")))
	// Output: [9 NaN 5]
}

func ExampleSum() {
	t := must.M1(tables.New(tables.Col("species", []string{"NaCl", "H2O", "NaCl"}), tables.Col("mass_kg", []float64{1, 2, 4})))
	sums := must.M1(tables.Sum(t, "species"))
	fmt.Println(must.M1(tables.Strings(sums, "species")), must.M1(tables.Floats(sums, "mass_kg")))
	// Output: [NaCl H2O] [5 2]
}

func TestTotalsOfTwoSizes(t *testing.T) {
	// Equal numbers at 10 and 1000 nm have a geometric mean of 100 nm, a factor 10 from each.
	totals := must.M1(tables.Totals(must.M1(tables.New(tables.Col("box", []int{0, 1, 0, 1}),
		tables.Col("diameter_m", []float64{1e-8, 1e-8, 1e-6, 1e-6}), tables.Col("number_m3", []float64{3, 0, 3, 0})))))
	for name, want := range map[string]float64{"number_m3": 6, "gmd_m": 1e-7, "gsd": 10} {
		testkit.Near(t, name, must.M1(tables.Floats(totals, name))[0], want, 1e-12)
	}
	if gmd := must.M1(tables.Floats(totals, "gmd_m")); len(gmd) != 2 || !math.IsNaN(gmd[1]) {
		t.Errorf("gmd_m = %v, want NaN for the empty box", gmd)
	}
}

func TestTimesMatchThroughRounding(t *testing.T) {
	step := 0.1
	summed := must.M1(tables.New(tables.Col("time_s", []float64{step + step + step})))
	typed := must.M1(tables.New(tables.Col("time_s", []float64{0.3}), tables.Col("x", []int{7})))
	if must.M1(tables.Where(summed, "time_s", 0.3)).NumRows() != 1 || must.M1(tables.Join(summed, typed, "", "time_s")).Column(1).NullN() != 0 {
		t.Error("0.1 + 0.1 + 0.1 does not match 0.3")
	}
}

func TestColumnsKeepUnitsAndOwnTheirValues(t *testing.T) {
	values := []float64{1, 2}
	made := must.M1(tables.New(tables.Col("mass_kg_m3", values), tables.Col("u", values).In("m s-1")))
	values[0], must.M1(tables.Floats(made, "u"))[0] = 9, 9
	made = must.M1(tables.Select(must.M1(tables.Rename(must.M1(tables.Between(made, "u", 0, 1)), "u", "v")), "v", "mass_kg_m3"))
	if c := table.Columns(made); made.NumRows() != 1 || c[0].Unit() != "m s-1" || c[1].Unit() != "kg m-3" {
		t.Errorf("got %v", made)
	}
}

func TestSplittingAndStackingKeepsEveryRow(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		flags := rapid.SliceOf(rapid.Bool()).Draw(t, "flags")
		index, names := make([]float64, len(flags)), make([]string, len(flags))
		for i := range flags {
			index[i], names[i] = float64(i), fmt.Sprint(i)
		}
		whole := must.M1(tables.New(tables.Col("i", index), tables.Col("name", names), tables.Col("flag", flags)))
		stacked := must.M1(tables.Stack(must.M1(tables.Where(whole, "flag", true)), must.M1(tables.Where(whole, "flag", false))))
		back := must.M1(tables.Join(whole, stacked, "back_", "name"))
		if got := must.M1(tables.Floats(back, "back_i")); !slices.Equal(got, index) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestMistakesAreNamed(t *testing.T) {
	good := must.M1(tables.New(tables.Col("a", []int{1, 1}), tables.Col("b", []float64{2, 3})))
	failure := func(_ tables.Table, err error) error { return err }
	in := func(unit string) tables.Table { return must.M1(tables.New(tables.Col("t", []float64{1}).In(unit))) }
	bin := must.M1(tables.New(tables.Col("diameter_m", []float64{1e-7}), tables.Col("d_lo_m", []float64{9e-8}), tables.Col("number_m3", []float64{1})))
	for want, err := range map[string]error{
		"Seconds()":          failure(tables.Where(good, "b", time.Hour)),
		"equals nothing":     failure(tables.Where(good, "b", math.NaN())),
		"min on the right":   failure(tables.Join(in("s"), in("min"), "", "t")),
		"[min] in table 2":   failure(tables.Stack(in(""), in("s"), in("min"))),
		"the same bin":       failure(tables.Totals(must.M1(tables.Stack(bin, bin)))),
		"the table has a, b": failure(tables.Select(good, "c")),
		"same length":        failure(tables.With(good, tables.Col("c", []int{1}))),
		"two columns":        failure(tables.Rename(good, "a", "b")),
		"nil":                failure(tables.Sum(nil)),
		"holds numbers":      failure(tables.Where(good, "a", "1")),
		"lower end first":    failure(tables.Between(good, "a", 2, 1)),
		"several rows":       failure(tables.Join(good, good, "x_", "a")),
		"in common":          failure(tables.Join(good, must.M1(tables.New(tables.Col("b", []int{9}))), "", "b")),
		"make them alike":    failure(tables.Stack(good, must.M1(tables.With(good, tables.Col("a", []string{"x", "y"}))))),
		"diameter_m":         failure(tables.Totals(good)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestLargeWholeNumbersStayApart(t *testing.T) {
	for _, id := range []int{1_700_000_000_000, 1 << 60} {
		ids := must.M1(tables.New(tables.Col("id", []int{id, id + 1})))
		if found, groups := must.M1(tables.Where(ids, "id", id)).NumRows(), must.M1(tables.Sum(ids, "id")).NumRows(); found != 1 || groups != 2 {
			t.Errorf("%d: Where finds %d rows, and Sum %d groups", id, found, groups)
		}
	}
}

func TestColumnsFromOtherPrograms(t *testing.T) {
	column := func(name string, kind arrow.DataType, values string) table.Column {
		a, _ := must.M2(array.FromJSON(memory.DefaultAllocator, kind, strings.NewReader(values)))
		return table.Of(name, "", a)
	}
	log := table.New(column("time", &arrow.TimestampType{Unit: arrow.Microsecond}, `["2023-09-25 15:35:00", "2023-09-25 15:36:00"]`),
		column("count", arrow.PrimitiveTypes.Uint32, "[7, 8]"))
	if got := must.M1(tables.Floats(must.M1(tables.Where(log, "time", "2023-09-25 15:36")), "count")); !slices.Equal(got, []float64{8}) {
		t.Errorf("got %v", got)
	}
	if _, err := tables.Where(log, "time", "noon"); err == nil {
		t.Error("noon is taken for a time")
	}
}

func TestTotalOfMissingValuesIsNotZero(t *testing.T) {
	totals := must.M1(tables.Totals(must.M1(tables.New(tables.Col("diameter_m", []float64{1e-7}), tables.Col("number_m3", []float64{math.NaN()})))))
	if n := must.M1(tables.Floats(totals, "number_m3")); !math.IsNaN(n[0]) {
		t.Errorf("number_m3 = %v", n)
	}
}
