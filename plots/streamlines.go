package plots

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A tracer follows a velocity field across a panel. Lines stop where they come near another.
type tracer struct {
	ux, uy grid
	size   vg.Point
	owner  map[[2]int]visit
}

// A visit is the line that first entered a square of the panel, and at which of its steps.
type visit struct{ line, step int }

const (
	traceStep vg.Length = 0.8
	nearness  vg.Length = 3.5 // The side of a square that holds one line.
)

func (r *raster) drawStreamlines(c *draw.Canvas, l *layout, shade color.NRGBA) {
	count := func(a *axis) int { return int(min(max(math.Round((a.hi-a.lo)/r.finest), 2), 1024)) }
	x, y := &l.x.axis, &l.y.axis
	t := tracer{r.ux.resample(x, y, count(x), count(y)), r.uy.resample(x, y, count(x), count(y)), c.Size(), map[[2]int]visit{}}
	for k, line := range t.lines() {
		middle := len(line) * (3 + 3*k%5) / 10 // Staggered, so that the arrows do not form a row.
		for i := range line {
			line[i] = line[i].Add(c.Min)
		}
		along := line[middle+1].Sub(line[middle]).Scale(2.2 / traceStep)
		across, at := vg.Point{X: -along.Y, Y: along.X}.Scale(0.7), line[middle]
		c.FillPolygon(shade, c.ClipPolygonXY([]vg.Point{at.Add(along), at.Sub(along).Add(across), at.Sub(along).Sub(across)}))
		var sparse []vg.Point
		for i := 0; i < len(line)+1; i += 2 {
			sparse = append(sparse, line[min(i, len(line)-1)])
		}
		c.StrokeLines(draw.LineStyle{Color: shade, Width: 0.55}, sparse)
	}
}

func square(p vg.Point) [2]int { return [2]int{int(p.X / nearness), int(p.Y / nearness)} }

// lines starts a line wherever there is room, from the middle outwards.
func (t *tracer) lines() (lines [][]vg.Point) {
	var seeds []vg.Point
	for x := nearness / 2; x < t.size.X; x += nearness {
		for y := nearness / 2; y < t.size.Y; y += nearness {
			seeds = append(seeds, vg.Point{X: x, Y: y})
		}
	}
	slices.SortStableFunc(seeds, func(a, b vg.Point) int {
		a, b = a.Sub(t.size.Scale(0.5)), b.Sub(t.size.Scale(0.5))
		return int(a.Dot(a) - b.Dot(b))
	})
	for id, seed := range seeds {
		if t.crowded(seed) {
			continue
		}
		line := t.follow(seed, id, -1)
		slices.Reverse(line)
		if line = append(line, t.follow(seed, id, 1)[1:]...); len(line) > 20 {
			lines = append(lines, line)
			continue
		}
		for _, p := range line {
			if t.owner[square(p)].line == id {
				delete(t.owner, square(p))
			}
		}
	}
	return lines
}

func (t *tracer) crowded(p vg.Point) bool {
	s := square(p)
	for k := range 25 {
		if _, taken := t.owner[[2]int{s[0] + k%5 - 2, s[1] + k/5 - 2}]; taken {
			return true
		}
	}
	return false
}

// follow traces downstream or upstream by the midpoint rule, until it meets a wall, an edge, another line or itself.
func (t *tracer) follow(p vg.Point, id, sign int) []vg.Point {
	line, h := []vg.Point{p}, traceStep*vg.Length(sign)
	for step := sign; len(line) < 5000; step += sign {
		first, ok := t.direction(p)
		if !ok {
			break
		}
		second, ok := t.direction(p.Add(first.Scale(h / 2)))
		if p = p.Add(second.Scale(h)); !ok || first.Dot(second) < 0 || p.X < 0 || p.Y < 0 || p.X > t.size.X || p.Y > t.size.Y {
			break
		}
		if v, taken := t.owner[square(p)]; !taken {
			t.owner[square(p)] = visit{id, step}
		} else if v.line != id || max(step-v.step, v.step-step) > 12 {
			break
		}
		line = append(line, p)
	}
	return line
}

func (t *tracer) direction(p vg.Point) (vg.Point, bool) {
	x, y := float64(p.X/t.size.X), float64(p.Y/t.size.Y)
	u, v := t.ux.interpolate(x, y), t.uy.interpolate(x, y)
	speed := math.Hypot(u, v)
	return vg.Point{X: vg.Length(u / speed), Y: vg.Length(v / speed)}, speed > 0 && finite(speed)
}

// interpolate is bilinear, at fractions of the grid's width and height.
func (g *grid) interpolate(x, y float64) float64 {
	locate := func(fraction float64, n int) (int, float64) {
		at := min(max(fraction*float64(n)-0.5, 0), float64(n-1))
		i := min(int(at), n-2)
		return i, at - float64(i)
	}
	i, a := locate(x, g.nx)
	j, b := locate(y, g.ny)
	v := g.values[j*g.nx+i:]
	return (1-b)*((1-a)*v[0]+a*v[1]) + b*((1-a)*v[g.nx]+a*v[g.nx+1])
}
