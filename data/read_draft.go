package data

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
)

// draft collects what files say in their own names and text. Every format but TU and OGB fills one,
// so that they all merge edges, choose features and find targets alike.
type draft struct {
	ctx     context.Context
	options ReadOptions
	dataset *Dataset
	// firstFile is the first file of graphs, which a fault of all their edges names.
	firstFile place

	graphs          []*draftGraph
	vertices, about properties // about has a row for each graph
	edges           edgeColumns
	molecules       moleculeQueue
	// categorical names the vertices' columns that their format declares to be categories.
	categorical []string
	// byGephi says that a GraphML file is that drawing program's.
	byGephi bool
	// onEdges holds the graphs' columns that were found in a table of edges. The error is not nil
	// for one whose value changes within a graph.
	onEdges map[string]error

	// grouping is what the graphs' columns say of the folds.
	grouping grouping

	tables       []string // of vertices and graphs, that lie beside the files
	usedTables   map[string]bool
	readVertices bool
	// sheets holds the sheets of workbooks as CSV. Of them, graphSheet describes the graphs.
	sheets     map[string][]byte
	graphSheet string

	remarks, doubts fileNotes
	// atlases holds, for each adjacency matrix that names its rows, the names in sorted order.
	atlases [][]string

	unlisted                                                                                  int // vertices that files only count
	loops, repeats, conflicts, relabelled, zeros, negatives, weighted, unweighted, undirected int
}

type draftGraph struct {
	name  string
	row   int
	ids   numbering
	typed map[int]string // the vertices' names, where they differ from their ids
	rows  []int          // each vertex's in draft.vertices
	edges []draftEdge
	// A molecule is made elsewhere, or has a cause why it is not.
	ready *Graph
	cause string
}

func newDraft(ctx context.Context, name string, options ReadOptions) *draft {
	return &draft{
		ctx: ctx, options: options, dataset: &Dataset{Name: name},
		usedTables: map[string]bool{}, onEdges: map[string]error{}, sheets: map[string][]byte{},
		edges: edgeColumns{roles: map[string]edgeRole{}, weights: decimals{column: cmp.Or(options.Weight, "weight")}},
	}
}

// remark says how a file was read, and doubt what the user must check in it.
func (d *draft) remark(file, format string, values ...any) {
	d.remarks.add(file, fmt.Sprintf(format, values...))
}

func (d *draft) doubt(file, format string, values ...any) {
	d.doubts.add(file, fmt.Sprintf(format, values...))
}

func (d *draft) addGraph(at place, name string) *draftGraph {
	d.graphs = append(d.graphs, &draftGraph{name: name, row: d.about.addRow(at)})
	return d.graphs[len(d.graphs)-1]
}

var ownNameKeys = indexNames(slices.Concat(graphKeys, []string{"name", "id"})...)

// describe sets one of a graph's own properties, which may be its name.
func (d *draft) describe(g *draftGraph, name, text string) {
	if ownNameKeys.find(name) < 0 || lists(d.options.namedColumns(), name) {
		d.about.set(g.row, name, text)
	} else if text != "" {
		g.name = text
	}
}

// nameGraphs numbers the unnamed graphs of a file from 1. Among several files, a lone graph takes its file's name.
func (d *draft) nameGraphs(first int, file string, several bool) {
	for i, g := range d.graphs[first:] {
		switch lone := len(d.graphs) == first+1; {
		case lone && (several || g.name == ""):
			g.name = stem(file)
		case g.name == "" && several:
			g.name = fmt.Sprintf("%s:%d", stem(file), i+1)
		case g.name == "":
			g.name = strconv.Itoa(i + 1)
		}
	}
}

// vertex returns the number of the graph's vertex with this name, which it adds if it is new.
func (d *draft) vertex(g *draftGraph, at place, name string) int {
	v := g.ids.of(name)
	if v == len(g.rows) {
		g.rows = append(g.rows, d.vertices.addRow(at))
	}
	return v
}

// declare adds a vertex that must be new, and returns its row.
func (d *draft) declare(g *draftGraph, at place, name string) (int, error) {
	if g.has(name) {
		return 0, at.fault("vertex %.40q is listed twice", name)
	}
	v := d.vertex(g, at, name)
	return g.rows[v], nil
}

// numberVertices adds so many vertices, named by their numbers from first on. The file spells out
// at most some of them, and the others count towards a limit.
func (d *draft) numberVertices(g *draftGraph, at place, first, count, spelledOut int) error {
	d.unlisted += min(max(0, count-spelledOut), maxUnlisted+1)
	if d.unlisted > maxUnlisted {
		return at.fault("the graph claims %d vertices, and the limit on those that no edge or feature lists is %d in all", count, maxUnlisted)
	}
	for v := range count {
		d.vertex(g, at, strconv.Itoa(first+v))
	}
	return nil
}

func (g *draftGraph) has(vertex string) bool {
	_, known := g.ids.numbers[vertex]
	return known
}

// spell keeps the way in which a new vertex was typed.
func (g *draftGraph) spell(v int, typed string) {
	if typed == g.ids.texts[v] {
		return
	}
	if g.typed == nil {
		g.typed = map[int]string{}
	}
	g.typed[v] = typed
}

func (g *draftGraph) typedNames() []string {
	names := g.ids.texts
	for v, typed := range g.typed {
		names[v] = typed
	}
	return names
}

func (d *draft) build() (*Dataset, error) {
	if err := cmp.Or(d.vertices.checkSize(), d.about.checkSize(), d.settleColumnsOnEdges(), d.checkWeights()); err != nil {
		return nil, err
	}
	d.tellOfFiles()
	d.findDirections()
	d.nameAtlasVertices()
	labels, err := d.numberEdgeLabels()
	if err != nil {
		return nil, err
	}
	var vertexRows, graphRows []int
	for _, g := range d.graphs {
		if g.cause != "" {
			d.skip(g)
			continue
		}
		if g.ready == nil {
			if g.ready, err = d.merge(g, labels); err != nil {
				return nil, err
			}
		}
		g.ready.Name = g.name
		d.dataset.Graphs = append(d.dataset.Graphs, g.ready)
		vertexRows = append(vertexRows, g.rows...)
		graphRows = append(graphRows, g.row)
	}
	if len(graphRows) == 0 {
		return nil, d.about.places[0].fault("no molecule can be read; the first: %s", d.graphs[0].cause)
	}
	d.tellChanges()
	if err := d.liftGraphColumns(vertexRows, graphRows); err != nil {
		return nil, err
	}
	if err := d.setTargets(graphRows); err != nil {
		return nil, err
	}
	columns := &Columns{Weight: d.options.Weight, Negative: d.options.Negative, EdgeLabels: labels.names, EdgeCategories: labels.texts}
	if err := d.setFeatures(vertexRows, columns); err != nil {
		return nil, err
	}
	if err := d.setFolds(); err != nil {
		return nil, err
	}
	d.dataset.tellUnmetOptions(d.options)
	return d.dataset, d.dataset.Check()
}

func (d *draft) skip(g *draftGraph) {
	at := d.about.places[g.row]
	d.dataset.Skipped = append(d.dataset.Skipped, Skipped{len(d.dataset.Graphs), g.name, g.cause})
	d.dataset.notice("%s:%d: molecule %.60q is left out: %s", at.file, at.line, g.name, g.cause)
}
