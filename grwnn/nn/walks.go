package nn

import (
	"errors"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
)

// WalksParams returns the weights of [Batch.Walks]: name.edges and name.features, for so many hidden graphs
// of so many vertices, each with a feature vector of the given width.
func WalksParams(name string, width, hiddenGraphs, hiddenVertices int) []Param {
	return []Param{
		{Name: name + ".edges", Dims: []int{hiddenGraphs, hiddenVertices, hiddenVertices}, Spread: 1},
		{Name: name + ".features", Dims: []int{hiddenGraphs, hiddenVertices, width}, Spread: 1},
	}
}

// Walks describes the common walks of the batch's graphs, whose vertices have the features x [n, width],
// with N hidden graphs. As in the paper, a hidden edge weighs ReLU(tanh(w)), and two vertices are as
// similar as the sigmoid of their features' dot product. The settings give λ and the solver.
//
// It computes nothing yet. Change any field of the result, and then give it to [Batch.KernelByGraph] or
// [Batch.KernelByVertex].
func (b Batch) Walks(name string, x *Node) kernel.Layer {
	features := b.Weight(name + ".features")
	checkWidth(name, x, features.Shape().Dim(2))
	solver := b.pass().Solver
	if solver == (fixedpoint.Settings{}) {
		panic(errors.New("the forward function counts walks, so its registered defaults need a number of HiddenGraphs"))
	}
	solver.OneNorm = b.Training() // scoring judges each pair of graphs alone
	return kernel.Layer{
		Graphs:     batch.Seal(b.graphs()),
		Hidden:     layer.Symmetric(ReLU(Tanh(b.Weight(name + ".edges")))),
		Similarity: kernel.Attributed(x, features),
		Lambda:     b.pass().Lambda,
		Solver:     solver,
	}
}

// Normalise divides each edge of both graphs by the roots of its ends' degrees, as the preset auto does.
// The walks then have a sum on every graph, for any λ below 1 and similarities up to 1.
func (b Batch) Normalise(walks kernel.Layer) kernel.Layer {
	reversed := b.graphs()
	reversed.Adjacency, reversed.Reverse = reversed.Reverse, reversed.Adjacency
	degrees := Max(b.Degrees(), layer.Degrees(reversed)) // the larger one bounds a directed graph's norm too
	scales := InsertAxes(layer.Over(Sign(degrees), Sqrt(degrees)), -1)
	// A walk meets the similarity at both ends of each edge, so that can carry the scales.
	if walks.Similarity != nil {
		scales = Mul(walks.Similarity, scales)
	}
	walks.Similarity = scales
	walks.Hidden = layer.Normalise(walks.Hidden)
	return walks
}

// KernelByGraph returns [G, N], the geometric random walk kernel of each graph with each hidden graph.
// It leaves out the walks of length 0, which only count the pairs of vertices and would drown the rest.
// Reports and predictions tell how the series ended.
func (b Batch) KernelByGraph(walks kernel.Layer) *Node { return b.report(walks.Build()) }

// KernelByVertex returns [n, N], the part of KernelByGraph that comes from the walks that stop at each
// vertex. It has a gradient, so further layers can follow it.
func (b Batch) KernelByVertex(walks kernel.Layer) *Node { return b.report(walks.BuildByVertex()) }

func (b Batch) report(solve *fixedpoint.Result) *Node {
	b.pass().Solves = append(b.pass().Solves, solve)
	return solve.Rest
}
