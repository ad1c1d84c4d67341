package device

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"
)

// allocation is a stretch of memory, on the host or on a GPU.
type allocation struct {
	start unsafe.Pointer
	bytes int
}

func extent[T any](s []T) allocation {
	var item T
	return allocation{unsafe.Pointer(unsafe.SliceData(s)), len(s) * int(unsafe.Sizeof(item))}
}

func (a allocation) holds(b allocation) bool {
	return uintptr(a.start) <= uintptr(b.start) && uintptr(b.start)+uintptr(b.bytes) <= uintptr(a.start)+uintptr(a.bytes)
}

// hostBytes counts what all CPU queues hold. The system counts a page only once it is written.
var hostBytes atomic.Int64

// Allocated returns the bytes that the queue holds from [Alloc].
func (q *Queue) Allocated() int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.allocated()
}

func (q *Queue) allocated() (bytes int64) {
	for _, a := range q.allocations {
		bytes += int64(a.bytes)
	}
	return bytes
}

// Alloc returns n zeroed items of device memory. Asking for too much
// gives [ErrOutOfMemory] and leaves the queue usable.
func Alloc[T any](q *Queue, n int) ([]T, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var item T
	size := int(unsafe.Sizeof(item))
	switch err := q.ready(); {
	case err != nil || n == 0:
		return nil, err
	case n < 0 || size == 0:
		return nil, fmt.Errorf("device: cannot allocate %d items of %d bytes", n, size)
	case n > math.MaxInt/2/size || q.stream == nil && !fitsHost(int64(n*size)):
		return nil, q.errMemory(float64(n) * float64(size))
	}
	var s []T
	if q.stream == nil {
		s = make([]T, n)
		preferHugePages(extent(s))
		hostBytes.Add(int64(n * size))
	} else {
		start, err := q.stream.alloc(n * size)
		if errors.Is(err, ErrOutOfMemory) {
			return nil, q.errMemory(float64(n * size))
		} else if err != nil {
			return nil, q.fail(err)
		}
		s = unsafe.Slice((*T)(start), n)
	}
	q.allocations = append(q.allocations, extent(s))
	return s, nil
}

func fitsHost(bytes int64) bool {
	if bytes < 16<<20 { // Not worth asking the system.
		return true
	}
	free, _ := hostMemory()
	return bytes <= free
}

func (q *Queue) errMemory(bytes float64) error {
	free, total := hostMemory()
	if q.stream != nil {
		free, total = q.device.gpu.memory()
	}
	return fmt.Errorf("%s: %w: %.3g GB more is needed and %.3g of %.3g GB is free; use a smaller problem or close other simulations",
		q.device.name, ErrOutOfMemory, bytes/1e9, float64(free)/1e9, float64(total)/1e9)
}

// Free releases a slice from [Alloc], once queued work is done. A failure is the queue's.
func Free[T any](q *Queue, s []T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed || cap(s) == 0 {
		return
	}
	i := slices.Index(q.allocations, extent(s[:cap(s)]))
	if i < 0 || q.recording != nil {
		_ = q.fail(errors.New("only a live allocation of this queue can be freed, and not while recording"))
		return
	}
	a := q.allocations[i]
	q.allocations = slices.Delete(q.allocations, i, i+1)
	if q.stream == nil {
		hostBytes.Add(-int64(a.bytes))
		clear(q.launches) // Their last arguments would keep the memory alive.
	} else {
		_ = q.fail(q.stream.free(a))
	}
}

// check refuses a transfer between unequal lengths, or to or from memory that the queue does not own.
func (q *Queue) check(to, from int, onDevice ...allocation) error {
	if to != from {
		return fmt.Errorf("cannot copy %d items into %d", from, to)
	}
	for _, b := range onDevice {
		if b.bytes > 0 && !slices.ContainsFunc(q.allocations, func(a allocation) bool { return a.holds(b) }) {
			return errors.New("the data is not in this queue's memory: it is on the host, on another device, or freed")
		}
	}
	return nil
}

// Upload copies host memory src to device memory dst of the same length, after
// all queued work. It is complete on return.
func Upload[T any](q *Queue, dst, src []T) error { return transfer(q, dst, src, dst, true) }

// Download copies device memory src to host memory dst of the same length, after
// all queued work. It is complete on return.
func Download[T any](q *Queue, dst, src []T) error { return transfer(q, dst, src, src, false) }

// Fetch is [Download] into new host memory, for a T that holds no pointers.
func Fetch[T any](q *Queue, src []T) ([]T, error) {
	// Unlike make, a Builder does not clear its memory first, which on one thread takes twice as long as the download.
	var room strings.Builder
	room.Grow(8 + len(src)*int(unsafe.Sizeof(src[0])))
	room.WriteByte(0)
	dst := unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(room.String()))), len(src))
	return dst, Download(q, dst, src)
}

func transfer[T any](q *Queue, dst, src, onDevice []T, up bool) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if err := q.ready(); err != nil {
		return err
	}
	if err := q.check(len(dst), len(src), extent(onDevice)); err != nil {
		return fmt.Errorf("%s: %w", q.device.name, err)
	}
	if q.stream == nil {
		copy(dst, src)
		return nil
	}
	return q.fail(q.stream.transfer(extent(dst), extent(src), up))
}

// Copy queues a copy between two stretches of device memory of one length, which must not overlap.
func Copy[T any](q *Queue, dst, src []T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.fail(q.check(len(dst), len(src), extent(dst), extent(src))) != nil || len(dst) == 0:
	case q.recording != nil:
		q.recording.calls = append(q.recording.calls, func() error { return runCopy(q, dst, src) })
	default:
		_ = q.fail(runCopy(q, dst, src))
	}
}

func runCopy[T any](q *Queue, dst, src []T) error {
	if q.stream != nil {
		return q.stream.copy(extent(dst), extent(src))
	}
	copy(dst, src)
	return nil
}

// Zero queues the zeroing of device memory.
func Zero[T any](q *Queue, s []T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.fail(q.check(0, 0, extent(s))) != nil || len(s) == 0:
	case q.recording != nil:
		q.recording.calls = append(q.recording.calls, func() error { return runZero(q, s) })
	default:
		_ = q.fail(runZero(q, s))
	}
}

func runZero[T any](q *Queue, s []T) error {
	if q.stream != nil {
		return q.stream.zero(extent(s))
	}
	clear(s)
	return nil
}
