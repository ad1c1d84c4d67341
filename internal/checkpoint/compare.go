package checkpoint

import (
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
)

// Compare sets two summaries, each with the columns item and value, side by side: item, this,
// other, same. Its last row says whether the states that they describe are identical.
func Compare(this, other arrow.Record, identical bool) arrow.Record {
	type row struct {
		Item  string `json:"item"`
		This  string `json:"this"`
		Other string `json:"other"`
		Same  bool   `json:"same"`
	}
	var rows []row
	for i := range int(this.NumRows()) {
		rows = append(rows, row{Item: this.Column(0).ValueStr(i), This: this.Column(1).ValueStr(i)})
	}
	for i := range int(other.NumRows()) {
		item, value := other.Column(0).ValueStr(i), other.Column(1).ValueStr(i)
		if k := slices.IndexFunc(rows, func(r row) bool { return r.Item == item }); k >= 0 {
			rows[k].Other, rows[k].Same = value, rows[k].This == value
		} else {
			rows = append(rows, row{Item: item, Other: value})
		}
	}
	return table.FromRows(append(rows, row{Item: "every bit of the state", Same: identical}))
}
