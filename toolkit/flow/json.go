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
	"github.com/motes/motes/internal/strictjson"
	"github.com/motes/motes/internal/table"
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
	if len(bytes.TrimSpace(text)) == 0 {
		return c, errors.New(`flow: the configuration is empty; the least is {"nx": 64, "ny": 64, "tau": 0.8}`)
	}
	if err := strictjson.Decode(text, &c, "the configuration"); err != nil {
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

// tidy checks each number and choice by itself, fills in the default choices, and gives v slices of its own.
func tidy(v reflect.Value, path, want string) error {
	switch v.Kind() {
	case reflect.Struct:
		for f, value := range v.Fields() {
			if err := tidy(value, path+"."+table.Name(f), f.Tag.Get("want")); err != nil {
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
			return fmt.Errorf("%s = %g, want a finite number", path[1:], x)
		} else if want == "positive" && x < 0 {
			return fmt.Errorf("%s = %g, want a positive number", path[1:], x)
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
		return fmt.Errorf("%s = %q, want one of %s", path[1:], text, strings.Join(valid, ", "))
	}
	return nil
}
