package plots

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/janpfeifer/must"

	"github.com/motes/motes/tables"
)

// recorded has two bins for each box and time.
func recorded(boxes int, times ...float64) arrow.Record {
	n := 2 * boxes * len(times)
	return of(sequence("time_s", n, func(i int) float64 { return times[i/2/boxes] }), sequence("box", n, func(i int) int { return i / 2 % boxes }),
		sequence("diameter_m", n, func(i int) float64 { return []float64{1e-8, 1e-7}[i%2] }), sequence("number_m3", n, func(i int) int { return 1 + i }))
}

func TestLegendsGiveTheTimesDrawn(t *testing.T) {
	for want, f := range map[string]*Figure{
		"0 h|0.0167 h|0.167 h|24 h":    SizeDistribution(recorded(1, 0, 60, 600, 86400)),
		"24 h|24.017 h":                SizeDistribution(recorded(1, 86400, 86460)),
		"0 min|60 min":                 SizeDistribution(recorded(1, 0, 3600)).At(20, 1e9),
		"0 min|60 min|Model 1|Model 2": SizeDistribution(recorded(1, 0, 3600), recorded(1, 2, 3620)),
	} {
		if got := strings.Join(legendOf(chartOf(f)), "|"); got != want {
			t.Errorf("legend %q, want %q", got, want)
		}
	}
}

func TestSizesOfManyBoxes(t *testing.T) {
	if c := chartOf(SizeDistribution(recorded(30, 0, 60)).By("box")); c.bar == nil || c.bar.name != "Box" || c.bar.span != (span{0, 29}) || c.title != "60 s" {
		t.Errorf("colour bar %v, title %q", c.bar, c.title)
	}
	if title := chartOf(SizeDistribution(recorded(3, 0), recorded(8, 0))).title; title != "Means of 3 to 8 boxes" {
		t.Errorf("title %q", title)
	}
	// Two boxes of one case hold 3 and 5.
	particles := of(tables.Col("box", []int{0, 1}), tables.Col("case", []string{"a", "a"}), col("radius_m", 1e-7, 1e-7), col("number_m3", 3, 5))
	if all, grouped := chartOf(SizeDistribution(particles)), chartOf(SizeDistribution(particles).By("case")); !slices.Equal(all.curves[0].y, grouped.curves[0].y) {
		t.Errorf("the boxes of a group give %v, want their mean %v", grouped.curves[0].y, all.curves[0].y)
	}
}

func TestOddSizeDistributions(t *testing.T) {
	if c := chartOf(SizeDistribution(distribution(4, -2, 0, 0)).At(0)); c.y.lo > -1.99 {
		t.Errorf("y spans %v, and hides a negative value", c.y.span)
	}
	if c := chartOf(SizeDistribution(of(col("diameter_m", 1e-7), col("number_m3", 5)))); !strings.Contains(c.message, "d_lo_m") {
		t.Errorf("one bin without edges gives %q", c.message)
	}
}

func TestHeatMapLeavesGapsAtItsEnds(t *testing.T) {
	for want, times := range map[span][]float64{{9970, 10000}: {0, 60, 120, 10000}, {550, 1000}: {1, 10, 100, 1000}} {
		if from, to := reach(must.M1(spectra(recorded(1, times...), numberMoment, "")), 3); (span{from, to}) != want {
			t.Errorf("the last of %v reaches from %g to %g, want %v", times, from, to, want)
		}
	}
}

func TestWhiteMeansZero(t *testing.T) {
	signed := Field(unitSquare(4, 0, func(x, y float64) float64 { return x - y }), "ux")
	if chartOf(signed.ColorRange(0, 1)).bar.colors[0] != sequential[0] || chartOf(Field(unitSquare(4, 0, math.Max), "ux").ColorRange(-1, 1)).bar.colors[0] != diverging[0] {
		t.Error("the colours do not follow the range")
	}
}

func TestStretchedGridHasNoHoles(t *testing.T) {
	c := chartOf(Field(of(col("x", 0, 1, 0, 1, 0, 1), col("y", 0, 0, 0.1, 0.1, 1, 1), col("v", 1, 2, 3, 4, 5, 6)), "v"))
	if slices.ContainsFunc(c.raster.each.resample(&c.x, &c.y, 50, 50).values, math.IsNaN) {
		t.Error("some pixels have no cell")
	}
}
