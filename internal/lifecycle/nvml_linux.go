package lifecycle

import (
	"fmt"
	"sync"
	"time"

	"github.com/ebitengine/purego"
)

// nvml holds the few driver calls that the progress bar needs. They are bound without
// go-nvml, whose cgo would put the C linker into the build of every cell. Each returns 0 for success.
type nvml struct {
	cuInit   func(flags uint32) int32
	cuDevice func(device *int32, ordinal int32) int32
	cuUUID   func(uuid *[16]byte, device int32) int32
	init     func() int32
	handle   func(uuid string, card *uintptr) int32
	memory   func(card uintptr, totalFreeUsed *[3]uint64) int32
	busy     func(card uintptr, kernelsMemory *[2]uint32) int32
	energy   func(card uintptr, millijoules *uint64) int32
}

// loadNVML starts NVML for the rest of the process. It returns nil where that fails.
var loadNVML = sync.OnceValue(func() *nvml {
	var n nvml
	for library, functions := range map[string]map[string]any{
		"libcuda.so.1": {"cuInit": &n.cuInit, "cuDeviceGet": &n.cuDevice, "cuDeviceGetUuid": &n.cuUUID},
		"libnvidia-ml.so.1": {
			"nvmlInit_v2":                         &n.init,
			"nvmlDeviceGetHandleByUUID":           &n.handle,
			"nvmlDeviceGetMemoryInfo":             &n.memory,
			"nvmlDeviceGetUtilizationRates":       &n.busy,
			"nvmlDeviceGetTotalEnergyConsumption": &n.energy,
		},
	} {
		handle, err := purego.Dlopen(library, purego.RTLD_LAZY)
		if err != nil {
			return nil
		}
		for name, function := range functions {
			address, err := purego.Dlsym(handle, name)
			if err != nil {
				return nil
			}
			purego.RegisterFunc(function, address)
		}
	}
	if n.cuInit(0) != 0 || n.init() != 0 {
		return nil
	}
	return &n
})

// openCard returns a function that reads the card of a CUDA ordinal, or nil if it cannot be read.
// CUDA and NVML number cards differently, so the card is found by its UUID.
func openCard(ordinal int32) func() reading {
	var (
		n      = loadNVML()
		device int32
		id     [16]byte
		card   uintptr
	)
	if n == nil || n.cuDevice(&device, ordinal) != 0 || n.cuUUID(&id, device) != 0 ||
		n.handle(fmt.Sprintf("GPU-%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]), &card) != 0 {
		return nil
	}
	return func() reading {
		var (
			r      = reading{busy: -1}
			memory [3]uint64
			busy   [2]uint32
			energy uint64
		)
		if n.memory(card, &memory) == 0 {
			r.total, r.used = memory[0], memory[2]
		}
		if n.busy(card, &busy) == 0 {
			r.busy = int(busy[0])
		}
		if n.energy(card, &energy) == 0 {
			r.energy = energy
		}
		r.at = time.Now()
		return r
	}
}
