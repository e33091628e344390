package worker

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/grwnn/grwnn/data/catalog"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

func TestWorkersDivideTheCores(t *testing.T) {
	if backend.Cores < 2 || backend.Cores != runtime.NumCPU() {
		t.Skip("the process has no two processors of its own")
	}
	var before, after, joined unix.CPUSet
	Must(0, unix.SchedGetaffinity(0, &before))(t)
	for i := range 2 {
		p := Must(Start(catalog.MUTAG(), i, 2))(t)
		defer p.Close()
		var own unix.CPUSet
		Must(0, unix.SchedGetaffinity(p.child.Process.Pid, &own))(t)
		for word := range own {
			if joined[word]&own[word] != 0 {
				t.Errorf("worker %d shares a core", i)
			}
			joined[word] |= own[word]
		}
	}
	Must(0, unix.SchedGetaffinity(0, &after))(t)
	if joined != before || after != before {
		t.Errorf("of %d cores, the workers have %d and this process now has %d", before.Count(), joined.Count(), after.Count())
	}
}
