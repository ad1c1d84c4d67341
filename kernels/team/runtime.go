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
	members    []Team
	parked     []atomic.Int32 // for each member that waits for a core, 1 plus its lap; nil if all have one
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

// shift is a core's work. In a team larger than the machine, a member that reaches a barrier hands its core to
// one that has not. Left to the scheduler, they would put cores to sleep at every barrier, and cores wake slowly.
type shift struct {
	home int           // the first of the members that it prefers
	done chan struct{} // No member is left for it.
}

// New returns a team in the given seat (see [Team.Seat]), as one function for each of up to that many cores.
// Called together, they have every member call serve once. It is for the device runtime.
func New(size, seat, cores int, serve func(*Team)) (shifts []func()) {
	cores = min(cores, size)
	s := &shared{shifts: int32(cores), eager: cores <= runtime.GOMAXPROCS(0), members: make([]Team, 0, size)}
	s.wake.L = &s.mu
	for board := range 2 {
		const line = 16 // Spare capacity keeps teams on separate cache lines.
		s.floats[board], s.ints[board] = make([]float64, size, size+line), make([]int, size, size+line)
		s.fours[board], s.eights[board] = make([][4]float64, size, size+line), make([][8]int32, size, size+line)
	}
	if cores < size {
		s.parked = make([]atomic.Int32, size)
	}
	for core := range cores {
		home := len(s.members)
		for rank := core; rank < size; rank += cores { // Neighbours have like work, so they go to different cores.
			s.members = append(s.members, Team{rank: rank, size: size, seat: seat, shared: s, place: len(s.members), turn: make(chan *shift, 1)})
		}
		shifts = append(shifts, s.newShift(home, serve))
	}
	return shifts
}

// newShift returns a function that starts the members from home on. It is the first of them itself.
func (s *shared) newShift(home int, serve func(*Team)) func() {
	first, own := &s.members[home], &shift{home: home, done: make(chan struct{}, 1)}
	if s.parked == nil {
		return func() { serve(first) }
	}
	var work []func()
	for place := home; place < len(s.members); place++ {
		t := &s.members[place]
		work = append(work, func() {
			t.shift, t.lap = <-t.turn, 0
			defer t.leave()
			serve(t)
		})
	}
	return func() {
		for i := 1; i < len(work); i++ {
			s.parked[home+i].Store(1)
			go work[i]()
		}
		first.turn <- own
		work[0]()
		<-own.done
	}
}

// claim returns a member that waits for a core on t's side of the barrier, or nil.
func (t *Team) claim() *Team {
	s := t.shared
	for i := range s.parked {
		place := (t.shift.home + i) % len(s.parked)
		if state := s.parked[place].Load(); (state == 1+t.lap || state != 0 && s.abandoned.Load()) && s.parked[place].CompareAndSwap(state, 0) {
			return &s.members[place]
		}
	}
	return nil
}

func (t *Team) leave() {
	if next := t.claim(); next != nil {
		next.turn <- t.shift
	} else {
		t.shift.done <- struct{}{}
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

// wait is a barrier. A member that has nobody to hand its core to waits for the other shifts.
func (t *Team) wait() {
	s := t.shared
	next := t.claim()
	if t.lap ^= 1; next == nil {
		s.meet()
	} else {
		s.parked[t.place].Store(1 + t.lap)
		next.turn <- t.shift
		t.shift = <-t.turn
	}
	if s.abandoned.Load() {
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
