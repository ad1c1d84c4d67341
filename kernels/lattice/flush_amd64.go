package lattice

import (
	"runtime"

	"github.com/motes/motes/kernels/team"
)

func getMXCSR() uint32
func setMXCSR(bits uint32)

// OnCPU returns a kernel that takes subnormal numbers as 0. They run ahead of every
// sound wave in still fluid, and slow some processors tenfold.
func OnCPU[A any](kernel func(*team.Team, *A)) func(*team.Team, *A) {
	return func(t *team.Team, a *A) {
		runtime.LockOSThread() // The setting is the thread's, and no other goroutine may meet it.
		defer runtime.UnlockOSThread()
		before := getMXCSR()
		defer setMXCSR(before)
		setMXCSR(before | 0x8040)
		kernel(t, a)
	}
}
