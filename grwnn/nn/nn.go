// Package nn is what an architecture is made of. A type with two methods, [Architecture], becomes a model
// like the built-in ones when it is given to grwnn.Register.
//
// Its forward function builds a GoMLX computation, and may use any operation of
// github.com/gomlx/gomlx/core/graph beside the methods of [Batch]. Like all graph-building code it
// panics if shapes disagree, and grwnn.Fit returns that as an error.
package nn

import . "github.com/gomlx/gomlx/core/graph"

// Architecture is a network that reads graphs.
type Architecture interface {
	// Params lists the weights. Their names must differ.
	Params() []Param
	// Forward builds the computation for one batch. It runs once for each size of batch, when that is
	// compiled, and must build the same computation every time.
	Forward(b Batch) Output
}

// Shape holds the sizes with which an architecture is built.
type Shape struct {
	// Features is the width of [Batch.Features], and Outputs is the width that Output.Logits must have.
	// EdgeFeatures is the width of [Edges.Features], or zero if they were not asked for.
	// The dataset decides these.
	Features, EdgeFeatures, Outputs int
	// Attributes and LabelColumns are zero unless the architecture was registered with ManyCategories, and there are many.
	// [Batch.Features] then has so many attributes, and for each column of labels one index among the Features.
	Attributes, LabelColumns int
	// EdgeKinds counts the kinds of edge that walks can tell apart, or is zero if they were not asked for.
	EdgeKinds int

	// The settings of the same names decide these.
	Width, Layers                int
	HiddenGraphs, HiddenVertices int
	// Dropout is the fraction to give to [Batch.Dropout].
	Dropout float64
}

// Output is what an architecture computes for the G graphs of a batch.
type Output struct {
	// Logits is [G, Shape.Outputs]: a score for each class, or the value of a regression.
	Logits *Node
	// Embedding [G, ·] is what a prediction shows under that name. Nil means the logits.
	Embedding *Node
	// Penalty is a scalar that training adds to the mean loss, or nil. Reported losses leave it out.
	Penalty *Node
}

// Param is one tensor of weights. It starts uniform in Centre ± Spread.
type Param struct {
	Name           string
	Dims           []int
	Centre, Spread float64
	// Frozen hides the tensor from the optimiser. It stays as it was drawn, unless it is one of the running
	// statistics that [Batch.BatchNorm] sets. Any other weight that the loss has no gradient by is an error.
	Frozen bool
}

// Size returns the number of weights.
func (p Param) Size() int {
	size := 1
	for _, d := range p.Dims {
		size *= d
	}
	return size
}
