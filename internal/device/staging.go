package device

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/motes/motes/internal/cuda"
)

const (
	chunkBytes  = 2 << 20
	stagedBytes = 4 * chunkBytes // Smaller transfers are left to the driver.
	mostLanes   = 12
)

// staging speeds up large transfers. The GPU reaches only pinned memory at full speed,
// and one core cannot fill that as fast as the bus drains it, so several take turns.
type staging struct {
	mu    sync.Mutex
	lanes []lane
}

// lane is one goroutine's pinned buffer and stream.
type lane struct {
	buffer unsafe.Pointer
	stream cuda.Handle
}

// transfer copies up to the GPU or down from it, after all queued work.
func (s *stream) transfer(dst, src allocation, up bool) error {
	if 0 < dst.bytes && dst.bytes < stagedBytes {
		if err := s.copy(dst, src); err != nil {
			return err
		}
	}
	if err := s.sync(); err != nil || dst.bytes < stagedBytes {
		return err
	}
	return s.gpu.stage(dst, src, up)
}

func (g *gpu) stage(dst, src allocation, up bool) error {
	g.staging.mu.Lock()
	defer g.staging.mu.Unlock()
	chunks := divideUp(dst.bytes, chunkBytes)
	failures := make([]error, min(chunks, runtime.GOMAXPROCS(0), mostLanes))
	for len(g.staging.lanes) < len(failures) {
		if err := g.acquire(g.addLane); err != nil {
			return err
		}
	}
	var next atomic.Int64
	var running sync.WaitGroup
	for i, l := range g.staging.lanes[:len(failures)] {
		running.Go(func() {
			failures[i] = g.do(func() (err error) {
				for err == nil {
					first := int(next.Add(1)-1) * chunkBytes
					if first >= dst.bytes {
						break
					}
					err = g.carry(l, unsafe.Add(dst.start, first), unsafe.Add(src.start, first), min(chunkBytes, dst.bytes-first), up)
				}
				return err
			})
		})
	}
	running.Wait()
	return cmp.Or(failures...)
}

func (g *gpu) addLane() error {
	buffer, err := g.driver.AllocPinned(chunkBytes)
	if err != nil {
		return err
	}
	stream, err := g.driver.NewStream()
	if err != nil {
		return cmp.Or(err, g.driver.FreePinned(buffer))
	}
	g.staging.lanes = append(g.staging.lanes, lane{buffer, stream})
	return nil
}

// carry takes one chunk through a lane.
func (g *gpu) carry(l lane, dst, src unsafe.Pointer, bytes int, up bool) error {
	buffer := unsafe.Slice((*byte)(l.buffer), bytes)
	if up {
		copy(buffer, unsafe.Slice((*byte)(src), bytes))
		return cmp.Or(g.driver.Copy(l.stream, dst, l.buffer, bytes), g.driver.Sync(l.stream))
	}
	err := cmp.Or(g.driver.Copy(l.stream, l.buffer, src, bytes), g.driver.Sync(l.stream))
	copy(unsafe.Slice((*byte)(dst), bytes), buffer)
	return err
}
