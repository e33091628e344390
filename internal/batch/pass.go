package batch

import (
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/support/xslices"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
)

// Pass is one forward pass: what it computes from, and what it leaves for the training loop.
type Pass struct {
	Weights map[string]*Node
	Graphs  Graphs
	// Lambda is the kernel's decay. It is an input so that runs that differ in it share programs.
	Lambda *Node
	// Solver is for the walks of nn.Batch.Walks.
	Solver fixedpoint.Settings
	// Training is false when graphs are only scored.
	Training bool
	// Random returns new values uniform in [0, 1), shaped like its argument. It is set when Training.
	Random func(like *Node) *Node
	// Perturb shifts the embedded vertices. It is set when Training, if the optimiser is adversarial.
	Perturb func(embedded *Node) *Node

	// Shared is nil unless the graphs are a micro-batch that needs the others.
	Shared *Shared

	// Notes collects what package allowed needs to know of the operations of nn.
	Notes Notes
	// Dense collects the dense layers by their outputs, so that a similarity can see through them.
	Dense map[*Node]Dense
	// Statistics collects new values for the weights that are measured and not learnt.
	Statistics map[string]*Node
	// Solves collects the fixed-point solves, each with outcomes [G, ·].
	Solves []*fixedpoint.Result
}

// Dense is the layer Input·Weight + Bias.
type Dense struct{ Input, Weight, Bias *Node }

// Outcomes returns those of all the solves, side by side: [G, ·].
func (p *Pass) Outcomes() *Node {
	return Concatenate(xslices.Map(p.Solves, func(solve *fixedpoint.Result) *Node { return solve.Forward.Outcome }), 1)
}

// SealedPass is a Pass as the public API hands it round, with its fields out of users' reach.
type SealedPass struct{ pass *Pass }

// SealPass hides a pass. The result converts to an nn.Batch.
func SealPass(p *Pass) SealedPass { return SealedPass{p} }

// Inside returns the pass of an nn.Batch.
func Inside[Batch ~struct{ pass *Pass }](b Batch) *Pass { return SealedPass(b).pass }
