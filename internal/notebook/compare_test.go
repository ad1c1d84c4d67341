package notebook

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/motes/motes/internal/testkit"
)

func oneCell(source string, outputs ...Output) *Notebook {
	return &Notebook{Cells: []Cell{{Type: "markdown"}, {Type: "code", Source: Text(source), Outputs: outputs}}}
}

func stdout(text string) Output { return Output{Type: "stream", Stream: "stdout", Text: Text(text)} }

func shown(mimeAndText ...string) Output {
	o := Output{Type: "display_data", Data: map[string]json.RawMessage{}}
	for i := 0; i < len(mimeAndText); i += 2 {
		o.Data[mimeAndText[i]], _ = json.Marshal(mimeAndText[i+1])
	}
	return o
}

func TestComparePrintedText(t *testing.T) {
	for _, c := range []struct {
		name, source, stored, now string
		same                      bool
	}{
		{"within rtol", "", "N = 1.37350e10", "N = 1.37400e+10", true},
		{"past rtol", "", "N = 1.37350e10", "N = 1.37600e10", false},
		{"small SI values", "", "mass 2.00e-18 kg", "mass 4.00e-18 kg", false},
		{"rounding boundary", "", "gmd 10.7 nm", "gmd 10.8 nm", true},
		{"two units", "", "gmd 10.7 nm", "gmd 10.9 nm", false},
		{"trimmed zeros give no slack", "", "0.5", "0.41", false},
		{"counts", "", "12 scans", "13 scans", false},
		{"sign", "", "bias 0.5", "bias -0.5", false},
		{"padding", "", "x  9.999", "x 10.000", true},
		{"words", "", "conserved: true", "conserved: false", false},
		{"NaN", "", "1.5", "NaN", false},
		{"lost line", "", "1\n2", "1", false},
		{"nothing stored", "", "", "1", false},
		{"device and timing", "", "Using cpu\n3\ntook 2 s", "cuda:0 (H100)\nGPU memory 1 GiB\n3\ntook 9 ms", true},
		{"wall loss is a result", "", "wall loss 3", "wall loss 4", false},
		{"rtol", "// check: rtol=0.1", "100", "109", true},
		{"atol", "%%\n\t// check: rtol=0 atol=1e-12", "error 2e-16", "error -4e-15", true},
		{"past atol", "// check: atol=1e-12", "error 2e-16", "error 4e-11", false},
		{"off", "// check: off", "a", "b", true},
		{"misspelt setting", "// check: rtoll=1", "1", "1", false},
		{"NaN setting", "// check: rtol=NaN", "1", "1", false},
	} {
		if err := Compare(oneCell(c.source, stdout(c.stored)), oneCell(c.source, stdout(c.now))); (err == nil) != c.same {
			t.Errorf("%s: %q against %q gave %v", c.name, c.now, c.stored, err)
		}
	}
}

func TestCompareDisplays(t *testing.T) {
	table := func(device, value string) Output {
		return shown("text/html", "<p>"+device+"</p><table><tr><td>device<td>"+device+"<tr><td>n<td><b>"+value+"</b></table>")
	}
	svg := shown("text/html", "<svg><text>1</text></svg>")
	bar := shown("text/html", "<progress></progress><img>", "text/plain", "Run 100% · 5M slot-steps/s")
	stored := oneCell("", table("cpu", "1.000"), stdout("done"), svg, bar)
	for _, c := range []struct {
		name    string
		outputs []Output
		same    bool
	}{
		{"other device, order and picture", []Output{stdout("done"), table("cuda:0", "1.0001"), shown("image/png", "AAAA")}, true},
		{"other value", []Output{table("cpu", "1.100"), stdout("done"), svg}, false},
		{"lost figure", []Output{table("cpu", "1.000"), stdout("done"), bar}, false},
	} {
		if err := Compare(stored, oneCell("", c.outputs...)); (err == nil) != c.same {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestToleranceHoldsAtEveryScale(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		x := rapid.Float64Range(1, 10).Draw(t, "mantissa") * math.Pow10(rapid.IntRange(-30, 30).Draw(t, "exponent"))
		format := rapid.SampledFrom([]string{"%.4g", "%.3e", "%v", "-%.6g m"}).Draw(t, "format")
		line := func(factor float64) *Notebook { return oneCell("", stdout(fmt.Sprintf(format, x*factor))) }
		if near, far := Compare(line(1), line(1+1e-9)), Compare(line(1), line(1.25)); near != nil || far == nil {
			t.Fatalf("rounding gave %v; 25 %% gave %v", near, far)
		}
	})
}

func TestWriteKeepsAFileAsJupyterSavesIt(t *testing.T) {
	// The layout of nbformat.write: sorted keys, one space of indent, text in lines.
	const saved = `{
 "cells": [
  {
   "cell_type": "markdown",
   "id": "a",
   "metadata": {},
   "source": [
    "<b>µm</b>\n",
    "& more"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": null,
   "id": "b",
   "metadata": {
    "tags": []
   },
   "outputs": [],
   "source": []
  }
 ],
 "metadata": {},
 "nbformat": 4,
 "nbformat_minor": 5
}
`
	path := filepath.Join(t.TempDir(), "a.ipynb")
	if err := os.WriteFile(path, []byte(saved), 0o666); err != nil {
		t.Fatal(err)
	}
	nb, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := nb.Write(path); err != nil {
		t.Fatal(err)
	}
	if written, _ := os.ReadFile(path); string(written) != saved {
		t.Errorf("wrote\n%s", written)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("N = 1.5e10\n1e999 -0", "<table><tr><td>2.5</table><svg>")
	f.Fuzz(func(t *testing.T, text, page string) {
		nb := oneCell("", stdout(text), shown("text/html", page))
		if err := Compare(nb, nb); err != nil {
			t.Errorf("differs from itself: %v", err)
		}
		_ = Compare(nb, oneCell(text, stdout(strings.ToUpper(page)))) // Must not panic.
	})
}
