// Package kerneltest holds the kernels that test the translator, the team
// primitives and the device runtime, and their generated CUDA.
package kerneltest

import (
	"embed"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/team"
)

//go:embed ptx
var ptx embed.FS

func init() { device.Register(ptx) }

// ScaleArgs are the arguments of [Scale].
type ScaleArgs struct {
	X            []float64 // Items for each job.
	Items        int
	Factor, Plus float64
}

// Scale replaces each x by Factor x + Plus. It has no barriers.
//
//motes:kernel
func Scale(t *team.Team, a *ScaleArgs) {
	x := a.X[t.Job()*a.Items:]
	for i := range t.Each(a.Items) {
		x[i] = a.Factor*x[i] + a.Plus
	}
}

// Totals are the reductions of one job.
type Totals struct {
	Sum, Max     float64
	Count, Added int
	MaxInt32     int32
	Four         [4]float64 // Count times 0 to 3, by Sum4.
	Eight        [8]int32   // MaxInt32 plus 0 to 7, by Max8.
	Rounds       int        // Halvings that bring Max below 1.
}

// ReduceArgs are the arguments of [Reduce].
type ReduceArgs struct {
	X     []float64 // Items for each job, none negative.
	Items int
	Out   []Totals // By job.
}

// Reduce uses every reduction, in a loop whose length depends on the data.
//
//motes:kernel
func Reduce(t *team.Team, a *ReduceArgs) { reduce(t, a) }

// ReduceNarrow is Reduce by a quarter of a warp.
//
//motes:kernel threads=8
func ReduceNarrow(t *team.Team, a *ReduceArgs) { reduce(t, a) }

func reduce(t *team.Team, a *ReduceArgs) {
	x, out := a.X[t.Job()*a.Items:][:a.Items], &a.Out[t.Job()]
	var own Totals
	for i := range t.Each(len(x)) {
		own.Sum, own.Max, own.MaxInt32 = own.Sum+x[i], max(own.Max, x[i]), max(own.MaxInt32, int32(i))
		own.Count += i
	}
	for i := range t.Each(min(len(x), 100)) {
		t.Add(&out.Added, i)
	}
	all := Totals{Sum: t.Sum(own.Sum), Max: t.Max(own.Max), Count: t.Count(own.Count), MaxInt32: t.MaxInt32(own.MaxInt32)}
	for k := range len(own.Eight) {
		own.Four[k%4], own.Eight[k] = float64(k%4*own.Count), own.MaxInt32+int32(k)
	}
	all.Four, all.Eight = t.Sum4(own.Four), t.Max8(own.Eight)
	for ; t.Max(own.Max) >= 1; own.Max /= 2 {
		all.Rounds++
	}
	if t.Leader() {
		all.Added = out.Added
		*out = all
	}
}

// OrderArgs are the arguments of [Sort] and [Scan].
type OrderArgs struct {
	Keys    []int // Items for each job.
	Items   int
	Scratch []int // Items for each seat.
	Totals  []int // By job.
}

// Sort sorts each job's keys.
//
//motes:kernel
func Sort(t *team.Team, a *OrderArgs) { t.Sort(a.Keys[t.Job()*a.Items:][:a.Items]) }

// Scan reverses each job's keys into its seat's scratch memory, scans them there and reverses them back.
//
//motes:kernel
func Scan(t *team.Team, a *OrderArgs) {
	keys, scratch := a.Keys[t.Job()*a.Items:][:a.Items], a.Scratch[t.Seat()*a.Items:][:a.Items]
	for i := range t.Each(a.Items) {
		scratch[a.Items-1-i] = keys[i]
	}
	if total := t.Scan(scratch); t.Leader() {
		a.Totals[t.Job()] = total
	}
	for i := range t.Each(a.Items) {
		keys[i] = scratch[a.Items-1-i]
	}
}

// Spread adds to each x the sum of 1 to 40, plus 40 times its job, from terms that the team keeps in common.
//
//motes:kernel
func Spread(t *team.Team, a *ScaleArgs) { spread(t, a) }

// SpreadNarrow is Spread by a quarter of a warp.
//
//motes:kernel threads=8
func SpreadNarrow(t *team.Team, a *ScaleArgs) { spread(t, a) }

func spread(t *team.Team, a *ScaleArgs) {
	var room [40]float64
	terms := team.Common(t, &room)
	for k := range t.Tend(len(terms)) {
		terms[k] = float64(1 + k + t.Job())
	}
	for i := range t.Each(a.Items) {
		for _, term := range terms {
			a.X[t.Job()*a.Items+i] += term
		}
	}
}
