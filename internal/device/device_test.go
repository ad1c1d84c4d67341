package device_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/cuda"
	"github.com/motes/motes/internal/cuda/cudatest"
	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/kerneltest"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/team"
)

// everywhere runs a test on each device, and on the emulated GPU if there is no real one.
func everywhere(t *testing.T, test func(t *testing.T, q *device.Queue)) {
	t.Helper()
	names := testkit.Devices(t)
	if slices.Equal(names, []string{"cpu"}) {
		names = append(names, "emulated")
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) { test(t, testkit.Queue(t, name)) })
	}
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	fake := new(cudatest.Fake)
	defer cuda.Replace(fake)()
	must.M(must.M1(device.Open("cpu")).Close())
	if calls := fake.Calls(); len(calls) > 0 {
		t.Errorf("opening the CPU called %v", calls)
	}
	for name, want := range map[string]error{
		"": device.ErrUnknownBackend, "gpu": device.ErrUnknownBackend, "cpu:1": device.ErrUnknownDevice,
		"cuda:": device.ErrUnknownDevice, "cuda:-1": device.ErrUnknownDevice, "cuda:1": device.ErrUnknownDevice,
	} {
		if _, err := device.Open(name); !errors.Is(err, want) || !strings.Contains(err.Error(), fmt.Sprintf("%q", name)) {
			t.Errorf("Open(%q): %v, want %v", name, err, want)
		}
	}
}

func TestOpenWithoutAGPU(t *testing.T) {
	if device.Count() > 0 {
		t.Skip("there is a GPU")
	}
	if _, err := device.Open("cuda"); !errors.Is(err, device.ErrNoDriver) && !errors.Is(err, device.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

func TestTransfersLoseNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		for _, n := range []int{0, 1, 1000, 7_000_003} { // The last is staged, and ends in part of a chunk.
			want, got := make([]int32, n+2), make([]int32, n+2)
			for i := range n {
				want[1+i] = int32(i + 1)
			}
			s := must.M1(device.Alloc[int32](q, n+2))
			must.M(device.Upload(q, s[1:n+1], want[1:n+1]))
			must.M(device.Download(q, got, s))
			if !slices.Equal(got, want) || q.Allocated() != int64(4*(n+2)) {
				t.Errorf("%d items came back changed, or are not the %d bytes held", n, q.Allocated())
			}
			device.Free(q, s)
		}
		must.M(q.Sync())
	})
}

func TestMistakesLeaveTheQueueUsable(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		_, total := q.Device().Memory()
		for _, n := range []int{int(total/8) + 1, math.MaxInt} {
			if _, err := device.Alloc[float64](q, n); !errors.Is(err, device.ErrOutOfMemory) {
				t.Errorf("allocating %d items: %v", n, err)
			}
		}
		s, host := must.M1(device.Alloc[float64](q, 4)), make([]float64, 4)
		foreign := must.M1(device.Alloc[float64](testkit.Queue(t, "cpu"), 4))
		if device.Upload(q, s, host[:3]) == nil || device.Upload(q, foreign, host) == nil || device.Download(q, s, host) == nil {
			t.Error("a bad transfer was accepted")
		}
		must.M(device.Upload(q, s, host))
	})
}

func TestClosingInAnyOrder(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		d, other := q.Device(), must.M1(q.Device().NewQueue())
		args := kerneltest.ScaleArgs{X: must.M1(device.Alloc[float64](q, 4)), Items: 4}
		graph := must.M1(q.Record(func() { device.Launch(q, kerneltest.Scale, &args, 1, 4) }))
		must.M(errors.Join(other.Close(), d.Close(), q.Close(), other.Close(), d.Close()))
		device.Launch(q, kerneltest.Scale, &args, 1, 4)
		device.Zero(q, args.X)
		device.Free(q, args.X)
		graph.Launch()
		graph.Close()
		_, allocErr := device.Alloc[int](q, 1)
		_, recordErr := q.Record(func() {})
		_, queueErr := d.NewQueue()
		for i, err := range []error{q.Sync(), device.Download(q, make([]float64, 4), args.X), allocErr, recordErr, queueErr} {
			if !errors.Is(err, device.ErrClosed) {
				t.Errorf("call %d after Close: %v", i, err)
			}
		}
	})
}

// work allocates, steps, records, replays and frees, and returns its first failure and its result.
func work(d *device.Device, items, transferred int) (sum float64, err error) {
	q, err := d.NewQueue()
	if err != nil {
		return 0, err
	}
	defer func() { err = cmp.Or(err, q.Close()) }()
	x, err := device.Alloc[float64](q, transferred)
	if err != nil {
		return 0, err
	}
	out, err := device.Alloc[kerneltest.Totals](q, 1)
	if err = cmp.Or(err, device.Upload(q, x, make([]float64, transferred))); err != nil {
		return 0, err
	}
	step := func() {
		device.Launch(q, kerneltest.Scale, &kerneltest.ScaleArgs{X: x, Items: items, Factor: 1, Plus: 1}, 1, items)
		device.Zero(q, out)
		device.Launch(q, kerneltest.Reduce, &kerneltest.ReduceArgs{X: x, Items: items, Out: out}, 1, items)
	}
	step()
	for i := range 2 {
		graph, err := q.Record(step)
		if err != nil {
			return 0, err
		}
		if graph.Launch(); i == 0 {
			graph.Close()
		}
	}
	device.Free(q, x)
	var totals [1]kerneltest.Totals
	err = device.Download(q, totals[:], out)
	return totals[0].Sum, err
}

func TestQueuesWorkSideBySide(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		var running sync.WaitGroup
		for i := range 8 {
			running.Go(func() {
				for range 3 {
					items := 100 + 8200*(i%4/3) // Some teams have several blocks.
					if sum, err := work(q.Device(), items, items); err != nil || sum != float64(3*items) {
						t.Errorf("%d items: sum %v, error %v", items, sum, err)
					}
				}
			})
		}
		running.Wait()
	})
}

func TestEveryDriverFailureIsReportedAndLeaksNothing(t *testing.T) {
	session := func(failAt int) (*cudatest.Fake, error) {
		fake := new(cudatest.Fake)
		fake.FailAt(failAt)
		defer cuda.Replace(fake)()
		d, err := device.Open("cuda")
		if err == nil {
			_, err = work(d, 100, 1<<20)
			err = cmp.Or(err, d.Close())
		}
		return fake, err
	}
	clean, err := session(0)
	if err != nil || len(clean.Leaks()) > 0 {
		t.Fatalf("with no failure: error %v, leaks %v", err, clean.Leaks())
	}
	for i, call := range clean.Calls() {
		if fake, err := session(i + 1); !errors.Is(err, cudatest.ErrInjected) || len(fake.Leaks()) > 0 {
			t.Errorf("failing call %d, %s: error %v, leaks %v", i+1, call, err, fake.Leaks())
		}
	}
}

func TestAPanicInAKernelIsAnError(t *testing.T) {
	defer device.ForceTeamSize(3)()
	q := testkit.Queue(t, "cpu")
	device.Launch(q, func(t *team.Team, s *[]int) {
		if t.Leader() {
			(*s)[t.Job()]++
		}
		t.Barrier()
	}, &[]int{0}, 2, 1)
	if err := q.Sync(); err == nil || !strings.Contains(err.Error(), "job 1: runtime error: index out of range") {
		t.Errorf("got %v", err)
	}
}

func TestAKernelWithoutPTXIsAnError(t *testing.T) {
	q := testkit.Queue(t, "emulated")
	device.Launch(q, func(*team.Team, *int) {}, new(int), 1, 1)
	if err := q.Sync(); err == nil || !strings.Contains(err.Error(), "go generate") {
		t.Errorf("got %v", err)
	}
}

func TestASteadyStepDoesNotAllocate(t *testing.T) {
	for _, name := range testkit.Devices(t) {
		q := testkit.Queue(t, name)
		if q.Device().Description() == "Fake GPU" {
			continue
		}
		const items = 1 << 15
		x := must.M1(device.Alloc[float64](q, 2*items))
		step := func() {
			device.Launch(q, kerneltest.Scale, &kerneltest.ScaleArgs{X: x, Items: items}, 2, items)
			device.Copy(q, x[:10], x[10:20])
			device.Zero(q, x)
		}
		graph := must.M1(q.Record(step))
		if n := testing.AllocsPerRun(100, func() { step(); graph.Launch(); must.M(q.Sync()) }); n > 0 {
			t.Errorf("%s: %v allocations a step", name, n)
		}
	}
}

func BenchmarkTransfer(b *testing.B) {
	for _, name := range testkit.Devices(b) {
		for _, bytes := range []int{8, 4 << 20, 8 << 20, 128 << 20, 1 << 30} {
			for _, direction := range []string{"upload", "download"} {
				b.Run(fmt.Sprintf("%s/%s/%d", name, direction, bytes), func(b *testing.B) {
					q := testkit.Queue(b, name)
					host, s := slices.Repeat([]byte{1}, bytes), must.M1(device.Alloc[byte](q, bytes))
					must.M(device.Upload(q, s, host))
					for b.SetBytes(int64(bytes)); b.Loop(); {
						if direction == "upload" {
							must.M(device.Upload(q, s, host))
						} else {
							must.M(device.Download(q, host, s))
						}
					}
				})
			}
		}
	}
}

// BenchmarkLaunch times a hundred tiny kernels, one by one and as a graph.
func BenchmarkLaunch(b *testing.B) {
	const kernels = 100
	for _, name := range testkit.Devices(b) {
		q := testkit.Queue(b, name)
		args := kerneltest.ScaleArgs{X: must.M1(device.Alloc[float64](q, 32)), Items: 32}
		plain := func() {
			for range kernels {
				device.Launch(q, kerneltest.Scale, &args, 1, 32)
			}
		}
		for i, launch := range []func(){plain, must.M1(q.Record(plain)).Launch} {
			b.Run(name+"/"+[]string{"plain", "graph"}[i], func(b *testing.B) {
				for b.Loop() {
					launch()
					must.M(q.Sync())
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*kernels), "ns/kernel")
			})
		}
	}
}
