package main

import (
	"bytes"
	"fmt"
	"go/format"
	"go/types"
	"math"
	"slices"
	"strings"
)

// The operations that only a row has. For these, and its loads and stores, bits says which.
const (
	opRate  = "rate"  // A field of Rates.
	opShear = "shear" // The cell's shear rate.
)

// rowFiles returns the row functions of kernels/lattice, and their table.
func (s *source) rowFiles() (map[string][]byte, error) {
	var assembly, table, declarations bytes.Buffer
	for _, vector := range []int{32, 64} {
		for _, stored := range []int{2, 4, 8} {
			for _, suffix := range []string{"Incompressible", "", "Forced", "Eddy", "ForcedEddy"} {
				compressible, forced, eddy := suffix != "Incompressible", strings.Contains(suffix, "Forced"), strings.Contains(suffix, "Eddy")
				name := fmt.Sprintf("row%dIn%d%s", 8*stored, 8*vector, suffix)
				assembly.WriteString(assembleRow(name, s.collision(compressible, forced, eddy), vector, stored))
				fmt.Fprintf(&table, "{%d, %d, %t, %t, %t}: %s,\n", vector, stored, compressible, forced, eddy, name)
				fmt.Fprintf(&declarations, "func %s(data unsafe.Pointer, from, to *View, rates, shear unsafe.Pointer, n, rows, pitch int)\n", name)
			}
		}
	}
	stubs, err := format.Source(fmt.Appendf(nil,
		"%spackage lattice\n\nimport \"unsafe\"\n\nvar generated = map[variant]assembly{\n%s}\n\n%s", header, &table, &declarations))
	return map[string][]byte{
		"generated_amd64.s":  fmt.Appendf(nil, "%s#include \"textflag.h\"\n%s", header, &assembly),
		"generated_amd64.go": stubs,
	}, err
}

// collision returns the operations of Collide with the given flags. Each population is stored as soon as it is known.
func (s *source) collision(flags ...bool) []*value {
	t := &tracer{source: s, instance: types.Typ[types.Float64]}
	t.begin()
	collide := s.root.Types.Scope().Lookup("Collide").(*types.Func)
	pointer := func(k int) *place {
		typ := collide.Signature().Params().At(k).Type()
		return &place{typ: typ, target: &place{typ: typ.(*types.Pointer).Elem()}}
	}
	f, rates := pointer(0), pointer(1)
	for _, arg := range []*place{rates, f} {
		parts, _ := t.members(arg.target.typ)
		for k := range parts {
			op := map[*place]string{rates: opRate, f: opLoad}[arg]
			arg.target.parts = append(arg.target.parts, t.local(t.instance, t.emit(value{op: op, bits: uint64(k)})))
		}
	}
	args := []*place{f, rates, t.local(t.instance, t.emit(value{op: opShear}))}
	for _, flag := range flags {
		args = append(args, t.local(types.Typ[types.Bool], t.constant(either[uint64](flag, ones, 0))))
	}
	t.inline(collide, args)
	for q, p := range f.target.parts {
		t.program = slices.Insert(t.program, slices.Index(t.program, p.value)+1, &value{op: opStore, bits: uint64(q), args: []*value{p.value}})
	}

	// A row keeps its constants in registers, and works in either precision, so it negates by multiplying.
	var program []*value
	for _, v := range tidy(t.program) {
		if v.op == "VXORPD" {
			v.op, v.args[1] = "VMULPD", t.float(-1)
		}
		for _, arg := range v.args {
			if !slices.Contains(program, arg) {
				program = append(program, arg)
			}
		}
		program = append(program, v)
	}
	return program
}

// fused returns the lattice's fma(a, b, c), into which it folds their signs.
func (t *tracer) fused(x ...*value) *value {
	product, sum := "VFM", "ADD"
	if x[0].op == "VXORPD" {
		product, x[0] = "VFNM", x[0].args[0]
	} else if x[0].op == opConstant && math.Float64frombits(x[0].bits) < 0 { // Then 2 and -2 share a register.
		product, x[0] = "VFNM", t.constant(x[0].bits^signBit)
	}
	if x[2].op == "VXORPD" {
		sum, x[2] = "SUB", x[2].args[0]
	}
	return t.apply(product+sum+"PD", x...)
}

// varies reports whether a value of a row differs from cell to cell.
func varies(v *value) bool {
	return v.op == opLoad || v.op == opShear || slices.ContainsFunc(v.args, varies)
}
