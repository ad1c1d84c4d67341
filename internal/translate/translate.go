// Package translate turns Go kernels into CUDA C++.
//
// It works from the typed syntax tree, emits only what a kernel reaches, and
// refuses whatever is outside the subset that docs/kernels.md lists. Generic
// code is emitted once for each set of type arguments, as a specialisation.
package translate

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/motes/motes/kernels/cuda"
)

// Program is a set of type-checked packages.
type Program struct {
	roots   []*packages.Package
	sources map[types.Object]source
	written map[types.Object]token.Pos // Package variables that something may change.
	fset    *token.FileSet

	hookTypes map[types.Object]bool
	partial   bool                              // See [Partial].
	read      func(path string) ([]byte, error) // Of a primitive's twin.
}

func newProgram(fset *token.FileSet, read func(string) ([]byte, error)) *Program {
	return &Program{
		sources: map[types.Object]source{}, written: map[types.Object]token.Pos{}, hookTypes: map[types.Object]bool{}, fset: fset, read: read,
	}
}

// source is where a function or a package variable is declared.
type source struct {
	pkg      *packages.Package
	function *ast.FuncDecl
	value    ast.Expr
}

// Load reads the packages that the patterns match, as the go command would in dir.
func Load(dir string, patterns ...string) (*Program, error) {
	p := newProgram(token.NewFileSet(), os.ReadFile)
	var err error
	p.roots, err = packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule,
		Dir:  dir,
		Fset: p.fset,
		Env:  append(os.Environ(), "GOOS=linux", "GOARCH=amd64"), // The same output on every machine.
	}, patterns...)
	for pkg := range packages.Postorder(p.roots) {
		for _, problem := range pkg.Errors {
			err = errors.Join(err, problem)
		}
		if pkg.Module != nil && err == nil { // The standard library has none.
			for _, file := range pkg.Syntax {
				p.index(pkg, file)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Program) index(pkg *packages.Package, file *ast.File) {
	info := pkg.TypesInfo
	write := func(targets ...ast.Expr) {
		for _, target := range targets {
			if v := owner(info, target); v != nil && v.Kind() == types.PackageVar {
				p.written[v] = target.Pos()
			}
		}
	}
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.FuncDecl:
			p.sources[info.Defs[n.Name]] = source{pkg: pkg, function: n}
		case *ast.GenDecl:
			if n.Tok == token.TYPE && n.Doc != nil && n.Doc.List[len(n.Doc.List)-1].Text == "//motes:hook" {
				p.hookTypes[info.Defs[n.Specs[0].(*ast.TypeSpec).Name]] = true
			}
		case *ast.ValueSpec:
			if len(n.Values) == len(n.Names) {
				for i, name := range n.Names {
					p.sources[info.Defs[name]] = source{pkg: pkg, value: n.Values[i]}
				}
			}
		default:
			write(changes(info, node)...)
		}
	}
}

// Packages returns the names of the packages that were asked for.
func (p *Program) Packages() (names []string) {
	for _, pkg := range p.roots {
		names = append(names, pkg.Name)
	}
	return names
}

// Kernel is one translated kernel.
type Kernel struct {
	cuda.Traits
	Name    string            // Of the entry point: package_Function.
	Source  string            // CUDA C++.
	Headers map[string]string // What Source includes, by name.
}

// Kernels translates every function marked //motes:kernel. It returns
// those that translate, and the reasons why the others do not.
func (p *Program) Kernels() (kernels []*Kernel, err error) {
	for _, pkg := range p.roots {
		for _, name := range pkg.Types.Scope().Names() {
			fn, ok := pkg.Types.Scope().Lookup(name).(*types.Func)
			if !ok {
				continue
			}
			if options, marked := directive(p.sources[fn].function, "kernel"); marked {
				kernel, problem := p.translate(fn, options, nil)
				if problem == nil {
					kernels = append(kernels, kernel)
				} else if err == nil || !strings.Contains(err.Error(), problem.Error()) {
					err = errors.Join(err, problem)
				}
			}
		}
	}
	return kernels, err
}

// directive returns the words after //motes:name in a function's comment.
func directive(decl *ast.FuncDecl, name string) (words []string, found bool) {
	if decl != nil && decl.Doc != nil {
		for _, comment := range decl.Doc.List {
			if words := strings.Fields(comment.Text); words[0] == "//motes:"+name {
				return words[1:], true
			}
		}
	}
	return nil, false
}

// Error is a refusal to translate. It says what to write instead.
type Error struct {
	Position token.Position
	Message  string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Position, e.Message) }

// unit is the translation of one kernel, in progress.
type unit struct {
	*Program
	kernel *Kernel
	hooks  Hooks
	at     token.Pos // Of the code being translated.

	namespaces map[*types.Package]string
	declared   map[string]bool      // Types, tables and templates, by C++ name.
	typeArgs   map[string]string    // See [unit.specialise].
	functions  map[string]*function // By C++ name.

	declarations, definitions section
	includes                  []string
}

// refuse ends the translation with an [Error].
func (u *unit) refuse(format string, args ...any) {
	panic(&Error{u.fset.Position(u.at), fmt.Sprintf(format, args...)})
}

// visit makes node the place of any refusal, until leave is called.
func (u *unit) visit(node interface{ Pos() token.Pos }) (leave func()) {
	before := u.at
	u.at = node.Pos()
	return func() { u.at = before }
}

func (p *Program) translate(fn *types.Func, options []string, hooks Hooks) (kernel *Kernel, err error) {
	var u *unit
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			kernel, err = nil, cause
		default:
			if !p.partial {
				panic(cause)
			}
			kernel, err = nil, &Error{p.fset.Position(u.at), fmt.Sprintf("this function cannot be translated (%v); write it with plain numbers and arrays", cause)}
		}
	}()
	kernel = &Kernel{Name: fn.Pkg().Name() + "_" + fn.Name(), Headers: cuda.Headers()}
	u = &unit{
		Program: p, kernel: kernel, hooks: hooks, at: fn.Pos(), namespaces: map[*types.Package]string{},
		declared: map[string]bool{}, typeArgs: map[string]string{}, functions: map[string]*function{},
	}
	bounds := u.configure(options)
	sig := fn.Signature()
	if sig.TypeParams().Len() > 0 || sig.Results().Len() > 0 || sig.Params().Len() != 2 ||
		!isTeam(pointee(sig.Params().At(0).Type())) || pointee(sig.Params().At(1).Type()) == nil {
		u.refuse("a kernel is func %s(t *team.Team, a *Args), with no type parameters or results; wrap this in one", fn.Name())
	}
	args := pointee(sig.Params().At(1).Type())
	argsType, body := u.typeName(args), u.function(fn, nil)
	if kernel.ArgBytes = int(sizes.Sizeof(args)); kernel.ArgBytes == 0 || kernel.ArgBytes > cuda.MaxArgBytes {
		u.refuse("the arguments take %d bytes, want 1 to %d; put large arrays in device memory", kernel.ArgBytes, cuda.MaxArgBytes)
	}
	loop := "if (Team t(launch); t.working())"
	if kernel.Barriers {
		loop = "for (Team t(launch); t.working(); t.next())"
	}
	narrow := ""
	if kernel.Threads == cuda.Narrow {
		narrow = "#define NARROW true\n"
	}
	kernel.Source = indent(fmt.Sprintf(`// Code generated from %s by gencuda. DO NOT EDIT.

%[10]s#include "team.cuh"

namespace motes {
%[2]s
}  // namespace motes

%s
namespace motes {
%s
extern "C" __global__ void __launch_bounds__(%s)
%s(const __grid_constant__ %s args, const Launch launch) {
%s {
%s(&t, const_cast<%[7]s*>(&args));
}
}

}  // namespace motes
`, fn.FullName(), u.declarations.String(), strings.Join(u.includes, ""), u.definitions.String(), bounds, kernel.Name, argsType, loop, body.name, narrow))
	kernel.Digest = kernel.digest()
	return kernel, nil
}

// configure reads the options of //motes:kernel and returns the launch bounds.
func (u *unit) configure(options []string) string {
	values := map[string]int{"threads": 256, "per": 4, "blocks": 0, "fuse": 1}
	for _, option := range options {
		key, text, _ := strings.Cut(option, "=")
		value, err := strconv.Atoi(text)
		if _, known := values[key]; !known || err != nil || value < 0 {
			u.refuse("bad kernel option %q; write name=number, with a name from %v", option, slices.Sorted(maps.Keys(values)))
		}
		values[key] = value
	}
	k := u.kernel
	k.Threads, k.Per, k.Fuse = values["threads"], values["per"], values["fuse"] != 0
	block := k.Threads * k.Teams()
	if block%32 != 0 || block < 32 || block > 1024 || k.Per < 1 {
		u.refuse("threads=%d per=%d; want 8 or a multiple of 32 up to 1024, and per of 1 or more", k.Threads, k.Per)
	}
	if values["blocks"] > 0 {
		return fmt.Sprintf("%d, %d", block, values["blocks"])
	}
	return strconv.Itoa(block)
}

// section is C++ text, each piece in the namespace of its Go package.
type section struct {
	text      strings.Builder
	namespace string
}

func (s *section) add(namespace, text string) {
	if namespace != s.namespace {
		if s.namespace != "" {
			fmt.Fprintf(&s.text, "\n}  // namespace %s\n", s.namespace)
		}
		if s.namespace = namespace; namespace != "" {
			fmt.Fprintf(&s.text, "\nnamespace %s {\n", namespace)
		}
	}
	if text != "" {
		s.text.WriteString("\n" + text + "\n")
	}
}

func (s *section) String() string {
	s.add("", "")
	return s.text.String()
}

// indent lays out code whose blocks open at the end of a line and close at the start of one.
func indent(code string) string {
	var out strings.Builder
	depth := 0
	for line := range strings.Lines(code) {
		text := strings.TrimSpace(line)
		nests := !strings.HasPrefix(text, "namespace ") && !strings.HasPrefix(text, "//") && !strings.Contains(text, "// namespace")
		if nests && strings.HasPrefix(text, "}") {
			depth--
		}
		if text != "" {
			out.WriteString(strings.Repeat("  ", depth))
		}
		out.WriteString(text + "\n")
		if nests && strings.HasSuffix(text, "{") {
			depth++
		}
	}
	return out.String()
}
