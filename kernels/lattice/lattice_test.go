package lattice

import (
	"math"
	"testing"

	"github.com/motes/motes/internal/testkit"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// textbook is the collision as Lallemand & Luo (2000) and Guo et al. (2002) write it, with matrices.
func textbook(f [9]float64, r Rates[float64], shear float64) (g [9]float64) {
	var sum, ux, uy float64
	for q, x := range f {
		sum, ux, uy = sum+x, ux+x*float64(CX[q]), uy+x*float64(CY[q])
	}
	inertia := r.Rest + r.Slope*sum
	ux, uy = (ux+r.KX/2)/inertia, (uy+r.KY/2)/inertia
	m, n := mat.NewDense(9, 9, nil), mat.NewVecDense(9, nil)
	var pxx, pxy, pyy float64
	for q, w := range Weight {
		cx, cy := float64(CX[q]), float64(CY[q])
		cu, e := cx*ux+cy*uy, cx*cx+cy*cy
		source := w * (3*((cx-ux)*r.KX+(cy-uy)*r.KY) + 9*cu*(cx*r.KX+cy*r.KY))
		off := f[q] - w*(sum+inertia*(3*cu+4.5*cu*cu-1.5*(ux*ux+uy*uy))) + source/2
		pxx, pxy, pyy = pxx+cx*cx*off, pxy+cx*cy*off, pyy+cy*cy*off
		g[q] = f[q] + source
		n.SetVec(q, off)
		m.SetCol(q, []float64{1, 3*e - 4, (9*e*e - 21*e + 8) / 2, cx, (3*e - 5) * cx, cy, (3*e - 5) * cy, cx*cx - cy*cy, cx * cy})
	}
	if tau := 1 / shear; r.Eddy() {
		shear = 2 / (tau + math.Sqrt(tau*tau+r.Smagorinsky*math.Sqrt(pxx*pxx+2*pxy*pxy+pyy*pyy)/inertia))
		r.Bulk, r.Ghost, r.Flux = r.Bulk+r.Follow*shear, r.Ghost+r.Follow*shear, (r.Flux+r.FluxUp*shear)/(1+r.FluxDown*shear)
	}
	n.MulVec(m, n)
	n.MulElemVec(n, mat.NewVecDense(9, []float64{1, r.Bulk, r.Ghost, 1, r.Flux, 1, r.Flux, shear, shear}))
	if err := n.SolveVec(m, n); err != nil {
		panic(err)
	}
	for q := range g {
		g[q] -= n.AtVec(q)
	}
	return g
}

func drawRates[T Real](t *rapid.T) Rates[T] {
	draw := func(low, high float64) T { return T(rapid.Float64Range(low, high).Draw(t, "rate")) }
	r := Rates[T]{Bulk: draw(0, 1), Ghost: draw(0, 1), Flux: draw(0, 1), Rest: 1, Slope: T(rapid.IntRange(0, 1).Draw(t, "slope"))}
	if rapid.Bool().Draw(t, "forced") {
		r.KX, r.KY = draw(-1e-2, 1e-2), draw(1e-4, 1e-2)
	}
	if rapid.Bool().Draw(t, "eddy") {
		r.Smagorinsky, r.Follow, r.FluxUp, r.FluxDown = draw(0.1, 1), draw(0, 0.5), draw(0, 0.5), draw(0, 1)
	}
	return r
}

func TestCollideEqualsTheMatrixForm(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var f [9]float64
		for q := range f {
			f[q] = rapid.Float64Range(-0.02, 0.02).Draw(t, "f")
		}
		r, shear := drawRates[float64](t), rapid.Float64Range(0.2, 2).Draw(t, "shear")
		want := textbook(f, r, shear)
		collide(&f, &r, shear)
		for q := range f {
			if !(math.Abs(f[q]-want[q]) < 1e-15) {
				t.Fatalf("G_%d = %g, want %g", q, f[q], want[q])
			}
		}
	})
}

func TestHalves(t *testing.T) {
	// Bit patterns from IEEE 754: 1, the largest, the smallest, infinity, and ties that round to even.
	for x, want := range map[float32]Half{1: 0x3c00, -65504: 0xfbff, 0x1p-24: 1, 65520: 0x7c00, 2049: 0x6800, 2051: 0x6802, 0x1.8p-24: 2} {
		if got := narrow(x / halfScale); got != want {
			t.Errorf("half(%g) = %#x, want %#x", x, got, want)
		}
	}
	for i := range 1 << 16 {
		if h, x := Half(i), Half(i).widen(); narrow(x) != h && (!math.IsNaN(float64(x)) || h&0x7fff <= 0x7c00) {
			t.Fatalf("%#x widens to %g, which narrows to %#x", h, x, narrow(x))
		}
	}
}
