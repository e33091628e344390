package batch

import . "github.com/gomlx/gomlx/core/graph"

// Sealed is Graphs as the public API hands them round, with the layout out of users' reach.
type Sealed struct{ graphs Graphs }

// Seal hides the graphs' nodes.
func Seal(g Graphs) Sealed { return Sealed{g} }

// Unseal undoes Seal.
func Unseal(s Sealed) Graphs { return s.graphs }

// Mask returns [n], with 1 for a vertex and 0 for padding.
func (s Sealed) Mask() *Node { return s.graphs.Mask }
