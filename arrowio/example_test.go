package arrowio_test

import (
	"fmt"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/tables"
)

func ExampleReadSMPS() {
	scans := must.M1(arrowio.ReadSMPS("../notebooks/data/chamber.csv", arrowio.Scale(2), arrowio.Between("1h", "")))
	totals := must.M1(tables.Totals(scans))
	fmt.Printf("%d scans, the first with %.4g particles per m³\n", totals.NumRows(), must.M1(tables.Floats(totals, "number_m3"))[0])
	// Output: 11 scans, the first with 1.34e+10 particles per m³
}
