package aerosol

import "github.com/motes/motes/kernels/team"

// What a column of forcing sets, besides the gas of species 0, 1, ...
const (
	SetVolume = -1 - iota
	SetTemperature
	SetPressure
	SetDilution
)

// SetSaturation plus a species sets its saturation ratio.
const SetSaturation = MaxSpecies

// Span is a range of rows.
type Span struct{ First, End int }

// PrescribeArgs are the arguments of Prescribe.
type PrescribeArgs struct {
	Step
	Rows     []Span    // of each box, or one for all
	Times    []float64 // s
	Values   []float64 // column after column
	Targets  []int     // of each column; SetVolume comes first
	Dilution []float64 // receives each box's rate, for Dilute
}

// Prescribe sets a box to its forcing at the end of the step, and its dilution rate to that at the middle.
//
//motes:kernel per=8
func Prescribe(t *team.Team, a *PrescribeArgs) {
	b := a.box(t.Job())
	rows := a.Rows[own(t, len(a.Rows))]
	if rows.First == rows.End {
		return
	}
	t.Barrier() // All have read the box.
	var v verdict
	for column, target := range a.Targets {
		now := float64(a.Clock[0].Nanoseconds+a.Nanoseconds) * 1e-9
		if target == SetDilution {
			now -= b.seconds / 2
		}
		values := a.Values[column*len(a.Times):]
		x := Interpolate(a.Times[rows.First:rows.End], values[rows.First:rows.End], now)
		if target == SetVolume && x != b.volume {
			b.scale(t, b.volume/x)
		}
		if t.Leader() && target == SetDilution {
			a.Dilution[t.Job()] = x
		} else if t.Leader() {
			b.prescribe(target, x, &v)
		}
	}
	if v.cause != NoFault {
		a.fail(t, &b, v.cause, v.value)
	}
}

func (b *box) prescribe(target int, x float64, v *verdict) {
	switch target {
	case SetVolume:
		for s := range b.gas {
			b.gas[s].Concentration *= b.volume / x
		}
		b.meta.Volume = x
	case SetTemperature:
		b.meta.Temperature = x
	case SetPressure:
		b.meta.Pressure = x
	default:
		if target >= SetSaturation {
			target -= SetSaturation
			x *= v.saturation(&b.species[target], b.meta.Temperature)
		}
		g := &b.gas[target]
		g.Book((x - g.Concentration) * b.meta.Volume)
		g.Concentration = x
	}
}

// Book enters a gain of mass [kg] in the ledger as a source, or a loss as a sink.
func (g *Gas) Book(change float64) {
	g.Source += max(change, 0)
	g.Sink += max(-change, 0)
}

// rank returns how many of the ascending xs are at most x.
func rank(xs []float64, x float64) int {
	lo, hi := 0, len(xs)
	for lo < hi {
		if mid := (lo + hi) >> 1; xs[mid] <= x {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// Interpolate is linear between the points, and constant beyond them.
//
//motes:scalar
func Interpolate(xs, ys []float64, x float64) float64 {
	i := rank(xs, x)
	if i == 0 || i == len(xs) {
		return ys[max(i-1, 0)]
	}
	return ys[i-1] + (ys[i]-ys[i-1])*((x-xs[i-1])/(xs[i]-xs[i-1]))
}
