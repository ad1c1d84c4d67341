package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/motes/motes/internal/notebook"
)

// kernelDir is the kernel's folder, which holds all that is installed:
//
//	kernel.json  tells Jupyter to start shims/gonb
//	bin/         gonb, goimports, gopls, this program, and a link to go
//	shims/       links to this program
//	source       a link to the Motes module, or a copy of it
type kernelDir string

func (k kernelDir) path(names ...string) string {
	return filepath.Join(append([]string{string(k)}, names...)...)
}

// refuseForeign protects someone else's kernel of the same name.
func (k kernelDir) refuseForeign() error {
	_, foreign := os.Stat(k.path("shims"))
	if entries, _ := os.ReadDir(k.path()); len(entries) > 0 && foreign != nil {
		return fmt.Errorf("%s was not made by gonb-setup; move it away, or set JUPYTER_DATA_DIR", k)
	}
	return nil
}

// install may be run any number of times, and rebuilds only what has changed.
func (k kernelDir) install(source string) error {
	goCommand, err := findGo()
	if err != nil {
		return err
	}
	source, temporary, err := findSource(source)
	if err != nil {
		return err
	}
	if err := k.refuseForeign(); err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(k.path("shims"), 0o777), os.MkdirAll(k.path("bin"), 0o777)); err != nil {
		return err
	}
	if err := k.setSource(source, temporary); err != nil {
		return err
	}
	if source, err = k.source(); err != nil {
		return err
	}

	fmt.Println("Building GoNB, goimports, gopls and Motes; the first time takes a few minutes.")
	build := []string{"build", "-ldflags=-s", "-buildvcs=false", "-o", k.path("bin") + "/"}
	for _, args := range [][]string{
		append(build, "-modfile=cmd/gonb-setup/tools.mod", "tool"),
		append(build, "./cmd/gonb-setup"),
	} {
		if _, err := output(source, goCommand, args...); err != nil {
			return err
		}
	}

	err = link(goCommand, k.path("bin", "go"))
	for name := range shims {
		err = errors.Join(err, link("../bin/gonb-setup", k.path("shims", name)))
	}
	if err != nil {
		return err
	}
	spec, _ := json.MarshalIndent(notebook.Spec{
		Argv:        []string{k.path("shims", "gonb"), "-kernel", "{connection_file}"},
		DisplayName: "Go (Motes)", Language: "go", InterruptMode: "message",
	}, "", " ")
	if err := os.WriteFile(k.path("kernel.json"), spec, 0o666); err != nil {
		return err
	}
	// Compile now what the first cell would otherwise wait for.
	if _, err := output(source, goCommand, append([]string{"build"}, cellPackages(source)...)...); err != nil {
		return err
	}
	fmt.Println("Installed the kernel \"motes\" in", k)
	return nil
}

// findGo returns the go command of the toolchain in use, never a link or wrapper such as our own.
func findGo() (string, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return "", errors.New("go is not on the PATH; install Go 1.26 or newer")
	}
	root, err := output("", "go", "env", "GOROOT")
	return filepath.Join(strings.TrimSpace(string(root)), "bin", "go"), err
}

// link makes or replaces a symbolic link, leaving a right one alone for kernels that are running.
func link(target, name string) error {
	if now, _ := os.Readlink(name); now == target {
		return nil
	}
	return errors.Join(os.RemoveAll(name), os.Symlink(target, name))
}

func (k kernelDir) uninstall() error {
	if _, err := os.Stat(k.path()); errors.Is(err, fs.ErrNotExist) {
		fmt.Println("There is no kernel in", k)
		return nil
	}
	if err := k.refuseForeign(); err != nil {
		return err
	}
	if err := os.RemoveAll(k.path()); err != nil {
		return err
	}
	fmt.Println("Removed", k)
	return nil
}
