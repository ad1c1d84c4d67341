package device

import "unsafe"

type gpu struct{ model string }
type stream struct{ gpu *gpu }
type plan struct{ seats int }

// Count returns the number of GPUs.
func Count() int                                                { return 0 }
func openGPU(int) (*gpu, error)                                 { return nil, ErrNoDriver }
func (*gpu) memory() (free, total int64)                        { return }
func (*gpu) close() error                                       { return nil }
func (*gpu) newStream() (*stream, error)                        { return nil, nil }
func (*gpu) plan(request) (plan, error)                         { return plan{}, nil }
func (*stream) sync() error                                     { return nil }
func (*stream) close([]*Graph, []allocation) error              { return nil }
func (*stream) capture([]func() error) (uintptr, error)         { return 0, nil }
func (*stream) replay(uintptr) error                            { return nil }
func (*stream) discard(uintptr) error                           { return nil }
func (*stream) alloc(int) (unsafe.Pointer, error)               { return nil, nil }
func (*stream) free(allocation) error                           { return nil }
func (*stream) zero(allocation) error                           { return nil }
func (*stream) copy(_, _ allocation) error                      { return nil }
func (*stream) transfer(_, _ allocation, _ bool) error          { return nil }
func (*stream) launch(_ request, _ unsafe.Pointer, _ int) error { return nil }
