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

	graphs          []*draftGraph
	vertices, about properties // about has a row for each graph
	weights         decimals
	molecules       moleculeQueue

	tables       []string // of vertices and graphs, that lie beside the files
	readVertices bool

	loops, repeats, conflicts, zeros, weighted, unweighted, undirected int
}

type draftGraph struct {
	name  string
	row   int
	ids   numbering
	rows  []int // each vertex's in draft.vertices
	edges []draftEdge
	// A molecule is made elsewhere, or has a cause why it is not.
	ready *Graph
	cause string
}

type direction int8

const (
	unstated direction = iota
	oneWay
	bothWays
)

func stated(directed bool) direction {
	return map[bool]direction{true: oneWay, false: bothWays}[directed]
}

type draftEdge struct {
	arc
	weight float64
	direction
}

func newDraft(ctx context.Context, name string, options ReadOptions) *draft {
	return &draft{ctx: ctx, options: options, dataset: &Dataset{Name: name}, weights: decimals{column: cmp.Or(options.Weight, "weight")}}
}

func (d *draft) addGraph(at place, name string) *draftGraph {
	d.graphs = append(d.graphs, &draftGraph{name: name, row: d.about.addRow(at)})
	return d.graphs[len(d.graphs)-1]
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
	return g.rows[d.vertex(g, at, name)], d.vertices.checkSize(at)
}

func (g *draftGraph) has(vertex string) bool {
	_, known := g.ids.numbers[vertex]
	return known
}

func (d *draft) weightKeys() []string {
	if d.options.Weight != "" {
		return []string{d.options.Weight}
	}
	return weightKeys
}

// addEdge adds any end that is new. An empty weight is 1.
func (d *draft) addEdge(g *draftGraph, at place, from, to, weight string, way direction) (err error) {
	e := draftEdge{newArc(d.vertex(g, at, from), d.vertex(g, at, to)), 1, way}
	if weight == "" {
		d.unweighted++
	} else {
		e.weight, err = d.weights.parse(at, weight)
		d.weighted++
	}
	switch {
	case err != nil:
		return err
	case e.weight < 0:
		return at.fault("the weight %s is negative: walks are counted only over weights of 0 or more", weight)
	case e.weight > maxWeight:
		return at.fault("the weight %s is above the limit of %g", weight, maxWeight)
	case e.weight == 0:
		d.zeros++
	case from == to && !d.options.KeepSelfLoops:
		d.loops++
	default:
		g.edges = append(g.edges, e)
	}
	return nil
}

// graph merges a graph's edges. Of an edge's several weights the largest stays.
func (d *draft) graph(g *draftGraph) (*Graph, error) {
	directed := d.options.Directed || slices.ContainsFunc(g.edges, func(e draftEdge) bool { return e.direction == oneWay })
	if directed && d.options.Undirected {
		directed, d.undirected = false, d.undirected+1
	}
	slices.SortFunc(g.edges, func(a, b draftEdge) int { return cmp.Compare(a.arc, b.arc) })
	for i := 1; i < len(g.edges); i++ {
		if g.edges[i].arc == g.edges[i-1].arc {
			d.repeats++
		}
	}
	for i, e := range g.edges {
		if !directed {
			g.edges[i].arc = min(e.arc, e.reverse())
		} else if e.direction == bothWays || e.direction == unstated && !d.options.Directed {
			g.edges = append(g.edges, draftEdge{e.reverse(), e.weight, oneWay})
		}
	}
	slices.SortFunc(g.edges, func(a, b draftEdge) int { return cmp.Or(cmp.Compare(a.arc, b.arc), cmp.Compare(b.weight, a.weight)) })
	var edges []Edge
	for i, e := range g.edges {
		if i == 0 || e.arc != g.edges[i-1].arc {
			edges = append(edges, Edge{e.from(), e.to(), e.weight})
		} else if e.weight != g.edges[i-1].weight {
			d.conflicts++
		}
	}
	built, err := newGraph(len(g.rows), edges, directed)
	if err != nil {
		return nil, d.about.places[g.row].fault("graph %.40q has no vertices", g.name)
	}
	// PyTorch Geometric writes an undirected graph as a directed one with every edge both ways.
	if directed && !d.options.Directed && !slices.ContainsFunc(edges, func(e Edge) bool { return built.weight(e.To, e.From) != e.Weight }) {
		built.directed = false
	}
	built.VertexNames, g.edges, g.ids = g.ids.texts, nil, numbering{}
	return built, nil
}

func (d *draft) build() (*Dataset, error) {
	if err := d.weights.finish(); err != nil {
		return nil, err
	}
	if d.options.Weight != "" && d.weighted == 0 {
		return nil, place{file: d.about.places[0].file}.fault("no edge has a value for %q", d.options.Weight)
	}
	var vertexRows, graphRows []int
	for _, g := range d.graphs {
		if g.cause != "" {
			d.skip(g)
			continue
		}
		if g.ready == nil {
			var err error
			if g.ready, err = d.graph(g); err != nil {
				return nil, err
			}
		}
		g.ready.Name = g.name
		d.dataset.Graphs, vertexRows, graphRows = append(d.dataset.Graphs, g.ready), append(vertexRows, g.rows...), append(graphRows, g.row)
	}
	if len(graphRows) == 0 {
		return nil, d.about.places[0].fault("no molecule can be read; the first: %s", d.graphs[0].cause)
	}
	if d.tellChanges(); !slices.ContainsFunc(d.dataset.Graphs, func(g *Graph) bool { return g.Size() > 0 }) {
		d.dataset.notice("no graph has an edge")
	}
	if err := d.setFeatures(vertexRows); err != nil {
		return nil, err
	}
	if err := d.setTargets(graphRows); err != nil {
		return nil, err
	}
	return d.dataset, d.dataset.Check()
}

func (d *draft) skip(g *draftGraph) {
	at := d.about.places[g.row]
	d.dataset.Skipped = append(d.dataset.Skipped, Skipped{len(d.dataset.Graphs), g.name, g.cause})
	d.dataset.notice("%s:%d: molecule %.60q is left out: %s", at.file, at.line, g.name, g.cause)
}

func (d *draft) tellChanges() {
	for _, change := range []struct {
		count  int
		format string
	}{
		{d.loops, "dropped %d self-loops"},
		{d.repeats, "merged %d repeated edges"},
		{d.conflicts, "%d edges are listed again with another weight, and the largest is kept"},
		{d.zeros, "dropped %d edges of weight 0"},
		{d.unweighted * min(d.weighted, 1), "%d edges have no weight, and count as 1"},
		{d.undirected, "dropped the directions of the edges in %d graphs"},
	} {
		if change.count > 0 {
			d.dataset.notice(change.format, change.count)
		}
	}
}
