package baseline

import (
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/model/walk"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestMergingChangesNoBaseline(t *testing.T) {
	// A hub with leaves of two features, two weights and two directions; a clique beside isolated vertices.
	features := [][]float32{slices.Repeat([]float32{1, 0, 0.5, 0, 1, -1}, 41)[:3*81], slices.Repeat([]float32{1, 2, -0.5}, 9)}
	merging := map[string]nn.Architecture{"rwnn": walk.RWNN{
		Base: walk.Base{Shape: nn.Shape{Features: 3, Outputs: 2, HiddenGraphs: 3, HiddenVertices: 3, Width: 4}, MinVertices: 3, Edges: "sigmoid"}, Steps: 2,
	}}
	for _, name := range []string{"gin sum", "gin mean", "graphsage sum", "graphsage mean", "graphsage max"} {
		merging[name] = models[name]
	}
	for _, build := range []func(int, []data.Edge) (*data.Graph, error){data.NewGraph, data.NewDirectedGraph} {
		graphs := []*data.Graph{Must(build(81, Spokes()))(t), Complete(6, 3)}
		plain, merged := batch.NewPacker(graphs, features, 3, dtypes.Float64), batch.NewMergingPacker(graphs, features, 3, dtypes.Float64)
		if plain.MeanRows() != 90 || merged.MeanRows() > 12 {
			t.Fatalf("%d rows became %d", plain.MeanRows(), merged.MeanRows())
		}
		for name, m := range merging {
			wantOutputs, wantGradient := compile(t, m, plain)(referenceWeights(m))
			outputs, gradient := compile(t, m, merged)(referenceWeights(m))
			Near(t, name, outputs, wantOutputs, 1e-9)
			NearByLargest(t, "the gradient of "+name, gradient, wantGradient, 1e-7)
		}
	}
}
