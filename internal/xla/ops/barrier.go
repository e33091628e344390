package ops

import . "github.com/gomlx/gomlx/core/graph"

// Barrier returns x, computed into memory once and in its own shape. XLA would otherwise compute a
// cheap x again in each gather that reads it, or fuse it into a reshape and not vectorise it.
// Its gradient gets a barrier too.
//
// That is so on a CPU. On a GPU it is x, since there each stored tensor costs a kernel's launch.
func Barrier(x *Node) *Node {
	if ForGPU(x.Graph()) {
		return x
	}
	return BarrierEverywhere(x)
}

// BarrierEverywhere is Barrier on a GPU too. On a backend that does not fuse it is x.
func BarrierEverywhere(x *Node) *Node {
	if !Fuses(x.Graph()) {
		return Kept(x)
	}
	// go-xla drops a barrier that has a single operand, so this one gets a second.
	stored := OptimizationBarriers(x, Const(x.Graph(), false))[0]
	return IdentityWithCustomGradient(Kept(stored), func(_, gradient *Node) *Node { return Barrier(gradient) })
}

// BarrierInOrder is Barrier for a transposed x. XLA would otherwise leave its values where they were, and
// every loop that reads them would jump.
func BarrierInOrder(x *Node) *Node {
	return Reshape(Barrier(Reshape(x, -1)), x.Shape().Dimensions...)
}
