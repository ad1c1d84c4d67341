package device

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/motes/motes/internal/cuda"
)

// launchHeader mirrors Launch in team.cuh.
type launchHeader struct {
	boards, arrivals  unsafe.Pointer
	jobs, seats, tile uint32
}

// stream is the GPU's side of a queue.
type stream struct {
	gpu    *gpu
	driver cuda.Driver
	handle cuda.Handle

	// Reused, so that a launch does not allocate.
	header launchHeader
	call   cuda.Launch
}

func (g *gpu) newStream() (*stream, error) {
	s := &stream{gpu: g, driver: g.driver}
	err := g.acquire(func() (err error) {
		s.handle, err = g.driver.NewStream()
		return err
	})
	if err != nil {
		return nil, err
	}
	// Teams of several blocks meet here: eight words for each block, and 128 bytes for each team.
	blocks := g.Multiprocessors * g.BlocksPerMultiprocessor
	if s.header.boards, err = s.alloc(blocks * (64 + 128/2)); err != nil {
		return nil, cmp.Or(err, s.close(nil, nil))
	}
	s.header.arrivals = unsafe.Add(s.header.boards, blocks*64)
	return s, nil
}

func (s *stream) close(graphs []*Graph, allocations []allocation) error {
	return s.gpu.release(func(note func(error)) {
		note(s.driver.Sync(s.handle))
		for _, g := range graphs {
			note(s.driver.DestroyExec(g.exec))
		}
		for _, a := range allocations {
			note(s.driver.Free(a.start))
		}
		if s.header.boards != nil {
			note(s.driver.Free(s.header.boards))
		}
		note(s.driver.DestroyStream(s.handle))
	})
}

func (s *stream) sync() error {
	return s.gpu.do(func() error { return s.driver.Sync(s.handle) })
}

func (s *stream) alloc(bytes int) (p unsafe.Pointer, err error) {
	err = s.gpu.acquire(func() (err error) {
		if p, err = s.driver.Alloc(bytes); err != nil {
			return err
		}
		if err = s.driver.Zero(s.handle, p, bytes); err != nil {
			return cmp.Or(err, s.driver.Free(p))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (s *stream) free(a allocation) error {
	return s.gpu.release(func(note func(error)) {
		note(s.driver.Sync(s.handle))
		note(s.driver.Free(a.start))
	})
}

func (s *stream) zero(a allocation) error {
	return s.gpu.do(func() error { return s.driver.Zero(s.handle, a.start, a.bytes) })
}

func (s *stream) copy(dst, src allocation) error {
	return s.gpu.do(func() error { return s.driver.Copy(s.handle, dst.start, src.start, dst.bytes) })
}

func (s *stream) launch(r request, args unsafe.Pointer, argBytes int) error {
	p, err := s.gpu.plan(r)
	if err != nil {
		return err
	}
	if argBytes != p.ArgBytes {
		return fmt.Errorf("%s takes %d bytes of arguments in Go and %d on the GPU; run go generate ./kernels/cuda", p.name, argBytes, p.ArgBytes)
	}
	s.header.jobs, s.header.seats, s.header.tile = uint32(r.jobs), uint32(p.seats), uint32(p.tile(p.threads))
	const mostRows = 65535
	rows := divideUp(p.seats, p.Teams())
	layers := divideUp(rows, mostRows)
	s.call = cuda.Launch{
		Function: p.function, Grid: [3]int{p.blocks, divideUp(rows, layers), layers},
		Block: [2]int{p.threads, p.Teams()}, SharedBytes: p.sharedBytes(p.threads), Cooperative: p.Barriers && p.blocks > 1,
		Params: [2][]byte{
			unsafe.Slice((*byte)(args), argBytes),
			unsafe.Slice((*byte)(unsafe.Pointer(&s.header)), unsafe.Sizeof(s.header)),
		},
	}
	if err := s.gpu.do(func() error { return s.driver.Launch(s.handle, &s.call) }); err != nil {
		return fmt.Errorf("launching %s: %w", p.name, explain(err, nil))
	}
	return nil
}

// capture makes a CUDA graph of what the calls give to the stream.
func (s *stream) capture(calls []func() error) (exec cuda.Handle, err error) {
	capturing.Lock()
	defer capturing.Unlock()
	err = s.gpu.do(func() error {
		if err := s.driver.BeginCapture(s.handle); err != nil {
			return err
		}
		failure := runAll(calls)
		graph, err := s.driver.EndCapture(s.handle)
		if err != nil {
			return cmp.Or(failure, err)
		}
		if failure == nil {
			exec, failure = s.driver.Instantiate(graph)
		}
		err = s.driver.DestroyGraph(graph)
		if failure == nil && err != nil {
			return cmp.Or(err, s.driver.DestroyExec(exec))
		}
		return failure
	})
	return exec, err
}

func (s *stream) replay(exec cuda.Handle) error {
	return s.gpu.do(func() error { return s.driver.LaunchExec(s.handle, exec) })
}

func (s *stream) discard(exec cuda.Handle) error {
	return s.gpu.release(func(note func(error)) { note(s.driver.DestroyExec(exec)) })
}
