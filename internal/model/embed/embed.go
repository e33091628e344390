// Package embed is the first dense layer of a network whose vertices may have very many categories.
package embed

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
)

// Indexed counts the attributes and the label columns of features that data.Encoding.Indices wrote.
// It is zero for those of Encode.
type Indexed struct{ Attributes, Columns int }

// Params returns the weights of Linear. They have a row for each attribute, and then an embedding
// table for each label column.
func (i Indexed) Params(name string, features, width int) []nn.Param {
	params := nn.LinearParams(name, features, width)
	if i.Columns > 0 { // so few rows count for one vertex
		params[0].Spread = 1 / math.Sqrt(float64(i.Attributes+i.Columns))
	}
	return params
}

// Linear is nn.Batch.Linear on the one-hot features. Few categories are multiplied, and many are looked up.
func (i Indexed) Linear(b nn.Batch, name string, x *Node) *Node {
	if i.Columns == 0 {
		return b.Linear(name, x)
	}
	weight, bias := b.Weight(name+".weight"), b.Weight(name+".bias")
	tables := Concatenate([]*Node{weight, ZerosLike(bias)}, 0) // the last row is for unknown labels
	rows := ConvertDType(Slice(x, AxisRange(), AxisRange(i.Attributes)), dtypes.Int32)
	sum := Add(ReduceSum(Gather(tables, InsertAxes(rows, -1)), 1), bias)
	if i.Attributes == 0 {
		return sum
	}
	attributes := Slice(x, AxisRange(), AxisRange(0, i.Attributes))
	return Add(sum, nn.Product(attributes, Slice(weight, AxisRange(0, i.Attributes))))
}
