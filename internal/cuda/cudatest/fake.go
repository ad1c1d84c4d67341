// Package cudatest is a CUDA driver for machines without a GPU. It keeps count of what
// it hands out, fails on request, and can run the generated CUDA on an emulated GPU.
package cudatest

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"unsafe"

	"github.com/motes/motes/internal/cuda"
)

// ErrInjected is the failure asked for with [Fake.FailAt].
var ErrInjected = &cuda.Error{Call: "fake", Code: 999, Text: "injected failure"}

// Fake is a driver with one small GPU, whose memory is the host's. Install it with [cuda.Replace].
type Fake struct {
	// Emulate makes launches run their kernels, which needs g++. Otherwise they do nothing.
	Emulate bool

	mu       sync.Mutex
	calls    []string
	failAt   int
	live     map[uintptr]*resource
	contexts []uintptr
	used     int
	misuse   []string
}

// Capacity is the fake GPU's memory in bytes.
const Capacity = 1 << 30

type resource struct {
	kind      string
	memory    []uint64
	capturing bool
	work      []func()           // Of a graph, or of a stream in capture.
	run       func(*cuda.Launch) // Of a module.
	ptx       []byte
}

// FailAt makes the nth call fail, counting from 1 at the first of all.
// A failed call that frees something frees it still.
func (f *Fake) FailAt(n int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.failAt = n
}

// Calls returns the names of the calls so far.
func (f *Fake) Calls() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.calls)
}

// Leaks lists what has not been freed, and every use of something that had been.
func (f *Fake) Leaks() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	leaks := slices.Clone(f.misuse)
	for r := range maps.Values(f.live) {
		leaks = append(leaks, r.kind)
	}
	return leaks
}

// call logs a call, and does its work unless it is the one to fail.
func (f *Fake) call(name string, work func()) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.calls = append(f.calls, name); len(f.calls) == f.failAt {
		return ErrInjected
	}
	work()
	return nil
}

func (f *Fake) add(r *resource) cuda.Handle {
	handle := uintptr(unsafe.Pointer(r))
	if r.memory != nil {
		handle = uintptr(unsafe.Pointer(&r.memory[0]))
	}
	if f.live == nil {
		f.live = map[uintptr]*resource{}
	}
	f.live[handle], f.used = r, f.used+8*len(r.memory)
	return handle
}

func (f *Fake) find(kind string, handle cuda.Handle) *resource {
	if r := f.live[handle]; r != nil && r.kind == kind {
		return r
	}
	f.misuse = append(f.misuse, fmt.Sprintf("use of a dead %s in call %d", kind, len(f.calls)))
	return &resource{}
}

func (f *Fake) destroy(name, kind string, handle cuda.Handle) error {
	err := f.call(name, func() {})
	f.mu.Lock()
	defer f.mu.Unlock()
	f.used -= 8 * len(f.find(kind, handle).memory)
	delete(f.live, handle)
	return err
}

func (f *Fake) alloc(name, kind string, bytes int) (p unsafe.Pointer, err error) {
	err = f.call(name, func() {
		if f.used+bytes <= Capacity {
			memory := slices.Repeat([]uint64{0xABABABABABABABAB}, (bytes+7)/8)
			f.add(&resource{kind: kind, memory: memory})
			p = unsafe.Pointer(&memory[0])
		}
	})
	if p == nil && err == nil {
		err = &cuda.Error{Call: name, Code: cuda.OutOfMemory, Text: "out of memory"}
	}
	return p, err
}

// enqueue does a stream's work at once, or keeps it if the stream is in capture.
func (f *Fake) enqueue(stream cuda.Handle, work func()) {
	if s := f.find("stream", stream); s.capturing {
		s.work = append(s.work, work)
	} else {
		work()
	}
}

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// Devices implements [cuda.Driver].
func (f *Fake) Devices() (n int, err error) {
	err = f.call("Devices", func() { n = 1 })
	return n, err
}

// Describe implements [cuda.Driver].
func (f *Fake) Describe(int) (cuda.Card, error) {
	return cuda.Card{Name: "Fake GPU", Major: 7, Multiprocessors: 4, BlocksPerMultiprocessor: 2}, f.call("Describe", func() {})
}

// Retain implements [cuda.Driver].
func (f *Fake) Retain(int) (cuda.Handle, error) {
	return 1, f.call("Retain", func() { f.contexts = append(f.contexts, f.add(&resource{kind: "context"})) })
}

// Release implements [cuda.Driver].
func (f *Fake) Release(int) error {
	var context cuda.Handle
	f.mu.Lock()
	if len(f.contexts) > 0 {
		context, f.contexts = f.contexts[0], f.contexts[1:]
	}
	f.mu.Unlock()
	return f.destroy("Release", "context", context)
}

// SetCurrent implements [cuda.Driver].
func (f *Fake) SetCurrent(cuda.Handle) error { return f.call("SetCurrent", func() {}) }

// Memory implements [cuda.Driver].
func (f *Fake) Memory() (free, total int64, err error) {
	err = f.call("Memory", func() { free, total = int64(Capacity-f.used), Capacity })
	return free, total, err
}

// Alloc implements [cuda.Driver].
func (f *Fake) Alloc(bytes int) (unsafe.Pointer, error) { return f.alloc("Alloc", "memory", bytes) }

// Free implements [cuda.Driver].
func (f *Fake) Free(p unsafe.Pointer) error { return f.destroy("Free", "memory", uintptr(p)) }

// AllocPinned implements [cuda.Driver].
func (f *Fake) AllocPinned(bytes int) (unsafe.Pointer, error) {
	return f.alloc("AllocPinned", "pinned memory", bytes)
}

// FreePinned implements [cuda.Driver].
func (f *Fake) FreePinned(p unsafe.Pointer) error {
	return f.destroy("FreePinned", "pinned memory", uintptr(p))
}

// NewStream implements [cuda.Driver].
func (f *Fake) NewStream() (stream cuda.Handle, err error) {
	err = f.call("NewStream", func() { stream = f.add(&resource{kind: "stream"}) })
	return stream, err
}

// DestroyStream implements [cuda.Driver].
func (f *Fake) DestroyStream(stream cuda.Handle) error {
	return f.destroy("DestroyStream", "stream", stream)
}

// Sync implements [cuda.Driver].
func (f *Fake) Sync(stream cuda.Handle) error {
	return f.call("Sync", func() { f.find("stream", stream) })
}

// Copy implements [cuda.Driver].
func (f *Fake) Copy(stream cuda.Handle, dst, src unsafe.Pointer, bytes int) error {
	return f.call("Copy", func() { f.enqueue(stream, func() { copy(bytesAt(dst, bytes), bytesAt(src, bytes)) }) })
}

// Zero implements [cuda.Driver].
func (f *Fake) Zero(stream cuda.Handle, p unsafe.Pointer, bytes int) error {
	return f.call("Zero", func() { f.enqueue(stream, func() { clear(bytesAt(p, bytes)) }) })
}

// Launch implements [cuda.Driver].
func (f *Fake) Launch(stream cuda.Handle, l *cuda.Launch) error {
	launch := *l
	for i, param := range l.Params {
		launch.Params[i] = slices.Clone(param)
	}
	return f.call("Launch", func() {
		if run := f.find("module", l.Function).run; run != nil {
			f.enqueue(stream, func() { run(&launch) })
		}
	})
}

// LoadModule implements [cuda.Driver].
func (f *Fake) LoadModule(ptx []byte) (module cuda.Handle, err error) {
	err = f.call("LoadModule", func() { module = f.add(&resource{kind: "module", ptx: ptx}) })
	return module, err
}

// UnloadModule implements [cuda.Driver].
func (f *Fake) UnloadModule(module cuda.Handle) error {
	return f.destroy("UnloadModule", "module", module)
}

// Function implements [cuda.Driver].
func (f *Fake) Function(module cuda.Handle, name string) (_ cuda.Handle, err error) {
	if failure := f.call("Function", func() {
		if m := f.find("module", module); f.Emulate {
			m.run, err = emulate(name, m.ptx)
		}
	}); failure != nil {
		return 0, failure
	}
	return module, err
}

// Occupancy implements [cuda.Driver].
func (f *Fake) Occupancy(cuda.Handle, int, int) (int, error) {
	return 2, f.call("Occupancy", func() {})
}

// BeginCapture implements [cuda.Driver].
func (f *Fake) BeginCapture(stream cuda.Handle) error {
	return f.call("BeginCapture", func() {
		s := f.find("stream", stream)
		s.capturing, s.work = true, nil
	})
}

// EndCapture implements [cuda.Driver].
func (f *Fake) EndCapture(stream cuda.Handle) (graph cuda.Handle, err error) {
	err = f.call("EndCapture", func() {
		s := f.find("stream", stream)
		s.capturing, graph = false, f.add(&resource{kind: "graph", work: s.work})
	})
	return graph, err
}

// Instantiate implements [cuda.Driver].
func (f *Fake) Instantiate(graph cuda.Handle) (exec cuda.Handle, err error) {
	err = f.call("Instantiate", func() { exec = f.add(&resource{kind: "exec", work: f.find("graph", graph).work}) })
	return exec, err
}

// DestroyGraph implements [cuda.Driver].
func (f *Fake) DestroyGraph(graph cuda.Handle) error {
	return f.destroy("DestroyGraph", "graph", graph)
}

// LaunchExec implements [cuda.Driver].
func (f *Fake) LaunchExec(stream, exec cuda.Handle) error {
	return f.call("LaunchExec", func() {
		for _, work := range f.find("exec", exec).work {
			f.enqueue(stream, work)
		}
	})
}

// DestroyExec implements [cuda.Driver].
func (f *Fake) DestroyExec(exec cuda.Handle) error { return f.destroy("DestroyExec", "exec", exec) }
