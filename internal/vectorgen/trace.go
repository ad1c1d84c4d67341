package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// value is one operation and its result.
type value struct {
	op      string // An instruction's stem, such as ADD, or one of the leaves below.
	args    []*value
	index   int     // Of a population, or of a field of Rates.
	number  float64 // Of a constant.
	varying bool    // It differs from cell to cell.
}

// The operations that read or write memory.
const (
	opConstant = "constant"
	opRate     = "rate"
	opShear    = "shear"
	opLoad     = "load"
	opStore    = "store"
	opNegate   = "negate" // Always folded into the FMA that uses it.
)

// source is the parsed collision.
type source struct {
	files   *token.FileSet
	collide *ast.FuncDecl
	rates   []string // The fields of Rates, which all have one type.
}

func parse(path string) (*source, error) {
	s := &source{files: token.NewFileSet()}
	file, err := parser.ParseFile(s.files, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Name.Name == "Collide" {
				s.collide = node
			}
		case *ast.TypeSpec:
			if fields, ok := node.Type.(*ast.StructType); ok && node.Name.Name == "Rates" {
				for _, field := range fields.Fields.List {
					for _, name := range field.Names {
						s.rates = append(s.rates, name.Name)
					}
				}
			}
		}
	}
	if s.collide == nil {
		return nil, fmt.Errorf("%s has no function Collide", path)
	}
	return s, nil
}

// tracer runs the collision on symbols.
type tracer struct {
	*source
	flags     map[string]bool
	variables map[string]*value // By their text, such as "ux", "f[3]" or "r.KX".
	program   []*value
	err       error
}

// trace returns the operations of one collision, loads first and stores last.
func (s *source) trace(flags map[string]bool) ([]*value, error) {
	t := &tracer{source: s, flags: flags, variables: map[string]*value{}}
	for i, name := range s.rates {
		t.variables["r."+name] = t.add(value{op: opRate, index: i})
	}
	population := func(q int) string { return "f[" + strconv.Itoa(q) + "]" }
	for q := range 9 {
		t.variables[population(q)] = t.add(value{op: opLoad, index: q, varying: true})
	}
	t.variables["shear"] = t.add(value{op: opShear, varying: true})
	t.run(s.collide.Body)
	for q := range 9 {
		result := t.variables[population(q)]
		store := &value{op: opStore, index: q, args: []*value{result}, varying: true}
		t.program = slices.Insert(t.program, slices.Index(t.program, result)+1, store)
	}
	return t.program, t.err
}

func (t *tracer) refuse(node ast.Node) *value {
	if t.err == nil {
		t.err = fmt.Errorf("%s: cannot vectorise this; use assignments, `if flag`, + - *, fma, reciprocal and sqrt",
			t.files.Position(node.Pos()))
	}
	return t.constant(0)
}

// add appends an operation to the program, unless it is already there.
func (t *tracer) add(v value) *value {
	for _, old := range t.program {
		if old.op == v.op && old.index == v.index && old.number == v.number && slices.Equal(old.args, v.args) {
			return old
		}
	}
	t.program = append(t.program, &v)
	return &v
}

func (t *tracer) constant(x float64) *value { return t.add(value{op: opConstant, number: x}) }

func (t *tracer) apply(op string, args ...*value) *value {
	if op == "MUL" && args[1].number == 1 {
		return args[0]
	}
	v := value{op: op, args: args}
	for i, arg := range args {
		if arg.op == opNegate {
			args[i] = t.apply("MUL", arg.args[0], t.constant(-1))
		}
		v.varying = v.varying || args[i].varying
	}
	return t.add(v)
}

func (t *tracer) run(block *ast.BlockStmt) {
	for _, statement := range block.List {
		switch s := statement.(type) {
		case *ast.DeclStmt: // Variables are assigned before they are read, or refused.
		case *ast.IfStmt:
			if on, known := t.flags[types.ExprString(s.Cond)]; !known || s.Init != nil || s.Else != nil {
				t.refuse(s)
			} else if on {
				t.run(s.Body)
			}
		case *ast.AssignStmt:
			if s.Tok != token.ASSIGN && s.Tok != token.DEFINE || len(s.Lhs) != len(s.Rhs) {
				t.refuse(s)
				return
			}
			for i, v := range t.evaluateAll(s.Rhs) {
				t.variables[types.ExprString(s.Lhs[i])] = v
			}
		default:
			t.refuse(s)
		}
	}
}

func (t *tracer) evaluateAll(list []ast.Expr) (values []*value) {
	for _, e := range list {
		values = append(values, t.evaluate(e))
	}
	return values
}

func (t *tracer) evaluate(e ast.Expr) *value {
	text := types.ExprString(e)
	if v, ok := t.variables[text]; ok {
		return v
	}
	if c, err := types.Eval(t.files, nil, token.NoPos, text); err == nil && c.Value != nil {
		x, _ := constant.Float64Val(c.Value)
		return t.constant(x)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return t.evaluate(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return &value{op: opNegate, args: []*value{t.evaluate(e.X)}}
		}
	case *ast.BinaryExpr:
		if op, ok := map[token.Token]string{token.ADD: "ADD", token.SUB: "SUB", token.MUL: "MUL"}[e.Op]; ok {
			return t.apply(op, t.evaluate(e.X), t.evaluate(e.Y))
		}
	case *ast.CallExpr:
		switch args := t.evaluateAll(e.Args); types.ExprString(e.Fun) {
		case "T":
			return args[0]
		case "sqrt":
			return t.apply("SQRT", args...)
		case "reciprocal":
			return t.apply("DIV", t.constant(1), args[0])
		case "fma":
			product, sum := "FM", "ADD"
			if args[0].op == opNegate {
				product, args[0] = "FNM", args[0].args[0]
			} else if args[0].number < 0 { // Then 2 and -2 share a register.
				product, args[0] = "FNM", t.constant(-args[0].number)
			}
			if args[2].op == opNegate {
				sum, args[2] = "SUB", args[2].args[0]
			}
			return t.apply(product+sum, args...)
		}
	}
	return t.refuse(e)
}
