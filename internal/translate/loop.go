package translate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// longestUnrolled is the largest constant bound of a loop that is unrolled, so that its arrays stay in registers.
const longestUnrolled = 9

func (f *function) unroll(bound constant.Value) {
	if bound != nil && bound.Kind() == constant.Int && constant.Compare(bound, token.LEQ, constant.MakeInt64(longestUnrolled)) &&
		constant.Sign(bound) > 0 {
		f.emit("#pragma unroll")
	}
}

// body writes a loop's statements and closes it.
func (f *function) body(block *ast.BlockStmt, label string) {
	if label == "" {
		f.statements(block.List)
	} else {
		f.statement(block, "")
		f.emit("continue_%s:;", label)
	}
	f.emit("}")
}

func (f *function) forStatement(s *ast.ForStmt, label string) {
	clause := func(s ast.Stmt) []string {
		if s == nil {
			return []string{";"}
		}
		return f.capture(func() { f.statement(s, "") })
	}
	init, condition, post := clause(s.Init), "", clause(s.Post)
	if len(init) > 1 {
		f.emit("{\n%s", strings.Join(init, "\n"))
		defer f.emit("}")
		init = []string{";"}
	}
	if len(post) > 1 {
		post = []string{lambda(post)}
	}
	if s.Cond != nil {
		condition = f.expr(s.Cond)
	}
	if test, ok := s.Cond.(*ast.BinaryExpr); ok && s.Post != nil && (test.Op == token.LSS || test.Op == token.LEQ) {
		f.unroll(f.constant(test.Y))
	}
	f.emit("for (%s %s; %s) {", init[0], condition, strings.TrimSuffix(post[0], ";"))
	f.body(s.Body, label)
}

// span is what a range statement counts through.
type span struct {
	counter          types.Type
	first, end, step string
	items            string // What the counter indexes, if anything.
	after            string // A statement to follow the loop.
}

func (f *function) rangeStatement(s *ast.RangeStmt, label string) {
	r := f.span(s)
	key := f.defined(s.Key)
	counts := key != nil && !f.mayChange(key, s.Body) // Then the key itself can be the counter.
	i := f.temporary()
	if counts {
		i = local(key)
	}
	f.emit("for (%s %s = %s; %[2]s < %[4]s; %[2]s%[5]s) {", f.typeName(r.counter), i, r.first, r.end, r.step)
	if !counts && !isBlank(s.Key) {
		f.store(s.Key, i)
	}
	if !isBlank(s.Value) {
		f.store(s.Value, r.items+"["+i+"]")
	}
	if f.body(s.Body, label); r.after != "" {
		f.emit("%s", r.after)
	}
}

// span evaluates a range expression, once, and writes any pragma for its loop.
func (f *function) span(s *ast.RangeStmt) span {
	r := span{counter: types.Typ[types.Int], first: "0", step: "++"}
	t := f.typeOf(s.X)
	switch array := arrayOf(t); {
	case array != nil:
		if v := owner(f.info, s.X); v != nil && v.Kind() == types.PackageVar {
			r.items = f.expr(s.X)
		} else if !isBlank(s.Value) || f.hasCall(s.X) {
			r.items = through(f.keep("auto", f.expr(s.X)), t)
		}
		length := constant.MakeInt64(array.Len())
		r.end = length.String()
		f.unroll(length)
	case is[*types.Slice](t):
		r.items = f.keep("auto", f.expr(s.X))
		r.end = r.items + ".len"
	case scalars[kind(t)].literal != "":
		if r.counter, r.end = t, f.expr(s.X); f.constant(s.X) == nil {
			r.end = f.keep("auto", r.end)
		}
		f.unroll(f.constant(s.X))
	case f.teamMethod(s.X) == "Tend":
		r.first, r.step, r.after = "threadIdx.x", " += blockDim.x", "Team::gather();"
		r.end = f.keep("auto", f.expr(ast.Unparen(s.X).(*ast.CallExpr).Args[0]))
		f.emit("%s", r.after)
		f.emit("#pragma unroll 1")
	default:
		team, n := f.shared(s.X)
		if n == nil {
			f.refuse("kernels cannot range over %s; use an integer, an array, a slice or t.Each(n)", t)
		}
		r.first, r.end, r.step = team+"->rank()", f.keep("auto", f.expr(n)), " += "+team+"->size()"
		f.emit("#pragma unroll 1") // Unrolling would cost a 64-bit division.
	}
	return r
}

// teamMethod returns the name of the method of package team that e calls, or "".
func (f *function) teamMethod(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if fn := typeutil.StaticCallee(f.info, call); fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == teamPackage {
			return fn.Name()
		}
	}
	return ""
}

// shared returns the t and n of t.Each(n), or of vectors(t, n, ...).Rest(), which on a GPU means the same.
func (f *function) shared(e ast.Expr) (team string, n ast.Expr) {
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	switch f.teamMethod(e) {
	case "Each":
		_, _, receiver := f.callee(call.Fun, true)
		return receiver(f.expr(ast.Unparen(call.Fun).(*ast.SelectorExpr).X)), call.Args[0]
	case "Rest":
		if vectors, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr).X.(*ast.CallExpr); ok && len(vectors.Args) >= 2 {
			return f.expr(vectors.Args[0]), vectors.Args[1]
		}
	}
	return "", nil
}

func (f *function) mayChange(v types.Object, within ast.Node) bool {
	for node := range ast.Preorder(within) {
		for _, place := range changes(f.info, node) {
			if owner(f.info, place) == v {
				return true
			}
		}
	}
	return false
}
