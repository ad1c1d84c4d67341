package main

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
)

const (
	longestUnrolled = 8

	// counter stands in Go text for the index of a longer loop that is the same in all lanes, such as one
	// over species. What depends on it is worked out beforehand for each of its values, up to longestCounted.
	counter        = "nth_"
	longestCounted = 32
)

func (t *tracer) forStatement(s *ast.ForStmt) {
	t.optional(s.Init)
	l := loop{body: s.Body, post: func() { t.optional(s.Post) }, condition: func() *value {
		if s.Cond == nil {
			return t.constant(ones)
		}
		return t.number(s.Cond)
	}}
	test, _ := s.Cond.(*ast.BinaryExpr)
	if test != nil && test.Op == token.LAND {
		test, _ = test.X.(*ast.BinaryExpr)
	}
	if test != nil && test.Op == token.LSS && t.kind(t.info.TypeOf(test.X)) == types.Int {
		if step, ok := s.Post.(*ast.IncDecStmt); ok && step.Tok == token.INC && t.expr(step.X) == t.expr(test.X) {
			l.index, l.bound = t.expr(test.X), t.number(test.Y)
		}
	}
	t.loop(l)
}

func (t *tracer) rangeStatement(s *ast.RangeStmt) {
	if s.Value != nil {
		t.refuse("range over indices alone")
	}
	integer := types.Typ[types.Int]
	index, bound := t.local(integer, t.constant(0)), t.expr(s.X)
	if t.kind(bound.typ) == types.Invalid {
		bound = t.local(integer, t.length(bound))
	}
	bound = t.snapshot(bound)
	name, named := s.Key.(*ast.Ident)
	if named {
		t.variables[t.info.Defs[name]] = index
	}
	t.loop(loop{
		index: index, bound: bound.value, body: s.Body, anonymous: !named,
		condition: func() *value { return t.binary(token.LSS, types.Typ[types.Bool], index, bound).value },
		post:      func() { t.update(index, token.ADD, t.local(integer, t.constant(1))) },
	})
}

// loop is a for or range statement.
type loop struct {
	condition func() *value
	body      *ast.BlockStmt
	post      func()
	index     *place // If the condition begins with index < bound, and post is index++.
	bound     *value
	anonymous bool // The body cannot see the index.
}

func (t *tracer) loop(l loop) {
	defer func(broke, continued *place) { t.broke, t.continued = broke, continued }(t.broke, t.continued)
	t.broke, t.continued = t.flag(), t.flag()
	turn := func(next func()) {
		t.statement(l.body)
		t.set(t.continued, t.constant(0))
		t.remaining(next)
	}
	switch {
	case l.index == nil || t.read(l.index).op != opConstant || !l.bound.fixed():
	case l.bound.op == opConstant && l.bound.bits <= longestUnrolled:
		var unroll func(turns int)
		unroll = func(turns int) {
			if turns > longestUnrolled {
				t.refuse("a counted loop may not change its bound or index")
			}
			t.branch(l.condition(), func() { turn(func() { l.post(); unroll(turns + 1) }) }, func() {})
		}
		unroll(0)
		return
	case !l.anonymous && !t.counting:
		end := l.bound
		if t.bounds.of(literal(end, types.Int)); end.op != opConstant {
			end = t.constant(longestCounted)
		}
		t.emit(value{op: opCount, bits: l.index.value.bits})
		t.set(l.index, t.uniform(counter, types.Int))
		t.counting = true
		t.repeat(l.condition, func() { turn(func() {}) }, end)
		t.counting = false
		return
	}
	t.repeat(l.condition, func() { turn(l.post) })
}

// repeat traces a loop that goes on for as long as any lane needs it. Trials find the variables that it changes.
// With an end, it steps the counter up to that.
func (t *tracer) repeat(condition func() *value, turn func(), end ...*value) {
	variable := func(v *value) *value {
		return t.emit(value{op: opVariable, args: []*value{cmp.Or(v, t.constant(0))}})
	}
	var changed []*place
	vary := func() {
		for _, p := range changed {
			t.set(p, variable(p.value))
		}
	}
	for start, count := len(t.program), -1; count < len(changed); t.program = t.program[:start] {
		count, changed = len(changed), t.attempt(t.mask, func() { vary(); turn() }).places
	}
	vary()
	going := variable(t.mask)
	t.labels++
	label := t.labels
	t.emit(value{op: opLoop, bits: label})
	t.attempt(going, func() {
		active := t.and(going, condition())
		t.skippable(active, func() {
			var gone *value
			after := t.attempt(active, func() {
				flags, _ := t.jumped()
				for _, flag := range flags {
					t.set(flag, t.constant(0))
				}
				turn()
				_, gone = t.jumped()
			})
			var sets []value
			for _, p := range changed { // Each gets a new value before any is set.
				sets = append(sets, value{op: opSet, args: []*value{p.value, t.apply(opSelect, active, cmp.Or(after.of(p), p.value), p.value)}})
			}
			for _, set := range append(sets, value{op: opSet, args: []*value{going, t.and(active, t.not(gone))}}) {
				t.emit(set)
			}
			t.emit(value{op: opRepeat, bits: label, args: end})
		})
	})
}
