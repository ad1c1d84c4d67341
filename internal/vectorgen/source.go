package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// source is a package whose loops are to be vectorised, with those that it imports.
type source struct {
	files     *token.FileSet
	root      *packages.Package
	functions map[*types.Func]function
	loops     []*slotLoop

	imports map[string]bool   // Those that the generated Go needs.
	zeros   numbering[string] // The types of which it needs a zero value.
}

type function struct {
	pkg         *packages.Package
	declaration *ast.FuncDecl
	scalar      bool
}

// slotLoop is for i := range name(t, n, args...).Rest() { body }.
type slotLoop struct {
	name    string
	args    []argument
	counter types.Object
	body    *ast.BlockStmt
	generic *types.TypeParam // If an argument depends on one.
}

type argument struct {
	*types.Var
	address bool
}

// text returns what the generated Go calls the variable.
func (a argument) text() string {
	if a.address {
		return "(*l." + a.Name() + ")"
	}
	return "l." + a.Name()
}

// load reads the package in a folder without its generated files, which may be stale or missing,
// and so with t.Each(n) in place of each call to them.
func load(folder string) (*source, error) {
	s := &source{files: token.NewFileSet(), functions: map[*types.Func]function{}, imports: map[string]bool{}}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	calls := map[*ast.RangeStmt]*ast.CallExpr{}
	roots, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: folder, Fset: s.files,
		Env: append(os.Environ(), "GOOS=linux", "GOARCH=arm64"), // Which has no generated assembly.
		ParseFile: func(files *token.FileSet, path string, text []byte) (*ast.File, error) {
			if path == filepath.Join(folder, portableFile) {
				return parser.ParseFile(files, path, text, parser.PackageClauseOnly)
			}
			file, err := parser.ParseFile(files, path, text, parser.ParseComments)
			if err == nil && filepath.Dir(path) == folder {
				mu.Lock()
				defer mu.Unlock()
				detach(file, calls)
			}
			return file, err
		},
	}, ".")
	for pkg := range packages.Postorder(roots) {
		for _, problem := range pkg.Errors {
			err = errors.Join(err, problem)
		}
		if pkg.Module != nil && err == nil {
			s.index(pkg)
		}
	}
	if err != nil {
		return nil, err
	}
	s.root = roots[0]
	for _, loop := range slices.SortedFunc(maps.Keys(calls), func(a, b *ast.RangeStmt) int {
		return strings.Compare(types.ExprString(calls[a].Fun), types.ExprString(calls[b].Fun))
	}) {
		err = errors.Join(err, s.describe(loop, calls[loop]))
	}
	return s, err
}

// vectorCall returns the call in an expression of the form name(t, n, args...).Rest(), or nil.
func vectorCall(e ast.Expr) *ast.CallExpr {
	if outer, ok := e.(*ast.CallExpr); ok {
		if method, ok := outer.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Rest" {
			if call, ok := method.X.(*ast.CallExpr); ok && len(call.Args) >= 2 {
				return call
			}
		}
	}
	return nil
}

func detach(file *ast.File, calls map[*ast.RangeStmt]*ast.CallExpr) {
	for node := range ast.Preorder(file) {
		if loop, ok := node.(*ast.RangeStmt); ok && vectorCall(loop.X) != nil {
			call := vectorCall(loop.X)
			calls[loop], loop.X = call, &ast.CallExpr{Fun: &ast.SelectorExpr{X: call.Args[0], Sel: ast.NewIdent("Each")}, Args: call.Args[1:2]}
		}
	}
}

func (s *source) index(pkg *packages.Package) {
	for _, file := range pkg.Syntax {
		for _, declaration := range file.Decls {
			if d, ok := declaration.(*ast.FuncDecl); ok {
				scalar := d.Doc != nil && slices.ContainsFunc(d.Doc.List, func(c *ast.Comment) bool { return c.Text == "//motes:scalar" })
				s.functions[pkg.TypesInfo.Defs[d.Name].(*types.Func)] = function{pkg, d, scalar}
			}
		}
	}
}

func (s *source) describe(loop *ast.RangeStmt, call *ast.CallExpr) error {
	l := &slotLoop{name: strings.TrimSuffix(types.ExprString(call.Fun), "[V]"), counter: s.root.TypesInfo.Defs[loop.Key.(*ast.Ident)], body: loop.Body}
	scope := s.root.Types.Scope().Innermost(loop.Pos())
	for _, e := range call.Args[2:] {
		name, address := strings.CutPrefix(types.ExprString(e), "&")
		_, object := scope.LookupParent(name, loop.Pos())
		v, ok := object.(*types.Var)
		if !ok {
			return fmt.Errorf("%s: cannot vectorise this: pass a variable or its address, not %s", s.files.Position(e.Pos()), types.ExprString(e))
		}
		l.args = append(l.args, argument{v, address})
	}
	if _, object := scope.LookupParent("V", loop.Pos()); object != nil {
		l.generic, _ = object.Type().(*types.TypeParam)
	}
	s.loops = append(s.loops, l)
	return nil
}

// name returns a type's, as the generated Go writes it.
func (s *source) name(typ types.Type) string {
	return types.TypeString(typ, func(pkg *types.Package) string {
		if pkg == s.root.Types {
			return ""
		}
		s.imports[pkg.Path()] = true
		return pkg.Name()
	})
}

// zero returns the name of a variable that holds a type's zero value.
func (s *source) zero(typ types.Type) string { return fmt.Sprint("zero", s.zeros.of(s.name(typ))) }
