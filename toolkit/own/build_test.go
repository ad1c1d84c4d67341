package own_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/cuda"
	"github.com/motes/motes/internal/cuda/cudatest"
	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/jit"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/own"
	"github.com/motes/motes/toolkit/own/testdata/library"
)

// fakeGPU installs a driver, with an empty cache, and returns the cache's folder.
func fakeGPU(t *testing.T, fake *cudatest.Fake) string {
	t.Cleanup(cuda.Replace(fake))
	t.Cleanup(func() {
		if leaks := fake.Leaks(); len(leaks) > 0 {
			t.Errorf("leaks: %v", leaks)
		}
	})
	t.Setenv("MOTES_CACHE", t.TempDir())
	return os.Getenv("MOTES_CACHE")
}

func setFirst(s own.Slot, _ formulas.Particle, _ own.Box) own.Slot {
	s.Number = library.Exact
	return s
}

func setSecond(s own.Slot, _ formulas.Particle, _ own.Box) own.Slot {
	s.Number = 1.0 / 3
	return s
}

func TestConcurrentBuildsNeverMixAndKeepEveryDigit(t *testing.T) {
	needCompiler(t)
	if t.Setenv("MOTES_CACHE", t.TempDir()); device.Count() == 0 {
		fakeGPU(t, &cudatest.Fake{Emulate: true})
	}
	gpu, state := open(t, "cuda"), smoke(toolkit.Slots(4))
	var running sync.WaitGroup
	for i := range 3 {
		running.Go(func() {
			f, want := setFirst, 0.30000000000000004
			if i == 1 {
				f, want = setSecond, 1.0/3
			}
			result, err := attempt(gpu, state, 1, own.Update(f, toolkit.StageGas))
			if err != nil {
				t.Error(err)
			} else if got := column(result.Particles(), "number_m3")[0]; got != want {
				t.Errorf("number = %.17g, want %.17g", got, want)
			}
		})
	}
	running.Wait()
	builds := must.M1(jit.Builds())
	if len(builds) != 2 || builds[0].PTXDigest == builds[1].PTXDigest || must.M1(own.Builds()).NumRows() != 2 {
		t.Fatalf("builds = %v, want two", builds)
	}
	refused(t, fmt.Errorf("%v", builds[0]), "aerosol_Update3", "-fmad=true", "compute_7", "NVRTC 1")
}

func TestTheCacheServesOnlyWholeBuildsOfTheSameInputs(t *testing.T) {
	needCompiler(t)
	fake := new(cudatest.Fake)
	folder := fakeGPU(t, fake)
	first := own.Update(setFirst, toolkit.StageGas)
	upload := func(p toolkit.Own) error {
		gpu := must.M1(toolkit.Open("cuda"))
		_, err := gpu.Upload(smoke(), p)
		return errors.Join(err, gpu.Close())
	}
	must.M(upload(first))
	path := filepath.Join(folder, must.M1(jit.Builds())[0].SourceDigest+".ptx")
	whole := must.M1(os.ReadFile(path))
	rebuilds := func() bool {
		before := must.M1(os.Stat(path))
		must.M(upload(first))
		return !os.SameFile(before, must.M1(os.Stat(path)))
	}
	if first.Parameter0 = 5; rebuilds() {
		t.Error("the same code was built again")
	}
	refused(t, upload(own.Update(printsSlot, toolkit.StageGas)), "build_test.go:", "no GPU version")
	if len(must.M1(jit.Builds())) != 1 {
		t.Error("a failed build was published")
	}

	// Clean-up takes an old build, and nothing that only looks like one.
	old := time.Now().AddDate(0, -2, 0)
	foreign := []string{"notes.txt", strings.Repeat("a", 64) + ".ptx"}
	for _, name := range foreign {
		must.M(errors.Join(os.WriteFile(filepath.Join(folder, name), whole, 0o600), os.Chtimes(filepath.Join(folder, name), old, old)))
	}
	must.M(errors.Join(os.Chtimes(path, old, old), upload(own.Update(setSecond, toolkit.StageGas))))
	left := must.M1(fs.Glob(os.DirFS(folder), "*"))
	if len(left) != 3 || slices.Contains(left, filepath.Base(path)) {
		t.Errorf("the cache holds %q, want the new build and %q", left, foreign)
	}

	other := must.M1(os.ReadFile(filepath.Join(folder, must.M1(jit.Builds())[0].SourceDigest+".ptx")))
	for what, content := range map[string][]byte{"another build": other, "damaged code": []byte(strings.Replace(string(whole), "ret;", "exit;", 1))} {
		if must.M(os.WriteFile(path, content, 0o600)); !rebuilds() {
			t.Errorf("%s was loaded", what)
		}
	}
}

func printsSlot(s own.Slot, _ formulas.Particle, _ own.Box) own.Slot {
	fmt.Print()
	return s
}

func TestAMissingCompilerSaysHowToGetIt(t *testing.T) {
	fakeGPU(t, new(cudatest.Fake))
	t.Setenv("MOTES_NVRTC", filepath.Join(t.TempDir(), "absent.so"))
	_, err := open(t, "cuda").Upload(smoke(), own.Coagulation(fuchs))
	if refused(t, err, "pip install", "MOTES_NVRTC"); !errors.Is(err, own.ErrNoCompiler) {
		t.Errorf("%v is not ErrNoCompiler", err)
	}
	summary := run(t, open(t, "cuda", toolkit.OrCPU), smoke(), 1, own.Coagulation(fuchs)).Table()
	refused(t, fmt.Errorf("%v", summary), "why the CPU", "pip install")
}

func TestOtherPackagesLinkNoCompiler(t *testing.T) {
	const module = "github.com/motes/motes/"
	linked := strings.Fields(string(must.M1(exec.Command("go", "list", "-deps", module+"toolkit", module+"toolkit/flow", module+"plots", module+"arrowio").Output())))
	for _, unwanted := range []string{module + "internal/translate", module + "internal/nvrtc", module + "kernels", "go/types"} {
		if slices.Contains(linked, unwanted) {
			t.Errorf("%s is linked", unwanted)
		}
	}
}
