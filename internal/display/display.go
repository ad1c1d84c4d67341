// Package display shows things to the user: as HTML in a GoNB notebook, and as plain text elsewhere.
//
// What the user asks to see (Show) always appears. Notices and progress appear in a
// notebook or on a terminal, and stay out of pipes, logs and tests.
package display

import (
	"fmt"
	"html"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// terminal receives notices and progress outside a notebook. It is nil if nobody is watching.
var terminal = func() io.Writer {
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		return os.Stderr
	}
	return nil
}()

// InNotebook reports whether this process is a GoNB cell.
func InNotebook() bool { return gonbui.IsNotebook }

// Watched reports whether notices and progress are shown at all.
func Watched() bool { return InNotebook() || terminal != nil }

// Show displays markup in a notebook, which also stores the text for viewers without HTML.
// Elsewhere it prints the text to standard output. The markup is trusted: escape what goes into it.
func Show(markup, text string) {
	if !InNotebook() {
		fmt.Println(strings.TrimSuffix(text, "\n"))
		return
	}
	gonbui.SendData(&protocol.DisplayData{Data: map[protocol.MIMEType]any{
		protocol.MIMETextHTML:  markup,
		protocol.MIMETextPlain: text,
	}})
	gonbui.Sync() // Keeps the order with printed text, and loses nothing if the cell ends now.
}

// Note shows a one-line notice.
func Note(text string) {
	switch {
	case InNotebook():
		Show(`<div `+verbatim+` style="opacity:.8">`+html.EscapeString(text)+`</div>`, text)
	case terminal != nil:
		_, _ = fmt.Fprintln(terminal, printable(text))
	}
}

// verbatim keeps MathJax, in JupyterLab and in exported HTML, from typesetting text between dollar signs.
const verbatim = `class="motes tex2jax_ignore mathjax_ignore"`

// Live is a display that is redrawn in place. The zero value is ready, and shows nothing yet.
type Live struct {
	id    string // of the notebook's output block
	drawn bool   // on the terminal
}

// Update replaces what is shown. The text is one line.
func (l *Live) Update(markup, text string) {
	switch {
	case InNotebook():
		if l.id == "" {
			l.id = "motes-" + gonbui.UniqueId()
		}
		gonbui.UpdateHTML(l.id, markup)
	case terminal != nil:
		// Wrapping is off while the line is written, so that \r finds its start on a narrow terminal.
		_, _ = fmt.Fprint(terminal, "\r\x1b[?7l", printable(text), "\x1b[K\x1b[?7h")
		l.drawn = true
	}
}

// Clear removes what is shown.
func (l *Live) Clear() {
	if l.id != "" {
		gonbui.UpdateHTML(l.id, "")
	}
	if l.drawn {
		_, _ = fmt.Fprint(terminal, "\r\x1b[K")
	}
	*l = Live{}
}

// Finish replaces what is shown with a lasting display.
func (l *Live) Finish(markup, text string) {
	l.Clear()
	if InNotebook() {
		Show(markup, text)
	} else {
		Note(text)
	}
}

// printable keeps text on one line and from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
