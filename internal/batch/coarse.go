package batch

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
)

// Coarsening is a smaller graph into which a graph's vertices are pooled.
type Coarsening struct {
	// Kept lists the vertices that stay, and Parent has a position in it for every vertex.
	Kept, Parent []int
	// Edges join positions in Kept, and list each direction.
	Edges []data.Edge
}

// AddCoarse makes a new packer of whole batches pack a coarsening of each graph as well.
func (p *Packer) AddCoarse(all []Coarsening) {
	vertices, edges := len(p.sizes[0]), len(p.sizes[0])+1
	parent, kept := &table{width: 1, target: vertices}, &table{width: 1, axis: vertices}
	from, to := &table{width: 1, axis: edges, target: vertices}, &table{width: 1, axis: edges, target: vertices, weighted: true}
	for i, c := range all {
		p.blocks[i].add(parent, singles(c.Parent, func(v int) entry { return entry{item: v} }))
		p.blocks[i].add(kept, singles(c.Kept, func(v int) entry { return entry{item: v} }))
		p.blocks[i].add(from, singles(c.Edges, func(e data.Edge) entry { return entry{item: e.From} }))
		p.blocks[i].add(to, singles(c.Edges, func(e data.Edge) entry { return entry{e.To, e.Weight} }))
		p.sizes[i] = append(p.sizes[i], len(c.Kept), len(c.Edges))
	}
	p.tables, p.Coarse = append(p.tables, parent, kept, from, to), true
	p.planWhole()
}

func singles[T any](items []T, one func(T) entry) [][]entry {
	lists := make([][]entry, len(items))
	for i, item := range items {
		lists[i] = []entry{one(item)}
	}
	return lists
}

// Coarse is the coarsenings of a batch inside a computation. Padding leads to the last row.
type Coarse struct {
	// Graphs has no features and no adjacency.
	Graphs
	// Parent [n, 1] is the coarse row of each fine one.
	Parent *Node
	// From, To and Weight [edges, 1] list the edges.
	From, To, Weight *Node
}

func readCoarse(fine Graphs, nodes []*Node) *Coarse {
	column := func(i int) *Node { return Reshape(nodes[i], -1, 1) }
	c := &Coarse{Parent: column(0), From: column(2), To: column(3), Weight: column(4)}
	c.Owner, c.Mask, c.Present = Gather(fine.Owner, column(1)), Gather(fine.Mask, column(1)), fine.Present
	c.Member = c.members()
	return c
}
