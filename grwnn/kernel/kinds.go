package kernel

import (
	"fmt"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// byKind is the product graph where edges have kinds, and each hidden edge has a preference for each kind:
//
//	W = Σₖ (s sᵀ) ⊙ (Aₖ ⊗ (H ⊙ Pₖ))
//
// The Aₖ add up to A and no preference is above 1, so no entry of W is larger than it is without kinds.
type byKind []productGraph

func newByKind(whole productGraph, preferences []*Node) (terms byKind) {
	if kinds := len(whole.graphs.Kinds); len(preferences) != kinds {
		panic(fmt.Errorf("the walks have %d Preferences, and the batch has %d kinds of edge", len(preferences), kinds))
	}
	for k, kind := range whole.graphs.Kinds {
		term := whole
		term.graphs.Adjacency, term.graphs.Reverse = kind.Adjacency, kind.Reverse
		term.h = ops.BarrierInOrder(Mul(whole.h, whole.storeHidden(preferences[k])))
		terms = append(terms, term)
	}
	return terms
}

// restate puts the sum of the terms in the place of a problem's map.
func (terms byKind) restate(problem *fixedpoint.Problem) {
	problem.Map = terms.total(func(p productGraph) fixedpoint.Func { return p.walk(p.graphs.Adjacency) })
	problem.Factors = terms.factors()
	if problem.Transpose != nil {
		problem.Transpose = terms.total(func(p productGraph) fixedpoint.Func { return p.walk(p.graphs.Reverse) })
	}
	problem.Params = []*Node{terms[0].similarity}
	for _, term := range terms {
		problem.Params = append(problem.Params, term.h)
	}
	problem.Gradient = terms.gradient
}

// total returns the function that adds up one function of each term.
func (terms byKind) total(of func(productGraph) fixedpoint.Func) fixedpoint.Func {
	return func(x *Node) *Node {
		sum := of(terms[0])(x)
		for _, term := range terms[1:] {
			sum = Add(sum, of(term)(x))
		}
		return sum
	}
}

// gradient returns that by s, which all terms share, and then that by each term's h.
func (terms byKind) gradient(weight, x, z *Node) []*Node {
	gradients := terms[0].gradient(weight, x, z)
	for _, term := range terms[1:] {
		own := term.gradient(weight, x, z)
		gradients[0] = Add(gradients[0], own[0])
		gradients = append(gradients, own[1])
	}
	return gradients
}
