package toolkit

import (
	"errors"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/handle"
	"github.com/motes/motes/internal/table"
)

// Why a device cannot do what was asked, for errors.Is.
var (
	ErrUnknownBackend        = device.ErrUnknownBackend
	ErrUnknownDevice         = device.ErrUnknownDevice
	ErrNoDriver              = device.ErrNoDriver
	ErrUnavailable           = device.ErrUnavailable
	ErrDeviceClosed          = device.ErrClosed
	ErrOutOfMemory           = device.ErrOutOfMemory
	ErrUnsupportedProcess    = errors.New("unsupported process")
	ErrUnsupportedCapability = errors.New("unsupported capability")
)

// Device is the CPU, with all its cores, or one GPU. Any number of simulations can share it.
type Device handle.Device

// Fallback is the type of [OrCPU].
type Fallback struct{}

// OrCPU lets the CPU stand in when the GPU is missing, or cannot run one of the processes
// uploaded. The reason is shown, and kept with the results. A running simulation never moves.
var OrCPU Fallback

// Open opens "cpu", "cuda" (the first GPU) or "cuda:N".
func Open(name string, fallback ...Fallback) (*Device, error) {
	h, err := handle.Open(name, len(fallback) > 0)
	if err != nil {
		return nil, err
	}
	d := (*Device)(h)
	if len(fallback) > 0 {
		display.Note("Running on " + d.String())
	}
	return d, nil
}

// Name returns "cpu" or "cuda:N".
func (d *Device) Name() string {
	dev, _ := (*handle.Device)(d).Unwrap()
	return dev.Name()
}

// String names the hardware, and says why if it is not what was asked for.
func (d *Device) String() string {
	dev, fallback := (*handle.Device)(d).Unwrap()
	if fallback != "" {
		fallback = ", because: " + fallback
	}
	return dev.Name() + " (" + dev.Description() + ")" + fallback
}

// Table describes the device, for plots.Show.
func (d *Device) Table() arrow.Record {
	dev, _ := (*handle.Device)(d).Unwrap()
	free, total := dev.Memory()
	return table.FromRows([]item{{"device", d.String()}, {dev.Name() + " memory", display.Bytes(free) + " free of " + display.Bytes(total)}})
}

// Close closes the device and every simulation on it. It can be repeated.
func (d *Device) Close() error { return (*handle.Device)(d).Close() }

// item is a row of a summary.
type item struct {
	Item  string `json:"item"`
	Value string `json:"value"`
}

// Capabilities returns what each kind of device can run: process, stage, cpu, cuda.
func Capabilities() arrow.Record {
	type row struct {
		Process string `json:"process"`
		Stage   string `json:"stage"`
		CPU     bool   `json:"cpu"`
		CUDA    bool   `json:"cuda"`
	}
	var rows []row
	for _, p := range processTypes {
		stage := p.Stage().String()
		if _, own := asOwn(p); own || hostOnly(p) {
			stage = "any"
		}
		rows = append(rows, row{p.kind(), stage, true, !hostOnly(p)})
	}
	return table.FromRows(rows)
}
