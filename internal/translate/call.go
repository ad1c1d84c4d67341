package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/motes/motes/kernels/cuda"
)

// library maps the standard functions that kernels can call to their CUDA versions; go.cuh defines those in go::.
var library = func() map[string]string {
	names := map[string]string{
		"math.Abs": "::fabs", "math.Mod": "::fmod", "math.RoundToEven": "::rint", "math.Gamma": "::tgamma",
		"math.Min": "go::min", "math.Max": "go::max",
		"math.Float64bits": "go::cast<uint64>", "math.Float64frombits": "go::cast<double>",
		"math.Float32bits": "go::cast<uint32>", "math.Float32frombits": "go::cast<float>",
	}
	for name := range strings.FieldsSeq(`Sqrt Cbrt Exp Exp2 Expm1 Log Log2 Log10 Log1p Pow Floor Ceil Trunc Round Hypot
		Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Erf Erfc FMA Copysign Nextafter`) {
		names["math."+name] = "::" + strings.ToLower(name)
	}
	for name := range strings.FieldsSeq("IsNaN IsInf Inf NaN Signbit Ldexp Frexp Modf Sincos") {
		names["math."+name] = "go::" + name
	}
	for name := range strings.FieldsSeq("Mul Len LeadingZeros TrailingZeros OnesCount RotateLeft Reverse") {
		for _, width := range []string{"", "32", "64"} {
			names["math/bits."+name+width] = "go::" + name
		}
	}
	return names
}()

// exactInFloat32 holds the functions for which float32(f(float64(x))) is f in single precision.
var exactInFloat32 = []string{"::sqrt", "::fabs", "::floor", "::ceil", "::trunc", "::round", "::rint"}

func (f *function) builtin(call *ast.CallExpr) string {
	if name, ok := ast.Unparen(call.Fun).(*ast.Ident); ok && f.info.Types[name].IsBuiltin() {
		return name.Name
	}
	return ""
}

func (f *function) call(e *ast.CallExpr) string {
	if f.info.Types[e.Fun].IsType() {
		return f.convert(e.Args[0], f.typeOf(e))
	}
	if len(e.Args) == 1 && is[*types.Tuple](f.info.TypeOf(e.Args[0])) {
		f.refuse("several results cannot be passed straight on in a kernel; assign them to variables first")
	}
	switch name := f.builtin(e); name {
	case "":
	case "len", "cap":
		return f.expr(e.Args[0]) + "." + name
	case "min", "max":
		return f.ordered(e.Args, func(x []string) string {
			for _, next := range x[1:] {
				x[0] = fmt.Sprintf("go::%s(%s, %s)", name, x[0], next)
			}
			return x[0]
		})
	default:
		if f.partial {
			f.refuse("a GPU has no %s; use arrays of a fixed size, and return NaN to stop the run", name)
		}
		f.refuse("kernels cannot use %s; loop over memory from the arguments, and report a fault by writing to it", name)
	}
	if hook := f.hook(f.info.TypeOf(e.Fun)); hook != "" {
		return f.callHook(e, f.hooks[hook])
	}
	fn, typeArgs, receiver := f.callee(e.Fun, true)
	name, effects := library[fn.FullName()], 0
	switch {
	case name != "":
		return f.ordered(e.Args, func(x []string) string { return name + "(" + list(x) + ")" })
	case fn.Pkg().Path() == teamPackage:
		name, effects = f.teamCall(fn, typeArgs)
	default:
		callee := f.function(fn, typeArgs)
		name, effects = callee.name, callee.effects
	}
	operands := e.Args
	if receiver != nil {
		operands = slices.Insert(slices.Clone(operands), 0, ast.Unparen(e.Fun).(*ast.SelectorExpr).X)
	}
	call := f.ordered(operands, func(x []string) string {
		if receiver != nil {
			x[0] = receiver(x[0])
		}
		if fn.Pkg().Path() == teamPackage {
			return x[0] + "->" + name + "(" + list(x[1:]) + ")"
		}
		return name + "(" + list(x) + ")"
	})
	f.calls, f.effects = f.calls+1, f.effects+min(effects, 1)
	return call
}

// teamCall notes what a team method needs from its launch.
func (f *function) teamCall(fn *types.Func, typeArgs []types.Type) (name string, effects int) {
	switch k := f.kernel; fn.Name() {
	case "Job", "Leader":
		return fn.Name(), 0
	case "Common":
		if k.CommonBytes > 0 {
			f.refuse("a kernel may call team.Common once; put the values in one struct")
		}
		k.CommonBytes, k.Barriers = int(sizes.Sizeof(typeArgs[0])), true
		return fn.Name(), 0
	case "Add":
	case "Seat":
		k.Seats, k.Barriers = true, true
		return fn.Name(), 0
	case "Barrier", "Sum", "Count", "Max", "MaxInt32", "Sum4", "Max8", "Scan", "Sort":
		if k.Threads == cuda.Narrow && (fn.Name() == "Scan" || fn.Name() == "Sort") {
			f.refuse("a team of %d threads has no %s; give the kernel 32 threads or more", cuda.Narrow, fn.Name())
		}
		k.Barriers, k.Sorts = true, k.Sorts || fn.Name() == "Sort"
	default:
		f.refuse("%s cannot be used so in a kernel; loops are written for i := range t.Each(n)", fn.Name())
	}
	return fn.Name(), 1
}

// callee resolves the function that e names. For a method, receiver
// turns the operand before the dot into the first argument.
func (f *function) callee(e ast.Expr, called bool) (fn *types.Func, typeArgs []types.Type, receiver func(string) string) {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return f.callee(e.X, called)
	case *ast.IndexListExpr:
		return f.callee(e.X, called)
	case *ast.Ident:
		if fn, ok := f.info.Uses[e].(*types.Func); ok {
			return fn, f.bindings.applyAll(f.info.Instances[e].TypeArgs), nil
		}
	case *ast.SelectorExpr:
		if selection := f.info.Selections[e]; selection == nil {
			return f.callee(e.Sel, called)
		} else if selection.Kind() == types.MethodVal || selection.Kind() == types.MethodExpr && !called {
			return f.method(f.typeOf(e.X), selection.Obj())
		}
	}
	f.refuse("kernels have no function values; call a declared function, or use a type parameter with a method")
	return nil, nil, nil
}

func (f *function) method(t types.Type, selected types.Object) (*types.Func, []types.Type, func(string) string) {
	f.typeName(t) // Refuses interfaces.
	found, path, _ := types.LookupFieldOrMethod(t, true, selected.Pkg(), selected.Name())
	fn := found.(*types.Func)
	return fn, slices.Collect(receiverType(fn).TypeArgs().Types()), func(x string) string {
		x, t := f.follow(x, t, path[:len(path)-1])
		switch has, wants := pointee(t) != nil, pointee(fn.Signature().Recv().Type()) != nil; {
		case wants && !has:
			return "&" + x
		case has && !wants:
			return "*" + x
		}
		return x
	}
}

func (f *function) convert(e ast.Expr, to types.Type) string {
	name, from := f.typeName(to), f.typeOf(e)
	if value := f.constant(e); value != nil && isFloat(to) { // Go leaves this to be done for a type parameter.
		return f.literal(value, to)
	}
	switch inner := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		if inner.Op == token.MUL && isFloat(to) && kind(to) == kind(from) { // As in Go, this rounds the product.
			return f.ordered([]ast.Expr{inner.X, inner.Y}, func(x []string) string { return "go::product(" + list(x) + ")" })
		}
	case *ast.CallExpr:
		if single := f.inFloat32(inner); kind(to) == types.Float32 && single != nil {
			return single()
		}
	}
	switch x := f.expr(e); {
	case is[*types.Basic](to):
		return name + "(" + x + ")"
	case !types.Identical(from.Underlying(), to.Underlying()):
		f.refuse("kernels cannot convert %s to %s; copy the parts", from, to)
	case is[*types.Struct](to):
		return "go::cast<" + name + ">(" + x + ")"
	default:
		return "(" + x + ")"
	}
	return ""
}

// inFloat32 returns a writer of the single-precision form of a call like math.Sqrt(float64(x)), or nil.
func (f *function) inFloat32(call *ast.CallExpr) func() string {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) != 1 {
		return nil
	}
	fn, _ := f.info.Uses[selector.Sel].(*types.Func)
	widen, _ := call.Args[0].(*ast.CallExpr)
	if fn == nil || !slices.Contains(exactInFloat32, library[fn.FullName()]) ||
		widen == nil || !f.info.Types[widen.Fun].IsType() || kind(f.typeOf(widen.Args[0])) != types.Float32 {
		return nil
	}
	return func() string { return library[fn.FullName()] + "f(" + f.expr(widen.Args[0]) + ")" }
}
