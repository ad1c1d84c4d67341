package arrowio

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/motes/motes/internal/atomicfile"
)

// A sidecar holds what CSV cannot. It is kept in a file whose name is the table's plus ".json".
type sidecar struct {
	Columns    []sidecarColumn   `json:"columns"`
	Provenance map[string]string `json:"provenance,omitempty"`
}

type sidecarColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Unit string `json:"unit,omitempty"`
}

// formula matches text that a spreadsheet would run, also after it has been guarded with apostrophes.
var formula = regexp.MustCompile(`^'*[\s]*[=+\-@]`)

// guard keeps text as text in a spreadsheet, and unguard undoes that.
func guard(text string) string {
	if formula.MatchString(text) {
		return "'" + text
	}
	return text
}

func unguard(text string) string {
	if strings.HasPrefix(text, "'") && formula.MatchString(text) {
		return text[1:]
	}
	return text
}

func writeCSV(path string, t arrow.Record) error {
	notes, cells := sidecar{Provenance: t.Schema().Metadata().ToMap()}, make([]string, t.NumCols())
	for j, field := range t.Schema().Fields() {
		notes.Columns = append(notes.Columns, sidecarColumn{field.Name, string(kindOf(field.Type)), fieldUnit(field)})
		cells[j] = guard(field.Name)
	}
	err := atomicfile.Write(path, func(w io.Writer) error {
		out := csv.NewWriter(w)
		err := out.Write(cells)
		for i := 0; i < int(t.NumRows()) && err == nil; i++ {
			for j, a := range t.Columns() {
				cells[j] = csvCell(a, i)
			}
			if len(cells) == 1 && cells[0] == "" { // An empty line would be passed over.
				out.Flush()
				_, err = io.WriteString(w, "\"\"\n")
			} else {
				err = out.Write(cells)
			}
		}
		if out.Flush(); err != nil {
			return err
		}
		return out.Error()
	})
	if err != nil {
		return err
	}
	return atomicfile.Write(path+".json", func(w io.Writer) error {
		out := json.NewEncoder(w)
		out.SetIndent("", "  ")
		if err := out.Encode(notes); err != nil {
			return fmt.Errorf("its units: %w", err)
		}
		return nil
	})
}

func csvCell(a arrow.Array, i int) string {
	if a.IsNull(i) {
		return ""
	}
	if times, ok := a.(*array.Timestamp); ok {
		kind, layout := times.DataType().(*arrow.TimestampType), "2006-01-02 15:04:05.999999999"
		if kind.TimeZone != "" {
			layout += "Z07:00"
		}
		return times.Value(i).ToTime(kind.Unit).Format(layout)
	}
	if kindOf(a.DataType()) == textKind {
		return guard(a.ValueStr(i))
	}
	return a.ValueStr(i)
}
