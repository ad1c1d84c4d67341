package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/testkit"
)

// The tests of kernels/lattice and toolkit run the generated code beside the Go that it comes from.
func TestGeneratedFilesAreCurrent(t *testing.T) {
	for _, pkg := range []string{"aerosol", "lattice"} {
		folder := filepath.Join(testkit.Root(), "kernels", pkg)
		for name, want := range must.M1(generate(folder)) {
			if got, err := os.ReadFile(filepath.Join(folder, name)); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s is stale (error %v); run go generate ./kernels/%s", name, err, pkg)
			}
		}
	}
}

func TestOtherCodeIsRefusedWithItsLine(t *testing.T) {
	for body, want := range map[string]string{
		"x[i] = hidden":                  "pass hidden to the loop",
		"x[2*i] = 1":                     "own slot",
		"x[0] = x[i]":                    "own slot",
		"break":                          "leaves a switch, or the loop",
		"defer print()":                  "not a statement",
		"var a [2]float64; x[i] = a[i]":  "indexed by constants",
		"switch i { case 1, 2: x[i]++ }": "one value",
	} {
		folder := t.TempDir()
		must.M(os.WriteFile(filepath.Join(folder, "go.mod"), []byte("module p\ngo 1.26"), 0o600))
		must.M(os.WriteFile(filepath.Join(folder, "p.go"), []byte(`package p
			type team struct{}
			func (team) Each(int) func(func(int) bool) { return nil }
			func f(t team, x []float64, hidden float64) {
				for i := range vectors(t, len(x), x).Rest() { _ = i
					`+body+"\n}}"), 0o600))
		if _, err := generate(folder); err == nil || !strings.Contains(err.Error(), "p.go:6:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one at line 6 with %q", body, err, want)
		}
	}
}
