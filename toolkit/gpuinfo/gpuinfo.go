// Package gpuinfo reports a machine's NVIDIA cards through NVML: their memory, utilisation, power and energy.
//
// It needs Linux, cgo and the NVIDIA driver. Without them it still builds, and says what is missing.
package gpuinfo

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/table"
)

// ErrNoGPU means that there is no card to report on. The error's text goes on to say why.
var ErrNoGPU = errors.New("no NVIDIA GPU found")

// Card is the state of one GPU at one moment. A reading that the card does not offer is NaN, or 0 for memory.
type Card struct {
	Index  int // as nvidia-smi counts, which need not be the N of "cuda:N"
	Name   string
	UUID   string
	Driver string // its version

	MemoryTotal, MemoryUsed, MemoryFree int64 // bytes; used counts every process, and the driver's reserve

	Utilisation float64 // share of recent time in which a kernel ran, 0 to 1
	Power       float64 // W
	Energy      float64 // J since the driver was loaded: subtract two readings
	Temperature float64 // K
}

// Cards reads every card. Where there are none the error is ErrNoGPU.
func Cards() ([]Card, error) { return readCards() }

// String describes the card in one line.
func (c Card) String() string {
	facts := []string{fmt.Sprintf("GPU %d: %s", c.Index, c.Name)}
	if c.MemoryTotal > 0 {
		facts = append(facts, display.Bytes(c.MemoryUsed)+" of "+display.Bytes(c.MemoryTotal)+" used")
	}
	if !math.IsNaN(c.Utilisation) {
		facts = append(facts, fmt.Sprintf("%.0f%% busy", 100*c.Utilisation))
	}
	if !math.IsNaN(c.Power) {
		facts = append(facts, fmt.Sprintf("%.0f W", c.Power))
	}
	return strings.Join(facts, ", ")
}

// Table reads every card into a table with a row for each. A reading that a card does not offer is null.
// Where there are no cards the error is ErrNoGPU.
func Table() (arrow.Record, error) {
	cards, err := Cards()
	if err != nil {
		return nil, err
	}
	return tabulate(cards), nil
}

// Show displays the cards, or a line that says why there are none.
func Show() {
	t, err := Table()
	if err != nil {
		fmt.Println(err)
		return
	}
	display.ShowTable(t)
}

func tabulate(cards []Card) arrow.Record {
	readings := func(name, unit string, get func(Card) float64) table.Column {
		b := array.NewFloat64Builder(memory.DefaultAllocator)
		for _, x := range collect(cards, get) {
			b.AppendValues([]float64{x}, []bool{!math.IsNaN(x)})
		}
		return table.Of(name, unit, b.NewArray())
	}
	bytes := func(name string, get func(Card) int64) table.Column {
		b := array.NewInt64Builder(memory.DefaultAllocator)
		b.AppendValues(collect(cards, get), collect(cards, func(c Card) bool { return c.MemoryTotal > 0 }))
		return table.Of(name, "B", b.NewArray())
	}
	return table.New(
		table.Int64("gpu", collect(cards, func(c Card) int64 { return int64(c.Index) })),
		table.String("name", collect(cards, func(c Card) string { return c.Name })),
		bytes("memory_total_bytes", func(c Card) int64 { return c.MemoryTotal }),
		bytes("memory_used_bytes", func(c Card) int64 { return c.MemoryUsed }),
		bytes("memory_free_bytes", func(c Card) int64 { return c.MemoryFree }),
		readings("utilisation", "1", func(c Card) float64 { return c.Utilisation }),
		readings("power_w", "W", func(c Card) float64 { return c.Power }),
		readings("energy_j", "J", func(c Card) float64 { return c.Energy }),
		readings("temperature_k", "K", func(c Card) float64 { return c.Temperature }),
		table.String("driver", collect(cards, func(c Card) string { return c.Driver })),
		table.String("uuid", collect(cards, func(c Card) string { return c.UUID })),
	)
}

func collect[T any](cards []Card, get func(Card) T) []T {
	values := make([]T, len(cards))
	for i, c := range cards {
		values[i] = get(c)
	}
	return values
}
