// Gencuda translates the kernels of Go packages to CUDA C++ and compiles them to PTX.
//
//	go run ./internal/cmd/gencuda [-check] [-out folder] [package...]
//
// It writes cu/package_Function.cu and ptx/package_Function.ptx under the output folder,
// compiles only what has changed, and removes the files of kernels that are gone.
// With -check it compiles everything, writes nothing, and fails on any difference.
// With no packages it does all of the module's.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/motes/motes/internal/atomicfile"
	"github.com/motes/motes/internal/nvrtc"
	"github.com/motes/motes/internal/translate"
	"github.com/motes/motes/kernels/cuda"
)

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if a generated file is out of date")
	out := flag.String("out", "", "output `folder` (default kernels/cuda)")
	flag.Parse()
	if err := run(*check, *out, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(check bool, out string, patterns []string) error {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/motes/motes").Output()
	if err != nil {
		return fmt.Errorf("finding the module: %w", err)
	}
	in := func(path string) string { return filepath.Join(strings.TrimSpace(string(root)), path) }
	if out == "" {
		out = in("kernels/cuda")
	}
	if len(patterns) > 0 {
		return generator{out, check}.generate(patterns...)
	}
	tests := in("internal/kerneltest") // Keeps its PTX out of users' programs.
	return errors.Join(generator{out, check}.generate(in("kernels/...")), generator{tests, check}.generate(tests))
}

type generator struct {
	out   string
	check bool
}

var compiler = sync.OnceValues(func() (*nvrtc.Compiler, error) {
	c, err := nvrtc.Open()
	if err == nil && !strings.Contains(nvrtc.Requirement, "=="+c.Version+".") {
		err = fmt.Errorf("found NVRTC %s, but the embedded PTX is made with %s; install that, or name it in MOTES_NVRTC", c.Version, nvrtc.Requirement)
	}
	return c, err
})

func (g generator) generate(patterns ...string) error {
	program, err := translate.Load("", patterns...)
	if err != nil {
		return err
	}
	kernels, err := program.Kernels()
	if err == nil {
		err = g.prune(program.Packages(), kernels)
	}
	failures := make([]error, len(kernels))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i, kernel := range kernels {
		cores <- struct{}{}
		running.Go(func() {
			failures[i] = g.build(kernel)
			<-cores
		})
	}
	running.Wait()
	return errors.Join(err, errors.Join(failures...))
}

func (g generator) path(kind, name string) string { return filepath.Join(g.out, kind, name+"."+kind) }

func (g generator) build(kernel *translate.Kernel) error {
	if err := g.write(g.path("cu", kernel.Name), []byte(kernel.Source)); err != nil {
		return err
	}
	path := g.path("ptx", kernel.Name)
	old, _ := os.ReadFile(path) // If it is missing it is made.
	if traits, err := cuda.ReadTraits(old); err == nil && traits == kernel.Traits && !g.check {
		return nil
	}
	c, err := compiler()
	if err != nil {
		return err
	}
	ptx, err := kernel.Compile(c)
	if err != nil {
		return err
	}
	return g.write(path, ptx)
}

func (g generator) write(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if g.check {
		return errStale(path)
	}
	return atomicfile.WriteBytes(path, content)
}

// prune removes the files of kernels that these packages no longer have.
func (g generator) prune(packages []string, kernels []*translate.Kernel) (err error) {
	for _, kind := range []string{"cu", "ptx"} {
		for _, pkg := range packages {
			files, _ := fs.Glob(os.DirFS(g.out), kind+"/"+pkg+"_*."+kind)
			for _, file := range files {
				switch path := filepath.Join(g.out, file); {
				case slices.ContainsFunc(kernels, func(k *translate.Kernel) bool { return g.path(kind, k.Name) == path }):
				case g.check:
					err = errors.Join(err, errStale(path))
				default:
					err = errors.Join(err, os.Remove(path))
				}
			}
		}
	}
	return err
}

func errStale(path string) error {
	return fmt.Errorf("%s is out of date; run go generate ./kernels/cuda", path)
}
