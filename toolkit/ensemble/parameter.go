package ensemble

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/motes/motes/internal/strictjson"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/toolkit"
)

// parameter is a number in a scenario.
type parameter struct {
	name    string // as the user gave it
	path    string // in full, such as "wall_loss.eddy_coefficient"
	route   []any  // from the Scenario: indices of fields and items, and keys of maps
	tag     reflect.StructTag
	whole   bool
	reach   reach
	process int // for inProcess
}

// reach says what must be rebuilt when a parameter changes.
type reach int

const (
	inSimulation reach = iota // Members that differ in it cannot be boxes of one simulation.
	inStart
	inProcess
)

// parameters lists every number of a scenario that can be swept.
func (s Scenario) parameters() (all []parameter) {
	add := func(root parameter, fields ...string) (added []parameter) {
		v := reflect.ValueOf(s)
		for _, name := range fields {
			if i, err := strconv.Atoi(name); err == nil {
				v, root.route = v.Index(i), append(root.route, i)
			} else {
				f, _ := v.Type().FieldByName(name)
				v, root.route = v.Field(f.Index[0]), append(root.route, f.Index[0])
			}
		}
		n := len(all)
		all = walk(all, v, root)
		return all[n:]
	}
	if s.Flow != nil {
		return add(parameter{path: "flow"}, "Flow")
	}
	count := map[string]int{}
	for i, process := range s.Aerosol.Processes {
		label := kindOf(process)
		if count[label]++; count[label] > 1 {
			label += strconv.Itoa(count[label])
		}
		for added, k := add(parameter{path: label, process: i}, "Aerosol", "Processes", strconv.Itoa(i)), 0; k < len(added); k++ {
			if strings.Count(added[k].path, ".") == 1 {
				added[k].reach = inProcess
			}
		}
	}
	add(parameter{path: "aerosol.time_step", tag: `unit:"s" want:"positive"`}, "Aerosol", "TimeStep")
	for added, k := add(parameter{path: "start"}, "Start"), 0; k < len(added); k++ {
		// Boxes share their species and slots, and humidity adds a species.
		if p := &added[k]; !p.whole && !p.ofSpecies() && p.path != "start.humidity" {
			p.reach = inStart
		}
	}
	return all
}

// key returns the last part of the path.
func (p parameter) key() string { return p.path[strings.LastIndex(p.path, ".")+1:] }

func (p parameter) ofSpecies() bool { return strings.HasPrefix(p.path, "start.species.") }

// walk appends the numbers within v, which p leads to. It passes over plain lists of numbers.
func walk(all []parameter, v reflect.Value, p parameter) []parameter {
	within := func(step any, label string) parameter {
		q := p
		q.route, q.path = append(slices.Clone(p.route), step), strings.TrimSuffix(p.path+"."+label, ".")
		return q
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return walk(all, v.Elem(), p)
	case reflect.Struct:
		for f, field := range v.Fields() {
			if q := within(f.Index[0], table.Name(f)); f.IsExported() && table.Name(f) != "-" {
				q.tag = f.Tag
				all = walk(all, field, q)
			}
		}
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() == reflect.Struct; i++ {
			label := strconv.Itoa(i)
			if species, ok := v.Index(i).Interface().(toolkit.Species); ok {
				label = species.Name
			}
			all = walk(all, v.Index(i), within(i, label))
		}
	case reflect.Map:
		numbers, _ := v.Interface().(map[string]float64)
		for _, key := range slices.Sorted(maps.Keys(numbers)) {
			all = append(all, within(key, key))
		}
	case reflect.Float64, reflect.Int:
		if p.whole = v.Kind() == reflect.Int; v.Type().PkgPath() == "" { // A named type is a choice.
			all = append(all, p)
		}
	}
	return all
}

// answersTo reports whether a name is the end of the parameter's path. A species' properties need its name.
func (p parameter) answersTo(name string) bool {
	return strings.HasSuffix("."+p.path, "."+name) && (strings.Contains(name, ".") || !p.ofSpecies())
}

// find returns the one parameter that goes by a name.
func find(all []parameter, name string) (parameter, error) {
	var found parameter
	var matches, paths []string
	for _, p := range all {
		if paths = append(paths, p.path); p.answersTo(name) {
			found, matches = p, append(matches, p.path)
		}
	}
	switch found.name = name; len(matches) {
	case 0:
		if addition := additionFor(paths, name); addition != "" {
			return found, fmt.Errorf("the scenario has no parameter %q; first add %s to start", name, addition)
		}
		return found, fmt.Errorf("the scenario has no parameter %q; want one of these, or its end: %s", name, strings.Join(paths[:min(len(paths), 100)], ", "))
	case 1:
		return found, nil
	}
	return found, fmt.Errorf("the parameter %q could be any of %s; give one of those", name, strings.Join(matches, ", "))
}

// additionFor returns the JSON that an aerosol's start lacks for a parameter of a vapour, or of one of the toolkit's species.
func additionFor(paths []string, name string) string {
	parts := strings.Split(name, ".")
	if len(parts) < 2 || !slices.Contains(paths, "start.slots") {
		return ""
	}
	owner, key := parts[len(parts)-2], parts[len(parts)-1]
	if owner == "vapour" || owner == "saturation" {
		return fmt.Sprintf("%q: {%q: 0}", owner, key)
	}
	if species, err := (Start{}).species(owner); err == nil && !slices.Contains(paths, "start.species."+owner+".density_kg_m3") {
		text, _ := json.Marshal(species) // The toolkit's are finite.
		return fmt.Sprintf(`"species": [%s]`, text)
	}
	return ""
}

// check refuses a value that would not be taken at its word. Its range is the simulation's to judge.
func (p parameter) check(x float64) error {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return fmt.Errorf("%s = %g, want a finite number", p.name, x)
	case p.whole && (x != math.Trunc(x) || math.Abs(x) > 1<<53):
		return fmt.Errorf("%s = %g, want a whole number", p.name, x)
	case x == 0 && p.reach != inProcess && strictjson.ZeroIsDefault(p.tag):
		return fmt.Errorf("%s = 0 would stand for its default; give another value", p.name)
	}
	return nil
}

// set changes the parameter in a scenario, and in nothing that the scenario shares with another.
func (p parameter) set(s *Scenario, x float64) { set(reflect.ValueOf(s).Elem(), p.route, x) }

func set(v reflect.Value, route []any, x float64) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		own := reflect.New(v.Elem().Type())
		own.Elem().Set(v.Elem())
		if set(own.Elem(), route, x); v.Kind() == reflect.Interface {
			own = own.Elem()
		}
		v.Set(own)
	case reflect.Struct:
		set(v.Field(route[0].(int)), route[1:], x)
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		set(v.Index(route[0].(int)), route[1:], x)
	case reflect.Map:
		own := maps.Clone(v.Interface().(map[string]float64))
		own[route[0].(string)] = x
		v.Set(reflect.ValueOf(own))
	default:
		v.Set(reflect.ValueOf(x).Convert(v.Type()))
	}
}
