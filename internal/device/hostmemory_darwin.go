package device

import "golang.org/x/sys/unix"

// hostMemory returns the bytes that CPU queues may still take, and the machine's total.
func hostMemory() (free, total int64) {
	bytes, _ := unix.SysctlUint64("hw.memsize")
	return max(0, int64(bytes)-hostBytes.Load()), int64(bytes)
}

func preferHugePages(allocation) {}
