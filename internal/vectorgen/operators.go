package main

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/bits"
	"slices"
)

func signed(kind types.BasicKind) bool {
	return types.Typ[kind].Info()&(types.IsInteger|types.IsUnsigned) == types.IsInteger
}

// literal returns Go for a value that is known before the loop.
func literal(v *value, kind types.BasicKind) string {
	switch {
	case v.op == opUniform:
		return v.text
	case kind == types.Bool:
		return fmt.Sprint(v.bits != 0)
	case kind == types.Float64:
		return fmt.Sprintf("float64(%v)", math.Float64frombits(v.bits))
	case signed(kind):
		return fmt.Sprintf("%s(%d)", types.Typ[kind], int64(v.bits))
	}
	return fmt.Sprintf("%s(%d)", types.Typ[kind], v.bits)
}

// encode returns Go for the lane that holds x, and decode is its inverse.
func encode(x string, kind types.BasicKind) string {
	switch kind {
	case types.Bool:
		return "vector.Mask(" + x + ")"
	case types.Float64:
		return "math.Float64bits(" + x + ")"
	}
	return "uint64(" + x + ")"
}

func decode(lane string, kind types.BasicKind) string {
	switch kind {
	case types.Bool:
		return "(" + lane + " != 0)"
	case types.Float64:
		return "math.Float64frombits(" + lane + ")"
	}
	return fmt.Sprintf("%s(%s)", types.Typ[kind], lane)
}

func (t *tracer) exact(c constant.Value, kind types.BasicKind) *value {
	switch {
	case kind == types.Bool && constant.BoolVal(c):
		return t.constant(ones)
	case kind == types.Bool:
		return t.constant(0)
	case kind == types.Float64:
		x, _ := constant.Float64Val(c)
		return t.float(x)
	case signed(kind):
		x, _ := constant.Int64Val(constant.ToInt(c))
		return t.constant(uint64(x))
	}
	x, _ := constant.Uint64Val(constant.ToInt(c))
	return t.constant(x)
}

// operate returns the result of the Go in format, such as "(%s + %s)". Where the operands are known before the loop,
// Go works it out then. Otherwise vectors does; and where that returns nil, Go does it slot by slot.
func (t *tracer) operate(typ types.Type, format string, operands []*place, vectors func(x ...*value) *value) *place {
	values, texts := make([]*value, len(operands)), make([]any, len(operands))
	for i, p := range operands {
		values[i] = t.read(p)
		texts[i] = literal(values[i], t.kind(p.typ))
	}
	if !slices.ContainsFunc(values, func(v *value) bool { return !v.fixed() }) {
		text := fmt.Sprintf(format, texts...)
		if folded, err := types.Eval(t.files, nil, token.NoPos, text); err == nil && folded.Value != nil {
			return t.local(typ, t.exact(folded.Value, t.kind(typ)))
		}
		return t.local(typ, t.uniform(text, t.kind(typ)))
	}
	if v := vectors(values...); v != nil {
		return t.local(typ, v)
	}
	return t.slotBySlot(format, operands, []types.Type{typ})[0]
}

func (t *tracer) binary(op token.Token, typ types.Type, x, y *place) *place {
	kind := t.kind(x.typ)
	if kind == types.Invalid { // A comparison with nil.
		return t.local(typ, t.uniform(fmt.Sprintf("(%s %s %s)", x.text, op, y.text), types.Bool))
	}
	format := "(%s " + either(op == token.REM, "%", "") + op.String() + " %s)"
	return t.operate(typ, format, []*place{x, y}, func(v ...*value) *value {
		switch op {
		case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
			return t.relation(op, kind, v[0], v[1])
		}
		if kind == types.Float64 && op == token.MUL && v[1] == t.float(1) {
			return v[0]
		}
		if kind == types.Float64 {
			return t.apply(map[token.Token]string{token.ADD: "VADDPD", token.SUB: "VSUBPD", token.MUL: "VMULPD", token.QUO: "VDIVPD"}[op], v...)
		}
		return t.integer(op, kind, v[0], v[1])
	})
}

func (t *tracer) relation(op token.Token, kind types.BasicKind, x, y *value) *value {
	switch {
	case op == token.NEQ:
		return t.not(t.relation(token.EQL, kind, x, y))
	case op == token.GTR:
		return t.relation(token.LSS, kind, y, x)
	case op == token.GEQ:
		return t.relation(token.LEQ, kind, y, x)
	case kind == types.Float64:
		return t.compare(map[token.Token]string{token.EQL: "VCMPPD $0,", token.LSS: "VCMPPD $17,", token.LEQ: "VCMPPD $18,"}[op], x, y)
	case op == token.EQL:
		return t.compare("VPCMPEQQ", x, y)
	case op == token.LEQ:
		return t.not(t.relation(token.LSS, kind, y, x))
	case kind == types.Uint64:
		x, y = t.xor(x, t.constant(signBit)), t.xor(y, t.constant(signBit))
	}
	return t.compare("VPCMPGTQ", y, x)
}

// integer does arithmetic on integers, which are extended to 64 bits. As on a GPU, an int32 may not overflow.
func (t *tracer) integer(op token.Token, kind types.BasicKind, x, y *value) *value {
	wrap := func(v *value) *value {
		if kind == types.Uint32 {
			return t.and(v, t.constant(low32))
		}
		return v
	}
	switch {
	case op == token.AND:
		return t.and(x, y)
	case op == token.OR:
		return t.or(x, y)
	case op == token.XOR:
		return t.xor(x, y)
	case op == token.ADD:
		return wrap(t.apply("VPADDQ", x, y))
	case op == token.SUB:
		return wrap(t.apply("VPSUBQ", x, y))
	case op == token.SHL:
		return wrap(t.apply("VPSLLVQ", x, y))
	case op == token.SHR && !signed(kind):
		return t.apply("VPSRLVQ", x, y)
	case op == token.MUL && kind == types.Int32:
		return t.apply("VPMULDQ", x, y)
	case op == token.MUL && (kind == types.Uint32 || narrow(x) && narrow(y)):
		return wrap(t.apply("VPMULUDQ", x, y))
	case op == token.MUL:
		cross := t.apply("VPADDQ", t.apply("VPMULUDQ", t.high(x), y), t.apply("VPMULUDQ", x, t.high(y)))
		return t.apply("VPADDQ", t.apply("VPMULUDQ", x, y), t.apply("VPSLLVQ", cross, t.constant(32)))
	case op == token.QUO && kind == types.Uint32 && y.is(3):
		return t.apply("VPSRLVQ", t.apply("VPMULUDQ", x, t.constant(1<<33/3+1)), t.constant(33))
	case op == token.QUO && y.op == opConstant && bits.OnesCount64(y.bits) == 1 && x.op == opSlot:
		return t.apply("VPSRLVQ", x, t.constant(uint64(bits.TrailingZeros64(y.bits))))
	case op == token.REM && y.op == opConstant && bits.OnesCount64(y.bits) == 1 && x.op == opSlot:
		return t.and(x, t.constant(y.bits-1))
	}
	return nil
}

// high returns the upper 32 bits.
func (t *tracer) high(x *value) *value {
	if x.op == opConstant {
		return t.constant(x.bits >> 32)
	}
	return t.apply("VPSRLVQ", x, t.constant(32))
}

// narrow reports whether the upper 32 bits are surely 0.
func narrow(v *value) bool {
	switch v.op {
	case opConstant, opUniform:
		return v.op == opConstant && v.bits <= low32 || v.kind == types.Uint32
	case "VANDPD":
		return narrow(v.args[0]) || narrow(v.args[1])
	case "VXORPD", "VORPD":
		return narrow(v.args[0]) && narrow(v.args[1])
	}
	return v.op == "VPSRLVQ" && v.args[1].op == opConstant && v.args[1].bits >= 32
}

// extreme is Go's min or max, with its care for NaN and -0.
func (t *tracer) extreme(greatest bool, kind types.BasicKind, x, y *value) *value {
	switch sign := t.constant(signBit); {
	case kind == types.Float64 && greatest:
		return t.xor(t.extreme(false, kind, t.xor(x, sign), t.xor(y, sign)), sign)
	case kind == types.Float64:
		return t.or(t.apply("VMINPD", x, y), t.apply("VMINPD", y, x))
	case kind == types.Int32: // The upper halves, which only extend the sign, follow suit.
		return t.apply(either(greatest, "VPMAXSD", "VPMINSD"), x, y)
	case greatest:
		return t.choose(t.relation(token.LSS, kind, x, y), y, x)
	}
	return t.choose(t.relation(token.LSS, kind, x, y), x, y)
}

func (t *tracer) convert(typ types.Type, p *place) *place {
	from, to := t.kind(p.typ), t.kind(typ)
	return t.operate(typ, types.Typ[to].Name()+"(%s)", []*place{p}, func(v ...*value) *value {
		switch x := v[0]; {
		case from == to:
			return x
		case to == types.Float64 && x.op == "VANDPD" && x.args[1].is(1): // A flag.
			return t.and(t.compare("VPCMPEQQ", x, t.constant(1)), t.float(1))
		case to == types.Float64 && from != types.Uint64: // Each half is put in the mantissa of a power of two.
			upper := t.apply("VSUBPD", t.xor(t.high(x), t.float(0x1p84+0x1p63)), t.float(0x1p84+0x1p63+0x1p52))
			return t.apply("VADDPD", upper, t.or(t.and(x, t.constant(low32)), t.float(0x1p52)))
		case from == types.Float64 || to == types.Float64:
			return nil
		case to == types.Uint32 && !narrow(x):
			return t.and(x, t.constant(low32))
		case to == types.Int32:
			return t.apply("VPSUBQ", t.xor(t.and(x, t.constant(low32)), t.constant(1<<31)), t.constant(1<<31))
		default:
			return x
		}
	})
}

// library returns the result of a function of package math.
func (t *tracer) library(name string, x ...*value) *value {
	switch name {
	case "Float64bits", "Float64frombits":
		return x[0]
	case "Abs":
		return t.and(x[0], t.constant(signBit-1))
	case "Sqrt":
		return t.apply("VSQRTPD", x...)
	case "Ceil":
		return t.apply(opCeil, x...)
	}
	return nil
}
