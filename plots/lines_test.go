package plots

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/tables"
)

func sequence[T float64 | int | string](name string, n int, value func(i int) T) tables.Column {
	values := make([]T, n)
	for i := range values {
		values[i] = value(i)
	}
	return tables.Col(name, values)
}

// budget has three times for each box and two species.
func budget(boxes int) arrow.Record {
	n := 6 * boxes
	return of(sequence("box", n, func(i int) int { return i / 2 % boxes }), sequence("time_s", n, func(i int) int { return i / 2 / boxes }),
		sequence("species", n, func(i int) string { return []string{"NaCl", "H2O"}[i%2] }), sequence("y", n, func(i int) int { return i }))
}

func TestLinesNeverJoinSeparateCurves(t *testing.T) {
	sweep := of(col("time_s", 0, 1, 0, 1), col("temperature_k", 273.05, 273.05, 273.15, 273.15), col("y", 1, 2, 3, 4))
	for i, want := range []struct {
		figure *Figure
		legend string
		lines  int
	}{
		{TimeSeries(budget(2), "y"), "Box 0, NaCl|Box 0, H2O|Box 1, NaCl|Box 1, H2O", 4},
		{TimeSeries(budget(2), "y").By("species"), "NaCl|H2O", 4},
		{TimeSeries(budget(20), "y"), "NaCl|H2O", 40},
		{Lines(must.M1(tables.Where(budget(2), "box", 0)), "y", "y"), "NaCl|H2O", 2},
		{TimeSeries(sweep, "y"), "Temperature 273.05 K|Temperature 273.15 K", 2},
		{Lines(of(col("ux", 0, 3, 4, 3, 0), col("y", 0, 1, 2, 3, 4), col("p", 1, 1, 2, 1, 1)), "ux", "y"), "", 1},
		{Lines(of(tables.Col("member", []int{0, 1, 2}), col("time_s", 9, 9, 9), col("rate", 2, 3, 1), col("y", 1, 2, 3)), "rate", "y"), "", 0},
	} {
		c, lines := chartOf(want.figure), 0
		l := c.layout()
		for _, cv := range c.curves {
			if cv.line {
				lines += len(cv.stretches(&l, cv.y))
			}
		}
		if got := strings.Join(legendOf(c), "|"); got != want.legend || lines != want.lines {
			t.Errorf("figure %d has %d lines and the legend %q, want %d and %q", i, lines, got, want.lines, want.legend)
		}
	}
}

func TestWorkGrowsWithTheRows(t *testing.T) {
	allocated := func(boxes int) float64 {
		data := must.M1(tables.With(must.M1(tables.Rename(budget(boxes), "y", "number_m3")), sequence("diameter_m", 6*boxes, func(i int) int { return 1 + i%2 })))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		must.M(errors.Join(TimeSeries(data, "number_m3").By("box").Err(), SizeDistribution(data).By("box").Err()))
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if ratio := allocated(2000) / allocated(500); ratio > 6 {
		t.Errorf("four times the boxes take %.1f times the memory", ratio)
	}
}

func TestManyColumnsLookDifferent(t *testing.T) {
	for _, rows := range []int{20, 500} {
		var columns []tables.Column
		var names []string
		for k := range 16 {
			names = append(names, fmt.Sprint("c", k))
			columns = append(columns, sequence(names[k], rows, func(i int) int { return i }))
		}
		styles := map[string]bool{}
		for _, cv := range chartOf(Lines(of(columns...), "c0", names...)).curves {
			styles[fmt.Sprint(cv.lineStyle())] = true
		}
		if len(styles) != 16 {
			t.Errorf("16 curves of %d points have %d styles", rows, len(styles))
		}
	}
}

func TestBandsBreakAtNulls(t *testing.T) {
	c := chartOf(Lines(of(col("x", 0, 1, 2, 3, 4), col("lo", 0, 0, math.NaN(), 0, math.NaN()), col("hi", 9, 9, 9, 9, 9)), "x", "hi").Band("lo", "hi"))
	l, img := c.layout(), c.image(144)
	for x, want := range map[float64]bool{0.6: true, 1.7: false, 3.015: true} {
		if p := l.at(x, 4.7); (img.RGBAAt(int(2*p.X), int(2*(l.height-p.Y))).R < 0xe0) != want {
			t.Errorf("at x = %g, shading should be %t", x, want)
		}
	}
}

func TestRangeBetweenTwoPoints(t *testing.T) {
	if c := chartOf(Lines(of(col("x", 0, 8), col("y", 0, 80)), "x", "y").XRange(4, 6)); c.y.span != (span{40, 60}) {
		t.Errorf("y spans %v; %s", c.y.span, c.message)
	}
}

func TestLongLegendsFitAndDiffer(t *testing.T) {
	runs := of(sequence("x", 28, func(i int) int { return i % 2 }),
		sequence("run", 28, func(i int) string { return fmt.Sprint(strings.Repeat("folder/", 20), i/2) }))
	for _, f := range []*Figure{Lines(runs, "x", "x").Size(8.5, 6), Lines(runs, "x", "x").Size(30, 5)} {
		l := chartOf(f).layout()
		entries := slices.Concat(l.legend...)
		if l.panel.Size().Y < 0.3*l.height || entries[0].short() == entries[1].short() || entries[len(entries)-1].text != firstShown(len(entries)-1) {
			t.Errorf("panel %v in a height of %v, with the legend %v", l.panel, l.height, entries)
		}
	}
}

func TestNamesKeepTheirMeaning(t *testing.T) {
	for column, want := range map[string]string{"σ_g": "σ g", "dN_dt": "dN dt", "pm2_5_kg_m3": "PM2.5", "wall_loss": "Wall loss"} {
		if got := quantityOf(of(col(column, 1)), column).name; got != want {
			t.Errorf("%s is labelled %q, want %q", column, got, want)
		}
	}
	titled := func(title string) []byte { return chartOf(TimeSeries(budget(1), "y").Title(title)).image(72).Pix }
	if !bytes.Equal(titled("粒"), titled("□")) {
		t.Error("a letter that the font lacks is not drawn as a box")
	}
}

func TestShowTakesAResultAndItsError(t *testing.T) {
	if err := Show(tables.Select(budget(1), "y")); err != nil {
		t.Error(err)
	}
	if err := Show(tables.Select(budget(1), "z")); err == nil || strings.Contains(err.Error(), "nil") {
		t.Errorf("error %v, want only that of Select", err)
	}
}
