package grwnn

import (
	"encoding/json"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
)

// nodeLink is a graph in networkx's node-link form.
type nodeLink struct {
	Directed   bool `json:"directed"`
	Multigraph bool `json:"multigraph"`
	Graph      struct {
		Name string `json:"name,omitzero"`
	} `json:"graph"`
	Nodes []hiddenVertex `json:"nodes"`
	Edges []hiddenEdge   `json:"edges"`
}

type hiddenVertex struct {
	ID         int       `json:"id"`
	Similarity []float64 `json:"similarity,omitzero"`
}

type hiddenEdge struct {
	From   int     `json:"source"`
	To     int     `json:"target"`
	Weight float64 `json:"weight"`
}

// MarshalJSON writes the hidden graph as node-link JSON, which data.Open and networkx read. Each edge has its
// "weight", and each vertex has its column of Similarity as "similarity". A slice of hidden graphs becomes
// an array, which data.Open reads as one dataset.
func (h HiddenGraph) MarshalJSON() ([]byte, error) {
	if h.Graph == nil {
		return []byte("null"), nil
	}
	if h.Similarity != nil && h.Similarity.RawMatrix().Cols != h.Order() {
		return nil, errors.New("a hidden graph's Similarity must have a column for each of its vertices")
	}
	written := nodeLink{Directed: h.Directed(), Edges: []hiddenEdge{}}
	written.Graph.Name = h.Name
	for v := range h.Order() {
		vertex := hiddenVertex{ID: v}
		if h.Similarity != nil {
			vertex.Similarity = mat.Col(nil, v, h.Similarity)
		}
		written.Nodes = append(written.Nodes, vertex)
	}
	for e := range h.Edges() {
		written.Edges = append(written.Edges, hiddenEdge(e))
	}
	return json.Marshal(written)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (h *HiddenGraph) UnmarshalJSON(text []byte) error {
	var read *nodeLink
	if err := json.Unmarshal(text, &read); err != nil || read == nil {
		return err
	}
	if len(read.Nodes) == 0 || read.Edges == nil {
		return errors.New(`a hidden graph needs the lists "nodes" and "edges"`)
	}
	var edges []data.Edge
	for _, e := range read.Edges {
		edges = append(edges, data.Edge(e))
	}
	newGraph := data.NewGraph
	if read.Directed {
		newGraph = data.NewDirectedGraph
	}
	g, err := newGraph(len(read.Nodes), edges)
	if err != nil {
		return err
	}
	g.Name = read.Graph.Name
	similarity, err := similarityOf(read.Nodes)
	if err != nil {
		return err
	}
	*h = HiddenGraph{Graph: g, Similarity: similarity}
	return nil
}

// similarityOf joins the vertices' columns, and returns nil if they have none.
func similarityOf(vertices []hiddenVertex) (*mat.Dense, error) {
	rows := len(vertices[0].Similarity)
	for v, vertex := range vertices {
		if vertex.ID != v || len(vertex.Similarity) != rows {
			return nil, fmt.Errorf("vertex %d of a hidden graph must have the id %[1]d and %d similarities", v, rows)
		}
	}
	if rows == 0 {
		return nil, nil
	}
	similarity := mat.NewDense(rows, len(vertices), nil)
	for v, vertex := range vertices {
		similarity.SetCol(v, vertex.Similarity)
	}
	return similarity, nil
}
