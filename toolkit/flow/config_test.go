package flow

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/janpfeifer/must"
)

// Each is the inside of a JSON object, and words of the error that it must give.
var badConfigs = [][]string{
	{`"nx": 0, "ny": 8, "tau": 0.8`, "nx = 0", "positive"},
	{`"nx": -8, "ny": 8, "tau": 0.8`, "nx = -8"},
	{`"nx": 8.5, "ny": 8, "tau": 0.8`, "nx", "8.5", "whole number"},
	{`"nx": 8, "tau": 0.8`, "ny = 0"},
	{`"nx": 4000000000, "ny": 4000000000, "tau": 0.8`, "larger cells"},
	{`"nx": 8, "ny": 8`, "exactly one"},
	{`"nx": 8, "ny": 8, "tau": 0.5`, "tau = 0.5", "above 1/2"},
	{`"nx": 8, "ny": 8, "tau": 1e999`, "tau", "finite"},
	{`"nx": 8, "ny": 8, "viscosity": 1e-12`, "1/2 in float32"},
	{`"nx": 8, "ny": 8, "reynolds": 10`, "reference length"},
	{"\"nx\": 8,\n\"ny\": 8,,", "line 2"},
	{good + `"viscosity": 0.1`, "exactly one"},
	{good + `"tau": 0.9`, `"tau" twice`},
	{good + `"density": null`, "density is null"},
	{good + `"density": 0`, "density = 0"},
	{good + `"NX": 8`, `no key "NX"`, "nx, ny"},
	{good + `"bodies": [{"radus": 2}]`, `bodies[0] has no key "radus"`, "radius"},
	{good + `"bodies": [{"x": 4, "radius": 2}]`, `bodies[0] lacks the key "y"`},
	{good + `"collision": "bgk"`, `"bgk"`, "trt, srt, mrt"},
	{good + `"left": {"kind": "open"}`, "left.kind", "free-slip"},
	{good + `"lattice": "D3Q19"`, "D3Q19", "three-dimensional"},
	{good + `"block_size": 1025`, "block_size", "1024"},
	{good + `"collision": "mrt", "rates": {"flux": 2}`, "between 0 and 2"},
	{good + `"collision": "srt", "magic": 0.25`, "magic is for"},
	{good + `"explosion": "uniform"`, `explosion = "uniform"`, "patches"},
	{good + `"ramp": 100`, "ramp = 100", "inlet"},
	{good + `"sudden_start": true`, "sudden_start", "inlet"},
	{good + `"record_every": 10`, "record_every = 10", "sensors"},
	{good + `"length": 10`, "length = 10", "speed"},
	{good + `"bodies": [{"name": "top", "x": 8, "y": 8, "radius": 2}]`, `bodies[0].name = "top"`, "edge"},
	{good + `"cell_size": 0.01`, "reference speed"},
	{good + `"speed": 1`, "cell_size"},
	{good + `"left": {"kind": "wall"}`, "right is periodic"},
	{good + `"left": {"kind": "inlet", "speed": 0.01}, "right": {"kind": "wall"}`, "outlet"},
	{good + `"top": {"kind": "moving-wall"}, "bottom": {"kind": "wall"}`, "top", "no speed"},
	{good + `"top": {"kind": "wall", "speed": 0.1}, "bottom": {"kind": "wall"}`, "moving-wall"},
	{good + `"bodies": [{"x": 40, "y": 8, "radius": 2}]`, "body1", "outside the domain"},
	{good + `"bodies": [{"x": 1, "y": 8, "radius": 2}]`, "outside the left edge"},
	{good + `"bodies": [{"x": 8, "y": 8, "radius": 0.1}]`, "no cell"},
	{good + `"bodies": [{"x": 8, "y": 8, "radius": 0.1, "hollow": true}]`, "whole domain"},
	{good + `"bodies": [{"x": 8, "y": 8, "radius": 4, "spin": 1}]`, "surface speed"},
	{good + `"bodies": [{"vertices": [{"x": 1, "y": 1}, {"x": 5, "y": 5}]}]`, "no area"},
	{good + `"bodies": [{"spin": 0.01, "vertices": [{"x": 1, "y": 1}, {"x": 5, "y": 1}, {"x": 5, "y": 5}]}]`, "only a circle can spin"},
	{good + `"bodies": [{"x": 8, "y": 8, "radius": 4}], "sensors": [{"x": 8, "y": 9}]`, "sensor1", "no fluid"},
	{good + `"sensors": [{"name": "a", "x": 8, "y": 9}, {"name": "a", "x": 1, "y": 1}]`, `more than one sensor "a"`},
	{good + `"patches": [{"x": 0, "y": 4, "width": 31, "height": 8}]`, "is 1 cells from the left edge", "needs 2"},
	{good + `"top": {"kind": "wall"}, "bottom": {"kind": "wall"}, "patches": [{"x": 4, "y": 1, "width": 8, "height": 8}]`, "bottom edge", "needs 2"},
	{good + `"patches": [` + patch + `}, {"x": 17, "y": 4, "width": 4, "height": 4}]`, `1 cells from patch "patch1"`},
	{good + `"patches": [` + patch + `, "patches": [{"x": 4.5, "y": 6, "width": 4, "height": 4}]}]`, `left edge of patch "patch1"`},
	{good + `"patches": [` + patch + `}], "bodies": [{"x": 10, "y": 10, "radius": 4.5}]`, `1.5 cells from body "body1"`},
	{good + `"patches": [` + patch + `}], "bodies": [{"x": 19, "y": 10, "radius": 2}]`, `1 cells from body "body1"`},
}

const good, patch = `"nx": 32, "ny": 32, "tau": 0.8, `, `{"x": 4, "y": 4, "width": 12, "height": 12`

func TestBadConfigsAreRefused(t *testing.T) {
	for _, bad := range badConfigs {
		_, err := ParseConfig([]byte("{" + bad[0] + "}"))
		refused(t, err, bad[1:]...)
	}
	c := channel()
	c.Sensors[1].Y = math.NaN()
	refused(t, c.Validate(), "sensors[1].y = NaN")
	_, err := New(nil, channel())
	refused(t, err, "device")
}

func TestConfigFiles(t *testing.T) {
	path, c := filepath.Join(t.TempDir(), "flow.json"), channel()
	if _, err := ReadConfig(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	_, err := ReadConfig("")
	refused(t, err, "path is empty")
	must.M(os.WriteFile(path, []byte("\n"), 0o600))
	_, err = ReadConfig(path)
	refused(t, err, path, "is empty")

	c.Density, c.Force.X = 1.04, math.Nextafter(1e-7, 1)
	must.M(c.Write(path))
	must.M(os.WriteFile(path, append([]byte("\ufeff"), must.M1(os.ReadFile(path))...), 0o600)) // As Notepad saves it.
	if got := must.M1(ReadConfig(path)); !reflect.DeepEqual(got, c) {
		t.Errorf("read back %+v, want %+v", got, c)
	}
}

func FuzzParseConfig(f *testing.F) {
	for _, bad := range badConfigs {
		f.Add([]byte("{" + bad[0] + "}"))
	}
	f.Add([]byte("{" + good + `"patches": [` + patch + "}]}"))
	f.Add([]byte("{" + good + `"explosion": "ray"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := decode(text)
		if err != nil || max(c.NX, c.NY) > 200 {
			return
		}
		if s, err := c.resolve(); err == nil && s.config().Validate() != nil {
			t.Errorf("with its defaults filled in, %s is refused: %v", text, s.config().Validate())
		}
	})
}
