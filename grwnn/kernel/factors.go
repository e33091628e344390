package kernel

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// factors writes the product λWz as s ⊙ (A y λH) with y = s ⊙ z, for the solver's fast path. Where edges have no
// kinds, there is one term.
func (terms byKind) factors() *fixedpoint.Factors {
	return &fixedpoint.Factors{Scale: terms[0].s, First: terms.first, Second: terms.second, Reuse: terms.reuse}
}

// first returns what is worth storing: Ay for each term and then, unless that is cheap, each A y λH.
func (terms byKind) first(y *Node) (stored []*Node) {
	for _, p := range terms {
		stored = append(stored, p.graphs.Adjacency.Times(y, p.rowAxis()))
	}
	if terms[0].fuses() && ops.Fuses(y.Graph()) {
		return stored
	}
	return append(stored, terms.mixed(stored)...)
}

// mixed returns A y λH for each term, given what is stored so far.
func (terms byKind) mixed(stored []*Node) (mixed []*Node) {
	if len(stored) > len(terms) {
		return stored[len(terms):]
	}
	for i, p := range terms {
		mixed = append(mixed, p.mix(p.h, stored[i]))
	}
	return mixed
}

// second adds those up.
func (terms byKind) second(stored []*Node) *Node {
	mixed := terms.mixed(stored)
	sum := mixed[0]
	for _, term := range mixed[1:] {
		sum = Add(sum, term)
	}
	return sum
}

// reuse takes the solver's last product as the step from z.
func (terms byKind) reuse(z, y *Node, stored []*Node) {
	for i, mixed := range terms.mixed(stored) {
		terms[i].steps[stepKey{terms[i].graphs.Adjacency, z}] = step{scaled: y, spread: stored[i], mixed: mixed}
	}
}
