package testkit

import (
	"os"
	"os/exec"
	"testing"

	"github.com/motes/motes/internal/cuda"
	"github.com/motes/motes/internal/cuda/cudatest"
	"github.com/motes/motes/internal/device"
)

// With $MOTES_EMULATE set, "cuda" is a slow, emulated GPU that runs the generated CUDA.
func init() {
	if os.Getenv("MOTES_EMULATE") != "" {
		cuda.Replace(&cudatest.Fake{Emulate: true})
	}
}

// Devices returns the names of the devices to test on: "cpu", and "cuda" where there is a GPU.
// $MOTES_DEVICE picks one, which must then exist.
func Devices(t testing.TB) []string {
	t.Helper()
	if name := os.Getenv("MOTES_DEVICE"); name != "" {
		d, err := device.Open(name)
		if err == nil {
			err = d.Close()
		}
		if err != nil {
			t.Fatalf("MOTES_DEVICE: %v", err)
		}
		return []string{name}
	}
	if device.Count() > 0 {
		return []string{"cpu", "cuda"}
	}
	return []string{"cpu"}
}

// Queue returns a queue on the named device, which is closed when the test ends.
// The name "emulated" gives an emulated GPU.
func Queue(t testing.TB, name string) *device.Queue {
	t.Helper()
	if name == "emulated" {
		if _, err := exec.LookPath("g++"); err != nil {
			Missing(t, "the emulated GPU needs g++: %v", err)
		}
		defer cuda.Replace(&cudatest.Fake{Emulate: true})()
		name = "cuda"
	}
	d, err := device.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	q, err := d.NewQueue()
	if err != nil {
		t.Fatal(err)
	}
	return q
}
