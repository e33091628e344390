package nn_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestProductByGraphIsEachGraphsOwn(t *testing.T) {
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		for _, orders := range [][]int{{3, 1, 20}, {nn.BlockRows, 1, 2, 5*nn.BlockRows + 1, nn.BlockRows - 1}} { // whole, and in blocks
			t.Run(fmt.Sprint(orders), func(t *testing.T) { checkProductByGraph(t, b, orders) })
		}
	})
}

// checkProductByGraph compares the products P with plain loops, and so the gradient of ‖P‖²/2.
func checkProductByGraph(t *testing.T, b compute.Backend, orders []int) {
	const k, width = 2, 3
	var graphs []*data.Graph
	for _, n := range orders {
		graphs = append(graphs, Must(data.NewGraph(n, nil))(t))
	}
	p := batch.NewPacker(graphs, nil, len(graphs)+1, dtypes.Float64) // one slot stays empty
	packed := p.Pack(p.All())
	owners, random := tensors.MustCopyFlatData[int32](packed[0]), rand.New(rand.NewPCG(1, 1))
	s, x := make([]float64, len(owners)*k), make([]float64, len(owners)*width)
	for _, values := range [][]float64{s, x} {
		for i := range values {
			values[i] = random.NormFloat64() // in the padding too
		}
	}

	terms := func(visit func(inP, inS, inX int)) {
		for row, owner := range owners {
			for i := 0; int(owner) < len(graphs) && i < k*width; i++ {
				visit(int(owner)*k*width+i, row*k+i/width, row*width+i%width)
			}
		}
	}
	products, alongS, alongX := make([]float64, p.Slots()*k*width), make([]float64, len(s)), make([]float64, len(x))
	terms(func(inP, inS, inX int) { products[inP] += s[inS] * x[inX] })
	terms(func(inP, inS, inX int) {
		alongS[inS] += products[inP] * x[inX]
		alongX[inX] += products[inP] * s[inS]
	})

	exec := MustNewExec(b, func(in []*Node) []*Node {
		products := nn.Batch(batch.SealPass(&batch.Pass{Graphs: p.Read(in[2:])})).ProductByGraph(in[0], in[1])
		return append(autodiff.Gradient(DivScalar(ReduceAllSum(Square(products)), 2), in[0], in[1]), products)
	})
	inputs := []*tensors.Tensor{tensors.FromFlatDataAndDimensions(s, len(owners), k), tensors.FromFlatDataAndDimensions(x, len(owners), width)}
	got := Must(exec.Call(append(inputs, packed...)))(t)
	Near(t, "the gradient along s", tensors.MustCopyFlatData[float64](got[0]), alongS, 1e-9)
	Near(t, "the gradient along x", tensors.MustCopyFlatData[float64](got[1]), alongX, 1e-9)
	Near(t, "the products", tensors.MustCopyFlatData[float64](got[2]), products, 1e-9)
}
