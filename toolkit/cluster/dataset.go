// Package cluster keeps a sweep's results on disk, shard by shard, and has Slurm or this machine run the shards that are missing.
//
// [Open] ties a folder to a scenario. [Dataset.Submit] or [Dataset.Run] fills it, [Dataset.Wait] watches,
// and [Dataset.Collect] reads it back. The folder is also an ordinary partitioned Parquet dataset, for
// DuckDB, pandas or R. docs/clusters.md is the manual.
package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/ensemble"
)

// Readers of Parquet datasets pass over names that begin with an underscore.
const (
	scenarioFile = "_scenario.json"
	partFile     = "part.parquet"
	slurmFolder  = "_slurm"
	scenarioKey  = "motes.scenario"
)

// Dataset is a folder that holds the shards of one scenario's sweep.
type Dataset struct {
	folder      string // absolute
	scenario    ensemble.Scenario
	fingerprint string
	shards      int
	landed      atomic.Bool // a shard, after which no other scenario can take the folder
}

// Open returns the scenario's dataset in a folder, which it makes if need be.
// It refuses a folder that holds anything else, such as another scenario's results.
// A dataset with no shard and no job in Slurm's queue passes to the new scenario.
func Open(folder string, s ensemble.Scenario) (*Dataset, error) {
	if folder == "" {
		return nil, errors.New("the dataset's folder is empty text; name one")
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if err := s.Check(); err != nil {
		return nil, err
	}
	d := &Dataset{folder: folder, scenario: s}
	if _, d.shards, err = s.Size(); err != nil {
		return nil, err
	}
	if d.fingerprint, err = fingerprint(s); err != nil {
		return nil, err
	}
	if err := d.claim(); err != nil {
		return nil, err
	}
	return d, nil
}

var errTaken = errors.New("another scenario")

// claim judges the folder by a shard, since its scenario's file may have been edited.
func (d *Dataset) claim() error {
	path := filepath.Join(d.folder, scenarioFile)
	entries, _ := os.ReadDir(d.folder) // If it cannot be read, Write says why.
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] != '.' && e.Name() != scenarioFile }); i >= 0 {
			return fmt.Errorf("%s holds %s, and is not a dataset of Motes; use a new folder", d.folder, entries[i].Name())
		}
		if err := d.scenario.Write(path); err != nil {
			return err
		}
	}
	empty := true
	for _, entry := range entries {
		part := filepath.Join(d.folder, entry.Name(), partFile)
		if _, err := os.Stat(part); err != nil {
			continue
		}
		empty = false
		if t, err := arrowio.Read(part); err == nil { // Collect reports a damaged one.
			if t.Schema().Metadata().ToMap()[scenarioKey] != d.fingerprint {
				return fmt.Errorf("%s is a result of another scenario; undo any change but the name, use a new folder, or delete that one", part)
			}
			break
		}
	}
	err := d.held()
	if empty && errors.Is(err, errTaken) {
		if s, queueErr := d.status(context.Background()); queueErr == nil && len(s.jobs) == 0 {
			return d.scenario.Write(path)
		}
	}
	return err
}

// held checks that the folder's scenario, which Slurm's tasks run, is this one.
func (d *Dataset) held() error {
	stored, err := ensemble.Read(filepath.Join(d.folder, scenarioFile))
	if err != nil {
		return err
	}
	if theirs, err := fingerprint(stored); err != nil || theirs != d.fingerprint {
		return fmt.Errorf("%s belongs to %w, the one in its %s; use a new folder, or delete that one", d.folder, errTaken, scenarioFile)
	}
	return nil
}

// fingerprint identifies all of a scenario but its name.
func fingerprint(s ensemble.Scenario) (string, error) {
	s.Name = ""
	text, err := json.Marshal(s)
	return fmt.Sprintf("%x", sha256.Sum256(text)), err
}

func (d *Dataset) path(shard int) string {
	return filepath.Join(d.folder, fmt.Sprintf("shard=%05d", shard), partFile)
}

// Missing returns the shards that have not landed. They count from 0.
func (d *Dataset) Missing() (missing []int, err error) {
	for shard := range d.shards {
		if _, err := os.Stat(d.path(shard)); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, shard)
		} else if err != nil {
			return nil, err
		}
	}
	return missing, nil
}

// Run runs the missing shards on this machine, with devices as for [ensemble.Run].
// Each lands whole or not at all, so a run that is stopped loses only those under way.
func (d *Dataset) Run(ctx context.Context, devices ...*toolkit.Device) error {
	missing, err := d.Missing()
	if err != nil {
		return err
	}
	return ensemble.RunShards(ctx, d.scenario, missing, d.keep, devices...)
}

// RunShard is [Dataset.Run] for one shard, as a task of a job array runs it.
func (d *Dataset) RunShard(ctx context.Context, shard int, devices ...*toolkit.Device) error {
	if _, err := os.Stat(d.path(shard)); err == nil {
		return nil
	}
	return ensemble.RunShards(ctx, d.scenario, []int{shard}, d.keep, devices...)
}

func (d *Dataset) keep(shard int, t tables.Table) error {
	if !d.landed.Load() {
		if err := d.held(); err != nil {
			return err
		}
	}
	err := arrowio.Write(d.path(shard), stamp(t, map[string]string{scenarioKey: d.fingerprint, "motes.shard": strconv.Itoa(shard)}))
	d.landed.Store(err == nil)
	return err
}

// stamp sets keys of a table's provenance, and removes those that are given as empty.
func stamp(t tables.Table, changes map[string]string) tables.Table {
	entries := t.Schema().Metadata().ToMap()
	maps.Copy(entries, changes)
	maps.DeleteFunc(entries, func(_, value string) bool { return value == "" })
	metadata := arrow.MetadataFrom(entries)
	return array.NewRecord(arrow.NewSchema(t.Schema().Fields(), &metadata), t.Columns(), t.NumRows())
}

// Collect returns the table that [ensemble.Run] would, or only the columns named. It
// refuses a dataset that is incomplete, or has a shard that belongs elsewhere.
func (d *Dataset) Collect(columns ...string) (tables.Table, error) {
	if missing, err := d.Missing(); err != nil {
		return nil, err
	} else if len(missing) > 0 {
		return nil, fmt.Errorf("%d of the %d shards in %s are missing (%.60s); wait for them, or submit or run again", len(missing), d.shards, d.folder, ranges(missing))
	}
	parts, devices := make([]tables.Table, d.shards), map[string]bool{}
	for shard := range parts {
		t, err := arrowio.Read(d.path(shard))
		if err != nil {
			return nil, fmt.Errorf("%w; delete the file, and submit or run again", err)
		}
		provenance := t.Schema().Metadata().ToMap()
		if provenance[scenarioKey] != d.fingerprint || provenance["motes.shard"] != strconv.Itoa(shard) {
			return nil, fmt.Errorf("%s is from another scenario or shard; delete the file, and submit or run again", d.path(shard))
		}
		if parts[shard], devices[provenance["motes.device"]] = t, true; len(columns) > 0 {
			if parts[shard], err = tables.Select(t, columns...); err != nil {
				return nil, err
			}
		}
	}
	whole, err := tables.Stack(parts...)
	if err != nil {
		return nil, err
	}
	return stamp(whole, map[string]string{"motes.shard": "", "motes.device": strings.Join(slices.Sorted(maps.Keys(devices)), "; ")}), nil
}

// ranges writes ascending numbers as Slurm reads them: 0-3,7.
func ranges(numbers []int) string {
	var parts []string
	for i := 0; i < len(numbers); i++ {
		first := numbers[i]
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		if parts = append(parts, strconv.Itoa(first)); numbers[i] > first {
			parts[len(parts)-1] += "-" + strconv.Itoa(numbers[i])
		}
	}
	return strings.Join(parts, ",")
}
