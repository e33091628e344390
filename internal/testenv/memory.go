package testenv

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

// Megabytes returns a figure of Linux's for this process: VmRSS, or its peak VmHWM.
func Megabytes(b *testing.B, field string) (size float64) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		b.Skip("memory is measured on Linux only")
	}
	_, rest, _ := strings.Cut(string(status), field+":")
	Must(fmt.Sscan(rest, &size))(b)
	return size / 1024
}

// Peak starts a new measurement, and returns the function that reports the most memory resident since.
func Peak(b *testing.B) (report func()) {
	debug.FreeOSMemory()
	Megabytes(b, "VmHWM")
	Must(0, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))(b)
	return func() { b.ReportMetric(Megabytes(b, "VmHWM"), "peak-MB") }
}
