//go:build !linux

package lifecycle

// openCard finds no card: NVIDIA's libraries are used on Linux only.
func openCard(int32) func() reading { return nil }
