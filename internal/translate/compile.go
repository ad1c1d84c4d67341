package translate

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"

	"github.com/motes/motes/internal/nvrtc"
)

// noise matches what NVRTC writes that does not follow from the source: unused constants of its own,
// and comments that number each call among all that the thread has ever compiled.
var noise = regexp.MustCompile(`(?m)^\.global .*_INTERNAL_\w*2nv6target.*\n| // callseq .*`)

// Options returns the compiler's, apart from the architecture.
func (k *Kernel) Options() []string {
	return []string{"-std=c++20", "-default-device", "-w", fmt.Sprint("-fmad=", k.Fuse)}
}

// digest identifies all that goes into the PTX, the compiler aside.
func (k *Kernel) digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %v", k.Source, k.Headers, slices.Insert(k.Options(), 0, "-arch=compute_70"), k.Traits)))
}

// Compile returns the kernel's PTX, stamped with its traits.
func (k *Kernel) Compile(compiler *nvrtc.Compiler) ([]byte, error) {
	ptx, err := compiler.Compile(k.Name+".cu", k.Source, k.Headers, append(k.Options(), "-arch="+compiler.Architecture))
	if err != nil {
		return nil, err
	}
	return k.Stamp(noise.ReplaceAll(ptx, nil)), nil
}
