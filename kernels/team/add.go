package team

import (
	"sync/atomic"
	"unsafe"
)

// Add adds n to a total that other members may be adding to. It is no barrier.
func (t *Team) Add(total *int, n int) {
	if t.size == 1 {
		*total += n
		return
	}
	atomic.AddInt64((*int64)(unsafe.Pointer(total)), int64(n))
}
