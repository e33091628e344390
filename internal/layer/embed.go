package layer

import (
	"math"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/train"
)

// Indexed counts the attributes and the label columns of features that data.Encoding.Indices wrote.
// It is zero for those of Encode.
type Indexed struct{ Attributes, Columns int }

// EmbedParams returns the parameters of Embed. Its weight has a row for each attribute, and then an
// embedding table for each label column.
func EmbedParams(name string, features int, indexed Indexed, width int) []train.Param {
	params := train.Linear(name, features, width)
	if indexed.Columns > 0 { // so few rows count for one vertex
		params[0].Spread = 1 / math.Sqrt(float64(indexed.Attributes+indexed.Columns))
	}
	return params
}

// Embed is Linear on the one-hot features. Few categories are multiplied, and many are looked up.
func Embed(w map[string]*Node, name string, x *Node, indexed Indexed) *Node {
	if indexed.Columns == 0 {
		return Linear(w, name, x)
	}
	weight := w[name+".weight"]
	tables := Concatenate([]*Node{weight, ZerosLike(w[name+".bias"])}, 0) // the last row is for unknown labels
	rows := ConvertDType(Slice(x, AxisRange(), AxisRange(indexed.Attributes)), dtypes.Int32)
	sum := Add(ReduceSum(Gather(tables, InsertAxes(rows, -1)), 1), w[name+".bias"])
	if indexed.Attributes > 0 {
		sum = Add(sum, compat.Product(Slice(x, AxisRange(), AxisRange(0, indexed.Attributes)), Slice(weight, AxisRange(0, indexed.Attributes))))
	}
	return sum
}
