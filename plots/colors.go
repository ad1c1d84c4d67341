package plots

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
)

func rgb(hex ...uint32) []color.NRGBA {
	colors := make([]color.NRGBA, len(hex))
	for i, h := range hex {
		colors[i] = color.NRGBA{uint8(h >> 16), uint8(h >> 8), uint8(h), 255}
	}
	return colors
}

var (
	ink, neutral, gridInk, blank = rgb(0x1a1a1a)[0], rgb(0x555555)[0], rgb(0xe8e8e8)[0], rgb(0xc8c8c8)[0]
	paper                        = rgb(0xffffff)[0]

	// categories are Okabe and Ito's colours, with Paul Tol's wine for their pale yellow.
	categories = rgb(0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x882255)
	// sequential is viridis, by van der Walt and Smith.
	sequential = ramp(rgb(0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725))
	// diverging is Cynthia Brewer's RdBu, reversed.
	diverging = ramp(rgb(0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b))
)

// A ramp runs evenly through its colours.
type ramp []color.NRGBA

// at returns one of 129 colours, few enough to survive in a GIF. Fractions beyond 0 and 1 take the ends.
func (r ramp) at(fraction float64) color.NRGBA {
	level := 0
	if fraction > 0 {
		level = int(min(fraction, 1)*128 + 0.5)
	}
	i := min(level/16, len(r)-2)
	mix := func(a, b uint8) uint8 { return uint8((int(a)*(16*(i+1)-level) + int(b)*(level-16*i)) / 16) }
	return color.NRGBA{mix(r[i].R, r[i+1].R), mix(r[i].G, r[i+1].G), mix(r[i].B, r[i+1].B), 255}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// paletted draws the chart in 256 colours: those of its colour bar, then the commonest that differ visibly.
func (c *chart) paletted(dpi int) *image.Paletted {
	img := c.image(dpi)
	at := func(i int) uint32 {
		return uint32(img.Pix[4*i])<<16 | uint32(img.Pix[4*i+1])<<8 | uint32(img.Pix[4*i+2])
	}
	pixels := len(img.Pix) / 4
	// eachRun visits the runs of equal pixels.
	eachRun := func(visit func(hex uint32, from, to int)) {
		for from, to := 0, 1; from < pixels; to++ {
			if to == pixels || at(to) != at(from) {
				visit(at(from), from, to)
				from = to
			}
		}
	}
	counts := map[uint32]int{}
	eachRun(func(hex uint32, from, to int) { counts[hex] += to - from })
	common := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var palette color.Palette
	for level := 0; c.bar != nil && level <= 128; level++ {
		palette = append(palette, c.bar.colors.at(float64(level)/128))
	}
	taken := map[uint32]bool{}
	for _, hex := range common {
		// Rare colours, from smoothed edges, share an entry with their like.
		if like := hex & 0xf0f0f0; len(palette) < 256 && (counts[hex] > pixels/3000 || !taken[like]) && !slices.Contains(palette, color.Color(rgb(hex)[0])) {
			palette, taken[like] = append(palette, rgb(hex)[0]), true
		}
	}
	out, index := image.NewPaletted(img.Rect, palette), map[uint32]uint8{}
	for _, hex := range common {
		index[hex] = uint8(palette.Index(rgb(hex)[0]))
	}
	eachRun(func(hex uint32, from, to int) {
		for i, k := from, index[hex]; i < to; i++ {
			out.Pix[i] = k
		}
	})
	return out
}
