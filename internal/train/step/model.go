package step

import (
	"fmt"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
)

// Model is a network whose value is comparable: equal models share their compiled programs.
type Model = nn.Architecture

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
