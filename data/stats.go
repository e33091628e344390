package data

import "slices"

// Stats summarises a dataset.
type Stats struct {
	Graphs   int `json:"graphs"`
	Vertices int `json:"vertices"`
	// Edges counts distinct unordered pairs of different vertices.
	Edges   int `json:"edges"`
	Classes int `json:"classes"`
	// Targets counts them, if there are several.
	Targets int `json:"targets,omitzero"`
	// Features is the width of the dataset's Encoding.
	Features    int `json:"features"`
	MaxVertices int `json:"max_vertices"`
	MaxDegree   int `json:"max_degree"`
	// SpectralRadius is the largest of any graph.
	SpectralRadius float64 `json:"spectral_radius"`
}

// Stats measures the dataset.
func (d *Dataset) Stats() Stats {
	s := Stats{Graphs: len(d.Graphs), Classes: len(d.ClassNames), Targets: len(d.Targets), Features: NewEncoding(d.Graphs).Width()}
	s.SpectralRadius = LargestRadius(d.Graphs)
	for _, g := range d.Graphs {
		s.Vertices += g.Order()
		s.MaxVertices = max(s.MaxVertices, g.Order())
		for v := range g.Order() {
			s.MaxDegree = max(s.MaxDegree, g.Degree(v))
		}
		for e := range g.Edges() {
			if e.From < e.To || e.From > e.To && !g.hasEdge(e.To, e.From) {
				s.Edges++
			}
		}
	}
	return s
}

// hasEdge reports whether an entry of the adjacency matrix is not zero.
func (g *Graph) hasEdge(from, to int) bool {
	_, found := slices.BinarySearch(g.matrix.Row(from), int32(to))
	return found
}
