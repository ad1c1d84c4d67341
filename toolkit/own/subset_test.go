package own_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/own"
	"github.com/motes/motes/toolkit/own/testdata/library"
)

var (
	coefficients = [3]float64{1, 2, 3}
	tuned        = 1.0
	byName       = map[string]float64{"a": 1} // want cannot go on a GPU
)

const hour = time.Hour

type antoine struct{ a, b float64 }

func (c antoine) pressure(t float64) float64 { return math.Exp(c.a - c.b/t) }
func (c antoine) String() string             { return fmt.Sprint(c.a) }

func prints(t float64) float64 {
	fmt.Println(t) // want fmt.Println has no GPU version
	return t
}

func callsPrints(t float64) float64 { return prints(t) }

func factorial(n float64) float64 {
	if n < 1 {
		return 1
	}
	return n * factorial(n-1) // want write a loop
}

func TestRefusalsGiveTheLineAndARemedy(t *testing.T) {
	tuned = 2
	local := 3.0
	var messages []string
	for _, f := range []func(float64) float64{
		callsPrints, factorial,
		func(float64) float64 { return rand.Float64() },             // want rand.Float64 has no GPU version
		func(t float64) float64 { return math.J0(t) },               // want math.J0 has no GPU version
		func(t float64) float64 { return t * local },                // want own.Parameters
		func(t float64) float64 { return t * tuned },                // want may be changed at
		func(t float64) float64 { return t * library.Setting },      // want may be changed by other packages
		func(t float64) float64 { return t * toolkit.NaCl.Density }, // want make it a constant
		func(t float64) float64 { return t * float64(hour) },        // want plain numbers
		func(t float64) float64 { return t * byName["a"] },
		func(t float64) float64 { return make([]float64, 2)[0] },           // want arrays of a fixed size
		func(t float64) float64 { return []float64{1, 2}[int(t)] },         // want use an array
		func(t float64) float64 { var d time.Duration; return float64(d) }, // want time.Duration has no GPU version
	} {
		messages = append(messages, fmt.Sprint(own.Check(own.VapourPressure("oil", f))))
	}
	all := strings.Join(messages, "\n")
	for i, line := range strings.Split(string(must.M1(os.ReadFile("subset_test.go"))), "\n") {
		if _, want, marked := strings.Cut(line, "// "+"want"); marked {
			_, message, found := strings.Cut(all, fmt.Sprintf("subset_test.go:%d:", i+1))
			if message, _, _ = strings.Cut(message, "\n"); !found || !strings.Contains(message, strings.TrimSpace(want)) {
				t.Errorf("line %d was not refused with %q", i+1, want)
			}
		}
	}
	if t.Failed() {
		t.Log("\n" + all)
	}
}

func generic[T float32 | float64](x T) T { return x }

func TestFunctionsWithoutSourceStillRunOnTheCPU(t *testing.T) {
	twins := [2]func(float64) float64{func(float64) float64 { return 1 }, func(float64) float64 { return 2 }}
	cpu, state := open(t, "cpu"), smoke(toolkit.Vapour(oil, 0))
	for words, f := range map[string]func(float64) float64{"method": antoine{1, 300}.pressure, "generic": generic[float64], "line of its own": twins[1]} {
		law := own.VapourPressure("oil", f)
		if got := column(run(t, cpu, state, 1, law).Gas(), "vapour_pressure_pa")[1]; got != f(298.15) || len(law.Digest) != 64 {
			t.Errorf("%s: %g Pa with digest %q, want %g", words, got, law.Digest, f(298.15))
		}
		refused(t, own.Check(law), words)
	}
}

func TestWhatUsersWriteIsAccepted(t *testing.T) {
	const scale = 2
	for i, f := range []func(float64) float64{
		formulas.IceVapourPressure, library.Pressure, steady,
		func(t float64) float64 { return antoine{1, 2}.pressure(t) },
		func(t float64) float64 { return scale * coefficients[int(t)%3] * generic(t) },
		func(t float64) float64 { return library.Pressure(t) * library.Exact },
	} {
		if err := own.Check(own.VapourPressure("oil", f)); err != nil {
			t.Errorf("function %d: %v", i, err)
		}
	}
	for _, p := range []toolkit.Own{
		own.Coagulation(fuchs), own.Loss(badLoss), own.Nucleation(ternary, toolkit.Nucleation{}), own.Update(weather, toolkit.StageGas),
	} {
		if err := own.Check(p); err != nil {
			t.Errorf("%s: %v", p.Role, err)
		}
	}
}
