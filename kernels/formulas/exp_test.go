package formulas

import (
	"math"
	"testing"
)

func TestExpMatchesTheLibrary(t *testing.T) {
	for x := -700.0; x <= 700; x += 0.01737 {
		if got, want := exp(x), math.Exp(x); !(math.Abs(got/want-1) <= 7e-16) {
			t.Fatalf("exp(%g) = %g, want %g", x, got, want)
		}
	}
}
