package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/toolkit/ensemble"
)

// The names in a run's folder. The scenario is for people, who may edit it. The origin is the one that gave the results.
const (
	checkpointName = "checkpoint"
	scenarioName   = "scenario.json"
	originName     = "checkpoint.origin"
)

// runFolder is where motes run keeps the run of the scenario in the file source.
type runFolder struct{ path, source string }

func (f runFolder) file(name string) string { return filepath.Join(f.path, name) }

func (f runFolder) holdsSource() bool {
	source, _ := os.Stat(f.source)
	own, err := os.Stat(f.file(scenarioName))
	return err == nil && os.SameFile(source, own)
}

// admit refuses a folder with the results of another scenario, or with files that a run did not write and would spoil.
func (f runFolder) admit(s ensemble.Scenario) error {
	origin, err := ensemble.Read(f.file(originName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	claimed := err == nil
	shown, err := ensemble.Read(f.file(scenarioName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	hasScenario, changed := err == nil, sync.OnceValue(func() string { return change(origin, s) })
	entries, _ := os.ReadDir(f.path) // If it cannot be read, writing to it says why.
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.':
		case !claimed && !hasScenario:
			return fmt.Errorf("%s holds %s, and is not the folder of a run; use a new one", f.path, name)
		case name != checkpointName+checkpoint.Extension && filepath.Ext(name) != ".parquet":
		case !claimed:
			return fmt.Errorf("%s holds %s but no %s; use a new folder, or copy the scenario that gave it to that name", f.path, name, originName)
		case changed() != "":
			return fmt.Errorf("%s holds a run of another scenario: %s; change that back, use a new folder, or delete that one", f.path, changed())
		}
	}
	if hasScenario && !f.holdsSource() && change(shown, s) != "" && change(shown, origin) != "" {
		return fmt.Errorf("%s is another scenario, which this run would overwrite; move it, or use a new folder", f.file(scenarioName))
	}
	return nil
}

// claim writes the scenario into the folder. It returns a check that no other run has done so since.
func (f runFolder) claim(s ensemble.Scenario) (held func() error, err error) {
	if !f.holdsSource() {
		if err := s.Write(f.file(scenarioName)); err != nil {
			return nil, err
		}
	}
	if err := s.Write(f.file(originName)); err != nil {
		return nil, err
	}
	ours, err := os.ReadFile(f.file(originName))
	return func() error {
		now, err := os.ReadFile(f.file(originName))
		if err == nil && !bytes.Equal(now, ours) {
			err = fmt.Errorf("another run has taken over %s; give each a folder of its own", f.path)
		}
		return err
	}, err
}

// change describes the first difference between two scenarios, apart from name and duration, or is empty.
func change(from, to ensemble.Scenario) string {
	was, is := settings(from), settings(to)
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(is)), slices.Sorted(maps.Keys(was))) {
		if was[path] != is[path] {
			return fmt.Sprintf("%s was %s and is now %s", path, cmp.Or(was[path], "left out"), cmp.Or(is[path], "left out"))
		}
	}
	return ""
}

// settings returns the values in a scenario's JSON, by path.
func settings(s ensemble.Scenario) map[string]string {
	s.Name, s.Duration = "", 0
	values := map[string]string{}
	var add func(path string, text json.RawMessage)
	add = func(path string, text json.RawMessage) {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		if json.Unmarshal(text, &object) != nil && json.Unmarshal(text, &list) != nil || len(object)+len(list) == 0 {
			values[strings.TrimPrefix(path, ".")] = string(text)
		}
		for key, value := range object {
			add(path+"."+key, value)
		}
		for i, item := range list {
			add(fmt.Sprintf("%s[%d]", path, i), item)
		}
	}
	text, _ := json.Marshal(s) // It was read from JSON.
	add("", text)
	return values
}
