// Package layer holds the pieces that several networks share. They follow PyTorch's conventions.
package layer

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/train"
)

// Epsilon is added to a variance before a norm divides by its root.
const Epsilon = 1e-5

// momentum is the weight of a batch in BatchNorm's running statistics.
const momentum = 0.1

// Linear applies the parameters of train.Linear to the rows of x.
func Linear(w map[string]*Node, name string, x *Node) *Node {
	return Add(compat.Product(x, w[name+".weight"]), w[name+".bias"])
}

// ReLU is max(x, 0).
func ReLU(x *Node) *Node { return MaxScalar(x, 0) }

// Dropout zeroes a share of x while training, and scales the rest up.
func Dropout(in train.Input, x *Node, share float64) *Node {
	if !in.Training || share <= 0 {
		return x
	}
	kept := ConvertDType(GreaterOrEqual(in.Random(x), ConstAs(x, share)), x.DType())
	return DivScalar(Mul(x, kept), 1-share)
}

// NormParams returns the parameters of a BatchNorm.
func NormParams(name string, width int) []train.Param {
	dims := []int{1, width}
	return []train.Param{
		{Name: name + ".gain", Dims: dims, Centre: 1},
		{Name: name + ".bias", Dims: dims},
		{Name: name + ".mean", Dims: dims, Measured: true},
		{Name: name + ".variance", Dims: dims, Centre: 1, Measured: true},
	}
}

// Standardise is BatchNorm before its gain and bias, over the rows of x at which mask [rows] is 1.
// While training it leaves the new running statistics in out.
func Standardise(in train.Input, out *train.Output, name string, x, mask *Node) *Node {
	mean, variance := in.Weights[name+".mean"], in.Weights[name+".variance"]
	if in.Training {
		count, weights := ReduceAllSum(mask), InsertAxes(mask, -1)
		average := func(x *Node) *Node { return Div(ReduceAndKeep(Mul(x, weights), ReduceSum, 0), count) }
		running := func(old, value *Node) *Node { return Add(MulScalar(old, 1-momentum), MulScalar(value, momentum)) }
		oldMean, oldVariance := mean, variance
		mean = average(x)
		variance = average(Square(Sub(x, mean)))
		if out.Statistics == nil {
			out.Statistics = map[string]*Node{}
		}
		out.Statistics[name+".mean"] = running(oldMean, mean)
		out.Statistics[name+".variance"] = running(oldVariance, Mul(variance, Div(count, MaxScalar(MinusOne(count), 1))))
	}
	return Mul(Sub(x, mean), compat.Stored(Reciprocal(Sqrt(AddScalar(variance, Epsilon)))))
}

// Scale applies a norm's gain and bias.
func Scale(w map[string]*Node, name string, x *Node) *Node {
	return Add(Mul(x, w[name+".gain"]), w[name+".bias"])
}

// BatchNorm is Standardise and then Scale.
func BatchNorm(in train.Input, out *train.Output, name string, x, mask *Node) *Node {
	return Scale(in.Weights, name, Standardise(in, out, name, x, mask))
}
