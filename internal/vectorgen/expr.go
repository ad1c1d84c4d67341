package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

func (t *tracer) number(e ast.Expr) *value { return t.read(t.expr(e)) }

// expr returns where an expression's result is.
func (t *tracer) expr(e ast.Expr) *place {
	t.at = e.Pos()
	known := t.info.Types[e]
	typ := types.Default(t.info.TypeOf(e))
	switch {
	case known.Value != nil:
		return t.local(typ, t.exact(known.Value, t.kind(typ)))
	case known.IsNil():
		return &place{typ: typ, text: "nil"}
	}
	switch e := e.(type) {
	case *ast.Ident:
		if p := t.variables[t.info.ObjectOf(e)]; p != nil {
			return p
		}
		t.refuse("pass %s to the loop: by address, or by value if its changes may be dropped", e.Name)
	case *ast.ParenExpr:
		return t.expr(e.X)
	case *ast.StarExpr:
		return t.follow(t.expr(e.X))
	case *ast.SelectorExpr:
		if selection := t.info.Selections[e]; selection != nil && selection.Kind() == types.FieldVal {
			return t.descend(t.expr(e.X), selection.Index())
		}
	case *ast.IndexExpr:
		return t.element(t.follow(t.expr(e.X)), t.number(e.Index), typ)
	case *ast.SliceExpr: // Only for a function that is run slot by slot.
		if e.Low != nil && e.High != nil {
			return &place{typ: typ, parts: []*place{t.expr(e.X), t.snapshot(t.expr(e.Low)), t.snapshot(t.expr(e.High))}}
		}
	case *ast.CompositeLit:
		return t.composite(e, typ)
	case *ast.CallExpr:
		return t.call(e)[0]
	case *ast.UnaryExpr:
		return t.unary(e.Op, typ, t.expr(e.X))
	case *ast.BinaryExpr:
		x := t.snapshot(t.expr(e.X))
		switch rest := func() { t.assign(x, t.expr(e.Y)) }; e.Op {
		case token.LAND:
			t.branch(x.value, rest, func() { t.set(x, t.constant(0)) })
		case token.LOR:
			t.branch(x.value, func() { t.set(x, t.constant(ones)) }, rest)
		default:
			return t.binary(e.Op, typ, x, t.expr(e.Y))
		}
		return x
	}
	t.refuse("%s is not an expression that vectors can work out", types.ExprString(e))
	return nil
}

// descend follows a path of fields, and any pointers on the way.
func (t *tracer) descend(p *place, path []int) *place {
	for _, k := range path {
		p = t.part(t.follow(p), k)
	}
	return p
}

func isSlice(typ types.Type) bool {
	_, ok := typ.(*types.Slice)
	return ok
}

func (t *tracer) element(of *place, index *value, typ types.Type) *place {
	switch slice := isSlice(t.under(of.typ)); {
	case slice && index.fixed():
		return t.outside(fmt.Sprintf("(*vector.At(%s, %s, &%s))", of.text, literal(index, types.Int), t.zero(typ)), typ)
	case slice:
		return &place{typ: typ, text: of.text, index: index, fields: 1}
	case of.array != 0 && (index.op == opConstant || index.text == counter):
		return &place{typ: typ, array: of.array, index: index}
	case of.text != "" && index.op == opUniform:
		return t.outside(of.text+"["+index.text+"]", typ)
	case index.op != opConstant:
		t.refuse("an array is indexed by constants, or by the counter of a loop")
	}
	return t.part(of, int(index.bits))
}

func (t *tracer) composite(e *ast.CompositeLit, typ types.Type) *place {
	p := t.local(typ, t.constant(0))
	for k, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			_, path, _ := types.LookupFieldOrMethod(typ, false, t.pkg.Types, types.ExprString(pair.Key))
			k, element = path[0], pair.Value
		}
		t.assign(t.part(p, k), t.expr(element))
	}
	return p
}

func (t *tracer) unary(op token.Token, typ types.Type, p *place) *place {
	if op == token.AND {
		return &place{typ: typ, target: p}
	}
	return t.operate(typ, "("+op.String()+"%s)", []*place{p}, func(x ...*value) *value {
		switch {
		case op == token.NOT:
			return t.not(x[0])
		case op != token.SUB:
			return nil
		case t.kind(typ) == types.Float64:
			return t.xor(x[0], t.constant(signBit))
		}
		return t.integer(token.SUB, t.kind(typ), t.constant(0), x[0])
	})
}

// length returns that of an array or slice.
func (t *tracer) length(p *place) *value {
	if parts, _ := t.members(t.follow(p).typ); parts != nil {
		return t.constant(uint64(len(parts)))
	}
	return t.uniform("len("+p.text+")", types.Int)
}

// call returns the results of a function, a built-in or a conversion.
func (t *tracer) call(e *ast.CallExpr) []*place {
	typ := t.info.TypeOf(e)
	callee := typeutil.Callee(t.info, e)
	if callee == types.Universe.Lookup("len") {
		return []*place{t.local(typ, t.length(t.expr(e.Args[0])))}
	}
	var args []*place
	if selector, ok := e.Fun.(*ast.SelectorExpr); ok {
		if selection := t.info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			path := selection.Index()
			args = append(args, t.follow(t.descend(t.expr(selector.X), path[:len(path)-1])))
		}
	}
	receivers := len(args)
	for _, arg := range e.Args {
		args = append(args, t.snapshot(t.expr(arg)))
	}
	parameters := "(" + strings.Repeat("%s, ", len(e.Args)) + ")"
	t.at = e.Pos()
	switch fn, _ := callee.(*types.Func); {
	case t.info.Types[e.Fun].IsType():
		return []*place{t.convert(typ, args[0])}
	case callee == types.Universe.Lookup("min"), callee == types.Universe.Lookup("max"):
		for _, arg := range args[1:] {
			args[0] = t.operate(typ, callee.Name()+"(%s, %s)", []*place{args[0], arg}, func(x ...*value) *value {
				return t.extreme(callee.Name() == "max", t.kind(typ), x[0], x[1])
			})
		}
		return args[:1]
	case fn == nil: // A hook.
		return t.slotBySlot(t.expr(e.Fun).text+parameters, args, results(typ))
	case fn.Pkg().Path() == "math":
		return []*place{t.operate(typ, "math."+fn.Name()+parameters, args, func(x ...*value) *value { return t.library(fn.Name(), x...) })}
	case fn.Name() == "fma":
		return []*place{t.operate(typ, "math.FMA"+parameters, args, t.fused)}
	case t.functions[fn.Origin()].scalar:
		return t.slotBySlot(strings.Repeat("%s.", receivers)+fn.Name()+parameters, args, results(typ))
	default:
		return t.inline(fn.Origin(), args)
	}
}

func results(typ types.Type) (all []types.Type) {
	tuple, ok := typ.(*types.Tuple)
	if !ok {
		return []types.Type{typ}
	}
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}

// inline traces the body of a function.
func (t *tracer) inline(fn *types.Func, args []*place) []*place {
	f, signature := t.functions[fn], fn.Signature()
	if f.declaration == nil {
		t.refuse("%s has no source in this module", fn.FullName())
	}
	defer func(caller frame) { t.frame = caller }(t.frame)
	t.frame = t.newFrame(f.pkg)
	if receiver := signature.Recv(); receiver != nil {
		if _, pointer := receiver.Type().(*types.Pointer); pointer {
			t.variables[receiver] = &place{typ: receiver.Type(), target: args[0]}
		} else {
			t.variables[receiver] = t.snapshot(args[0])
		}
		args = args[1:]
	}
	for i, arg := range args {
		t.variables[signature.Params().At(i)] = arg
	}
	for result := range signature.Results().Variables() {
		var start *value
		if result.Name() != "" {
			start = t.constant(0)
		}
		t.variables[result] = t.local(result.Type(), start)
		t.results = append(t.results, t.variables[result])
	}
	t.statements(f.declaration.Body.List)
	return t.results
}

// slotBySlot leaves the Go in format to be run for each active lane in turn.
func (t *tracer) slotBySlot(format string, args []*place, returned []types.Type) (results []*place) {
	call := value{op: opCall, args: []*value{t.mask}}
	var text func(*place) string
	text = func(p *place) string {
		switch kind := t.kind(p.typ); {
		case p.target != nil:
			return "&" + text(p.target)
		case p.text != "" && p.index == nil:
			return p.text
		case isSlice(t.under(p.typ)):
			return fmt.Sprintf("%s[%s:%s]", text(p.parts[0]), text(p.parts[1]), text(p.parts[2]))
		case kind == types.Invalid:
			var parts []string
			_, names := t.members(p.typ)
			for k, name := range names {
				parts = append(parts, strings.Trim(name, ".[]")+": "+text(t.part(p, k)))
			}
			return t.name(p.typ) + "{" + strings.Join(parts, ", ") + "}"
		case t.read(p).fixed():
			return t.as(p.typ, literal(t.read(p), kind))
		default:
			call.args = append(call.args, t.read(p))
			return t.as(p.typ, decode(fmt.Sprintf("x[%d][k]", len(call.args)-2), kind))
		}
	}
	var texts []any
	for _, arg := range args {
		texts = append(texts, text(arg))
	}
	call.text = fmt.Sprintf(format, texts...)
	made := t.emit(call)
	var names []string
	for i, typ := range returned {
		if t.kind(typ) == types.Invalid {
			t.refuse("what is run slot by slot returns numbers")
		}
		names = append(names, fmt.Sprint("r", i))
		made.text += fmt.Sprintf("\nx[%d][k] = %s", i, encode(names[i], t.kind(typ)))
		results = append(results, t.local(typ, t.emit(value{op: opResult, bits: uint64(i)})))
	}
	if names != nil {
		made.text = strings.Join(names, ", ") + " := " + made.text
	}
	return results
}

// as converts Go of a basic type to a named one.
func (t *tracer) as(typ types.Type, text string) string {
	if _, named := typ.(*types.Named); named {
		return t.name(typ) + "(" + text + ")"
	}
	return text
}
