package team

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

type shared struct {
	mu         sync.Mutex
	wake       sync.Cond
	shifts     int32
	waiting    atomic.Int32
	generation atomic.Int64
	abandoned  atomic.Bool
	eager      bool // Each shift can have a core, so it is worth staying awake at a barrier.
	floats     [2][]float64
	ints       [2][]int
	fours      [2][][4]float64
	eights     [2][][8]int32
	spare      []int // For sorting.
}

// shift is members that take turns on one core. Left to the scheduler,
// they would put cores to sleep at every barrier, and cores wake slowly.
type shift struct {
	size, waiting, done int
	_                   [104]byte // Keeps shifts on separate cache lines.
}

// New returns a team in the given seat (see [Team.Seat]), as one function for each of up to that many cores.
// Called together, they have every member call serve once. It is for the device runtime.
func New(size, seat, cores int, serve func(*Team)) (shifts []func()) {
	cores = min(cores, size)
	s := &shared{shifts: int32(cores), eager: cores <= runtime.GOMAXPROCS(0)}
	s.wake.L = &s.mu
	for board := range 2 {
		const line = 16 // Spare capacity keeps teams on separate cache lines.
		s.floats[board], s.ints[board] = make([]float64, size, size+line), make([]int, size, size+line)
		s.fours[board], s.eights[board] = make([][4]float64, size, size+line), make([][8]int32, size, size+line)
	}
	for core := range cores {
		var members []Team
		for rank := core; rank < size; rank += cores { // Neighbours have like work, so they go to different cores.
			members = append(members, Team{rank: rank, size: size, seat: seat, shared: s, turn: make(chan struct{}, 1)})
		}
		shifts = append(shifts, newShift(members, serve))
	}
	return shifts
}

// newShift returns a function that is the first of the members, and returns when all have served.
func newShift(members []Team, serve func(*Team)) func() {
	s, first := &shift{size: len(members)}, &members[0]
	work := make([]func(), len(members))
	for i := range members {
		t := &members[i]
		t.shift, t.next = s, members[(i+1)%len(members)].turn
		work[i] = func() {
			<-t.turn
			defer t.leave(first)
			serve(t)
		}
	}
	if len(members) == 1 {
		return func() { serve(first) }
	}
	first.turn <- struct{}{}
	return func() {
		for _, other := range work[1:] {
			go other()
		}
		work[0]()
		first.turn <- <-first.turn // The last to finish hands it back, for the next call.
		s.waiting, s.done = 0, 0
	}
}

func (t *Team) leave(first *Team) {
	if t.shift.done++; t.shift.done < t.shift.size {
		t.next <- struct{}{}
	} else {
		first.turn <- struct{}{}
	}
}

// Assign gives a member its next job. It is for the device runtime.
func Assign(t *Team, job int) { t.job = job }

// ErrAbandoned is the panic of a member that waits for one that has given up.
var ErrAbandoned = errors.New("team: another member failed")

// Abandon releases the members that wait for t, which has panicked. It is for the device runtime.
func Abandon(t *Team) {
	t.shared.mu.Lock()
	defer t.shared.mu.Unlock()
	t.shared.abandoned.Store(true)
	t.shared.wake.Broadcast()
}

// wait is a barrier. The last of each shift to reach it waits for the other shifts.
func (t *Team) wait() {
	if s := t.shift; !t.shared.abandoned.Load() {
		if s.waiting++; s.waiting < s.size {
			t.next <- struct{}{}
			<-t.turn
		} else {
			s.waiting = 0
			t.shared.meet()
		}
	}
	if t.shared.abandoned.Load() {
		panic(ErrAbandoned)
	}
}

func (s *shared) meet() {
	generation := s.generation.Load()
	if s.waiting.Add(1) == s.shifts {
		s.waiting.Store(0)
		s.mu.Lock()
		s.generation.Add(1)
		s.mu.Unlock()
		s.wake.Broadcast()
		return
	}
	if s.eager && Soon(func() bool { return s.generation.Load() != generation }) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.generation.Load() == generation && !s.abandoned.Load() {
		s.wake.Wait()
	}
}

// Soon reports whether something comes true in about the time that it takes to wake a core. It is for the device runtime.
func Soon(done func() bool) bool {
	for start := time.Now(); time.Since(start) < 200*time.Microsecond; runtime.Gosched() {
		for range 40_000 { // Yielding takes the scheduler's lock, on which cores would queue.
			if done() {
				return true
			}
		}
	}
	return false
}
