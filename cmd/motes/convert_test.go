package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/tables"
)

func TestConvert(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "plain table.csv"), filepath.Join(t.TempDir(), "out.parquet")
	must.M(os.WriteFile(from, []byte("10,1,2\n100,3,4\n"), 0o600))
	told := []string{"--diameter-unit", "nm", "--values", "N cm-3", "--every=1m"}
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{nil, 2, "convert"},
		{[]string{"covert"}, 2, `no command "covert"`},
		{[]string{"help", "convert"}, 0, "-date-order"},
		{[]string{"convert", from}, 2, "Usage"},
		{[]string{"convert", "--date-order=ydm", from, to}, 2, "dmy or mdy"},
		{[]string{"convert", from, to}, 1, "--diameter-unit"},
		{append([]string{"convert", from, from}, told...), 1, "the file being read"},
		{slices.Concat([]string{"convert", from}, told, []string{to, "--scale", "2"}), 0, "2 scans, 4 rows"},
	} {
		var out strings.Builder
		if status := dispatch(t.Context(), c.args, &out, &out); status != c.status || !strings.Contains(out.String(), c.says) {
			t.Errorf("motes %q: status %d, output %q; want %d and %q", c.args, status, out.String(), c.status, c.says)
		}
	}
	scans := must.M1(tables.Select(must.M1(arrowio.Read(to)), "scan", "time", "diameter_m", "number_m3", "dn_dlogdp_m3", "flags"))
	for i, n := range must.M1(tables.Floats(scans, "number_m3")) {
		testkit.Near(t, "number_m3", n, []float64{2e6, 6e6, 4e6, 8e6}[i], 1e-12)
	}
}
