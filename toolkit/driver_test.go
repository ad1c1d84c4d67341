package toolkit_test

import (
	"cmp"
	"errors"
	"slices"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/cuda"
	"github.com/motes/motes/internal/cuda/cudatest"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/gpuinfo"
)

// cycle opens a GPU, steps a simulation and closes both. It returns the first error.
func cycle(state *toolkit.State, all settings) (err error) {
	dev, err := toolkit.Open("cuda")
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, dev.Close()) }()
	sim, err := dev.Upload(state, all...)
	if err != nil {
		return err
	}
	return cmp.Or(sim.Step(2), sim.Apply(1, toolkit.Brownian{}), sim.Step(1), sim.Sync(), sim.Close())
}

func TestDriverFailuresLeakNothing(t *testing.T) {
	state, all := plume(toolkit.Boxes(3), toolkit.Slots(8)), unrecorded()
	try := func(failAt int) (calls []string, err error) {
		fake := new(cudatest.Fake)
		fake.FailAt(failAt)
		defer cuda.Replace(fake)()
		err = cycle(state, all)
		if leaks := fake.Leaks(); len(leaks) > 0 {
			t.Errorf("failure of call %d leaked %v", failAt, leaks)
		}
		return fake.Calls(), err
	}
	calls, err := try(0)
	if err != nil {
		t.Fatal(err)
	}
	for n, call := range calls {
		if _, err := try(n + 1); !errors.Is(err, cudatest.ErrInjected) {
			t.Errorf("failure of call %d (%s): error = %v, want the injected one", n+1, call, err)
		}
	}
}

func TestSteadyStepIsOneGraphLaunch(t *testing.T) {
	fake := new(cudatest.Fake)
	t.Cleanup(cuda.Replace(fake))
	sim := upload(t, open(t, "cuda"), plume(toolkit.Boxes(3)), unrecorded()...)
	must.M(sim.Step(1))
	before := len(fake.Calls())
	must.M(sim.Step(2))
	if calls := slices.DeleteFunc(fake.Calls()[before:], func(c string) bool { return c == "SetCurrent" }); !slices.Equal(calls, []string{"LaunchExec", "LaunchExec"}) {
		t.Errorf("two steps called %v", calls)
	}
}

func TestCyclesLeaveDeviceMemoryAsItWas(t *testing.T) {
	if _, err := gpuinfo.Cards(); err != nil || testing.Short() {
		t.Skip("it needs a GPU to itself: ", err)
	}
	state, all := plume(toolkit.Boxes(8), toolkit.Slots(1000)), settings{toolkit.Brownian{}, toolkit.Dilution{Rate: 1e-3}, toolkit.Record{Every: 10}}
	used := func(cycles int) int64 {
		for range cycles {
			must.M(cycle(state, all))
		}
		return must.M1(gpuinfo.Cards())[0].MemoryUsed
	}
	before := used(1)
	after := used(1000)
	if t.Logf("%d bytes in use before and %d after", before, after); after != before {
		t.Error("device memory changed")
	}
}
