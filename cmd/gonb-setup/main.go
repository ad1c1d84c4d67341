// Command gonb-setup installs, checks and removes the Jupyter kernel "motes": GoNB, set up so
// that a cell can use this module with no set-up cell and no import lines.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/motes/motes/internal/notebook"
)

const usage = `Usage:
  gonb-setup [FOLDER]    install the kernel; put the starter notebooks in FOLDER, with
                         JupyterLab in FOLDER/.venv if there is none on the PATH
  gonb-setup -check      say what is missing and how to mend it
  gonb-setup -uninstall  remove the kernel, and leave notebooks and results

The kernel lives in Jupyter's data directory, which JUPYTER_DATA_DIR overrides.

`

func main() {
	// Go repeats go-nvml's pages of warnings in every build, where they would bury a cell's own errors.
	_ = os.Setenv("CGO_CPPFLAGS", cmp.Or(os.Getenv("CGO_CPPFLAGS"), "-Wno-deprecated-declarations"))
	run := setup
	if shim, ok := shims[filepath.Base(os.Args[0])]; ok {
		run = func() error { return runShim(shim) }
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "gonb-setup:", err)
		os.Exit(1)
	}
}

func setup() error {
	check := flag.Bool("check", false, "check the installation, and change nothing")
	uninstall := flag.Bool("uninstall", false, "remove the kernel")
	source := flag.String("source", "", "use the Motes source in `DIR`, not the one that this program came from")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() > 1 || (*check || *uninstall) && flag.NArg()+flag.NFlag() > 1 {
		flag.Usage()
		os.Exit(2)
	}
	dir, err := notebook.KernelDir()
	if err != nil {
		return err
	}
	k := kernelDir(dir)
	switch {
	case *check:
		return k.check()
	case *uninstall:
		return k.uninstall()
	}
	if err := k.install(*source); err != nil || flag.NArg() == 0 {
		return err
	}
	return k.startFolder(flag.Arg(0))
}

// output runs a program in dir and returns what it printed; an error holds its complaints.
func output(dir, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, out, exit.Stderr)
	}
	return out, err
}
