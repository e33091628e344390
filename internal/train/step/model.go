package step

import (
	"fmt"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
)

// Model is a network whose value is comparable: equal models share their compiled programs.
type Model = nn.Architecture

// Separable is a Model that can say how a batch may be split.
type Separable interface {
	// RowValues returns the number of values that its largest tensors hold for each vertex, or zero
	// if the batch must stay whole: if a graph's result depends on the rest of it, or a weight is Frozen.
	// The head of a Staged model may do both.
	RowValues() int
}

// Staged is a Separable model whose head may need the whole batch.
type Staged interface {
	// HeadNeedsBatch tells whether it does. The logits of Forward are then Head of Body.
	HeadNeedsBatch() bool
	// Body returns a row for each graph, which depends on no other graph, and draws no random numbers.
	Body(b nn.Batch) *Node
	// Head turns the rows of a whole batch into logits. Of the batch's tensors it may read only GraphMask.
	Head(b nn.Batch, rows *Node) *Node
}

func isStaged(m Model) bool {
	staged, ok := m.(Staged)
	return ok && staged.HeadNeedsBatch()
}

// RowValues returns that of a Separable model, and otherwise zero.
func RowValues(m Model) int {
	if separable, ok := m.(Separable); ok {
		return separable.RowValues()
	}
	return 0
}

// Size returns the number of a model's weights.
func Size(m Model) (size int) {
	for _, p := range m.Params() {
		size += p.Size()
	}
	return size
}

// Weights holds all of a model's parameters, one after another.
type Weights []float32

// Named returns the weights by parameter. The slices share w's memory.
func (w Weights) Named(m Model) map[string][]float32 {
	named := map[string][]float32{}
	for _, p := range m.Params() {
		named[p.Name] = w[:p.Size()]
		w = w[p.Size():]
	}
	return named
}

// Join is the inverse of Named.
func Join(m Model, named map[string][]float32) (w Weights, err error) {
	for _, p := range m.Params() {
		if len(named[p.Name]) != p.Size() {
			return nil, fmt.Errorf("%s has %d weights, but the settings call for %d", p.Name, len(named[p.Name]), p.Size())
		}
		w = append(w, named[p.Name]...)
	}
	return w, nil
}

// SplitWeights cuts the node of all weights into the model's parameters, by name and in order.
func SplitWeights(m Model, flat *Node) (named map[string]*Node, ordered []*Node) {
	named = map[string]*Node{}
	at := 0
	for _, p := range m.Params() {
		named[p.Name] = Reshape(Slice(flat, AxisRange(at, at+p.Size())), p.Dims...)
		ordered, at = append(ordered, named[p.Name]), at+p.Size()
	}
	return named, ordered
}
