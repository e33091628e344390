package backend

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

func pageFaults(t *testing.T) int64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return usage.Minflt
}

func TestOneArenaKeepsBlocksOfAnySize(t *testing.T) {
	if os.Getenv("GRWNN_KEEP_MEMORY") != "1" || os.Getenv("MALLOC_ARENA_MAX") != "1" { // glibc is tuned when a process starts
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "GRWNN_KEEP_MEMORY=1", "MALLOC_ARENA_MAX=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	b, err := OpenCPU(t.Context(), os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	block := shapes.Make(dtypes.Float32, 20<<20) // 80 MiB, which is more than a thread's heap
	g := graph.NewGraph(b.Backend, "block")
	if err := g.Compile(graph.BroadcastToShape(graph.Parameter(g, "x", shapes.Make(dtypes.Float32)), block)); err != nil {
		t.Fatal(err)
	}

	const steps = 20
	before := pageFaults(t)
	for range steps {
		result := g.Run(float32(1))[0]
		result.MustConstFlatData(func(any) {}) // waits for it
		result.MustFinalizeAll()
	}
	pages := block.ByteSize() / int64(os.Getpagesize())
	if faults := pageFaults(t) - before; faults > steps*pages/4 {
		t.Errorf("%d steps with a block of %d pages had %d page faults", steps, pages, faults)
	}
}
