package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// startFolder gives a folder the starter notebooks that it lacks, and JupyterLab if the machine has none.
func (k kernelDir) startFolder(folder string) error {
	source, err := k.source()
	if err != nil {
		return err
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return err
	}
	if err := copyNew(filepath.Join(source, "notebooks"), folder); err != nil {
		return err
	}
	fmt.Println("The starter notebooks are in", folder+"; files already there were kept.")

	lab := "jupyter-lab"
	if _, err := exec.LookPath(lab); err != nil {
		lab = ".venv/bin/jupyter-lab"
		if err := installJupyter(folder, filepath.Join(source, "requirements.txt")); err != nil {
			return errors.Join(err, errors.New("install Python 3.10 or newer with its venv module, or JupyterLab itself, and run gonb-setup again"))
		}
	}
	fmt.Printf("Start with:\n  cd '%s' && %s chamber.ipynb\n", strings.ReplaceAll(folder, "'", `'\''`), lab)
	return nil
}

func installJupyter(folder, requirements string) error {
	fmt.Println("There is no JupyterLab on the PATH; installing it in .venv there.")
	if _, err := output(folder, "python3", "-m", "venv", ".venv"); err != nil {
		return err
	}
	_, err := output(folder, filepath.Join(folder, ".venv", "bin", "python"), "-m", "pip", "install", "-q", "-r", requirements)
	return err
}
