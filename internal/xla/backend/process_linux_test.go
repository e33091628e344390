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

func TestLargeScratchMemoryIsKeptOnSeveralCores(t *testing.T) {
	if os.Getenv("GRWNN_KEEP_MEMORY") != "1" || os.Getenv("MALLOC_ARENA_MAX") != "16" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "GRWNN_KEEP_MEMORY=1", "MALLOC_ARENA_MAX=16") // which is the default
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	b, err := OpenCPU(t.Context(), os.Stderr)
	must(t, err)
	const count = 5
	tensor := shapes.Make(dtypes.Float32, 6<<20) // 24 MiB, so that all together are more than a thread's heap
	g := graph.NewGraph(b.Backend, "scratch")
	x := graph.Mul(graph.Iota(g, tensor, 0), graph.Parameter(g, "x", shapes.Make(dtypes.Float32)))
	var stored []*graph.Node
	for i := range count {
		stored = append(stored, graph.Sin(graph.AddScalar(x, i)))
	}
	product := graph.OnesLike(x)
	for _, one := range graph.OptimizationBarriers(stored...) {
		product = graph.Mul(product, one)
	}
	must(t, g.Compile(graph.ReduceAllSum(product)))

	// Each thread that runs a step pays for its pages once, and there are a few.
	const steps = 30
	pages, paid := count*tensor.ByteSize()/int64(os.Getpagesize()), 0
	for range steps {
		before := pageFaults(t)
		g.Run(float32(1e-6))[0].MustFinalizeAll()
		if pageFaults(t)-before > pages/10 {
			paid++
		}
	}
	if paid > steps*2/3 {
		t.Errorf("%d of %d steps paid for their scratch memory anew", paid, steps)
	}
}
