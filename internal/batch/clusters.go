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
	Weights []float64
}

// Check returns an error unless the clustering can be that of a graph with so many vertices.
func (c Clustering) Check(vertices int) error {
	outside := func(items []int32, count int) bool { return slices.Min(items) < 0 || int(slices.Max(items)) >= count }
	switch {
	case len(c.Labels) != len(c.Members):
		return errors.New("its clustering does not have one label for each cluster")
	case c.Weights != nil && len(c.Weights) != len(c.Edges):
		return errors.New("its clustering does not have one weight for each edge")
	case slices.ContainsFunc(c.Members, func(members []int32) bool { return len(members) == 0 || outside(members, vertices) }):
		return errors.New("a cluster is empty, or has a vertex that the graph lacks")
	case slices.ContainsFunc(c.Edges, func(ends [2]int32) bool { return outside(ends[:], len(c.Members)) }):
		return errors.New("an edge of its clustering leads to no cluster")
	}
	return nil
}

// AddClusters makes a new packer of whole batches pack a clustering of each graph as well.
func (p *Packer) AddClusters(all []Clustering) {
	clusters := len(p.sizes[0]) // the three new axes
	memberships, links := clusters+1, clusters+2
	first := &table{width: 1, axis: clusters, weighted: true} // a member, which tells the graph, and the label as its weight
	member := &table{width: 1, axis: memberships}
	cluster := &table{width: 1, axis: memberships, target: clusters}
	from := &table{width: 1, axis: links, target: clusters}
	to := &table{width: 1, axis: links, target: clusters, weighted: true}
	tables := []*table{first, member, cluster, from, to}
	for i, c := range all {
		lists := map[*table][][]entry{}
		add := func(t *table, item int32, weight float64) { lists[t] = append(lists[t], []entry{{int(item), weight}}) }
		for k, members := range c.Members {
			add(first, members[0], float64(c.Labels[k]))
			for _, v := range members {
				add(member, v, 0)
				add(cluster, int32(k), 0)
			}
		}
		for e, ends := range c.Edges {
			weight := 1.0
			if c.Weights != nil {
				weight = c.Weights[e]
			}
			for side := range ends {
				add(from, ends[side], 0)
				add(to, ends[1-side], weight)
			}
		}
		for _, t := range tables {
			p.blocks[i].add(t, lists[t])
		}
		p.sizes[i] = append(p.sizes[i], len(lists[first]), len(lists[member]), len(lists[from]))
	}
	p.tables, p.Clustered = append(p.tables, tables...), true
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

// readClusters takes the nodes of the tables of AddClusters, in their order.
func readClusters(fine Graphs, next func() *Node) *Clusters {
	column := func() *Node { return Reshape(next(), -1, 1) }
	first, label := column(), column()
	member, cluster := column(), column()
	from, to, weight := column(), column(), column()

	c := &Clusters{Label: ConvertDType(Reshape(label, -1), dtypes.Int32)}
	c.Owner, c.Mask, c.Present = Gather(fine.Owner, first), Gather(fine.Mask, first), fine.Present
	c.Member = c.members()
	c.Up, c.Down = c.edges(member, cluster), fine.edges(cluster, member)
	c.Links = c.edges(from, to)
	c.Links.Features = weight
	return c
}
