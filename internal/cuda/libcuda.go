package cuda

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// oldestDriver is CUDA 12.0, which came with driver 525.
const oldestDriver = 12000

// libcuda is the real driver: the address of each function, by name.
type libcuda map[string]uintptr

var symbols = []string{
	"cuInit", "cuDriverGetVersion", "cuGetErrorString", "cuDeviceGetCount", "cuDeviceGetName", "cuDeviceGetAttribute",
	"cuDevicePrimaryCtxRetain", "cuDevicePrimaryCtxRelease_v2", "cuCtxSetCurrent",
	"cuMemGetInfo_v2", "cuMemAlloc_v2", "cuMemFree_v2", "cuMemAllocHost_v2", "cuMemFreeHost",
	"cuStreamCreate", "cuStreamDestroy_v2", "cuStreamSynchronize", "cuMemcpyAsync", "cuMemsetD8Async",
	"cuLaunchKernel", "cuLaunchCooperativeKernel",
	"cuModuleLoadData", "cuModuleUnload", "cuModuleGetFunction", "cuOccupancyMaxActiveBlocksPerMultiprocessor",
	"cuStreamBeginCapture_v2", "cuStreamEndCapture", "cuGraphInstantiateWithFlags", "cuGraphDestroy", "cuGraphLaunch", "cuGraphExecDestroy",
}

func load() (Driver, error) {
	runtime.LockOSThread() // The reason for a failure is kept by thread.
	defer runtime.UnlockOSThread()
	library, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	d := libcuda{}
	for _, name := range symbols {
		if d[name], err = purego.Dlsym(library, name); err != nil {
			return nil, err
		}
	}
	if version, err := get[int32](d, "cuDriverGetVersion"); err != nil || version < oldestDriver {
		return nil, cmp.Or(err, fmt.Errorf("the driver is for CUDA %d.%d", version/1000, version%1000/10))
	}
	if err := d.call("cuInit", 0); err != nil {
		return nil, err
	}
	return d, nil
}

// frame is heap memory for a call's arguments, reused so that calls do not allocate.
type frame struct {
	args   [11]uintptr
	params [2]unsafe.Pointer
}

var frames = sync.Pool{New: func() any { return new(frame) }}

// call calls a function. Any Go memory that args point to must be on the heap, and kept alive.
func (d libcuda) call(name string, args ...uintptr) error {
	f := frames.Get().(*frame)
	defer frames.Put(f)
	result, _, _ := purego.SyscallN(d[name], f.args[:copy(f.args[:], args)]...)
	if int32(result) == 0 {
		return nil
	}
	var text *byte
	_, _, _ = purego.SyscallN(d["cuGetErrorString"], result, uintptr(unsafe.Pointer(&text)))
	return &Error{name, int(int32(result)), unix.BytePtrToString(text)}
}

// pin moves p's target to the heap, holds it there until pins are released, and returns its address.
func pin[T any](pins *runtime.Pinner, p *T) uintptr {
	pins.Pin(p)
	return uintptr(unsafe.Pointer(p))
}

// get calls a function whose first parameter points to its result.
func get[T any](d libcuda, name string, args ...uintptr) (result T, err error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	err = d.call(name, append([]uintptr{pin(&pins, &result)}, args...)...)
	return result, err
}

func cString(pins *runtime.Pinner, text string) uintptr {
	return pin(pins, &append([]byte(text), 0)[0])
}

func (d libcuda) Devices() (int, error) {
	n, err := get[int32](d, "cuDeviceGetCount")
	return int(n), err
}

func (d libcuda) Describe(device int) (Card, error) {
	name, err := get[[256]byte](d, "cuDeviceGetName", 256, uintptr(device))
	attribute := func(number uintptr) int { // A CUdevice_attribute.
		value, failure := get[int32](d, "cuDeviceGetAttribute", number, uintptr(device))
		err = cmp.Or(err, failure)
		return int(value)
	}
	card := Card{
		Name: unix.ByteSliceToString(name[:]), Major: attribute(75), Minor: attribute(76),
		Multiprocessors: attribute(16), BlocksPerMultiprocessor: attribute(106),
	}
	return card, err
}

func (d libcuda) Retain(device int) (Handle, error) {
	return get[Handle](d, "cuDevicePrimaryCtxRetain", uintptr(device))
}

func (d libcuda) Release(device int) error {
	return d.call("cuDevicePrimaryCtxRelease_v2", uintptr(device))
}

func (d libcuda) SetCurrent(context Handle) error { return d.call("cuCtxSetCurrent", context) }

func (d libcuda) Memory() (free, total int64, err error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	free, err = get[int64](d, "cuMemGetInfo_v2", pin(&pins, &total))
	return free, total, err
}

func (d libcuda) Alloc(bytes int) (unsafe.Pointer, error) {
	return get[unsafe.Pointer](d, "cuMemAlloc_v2", uintptr(bytes))
}

func (d libcuda) AllocPinned(bytes int) (unsafe.Pointer, error) {
	return get[unsafe.Pointer](d, "cuMemAllocHost_v2", uintptr(bytes))
}

func (d libcuda) Free(p unsafe.Pointer) error       { return d.call("cuMemFree_v2", uintptr(p)) }
func (d libcuda) FreePinned(p unsafe.Pointer) error { return d.call("cuMemFreeHost", uintptr(p)) }

func (d libcuda) NewStream() (Handle, error) {
	const nonBlocking = 1 // Independent of the default stream.
	return get[Handle](d, "cuStreamCreate", nonBlocking)
}

func (d libcuda) DestroyStream(stream Handle) error { return d.call("cuStreamDestroy_v2", stream) }
func (d libcuda) Sync(stream Handle) error          { return d.call("cuStreamSynchronize", stream) }

// Copy's pointers came through an interface, so any Go memory behind them is on the heap.
func (d libcuda) Copy(stream Handle, dst, src unsafe.Pointer, bytes int) error {
	err := d.call("cuMemcpyAsync", uintptr(dst), uintptr(src), uintptr(bytes), stream)
	runtime.KeepAlive(dst)
	runtime.KeepAlive(src)
	return err
}

func (d libcuda) Zero(stream Handle, p unsafe.Pointer, bytes int) error {
	return d.call("cuMemsetD8Async", uintptr(p), 0, uintptr(bytes), stream)
}

func (d libcuda) Launch(stream Handle, l *Launch) error {
	f := frames.Get().(*frame)
	defer frames.Put(f)
	defer clear(f.params[:])
	for i, param := range l.Params {
		f.params[i] = unsafe.Pointer(&param[0])
	}
	name := "cuLaunchKernel"
	if l.Cooperative {
		name = "cuLaunchCooperativeKernel" // Has all the parameters but the last.
	}
	return d.call(name, l.Function, uintptr(l.Grid[0]), uintptr(l.Grid[1]), uintptr(l.Grid[2]),
		uintptr(l.Block[0]), uintptr(l.Block[1]), 1, uintptr(l.SharedBytes), stream, uintptr(unsafe.Pointer(&f.params)), 0)
}

func (d libcuda) LoadModule(ptx []byte) (Handle, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	return get[Handle](d, "cuModuleLoadData", cString(&pins, string(ptx)))
}

func (d libcuda) UnloadModule(module Handle) error { return d.call("cuModuleUnload", module) }

func (d libcuda) Function(module Handle, name string) (Handle, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	return get[Handle](d, "cuModuleGetFunction", module, cString(&pins, name))
}

func (d libcuda) Occupancy(function Handle, threads, sharedBytes int) (int, error) {
	blocks, err := get[int32](d, "cuOccupancyMaxActiveBlocksPerMultiprocessor", function, uintptr(threads), uintptr(sharedBytes))
	return int(blocks), err
}

func (d libcuda) BeginCapture(stream Handle) error {
	const relaxed = 2 // Forbids nothing to other threads.
	return d.call("cuStreamBeginCapture_v2", stream, relaxed)
}

func (d libcuda) EndCapture(stream Handle) (graph Handle, err error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	err = d.call("cuStreamEndCapture", stream, pin(&pins, &graph))
	return graph, err
}

func (d libcuda) Instantiate(graph Handle) (Handle, error) {
	return get[Handle](d, "cuGraphInstantiateWithFlags", graph, 0)
}

func (d libcuda) DestroyGraph(graph Handle) error      { return d.call("cuGraphDestroy", graph) }
func (d libcuda) LaunchExec(stream, exec Handle) error { return d.call("cuGraphLaunch", exec, stream) }
func (d libcuda) DestroyExec(exec Handle) error        { return d.call("cuGraphExecDestroy", exec) }
