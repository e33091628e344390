package batch

// Sealed is Graphs as the public API hands them round, with the layout out of users' reach.
type Sealed struct{ graphs Graphs }

// Seal hides the graphs' nodes.
func Seal(g Graphs) Sealed { return Sealed{g} }

// Unseal undoes Seal.
func Unseal(s Sealed) Graphs { return s.graphs }
