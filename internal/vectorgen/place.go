package main

import (
	"fmt"
	"go/types"
	"slices"
)

// place is a variable, a part of one, or the result of an expression.
// Which fields are set says where it is.
type place struct {
	typ types.Type

	// In the loop, a struct or array has parts, a pointer a target, and a number or boolean a value.
	parts  []*place
	target *place
	value  *value
	born   int // How many places had been made by then.
	array  int // If not 0, it is a long array in memory, or that array's element at index.

	// Outside the loop, text is Go that names it. With an index it is an element
	// of the slice that text names, or the field-th of that element's two fields.
	text          string
	index         *value
	field, fields int
}

// under returns the underlying type, in the instance being traced.
func (t *tracer) under(typ types.Type) types.Type {
	if _, generic := types.Unalias(typ).(*types.TypeParam); generic {
		return t.instance
	}
	return typ.Underlying()
}

// kind returns that of a number or boolean, and otherwise types.Invalid.
func (t *tracer) kind(typ types.Type) types.BasicKind {
	if basic, ok := t.under(types.Default(typ)).(*types.Basic); ok && basic.Info()&(types.IsNumeric|types.IsBoolean) != 0 {
		return basic.Kind()
	}
	return types.Invalid
}

// members returns the type of each part of a struct or array, and what follows the whole's name to name it.
func (t *tracer) members(typ types.Type) (parts []types.Type, names []string) {
	switch u := t.under(typ).(type) {
	case *types.Struct:
		for field := range u.Fields() {
			parts, names = append(parts, field.Type()), append(names, "."+field.Name())
		}
	case *types.Array:
		for k := range u.Len() {
			parts, names = append(parts, u.Elem()), append(names, fmt.Sprintf("[%d]", k))
		}
	}
	return parts, names
}

// local returns a new variable, each of whose numbers starts as fill.
func (t *tracer) local(typ types.Type, fill *value) *place {
	t.places++
	p := &place{typ: typ, value: fill, born: t.places}
	parts, _ := t.members(typ)
	if _, ok := t.under(typ).(*types.Array); ok && len(parts) > longestUnrolled {
		for p.array = t.places; fill != nil && len(parts) > 0; parts = parts[1:] {
			t.emit(value{op: opPut, bits: uint64(p.array), args: []*value{t.constant(uint64(len(parts) - 1)), fill}})
		}
		return p
	}
	for _, part := range parts {
		p.parts = append(p.parts, t.local(part, fill))
	}
	return p
}

// outside returns what text names, or the lanes' copy of it if the loop changes it.
func (t *tracer) outside(text string, typ types.Type) *place {
	for _, c := range t.carried {
		if c.text == text && c.copy != nil {
			return c.copy
		}
	}
	return &place{typ: typ, text: text}
}

func (t *tracer) part(p *place, k int) *place {
	parts, names := t.members(p.typ)
	switch {
	case p.parts != nil:
		return p.parts[k]
	case p.array != 0:
		return t.element(p, t.constant(uint64(k)), parts[k])
	case p.index == nil:
		if s, ok := t.under(p.typ).(*types.Struct); ok && !s.Field(k).Exported() && s.Field(k).Pkg() != t.root.Types {
			offset := types.SizesFor("gc", "amd64").Offsetsof(slices.Collect(s.Fields()))[k] // Its name is another package's.
			return t.outside(fmt.Sprintf("(*(*%s)(unsafe.Add(unsafe.Pointer(&%s), %d)))", parts[k], p.text, offset), parts[k])
		}
		return t.outside(p.text+names[k], parts[k])
	case p.fields != 1 || len(parts) != 2:
		t.refuse("a column holds numbers, or pairs of them")
	}
	return &place{typ: parts[k], text: p.text, index: p.index, field: k, fields: 2}
}

// follow returns what a pointer points to, and anything else as it is.
func (t *tracer) follow(p *place) *place {
	pointer, ok := t.under(p.typ).(*types.Pointer)
	switch {
	case !ok:
		return p
	case p.target != nil:
		return p.target
	}
	return t.outside("(*"+p.text+")", pointer.Elem())
}

func (t *tracer) read(p *place) *value {
	switch kind := t.kind(p.typ); {
	case p.array != 0:
		return t.emit(value{op: opGet, bits: uint64(p.array), args: []*value{p.index}})
	case p.index != nil:
		return t.load(p)
	case t.summed(p):
		return t.constant(0)
	case p.text == "":
		return p.value
	case types.Identical(p.typ, types.Typ[kind]):
		return t.uniform(p.text, kind)
	default:
		return t.uniform(fmt.Sprintf("%s(%s)", types.Typ[kind], p.text), kind)
	}
}

// assign copies from one place to another, number by number.
func (t *tracer) assign(to, from *place) {
	parts, _ := t.members(to.typ)
	for k := range parts {
		t.assign(t.part(to, k), t.part(from, k))
	}
	switch {
	case parts != nil:
	case t.kind(to.typ) == types.Invalid && to.text == "" && to.target == nil:
		to.text, to.target, to.parts = from.text, from.target, from.parts
	case t.kind(to.typ) == types.Invalid:
		t.refuse("a pointer, slice or function keeps its first value")
	case to.array != 0:
		t.emit(value{op: opPut, bits: uint64(to.array), args: []*value{to.index, t.choose(t.mask, t.read(from), t.read(to))}})
	case to.index != nil:
		t.store(to, t.read(from))
	case t.summed(to):
		t.emit(value{op: opSum, text: to.text, kind: t.kind(to.typ), args: []*value{t.and(t.mask, t.read(from))}})
	case to.text != "":
		t.carry(to, t.read(from))
	default:
		t.set(to, t.read(from))
	}
}

// snapshot returns a copy that later assignments leave alone.
func (t *tracer) snapshot(p *place) *place {
	c := t.local(p.typ, nil)
	t.assign(c, p)
	return c
}
