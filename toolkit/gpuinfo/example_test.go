package gpuinfo_test

import (
	"fmt"

	"github.com/motes/motes/toolkit/gpuinfo"
)

func ExampleCards() {
	cards, err := gpuinfo.Cards()
	if err != nil {
		fmt.Println(err) // no NVIDIA GPU found: ...
	}
	for _, card := range cards {
		fmt.Println(card)
	}
}

func ExampleCard_String() {
	fmt.Println(gpuinfo.Card{Name: "NVIDIA H100", MemoryTotal: 80 << 30, MemoryUsed: 3 << 29, Utilisation: 0.97, Power: 412})
	// Output: GPU 0: NVIDIA H100, 1.5 GiB of 80.0 GiB used, 97% busy, 412 W
}
