package lbm

import (
	"cmp"
	"slices"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/lattice"
)

// tileShape returns the steps in a pass and the size of a tile, for windows of that many
// rows on a GPU that runs that many at once. Spare places go to more steps, then to lower tiles.
func tileShape(nx, ny, rows, places int32) (steps, w, h int32) {
	for _, steps = range []int32{6, 4} {
		w, h = lattice.WindowWidth-2*steps, rows-2*steps
		if across := (nx + w - 1) / w; across*((ny+h-1)/h) <= places {
			up := places / across
			return steps, w, max((ny+up-1)/up, 8)
		}
	}
	return steps, w, h
}

// tiles plans the tile kernel. Each tile has its own copy of the links in its window.
func (e *engine[S, T]) tiles(l *level[S, T]) pass {
	const width = lattice.WindowWidth
	steps, w, h := tileShape(l.NX, l.NY, lattice.WindowRows[S](), 2*int32(e.Queue.Device().Multiprocessors()))
	linksOf := map[int32][]*link{}
	for i := range l.links {
		if k := &l.links[i]; !k.seam {
			linksOf[l.address(k.x, k.y)] = append(linksOf[l.address(k.x, k.y)], k)
		}
	}
	type tile struct {
		rect
		lattice.Boundaries
	}
	var all []tile
	for i, j := range cells(rect{W: (l.NX + w - 1) / w, H: (l.NY + h - 1) / h}) {
		t := tile{rect: overlap(l.whole(), rect{X: i * w, Y: j * h, W: w, H: h})}
		for x, y := range cells(grown(t.rect, steps-1)) {
			if _, _, ok := l.Image(x, y); !ok {
				continue
			}
			for _, link := range linksOf[l.address(x, y)] {
				k, cell := *link, (y-t.Y+steps)*width+x-t.X+steps
				if !holds(t.rect, x, y) {
					k.Term = -1
				}
				k.addressed(&t.Boundaries, cell, cell+k.dy*width+k.dx, width)
			}
		}
		// Links of a kind go together, so that a warp's threads do alike.
		slices.SortFunc(t.Copies, func(j, k lattice.Copy) int { return int(j.ToQ) - int(k.ToQ) })
		slices.SortFunc(t.Links, func(j, k lattice.Link) int { return 9*(int(j.Rule)-int(k.Rule)) + int(j.Q) - int(k.Q) })
		all = append(all, t)
	}

	// The slowest tiles go first, and so to different multiprocessors.
	slices.SortFunc(all, func(s, t tile) int { return cmp.Or(len(t.Links)-len(s.Links), len(t.Copies)-len(s.Copies)) })
	var b lattice.Boundaries
	var tiles []rect
	firstCopy, firstLink := []int32{0}, []int32{0}
	for _, t := range all {
		tiles, b.Copies, b.Links = append(tiles, t.rect), append(b.Copies, t.Copies...), append(b.Links, t.Links...)
		firstCopy, firstLink = append(firstCopy, int32(len(b.Copies))), append(firstLink, int32(len(b.Links)))
	}
	a := l.args
	a.Boundaries.Copies, a.Boundaries.Links = device.Put(e, b.Copies), device.Put(e, b.Links)
	a.Rects, a.FirstCopy, a.FirstLink, a.Fine, a.Steps = device.Put(e, tiles), device.Put(e, firstCopy), device.Put(e, firstLink), lattice.Window[S, T](), steps
	return func(done, left int) int {
		if left < int(steps) {
			return 0
		}
		a.Grid, a.Step = l.args.Grid, int32(done)
		a.Grid.Next = l.view(1-l.buffer, false)
		kernel := e.kernels.TileAny
		if a.Grid.Rates.Plain() {
			kernel = e.kernels.Tile
		}
		e.launch(kernel, &a, len(tiles), lattice.TileThreads, len(l.Kinds))
		l.moveTo(1-l.buffer, false)
		return int(steps)
	}
}
