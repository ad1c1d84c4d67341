package toolkit

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/motes/motes/internal/table"
)

// A number's field declares its rules in tags: `want:"LOW HIGH"` is the closed range (without
// it, 0 to 1e40), `unit` its unit, `default` what 0 stands for, and `hint` the likely remedy.

// rule is the range of one quantity.
type rule struct {
	low, high  float64
	unit, hint string
}

// huge bounds every input, far beyond physics but so that products cannot overflow.
const huge = 1e40

var (
	temperatureRule = ruleOf[boxRow]("Temperature")
	pressureRule    = ruleOf[boxRow]("Pressure")
	volumeRule      = ruleOf[boxRow]("Volume")
	gasRule         = ruleOf[gasRow]("Concentration")
	secondsRule     = rule{0, 9e9, "s", ""} // Time is counted in 63 bits of nanoseconds.
	rateRule        = rule{0, huge, "1/s", ""}
)

func ruleOf[T any](field string) rule {
	f, _ := reflect.TypeFor[T]().FieldByName(field)
	return newRule(f.Tag)
}

func newRule(tag reflect.StructTag) rule {
	r := rule{0, huge, tag.Get("unit"), tag.Get("hint")}
	if low, high, ok := strings.Cut(tag.Get("want"), " "); ok {
		r.low, _ = strconv.ParseFloat(low, 64)
		r.high, _ = strconv.ParseFloat(high, 64)
	}
	return r
}

func (r rule) allows(x float64) bool { return x >= r.low && x <= r.high }

func (r rule) check(name string, x float64) error {
	if r.allows(x) {
		return nil
	}
	unit, want := "", fmt.Sprintf("%g to %g", r.low, r.high)
	if r.unit != "" && r.unit != "1" {
		unit = " " + r.unit
	}
	if r.high == huge && !(x > huge && x < math.Inf(1)) {
		want = fmt.Sprintf("a finite number, %g or more", r.low)
	}
	if r.hint != "" {
		want += "; " + r.hint
	}
	return fmt.Errorf("%s = %g%s, want %s", name, x, unit, want)
}

// numbers returns the fields of a struct that rules apply to.
func numbers(t reflect.Type) (fields []reflect.StructField) {
	for _, f := range reflect.VisibleFields(t) {
		if table.Name(f) != "" && (f.Type == reflect.TypeFor[float64]() || f.Type == reflect.TypeFor[int]()) {
			fields = append(fields, f)
		}
	}
	return fields
}

func number(v reflect.Value) float64 {
	if v.CanInt() {
		return float64(v.Int())
	}
	return v.Float()
}

// checkRows applies the rules to each struct, and returns the index of the first that breaks one.
func checkRows[T any](rows ...T) (int, error) {
	if len(rows) == 0 {
		return 0, nil
	}
	for _, f := range numbers(reflect.TypeOf(rows[0])) {
		r, name := newRule(f.Tag), table.Name(f)
		for i := range rows {
			v := reflect.ValueOf(&rows[i]).Elem()
			if v.Kind() == reflect.Interface {
				v = v.Elem()
			}
			if err := r.check(name, number(v.FieldByIndex(f.Index))); err != nil {
				return i, err
			}
		}
	}
	return 0, nil
}

// withDefaults fills in the zero fields of a struct that have a default.
func withDefaults[T any](x T) T {
	v := reflect.New(reflect.TypeOf(x)).Elem()
	v.Set(reflect.ValueOf(x))
	for _, f := range numbers(v.Type()) {
		if value, err := strconv.ParseFloat(f.Tag.Get("default"), 64); err == nil && v.FieldByIndex(f.Index).IsZero() {
			v.FieldByIndex(f.Index).Set(reflect.ValueOf(value).Convert(f.Type))
		}
	}
	return v.Interface().(T)
}

// checked returns a struct with its defaults, or the rule that it breaks.
func checked[T any](what string, x T) (T, error) {
	x = withDefaults(x)
	if _, err := checkRows(x); err != nil {
		return x, fmt.Errorf("%s: %w", what, err)
	}
	return x, nil
}

// checkAscending checks a list of edges or times.
func checkAscending(name string, xs []float64, r rule) error {
	for i, x := range xs {
		if err := r.check(name, x); err != nil {
			return fmt.Errorf("%w (item %d)", err, i)
		}
		if i > 0 && x <= xs[i-1] {
			return fmt.Errorf("%s = %g follows %g (item %d), want ascending values with no repeats", name, x, xs[i-1], i)
		}
	}
	return nil
}

// choose returns the index of a name among the valid ones, of which the first is the default.
func choose(field, name string, valid ...string) (int, error) {
	for i, v := range valid {
		if name == v || name == "" {
			return i, nil
		}
	}
	return 0, fmt.Errorf("%s = %q, want one of %q", field, name, valid)
}

func nanoseconds(seconds float64) int { return int(math.Round(seconds * 1e9)) }

func inSeconds(nanoseconds int) float64 { return float64(nanoseconds) / 1e9 }
