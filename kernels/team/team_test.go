package team_test

import (
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/motes/motes/kernels/team"
)

// together runs f on every member of a team of a random size. The GPU's primitives are tested in internal/kerneltest.
func together(t *rapid.T, f func(*team.Team)) {
	members := team.New(rapid.IntRange(1, 13).Draw(t, "size"), 0)
	var running sync.WaitGroup
	for rank := range members {
		running.Go(func() { f(&members[rank]) })
	}
	running.Wait()
}

func TestSortAgreesWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 900).Draw(t, "n")
		keys := rapid.SliceOfN(rapid.OneOf(rapid.Int(), rapid.IntRange(-3, 3)), n, n).Draw(t, "keys")
		want := slices.Sorted(slices.Values(keys))
		together(t, func(member *team.Team) {
			member.Sort(keys[:n/2])
			if member.Sort(keys); !slices.Equal(keys, want) {
				t.Errorf("got %v, want %v", keys, want)
			}
		})
	})
}

func TestEveryMemberSeesTheSameTotals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 200).Draw(t, "n")
		values, added, triangle := make([]int, n), 0, n*(n-1)/2
		together(t, func(member *team.Team) {
			sum, last := 0, 0
			for i := range member.Each(n) {
				values[n-1-i], sum, last = n-1-i, sum+i, i
				member.Add(&added, i)
			}
			sums := []int{member.Count(sum), int(member.Sum(float64(sum))), member.Scan(values), added, values[n-1] + n - 1}
			greatest := []int{int(member.Max(float64(last))), int(member.MaxInt32(int32(last)))}
			if slices.Min(sums) != triangle || slices.Max(sums) != triangle || !slices.Equal(greatest, []int{n - 1, n - 1}) {
				t.Errorf("sums %v, want %d; maxima %v, want %d", sums, triangle, greatest, n-1)
			}
		})
	})
}
