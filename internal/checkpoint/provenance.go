package checkpoint

import (
	"runtime/debug"
	"strconv"
	"strings"
	"sync"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
)

// Provenance says what made a result.
type Provenance struct {
	Version  string `json:"version"`
	Device   string `json:"device"`
	Seed     uint64 `json:"seed"`
	Fallback string `json:"fallback,omitempty"` // why the device asked for was not used
}

// Stamp returns t, sharing its columns, with p in its schema metadata under the keys
// motes.version, motes.device, motes.seed and, if there was one, motes.fallback.
func (p Provenance) Stamp(t arrow.Record) arrow.Record {
	entries := t.Schema().Metadata().ToMap()
	entries["motes.version"], entries["motes.device"] = p.Version, p.Device
	entries["motes.seed"], entries["motes.fallback"] = strconv.FormatUint(p.Seed, 10), p.Fallback
	if p.Fallback == "" {
		delete(entries, "motes.fallback")
	}
	metadata := arrow.MetadataFrom(entries)
	return array.NewRecord(arrow.NewSchema(t.Schema().Fields(), &metadata), t.Columns(), t.NumRows())
}

// Version returns the version of Motes in this program, or "devel" if it was built from a plain folder.
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path != "github.com/motes/motes" {
				continue
			}
			if m.Replace != nil {
				m = m.Replace
			}
			if strings.HasPrefix(m.Version, "v") {
				return m.Version
			}
		}
	}
	return "devel"
})
