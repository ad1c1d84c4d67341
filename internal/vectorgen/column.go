package main

import (
	"fmt"
	"go/types"
)

// column returns Go for the address of an element's column, and the index that is
// left: nil if the lanes are neighbours, as they are when indexed by the loop's own counter.
func (t *tracer) column(p *place) (address string, index *value) {
	if kind := t.kind(p.typ); kind != types.Float64 && kind != types.Uint64 && kind != types.Int {
		t.refuse("a column's numbers have 64 bits")
	}
	offset := ""
	for index = p.index; index.op == "VPADDQ" && index.args[0].fixed(); index = index.args[1] {
		offset += literal(index.args[0], types.Int) + "+"
	}
	if index.op == opSlot {
		return fmt.Sprintf("vector.Column(%s, %sfirst, &n)", p.text, offset), nil
	}
	return fmt.Sprintf("vector.Column(%s, %s0, new(0))", p.text, offset), index
}

// whole reads the k-th vector of a column's elements.
func (t *tracer) whole(address string, fields, k int) *value {
	return t.emit(value{op: opLoad, text: address, stride: fields, bits: uint64(k)})
}

// interleave has the instructions that alternate the even lanes of two vectors, and the odd ones.
var interleave = [2]string{"VUNPCKLPD", "VUNPCKHPD"}

func (t *tracer) load(p *place) *value {
	address, index := t.column(p)
	switch {
	case index == nil && p.fields == 1:
		return t.whole(address, 1, 0)
	case index == nil:
		return t.apply(opDeal, t.apply(interleave[p.field], t.whole(address, 2, 0), t.whole(address, 2, 1)))
	case p.fields != 1:
		t.refuse("a column of pairs is indexed by the loop's counter")
	}
	return t.emit(value{op: opGather, text: address, args: []*value{t.mask, index}})
}

// store writes back what the other lanes held. They belong to the same member of the team.
func (t *tracer) store(p *place, x *value) {
	address, index := t.column(p)
	if index != nil {
		t.refuse("only the loop's own slot may be written; write others in a //motes:scalar function")
	}
	for k := range p.fields {
		mask, x := t.mask, x
		if p.fields == 2 {
			masks := [2]*value{t.constant(0), t.constant(0)}
			masks[p.field], x = t.apply(opShuffle, mask), t.apply(opShuffle, x)
			mask, x = t.apply(interleave[k], masks[:]...), t.apply(interleave[k], x, x)
		}
		x = t.choose(mask, x, t.whole(address, p.fields, k))
		t.emit(value{op: opStore, text: address, stride: p.fields, bits: uint64(k), args: []*value{x}})
	}
}
