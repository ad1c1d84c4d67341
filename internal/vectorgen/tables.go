package main

import (
	"fmt"
	"slices"
	"strings"
)

// numbering gives things the numbers by which Go and assembly both know them.
type numbering[T comparable] []T

func (n *numbering[T]) of(x T) int {
	if !slices.Contains(*n, x) {
		*n = append(*n, x)
	}
	return slices.Index(*n, x)
}

// table lists Go expressions. One that depends on the counter has an entry for each of its values.
type table struct{ texts numbering[string] }

func counted(text string) bool { return strings.Contains(text, counter) }

// start returns the first entry of the i-th expression.
func (t *table) start(i int) (entry int) {
	for _, text := range t.texts[:i] {
		entry += either(counted(text), longestCounted, 1)
	}
	return entry
}

// operand returns an expression's place in the table that a register points to.
func (t *table) operand(text, register string) string {
	return fmt.Sprintf("%d(%s)%s", 8*t.start(t.texts.of(text)), register, either(counted(text), "(R10*8)", ""))
}

// tables lists what Go hands to a program's assembly.
type tables struct {
	columns  table
	uniforms table             // Go for the 64 bits of each; sums start here too.
	copies   numbering[string] // The variables of which each lane has a copy.
	calls    numbering[string]
}

// statements are Go to run once, and Go to run for each value of the counter.
type statements struct{ once, each strings.Builder }

// add appends a statement about an entry of a table, which takes the place of the format's verb.
func (s *statements) add(about, format, table string, entry int) {
	if counted(about) {
		fmt.Fprintf(&s.each, format+"\n", fmt.Sprintf("%s[%d+%s]", table, entry, counter))
	} else {
		fmt.Fprintf(&s.once, format+"\n", fmt.Sprintf("%s[%d]", table, entry))
	}
}

func (s *statements) text(turns string) string {
	if s.each.Len() == 0 {
		return s.once.String()
	}
	return fmt.Sprintf("%sfor %s := range %s {\n%s}\n", &s.once, counter, turns, &s.each)
}

func escape(text string) string { return strings.ReplaceAll(text, "%", "%%") }
