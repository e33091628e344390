package nn

import (
	"fmt"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Epsilon is added to a variance before a norm divides by its root.
const Epsilon = 1e-5

// momentum is the weight of a batch in BatchNorm's running statistics.
const momentum = 0.1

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
	centred := Sub(x, ReduceAndKeep(x, ReduceMean, 1))
	variance := ReduceAndKeep(Square(centred), ReduceMean, 1)
	return b.gainAndBias(name, Div(centred, Sqrt(AddScalar(variance, Epsilon))))
}

// BatchNormParams returns the weights of [Batch.BatchNorm]: those of a LayerNorm, and the running
// statistics name.mean and name.variance.
func BatchNormParams(name string, width int) []Param {
	return append(LayerNormParams(name, width),
		Param{Name: name + ".mean", Dims: []int{1, width}, Frozen: true},
		Param{Name: name + ".variance", Dims: []int{1, width}, Centre: 1, Frozen: true})
}

// BatchNorm gives each column of x [rows, width] the mean 0 and the variance 1, and then applies a gain and
// a bias. Each row counts as often as mask [rows] says: pass [Batch.VertexMask] or [Batch.GraphMask].
// Outside training it uses the running statistics, so that a graph's result does not depend on its batch.
func (b Batch) BatchNorm(name string, x, mask *Node) *Node {
	checkWidth(name, x, b.Weight(name+".gain").Shape().Dim(1))
	if rows := x.Shape().Dim(0); mask.Rank() != 1 || mask.Shape().Dim(0) != rows {
		panic(fmt.Errorf("the layer %q has %d rows and a mask of %v: vertices need VertexMask, and graphs need GraphMask", name, rows, mask.Shape().Dimensions))
	}
	defer b.vouch()()
	mean, variance := b.Weight(name+".mean"), b.Weight(name+".variance")
	isDivided := b.pass().Shared != nil && mask != b.GraphMask() // other micro-batches have further rows
	if b.Training() {
		b.noteNorm(mask)
		x = ops.Kept(x)
		m := momentsOf(x, mask)
		if isDivided {
			m = b.ofAllMicroBatches(m)
		}
		mean, variance = m.mean, m.variance
		b.track(name+".mean", mean)
		b.track(name+".variance", m.unbiasedVariance())
	}
	scale := Barrier(Reciprocal(Sqrt(AddScalar(variance, Epsilon))))
	if isDivided {
		mean, scale = b.pass().Spread(mean), b.pass().Spread(scale)
	}
	return b.gainAndBias(name, Mul(Sub(x, mean), scale))
}

func (b Batch) noteNorm(mask *Node) {
	notes := b.notes()
	notes.NeedsOthers = true
	if mask == b.GraphMask() {
		return
	}
	notes.RowNorms++
	if mask != b.graphs().Mask { // it would not count merged vertices
		notes.NeedsOwnRows = true
	}
}

// moments has the number of some rows, and the mean and the variance [1, width] of their columns.
type moments struct{ count, mean, variance *Node }

func momentsOf(x, mask *Node) moments {
	count := ReduceAllSum(mask)
	divisor := MaxScalar(count, 1) // a batch may have no clusters
	average := func(x *Node) *Node { return Div(ReduceAndKeep(Mul(x, column(mask)), ReduceSum, 0), divisor) }
	mean := average(x)
	return moments{count, mean, average(Square(Sub(x, mean)))}
}

func (m moments) unbiasedVariance() *Node {
	return Mul(m.variance, Div(MaxScalar(m.count, 1), MaxScalar(MinusOne(m.count), 1)))
}

// ofAllMicroBatches joins their moments by the law of total variance. Its difference of squares needs float64.
func (b Batch) ofAllMicroBatches(own moments) moments {
	wide := func(x *Node) *Node { return ConvertDType(x, dtypes.Float64) }
	narrow := func(x *Node) *Node { return ConvertDType(x, own.mean.DType()) }
	ownCount, ownMean := wide(own.count), wide(own.mean)
	count := b.pass().Pooled(ownCount)
	average := func(x *Node) *Node { return Div(b.pass().Pooled(Mul(x, MaxScalar(ownCount, 1))), MaxScalar(count, 1)) }
	mean := average(ownMean)
	variance := Sub(average(Add(wide(own.variance), Square(ownMean))), Square(mean))
	return moments{narrow(count), narrow(mean), narrow(variance)}
}

// track moves a running statistic towards a batch's value.
func (b Batch) track(name string, value *Node) {
	pass := b.pass()
	if pass.Statistics == nil {
		pass.Statistics = map[string]*Node{}
	}
	pass.Statistics[name] = Add(MulScalar(b.Weight(name), 1-momentum), MulScalar(value, momentum))
}

func (b Batch) gainAndBias(name string, x *Node) *Node {
	return Add(Mul(x, b.Weight(name+".gain")), b.Weight(name+".bias"))
}
