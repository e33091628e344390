package fixedpoint

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// loopState is a struct of the nodes that a loop carries. Its method lists the address of each.
type loopState[S any] interface {
	*S
	fields() []**Node
}

// loop builds one while-loop, which replaces the state by the next for as long as again holds.
// XLA's loops carry a plain list of tensors, so this converts between that and the named state.
func loop[S any, P loopState[S]](start S, again func(Use, S) *Node, next func(Use, S) S) S {
	listed := func(state S) (nodes []*Node) {
		for _, field := range P(&state).fields() {
			nodes = append(nodes, *field)
		}
		return nodes
	}
	named := func(nodes []*Node) (state S) {
		for i, field := range P(&state).fields() {
			*field = nodes[i]
		}
		return state
	}
	return named(ops.Loop(listed(start),
		func(use Use, nodes []*Node) *Node { return again(use, named(nodes)) },
		func(use Use, nodes []*Node) []*Node { return listed(next(use, named(nodes))) }))
}
