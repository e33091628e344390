package kernel

import (
	"fmt"

	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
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
		term.h = whole.preferred(preferences[k])
		term.hBack = term.h
		terms = append(terms, term)
	}
	return terms
}

// preferred returns h ⊙ P.
func (p productGraph) preferred(preference *Node) *Node {
	return ops.BarrierInOrder(Mul(p.h, p.storeHidden(preference)))
}

// newBothWays returns the terms of (W + Wᵀ)/2. Where Aₖ is symmetric, its two terms are one.
func newBothWays(whole productGraph, preferences []*Node) (terms byKind) {
	if len(whole.graphs.Kinds) == 0 {
		whole.graphs.Kinds = []batch.Kind{{Adjacency: whole.graphs.Adjacency, Reverse: whole.graphs.Reverse}}
	}
	for k, term := range newByKind(whole, preferences) {
		along, against := DivScalar(preferences[k], 2), DivScalar(Transpose(preferences[k], 1, 2), 2)
		if term.graphs.Adjacency == term.graphs.Reverse {
			term.h = whole.preferred(Add(along, against))
			term.hBack = term.h
			terms = append(terms, term)
			continue
		}
		term.h, term.hBack = whole.preferred(along), whole.preferred(against)
		terms = append(terms, term, term.transposed())
	}
	return terms
}

// restate puts the sum of the terms in the place of a problem's map.
func (terms byKind) restate(problem *fixedpoint.Problem) {
	problem.Map = terms.walk
	problem.Factors = terms.factors()
	if problem.Transpose != nil {
		problem.Transpose = byKind(xslices.Map(terms, productGraph.transposed)).walk
	}
	problem.Params = []*Node{terms[0].similarity}
	for _, term := range terms {
		problem.Params = append(problem.Params, term.hBack)
	}
	problem.Gradient = terms.gradient
}

// walk adds up the terms' products.
func (terms byKind) walk(z *Node) *Node {
	sum := terms[0].walk(z)
	for _, term := range terms[1:] {
		sum = Add(sum, term.walk(z))
	}
	return sum
}

// gradient returns that by s, which all terms share, and then that by each term's hBack.
func (terms byKind) gradient(weight, x, z *Node) []*Node {
	gradients := terms[0].gradient(weight, x, z)
	for _, term := range terms[1:] {
		own := term.gradient(weight, x, z)
		gradients[0] = Add(gradients[0], own[0])
		gradients = append(gradients, own[1])
	}
	return gradients
}
