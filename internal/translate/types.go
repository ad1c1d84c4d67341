package translate

import (
	"fmt"
	"go/constant"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"
)

const teamPackage = "github.com/motes/motes/kernels/team"

var sizes = types.SizesFor("gc", "amd64")

// scalars gives each basic type's C++ name, and the form of its integer literals.
var scalars = map[types.BasicKind]struct{ name, literal string }{
	types.Bool: {name: "bool"}, types.Float32: {name: "float"}, types.Float64: {name: "double"},
	types.Int: {"int64", "%sLL"}, types.Int64: {"int64", "%sLL"}, types.Int32: {"int32", "%s"},
	types.Int16: {"int16", "int16(%s)"}, types.Int8: {"int8", "int8(%s)"},
	types.Uint: {"uint64", "%sULL"}, types.Uint64: {"uint64", "%sULL"}, types.Uint32: {"uint32", "%sU"},
	types.Uint16: {"uint16", "uint16(%s)"}, types.Uint8: {"uint8", "uint8(%s)"},
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

// kind returns the kind of a basic type, and Invalid for any other.
func kind(t types.Type) types.BasicKind {
	if basic, ok := types.Default(t).Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

func isFloat(t types.Type) bool { return kind(t) == types.Float32 || kind(t) == types.Float64 }

// isNarrow reports whether C++ would widen t to compute with it.
func isNarrow(t types.Type) bool { return scalars[kind(t)].literal != "" && sizes.Sizeof(t) < 4 }

// pointee returns what t points to, or nil.
func pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return nil
}

func isTeam(t types.Type) bool { return t != nil && types.Unalias(t).String() == teamPackage+".Team" }

// bindings are the type arguments of the function being translated.
type bindings map[*types.TypeParam]types.Type

func (b bindings) apply(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return b[t]
	case *types.Pointer:
		return types.NewPointer(b.apply(t.Elem()))
	case *types.Slice:
		return types.NewSlice(b.apply(t.Elem()))
	case *types.Array:
		return types.NewArray(b.apply(t.Elem()), t.Len())
	case *types.Tuple:
		var vars []*types.Var
		for v := range t.Variables() {
			vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), b.apply(v.Type())))
		}
		return types.NewTuple(vars...)
	case *types.Named:
		if t.TypeArgs().Len() > 0 {
			instance, _ := types.Instantiate(nil, t.Origin(), b.applyAll(t.TypeArgs()), false) // Fails only in validating.
			return instance
		}
	}
	return types.Unalias(t)
}

func (b bindings) applyAll(list *types.TypeList) (args []types.Type) {
	for t := range list.Types() {
		args = append(args, b.apply(t))
	}
	return args
}

// typeName returns the C++ name of t, declaring it if need be. Only structs keep their Go names.
func (u *unit) typeName(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return identifier(t.Obj().Name())
	case *types.Basic:
		if scalar, ok := scalars[kind(t)]; ok {
			return scalar.name
		}
	case *types.Pointer:
		return u.typeName(t.Elem()) + "*"
	case *types.Slice:
		return "Slice<" + u.typeName(t.Elem()) + ">"
	case *types.Array:
		if t.Len() > 0 {
			return fmt.Sprintf("Array<%s, %d>", u.typeName(t.Elem()), t.Len())
		}
	case *types.Tuple:
		return u.tupleName(t)
	case *types.Struct:
		u.refuse("a struct type needs a name in a kernel; declare it at package level")
	case *types.Named:
		if isTeam(t) {
			return "Team"
		} else if u.hook(t) != "" {
			return "void*" // Never read.
		} else if is[*types.Struct](t) {
			return u.structName(t)
		}
		return u.typeName(t.Underlying())
	}
	u.refuse("type %s cannot go on a GPU; use numbers, bools, arrays, structs, slices and pointers, "+
		"and a type parameter in place of an interface or a function", t)
	return ""
}

func (u *unit) tupleName(t *types.Tuple) string {
	if t.Len() == 0 {
		return "void"
	}
	var names, params, fields []string
	for i := range t.Len() {
		names = append(names, u.typeName(t.At(i).Type()))
		params, fields = append(params, fmt.Sprintf("class T%d", i)), append(fields, fmt.Sprintf("T%d r%[1]d;", i))
	}
	if t.Len() == 1 {
		return names[0]
	}
	name := fmt.Sprintf("Results_%d", t.Len())
	if u.first(name) {
		u.declarations.add("", fmt.Sprintf("template <%s> struct %s { %s };", list(params), name, strings.Join(fields, " ")))
	}
	return name + "<" + list(names) + ">"
}

// first reports whether name has yet to be declared.
func (u *unit) first(name string) bool {
	seen := u.declared[name]
	u.declared[name] = true
	return !seen
}

func list(items []string) string { return strings.Join(items, ", ") }

func template(params *types.TypeParamList) string {
	var names []string
	for p := range params.TypeParams() {
		names = append(names, "class "+identifier(p.Obj().Name()))
	}
	return "template <" + list(names) + ">"
}

// specialise appends type arguments to a name. Two Go types may share a C++ name,
// which does no harm unless their methods differ.
func (u *unit) specialise(name string, args []types.Type) string {
	if len(args) == 0 {
		return name
	}
	var names, methods []string
	for _, arg := range args {
		names = append(names, u.typeName(arg))
		if named, ok := types.Unalias(arg).(*types.Named); ok && named.NumMethods() > 0 {
			methods = append(methods, named.String())
		}
	}
	name += "<" + list(names) + ">"
	if before, seen := u.typeArgs[name]; seen && before != list(methods) {
		u.refuse("%s is used with two types that differ only in their methods (%s; %s); make them structs", name, before, list(methods))
	}
	u.typeArgs[name] = list(methods)
	return name
}

// structName declares a struct with Go's layout, and has the compiler check that.
func (u *unit) structName(t *types.Named) string {
	if t.Obj().Parent() != t.Obj().Pkg().Scope() {
		u.refuse("type %s is declared in a function; declare it at package level", t.Obj().Name())
	}
	namespace, name := u.namespace(t.Obj().Pkg()), identifier(t.Obj().Name())
	args, head := slices.Collect(t.TypeArgs().Types()), "struct"
	if len(args) > 0 {
		if u.first(namespace + "::" + name) {
			u.declarations.add(namespace, template(t.Origin().TypeParams())+" struct "+name+";")
		}
		head = "template <> struct"
	}
	full := u.specialise(namespace+"::"+name, args)
	if slices.ContainsFunc(args, isOpen) || !u.first(full) {
		return full
	}
	s := t.Underlying().(*types.Struct)
	name = strings.TrimPrefix(full, namespace+"::")
	lines := []string{fmt.Sprintf("%s %s {", head, name)}
	check := fmt.Sprintf("sizeof(%s) == %d", name, max(1, sizes.Sizeof(t)))
	for i, offset := range sizes.Offsetsof(slices.Collect(s.Fields())) {
		leave := u.visit(s.Field(i))
		if field := u.typeName(s.Field(i).Type()); sizes.Sizeof(s.Field(i).Type()) > 0 {
			lines = append(lines, fmt.Sprintf("%s %s;", field, fieldName(s, i)))
			if offset > 0 {
				check += fmt.Sprintf(" &&\nFIELD_AT(%d, %s, %s)", offset, fieldName(s, i), name)
			}
		} else if i == s.NumFields()-1 {
			lines = append(lines, "uint8 _padding;") // Go pads an empty last field; other empty fields take no room.
		}
		leave()
	}
	if types.Comparable(t) {
		lines = append(lines, fmt.Sprintf("bool operator==(const %s&) const = default;", full))
	}
	u.declarations.add(namespace, fmt.Sprintf("%s\n};\nstatic_assert(%s);", strings.Join(lines, "\n"), check))
	return full
}

// isOpen reports whether t mentions a type parameter.
func isOpen(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), isOpen)
	case interface{ Elem() types.Type }:
		return isOpen(t.Elem())
	case *types.TypeParam:
		return true
	}
	return false
}

// literal writes a constant of type t with every digit that t holds.
func (u *unit) literal(value constant.Value, t types.Type) string {
	name := u.typeName(t)
	switch kind(t) {
	case types.Bool:
		return value.String()
	case types.Float32:
		x, _ := constant.Float32Val(constant.ToFloat(value))
		return decimal(float64(x), 32) + "f"
	case types.Float64:
		x, _ := constant.Float64Val(constant.ToFloat(value))
		return decimal(x, 64)
	}
	value = constant.ToInt(value)
	if n, exact := constant.Int64Val(value); exact && (n == math.MinInt64 || n == math.MinInt32) {
		return fmt.Sprintf("%s(%dLL - 1)", name, n+1) // Its magnitude does not fit its type.
	}
	return fmt.Sprintf(scalars[kind(t)].literal, value.ExactString())
}

func decimal(x float64, bits int) string {
	text := strconv.FormatFloat(x+0, 'g', -1, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
