package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/team"
)

// AdmitNeed returns the scratch of the kernels that add particles: a pool, and a box to regroup it into.
func AdmitNeed(slots, species int) Need {
	need := poolNeed(slots)
	need.Floats += (species + 2) * slots
	return need
}

// vacancy describes the free slots of a box.
type vacancy struct {
	count, lowest int
	drift         float64 // of a resampling that was refused
}

func (b *box) vacancy(t *team.Team) vacancy {
	count, lowest := 0, int32(math.MaxInt32)
	for i := range vacancyVectors(t, len(b.Number), b, &count, &lowest).Rest() {
		if b.Number[i] == 0 {
			count, lowest = count+1, min(lowest, int32(i))
		}
	}
	return vacancy{count: t.Count(count), lowest: int(-t.MaxInt32(-lowest))}
}

// makeRoom resamples the box if it has fewer than need free slots, provided that this frees
// enough and stays within the tolerance. It frees an eighth at least, so as to be needed seldom.
func (a *Step) makeRoom(t *team.Team, b *box, need int, tolerance float64) vacancy {
	free, n := b.vacancy(t), a.Slots
	if free.count >= need || need >= n || tolerance == 0 {
		return free
	}
	p := a.pool(t, 1)
	for i := range t.Each(n) {
		p.origin[i], p.weight[i] = t.Job()*n+i, b.Number[i]
	}
	spare := a.floats(t)[n:]
	next := Particles{Number: spare[:n], Charge: spare[n : 2*n], Mass: spare[2*n:], Stride: n}
	used, drift := p.regroup(t, &next, n-max(need, n/8))
	if !(drift <= tolerance) {
		free.drift = drift
		return free
	}
	for i := range t.Each(n) {
		b.set(i, next.Number[i], &next, i, len(b.species))
	}
	t.Barrier()
	return vacancy{count: n - used, lowest: used}
}

// refuse faults a box that has too few free slots.
func (a *Step) refuse(t *team.Team, b *box, free vacancy, need float64) {
	if free.drift > 0 {
		a.fail(t, b, ResamplingTooCoarse, free.drift)
	} else {
		a.fail(t, b, OutOfSlots, need-float64(free.count))
	}
}

// lowestFree lists the first count free slots, in ascending order.
func (a *Step) lowestFree(t *team.Team, b *box, free vacancy, count int) []int {
	ints := a.ints(t)
	list, ranks := ints[:count], ints[a.Slots:2*a.Slots]
	if count == 1 || free.lowest+free.count == a.Slots { // As usual, no active slot lies among them.
		for k := range t.Each(count) {
			list[k] = free.lowest + k
		}
	} else {
		for i := range t.Each(a.Slots) {
			ranks[i] = int(flag(b.Number[i] == 0))
		}
		t.Scan(ranks)
		for i := range t.Each(a.Slots) {
			if b.Number[i] == 0 && ranks[i] < count {
				list[ranks[i]] = i
			}
		}
	}
	t.Barrier()
	return list
}

// EmitArgs are the arguments of Emit.
type EmitArgs struct {
	Step
	Resampling
	Emitted Particles // Number is per second
	Rows    []Span    // of each box, or one for all
}

// Emit activates particles in the lowest free slots: all of a box's, or none.
//
//motes:kernel blocks=4
func Emit(t *team.Team, a *EmitArgs) {
	b := a.box(t.Job())
	rows := a.Rows[own(t, len(a.Rows))]
	count := rows.End - rows.First
	if count == 0 {
		return
	}
	free := a.makeRoom(t, &b, count, a.Tolerance)
	if free.count < count {
		a.refuse(t, &b, free, float64(count))
		return
	}
	slots, from := a.lowestFree(t, &b, free, count), a.Emitted.part(rows.First, count)
	for k := range t.Each(count) {
		b.set(slots[k], from.Number[k]*b.seconds, &from, k, len(b.species))
	}
	for s := range b.gas {
		if rate := from.condensed(t, s); t.Leader() {
			b.gas[s].Source += rate * b.seconds * b.volume
		}
	}
}

// condensed returns the kg/m³ of species s in the particles.
func (p *Particles) condensed(t *team.Team, s int) (sum float64) {
	for i := range t.Each(len(p.Number)) {
		sum += p.Number[i] * p.Mass[s*p.Stride+i]
	}
	return t.Sum(sum)
}

// EmitGasArgs are the arguments of EmitGas.
type EmitGasArgs struct {
	Step
	Target int
	Rates  []float64 // kg/(m³ s)
}

// EmitGas adds vapour of the target species. It is one job, over the boxes.
//
//motes:kernel
func EmitGas(t *team.Team, a *EmitGasArgs) {
	for index := range t.Each(len(a.Boxes)) {
		g, added := &a.Gas[index*len(a.Species)+a.Target], a.Rates[min(index, len(a.Rates)-1)]*float64(a.Nanoseconds)*1e-9
		g.Concentration += added
		g.Source += added * a.Boxes[index].Volume
	}
}
