package ensemble

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/janpfeifer/must"
	"gonum.org/v1/gonum/stat"

	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

var eddy = Range{Name: "eddy_coefficient", Low: 0.01, High: 10, Log: true}

func rowsOf(f *Fitted) []parameterRow { return must.M1(table.ToRows[parameterRow](f.Parameters)) }

// An independent sectional solution gives 0.345 /s, and leaves 5.1 % rms.
func TestFitOfTheRealChamber(t *testing.T) {
	scans := realScans(t)
	fit := must.M1(Fit(t.Context(), startingFrom(chamber(4096), scans), Totals(scans), []Range{eddy}, best(t)))
	t.Log(display.Text(fit.Table()), fit.RMS)
	got := rowsOf(fit)[0]
	testkit.Near(t, "the eddy coefficient", got.Value, 0.345, 0.05)
	testkit.Within(t, "rms", fit.RMS, 0.051, 0.003) // Ours leaves out the first scan, which adds 0.0004, and has noise.
	if got.Status != "ok" || got.Unit != "s-1" || !(got.Low < 0.345 && 0.345 < got.High) || fit.Scenario.Aerosol.Processes[1].(toolkit.WallLoss).EddyCoefficient != got.Value {
		t.Errorf("got %+v", got)
	}
}

func BenchmarkFit(b *testing.B) {
	scans, d := realScans(b), best(b)
	for b.Loop() {
		must.M1(Fit(b.Context(), startingFrom(chamber(16384), scans), Totals(scans), []Range{eddy}, d))
	}
}

// planted returns the scans that a scenario gives with many slots, and other random numbers than a fit's.
func planted(t *testing.T, s Scenario, d *toolkit.Device, values Values) tables.Table {
	s.Start.Slots, s.Aerosol.Seed, s.Aerosol.Record.Bins = 8*s.Start.Slots, 99, toolkit.LogBins(1e-8, 2e-6, 32)
	s.Sweep = Sweep{Grid: values, Output: "distribution"}
	scans := must.M1(Run(t.Context(), s, d))
	scan := column(scans, "time_s")
	for i := range scan {
		scan[i] = float64(i / 32)
	}
	return must.M1(tables.With(scans, tables.Col("scan", scan)))
}

// noisy gives each scan, and each bin, a lognormal error of mean 1.
func noisy(scans tables.Table, random *rand.Rand, ofScan, ofBin float64) tables.Table {
	number, scan, factor := column(scans, "number_m3"), column(scans, "scan"), 0.0
	for i := range number {
		if i == 0 || scan[i] != scan[i-1] {
			factor = ofScan*random.NormFloat64() - ofScan*ofScan/2
		}
		number[i] *= math.Exp(factor + ofBin*random.NormFloat64() - ofBin*ofBin/2)
	}
	return must.M1(tables.With(scans, tables.Col("number_m3", number)))
}

// coarse is a chamber with one step between scans.
func coarse(slots int) Scenario {
	s := chamber(slots)
	s.Aerosol.TimeStep, s.Aerosol.Record.Every = 540, 540
	return s
}

func TestPlantedParametersAreRecovered(t *testing.T) {
	fractal, charged, growing := coarse(1024), coarse(1024), coarse(128)
	fractal.Start.Fractal, fractal.Start.Modes[0].Number = toolkit.Fractal{Dimension: 3, PrimaryRadius: 1e-8}, 1e11
	charged.Start.ChargedFraction, charged.Aerosol.Processes = 0.5, charged.Aerosol.Processes[1:]
	growing.Duration, growing.Aerosol.Processes = 5400, toolkit.Processes{toolkit.Condensation{}}
	growing.Start.Modes[0].Number, growing.Start.Vapour = 1e8, map[string]float64{"organic": 2e-8}
	for name, c := range map[string]struct {
		scenario Scenario
		free     []Range
		values   []float64
	}{
		"walls and collisions": {coarse(4096), []Range{eddy, {"efficiency", 0.1, 10, true}}, []float64{0.2, 2}},
		"agglomerates":         {fractal, []Range{{"fractal_dimension", 2, 3, false}}, []float64{2.3}},
		"field":                {charged, []Range{eddy, {"field", 0, 1e4, false}}, []float64{0.3, 800}},
		"accommodation":        {growing, []Range{{"accommodation", 1e-3, 1, true}}, []float64{0.1}},
	} {
		t.Run(name, func(t *testing.T) {
			d, values := best(t), Values{}
			for j, r := range c.free {
				values[r.Name] = c.values[j : j+1]
			}
			scans := noisy(planted(t, c.scenario, d, values), rand.New(rand.NewPCG(1, 2)), 0.003, 0.01)
			fit := must.M1(Fit(t.Context(), c.scenario, Sizes(scans), c.free, d))
			t.Log(display.Text(fit.Table()), fit.RMS)
			for j, got := range rowsOf(fit) {
				// Twice the interval, since a test may not fail one time in twenty.
				if want := c.values[j]; got.Status != "ok" || math.Abs(got.Value-want) > min(got.High-got.Low, 0.2*want) {
					t.Errorf("got %+v, want %g", got, want)
				}
			}
		})
	}
}

func TestIntervalsCoverAsOftenAsTheyClaim(t *testing.T) {
	d, trials := open(t, "cpu"), 10
	if testkit.Validating() {
		trials = 400
	}
	efficiency := Range{"efficiency", 0.2, 5, true}
	scans, truth := planted(t, coarse(32768), d, nil), []float64{0.5, 1}
	for name, fit := range map[string]func(Scenario, tables.Table) (Scenario, Target, []Range){
		"totals from a known start": func(s Scenario, scans tables.Table) (Scenario, Target, []Range) {
			return s, Totals(scans), []Range{eddy}
		},
		"totals from a noisy scan": func(s Scenario, scans tables.Table) (Scenario, Target, []Range) {
			return startingFrom(s, scans), Totals(scans), []Range{eddy}
		},
		"sizes from a noisy scan": func(s Scenario, scans tables.Table) (Scenario, Target, []Range) {
			return startingFrom(s, scans), Sizes(scans), []Range{eddy, efficiency}
		},
	} {
		t.Run(name, func(t *testing.T) {
			var errors, claims []float64 // in logarithms
			covered := 0
			fits, seats := make([]*Fitted, trials), make(chan bool, runtime.GOMAXPROCS(0))
			var all sync.WaitGroup
			for i := range fits {
				seats <- true
				all.Go(func() {
					s := coarse(512)
					s.Aerosol.Seed = uint64(i)
					s, target, free := fit(s, noisy(scans, rand.New(rand.NewPCG(7, uint64(i))), 0.02, 0.05))
					fits[i] = must.M1(Fit(t.Context(), s, target, free, d))
					<-seats
				})
			}
			all.Wait()
			for _, fitted := range fits {
				for j, got := range rowsOf(fitted) {
					errors, claims = append(errors, math.Log(got.Value/truth[j])), append(claims, math.Log(got.High/got.Low)/2)
					if got.Low <= truth[j] && truth[j] <= got.High {
						covered++
					}
				}
			}
			n := float64(len(errors))
			share, slack := float64(covered)/n, rms(claims)/(1.96*rms(errors))
			t.Logf("%.1f %% of %g intervals cover; they are %.2f times as wide as the errors call for, which average %.3f", 100*share, n, slack, stat.Mean(errors, nil))
			if share < 0.95-3*math.Sqrt(0.95*0.05/n) || slack > 1.3+3/math.Sqrt(n) {
				t.Error("want 95 %, and no wider than need be")
			}
		})
	}
}

// decay returns totals that fall as exp(-rate t), off by 1 % either way in turn.
func decay(rate float64) tables.Table {
	var times, numbers []float64
	for i := range 12 {
		times, numbers = append(times, 100*float64(i+1)), append(numbers, 2.4e10*math.Exp(-rate*100*float64(i+1)+0.01*math.Cos(math.Pi*float64(i))))
	}
	return must.M1(tables.New(tables.Col("time_s", times), tables.Col("number_m3", numbers)))
}

func TestWhatTheDataCannotSayIsReported(t *testing.T) {
	flushed := brief()
	flushed.Aerosol.Processes = toolkit.Processes{toolkit.Dilution{}, toolkit.Dilution{}, toolkit.WallLoss{Radius: 1e9}}
	rate, d := Range{"dilution.rate", 0, 1e-3, false}, open(t, "cpu")
	for name, c := range map[string]struct {
		free []Range
		want []string
	}{
		"a field, on neutral particles": {[]Range{rate, {"field", 0, 100, false}}, []string{"ok", "undetermined"}},
		"two rates, which only add":     {[]Range{{"dilution.rate", 0, 5e-4, false}, {"dilution2.rate", 0, 5e-4, false}}, []string{"undetermined", "undetermined"}},
		"nothing that matters":          {[]Range{{"field", 0, 100, false}}, []string{"undetermined"}},
		"a range that ends too soon":    {[]Range{{"dilution.rate", 1e-5, 3e-4, true}}, []string{"on bound"}},
		"a range that begins too late":  {[]Range{{"dilution.rate", 7e-4, 3e-3, false}}, []string{"on bound"}},
		"a range far too low":           {[]Range{{"dilution.rate", 1e-6, 1e-5, true}}, []string{"on bound"}},
		"a range far too high":          {[]Range{{"dilution.rate", 5e-3, 1e-2, true}}, []string{"on bound"}},
		"too low, beside no effect":     {[]Range{{"dilution.rate", 1e-6, 1e-5, true}, {"field", 0, 100, false}}, []string{"on bound", "undetermined"}},
		"two rates, both too low":       {[]Range{{"dilution.rate", 0, 1e-5, false}, {"dilution2.rate", 0, 1e-5, false}}, []string{"on bound", "on bound"}},
		"a range within the noise":      {[]Range{{"dilution.rate", 4.99e-4, 5e-4, false}}, []string{"undetermined"}},
		"a range far too wide":          {[]Range{{"dilution.rate", 0, 0.5, false}}, []string{"ok"}},
	} {
		fit := must.M1(Fit(t.Context(), flushed, Totals(decay(5e-4)), c.free, d))
		if got := must.M1(tables.Strings(fit.Parameters, "status")); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %s, want %q", name, display.Text(fit.Parameters), c.want)
		}
		if c.want[0] == "ok" { // Least squares by hand: the errors add Σ t e / Σ t² = -6 / 6.5e6 to the logarithm's slope.
			testkit.Near(t, name, rowsOf(fit)[0].Value, 5e-4+6/6.5e6, 1e-4)
		}
		for _, r := range c.free {
			if xs := fit.Draws(50)[r.Name]; len(xs) != 50 || !(slices.Min(xs) >= r.Low && slices.Max(xs) <= r.High) {
				t.Errorf("%s: the draws are %v", name, xs)
			}
		}
	}
}

func TestDrawsSpreadAsTheIntervalsDo(t *testing.T) {
	s := brief()
	s.Aerosol.Processes = toolkit.Processes{toolkit.Dilution{}}
	fit := must.M1(Fit(t.Context(), s, Totals(decay(5e-4)), []Range{{"rate", 0, 1e-3, false}, {"number", 1e10, 4e10, false}}, open(t, "cpu")))
	draws := fit.Draws(4000)
	// A line's slope and intercept, at times 1 to 12, are correlated by mean(t) / rms(t).
	testkit.Within(t, "the correlation", stat.Correlation(draws["rate"], draws["number"], nil), 6.5/math.Sqrt(650.0/12), 0.05)
	for _, row := range rowsOf(fit) {
		xs := slices.Sorted(slices.Values(draws[row.Parameter]))
		testkit.Near(t, row.Parameter, table.Quantile(xs, 0.975)-table.Quantile(xs, 0.025), row.High-row.Low, 0.05)
	}
}

func TestScansWithGapsAndOtherBins(t *testing.T) {
	s, d := coarse(4096), open(t, "cpu")
	s.Aerosol.Processes = s.Aerosol.Processes[1:]
	scans := planted(t, s, d, nil)
	number := column(scans, "number_m3")
	for i := range number {
		if scan, bin := i/32, i%32; scan == 3 || scan > 10 && bin < 12 || i%37 == 0 {
			number[i] = math.NaN()
		}
	}
	scans = must.M1(tables.With(scans, tables.Col("number_m3", number)))
	for _, target := range []Target{Totals(scans), Totals(scans, "gmd_m", "number_m3"), Sizes(scans).Bins(0), Sizes(scans).Bins(5)} {
		testkit.Near(t, "the eddy coefficient", rowsOf(must.M1(Fit(t.Context(), s, target, []Range{eddy}, d)))[0].Value, 0.5, 0.005)
	}
}

func TestFitsRefuseMistakes(t *testing.T) {
	data := decay(1e-4)
	for says, c := range map[string]struct {
		target Target
		free   []Range
	}{
		"there is no table":        {Target{}, []Range{eddy}},
		"0 parameters are free":    {Totals(data), nil},
		"given twice":              {Totals(data), []Range{eddy, {"wall_loss.eddy_coefficient", 1, 2, false}}},
		"above 0 for log":          {Totals(data), []Range{{"field", 0, 1, true}}},
		"whole number":             {Totals(data), []Range{{"slots", 10, 20, false}}},
		"stand for its default":    {Totals(data), []Range{{"efficiency", 0, 1, false}}},
		"want 100 to 3000":         {Totals(data), []Range{{"temperature_k", 20, 300, false}}},
		"d_lo_m":                   {Sizes(data), []Range{eddy}},
		"mass_kg":                  {Totals(data, "mass_kg"), []Range{eddy}},
		"measurements at 2 times":  {Totals(data.NewSlice(0, 2)), []Range{eddy}},
		"hold no number above 0":   {Totals(data.NewSlice(0, 0)), []Range{eddy}},
		"round the times":          {Totals(must.M1(tables.With(data.NewSlice(0, 4), tables.Col("time_s", []float64{1, 2, 3, 3 + 1e-12})))), []Range{eddy}},
		"seconds since the scenar": {Totals(must.M1(tables.With(data, tables.Col("time_s", slices.Repeat([]int{-1}, 12))))), []Range{eddy}},
	} {
		_, err := Fit(t.Context(), brief(), c.target, c.free, open(t, "cpu"))
		wantError(t, err, says)
	}
}
