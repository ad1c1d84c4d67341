package jit

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/motes/motes/internal/atomicfile"
	"github.com/motes/motes/kernels/cuda"
)

// Manifest says what a build was made from.
type Manifest struct {
	Functions    string  `json:"functions"`
	Kernel       string  `json:"kernel"`
	SourceDigest string  `json:"source_digest"` // Of the functions, the kernel and the translator.
	Options      string  `json:"options"`
	Architecture string  `json:"architecture"`
	Compiler     string  `json:"compiler"`
	PTXDigest    string  `json:"ptx_digest"` // Of the file up to the manifest.
	Seconds      float64 `json:"compile_s" unit:"s"`
}

const (
	manifestMark = "\n// Motes build: "
	extension    = ".ptx"
	// keptFor is how long a build outlasts its last use.
	keptFor = 30 * 24 * time.Hour
)

// attach appends the CUDA source and the manifest, as comments. PTX must be ASCII.
func (m Manifest) attach(ptx []byte, source string) []byte {
	ptx = cuda.AttachSource(ptx, source)
	m.PTXDigest = fmt.Sprintf("%x", sha256.Sum256(ptx))
	text, _ := json.Marshal(m) // Plain fields cannot fail.
	return fmt.Appendf(ptx, "%s%s\n", manifestMark, strconv.QuoteToASCII(string(text)))
}

// Folder returns the cache's: $MOTES_CACHE, or else motes in the user's cache.
func Folder() (string, error) {
	if folder := os.Getenv("MOTES_CACHE"); folder != "" {
		return folder, nil
	}
	folder, err := os.UserCacheDir()
	return filepath.Join(folder, "motes"), err
}

// read returns a file if it is a whole build of ours, under its right name.
func read(path string) (ptx []byte, m Manifest, ok bool) {
	ptx, _ = os.ReadFile(path) // What is unreadable has no manifest.
	code, line, _ := bytes.Cut(ptx, []byte(manifestMark))
	text, _ := strconv.Unquote(strings.TrimSpace(string(line)))
	return ptx, m, json.Unmarshal([]byte(text), &m) == nil &&
		m.SourceDigest+extension == filepath.Base(path) && m.PTXDigest == fmt.Sprintf("%x", sha256.Sum256(code))
}

// fetch returns the build of these inputs, or nil.
func fetch(digest string) []byte {
	folder, err := Folder()
	if err != nil {
		return nil
	}
	path := filepath.Join(folder, digest+extension)
	ptx, _, ok := read(path)
	if !ok {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // A read-only cache is never swept.
	return ptx
}

// publish stores a build, and removes those of ours that have long been unused.
func publish(digest string, ptx []byte) error {
	folder, err := Folder()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return err
	}
	files, _ := candidates(folder) // Writing reports a failure.
	for _, file := range files {
		if path := filepath.Join(folder, file.Name()); time.Since(file.ModTime()) > keptFor {
			if _, _, ours := read(path); ours {
				_ = os.Remove(path) // Another program may have been first.
			}
		}
	}
	return atomicfile.WriteBytes(filepath.Join(folder, digest+extension), ptx)
}

// candidates returns the files that are named like builds, the most recently used first.
func candidates(folder string) (files []fs.FileInfo, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		name, named := strings.CutSuffix(entry.Name(), extension)
		if file, err := entry.Info(); err == nil && named && len(name) == 2*sha256.Size && file.Mode().IsRegular() {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files, err
}

// Builds returns the manifests in the cache, the most recently used first.
func Builds() (manifests []Manifest, err error) {
	folder, err := Folder()
	if err != nil {
		return nil, err
	}
	files, err := candidates(folder)
	for _, file := range files {
		if _, m, ok := read(filepath.Join(folder, file.Name())); ok {
			manifests = append(manifests, m)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return manifests, err
}
