package flow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/motes/motes/internal/atomicfile"
)

// ReadConfig reads and validates a JSON file.
func ReadConfig(path string) (Config, error) {
	if path == "" {
		return Config{}, errors.New("flow: the configuration's path is empty; name a JSON file")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return Config{}, fmt.Errorf("flow: %w", err)
	}
	c, err := ParseConfig(text)
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// ParseConfig decodes and validates JSON.
func ParseConfig(text []byte) (Config, error) {
	c, err := decode(text)
	if err == nil {
		err = c.Validate()
	}
	if err != nil {
		return Config{}, err
	}
	return c, nil
}

func decode(text []byte) (c Config, err error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if len(bytes.TrimSpace(text)) == 0 {
		return c, errors.New(`flow: the configuration is empty; the least is {"nx": 64, "ny": 64, "tau": 0.8}`)
	}
	err = json.Unmarshal(text, &c)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:bad.Offset], []byte("\n")), err)
	} else if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		want := map[reflect.Kind]string{
			reflect.Int: "a whole number, with no decimal point", reflect.Float64: "a finite number", reflect.String: "a string",
			reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "an object",
		}
		err = fmt.Errorf("%s: got %s, want %s", named(bad.Field), bad.Value, want[bad.Type.Kind()])
	} else if err == nil {
		err = checkKeys(json.NewDecoder(bytes.NewReader(text)), reflect.StructField{Type: reflect.TypeOf(c)}, "")
	}
	if err != nil {
		return c, fmt.Errorf("flow: %w", err)
	}
	return c, nil
}

// Write saves a valid configuration as JSON.
func (c Config) Write(path string) error {
	if err := c.Validate(); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(c)
	})
}

func keyOf(f reflect.StructField) string {
	key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return key
}

func named(path string) string {
	if path == "" {
		return "the configuration"
	}
	return strings.TrimPrefix(path, ".")
}

// checkKeys reads the JSON of one field, for what decoding lets through: unknown
// and repeated keys, and a null or zero that would silently become a default.
func checkKeys(d *json.Decoder, field reflect.StructField, path string) error {
	token, err := d.Token()
	switch want := field.Tag.Get("want"); {
	case err != nil:
		return err
	case token == nil:
		return fmt.Errorf("%s is null; give it a value or leave it out", named(path))
	case token == 0.0 && want != "":
		return fmt.Errorf("%s = 0, want a %s number", named(path), want)
	case token == json.Delim('['):
		for i := 0; d.More() && err == nil; i++ {
			err = checkKeys(d, reflect.StructField{Type: field.Type.Elem()}, fmt.Sprintf("%s[%d]", path, i))
		}
	case token == json.Delim('{'):
		var keys, seen []string
		for f := range field.Type.Fields() {
			keys = append(keys, keyOf(f))
		}
		for d.More() && err == nil {
			token, _ := d.Token() // The syntax is known to be good.
			key := fmt.Sprint(token)
			if !slices.Contains(keys, key) {
				return fmt.Errorf("%s has no key %q; its keys are %s", named(path), key, strings.Join(keys, ", "))
			} else if slices.Contains(seen, key) {
				return fmt.Errorf("%s has the key %q twice; keep one", named(path), key)
			}
			seen = append(seen, key)
			err = checkKeys(d, field.Type.Field(slices.Index(keys, key)), path+"."+key)
		}
	default:
		return nil
	}
	if err == nil {
		_, err = d.Token()
	}
	return err
}

// tidy checks each number and choice by itself, fills in the default choices, and gives v slices of its own.
func tidy(v reflect.Value, path, want string) error {
	switch v.Kind() {
	case reflect.Struct:
		for f, value := range v.Fields() {
			if err := tidy(value, path+"."+keyOf(f), f.Tag.Get("want")); err != nil {
				return err
			}
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			if err := tidy(v.Index(i), fmt.Sprintf("%s[%d]", path, i), ""); err != nil {
				return err
			}
		}
	case reflect.Int, reflect.Float64:
		if x := v.Convert(reflect.TypeFor[float64]()).Float(); math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("%s = %g, want a finite number", named(path), x)
		} else if want == "positive" && x < 0 {
			return fmt.Errorf("%s = %g, want a positive number", named(path), x)
		}
	case reflect.String:
		return choose(v, path)
	}
	return nil
}

func choose(v reflect.Value, path string) error {
	var valid []string
	for _, choice := range choices {
		if reflect.TypeOf(choice) == v.Type() {
			valid = append(valid, fmt.Sprint(choice))
		}
	}
	switch text := v.String(); {
	case valid == nil || slices.Contains(valid, text):
	case text == "":
		v.SetString(valid[0])
	case v.Type() == reflect.TypeFor[Lattice]() && strings.HasPrefix(strings.ToUpper(text), "D3"):
		return fmt.Errorf("lattice %s is three-dimensional; flows here are two-dimensional, on D2Q9", text)
	default:
		return fmt.Errorf("%s = %q, want one of %s", named(path), text, strings.Join(valid, ", "))
	}
	return nil
}
