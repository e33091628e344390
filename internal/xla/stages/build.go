package stages

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Build returns the outputs of one stage, given the nodes of its [Plan.Inputs].
func (p *Plan) Build(number int, inputs []*Node, compute Computation) []*Node {
	stage := p.Stages[number]
	c := cutter{givenSums: map[int]*Node{}, givenKept: map[int]*Node{}}
	at := 0
	for _, sum := range stage.ReadsSums {
		shape := p.Sums[sum]
		values := Slice(inputs[0], AxisRange(at, at+shape.Size()))
		c.givenSums[sum] = Reshape(ConvertDType(values, shape.DType), shape.Dimensions...)
		at += shape.Size()
	}
	for i, kept := range stage.ReadsKept {
		c.givenKept[kept] = inputs[1+i]
	}

	ops.Cutting(inputs[0].Graph(), &c, func() {
		results := compute()
		c.terms = append(c.terms, results...)
	})

	var terms []*Node
	for _, sum := range stage.AddsTo {
		terms = append(terms, Reshape(ConvertDType(c.terms[sum], dtypes.Float64), -1))
	}
	outputs := []*Node{Concatenate(terms, 0)}
	for _, kept := range stage.Keeps {
		outputs = append(outputs, c.kept[kept])
	}
	return outputs
}

// cutter is the ops.Cutter that puts a stage's inputs in the place of their marks.
type cutter struct {
	givenSums, givenKept map[int]*Node
	terms, kept          []*Node
}

func (c *cutter) Keep(x *Node) *Node {
	if given, isGiven := c.givenKept[len(c.kept)]; isGiven {
		x = given
	}
	c.kept = append(c.kept, x)
	return x
}

func (c *cutter) Sum(x *Node) *Node {
	given, isGiven := c.givenSums[len(c.terms)]
	c.terms = append(c.terms, x)
	if !isGiven { // no output of this stage depends on it
		return BroadcastToShape(ConstAs(x, math.NaN()), x.Shape())
	}
	return given
}

// Totals has the values of each sum, as far as the stages have come.
type Totals [][]float64

// Add adds up what the micro-batches returned first in a stage, in their order.
func (p *Plan) Add(number int, totals Totals, terms [][]float64) {
	all := terms[0]
	for _, further := range terms[1:] {
		floats.Add(all, further)
	}
	for _, sum := range p.Stages[number].AddsTo {
		size := p.Sums[sum].Size()
		totals[sum], all = all[:size], all[size:]
	}
}

// Put writes the first of a stage's Inputs.
func (p *Plan) Put(number int, totals Totals, input []float64) {
	for _, sum := range p.Stages[number].ReadsSums {
		input = input[copy(input, totals[sum]):]
	}
}
