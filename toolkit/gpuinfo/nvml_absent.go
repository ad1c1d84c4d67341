//go:build !linux || !cgo

package gpuinfo

import "fmt"

func readCards() ([]Card, error) {
	return nil, fmt.Errorf("%w: NVML can be read only on Linux, by a program built with CGO_ENABLED=1", ErrNoGPU)
}
