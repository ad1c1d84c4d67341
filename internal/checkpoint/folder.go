package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/motes/motes/internal/table"
)

// Extension ends the name of a checkpoint's file.
const Extension = ".motes"

const maxName = 200 // bytes

// Folder returns where named checkpoints are kept: $MOTES_CHECKPOINTS, or "checkpoints".
func Folder() string { return cmp.Or(os.Getenv("MOTES_CHECKPOINTS"), "checkpoints") }

// Path returns the file of a named checkpoint. The name may include the Extension.
func Path(name string) (string, error) {
	stem := strings.TrimSuffix(name, Extension)
	if !plain(stem) || strings.HasSuffix(stem, Extension) { // It would be listed under the name of another.
		return "", fmt.Errorf("checkpoint name %.*q: want a plain name such as \"first-hour\", of 1 to %d bytes, "+
			"without slashes, a leading dot or a second extension; set MOTES_CHECKPOINTS to use another folder", maxName, name, maxName)
	}
	return filepath.Join(Folder(), stem+Extension), nil
}

func plain(name string) bool {
	return name != "" && len(name) <= maxName && name[0] != '.' && utf8.ValidString(name) &&
		!strings.ContainsAny(name, `/\`) && !strings.ContainsFunc(name, unicode.IsControl)
}

// Save stores f under a name, replacing any earlier checkpoint of that name.
func Save(name string, f *File) error {
	path, err := Path(name)
	if err != nil {
		return err
	}
	return WriteFile(path, f)
}

// Load returns the checkpoint saved under a name. If there is none, the error lists those there are.
func Load(name string) (*File, error) {
	path, err := Path(name)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, notSaved(name)
	}
	return ReadFile(path)
}

// KindOf returns a checkpoint's kind from its manifest alone, or "" if that cannot be read; [Load] says why.
func KindOf(name string) string {
	path, err := Path(name)
	if err != nil {
		return ""
	}
	a, err := withFile(path, open)
	if err != nil {
		return ""
	}
	return a.Kind
}

// LoadAs returns the decoded checkpoint of a name, which must be of the given kind. What decode refuses is [ErrDamaged].
func LoadAs[T any](name, kind string, decode func(*File) (*T, error)) (*T, error) {
	f, err := Load(name)
	if err != nil {
		return nil, err
	}
	if f.Kind != kind {
		pkg := f.Kind
		if pkg == "aerosol" {
			pkg = "toolkit"
		}
		return nil, errors.Join(fmt.Errorf("checkpoint %q is of kind %q, want %q; use %s.Load", name, f.Kind, kind, pkg), f.Close())
	}
	decoded, err := decode(f)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("checkpoint %q: %w: %w", name, ErrDamaged, err), f.Close())
	}
	return decoded, nil
}

func notSaved(name string) error {
	const listed = 50
	saved, _ := names()
	remedy := "nothing has been saved there yet; run the cell that saves it first"
	if len(saved) > 0 {
		remedy = fmt.Sprintf("the saved ones are %q", saved[:min(len(saved), listed)])
	}
	if len(saved) > listed {
		remedy += fmt.Sprintf(" and %d more", len(saved)-listed)
	}
	folder, _ := filepath.Abs(Folder())
	return fmt.Errorf("checkpoint %q in %s: %w; %s", name, folder, fs.ErrNotExist, remedy)
}

// names returns the names of the saved checkpoints in order.
func names() ([]string, error) {
	entries, err := os.ReadDir(Folder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("listing checkpoints: %w", err)
	}
	var saved []string
	for _, e := range entries {
		if name, ok := strings.CutSuffix(e.Name(), Extension); ok && plain(name) && !e.IsDir() {
			saved = append(saved, name)
		}
	}
	slices.Sort(saved)
	return saved, nil
}

// List returns a row for each saved checkpoint: name, kind, step, time_s, device, size_bytes,
// saved and problem. It reads only manifests, so a file without a problem may yet fail to load.
func List() (arrow.Record, error) {
	saved, err := names()
	if err != nil {
		return nil, err
	}
	n := len(saved)
	kinds, devices, problems := make([]string, n), make([]string, n), make([]string, n)
	steps, sizes, times := make([]int64, n), make([]int64, n), make([]float64, n)
	dates := array.NewTimestampBuilder(memory.DefaultAllocator, &arrow.TimestampType{Unit: arrow.Second, TimeZone: "UTC"})
	for i, name := range saved {
		path := filepath.Join(Folder(), name+Extension)
		if info, err := os.Stat(path); err == nil {
			sizes[i] = info.Size()
			dates.Append(arrow.Timestamp(info.ModTime().Unix()))
		} else {
			dates.AppendNull()
		}
		a, err := withFile(path, open)
		if err != nil {
			problems[i] = err.Error()
			continue
		}
		kinds[i], steps[i], times[i], devices[i] = a.Kind, a.Step, a.Time, a.Provenance.Device
	}
	return table.New(table.String("name", saved), table.String("kind", kinds), table.Int64("step", steps),
		table.Float64("time_s", "s", times), table.String("device", devices), table.Int64("size_bytes", sizes),
		table.Of("saved", "", dates.NewArray()), table.String("problem", problems)), nil
}
