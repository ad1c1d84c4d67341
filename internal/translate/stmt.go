package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

func (f *function) statements(list []ast.Stmt) {
	for _, s := range list {
		f.statement(s, "")
	}
}

// scoped writes a statement that may begin with another, whose variables end with it.
func (f *function) scoped(init ast.Stmt, write func()) {
	if init == nil {
		write()
		return
	}
	f.emit("{")
	f.statement(init, "")
	write()
	f.emit("}")
}

func (f *function) statement(s ast.Stmt, label string) {
	defer f.visit(s)()
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.ExprStmt:
		f.emit("%s;", f.expr(s.X))
	case *ast.IncDecStmt:
		f.emit("%s%s;", s.Tok, f.target(s.X))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			f.assign(s.Lhs, s.Rhs)
		} else {
			f.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, s.Rhs[0])
		}
	case *ast.DeclStmt:
		f.declaration(s.Decl.(*ast.GenDecl))
	case *ast.BlockStmt:
		f.emit("{")
		f.statements(s.List)
		f.emit("}")
	case *ast.ReturnStmt:
		f.returnStatement(s)
	case *ast.IfStmt:
		f.scoped(s.Init, func() { f.ifStatement(s) })
	case *ast.SwitchStmt:
		f.scoped(s.Init, func() { f.switchStatement(s) })
	case *ast.ForStmt:
		f.forStatement(s, label)
	case *ast.RangeStmt:
		f.rangeStatement(s, label)
	case *ast.LabeledStmt:
		f.statement(s.Stmt, s.Label.Name)
		f.emit("break_%s:;", s.Label.Name)
	case *ast.BranchStmt:
		if s.Tok != token.BREAK && s.Tok != token.CONTINUE {
			f.refuse("kernels cannot use %s; use if, break or continue", s.Tok)
		} else if s.Label != nil {
			f.emit("goto %s_%s;", s.Tok, s.Label.Name)
		} else {
			f.emit("%s;", s.Tok)
		}
	default:
		f.refuse("kernels have no defer, goroutines, channels or type switches; use plain calls and type parameters with methods")
	}
}

func (f *function) declaration(decl *ast.GenDecl) {
	if decl.Tok != token.VAR { // Constants are written where they are used.
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		var names []ast.Expr
		for _, name := range spec.Names {
			if names = append(names, name); spec.Values == nil && !isBlank(name) {
				f.declare(f.info.Defs[name], "")
			}
		}
		if spec.Values != nil {
			f.assign(names, spec.Values)
		}
	}
}

func isBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return e == nil || ok && name.Name == "_"
}

// defined returns the variable that e declares, or nil.
func (f *function) defined(e ast.Expr) types.Object {
	if name, ok := e.(*ast.Ident); ok && !isBlank(e) {
		return f.info.Defs[name]
	}
	return nil
}

// target translates something to be written.
func (f *function) target(e ast.Expr) string {
	if owner(f.info, e) == nil {
		f.effects++
	}
	return f.expr(e)
}

// store declares or assigns to e.
func (f *function) store(e ast.Expr, value string) {
	if v := f.defined(e); v != nil {
		f.declare(v, value)
	} else if isBlank(e) {
		f.emit("(void)(%s);", value)
	} else {
		f.emit("%s = %s;", f.target(e), value)
	}
}

// hasCall reports whether e calls a function of the user's.
func (f *function) hasCall(e ast.Expr) bool {
	calls := f.calls
	if f.defined(e) == nil && !isBlank(e) {
		f.expr(e)
	}
	return f.calls > calls
}

func (f *function) assign(targets, values []ast.Expr) {
	allNew := !slices.ContainsFunc(targets, func(e ast.Expr) bool { return f.defined(e) == nil && !isBlank(e) })
	if len(targets) == len(values) && (allNew || len(targets) == 1 && !f.hasCall(targets[0])) {
		for i, target := range targets {
			f.store(target, f.expr(values[i]))
		}
		return
	}
	// Find every place, then every value, and only then store.
	places, results := make([]string, len(targets)), make([]string, len(targets))
	for i, target := range targets {
		if _, plain := target.(*ast.Ident); !plain {
			places[i] = f.keep("auto&", f.target(target))
		}
	}
	for i, value := range values {
		results[i] = f.keep("auto", f.expr(value))
	}
	tuple := results[0]
	for i, target := range targets {
		if len(values) == 1 && len(targets) > 1 {
			results[i] = tuple + ".r" + strconv.Itoa(i)
		}
		if places[i] != "" {
			f.emit("%s = %s;", places[i], results[i])
		} else if !isBlank(target) {
			f.store(target, results[i])
		}
	}
}

// update writes target op= value.
func (f *function) update(target ast.Expr, op token.Token, value ast.Expr) {
	x, t := f.target(target), f.typeOf(target)
	if f.hasCall(target) {
		x = f.keep("auto&", x)
	}
	if y := f.expr(value); op == token.SHL || op == token.SHR || op == token.AND_NOT || isNarrow(t) {
		f.emit("%s = %s;", x, f.operation(x, op, "("+y+")", t, f.constant(value)))
	} else {
		f.emit("%s %s= %s;", x, op, y)
	}
}

func (f *function) returnStatement(s *ast.ReturnStmt) {
	combine := func(x []string) string {
		if len(x) < 2 {
			return list(x)
		}
		return f.typeName(f.bindings.apply(f.results)) + "{" + list(x) + "}"
	}
	for _, result := range s.Results {
		for _, place := range changes(f.info, ast.Unparen(result)) {
			if owner(f.info, place) != nil {
				f.refuse("a kernel's variables end with their function; return the value, not its address")
			}
		}
	}
	var named []string
	for v := range f.results.Variables() {
		if isNamed(v) {
			named = append(named, local(v))
		} else {
			named = append(named, "{}")
		}
	}
	value := combine(named)
	if s.Results != nil {
		value = f.ordered(s.Results, combine)
	}
	f.emit("%s;", strings.TrimSpace("return "+value))
}

func (f *function) ifStatement(s *ast.IfStmt) {
	f.emit("if (%s) {", f.expr(s.Cond))
	f.statements(s.Body.List)
	for s.Else != nil {
		next, chained := s.Else.(*ast.IfStmt)
		if !chained || next.Init != nil {
			f.emit("} else {")
			if chained {
				f.statement(next, "")
			} else {
				f.statements(s.Else.(*ast.BlockStmt).List)
			}
			break
		}
		s = next
		f.emit("} else if (%s) {", f.expr(s.Cond))
		f.statements(s.Body.List)
	}
	f.emit("}")
}

// switchStatement writes a chain of ifs, inside a C++ switch if there is a break to catch.
func (f *function) switchStatement(s *ast.SwitchStmt) {
	for node := range ast.Preorder(s.Body) {
		if branch, ok := node.(*ast.BranchStmt); ok && branch.Tok == token.BREAK {
			f.emit("switch (0) default: {")
			defer f.emit("}")
			break
		}
	}
	tag, opening := "", ""
	if s.Tag != nil {
		tag = f.keep("auto", f.expr(s.Tag)) + " == "
	}
	var otherwise *ast.CaseClause
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		if clause.List == nil {
			otherwise = clause
			continue
		}
		var tests []string
		for _, e := range clause.List {
			if _, compound := e.(*ast.BinaryExpr); compound && tag != "" {
				tests = append(tests, tag+"("+f.expr(e)+")")
			} else {
				tests = append(tests, tag+f.expr(e))
			}
		}
		f.emit("%sif (%s) {", opening, strings.Join(tests, " || "))
		f.statements(clause.Body)
		opening = "} else "
	}
	if otherwise != nil {
		f.emit("%s{", opening)
		f.statements(otherwise.Body)
	}
	if len(s.Body.List) > 0 {
		f.emit("}")
	}
}
