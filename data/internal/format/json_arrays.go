package format

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/grwnn/grwnn/data/internal/sparse"
	"github.com/grwnn/grwnn/data/internal/text"
)

// The members that hold a value for each vertex or each edge, as PyTorch Geometric, OGB, the graph
// datasets of Hugging Face, and graph2vec call them.
var (
	jsonVertexArrays = []string{"x", "pos", "z", "node_feat", "node_features", "node_attr", "node_label", "node_labels", "node_type", "features"}
	jsonEdgeArrays   = []string{"edge_weight", "weights", "edge_attr", "edge_feat", "edge_features", "edge_label", "edge_labels", "edge_type"}
)

// countVertices makes the vertices of a graph that lists none. They are numbered from 0 if the graph has
// num_nodes, an array with a row for each, or an edge_index. Otherwise they are what the edges and features name.
func (j *jsonGraph) countVertices() error {
	stated, at := j.take("num_nodes"), j.jsonObject.at
	count, spelledOut := positionOf(json.Number(spelled(stated.value))), 2*len(j.edges)
	if stated.value != nil && (count < 0 || len(j.g.Rows) > 0 && count != len(j.g.Rows)) {
		return stated.at.Fault("num_nodes is %.40s, which is not the number of vertices", spelled(stated.value))
	}
	if len(j.g.Rows) > 0 {
		return nil
	}
	for _, key := range jsonVertexArrays {
		if rows, isArray := j.members[key].value.([]any); isArray && len(rows) > 0 {
			spelledOut = max(spelledOut, len(rows))
			if count < 0 {
				count = len(rows)
			}
		}
	}
	if count < 0 && j.has("edge_index") {
		for _, e := range j.edges {
			count = max(count, min(positionOf(e.from), sparse.MaxVertices)+1, min(positionOf(e.to), sparse.MaxVertices)+1)
		}
	}
	if count >= 0 {
		return j.NumberVertices(j.g, at, 0, count, spelledOut)
	}
	for _, e := range j.edges {
		j.Vertex(j.g, e.at, text.Identifier(spelled(e.from)))
		j.Vertex(j.g, e.at, text.Identifier(spelled(e.to)))
	}
	for _, key := range jsonVertexArrays {
		byName, _ := j.members[key].value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			j.Vertex(j.g, at, name)
		}
	}
	return nil
}

// takeVertexArrays reads arrays with a row for each vertex, and objects with a member for each.
func (j *jsonGraph) takeVertexArrays() error {
	for _, key := range jsonVertexArrays {
		member := j.members[key]
		byName, isByName := member.value.(map[string]any)
		rows, isArray := member.value.([]any)
		if !isByName && !isArray {
			continue
		}
		j.take(key)
		if count := len(byName) + len(rows); count != len(j.g.Rows) && count > 0 {
			return member.at.Fault("%s has %d rows, but the graph has %d vertices", key, count, len(j.g.Rows))
		}
		for v := range len(byName) + len(rows) {
			value, has := byName[j.g.IDs.Texts[v]]
			if isArray {
				value = rows[v]
			} else if !has {
				return member.at.Fault("%s lacks the vertex %.40q", key, j.g.IDs.Texts[v])
			}
			// Graph2vec's features are categories, and so is what PyTorch Geometric calls z, the atomic number.
			_, isList := value.([]any)
			if (key == "features" && isByName && !isList || key == "z" || key == "node_labels") && !slices.Contains(j.Categorical, key) {
				j.Categorical = append(j.Categorical, key)
			}
			for _, field := range j.spread(map[string]any{key: value}) {
				j.Vertices.Set(j.g.Rows[v], field.Name, field.Text)
			}
		}
	}
	return nil
}

func (j *jsonGraph) takeEdgeArrays() error {
	for _, key := range jsonEdgeArrays {
		rows, isArray := j.members[key].value.([]any)
		if !isArray {
			continue
		}
		if member := j.take(key); len(rows) != len(j.edges) {
			return member.at.Fault("%s has %d rows, but the graph has %d edges", key, len(rows), len(j.edges))
		}
		for i, value := range rows {
			if j.edges[i].fields == nil {
				j.edges[i].fields = map[string]any{}
			}
			j.edges[i].fields[key] = value
		}
	}
	return nil
}
