package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestOfferedImportsYieldToTheUsers(t *testing.T) {
	const rest = "\n\nimport (\n\t\"mine/plots\"\n\tflow \"mine/water\"\n)\n"
	got := string(withImports([]byte("package main"+rest), []string{"m/flow", "m/plots", "m/water"}))
	if want := `package main; import "m/water"` + rest; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnotherKernelOfTheSameNameIsLeftAlone(t *testing.T) {
	k := kernelDir(t.TempDir())
	write(t, k.path("kernel.json"), "theirs")
	for _, err := range []error{k.install(""), k.uninstall()} {
		if err == nil || !strings.Contains(err.Error(), "not made by gonb-setup") {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	if text, _ := os.ReadFile(k.path("kernel.json")); string(text) != "theirs" {
		t.Errorf("kernel.json is now %q", text)
	}
}

func TestUninstallLeavesALinkedCheckout(t *testing.T) {
	k, checkout := kernelDir(t.TempDir()), t.TempDir()
	write(t, k.path("shims", "go"), "")
	write(t, filepath.Join(checkout, "go.mod"), "module "+module)
	for _, temporary := range []bool{false, true, false} {
		if err := k.setSource(checkout, temporary); err != nil {
			t.Fatal(err)
		}
		if source, err := k.source(); err != nil || (source == checkout) == temporary {
			t.Errorf("temporary %v: source is %q, error %v", temporary, source, err)
		}
	}
	if err := k.uninstall(); err != nil || !isModule(checkout) {
		t.Errorf("error %v, checkout intact: %v", err, isModule(checkout))
	}
}
