package kerneltest

import (
	"math"
	"math/bits"

	"github.com/motes/motes/kernels/team"
)

// Case is one input of [Language], and what each construct made of it.
type Case struct {
	Small  int8
	I, J   int
	X, Y   float64
	N, M   int // How many results there are.
	Ints   [192]int
	Floats [96]float64
}

func (c *Case) put(n int) {
	c.Ints[c.N] = n
	c.N++
}

func (c *Case) putFloat(x float64) {
	c.Floats[c.M] = x
	c.M++
}

func (c *Case) putBool(b bool) {
	if b {
		c.put(1)
	} else {
		c.put(0)
	}
}

// LanguageArgs are the arguments of [Language], laid out awkwardly on purpose.
type LanguageArgs struct {
	Flag  bool
	Twice twice
	Cases []Case
	Table [3]int16
	Last  twice
}

// Language uses the constructs whose meaning differs between Go and C++, or might.
//
//motes:kernel fuse=0 threads=64
func Language(t *team.Team, a *LanguageArgs) {
	for i := range t.Each(len(a.Cases)) {
		c := &a.Cases[i]
		c.putBool(a.Flag)
		c.put(int(a.Table[i%3]))
		c.putFloat(apply(a.Twice, c.X) + apply(&a.Last, c.Y))
		integers(c, c.I, c.J)
		floats(c, c.X, c.Y)
		values(c, c.I&1023, c.J&1023)
		control(c, c.I&7)
		order(c)
		generics(c)
	}
}

func integers(c *Case, i, j int) {
	u, v, n := uint64(i), uint32(j), uint(j)%80
	c.put(i&j + 3 | 5<<2 ^ j>>3&7)
	c.putBool(i&1 == j&1 != (i < j))
	c.put(int(u<<n + u>>n))
	c.put(i >> n)
	c.put(int(v<<n ^ v>>n))
	c.put(1 << n)
	c.put(i &^ j &^ (j | 1))
	c.put(i/(j>>8|1)%1000 - -(i % 7))
	c.put(int(c.Small*c.Small + 100))
	c.put(int(-c.Small>>1) + int(^uint8(i)/3))
	c.put(int(uint16(i) * uint16(j) / 5))
	c.put(min(i, j, 3) ^ max(i, j))
	c.putBool(i > math.MinInt64 && int32(i) > math.MinInt32 && u < math.MaxUint64)
	small := uint8(i)
	small += 200
	small <<= n % 4
	small &^= 3 | 8
	small--
	c.put(int(small))
	hi, lo := bits.Mul32(v, uint32(i))
	c.put(int(hi ^ lo))
	top, bottom := bits.Mul64(u, uint64(j))
	c.put(int(top ^ bottom))
	c.put(bits.Len(uint(i)) + 100*bits.Len32(v) + 10000*bits.TrailingZeros64(u) + 1000000*bits.OnesCount32(v))
	c.put(int(bits.RotateLeft64(u, j) ^ uint64(bits.RotateLeft32(v, -3)^bits.Reverse32(v))))
}

func floats(c *Case, x, y float64) {
	size, single := math.Abs(x)+1e-3, float32(x)
	for _, result := range [...]float64{
		x - (y - 1.04), x / (y*y + 1) * 3, float64(x*y) + 0.1, -(-x), 1 / 3.0, 5e-324, math.Pi, math.MaxFloat64,
		float64(single*0.1 + 16777217), float64(float32(math.Sqrt(float64(single * single)))), float64(int32(x)), float64(c.I),
		min(x, math.NaN()), max(math.NaN(), y), min(x, y, 0.5), math.Max(x, y), math.Inf(-1),
		math.Sqrt(size), math.Cbrt(x), math.Exp(x), math.Expm1(x), math.Log(size), math.Log1p(size), math.Log10(size), math.Pow(size, y),
		math.Floor(x), math.Ceil(x), math.Round(x), math.RoundToEven(x), math.Trunc(x), math.Mod(x, 0.7), math.Hypot(x, y),
		math.Sin(x), math.Cos(x), math.Tanh(x), math.Atan2(x, size), math.Erf(x), math.Erfc(x), math.Ldexp(x, c.I%9),
		math.FMA(x, y, 1), math.Copysign(x, y), math.Nextafter(x, y), math.Float64frombits(math.Float64bits(x) ^ 1<<40),
		float64(math.Float32frombits(math.Float32bits(single) &^ 0xff)),
	} {
		c.putFloat(result)
	}
	fraction, exponent := math.Frexp(x)
	whole, rest := math.Modf(y)
	c.putFloat(fraction + float64(exponent) + whole*rest)
	c.putBool(math.IsNaN(math.Sqrt(x)))
	c.putBool(math.IsInf(x/math.Floor(y), -1) != math.Signbit(y))
}

type point struct{ x, y int }

type offset point

type level struct{ level, _ int }

func (p point) moved(by int) point {
	p.x += by
	return p
}

func (p *point) flip() { p.x, p.y = p.y, p.x }

type body struct {
	point
	*Counter
	corners [2]point
}

var (
	primes  = [...]int{2, 3, 5: 13, 17}
	corners = [2]point{{1, 2}, {y: 4}}
)

func divide(a, b int) (quotient, remainder int) {
	if b == 0 {
		return quotient, -1
	}
	quotient, remainder = a/b, a%b
	return
}

func values(c *Case, i, j int) {
	a := [3]int{i, j, 7}
	b := a
	b[0]++
	c.putBool(a == b || a != [3]int{i, j, 7})
	for k, x := range a { // Ranges over a copy.
		a[2] = k
		c.put(x)
	}
	k := 0
	k, a[k] = 1, 99
	s := a[k:]
	s[0], s[1] = s[1], s[0]
	c.put(a[0] + 3*a[1] + 5*a[2] + len(s[:1]) + cap(s))
	s = nil
	c.put(len(s))
	var counter Counter
	thing := body{corners: corners, point: point{i, j}}
	c.putBool(thing.Counter == nil)
	thing.Counter = &counter
	thing.flip()
	p := &thing
	p.corners[1].flip()
	c.put(p.moved(5).x + p.x + p.next() + p.corners[1].x + primes[j%7] + offset(p.point).y)
	c.putBool(thing.corners == corners || level{level: i & 1} == level{level: j & 1})
	double, _ := divide(i, j%3)
	_, new := divide(j, 5)
	if i := i + double; i > 500 {
		i, j := j, i
		c.put(i - j)
	} else if i := i * new; i > 100 {
		c.put(i)
	} else {
		c.put(-i)
	}
}

func control(c *Case, n int) {
	total := 0
outer:
	for i, j := 0, 9; i < j; i, j = i+1, j-1 {
		for k := range n {
			switch {
			case k == 5:
				break outer
			case k > i+2:
				continue outer
			case k == 1:
				continue
			}
			k *= 2 // Changes only this turn's copy.
			total += k + j
		}
		switch m := n + i; m {
		default:
			total++
		case 1, n & 6:
			if i == 0 {
				break
			}
			total *= 3
		}
	}
	for range n {
		n++ // The bound was read once.
	}
	c.put(total*100 + n)
}

// Counter gives a different number at each call, which shows the order of calls.
type Counter struct{ n int }

func (c *Counter) next() int {
	c.n++
	return c.n * c.n
}

func (c *Counter) peek() int { return c.n }

func digits(a, b, c int) int { return 10000*a + 100*b + c }

func order(c *Case) {
	var k Counter
	var a [5]int
	a[k.next()] = k.next()
	a[k.next()%5] <<= k.next() % 3
	c.put(a[1] + a[4])
	c.put(digits(k.next(), k.peek(), k.next()))
	c.put(k.peek() - 2*k.next())
	p := point{y: k.next(), x: k.next()}
	c.put(p.x - p.y)
	c.putBool(c.I > 0 && k.next() < 1+k.next())
	c.put(k.n)
}

type law interface{ at(x float64) float64 }

type twice struct{}

func (twice) at(x float64) float64 { return 2 * x }

type slope float64

func (s slope) at(x float64) float64 { return float64(s) * x }

func apply[L law](l L, x float64) float64 { return l.at(x) }

type mean[T float32 | float64] struct {
	total T
	count int32
}

func (m *mean[T]) add(x T)              { m.total, m.count = m.total+x*0.1, m.count+1 }
func (m *mean[T]) at(x float64) float64 { return x * float64(m.total/T(m.count)) }

func sum[V [2]T | [11]T, T float32 | float64](v V) (total T) {
	for s := range len(v) {
		total += v[s]
	}
	return total
}

//motes:primitive
func doubled[T float32 | float64](c *Counter, x T) T {
	_ = sum[[2]T, T]
	_ = c.next
	return 2*x + T(c.next())
}

func generics(c *Case) {
	var single mean[float32]
	var double mean[float64]
	single.add(float32(c.X))
	double.add(c.X)
	c.putFloat(apply(&single, c.Y))
	c.putFloat(apply(&double, c.Y))
	c.putFloat(apply(slope(c.X), c.Y))
	c.putFloat(sum[[11]float64, float64]([11]float64{c.X, 10: c.Y}))
	var k Counter
	c.putFloat(float64(doubled(&k, float32(c.X)) - doubled(&k, float32(c.Y))))
}
