package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// reserved holds the Go identifiers that mean something else in the generated code.
var reserved = strings.Fields(`
	alignas alignof and and_eq asm auto bitand bitor bool catch char char8_t char16_t char32_t class compl concept
	const_cast consteval constexpr constinit decltype delete do double dynamic_cast enum explicit export extern false
	float friend inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected
	public register reinterpret_cast requires short signed sizeof static static_assert static_cast template this
	thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while
	xor xor_eq co_await co_return co_yield NULL NAN INFINITY assert errno linux unix offsetof
	threadIdx blockIdx blockDim gridDim warpSize motes Array Slice Team Launch
	int8 int16 int32 int64 uint8 uint16 uint32 uint64`)

// identifier makes a Go name safe in C++. The names that the translator invents
// begin with an underscore or end in one and a number, and these never do.
func identifier(name string) string {
	if strings.HasPrefix(name, "_") {
		name = "u" + name + "_"
	} else if slices.Contains(reserved, name) || strings.Contains(name, "_") {
		name += "_"
	}
	if ascii := strconv.QuoteToASCII(name); len(ascii) != len(name)+2 { // PTX has no Greek.
		name = "u_" + strings.ReplaceAll(strings.Trim(ascii, `"`), `\`, "_") + "_u"
	}
	return name
}

// local names a variable, numbering it if it shadows another: in C++, x := x + 1 would read the new x.
func local(v types.Object) string {
	shadows := 0
	for scope := v.Parent(); scope != nil && scope.Parent() != v.Pkg().Scope(); scope = scope.Parent() {
		if outer := scope.Parent().Lookup(v.Name()); outer != nil && outer.Pos() < v.Pos() {
			shadows++
		}
	}
	if shadows > 0 {
		return fmt.Sprintf("%s_%d", identifier(v.Name()), shadows+1)
	}
	return identifier(v.Name())
}

func fieldName(s *types.Struct, i int) string {
	if s.Field(i).Name() == "_" {
		return fmt.Sprintf("_blank%d", i)
	}
	return identifier(s.Field(i).Name())
}

func (u *unit) namespace(pkg *types.Package) string {
	if _, named := u.namespaces[pkg]; !named {
		name := identifier(pkg.Name())
		if slices.Contains(slices.Collect(maps.Values(u.namespaces)), name) {
			name = fmt.Sprintf("%s_%d", name, len(u.namespaces))
		}
		u.namespaces[pkg] = name
	}
	return u.namespaces[pkg]
}

// owner returns the variable whose own storage e is part of, or nil
// if e is reached through a pointer or a slice, or is no storage at all.
func owner(info *types.Info, e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := info.ObjectOf(e).(*types.Var)
		return v
	case *ast.SelectorExpr:
		if selection := info.Selections[e]; selection == nil {
			return owner(info, e.Sel)
		} else if !selection.Indirect() {
			return owner(info, e.X)
		}
	case *ast.IndexExpr:
		if isArray(info.TypeOf(e.X)) {
			return owner(info, e.X)
		}
	}
	return nil
}

// isArray reports whether t is an array, or a type parameter whose first term is one.
func isArray(t types.Type) bool {
	if t == nil { // In a partial program.
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Interface:
		return t.NumEmbeddeds() > 0 && isArray(t.EmbeddedType(0))
	case *types.Union:
		return isArray(t.Term(0).Type())
	}
	return is[*types.Array](t)
}

// changes returns what node assigns to or takes the address of.
func changes(info *types.Info, node ast.Node) []ast.Expr {
	switch n := node.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.SliceExpr:
		if isArray(info.TypeOf(n.X)) {
			return []ast.Expr{n.X}
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return []ast.Expr{n.X}
		}
	case *ast.SelectorExpr:
		if s := info.Selections[n]; s != nil && s.Kind() == types.MethodVal && pointee(s.Recv()) == nil &&
			pointee(s.Obj().(*types.Func).Signature().Recv().Type()) != nil {
			return []ast.Expr{n.X}
		}
	}
	return nil
}
