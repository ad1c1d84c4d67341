// Package device runs kernels on the CPU or on an NVIDIA GPU.
//
// A [Device] hands out queues. A [Queue] owns memory and runs work in order.
// Device memory is an ordinary Go slice, which the host may re-slice and put
// in a kernel's arguments, but reads and writes only with [Download] and [Upload].
// docs/kernels.md describes the kernels themselves.
package device

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The kinds of failure, for [errors.Is].
var (
	ErrUnknownBackend = errors.New("unknown backend")
	ErrUnknownDevice  = errors.New("unknown device")
	ErrNoDriver       = errors.New("no usable NVIDIA driver")
	ErrUnavailable    = errors.New("device unavailable")
	ErrClosed         = errors.New("device closed")
	ErrOutOfMemory    = errors.New("out of memory")
)

// Device is the CPU or one GPU. It is safe for concurrent use.
type Device struct {
	name, description string
	gpu               *gpu // Nil on the CPU.

	mu     sync.Mutex
	queues []*Queue
	closed bool
}

// Open opens "cpu", "cuda" or "cuda:N". Opening the CPU never loads the NVIDIA driver.
func Open(name string) (*Device, error) {
	backend, number, numbered := strings.Cut(name, ":")
	switch {
	case backend != "cpu" && backend != "cuda":
		return nil, fmt.Errorf(`%w %q; use "cpu", "cuda" or "cuda:N"`, ErrUnknownBackend, name)
	case name == "cpu":
		return &Device{name: name, description: fmt.Sprintf("CPU, %d threads", runtime.GOMAXPROCS(0))}, nil
	case backend == "cpu":
		return nil, fmt.Errorf(`%w %q; use "cpu", which takes no number`, ErrUnknownDevice, name)
	case !numbered:
		number = "0"
	}
	ordinal, err := strconv.ParseUint(number, 10, 31)
	if err != nil {
		return nil, fmt.Errorf(`%w %q; GPUs are numbered from 0, as in "cuda:0"`, ErrUnknownDevice, name)
	}
	g, err := openGPU(int(ordinal))
	if err != nil {
		return nil, fmt.Errorf("opening %q: %w", name, err)
	}
	return &Device{name: fmt.Sprintf("cuda:%d", ordinal), description: g.Name, gpu: g}, nil
}

// Name returns "cpu" or "cuda:N".
func (d *Device) Name() string { return d.name }

// Description names the hardware, such as "NVIDIA H100 80GB HBM3".
func (d *Device) Description() string { return d.description }

// IsGPU reports whether the device is a GPU.
func (d *Device) IsGPU() bool { return d.gpu != nil }

// Memory returns the device's free and total bytes, or zeros if it is closed or cannot tell.
func (d *Device) Memory() (free, total int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.closed:
		return 0, 0
	case d.gpu != nil:
		return d.gpu.memory()
	}
	return hostMemory()
}

// HostFree returns the bytes that the host has free, or 0 if it cannot tell.
func HostFree() int64 {
	free, _ := hostMemory()
	return free
}

// NewQueue returns an empty queue, to be closed by the caller or with the device.
func (d *Device) NewQueue() (*Queue, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil, d.errClosed()
	}
	q := &Queue{device: d, launches: map[uintptr]any{}}
	if d.gpu == nil {
		q.crew = newCrew()
	} else {
		var err error
		if q.stream, err = d.gpu.newStream(); err != nil {
			return nil, fmt.Errorf("%s: %w", d.name, err)
		}
	}
	d.queues = append(d.queues, q)
	return q, nil
}

// Close closes the device's queues and releases it, carrying on past failures.
// It returns the first failure; further calls do nothing.
func (d *Device) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil
	}
	d.closed = true
	var err error
	for _, q := range d.queues {
		err = cmp.Or(err, q.release())
	}
	d.queues = nil
	if d.gpu != nil {
		err = cmp.Or(err, d.gpu.close())
	}
	return err
}

func (d *Device) forget(q *Queue) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.queues = without(d.queues, q)
}

func (d *Device) errClosed() error {
	return fmt.Errorf("%s: %w; open it again and upload the state", d.name, ErrClosed)
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(x T) bool { return x == item })
}

// Multiprocessors returns the number that a GPU has, or 0 for the CPU.
func (d *Device) Multiprocessors() int {
	if d.gpu == nil {
		return 0
	}
	return d.gpu.Multiprocessors
}
