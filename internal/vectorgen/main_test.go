package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/motes/motes/internal/testkit"
)

// kernels/lattice tests the generated code by running it.
func TestGeneratedFilesAreCurrent(t *testing.T) {
	folder := filepath.Join(testkit.Root(), "kernels", "lattice")
	files, err := generate(folder)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join(folder, name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale (error %v); run go generate ./kernels/lattice", name, err)
		}
	}
}

func TestOtherCodeIsRefusedWithItsLine(t *testing.T) {
	for _, line := range []string{"f[0] = f[1] / f[2]", "f[0] += 1", "if f[0] > 0 {}", "for {}", "f[0] = exp(f[1])", "f[0] = unset"} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "collide.go"), []byte("package p\nfunc Collide() {\n"+line+"\n}"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := generate(folder); err == nil || !strings.Contains(err.Error(), "collide.go:3:") {
			t.Errorf("%s: error %v, want one at line 3", line, err)
		}
	}
}
