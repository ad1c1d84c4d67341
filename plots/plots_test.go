package plots

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/gif"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/janpfeifer/must"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
)

func of(columns ...tables.Column) arrow.Record { return must.M1(tables.New(columns...)) }

func col(name string, values ...float64) tables.Column { return tables.Col(name, values) }

func chartOf(f *Figure) *chart { return must.M1(f.charts())[0] }

// distribution has two bins, each a decade wide, at two times.
func distribution(numbers ...float64) arrow.Record {
	return of(col("time_s", 0, 0, 7200, 7200), col("diameter_m", 1e-8, 1e-7, 1e-8, 1e-7), col("number_m3", numbers...))
}

// unitSquare is an n × n field on the unit square.
func unitSquare(n int, level float64, value func(x, y float64) float64) arrow.Record {
	var x, y, v, levels []float64
	for i := range n * n {
		x, y = append(x, (float64(i%n)+0.5)/float64(n)), append(y, (float64(i/n)+0.5)/float64(n))
		v, levels = append(v, value(x[i], y[i])), append(levels, level)
	}
	return of(col("x", x...), col("y", y...), col("ux", v...), col("uy", v...), col("level", levels...))
}

func lognormalParticles(n int) arrow.Record {
	radius, number, random := make([]float64, n), make([]float64, n), rand.New(rand.NewPCG(1, 2))
	for i := range radius {
		radius[i], number[i] = 50e-9*math.Pow(2, random.NormFloat64()), 1e10/float64(n)
	}
	return table.New(table.Float64("radius_m", "m", radius), table.Float64("number_m3", "m-3", number))
}

func legendOf(c *chart) (texts []string) {
	for _, e := range c.legend {
		texts = append(texts, e.text)
	}
	return texts
}

func TestSizeDistributionOfModelAndScans(t *testing.T) {
	model := distribution(4e9, 2e9, 1e9, 3e9)
	c := chartOf(SizeDistribution(model, must.M1(tables.With(model, tables.Col("scan", []int{0, 0, 1, 1})))))
	if got, want := legendOf(c), []string{"0 min", "120 min", "Model", "Measured"}; !slices.Equal(got, want) {
		t.Errorf("legend %q, want %q", got, want)
	}
	if !c.curves[1].line || !c.curves[3].points || c.curves[1].color != c.curves[3].color {
		t.Errorf("want a line and points of one colour for each time, got %+v", c.curves)
	}
	if l := c.layout(); l.x.caption != "Diameter (nm)" || l.y.caption != "dN/dlog₁₀Dₚ (10⁹ m⁻³)" {
		t.Errorf("captions %q and %q", l.x.caption, l.y.caption)
	}
	testkit.Near(t, "dN/dlogDp", c.curves[1].y[1], 3e9, 1e-12)
	testkit.Near(t, "dS/dlogDp", chartOf(SizeDistribution(model).At(7000).Surface()).curves[0].y[1], 3e9*math.Pi*1e-14, 1e-12)
}

func TestBoxesAreAveraged(t *testing.T) {
	boxes := must.M1(tables.With(distribution(4, 2, 2, 0), col("time_s", 0, 0, 0, 0), tables.Col("box", []int{0, 0, 1, 1})))
	testkit.Near(t, "mean", chartOf(SizeDistribution(boxes)).curves[0].y[0], 3, 1e-12)
	testkit.Near(t, "box 1", chartOf(SizeDistribution(boxes).By("box")).curves[1].y[0], 2, 1e-12)
}

func TestParticlesAreBinnedToTheirLognormal(t *testing.T) {
	var total, peak float64
	for _, b := range must.M1(spectra(lognormalParticles(200_000), numberMoment, ""))[0].bins {
		total, peak = total+b.value*math.Log10(b.hi/b.lo), max(peak, b.value)
	}
	testkit.Near(t, "total", total, 1e10, 1e-9)
	testkit.Near(t, "peak", peak, 1e10/(math.Sqrt(2*math.Pi)*math.Log10(2)), 0.03) // Counting noise is 1 %.
}

func TestMergedBinsKeepTheTotal(t *testing.T) {
	// Two bins of half a decade hold 3 and 5.
	halves := of(col("diameter_m", math.Pow(10, -7.75), math.Pow(10, -7.25)), col("number_m3", 3, 5))
	cv := chartOf(SizeDistribution(halves).Bins(1)).curves[0]
	testkit.Near(t, "dN/dlogDp", cv.y[0], 8, 1e-12)
	testkit.Near(t, "midpoint", cv.x[0], math.Pow(10, -7.5), 1e-12)
}

func TestYFitsTheChosenRangeOfX(t *testing.T) {
	if c := chartOf(Lines(of(col("x", 1, 2, 3), col("y", 100, 5, 6)), "x", "y").XRange(2, 3)); c.y.span != (span{5, 6}) {
		t.Errorf("y spans %v", c.y.span)
	}
}

func TestLinesGroupsBandsAndMeasurements(t *testing.T) {
	runs := of(col("time_s", 0, 1, 0, 1, 0, 1), col("gmd_m", 1, 10, 2, 20, 3, 40), tables.Col("box", []int{0, 0, 1, 1, 2, 2}))
	if got := legendOf(chartOf(TimeSeries(runs, "gmd_m"))); !slices.Equal(got, []string{"Box 0", "Box 1", "Box 2"}) {
		t.Errorf("legend %q", got)
	}
	// NumPy's quantiles of 10, 20 and 40.
	if cv := chartOf(TimeSeries(runs, "gmd_m").Quantiles(0.25, 0.75)).curves[0]; cv.lo[1] != 15 || cv.y[1] != 20 || cv.hi[1] != 30 {
		t.Errorf("quantiles %v, %v, %v", cv.lo, cv.y, cv.hi)
	}
	c := chartOf(TimeSeries(of(col("scan", 0, 1), col("time_s", 0, 1), col("gmd_m", 1, 2), col("measured_gmd_m", 1, 3)), "gmd_m", "measured_gmd_m"))
	if !slices.Equal(legendOf(c), []string{"Model", "Measured"}) || !c.curves[0].line || c.curves[1].line {
		t.Errorf("legend %q, curves %+v", legendOf(c), c.curves)
	}
}

func TestTickTexts(t *testing.T) {
	for want, a := range map[string]axis{
		"20 50 100 200 500 D (nm)":              {quantity: quantity{"D", "m"}, span: span{15e-9, 760e-9}, log: true},
		"10⁻¹² 10⁻¹¹ 10⁻¹⁰ 10⁻⁹ M (kg m⁻³)":     {quantity: quantity{"M", "kg m-3"}, span: span{1e-12, 1e-9}, log: true},
		"0 6 12 18 24 t (h)":                    {quantity: quantity{"t", "s"}, span: span{0, 86400}},
		"−1.0 −0.5 0.0 0.5 1.0 residual (10⁻⁶)": {quantity: quantity{"residual", ""}, span: span{-1.1e-6, 1.1e-6}},
	} {
		ticks, caption := a.ticks(7)
		var got string
		for _, tick := range ticks {
			got += tick.text + " "
		}
		if got = strings.Join(strings.Fields(got+caption), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFieldPixels(t *testing.T) {
	// Blue on the left and red on the right, a hole at the top left, and a finer patch at the bottom right.
	coarse := unitSquare(8, 0, func(x, y float64) float64 {
		if x < 0.25 && y > 0.75 {
			return math.NaN()
		}
		return math.Copysign(1, x-0.5)
	})
	fine := must.M1(tables.Between(must.M1(tables.Between(unitSquare(16, 1, func(_, _ float64) float64 { return 0 }), "x", 0.75, 1)), "y", 0, 0.25))
	c := chartOf(Field(must.M1(tables.Stack(fine, coarse)), "ux"))
	l, img := c.layout(), c.image(144)
	testkit.Near(t, "aspect", float64(l.panel.Size().X/l.panel.Size().Y), 1, 1e-9)
	for _, want := range []struct{ x, y, red float64 }{{0.3, 0.1, 0x21}, {0.9, 0.9, 0xb2}, {0.1, 0.9, 0xc8}, {0.9, 0.1, 0xf7}} {
		p := l.at(want.x, want.y)
		testkit.Within(t, "red", float64(img.RGBAAt(int(2*p.X), int(2*(l.height-p.Y))).R), want.red, 1)
	}
	darkest, edge := uint8(255), l.at(0.75, 0.1)
	for dx := -3; dx <= 3; dx++ {
		darkest = min(darkest, img.RGBAAt(int(2*edge.X)+dx, int(2*(l.height-edge.Y))).R)
	}
	if darkest > 0x90 {
		t.Error("the patch has no outline")
	}
}

func TestStreamlinesOfRotationAreCircles(t *testing.T) {
	flow := tracer{grid{nx: 2, ny: 2, values: []float64{1, 1, -1, -1}}, grid{nx: 2, ny: 2, values: []float64{-1, 1, -1, 1}}, vg.Point{X: 200, Y: 200}, map[[2]int]visit{}}
	line := flow.follow(vg.Point{X: 130, Y: 100}, 0, 1)
	testkit.Near(t, "length", float64(len(line))*float64(traceStep), 2*math.Pi*30, 0.05)
	for _, p := range line {
		testkit.Near(t, "radius", math.Hypot(float64(p.X-100), float64(p.Y-100)), 30, 1e-3)
	}
}

func TestSavedFormats(t *testing.T) {
	const name = `</text><script>alert("x")</script> & co`
	figure := HeatMap(distribution(4, 2, 1, 3)).LogColor().Title(name+"\x00").Size(16, 8)
	saved := func(f *Figure, file string) []byte {
		path := filepath.Join(t.TempDir(), "new", file)
		must.M(f.Save(path))
		return must.M1(os.ReadFile(path))
	}
	if size := must.M1(png.DecodeConfig(bytes.NewReader(saved(figure, "a.PNG")))); size.Width != 1890 { // 16 cm at 300 dpi.
		t.Errorf("the PNG is %d wide", size.Width)
	}
	if !bytes.HasPrefix(saved(figure, "a.pdf"), []byte("%PDF")) {
		t.Error("no PDF")
	}
	var text string
	for decoder := xml.NewDecoder(bytes.NewReader(saved(figure, "a.svg"))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if data, ok := must.M1(token, err).(xml.CharData); ok {
			text += string(data)
		}
	}
	if markup := figure.HTML(); !strings.Contains(text, name) || strings.Contains(markup, "<script") || len(markup) > 30_000 {
		t.Errorf("SVG text %q; HTML of %d bytes %.200q", text, len(markup), markup)
	}
	film := Animate(Field(unitSquare(4, 0, func(_, _ float64) float64 { return 0 }), "ux"), Field(unitSquare(4, 0, math.Max), "ux").Title("Later"))
	if frames := must.M1(gif.DecodeAll(bytes.NewReader(saved(film, "a.gif")))).Image; len(frames) != 2 || frames[0].Rect != frames[1].Rect {
		t.Errorf("%d frames", len(frames))
	}
	if charts := must.M1(film.charts()); charts[0].bar.span != charts[1].bar.span {
		t.Error("the frames have different colour scales")
	}
}

func TestNothingToPlotIsAMessage(t *testing.T) {
	zero, none := distribution(0, 0, 0, 0), distribution(0, 0, 0, 0).NewSlice(0, 0)
	for i, f := range []*Figure{
		SizeDistribution(zero), SizeDistribution(none), SizeDistribution(zero).LogY(), SizeDistribution(lognormalParticles(0)),
		HeatMap(zero), HeatMap(none).LogColor(), TimeSeries(none, "number_m3"), TimeSeries(none, "number_m3").By("time_s"), TimeSeries(zero, "number_m3").LogY(),
		Field(unitSquare(0, 0, nil), "ux"), Field(unitSquare(3, 0, func(_, _ float64) float64 { return 0 }), "speed").Streamlines(),
	} {
		if markup := f.HTML(); !strings.HasPrefix(markup, `<img alt="[Figure: Nothing to plot`) {
			t.Errorf("figure %d: %.100s", i, markup)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	good := distribution(1, 2, 3, 4)
	for want, err := range map[string]error{
		"nil":                     SizeDistribution(good, nil).LogY().Err(),
		`gsd "1"`:                 Lines(of(col("x", 1), col("gmd_m", 1), col("gsd", 2).In("1")), "x", "gmd_m", "gsd").Err(),
		`time_s of table 2 "min"`: TimeSeries(good, "number_m3").With(must.M1(tables.With(good, col("time_s", 0, 1, 2, 3).In("min")))).Err(),
		"no table":                new(Figure).Err(),
		"the table has":           TimeSeries(good, "number_m3", "gmd_m").Err(),
		"at least one":            TimeSeries(good).Err(),
		"separate figures":        TimeSeries(good, "number_m3", "diameter_m").Err(),
		`"species"`:               TimeSeries(good, "number_m3").By("species").Err(),
		`"low"`:                   TimeSeries(good, "number_m3").Band("low", "high").Err(),
		"use Volume":              SizeDistribution(good).Mass().Err(),
		"above 0":                 SizeDistribution(good).XRange(0, 1).Err(),
		"lower first":             HeatMap(good).ColorRange(2, 1).Err(),
		"centimetres":             HeatMap(good).Size(800, 600).Err(),
		`"x"`:                     Field(good, "number_m3").Err(),
		".svg or .pdf":            HeatMap(good).Save(filepath.Join(t.TempDir(), "a.bmp")),
		"cannot show nil":         show((*Figure)(nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestAnyNumbersDraw(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, 2, 1e-7, 2e-7, 1 + 1e-15, -1, math.NaN(), math.Inf(1)}))
	testkit.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 6).Draw(t, "rows")
		var columns []tables.Column
		for _, name := range []string{"time_s", "diameter_m", "number_m3", "x", "y", "ux", "uy"} {
			columns = append(columns, tables.Col(name, rapid.SliceOfN(number, n, n).Draw(t, name)))
		}
		data := of(columns...)
		for _, f := range []*Figure{SizeDistribution(data), HeatMap(data), Lines(data, "x", "y").Band("ux", "uy"), Lines(data, "x", "y").By("ux"), Field(data, "ux").Streamlines()} {
			if rapid.Bool().Draw(t, "log") {
				f = f.LogX().LogY().LogColor()
			}
			var svg strings.Builder
			if must.M(chartOf(f.Size(5, 4)).writeSVG(&svg)); strings.Contains(svg.String(), "NaN,") || strings.Contains(svg.String(), "Inf,") {
				t.Fatalf("a position is not finite in\n%s", svg.String())
			}
		}
	})
}

func BenchmarkParticles1e8(b *testing.B) {
	particles := lognormalParticles(1e8)
	for b.Loop() {
		SizeDistribution(particles).HTML()
	}
}

func BenchmarkField4096(b *testing.B) {
	field := unitSquare(4096, 0, math.Hypot)
	for b.Loop() {
		Field(field, "ux").HTML()
	}
}
