package ops

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"
)

// Loop builds one While and returns its final state, which has no gradient. The functions must read
// every node from outside the loop through use.
//
// On XLA a loop cannot read outer nodes, so each node that they ask for becomes loop state.
// XLA hoists them out again.
func Loop(start []*Node, again func(use func(*Node) *Node, state []*Node) *Node, next func(use func(*Node) *Node, state []*Node) []*Node) []*Node {
	g, own, outer := start[0].Graph(), len(start), slices.Clone(start)
	define := func(isBody bool) *Function {
		return NewClosure(g, func(*Graph) []*Node {
			inner := parameters(g, outer)
			use := func(n *Node) *Node {
				if at := slices.Index(outer[own:], n); at >= 0 {
					return inner[own+at]
				}
				outer, inner = append(outer, n), append(inner, parameter(g, len(inner), n))
				return inner[len(inner)-1]
			}
			if !isBody {
				return []*Node{again(use, inner[:own])}
			}
			state := next(use, inner[:own])
			return slices.Concat(state, inner[own:])
		})
	}
	define(false) // only to learn which outer nodes the condition reads
	body := define(true)

	final := While(define(false), body, outer...)[:own]
	for i, n := range final {
		final[i] = StopGradient(n)
	}
	return final
}

// When returns then's result if the scalar condition holds, and otherwise. Unlike Where it computes
// then only when needed. It is a loop of at most one trip, because GoMLX's If cannot read outer nodes.
//
// Then is given a scalar 1 of the type of like. XLA hoists whatever does not depend on it.
func When(condition, otherwise, like *Node, then func(use func(*Node) *Node, one *Node) *Node) *Node {
	if ForGPU(condition.Graph()) { // there a loop's trip to the host costs more than the passes that it spares
		return Where(condition, StopGradient(then(Outside, ConstAs(like, 1))), otherwise)
	}
	return Loop([]*Node{ConvertDType(condition, like.DType()), otherwise},
		func(_ func(*Node) *Node, state []*Node) *Node { return GreaterThan(state[0], ConstAs(state[0], 0)) },
		func(use func(*Node) *Node, state []*Node) []*Node {
			return []*Node{MinusOne(state[0]), then(use, state[0])}
		})[1]
}

func parameter(g *Graph, position int, like *Node) *Node {
	return Parameter(g, fmt.Sprint("state", position), like.Shape())
}

func parameters(g *Graph, like []*Node) []*Node {
	nodes := make([]*Node, len(like))
	for i, n := range like {
		nodes[i] = parameter(g, i, n)
	}
	return nodes
}

// Outside is the use function of code that runs in no loop.
func Outside(n *Node) *Node { return n }
