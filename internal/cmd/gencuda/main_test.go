package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/nvrtc"
	"github.com/motes/motes/internal/translate"
)

const pkg = "../../kerneltest"

func needCompiler(t *testing.T) *nvrtc.Compiler {
	c, err := compiler()
	if errors.Is(err, nvrtc.ErrMissing) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	return must.M1(c, err)
}

func TestPTXDoesNotDependOnWhatItsThreadCompiledBefore(t *testing.T) {
	c := needCompiler(t)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for _, kernel := range must.M1(must.M1(translate.Load("", pkg)).Kernels()) {
		if first := must.M1(kernel.Compile(c)); !bytes.Equal(first, must.M1(kernel.Compile(c))) {
			t.Errorf("%s compiled differently the second time", kernel.Name)
		}
	}
}

func TestGeneratingAndChecking(t *testing.T) {
	needCompiler(t)
	out := t.TempDir()
	must.M(run(false, out, []string{pkg}))
	for _, file := range []string{"cu/kerneltest_Language.cu", "ptx/kerneltest_Language.ptx"} {
		if !bytes.Equal(must.M1(os.ReadFile(filepath.Join(out, file))), must.M1(os.ReadFile(filepath.Join(pkg, file)))) {
			t.Errorf("%s differs from the committed file, which was made in another folder", file)
		}
	}
	edited, orphan := filepath.Join(out, "ptx", "kerneltest_Sort.ptx"), filepath.Join(out, "cu", "kerneltest_Gone.cu")
	must.M(os.WriteFile(edited, append(must.M1(os.ReadFile(edited)), '\n'), 0o600))
	must.M(os.WriteFile(orphan, nil, 0o600))
	err := run(true, out, []string{pkg})
	if err == nil || strings.Count(err.Error(), "out of date") != 2 || !strings.Contains(err.Error(), edited) || !strings.Contains(err.Error(), orphan) {
		t.Errorf("the check found: %v", err)
	}
	must.M(run(false, out, []string{pkg}))
	if _, err := os.Stat(orphan); err == nil {
		t.Error("the file of a kernel that is gone was kept")
	}
}
