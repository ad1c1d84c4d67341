// Package strictjson decodes JSON that people write, and refuses what encoding/json would let
// through: unknown, miscased and repeated keys, surplus items, a null or zero that would
// silently become a default, and a missing key that would silently become zero.
//
// A key is required unless its tag has omitempty, omitzero or a default. An optional struct, such
// as a force, may be given in part; so may the whole, whose keys are the caller's to judge.
package strictjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/motes/motes/internal/table"
)

var wanted = map[reflect.Kind]string{
	reflect.Int: "a whole number, with no decimal point", reflect.Int64: "a whole number, with no decimal point",
	reflect.Uint64: "a whole number from 0, with no decimal point", reflect.Float64: "a finite number", reflect.String: "a string",
	reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Array: "a list", reflect.Struct: "an object", reflect.Map: "an object",
}

// Decode fills the struct that to points at. Errors call the whole of it by the given name.
func Decode(text []byte, to any, whole string) error {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if !utf8.Valid(text) {
		return fmt.Errorf("%s is not UTF-8 text; save it as that", whole)
	}
	c := checker{json.NewDecoder(bytes.NewReader(text)), whole, map[string]bool{}}
	c.UseNumber()
	err := json.Unmarshal(text, to)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(int(bad.Offset), len(text))], []byte("\n")), err)
	} else if bad, ok := err.(*json.UnmarshalTypeError); ok { //nolint:errorlint // A wrapped one comes with a better account.
		return fmt.Errorf("%s: got %s, want %s", c.named(bad.Field), bad.Value, wanted[bad.Type.Kind()])
	} else if err != nil {
		return err
	}
	return c.value(reflect.ValueOf(to), "", "")
}

// ZeroIsDefault reports whether a field's tag says that 0 stands for another value, or for none.
func ZeroIsDefault(tag reflect.StructTag) bool {
	return tag.Get("default") != "" || tag.Get("want") == "positive" || tag.Get("want") == "nonzero"
}

// checker reads well-formed JSON again, beside the value that it was decoded into.
type checker struct {
	*json.Decoder
	whole string
	given map[string]bool // the paths of the keys so far
}

func (c checker) named(path string) string { return cmp.Or(strings.TrimPrefix(path, "."), c.whole) }

// value checks one value. If v is invalid, its type is not known.
func (c checker) value(v reflect.Value, tag reflect.StructTag, path string) error {
	token, err := c.Token()
	tagged := v.Kind() == reflect.Interface // Its own decoder has judged the keys that say what it is.
	partial := path == "" || v.Kind() == reflect.Struct && optional(tag)
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface || embedsInterface(v) {
		if v.Kind() == reflect.Struct {
			v = v.Field(0)
		}
		v = v.Elem()
	}
	switch {
	case err != nil:
		return err
	case token == nil:
		return fmt.Errorf("%s is null; give it a value or leave it out", c.named(path))
	case token == json.Delim('['):
		err = c.list(v, path)
	case token == json.Delim('{'):
		err = c.object(v, tagged, partial, path)
	case !v.IsValid() || !v.IsZero() || !ZeroIsDefault(tag):
		return nil
	case tag.Get("default") == "":
		return fmt.Errorf("%s = 0, want a %s number", c.named(path), tag.Get("want"))
	case optional(tag):
		return fmt.Errorf("%s = 0 would stand for the default of %s; give another value or leave it out", c.named(path), tag.Get("default"))
	default:
		return nil
	}
	if err == nil {
		_, err = c.Token()
	}
	return err
}

func optional(tag reflect.StructTag) bool { return strings.Contains(tag.Get("json"), ",omit") }

func embedsInterface(v reflect.Value) bool {
	return v.Kind() == reflect.Struct && v.NumField() > 0 && v.Type().Field(0).Anonymous && v.Field(0).Kind() == reflect.Interface
}

func (c checker) list(v reflect.Value, path string) error {
	n, known := 0, v.Kind() == reflect.Slice || v.Kind() == reflect.Array
	for ; c.More(); n++ {
		var item reflect.Value
		if known && n < v.Len() {
			item = v.Index(n)
		}
		if err := c.value(item, "", fmt.Sprintf("%s[%d]", path, n)); err != nil {
			return err
		}
	}
	if v.Kind() == reflect.Array && n != v.Len() {
		return fmt.Errorf("%s has %d items, want %d", c.named(path), n, v.Len())
	}
	return nil
}

func (c checker) object(v reflect.Value, tagged, partial bool, path string) error {
	var keys []string
	var fields []reflect.StructField
	if v.Kind() == reflect.Struct {
		for _, f := range reflect.VisibleFields(v.Type()) {
			if key := table.Name(f); key != "" && key != "-" {
				keys, fields = append(keys, key), append(fields, f)
			}
		}
	}
	for c.More() {
		token, _ := c.Token()
		key := fmt.Sprint(token)
		var item reflect.Value
		var tag reflect.StructTag
		switch i := slices.Index(keys, key); {
		case c.given[path+"."+key]:
			return fmt.Errorf("%s has the key %q twice; keep one", c.named(path), key)
		case i >= 0:
			item, tag = v.FieldByIndex(fields[i].Index), fields[i].Tag
		case v.Kind() == reflect.Struct && (!tagged || slices.ContainsFunc(keys, func(k string) bool { return strings.EqualFold(k, key) })):
			return fmt.Errorf("%s has no key %q; its keys are %s", c.named(path), key, strings.Join(keys, ", "))
		}
		c.given[path+"."+key] = true
		if err := c.value(item, tag, path+"."+key); err != nil {
			return err
		}
	}
	for i, key := range keys {
		given := c.given[path+"."+key] || c.given[path+".per_box."+key] // A process may give it box by box.
		tag := fields[i].Tag
		if other := tag.Get("unless"); other != "" { // With that key, this one may be left out.
			given = given || c.given[path+"."+other]
		}
		if !given && !partial && !optional(tag) && tag.Get("default") == "" {
			return fmt.Errorf("%s lacks the key %q, which has no default; give it a value", c.named(path), key)
		}
	}
	return nil
}
