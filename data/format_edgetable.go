package data

import (
	"io/fs"
	"slices"
	"strings"
)

// readText reads a file of lines, whose content decides its format.
func (d *draft) readText(files fs.FS, name string) error {
	text, err := readText(files, name)
	if err != nil {
		return err
	}
	if err := checkNotUnread(name, text); err != nil {
		return err
	}
	return d.readGraphsOf(files, name, text, d.vertexTableOf(name))
}

// vertexTableOf returns the table of vertices that goes with a file, or "".
func (d *draft) vertexTableOf(name string) string {
	if d.options.VertexTable != "" {
		return d.options.VertexTable
	}
	return companion(d.tables, edgesName.ReplaceAllString(stem(name), ""), vertexWords)
}

// readGraphsOf reads a table of SMILES, an adjacency matrix, a table of edges or a plain edge list, whichever the text is.
func (d *draft) readGraphsOf(files fs.FS, name string, text []byte, vertexTable string) error {
	edges := findEdges(name, text)
	if molecules := d.findMolecules(name, text, edges != nil); molecules != nil {
		return d.readSMILES(molecules)
	}
	if columns := commaList(d.options.SMILES); len(columns) > 1 {
		return place{file: name, line: 1}.fault("one column of molecules is read, not %s: write both in one SMILES, with a dot between them", strings.Join(columns, " and "))
	}
	if d.options.SMILES != "" {
		return place{file: name, line: 1}.fault("no header has the column %q", d.options.SMILES)
	}
	namesGraphs := edges != nil && indexOfName(edges.header, graphKeys...) >= 0
	t, err := d.newEdgeTable(files, vertexTable, namesGraphs)
	if err != nil {
		return err
	}
	defer t.tellSpellings(name)
	if matrix := findMatrix(newLooseText(name, withZeroDiagonal(text))); matrix != nil {
		return t.readMatrix(matrix)
	}
	if edges == nil || isComment(edges.header[0]) && !namesGraphs {
		return t.readEdgeList(newLooseText(name, text), edges)
	}
	if err := t.readEdges(edges); err != nil {
		return err
	}
	return t.checkLetterCase()
}

// findEdges returns the text as a table of edges, or nil. Spaces separate a table's columns only where
// the ends do not come first, since such a file is otherwise an edge list.
func findEdges(name string, text []byte) *sheet {
	if s := findSheet(name, text, sourceKeys, endKeys); s != nil {
		return s
	}
	s := findSheetBy(" ", 1, name, text, sourceKeys, endKeys)
	if s == nil || len(s.header) < 3 || isComment(s.header[0]) || indexOfName(s.header, graphKeys...) < 0 {
		return nil
	}
	return s
}

// edgeTable joins a table of edges with one of vertices. A vertex's name holds within its graph. If
// only one of the tables names the graphs, it must hold throughout the dataset.
type edgeTable struct {
	*draft
	byName map[string]*draftGraph

	vertexFile string
	// owners maps a vertex to its graph, where the edges name none.
	owners map[string]*draftGraph
	// waiting holds the vertices of a table that names no graphs, until an edge does.
	waiting map[string]*waitingVertex
	order   []string

	spellings struct{ graphs, sources, targets spellings }
}

type waitingVertex struct {
	row   int
	owner *draftGraph
}

// newEdgeTable starts with the table of vertices, unless that is "".
func (d *draft) newEdgeTable(files fs.FS, vertexTable string, edgesNameGraphs bool) (*edgeTable, error) {
	t := &edgeTable{draft: d, byName: map[string]*draftGraph{}}
	if vertexTable == "" {
		return t, nil
	}
	if d.options.VertexTable != "" {
		files = hostFiles{}
	}
	return t, t.readVertexTable(files, vertexTable, edgesNameGraphs)
}

func (t *edgeTable) graphNamed(at place, typed string) *draftGraph {
	id := nameID(typed)
	if t.byName[id] == nil {
		t.byName[id] = t.addGraph(at, typed)
	}
	return t.byName[id]
}

const restarts = "names of vertices may restart in each graph only if both tables have a graph column"

func (t *edgeTable) readVertexTable(files fs.FS, name string, edgesNameGraphs bool) error {
	text, err := t.tableText(files, name)
	if err != nil {
		return err
	}
	s := findSheet(name, text, vertexKeys)
	if s == nil {
		return place{file: name, line: 1}.fault("no header has a column for the vertex, called one of %s", listed(vertexKeys))
	}
	var taken []int
	graph, vertex := s.take(&taken, graphKeys...), s.take(&taken, vertexKeys...)
	rest := s.rest(taken)
	t.vertexFile, t.readVertices = name, true
	if !edgesNameGraphs {
		t.owners = map[string]*draftGraph{}
	} else if graph < 0 {
		t.waiting = map[string]*waitingVertex{}
	}
	t.remark(name, "the vertices are from this table")
	return s.each(func(at place, cells []string) (err error) {
		id, row := nameID(cells[vertex]), 0
		switch {
		case id == "" || graph >= 0 && cells[graph] == "":
			return at.fault("the vertex or its graph is missing")
		case t.owners[id] != nil || t.waiting[id] != nil:
			return at.fault("vertex %.40q is listed twice: %s", id, restarts)
		case t.waiting != nil:
			row = t.vertices.addRow(at)
			t.waiting[id], t.order = &waitingVertex{row: row}, append(t.order, id)
		default:
			g := t.graphNamed(at, cellAt(cells, graph))
			if row, err = t.declare(g, at, id); err != nil {
				return err
			}
			g.spell(g.ids.of(id), cells[vertex])
			if t.owners != nil {
				t.owners[id] = g
			}
		}
		for _, column := range rest {
			t.vertices.set(row, s.header[column], cells[column])
		}
		return nil
	})
}

// add adds an edge, or a lone vertex if to is empty, and returns its graph.
func (t *edgeTable) add(at place, graph, from, to string, values []namedText, way direction) (*draftGraph, error) {
	if from == "" {
		return nil, at.fault("the edge has no source")
	}
	g := t.owners[nameID(from)]
	if t.owners == nil {
		g = t.graphNamed(at, graph)
		t.spellings.graphs.see(graph)
	}
	source, err := t.end(g, at, from, &t.spellings.sources)
	if err != nil || to == "" {
		return g, err
	}
	target, err := t.end(g, at, to, &t.spellings.targets)
	if err != nil {
		return g, err
	}
	return g, t.addEdge(g, at, newArc(source, target), values, way)
}

// end returns the vertex at which an edge of g ends. With no table of vertices, it adds a new one.
func (t *edgeTable) end(g *draftGraph, at place, typed string, column *spellings) (int, error) {
	id := nameID(typed)
	column.see(typed)
	owner := t.owners[id]
	if w := t.waiting[id]; w != nil {
		if w.owner == nil {
			w.owner, g.rows = g, append(g.rows, w.row)
			g.spell(g.ids.of(id), typed)
		}
		owner = w.owner
	}
	switch {
	case t.vertexFile == "":
	case owner != nil && owner != g:
		return 0, at.fault("the edge joins graph %.40q to vertex %.40q of graph %.40q; %s", g.name, id, owner.name, restarts)
	case g == nil:
		return 0, at.fault("%s has no vertex %.40q", t.vertexFile, id)
	case !g.has(id):
		return 0, at.fault("%s has no vertex %.40q in graph %.40q, and an edge cannot join two graphs", t.vertexFile, id, g.name)
	}
	known := len(g.rows)
	v := t.vertex(g, at, id)
	if v == known {
		g.spell(v, typed)
	}
	return v, nil
}

// gephiTypes are the values of Gephi's column "Type".
var gephiTypes = map[string]direction{"directed": oneWay, "undirected": bothWays}

func (t *edgeTable) readEdges(s *sheet) error {
	var taken []int
	graph, from, to := s.take(&taken, graphKeys...), s.take(&taken, sourceKeys...), s.take(&taken, endKeys...)
	kind := indexOfName(s.header, "type")
	var ofEdges, ofGraphs []int
	if weight := s.take(&taken, t.options.weightNames()...); weight >= 0 {
		ofEdges = append(ofEdges, weight)
	}
	for _, column := range s.rest(taken) {
		if name := s.header[column]; graph >= 0 && t.options.describesGraphs(name) && !t.roleOf(name).label {
			ofGraphs = append(ofGraphs, column)
		} else {
			ofEdges = append(ofEdges, column)
		}
	}
	var values []namedText
	firsts := map[graphColumn]cell{}
	err := s.each(func(at place, cells []string) error {
		if graph >= 0 && cells[graph] == "" {
			return at.fault("the edge has no graph")
		}
		way := gephiTypes[strings.ToLower(cellAt(cells, kind))]
		values = values[:0]
		for _, column := range ofEdges {
			if column != kind || way == unstated {
				values = append(values, namedText{s.header[column], cells[column]})
			}
		}
		g, err := t.add(at, cellAt(cells, graph), cells[from], cells[to], values, way)
		if err != nil {
			return err
		}
		for _, column := range ofGraphs {
			t.describeOnEdge(firsts, graphColumn{g, s.header[column]}, at, cells[column])
		}
		return nil
	})
	if at := slices.IndexFunc(t.order, func(id string) bool { return t.waiting[id].owner == nil }); err == nil && at >= 0 {
		return t.vertices.places[t.waiting[t.order[at]].row].fault("vertex %.40q has no edge, so this table needs a graph column", t.order[at])
	}
	return err
}
