package device

import (
	"fmt"
	"os"
	"path"
	"strings"
	"syscall"
	"unsafe"
)

// hostMemory returns the bytes that CPU queues may still take, and those the process
// may have in all: the machine's, or the limit of its container or batch job.
func hostMemory() (free, total int64) {
	info := readText("/proc/meminfo")
	total, free = numberAfter(info, "MemTotal:")<<10, numberAfter(info, "MemAvailable:")<<10
	_, group, _ := strings.Cut(readText("/proc/self/cgroup"), "0::")
	for group = path.Join("/", strings.TrimSpace(group)); ; group = path.Dir(group) {
		if limit := numberAfter(readText(path.Join("/sys/fs/cgroup", group, "memory.max")), ""); limit > 0 {
			total = min(total, limit)
		}
		if group == "/" {
			return max(0, min(free, total-hostBytes.Load())), total
		}
	}
}

func readText(name string) string {
	text, _ := os.ReadFile(name) // A missing file sets no limit.
	return string(text)
}

func numberAfter(text, label string) (n int64) {
	_, rest, _ := strings.Cut(text, label)
	_, _ = fmt.Sscan(rest, &n)
	return n
}

// preferHugePages asks for 2 MB pages, since kernels that walk many arrays at once overflow the TLB. It is only advice.
func preferHugePages(a allocation) {
	if skip := int(-uintptr(a.start) % 4096); a.bytes >= 2<<20 {
		_ = syscall.Madvise(unsafe.Slice((*byte)(a.start), a.bytes)[skip:], syscall.MADV_HUGEPAGE)
	}
}
