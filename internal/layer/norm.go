// Package layer holds operations that the built-in networks share.
package layer

import . "github.com/gomlx/gomlx/core/graph"

const epsilon = 1e-5

// Centre subtracts from each row its mean.
func Centre(x *Node) *Node { return Sub(x, ReduceAndKeep(x, ReduceMean, 1)) }

// Deviation is what LayerNorm divides each centred row by.
func Deviation(centred *Node) *Node {
	return Sqrt(AddScalar(ReduceAndKeep(Square(centred), ReduceMean, 1), epsilon))
}
