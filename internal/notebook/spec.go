package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Spec is a kernel.json file, which tells Jupyter how to start a kernel.
type Spec struct {
	Argv          []string `json:"argv"`
	DisplayName   string   `json:"display_name"`
	Language      string   `json:"language"`
	InterruptMode string   `json:"interrupt_mode"`
}

// KernelDir returns the folder of the "motes" kernel in Jupyter's data directory:
// $JUPYTER_DATA_DIR, or else the place where Jupyter looks on this system.
func KernelDir() (string, error) {
	data := os.Getenv("JUPYTER_DATA_DIR")
	if data == "" {
		home, err := os.UserHomeDir()
		switch xdg := os.Getenv("XDG_DATA_HOME"); {
		case err != nil:
			return "", fmt.Errorf("%w; set JUPYTER_DATA_DIR", err)
		case runtime.GOOS == "darwin":
			data = filepath.Join(home, "Library", "Jupyter")
		case xdg != "":
			data = filepath.Join(xdg, "jupyter")
		default:
			data = filepath.Join(home, ".local", "share", "jupyter")
		}
	}
	return filepath.Abs(filepath.Join(data, "kernels", "motes"))
}

func readSpec() (spec Spec, err error) {
	dir, err := KernelDir()
	if err != nil {
		return spec, err
	}
	data, err := os.ReadFile(filepath.Join(dir, "kernel.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return spec, fmt.Errorf("there is no kernel in %s; run gonb-setup, or set JUPYTER_DATA_DIR", dir)
	}
	if err != nil {
		return spec, err
	}
	if json.Unmarshal(data, &spec) != nil || len(spec.Argv) == 0 {
		return spec, fmt.Errorf("kernel.json in %s is damaged; run gonb-setup again", dir)
	}
	return spec, nil
}
