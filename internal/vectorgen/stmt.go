package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

// statements traces a block. What follows a jump is for the lanes that did not take it.
func (t *tracer) statements(list []ast.Stmt) {
	if len(list) > 0 {
		t.statement(list[0])
		t.remaining(func() { t.statements(list[1:]) })
	}
}

func (t *tracer) statement(s ast.Stmt) {
	t.at = s.Pos()
	switch s := s.(type) {
	case *ast.BlockStmt:
		t.statements(s.List)
	case *ast.ExprStmt:
		t.call(s.X.(*ast.CallExpr))
	case *ast.DeclStmt:
		t.declare(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		t.assignment(s)
	case *ast.IncDecStmt:
		p := t.expr(s.X)
		one := t.convert(p.typ, t.local(types.Typ[types.Int], t.constant(1)))
		t.update(p, map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok], one)
	case *ast.IfStmt:
		t.optional(s.Init)
		t.branch(t.number(s.Cond), func() { t.statement(s.Body) }, func() { t.optional(s.Else) })
	case *ast.SwitchStmt:
		t.switchStatement(s)
	case *ast.ForStmt:
		t.forStatement(s)
	case *ast.RangeStmt:
		t.rangeStatement(s)
	case *ast.ReturnStmt:
		for i, p := range t.evaluate(s.Results, len(t.results)) {
			t.assign(t.results[i], p)
		}
		t.jump(t.returned)
	case *ast.BranchStmt:
		t.jump(map[token.Token]*place{token.BREAK: t.broke, token.CONTINUE: t.continued}[s.Tok])
		if s.Label != nil {
			t.refuse("labels are not followed")
		}
	default:
		t.refuse("this is not a statement that vectors can run")
	}
}

func (t *tracer) optional(s ast.Stmt) {
	if s != nil {
		t.statement(s)
	}
}

func (t *tracer) jump(flag *place) {
	if flag == nil {
		t.refuse("this jump leaves a switch, or the loop over slots")
	}
	t.set(flag, t.constant(ones))
}

func (t *tracer) declare(d *ast.GenDecl) {
	for i := 0; d.Tok == token.VAR && i < len(d.Specs); i++ {
		spec := d.Specs[i].(*ast.ValueSpec)
		values := t.evaluate(spec.Values, len(spec.Names))
		for k, name := range spec.Names {
			p := t.local(t.info.TypeOf(name), t.constant(0))
			if t.variables[t.info.Defs[name]] = p; values != nil {
				t.assign(p, values[k])
			}
		}
	}
}

// evaluate returns copies of the n values of a list.
func (t *tracer) evaluate(list []ast.Expr, n int) (values []*place) {
	if len(list) == 1 && n > 1 {
		return t.call(list[0].(*ast.CallExpr))
	}
	for _, e := range list {
		values = append(values, t.snapshot(t.expr(e)))
	}
	return values
}

func (t *tracer) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		t.update(t.expr(s.Lhs[0]), s.Tok-token.ADD_ASSIGN+token.ADD, t.expr(s.Rhs[0]))
		return
	}
	for i, from := range t.evaluate(s.Rhs, len(s.Lhs)) {
		name, _ := s.Lhs[i].(*ast.Ident)
		switch {
		case name != nil && name.Name == "_":
		case t.info.Defs[name] != nil:
			t.variables[t.info.Defs[name]] = from
		default:
			t.assign(t.expr(s.Lhs[i]), from)
		}
	}
}

// update traces p op= operand.
func (t *tracer) update(p *place, op token.Token, operand *place) {
	t.assign(p, t.binary(op, p.typ, p, operand))
}

func (t *tracer) switchStatement(s *ast.SwitchStmt) {
	t.optional(s.Init)
	defer func(broke *place) { t.broke = broke }(t.broke)
	t.broke = nil
	var from func(clauses []ast.Stmt)
	from = func(clauses []ast.Stmt) {
		if len(clauses) == 0 {
			return
		}
		clause := clauses[0].(*ast.CaseClause)
		if len(clause.List) > 1 || clause.List == nil && len(clauses) > 1 {
			t.refuse("each case has one value, and the default comes last")
		}
		matches := t.local(types.Typ[types.Bool], t.constant(ones))
		if clause.List != nil {
			if matches = t.expr(clause.List[0]); s.Tag != nil {
				matches = t.binary(token.EQL, types.Typ[types.Bool], t.expr(s.Tag), matches)
			}
		}
		t.branch(t.read(matches), func() { t.statements(clause.Body) }, func() { from(clauses[1:]) })
	}
	from(s.Body.List)
}
