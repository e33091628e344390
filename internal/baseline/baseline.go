// Package baseline holds the graph neural networks that the paper compares with, as train.Models.
// Their sizes and heads are those of the works whose results the paper quotes: the Open Graph Benchmark
// for Passing, and for the others Errica et al., "A Fair Comparison of Graph Neural Networks" (ICLR 2020).
package baseline

import (
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/layer"
)

// Shape is what all the architectures have.
type Shape struct {
	// Classes counts the outputs.
	Features, Classes int
	// Indexed is for GIN and Passing. The others need their features one-hot.
	Indexed layer.Indexed
	// Layers counts the graph convolutions of a network or of a block, and Width is their channels.
	Layers, Width int
	Dropout       float64
}

// inputs returns the width that goes into a layer, counted from 0.
func (s Shape) inputs(depth int) int {
	if depth == 0 {
		return s.Features
	}
	return s.Width
}

func column(x *Node) *Node { return InsertAxes(x, -1) }

// masked zeroes the rows of padding.
func masked(graphs batch.Graphs, x *Node) *Node { return Mul(x, column(graphs.Mask)) }

// degrees returns each row's sum of edge weights: [n, 1].
func degrees(graphs batch.Graphs) *Node {
	return graphs.Adjacency.Times(compat.Outside, column(graphs.Mask), 0)
}

// over divides x by a count that may be zero, where x is too.
func over(x, count *Node) *Node {
	return Mul(x, compat.Stored(Reciprocal(Where(GreaterThan(count, ZerosLike(count)), count, OnesLike(count)))))
}

func sumPool(graphs batch.Graphs, x *Node) *Node { return compat.Product(graphs.Member, x) }

func meanPool(graphs batch.Graphs, x *Node) *Node {
	return over(sumPool(graphs, x), ReduceAndKeep(graphs.Member, ReduceSum, 1))
}

// maxPool returns each graph's largest values, and zero for an empty slot.
func maxPool(graphs batch.Graphs, x *Node) *Node {
	winners := winners(x, column(graphs.Owner), graphs.Member.Shape().Dim(0)+1)
	return over(sumPool(graphs, Mul(x, winners)), StopGradient(sumPool(graphs, winners)))
}

// winners is 1 where a row of x holds the largest value of its group [n, 1]. A mean over them is a
// maximum whose gradient is shared among ties. GoMLX's own would give each the whole of it.
func winners(x, group *Node, groups int) *Node {
	x = compat.Stored(StopGradient(x))
	lowest := BroadcastToDims(ConstAs(x, math.Inf(-1)), groups, x.Shape().Dim(1))
	return StopGradient(ConvertDType(Equal(x, Gather(ScatterMax(lowest, group, x, false, false), group)), x.DType()))
}

// unit scales each row to length 1.
func unit(x *Node) *Node {
	return Mul(x, compat.Stored(Reciprocal(Sqrt(MaxScalar(ReduceAndKeep(Square(x), ReduceSum, 1), 1e-12)))))
}
