package lattice

import (
	"unsafe"

	"github.com/motes/motes/kernels/team"
)

// WindowWidth is the cells in a row of a tile's window.
const WindowWidth = 32

// WindowRows returns the rows of a window that fits in a block's 48 KB, beside what a team needs.
func WindowRows[S Stored]() int32 {
	var s S
	return 40 * 4 / max(int32(unsafe.Sizeof(s)), 4)
}

// onChip returns a window that the team has to itself. On a CPU the team must have one member.
//
//motes:primitive
func onChip[S Stored]() []S { return make([]S, 9*(WindowWidth*WindowRows[S]()+2)) }

// windowView returns the view of a window of n elements, which is a constant on a GPU.
func windowView(n int, odd bool) View {
	var v View
	for q := range v {
		v[q] = q*(n/9) + 1
	}
	if odd {
		return InPlace(&v, WindowWidth)
	}
	return v
}

// Window returns what the tile kernel needs in Args.Fine: its window's views, for links to look up.
func Window[S Stored, T Real]() Grid[S, T] {
	n := len(onChip[S]())
	return Grid[S, T]{Now: windowView(n, false), Next: windowView(n, true)}
}

// TileThreads is the size of the tile kernel's block.
const TileThreads = 320

// tile takes an even number of steps, boundaries and all, on a small grid. It copies the
// job's rectangle and Steps cells round it into a window of on-chip memory, whose good
// part shrinks by a cell a step. Unless general, it is for a [Rates.Plain] collision.
func tile[S Stored, T Real](t *team.Team, a *Args[S, T], general bool) {
	g, b, job := &a.Grid, &a.Boundaries, t.Job()
	r := a.Rects[job]
	w := window[S, T]{
		cells: onChip[S](), rows: r.H + 2*a.Steps, column: Frame + r.X - a.Steps, general: general,
		links: b.Links[a.FirstLink[job]:a.FirstLink[job+1]], copies: b.Copies[a.FirstCopy[job]:a.FirstCopy[job+1]],
	}
	even, odd := windowView(len(w.cells), false), windowView(len(w.cells), true)
	for i := range t.Each(int((w.rows+3)/4) * WindowWidth) { // Four rows at a time, to wait for memory only once.
		x, y := int32(i)&(WindowWidth-1), int32(i)/WindowWidth*4
		var cell [4]int32
		var kept [9][4]S
		column, row := Modulo(r.X-a.Steps+x, g.NX), Modulo(r.Y-a.Steps+y, g.NY)
		for k := range 4 {
			cell[k] = row*g.Pitch + column
			if row++; row == g.NY {
				row = 0
			}
		}
		for q := range 9 {
			plane := g.Data[g.Now[q]:]
			kept[q] = [4]S{plane[cell[0]], plane[cell[1]], plane[cell[2]], plane[cell[3]]}
		}
		for q := range 9 {
			for k := range int32(4) {
				w.cells[even[q]+int((y+k)*WindowWidth+x)] = kept[q][k]
			}
		}
	}
	for step := int32(0); step < a.Steps; step += 2 {
		w.step(t, a, &a.Fine.Now, &even, &odd, step)
		w.step(t, a, &a.Fine.Next, &odd, &even, step+1)
	}
	t.Barrier()
	for i := range t.Each(int(r.H) * WindowWidth) {
		if x, y := int32(i)&(WindowWidth-1), int32(i)/WindowWidth; x < r.W {
			from, to := int((a.Steps+y)*WindowWidth+a.Steps+x), (r.Y+y)*g.Pitch+r.X+x
			for q := range 9 {
				g.Data[g.Next[q]:][to] = w.cells[even[q]+from]
			}
		}
	}
}

type window[S Stored, T Real] struct {
	cells   []S
	rows    int32
	column  int32 // Of its left edge, in Grid.Shear.
	links   []Link
	copies  []Copy
	general bool
}

// step takes one step. Table is the same view as now, in memory that links can index.
func (w *window[S, T]) step(t *team.Team, a *Args[S, T], table, now, next *View, step int32) {
	r := &a.Grid.Rates
	if n := len(w.links) + len(w.copies); n > 0 {
		t.Barrier()
		for i := range t.Each(n) {
			if i < len(w.links) {
				reflect(w.cells, table, r, &a.Boundaries, &w.links[i], a.Step+step)
			} else {
				transfer(w.cells, table, &w.copies[i-len(w.links)])
			}
		}
	}
	t.Barrier()
	from := Arrivals(now, WindowWidth)
	for i := range t.Each(int(w.rows-2*step-2) * WindowWidth) {
		cell := (step+1)*WindowWidth + int32(i)
		f := gather[S, T](w.cells, &from, cell)
		Collide(&f, r, a.Grid.Shear[w.column+cell&(WindowWidth-1)], w.general, w.general && r.Forced(), w.general && r.Eddy())
		scatter(w.cells, next, cell, &f)
	}
}
