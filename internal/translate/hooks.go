package translate

import (
	"cmp"
	"embed"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Source is the translator's own, by which a cache tells its versions apart.
//
//go:embed *.go
var Source embed.FS

// Partial returns a program of packages that were checked without some of their imports.
// Code that depends on those is refused if a kernel reaches it. Read returns a primitive's twin.
func Partial(fset *token.FileSet, pkgs []*packages.Package, read func(path string) ([]byte, error)) *Program {
	p := newProgram(fset, read)
	p.roots, p.partial = pkgs, true
	for _, pkg := range pkgs {
		for _, file := range pkg.Syntax {
			p.index(pkg, file)
		}
	}
	return p
}

// Hooks gives function declarations or literals, by the name of the hook's type that they are bound to.
type Hooks map[string][]ast.Node

// Bind translates a kernel with its hooks bound.
func (p *Program) Bind(kernel *types.Func, hooks Hooks) (*Kernel, error) {
	options, _ := directive(p.sources[kernel].function, "kernel")
	return p.translate(kernel, options, hooks)
}

// hook returns the name of t if it is marked //motes:hook, and otherwise "".
func (p *Program) hook(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && p.hookTypes[named.Obj()] {
		return named.Obj().Name()
	}
	return ""
}

// callHook calls what is bound to a hook. If those functions lack
// the hook's first parameter, it picks one of them, counting from 1.
func (f *function) callHook(e *ast.CallExpr, bound []ast.Node) string {
	var callees []*function
	picks := false
	for _, node := range bound {
		fn := f.bound(node)
		callees, picks = append(callees, f.function(fn, nil)), fn.Signature().Params().Len() < len(e.Args)
	}
	return f.ordered(e.Args, func(x []string) string {
		call := f.typeName(f.typeOf(e)) + "{}"
		for i, callee := range callees {
			if !picks {
				return callee.name + "(" + list(x) + ")"
			}
			call = fmt.Sprintf("(%s == %d ? %s(%s) : %s)", x[0], i+1, callee.name, list(x[1:]), call)
		}
		return call
	})
}

// bound returns the function that a node declares. A literal is given a name.
func (u *unit) bound(node ast.Node) *types.Func {
	defer u.visit(node)()
	for _, pkg := range u.roots {
		switch n := node.(type) {
		case *ast.FuncDecl:
			if fn, ok := pkg.TypesInfo.Defs[n.Name].(*types.Func); ok {
				return fn
			}
		case *ast.FuncLit:
			if sig, ok := pkg.TypesInfo.TypeOf(n).(*types.Signature); ok {
				u.refuseCaptures(pkg.TypesInfo, n)
				fn := types.NewFunc(n.Pos(), pkg.Types, fmt.Sprint("_literal", len(u.functions)), sig)
				u.sources[fn] = source{pkg: pkg, function: &ast.FuncDecl{Name: ast.NewIdent(fn.Name()), Type: n.Type, Body: n.Body}}
				return fn
			}
		}
	}
	u.refuse("this function could not be type-checked; declare it at package level")
	return nil
}

func (u *unit) refuseCaptures(info *types.Info, literal *ast.FuncLit) {
	for node := range ast.Preorder(literal.Body) {
		name, _ := node.(*ast.Ident)
		if v, ok := info.Uses[name].(*types.Var); ok && v.Kind() != types.PackageVar && !v.IsField() && v.Pos() < literal.Pos() {
			u.at = name.Pos()
			u.refuse("a GPU cannot see the variable %s of the enclosing function; make it a constant, or %s", name.Name, u.handOver())
		}
	}
}

// handOver says how a value that changes can reach the code being translated.
func (u *unit) handOver() string {
	if u.partial {
		return "pass it with own.Parameters"
	}
	return "pass it in the kernel's arguments"
}

// refuseUnknown refuses a function of a partial program that uses what was left out.
func (f *function) refuseUnknown(decl *ast.FuncDecl) {
	var untyped ast.Expr
	for node := range ast.Preorder(decl) {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			x, _ := n.X.(*ast.Ident)
			if _, qualified := f.info.Uses[x].(*types.PkgName); qualified && f.info.Uses[n.Sel] == nil {
				f.at = n.Pos()
				f.refuse("%s has no GPU version; use formulas, math, math/bits and functions of your own", types.ExprString(n))
			}
		case *ast.Ident:
			if used := f.info.Uses[n]; used != nil && used.Pkg() != nil && !isName(used) && strings.Contains(used.Type().String(), "invalid type") {
				untyped = cmp.Or(untyped, ast.Expr(n))
			}
		}
	}
	if untyped != nil {
		f.at = untyped.Pos()
		f.refuse("%s depends on a package that has no GPU version; declare it with plain numbers", types.ExprString(untyped))
	}
}

// isName reports whether an object is a label or a package, which have no type.
func isName(object types.Object) bool {
	switch object.(type) {
	case *types.Label, *types.PkgName:
		return true
	}
	return false
}
