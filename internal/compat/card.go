package compat

import (
	"github.com/gomlx/gomlx/backends"
	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// Card marks a backend whose programs are meant for a GPU, which GoMLX cannot tell.
type Card struct{ backends.Backend }

func (Card) isCard() {}

// ForCard tells whether a computation is meant for a GPU. A step there is bound by the number of its
// kernels, and on a CPU by its passes over memory, so the two want different fast paths.
func ForCard(g *Graph) bool {
	_, marked := g.Backend().(interface{ isCard() })
	return marked
}
