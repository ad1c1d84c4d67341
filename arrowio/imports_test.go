package arrowio

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/janpfeifer/must"
)

// Every cell is linked afresh, so a heavy import costs its users time on each run.
func TestCellsLinkLittle(t *testing.T) {
	for folder, heavy := range map[string][]string{
		".":         {"grpc", "arrow/compute", "gonum"},
		"../plots":  {"parquet", "arrow/compute", "liberationserif"},
		"../tables": {"parquet", "arrow/compute", "gonum"},
	} {
		imports := string(must.M1(exec.CommandContext(t.Context(), "go", "list", "-deps", folder).Output()))
		for _, name := range heavy {
			if strings.Contains(imports, name) {
				t.Errorf("%s imports %s", folder, name)
			}
		}
	}
}
