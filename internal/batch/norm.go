package batch

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// epsilon is added to a variance before a norm divides by its root.
const epsilon = 1e-5

// momentum is the weight of a batch in BatchNorm's running statistics.
const momentum = 0.1

// Standardise is BatchNorm before its gain and bias, in which each row of x counts mask [rows] times.
// While training it records the new running statistics.
func (p *Pass) Standardise(name string, x, mask *Node) *Node {
	mean, variance := p.Weight(name+".mean"), p.Weight(name+".variance")
	if p.Training {
		count := MaxScalar(ReduceAllSum(mask), 1) // a batch may have no clusters
		average := func(x *Node) *Node { return Div(ReduceAndKeep(Mul(x, InsertAxes(mask, -1)), ReduceSum, 0), count) }
		mean = average(x)
		variance = average(Square(Sub(x, mean)))
		unbiased := Mul(variance, Div(count, MaxScalar(MinusOne(count), 1)))
		p.measure(name+".mean", mean)
		p.measure(name+".variance", unbiased)
	}
	return Mul(Sub(x, mean), ops.Barrier(Reciprocal(Sqrt(AddScalar(variance, epsilon)))))
}

// measure moves a running statistic towards a batch's value.
func (p *Pass) measure(name string, value *Node) {
	if p.Statistics == nil {
		p.Statistics = map[string]*Node{}
	}
	p.Statistics[name] = Add(MulScalar(p.Weight(name), 1-momentum), MulScalar(value, momentum))
}

// Scale applies a norm's gain and bias.
func (p *Pass) Scale(name string, x *Node) *Node {
	return Add(Mul(x, p.Weight(name+".gain")), p.Weight(name+".bias"))
}
