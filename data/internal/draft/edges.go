package draft

import (
	"math"

	"github.com/grwnn/grwnn/data/internal/sparse"
	"github.com/grwnn/grwnn/data/internal/text"
)

const maxWeight = 1e12

// Direction is what a file says of an edge's direction.
type Direction int8

const (
	Unstated Direction = iota
	OneWay
	BothWays
)

// Edge is one listing of an edge.
type Edge struct {
	sparse.Arc
	Weight float64
	row    int32 // among the edges' labels, if the options name any
	Direction
}

// Value is something that a file says of an edge, a vertex or a graph.
type Value struct{ Name, Text string }

// UnnamedWeight is the name of a value that is the weight by its position.
const UnnamedWeight = ""

// edgeColumns collects what the files say of edges beside their ends.
type edgeColumns struct {
	roles   map[string]edgeRole
	weights text.Decimals
	labels  Properties
	// unused names the columns that are neither weight nor label, and numeric those of them that begin with a number.
	unused  text.Numbering
	numeric []string
}

type edgeRole struct{ weight, label bool }

func (d *Draft) roleOf(column string) edgeRole {
	role, known := d.edges.roles[column]
	if !known {
		role.label = text.Lists(d.Options.EdgeLabel, column)
		if !role.label || d.Options.Weight != "" {
			role.weight = column == UnnamedWeight || text.IndexOfName(d.Options.WeightNames(), column) >= 0
		}
		d.edges.roles[column] = role
	}
	return role
}

func (c *edgeColumns) leaveOut(v Value) {
	if _, met := c.unused.Numbers[v.Name]; met || v.Text == "" {
		return
	}
	c.unused.Of(v.Name)
	if text.IsNumber(v.Text) && !text.Lists([]string{"id", "key"}, v.Name) {
		c.numeric = append(c.numeric, v.Name)
	}
}

// AddEdge joins two of the graph's vertices. Its weight is the first value that is named as one, or else 1.
func (d *Draft) AddEdge(g *Graph, at text.Place, ends sparse.Arc, values []Value, way Direction) error {
	e := Edge{Arc: ends, Weight: 1, Direction: way}
	if len(d.Options.EdgeLabel) > 0 {
		e.row = int32(d.edges.labels.AddRow(at))
	}
	weight, found := "", false
	for _, v := range values {
		role := d.roleOf(v.Name)
		if role.label {
			d.edges.labels.Set(int(e.row), v.Name, v.Text)
		}
		if role.weight && !found {
			weight, found = v.Text, true
		} else if !role.label {
			d.edges.leaveOut(v)
		}
	}
	if weight == "" {
		d.count.unweighted++
		return d.AddWeighted(g, at, e)
	}
	var err error
	if e.Weight, err = d.edges.weights.Parse(at, weight); err != nil {
		return err
	}
	d.count.weighted++
	return d.AddWeighted(g, at, e)
}

// AddWeighted adds an edge whose weight is a number already, unless the options drop it.
func (d *Draft) AddWeighted(g *Graph, at text.Place, e Edge) error {
	if d.Options.Negative == AbsoluteNegative {
		e.Weight = math.Abs(e.Weight)
	}
	switch {
	case e.Weight < 0 && d.Options.Negative == DropNegative:
		d.count.negatives++
	case e.Weight < 0:
		return at.Fault(`the weight %g is negative, and walks are counted only over weights of 0 or more: `+
			`ReadOptions.Negative = "drop" leaves such edges out, and ReadOptions.Negative = "absolute" drops their sign`, e.Weight)
	case e.Weight > maxWeight:
		return at.Fault("the weight %g is above the limit of %g", e.Weight, maxWeight)
	case e.Weight == 0:
		d.count.zeros++
	case e.From() == e.To() && !d.Options.KeepSelfLoops:
		d.count.loops++
	default:
		if d.Options.Weight == None {
			e.Weight = 1
		}
		g.Edges = append(g.Edges, e)
	}
	return nil
}

// Join adds an edge between vertices that the graph has declared.
func (d *Draft) Join(g *Graph, at text.Place, from, to string, values []Value, way Direction) error {
	for _, end := range []string{from, to} {
		if !g.Has(end) {
			return at.Fault("the edge ends at %.40q, which is not a vertex of its graph", end)
		}
	}
	return d.AddEdge(g, at, sparse.NewArc(g.IDs.Of(from), g.IDs.Of(to)), values, way)
}

// CountMatrix notes that weights were read, from a matrix whose diagonal had so many entries that were left out.
func (d *Draft) CountMatrix(loops int) {
	d.count.weighted++
	d.count.loops += loops
}

// checkWeights compares the weights that were found with those that the options expect.
func (d *Draft) checkWeights() error {
	o, file := d.Options, d.FirstFile
	switch {
	case d.count.weighted > 0:
		return d.edges.weights.Finish()
	case o.Weight != "" && o.Weight != None:
		return file.Fault("no edge has a value for %q; ReadOptions.Weight names another column, and the edges have: %s", o.Weight, text.Listed(d.edges.unused.Texts))
	case o.LearntWeights && len(d.edges.numeric) > 0:
		return file.Fault("the model learnt from the edges' weights, but no column here is called weight, and %s is not read: name the column with ReadOptions.Weight", text.Listed(d.edges.numeric))
	}
	return nil
}
