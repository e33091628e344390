package model

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
)

// sample returns one batch of so many graphs of one edge, with all that the network reads. It is for building the
// network to look at its computation.
func (m Spec) sample(count int) *batch.Packer {
	shape := m.Shape()
	edge, _ := data.NewGraph(2, []data.Edge{{From: 0, To: 1}}) // it is valid
	graphs := slices.Repeat([]*data.Graph{edge}, count)
	features := slices.Repeat([][]float32{make([]float32, 2*featureColumns(shape))}, count)
	packer := batch.NewPacker(graphs, features, count, dtypes.Float32)
	if shape.EdgeKinds > 0 {
		packer.AddKinds(graphs, shape.EdgeKinds, func(*data.Graph, int) int { return 0 })
	}
	if _, is := m.written().(nn.Clusterer); is {
		ends := batch.Clustering{Members: [][]int32{{0}, {1}}, Labels: []int{0, 0}, Edges: [][2]int32{{0, 1}}}
		packer.AddClusters(slices.Repeat([]batch.Clustering{ends}, count))
	}
	if shape.EdgeFeatures > 0 {
		packer.AddEdges(shape.EdgeFeatures, func(int) batch.EdgeList { return batch.EdgeList{From: []int32{0, 1}, To: []int32{1, 0}} })
	}
	if measurer, is := m.written().(nn.EdgeMeasurer); is {
		packer.AddMeasures(measurer.EdgeMeasures(), make([][]float32, count))
	}
	return packer
}

// samplePass returns a pass over the sample, whose tensors, weights and random numbers are inputs of g.
func (m Spec) samplePass(g *Graph, sample *batch.Packer, training bool) *batch.Pass {
	graphs := sample.Read(xslices.Map(sample.Pack(sample.All()), func(t *tensors.Tensor) *Node { return newInput(g, t.Shape()) }))
	pass := &batch.Pass{Weights: map[string]*Node{}, Graphs: graphs, Lambda: newInput(g, shapes.Make(dtypes.Float32)), Training: training}
	pass.Random = func(like *Node) *Node { return newInput(g, like.Shape()) }
	for _, p := range m.Network().Params() {
		pass.Weights[p.Name] = newInput(g, shapes.Make(dtypes.Float32, p.Dims...))
	}
	return pass
}

func newInput(g *Graph, shape shapes.Shape) *Node {
	return Parameter(g, fmt.Sprint("input", g.NumParameters()), shape)
}
