package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The general registers: AX is scratch, CX the cell, DX the cells left, BP the
// aligned stack slots, R15 the shear rates, and these the nine rows to read.
var rows = [9]string{"BX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}

// The populations that move along +x.
var rightward = []int{1, 5, 8}

const (
	loopRegisters = 20      // Any others keep values that are the same in every cell.
	halfScale     = 1 << 15 // As in kernels/lattice.
)

// emitter writes one row function.
type emitter struct {
	strings.Builder
	vector, stored, real int // Bytes in a vector, a stored population and a number.
	masked               bool

	pending   []*value // The operations still to come in this part of the function.
	registers []*value // What each vector register holds.
	frame     int      // The most slots in use.
	usable    int      // The registers from this one up are reserved.
	slots     []*value // What each stack slot holds. The first three hold the nine rows to write.
}

func assembleRow(name string, program []*value, vector, stored int) string {
	e := &emitter{vector: vector, stored: stored, real: max(stored, 4), registers: make([]*value, map[int]int{32: 13, 64: 28}[vector]), slots: make([]*value, 3)}
	e.usable = min(loopRegisters, len(e.registers))
	if stored == 2 {
		program = scaleHalves(program)
	}
	before, loop := split(program)

	e.line("LEAQ 63(SP), BP", "ANDQ $-64, BP", "MOVQ data+0(FP), DX", "MOVQ from+8(FP), CX", "MOVQ to+16(FP), R15")
	for q, row := range rows {
		e.linef("MOVQ %d(CX), %s", 8*q, row)
		e.linef("LEAQ (DX)(%s*%d), %[1]s", row, stored)
		e.linef("MOVQ %d(R15), AX", 8*q)
		e.linef("LEAQ (DX)(AX*%d), AX", stored)
		e.linef("MOVQ AX, %d(BP)", 8*q)
	}
	e.line("MOVQ rates+24(FP), DX")
	e.hoist(before, loop)
	e.line("MOVQ shear+32(FP), R15", "XORQ CX, CX")

	e.WriteString("row:\n")
	e.line("MOVQ n+40(FP), DX")
	for _, q := range rightward {
		if vector == 64 {
			e.load(q, 1-vector/e.real, e.carry(q))
		} else {
			e.load(q, 0, e.carry(q))
		}
	}
	e.repeat("whole", vector/e.real, loop)
	if vector == 64 { // The cells left over are stored through a mask.
		e.masked = true
		e.repeat("rest", 1, loop)
	}
	e.line("ADDQ DX, CX", "SUBQ n+40(FP), CX", "MOVQ pitch+56(FP), AX", "ADDQ AX, CX", "NEGQ AX")
	e.linef("LEAQ (R15)(AX*%d), R15", e.real)
	e.line("DECQ rows+48(FP)", "JGT row", "VZEROUPPER", "RET")
	return fmt.Sprintf("\nTEXT ·%s(SB), 0, $%d-64\n%s", name, e.frame*vector+64, e)
}

// repeat writes a loop that runs for as long as least cells are left.
func (e *emitter) repeat(label string, least int, body []*value) {
	hoisted := slices.Clone(e.registers)
	e.linef("JMP %sTest", label)
	e.line("PCALIGN $64")
	e.WriteString(label + ":\n")
	if e.masked {
		e.line("MOVQ $-1, AX", "BZHIQ DX, AX, AX", "KMOVW AX, K1")
	}
	e.slots = slices.DeleteFunc(e.slots, func(v *value) bool { return v != nil && varies(v) })
	for i, v := range body {
		e.pending = body[i+1:]
		e.compute(v)
	}
	e.linef("ADDQ $%d, CX", e.vector/e.real)
	e.linef("SUBQ $%d, DX", e.vector/e.real)
	e.WriteString(label + "Test:\n")
	e.linef("CMPQ DX, $%d", least)
	e.linef("JGE %s", label)
	e.registers, e.frame = hoisted, max(e.frame, len(e.slots))
}

// scaleHalves puts the scale of 16-bit storage after each load and before each store.
func scaleHalves(program []*value) []*value {
	up, down := &value{op: opConstant, bits: math.Float64bits(halfScale)}, &value{op: opConstant, bits: math.Float64bits(1.0 / halfScale)}
	scaled := []*value{up, down}
	for _, v := range program {
		switch v.op {
		case opLoad:
			raw := *v
			*v = value{op: "VMULPD", args: []*value{&raw, down}}
			scaled = append(scaled, &raw)
		case opStore:
			v.args[0] = &value{op: "VMULPD", args: []*value{v.args[0], up}}
			scaled = append(scaled, v.args[0])
		}
		scaled = append(scaled, v)
	}
	return scaled
}

// split parts the operations that are the same in every cell from the rest.
func split(program []*value) (before, loop []*value) {
	return slices.DeleteFunc(slices.Clone(program), varies), slices.DeleteFunc(program, func(v *value) bool { return !varies(v) })
}

// nextUse returns the place of the first operation that reads v, or len(program).
func nextUse(program []*value, v *value) int {
	if i := slices.IndexFunc(program, func(user *value) bool { return slices.Contains(user.args, v) }); i >= 0 {
		return i
	}
	return len(program)
}

// hoist computes what is the same in every cell, into reserved registers and then stack slots.
func (e *emitter) hoist(before, loop []*value) {
	reserved := e.usable
	for i, v := range before {
		e.pending = slices.Concat(before[i+1:], loop)
		r := e.compute(v)
		switch {
		case nextUse(loop, v) == len(loop):
		case reserved < len(e.registers):
			e.linef("VMOVAPS %s, %s", e.name(r), e.name(reserved))
			e.registers[r], e.registers[reserved] = nil, v
			reserved++
		default:
			e.spill(r)
		}
	}
	clear(e.registers[:e.usable])
}

func (e *emitter) line(lines ...string) {
	for _, text := range lines {
		e.WriteString("\t" + text + "\n")
	}
}

func (e *emitter) linef(format string, args ...any) { e.line(fmt.Sprintf(format, args...)) }

func (e *emitter) name(r int) string {
	return fmt.Sprintf("%c%d", map[int]rune{32: 'Y', 64: 'Z'}[e.vector], r)
}

// where returns the operand that holds v.
func (e *emitter) where(v *value) string {
	if r := slices.Index(e.registers, v); r >= 0 {
		return e.name(r)
	}
	return fmt.Sprintf("%d(BP)", slices.Index(e.slots, v)*e.vector)
}

func (e *emitter) dead(v *value) bool { return nextUse(e.pending, v) == len(e.pending) }

// spill frees a register, keeping its value in a stack slot if it is still wanted.
func (e *emitter) spill(r int) {
	v := e.registers[r]
	e.registers[r] = nil
	if !e.dead(v) && !slices.Contains(e.slots, v) {
		e.slots = append(e.slots, v)
		e.linef("VMOVAPS %s, %s", e.name(r), e.where(v))
	}
}

// take frees the register whose value is wanted last, other than those that hold keep.
func (e *emitter) take(keep []*value) int {
	best, latest := 0, -1
	for r, v := range e.registers[:e.usable] {
		if use := nextUse(e.pending, v); use > latest && !slices.Contains(keep, v) {
			best, latest = r, use
		}
	}
	e.spill(best)
	return best
}

// fetch returns a register that holds v.
func (e *emitter) fetch(v *value, keep []*value) int {
	r := slices.Index(e.registers, v)
	if r < 0 {
		r = e.take(keep)
		e.linef("VMOVAPS %s, %s", e.where(v), e.name(r))
		e.registers[r] = v
	}
	return r
}

// carry returns the register that keeps a vector of a rightward population from one
// turn of the loop to the next, in which its place in memory may be overwritten.
func (e *emitter) carry(q int) int { return len(e.registers) + slices.Index(rightward, q) }

// pull reads the arrivals along q into a register. Those from either side straddle two cache lines in every
// AVX-512 vector. Shifting aligned vectors instead pays for one side; for both it would crowd out the arithmetic.
func (e *emitter) pull(q, r int) {
	lanes, align, spare := e.vector/e.real, map[int]string{4: "VALIGND", 8: "VALIGNQ"}[e.real], len(e.registers)+len(rightward)
	switch right := slices.Contains(rightward, q); {
	case right && e.vector == 64:
		e.load(q, 1, spare)
		e.linef("%s $%d, %s, %s, %s", align, lanes-1, e.name(e.carry(q)), e.name(spare), e.name(r))
		e.linef("VMOVAPS %s, %s", e.name(spare), e.name(e.carry(q)))
	case right:
		e.linef("VMOVAPS %s, %s", e.name(e.carry(q)), e.name(r))
		e.load(q, lanes, e.carry(q))
	default:
		e.load(q, 0, r)
	}
}

// load reads a vector of population q, that many cells along, into a register.
func (e *emitter) load(q, cells, r int) {
	op := map[int]string{2: "VCVTPH2PS", 4: "VMOVUPS", 8: "VMOVUPD"}[e.stored]
	e.linef("%s %d(%s)(CX*%d), %s", op, cells*e.stored, rows[q], e.stored, e.name(r))
}

// compute writes one operation, and returns the register of its result.
func (e *emitter) compute(v *value) int {
	kind := map[int]string{4: "S", 8: "D"}[e.real]
	store, mask := "VMOVUP"+kind+" ", ""
	if e.stored == 2 {
		store = "VCVTPS2PH $0, "
	}
	if e.masked {
		mask = "K1, "
	}
	switch {
	case v.op == opStore:
		r := e.fetch(v.args[0], nil)
		e.linef("MOVQ %d(BP), AX", 8*v.bits)
		e.linef("%s%s, %s(AX)(CX*%d)", store, e.name(r), mask, e.stored)
		return r
	case len(v.args) == 3:
		return e.fuse(v, kind)
	case len(v.args) == 2:
		e.fetch(v.args[0], v.args)
	}
	r := e.take(v.args)
	switch v.op {
	case opConstant:
		bits, number := v.bits, math.Float64frombits(v.bits)
		if e.real == 4 {
			bits = uint64(math.Float32bits(float32(number)))
		}
		e.linef("MOVQ $%#x, AX // %g", bits, number)
		e.linef("VMOVQ AX, X%d", r)
		e.linef("VBROADCASTS%s X%d, %s", kind, r, e.name(r))
	case opRate:
		e.linef("VBROADCASTS%s %d(DX), %s", kind, int(v.bits)*e.real, e.name(r))
	case opShear:
		e.linef("VMOVUP%s (R15)(CX*%d), %s", kind, e.real, e.name(r))
	case opLoad:
		e.pull(int(v.bits), r)
	default:
		operands := e.name(r)
		for _, arg := range v.args {
			operands = e.where(arg) + ", " + operands
		}
		e.linef("%sP%s %s", strings.TrimSuffix(v.op, "PD"), kind, operands)
	}
	e.registers[r] = v
	return r
}

// fuse writes a multiply-add, which overwrites one of its operands.
func (e *emitter) fuse(v *value, kind string) int {
	spent := func(v *value) bool { return e.dead(v) && slices.Contains(e.registers[:e.usable], v) }
	a, b, c := v.args[0], v.args[1], v.args[2]
	if spent(b) || !slices.Contains(e.registers, a) {
		a, b = b, a
	}
	form, target, second, third := 231, c, a, b // target = second*third + target
	if !spent(c) && spent(a) {
		form, target, second, third = 132, a, c, b // target = target*third + second
	}
	e.fetch(second, v.args)
	r := slices.Index(e.registers, target)
	if !spent(target) {
		r = e.take(v.args)
		e.linef("VMOVAPS %s, %s", e.where(target), e.name(r))
	}
	e.linef("%s%dP%s %s, %s, %s", strings.TrimSuffix(v.op, "PD"), form, kind, e.where(third), e.where(second), e.name(r))
	e.registers[r] = v
	return r
}
