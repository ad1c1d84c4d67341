package plots_test

import (
	"github.com/janpfeifer/must"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/plots"
	"github.com/motes/motes/tables"
)

// Outside a notebook, a figure is shown as its description.
func ExampleShow() {
	scans := must.M1(arrowio.ReadSMPS("../notebooks/data/chamber.csv"))
	must.M(plots.Show(
		plots.SizeDistribution(scans).At(0, 3600).Title("First hour"),
		plots.TimeSeries(must.M1(tables.Totals(scans)), "gmd_m"),
	))
	// Output:
	// [Figure: First hour: dN/dlog₁₀Dₚ against Diameter]
	// [Figure: Geometric mean diameter against Time]
}
