package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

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
