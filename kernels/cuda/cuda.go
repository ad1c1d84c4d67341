// Package cuda holds the GPU's version of the kernels: CUDA C++ translated from Go
// (in cu), the PTX compiled from that (in ptx), and the two hand-written headers.
package cuda

//go:generate go run ../../internal/cmd/gencuda

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
)

// PTX holds ptx/package_Function.ptx for every kernel.
//
//go:embed ptx
var PTX embed.FS

var (
	//go:embed go.cuh
	goHeader string
	//go:embed team.cuh
	teamHeader string
)

// Headers returns the headers that every kernel includes, by name.
func Headers() map[string]string {
	return map[string]string{"go.cuh": goHeader, "team.cuh": teamHeader}
}

// MaxArgBytes is the largest size of a kernel's arguments: CUDA's 4 KB, less the launch's own.
const MaxArgBytes = 4064

// Traits are what a launch needs to know of a kernel. They are the first line of its PTX.
type Traits struct {
	Threads     int    // The most that a team has in a block.
	Per         int    // Items that a thread should get.
	ArgBytes    int    // Size of the arguments.
	CommonBytes int    // Size of its team.Common value.
	Barriers    bool   // Members wait for each other.
	Seats       bool   // It calls Seat.
	Sorts       bool   // It calls Sort.
	Fuse        bool   // The compiler may fuse a product with a sum.
	Digest      string // Of the source, headers and compiler options.
}

// Narrow is the threads of a team that shares its warp with others.
const Narrow = 8

// Teams returns how many teams share a block.
func (t Traits) Teams() int {
	if t.Threads == Narrow {
		return 32 / Narrow
	}
	return 1
}

// Stamp puts the traits in front of compiled PTX.
func (t Traits) Stamp(ptx []byte) []byte {
	line, _ := json.Marshal(t) // Plain fields cannot fail.
	return fmt.Appendf(nil, "// %s\n%s", line, ptx)
}

// ReadTraits returns the traits of stamped PTX.
func ReadTraits(ptx []byte) (t Traits, err error) {
	line, _, _ := bytes.Cut(bytes.TrimPrefix(ptx, []byte("// ")), []byte("\n"))
	err = json.Unmarshal(line, &t)
	return t, err
}

const sourceMark = "\n// CUDA source: "

// AttachSource appends to PTX, as a comment, the CUDA C++ that it was compiled from.
func AttachSource(ptx []byte, source string) []byte {
	return fmt.Appendf(ptx, "%s%+q\n", sourceMark, source)
}

// AttachedSource returns what [AttachSource] appended, or "".
func AttachedSource(ptx []byte) (source string) {
	_, rest, _ := bytes.Cut(ptx, []byte(sourceMark))
	_, _ = fmt.Sscanf(string(rest), "%q", &source) // It stays empty if there is none.
	return source
}
