package batch

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Shared is set in the pass of a micro-batch whose model needs the rest of the batch.
//
// The micro-batch then has only its own rows, but a slot for every graph of the batch. Pooling adds the slots up over the
// micro-batches, so from there on each computes the same values as a whole batch would. Of K micro-batches,
// each takes 1/K of the gradient through those values.
type Shared struct {
	// Present is that of the whole batch.
	Present *Node
	// Count is K.
	Count *Node
}

// GraphMask returns [G], with 1 for a graph of the whole batch.
func (p *Pass) GraphMask() *Node {
	if p.Shared != nil {
		return p.Shared.Present
	}
	return p.Graphs.Present
}

// Pooled turns what these rows add to x into the value of the whole batch.
func (p *Pass) Pooled(x *Node) *Node {
	if p.Shared == nil {
		return x
	}
	return ops.CustomGradient(ops.SumOverMicroBatches(x), []*Node{x}, func(upstream *Node) []*Node {
		return []*Node{ops.Kept(Mul(upstream, ConvertDType(p.Shared.Count, x.DType())))}
	})
}

// Spread lets these rows read a value of the whole batch. Its gradient then comes from the rows of all micro-batches.
func (p *Pass) Spread(x *Node) *Node {
	if p.Shared == nil {
		return x
	}
	spread := IdentityWithCustomGradient(x, func(_, gradient *Node) *Node {
		return Div(ops.SumOverMicroBatches(gradient), ConvertDType(p.Shared.Count, x.DType()))
	})
	p.Notes.Spread = append(p.Notes.Spread, spread)
	return spread
}
