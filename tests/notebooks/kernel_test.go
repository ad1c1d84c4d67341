// Package notebooks tests the installed kernel, motes-nb and the course. `make check` runs every notebook.
package notebooks

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/motes/motes/internal/notebook"
	"github.com/motes/motes/internal/testkit"
)

// useKernel selects the kernel that `make setup` installs. Without it the test is skipped, or in CI fails.
func useKernel(t testing.TB) {
	t.Helper()
	data := filepath.Join(testkit.Root(), ".venv", "share", "jupyter")
	if _, err := os.Stat(filepath.Join(data, "kernels", "motes")); err != nil {
		testkit.Missing(t, "%v; run make setup", err)
	}
	t.Setenv("JUPYTER_DATA_DIR", data)
	t.Setenv("MOTES_CHECKPOINTS", "")
}

func startKernel(t testing.TB, dir string) *notebook.Kernel {
	t.Helper()
	useKernel(t)
	kernel, err := notebook.Start(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(kernel.Close)
	return kernel
}

func execute(t testing.TB, kernel *notebook.Kernel, code string) string {
	t.Helper()
	outputs, err := kernel.Execute(code)
	if err != nil {
		t.Fatalf("%s\n%v", code, err)
	}
	return notebook.PlainText(outputs)
}

func TestCellsNeedNoImportsAndNoNetwork(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	kernel := startKernel(t, t.TempDir())
	for _, c := range []struct{ code, want string }{
		{"%%\nfmt.Print(must.M1(tables.New(tables.Col(\"x_m\", []float64{1, 2}))).NumRows())", "2"},
		{"import plots \"strings\"\nvar flow = struct{ Rate int }{3}\n%%\nfmt.Print(plots.ToUpper(\"own\"), flow.Rate)", "OWN3"},
		{"%reset", ""},
		{"%%\nfmt.Print(arrow.FLOAT64, must.M1(strconv.Atoi(\"7\")))", "FLOAT64 7"},
	} {
		if got := execute(t, kernel, c.code); !strings.Contains(got, c.want) {
			t.Errorf("%s\nprinted %q, want %q", c.code, got, c.want)
		}
	}
	_, err := kernel.Execute("%%\n\ntables.Mistyped()")
	if err == nil || !strings.Contains(err.Error(), "undefined: tables.Mistyped") || !strings.Contains(err.Error(), "Line 3") {
		t.Errorf("a mistyped name gave %v, want its name and line", err)
	}
	if _, err := kernel.Execute("%%\nplots.Show(plots.Lines(must.M1(tables.New(tables.Col(\"x\", []float64{1}))), \"x\", \"absent\"))"); err == nil {
		t.Error("a figure that could not be drawn did not fail its cell")
	}
}

func TestRegressionCheckOnAUsersNotebook(t *testing.T) {
	useKernel(t)
	program, dir := filepath.Join(t.TempDir(), "motes-nb"), filepath.Join(t.TempDir(), "my notebooks")
	if out, err := exec.Command("go", "build", "-C", testkit.Root(), "-ldflags=-s", "-o", program, "./cmd/motes-nb").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("TMPDIR", shortTempDir(t)) // Takes the runs that failures leave.
	write := func(name string, data []byte) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for name, code := range map[string]string{
		"mine":  `fmt.Printf("N = %s\ntook %v\n", must.M1(os.ReadFile("data/n")), time.Now().UnixNano()%1e6)`,
		"panic": `panic("no luck")`,
		"hang":  `time.Sleep(time.Hour)`,
	} {
		cell := map[string]any{"cell_type": "code", "metadata": struct{}{}, "source": "%%\n" + code}
		data, _ := json.Marshal(map[string]any{"nbformat": 4, "metadata": struct{}{}, "cells": []any{cell}})
		write(name+".ipynb", data)
	}
	for _, step := range []struct {
		input, args string
		passes      bool
		says        string
	}{
		{"100.00", "check mine.ipynb", false, "motes-nb update"},
		{"100.00", "update mine.ipynb", true, "1 passed"},
		{"100.05", "check mine.ipynb", true, "1 passed"},
		{"102.00", "check mine.ipynb", false, "stored: N = 100.00\n     now: N = 102.00"},
		{"102.00", "run mine.ipynb", true, "1 passed"},
		{"102.00", "run -j 2 mine.ipynb panic.ipynb", false, "1 passed, 1 failed"},
		{"102.00", "update panic.ipynb", false, "no luck"},
		{"102.00", "run -timeout 1s hang.ipynb", false, "still running after 1s"},
		{"102.00", "check data/n", false, "not a notebook"},
	} {
		write("data/n", []byte(step.input))
		cmd := exec.Command(program, strings.Fields(step.args)...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); (err == nil) != step.passes || !strings.Contains(string(out), step.says) {
			t.Errorf("%s with %s: error %v, want passing %v and %q in\n%s", step.args, step.input, err, step.passes, step.says, out)
		}
	}
	if ran, _ := os.ReadFile(filepath.Join(dir, "out", "mine", "mine.ipynb")); !strings.Contains(string(ran), "N = 102.00") {
		t.Errorf("the executed copy is\n%s", ran)
	}
}

// shortTempDir is like t.TempDir, with a path short enough for sockets.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
