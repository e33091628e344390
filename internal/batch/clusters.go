package batch

import (
	"errors"
	"slices"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"
)

// Clustering has the fields of nn.Clustering, which documents them.
type Clustering struct {
	Members [][]int32
	Labels  []int
	Edges   [][2]int32
}

// Check returns an error unless the clustering can be that of a graph with so many vertices.
func (c Clustering) Check(vertices int) error {
	outside := func(items []int32, count int) bool { return slices.Min(items) < 0 || int(slices.Max(items)) >= count }
	switch {
	case len(c.Labels) != len(c.Members):
		return errors.New("its clustering does not have one label for each cluster")
	case slices.ContainsFunc(c.Members, func(members []int32) bool { return len(members) == 0 || outside(members, vertices) }):
		return errors.New("a cluster is empty, or has a vertex that the graph lacks")
	case slices.ContainsFunc(c.Edges, func(ends [2]int32) bool { return outside(ends[:], len(c.Members)) }):
		return errors.New("an edge of its clustering leads to no cluster")
	}
	return nil
}

// AddClusters makes a new packer of whole batches pack a clustering of each graph as well.
func (p *Packer) AddClusters(all []Clustering) {
	clusters, memberships, links := len(p.sizes[0]), len(p.sizes[0])+1, len(p.sizes[0])+2
	first := &table{width: 1, axis: clusters, weighted: true} // a member, which tells the graph, and the label as its weight
	member, cluster := &table{width: 1, axis: memberships}, &table{width: 1, axis: memberships, target: clusters}
	from, to := &table{width: 1, axis: links, target: clusters}, &table{width: 1, axis: links, target: clusters}
	start := func(ends [2]int32) entry { return entry{item: int(ends[0])} }
	end := func(ends [2]int32) entry { return entry{item: int(ends[1])} }
	for i, c := range all {
		var firsts [][]entry
		var up, bothWays [][2]int32
		for k, members := range c.Members {
			firsts = append(firsts, []entry{{int(members[0]), float64(c.Labels[k])}})
			for _, v := range members {
				up = append(up, [2]int32{v, int32(k)})
			}
		}
		for _, ends := range c.Edges {
			bothWays = append(bothWays, ends, [2]int32{ends[1], ends[0]})
		}
		p.blocks[i].add(first, firsts)
		p.blocks[i].add(member, singles(up, start))
		p.blocks[i].add(cluster, singles(up, end))
		p.blocks[i].add(from, singles(bothWays, start))
		p.blocks[i].add(to, singles(bothWays, end))
		p.sizes[i] = append(p.sizes[i], len(firsts), len(up), len(bothWays))
	}
	p.tables, p.Clustered = append(p.tables, first, member, cluster, from, to), true
	p.planWhole()
}

// Clusters is the clusterings of a batch inside a computation. Padding leads to the last row.
type Clusters struct {
	// Graphs has a row for each cluster, with no features and no adjacency.
	Graphs
	// Label [k] is an int32.
	Label *Node
	// Up leads from each vertex to its clusters, Down leads back, and Links join the clusters.
	Up, Down, Links *Edges
}

func readClusters(fine Graphs, nodes []*Node) *Clusters {
	column := func(i int) *Node { return Reshape(nodes[i], -1, 1) }
	first, member, cluster := column(0), column(2), column(3)
	c := &Clusters{Label: ConvertDType(Reshape(nodes[1], -1), dtypes.Int32)}
	c.Owner, c.Mask, c.Present = Gather(fine.Owner, first), Gather(fine.Mask, first), fine.Present
	c.Member = c.members()
	c.Up, c.Down, c.Links = c.edges(member, cluster), fine.edges(cluster, member), c.edges(column(4), column(5))
	return c
}
