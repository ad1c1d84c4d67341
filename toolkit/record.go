package toolkit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
)

// Record says when diagnostics are taken, and which besides totals and budgets; see [Results].
// Steps are cut short to land on its times. With no times, they are the start and the end of each run.
type Record struct {
	// Every is an interval, counted from time 0, and At lists further times.
	Every float64   `json:"every,omitempty" unit:"s" want:"0 9e9"`
	At    []float64 `json:"at,omitempty"`
	// Bins are the ascending edges [m] of the size distribution; see [LogBins].
	Bins []float64 `json:"bins,omitempty"`
	// Supersaturations are the ascending points of the CCN spectrum, as fractions.
	Supersaturations []float64 `json:"supersaturations,omitempty"`
}

// LogBins returns the edges of n bins, even in log diameter, between two diameters [m].
func LogBins(smallest, largest float64, n int) []float64 {
	edges := []float64{smallest}
	for k := 1; k <= min(n, maxBins+1); k++ {
		edges = append(edges, smallest*math.Pow(largest/smallest, float64(k)/float64(n)))
	}
	return edges
}

// RecordLike returns the times and bins of measured scans, so that the model can be set beside them.
func RecordLike(scans arrow.Record) (Record, error) {
	times, err := table.Floats(scans, "time_s")
	lows, lowErr := table.Floats(scans, "d_lo_m")
	highs, highErr := table.Floats(scans, "d_hi_m")
	if err = cmp.Or(err, lowErr, highErr); err != nil {
		return Record{}, fmt.Errorf("scans: %w", err)
	}
	edges, n := slices.Concat(lows, highs), len(lows)
	for i := 1; i < n; i++ { // Neighbours whose edges differ by rounding share one, or a sliver of a bin would lie between them.
		if gap := math.Abs(lows[i] - highs[i-1]); gap <= 1e-3*lows[i] && gap < min(highs[i]-lows[i], highs[i-1]-lows[i-1])/10 {
			edges[i] = max(lows[i], highs[i-1])
			edges[n+i-1] = edges[i]
		}
	}
	slices.Sort(edges)
	return Record{
		At:   slices.Compact(slices.Sorted(slices.Values(times))),
		Bins: slices.CompactFunc(edges, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*a }),
	}, nil
}

func (Record) kind() string { return "record" }

const maxBins = 1 << 16

func (r Record) check() error {
	_, err := checkRows(r)
	switch {
	case len(r.Bins) == 1 || max(len(r.Bins)-1, len(r.Supersaturations)) > maxBins:
		err = fmt.Errorf("there are %d edges of bins and %d supersaturations, want 1 to %d bins of each sort", len(r.Bins), len(r.Supersaturations), maxBins)
	case r.Every > 0 && r.Every < 1e-9:
		err = fmt.Errorf("every = %g s, want 1e-9 or more", r.Every)
	}
	err = cmp.Or(err, checkAscending("at", r.At, secondsRule), checkAscending("bins", r.Bins, diameterRule),
		checkAscending("supersaturations", r.Supersaturations, rule{1e-9, 1e3, "", "give fractions: 0.3 % is 0.003"}))
	if err != nil {
		return fmt.Errorf("record: %w", err)
	}
	return nil
}

// recorder takes diagnostics into a buffer on the device, and empties it into Results when it must.
type recorder struct {
	device.Arena
	engine   *engine
	record   Record
	results  *Results
	times    []float64 // of the records in the buffer
	measure  aerosol.MeasureArgs
	totals   []aerosol.Totals
	budgets  []aerosol.Budget
	spectra  [2]spectrum // of size and of CCN
	capacity int
}

type spectrum struct {
	args aerosol.HistogramArgs
	bins []aerosol.Bin
}

// bufferBytes bounds the buffer, unless one record is larger.
const bufferBytes = 4 << 20

func newRecorder(e *engine, record Record, results *Results, most int) (*recorder, error) {
	r := &recorder{Arena: device.Arena{Queue: e.q}, engine: e, record: record, results: results}
	edges := [2][]float64{record.Bins}
	if len(record.Supersaturations) > 0 {
		edges[1] = append([]float64{-1}, record.Supersaturations...)
		r.spectra[1].args.Water = e.layout.species.first(isLiquid).kernel()
	}
	size := unsafe.Sizeof(aerosol.Totals{}) + uintptr(len(e.layout.species))*unsafe.Sizeof(aerosol.Budget{}) +
		uintptr(len(edges[0])+len(edges[1]))*unsafe.Sizeof(aerosol.Bin{})
	r.capacity = min(most, max(1, bufferBytes/(int(size)*e.boxes())))
	r.times = make([]float64, 0, r.capacity)
	r.totals, r.budgets = device.Make[aerosol.Totals](r, r.capacity*e.boxes()), device.Make[aerosol.Budget](r, r.capacity*len(e.state.Gas))
	for i := range r.spectra {
		r.spectra[i].args.Edges = device.Put(r, edges[i])
		r.spectra[i].bins = device.Make[aerosol.Bin](r, r.capacity*e.boxes()*max(0, len(edges[i])-1))
	}
	if r.Err != nil {
		r.Free()
	}
	return r, r.Err
}

func (r *recorder) full() bool { return len(r.times) == r.capacity }

// rows returns the part of a buffer that holds records first to end.
func rows[T any](r *recorder, buffer []T, first, end int) []T {
	n := len(buffer) / r.capacity
	return buffer[first*n : end*n]
}

// take queues one record. The buffer must not be full.
func (r *recorder) take(seconds float64) {
	e, k := r.engine, len(r.times)
	r.times = append(r.times, seconds)
	r.measure = aerosol.MeasureArgs{Step: e.step(0), Totals: rows(r, r.totals, k, k+1), Budgets: rows(r, r.budgets, k, k+1)}
	kernel := forWidth(e, forSlots(e, aerosol.MeasureNarrow, aerosol.Measure3), aerosol.Measure8, aerosol.Measure32)
	device.Launch(e.q, kernel, &r.measure, e.boxes(), e.state.Slots)
	for i := range r.spectra {
		if s := &r.spectra[i]; s.bins != nil {
			s.args.Step, s.args.Totals, s.args.Bins = r.measure.Step, r.measure.Totals, rows(r, s.bins, k, k+1)
			device.Zero(e.q, s.args.Bins)
			device.Launch(e.q, aerosol.Histogram, &s.args, e.boxes(), e.state.Slots)
		}
	}
}

// begin adds to the record of this moment, which a checkpoint has already, the spectra that it had none of.
func (r *recorder) begin(seconds float64) error {
	kept := r.results
	if (len(r.record.Bins) == 0 || kept.logs["distribution"].Rows() > 0) && (len(r.record.Supersaturations) == 0 || kept.logs["ccn"].Rows() > 0) {
		return nil
	}
	fresh := newResults(kept.provenance)
	r.results = fresh
	r.take(seconds)
	err := r.flush()
	r.results = kept
	for name, log := range kept.logs {
		if log.Rows() == 0 {
			kept.logs[name], fresh.logs[name] = fresh.logs[name], log
		}
	}
	return cmp.Or(err, fresh.close())
}

// flush moves the buffer's records to the results.
func (r *recorder) flush() (err error) {
	n := len(r.times)
	if n == 0 {
		return nil
	}
	b := batch{
		layout: r.engine.layout, record: r.record, times: r.times,
		totals: fetch(r.Queue, rows(r, r.totals, 0, n), &err), budgets: fetch(r.Queue, rows(r, r.budgets, 0, n), &err),
		sizes: fetch(r.Queue, rows(r, r.spectra[0].bins, 0, n), &err), ccn: fetch(r.Queue, rows(r, r.spectra[1].bins, 0, n), &err),
	}
	if err == nil {
		err = r.results.append(&b)
	}
	r.times = r.times[:0]
	return err
}
