package translate_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/translate"
)

// What is accepted is tested by running it, in internal/kerneltest.
func TestRefusalsGiveTheLineAndARemedy(t *testing.T) {
	kernels, err := must.M1(translate.Load("", "./testdata/refused")).Kernels()
	if len(kernels) != 1 || kernels[0].Name != "refused_Accepted" || !kernels[0].Seats {
		t.Errorf("translated %d kernels, want only the accepted one", len(kernels))
	}
	messages := strings.Split(fmt.Sprint(err), "\n")
	for i, line := range strings.Split(string(must.M1(os.ReadFile("testdata/refused/refused.go"))), "\n") {
		_, want, marked := strings.Cut(line, "// want ")
		if marked && !slices.ContainsFunc(messages, func(message string) bool {
			return strings.Contains(message, fmt.Sprintf("refused.go:%d:", i+1)) && strings.Contains(message, want)
		}) {
			t.Errorf("line %d was not refused with %q:\n%v", i+1, want, err)
		}
	}
}

func TestLoadReportsAMissingPackage(t *testing.T) {
	if _, err := translate.Load("", "./testdata/missing"); err == nil {
		t.Error("no error")
	}
}
