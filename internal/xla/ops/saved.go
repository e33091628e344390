package ops

import (
	"sync"

	. "github.com/gomlx/gomlx/core/graph"
)

// A gradient can be computed by a later program than its value. Both build the same function. The first
// returns the tensors that are marked as SavedForBackward, the second reads them, and XLA drops what had made them.

var tapes sync.Map // from a *Graph to the function that SavedForBackward calls

// SavedForBackward returns x with no gradient, and marks it as too costly to compute twice.
func SavedForBackward(x *Node) *Node {
	if tape, playing := tapes.Load(x.Graph()); playing {
		x = tape.(func(*Node) *Node)(x)
	}
	return StopGradient(x)
}

// Record calls build, and returns what it marked as SavedForBackward.
func Record(g *Graph, build func()) (kept []*Node) {
	withTape(g, build, func(x *Node) *Node {
		kept = append(kept, x)
		return x
	})
	return kept
}

// Replay calls build, in which SavedForBackward returns the recorded tensors in their order.
func Replay(g *Graph, kept []*Node, build func()) {
	withTape(g, build, func(*Node) *Node {
		recorded := kept[0]
		kept = kept[1:]
		return recorded
	})
}

func withTape(g *Graph, build func(), tape func(*Node) *Node) {
	tapes.Store(g, tape)
	defer tapes.Delete(g)
	build()
}
