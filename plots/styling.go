package plots

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
)

// sourceName is the legend's name for a table.
func (f *Figure) sourceName(i int) string {
	like := func(l layer) bool { return l.points == f.layers[i].points }
	name := map[bool]string{false: "Model", true: "Measured"}[f.layers[i].points]
	if i < len(f.labels) {
		return f.labels[i]
	} else if len(f.layers) == 1 {
		return ""
	} else if countFunc(f.layers, like) > 1 {
		return fmt.Sprint(name, " ", countFunc(f.layers[:i+1], like))
	}
	return name
}

func countFunc[T any](all []T, counts func(T) bool) (n int) {
	for _, x := range all {
		if counts(x) {
			n++
		}
	}
	return n
}

func joinNames(names ...string) string {
	return strings.Join(slices.DeleteFunc(names, func(s string) bool { return s == "" }), ", ")
}

// styleTraces gives each group a colour, and each table and column dashes or a marker. Without groups those get the colours.
func (f *Figure) styleTraces(c *chart, traces []trace, by quantity, columnName func(string) string) {
	var groups, sources []string
	groupIndex, values := map[string]int{}, newAxis(by, false)
	source := func(t trace) string { return fmt.Sprint(t.layer, t.column) }
	for _, t := range traces {
		if _, ok := groupIndex[t.group.name]; !ok && t.group.name != "" {
			groupIndex[t.group.name], groups = len(groups), append(groups, t.group.name)
			values.include(t.group.value)
		}
		if !slices.Contains(sources, source(t)) {
			sources = append(sources, source(t))
		}
	}
	if len(groups) > len(categories) && values.lo < values.hi {
		values.tight, values.log = true, values.lo > 0 && values.hi > 50*values.lo && values.hi != float64(len(groups))
		c.bar = &colorBar{axis: values, colors: sequential, data: values.span}
	}
	var sourceKeys legend
	variants := map[bool][]string{}
	for _, t := range traces {
		s, name := slices.Index(sources, source(t)), joinNames(f.sourceName(t.layer), columnName(t.column))
		if len(f.layers) == 1 && s < len(f.labels) {
			name = f.labels[s]
		} else if measured := strings.HasPrefix(t.column, measuredPrefix); measured || len(f.layers) == 1 && len(sources) > 1 && name == "" {
			name = joinNames(map[bool]string{false: "Model", true: "Measured"}[measured], columnName(t.column))
		}
		if !slices.Contains(variants[t.line], source(t)) {
			variants[t.line] = append(variants[t.line], source(t))
		}
		t.variant = slices.Index(variants[t.line], source(t))
		if t.shaded && f.quantiles != nil {
			name = joinNames(name, fmt.Sprintf("median and %.3g–%.3g %%", 100*f.quantiles.lo, 100*f.quantiles.hi))
		}
		if g, grouped := groupIndex[t.group.name]; grouped {
			key := t.style
			key.color = neutral
			sourceKeys.add(name, key)
			t.color, t.thin = groupColor(c.bar, g, t.group.value), t.thin || len(groups) > 30
			if c.bar == nil {
				t.variant += g / len(categories)
				if key = t.style; len(sources) > 1 {
					key = style{color: t.color, line: true, variant: g / len(categories)}
				}
				c.legend.add(t.group.name, key)
			}
		} else {
			if t.color = categories[s%len(categories)]; len(groups) > 0 {
				t.color = ink
			} else if t.line && len(t.x) > 400 { // Dashes would blur a dense curve, so they wait until the colours repeat.
				t.variant = s / len(categories)
			} else {
				t.variant += s / len(categories)
			}
			sourceKeys.add(name, t.style)
		}
		c.plot(t.curve)
	}
	c.legend = append(c.legend, sourceKeys...)
}

func groupColor(bar *colorBar, index int, value float64) color.NRGBA {
	if bar != nil && !bar.accepts(value) {
		return blank
	} else if bar != nil {
		return bar.colors.at(bar.fraction(value))
	}
	return categories[index%len(categories)]
}
