package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

// saveExamples saves two equal aerosols and a third, and a flow twice and at a later step.
func saveExamples(t *testing.T) {
	t.Helper()
	dev := must.M1(toolkit.Open("cpu"))
	defer func() { must.M(dev.Close()) }()
	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e9, Diameter: 1e-7, GSD: 1.5, Of: toolkit.NaCl}}, toolkit.Slots(100)))
	for name, rate := range map[string]float64{"slow": 1e-3, "twin": 1e-3, "near": 1.0000001e-3, "fast": 1e-2} {
		sim := must.M1(dev.Upload(state, toolkit.Dilution{Rate: rate}, toolkit.Record{Every: 50, Bins: toolkit.LogBins(1e-8, 1e-6, 10)}))
		must.M(sim.Run(t.Context(), 100))
		must.M(sim.Save(name))
	}
	wake := must.M1(flow.New(dev, flow.SchaeferTurek(20, 10)))
	for _, name := range []string{"wake", "later"} {
		must.M(wake.Step(20))
		must.M(wake.Save(name))
	}
	must.M(wake.Close())
}

func TestInspect(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("MOTES_CHECKPOINTS", "my runs")
	check := func(status int, says string, args ...string) {
		t.Helper()
		var out strings.Builder
		got := dispatch(t.Context(), append([]string{"inspect"}, args...), &out, &out)
		if got != status || !regexp.MustCompile(says).MatchString(out.String()) {
			t.Errorf("motes inspect %q: status %d, output\n%s\nwant %d and %q", args, got, out.String(), status, says)
		}
	}
	check(0, "No checkpoints")
	saveExamples(t)
	saved := must.M1(os.ReadFile("my runs/fast.motes"))
	must.M(os.WriteFile("copy.motes", saved, 0o600))
	must.M(os.WriteFile("cut.motes", saved[:len(saved)/2], 0o600))

	check(0, `(?s)fast +aerosol +10 +100 .*wake +flow +20 `)
	check(0, `mean number +3\.6788e\+08`, "fast") // 1e9 / e
	check(0, `mean number +3\.6788e\+08`, "copy.motes")
	check(0, `(?s)kind +flow.*time +20 steps.*reynolds +20`, "my runs/wake.motes")
	check(0, "No differences", "slow", "twin")
	check(0, `rate 0\.0010000001`, "slow", "near")
	check(0, "No differences", "./copy.motes", "fast")
	check(0, `(?s)3\.6788e\+08.* 9\.0484e\+08.*every bit of the state`, "fast", "slow")
	check(0, "No differences", "wake", "wake")
	check(0, `(?s)step +20 +40.*every bit of the state`, "wake", "later")
	check(0, "every bit of the state", "wake", "fast")

	must.M(checkpoint.WriteFile("other.motes", &checkpoint.File{Kind: "other"}))
	check(0, "kind +other", "other.motes")

	check(1, "only an aerosol or a flow", "other.motes", "--plot", "no.svg")
	check(1, `"fast" "later" "near" "slow"`, "fats")
	check(1, "damaged", "cut.motes")
	check(1, `ends in \.motes`, "my runs/")
	check(1, "one checkpoint at a time", "wake", "later", "--plot", "no.svg")
	check(1, "number_m3", "fast", "--plot", "no.svg", "--of", "number")
	check(2, "--of needs --plot", "fast", "--of", "gmd_m")
	check(2, "needs a checkpoint", "--plot", "no.svg")
	check(2, "Usage", "fast", "slow", "twin")

	for label, args := range map[string][]string{
		"Diameter": {"fast"}, "slow": {"fast", "slow", "--of", "number_m3"}, "Time": {"fast", "--of", "heatmap"}, "Vorticity": {"wake", "--of", "vorticity"},
	} {
		check(0, "item +", append(args, "--plot", "figure.svg")...)
		if !strings.Contains(string(must.M1(os.ReadFile("figure.svg"))), label) {
			t.Errorf("the figure of %q does not say %q", args, label)
		}
	}

	for i := range 50 {
		must.M(os.WriteFile(fmt.Sprintf("my runs/run-%d.motes", i), saved, 0o600))
	}
	check(0, "run-25 +aerosol") // A long list is not cut short.
}

func TestInspectSaysThatSizesAreAMean(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("MOTES_CHECKPOINTS", ".")
	dev := must.M1(toolkit.Open("cpu"))
	defer func() { must.M(dev.Close()) }()
	state := must.M1(toolkit.FromModes([]toolkit.Mode{{Number: 1e9, Diameter: 1e-7, GSD: 1.5, Of: toolkit.NaCl}}, toolkit.Slots(100), toolkit.Boxes(3)))
	must.M(must.M1(dev.Upload(state, toolkit.Brownian{})).Save("three"))
	var out strings.Builder
	if dispatch(t.Context(), []string{"inspect", "three", "--plot", "a.svg"}, &out, &out) != 0 || !strings.Contains(string(must.M1(os.ReadFile("a.svg"))), "Mean of 3 boxes") {
		t.Errorf("the figure does not say so; output\n%s", &out)
	}
}
