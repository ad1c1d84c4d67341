package ensemble

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/internal/strictjson"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

func sample(name string) string {
	return string(must.M1(os.ReadFile(filepath.Join("testdata", name))))
}

func parse(t *testing.T, text string) (Scenario, error) {
	path := filepath.Join(t.TempDir(), "scenario.json")
	must.M(os.WriteFile(path, []byte(text), 0o600))
	return Read(path)
}

func TestScenariosSurviveTheirFiles(t *testing.T) {
	made := brief()
	made.Aerosol.TimeStep, made.Name = 0, "a [\u00a01, 2 ] b"
	made.Aerosol.Processes[0] = toolkit.PerBox(toolkit.Brownian{}, "efficiency", 0)
	made.Start.Modes, made.Start.Scan = nil, &Scan{Low: []float64{1e-8, 2e-8}, High: []float64{2e-8, 4e-8}, Number: []float64{1e9 / 3, 0}}
	for _, want := range []Scenario{made, must.M1(parse(t, sample("chamber.json"))), must.M1(parse(t, sample("cylinder.json")))} {
		path := filepath.Join(t.TempDir(), "new folder", "s.json")
		must.M(want.Write(path))
		if got := must.M1(Read(path)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	made.Aerosol.Processes[0] = toolkit.Custom{Name: "mine", Step: func(*toolkit.Box, float64) error { return nil }}
	wantError(t, made.Write(filepath.Join(t.TempDir(), "s.json")), "Go code")
}

func TestAFileFromWindowsReadsTheSame(t *testing.T) {
	text := sample("chamber.json")
	if got := must.M1(parse(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))); !reflect.DeepEqual(got, must.M1(parse(t, text))) {
		t.Errorf("got %+v", got)
	}
}

func TestTheManualShowsTheSamples(t *testing.T) {
	manual := string(must.M1(os.ReadFile(filepath.Join(testkit.Root(), "docs", "ensembles.md"))))
	for _, name := range []string{"chamber.json", "cylinder.json"} {
		if !strings.Contains(manual, sample(name)) {
			t.Errorf("docs/ensembles.md differs from %s", name)
		}
	}
}

func TestMistakesInAFileAreNamed(t *testing.T) {
	const grid = `"grid": {"eddy_coefficient": [0.1, 0.3, 1]}`
	for _, c := range [][3]string{ // what is changed, into what, and what is said
		{`"number": 2.4e10, `, ``, `start.modes[0] lacks the key "number"`},
		{`, "eddy_coefficient": 0.5`, ``, `aerosol.processes[1] lacks the key "eddy_coefficient"`}, // A run passes over the sweep.
		{`, "rate": 2.3e-5`, ``, `aerosol.processes[2] lacks the key "rate"`},
		{`"brownian"`, `"gas_transport", "edges": [{"to": 0, "rate": 1e-3}]`, `edges[0] lacks the key "from"`},
		{grid, `"hypercube": [{"name": "rate", "high": 1e-3}], "samples": 3`, `sweep.hypercube[0] lacks the key "low"`},
		{`"name"`, `"nmae"`, `the scenario has no key "nmae"; its keys are name, duration`},
		{`"slots"`, `"Slots"`, `start has no key "Slots"`},
		{`"seeds": 8`, `"seeds": 8, "seeds": 9`, `sweep has the key "seeds" twice`},
		{`"radius": 0.6`, `"radius": 0.6, "radius": 6`, `aerosol.processes[1] has the key "radius" twice`},
		{`"radius": 0.6`, `"radius": 0.6, "Radius": 6`, `"Radius"`},
		{`"radius": 0.6`, `"raduis": 0.6`, `"raduis"`},
		{`"radius": 0.6`, `"radius": "0.6"`, `radius`},
		{`"time_step": 60`, `"Time_Step": 60`, `no key "Time_Step"`},
		{`"time_step": 60`, `"time_step": null`, `aerosol.time_step is null`},
		{`"brownian"`, `"brownain"`, `want one of`},
		{`"brownian"`, `"brownian", "efficiency": 0`, `efficiency = 0`},
		{`"brownian"}`, `"nucleation", "precursor": "NaCl", "valid_temperature": [1, 2, 3]}`, `has 3 items, want 2`},
		{`{"type": "brownian"}`, `null`, `type`},
		{`"temperature_k": 293.15`, `"temperature_k": 20`, `Celsius`},
		{`"temperature_k": 293.15`, `"temperature_k": 0`, `start.temperature_k = 0`},
		{`"slots": 4096`, `"slots": 4096.5`, `start.slots: got number 4096.5, want a whole number`},
		{`"slots": 4096`, `"slots": -1`, `want 1 to`},
		{`"slots": 4096`, `"slots": 1000000000000`, `want 1 to`},
		{`88e-9`, `88`, `100 nm is 100e-9`},
		{`"NaCl"`, `"NaCI"`, `no species "NaCI"`},
		{`"duration": 10800,`, ``, `how long to run`},
		{`"duration": 10800,`, `"duration": 10800,,`, `line 3`},
		{`"chamber"`, "\"caf\xe9\"", `not UTF-8`},
		{`"seeds": 8`, `"seeds": 8, "output": "ccn"`, `want one that the scenario records: totals, budget`},
		{`"seeds": 8`, `"seeds": 900000000`, `over 1000000000 members`},
		{`"seeds": 8`, `"seeds": 9000000, "shard": 1`, `want at least 270 members`},
		{`"seeds": 8`, `"samples": 8`, `want both`},
		{`"start"`, `"flow": {"nx": 9, "ny": 9, "tau": 1}, "start"`, `or else "flow"`},
		{grid, `"grid": {"eddy": [1]}`, `wall_loss.eddy_coefficient`},
		{grid, `"grid": {"eddy_coefficient": []}`, `has no values`},
		{grid, `"grid": {"eddy_coefficient": [1, null]}`, `eddy_coefficient[1] is null`},
		{grid, `"grid": {"eddy_coefficient": [1, -2, 3]}`, `member 8 (eddy_coefficient = -2, seed 0)`},
		{grid, `"grid": {"field": [1], "field": [2]}`, `twice`},
		{grid, `"grid": {"field": [1]}, "rows": {"wall_loss.field": [2]}`, `wall_loss.field is given twice`},
		{grid, `"rows": {"field": [1], "rate": [1, 2]}`, `as many of each`},
		{grid, `"grid": {"pressure_pa": [0]}`, `stand for its default`},
		{grid, `"grid": {"slots": [10.5]}`, `whole number`},
		{grid, `"hypercube": [{"name": "field", "low": 2, "high": 1}], "samples": 3`, `low below`},
	} {
		text := sample("chamber.json")
		if !strings.Contains(text, c[0]) {
			t.Fatalf("the sample has no %s", c[0])
		}
		_, err := parse(t, strings.Replace(text, c[0], c[1], 1))
		wantError(t, err, c[2])
	}
	s := brief()
	s.Aerosol.Processes, s.Sweep.Grid = toolkit.Processes{toolkit.Brownian{}, toolkit.Sedimentation{}}, Values{"efficiency": {1}}
	wantError(t, s.Check(), "could be any of brownian.efficiency, sedimentation.efficiency")
	s.Aerosol.Processes[0] = nil
	wantError(t, s.Check(), "process 0 is nil")
}

func TestWhatMayBeLeftOut(t *testing.T) {
	must.M1(parse(t, strings.Replace(sample("chamber.json"), `"rate": 2.3e-5`, `"per_box": {"rate": [2.3e-5]}`, 1)))
	with := func(more string) error {
		_, err := parse(t, strings.Replace(sample("cylinder.json"), `"nx"`, more+`, "nx"`, 1))
		return err
	}
	must.M(with(`"force": {"x": 1e-6}, "sensors": [{"x": 80, "y": 0}]`))
	wantError(t, with(`"sensors": [{"x": 80}]`), `flow.sensors[0] lacks the key "y"`)
	_, err := flow.ParseConfig([]byte(`{"nx": 32, "ny": 32, "tau": 1, "bodies": [{"vertices": [{"x": 4, "y": 4}, {"x": 9}, {"x": 9, "y": 9}]}]}`))
	wantError(t, err, `bodies[0].vertices[1] lacks the key "y"`)
}

func TestASpeciesOrVapourToSweepIsAskedFor(t *testing.T) {
	for name, addition := range map[string]string{
		"NaCl.density_kg_m3":   `"species": [` + string(must.M1(json.Marshal(toolkit.NaCl))) + `]`,
		"vapour.H2SO4":         `"vapour": {"H2SO4": 0}`,
		"start.saturation.H2O": `"saturation": {"H2O": 0}`,
	} {
		value := map[bool]string{true: "2000", false: "1e-12"}[name[0] == 'N']
		text := strings.Replace(sample("chamber.json"), `"eddy_coefficient": [0.1, 0.3, 1]`, `"`+name+`": [`+value+`]`, 1)
		_, err := parse(t, text)
		wantError(t, err, "first add "+addition+" to start")
		must.M1(parse(t, strings.Replace(text, `"slots"`, addition+`, "slots"`, 1)))
	}
}

func FuzzScenario(f *testing.F) {
	f.Add(sample("chamber.json"))
	f.Add(sample("cylinder.json"))
	f.Fuzz(func(t *testing.T, text string) {
		var s, again Scenario
		if strictjson.Decode([]byte(text), &s, "it") != nil || s.Sweep.Samples > 1000 {
			return
		}
		p, err := newPlan(s)
		if err != nil {
			return
		}
		p.member(p.members - 1)
		stored := must.M1(json.Marshal(s))
		if err := json.Unmarshal(stored, &again); err != nil || string(must.M1(json.Marshal(again))) != string(stored) {
			t.Errorf("%s does not read back: %v", stored, err)
		}
	})
}
