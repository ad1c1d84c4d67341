package lifecycle

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/motes/motes/internal/display"
)

// reading is a card's state at one moment. What the card does not report is zero, or -1 for busy.
type reading struct {
	used, total uint64 // bytes
	busy        int    // percent
	energy      uint64 // mJ since the driver was loaded
	at          time.Time
}

// meter reads a card in the background, so that a slow driver never holds up a run.
// A nil meter reads nothing.
type meter struct {
	seen atomic.Pointer[[2]reading] // the first and the latest
	stop chan struct{}
}

// startMeter begins to read the device, if its name begins "cuda:N".
func startMeter(device string) *meter {
	var ordinal int32
	if _, err := fmt.Sscanf(device, "cuda:%d", &ordinal); err != nil {
		return nil
	}
	m := &meter{stop: make(chan struct{})}
	go func() {
		if read := openCard(ordinal); read != nil {
			m.watch(read)
		}
	}()
	return m
}

func (m *meter) watch(read func() reading) {
	tick := time.NewTicker(redrawTime)
	defer tick.Stop()
	first := read()
	for now := first; ; now = read() {
		m.seen.Store(&[2]reading{first, now})
		select {
		case <-m.stop:
			return
		case <-tick.C:
		}
	}
}

// describe returns the latest reading, to follow the device's name. Readings span a little less than
// the run, so its energy is the whole card's mean power between them times the seconds elapsed.
func (m *meter) describe(elapsed float64) string {
	if m == nil || m.seen.Load() == nil {
		return ""
	}
	seen := m.seen.Load()
	first, r := seen[0], seen[1]
	var facts []string
	if r.total > 0 {
		facts = append(facts, display.Bytes(int64(r.used))+" of "+display.Bytes(int64(r.total)))
	}
	if r.busy >= 0 {
		facts = append(facts, fmt.Sprintf("%d%% busy", r.busy))
	}
	if first.energy > 0 && r.energy > first.energy {
		energy := prefixed(float64(r.energy-first.energy) / 1000 * elapsed / r.at.Sub(first.at).Seconds())
		digits := strings.TrimRight(energy, "kMGT")
		facts = append(facts, "about "+digits+" "+energy[len(digits):]+"J")
	}
	if facts == nil {
		return ""
	}
	return ": " + strings.Join(facts, ", ")
}

func (m *meter) close() {
	if m != nil {
		close(m.stop)
	}
}
