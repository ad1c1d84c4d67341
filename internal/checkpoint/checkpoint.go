// Package checkpoint saves and loads the state of any kind of simulation.
//
// A checkpoint is an uncompressed zip of Arrow IPC streams and JSON, described in
// docs/checkpoints.md. It is replaced atomically, and checked whole before any of it is returned.
package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/history"
	"github.com/motes/motes/internal/table"
)

// The errors of files that cannot be loaded. A missing one gives fs.ErrNotExist.
var (
	ErrDamaged = errors.New("the file is damaged or is not a Motes checkpoint")
	ErrNewer   = errors.New("the checkpoint was saved by a newer Motes")
)

// File is the content of a checkpoint.
// Columns hold numbers, flags, text, bytes or times; nested and dictionary types are refused.
type File struct {
	Kind       string  // "aerosol" or "flow"
	Step       int64   // steps done
	Time       float64 // simulated seconds
	Provenance Provenance
	Config     json.RawMessage         // kept byte for byte
	Tables     map[string]arrow.Record // held in memory
	Histories  map[string]*history.Log // saved and loaded a batch at a time
}

// Close frees the histories at once, which the garbage collector would otherwise do later.
func (f *File) Close() error {
	var errs []error
	for _, log := range f.Histories {
		errs = append(errs, log.Close())
	}
	return errors.Join(errs...)
}

// Summary describes f in a table with the columns item and value, with its time in the given unit.
func Summary(f *File, unit string) arrow.Record {
	var items, values []string
	add := func(item, value string) {
		if value != "" {
			items, values = append(items, item), append(values, value)
		}
	}
	add("kind", f.Kind)
	add("step", display.Count(f.Step))
	add("time", fmt.Sprintf("%.10g %s", f.Time, unit))
	add("version", f.Provenance.Version)
	add("device", f.Provenance.Device)
	add("seed", strconv.FormatUint(f.Provenance.Seed, 10))
	add("fallback", f.Provenance.Fallback)
	for _, name := range slices.Sorted(maps.Keys(f.Tables)) {
		add("table "+name, display.Shape(f.Tables[name].NumRows(), f.Tables[name].Schema()))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Histories)) {
		add("history "+name, display.Shape(f.Histories[name].Rows(), f.Histories[name].Schema()))
	}
	return table.New(table.String("item", items), table.String("value", values))
}

const (
	formatName    = "motes"
	formatVersion = 1

	manifestEntry = "manifest.json"
	configEntry   = "config.json"
	maxManifest   = 64 << 20 // bytes; every other entry is uncompressed, and so bounded by the file

	// The zip's comment ends the file: this text, then the CRC-32 of every byte before it, in hexadecimal.
	sealPrefix = "motes crc32 "
	sealDigits = 8
)

type manifest struct {
	Format     string           `json:"format"`
	Version    int              `json:"format_version"`
	Kind       string           `json:"kind"`
	Step       int64            `json:"step"`
	Time       float64          `json:"time_s"`
	Provenance Provenance       `json:"provenance"`
	Tables     map[string]int64 `json:"tables"` // rows by name
	Histories  map[string]int64 `json:"histories"`
}

func tableEntry(name string) string   { return "tables/" + name + ".arrows" }
func historyEntry(name string) string { return "histories/" + name + ".arrows" }
