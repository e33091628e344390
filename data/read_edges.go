package data

import (
	"cmp"
	"math"
	"slices"
)

type direction int8

const (
	unstated direction = iota
	oneWay
	bothWays
)

func stated(directed bool) direction {
	if directed {
		return oneWay
	}
	return bothWays
}

type draftEdge struct {
	arc
	weight float64
	row    int32 // among the edges' labels, if the options name any
	direction
}

type namedText struct{ name, text string }

// unnamedWeight is the name of a value that is the weight by its position.
const unnamedWeight = ""

// edgeColumns collects what the files say of edges beside their ends.
type edgeColumns struct {
	roles   map[string]edgeRole
	weights decimals
	labels  properties
	// unused names the columns that are neither weight nor label, and numeric those of them that begin with a number.
	unused  numbering
	numeric []string
}

type edgeRole struct{ weight, label bool }

func (d *draft) roleOf(column string) edgeRole {
	role, known := d.edges.roles[column]
	if !known {
		role.label = lists(d.options.EdgeLabel, column)
		role.weight = column == unnamedWeight || indexOfName(d.options.weightNames(), column) >= 0
		if role.label && d.options.Weight == "" {
			role.weight = false
		}
		d.edges.roles[column] = role
	}
	return role
}

func (c *edgeColumns) leaveOut(v namedText) {
	if _, met := c.unused.numbers[v.name]; met || v.text == "" {
		return
	}
	c.unused.of(v.name)
	if isNumber(v.text) && !lists([]string{"id", "key"}, v.name) {
		c.numeric = append(c.numeric, v.name)
	}
}

// addEdge joins two of the graph's vertices. Its weight is the first value that is named as one, or else 1.
func (d *draft) addEdge(g *draftGraph, at place, ends arc, values []namedText, way direction) error {
	e := draftEdge{arc: ends, weight: 1, direction: way}
	if len(d.options.EdgeLabel) > 0 {
		e.row = int32(d.edges.labels.addRow(at))
	}
	weight, found := "", false
	for _, v := range values {
		role := d.roleOf(v.name)
		if role.label {
			d.edges.labels.set(int(e.row), v.name, v.text)
		}
		if role.weight && !found {
			weight, found = v.text, true
		} else if !role.label {
			d.edges.leaveOut(v)
		}
	}
	if weight == "" {
		d.unweighted++
		return d.keepEdge(g, at, e)
	}
	var err error
	if e.weight, err = d.edges.weights.parse(at, weight); err != nil {
		return err
	}
	d.weighted++
	return d.keepEdge(g, at, e)
}

func (d *draft) keepEdge(g *draftGraph, at place, e draftEdge) error {
	if d.options.Negative == absoluteNegative {
		e.weight = math.Abs(e.weight)
	}
	switch {
	case e.weight < 0 && d.options.Negative == dropNegative:
		d.negatives++
	case e.weight < 0:
		return at.fault(`the weight %g is negative, and walks are counted only over weights of 0 or more: `+
			`ReadOptions.Negative = "drop" leaves such edges out, and ReadOptions.Negative = "absolute" drops their sign`, e.weight)
	case e.weight > maxWeight:
		return at.fault("the weight %g is above the limit of %g", e.weight, maxWeight)
	case e.weight == 0:
		d.zeros++
	case e.from() == e.to() && !d.options.KeepSelfLoops:
		d.loops++
	default:
		if d.options.Weight == none {
			e.weight = 1
		}
		g.edges = append(g.edges, e)
	}
	return nil
}

// join adds an edge between vertices that the graph has declared.
func (d *draft) join(g *draftGraph, at place, from, to string, values []namedText, way direction) error {
	for _, end := range []string{from, to} {
		if !g.has(end) {
			return at.fault("the edge ends at %.40q, which is not a vertex of its graph", end)
		}
	}
	return d.addEdge(g, at, newArc(g.ids.of(from), g.ids.of(to)), values, way)
}

// checkWeights compares the weights that were found with those that the options expect.
func (d *draft) checkWeights() error {
	o, file := d.options, d.firstFile
	switch {
	case d.weighted > 0:
		return d.edges.weights.finish()
	case o.Weight != "" && o.Weight != none:
		return file.fault("no edge has a value for %q; ReadOptions.Weight names another column, and the edges have: %s", o.Weight, listed(d.edges.unused.texts))
	case o.learntWeights && len(d.edges.numeric) > 0:
		return file.fault("the model learnt from the edges' weights, but no column here is called weight, and %s is not read: name the column with ReadOptions.Weight", listed(d.edges.numeric))
	}
	return nil
}

// edgeLabels holds the categories of all edges: numbers[column][row].
type edgeLabels struct {
	names   []string
	texts   [][]string
	numbers [][]int
}

func (l edgeLabels) differ(a, b draftEdge) bool {
	return slices.ContainsFunc(l.numbers, func(column []int) bool { return column[a.row] != column[b.row] })
}

// numberEdgeLabels turns the columns that the options name into categories, in the options' order.
func (d *draft) numberEdgeLabels() (l edgeLabels, err error) {
	wanted, table := d.options.EdgeLabel, &d.edges.labels
	if len(wanted) == 0 {
		return l, nil
	}
	if len(d.molecules.graphs) > 0 {
		return l, d.firstFile.fault("molecules bring the labels of their bonds, so ReadOptions.EdgeLabel has no column to name")
	}
	if err := table.checkSize(); err != nil {
		return l, err
	}
	names, index := table.names, indexNames(wanted...)
	if d.options.fromModel && len(table.places) == 0 { // graphs with no edge lack no label
		return edgeLabels{wanted, make([][]string, len(wanted)), make([][]int, len(wanted))}, nil
	}
	if name, absent := firstAbsent(wanted, names); absent {
		return l, d.firstFile.fault("no edge has a value for %q; ReadOptions.EdgeLabel names another column, and the edges have: %s", name, listed(slices.Concat(names, d.edges.unused.texts)))
	}
	order, rows := upTo(len(names)), upTo(len(table.places))
	rank := func(column int) int { return index.find(names[column], arrayOf(names[column])) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	for _, column := range order {
		s := table.series(column, rows)
		texts, numbers := s.categories()
		if _, fractions, _ := s.looks(); fractions > 0 && len(texts) > maxNumberedClasses && !d.options.fromModel {
			return l, d.firstFile.fault("%q has %d different real numbers, but an edge's label is a category: use ReadOptions.Weight for a number", s.name, len(texts))
		}
		d.dataset.tellLookalikes(s.name, texts)
		l.names, l.texts, l.numbers = append(l.names, s.name), append(l.texts, texts), append(l.numbers, numbers)
	}
	return l, nil
}

// merge makes a graph of the listed edges.
func (d *draft) merge(g *draftGraph, labels edgeLabels) (*Graph, error) {
	directed := d.options.Directed || slices.ContainsFunc(g.edges, func(e draftEdge) bool { return e.direction == oneWay })
	if directed && d.options.Undirected {
		directed = false
		d.undirected++
	}
	kept := d.distinctEdges(g.edges, directed, labels)
	// PyTorch Geometric writes an undirected graph as a directed one with every edge both ways.
	if directed && !d.options.Directed && isSymmetric(kept, labels) {
		directed = false
		kept = slices.DeleteFunc(kept, func(e draftEdge) bool { return e.from() > e.to() })
	}
	edges := make([]Edge, len(kept))
	for i, e := range kept {
		edges[i] = Edge{e.from(), e.to(), e.weight}
	}
	built, err := newGraph(len(g.rows), edges, directed)
	if err != nil {
		return nil, d.about.places[g.row].fault("graph %.40q has no vertices", g.name)
	}
	for _, numbers := range labels.numbers {
		column := make([]int, len(kept)) // which is in the order of Graph.Edges
		for i, e := range kept {
			column[i] = numbers[e.row]
		}
		built.EdgeLabels = append(built.EdgeLabels, column)
	}
	built.VertexNames = g.typedNames()
	g.edges, g.ids = nil, numbering{}
	return built, nil
}

// distinctEdges returns each edge once, in ascending order. Of an edge's several listings the heaviest
// stays, and of those the first.
func (d *draft) distinctEdges(edges []draftEdge, directed bool, labels edgeLabels) []draftEdge {
	slices.SortFunc(edges, func(a, b draftEdge) int { return cmp.Compare(a.arc, b.arc) })
	for i := 1; i < len(edges); i++ {
		if edges[i].arc == edges[i-1].arc {
			d.repeats++
		}
	}
	for i, e := range edges {
		if !directed {
			edges[i].arc = min(e.arc, e.reverse())
		} else if e.direction == bothWays || e.direction == unstated && !d.options.Directed {
			e.arc = e.reverse()
			edges = append(edges, e)
		}
	}
	slices.SortFunc(edges, func(a, b draftEdge) int {
		return cmp.Or(cmp.Compare(a.arc, b.arc), cmp.Compare(b.weight, a.weight), cmp.Compare(a.row, b.row))
	})
	for i := 1; i < len(edges); i++ {
		switch e, earlier := edges[i], edges[i-1]; {
		case e.arc != earlier.arc:
		case e.weight != earlier.weight:
			d.conflicts++
		case labels.differ(e, earlier):
			d.relabelled++
		}
	}
	return slices.CompactFunc(edges, func(a, b draftEdge) bool { return a.arc == b.arc })
}

// isSymmetric reports whether each of the sorted edges has a reverse with the same weight and labels.
func isSymmetric(edges []draftEdge, labels edgeLabels) bool {
	for _, e := range edges {
		back, found := findArc(edges, e.reverse())
		if !found || back.weight != e.weight || labels.differ(back, e) {
			return false
		}
	}
	return true
}
