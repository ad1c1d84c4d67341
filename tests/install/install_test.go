// Package install installs the last commit outside the checkout, as a user would. Run it with `make test-install`.
package install

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/motes/motes/internal/testkit"
)

const module = "github.com/motes/motes"

// user runs programs in a folder of its own, whose name has a space.
type user struct {
	*testing.T
	home string
}

func newUser(t *testing.T) user {
	if os.Getenv("MOTES_INSTALL") == "" {
		t.Skip("slow; run make test-install")
	}
	u := user{t, filepath.Join(t.TempDir(), "first day")}
	u.must(os.Mkdir(u.home, 0o777))
	u.unset("SMPS_FILE", "MOTES_CHECKPOINTS", "JUPYTER_DATA_DIR", "JUPYTER_PATH", "XDG_DATA_HOME")
	t.Setenv("CUDA_VISIBLE_DEVICES", "") // No GPU, on any machine.
	return u
}

func (u user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) unset(names ...string) {
	for _, name := range names {
		u.Setenv(name, "") // Restores it afterwards.
		u.must(os.Unsetenv(name))
	}
}

func (u user) path(name string) string { return filepath.Join(u.home, name) }

func (u user) write(name, text string) {
	u.must(os.MkdirAll(filepath.Dir(u.path(name)), 0o777))
	u.must(os.WriteFile(u.path(name), []byte(text), 0o666))
}

func (u user) try(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = u.home
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (u user) run(program string, args ...string) string {
	u.Helper()
	out, err := u.try(program, args...)
	if err != nil {
		u.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return out
}

func (u user) wantText(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("want %q in\n%s", part, text)
		}
	}
}

func (u user) wantFile(name string, exists bool) {
	u.Helper()
	if _, err := os.Stat(u.path(name)); (err == nil) != exists {
		u.Errorf("%s: want it to exist: %v; error %v", name, exists, err)
	}
}

// wantFault requires check mode to fail and say the given things.
func (u user) wantFault(setup string, parts ...string) {
	u.Helper()
	out, err := u.try(setup, "-check")
	if err == nil {
		u.Errorf("the check passed:\n%s", out)
	}
	u.wantText(out, parts...)
}

// runChamber runs the starter notebook through Jupyter itself.
func (u user) runChamber(jupyter string) {
	u.Helper()
	u.run(jupyter, "nbconvert", "--execute", "--to", "html", "my notebooks/chamber.ipynb")
	u.wantFile("my notebooks/totals.parquet", true)
}

// hideJupyter replaces each folder of the PATH that has Jupyter by links to its other programs.
func (u user) hideJupyter() {
	var path []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if strings.HasPrefix(dir, filepath.Join(testkit.Root(), ".venv")) {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, "jupyter-lab")); err == nil {
			entries, _ := os.ReadDir(dir)
			links := u.TempDir()
			for _, entry := range entries {
				if !strings.HasPrefix(entry.Name(), "jupyter") {
					u.must(os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(links, entry.Name())))
				}
			}
			dir = links
		}
		path = append(path, dir)
	}
	u.Setenv("PATH", strings.Join(path, ":"))
}

func TestFromReleaseArchiveWithoutJupyter(t *testing.T) {
	u := newUser(t)
	u.run("make", "-C", testkit.Root(), "dist", "VERSION=test")
	release := fmt.Sprintf("motes-test-%s-%s", runtime.GOOS, runtime.GOARCH)
	archive := filepath.Join(testkit.Root(), "dist", release+".tar.gz")
	u.run("tar", "-xzf", archive)
	u.must(os.Remove(archive))
	u.hideJupyter()
	t.Setenv("JUPYTER_DATA_DIR", u.path("jupyter data"))

	setup := u.path(release + "/bin/gonb-setup")
	u.wantFault(setup, "MISSING", "run gonb-setup")
	u.wantText(u.run(setup, "my notebooks"), ".venv/bin/jupyter-lab chamber.ipynb")
	u.run(u.path(release+"/bin/motes-nb"), "run", "my notebooks/chamber.ipynb")

	// A second run mends the kernel and keeps the user's edits.
	kernel := "jupyter data/kernels/motes"
	u.must(os.Remove(u.path(kernel + "/bin/goimports")))
	u.wantFault(setup, "MISSING goimports", "run gonb-setup again")
	const edited = "my notebooks/chamber.ipynb"
	mine := u.run("cat", edited) + "\n\n"
	u.write(edited, mine)
	u.run(setup, "my notebooks")
	if now, _ := os.ReadFile(u.path(edited)); string(now) != mine {
		t.Error("the second run replaced an edited notebook")
	}

	// The download may be thrown away.
	u.must(os.RemoveAll(u.path(release)))
	setup = u.path(kernel + "/bin/gonb-setup")
	u.runChamber(u.path("my notebooks/.venv/bin/jupyter"))
	u.wantText(u.run(setup, "-check"), "v0.11.4", "Running on cpu")

	if runtime.GOOS == "linux" {
		u.run("gcc", "-shared", "-fPIC", "-o", "libcuda.so.1", filepath.Join(testkit.Root(), "tests", "install", "testdata", "old-driver.c"))
		t.Setenv("LD_LIBRARY_PATH", u.home)
		u.wantText(u.run(setup, "-check"), "Running on cpu", u.path("libcuda.so.1"), "install driver 525 or newer")
	}

	u.run(setup, "-uninstall")
	u.wantFile(kernel, false)
	u.wantFile("my notebooks/totals.parquet", true)
}

func TestFromGitURLBesideAnExistingJupyter(t *testing.T) {
	u := newUser(t)
	var goEnv map[string]string
	u.must(json.Unmarshal([]byte(u.run("go", "env", "-json", "GOENV", "GOCACHE", "GOMODCACHE", "GOPATH")), &goEnv))
	for name, value := range goEnv {
		t.Setenv(name, value)
	}
	t.Setenv("HOME", u.home)
	t.Setenv("GOBIN", u.path("bin"))
	t.Setenv("PATH", filepath.Join(testkit.Root(), ".venv", "bin")+":"+os.Getenv("PATH"))
	t.Setenv("JUPYTER_PREFER_ENV_PATH", "0") // Not the checkout's own kernel.
	other := filepath.Join(u.run("jupyter", "--data-dir"), "kernels", "gonb", "kernel.json")
	other, err := filepath.Rel(u.home, other)
	u.must(err)
	const theirs = `{"argv": ["gonb"], "display_name": "Go", "language": "go"}`
	u.write(other, theirs)

	u.run("git", "clone", "--bare", testkit.Root(), "motes.git")
	u.run("git", "config", "--global", "url.file://"+u.path("motes.git")+".insteadOf", "https://"+module)
	t.Setenv("GOPRIVATE", filepath.Dir(module))
	u.run("go", "install", module+"/cmd/gonb-setup@"+u.run("git", "-C", "motes.git", "rev-parse", "HEAD"))
	setup := u.path("bin/gonb-setup")
	u.run(setup, "my notebooks")
	u.run(setup, "my notebooks")
	u.wantFile("my notebooks/.venv", false)
	kernel := filepath.Join(other, "..", "..", "motes")
	u.wantText(u.run("jupyter", "kernelspec", "list"), "gonb", u.path(kernel))
	u.runChamber("jupyter")

	u.run(setup, "-uninstall")
	u.run(setup, "-uninstall")
	u.wantFile(kernel, false)
	u.wantText(u.run("cat", other), theirs)
}
