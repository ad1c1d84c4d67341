// Package team is the parallel vocabulary of kernels.
//
// A launch is a number of jobs (boxes, say), and one team does each job. Its
// members are GPU threads, in one block or many, or goroutines. Every member
// runs the whole kernel, so a write outside [Team.Each] belongs to the
// [Team.Leader]. All members must reach the same barriers, sums, scans and
// sorts in the same order; each of those also acts as a barrier.
//
// This package is the CPU's version. The GPU's is kernels/cuda/team.cuh.
package team

import (
	"iter"
	"slices"
	"sync/atomic"
	"unsafe"
)

// Team is one member's handle on its team.
type Team struct {
	rank, size int
	job, seat  int
	round      int // Collectives alternate between two boards, so one barrier each is enough.
	shared     *shared
	place      int         // among the shared members
	lap        int32       // the parity of the barriers that it has passed
	shift      *shift      // whose core it has
	turn       chan *shift // gives it a core
	_          [48]byte    // Keeps members on separate cache lines.
}

// Job returns the index of the team's job in the launch.
func (t *Team) Job() int { return t.job }

// Seat tells apart the teams that run at the same time, counting from 0.
// It indexes scratch memory that a team needs only during its job.
func (t *Team) Seat() int { return t.seat }

// Leader reports whether this is the team's first member.
func (t *Team) Leader() bool { return t.rank == 0 }

// Each shares 0 to n-1 among the members: for i := range t.Each(n).
// For a given n, a member always gets the same indices. No barrier follows.
func (t *Team) Each(n int) iter.Seq[int] { return t.Share(n).Rest() }

// Common returns where to keep what all members work out alike, such as a box's coefficients. A goroutine keeps its
// own copy, in room. On a GPU the threads of a block share one in fast memory, which starts undefined.
// A kernel may have one such value, and writes to it only in a loop over [Team.Tend].
func Common[T any](_ *Team, room *T) *T { return room }

// Tend shares 0 to n-1 among the members that share a [Common] value: for i := range t.Tend(n). They wait
// for each other before and after, so all must reach the loop and its end. It is no barrier for the whole team.
func (t *Team) Tend(n int) iter.Seq[int] { return Span{0, n}.Rest() }

// Span is the indices from First up to End.
type Span struct{ First, End int }

// Share returns the indices that [Team.Each] would give this member. It is for generated vector code, which
// does as many as fill whole vectors: for i := range generated(t, n, ...).Rest(). On a GPU that is t.Each(n).
func (t *Team) Share(n int) Span {
	first, end := t.share(n)
	return Span{first, end}
}

// Rest yields the indices.
func (s Span) Rest() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := s.First; i < s.End && yield(i); i++ {
		}
	}
}

func (t *Team) share(n int) (first, end int) {
	if t.size == 1 {
		return 0, n
	}
	return n * t.rank / t.size, n * (t.rank + 1) / t.size
}

// Barrier waits for every member, and makes their writes visible to all.
func (t *Team) Barrier() {
	if t.size > 1 {
		t.wait()
	}
}

// gather returns every member's x, by rank.
func gather[T any](t *Team, boards *[2][]T, x T) []T {
	board := boards[t.round]
	t.round ^= 1
	board[t.rank] = x
	t.Barrier()
	return board
}

func sum[T int | float64](values []T) (total T) {
	for _, x := range values {
		total += x
	}
	return total
}

// Sum returns the sum of the members' x, added in a fixed order.
func (t *Team) Sum(x float64) float64 { return sum(gather(t, &t.shared.floats, x)) }

// Count returns the sum of the members' n.
func (t *Team) Count(n int) int { return sum(gather(t, &t.shared.ints, n)) }

// Max returns the greatest of the members' x, or NaN if any is NaN.
func (t *Team) Max(x float64) float64 { return slices.Max(gather(t, &t.shared.floats, x)) }

// MaxInt32 returns the greatest of the members' n. On a GPU it is cheaper than Max.
func (t *Team) MaxInt32(n int32) int32 { return int32(slices.Max(gather(t, &t.shared.ints, int(n)))) }

// Sum4 is four Sums at little more than the cost of one.
func (t *Team) Sum4(x [4]float64) (sums [4]float64) {
	for _, member := range gather(t, &t.shared.fours, x) {
		for k := range sums {
			sums[k] += member[k]
		}
	}
	return sums
}

// Max8 is eight MaxInt32s at little more than the cost of one.
func (t *Team) Max8(n [8]int32) [8]int32 {
	for _, member := range gather(t, &t.shared.eights, n) {
		for k := range n {
			n[k] = max(n[k], member[k])
		}
	}
	return n
}

// Add adds n to a total in device memory that other members of this team may add to as well.
// It is no barrier: the total is complete after the next one. Members that add to one total queue up.
func (t *Team) Add(total *int, n int) {
	if t.size == 1 {
		*total += n
		return
	}
	atomic.AddUintptr((*uintptr)(unsafe.Pointer(total)), uintptr(n)) // An int is as wide as a pointer.
}

// Scan replaces each value by the sum of those before it and returns the total.
func (t *Team) Scan(values []int) int {
	t.Barrier()
	first, end := t.share(len(values))
	parts := gather(t, &t.shared.ints, sum(values[first:end]))
	before, total := sum(parts[:t.rank]), sum(parts)
	for i := first; i < end; i++ {
		values[i], before = before, before+values[i]
	}
	t.Barrier()
	return total
}
