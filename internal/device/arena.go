package device

import "cmp"

// Arena allocates memory that is freed together, and keeps the first error.
type Arena struct {
	Queue *Queue
	Err   error
	frees []func()
}

// Allocator is an [Arena], or a struct that embeds one.
type Allocator interface{ arena() *Arena }

func (a *Arena) arena() *Arena { return a }

// Fail keeps err, unless there has been one already.
func (a *Arena) Fail(err error) { a.Err = cmp.Or(a.Err, err) }

// Free releases all that the arena holds. So does closing its queue.
func (a *Arena) Free() {
	for _, free := range a.frees {
		free()
	}
	a.frees = nil
}

// Make returns n zeroed items, or nil after an error.
func Make[T any](from Allocator, n int) []T {
	a := from.arena()
	if a.Err != nil || n == 0 {
		return nil
	}
	s, err := Alloc[T](a.Queue, n)
	if a.Fail(err); err == nil {
		a.frees = append(a.frees, func() { Free(a.Queue, s) })
	}
	return s
}

// Fill uploads host to the end of s, unless there has been an error, and returns s.
func Fill[T any](from Allocator, s, host []T) []T {
	if a := from.arena(); a.Err == nil && len(host) > 0 {
		a.Fail(Upload(a.Queue, s[len(s)-len(host):], host))
	}
	return s
}

// Put returns a copy of host on the device.
func Put[T any](from Allocator, host []T) []T { return Fill(from, Make[T](from, len(host)), host) }
