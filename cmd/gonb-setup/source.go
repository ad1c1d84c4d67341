package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"
)

const module = "github.com/motes/motes"

// findSource returns the folder of the Motes module, and whether it is one that people clear
// away after installing: an unpacked archive, or the module cache.
func findSource(given string) (dir string, temporary bool, err error) {
	if given != "" {
		if !isModule(given) {
			return "", false, fmt.Errorf("-source %s has no go.mod of %s; name the top folder of a checkout", given, module)
		}
		dir, err = filepath.Abs(given)
		return dir, false, err
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" { // From go install or go run, at a version.
		out, err := output(os.TempDir(), "go", "mod", "download", "-json", module+"@"+info.Main.Version)
		if err != nil {
			return "", false, err
		}
		var download struct{ Dir string }
		err = json.Unmarshal(out, &download)
		return download.Dir, true, err
	}
	self, _ := os.Executable()
	if archive := filepath.Dir(filepath.Dir(self)); isModule(archive) {
		_, noGit := os.Stat(filepath.Join(archive, ".git"))
		return archive, noGit != nil, nil
	}
	for dir, _ = os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isModule(dir) {
			return dir, false, nil
		}
	}
	return "", false, errors.New("cannot find the Motes source; name a checkout or an unpacked release with -source")
}

func isModule(dir string) bool {
	mod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	return err == nil && modfile.ModulePath(mod) == module
}

// setSource copies a temporary source, and links a checkout so that cells see edits to it.
func (k kernelDir) setSource(source string, temporary bool) error {
	if source == k.path("source") {
		return nil
	}
	if !temporary {
		return link(source, k.path("source"))
	}
	if err := os.RemoveAll(k.path("source")); err != nil {
		return err
	}
	return copyNew(source, k.path("source"))
}

// source returns the module's own path, by which the build cache knows it.
func (k kernelDir) source() (string, error) {
	source, err := os.Readlink(k.path("source"))
	if err != nil {
		source = k.path("source")
	}
	if !isModule(source) {
		return "", fmt.Errorf("the Motes source is no longer in %s; run gonb-setup again", source)
	}
	return source, nil
}

// copyNew copies the files under from that to lacks, less hidden ones and built programs.
func copyNew(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		target := filepath.Join(to, name)
		unwanted := name != "." && strings.HasPrefix(filepath.Base(name), ".") || name == "bin"
		switch {
		case err != nil:
			return err
		case entry.IsDir() && unwanted:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o777)
		case unwanted || !entry.Type().IsRegular():
			return nil
		}
		if _, err := os.Lstat(target); err == nil {
			return nil
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		return os.WriteFile(target, data, 0o666)
	})
}
