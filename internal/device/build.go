package device

import (
	"fmt"
	"reflect"
	"slices"

	compiled "github.com/motes/motes/kernels/cuda"
)

// Build is a version of a kernel that was compiled at run time. It lasts as long as its device.
type Build struct{ kernel *kernel }

// Load readies stamped PTX to stand in for a kernel's own on a GPU. Loading the same code again costs nothing.
func (d *Device) Load(function any, ptx []byte) (Build, error) {
	traits, err := compiled.ReadTraits(ptx)
	if err != nil {
		return Build{}, err
	}
	g, k := d.gpu, &kernel{Traits: traits, name: request{address: reflect.ValueOf(function).Pointer()}.entry()}
	g.building.RLock()
	defer g.building.RUnlock()
	g.mu.RLock()
	builds := g.builds
	g.mu.RUnlock()
	if i := slices.IndexFunc(builds, func(old *kernel) bool { return old.Traits == traits }); i >= 0 {
		return Build{builds[i]}, nil
	}
	if g.closed {
		return Build{}, d.errClosed()
	}
	if err := g.acquire(func() error { return g.load(k, ptx) }); err != nil {
		return Build{}, fmt.Errorf("loading %s: %w", k.name, err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.builds = append(g.builds, k)
	return Build{k}, nil
}

// Use makes [Launch] and [Seats] take a build in place of their kernel's own code, until it is given the zero Build.
func (q *Queue) Use(b Build) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.build = b
}
