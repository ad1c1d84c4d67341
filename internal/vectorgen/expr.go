package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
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
