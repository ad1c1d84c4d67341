// Package handle lets every kind of simulation reach the device behind a toolkit.Device.
package handle

import (
	"errors"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/device"
)

// Device is the underlying type of toolkit.Device.
type Device struct {
	device   *device.Device
	spare    *device.Device // the CPU, if the caller allowed it
	fallback string
}

// Open opens the named device. With orCPU, the CPU stands in for a GPU that is not there.
func Open(name string, orCPU bool) (*Device, error) {
	d, err := device.Open(name)
	if !orCPU || errors.Is(err, device.ErrUnknownBackend) {
		return &Device{device: d}, err
	}
	cpu, cpuErr := device.Open("cpu")
	if err != nil {
		return &Device{device: cpu, fallback: err.Error()}, cpuErr
	}
	return &Device{device: d, spare: cpu}, cpuErr
}

// Unwrap returns the device, and why it is not the one asked for, if so.
func (d *Device) Unwrap() (dev *device.Device, fallback string) { return d.device, d.fallback }

// CPU returns the CPU as a stand-in for the given reason, or nil if the caller did not allow it.
func (d *Device) CPU(reason string) *Device {
	if d.spare == nil {
		return nil
	}
	return &Device{device: d.spare, fallback: reason}
}

// Close closes the device and all that runs on it.
func (d *Device) Close() error {
	if d == nil || d.device == nil {
		return nil
	}
	if d.spare == nil {
		return d.device.Close()
	}
	return errors.Join(d.device.Close(), d.spare.Close())
}

// Queue returns a queue for a new simulation, and the provenance of its results.
func Queue(d *Device) (*device.Queue, checkpoint.Provenance, error) {
	if d == nil || d.device == nil {
		return nil, checkpoint.Provenance{}, errors.New("the device is nil; get one from toolkit.Open")
	}
	q, err := d.device.NewQueue()
	return q, checkpoint.Provenance{
		Version: checkpoint.Version(), Device: d.device.Name() + " (" + d.device.Description() + ")", Fallback: d.fallback,
	}, err
}
