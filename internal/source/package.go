package source

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/motes/motes/kernels"
)

const kernelsPath = "github.com/motes/motes/kernels/"

// Each package is read once, so that later edits to a running program's files do not count.
var (
	mu       sync.Mutex
	fset     = token.NewFileSet()
	parsed   = map[string]*pkg{}
	embedded = map[string]fs.FS{}
)

func init() {
	folders, _ := kernels.Source.ReadDir(".") // Embedded files cannot fail.
	for _, folder := range folders {
		embedded[kernelsPath+folder.Name()], _ = fs.Sub(kernels.Source, folder.Name())
	}
}

// Embed offers the source of another of Motes's packages. Call it from an init function.
func Embed(importPath string, files fs.FS) { embedded[importPath] = files }

// pkg is a parsed package.
type pkg struct {
	path    string // Its import path if it is ours or Go's, and otherwise its folder.
	files   []*ast.File
	texts   map[*token.File][]byte
	imports map[string]*pkg // Those of the user's own that some function reaches.
	names   *types.Info     // What its identifiers refer to, with no imports loaded.
}

// parse reads the named files, less those that are not of the first one's package.
func parse(id, folder string, from fs.FS, names []string) (*pkg, error) {
	key := fmt.Sprint(id, slices.Sorted(slices.Values(names)))
	if p := parsed[key]; p != nil {
		return p, nil
	}
	p := &pkg{path: id, texts: map[*token.File][]byte{}, imports: map[string]*pkg{}}
	for i, name := range names {
		text, err := fs.ReadFile(from, name)
		var file *ast.File
		if err == nil {
			file, err = parser.ParseFile(fset, filepath.Join(folder, name), text, parser.ParseComments|parser.SkipObjectResolution)
		}
		if err != nil && i == 0 {
			return nil, err
		}
		if err == nil && (i == 0 || file.Name.Name == p.files[0].Name.Name) {
			p.files, p.texts[fset.File(file.Pos())] = append(p.files, file), text
		}
	}
	if len(p.files) == 0 {
		return nil, fmt.Errorf("%s has no Go files", folder)
	}
	parsed[key] = p
	return p, nil
}

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

func parseEmbedded(importPath string) (*pkg, error) {
	names, _ := fs.Glob(embedded[importPath], "*.go")
	return parse(importPath, importPath, embedded[importPath], slices.DeleteFunc(names, func(name string) bool {
		return isTest(name) || strings.HasSuffix(name, "_amd64.go") // Each has a portable twin.
	}))
}

// buildContext selects files as the build of this program did.
func buildContext(folder string) *build.Context {
	c := build.Default
	c.Dir = folder
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch setting.Key {
			case "-tags":
				c.BuildTags = strings.Split(setting.Value, ",")
			case "CGO_ENABLED":
				c.CgoEnabled = setting.Value == "1"
			}
		}
	}
	return &c
}

// parseAround reads a file and the rest of its package. A folder may hold several programs that
// are run by file name; if they declare one name twice, the given file's counts.
func parseAround(file string) (*pkg, error) {
	folder, first := filepath.Dir(file), filepath.Base(file)
	c := buildContext(folder)
	names, _ := fs.Glob(os.DirFS(folder), "*.go") // The first file reports a failure.
	names = slices.DeleteFunc(names, func(name string) bool {
		built, _ := c.MatchFile(folder, name)
		return !built || name == first || isTest(name) && !isTest(first)
	})
	return parse(folder, folder, os.DirFS(folder), slices.Insert(names, 0, first))
}

// parseImport reads a package that the code in a folder imports. Outside the standard library, that asks the go command.
func parseImport(importPath, folder string) (*pkg, error) {
	found, err := buildContext(folder).Import(importPath, folder, 0)
	if err != nil {
		return nil, err
	}
	id := found.Dir
	if found.Goroot {
		id = importPath
	}
	return parse(id, found.Dir, os.DirFS(found.Dir), append(found.GoFiles, found.CgoFiles...))
}

func isStandard(importPath string) bool {
	info, err := os.Stat(filepath.Join(build.Default.GOROOT, "src", importPath))
	return err == nil && info.IsDir()
}

var version = regexp.MustCompile(`[/.]v\d+$`)

// blank stands in for a package that is not loaded.
func blank(importPath string) *types.Package {
	p := types.NewPackage(importPath, path.Base(version.ReplaceAllString(importPath, "")))
	p.MarkComplete()
	return p
}

type importer func(path string) *types.Package

func (i importer) Import(path string) (*types.Package, error) { return i(path), nil }

// check type-checks as much of the package as its imports allow. The compiler has accepted it
// already, so every error comes from a blank import.
func (p *pkg) check(imports importer, bodies bool) (*types.Package, *types.Info) {
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
	}
	config := types.Config{Importer: imports, IgnoreFuncBodies: !bodies, Error: func(error) {}}
	checked, _ := config.Check(p.path, fset, p.files, info)
	return checked, info
}

func (p *pkg) resolved() *types.Info {
	if p.names == nil {
		_, p.names = p.check(blank, true)
	}
	return p.names
}

func (p *pkg) text(node ast.Node) []byte {
	file := fset.File(node.Pos())
	return p.texts[file][file.Offset(node.Pos()):file.Offset(node.End())]
}
