package probe

import (
	"context"
	"fmt"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
)

// OnGraph applies a layer that has no weights to a batch of one graph, whose vertices have the rows of x
// as their features. It returns the vertices' rows of the result, without the padding.
func OnGraph(ctx context.Context, apply func(b nn.Batch, x *graph.Node) *graph.Node, g *data.Graph, x *mat.Dense) (*mat.Dense, error) {
	if rows, _ := x.Dims(); rows != g.Order() {
		return nil, fmt.Errorf("the graph has %d vertices, and x has %d rows", g.Order(), rows)
	}
	packer := batch.NewPacker([]*data.Graph{g}, nil, 1, dtypes.Float64)
	inputs := []any{x}
	for _, tensor := range packer.Pack(packer.All()) {
		inputs = append(inputs, tensor)
	}
	program, err := Compile(ctx, func(in []*graph.Node) []*graph.Node {
		graphs := packer.Read(in[1:])
		rows := graphs.Mask.Shape().Dim(0)
		graphs.Features = graph.GrowRight(in[0], 0, rows-g.Order(), 0)
		result := apply(nn.Batch(batch.SealPass(&batch.Pass{Graphs: graphs})), graphs.Features)
		if result.Rank() != 2 || result.Shape().Dim(0) != rows {
			panic(fmt.Errorf("the layer must return a row for each vertex, but returns %v", result.Shape().Dimensions))
		}
		return []*graph.Node{graph.Slice(result, graph.AxisRange(0, g.Order()))}
	}, inputs...)
	if err != nil {
		return nil, err
	}
	values := program.Outputs[0]
	return mat.NewDense(g.Order(), len(values)/g.Order(), values), nil
}
