package plots

import (
	"image"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

const (
	tickSize  vg.Length = 9
	labelSize vg.Length = 10
	titleSize vg.Length = 11
)

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, _ := opentype.Parse(liberationsansregular.TTF) // Embedded, so it cannot fail.
	return parsed
})

func face(size vg.Length) font.Face {
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Face: typeface()}
}

var (
	raised, raisedAs   = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻"), []rune("0123456789−")
	lowered, loweredAs = []rune("₀₁₂₃₄₅₆₇₈₉ₚₓᵧ"), []rune("0123456789pxy")
)

// superscript writes a whole number raised.
func superscript(digits string) string {
	return strings.Map(func(r rune) rune { return raised[strings.IndexRune("0123456789-", r)] }, digits)
}

// A run is a piece of text on one baseline.
type run struct {
	text       string
	size, rise vg.Length
}

// runs sets Unicode superscripts and subscripts, which fonts cover unevenly, as small shifted text.
func runs(text string, size vg.Length) (all []run) {
	for _, r := range text {
		next := run{size: size}
		if i := slices.Index(raised, r); i >= 0 {
			r, next = raisedAs[i], run{size: 0.72 * size, rise: 0.38 * size}
		} else if i := slices.Index(lowered, r); i >= 0 {
			r, next = loweredAs[i], run{size: 0.72 * size, rise: -0.2 * size}
		} else if !unicode.IsGraphic(r) {
			r = ' '
		}
		if len(all) == 0 || all[len(all)-1].rise != next.rise {
			all = append(all, next)
		}
		all[len(all)-1].text += string(r)
	}
	return all
}

func (r run) width() vg.Length {
	f := face(r.size)
	return f.Width(r.text)
}

func textWidth(text string, size vg.Length) (width vg.Length) {
	for _, r := range runs(text, size) {
		width += r.width()
	}
	return width
}

// fit shortens text to a width. It cuts the middle, because long names tend to differ at the end, and captions end in a unit.
func fit(text string, size, width vg.Length) string {
	letters := []rune(text)
	if len(letters) <= 200 && textWidth(text, size) <= width {
		return text
	}
	cut := func(n int) string { return string(letters[:n/2]) + "…" + string(letters[len(letters)-(n+1)/2:]) }
	return cut(sort.Search(min(len(letters), 200), func(n int) bool { return textWidth(cut(n+1), size) > width }))
}

// Alignments, as the fraction of the text that lies before its anchor.
const (
	alignLeft   = 0
	alignCentre = 0.5
	alignRight  = 1
)

// write draws text whose digits are centred on the height of the anchor. Upright text reads from the bottom.
func write(c vg.Canvas, text string, size vg.Length, anchor vg.Point, align vg.Length, upright bool) {
	c.Push()
	defer c.Pop()
	c.SetColor(ink)
	if c.Translate(anchor); upright {
		c.Rotate(math.Pi / 2)
	}
	x := -align * textWidth(text, size)
	for _, r := range runs(text, size) {
		x += r.width()
		r.text = strings.TrimLeft(r.text, " ") // SVG drops leading spaces.
		c.FillString(face(r.size), vg.Point{X: x - r.width(), Y: r.rise - 0.35*size}, r.text)
	}
}

// imageCanvas draws a box for a letter that the font lacks, where gonum's would leave no trace.
type imageCanvas struct{ vg.Canvas }

func (c imageCanvas) FillString(f font.Face, at vg.Point, text string) {
	c.Canvas.FillString(f, at, strings.Map(func(r rune) rune {
		if index, _ := f.Face.GlyphIndex(nil, r); index == 0 {
			return '□'
		}
		return r
	}, text))
}

// pdfCanvas makes up for gonum's PDF canvas, which garbles text beyond ASCII and draws images upside down.
type pdfCanvas struct{ vg.Canvas }

func (c pdfCanvas) DrawImage(rect vg.Rectangle, img image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: rect.Min.Y + rect.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(rect, img)
}

// FillString draws the outlines of the letters.
func (c pdfCanvas) FillString(f font.Face, at vg.Point, text string) {
	const em = 2048
	var buffer sfnt.Buffer
	var path vg.Path
	for _, r := range text {
		index, _ := f.Face.GlyphIndex(&buffer, r) // A letter that the font lacks is drawn as a box.
		segments, _ := f.Face.LoadGlyph(&buffer, index, fixed.I(em), nil)
		var pen vg.Point
		for _, s := range segments {
			var p [3]vg.Point
			for i, arg := range s.Args {
				p[i] = at.Add(vg.Point{X: vg.Length(arg.X), Y: -vg.Length(arg.Y)}.Scale(f.Font.Size / (64 * em)))
			}
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(p[0])
				pen = p[0]
			case sfnt.SegmentOpLineTo:
				path.Line(p[0])
				pen = p[0]
			default: // TrueType curves are quadratic, and PDF's cubic.
				path.CubeTo(pen.Add(p[0].Scale(2)).Scale(1.0/3), p[1].Add(p[0].Scale(2)).Scale(1.0/3), p[1])
				pen = p[1]
			}
		}
		at.X += f.Width(string(r))
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}
