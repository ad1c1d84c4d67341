package source

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/janpfeifer/must"
)

const cell = `package main

import (
	"math"
	"example.com/absent/plots"
)

const (
	a = iota
	b
)

var (
	table  = [2]float64{1, 2}
	unused = 3
)

type pair struct{ x, y float64 }

func (p pair) sum() float64 { return p.x + p.y }

func state() {}

func helper(x float64) float64 { return math.Sqrt(x) }

func rate(x float64) float64 {
	state := pair{x, table[b]}
	return helper(state.sum()) * 0.25
}

func main() { plots.Show(rate(1)) }
`

// locate finds a function in a program that was built before or after its source was written.
func locate(t *testing.T, code, function string, line int, written time.Time) *Function {
	t.Helper()
	file := filepath.Join(t.TempDir(), "main.go")
	must.M(errors.Join(os.WriteFile(file, []byte(code), 0o600), os.Chtimes(file, written, written)))
	f := new(Function)
	f.Err = f.locate(runtime.Frame{Function: function, File: file, Line: line})
	return f
}

func TestTheDigestCoversWhatAFunctionUsesAndNoMore(t *testing.T) {
	past := built().Add(-time.Hour)
	original := locate(t, cell, "main.rate", 0, past)
	if original.Err != nil || !original.Variables || strings.Contains(original.Text, "unused") {
		t.Fatalf("found %+v", original)
	}
	for _, c := range []struct {
		from, to string
		matters  bool
	}{
		{"0.25", "0.25000000000000006", true},
		{"math.Sqrt", "math.Cbrt", true},
		{`"math"`, `math "math/cmplx"`, true},
		{"p.x + p.y", "p.x - p.y", true},
		{"{1, 2}", "{1, 3}", true},
		{"a = iota\n", "a = iota\nc\n", true},
		{"x, y float64", "y, x float64", true},
		{"rate(1)", "rate(2)", false},
		{"unused = 3", "unused = 4", false},
		{"state() {}", "state() { println() }", false},
		{"{ return math.Sqrt(x) }", "{\n// A comment.\n\nreturn math.Sqrt(\nx,\n)\n}", false},
	} {
		f := locate(t, strings.Replace(cell, c.from, c.to, 1), "main.rate", 0, past)
		if changed := f.Digest != original.Digest; f.Err != nil || changed != c.matters {
			t.Errorf("%q for %q: the digest changed: %v, want %v (error %v)", c.to, c.from, changed, c.matters, f.Err)
		}
	}
}

func TestALiteralDependsOnTheConstantsAroundIt(t *testing.T) {
	digests := map[string]bool{}
	for _, constants := range []string{"k = 1; const j = 1", "k = 1; const j = 2", "k = 2; const j = 1"} {
		code := "package main\nfunc main() {\nconst " + constants + "\nuse(func() {\nuse(func() int { return k })\n})\n}"
		f := locate(t, code, "main.main.func1.1", 5, built().Add(-time.Hour))
		if digests[f.Digest] = true; f.Err != nil || !strings.HasPrefix(f.Text, "func() int") {
			t.Fatalf("found %+v", f)
		}
	}
	if len(digests) != 2 {
		t.Errorf("%d digests, want one for each value of k", len(digests))
	}
}

func TestCapturedVariablesTieTheDigestToTheProgram(t *testing.T) {
	code := "package main\nfunc main() {\nk := 1\nuse(func() int { return k })\n}"
	first := locate(t, code, "main.main.func1", 4, built().Add(-time.Hour))
	defer func(before func() []byte) { programDigest = before }(programDigest)
	programDigest = func() []byte { return []byte("another") }
	if second := locate(t, code, "main.main.func1", 4, built().Add(-time.Hour)); second.Err != nil || first.Digest == second.Digest {
		t.Errorf("both programs give %+v", second)
	}
}

func TestSourceThatMayNotBeTheProgramsIsRefused(t *testing.T) {
	past := built().Add(-time.Hour)
	for want, f := range map[string]*Function{
		"has changed since":  locate(t, cell, "main.rate", 0, built().Add(time.Second)),
		"build it again":     locate(t, cell, "main.gone", 0, past),
		"cannot be read":     locate(t, cell[:50], "main.rate", 0, past),
		"which import":       locate(t, strings.Replace(cell, "math.Sqrt", "maths.Sqrt", 1), "main.rate", 0, past),
		"remove the dot":     locate(t, strings.Replace(cell, `"example`, `. "example`, 1), "main.rate", 0, past),
		"absent/plots canno": locate(t, cell, "main.main", 0, past),
	} {
		if !strings.Contains(fmt.Sprint(f.Err), want) {
			t.Errorf("error = %v, want one with %q", f.Err, want)
		}
	}
	if err := new(Function).locate(runtime.Frame{Function: "main.rate", File: "example.com/x/main.go"}); !strings.Contains(fmt.Sprint(err), "-trimpath") {
		t.Errorf("error = %v", err)
	}
}

func square(x float64) float64 { return x * x }

// outer has no instruction of its own before those of square.
func outer(x float64) float64 { return square(x) }

func TestAFunctionIsNotTakenForOneInlinedInIt(t *testing.T) {
	if f := Find(outer); f.Err != nil || !strings.HasPrefix(f.Text, "func outer") || len(f.Digest) != 2*sha256.Size {
		t.Errorf("found %+v", f)
	}
}
