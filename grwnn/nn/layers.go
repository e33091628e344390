package nn

import (
	"fmt"
	"math"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// ReLU is max(x, 0).
func ReLU(x *Node) *Node { return MaxScalar(x, 0) }

// Product is the matrix product of a [m, k] and b [k, n], or of two equally long stacks of them.
// Its gradient is about ten times as fast as that of GoMLX's own.
func Product(a, b *Node) *Node { return ops.Product(a, b) }

// LinearParams returns the weights of [Batch.Linear], name.weight and name.bias. They start as PyTorch's do.
func LinearParams(name string, inputs, outputs int) []Param {
	spread := 1 / math.Sqrt(float64(inputs))
	return []Param{
		{Name: name + ".weight", Dims: []int{inputs, outputs}, Spread: spread},
		{Name: name + ".bias", Dims: []int{1, outputs}, Spread: spread},
	}
}

// Linear is a dense layer. It turns x [rows, inputs] into [rows, outputs].
func (b Batch) Linear(name string, x *Node) *Node {
	weight := b.Weight(name + ".weight")
	checkWidth(name, x, weight.Shape().Dim(0))
	return Add(Product(x, weight), b.Weight(name+".bias"))
}

// LayerNormParams returns the weights of [Batch.LayerNorm], name.gain and name.bias.
func LayerNormParams(name string, width int) []Param {
	return []Param{
		{Name: name + ".gain", Dims: []int{1, width}, Centre: 1},
		{Name: name + ".bias", Dims: []int{1, width}},
	}
}

// LayerNorm gives each row of x [rows, width] the mean 0 and the variance 1, and then applies a gain and a bias.
func (b Batch) LayerNorm(name string, x *Node) *Node {
	checkWidth(name, x, b.Weight(name+".gain").Shape().Dim(1))
	centred := layer.Centre(x)
	return b.pass().Scale(name, Div(centred, layer.Deviation(centred)))
}

// BatchNormParams returns the weights of [Batch.BatchNorm]: those of a LayerNorm, and the running
// statistics name.mean and name.variance.
func BatchNormParams(name string, width int) []Param {
	return append(LayerNormParams(name, width),
		Param{Name: name + ".mean", Dims: []int{1, width}, Frozen: true},
		Param{Name: name + ".variance", Dims: []int{1, width}, Centre: 1, Frozen: true})
}

// BatchNorm gives each column of x [rows, width] the mean 0 and the variance 1, and then applies a gain and
// a bias. Only the rows count at which mask [rows] is 1: pass [Batch.VertexMask] or [Batch.GraphMask].
// Outside training it uses the running statistics, so that a graph's result does not depend on its batch.
func (b Batch) BatchNorm(name string, x, mask *Node) *Node {
	checkWidth(name, x, b.Weight(name+".gain").Shape().Dim(1))
	if rows := x.Shape().Dim(0); mask.Rank() != 1 || mask.Shape().Dim(0) != rows {
		panic(fmt.Errorf("the layer %q has %d rows and a mask of %v: vertices need VertexMask, and graphs need GraphMask", name, rows, mask.Shape().Dimensions))
	}
	return b.pass().Scale(name, b.pass().Standardise(name, x, mask))
}

// Dropout zeroes a share of x while training, and scales the rest up. A share of zero or less leaves x as it is.
func (b Batch) Dropout(x *Node, share float64) *Node {
	if !b.Training() || share <= 0 {
		return x
	}
	kept := GreaterOrEqual(b.pass().Random(x), ConstAs(x, share))
	return DivScalar(Mul(x, ConvertDType(kept, x.DType())), 1-share)
}

func checkWidth(name string, x *Node, width int) {
	if x.Rank() != 2 || x.Shape().Dim(1) != width {
		panic(fmt.Errorf("the layer %q takes rows of %d values, as Params says, but was given a tensor of %v", name, width, x.Shape().Dimensions))
	}
}
