package data

import (
	"io/fs"
	"slices"
	"strings"
)

// readText reads a table of edges, a table of SMILES or a plain edge list, whichever the file is.
func (d *draft) readText(files fs.FS, name string) error {
	text, err := readText(files, name)
	if err != nil {
		return err
	}
	edges := findSheet(name, text, sourceKeys, endKeys)
	if molecules := d.findMolecules(name, text, edges != nil); molecules != nil {
		return d.readSMILES(molecules)
	}
	if d.options.SMILES != "" {
		return place{file: name, line: 1}.fault("no header has the column %q", d.options.SMILES)
	}
	t := edgeTable{draft: d, byName: map[string]*draftGraph{}}
	table := d.options.VertexTable
	if table != "" {
		files = hostFiles{}
	} else {
		table = companion(d.tables, edgesName.ReplaceAllString(stem(name), ""), vertexWords)
	}
	if table != "" {
		if err := t.readVertexTable(files, table, edges != nil && indexOfName(edges.header, graphKeys...) >= 0); err != nil {
			return err
		}
	}
	if edges == nil || isComment(edges.header[0]) && indexOfName(edges.header, graphKeys...) < 0 {
		return t.readEdgeList(name, text, edges)
	}
	return t.readEdges(edges)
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
}

type waitingVertex struct {
	row   int
	owner *draftGraph
}

func (t *edgeTable) graphNamed(at place, name string) *draftGraph {
	if name = identifier(name); t.byName[name] == nil {
		t.byName[name] = t.addGraph(at, name)
	}
	return t.byName[name]
}

const restarts = "names of vertices may restart in each graph only if both tables have a graph column"

func (t *edgeTable) readVertexTable(files fs.FS, name string, edgesNameGraphs bool) error {
	text, err := readText(files, name)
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
	if t.vertexFile, t.readVertices = name, true; !edgesNameGraphs {
		t.owners = map[string]*draftGraph{}
	} else if graph < 0 {
		t.waiting = map[string]*waitingVertex{}
	}
	t.dataset.notice("the vertices are from %s", name)
	return s.each(func(at place, cells []string) (err error) {
		id, row := identifier(cells[vertex]), 0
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
			if row, err = t.declare(g, at, id); t.owners != nil {
				t.owners[id] = g
			}
		}
		for _, column := range rest {
			t.vertices.set(row, s.header[column], cells[column])
		}
		return err
	})
}

func cellAt(cells []string, column int) string {
	if column < 0 {
		return ""
	}
	return cells[column]
}

// add adds an edge, or a lone vertex if to is empty, and returns its graph.
func (t *edgeTable) add(at place, graph, from, to, weight string, way direction) (*draftGraph, error) {
	from, to = identifier(from), identifier(to)
	g := t.owners[from]
	if t.owners == nil {
		g = t.graphNamed(at, graph)
	}
	if from == "" {
		return g, at.fault("the edge has no source")
	}
	for _, end := range []string{from, to} {
		other := t.owners[end]
		if w := t.waiting[end]; w != nil {
			if w.owner == nil {
				w.owner, g.rows = g, append(g.rows, w.row)
				g.ids.of(end)
			}
			other = w.owner
		}
		switch {
		case end == "" || t.vertexFile == "":
		case other != nil && other != g:
			return g, at.fault("the edge joins graph %.40q to vertex %.40q of graph %.40q; %s", g.name, end, other.name, restarts)
		case g == nil:
			return g, at.fault("%s has no vertex %.40q", t.vertexFile, end)
		case !g.has(end):
			return g, at.fault("%s has no vertex %.40q in graph %.40q, and an edge cannot join two graphs", t.vertexFile, end, g.name)
		}
	}
	if to == "" {
		t.vertex(g, at, from)
		return g, nil
	}
	return g, t.addEdge(g, at, from, to, weight, way)
}

func (t *edgeTable) readEdges(s *sheet) error {
	var taken []int
	graph, from, to := s.take(&taken, graphKeys...), s.take(&taken, sourceKeys...), s.take(&taken, endKeys...)
	weight, kind := s.take(&taken, t.weightKeys()...), indexOfName(s.header, "type") // Gephi's is Directed or Undirected
	o := t.options
	described, unused := []int{}, []string{}
	for _, column := range s.rest(taken) {
		if name := s.header[column]; graph >= 0 && lists(slices.Concat(targetKeys, groupKeys, splitKeys, []string{o.Target, o.Group, o.Split}), name) {
			described = append(described, column)
		} else if column != kind {
			unused = append(unused, name)
		}
	}
	first := map[*draftGraph][]cell{} // the values that describe each graph
	err := s.each(func(at place, cells []string) error {
		if graph >= 0 && cells[graph] == "" {
			return at.fault("the edge has no graph")
		}
		way := map[string]direction{"directed": oneWay, "undirected": bothWays}[strings.ToLower(cellAt(cells, kind))]
		g, err := t.add(at, cellAt(cells, graph), cells[from], cells[to], cellAt(cells, weight), way)
		for i := 0; i < len(described) && err == nil && !o.NoTarget; i++ {
			name, text := s.header[described[i]], cells[described[i]]
			if len(first[g]) == i {
				first[g] = append(first[g], cell{})
			}
			if earlier := first[g][i]; earlier.text == "" && text != "" {
				first[g][i] = cell{text, &at}
				t.about.setAt(g.row, name, first[g][i])
			} else if text != "" && text != earlier.text {
				err = at.fault("%q of graph %.40q is %.40q here and %.40q on line %d; rename the column if it describes edges", name, g.name, text, earlier.text, earlier.at.line)
			}
		}
		return err
	})
	if len(unused) > 0 && !o.NoTarget {
		t.dataset.notice("%s: these columns are not used: %s", s.file, listed(unused))
	}
	if at := slices.IndexFunc(t.order, func(id string) bool { return t.waiting[id].owner == nil }); err == nil && at >= 0 {
		return t.vertices.places[t.waiting[t.order[at]].row].fault("vertex %.40q has no edge, so this table needs a graph column", t.order[at])
	}
	return err
}

// readGraphTable joins a table with a row for each graph, by the graphs' names.
func (d *draft) readGraphTable(files fs.FS, name string) error {
	text, err := readText(files, name)
	if err != nil {
		return err
	}
	s := findSheet(name, text, rowKeys)
	if s == nil {
		return place{file: name, line: 1}.fault("no header has a column for the graph, called one of %s", listed(rowKeys))
	}
	var taken []int
	key, byName := s.take(&taken, rowKeys...), map[string]*draftGraph{}
	for _, g := range d.graphs {
		if byName[identifier(g.name)] != nil {
			return d.about.places[g.row].fault("two graphs are called %.40q, so %s cannot tell them apart", g.name, name)
		}
		byName[identifier(g.name)] = g
	}
	met, extra, rest, last := map[*draftGraph]int{}, []string{}, s.rest(taken), s.place
	if err := s.each(func(at place, cells []string) error {
		g := byName[identifier(cells[key])]
		if last = at; g == nil && formats[extension(cells[key])] != nil {
			g = byName[identifier(stem(cells[key]))]
		}
		if g == nil {
			extra = append(extra, cells[key])
			return nil
		}
		if met[g] != 0 {
			return at.fault("graph %.40q has a row already, on line %d", g.name, met[g])
		}
		met[g] = at.line
		for _, column := range rest {
			d.about.setAt(g.row, s.header[column], cell{cells[column], &at})
		}
		return nil
	}); err != nil {
		return err
	}
	if at := slices.IndexFunc(d.graphs, func(g *draftGraph) bool { return met[g] == 0 }); at >= 0 {
		return last.fault("the table has rows for %d of %d graphs, and none for %.40q", len(met), len(d.graphs), d.graphs[at].name)
	}
	if d.dataset.notice("the graphs are described by %s", name); len(extra) > 0 {
		d.dataset.notice("%s: %d rows name a graph with no edge and no listed vertex, and are left out: %s", name, len(extra), listed(extra))
	}
	return nil
}
