package main

import (
	"go/types"
	"slices"
	"strings"
)

// carried is a number outside the loop that the loop changes.
type carried struct {
	text string
	typ  types.Type
	sum  bool // Each slot adds to it, once at most. Otherwise each lane changes a copy.
	copy *place
}

// summed reports whether p is such a sum. It then reads as 0, so that what is assigned to it is the slot's term.
func (t *tracer) summed(p *place) bool {
	return t.second && slices.ContainsFunc(t.carried, func(c *carried) bool { return c.sum && c.text == p.text })
}

// carry notes, for the second pass, that such a number is given the value x.
func (t *tracer) carry(p *place, x *value) {
	if slices.ContainsFunc(t.carried, func(c *carried) bool { return c.text == p.text }) {
		return
	}
	old := t.read(p)
	sum := (x.op == "VADDPD" || x.op == "VPADDQ") && x.args[0] == old || strings.HasPrefix(x.text, "("+old.text+" + ")
	if strings.Contains(p.text, "vector.At") {
		t.refuse("only the loop's own slot may be written")
	}
	t.carried = append(t.carried, &carried{text: p.text, typ: p.typ, sum: sum})
}
