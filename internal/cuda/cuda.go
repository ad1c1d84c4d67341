// Package cuda is the part of NVIDIA's driver API that Motes uses, loaded at run time without cgo.
package cuda

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Handle is a context, stream, module, function or graph.
type Handle = uintptr

// Driver is the driver's table of functions. All after SetCurrent
// need a context to be current on the calling thread.
type Driver interface {
	Devices() (int, error)
	Describe(device int) (Card, error)
	Retain(device int) (context Handle, err error) // The device's primary context.
	Release(device int) error
	SetCurrent(context Handle) error

	Memory() (free, total int64, err error)
	Alloc(bytes int) (unsafe.Pointer, error)
	Free(p unsafe.Pointer) error
	AllocPinned(bytes int) (unsafe.Pointer, error)
	FreePinned(p unsafe.Pointer) error

	NewStream() (Handle, error)
	DestroyStream(stream Handle) error
	Sync(stream Handle) error
	Copy(stream Handle, dst, src unsafe.Pointer, bytes int) error // Either side may be on the host.
	Zero(stream Handle, p unsafe.Pointer, bytes int) error
	Launch(stream Handle, l *Launch) error

	LoadModule(ptx []byte) (Handle, error)
	UnloadModule(module Handle) error
	Function(module Handle, name string) (Handle, error)
	Occupancy(function Handle, threads, sharedBytes int) (blocksPerMultiprocessor int, err error)

	BeginCapture(stream Handle) error
	EndCapture(stream Handle) (graph Handle, err error)
	Instantiate(graph Handle) (exec Handle, err error)
	DestroyGraph(graph Handle) error
	LaunchExec(stream, exec Handle) error
	DestroyExec(exec Handle) error
}

// Card describes a GPU.
type Card struct {
	Name                    string
	Major, Minor            int // Compute capability.
	Multiprocessors         int
	BlocksPerMultiprocessor int // At most.
}

// Launch is one call of a kernel.
type Launch struct {
	Function    Handle
	Grid        [3]int
	Block       [2]int
	SharedBytes int
	Cooperative bool // All blocks run at the same time.
	Params      [2][]byte
}

// Error is a failed call.
type Error struct {
	Call string
	Code int
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s (CUDA error %d)", e.Call, e.Text, e.Code) }

// The codes of an [Error] that callers tell apart.
const (
	OutOfMemory    = 2
	StubLibrary    = 34
	DriverTooOld   = 35
	NoDevice       = 100
	PTXTooNew      = 222
	DriverMismatch = 803
)

var (
	system      = sync.OnceValues(load)
	replacement atomic.Pointer[Driver]
)

// Open returns the driver, loading it on the first call.
func Open() (Driver, error) {
	if d := replacement.Load(); d != nil {
		return *d, nil
	}
	return system()
}

// Replace makes [Open] return d until restore is called. It is for tests.
func Replace(d Driver) (restore func()) {
	before := replacement.Swap(&d)
	return func() { replacement.Store(before) }
}
