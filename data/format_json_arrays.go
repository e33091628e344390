package data

import (
	"encoding/json"
	"maps"
	"slices"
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
	if stated.value != nil && (count < 0 || len(j.g.rows) > 0 && count != len(j.g.rows)) {
		return stated.at.fault("num_nodes is %.40s, which is not the number of vertices", spelled(stated.value))
	}
	if len(j.g.rows) > 0 {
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
			count = max(count, min(positionOf(e.from), maxVertices)+1, min(positionOf(e.to), maxVertices)+1)
		}
	}
	if count >= 0 {
		return j.numberVertices(j.g, at, 0, count, spelledOut)
	}
	for _, e := range j.edges {
		j.vertex(j.g, e.at, identifier(spelled(e.from)))
		j.vertex(j.g, e.at, identifier(spelled(e.to)))
	}
	for _, key := range jsonVertexArrays {
		byName, _ := j.members[key].value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			j.vertex(j.g, at, name)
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
		if count := len(byName) + len(rows); count != len(j.g.rows) && count > 0 {
			return member.at.fault("%s has %d rows, but the graph has %d vertices", key, count, len(j.g.rows))
		}
		for v := range len(byName) + len(rows) {
			value, has := byName[j.g.ids.texts[v]]
			if isArray {
				value = rows[v]
			} else if !has {
				return member.at.fault("%s lacks the vertex %.40q", key, j.g.ids.texts[v])
			}
			// Graph2vec's features are categories, and so is what PyTorch Geometric calls z, the atomic number.
			_, isList := value.([]any)
			if (key == "features" && isByName && !isList || key == "z" || key == "node_labels") && !slices.Contains(j.categorical, key) {
				j.categorical = append(j.categorical, key)
			}
			for _, field := range j.spread(map[string]any{key: value}) {
				j.vertices.set(j.g.rows[v], field.name, field.text)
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
			return member.at.fault("%s has %d rows, but the graph has %d edges", key, len(rows), len(j.edges))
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
