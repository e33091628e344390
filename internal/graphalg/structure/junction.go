package structure

import (
	"cmp"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg"
)

// The kinds of cluster in a junction tree.
const (
	Ring = iota
	Bond
	Bridged
	Branching // a single vertex at which several other clusters meet
	ClusterKinds
)

// Tree is a junction tree, or a forest if the graph is not connected.
type Tree struct {
	// Members lists each cluster's vertices, and Kinds gives its kind. An isolated vertex is in no cluster.
	Members [][]int32
	Kinds   []int
	// Edges join clusters that share a vertex.
	Edges []Pair
}

func (t *Tree) add(kind int, members ...int32) int32 {
	t.Members, t.Kinds = append(t.Members, members), append(t.Kinds, kind)
	return int32(len(t.Kinds) - 1)
}

// link is a possible edge of the tree. The heavier ones are taken first.
type link struct {
	Pair
	weight int
}

// JunctionTree divides a molecule into rings and bonds, as Jin, Barzilay and Jaakkola do (ICML 2018).
//
// The clusters do not depend on the order of the vertices. The edges are a spanning tree of the largest
// weight, so they do where several are equally heavy and join equally large clusters.
func JunctionTree(g *data.Graph) (t Tree, err error) {
	neighbours := simple(g)
	rings, err := neighbours.rings()
	if err != nil {
		return t, err
	}
	clustersAt := make([][]int32, g.Order())
	add := func(kind int, members ...int32) {
		cluster := t.add(kind, members...)
		for _, v := range members {
			clustersAt[v] = append(clustersAt[v], cluster)
		}
	}
	for _, r := range joinBridged(rings) {
		kind := Ring
		if r.bridged {
			kind = Bridged
		}
		add(kind, r.vertices...)
	}
	for v, own := range neighbours {
		for _, u := range own {
			if int(u) > v && shared(clustersAt[v], clustersAt[u]) == 0 {
				add(Bond, int32(v), u)
			}
		}
	}
	var links []link
	for v, clusters := range clustersAt {
		links = append(links, t.linksAt(int32(v), clusters)...)
	}
	t.span(links)
	return t, nil
}

// linksAt joins the clusters that meet at a vertex: each with each, or all with a new one where many meet.
func (t *Tree) linksAt(v int32, clusters []int32) (links []link) {
	const firstOfAll = 99
	bonds, rings := 0, 0
	for _, cluster := range clusters {
		if t.Kinds[cluster] == Bond {
			bonds++
		} else if len(t.Members[cluster]) > 4 {
			rings++
		}
	}
	star := func(weight int) []link {
		centre := t.add(Branching, v)
		for _, cluster := range clusters {
			links = append(links, link{NewPair(cluster, centre), weight})
		}
		return links
	}
	switch {
	case bonds >= 2 && len(clusters) > 2:
		return star(1)
	case rings > 2:
		return star(firstOfAll)
	}
	for i, cluster := range clusters {
		for _, other := range clusters[:i] {
			links = append(links, link{NewPair(cluster, other), shared(t.Members[cluster], t.Members[other])})
		}
	}
	return links
}

// span takes the edges by Kruskal's method.
func (t *Tree) span(links []link) {
	size := func(l link) int { return len(t.Members[l.Pair[0]]) + len(t.Members[l.Pair[1]]) }
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Or(b.weight-a.weight, size(b)-size(a)) })
	joined := graphalg.NewSets(len(t.Kinds))
	for _, l := range links {
		if joined.Join(int(l.Pair[0]), int(l.Pair[1])) {
			t.Edges = append(t.Edges, l.Pair)
		}
	}
}
