package device

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/motes/motes/internal/cuda"
)

// capturing keeps calls that may wait for the whole GPU, which take it for reading,
// apart from the capture of a graph, which they would spoil. Devices share contexts, and so this.
var capturing sync.RWMutex

// gpu is an open GPU.
type gpu struct {
	cuda.Card
	driver  cuda.Driver
	ordinal int
	context cuda.Handle
	staging staging

	loading sync.Mutex // Held while a kernel is compiled.
	mu      sync.RWMutex
	kernels map[uintptr]*kernel // By the address of their Go code.
	builds  []*kernel

	building sync.RWMutex // Held for reading while a build is loaded.
	closed   bool
}

// Count returns the number of GPUs, which is 0 without a driver.
func Count() int {
	driver, err := cuda.Open()
	if err != nil {
		return 0
	}
	n, _ := driver.Devices()
	return n
}

// explain gives a driver's error its kind and remedy. Those without a kind of their own get otherwise.
func explain(err, otherwise error) error {
	kind, remedy := otherwise, "check the card with nvidia-smi"
	if failure, ok := errors.AsType[*cuda.Error](err); ok {
		switch failure.Code {
		case cuda.OutOfMemory:
			kind, remedy = ErrOutOfMemory, "close other work on the card"
		case cuda.StubLibrary, cuda.DriverTooOld, cuda.PTXTooNew, cuda.DriverMismatch:
			kind = ErrNoDriver
		case cuda.NoDevice:
			kind, remedy = ErrUnavailable, "check nvidia-smi and CUDA_VISIBLE_DEVICES"
		}
	}
	if errors.Is(kind, ErrNoDriver) {
		remedy = "install driver 525 or newer"
	}
	if err == nil || kind == nil {
		return err
	}
	return fmt.Errorf(`%w: %w; %s, or use "cpu"`, kind, err, remedy)
}

func openGPU(ordinal int) (*gpu, error) {
	driver, err := cuda.Open()
	if _, loaded := errors.AsType[*cuda.Error](err); loaded {
		return nil, explain(err, ErrUnavailable)
	} else if err != nil {
		return nil, explain(err, ErrNoDriver)
	}
	count, err := driver.Devices()
	if err != nil || count == 0 {
		return nil, explain(cmp.Or(err, errors.New("the driver sees no GPU")), ErrUnavailable)
	}
	if ordinal >= count {
		return nil, fmt.Errorf(`%w: the last GPU here is "cuda:%d"`, ErrUnknownDevice, count-1)
	}
	g := &gpu{driver: driver, ordinal: ordinal, kernels: map[uintptr]*kernel{}}
	if g.Card, err = driver.Describe(ordinal); err != nil {
		return nil, explain(err, ErrUnavailable)
	}
	if g.Major < 7 {
		return nil, fmt.Errorf(`%w: %s has compute capability %d.%d, and 7.0 is needed; use a newer card, or "cpu"`,
			ErrUnavailable, g.Name, g.Major, g.Minor)
	}
	if g.context, err = driver.Retain(ordinal); err != nil {
		return nil, explain(err, ErrUnavailable)
	}
	return g, nil
}

// do calls f with the GPU's context current. Goroutines move between threads and contexts do not.
func (g *gpu) do(f func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := g.driver.SetCurrent(g.context); err != nil {
		return err
	}
	return f()
}

// acquire is do for calls that make something.
func (g *gpu) acquire(f func() error) error {
	capturing.RLock()
	defer capturing.RUnlock()
	return explain(g.do(f), nil)
}

// release is do for calls that free something. They are all made, come what may,
// each reporting to note, and the first failure is returned.
func (g *gpu) release(f func(note func(error))) error {
	capturing.RLock()
	defer capturing.RUnlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	first := g.driver.SetCurrent(g.context)
	f(func(err error) { first = cmp.Or(first, err) })
	return first
}

func (g *gpu) memory() (free, total int64) {
	_ = g.do(func() (err error) {
		free, total, err = g.driver.Memory()
		return err
	})
	return free, total
}

func (g *gpu) close() error {
	g.building.Lock()
	defer g.building.Unlock()
	g.closed = true
	return g.release(func(note func(error)) {
		for _, l := range g.staging.lanes {
			note(g.driver.DestroyStream(l.stream))
			note(g.driver.FreePinned(l.buffer))
		}
		for _, k := range slices.AppendSeq(g.builds, maps.Values(g.kernels)) {
			note(g.driver.UnloadModule(k.module))
		}
		note(g.driver.Release(g.ordinal))
	})
}
