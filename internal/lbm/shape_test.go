package lbm

import (
	"math"
	"testing"

	"github.com/motes/motes/internal/testkit"
	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"
)

// A polygon of many sides must behave as the circle that it approaches.
func TestPolygonApproachesCircle(t *testing.T) {
	circle, polygon := Circle{At: Point{X: 1, Y: -2}, Radius: 3}, make(Polygon, 2000)
	for i := range polygon {
		polygon[i] = r2.Rotate(Point{X: 4, Y: -2}, 2*math.Pi*float64(i)/float64(len(polygon)), circle.At)
	}
	testkit.Within(t, "the distance between the centres", r2.Norm(r2.Sub(polygon.Centre(), circle.At)), 0, 1e-12)
	testkit.Property(t, func(t *rapid.T) {
		draw := func(low, high float64) float64 { return rapid.Float64Range(low, high).Draw(t, "x") }
		at := func(r float64) Point { return r2.Rotate(Point{X: 1 + r, Y: -2}, draw(0, 7), circle.At) }
		out, in := at(draw(3.01, 6)), at(draw(0, 2.9))
		box, link := r2.NewBox(out.X, out.Y, out.X+draw(0.1, 9), out.Y+draw(0.1, 9)), r2.Sub(in, out)
		a, _ := polygon.Nearest(out)
		b, _ := circle.Nearest(out)
		if polygon.Contains(out) || !polygon.Contains(in) || circle.Contains(out) || !circle.Contains(in) {
			t.Fatalf("%v must be outside and %v inside", out, in)
		}
		compare(t, "hit, gap and nearest point", []float64{polygon.Hit(out, link), polygon.Gap(box), a.X / 100, a.Y / 100},
			[]float64{circle.Hit(out, link), max(0, circle.Gap(box)), b.X / 100, b.Y / 100}, 1e-4)
	})
}
