// Package refused holds kernels outside the subset. A comment that begins
// with "want" marks the line that is refused, and gives part of the message.
package refused

import (
	"math/rand/v2"

	"github.com/motes/motes/kernels/team"
)

type Args struct {
	X []float64
	N int
}

type named struct {
	Name string // want type string cannot go on a GPU
}

var (
	counter  = 1
	computed = rand.Float64()
)

func Bump() { counter++ }

func factorial(n int) int { return n * factorial(n-1) } // want is recursive

func escape(x int) *int { return &x } // want return the value

func total(x ...int) int { return len(x) } // want is variadic

func pair() (int, int) { return 1, 2 }

func add(a, b int) int { return a + b }

type (
	slow float64
	fast float64
)

func (slow) rate() int { return 1 }
func (fast) rate() int { return 2 }

func rate[T interface{ rate() int }](x T) int { return x.rate() }

//motes:primitive
func orphan() {} // want needs its CUDA twin

//motes:kernel
func Accepted(t *team.Team, a *Args) { a.X[t.Seat()] = 1 }

//motes:kernel
func Signature(a *Args) {} // want a kernel is func

//motes:kernel threads=100
func Threads(t *team.Team, a *Args) {} // want multiple of 32

//motes:kernel warps=2
func Option(t *team.Team, a *Args) {} // want [blocks fuse per threads]

//motes:kernel
func Large(t *team.Team, a *[600]int) {} // want 4800 bytes

//motes:kernel
func Field(t *team.Team, a *named) {}

//motes:kernel
func Recursion(t *team.Team, a *Args) { _ = factorial(a.N) }

//motes:kernel
func Escape(t *team.Team, a *Args) { _ = escape(a.N) }

//motes:kernel
func Variadic(t *team.Team, a *Args) { _ = total(1, 2) }

//motes:kernel
func Twin(t *team.Team, a *Args) { orphan() }

//motes:kernel
func Variable(t *team.Team, a *Args) { _ = counter } // want may be changed at

//motes:kernel
func Computed(t *team.Team, a *Args) { _ = computed } // want not made of constants

//motes:kernel
func Library(t *team.Team, a *Args) { _ = rand.Float64() } // want has no GPU version

//motes:kernel
func Append(t *team.Team, a *Args) { _ = append(a.X, 1) } // want cannot use append

//motes:kernel
func Panic(t *team.Team, a *Args) { panic(1) } // want cannot use panic

//motes:kernel
func SliceLiteral(t *team.Team, a *Args) { _ = []int{1} } // want use an array

//motes:kernel
func Allocation(t *team.Team, a *Args) { _ = &Args{} } // want put the value in a variable

//motes:kernel
func Closure(t *team.Team, a *Args) { _ = func() {} } // want no closures

//motes:kernel
func FunctionValue(t *team.Team, a *Args) { _ = add } // want no function values

//motes:kernel
func Interface(t *team.Team, a *Args) { _ = any(a.N) } // want type parameter in place of an interface

//motes:kernel
func Defer(t *team.Team, a *Args) { defer t.Barrier() } // want no defer

//motes:kernel
func Each(t *team.Team, a *Args) { _ = t.Each(1) } // want for i := range t.Each(n)

//motes:kernel
func Results(t *team.Team, a *Args) { _ = add(pair()) } // want assign them to variables

//motes:kernel
func NilSlice(t *team.Team, a *Args) { _ = a.X == nil } // want test len

//motes:kernel
func Erased(t *team.Team, a *Args) { _ = rate(slow(1)) + rate(fast(1)) } // want make them structs

//motes:kernel
func Fallthrough(t *team.Team, a *Args) {
	switch a.N {
	case 0:
		fallthrough // want cannot use fallthrough
	default:
	}
}

//motes:kernel threads=8
func NarrowSort(t *team.Team, a *Args) { t.Sort(nil) } // want give the kernel 32 threads

//motes:kernel
func TwoInCommon(t *team.Team, a *Args) {
	var x, y int
	_, _ = team.Common(t, &x), team.Common(t, &y) // want put the values in one struct
}
