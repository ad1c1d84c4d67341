package ensemble

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/handle"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

// Several batches share a GPU, so that it is busy while the host builds one and reads another.
const (
	gpuWorkers = 4
	gpuSlots   = 1 << 22 // in a batch: enough to fill the card
	cpuSlots   = 1 << 18 // few enough to stay in the cache
)

// crew is the goroutines that run some shards. Each takes the next batch of members when it is free.
type crew struct {
	*plan
	members  int // in its shards
	keep     func(int, tables.Table) error
	finished chan struct{}
	err      error // once finished

	mu      sync.Mutex
	waiting []span                       // each within a shard
	parts   map[int]map[int]arrow.Record // by shard, then first member
	ready   map[int]int                  // members, by shard
	done    float64                      // members, and parts of them
}

func startCrew(ctx context.Context, p *plan, shards []int, devices []*toolkit.Device, keep func(int, tables.Table) error) *crew {
	c := &crew{plan: p, keep: keep, finished: make(chan struct{}), parts: map[int]map[int]arrow.Record{}, ready: map[int]int{}}
	for _, shard := range shards {
		c.waiting = append(c.waiting, p.span(shard))
		c.members += p.span(shard).len()
	}
	ctx, cancel := context.WithCancel(ctx)
	var all sync.WaitGroup
	var fail sync.Once
	for _, d := range devices {
		workers, batch := c.share(d, len(devices))
		for range workers {
			all.Go(func() {
				if err := c.work(ctx, d, batch); err != nil {
					fail.Do(func() { c.err = err })
					cancel()
				}
			})
		}
	}
	go func() {
		all.Wait()
		cancel()
		close(c.finished)
	}()
	return c
}

// share returns how many batches run at once on one of n devices, and the most members in each.
func (c *crew) share(d *toolkit.Device, n int) (workers, batch int) {
	if c.Flow != nil {
		return 1, 1
	}
	dev, _ := (*handle.Device)(d).Unwrap()
	workers, slots := 1, cpuSlots
	if dev.IsGPU() {
		workers, slots = gpuWorkers, gpuSlots
	}
	each := c.Start.slots() * c.Start.boxes()
	batch = min(slots/each, (c.members+n-1)/n)
	// A guess that leaves room for scratch. If it is wrong, work halves the batch.
	free, _ := dev.Memory()
	if fits := int(free) / (each * 8 * 4 * (4 + len(c.Start.Species))); free > 0 {
		workers = max(1, min(workers, fits))
		batch = min(batch, fits/workers)
	}
	if c.alone {
		batch = 1
	}
	return workers, max(1, batch)
}

func (c *crew) work(ctx context.Context, d *toolkit.Device, batch int) error {
	for members := c.take(batch); members.len() > 0; members = c.take(batch) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		reached := 0.0
		report := func(done float64) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.done, reached = c.done+(done-reached)*float64(members.len()), done
		}
		t, err := c.run(ctx, d, members, report)
		if errors.Is(err, toolkit.ErrOutOfMemory) && members.len() > 1 {
			report(0)
			c.putBack(members)
			batch = members.len() / 2
			continue
		}
		if err == nil {
			err = c.deliver(members, t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// take returns up to n waiting members that can share a simulation.
func (c *crew) take(n int) span {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.waiting) == 0 {
		return span{}
	}
	rest := &c.waiting[0]
	taken := span{rest.from, rest.from + 1}
	for taken.to < rest.to && taken.len() < n && !c.differ(taken.from, taken.to, inSimulation) {
		taken.to++
	}
	if rest.from = taken.to; rest.len() == 0 {
		c.waiting = c.waiting[1:]
	}
	return taken
}

func (c *crew) putBack(members span) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.waiting = slices.Insert(c.waiting, 0, members)
}

// deliver holds a batch's rows until their shard is whole.
func (c *crew) deliver(members span, t arrow.Record) error {
	shard := members.from / c.shard
	c.mu.Lock()
	if c.parts[shard] == nil {
		c.parts[shard] = map[int]arrow.Record{}
	}
	parts := c.parts[shard]
	parts[members.from] = t
	c.ready[shard] += members.len()
	whole := c.ready[shard] == c.span(shard).len()
	if whole {
		delete(c.parts, shard)
	}
	c.mu.Unlock()
	if !whole {
		return nil
	}
	var ordered []arrow.Record
	for _, first := range slices.Sorted(maps.Keys(parts)) {
		ordered = append(ordered, parts[first])
	}
	t, err := stack(ordered)
	if err != nil {
		return err
	}
	return c.keep(shard, t)
}

func (c *crew) progress() float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.done
}
