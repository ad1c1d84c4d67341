package main

import (
	"fmt"
	"go/types"
	"math"
	"slices"
)

// value is one operation and its result: 64 bits in each lane. A boolean is all ones or all zeros.
type value struct {
	op   string // An instruction, such as VADDPD, or one of those below.
	args []*value
	bits uint64 // Of a constant; otherwise a number whose meaning depends on op.
	text string // Go that is evaluated outside the vector code.
	kind types.BasicKind

	stride int // How many numbers an element of a column has.
}

// The operations that are not single instructions.
const (
	opConstant = "constant"
	opUniform  = "uniform"  // text, of type kind, is the same in every lane.
	opSlot     = "slot"     // The loop's index.
	opSelect   = "select"   // args[1] where args[0] is true, and elsewhere args[2].
	opCompare  = "compare"  // text is the instruction.
	opCeil     = "ceil"     // Rounds up.
	opDeal     = "deal"     // The even lanes, then the odd ones.
	opShuffle  = "shuffle"  // The inverse of opDeal.
	opLoad     = "load"     // From column text, bits vectors on.
	opStore    = "store"    // The inverse of opLoad.
	opGather   = "gather"   // From column text at args[1], where args[0].
	opSum      = "sum"      // Adds the lanes of args[0], in order, to the variable text.
	opGet      = "get"      // From the array numbered bits, at args[0].
	opPut      = "put"      // The inverse of opGet, of args[1].
	opCount    = "count"    // Starts the counter at bits.
	opRecall   = "recall"   // Each lane's own copy of the variable text.
	opKeep     = "keep"     // The inverse of opRecall.
	opCall     = "call"     // Go runs text for each lane in args[0].
	opResult   = "result"   // Of the call just made.
	opVariable = "variable" // Starts as args[0], and may be set.
	opSet      = "set"      // Gives the variable args[0] the value args[1].
	opSkip     = "skip"     // Jumps to its opEnd if no lane of args[0] is true.
	opEnd      = "end"      // bits numbers a skip and its end, or a loop and its repeat.
	opLoop     = "loop"     // Marks the top of a loop.
	opRepeat   = "repeat"   // Jumps back to its opLoop; with args[0], only while the counter, stepped, is below it.
)

const (
	ones    = 1<<64 - 1
	signBit = 1 << 63
	low32   = 1<<32 - 1
)

func (v *value) is(bits uint64) bool { return v.op == opConstant && v.bits == bits }

// fixed reports whether v is known before the loop starts. It then has no place in the program.
func (v *value) fixed() bool { return v.op == opConstant || v.op == opUniform }

// builder makes a program: a list of operations, in which branches have become selections.
type builder struct {
	program []*value
	leaves  map[string]*value
	known   []*value // The results that are valid here, and need not be worked out again.
	labels  uint64
}

func (b *builder) leaf(v value) *value {
	key := fmt.Sprint(v.bits, v.text)
	if b.leaves[key] == nil {
		b.leaves[key] = &v
	}
	return b.leaves[key]
}

func (b *builder) constant(bits uint64) *value { return b.leaf(value{op: opConstant, bits: bits}) }

func (b *builder) float(x float64) *value { return b.constant(math.Float64bits(x)) }

func (b *builder) uniform(text string, kind types.BasicKind) *value {
	return b.leaf(value{op: opUniform, text: text, kind: kind})
}

// emit appends an operation.
func (b *builder) emit(v value) *value {
	b.program = append(b.program, &v)
	return &v
}

// pure appends an operation that depends only on its arguments, unless its result is known.
func (b *builder) pure(v value) *value {
	for _, old := range b.known {
		if old.op == v.op && old.text == v.text && slices.Equal(old.args, v.args) {
			return old
		}
	}
	b.known = append(b.known, b.emit(v))
	return b.known[len(b.known)-1]
}

func (b *builder) apply(op string, args ...*value) *value { return b.pure(value{op: op, args: args}) }

func (b *builder) compare(instruction string, x, y *value) *value {
	return b.pure(value{op: opCompare, text: instruction, args: []*value{x, y}})
}

// negated returns the x of which v is the complement, or nil.
func negated(v *value) *value {
	if v.op == "VXORPD" && v.args[1].is(ones) {
		return v.args[0]
	}
	return nil
}

func (b *builder) xor(x, y *value) *value {
	switch {
	case x.op == opConstant && y.op == opConstant:
		return b.constant(x.bits ^ y.bits)
	case x.op == "VXORPD" && x.args[1] == y:
		return x.args[0]
	}
	return b.apply("VXORPD", x, y)
}

func (b *builder) not(x *value) *value { return b.xor(x, b.constant(ones)) }

func (b *builder) and(x, y *value) *value {
	switch {
	case x.is(0), y.is(ones), x == y:
		return x
	case y.is(0), x.is(ones):
		return y
	case negated(x) != nil:
		return b.apply("VANDNPD", negated(x), y)
	case negated(y) != nil:
		return b.apply("VANDNPD", negated(y), x)
	}
	return b.apply("VANDPD", x, y)
}

func (b *builder) or(x, y *value) *value {
	switch {
	case x.is(ones), y.is(0), x == y:
		return x
	case y.is(ones), x.is(0):
		return y
	}
	return b.apply("VORPD", x, y)
}

// choose returns yes where the condition holds, and no elsewhere. A nil is a value that nothing will read.
func (b *builder) choose(condition, yes, no *value) *value {
	switch {
	case no == nil, yes == no:
		return yes
	case yes == nil, condition.is(0):
		return no
	case condition.is(ones):
		return yes
	case no.is(0):
		return b.and(condition, yes)
	case yes.is(0):
		return b.and(b.not(condition), no)
	case yes.is(ones):
		return b.or(condition, no)
	case negated(condition) != nil:
		return b.choose(negated(condition), no, yes)
	}
	return b.apply(opSelect, condition, yes, no)
}

// leastSkipped is how many operations pay for a test and a jump.
const leastSkipped = 8

// tidy drops the operations whose results are not used, and the jumps that are not worth taking.
func tidy(program []*value) []*value {
	live := map[*value]bool{}
	var need func(*value)
	need = func(v *value) {
		if live[v] {
			return
		}
		live[v] = true
		for _, arg := range v.args {
			need(arg)
		}
		for i := 0; v.op == opVariable && i < len(program); i++ {
			if set := program[i]; set.op == opSet && set.args[0] == v {
				need(set)
			}
		}
	}
	for _, v := range program {
		switch v.op {
		case opStore, opPut, opSum, opKeep, opCall, opCount, opLoop, opRepeat:
			need(v)
		}
	}
	for changed := true; changed; { // A jump needs its condition, which may lie under another.
		changed = false
		for i, skip := range program {
			if skip.op != opSkip || live[skip] {
				continue
			}
			cost, end := 0, i+1
			for ; program[end].op != opEnd || program[end].bits != skip.bits; end++ {
				if v := program[end]; live[v] {
					cost += max(1, map[string]int{opLoad: leastSkipped, opStore: leastSkipped, opGather: leastSkipped,
						opCall: leastSkipped, opSum: leastSkipped, opPut: 2, opRepeat: leastSkipped, "VDIVPD": 4, "VSQRTPD": 4}[v.op])
				}
			}
			if cost >= leastSkipped {
				need(skip)
				need(program[end])
				changed = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(program), func(v *value) bool { return !live[v] })
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
