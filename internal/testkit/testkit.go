// Package testkit holds what the tests of several packages share.
package testkit

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
)

// Root returns the top folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Reference returns the path of a third-party file, such as "reference/golovin-total.csv",
// under $MOTES_REFERENCE (default ../shared). Without it the test is skipped, or in CI fails.
func Reference(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("MOTES_REFERENCE")
	if folder == "" {
		folder = filepath.Join("..", "shared")
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(Root(), folder)
	}
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "%v; set MOTES_REFERENCE to the folder of reference data", err)
	}
	return path
}

// Missing ends a test for want of a file or tool: it is skipped, or in CI fails.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Row is one line of a reference table, by column name.
type Row map[string]string

// Float returns a numeric field, or NaN if it is not a number.
func (r Row) Float(name string) float64 {
	x, err := strconv.ParseFloat(r[name], 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// ReferenceRows reads a reference CSV file, passing over lines that begin with #.
func ReferenceRows(t testing.TB, name string) []Row {
	t.Helper()
	file, err := os.Open(Reference(t, name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	reader := csv.NewReader(file)
	reader.Comment = '#'
	lines, err := reader.ReadAll()
	if err != nil || len(lines) < 2 {
		t.Fatalf("%s: %d lines, error %v", name, len(lines), err)
	}
	rows := make([]Row, len(lines)-1)
	for i := range rows {
		rows[i] = Row{}
		for j, column := range lines[0] {
			rows[i][column] = lines[i+1][j]
		}
	}
	return rows
}

// Validating reports whether long runs are wanted, as in `make validate`.
func Validating() bool { return os.Getenv("MOTES_VALIDATE") != "" }

// Near fails the test unless got is within the relative tolerance of want. NaN fails.
func Near(t testing.TB, what string, got, want, rtol float64) {
	t.Helper()
	Within(t, what, got, want, rtol*math.Abs(want))
}

// Within fails the test unless got is within the absolute tolerance of want. NaN fails.
func Within(t testing.TB, what string, got, want, atol float64) {
	t.Helper()
	if !(math.Abs(got-want) <= atol) {
		t.Errorf("%s = %.10g, want %.10g within %.3g (off by %.3g)", what, got, want, atol, got-want)
	}
}
