// Package train is the one training loop: Adam on a task's loss, with the best epoch chosen on
// validation graphs.
package train

import (
	"fmt"
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
)

// Model is a network that classifies graphs. Its value must be comparable: equal models share
// their compiled programs.
type Model interface {
	Params() []Param
	Forward(in Input) Output
}

// Separable is a Model that can say how a batch may be split.
type Separable interface {
	// RowValues returns the number of values that its largest tensors hold for each vertex, or zero
	// if a graph's result depends on the rest of the batch, which must then stay whole.
	RowValues() int
}

// Param is one tensor of weights. It starts uniform in Centre ± Spread.
type Param struct {
	Name           string
	Dims           []int
	Centre, Spread float64
	// Measured marks a statistic, such as BatchNorm's, which Output.Statistics sets and Adam leaves alone.
	Measured bool
}

// Size returns the number of weights.
func (p Param) Size() int {
	size := 1
	for _, d := range p.Dims {
		size *= d
	}
	return size
}

// Size returns the number of a model's weights.
func Size(m Model) (size int) {
	for _, p := range m.Params() {
		size += p.Size()
	}
	return size
}

// Linear returns the parameters name.weight and name.bias, which start as PyTorch's do.
func Linear(name string, inputs, outputs int) []Param {
	spread := 1 / math.Sqrt(float64(inputs))
	return []Param{
		{Name: name + ".weight", Dims: []int{inputs, outputs}, Spread: spread},
		{Name: name + ".bias", Dims: []int{1, outputs}, Spread: spread},
	}
}

// Input is what a model computes from.
type Input struct {
	Weights map[string]*Node
	Graphs  batch.Graphs
	// Lambda is the kernel's decay. It is an input so that runs that differ in it share programs.
	Lambda *Node
	// Training is false when graphs are only scored.
	Training bool
	// Random returns new values uniform in [0, 1), shaped like its argument. It is set when Training.
	Random func(like *Node) *Node
	// Perturb shifts the embedded vertices. It is set when Training, if the Optimiser is Adversarial.
	Perturb func(embedded *Node) *Node
}

// Output is what a model computes for G graphs.
type Output struct {
	// Logits is [G, outputs], and Embedding is [G, ·].
	Logits, Embedding *Node
	// Solve is the model's fixed-point solve, with outcomes [G, ·], or nil.
	Solve *fixedpoint.Result
	// Penalty is a scalar that training adds to the mean loss, or nil. Reported losses leave it out.
	Penalty *Node
	// Statistics holds new values for the Measured parameters.
	Statistics map[string]*Node
}

// Weights holds all of a model's parameters, one after another.
type Weights []float32

// Named returns the weights by parameter. The slices share w's memory.
func (w Weights) Named(m Model) map[string][]float32 {
	named := map[string][]float32{}
	for _, p := range m.Params() {
		named[p.Name], w = w[:p.Size()], w[p.Size():]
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

// split cuts the node of all weights into the model's parameters, by name and in order.
func split(m Model, flat *Node) (named map[string]*Node, ordered []*Node) {
	named = map[string]*Node{}
	at := 0
	for _, p := range m.Params() {
		named[p.Name] = Reshape(Slice(flat, AxisRange(at, at+p.Size())), p.Dims...)
		ordered, at = append(ordered, named[p.Name]), at+p.Size()
	}
	return named, ordered
}
