package kernel_test

import (
	"testing"
	"time"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// BenchmarkIteration reports, for one core and one micro-batch, the bytes a second that an iteration
// of the plain iteration moves and that a plain copy of one of its tensors moves.
func BenchmarkIteration(b *testing.B) {
	const (
		iterations = 500
		// Scaling by s reads two tensors and writes one, and so does mixing. Summing neighbours and
		// keeping the last z each read one and write one. The stopping test reads two.
		tensorsMoved = 12
	)
	var bytes int
	exec := MustNewExec(XLA(b), func(lambda *Node) *Node { // it diverges, so the loop runs to its cap
		graphs := kernel.Pack(lambda.Graph(), dtypes.Float32, catalog.MUTAG().Graphs[:50]...)
		s := Sigmoid(Mul(lambda, IotaFull(lambda.Graph(), BroadcastToDims(lambda, batch.Unseal(graphs).Mask.Shape().Dim(0), 64, 5).Shape())))
		bytes = 4 * s.Shape().Size()
		return kernel.Layer{
			Graphs: graphs, Hidden: BroadcastToDims(lambda, 64, 5, 5), Lambda: lambda, Similarity: s,
			Solver: fixedpoint.Settings{OneNorm: true, MaxIterations: iterations, BackwardSolve: true}, // so the plain loop runs
		}.Build().Forward.Iterations
	})
	if got := Must(exec.Call1(float32(1)))(b).Value(); got != int32(iterations) {
		b.Fatal(got)
	}
	var solving, copying time.Duration
	tensors := [2][]byte{make([]byte, bytes), make([]byte, bytes)}
	for b.Loop() {
		start := time.Now()
		Must(exec.Call1(float32(1)))(b)
		solving, start = solving+time.Since(start), time.Now()
		for i := range iterations * tensorsMoved / 2 {
			copy(tensors[i%2], tensors[1-i%2])
		}
		copying += time.Since(start)
	}
	moved := float64(b.N*iterations*tensorsMoved) * float64(bytes) / 1e9
	b.ReportMetric(moved/solving.Seconds(), "iteration-GB/s")
	b.ReportMetric(moved/copying.Seconds(), "copy-GB/s")
}
