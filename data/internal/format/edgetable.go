package format

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/sparse"
	"github.com/grwnn/grwnn/data/internal/text"
)

// readText reads a file of lines, whose content decides its format.
func (r *Reader) readText(name string) error {
	text, err := text.ReadAll(r.files, name)
	if err != nil {
		return err
	}
	if err := checkNotUnread(name, text); err != nil {
		return err
	}
	return r.readGraphsOf(name, text, r.vertexTableOf(name))
}

// vertexTableOf returns the table of vertices that goes with a file, or "".
func (r *Reader) vertexTableOf(name string) string {
	if r.Options.VertexTable != "" {
		return r.Options.VertexTable
	}
	return companion(r.tables, edgesName.ReplaceAllString(text.Stem(name), ""), vertexWords)
}

// readGraphsOf reads a table of SMILES, an adjacency matrix, a table of edges or a plain edge list, whichever the text is.
func (r *Reader) readGraphsOf(name string, content []byte, vertexTable string) error {
	edges := findEdges(name, content)
	if molecules := r.findMolecules(name, content, edges != nil); molecules != nil {
		return r.readSMILES(molecules)
	}
	if columns := text.CommaList(r.Options.SMILES); len(columns) > 1 {
		return text.Place{File: name, Line: 1}.Fault("one column of molecules is read, not %s: write both in one SMILES, with a dot between them", strings.Join(columns, " and "))
	}
	if r.Options.SMILES != "" {
		return text.Place{File: name, Line: 1}.Fault("no header has the column %q", r.Options.SMILES)
	}
	namesGraphs := edges != nil && text.IndexOfName(edges.Header, draft.GraphKeys...) >= 0
	t, err := r.newEdgeTable(vertexTable, namesGraphs)
	if err != nil {
		return err
	}
	defer t.tellSpellings(name)
	numbers := text.NewLoose(name, withZeroDiagonal(content))
	if matrix := findMatrix(numbers); matrix != nil {
		if err := t.readMatrix(matrix); err != nil {
			return cmp.Or(checkSquare(numbers), err) // with one row too many, the rows' names are taken for entries
		}
		return nil
	}
	if err := checkSquare(numbers); err != nil {
		return err
	}
	if edges == nil || text.IsComment(edges.Header[0]) && !namesGraphs {
		return t.readEdgeList(text.NewLoose(name, content), edges)
	}
	if err := t.readEdges(edges); err != nil {
		return err
	}
	return t.checkGraphNames(name)
}

// findEdges returns the text as a table of edges, or nil. Spaces separate a table's columns only where
// the ends do not come first, since such a file is otherwise an edge list.
func findEdges(name string, content []byte) *text.Table {
	if s := text.FindTable(name, content, draft.SourceKeys, draft.EndKeys); s != nil {
		return s
	}
	s := text.FindTableBy(" ", 1, name, content, draft.SourceKeys, draft.EndKeys)
	if s == nil || len(s.Header) < 3 || text.IsComment(s.Header[0]) || text.IndexOfName(s.Header, draft.GraphKeys...) < 0 {
		return nil
	}
	return s
}

// edgeTable joins a table of edges with one of vertices. A vertex's name holds within its graph. If
// only one of the tables names the graphs, it must hold throughout the dataset.
type edgeTable struct {
	*Reader
	byName map[string]*draft.Graph

	vertexFile string
	// owners maps a vertex to its graph, where the edges name none.
	owners map[string]*draft.Graph
	// waiting holds the vertices of a table that names no graphs, until an edge does.
	waiting map[string]*waitingVertex
	order   []string

	spellings struct{ graphs, sources, targets spellings }
}

type waitingVertex struct {
	row   int
	owner *draft.Graph
}

// newEdgeTable starts with the table of vertices, unless that is "".
func (r *Reader) newEdgeTable(vertexTable string, edgesNameGraphs bool) (*edgeTable, error) {
	t := &edgeTable{Reader: r, byName: map[string]*draft.Graph{}}
	if vertexTable == "" {
		return t, nil
	}
	files := r.files
	if r.Options.VertexTable != "" {
		files = hostFiles{}
	}
	return t, t.readVertexTable(files, vertexTable, edgesNameGraphs)
}

func (t *edgeTable) graphNamed(at text.Place, typed string) *draft.Graph {
	id := text.NameID(typed)
	if t.byName[id] == nil {
		t.byName[id] = t.AddGraph(at, typed)
	}
	return t.byName[id]
}

const restarts = "names of vertices may restart in each graph only if both tables have a graph column"

func (t *edgeTable) readVertexTable(files fs.FS, name string, edgesNameGraphs bool) error {
	content, err := t.tableText(files, name)
	if err != nil {
		return err
	}
	s := text.FindTable(name, content, draft.VertexKeys)
	if s == nil {
		return text.Place{File: name, Line: 1}.Fault("no header has a column for the vertex, called one of %s", text.Listed(draft.VertexKeys))
	}
	graph, vertex := s.Take(draft.GraphKeys...), s.Take(draft.VertexKeys...)
	rest := s.Rest()
	t.vertexFile, t.readVertices = name, true
	if !edgesNameGraphs {
		t.owners = map[string]*draft.Graph{}
	} else if graph < 0 {
		t.waiting = map[string]*waitingVertex{}
	}
	t.RemarkOn(name, "the vertices are from this table")
	return s.Each(func(at text.Place, cells []string) (err error) {
		id, row := text.NameID(cells[vertex]), 0
		switch {
		case id == "" || graph >= 0 && cells[graph] == "":
			return at.Fault("the vertex or its graph is missing")
		case t.owners[id] != nil || t.waiting[id] != nil:
			return at.Fault("vertex %.40q is listed twice: %s", id, restarts)
		case t.waiting != nil:
			row = t.Vertices.AddRow(at)
			t.waiting[id], t.order = &waitingVertex{row: row}, append(t.order, id)
		default:
			g := t.graphNamed(at, text.CellAt(cells, graph))
			if row, err = t.Declare(g, at, id); err != nil {
				return err
			}
			g.Typed[g.IDs.Of(id)] = cells[vertex]
			if t.owners != nil {
				t.owners[id] = g
			}
		}
		for _, column := range rest {
			t.Vertices.Set(row, s.Header[column], cells[column])
		}
		return nil
	})
}

// add adds an edge, or a lone vertex if to is empty, and returns its graph.
func (t *edgeTable) add(at text.Place, graph, from, to string, values []draft.Value, way draft.Direction) (*draft.Graph, error) {
	if from == "" {
		return nil, at.Fault("the edge has no source")
	}
	g := t.owners[text.NameID(from)]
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
	return g, t.AddEdge(g, at, sparse.NewArc(source, target), values, way)
}

// end returns the vertex at which an edge of g ends. With no table of vertices, it adds a new one.
func (t *edgeTable) end(g *draft.Graph, at text.Place, typed string, column *spellings) (int, error) {
	id := text.NameID(typed)
	column.see(typed)
	owner := t.owners[id]
	if w := t.waiting[id]; w != nil {
		if w.owner == nil {
			w.owner = g
			g.IDs.Of(id)
			g.Rows, g.Typed = append(g.Rows, w.row), append(g.Typed, typed)
		}
		owner = w.owner
	}
	switch {
	case t.vertexFile == "":
	case owner != nil && owner != g:
		return 0, at.Fault("the edge joins graph %.40q to vertex %.40q of graph %.40q; %s", g.Name, id, owner.Name, restarts)
	case g == nil:
		return 0, at.Fault("%s has no vertex %.40q", t.vertexFile, id)
	case !g.Has(id):
		return 0, at.Fault("%s has no vertex %.40q in graph %.40q, and an edge cannot join two graphs", t.vertexFile, id, g.Name)
	}
	known := len(g.Rows)
	v := t.Vertex(g, at, id)
	if v == known {
		g.Typed[v] = typed
	}
	return v, nil
}

// gephiTypes are the values of Gephi's column "Type".
var gephiTypes = map[string]draft.Direction{"directed": draft.OneWay, "undirected": draft.BothWays}

func (t *edgeTable) readEdges(s *text.Table) error {
	graph, from, to := s.Take(draft.GraphKeys...), s.Take(draft.SourceKeys...), s.Take(draft.EndKeys...)
	kind := text.IndexOfName(s.Header, "type")
	var ofEdges, ofGraphs []int
	if weight := s.Take(t.Options.WeightNames()...); weight >= 0 {
		ofEdges = append(ofEdges, weight)
	}
	for _, column := range s.Rest() {
		if name := s.Header[column]; graph >= 0 && t.Options.DescribesGraphs(name) && !text.Lists(t.Options.EdgeLabel, name) {
			ofGraphs = append(ofGraphs, column)
		} else {
			ofEdges = append(ofEdges, column)
		}
	}
	var values []draft.Value
	err := s.Each(func(at text.Place, cells []string) error {
		if graph >= 0 && cells[graph] == "" {
			return at.Fault("the edge has no graph")
		}
		way := gephiTypes[strings.ToLower(text.CellAt(cells, kind))]
		values = values[:0]
		for _, column := range ofEdges {
			if column != kind || way == draft.Unstated {
				values = append(values, draft.Value{Name: s.Header[column], Text: cells[column]})
			}
		}
		g, err := t.add(at, text.CellAt(cells, graph), cells[from], cells[to], values, way)
		if err != nil {
			return err
		}
		for _, column := range ofGraphs {
			t.DescribeOnEdge(g, at, s.Header[column], cells[column])
		}
		return nil
	})
	if at := slices.IndexFunc(t.order, func(id string) bool { return t.waiting[id].owner == nil }); err == nil && at >= 0 {
		return t.Vertices.Places[t.waiting[t.order[at]].row].Fault("vertex %.40q has no edge, so this table needs a graph column", t.order[at])
	}
	return err
}
