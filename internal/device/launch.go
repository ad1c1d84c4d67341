package device

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"github.com/motes/motes/kernels/team"
)

// Launch queues a kernel: one team for each of jobs, sized for loops over about
// that many items. The arguments are copied. A failure is the queue's.
//
// A team's shape, and so the order of its sums, depends only on the kernel,
// items and the model of device.
func Launch[A any](q *Queue, kernel func(*team.Team, *A), args *A, jobs, items int) {
	LaunchBlocks(q, kernel, args, jobs, items, 0)
}

// LaunchBlocks is [Launch] with the threads of a GPU block given. They are rounded up
// to whole warps and capped at the kernel's limit; 0 chooses them from items. The CPU ignores them.
func LaunchBlocks[A any](q *Queue, kernel func(*team.Team, *A), args *A, jobs, items, threads int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if jobs < 0 || items < 0 || threads < 0 {
		_ = q.fail(fmt.Errorf("launch of %d jobs of %d items on %d threads; none may be negative", jobs, items, threads))
	}
	if q.err != nil || jobs == 0 {
		return
	}
	address := reflect.ValueOf(kernel).Pointer()
	l, reused := q.launches[address].(*launch[A])
	if !reused || q.recording != nil {
		l = new(launch[A])
	}
	l.queue, l.kernel, l.args, l.request = q, kernel, *args, request{address, jobs, items, threads, q.build}
	if q.recording == nil {
		q.launches[address] = l
		_ = q.fail(l.run())
		return
	}
	if q.stream != nil { // Load the code now, since nothing is loaded during a capture.
		_, err := q.stream.gpu.plan(l.request)
		_ = q.fail(err)
	}
	q.recording.calls = append(q.recording.calls, l.run)
}

// Seats returns the bound on [team.Team.Seat] in such a [Launch], by which to size per-team scratch memory.
func Seats[A any](q *Queue, kernel func(*team.Team, *A), jobs, items int) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.err != nil || jobs < 1:
		return 1
	case q.stream == nil:
		_, seats := q.crew.shape(jobs, items)
		return seats
	}
	p, err := q.stream.gpu.plan(request{reflect.ValueOf(kernel).Pointer(), jobs, items, 0, q.build})
	_ = q.fail(err)
	return max(1, p.seats)
}

// request is a launch without its arguments.
type request struct {
	address              uintptr // Of the kernel's Go code.
	jobs, items, threads int
	build                Build
}

func (r request) kernelName() string { return runtime.FuncForPC(r.address).Name() }

// entry returns the kernel's name in PTX.
func (r request) entry() string { return strings.ReplaceAll(path.Base(r.kernelName()), ".", "_") }

type launch[A any] struct {
	request
	queue  *Queue
	kernel func(*team.Team, *A)
	args   A
}

func (l *launch[A]) run() error {
	if s := l.queue.stream; s != nil {
		return s.launch(l.request, unsafe.Pointer(&l.args), int(unsafe.Sizeof(l.args)))
	}
	return l.queue.crew.run(l, l.request)
}

func (l *launch[A]) do(t *team.Team) { l.kernel(t, &l.args) }
