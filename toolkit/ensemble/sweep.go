package ensemble

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/samplemv"

	"github.com/motes/motes/tables"
)

// Sweep says which members an ensemble has: every combination of the Grid's values,
// the Hypercube's samples, the Rows and the Seeds. The zero value is one member.
//
// A parameter is any number of the scenario. It goes by the end of its path in the JSON, as much
// as tells it apart: "eddy_coefficient", "dilution.rate", "modes.0.diameter", "NaCl.density_kg_m3".
type Sweep struct {
	Grid Values `json:"grid,omitzero"`
	// Hypercube is a Latin hypercube of that many Samples.
	Hypercube []Range `json:"hypercube,omitzero"`
	Samples   int     `json:"samples,omitzero" want:"positive"`
	// Rows are lists of one length, taken side by side; see [RowsOf].
	Rows Values `json:"rows,omitzero"`
	// Seeds is how often each set of parameters is run. Members of one seed draw the same random numbers.
	Seeds int `json:"seeds,omitzero" default:"1"`

	// Output is the table to keep. Of an aerosol: "totals" (the default), "distribution", "budget"
	// or "ccn". Of a flow: "forces" (the default with bodies), "readings" (with sensors) or "fields".
	Output string `json:"output,omitzero"`
	// Shard is how many members are kept together, as one file or Slurm task. The default is one flow,
	// or four million slots' worth; or more, so that there are at most 1000 shards. It changes no result.
	Shard int `json:"shard,omitzero" want:"positive"`
}

// Values lists values by parameter.
type Values map[string][]float64

// RowsOf returns a table that has a column for each parameter as [Sweep.Rows].
func RowsOf(t tables.Table) (rows Values, err error) {
	if t == nil {
		return nil, errors.New("the table is nil; want one with a column for each parameter")
	}
	rows = Values{}
	for _, field := range t.Schema().Fields() {
		if rows[field.Name] != nil {
			return nil, fmt.Errorf("two columns are named %q; keep one", field.Name)
		}
		if rows[field.Name], err = tables.Floats(t, field.Name); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Range is a parameter and its bounds. Give Log to one that is known only to within decades.
type Range struct {
	Name string  `json:"name"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	Log  bool    `json:"log,omitzero"`
}

func (r Range) check() error {
	if !(r.Low < r.High) || math.IsInf(r.High-r.Low, 0) || r.Log && r.Low <= 0 {
		return fmt.Errorf("%s ranges from %g to %g, want a finite low below a finite high, and above 0 for log", r.Name, r.Low, r.High)
	}
	return nil
}

// at returns the value a fraction u of the way up, or the nearer bound.
func (r Range) at(u float64) float64 {
	switch {
	case u <= 0:
		return r.Low
	case u >= 1:
		return r.High
	case r.Log:
		return min(r.High, r.Low*math.Pow(r.High/r.Low, u))
	}
	return r.Low + u*(r.High-r.Low)
}

// hypercube returns n points of the unit cube, as rows: one in each of n slices of every axis.
func hypercube(n, axes int, seed uint64) *mat.Dense {
	points := mat.NewDense(n, axes, nil)
	samplemv.LatinHypercube{Q: distmv.NewUnitUniform(axes, nil), Src: rand.NewPCG(seed, 1)}.Sample(points)
	return points
}

const (
	maxMembers = 1_000_000_000
	maxSampled = 20_000_000 // numbers in a hypercube
	maxShards  = 100_000
)

// plan is a scenario with its members laid out. The seed varies fastest, and then the last axis.
type plan struct {
	Scenario
	axes                  []axis
	members, seeds, shard int
	output                string
	alone                 bool // each member needs a simulation of its own
}

// axis is a parameter's values. They change after every stride members, and come round again.
type axis struct {
	parameter
	values []float64
	stride int
}

func (a axis) of(member int) float64 { return a.values[member/a.stride%len(a.values)] }

func newPlan(s Scenario) (*plan, error) {
	if err := s.checkShape(); err != nil {
		return nil, err
	}
	p := &plan{Scenario: s, seeds: cmp.Or(s.Sweep.Seeds, 1)}
	p.alone = s.Flow != nil || s.Start.boxes() > 1 || slices.ContainsFunc(s.Aerosol.Processes, namesBoxes)
	if err := cmp.Or(p.layOut(), p.chooseOutput()); err != nil {
		return nil, fmt.Errorf("sweep: %w", err)
	}
	p.alone = p.alone || slices.ContainsFunc(p.axes, func(a axis) bool { return a.path == "start.boxes" })
	return p, nil
}

// factors returns the sweep's lists. Those of one factor vary together.
func (w Sweep) factors(seed uint64) (factors []Values, err error) {
	for _, name := range slices.Sorted(maps.Keys(w.Grid)) {
		factors = append(factors, Values{name: w.Grid[name]})
	}
	if axes := len(w.Hypercube); (axes > 0) != (w.Samples != 0) || w.Samples < 0 || w.Samples > maxSampled/max(1, axes) {
		return nil, fmt.Errorf("the hypercube has %d ranges and samples = %d, want both, and at most %d numbers in all", axes, w.Samples, maxSampled)
	} else if axes > 0 {
		points, cube := hypercube(w.Samples, axes, seed), Values{}
		for j, r := range w.Hypercube {
			if cube[r.Name] != nil {
				return nil, fmt.Errorf("%s is given twice; keep one", r.Name)
			} else if err := r.check(); err != nil {
				return nil, err
			}
			for i := range w.Samples {
				cube[r.Name] = append(cube[r.Name], r.at(points.At(i, j)))
			}
		}
		factors = append(factors, cube)
	}
	if len(w.Rows) > 0 {
		factors = append(factors, w.Rows)
	}
	return factors, nil
}

func (p *plan) layOut() error {
	if p.seeds < 1 || p.seeds > maxMembers || p.Flow != nil && p.seeds > 1 {
		return fmt.Errorf("seeds = %d, want 1 to %d, or just 1 for a flow, which draws no random numbers", p.seeds, maxMembers)
	}
	factors, err := p.Sweep.factors(p.Aerosol.Seed)
	if err != nil {
		return err
	}
	all, resolved := p.parameters(), make([][]axis, len(factors))
	for i, factor := range factors {
		if resolved[i], err = resolve(all, factor); err != nil {
			return err
		}
	}
	// What boxes cannot differ in varies slowest, so that batches are long.
	slices.SortStableFunc(resolved, func(a, b []axis) int { return cmp.Compare(min(a[0].reach, inStart), min(b[0].reach, inStart)) })
	p.members = p.seeds
	for _, axes := range slices.Backward(resolved) {
		for _, a := range slices.Backward(axes) {
			if slices.ContainsFunc(p.axes, func(other axis) bool { return other.path == a.path }) {
				return fmt.Errorf("%s is given twice; keep one", a.path)
			}
			a.stride = p.members
			p.axes = slices.Insert(p.axes, 0, a)
		}
		if p.members *= len(axes[0].values); p.members > maxMembers {
			return fmt.Errorf("there are over %d members; use fewer values or seeds", maxMembers)
		}
	}
	if p.shard = p.Sweep.Shard; p.shard == 0 {
		if p.shard = (p.members + 999) / 1000; p.Flow == nil {
			p.shard = max(p.shard, 1<<22/p.Start.slots()/p.Start.boxes())
		}
	}
	if p.shard = min(p.shard, p.members); p.shard < 1 || p.shards() > maxShards {
		return fmt.Errorf("shard = %d, want at least %d members, for at most %d shards", p.shard, (p.members+maxShards-1)/maxShards, maxShards)
	}
	return nil
}

func resolve(all []parameter, factor Values) (axes []axis, err error) {
	for _, name := range slices.Sorted(maps.Keys(factor)) {
		a := axis{values: factor[name]}
		if a.parameter, err = find(all, name); err != nil {
			return nil, err
		}
		if axes = append(axes, a); len(a.values) == 0 {
			return nil, fmt.Errorf("%s has no values; give it some or leave it out", name)
		} else if n := len(axes[0].values); len(a.values) != n {
			return nil, fmt.Errorf("%s has %d rows and %s has %d, want as many of each", name, len(a.values), axes[0].name, n)
		}
		for _, x := range a.values {
			if err := a.check(x); err != nil {
				return nil, err
			}
		}
	}
	return axes, nil
}

func (p *plan) chooseOutput() error {
	var valid []string
	offer := func(name string, recorded bool) {
		if recorded {
			valid = append(valid, name)
		}
	}
	if r := p.Aerosol.Record; p.Flow == nil {
		valid = []string{"totals", "budget"}
		offer("distribution", len(r.Bins) > 0)
		offer("ccn", len(r.Supersaturations) > 0)
	} else {
		offer("forces", len(p.Flow.Bodies) > 0)
		offer("readings", len(p.Flow.Sensors) > 0)
		offer("fields", true)
	}
	if p.output = cmp.Or(p.Sweep.Output, valid[0]); !slices.Contains(valid, p.output) {
		return fmt.Errorf("output = %q, want one that the scenario records: %s", p.output, strings.Join(valid, ", "))
	}
	return nil
}

func (p *plan) shards() int { return (p.members + p.shard - 1) / p.shard }

// span is the members from one up to another, which is left out.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

func (p *plan) span(shard int) span { return span{shard * p.shard, min((shard+1)*p.shard, p.members)} }

// Size returns how many members the scenario's sweep has, and in how many shards.
func (s Scenario) Size() (members, shards int, err error) {
	p, err := newPlan(s)
	if err != nil {
		return 0, 0, err
	}
	return p.members, p.shards(), nil
}

// member returns the scenario with a member's values.
func (p *plan) member(m int) Scenario {
	s := p.Scenario
	for _, a := range p.axes {
		a.set(&s, a.of(m))
	}
	return s
}

// differ reports whether two members differ in a parameter of the given reach.
func (p *plan) differ(m, n int, r reach) bool {
	return slices.ContainsFunc(p.axes, func(a axis) bool { return a.reach == r && a.of(m) != a.of(n) })
}

// blame says which member an error belongs to.
func (p *plan) blame(m int, err error) error {
	if err == nil || p.members == 1 {
		return err
	}
	var values []string
	for _, a := range p.axes {
		values = append(values, fmt.Sprintf("%s = %g", a.name, a.of(m)))
	}
	if p.seeds > 1 {
		values = append(values, fmt.Sprintf("seed %d", m%p.seeds))
	}
	return fmt.Errorf("member %d (%s): %w", m, strings.Join(values, ", "), err)
}
