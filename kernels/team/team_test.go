package team_test

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/motes/motes/kernels/team"
)

// together runs f on every member of a team of a random size. The GPU's primitives are tested in internal/kerneltest.
func together(t *rapid.T, f func(*team.Team)) {
	var running sync.WaitGroup
	for _, shift := range team.New(rapid.IntRange(1, 13).Draw(t, "size"), 0, rapid.IntRange(1, 13).Draw(t, "cores"), f) {
		running.Go(shift)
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

func TestAMemberThatGivesUpReleasesTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		quitter, turn := rapid.IntRange(0, 12).Draw(t, "quitter"), rapid.IntRange(0, 3).Draw(t, "turn")
		together(t, func(member *team.Team) {
			defer func() {
				if cause := recover(); cause == "quit" {
					team.Abandon(member)
				} else if err, _ := cause.(error); !errors.Is(err, team.ErrAbandoned) {
					t.Errorf("a member ended with %v, want ErrAbandoned", cause)
				}
			}()
			for k := range 5 {
				for i := range member.Each(13) {
					if i == quitter && k == turn {
						panic("quit")
					}
				}
				member.Barrier()
			}
		})
	})
}
