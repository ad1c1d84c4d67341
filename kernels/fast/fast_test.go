package fast

import (
	"math"
	"testing"
)

func TestExpMatchesTheLibrary(t *testing.T) {
	for x := -700.0; x <= 700; x += 0.01737 {
		if got, want := Exp(x), math.Exp(x); !(math.Abs(got/want-1) <= 7e-16) {
			t.Fatalf("Exp(%g) = %g, want %g", x, got, want)
		}
	}
}

func TestLogAndRoughMatchTheLibrary(t *testing.T) {
	for e := -700.0; e <= 700; e += 0.01737 {
		for _, x := range []float64{math.Exp(e), 1 + e/1500, 1 + e*1e-12} {
			if got, want := Log(x), math.Log(x); !(math.Abs(got-want) <= 7e-16*math.Abs(want)) {
				t.Fatalf("Log(%g) = %g, want %g", x, got, want)
			}
			if got := Rough(x); !(math.Abs(got*x-1) <= 0.06) {
				t.Fatalf("Rough(%g) = %g, want %g", x, got, 1/x)
			}
		}
	}
	if log, rough := Log(0), Rough(0); !(log < -708 && log > -710 && rough > 1e307 && rough <= math.MaxFloat64) {
		t.Errorf("at 0, Log is %g and Rough is %g", log, rough)
	}
}
