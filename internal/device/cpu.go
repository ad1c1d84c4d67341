package device

import (
	"fmt"
	"math/bits"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/motes/motes/kernels/team"
)

const (
	itemsPerMember = 8192 // A team gets a goroutine for this many items,
	largestTeam    = 128  // up to this many.
	itemsPerSeat   = 1024 // Less work than this does not pay for waking a core.
)

var forcedTeamSize atomic.Int64

// ForceTeamSize gives every team of the CPU queues made from now on that many
// goroutines, until restore is called. It lets tests find races in small problems.
func ForceTeamSize(size int) (restore func()) {
	before := forcedTeamSize.Swap(int64(size))
	return func() { forcedTeamSize.Store(before) }
}

// crew runs one queue's launches on goroutines, allocating nothing once it has seen their shapes.
type crew struct {
	cores, forcedSize int
	shifts            map[int][]func() // By team size; a seat's are adjacent. See team.New.
	helpers           []helper         // One for each core but the caller's.

	// The launch in progress.
	work               interface{ do(*team.Team) }
	jobs, seats, batch int
	next               atomic.Int64
	running            sync.WaitGroup
	left               atomic.Int64 // What running counts.
	eager              bool         // Each shift has a core, so none sleeps if it can help it.
	failure            atomic.Pointer[string]
}

func newCrew() *crew {
	c := &crew{cores: runtime.GOMAXPROCS(0), forcedSize: int(forcedTeamSize.Load()), shifts: map[int][]func(){}}
	c.helpers = make([]helper, c.cores-1)
	for i := range c.helpers {
		c.helpers[i].run = func() { c.help(&c.helpers[i]) }
	}
	return c
}

// helper is a goroutine that stays a moment for the next launch, since waking a core takes longer than many kernels do.
type helper struct {
	next atomic.Pointer[func()] // The shift to run; or awake; or nil if the goroutine has gone.
	run  func()
	_    [112]byte // Keeps helpers on separate cache lines.
}

var awake = new(func())

func (c *crew) help(h *helper) {
	for c.eager {
		(*h.next.Swap(awake))()
		if !team.Soon(func() bool { return h.next.Load() != awake }) && h.next.CompareAndSwap(awake, nil) {
			return
		}
	}
	(*h.next.Swap(nil))()
}

// shape returns the goroutines in a team, and the number of teams at work together.
func (c *crew) shape(jobs, items int) (size, seats int) {
	if c.forcedSize > 0 {
		return c.forcedSize, min(jobs, 2)
	}
	size = min(1<<bits.Len(uint(max(items/itemsPerMember, 1)-1)), largestTeam) // A power of two divides evenly among most machines' cores.
	return size, max(1, min(jobs, (c.cores+size-1)/size, jobs*max(items, 1)/itemsPerSeat))
}

func (c *crew) run(work interface{ do(*team.Team) }, r request) error {
	size, seats := c.shape(r.jobs, r.items)
	each := min(size, max(c.cores, c.forcedSize)) // Members that took turns would hide their races.
	shifts, count := c.shifts[size], each*seats
	for len(shifts) < count {
		for _, shift := range team.New(size, len(shifts)/each, each, func(t *team.Team) { c.serve(t, size) }) {
			shifts = append(shifts, func() {
				defer c.running.Done()
				defer c.left.Add(-1)
				shift()
			})
		}
		c.shifts[size] = shifts
	}
	c.work, c.jobs, c.seats, c.batch = work, r.jobs, seats, max(1, r.jobs/(16*seats))
	c.next.Store(0)
	c.running.Add(count)
	c.left.Store(int64(count))
	c.eager = count <= c.cores
	started := false
	for i := 1; i < count; i++ {
		if i >= c.cores {
			go shifts[i]()
		} else if h := &c.helpers[i-1]; h.next.Swap(&shifts[i]) == nil {
			go h.run()
		} else {
			continue
		}
		started = true
	}
	if started {
		go func() {}() // The scheduler holds the newest goroutine back for this thread, some 50 µs.
	}
	if shifts[0](); c.eager && count > 1 {
		team.Soon(func() bool { return c.left.Load() == 0 })
	}
	c.running.Wait()
	c.work = nil
	if failure := c.failure.Load(); failure != nil {
		return fmt.Errorf("kernel %s failed: %s", r.kernelName(), *failure)
	}
	return nil
}

// serve does one member's part of the launch. Teams of one take jobs as they
// come free; the members of larger teams agree on their jobs by taking turns.
func (c *crew) serve(t *team.Team, size int) {
	defer c.catch(t)
	if size > 1 {
		for job := t.Seat(); job < c.jobs; job += c.seats {
			if job >= c.seats {
				t.Barrier() // The last job is done with the seat's scratch memory.
			}
			team.Assign(t, job)
			c.work.do(t)
		}
		return
	}
	for end := 0; end < c.jobs; {
		end = int(c.next.Add(int64(c.batch)))
		for job := end - c.batch; job < min(end, c.jobs); job++ {
			team.Assign(t, job)
			c.work.do(t)
		}
	}
}

// catch turns a kernel's panic into the launch's failure.
func (c *crew) catch(t *team.Team) {
	if cause := recover(); cause != nil {
		failure := fmt.Sprintf("job %d: %v\n%s", t.Job(), cause, debug.Stack())
		c.failure.CompareAndSwap(nil, &failure)
		team.Abandon(t)
	}
}
