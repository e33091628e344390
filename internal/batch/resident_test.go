package batch_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestABatchCutOnTheDeviceIsThePackedOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var graphs []*data.Graph
	var features [][]float32
	for _, vertices := range []int{5, 60, 1, 9, 40, 3} { // directed and weighted, and the large ones have hubs
		graphs = append(graphs, RandomGraph(random, vertices, 0.6, true, true))
		features = append(features, xslices.Iota(random.Float32(), 2*vertices))
	}
	packer := batch.NewPacker(graphs, features, 4, dtypes.Float32)
	if packer.Levels < 2 {
		t.Fatal("there are no hubs")
	}
	resident := packer.Resident()
	for _, picked := range [][]int{{4, 0, 1, 5}, {5, 2}} {
		differences := Compute(t, XLA(t), dtypes.Float32, func(in []*Node) (differences []*Node) {
			constants := func(all []*tensors.Tensor) []*Node {
				return xslices.Map(all, func(x *tensors.Tensor) *Node { return ConstTensor(in[0].Graph(), x) })
			}
			cut := resident.Cut(constants(resident.Tensors()), constants(resident.Locate(picked)), resident.Widen(nil, picked))
			for i, packed := range constants(packer.Pack(picked)) {
				cut[i].AssertDims(packed.Shape().Dimensions...)
				differences = append(differences, ReduceAllMax(Abs(Sub(cut[i], packed))))
			}
			return differences
		}, 0.0)
		for i, difference := range differences {
			if difference[0] != 0 {
				t.Errorf("tensor %d of %v differs by %v", i, picked, difference)
			}
		}
	}
}
