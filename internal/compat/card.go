package compat

import (
	"sync"

	"github.com/gomlx/gomlx/backends"
	. "github.com/gomlx/gomlx/pkg/core/graph"
)

var cards sync.Map // a set of backends

// MarkCard says that a backend's programs run on a GPU, which GoMLX cannot tell.
func MarkCard(b backends.Backend) { cards.Store(b, true) }

// ForCard tells whether a computation will run on a GPU. A step there is bound by the number of its
// kernels, and on a CPU by its passes over memory, so the two want different fast paths.
func ForCard(g *Graph) bool {
	_, marked := cards.Load(g.Backend())
	return marked
}
