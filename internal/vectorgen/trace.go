package main

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

// tracer runs Go on symbols, and so builds its program.
type tracer struct {
	*source
	builder
	frame
	instance types.Type // What the type parameter stands for.
	at       token.Pos

	mask     *value   // The lanes that are running this code.
	changes  *changes // Of the innermost branch.
	places   int
	counting bool // A loop is using the counter.

	second  bool // The first pass is over.
	carried []*carried
	bounds  numbering[string] // Go for how far each loop that uses the counter goes.
}

// frame is the state of one call.
type frame struct {
	pkg       *packages.Package
	info      *types.Info
	variables map[types.Object]*place
	results   []*place

	returned, broke, continued *place // Which lanes have.
}

func (t *tracer) flag() *place { return t.local(types.Typ[types.Bool], t.constant(0)) }

func (t *tracer) newFrame(pkg *packages.Package) frame {
	return frame{pkg: pkg, info: pkg.TypesInfo, variables: map[types.Object]*place{}, returned: t.flag()}
}

func (t *tracer) refuse(format string, args ...any) {
	panic(refusal{fmt.Errorf("%s: cannot vectorise this: %s", t.files.Position(t.at), fmt.Sprintf(format, args...))})
}

// begin starts a program.
func (t *tracer) begin() {
	t.builder = builder{leaves: map[string]*value{}}
	t.frame, t.mask, t.changes = t.newFrame(t.root), t.constant(ones), &changes{}
}

// changes lists the variables, older than a branch, that it has set.
type changes struct {
	since  int
	places []*place
	values []*value
}

func (t *tracer) set(p *place, v *value) {
	if c := t.changes; v != p.value && p.born <= c.since && !slices.Contains(c.places, p) {
		c.places, c.values = append(c.places, p), append(c.values, p.value)
	}
	p.value = v
}

// attempt traces code for the lanes in mask. It undoes the code's changes, and returns them.
func (t *tracer) attempt(mask *value, code func()) *changes {
	outer, known, before := t.mask, len(t.known), t.changes
	c := &changes{since: t.places}
	t.mask, t.changes = mask, c
	code()
	t.mask, t.known, t.changes = outer, t.known[:known], before
	for i, p := range c.places {
		p.value, c.values[i] = c.values[i], p.value
	}
	return c
}

// of returns what a variable was left as.
func (c *changes) of(p *place) *value {
	if i := slices.Index(c.places, p); i >= 0 {
		return c.values[i]
	}
	return p.value
}

// skippable emits code that is jumped over if no lane needs it. What it has worked out
// is then rubbish, in lanes for which it is never selected.
func (t *tracer) skippable(mask *value, code func()) {
	t.labels++
	label := t.labels
	t.emit(value{op: opSkip, args: []*value{mask}, bits: label})
	code()
	t.emit(value{op: opEnd, bits: label})
}

// branch traces both sides of a condition, and lets each lane select its own side's results.
func (t *tracer) branch(condition *value, yes, no func()) {
	if condition.op == opConstant {
		either(condition.bits != 0, yes, no)()
		return
	}
	var sides [2]*changes
	for i, code := range []func(){yes, no} {
		mask := t.and(t.mask, []*value{condition, t.not(condition)}[i])
		t.skippable(mask, func() { sides[i] = t.attempt(mask, code) })
	}
	for i, p := range slices.Concat(sides[0].places, sides[1].places) {
		if i < len(sides[0].places) || !slices.Contains(sides[0].places, p) {
			t.set(p, t.choose(condition, sides[0].of(p), sides[1].of(p)))
		}
	}
}

// jumped returns the flags of the jumps that can be made from here, and the lanes that have made one.
func (t *tracer) jumped() (flags []*place, lanes *value) {
	lanes = t.constant(0)
	for _, flag := range []*place{t.returned, t.broke, t.continued} {
		if flag != nil {
			flags, lanes = append(flags, flag), t.or(lanes, flag.value)
		}
	}
	return flags, lanes
}

// remaining traces code for the lanes that have not jumped.
func (t *tracer) remaining(code func()) {
	flags, gone := t.jumped()
	t.branch(gone, func() {}, func() {
		for _, flag := range flags {
			t.set(flag, t.constant(0))
		}
		code()
	})
}
