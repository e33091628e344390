package ops

import (
	"sync"

	. "github.com/gomlx/gomlx/core/graph"
)

// One computation can be cut into stages, each of which is a program: see package stages. The functions here mark
// where. In a computation that is not cut, they change nothing.

// Cutter is told of those marks, and may return another node in a mark's place.
type Cutter interface {
	// Keep is given a tensor that a later stage should read, and not compute again.
	Keep(x *Node) *Node
	// Sum returns the sum of x over all micro-batches. It has no gradient.
	Sum(x *Node) *Node
}

var cutters sync.Map // from a *Graph to its Cutter

// Cutting calls build, and meanwhile gives the graph's marks to the cutter.
func Cutting(g *Graph, c Cutter, build func()) {
	cutters.Store(g, c)
	defer cutters.Delete(g)
	build()
}

// cutterOf returns nil unless the computation is cut here. The inside of a loop never is.
func cutterOf(x *Node) Cutter {
	if c, isCut := cutters.Load(x.Graph()); isCut && Identity(x).Function().IsMain() {
		return c.(Cutter)
	}
	return nil
}

// SavedForBackward returns x with no gradient, and marks it as too costly to compute twice.
func SavedForBackward(x *Node) *Node {
	if c := cutterOf(x); c != nil {
		x = c.Keep(x)
	}
	return StopGradient(x)
}

// Kept is SavedForBackward with a gradient.
func Kept(x *Node) *Node {
	if cutterOf(x) == nil || !x.DType().IsFloat() {
		return x
	}
	return CustomGradient(SavedForBackward(x), []*Node{x}, func(upstream *Node) []*Node { return []*Node{upstream} })
}

// KeptGradient returns x, and marks its gradient as too costly to compute twice.
func KeptGradient(x *Node) *Node {
	if cutterOf(x) == nil {
		return x
	}
	return IdentityWithCustomGradient(x, func(_, gradient *Node) *Node { return Kept(gradient) })
}

// SumOverMicroBatches adds up the x of all micro-batches. It has no gradient, and the computation must be cut.
func SumOverMicroBatches(x *Node) *Node { return StopGradient(cutterOf(x).Sum(x)) }
