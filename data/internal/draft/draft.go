// Package draft holds what files say of their graphs, in the files' own names and text. Package format
// fills a [Draft], and package data makes a dataset of it. So no format knows of data.Graph, and all
// have their edges merged, their features chosen and their targets found in the same way.
package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/molecule"
	"github.com/grwnn/grwnn/data/internal/text"
)

// Past these limits a draft is refused, before it allocates.
const (
	// maxUnlisted bounds the vertices that files only count, and that no edge or feature mentions.
	maxUnlisted = 1 << 20
	// MaxCells bounds the rows times the columns of all vertices, edges or graphs.
	MaxCells = 1 << 28
)

// Draft is what some files say of their graphs.
type Draft struct {
	Name    string
	Options Options
	// FirstFile is the first file of graphs, which a fault of all their edges names.
	FirstFile text.Place

	Graphs []*Graph
	// Earlier counts the file's graphs that were cut off as parts before these.
	Earlier int
	// Vertices has a row for each vertex, and About one for each graph.
	Vertices, About Properties
	// EdgeLabels is set by Finish.
	EdgeLabels EdgeLabels
	Molecules  Molecules
	// Categorical names the vertices' columns that their format declares to be categories.
	Categorical []string
	// ByGephi says that a GraphML file is that drawing program's.
	ByGephi bool

	// Numbered takes the place of all the graphs above, for a format that has only numbers.
	Numbered *Numbered

	// Remarks say how the files were read, and Notices what the user must check.
	Remarks, Notices         []string
	fileRemarks, fileNotices fileNotes

	edges edgeColumns
	// onEdges holds the graphs' columns that were found in a table of edges.
	onEdges map[string]*repeatedColumn
	count   counts
}

// Graph is one graph of a draft.
type Graph struct {
	Name string
	// Row is the graph's in Draft.About, and Rows has each vertex's in Draft.Vertices.
	Row  int
	Rows []int
	// IDs numbers the vertices by what identifies them, and Typed has their names as they were first written.
	IDs   text.Numbering
	Typed []string
	// NamedMatrix marks an adjacency matrix whose rows have names.
	NamedMatrix bool
	// Edges are distinct and in ascending order after Draft.Finish, which also sets Directed.
	Edges    []Edge
	Directed bool
}

// Molecules holds those of all files, so that they are parsed together. Their graphs have no vertices.
type Molecules struct {
	Graphs  []*Graph
	Sources []molecule.Source
	// FromTable is true if some came from a named column.
	FromTable bool
}

// New returns the empty draft of a dataset.
func New(name string, options Options) *Draft {
	return &Draft{
		Name: name, Options: options, onEdges: map[string]*repeatedColumn{},
		edges: edgeColumns{roles: map[string]edgeRole{}, weights: text.Decimals{Column: cmp.Or(options.Weight, "weight")}},
	}
}

// AddGraph adds a graph with no vertices. Its name may be empty.
func (d *Draft) AddGraph(at text.Place, name string) *Graph {
	d.Graphs = append(d.Graphs, &Graph{Name: name, Row: d.About.AddRow(at)})
	return d.Graphs[len(d.Graphs)-1]
}

// AddMolecule adds a graph that RDKit has yet to parse.
func (d *Draft) AddMolecule(at text.Place, name string, format molecule.Format, text string) *Graph {
	g, queue := d.AddGraph(at, name), &d.Molecules
	queue.Graphs = append(queue.Graphs, g)
	queue.Sources = append(queue.Sources, molecule.Source{Format: format, Text: text})
	return g
}

// CutPart returns a draft of the molecules of one file so far, and goes on with none.
func (d *Draft) CutPart() *Draft {
	d.NameGraphs(0, d.FirstFile.File, false)
	part := *d
	d.Earlier += len(d.Graphs)
	d.Graphs, d.About, d.Molecules = nil, Properties{}, Molecules{FromTable: d.Molecules.FromTable}
	d.Remarks, d.Notices = nil, nil
	return &part
}

var ownNameKeys = text.IndexNames(slices.Concat(GraphKeys, []string{"name", "id"})...)

// Describe sets one of a graph's own properties, which may be its name.
func (d *Draft) Describe(g *Graph, name, value string) {
	if ownNameKeys.Find(name) < 0 || text.Lists(d.Options.NamedColumns(), name) {
		d.About.Set(g.Row, name, value)
	} else if value != "" {
		g.Name = value
	}
}

// NameGraphs numbers the unnamed graphs of a file from 1. Among several files, a lone graph takes its file's name.
func (d *Draft) NameGraphs(first int, file string, several bool) {
	for i, g := range d.Graphs[first:] {
		switch lone := d.Earlier+len(d.Graphs) == first+1; {
		case lone && (several || g.Name == ""):
			g.Name = text.Stem(file)
		case g.Name == "" && several:
			g.Name = fmt.Sprintf("%s:%d", text.Stem(file), i+1)
		case g.Name == "":
			g.Name = strconv.Itoa(d.Earlier + i + 1)
		}
	}
}

// Vertex returns the number of the graph's vertex with this name, which it adds if it is new.
func (d *Draft) Vertex(g *Graph, at text.Place, name string) int {
	v := g.IDs.Of(name)
	if v == len(g.Rows) {
		g.Rows = append(g.Rows, d.Vertices.AddRow(at))
		g.Typed = append(g.Typed, name)
	}
	return v
}

// Declare adds a vertex that must be new, and returns its row.
func (d *Draft) Declare(g *Graph, at text.Place, name string) (int, error) {
	if g.Has(name) {
		return 0, at.Fault("vertex %.40q is listed twice", name)
	}
	v := d.Vertex(g, at, name)
	return g.Rows[v], nil
}

// NumberVertices adds so many vertices, named by their numbers from first on. The file spells out
// at most some of them, and the others count towards a limit.
func (d *Draft) NumberVertices(g *Graph, at text.Place, first, count, spelledOut int) error {
	d.count.unlisted += min(max(0, count-spelledOut), maxUnlisted+1)
	if d.count.unlisted > maxUnlisted {
		return at.Fault("the graph claims %d vertices, and the limit on those that no edge or feature lists is %d in all", count, maxUnlisted)
	}
	for v := range count {
		d.Vertex(g, at, strconv.Itoa(first+v))
	}
	return nil
}

// Has reports whether the graph has a vertex of this name.
func (g *Graph) Has(vertex string) bool {
	_, known := g.IDs.Numbers[vertex]
	return known
}

// Finish settles what can only be decided when all files are read: the directions of the edges, their
// labels, and which of an edge's several listings counts.
func (d *Draft) Finish() error {
	if err := cmp.Or(d.Vertices.checkSize(), d.About.checkSize(), d.settleColumnsOnEdges(), d.checkWeights()); err != nil {
		return err
	}
	d.tellOfFiles()
	d.findDirections()
	if err := d.numberEdgeLabels(); err != nil {
		return err
	}
	for _, g := range d.Graphs {
		d.merge(g)
	}
	d.tellChanges()
	return nil
}

// UpTo returns the numbers from 0 to n−1.
func UpTo(n int) []int { return xslices.Iota(0, n) }

// InTurn takes the steps until one fails.
func InTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
