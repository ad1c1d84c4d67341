// Package jit compiles kernels around a user's functions, and keeps the results in a cache.
//
// A build happens in memory, so builds share no files. Its result is one file, named by the
// digest of all its inputs and renamed into place whole.
package jit

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/hook"
	"github.com/motes/motes/internal/nvrtc"
	"github.com/motes/motes/internal/source"
	"github.com/motes/motes/internal/translate"
	"github.com/motes/motes/kernels"
	"github.com/motes/motes/kernels/cuda"
)

// Function is a user's function with its source. It is a [hook.Function].
type Function struct {
	*source.Function
	value any
}

// Find returns a function that is not nil, with its source.
func Find(function any) Function { return Function{source.Find(function), function} }

// Value returns the function itself.
func (f Function) Value() any { return f.value }

// Build gives load the PTX of a kernel with its hooks bound, from the cache if it is there.
func (Function) Build(kernel any, hooks hook.Set, load func(ptx []byte) error) error {
	j := &job{kernel: kernel, hooks: map[string][]*source.Function{}}
	for name, functions := range hooks {
		for _, f := range functions {
			j.hooks[name] = append(j.hooks[name], f.(Function).Function)
		}
	}
	manifest, err := j.identify()
	if err != nil {
		return err
	}
	// PTX that a driver refuses may be from a machine with a newer one, and is built again.
	if ptx := fetch(manifest.SourceDigest); ptx != nil && load(ptx) == nil {
		return nil
	}
	ptx, err := j.compile(&manifest)
	if err != nil {
		return err
	}
	if err := load(ptx); err != nil {
		return fmt.Errorf("%w; the code is from %s, so if the driver is older, set MOTES_NVRTC to the library of %s", err, manifest.Compiler, nvrtc.Requirement)
	}
	if err := publish(manifest.SourceDigest, ptx); err != nil {
		display.Note(fmt.Sprintf("The compiled code cannot be kept for next time (%v); set MOTES_CACHE to a folder that you can write to.", err))
	}
	return nil
}

// job is one build.
type job struct {
	kernel     any
	hooks      map[string][]*source.Function
	translated *translate.Kernel
}

// identify starts the manifest. Unless package variables are read, that needs no translation.
func (j *job) identify() (m Manifest, err error) {
	var names []string
	digest, variables := sha256.New(), false
	fmt.Fprintln(digest, ownDigest(), source.Name(j.kernel), os.Getenv("MOTES_NVRTC"))
	for _, name := range slices.Sorted(maps.Keys(j.hooks)) {
		for _, f := range j.hooks[name] {
			if f.Err != nil {
				return m, f.Err
			}
			fmt.Fprintln(digest, name, f.Digest)
			names, variables = append(names, f.Name), variables || f.Variables
		}
	}
	if variables {
		err = j.translate() // It refuses those that may change.
	}
	return Manifest{Functions: strings.Join(names, ", "), SourceDigest: fmt.Sprintf("%x", digest.Sum(nil))}, err
}

func (j *job) translate() (err error) {
	if j.translated == nil {
		j.translated, err = source.Translate(j.kernel, j.hooks)
	}
	return err
}

// compile completes the manifest, and returns the PTX with that attached.
func (j *job) compile(m *Manifest) ([]byte, error) {
	start := time.Now()
	if err := j.translate(); err != nil {
		return nil, err
	}
	compiler, err := nvrtc.Open()
	if err != nil {
		return nil, err
	}
	ptx, err := j.translated.Compile(compiler)
	if err != nil {
		return nil, err
	}
	m.Kernel, m.Options = j.translated.Name, strings.Join(j.translated.Options(), " ")
	m.Architecture, m.Compiler, m.Seconds = compiler.Architecture, "NVRTC "+compiler.Version, time.Since(start).Seconds()
	return m.attach(ptx, j.translated.Source), nil
}

// ownDigest identifies all of Motes that goes into a build.
var ownDigest = sync.OnceValue(func() string {
	digest := sha256.New()
	fmt.Fprintln(digest, cuda.Headers())
	for _, files := range []fs.FS{kernels.Source, translate.Source} {
		_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error { // Embedded files cannot fail.
			text, _ := fs.ReadFile(files, name) // A folder has none.
			fmt.Fprintf(digest, "%s %d %s", name, len(text), text)
			return nil
		})
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
})
