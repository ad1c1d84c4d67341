package lattice

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/internal/vector"
	"pgregory.net/rapid"
)

func TestVectorRowsEqualScalarRows(t *testing.T) {
	widest := vector.Bytes
	defer func() { vector.Bytes = widest }()
	for _, vector.Bytes = range []int{32, 64} {
		t.Run(fmt.Sprint(8*vector.Bytes, " bits"), func(t *testing.T) {
			if vector.Bytes > widest {
				t.Skip("this processor has no such vectors")
			}
			testkit.Property(t, compareRows[float64, float64](1e-16))
			testkit.Property(t, compareRows[float32, float32](3e-8))
			testkit.Property(t, compareRows[Half, float32](0x1p-14)) // The last bit of a half under 1/8.
		})
	}
}

// compareRows also shows that a row function writes nothing beyond its cells.
func compareRows[S Stored, T Real](tolerance float64) func(*rapid.T) {
	return func(t *rapid.T) {
		const pitch = 64
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		r, n, rows := drawRates[T](t), rapid.IntRange(1, 40).Draw(t, "cells"), rapid.IntRange(1, 3).Draw(t, "rows")
		want, shear := make([]S, 9*5*pitch), make([]T, pitch)
		for i := range want {
			want[i], shear[i%pitch] = Store[S](T(0.02*random.Float64()-0.01)), T(2*random.Float64())
		}
		var now View
		for q := range now {
			now[q] = (5*q+1)*pitch + 3
		}
		got, from, to := slices.Clone(want), Arrivals(&now, pitch), InPlace(&now, pitch)
		rowByRow(scalarRow[S, T])(&want[0], &from, &to, &r, &shear[0], n, rows, pitch)
		vectorRow[S](&r)(&got[0], &from, &to, &r, &shear[0], n, rows, pitch)
		for i := range want {
			if a, b := Load[S, T](got[i]), Load[S, T](want[i]); !(math.Abs(float64(a-b)) <= tolerance) {
				t.Fatalf("element %d = %g, want %g", i, a, b)
			}
		}
	}
}
