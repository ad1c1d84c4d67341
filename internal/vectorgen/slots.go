package main

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/imports"
)

const (
	tag          = "amd64 && !race" // The race detector cannot see into assembly.
	portableFile = "generated_other.go"
	module       = "github.com/motes/motes"
)

// generator collects the text of the generated files.
type generator struct {
	*source
	driver, portable, assembly strings.Builder
	constants                  numbering[uint64]
}

// slotFiles returns what a package's loops over slots need. What all slots share stays Go, and runs once before the assembly.
func (s *source) slotFiles() (files map[string][]byte, err error) {
	g := &generator{source: s}
	for _, l := range s.loops {
		g.loop(l)
	}
	for i, typ := range s.zeros {
		fmt.Fprintf(&g.driver, "\nvar zero%d %s\n", i, typ)
	}
	g.assembly.WriteString("\n")
	for i, bits := range g.constants {
		fmt.Fprintf(&g.assembly, "DATA constants<>+%d(SB)/8, $%#x\n", 8*i, bits)
	}
	fmt.Fprintf(&g.assembly, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 8*len(g.constants))
	files = map[string][]byte{
		"generated_amd64.s": fmt.Appendf(nil, "%s//go:build %s\n\n#include \"funcdata.h\"\n#include \"textflag.h\"\n%s", header, tag, &g.assembly),
	}
	if files["generated_amd64.go"], err = g.goFile(tag, &g.driver); err == nil {
		files[portableFile], err = g.goFile("!("+tag+")", &g.portable)
	}
	return files, err
}

func (g *generator) goFile(tag string, body fmt.Stringer) ([]byte, error) {
	text := fmt.Appendf(nil, "%s//go:build %s\n\npackage %s\n\nimport (\n", header, tag, g.root.Name)
	for _, path := range append(slices.Sorted(maps.Keys(g.imports)), "math", "math/bits", "unsafe", module+"/internal/vector", module+"/kernels/team") {
		text = fmt.Appendf(text, "%q\n", path)
	}
	return imports.Process("", fmt.Appendf(text, ")\n%s", body), nil) // It drops those not used.
}

// instances returns what a loop's type parameter stands for in each of its versions, by the suffix of that version's name.
func instances(l *slotLoop) map[string]types.Type {
	if l.generic == nil {
		return map[string]types.Type{"": nil}
	}
	all := map[string]types.Type{}
	for term := range l.generic.Constraint().Underlying().(*types.Interface).EmbeddedType(0).(*types.Union).Terms() {
		all[fmt.Sprint(term.Type().(*types.Array).Len())] = term.Type()
	}
	return all
}

// loop writes the function that the kernel calls. It gathers its arguments, and picks the version for their types.
func (g *generator) loop(l *slotLoop) {
	var fields, names []string
	for _, arg := range l.args {
		fields = append(fields, arg.Name()+" "+either(arg.address, "*", "")+g.name(arg.Type()))
		names = append(names, arg.Name())
	}
	state, parameter, own := l.name+"State", "", ""
	if l.generic != nil {
		parameter, own = "[V "+g.name(l.generic.Constraint())+"]", "[V]"
	}
	signature := fmt.Sprintf("\nfunc %s%s(t *team.Team, items int, %s) team.Span {\n", l.name, parameter, strings.Join(fields, ", "))
	fmt.Fprintf(&g.portable, "%sreturn t.Share(items)\n}\n", signature)
	fmt.Fprintf(&g.driver, "\ntype %s%s struct {\n%s\n}\n", state, parameter, strings.Join(fields, "\n"))
	fmt.Fprintf(&g.driver, "%sspan := t.Share(items)\nswitch l := any(&%s%s{%s}).(type) {\n", signature, state, own, strings.Join(names, ", "))
	versions := instances(l)
	typeOf := func(suffix string) string {
		if l.generic == nil {
			return "*" + state
		}
		return fmt.Sprintf("*%s[%s]", state, versions[suffix])
	}
	for _, suffix := range slices.Sorted(maps.Keys(versions)) {
		fmt.Fprintf(&g.driver, "case %s:\nspan.First += %s%sRun(l, span.First, span.End-span.First)\n", typeOf(suffix), l.name, suffix)
	}
	g.driver.WriteString("}\nreturn span\n}\n")
	for _, suffix := range slices.Sorted(maps.Keys(versions)) {
		g.version(l.name+suffix, typeOf(suffix), g.trace(l, versions[suffix]))
	}
}

// trace returns the program of a loop. The first pass finds which variables from outside it changes.
func (s *source) trace(l *slotLoop, instance types.Type) *tracer {
	t := &tracer{source: s, instance: instance}
	for _, t.second = range []bool{false, true} {
		t.begin()
		t.returned, t.continued = nil, t.flag()
		for _, c := range t.carried {
			if !c.sum {
				c.copy = t.local(c.typ, t.emit(value{op: opRecall, text: c.text}))
			}
		}
		for _, arg := range l.args {
			t.variables[arg.Var] = t.outside(arg.text(), arg.Type())
		}
		t.variables[l.counter] = t.local(types.Typ[types.Int], t.emit(value{op: opSlot}))
		t.statement(l.body)
	}
	for _, c := range t.carried {
		if !c.sum {
			t.emit(value{op: opKeep, text: c.text, args: []*value{c.copy.value}})
		}
	}
	t.program = tidy(t.program)
	return t
}

// version writes a program's assembly, the Go that fills its tables and reads them afterwards, and the Go that it calls.
func (g *generator) version(name, state string, t *tracer) {
	var tables tables
	for _, bytes := range []int{32, 64} {
		a := &assembler{tables: &tables, constants: &g.constants, callback: name + "Slots", bytes: bytes}
		a.function(fmt.Sprint(name, "In", 8*bytes), t.program)
		g.assembly.WriteString(a.String())
		fmt.Fprintf(&g.driver, "\n//go:noescape\nfunc %sIn%d(loop, columns, uniforms, copies unsafe.Pointer, first, n int)\n", name, 8*bytes)
	}
	var columns, before, after statements
	for i, text := range tables.columns.texts {
		columns.add(text, "%s = "+escape(text), "columns", tables.columns.start(i))
	}
	for i, text := range tables.uniforms.texts {
		before.add(text, "%s = "+escape(text), "uniforms", tables.uniforms.start(i))
	}
	for _, c := range t.carried {
		kind := t.kind(c.typ)
		start := encode(c.text, kind)
		if c.sum {
			after.add(start, c.text+" = "+t.as(c.typ, decode("%s", kind)), "uniforms", tables.uniforms.start(tables.uniforms.texts.of(start)))
			continue
		}
		farthest := fmt.Sprintf("vector.Farthest[%s](&%%s, %s)", either(signed(kind), "int64", "uint64"), start)
		before.add(start, "%s.Fill("+start+")", "copies", tables.copies.of(c.text))
		after.add(start, c.text+" = "+t.as(c.typ, decode(farthest, kind)), "copies", tables.copies.of(c.text))
	}
	turns := "max(" + strings.Join(append([]string{"0"}, t.bounds...), ", ") + ")"
	fmt.Fprintf(&g.driver, `
func %[1]sRun(l %[2]s, first, n int) int {
	if n&^(vector.Bytes/8-1) == 0 || %[3]s {
		return 0
	}
	var columns [%[4]d]unsafe.Pointer
	var uniforms [%[5]d]uint64
	var copies [%[6]d]vector.Lanes
	%[7]sif n &^= vector.Bytes/8 - 1; n == 0 {
		return 0
	}
	%[8]sif vector.Bytes == 64 {
		%[1]sIn512(%[10]s)
	} else {
		%[1]sIn256(%[10]s)
	}
	%[9]sreturn n
}
`, name, state, fmt.Sprint(turns, " > ", longestCounted),
		tables.columns.start(len(tables.columns.texts)), tables.uniforms.start(len(tables.uniforms.texts)), len(tables.copies),
		columns.text(turns), before.text(turns), after.text(turns),
		"unsafe.Pointer(l), unsafe.Pointer(&columns), unsafe.Pointer(&uniforms), unsafe.Pointer(&copies), first, n")
	if len(tables.calls) == 0 {
		return
	}
	fmt.Fprintf(&g.driver, "\nfunc %sSlots(l %s, call int, x *[32]vector.Lanes, active uint) {\nswitch call {\n", name, state)
	for i, text := range tables.calls {
		fmt.Fprintf(&g.driver, "case %d:\nfor ; active != 0; active &= active - 1 {\nk := bits.TrailingZeros(active) & 7\n%s\n}\n", i, text)
	}
	g.driver.WriteString("}\n}\n")
}
