package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// scratch is how many vector registers, from the first, hold nothing between operations.
const scratch = 3

// assembler writes a program for one width of vector.
//
// CX counts the slots done, BX points to the aligned frame, SI to the columns, DI to the
// uniform values, R8 to the lanes' copies and R9 to the constants. R10 is the counter, and AX scratch.
type assembler struct {
	strings.Builder
	*tables
	constants *numbering[uint64]
	callback  string
	bytes     int // In a vector.

	lives     []*life
	homes     map[*value]int
	registers int
	arrays    numbering[uint64]
	slots     int // The arrays follow this many.
	exchanged int // The frame begins with this many vector.Lanes, for calls to Go.
}

func (a *assembler) line(format string, args ...any) { fmt.Fprintf(a, "\t"+format+"\n", args...) }

func (a *assembler) function(name string, program []*value) {
	a.lives = lives(program)
	a.homes, a.slots = homes(a.lives)
	a.registers, a.exchanged = a.bytes/2-scratch, 1
	for _, v := range program {
		switch v.op {
		case opCall, opResult:
			a.exchanged = max(a.exchanged, len(v.args), int(v.bits)+1)
		case opPut, opGet:
			a.arrays.of(v.bits)
		}
	}
	fmt.Fprintf(a, "\nTEXT ·%s(SB), 0, $%d-48\n\tNO_LOCAL_POINTERS\n", name, 128+64*a.exchanged+a.bytes*(a.slots+longestCounted*len(a.arrays)))
	a.line("XORQ CX, CX")
	a.pointers()
	a.WriteString("next:\n")
	for at, v := range program {
		a.operation(at, v)
	}
	a.line("ADDQ $%d, CX\n\tCMPQ CX, n+40(FP)\n\tJLT next\n\tVZEROUPPER\n\tRET", a.bytes/8)
}

// pointers sets the general registers. The stack's lowest 48 bytes are for a call's arguments, CX and R10.
func (a *assembler) pointers() {
	a.line("LEAQ 111(SP), BX\n\tANDQ $-64, BX\n\tMOVQ columns+8(FP), SI\n\tMOVQ uniforms+16(FP), DI")
	a.line("MOVQ copies+24(FP), R8\n\tLEAQ constants<>(SB), R9")
}

func (a *assembler) register(r int) string { return fmt.Sprintf("%c%d", "YZ"[a.bytes/64], r) }

// slot returns the place in the frame that belongs to a home. A register is saved in its own during a call.
func (a *assembler) slot(home int) string { return fmt.Sprintf("%d(BX)", 64*a.exchanged+a.bytes*home) }

func (a *assembler) inRegister(v *value) bool { return !v.fixed() && a.homes[v] < a.registers }

// where returns the register or memory that holds v: for a fixed one, only a single lane of it.
func (a *assembler) where(v *value) string {
	switch {
	case v.op == opConstant:
		return fmt.Sprintf("%d(R9)", 8*a.constants.of(v.bits))
	case v.op == opUniform:
		return a.uniforms.operand(encode(v.text, v.kind), "DI")
	case a.inRegister(v):
		return a.register(scratch + a.homes[v])
	}
	return a.slot(a.homes[v])
}

func (a *assembler) copyTo(v *value, register string) {
	if v.fixed() {
		a.line("VBROADCASTSD %s, %s", a.where(v), register)
	} else if a.where(v) != register {
		a.line("VMOVUPD %s, %s", a.where(v), register)
	}
}

// fetch returns a register that holds v, which may be the r-th scratch one.
func (a *assembler) fetch(v *value, r int) string {
	if a.inRegister(v) {
		return a.where(v)
	}
	a.copyTo(v, a.register(r))
	return a.register(r)
}

// operand is fetch for the one operand that may be in memory.
func (a *assembler) operand(v *value, r int) string {
	if v.fixed() {
		return a.fetch(v, r)
	}
	return a.where(v)
}

// produce writes an instruction whose last operand is v's home.
func (a *assembler) produce(v *value, format string, args ...any) {
	if a.inRegister(v) {
		a.line(format+", "+a.where(v), args...)
		return
	}
	a.line(format+", "+a.register(0), args...)
	a.line("VMOVUPD %s, %s", a.register(0), a.where(v))
}

func (a *assembler) move(from *value, to string) {
	if to[0] == 'Y' || to[0] == 'Z' {
		a.copyTo(from, to)
	} else {
		a.line("VMOVUPD %s, %s", a.fetch(from, 0), to)
	}
}

// ifNone jumps if no bit of v is set.
func (a *assembler) ifNone(v *value, label string) {
	if r := a.fetch(v, 0); a.bytes == 64 {
		a.line("VPTESTMQ %s, %[1]s, K1\n\tKORTESTB K1, K1", r)
	} else {
		a.line("VPTEST %s, %[1]s", r)
	}
	a.line("JEQ %s", label)
}

// element returns the address of a column's vector.
func (a *assembler) element(v *value) string {
	a.line("MOVQ %s, AX", a.columns.operand(v.text, "SI"))
	if v.stride == 2 {
		a.line("LEAQ (AX)(CX*8), AX")
	}
	return fmt.Sprintf("%d(AX)(CX*8)", int(v.bits)*a.bytes)
}

// member returns the address of an array's element.
func (a *assembler) member(v *value) string {
	first := a.slots + longestCounted*a.arrays.of(v.bits)
	if v.args[0].op == opConstant {
		return a.slot(first + int(v.args[0].bits))
	}
	a.line("IMUL3Q $%d, R10, AX", a.bytes)
	return a.slot(first) + "(AX*1)"
}

// counts returns a scratch register whose lanes hold the bytes of a number, from the lowest.
func (a *assembler) counts(bytes uint64, r int) string {
	a.line("VPMOVZXBQ %d(R9), %s", 8*a.constants.of(bytes), a.register(r))
	return a.register(r)
}

func (a *assembler) operation(at int, v *value) {
	wide, x := a.bytes == 64, v.args
	switch v.op {
	case opSkip:
		a.ifNone(x[0], fmt.Sprint("label", v.bits))
	case opEnd, opLoop:
		fmt.Fprintf(a, "label%d:\n", v.bits)
	case opRepeat:
		if x == nil {
			a.line("JMP label%d", v.bits)
		} else {
			a.line("INCQ R10\n\tCMPQ R10, $%d\n\tJLT label%d", x[0].bits, v.bits)
		}
	case opCount:
		a.line("MOVQ $%d, R10", v.bits)
	case opGet:
		a.produce(v, "VMOVUPD %s", a.member(v))
	case opPut:
		a.move(x[1], a.member(v))
	case opVariable:
		a.move(x[0], a.where(v))
	case opSet:
		a.move(x[1], a.where(x[0]))
	case opLoad:
		a.produce(v, "VMOVUPD %s", a.element(v))
	case opStore:
		a.move(x[0], a.element(v))
	case opRecall:
		a.produce(v, "VMOVUPD %d(R8)", 64*a.copies.of(v.text))
	case opKeep:
		a.move(x[0], fmt.Sprintf("%d(R8)", 64*a.copies.of(v.text)))
	case opResult:
		a.produce(v, "VMOVUPD %d(BX)", 64*v.bits)
	case opSlot:
		a.line("MOVQ first+32(FP), AX\n\tADDQ CX, AX\n\tVMOVQ AX, X1\n\tVPBROADCASTQ X1, %s", a.register(1))
		a.produce(v, "VPADDQ %s, %s", a.register(1), a.counts(0x0706050403020100, 2))
	case opGather:
		a.gather(v)
	case opSum:
		a.sum(at, v)
	case opCall:
		a.call(at, v)
	case opCeil:
		a.produce(v, either(wide, "VRNDSCALEPD", "VROUNDPD")+" $10, %s", a.operand(x[0], 1))
	case opDeal, opShuffle:
		if order := map[string]uint64{opDeal: 0x0705030106040200, opShuffle: 0x0703060205010400}[v.op]; wide {
			a.produce(v, "VPERMPD %s, %s", a.operand(x[0], 1), a.counts(order, 2))
		} else {
			a.produce(v, "VPERMPD $0xD8, %s", a.operand(x[0], 1))
		}
	case opCompare:
		if y, x := a.operand(x[1], 1), a.fetch(x[0], 2); wide {
			a.line("%s %s, %s, K1", v.text, y, x)
			a.produce(v, "VPMOVM2Q K1")
		} else {
			a.produce(v, "%s %s, %s", v.text, y, x)
		}
	case opSelect:
		if wide {
			a.copyTo(x[0], "Z0")
			a.line("VPTERNLOGQ $0xCA, %s, %s, Z0\n\tVMOVUPD Z0, %s", a.operand(x[2], 1), a.fetch(x[1], 2), a.where(v))
		} else {
			a.produce(v, "VBLENDVPD %s, %s, %s", a.fetch(x[0], 0), a.operand(x[1], 1), a.fetch(x[2], 2))
		}
	case "VSQRTPD":
		a.produce(v, "VSQRTPD %s", a.operand(x[0], 1))
	default:
		a.binary(v, x[0], x[1])
	}
}

func (a *assembler) binary(v, x, y *value) {
	commutes := slices.Contains([]string{"VADDPD", "VMULPD", "VANDPD", "VORPD", "VXORPD", "VPADDQ", "VPMULUDQ", "VPMULDQ"}, v.op)
	if commutes && (x.fixed() || !a.inRegister(x) && a.inRegister(y)) {
		x, y = y, x
	}
	if y.fixed() && a.bytes == 64 && !strings.HasSuffix(v.op, "SD") {
		a.produce(v, "%s.BCST %s, %s", v.op, a.where(y), a.fetch(x, 2))
	} else {
		a.produce(v, "%s %s, %s", v.op, a.operand(y, 1), a.fetch(x, 2))
	}
}

func (a *assembler) gather(v *value) {
	a.line("MOVQ %s, AX\n\tVXORPD X0, X0, X0", a.columns.operand(v.text, "SI"))
	if index := a.fetch(v.args[1], 2); a.bytes == 64 {
		a.line("VPMOVQ2M %s, K1\n\tVGATHERQPD (AX)(%s*8), K1, Z0", a.fetch(v.args[0], 1), index)
	} else {
		a.copyTo(v.args[0], "Y1")
		a.line("VGATHERQPD Y1, (AX)(%s*8), Y0", index)
	}
	a.line("VMOVUPD %s, %s", a.register(0), a.where(v))
}

// sum adds the lanes one by one, so that it rounds as the scalar loop does.
func (a *assembler) sum(at int, v *value) {
	total := a.uniforms.operand(encode(v.text, v.kind), "DI")
	move, add := "MOVQ %s, %s", "ADDQ %d(BX), AX"
	register := "AX"
	if v.kind == types.Float64 {
		move, add, register = "VMOVSD %s, %s", "VADDSD %d(BX), X1, X1", "X1"
	}
	a.ifNone(v.args[0], fmt.Sprint("summed", at))
	a.move(v.args[0], "(BX)")
	a.line(move, total, register)
	for offset := 0; offset < a.bytes; offset += 8 {
		a.line(add, offset)
	}
	a.line(move, register, total)
	fmt.Fprintf(a, "summed%d:\n", at)
}

// call hands lanes to Go, which keeps no register and may move the stack.
func (a *assembler) call(at int, v *value) {
	for i, arg := range v.args[1:] {
		a.move(arg, fmt.Sprintf("%d(BX)", 64*i))
	}
	if mask := a.fetch(v.args[0], 0); a.bytes == 64 {
		a.line("VPMOVQ2M %s, K1\n\tKMOVB K1, AX", mask)
	} else {
		a.line("VMOVMSKPD %s, AX", mask)
	}
	held := slices.DeleteFunc(slices.Clone(a.lives), func(l *life) bool { return l.first > at || l.last <= at || !a.inRegister(l.value) })
	for _, l := range held {
		a.line("VMOVUPD %s, %s", a.where(l.value), a.slot(a.homes[l.value]))
	}
	a.line("MOVQ AX, 24(SP)\n\tMOVQ BX, 16(SP)\n\tMOVQ $%d, 8(SP)\n\tMOVQ loop+0(FP), AX\n\tMOVQ AX, (SP)", a.calls.of(v.text))
	a.line("MOVQ CX, 32(SP)\n\tMOVQ R10, 40(SP)\n\tVZEROUPPER\n\tCALL ·%s(SB)\n\tMOVQ 32(SP), CX\n\tMOVQ 40(SP), R10", a.callback)
	a.pointers()
	for _, l := range held {
		a.line("VMOVUPD %s, %s", a.slot(a.homes[l.value]), a.where(l.value))
	}
}
