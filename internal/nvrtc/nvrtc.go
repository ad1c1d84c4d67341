// Package nvrtc compiles CUDA C++ to PTX with NVIDIA's run-time compiler, which needs no GPU.
package nvrtc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/ebitengine/purego"
)

// Requirement is the release that the embedded PTX is made with, as pip names it.
// It is the oldest 12.x, whose PTX every CUDA 12 driver loads.
const Requirement = "nvidia-cuda-nvrtc-cu12==12.0.140"

// ErrMissing says that NVRTC was not found.
var ErrMissing = errors.New("NVRTC not found")

const soname, newer = "libnvrtc.so.12", "libnvrtc.so.13"

// Compiler is a loaded NVRTC. It is safe for concurrent use.
type Compiler struct {
	Version      string // Such as "12.0".
	Architecture string // The oldest that both it and Motes support, such as "compute_70".

	create           func(program *uintptr, source, name string, headers int32, texts, names **byte) int32
	compile          func(program uintptr, count int32, options **byte) int32
	destroy          func(program *uintptr) int32
	logSize, ptxSize func(program uintptr, size *int) int32
	log, ptx         func(program uintptr, text *byte) int32
}

// Open loads the library that $MOTES_NVRTC names, or else the first found in .cache/nvidia or .venv of the
// working folder or one above, in ~/.cache/nvidia, in an active Python environment, or on the system.
func Open() (*Compiler, error) {
	var failure error
	for _, path := range candidates() {
		// NVRTC opens its built-ins by bare name, and finds them only if they are loaded or on the system's path.
		builtins, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "libnvrtc-builtins.so.*"))
		for _, name := range builtins {
			_, _ = purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL) // Compiling reports a failure.
		}
		library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err == nil {
			return bind(library)
		}
		failure = cmp.Or(failure, err)
	}
	return nil, fmt.Errorf("%w (%w); run `python3 -m pip install --target ~/.cache/nvidia %s`, or set MOTES_NVRTC to the path of %s",
		ErrMissing, failure, Requirement, soname)
}

func candidates() (paths []string) {
	if path := os.Getenv("MOTES_NVRTC"); path != "" {
		return []string{path}
	}
	look := func(folder, pattern string) {
		found, _ := fs.Glob(os.DirFS(folder), pattern) // An empty folder has nothing.
		for _, path := range found {
			paths = append(paths, filepath.Join(folder, path))
		}
	}
	const site = "lib/python3*/site-packages"
	for _, name := range []string{soname, newer} { // More drivers load the older one's PTX.
		wheel := "/nvidia/*/lib/" + name
		for folder, _ := os.Getwd(); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			look(folder, ".cache/nvidia"+wheel)
			look(folder, ".venv/"+site+wheel)
		}
		look(os.Getenv("HOME"), ".cache/nvidia"+wheel)
		look(os.Getenv("VIRTUAL_ENV"), site+wheel)
		look(os.Getenv("CONDA_PREFIX"), "lib/"+name)
		look(cmp.Or(os.Getenv("CUDA_HOME"), "/usr/local/cuda"), "lib64/"+name)
		paths = append(paths, name)
	}
	return paths
}

func bind(library uintptr) (*Compiler, error) {
	c := new(Compiler)
	var version func(major, minor *int32) int32
	for name, function := range map[string]any{
		"Version": &version, "CreateProgram": &c.create, "CompileProgram": &c.compile, "DestroyProgram": &c.destroy,
		"GetProgramLogSize": &c.logSize, "GetProgramLog": &c.log, "GetPTXSize": &c.ptxSize, "GetPTX": &c.ptx,
	} {
		address, err := purego.Dlsym(library, "nvrtc"+name)
		if err != nil {
			return nil, fmt.Errorf("%w (%w); set MOTES_NVRTC to the path of %s", ErrMissing, err, soname)
		}
		purego.RegisterFunc(function, address)
	}
	var major, minor int32
	version(&major, &minor)
	c.Version, c.Architecture = fmt.Sprintf("%d.%d", major, minor), "compute_70"
	if major >= 13 {
		c.Architecture = "compute_75"
	}
	return c, nil
}

// Compile returns the PTX of source, which may include the given headers.
func (c *Compiler) Compile(name, source string, headers map[string]string, options []string) ([]byte, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	cStrings := func(texts []string) **byte {
		pointers := make([]*byte, len(texts)+1)
		for i, text := range texts {
			pointers[i] = &append([]byte(text), 0)[0]
			pins.Pin(pointers[i])
		}
		return &pointers[0]
	}
	names := slices.Sorted(maps.Keys(headers))
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = headers[name]
	}
	var program uintptr
	if code := c.create(&program, source, name, int32(len(names)), cStrings(texts), cStrings(names)); code != 0 {
		return nil, fmt.Errorf("compiling %s: NVRTC error %d", name, code)
	}
	defer c.destroy(&program)
	read := func(size func(uintptr, *int) int32, get func(uintptr, *byte) int32) string {
		var n int
		size(program, &n)
		text := make([]byte, n+1)
		get(program, &text[0])
		return strings.TrimRight(string(text), "\x00")
	}
	if code := c.compile(program, int32(len(options)), cStrings(options)); code != 0 {
		return nil, fmt.Errorf("compiling %s: NVRTC error %d:\n%s", name, code, read(c.logSize, c.log))
	}
	return []byte(read(c.ptxSize, c.ptx)), nil
}
