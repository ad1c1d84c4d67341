package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/team"
)

// CondenseExplicit3 takes four forward-Euler substeps, and faults a box where they are unstable.
//
//motes:kernel threads=512 per=2 blocks=2
func CondenseExplicit3(t *team.Team, a *CondenseArgs) {
	var room [3]vapour
	condenseExplicit[[3]float64](t, a, team.Common(t, &room)[:])
}

// CondenseExplicitNarrow is CondenseExplicit3 for small boxes.
//
//motes:kernel threads=8 blocks=20
func CondenseExplicitNarrow(t *team.Team, a *CondenseArgs) {
	var room [3]vapour
	condenseExplicit[[3]float64](t, a, team.Common(t, &room)[:])
}

// CondenseExplicit8 is CondenseExplicit3 for up to 8 species.
//
//motes:kernel blocks=2
func CondenseExplicit8(t *team.Team, a *CondenseArgs) {
	var room [8]vapour
	condenseExplicit[[8]float64](t, a, team.Common(t, &room)[:])
}

// CondenseExplicit32 is CondenseExplicit3 for up to 32 species.
//
//motes:kernel blocks=2
func CondenseExplicit32(t *team.Team, a *CondenseArgs) {
	var room [MaxSpecies]vapour
	condenseExplicit[[MaxSpecies]float64](t, a, team.Common(t, &room)[:])
}

func condenseExplicit[V Vector](t *team.Team, a *CondenseArgs, room []vapour) {
	b := a.box(t.Job())
	c := newVapours[V](t, a, &b, room)
	from, to := b.Particles, Particles{Mass: a.floats(t), Stride: a.Slots}
	h, species, emptied := b.seconds/4, len(b.species), false
	for part := 0; part < 4 && c.airInRange(); part++ {
		var uptake, sink V
		fastest := 0.0 // 1/s, of the relaxation towards equilibrium
		for i := range eulerVectors(t, len(b.Number), &c, &b, &from, &to, h, part, species, &uptake, &sink, &fastest, &emptied).Rest() {
			var m V
			load(&from, i, species, &m)
			n := b.Number[i]
			if n == 0 {
				continue
			}
			var d droplet
			c.describe(&m, &d)
			for s := range len(m) {
				if !c.moves(s) || d.volume == 0 {
					continue
				}
				v := &c.species[s]
				e := v.exchange(&d, m[s], v.saturated)
				if part == 0 {
					sink[s] += n * e.conductance
					fastest = greater(fastest, e.relaxation(m[s], v.gas, h))
				}
				next := m[s] + h*e.conductance*(v.gas-e.activity*e.pure)
				if next < 0 {
					next, emptied = 0, true
				}
				uptake[s] += n * (next - m[s]) // The change as rounded, so that mass is conserved.
				m[s] = next
			}
			store(&to, i, species, &m)
		}
		if part == 0 {
			sumEach(t, &sink, species)
			for s := range len(sink) {
				fastest = max(fastest, sink[s])
			}
			if fastest = t.Max(fastest); !(h*fastest < 2) {
				a.fail(t, &b, ExplicitUnstable, 8/fastest)
				return
			}
		}
		sumEach(t, &uptake, species)
		for range t.Tend(1) {
			for s := range len(uptake) {
				room[s].uptake = uptake[s]
			}
		}
		c.settle(t, &b, &from, &to, h)
		from, to = to, from
	}
	c.finish(t, a, &b, emptied)
}

// relaxation returns -∂ṁ/∂m [1/s] through the activity, or 0 if substeps of h seconds surely resolve it.
func (e exchange) relaxation(m, gas, h float64) float64 {
	pull, held := e.conductance*e.pure*(1-e.activity), m+e.rest
	switch {
	case held == 0 && gas > 0 && e.pure > gas: // A film on an insoluble core would come and go.
		return math.MaxFloat64
	case held == 0 || h*pull < held:
		return 0
	}
	return pull / held
}
