package translate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

func (f *function) expr(e ast.Expr) string {
	defer f.visit(e)()
	if value := f.constant(e); value != nil {
		return f.literal(value, f.typeOf(e))
	}
	switch e := e.(type) {
	case *ast.Ident:
		return f.variable(e)
	case *ast.ParenExpr:
		return "(" + f.expr(e.X) + ")"
	case *ast.StarExpr:
		return "*" + f.expr(e.X)
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		return f.binary(e)
	case *ast.CallExpr:
		return f.call(e)
	case *ast.CompositeLit:
		return f.composite(e)
	case *ast.SliceExpr:
		return f.slice(e)
	case *ast.SelectorExpr:
		selection := f.info.Selections[e]
		if selection == nil || selection.Kind() != types.FieldVal {
			return f.variable(e.Sel)
		}
		field, _ := f.follow(f.expr(e.X), f.typeOf(e.X), selection.Index())
		return field
	case *ast.IndexExpr:
		x := through(f.expr(e.X), f.typeOf(e.X)) // C++ too evaluates this first.
		if index := f.constant(e.Index); index != nil {
			return x + "[" + constant.ToInt(index).String() + "]"
		}
		return x + "[" + f.expr(e.Index) + "]"
	case *ast.FuncLit:
		f.refuse("kernels have no closures; declare a function, or a struct with a method")
	}
	f.refuse("kernels cannot use %s; use a type parameter with methods", types.ExprString(e))
	return ""
}

// constant returns e's value if it has one, as len of a generic array does here.
func (f *function) constant(e ast.Expr) constant.Value {
	if call, ok := e.(*ast.CallExpr); ok && (f.builtin(call) == "len" || f.builtin(call) == "cap") {
		if array := arrayOf(f.typeOf(call.Args[0])); array != nil {
			return constant.MakeInt64(array.Len())
		}
	}
	return f.info.Types[e].Value
}

// arrayOf returns the array that t is or points to, or nil.
func arrayOf(t types.Type) *types.Array {
	array, _ := cmp.Or(pointee(t), t).Underlying().(*types.Array)
	return array
}

// through dereferences x if it is a pointer.
func through(x string, t types.Type) string {
	if pointee(t) != nil {
		return "(*" + x + ")"
	}
	return x
}

func (f *function) variable(name *ast.Ident) string {
	switch v := f.info.ObjectOf(name).(type) {
	case *types.Nil:
		return "go::Nil()"
	case *types.Var:
		if v.Kind() == types.PackageVar {
			return f.table(v)
		}
		return local(v)
	}
	f.refuse("kernels have no function values; call %s, or use a type parameter with a method", name.Name)
	return ""
}

// follow selects a path of fields from x, which has type t.
func (f *function) follow(x string, t types.Type, path []int) (string, types.Type) {
	for _, i := range path {
		dot := "."
		if elem := pointee(t); elem != nil {
			dot, t = "->", elem
		}
		f.typeName(t)
		s := t.Underlying().(*types.Struct)
		if x, t = x+dot+fieldName(s, i), s.Field(i).Type(); sizes.Sizeof(t) == 0 {
			x = "go::empty<" + f.typeName(t) + ">"
		}
	}
	return x, t
}

// ordered translates operands and combines them. Go makes calls from left to right
// and C++ in any order, so where that could show, they are made one by one.
func (f *function) ordered(operands []ast.Expr, combine func([]string) string) string {
	texts, effects := make([]string, len(operands)), f.effects
	var calling []int
	for i, operand := range operands {
		calls := f.calls
		if texts[i] = f.expr(operand); f.calls > calls {
			calling = append(calling, i)
		}
	}
	if len(calling) < 2 || f.effects == effects {
		return combine(texts)
	}
	return lambda(f.capture(func() {
		for _, i := range calling {
			texts[i] = f.keep("auto&&", texts[i])
		}
		f.emit("return %s;", combine(texts))
	}))
}

// lambda makes an expression of statements.
func lambda(lines []string) string { return "[&] {\n" + text(lines) + "}()" }

func (f *function) unary(e *ast.UnaryExpr) string {
	if _, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok && e.Op == token.AND {
		f.refuse("kernels cannot allocate; put the value in a variable and take its address")
	}
	x, op := f.expr(e.X), strings.Replace(e.Op.String(), "^", "~", 1)
	if e.Op == token.ARROW {
		f.refuse("kernels have no channels; use the team's sums and barriers")
	}
	if strings.HasPrefix(x, op) {
		x = "(" + x + ")"
	}
	return f.narrow(op+x, f.typeOf(e))
}

// narrow wraps the result of arithmetic that C++ did in a wider type.
func (f *function) narrow(x string, t types.Type) string {
	if isNarrow(t) {
		return f.typeName(t) + "(" + x + ")"
	}
	return x
}

func isBitwise(op token.Token) bool {
	return slices.Contains([]token.Token{token.AND, token.OR, token.XOR, token.AND_NOT, token.SHL, token.SHR}, op)
}

func (f *function) binary(e *ast.BinaryExpr) string {
	if e.Op == token.LAND || e.Op == token.LOR {
		return f.expr(e.X) + " " + e.Op.String() + " " + f.expr(e.Y)
	}
	for _, pair := range [][2]ast.Expr{{e.X, e.Y}, {e.Y, e.X}} {
		if f.info.Types[pair[1]].IsNil() {
			if hook := f.hook(f.typeOf(pair[0])); hook != "" {
				return fmt.Sprint(len(f.hooks[hook]) > 0 == (e.Op == token.NEQ))
			}
			if pointee(f.typeOf(pair[0])) == nil {
				f.refuse("only pointers can be compared with nil in a kernel; test len instead")
			}
			return f.expr(pair[0]) + " " + e.Op.String() + " nullptr"
		}
	}
	operands := []ast.Expr{e.X, e.Y}
	return f.ordered(operands, func(x []string) string {
		for i, operand := range operands {
			// The languages rank arithmetic alike, but neither bit operations nor comparisons.
			if inner, ok := operand.(*ast.BinaryExpr); ok && f.constant(inner) == nil &&
				(isBitwise(e.Op) || isBitwise(inner.Op) || inner.Op.Precedence() == token.EQL.Precedence()) {
				x[i] = "(" + x[i] + ")"
			}
		}
		return f.operation(x[0], e.Op, x[1], f.typeOf(e), f.constant(e.Y))
	})
}

// operation writes x op y, of type t. The value of y is given if it is a constant.
func (f *function) operation(x string, op token.Token, y string, t types.Type, value constant.Value) string {
	switch {
	case op == token.SHL || op == token.SHR:
		if value == nil || constant.Compare(value, token.GEQ, constant.MakeInt64(8*sizes.Sizeof(t))) {
			return fmt.Sprintf("go::%s(%s, %s)", map[token.Token]string{token.SHL: "shl", token.SHR: "shr"}[op], x, y)
		}
		y = constant.ToInt(value).String()
	case op == token.AND_NOT:
		op, y = token.AND, "~"+y
	case op == token.MUL && isNarrow(t):
		x = "uint32(" + x + ")" // A signed product might overflow.
	}
	return f.narrow(x+" "+op.String()+" "+y, t)
}

func (f *function) slice(e *ast.SliceExpr) string {
	if e.Slice3 {
		f.refuse("kernels have no use for a capacity; write s[low:high]")
	}
	operands := slices.DeleteFunc([]ast.Expr{e.X, e.Low, e.High}, func(e ast.Expr) bool { return e == nil })
	return f.ordered(operands, func(x []string) string {
		if e.Low == nil {
			x = slices.Insert(x, 1, "0")
		}
		return through(x[0], f.typeOf(e.X)) + ".slice(" + list(x[1:]) + ")"
	})
}

func (f *function) composite(e *ast.CompositeLit) string {
	t := f.typeOf(e)
	s, isStruct := t.Underlying().(*types.Struct)
	name := f.typeName(t)
	if !isStruct && !is[*types.Array](t) {
		f.refuse("kernels cannot allocate a %s; use an array or a struct", t)
	}
	values, operand := slices.Clone(e.Elts), map[int]int{} // Which value goes in each field or element.
	place := 0
	for i, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			if values[i] = pair.Value; isStruct {
				place = slices.IndexFunc(slices.Collect(s.Fields()), func(v *types.Var) bool { return v.Name() == pair.Key.(*ast.Ident).Name })
			} else {
				index, _ := constant.Int64Val(constant.ToInt(f.constant(pair.Key)))
				place = int(index)
			}
		}
		operand[place] = i
		place++
	}
	return f.ordered(values, func(x []string) string {
		var items []string
		for _, place := range slices.Sorted(maps.Keys(operand)) {
			if !isStruct {
				items = append(append(items, slices.Repeat([]string{"{}"}, place-len(items))...), x[operand[place]])
			} else if sizes.Sizeof(s.Field(place).Type()) > 0 {
				items = append(items, "."+fieldName(s, place)+" = "+x[operand[place]])
			}
		}
		if isStruct || len(items) == 0 {
			return name + "{" + list(items) + "}"
		}
		return name + "{{" + list(items) + "}}"
	})
}
