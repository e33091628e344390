package ops

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"
)

// Flow tells which nodes the value of each node depends on.
type Flow struct {
	g *Graph
	// captured has what the closures of each loop or branch read from outside. GoMLX does not list that among its inputs.
	captured map[*Node][]*Node
}

// FlowOf reads a computation as it stands.
func FlowOf(g *Graph) Flow {
	f := Flow{g, map[*Node][]*Node{}}
	var read []*Node // by the closures since the last loop or branch
	for _, n := range g.Nodes() {
		switch {
		case !n.Function().IsMain():
			read = append(read, slices.DeleteFunc(slices.Clone(n.Inputs()), isInClosure)...)
		case slices.Contains([]NodeType{NodeTypeWhile, NodeTypeIf, NodeTypeSort, NodeTypeCall}, n.Type()):
			f.captured[n], read = read, nil
		}
	}
	return f
}

func isInClosure(n *Node) bool { return !n.Function().IsMain() }

// Sources returns the nodes whose values n reads. It sees through a barrier, and passes over the branch of
// [CustomGradient] that is never taken.
func (f Flow) Sources(n *Node) []*Node {
	inputs := n.Inputs()
	switch {
	case n.Type() == NodeTypeWhere && isAlwaysTrue(inputs[0]):
		return inputs[1:2]
	case n.Type() == NodeTypeSplitNode && inputs[0].Type() == NodeTypeOptimizationBarrier:
		return inputs[0].Inputs()
	}
	return slices.Concat(inputs, f.captured[n])
}

func isAlwaysTrue(n *Node) bool {
	value := n.ConstantValue()
	return value != nil && value.Value() == true
}

// Needed returns the outputs and all that they depend on, each node after its sources. It does not look behind a node that is given.
func (f Flow) Needed(outputs []*Node, isGiven func(*Node) bool) (needed []*Node) {
	isNeeded := map[*Node]bool{}
	for _, n := range outputs {
		isNeeded[n] = true
	}
	for _, n := range slices.Backward(f.g.Nodes()) {
		if !isNeeded[n] {
			continue
		}
		needed = append(needed, n)
		if isGiven == nil || !isGiven(n) {
			for _, source := range f.Sources(n) {
				isNeeded[source] = true
			}
		}
	}
	slices.Reverse(needed)
	return needed
}
