package batch

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Adjacency is a sparse matrix [n, n] inside a computation.
type Adjacency struct {
	first, chunks, hubOf tableNodes
	hubs                 *Adjacency // adds up the chunks; nil if there are none
}

type tableNodes struct{ entries, weights *Node }

// Times multiplies x by the matrix along the given axis of x, 0 or 1. The rows of padding
// in x must be zero, and x should have passed an ops.Barrier.
func (a *Adjacency) Times(x *Node, axis int) *Node {
	dims, copies := x.Shape().Dimensions, 1
	if axis == 1 {
		copies = dims[0]
	}
	return Reshape(a.times(Reshape(x, copies*dims[axis], -1), copies), dims...)
}

// times multiplies each of the copies in x [copies·items, ·].
func (a *Adjacency) times(x *Node, copies int) *Node {
	sum := ReduceSum(a.first.gather(x, copies), 0)
	if a.hubs != nil {
		hubs := ops.Barrier(ReduceSum(a.chunks.gather(x, copies), 0))
		if !a.hubs.isIdentity() {
			hubs = a.hubs.times(hubs, copies)
		}
		sum = Add(sum, Squeeze(a.hubOf.gather(hubs, copies), 0))
	}
	return ops.Barrier(sum)
}

// isIdentity holds for the hubs' level if each hub has one chunk. Hubs and chunks then have the same numbers.
func (a *Adjacency) isIdentity() bool { return a.hubs == nil && a.first.entries.Shape().Dim(0) == 1 }

// Max returns the largest value among each row's neighbours in x [n, d], whatever the edges weigh.
// X must not be negative, and its rows of padding must be zero. It has a gradient by x.
func (a *Adjacency) Max(x *Node) *Node {
	rows := func(t tableNodes, x *Node) *Node { return Gather(x, InsertAxes(t.entries, -1)) }
	candidates := rows(a.first, x)
	if a.hubs != nil {
		candidates = Concatenate([]*Node{candidates, rows(a.hubOf, a.hubs.Max(ops.Largest(rows(a.chunks, x), 0)))}, 0)
	}
	return ops.Largest(candidates, 0)
}

// Squared returns the matrix with each entry squared.
func (a *Adjacency) Squared() *Adjacency {
	squared := *a
	for _, t := range []*tableNodes{&squared.first, &squared.chunks} {
		if t.weights != nil {
			t.weights = Square(t.weights)
		}
	}
	return &squared
}

// gather returns the weighted rows of x that the table lists: [width, copies·items, ·].
func (t tableNodes) gather(x *Node, copies int) *Node {
	width, items := t.entries.Shape().Dim(0), t.entries.Shape().Dim(1)
	repeat := func(table *Node) *Node {
		return BroadcastToDims(Reshape(table, width, 1, items), width, copies, items)
	}
	entries := repeat(t.entries)
	if copies > 1 {
		entries = Add(entries, MulScalar(Iota(x.Graph(), entries.Shape(), 1), x.Shape().Dim(0)/copies))
	}
	rows := Gather(x, Reshape(entries, width, -1, 1))
	if t.weights != nil {
		rows = Mul(rows, Reshape(repeat(t.weights), width, -1, 1))
	}
	return rows
}
