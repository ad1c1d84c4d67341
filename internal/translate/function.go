package translate

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// function is one Go function with one set of type arguments.
type function struct {
	*unit
	info     *types.Info
	bindings bindings
	name     string // In C++, qualified.
	results  *types.Tuple
	done     bool

	lines       []string
	temporaries int
	calls       int // Calls translated so far,
	effects     int // and the writes and calls among them that reach beyond local variables.
}

// function translates fn, after all that it calls.
func (u *unit) function(fn *types.Func, typeArgs []types.Type) *function {
	fn = fn.Origin()
	src, sig := u.sources[fn], fn.Signature()
	if src.function == nil {
		u.refuse("%s has no GPU version; of the standard library, kernels can call most of math and math/bits", fn.FullName())
	}
	namespace, name, typeParams := u.namespace(fn.Pkg()), identifier(fn.Name()), sig.TypeParams()
	params := slices.Collect(sig.Params().Variables())
	if receiver := sig.Recv(); receiver != nil {
		name = receiverType(fn).Obj().Name() + "_" + name
		params, typeParams = slices.Insert(params, 0, receiver), sig.RecvTypeParams()
	}
	full := u.specialise(namespace+"::"+name, typeArgs)
	if f := u.functions[full]; f != nil {
		if !f.done {
			u.refuse("%s is recursive; write a loop", fn.Name())
		}
		return f
	}
	defer u.visit(src.function)()
	f := &function{unit: u, info: src.pkg.TypesInfo, bindings: bindings{}, name: full, results: sig.Results()}
	u.functions[full] = f
	defer func() { f.done = true }()
	for i, arg := range typeArgs {
		f.bindings[typeParams.At(i)] = arg
	}
	if u.partial {
		f.refuseUnknown(src.function)
	}
	if sig.Variadic() {
		u.refuse("%s is variadic; pass an array", fn.Name())
	}
	head := f.signature(strings.TrimPrefix(full, namespace+"::"), params, f.bindings.apply)
	if file, marked := directive(src.function, "primitive"); marked {
		f.primitive(src, file, params)
		return f
	}
	if src.function.Body == nil {
		u.refuse("%s has no Go body; give it one, or mark it //motes:primitive", fn.Name())
	}
	if len(typeArgs) > 0 {
		if u.first(namespace + "::" + name) {
			generic := f.signature(name, params, types.Unalias)
			u.declarations.add(namespace, template(typeParams)+" "+generic+";")
		}
		head = "template <> " + head
	}
	for result := range sig.Results().Variables() {
		if isNamed(result) {
			f.declare(result, "")
		}
	}
	f.statements(src.function.Body.List)
	u.declarations.add(namespace, head+";")
	u.definitions.add(namespace, fmt.Sprintf("// %s\n%s {\n%s}", filepath.Base(u.fset.Position(fn.Pos()).Filename), head, text(f.lines)))
	return f
}

func isNamed(v *types.Var) bool { return v.Name() != "" && v.Name() != "_" }

func receiverType(method *types.Func) *types.Named {
	t := method.Signature().Recv().Type()
	if elem := pointee(t); elem != nil {
		t = elem
	}
	return types.Unalias(t).(*types.Named)
}

func (f *function) signature(name string, params []*types.Var, resolve func(types.Type) types.Type) string {
	var declared []string
	for _, param := range params {
		text := f.typeName(resolve(param.Type()))
		if isNamed(param) {
			text += " " + local(param)
		}
		declared = append(declared, text)
	}
	return fmt.Sprintf("DEVICE %s %s(%s)", f.typeName(resolve(f.results)), name, list(declared))
}

// primitive includes a function's hand-written twin, and translates
// the functions that its Go body names in statements of the form _ = name.
func (f *function) primitive(src source, words []string, params []*types.Var) {
	file := src.pkg.Name + ".cuh"
	if len(words) > 0 {
		file = words[0]
	}
	if name := src.pkg.Name + "/" + file; f.first(name) {
		twin, err := f.read(filepath.Join(src.pkg.Dir, file))
		if err != nil {
			f.refuse("a primitive needs its CUDA twin beside it: %v", err)
		}
		f.kernel.Headers[name] = string(twin)
		f.includes = append(f.includes, fmt.Sprintf("#include %q\n", name))
	}
	if slices.ContainsFunc(params, func(v *types.Var) bool { return !is[*types.Basic](f.bindings.apply(v.Type())) }) {
		f.effects++
	}
	if src.function.Body == nil {
		return
	}
	for _, statement := range src.function.Body.List {
		if s, ok := statement.(*ast.AssignStmt); ok && isBlank(s.Lhs[0]) && is[*types.Signature](f.info.TypeOf(s.Rhs[0])) {
			if fn, typeArgs, _ := f.callee(s.Rhs[0], false); fn.Pkg().Path() == teamPackage {
				f.teamCall(fn, typeArgs)
			} else {
				f.function(fn, typeArgs)
			}
		}
	}
}

// table declares a package variable that is a constant in all but name.
func (u *unit) table(v *types.Var) string {
	namespace, name := u.namespace(v.Pkg()), identifier(v.Name())
	if u.first(namespace + "::" + name) {
		src := u.sources[v]
		if at, written := u.written[v]; written {
			u.refuse("package variable %s may be changed at %s; %s", v.Name(), u.fset.Position(at), u.handOver())
		}
		if u.partial && v.Exported() && v.Pkg().Name() != "main" {
			u.refuse("package variable %s may be changed by other packages; make it a constant, or %s", v.Name(), u.handOver())
		}
		if src.value == nil || !isConstant(src.pkg.TypesInfo, src.value) {
			u.refuse("package variable %s is not made of constants; %s", v.Name(), u.handOver())
		}
		f := &function{unit: u, info: src.pkg.TypesInfo}
		value := f.expr(src.value)
		u.declarations.add(namespace, fmt.Sprintf("inline __device__ constexpr auto %s = %s;", name, value))
	}
	return namespace + "::" + name
}

func isConstant(info *types.Info, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.KeyValueExpr:
		return isConstant(info, e.Value)
	case *ast.CompositeLit:
		return !slices.ContainsFunc(e.Elts, func(e ast.Expr) bool { return !isConstant(info, e) })
	}
	return info.Types[e].Value != nil
}

func (f *function) emit(format string, args ...any) {
	f.lines = append(f.lines, fmt.Sprintf(format, args...))
}

// capture returns the lines that write emits.
func (f *function) capture(write func()) []string {
	outer := f.lines
	f.lines = nil
	write()
	inner := f.lines
	f.lines = outer
	return inner
}

func text(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

// keep evaluates value now, and returns a name for it. The declarator is "auto" or "auto&".
func (f *function) keep(declarator, value string) string {
	name := f.temporary()
	f.emit("%s %s = %s;", declarator, name, value)
	return name
}

func (f *function) temporary() string {
	f.temporaries++
	return fmt.Sprintf("_%d", f.temporaries)
}

// declare declares a local variable; with no value it is zero.
func (f *function) declare(v types.Object, value string) {
	if value == "" {
		value = "{}"
	}
	f.emit("%s %s = %s;", f.typeName(f.bindings.apply(v.Type())), local(v), value)
}

func (f *function) typeOf(e ast.Expr) types.Type { return f.bindings.apply(f.info.TypeOf(e)) }
