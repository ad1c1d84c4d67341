package flow

import (
	"encoding/binary"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/motes/motes/internal/atomicfile"
	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/internal/table"
)

// WriteVTK writes the fluid cells of all levels to one .vtu file for ParaView, with
// the columns of [Checkpoint.Fields], velocity as a vector, and the time.
func (s *Checkpoint) WriteVTK(path string) error {
	if filepath.Ext(path) != ".vtu" {
		return fmt.Errorf("flow: %q does not end in .vtu, by which ParaView knows the format", path)
	}
	var points []float64
	var corners, ends []int64
	for _, l := range s.mesh.Levels {
		first, across := int64(len(points)/3), int64(l.NX+1)
		for i := range across * int64(l.NY+1) {
			points = append(points, (l.Origin.X+float64(i%across)*l.Size)*s.dx, (l.Origin.Y+float64(i/across)*l.Size)*s.dx, 0)
		}
		for cell, kind := range l.Kinds {
			if low := first + int64(cell+cell/int(l.NX)); kind == lbm.Fluid {
				corners = append(corners, low, low+1, low+across+1, low+across)
				ends = append(ends, int64(len(corners)))
			}
		}
	}

	var head strings.Builder
	var blocks []any
	offset := 0
	add := func(name, kind string, components, tuples int, values any) {
		fmt.Fprintf(&head, `<DataArray Name="%s" type="%s" NumberOfComponents="%d" NumberOfTuples="%d" format="appended" offset="%d"/>`+"\n",
			name, kind, components, tuples, offset)
		blocks, offset = append(blocks, uint64(binary.Size(values)), values), offset+8+binary.Size(values)
	}
	const quad = 9 // VTK's number for that kind of cell.
	n := len(ends)
	head.WriteString(`<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">` + "\n<UnstructuredGrid>\n<FieldData>\n")
	add("TimeValue", "Float64", 1, 1, float64(s.step)*s.dt)
	fmt.Fprintf(&head, "</FieldData>\n<Piece NumberOfPoints=\"%d\" NumberOfCells=\"%d\">\n<Points>\n", len(points)/3, n)
	add("points", "Float64", 3, len(points)/3, points)
	head.WriteString("</Points>\n<Cells>\n")
	add("connectivity", "Int64", 1, 4*n, corners)
	add("offsets", "Int64", 1, n, ends)
	add("types", "UInt8", 1, n, slices.Repeat([]uint8{quad}, n))
	head.WriteString("</Cells>\n<CellData>\n")

	fields := s.Fields()
	fluid, velocity := fields.Column(int(fields.NumCols())-1), make([]float64, 3*n)
	for _, c := range table.Columns(fields)[3:] { // After x, y and dx.
		all, _ := table.Floats(fields, c.Field.Name)
		values := make([]float64, 0, n)
		for i, x := range all {
			if fluid.IsValid(i) {
				values = append(values, x)
			}
		}
		axis := slices.Index([]string{"ux", "uy"}, c.Field.Name[:2])
		if axis < 0 {
			add(c.Field.Name, "Float64", 1, n, values)
			continue
		}
		for i, x := range values {
			velocity[3*i+axis] = x
		}
		if axis == 1 {
			add("velocity"+c.Field.Name[2:], "Float64", 3, n, velocity)
		}
	}
	head.WriteString("</CellData>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_")
	return atomicfile.Write(path, func(w io.Writer) error {
		for _, block := range slices.Concat([]any{[]byte(head.String())}, blocks, []any{[]byte("\n</AppendedData>\n</VTKFile>\n")}) {
			if err := binary.Write(w, binary.LittleEndian, block); err != nil {
				return err
			}
		}
		return nil
	})
}
