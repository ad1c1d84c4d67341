package device

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
)

// Queue owns device memory and runs work in the order given. It is for one
// goroutine at a time, on any thread; Close may come from any other.
//
// The first failure of queued work is sticky: later work is dropped, and
// Sync and every transfer return that failure.
type Queue struct {
	device *Device
	crew   *crew   // On the CPU.
	stream *stream // On a GPU.

	mu          sync.Mutex
	err         error
	closed      bool
	allocations []allocation
	launches    map[uintptr]any // A reusable *launch[A] by kernel address.
	graphs      []*Graph
	recording   *Graph
	build       Build // See [Queue.Use].
}

// Device returns the device that the queue runs on.
func (q *Queue) Device() *Device { return q.device }

// Sync waits for all queued work and returns the queue's first failure.
func (q *Queue) Sync() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if err := q.ready(); err != nil || q.stream == nil {
		return err
	}
	return q.fail(q.stream.sync())
}

// Close waits for queued work and frees all that the queue owns, carrying on past
// failures. It returns the first failure to free; further calls do nothing.
func (q *Queue) Close() error {
	err := q.release()
	q.device.forget(q)
	return err
}

func (q *Queue) release() (err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return nil
	}
	if q.stream != nil {
		err = q.stream.close(q.graphs, q.allocations)
	} else {
		hostBytes.Add(-q.allocated())
	}
	q.closed, q.err = true, q.device.errClosed()
	q.allocations, q.launches, q.graphs = nil, nil, nil
	return err
}

// fail keeps err if it is the first failure, and returns the first failure.
func (q *Queue) fail(err error) error {
	if q.err == nil && err != nil {
		q.err = fmt.Errorf("%s: %w", q.device.name, err)
	}
	return q.err
}

// ready reports why the queue cannot take a call that waits for the device.
func (q *Queue) ready() error {
	if q.recording != nil {
		return cmp.Or(q.err, errors.New("device: only Launch, Copy and Zero can be recorded"))
	}
	return q.err
}

// Graph is recorded work that can be replayed cheaply: a CUDA graph on a GPU.
type Graph struct {
	queue  *Queue
	calls  []func() error
	exec   uintptr // The CUDA graph, if there is one.
	closed bool
}

// Record notes the launches, copies and zeroings that f gives to the queue, with
// their arguments as they are now, and runs none of them. Their memory must outlive the graph.
func (q *Queue) Record(f func()) (*Graph, error) {
	g := &Graph{queue: q}
	q.mu.Lock()
	err := q.ready()
	if err == nil {
		q.recording = g
	}
	q.mu.Unlock()
	if err != nil {
		return nil, err
	}
	f()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.recording = nil
	if q.err == nil && q.stream != nil {
		g.exec, err = q.stream.capture(g.calls)
	}
	if err = q.fail(err); err != nil {
		return nil, err
	}
	q.graphs = append(q.graphs, g)
	return g, nil
}

// Launch queues the recorded work.
func (g *Graph) Launch() {
	q := g.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.err != nil:
	case g.closed:
		_ = q.fail(errors.New("launch of a closed graph"))
	case q.recording != nil:
		q.recording.calls = append(q.recording.calls, g.calls...)
	case q.stream != nil:
		_ = q.fail(q.stream.replay(g.exec))
	default:
		_ = q.fail(runAll(g.calls))
	}
}

// Close frees the graph; launches already queued still run. Further calls do nothing.
// A failure is the queue's.
func (g *Graph) Close() {
	q := g.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if g.closed || q.closed {
		return
	}
	g.closed, g.calls, q.graphs = true, nil, without(q.graphs, g)
	if q.stream != nil {
		_ = q.fail(q.stream.discard(g.exec))
	}
}

func runAll(calls []func() error) error {
	for _, call := range calls {
		if err := call(); err != nil {
			return err
		}
	}
	return nil
}
