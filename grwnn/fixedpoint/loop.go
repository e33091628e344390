package fixedpoint

import (
	"fmt"

	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"
)

// loopState is a struct of the nodes that a loop carries. Its method lists the address of each.
type loopState[S any] interface {
	*S
	fields() []**Node
}

// loop builds one while-loop, which replaces the state by the next for as long as again holds. The end has no gradient.
// XLA's loops carry a plain list of tensors, so this converts between that and the named state.
//
// A loop that runs on a GPU must carry its condition in its state, so that it can be vmapped.
func loop[S any, P loopState[S]](start S, again func(S) *Node, next func(S) S) S {
	g := listed[S, P](start)[0].Graph()
	named := func(nodes []*Node) S {
		state := start
		for i, field := range P(&state).fields() {
			*field = nodes[i]
		}
		return state
	}
	parameters := func() (nodes []*Node) {
		for i, like := range listed[S, P](start) {
			nodes = append(nodes, Parameter(g, fmt.Sprint("state", i), like.Shape()))
		}
		return nodes
	}
	condition := NewClosure(g, func(*Graph) []*Node { return []*Node{again(named(parameters()))} })
	body := NewClosure(g, func(*Graph) []*Node { return listed[S, P](next(named(parameters()))) })
	end := While(condition, body, listed[S, P](start)...)
	return named(xslices.Map(end, StopGradient))
}

func listed[S any, P loopState[S]](state S) (nodes []*Node) {
	for _, field := range P(&state).fields() {
		nodes = append(nodes, *field)
	}
	return nodes
}
