package plots

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/motes/motes/internal/atomicfile"
	"github.com/motes/motes/internal/display"
)

// Resolutions, in dots per inch.
const (
	printDPI     = 300
	screenDPI    = 160
	animationDPI = 110
)

// Show displays figures, tables, and anything with a Table or Summary method that returns a table,
// such as a device, a simulation or a checkpoint: inline in a notebook, and as text elsewhere.
// What cannot be shown is reported on standard error, and returned.
func Show(things ...any) error {
	if len(things) == 2 { // The result and error of a call, as in Show(sim.Totals()).
		if err, failed := things[1].(error); failed && isNil(things[0]) {
			things = []any{err}
		} else if things[1] == nil {
			things = things[:1]
		}
	}
	var all error
	for _, thing := range things {
		if err := show(thing); err != nil {
			fmt.Fprintln(os.Stderr, err)
			all = errors.Join(all, err)
		}
	}
	return all
}

func isNil(thing any) bool {
	v := reflect.ValueOf(thing)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

func show(thing any) error {
	if isNil(thing) {
		return errors.New("plots: cannot show nil; check the error of the call that made it")
	}
	both := func(t arrow.Record, err error) error {
		if err != nil {
			return err
		}
		return show(t)
	}
	switch v := thing.(type) {
	case *Figure:
		charts, err := v.charts()
		if err != nil {
			return err
		}
		var markup string
		if display.InNotebook() {
			if markup, err = inline(charts); err != nil {
				return err
			}
		}
		display.Show(markup, charts[0].describe())
	case arrow.Record:
		display.ShowTable(v)
	case interface{ Summary() arrow.Record }:
		return show(v.Summary())
	case interface{ Summary() (arrow.Record, error) }:
		return both(v.Summary())
	case interface{ Table() arrow.Record }:
		return show(v.Table())
	case interface{ Table() (arrow.Record, error) }:
		return both(v.Table())
	case error:
		return v
	default:
		text := fmt.Sprintf("%+v", v)
		display.Show("<pre>"+html.EscapeString(text)+"</pre>", text)
	}
	return nil
}

// HTML returns the figure as an image element, for a display that updates during a run.
// If the figure cannot be drawn, it returns the reason, escaped.
func (f *Figure) HTML() string {
	charts, err := f.charts()
	var markup string
	if err == nil {
		markup, err = inline(charts)
	}
	if err != nil {
		return "<pre>" + html.EscapeString(err.Error()) + "</pre>"
	}
	return markup
}

// inline uses an image of 256 colours, which is small and looks the same in every viewer.
func inline(charts []*chart) (string, error) {
	var data bytes.Buffer
	var err error
	kind := "png"
	if len(charts) > 1 {
		kind, err = "gif", writeGIF(&data, charts)
	} else {
		err = png.Encode(&data, charts[0].paletted(screenDPI))
	}
	return fmt.Sprintf(`<img alt="%s" width="%.0f" style="max-width:100%%;height:auto" src="data:image/%s;base64,%s">`,
		html.EscapeString(charts[0].describe()), charts[0].layout().width.Dots(110), kind, base64.StdEncoding.EncodeToString(data.Bytes())), err
}

// Save writes the figure as PNG (300 dpi), SVG or PDF, or an animation as GIF, by the
// path's extension. It makes folders as needed, and replaces the file whole or not at all.
func (f *Figure) Save(path string) error {
	charts, err := f.charts()
	if err != nil {
		return err
	}
	c, extension := charts[0], strings.ToLower(filepath.Ext(path))
	write := map[string]func(io.Writer) error{
		".png": func(w io.Writer) error { return png.Encode(w, c.image(printDPI)) },
		".svg": c.writeSVG,
		".pdf": c.writePDF,
		".gif": func(w io.Writer) error { return writeGIF(w, charts) },
	}[extension]
	if write == nil || len(charts) > 1 && extension != ".gif" {
		return fmt.Errorf("plots: cannot save %s; the name must end in .png, .svg or .pdf, or in .gif for an animation", path)
	}
	if err := atomicfile.Write(path, write); err != nil {
		return fmt.Errorf("plots: saving %s: %w", path, err)
	}
	return nil
}

func (c *chart) image(dpi int) *image.RGBA {
	l := c.layout()
	canvas := vgimg.NewWith(vgimg.UseWH(l.width, l.height), vgimg.UseDPI(dpi))
	c.draw(imageCanvas{canvas}, l, float64(dpi))
	return canvas.Image().(*image.RGBA)
}

// svgRepairs adds fonts of the same widths for machines without ours, and corrects the type of embedded images.
var svgRepairs = strings.NewReplacer("font-family:Liberation Sans;", "font-family:Liberation Sans,Arial,Helvetica,sans-serif;",
	`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`)

func (c *chart) writeSVG(w io.Writer) error {
	l := c.layout()
	canvas := vgsvg.New(l.width, l.height)
	c.draw(canvas, l, printDPI)
	var text strings.Builder
	if _, err := canvas.WriteTo(&text); err != nil {
		return err
	}
	_, err := svgRepairs.WriteString(w, text.String())
	return err
}

func (c *chart) writePDF(w io.Writer) error {
	l := c.layout()
	canvas := vgpdf.New(l.width, l.height)
	c.draw(pdfCanvas{canvas}, l, printDPI)
	_, err := canvas.WriteTo(w)
	return err
}
