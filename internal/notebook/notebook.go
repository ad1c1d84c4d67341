// Package notebook reads, runs and compares Jupyter notebooks. It speaks to a kernel
// directly, so none of this needs Python.
package notebook

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/motes/motes/internal/atomicfile"
)

// Notebook is an .ipynb file of format 4. Here and below, fields are in the alphabetical
// order in which Jupyter writes them, which keeps diffs small.
type Notebook struct {
	Cells       []Cell          `json:"cells"`
	Metadata    json.RawMessage `json:"metadata"`
	Format      int             `json:"nbformat"`
	FormatMinor int             `json:"nbformat_minor"`
}

// Cell is one cell of code, Markdown or raw text. Only code has a count and outputs.
type Cell struct {
	Attachments    json.RawMessage `json:"attachments,omitzero"`
	Type           string          `json:"cell_type"`
	ExecutionCount json.RawMessage `json:"execution_count,omitzero"`
	ID             string          `json:"id,omitzero"`
	Metadata       json.RawMessage `json:"metadata"`
	Outputs        []Output        `json:"outputs,omitzero"`
	Source         Text            `json:"source"`
}

// Output is printed text, a display or an error.
type Output struct {
	Data           map[string]json.RawMessage `json:"data,omitzero"` // By MIME type.
	ErrorName      *string                    `json:"ename,omitzero"`
	ErrorValue     *string                    `json:"evalue,omitzero"`
	ExecutionCount json.RawMessage            `json:"execution_count,omitzero"`
	Metadata       json.RawMessage            `json:"metadata,omitzero"`
	Stream         string                     `json:"name,omitzero"`
	Type           string                     `json:"output_type"`
	Text           Text                       `json:"text,omitzero"`
	Traceback      []string                   `json:"traceback,omitzero"`
}

// content returns the display's text of the given MIME type, or "" if it has none.
func (o Output) content(mime string) string {
	var text Text
	_ = json.Unmarshal(o.Data[mime], &text)
	return string(text)
}

// tidy rewrites the display's text as Jupyter stores it: in lines, with < and > unescaped.
func (o Output) tidy() {
	for mime := range o.Data {
		if strings.HasPrefix(mime, "text/") || mime == "image/svg+xml" {
			o.Data[mime], _ = Text(o.content(mime)).MarshalJSON()
		}
	}
}

// printed returns all that was written to a stream, "stdout" or "stderr".
func printed(outputs []Output, stream string) string {
	var text strings.Builder
	for _, o := range outputs {
		if o.Stream == stream {
			text.WriteString(string(o.Text))
		}
	}
	return text.String()
}

// PlainText returns what was printed, and the plain form of each display that has one.
func PlainText(outputs []Output) string {
	var parts []string
	for _, o := range outputs {
		if text := strings.TrimSpace(string(o.Text) + o.content("text/plain")); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// Text is a string that the file holds either whole or as a list of lines.
type Text string

// UnmarshalJSON accepts both forms.
func (t *Text) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = Text(strings.Join(lines, ""))
	return nil
}

// MarshalJSON writes a list of lines, which reads better in a diff.
func (t Text) MarshalJSON() ([]byte, error) {
	lines := []string{}
	for line := range strings.Lines(string(t)) {
		lines = append(lines, line)
	}
	var out strings.Builder
	err := encode(&out, lines)
	return []byte(out.String()), err
}

func encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(value)
}

// Read reads a notebook file.
func Read(path string) (*Notebook, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var nb Notebook
	if err := json.Unmarshal(data, &nb); err != nil {
		return nil, fmt.Errorf("%s is not a notebook: %w", path, err)
	}
	if nb.Format != 4 {
		return nil, fmt.Errorf("%s has nbformat %d, want 4; open and save it in JupyterLab", path, nb.Format)
	}
	return &nb, nil
}

// Write replaces the file at path with the notebook.
func (nb *Notebook) Write(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error { return encode(w, nb) })
}
