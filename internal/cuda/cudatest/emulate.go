package cudatest

import (
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/ebitengine/purego"

	"github.com/motes/motes/internal/cuda"
	compiled "github.com/motes/motes/kernels/cuda"
)

//go:embed emulator.cuh
var emulator string

// emulate compiles a kernel's generated CUDA with g++, and returns a way to launch it.
// The result is kept in the checkout's .cache folder.
func emulate(name string, ptx []byte) (func(*cuda.Launch), error) {
	_, file, _, _ := runtime.Caller(0)
	root := filepath.Join(file, "..", "..", "..", "..")
	traits, err := compiled.ReadTraits(ptx)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(root, ".cache", "emulated", fmt.Sprintf("%s-%.8x.so", name, sha256.Sum256([]byte(emulator+traits.Digest))))
	if _, err := os.Stat(path); err != nil {
		if err := compile(root, name, compiled.AttachedSource(ptx), path); err != nil {
			return nil, err
		}
	}
	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	var run func(grid *[3]int, block *[2]int, sharedBytes int, cooperative bool, args, launch []byte)
	purego.RegisterLibFunc(&run, library, "emulate")
	return func(l *cuda.Launch) { run(&l.Grid, &l.Block, l.SharedBytes, l.Cooperative, l.Params[0], l.Params[1]) }, nil
}

// compile builds a kernel from the given source, or else from its generated file.
func compile(root, name, source, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	if source == "" {
		source = fmt.Sprintf("#include %q", name+".cu")
	}
	partial := path + "." + rand.Text()
	compiler := exec.Command("g++", "-std=c++20", "-O1", "-w", "-fno-strict-aliasing", "-fvisibility=hidden", "-shared", "-fPIC",
		"-Ikernels", "-Ikernels/cuda", "-Ikernels/cuda/cu", "-Iinternal", "-Iinternal/kerneltest/cu",
		"-DKERNEL="+name, "-o", partial, "-xc++", "-")
	compiler.Dir, compiler.Stdin = root, strings.NewReader(strings.Replace(emulator, "#include SOURCE", source, 1))
	if output, err := compiler.CombinedOutput(); err != nil {
		return fmt.Errorf("emulating %s needs g++ with C++20: %w\n%s", name, err, output)
	}
	return os.Rename(partial, path)
}
