package nn

import (
	"fmt"
	"math"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
)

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
	return b.dense(batch.Dense{Input: x, Weight: weight, Bias: b.Weight(name + ".bias")})
}

func (b Batch) dense(layer batch.Dense) *Node {
	output := Add(Product(layer.Input, layer.Weight), layer.Bias)
	pass := b.pass()
	if pass.Dense == nil {
		pass.Dense = map[*Node]batch.Dense{}
	}
	pass.Dense[output] = layer
	return output
}

// EmbedParams returns the weights of [Batch.Embed], which are those of a dense layer on one-hot features.
func EmbedParams(name string, shape Shape, width int) []Param {
	params := LinearParams(name, shape.Features, width)
	if shape.LabelColumns > 0 { // so few rows count for one vertex
		params[0].Spread = 1 / math.Sqrt(float64(shape.Attributes+shape.LabelColumns))
	}
	return params
}

// Embed is a dense layer on the vertices' features, and returns [n, width]. Few categories are multiplied,
// and many are looked up. It is also where the adversarial augmentation of the setting FLAG shifts the vertices.
func (b Batch) Embed(name string, shape Shape) *Node {
	var embedded *Node
	if shape.LabelColumns == 0 {
		embedded = b.Linear(name, b.Features())
	} else {
		embedded = b.lookUp(name, shape.Attributes)
	}
	if perturb := b.pass().Perturb; perturb != nil {
		return perturb(embedded)
	}
	return embedded
}

// lookUp is Linear for features that have so many attributes, and then the weight's row for each label.
func (b Batch) lookUp(name string, attributes int) *Node {
	x, weight, bias := b.Features(), b.Weight(name+".weight"), b.Weight(name+".bias")
	tables := Concatenate([]*Node{weight, ZerosLike(bias)}, 0) // the last row is for unknown labels
	rows := ConvertDType(Slice(x, AxisRange(), AxisRange(attributes)), dtypes.Int32)
	sum := Add(ReduceSum(Gather(tables, InsertAxes(rows, -1)), 1), bias)
	if attributes == 0 {
		return sum
	}
	return Add(sum, Product(Slice(x, AxisRange(), AxisRange(0, attributes)), Slice(weight, AxisRange(0, attributes))))
}

// Dropout zeroes a fraction of x while training, and scales the rest up. A fraction of zero or less leaves x as it is.
func (b Batch) Dropout(x *Node, fraction float64) *Node {
	if !b.Training() || fraction <= 0 {
		return x
	}
	kept := GreaterOrEqual(b.Random(x), ConstAs(x, fraction))
	return DivScalar(Mul(x, ConvertDType(kept, x.DType())), 1-fraction)
}

func checkWidth(name string, x *Node, width int) {
	if x.Rank() != 2 || x.Shape().Dim(1) != width {
		panic(fmt.Errorf("the layer %q takes rows of %d values, as Params says, but was given a tensor of %v", name, width, x.Shape().Dimensions))
	}
}
