// Package sparse stores the edges of a graph. It lets the large formats pack them while they read.
package sparse

import "slices"

// MaxVertices bounds a graph, and a dataset that only states its number of vertices.
const MaxVertices = 1 << 27

// Matrix is an adjacency matrix in compressed sparse rows. An undirected edge is two entries.
type Matrix struct {
	Directed bool
	First    []int32   // the entries of row v are First[v]:First[v+1]
	Columns  []int32   // ascending within a row
	Weights  []float64 // nil if all are 1
}

// Order returns the number of rows.
func (m *Matrix) Order() int { return max(0, len(m.First)-1) }

// Row returns the columns of the entries in row v.
func (m *Matrix) Row(v int) []int32 { return m.Columns[m.First[v]:m.First[v+1]] }

// Arc is a position in the adjacency matrix, packed so that arcs sort by row and then by column.
type Arc uint64

// NewArc packs the ends of an edge.
func NewArc(from, to int) Arc { return Arc(from)<<32 | Arc(to) }

func (a Arc) From() int    { return int(a >> 32) }
func (a Arc) To() int      { return int(uint32(a)) }
func (a Arc) Reverse() Arc { return NewArc(a.To(), a.From()) }

// Key is equal for all arcs that stand for one edge. An undirected edge has its lower end first.
func (a Arc) Key(directed bool) Arc {
	if directed {
		return a
	}
	return min(a, a.Reverse())
}

// FromArcs returns the unweighted matrix of valid arcs, which it overwrites.
func FromArcs(vertices int, arcs []Arc, directed bool) Matrix {
	for i, a := range arcs {
		arcs[i] = a.Key(directed)
	}
	slices.Sort(arcs)
	arcs = slices.Compact(arcs)
	// Going through the sorted upper triangle fills every row in ascending order.
	entries := func(visit func(a Arc)) {
		for _, a := range arcs {
			visit(a)
			if !directed && a.From() != a.To() {
				visit(a.Reverse())
			}
		}
	}
	m := Matrix{Directed: directed, First: make([]int32, vertices+1)}
	entries(func(a Arc) { m.First[a.From()+1]++ })
	for v := range vertices {
		m.First[v+1] += m.First[v]
	}
	m.Columns = make([]int32, m.First[vertices])
	next := slices.Clone(m.First)
	entries(func(a Arc) {
		m.Columns[next[a.From()]] = int32(a.To())
		next[a.From()]++
	})
	return m
}
