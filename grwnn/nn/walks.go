package nn

import (
	"cmp"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/batch"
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
	walks := b.WalksWith(Undirected(ReLU(Tanh(b.Weight(name + ".edges")))))
	walks.Similarity = b.Similarity(x, features, nil)
	return walks
}

// WalksWith is Walks for hidden graphs [N, c, c] of your own making, with no similarity yet.
func (b Batch) WalksWith(hidden *Node) kernel.Layer {
	pass := b.pass()
	walks := kernel.Layer{Graphs: batch.Seal(pass.Graphs), Hidden: hidden, Lambda: pass.Lambda, Solver: pass.Solver}
	walks.Solver.OneNorm = b.Training() // scoring judges each pair of graphs alone
	return walks
}

// Undirected makes undirected graphs with no loops from the upper triangles of weights [N, c, c].
func Undirected(weights *Node) *Node {
	g := weights.Graph()
	positions := shapes.Make(dtypes.Int32, weights.Shape().Dimensions...)
	above := LessThan(Iota(g, positions, 1), Iota(g, positions, 2))
	upper := Mul(weights, ConvertDType(above, weights.DType()))
	return Add(upper, Transpose(upper, 1, 2))
}

// leastHiddenDegree keeps the gradient bounded where a hidden vertex is losing its last edge.
const leastHiddenDegree = 0.1

// Normalise divides each edge of both graphs by the roots of its ends' degrees, as the preset auto does.
// That bounds each graph's 2-norm by 1, so the walks have a sum for any λ below 1 and similarities up to 1.
func (b Batch) Normalise(walks kernel.Layer) kernel.Layer {
	defer b.vouch()()
	leaving, arriving := b.bothDegrees()
	return normalised(walks, Max(leaving, arriving)) // the larger degree bounds a directed graph's norm too
}

// AtRandom makes the walks random ones, which may be thousands of steps long. At each step a walker takes a
// random edge, in either direction, and survives with λ times the similarities at its ends and the hidden edge's
// preference. [Batch.KernelByVertex] then gives the Start weights that a walker from each vertex can expect to collect.
//
// The walks need one of the Preferences for each kind of edge, or one if there are no kinds. Their matrix is
// symmetric and normalised, so for any λ below 1 it is a contraction, which conjugate gradients solve.
func (b Batch) AtRandom(walks kernel.Layer) kernel.Layer {
	defer b.vouch()()
	leaving, arriving := b.bothDegrees()
	degrees := DivScalar(Add(leaving, arriving), 2)
	// The walker's matrix D⁻¹A is the normalised one between D^(−1/2) and D^(1/2).
	roots := InsertAxes(Sqrt(degrees), -1)
	walks.Start, walks.Stop = scaled(walks.Start, roots), over(Sign(roots), roots)
	walks.BothWays, walks.Solver.Contraction = true, true
	return normalised(walks, degrees)
}

// bothDegrees returns [n, 1] twice: the weights of the edges that leave each vertex, and of those that arrive.
func (b Batch) bothDegrees() (leaving, arriving *Node) {
	graphs := b.graphs()
	leaving = graphs.Degrees()
	if graphs.Reverse == graphs.Adjacency {
		return leaving, leaving
	}
	graphs.Adjacency, graphs.Reverse = graphs.Reverse, graphs.Adjacency
	return leaving, graphs.Degrees()
}

func normalised(walks kernel.Layer, degrees *Node) kernel.Layer {
	// A walk meets the similarity at both ends of each edge, so that can carry the input graphs' scales.
	scales := InsertAxes(over(Sign(degrees), Sqrt(degrees)), -1)
	walks.Similarity = scaled(walks.Similarity, scales)

	hiddenDegrees := MaxScalar(ReduceAndKeep(walks.Hidden, ReduceSum, 2), leastHiddenDegree)
	hiddenScales := Reciprocal(Sqrt(hiddenDegrees))
	walks.Hidden = Mul(walks.Hidden, Mul(hiddenScales, Transpose(hiddenScales, 1, 2)))
	return walks
}

// scaled multiplies two similarities, of which one may be nil for 1.
func scaled(a, b *Node) *Node {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return Mul(a, b)
}
