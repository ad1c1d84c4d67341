//go:build linux && cgo

package gpuinfo

import (
	"fmt"
	"math"
	"sync"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// session keeps readings apart, since go-nvml rebinds package variables each time it loads the library.
var session sync.Mutex

func readCards() ([]Card, error) {
	session.Lock()
	defer session.Unlock()
	return read(nvml.New())
}

func read(library nvml.Interface) ([]Card, error) {
	switch status := library.Init(); status {
	case nvml.SUCCESS:
	case nvml.ERROR_LIBRARY_NOT_FOUND:
		return nil, fmt.Errorf("%w: the NVIDIA driver is not installed (there is no libnvidia-ml.so.1)", ErrNoGPU)
	default:
		return nil, fmt.Errorf("%w: the driver answers %w; check it with nvidia-smi", ErrNoGPU, status)
	}
	defer func() { _ = library.Shutdown() }()
	count, status := library.DeviceGetCount()
	if status != nvml.SUCCESS {
		return nil, fmt.Errorf("counting GPUs: %w; check the driver with nvidia-smi", status)
	}
	driver, _ := library.SystemGetDriverVersion()
	var cards []Card
	for i := range count {
		device, status := library.DeviceGetHandleByIndex(i)
		if status == nvml.ERROR_NO_PERMISSION {
			continue // On a cluster it belongs to another job.
		}
		if status != nvml.SUCCESS {
			return nil, fmt.Errorf("GPU %d: %w; check it with nvidia-smi", i, status)
		}
		card := readCard(device)
		card.Index, card.Driver = i, driver
		cards = append(cards, card)
	}
	if len(cards) == 0 {
		return nil, fmt.Errorf("%w: driver %s offers this process no card", ErrNoGPU, driver)
	}
	return cards, nil
}

func readCard(device nvml.Device) Card {
	c := Card{Utilisation: math.NaN(), Power: math.NaN(), Energy: math.NaN(), Temperature: math.NaN()}
	c.Name, _ = device.GetName()
	c.UUID, _ = device.GetUUID()
	if m, status := device.GetMemoryInfo(); status == nvml.SUCCESS {
		c.MemoryTotal, c.MemoryUsed, c.MemoryFree = int64(m.Total), int64(m.Used), int64(m.Free)
	}
	if percent, status := device.GetUtilizationRates(); status == nvml.SUCCESS {
		c.Utilisation = float64(percent.Gpu) / 100
	}
	if milliwatts, status := device.GetPowerUsage(); status == nvml.SUCCESS {
		c.Power = float64(milliwatts) / 1000
	}
	if millijoules, status := device.GetTotalEnergyConsumption(); status == nvml.SUCCESS {
		c.Energy = float64(millijoules) / 1000
	}
	if celsius, status := device.GetTemperature(nvml.TEMPERATURE_GPU); status == nvml.SUCCESS {
		c.Temperature = float64(celsius) + 273.15
	}
	return c
}
