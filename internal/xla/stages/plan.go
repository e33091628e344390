// Package stages cuts a computation on one micro-batch at its sums over all micro-batches, such as a BatchNorm's.
//
// Each stage is a program. It returns its terms of the next sums, and the tensors that later stages will read.
// The host adds the terms up, and starts the next stage. All stages build the whole computation, with
// inputs in place of what earlier ones have made, and XLA drops what a stage's outputs do not need.
package stages

import (
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Computation returns tensors whose sums over the micro-batches are its results. It must build the same nodes every time.
type Computation func() (results []*Node)

// Plan lists the stages of a computation. Sums and kept tensors are numbered in the order in which it marks them.
type Plan struct {
	Stages []Stage
	// Sums and Kept have their shapes. The results are the last sums, from FirstResult on.
	Sums, Kept  []shapes.Shape
	FirstResult int
}

// Stage says what one program takes and returns.
type Stage struct {
	// It takes these sums as one vector of float64, and then these kept tensors.
	ReadsSums, ReadsKept []int
	// It returns its terms of these sums as such a vector, and then these kept tensors.
	AddsTo, Keeps []int
	// Frees lists the kept tensors that no later stage reads.
	Frees []int
}

// marks is the ops.Cutter that only notes where a computation can be cut.
type marks struct{ sums, kept []*Node }

func (m *marks) Keep(x *Node) *Node { return mark(&m.kept, x) }
func (m *marks) Sum(x *Node) *Node  { return mark(&m.sums, x) }

func mark(list *[]*Node, x *Node) *Node {
	marked := Identity(x)
	*list = append(*list, marked)
	return marked
}

// NewPlan builds the computation into g, and gives each piece of it to the earliest stage that can compute it.
func NewPlan(g *Graph, compute Computation) *Plan {
	var m marks
	p := &Plan{}
	ops.Cutting(g, &m, func() {
		results := compute()
		p.FirstResult = len(m.sums)
		for _, result := range results {
			m.Sum(result)
		}
	})
	flow := ops.FlowOf(g)
	needed := flow.Needed(m.sums[p.FirstResult:], nil)
	knownAt := earliestStages(flow, needed, m.sums)

	for number, sum := range m.sums {
		p.Sums = append(p.Sums, sum.Shape())
		if stage, isNeeded := knownAt[sum]; isNeeded {
			p.Stages = append(p.Stages, make([]Stage, max(0, stage-len(p.Stages)))...)
			p.Stages[stage-1].AddsTo = append(p.Stages[stage-1].AddsTo, number)
		}
	}
	for _, kept := range m.kept {
		p.Kept = append(p.Kept, kept.Shape())
	}
	for number := range slices.Backward(p.Stages) {
		p.findInputs(number, flow, m, knownAt)
	}
	return p
}

// earliestStages returns the first stage that can know each node. For a sum that is the one after its terms'.
func earliestStages(flow ops.Flow, nodes, sums []*Node) map[*Node]int {
	knownAt := map[*Node]int{}
	for _, n := range nodes {
		stage := 0
		for _, source := range flow.Sources(n) {
			stage = max(stage, knownAt[source])
		}
		if slices.Contains(sums, n) {
			stage++
		}
		knownAt[n] = stage
	}
	return knownAt
}

// findInputs completes a stage whose outputs are known, and has earlier stages keep what it reads.
func (p *Plan) findInputs(number int, flow ops.Flow, m marks, knownAt map[*Node]int) {
	stage := &p.Stages[number]
	var outputs []*Node
	for _, sum := range stage.AddsTo {
		outputs = append(outputs, m.sums[sum].Inputs()[0])
	}
	for _, kept := range stage.Keeps {
		outputs = append(outputs, m.kept[kept])
	}
	isSum := func(n *Node) bool { return slices.Contains(m.sums, n) }
	isKeptEarlier := func(n *Node) bool { return knownAt[n] < number && slices.Contains(m.kept, n) }
	for _, n := range flow.Needed(outputs, func(n *Node) bool { return isSum(n) || isKeptEarlier(n) }) {
		switch {
		case isSum(n):
			stage.ReadsSums = append(stage.ReadsSums, slices.Index(m.sums, n))
		case isKeptEarlier(n):
			kept, maker := slices.Index(m.kept, n), &p.Stages[knownAt[n]]
			stage.ReadsKept = append(stage.ReadsKept, kept)
			if !slices.Contains(maker.Keeps, kept) {
				maker.Keeps, stage.Frees = append(maker.Keeps, kept), append(stage.Frees, kept)
			}
		}
	}
}

// Inputs returns the shapes that a stage takes beside the computation's own inputs.
func (p *Plan) Inputs(number int) []shapes.Shape {
	stage, values := p.Stages[number], 0
	for _, sum := range stage.ReadsSums {
		values += p.Sums[sum].Size()
	}
	inputs := []shapes.Shape{shapes.Make(dtypes.Float64, max(1, values))}
	for _, kept := range stage.ReadsKept {
		inputs = append(inputs, p.Kept[kept])
	}
	return inputs
}

// HasSumsOf tells whether micro-batches of the two plans can go through their stages together.
func (p *Plan) HasSumsOf(other *Plan) bool {
	addToSame := func(a, b Stage) bool { return slices.Equal(a.AddsTo, b.AddsTo) }
	return p == other || slices.EqualFunc(p.Sums, other.Sums, shapes.Shape.Equal) && slices.EqualFunc(p.Stages, other.Stages, addToSame)
}
