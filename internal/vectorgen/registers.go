package main

import (
	"cmp"
	"slices"
)

// life is the stretch of a program in which a value is needed.
type life struct {
	*value
	first, last int
	uses        float64 // Weighted by how often each is likely to run.
}

func (l *life) overlaps(other *life) bool { return l.first < other.last && other.first < l.last }

// lives returns those of a program's results. What is needed in a loop, and made before it, lasts to its end.
func lives(program []*value) (all []*life) {
	of, loops := map[*value]*life{}, []int{}
	needed := map[int][]*life{} // By the start of a loop.
	weight := 1.0
	for at, v := range program {
		for _, arg := range v.args {
			if l := of[arg]; l != nil {
				l.last, l.uses = at, l.uses+weight
				for _, start := range loops {
					if l.first < start {
						needed[start] = append(needed[start], l)
					}
				}
			}
		}
		switch v.op {
		case opLoop:
			loops, weight = append(loops, at), weight*2
		case opRepeat:
			for _, l := range needed[loops[len(loops)-1]] {
				l.last = at
			}
			loops, weight = loops[:len(loops)-1], weight/2
		case opSkip, opEnd, opStore, opPut, opCount, opSum, opKeep, opCall, opSet:
		default:
			of[v] = &life{v, at, at + 1, weight}
			all = append(all, of[v])
		}
	}
	return all
}

// homes gives each value one place for all its life, so that no jump has to move any. Those
// used most densely get the registers, which are the lowest numbers; the rest are slots on the stack.
func homes(all []*life) (of map[*value]int, count int) {
	density := func(l *life) float64 { return l.uses / float64(l.last-l.first) }
	of = map[*value]int{}
	var tenants [][]*life
	for _, l := range slices.SortedStableFunc(slices.Values(all), func(a, b *life) int { return cmp.Compare(density(b), density(a)) }) {
		home := slices.IndexFunc(tenants, func(others []*life) bool { return !slices.ContainsFunc(others, l.overlaps) })
		if home < 0 {
			home, tenants = len(tenants), append(tenants, nil)
		}
		of[l.value], tenants[home] = home, append(tenants[home], l)
	}
	return of, len(tenants)
}
