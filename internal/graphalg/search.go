// Package graphalg holds the textbook algorithms that several packages share: breadth-first search,
// disjoint sets, and the hash of vertex colours. It imports only the standard library.
package graphalg

import (
	"iter"
	"slices"
)

// Graph is what this package reads of a graph. The methods are those of data.Graph.
type Graph interface {
	Order() int
	Neighbours(v int) iter.Seq2[int, float64]
}

// EitherWay lists, in ascending order, the vertices that an edge joins to each vertex in either direction.
func EitherWay(g Graph) [][]int32 {
	neighbours := make([][]int32, g.Order())
	for v := range neighbours {
		for u := range g.Neighbours(v) {
			neighbours[v] = append(neighbours[v], int32(u))
			neighbours[u] = append(neighbours[u], int32(v))
		}
	}
	for v, own := range neighbours {
		slices.Sort(own)
		neighbours[v] = slices.Compact(own)
	}
	return neighbours
}

// Search is a breadth-first search. It can be run many times, in the same memory.
type Search struct {
	// Order lists the vertices that were reached, the nearest first.
	Order []int32
	// Distance counts the edges from the nearest root, and is −1 for a vertex that was not reached.
	Distance []int32
	// Parent is the vertex from which each was reached. A root is its own.
	Parent []int32

	neighbours [][]int32
}

// NewSearch prepares to search the graph that has these neighbours for each vertex.
func NewSearch(neighbours [][]int32) *Search {
	n := len(neighbours)
	return &Search{Order: make([]int32, 0, n), Distance: slices.Repeat([]int32{-1}, n), Parent: make([]int32, n), neighbours: neighbours}
}

// Run replaces the search by one from the roots.
func (s *Search) Run(roots ...int32) {
	distance, parent := s.Distance, s.Parent
	for _, v := range s.Order {
		distance[v] = -1
	}
	for _, root := range roots {
		distance[root], parent[root] = 0, root
	}
	queue := append(s.Order[:0], roots...)
	// In a dense graph, all vertices are reached long before the queue is empty.
	for next := 0; next < len(queue) && len(queue) < len(distance); next++ {
		v := queue[next]
		for _, u := range s.neighbours[v] {
			if distance[u] < 0 {
				distance[u], parent[u] = distance[v]+1, v
				queue = append(queue, u)
			}
		}
	}
	s.Order = queue
}

// Components yields a search of each connected component of an undirected graph, from its lowest
// vertex. Each is valid until the next one.
func Components(neighbours [][]int32) iter.Seq[*Search] {
	return func(yield func(*Search) bool) {
		s, seen := NewSearch(neighbours), make([]bool, len(neighbours))
		for root := range neighbours {
			if seen[root] {
				continue
			}
			s.Run(int32(root))
			for _, v := range s.Order {
				seen[v] = true
			}
			if !yield(s) {
				return
			}
		}
	}
}
