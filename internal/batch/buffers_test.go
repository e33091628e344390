package batch

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestATrayKeepsItsMemoryAndNothingOfAnEarlierPart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var graphs []*data.Graph
	var features, measures [][]float32
	for _, vertices := range []int{5, 30, 1, 9, 25, 3, 200} { // directed and weighted, and the large ones have hubs
		graphs = append(graphs, RandomGraph(random, vertices, 0.6, true, true))
		features, measures = append(features, xslices.Iota(float32(1), 2*vertices)), append(measures, xslices.Iota(float32(7), vertices))
	}
	for _, dtype := range []dtypes.DType{dtypes.Float32, dtypes.Float64} {
		whole := NewPacker(graphs, features, 4, dtype)
		whole.AddEdges(2, func(i int) EdgeList {
			loops := xslices.Iota(int32(0), graphs[i].Order())
			return EdgeList{From: loops, To: loops, Features: features[i]}
		})
		whole.AddMeasures(1, measures)
		p := whole.InMicroBatches(96)

		var buffers Buffers
		lastSize, reused := -1, 0
		for _, picked := range [][]int{{1, 4, 0}, {5, 2}, {6}, {3}, {4, 1}} {
			before := slices.Clone(buffers.Tensors())
			buffers.Rewind()
			p.Put(&buffers, picked)
			for i, want := range p.Pack(picked) {
				if !buffers.Tensors()[i].Equal(want) {
					t.Errorf("%v: tensor %d of %v is not the one that is packed afresh", dtype, i, picked)
				}
				Must(buffers.Tensors()[i].Buffer(XLA(t), 0))(t)
			}
			same := slices.Equal(before, buffers.Tensors())
			if same != (p.PaddedSize(picked) == lastSize) {
				t.Errorf("%v has the size %d after %d, and has the same tensors: %v", picked, p.PaddedSize(picked), lastSize, same)
			}
			if lastSize = p.PaddedSize(picked); same {
				reused++
			}
		}
		if reused != 2 {
			t.Errorf("%d micro-batches were packed in place", reused)
		}
		buffers.Free()
	}
}
