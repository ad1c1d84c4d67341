package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/mod/modfile"
)

// GoNB has no setting for a notebook's first module file, imports or build flags, but it finds
// go and goimports on the PATH. So the kernel's PATH starts with links to this program under
// those names, which adjust the call and hand over to the real one.
var shims = map[string]shim{"gonb": startGoNB, "go": adjustGo, "goimports": offerImports}

// A shim returns the arguments for the real program, or nil if nothing is left to do.
type shim func(k kernelDir, args []string) ([]string, error)

func runShim(adjust shim) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	k := kernelDir(filepath.Dir(filepath.Dir(self))) // Whether or not the link was followed.
	args, err := adjust(k, os.Args[1:])
	if err != nil || args == nil {
		return err
	}
	program := k.path("bin", filepath.Base(os.Args[0]))
	err = syscall.Exec(program, append([]string{program}, args...), os.Environ())
	return fmt.Errorf("%s: %w; run gonb-setup again", program, err)
}

func startGoNB(k kernelDir, args []string) ([]string, error) {
	search := strings.Join([]string{k.path("shims"), k.path("bin"), os.Getenv("PATH")}, string(os.PathListSeparator))
	return args, os.Setenv("PATH", search)
}

func adjustGo(k kernelDir, args []string) ([]string, error) {
	if dir, err := os.Getwd(); err != nil || !strings.HasPrefix(filepath.Base(dir), "gonb_") {
		return args, nil // A user's own command, outside the folder where cells are built.
	}
	if err := os.Setenv("GOWORK", "off"); err != nil {
		return nil, err
	}
	switch line := strings.Join(args, " "); {
	case strings.HasPrefix(line, "mod init "):
		return nil, k.writeCellModule(args[2])
	case line == "get", line == "get -t": // GoNB's search for new modules, before every cell.
		return nil, nil
	case strings.HasPrefix(line, "build "): // Debug information doubles the time to link.
		return slices.Insert(args, 1, "-ldflags=-s", "-buildvcs=false"), nil
	}
	return args, nil
}

// writeCellModule writes, in the working directory, a module that requires Motes and exactly
// its dependencies, so that building a cell needs no network.
func (k kernelDir) writeCellModule(name string) error {
	source, err := k.source()
	if err != nil {
		return err
	}
	mod, err := os.ReadFile(filepath.Join(source, "go.mod"))
	if err != nil {
		return err
	}
	sum, err := os.ReadFile(filepath.Join(source, "go.sum"))
	if err != nil {
		return err
	}
	// GoNB watches every folder under the target of a one-line replace, but not of a block.
	text := strings.Replace(string(mod), "module "+module, "module "+name, 1) +
		fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace (\n\t%[1]s => %s\n)\n", module, modfile.AutoQuote(source))
	if err := os.WriteFile("go.sum", sum, 0o666); err != nil {
		return err
	}
	return os.WriteFile("go.mod", []byte(text), 0o666)
}

// cellPackages returns the packages that a cell may use by name.
func cellPackages(source string) []string {
	packages := []string{"github.com/janpfeifer/must", "github.com/janpfeifer/gonb/gonbui", "github.com/apache/arrow/go/v17/arrow"}
	for _, pattern := range []string{"toolkit", "toolkit/*", "arrowio", "plots", "tables", "kernels/formulas", "kernels/team"} {
		files, _ := fs.Glob(os.DirFS(source), pattern+"/*.go")
		for _, file := range files {
			packages = append(packages, path.Join(module, path.Dir(file)))
		}
	}
	return slices.Compact(packages)
}

// offerImports adds the cell packages to the file, for goimports to drop those not used.
// That spares its search of the module cache, which is slow and may find a namesake.
func offerImports(k kernelDir, args []string) ([]string, error) {
	if len(args) != 2 || !strings.HasPrefix(filepath.Base(filepath.Dir(args[1])), "gonb_") {
		return args, nil
	}
	source, err := k.source()
	if err != nil {
		return nil, err
	}
	code, err := os.ReadFile(args[1])
	if err != nil {
		return nil, err
	}
	return args, os.WriteFile(args[1], withImports(code, cellPackages(source)), 0o666)
}

// withImports imports each package whose name is still free, keeping all line numbers.
func withImports(code []byte, packages []string) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", code, parser.ImportsOnly)
	if err != nil {
		return code // goimports will report it.
	}
	taken := map[string]bool{}
	for _, spec := range file.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); spec.Name == nil {
			taken[path.Base(imported)] = true
		} else {
			taken[spec.Name.Name] = true
		}
	}
	var imports []byte
	for _, p := range packages {
		if !taken[path.Base(p)] {
			imports = fmt.Appendf(imports, "; import %q", p)
		}
	}
	return slices.Insert(code, int(file.Name.End()-file.FileStart), imports...)
}
