package ops

import . "github.com/gomlx/gomlx/core/graph"

// When returns then's result if the scalar condition holds, and otherwise. It has no gradient.
// Unlike Where it computes then only when needed.
func When(condition, otherwise *Node, then func() *Node) *Node {
	g := condition.Graph()
	if ForGPU(g) { // there a branch's trip to the host costs more than the passes that it spares
		return StopGradient(Where(condition, then(), otherwise))
	}
	branch := func(result func() *Node) *Function {
		return NewClosure(g, func(*Graph) []*Node { return []*Node{result()} })
	}
	return StopGradient(If(condition, branch(then), branch(func() *Node { return Identity(otherwise) }))[0])
}
