package kerneltest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/kerneltest"
	"github.com/motes/motes/internal/testkit"
)

// everywhere runs a test on each device, on CPU teams of several goroutines, and on the emulated GPU if there is no real one.
func everywhere(t *testing.T, test func(t *testing.T, q *device.Queue)) {
	t.Helper()
	names := testkit.Devices(t)
	if slices.Equal(names, []string{"cpu"}) {
		names = append(names, "emulated")
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) { test(t, testkit.Queue(t, name)) })
	}
	t.Run("teams of 3", func(t *testing.T) {
		defer device.ForceTeamSize(3)()
		test(t, testkit.Queue(t, "cpu"))
	})
}

func upload[T any](q *device.Queue, host []T) []T {
	s := must.M1(device.Alloc[T](q, len(host)))
	must.M(device.Upload(q, s, host))
	return s
}

func download[T any](q *device.Queue, s []T) []T {
	host := make([]T, len(s))
	must.M(device.Download(q, host, s))
	return host
}

func fill[T any](n int, next func() T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = next()
	}
	return s
}

type shape struct{ jobs, items int }

// shapes cover teams of a quarter of a warp, one warp, one block and several, and more jobs than seats.
func shapes(q *device.Queue) []shape {
	list := []shape{{2, 0}, {11, 1}, {3, 33}, {6, 96}, {2, 129}, {2, 700}, {1, 1024}, {1, 6000}, {3, 8200}, {1, 20001}}
	if d := q.Device(); d.IsGPU() && d.Description() != "Fake GPU" && !testing.Short() {
		list = append(list, shape{270001, 9}, shape{70001, 100}, shape{3000, 1500}, shape{300, 9001}, shape{5, 1<<19 + 77}, shape{1, 5_000_011})
	}
	return list
}

// The expected values are those of the Go compiler, on the same source.
func TestTranslationMeansWhatGoMeans(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	integer := func() int { return int(random.Uint64()) >> (1 + random.IntN(63)) }
	cases := fill(2000, func() kerneltest.Case {
		return kerneltest.Case{Small: int8(integer()), I: integer(), J: integer(), X: 3 * random.NormFloat64(), Y: random.NormFloat64()}
	})
	cases[0], cases[1].X = kerneltest.Case{}, -2.5
	run := func(q *device.Queue) []kerneltest.Case {
		args := kerneltest.LanguageArgs{Flag: true, Cases: upload(q, cases), Table: [3]int16{-1, 2, 300}}
		device.Launch(q, kerneltest.Language, &args, 1, len(cases))
		return download(q, args.Cases)
	}
	want := run(testkit.Queue(t, "cpu"))
	if want[0].N < 30 || want[0].M < 40 {
		t.Fatalf("only %d and %d results", want[0].N, want[0].M)
	}
	everywhere(t, func(t *testing.T, q *device.Queue) {
		for i, got := range run(q) {
			if want := want[i]; got.Ints != want.Ints || got.N != want.N || got.M != want.M {
				t.Fatalf("I %d, J %d:\n got %d\nwant %d", got.I, got.J, got.Ints[:got.N], want.Ints[:want.N])
			}
			for k, x := range want[i].Floats {
				// Each side's library functions are good to a few units in the last place.
				if y := got.Floats[k]; x != y && !(math.Abs(y/x-1) < 1e-14) && !(math.IsNaN(x) && math.IsNaN(y)) {
					t.Fatalf("X %v, Y %v: result %d is %v, want %v", got.X, got.Y, k, y, x)
				}
			}
		}
	})
}

func forShape[K any](s shape, narrow, wide K) K {
	if s.items <= 96 {
		return narrow
	}
	return wide
}

func reduce(q *device.Queue, x []float64, s shape) []kerneltest.Totals {
	args := kerneltest.ReduceArgs{X: upload(q, x), Items: s.items, Out: upload(q, make([]kerneltest.Totals, s.jobs))}
	device.Launch(q, forShape(s, kerneltest.ReduceNarrow, kerneltest.Reduce), &args, s.jobs, s.items)
	return download(q, args.Out)
}

func TestReductions(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		random := rand.New(rand.NewPCG(3, 4))
		for _, s := range shapes(q) {
			x := fill(s.jobs*s.items, random.ExpFloat64)
			totals := reduce(q, x, s)
			for job, got := range totals {
				want := kerneltest.Totals{Count: s.items * (s.items - 1) / 2, MaxInt32: int32(max(0, s.items-1))}
				for _, x := range x[job*s.items:][:s.items] {
					want.Sum, want.Max = want.Sum+x, max(want.Max, x)
				}
				for k := range want.Eight {
					want.Four[k%4], want.Eight[k] = float64(k%4*want.Count), want.MaxInt32+int32(k)
				}
				_, exponent := math.Frexp(want.Max)
				testkit.Near(t, "sum", got.Sum, want.Sum, 1e-12)
				added := min(s.items, 100)
				if want.Sum, want.Added, want.Rounds = got.Sum, added*(added-1)/2, max(0, exponent); got != want {
					t.Fatalf("%+v, job %d: got %+v, want %+v", s, job, got, want)
				}
			}
			if alone := reduce(q, x[(s.jobs-1)*s.items:], shape{1, s.items})[0]; alone != totals[s.jobs-1] {
				t.Errorf("%+v: the last job gives %+v alone, and %+v with the others", s, alone, totals[s.jobs-1])
			}
		}
	})
}

func TestMaxKeepsNaN(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		for _, items := range []int{700, 20001} {
			x := make([]float64, items)
			x[items-100] = math.NaN()
			if got := reduce(q, x, shape{1, items})[0]; !math.IsNaN(got.Max) {
				t.Errorf("%d items: max is %v", items, got.Max)
			}
		}
	})
}

func TestScanInScratchMemory(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		random := rand.New(rand.NewPCG(5, 6))
		for _, s := range shapes(q) {
			keys := fill(s.jobs*s.items, func() int { return random.IntN(1<<40) - 1<<39 })
			args := kerneltest.OrderArgs{Keys: upload(q, keys), Items: s.items, Totals: upload(q, make([]int, s.jobs))}
			args.Scratch = must.M1(device.Alloc[int](q, s.items*device.Seats(q, kerneltest.Scan, s.jobs, s.items)))
			device.Launch(q, kerneltest.Scan, &args, s.jobs, s.items)
			totals := make([]int, s.jobs)
			for i, key := range slices.Backward(keys) {
				keys[i] = totals[i/s.items]
				totals[i/s.items] += key
			}
			if !slices.Equal(download(q, args.Keys), keys) || !slices.Equal(download(q, args.Totals), totals) {
				t.Errorf("%+v: wrong scan", s)
			}
		}
	})
}

func TestSort(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		random := rand.New(rand.NewPCG(7, 8))
		for _, s := range shapes(q) {
			for _, sizedFor := range []int{s.items, 1 + s.items/50} { // A team may sort more keys than it has items.
				keys := fill(s.jobs*s.items, func() int { return int(random.Uint64()) >> random.IntN(64) })
				args := kerneltest.OrderArgs{Keys: upload(q, keys), Items: s.items}
				device.Launch(q, kerneltest.Sort, &args, s.jobs, sizedFor)
				for job := range s.jobs {
					slices.Sort(keys[job*s.items:][:s.items])
				}
				if !slices.Equal(download(q, args.Keys), keys) {
					t.Errorf("%+v, team sized for %d: not sorted", s, sizedFor)
				}
			}
		}
	})
}

func TestEachCoversEveryItemOnce(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		for i, s := range shapes(q) {
			args := kerneltest.ScaleArgs{X: must.M1(device.Alloc[float64](q, s.jobs*s.items+1)), Items: s.items, Factor: 1, Plus: 1}
			device.LaunchBlocks(q, kerneltest.Scale, &args, s.jobs, s.items, []int{0, 50, 1024}[i%3])
			if want := append(slices.Repeat([]float64{1}, s.jobs*s.items), 0); !slices.Equal(download(q, args.X), want) {
				t.Errorf("%+v: some items were missed or done twice", s)
			}
		}
	})
}

func TestEveryMemberSeesWhatIsKeptInCommon(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		for _, s := range shapes(q) {
			args := kerneltest.ScaleArgs{X: must.M1(device.Alloc[float64](q, s.jobs*s.items)), Items: s.items}
			device.Launch(q, forShape(s, kerneltest.SpreadNarrow, kerneltest.Spread), &args, s.jobs, s.items)
			for i, got := range download(q, args.X) {
				if want := float64(820 + 40*(i/s.items)); got != want {
					t.Fatalf("%+v: item %d is %v, want %v", s, i, got, want)
				}
			}
		}
	})
}

func TestGraphReplaysWhatWasRecorded(t *testing.T) {
	everywhere(t, func(t *testing.T, q *device.Queue) {
		const items = 20000 // A team of several blocks.
		x, y := must.M1(device.Alloc[float64](q, items)), must.M1(device.Alloc[float64](q, items))
		out := must.M1(device.Alloc[kerneltest.Totals](q, 1))
		graph := must.M1(q.Record(func() {
			args := kerneltest.ScaleArgs{X: x, Items: items, Factor: 2, Plus: 1}
			device.Launch(q, kerneltest.Scale, &args, 1, items)
			args.Factor, args.Plus = 1, 2
			device.Launch(q, kerneltest.Scale, &args, 1, items)
			device.Copy(q, y, x)
			device.Zero(q, y[:items/2])
			device.Launch(q, kerneltest.Reduce, &kerneltest.ReduceArgs{X: y, Items: items, Out: out}, 1, items)
		}))
		for _, x := range []float64{0, 3, 9, 21} { // x becomes 2x + 3.
			if got := download(q, out)[0].Sum; got != x*items/2 {
				t.Errorf("sum is %v, want %v", got, x*items/2)
			}
			graph.Launch()
		}
		graph.Close()
		graph.Close()
		must.M1(q.Record(func() {})).Launch()
		must.M(q.Sync())
	})
}

func benchmarkShapes(b *testing.B, prepare func(q *device.Queue, s shape) (launch func())) {
	b.Helper()
	for _, name := range testkit.Devices(b) {
		for _, s := range []shape{{1, 1024}, {16384, 1024}, {4096, 4096}, {1024, 16384}, {16, 1 << 20}, {1, 1 << 24}} {
			b.Run(fmt.Sprintf("%s/%dx%d", name, s.jobs, s.items), func(b *testing.B) {
				q := testkit.Queue(b, name)
				launch := prepare(q, s)
				launch()
				for must.M(q.Sync()); b.Loop(); must.M(q.Sync()) {
					launch()
				}
				b.ReportMetric(float64(b.N*s.jobs*s.items)/b.Elapsed().Seconds(), "items/s")
			})
		}
	}
}

func BenchmarkReduce(b *testing.B) {
	benchmarkShapes(b, func(q *device.Queue, s shape) func() {
		args := kerneltest.ReduceArgs{X: upload(q, fill(s.jobs*s.items, rand.Float64)), Items: s.items, Out: upload(q, make([]kerneltest.Totals, s.jobs))}
		return func() { device.Launch(q, kerneltest.Reduce, &args, s.jobs, s.items) }
	})
}

func BenchmarkScan(b *testing.B) {
	benchmarkShapes(b, func(q *device.Queue, s shape) func() {
		args := kerneltest.OrderArgs{Keys: upload(q, make([]int, s.jobs*s.items)), Items: s.items, Totals: upload(q, make([]int, s.jobs))}
		args.Scratch = must.M1(device.Alloc[int](q, s.items*device.Seats(q, kerneltest.Scan, s.jobs, s.items)))
		return func() { device.Launch(q, kerneltest.Scan, &args, s.jobs, s.items) }
	})
}

func BenchmarkSort(b *testing.B) {
	benchmarkShapes(b, func(q *device.Queue, s shape) func() {
		keys := upload(q, fill(s.jobs*s.items, rand.Int))
		args := kerneltest.OrderArgs{Keys: must.M1(device.Alloc[int](q, len(keys))), Items: s.items}
		return func() {
			device.Copy(q, args.Keys, keys)
			device.Launch(q, kerneltest.Sort, &args, s.jobs, s.items)
		}
	})
}
