//go:build linux && cgo

package gpuinfo

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock"

	"github.com/motes/motes/internal/display"
)

// machine has a card for each status: the first answers its handle, the second its readings.
func machine(start nvml.Return, cards ...[2]nvml.Return) *mock.Interface {
	return &mock.Interface{
		InitFunc:                   func() nvml.Return { return start },
		ShutdownFunc:               func() nvml.Return { return nvml.SUCCESS },
		DeviceGetCountFunc:         func() (int, nvml.Return) { return len(cards), nvml.SUCCESS },
		SystemGetDriverVersionFunc: func() (string, nvml.Return) { return "550.1", nvml.SUCCESS },
		DeviceGetHandleByIndexFunc: func(i int) (nvml.Device, nvml.Return) {
			status := cards[i][1]
			return &mock.Device{
				GetNameFunc: func() (string, nvml.Return) { return "Mock", nvml.SUCCESS },
				GetUUIDFunc: func() (string, nvml.Return) { return "GPU-1", nvml.SUCCESS },
				GetMemoryInfoFunc: func() (nvml.Memory, nvml.Return) {
					return nvml.Memory{Total: 8 << 30, Used: 2 << 30, Free: 6 << 30}, status
				},
				GetUtilizationRatesFunc:       func() (nvml.Utilization, nvml.Return) { return nvml.Utilization{Gpu: 75, Memory: 5}, status },
				GetPowerUsageFunc:             func() (uint32, nvml.Return) { return 250_500, status },
				GetTotalEnergyConsumptionFunc: func() (uint64, nvml.Return) { return 7_000_250, status },
				GetTemperatureFunc:            func(nvml.TemperatureSensors) (uint32, nvml.Return) { return 0, status },
			}, cards[i][0]
		},
	}
}

func TestReadingsAreInSIUnits(t *testing.T) {
	// nvml.h gives percent, milliwatts, millijoules and degrees Celsius.
	library := machine(nvml.SUCCESS, [2]nvml.Return{nvml.ERROR_NO_PERMISSION}, [2]nvml.Return{}, [2]nvml.Return{1: nvml.ERROR_NOT_SUPPORTED})
	cards, err := read(library)
	want := Card{1, "Mock", "GPU-1", "550.1", 8 << 30, 2 << 30, 6 << 30, 0.75, 250.5, 7000.25, 273.15}
	if err != nil || len(cards) != 2 || cards[0] != want {
		t.Fatalf("got %#v, %v; want two cards, the first %#v", cards, err, want)
	}
	if got := cards[1].String(); got != "GPU 2: Mock" {
		t.Errorf("a card without readings is %q", got)
	}
	rows := strings.Split(display.Text(tabulate(cards)), "\n")[2:4]
	for i, want := range []string{
		"1 Mock 8589934592 2147483648 6442450944 0.75 250.5 7000.25 273.15 550.1 GPU-1",
		"2 Mock null null null null null null null 550.1 GPU-1",
	} {
		if got := strings.Join(strings.Fields(rows[i]), " "); got != want {
			t.Errorf("row %d = %q, want %q", i, got, want)
		}
	}
	if n := len(library.ShutdownCalls()); n != 1 {
		t.Errorf("NVML was shut down %d times, want once", n)
	}
}

func TestAbsenceIsExplained(t *testing.T) {
	for _, c := range []struct {
		library *mock.Interface
		none    bool
		want    string
	}{
		{machine(nvml.ERROR_LIBRARY_NOT_FOUND), true, "driver is not installed"},
		{machine(nvml.ERROR_DRIVER_NOT_LOADED), true, "nvidia-smi"},
		{machine(nvml.SUCCESS), true, "no card"},
		{machine(nvml.SUCCESS, [2]nvml.Return{nvml.ERROR_GPU_IS_LOST}), false, "GPU 0"},
	} {
		if _, err := read(c.library); err == nil || errors.Is(err, ErrNoGPU) != c.none || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q (ErrNoGPU: %t)", err, c.want, c.none)
		}
	}
}

func TestRealCardsAgreeWithNvidiaSMI(t *testing.T) {
	cards, err := Cards()
	listing, smiErr := exec.CommandContext(t.Context(), "nvidia-smi", "-L").Output()
	if errors.Is(err, ErrNoGPU) && smiErr != nil {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cards {
		t.Logf("%v; %.0f J, %.1f K, driver %s", c, c.Energy, c.Temperature, c.Driver)
		if smiErr == nil && !strings.Contains(string(listing), c.Name+" (UUID: "+c.UUID) {
			t.Errorf("%s %s is not in\n%s", c.Name, c.UUID, listing)
		}
		if c.MemoryTotal < 1<<30 || c.MemoryUsed > c.MemoryTotal || c.Utilisation > 1 || c.Power > 2000 || c.Temperature < 250 {
			t.Errorf("implausible readings: %#v", c)
		}
	}
}
