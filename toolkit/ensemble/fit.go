package ensemble

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"math"
	"os"
	"os/signal"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

// Fitted is the outcome of [Fit].
type Fitted struct {
	// Scenario is the one given, with the fitted values.
	Scenario Scenario
	// Parameters has a row for each: parameter, value, the 95 % interval from low to high, unit, and status.
	// The status is "ok", "on bound", or "undetermined" if the data neither narrow the range given nor point beyond it.
	Parameters tables.Table
	// Residuals has a row for each measured number: time_s, quantity or diameter_m,
	// measured, model, and residual, which is the difference of their logarithms. The scan
	// that the model starts from is left out.
	Residuals tables.Table
	// RMS is that of the residuals: 0.05 is a misfit of about 5 %.
	RMS float64

	free       []Range
	best       []float64
	covariance *mat.SymDense // in the unit cube, widened for the few scans that it is known from
}

// Table returns the Parameters, for plots.Show.
func (f *Fitted) Table() tables.Table { return f.Parameters }

const (
	fitSeeds   = 4
	maxFree    = 32
	confidence = 0.95
)

// Fit finds the values of the free parameters, within their ranges, that match the target best by
// least squares. The model is recorded at the target's times and on its bins, and is the mean of
// Sweep.Seeds runs (by default 4, and at least 2); the rest of the Sweep is passed over. Candidates run
// together as boxes that draw the same random numbers. Devices are as for [Run].
func Fit(ctx context.Context, s Scenario, target Target, free []Range, devices ...*toolkit.Device) (*Fitted, error) {
	f, err := newFitter(s, target, free)
	if err = cmp.Or(checkContext(ctx), err); err != nil {
		return nil, fmt.Errorf("fit: %w", err)
	}
	devices, release, err := orAll(devices)
	if err != nil {
		return nil, err
	}
	interruptible, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	f.ctx, f.devices, f.began = interruptible, devices, time.Now()
	at, err := search(f.evaluate, len(free), f.progress)
	var fitted *Fitted
	if err == nil {
		fitted, err = f.conclude(s, at)
	}
	if f.live.Clear(); err != nil && ctx.Err() == nil && interruptible.Err() != nil {
		err = errStopped
	}
	if err = cmp.Or(err, release()); err != nil {
		return nil, fmt.Errorf("fit: %w", err)
	}
	display.Note(fmt.Sprintf("The fit took %.2g s, for %d runs on %s.", time.Since(f.began).Seconds(), f.runs, devices[0].Name()))
	return fitted, nil
}

type fitter struct {
	comparison
	scenario   Scenario // recording what the comparison needs
	free       []Range
	parameters []parameter
	fromScan   bool // the start is a measurement too, with a measurement's error

	ctx        context.Context
	devices    []*toolkit.Device
	provenance tables.Table
	runs       int
	began      time.Time
	live       display.Live
}

func newFitter(s Scenario, target Target, free []Range) (*fitter, error) {
	c, err := target.compare()
	switch {
	case err != nil:
		return nil, fmt.Errorf("the measurements: %w", err)
	case s.Flow != nil || s.Start.boxes() > 1:
		return nil, errors.New("the scenario is a flow or has several boxes, want one box of aerosol")
	case len(free) == 0 || len(free) > maxFree:
		return nil, fmt.Errorf("%d parameters are free, want 1 to %d", len(free), maxFree)
	case s.Sweep.Seeds == 1:
		return nil, errors.New("seeds = 1, want 2 or more, by which to tell the model's noise from a parameter's effect")
	}
	s.Duration, s.Aerosol.Record = 0, c.record
	s.Sweep = Sweep{Seeds: cmp.Or(s.Sweep.Seeds, fitSeeds), Output: c.output, Rows: Values{}}
	f := &fitter{comparison: c, scenario: s, free: free, fromScan: s.Start.Scan != nil}
	all := s.parameters()
	for _, r := range free {
		p, err := find(all, r.Name)
		if err = cmp.Or(err, r.check()); err != nil {
			return nil, err
		}
		switch shared := (parameter{name: p.name, tag: p.tag}); {
		case p.whole:
			return nil, fmt.Errorf("%s is a whole number, which cannot be fitted; sweep it", r.Name)
		case s.Sweep.Rows[r.Name] != nil:
			return nil, fmt.Errorf("%s is given twice; keep one", r.Name)
		case shared.check(r.Low) != nil: // The fitted scenario could not hold it.
			return nil, shared.check(r.Low)
		}
		f.parameters, s.Sweep.Rows[r.Name] = append(f.parameters, p), []float64{r.Low, r.High}
		f.fromScan = f.fromScan && p.path != scalePath
	}
	first := 0
	for f.fromScan && first < len(c.points) && c.points[first].Time == 0 { // The model starts from these, so they test nothing.
		first++
	}
	f.points, f.predict = c.points[first:], func(member tables.Table) ([]float64, error) {
		values, err := c.predict(member)
		return values[min(first, len(values)):], err
	}
	if n := len(scansOf(f.points)); n < len(free)+2 {
		return nil, fmt.Errorf("there are measurements at %d times after the start, want at least %d for so many parameters", n, len(free)+2)
	}
	return f, s.Check()
}

const scalePath = "start.scan.scale"

// scansOf returns the stretches of points that share a time.
func scansOf(points []point) (scans []span) {
	for i, p := range points {
		if i == 0 || p.scan != points[i-1].scan {
			scans = append(scans, span{from: i})
		}
		scans[len(scans)-1].to = i + 1
	}
	return scans
}

// evaluate runs places in the unit cube together, with all seeds or with one.
func (f *fitter) evaluate(places [][]float64, rough bool) ([]trial, error) {
	s := f.scenario
	if rough {
		s.Sweep.Seeds = 1
	}
	return f.trials(s, places)
}

func (f *fitter) trials(s Scenario, places [][]float64) ([]trial, error) {
	s.Sweep.Rows, s.Sweep.Shard = Values{}, len(places)*s.Sweep.Seeds
	for j, r := range f.free {
		for _, u := range places {
			s.Sweep.Rows[r.Name] = append(s.Sweep.Rows[r.Name], r.at(u[j]))
		}
	}
	p, err := newPlan(s)
	if err != nil {
		return nil, err
	}
	var all tables.Table
	c := startCrew(f.ctx, p, []int{0}, f.devices, func(_ int, t tables.Table) error { all = t; return nil })
	if <-c.finished; c.err != nil {
		return nil, c.err
	}
	f.runs, f.provenance = f.runs+p.members, table.Like(all)
	trials, rows := make([]trial, len(places)), all.NumRows()/int64(p.members)
	for i := range trials {
		models := make([][]float64, p.seeds)
		for seed := range models {
			m := int64(i*p.seeds + seed)
			if models[seed], err = f.predict(all.NewSlice(m*rows, (m+1)*rows)); err != nil {
				return nil, err
			}
		}
		trials[i] = f.newTrial(places[i], models)
	}
	return trials, nil
}

// newTrial takes the logarithm of the seeds' mean, which their noise does not bias, and gives each seed its share.
func (f *fitter) newTrial(place []float64, models [][]float64) trial {
	t := trial{place: place, model: meanOf(models), residual: make([]float64, len(f.points)), bySeed: models}
	for i, p := range f.points {
		t.residual[i] = math.Log((t.model[i] + p.floor) / (p.Measured + p.floor))
		for _, seed := range t.bySeed {
			seed[i] = t.residual[i] + (seed[i]-t.model[i])/(t.model[i]+p.floor)
		}
	}
	return t
}

func meanOf(rows [][]float64) []float64 {
	mean := make([]float64, len(rows[0]))
	for _, row := range rows {
		floats.AddScaled(mean, 1/float64(len(rows)), row)
	}
	return mean
}

func (f *fitter) progress(round int, best trial) {
	text := fmt.Sprintf("Fitting: round %d, %d runs, %.3g %% rms", round, f.runs, 100*best.rms())
	for j, r := range f.free {
		text += fmt.Sprintf(", %s = %.4g", r.Name, r.at(best.place[j]))
	}
	f.live.Update("<div>"+html.EscapeString(text)+"</div>", text)
}

// persistence returns how much of an error in the starting scan's scale shows in each residual.
func (f *fitter) persistence(best trial) ([]float64, error) {
	if !f.fromScan {
		return nil, nil
	}
	const change = 0.1
	s, scan := f.scenario, *f.scenario.Start.Scan
	scan.Scale, s.Start.Scan = cmp.Or(scan.Scale, 1)*math.Exp(change), &scan
	scaled, err := f.trials(s, [][]float64{best.place})
	if err != nil {
		return nil, err
	}
	shares := make([]float64, len(f.points))
	for _, scan := range scansOf(f.points) {
		// The floor damps a scan's own error as it damps the start's, so it is taken out here.
		shown, full := map[string]float64{}, map[string]float64{}
		for i := scan.from; i < scan.to; i++ {
			shown[f.points[i].Quantity] += scaled[0].residual[i] - best.residual[i]
			full[f.points[i].Quantity] += change * best.model[i] / (best.model[i] + f.points[i].floor)
		}
		for i := scan.from; i < scan.to; i++ {
			if shares[i] = 1; f.points[i].Quantity == "number_m3" && full["number_m3"] > 0 {
				shares[i] = shown["number_m3"] / full["number_m3"]
			}
		}
	}
	return shares, nil
}

type parameterRow struct {
	Parameter string  `json:"parameter"`
	Value     float64 `json:"value"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
	Unit      string  `json:"unit"`
	Status    string  `json:"status"`
}

func (f *fitter) conclude(s Scenario, at *stencil) (*Fitted, error) {
	persistence, err := f.persistence(at.centre)
	if err != nil {
		return nil, err
	}
	best := at.centre
	fitted := &Fitted{Scenario: s, RMS: best.rms(), free: slices.Clone(f.free), best: best.place, covariance: covariance(at, f.points, persistence)}
	rows, reach := make([]parameterRow, len(f.free)), distuv.UnitNormal.Quantile((1+confidence)/2)
	for j, r := range f.free {
		u, half := best.place[j], reach*math.Sqrt(fitted.covariance.At(j, j))
		rows[j] = parameterRow{r.Name, r.at(u), r.at(u - half), r.at(u + half), f.parameters[j].tag.Get("unit"), "ok"}
		// The misfit of a value that is held at its bound widens the interval, however well the data tell the value.
		if (u == 0 || u == 1) && (half < 0.5 || newLinear(at).pressesOn(j, scansOf(f.points))) {
			rows[j].Status = "on bound"
		} else if half >= 0.5 {
			rows[j].Low, rows[j].High, rows[j].Status = r.Low, r.High, "undetermined"
		}
		f.parameters[j].set(&fitted.Scenario, rows[j].Value)
	}
	points := slices.Clone(f.points)
	for i := range points {
		points[i].Model, points[i].Residual = best.model[i], best.residual[i]
	}
	unused := "diameter_m"
	if points[0].Diameter > 0 {
		unused = "quantity"
	}
	fitted.Parameters = table.Like(f.provenance, table.Columns(table.FromRows(rows))...)
	fitted.Residuals = table.Like(f.provenance, slices.DeleteFunc(table.Columns(table.FromRows(points)), func(c table.Column) bool { return c.Field.Name == unused })...)
	return fitted, nil
}

// Draws returns n sets of the parameters that spread as the fit's uncertainty does, with its correlations
// and within their ranges. As [Sweep.Rows] they give the band of the fitted model. It returns nil unless n is 1 to 100,000.
func (f *Fitted) Draws(n int) Values {
	var factor mat.Cholesky
	if n < 1 || n > 100_000 || f.covariance == nil || !factor.Factorize(f.covariance) {
		return nil
	}
	var lower mat.TriDense
	factor.LTo(&lower)
	draws, cube, z := Values{}, hypercube(n, len(f.free), f.Scenario.Aerosol.Seed), make([]float64, len(f.free))
	for i := range n {
		for j, r := range f.free { // Each is a normal cut off at the bounds, given those before it.
			normal := distuv.Normal{Mu: f.best[j] + floats.Dot(mat.Row(nil, j, &lower)[:j], z[:j]), Sigma: lower.At(j, j)}
			low, high := normal.CDF(0), normal.CDF(1)
			u := min(1, max(0, normal.Quantile(min(1, low+cube.At(i, j)*(high-low)))))
			if high-low < 1e-12 {
				u = min(1, max(0, normal.Mu))
			}
			z[j], draws[r.Name] = (u-normal.Mu)/normal.Sigma, append(draws[r.Name], r.at(u))
		}
	}
	return draws
}
