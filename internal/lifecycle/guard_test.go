package lifecycle

import (
	"errors"
	"fmt"
	"sync"
	"testing"
)

var errBoom = errors.New("boom")

func succeed() error { return nil }

func returning(err error) func() error { return func() error { return err } }

func panicking(call func(func() error) error) (err error) {
	defer func() { err, _ = recover().(error) }()
	return call(func() error { panic(errBoom) })
}

func TestTransitions(t *testing.T) {
	allowed := map[State][2]error{ // the errors of Read and Write
		Active: {}, Faulted: {ErrFaulted, ErrFaulted}, Finalised: {nil, ErrFinalised}, Closed: {ErrClosed, ErrClosed},
	}
	for name, c := range map[string]struct {
		act   func(*Guard) error
		err   error
		state State
	}{
		"write":           {func(g *Guard) error { return g.Write(returning(Rejected(nil))) }, nil, Active},
		"failed read":     {func(g *Guard) error { return g.Read(returning(errBoom)) }, errBoom, Active},
		"panicking read":  {func(g *Guard) error { return panicking(g.Read) }, errBoom, Active},
		"rejected write":  {func(g *Guard) error { return g.Write(returning(fmt.Errorf("x: %w", Rejected(errBoom)))) }, errBoom, Active},
		"failed write":    {func(g *Guard) error { return g.Write(returning(errBoom)) }, errBoom, Faulted},
		"panicking write": {func(g *Guard) error { return panicking(g.Write) }, errBoom, Faulted},
		"fatal read":      {func(g *Guard) error { return g.Read(returning(Fatal(errBoom))) }, errBoom, Faulted},
		"finalise twice":  {func(g *Guard) error { return errors.Join(g.Finalise(), g.Finalise()) }, nil, Finalised},
		"failed close":    {func(g *Guard) error { _ = g.Close(returning(errBoom)); return g.Close(succeed) }, errBoom, Closed},
	} {
		var g Guard
		if err := c.act(&g); !errors.Is(err, c.err) || g.State() != c.state || (g.Fault() != nil) != (c.state == Faulted) {
			t.Errorf("%s: %v and %v, want %v and %v", name, err, g.State(), c.err, c.state)
		}
		read, write, want := g.Read(succeed), g.Write(succeed), allowed[c.state]
		if !errors.Is(read, want[0]) || !errors.Is(write, want[1]) || !errors.Is(g.Finalise(), want[0]) {
			t.Errorf("%s: Read and Write give %v and %v, want %v", name, read, write, want)
		}
		if c.state == Faulted && !errors.Is(read, g.Fault()) {
			t.Errorf("%s: %v leaves out the cause", name, read)
		}
		freed := false
		_ = g.Close(func() error { freed = true; return nil })
		if freed == (c.state == Closed) || g.State().String() != "closed" {
			t.Errorf("%s: freed = %t, state %v", name, freed, g.State())
		}
	}
}

func TestOneOperationAtATime(t *testing.T) {
	var (
		g       Guard
		count   int
		callers sync.WaitGroup
	)
	for _, call := range []func(func() error) error{g.Read, g.Write, g.Read, g.Write} {
		callers.Go(func() {
			for range 10_000 {
				_ = call(func() error { count++; return nil })
			}
		})
	}
	callers.Wait()
	if count != 40_000 {
		t.Errorf("counted %d of 40000", count)
	}
	if n := testing.AllocsPerRun(100, func() { _ = g.Write(func() error { count++; return nil }) }); n != 0 {
		t.Errorf("Write allocates %g times", n)
	}
}
