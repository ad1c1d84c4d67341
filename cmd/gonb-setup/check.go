package main

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/motes/motes/internal/notebook"
)

// trialCell says which device a notebook gets, and why if it is not a GPU.
const trialCell = `%%
must.M(must.M1(toolkit.Open("cuda", toolkit.OrCPU)).Close())`

// check reports on each part. A machine with no usable GPU or no JupyterLab passes, with a note.
func (k kernelDir) check() error {
	faults := 0
	report := func(part, found string, err error) {
		status := "ok"
		if err != nil {
			status, found = "MISSING", err.Error()
			faults++
		}
		fmt.Printf("%-8s%-11s%s\n", status, part, found)
	}
	if _, err := os.Stat(k.path("kernel.json")); err != nil {
		report("kernel", "", fmt.Errorf("none in %s; run gonb-setup", k))
		if _, err := findGo(); err != nil {
			report("go", "", err)
		}
		return errors.New("the kernel is not installed")
	}
	report("kernel", k.path(), nil)
	source, err := k.source()
	report("source", source, err)
	for _, program := range []string{"go", "gonb", "goimports", "gopls"} {
		version, err := versionOf(k.path("bin", program))
		report(program, version, err)
	}
	if faults == 0 {
		device, err := tryCell()
		report("trial cell", device, err)
	}
	if lab, err := exec.LookPath("jupyter-lab"); err == nil {
		report("JupyterLab", lab, nil)
	} else {
		fmt.Printf("%-8s%-11s%s\n", "note", "JupyterLab", "not on the PATH; `gonb-setup FOLDER` installs it in FOLDER/.venv")
	}
	if faults > 0 {
		return errors.New("the kernel cannot run cells until that is mended")
	}
	return nil
}

func versionOf(program string) (string, error) {
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		return "", fmt.Errorf("%w; run gonb-setup again", err)
	}
	if info.Path == "cmd/go" {
		return info.GoVersion, nil
	}
	return info.Main.Version, nil
}

func tryCell() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute) // The build cache may be cold.
	defer cancel()
	kernel, err := notebook.Start(ctx, os.TempDir())
	if err != nil {
		return "", err
	}
	defer kernel.Close()
	outputs, err := kernel.Execute(trialCell)
	if err != nil {
		return "", fmt.Errorf("%w\nRun gonb-setup again", err)
	}
	return notebook.PlainText(outputs), nil
}
