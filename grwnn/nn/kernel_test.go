package nn_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

const hiddenGraphs, hiddenVertices = 11, 4

// varied returns a tensor of different values from 0 to 1.
func varied(g *Graph, dimensions ...int) *Node {
	return Square(Sin(OnePlus(IotaFull(g, shapes.Make(dtypes.Float64, dimensions...)))))
}

// kernelCase is a use of Kernel, with the numbers of hidden graphs that it must solve for at once.
type kernelCase struct {
	name     string
	training bool
	change   func(b nn.Batch, walks *kernel.Layer)
	want     []int
}

func withStart(b nn.Batch, walks *kernel.Layer) {
	walks.Start = varied(b.Features().Graph(), 1, hiddenGraphs, hiddenVertices)
}

func withEverything(b nn.Batch, walks *kernel.Layer) {
	withStart(b, walks)
	*walks = b.Normalise(*walks)
	preference := nn.Undirected(varied(b.Features().Graph(), hiddenGraphs, hiddenVertices, hiddenVertices))
	walks.Preferences = []*Node{preference, Square(preference)}
}

func withStop(b nn.Batch, walks *kernel.Layer) {
	withStart(b, walks)
	walks.Stop = Square(walks.Start)
}

func TestKernelHasTheValuesAndGradientsOfOneSolve(t *testing.T) {
	nn.LimitChunks(t, 4*batch.Block*hiddenVertices)
	for _, c := range []kernelCase{
		{"training fills the vectors", true, func(nn.Batch, *kernel.Layer) {}, []int{16}},
		{"and so the other tensors", true, withEverything, []int{16}},
		{"but not before a backward loop", true, withStop, []int{11}},
		{"scoring takes chunks", false, withEverything, []int{4, 4, 3}},
		{"also of a Stop", false, withStop, []int{4, 4, 3}},
	} {
		t.Run(c.name, c.check)
	}
}

func (c kernelCase) check(t *testing.T) {
	graphs := []*data.Graph{Complete(3, 0), Complete(2, 1)}
	packer := batch.NewPacker(graphs, [][]float32{{1, 2, -1}, {0.5, -2, 3}}, 3, dtypes.Float64)
	packer.AddKinds(graphs, 2, func(_ *data.Graph, edge int) int { return edge % 2 })
	var solvedFor []int
	results := func(plain bool) [][]float64 {
		return onBatch(t, packer, nil, func(b nn.Batch) []*Node {
			batch.Inside(b).Training = c.training
			edges, q := varied(b.Features().Graph(), hiddenGraphs, hiddenVertices, hiddenVertices), varied(b.Features().Graph(), hiddenGraphs, hiddenVertices, 1)
			walks := b.WalksWith(MulScalar(nn.Undirected(edges), 0.2))
			c.change(b, &walks)
			similarity := func(q *Node) *Node {
				solvedFor = append(solvedFor, q.Shape().Dim(0))
				return kernel.Attributed(b.Features(), q)
			}
			solved := plainKernel
			if !plain {
				solved = b.Kernel
			}
			r := solved(walks, q, similarity)
			return append(autodiff.Gradient(ReduceAllSum(Sin(r.Value())), edges, q), r.First, r.Rest, r.Forward.Outcome)
		})
	}
	got := results(false)
	if !slices.Equal(solvedFor, c.want) {
		t.Errorf("it solved for %v hidden graphs at once, want %v", solvedFor, c.want)
	}
	for i, want := range results(true) {
		NearByLargest(t, fmt.Sprint("output ", i), got[i], want, 1e-9)
	}
}

func plainKernel(walks kernel.Layer, q *Node, similarity func(*Node) *Node) *fixedpoint.Result {
	s := similarity(q)
	if walks.Similarity != nil {
		s = Mul(s, walks.Similarity)
	}
	walks.Similarity = s
	return walks.Build()
}
