package device

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"math/bits"

	"github.com/motes/motes/internal/cuda"
	compiled "github.com/motes/motes/kernels/cuda"
)

const (
	warp = 32

	// warpItems is the most that a single warp takes. Every warp of a team pays its job's fixed costs.
	warpItems = 192
)

var libraries = []fs.FS{compiled.PTX}

// Register adds a source of ptx/package_Function.ptx files. Call it from an init function.
func Register(library fs.FS) { libraries = append(libraries, library) }

// kernel is loaded PTX.
type kernel struct {
	compiled.Traits
	name             string
	module, function cuda.Handle
	resident         []int // Blocks that the card holds at once, by warps in a block.
}

func (g *gpu) loaded(address uintptr) *kernel {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.kernels[address]
}

// kernel returns the kernel of a request, which the driver compiles on first use.
func (g *gpu) kernel(r request) (*kernel, error) {
	if k := cmp.Or(r.build.kernel, g.loaded(r.address)); k != nil {
		return k, nil
	}
	g.loading.Lock()
	defer g.loading.Unlock()
	if k := g.loaded(r.address); k != nil {
		return k, nil
	}
	k := &kernel{name: r.entry()}
	var ptx []byte
	for i := 0; i < len(libraries) && ptx == nil; i++ {
		ptx, _ = fs.ReadFile(libraries[i], "ptx/"+k.name+".ptx")
	}
	var err error
	if k.Traits, err = compiled.ReadTraits(ptx); err != nil {
		return nil, fmt.Errorf("%s has no GPU code; mark it //motes:kernel and run go generate ./kernels/cuda", r.kernelName())
	}
	if err := g.acquire(func() error { return g.load(k, ptx) }); err != nil {
		return nil, fmt.Errorf("loading %s: %w", k.name, err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.kernels[r.address] = k
	return k, nil
}

func (g *gpu) load(k *kernel, ptx []byte) (err error) {
	if k.module, err = g.driver.LoadModule(ptx); err != nil {
		return err
	}
	k.function, err = g.driver.Function(k.module, k.name)
	k.resident = make([]int, 1+divideUp(k.Threads, warp))
	for warps := 1; warps < len(k.resident) && err == nil; warps++ {
		var blocks int
		blocks, err = g.driver.Occupancy(k.function, warps*warp, k.sharedBytes(warps*warp))
		k.resident[warps] = max(1, blocks*g.Multiprocessors)
	}
	if err != nil {
		_ = g.driver.UnloadModule(k.module) // The first failure is the one to report.
	}
	return err
}

// tile returns the keys that a block sorts in shared memory: a power of two, and 32 KB at most.
func (k *kernel) tile(threads int) int {
	if !k.Sorts {
		return 0
	}
	return min(4096, 8<<bits.Len(uint(threads)))
}

// sharedBytes is the size of sharedWords in team.cuh.
func (k *kernel) sharedBytes(threads int) int {
	switch {
	case !k.Barriers:
		return 0
	case k.Teams() > 1:
		return k.Teams() * k.CommonBytes
	}
	return 8*(8*warp+k.tile(threads)) + k.CommonBytes
}

// plan is the shape of a launch: seats teams, each of blocks blocks of threads threads.
type plan struct {
	*kernel
	threads, blocks, seats int
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// plan shapes a launch. Only its seats depend on the number of jobs.
func (g *gpu) plan(r request) (plan, error) {
	k, err := g.kernel(r)
	if err != nil {
		return plan{}, err
	}
	if r.jobs > math.MaxInt32 {
		return plan{}, fmt.Errorf("launch of %s with %d jobs; at most %d fit", k.name, r.jobs, math.MaxInt32)
	}
	p := plan{kernel: k, threads: r.threads, seats: r.jobs}
	switch {
	case k.Teams() > 1:
		if p.threads, p.blocks = k.Threads, 1; k.Seats {
			p.seats = min(r.jobs, k.resident[1]*k.Teams())
		}
		return p, nil
	case p.threads > 0:
	case k.Barriers && r.items <= warpItems:
		p.threads = warp
	default:
		p.threads = divideUp(r.items, k.Per)
	}
	p.threads = min(max(divideUp(p.threads, warp), 1)*warp, k.Threads)
	p.blocks = min(max(divideUp(r.items, p.threads*k.Per), 1), math.MaxInt32/p.threads)
	resident := k.resident[p.threads/warp]
	switch {
	case !k.Barriers:
	case p.blocks > 8:
		// A barrier between blocks costs more, so each gets twice the items. Teams then grow to leave no room idle.
		teams := max(1, resident/(p.blocks/2))
		p.blocks, p.seats = resident/teams, min(r.jobs, teams)
	case k.Seats:
		p.blocks, p.seats = 1, min(r.jobs, resident)
	default:
		p.blocks = 1
	}
	return p, nil
}
