package format

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// jsonEdge has its ends as they were decoded, and all else that the file says of it.
type jsonEdge struct {
	at       text.Place
	from, to any
	fields   map[string]any
}

// jsonGraph is one graph of a JSON file. Networkx lists objects for its vertices and edges, and others
// give pairs of vertices with arrays beside them.
type jsonGraph struct {
	*jsonReader
	jsonObject
	g     *draft.Graph
	edges []jsonEdge
}

func (r *jsonReader) addJSONGraph(name string, object jsonObject) error {
	if object.has("adjacency") {
		return object.at.Located(unreadFormat{"networkx's adjacency format", "write node_link_data"})
	}
	for _, key := range jsonLists {
		member := object.members[key]
		if _, isCount := member.value.(json.Number); member.value != nil && !isCount {
			return member.at.Fault("%s must be an array", key)
		}
	}
	j := &jsonGraph{jsonReader: r, jsonObject: object, g: r.AddGraph(object.at, name)}
	nodes := slices.Concat(object.lists["nodes"], object.lists["vertices"])
	if err := cmp.Or(j.listEdges(), j.listEdgeIndex()); err != nil {
		return err
	}
	// Beside networkx's objects, an array such as x describes the graph.
	nodeLink := len(nodes) > 0 && isObject(nodes[0].value) && !j.has("edge_index")
	if err := j.declareNodes(nodes); err != nil {
		return err
	}
	if !nodeLink {
		if err := cmp.Or(j.countVertices(), j.takeEdgeArrays(), j.takeVertexArrays()); err != nil {
			return err
		}
	}
	way := j.takeDescription()
	j.resolvePositions()
	for _, e := range j.edges {
		if err := r.Join(j.g, e.at, j.nameOf(e.from), j.nameOf(e.to), r.spread(e.fields), way); err != nil {
			return err
		}
	}
	return nil
}

func isObject(value any) bool {
	_, is := value.(map[string]any)
	return is
}

// take returns a member, which then does not describe the graph.
func (j *jsonGraph) take(key string) jsonItem {
	member := j.members[key]
	delete(j.members, key)
	return member
}

// listEdges reads objects with a source and a target, and pairs with an optional weight or object after them.
func (j *jsonGraph) listEdges() error {
	for _, item := range slices.Concat(j.lists["links"], j.lists["edges"], j.lists["edge_list"]) {
		e := jsonEdge{at: item.at}
		switch value := item.value.(type) {
		case map[string]any:
			e.fields = value
			e.from, e.to = takeField(value, "source", "from"), takeField(value, "target", "to")
		case []any:
			if len(value) < 2 || len(value) > 3 {
				return item.at.Fault("an edge is two vertices and an optional weight, not %d values; an array of all sources and one of all targets is called edge_index", len(value))
			}
			e.from, e.to = value[0], value[1]
			if len(value) == 3 && isObject(value[2]) {
				e.fields = value[2].(map[string]any)
			} else if len(value) == 3 {
				e.fields = map[string]any{draft.UnnamedWeight: value[2]}
				j.RemarkOn(item.at.File, "the third value of an edge is taken for its weight")
			}
		}
		if e.from == nil || e.to == nil {
			return item.at.Fault("an edge needs a source and a target")
		}
		j.edges = append(j.edges, e)
	}
	return nil
}

// takeField removes the first of the keys that the object has, and returns its value.
func takeField(fields map[string]any, keys ...string) any {
	for _, key := range keys {
		if value, has := fields[key]; has {
			delete(fields, key)
			return value
		}
	}
	return nil
}

// listEdgeIndex reads an array of sources and one of targets. Any other number of arrays must be pairs.
func (j *jsonGraph) listEdgeIndex() error {
	member := j.members["edge_index"]
	rows, isArray := member.value.([]any)
	if len(rows) != 2 && isPairs(rows) {
		j.lists = map[string][]jsonItem{"edges": itemsOf(member.at, rows)}
		return j.listEdges()
	}
	if !j.has("edge_index") || isArray && len(rows) == 0 {
		return nil
	}
	if len(rows) != 2 {
		return member.at.Fault("edge_index must be two arrays, of the sources and of the targets")
	}
	sources, sourcesOK := rows[0].([]any)
	targets, targetsOK := rows[1].([]any)
	if !sourcesOK || !targetsOK || len(sources) != len(targets) {
		return member.at.Fault("edge_index has %d sources but %d targets", len(sources), len(targets))
	}
	for i := range sources {
		j.edges = append(j.edges, jsonEdge{at: member.at, from: sources[i], to: targets[i]})
	}
	return nil
}

// declareNodes reads objects with an optional id, and plain names.
func (j *jsonGraph) declareNodes(nodes []jsonItem) error {
	for position, node := range nodes {
		id := node.value
		fields, hasFields := node.value.(map[string]any)
		if pair, _ := node.value.([]any); len(pair) == 2 && isObject(pair[1]) { // as networkx's nodes(data=True) gives them
			id, fields = pair[0], pair[1].(map[string]any)
		} else if _, hasID := fields["id"]; hasID {
			id = takeField(fields, "id")
		} else if hasFields {
			id = position
		}
		row, err := j.Declare(j.g, node.at, spelled(id))
		if err != nil {
			return err
		}
		for _, v := range j.spread(fields) {
			j.Vertices.Set(row, v.Name, v.Text)
		}
	}
	return nil
}

// positionOf returns a whole number that is not negative, or −1.
func positionOf(value any) int {
	number, _ := value.(json.Number)
	position, err := text.ParseInt([]byte(number))
	if err != nil {
		return -1
	}
	return max(position, -1)
}

// takeDescription gives the graph the members that are left, and returns the direction that they state.
func (j *jsonGraph) takeDescription() draft.Direction {
	way := draft.Unstated
	for _, key := range j.keys {
		value := j.members[key].value
		fields := map[string]any{key: value}
		directed, isTruth := value.(bool)
		switch {
		case key == "directed" && isTruth:
			way, fields = map[bool]draft.Direction{true: draft.OneWay, false: draft.BothWays}[directed], nil
		case key == "multigraph" || key == "edge_index" || key == "num_edges" || slices.Contains(jsonLists, key):
			fields = nil
		case key == "graph" && isObject(value):
			fields = value.(map[string]any)
		case key == "graph" && isPairs(value): // networkx 1 wrote a list of pairs
			fields = map[string]any{}
			for _, pair := range value.([]any) {
				fields[spelled(pair.([]any)[0])] = pair.([]any)[1]
			}
		}
		for _, v := range j.spread(fields) {
			j.Describe(j.g, v.Name, v.Text)
		}
	}
	return way
}

// nameOf returns the vertex that an end names. It reads 1.0 as the vertex 1.
func (j *jsonGraph) nameOf(end any) string {
	name := spelled(end)
	if !j.g.Has(name) && j.g.Has(text.Identifier(name)) {
		return text.Identifier(name)
	}
	return name
}

// resolvePositions takes the ends for positions in the list of nodes, as networkx 1 and D3 meant them,
// if all could be and some names no vertex.
func (j *jsonGraph) resolvePositions() {
	named, positions := true, true
	for _, e := range j.edges {
		for _, end := range []any{e.from, e.to} {
			named = named && j.g.Has(j.nameOf(end))
			positions = positions && positionOf(end) >= 0 && positionOf(end) < len(j.g.Rows)
		}
	}
	if named || !positions {
		return
	}
	j.RemarkOn(j.jsonObject.at.File, "the ends of the edges are not the ids of nodes, and are taken for positions in their list")
	for i, e := range j.edges {
		j.edges[i].from, j.edges[i].to = j.g.IDs.Texts[positionOf(e.from)], j.g.IDs.Texts[positionOf(e.to)]
	}
}
