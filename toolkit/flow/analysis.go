package flow

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/motes/motes/internal/table"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// series returns the column time and others, from the given time on. They must be one gauge's, evenly spaced.
func series(t arrow.Record, from float64, names ...string) (columns [][]float64, err error) {
	first := 0
	for i, name := range append([]string{"time"}, names...) {
		values, err := table.Floats(t, name)
		if err != nil {
			return nil, fmt.Errorf("flow: %w (time, cd and cl need a reference length and speed)", err)
		}
		for i == 0 && first < len(values) && !(values[first] >= from) {
			first++
		}
		columns = append(columns, values[first:])
	}
	time := columns[0]
	if n := len(time) - 1; n > 1 && time[n] > time[n-1] && time[n]-time[n-1] < (1-5e-4)*(time[1]-time[0]) { // The latest step, between two recorded ones.
		for i := range columns {
			columns[i] = columns[i][:n]
		}
		time = columns[0]
	}
	if len(time) < 4 {
		return nil, fmt.Errorf("flow: %d rows from time %g on, want at least 4; run longer or start earlier", len(time), from)
	}
	for i := range len(time) - 1 {
		if step := time[1] - time[0]; !(math.Abs(time[i+1]-time[i]-step) < 1e-3*step) {
			return nil, errors.New("flow: time does not rise evenly; pick one body or sensor with tables.Where")
		}
	}
	return columns, nil
}

// Wake sums up the shedding of vortices over a whole number of periods.
type Wake struct {
	Periods        int
	Strouhal       float64
	MeanCD, PeakCD float64
	MeanCL, PeakCL float64
	AmplitudeCL    float64 // Half of peak to peak.
}

// Shedding measures one body's wake from its forces, from a time in units of D/U on.
// A period runs between upward crossings of the lift through its mean.
func Shedding(forces arrow.Record, from float64) (Wake, error) {
	columns, err := series(forces, from, "cd", "cl")
	if err != nil {
		return Wake{}, err
	}
	time, cd, cl := columns[0], columns[1], columns[2]
	mean, spread := stat.MeanStdDev(cl, nil)
	var rows []int
	var times []float64
	armed := false // A crossing counts only after a real trough, so that ripples do not.
	for i, x := range cl {
		if armed = armed || x < mean-spread/2; armed && x >= mean {
			rows, times = append(rows, i), append(times, time[i]-(time[i]-time[i-1])*(x-mean)/(x-cl[i-1]))
			armed = false
		}
	}
	n := len(rows) - 1
	if n < 1 || spread < 1e-4*math.Hypot(mean, stat.Mean(cd, nil)) {
		return Wake{}, fmt.Errorf("flow: the lift has no whole period after time %g; the wake is steady, or the run too short", from)
	}
	cd, cl = cd[rows[0]:rows[n]], cl[rows[0]:rows[n]]
	return Wake{
		Periods: n, Strouhal: float64(n) / (times[n] - times[0]), MeanCD: stat.Mean(cd, nil), PeakCD: slices.Max(cd),
		MeanCL: stat.Mean(cl, nil), PeakCL: slices.Max(cl), AmplitudeCL: (slices.Max(cl) - slices.Min(cl)) / 2,
	}, nil
}

// Spectrum returns the amplitude of a column of one body's forces or one sensor's readings,
// from a time in units of D/U on, against frequency as a Strouhal number: the columns
// strouhal and amplitude. It removes the mean and applies a Hann window.
func Spectrum(t arrow.Record, column string, from float64) (arrow.Record, error) {
	columns, err := series(t, from, column)
	if err != nil {
		return nil, err
	}
	time, values := columns[0], slices.Clone(columns[1])
	floats.AddConst(-stat.Mean(values, nil), values)
	padded := make([]float64, 8<<int(math.Log2(float64(len(values))))) // A power of 2 is quick, and padding shows the peaks' tops.
	copy(padded, window.Hann(values))
	fft := fourier.NewFFT(len(padded))
	var strouhal, amplitude []float64
	for i, c := range fft.Coefficients(nil, padded)[1:] {
		strouhal = append(strouhal, fft.Freq(i+1)/(time[1]-time[0]))
		amplitude = append(amplitude, 4*cmplx.Abs(c)/float64(len(values)-1))
	}
	return table.New(table.Float64("strouhal", "1", strouhal), table.Float64("amplitude", "", amplitude)), nil
}
