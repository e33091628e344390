package data

import (
	"context"
	"slices"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/format"
	"github.com/grwnn/grwnn/data/internal/text"
)

// The files build*.go turn a draft, which holds what files say, into a Dataset. They decide what is a
// feature, a target, a group or a split, alike for every format.

// builder makes a dataset from a draft of names and text.
type builder struct {
	draft   *draft.Draft
	options ReadOptions
	dataset *Dataset

	molecules map[*draft.Graph]parsedMolecule
	// grouping is what the graphs' columns say of the folds.
	grouping grouping
}

// build has the reader fill its draft, and makes a dataset of that.
func build(ctx context.Context, r *format.Reader, options ReadOptions) (*Dataset, error) {
	if r.FolderFormat != "" {
		return buildNumbered(ctx, r, options)
	}
	b := &builder{draft: r.Draft, options: options}
	if err := r.ReadGraphs(ctx); err != nil {
		return nil, err
	}
	if err := b.parseMolecules(ctx); err != nil {
		return nil, err
	}
	if err := r.DescribeGraphs(); err != nil {
		return nil, err
	}
	if err := r.Finish(); err != nil {
		return nil, err
	}
	b.dataset = emptyDataset(r.Draft)
	if err := b.fill(); err != nil {
		return nil, err
	}
	b.dataset.tellUnmetOptions(options)
	return b.dataset, b.dataset.Check()
}

func emptyDataset(from *draft.Draft) *Dataset {
	return &Dataset{Name: from.Name, Remarks: from.Remarks, Notices: from.Notices}
}

// fill sets the graphs, and then their targets, features and folds. Each of those depends on the one before.
func (b *builder) fill() error {
	labels := b.draft.EdgeLabels
	for column, name := range labels.Names {
		b.dataset.tellLookalikes(name, labels.Texts[column])
	}
	b.nameAtlasVertices()
	vertexRows, graphRows, err := b.setGraphs()
	if err != nil {
		return err
	}
	if err := b.liftGraphColumns(vertexRows, graphRows); err != nil {
		return err
	}
	if err := b.setTargets(graphRows); err != nil {
		return err
	}
	columns := &Columns{Weight: b.options.Weight, Negative: b.options.Negative, EdgeLabels: labels.Names, EdgeCategories: labels.Texts}
	if err := b.setFeatures(vertexRows, columns); err != nil {
		return err
	}
	return b.setFolds()
}

// setGraphs returns the draft's rows of the vertices and the graphs that the dataset has.
func (b *builder) setGraphs() (vertexRows, graphRows []int, err error) {
	d := b.dataset
	for _, listed := range b.draft.Graphs {
		parsed, isMolecule := b.molecules[listed]
		if parsed.cause != "" {
			at := b.draft.About.Places[listed.Row]
			d.Skipped = append(d.Skipped, Skipped{len(d.Graphs), listed.Name, parsed.cause, parsed.smiles})
			d.notice("%s:%d: molecule %.60q is left out: %s", at.File, at.Line, listed.Name, parsed.cause)
			continue
		}
		g := parsed.graph
		if !isMolecule {
			if g, err = b.graphOf(listed); err != nil {
				return nil, nil, err
			}
		}
		g.Name = listed.Name
		d.Graphs = append(d.Graphs, g)
		vertexRows = append(vertexRows, listed.Rows...)
		graphRows = append(graphRows, listed.Row)
	}
	if len(d.Graphs) == 0 {
		return nil, nil, b.draft.About.Places[0].Fault("no molecule can be read; the first: %s", d.Skipped[0].Cause)
	}
	if !slices.ContainsFunc(d.Graphs, func(g *Graph) bool { return g.Size() > 0 }) {
		d.notice("no graph has an edge")
	}
	return vertexRows, graphRows, nil
}

// graphOf makes a graph with no features, and frees the draft's edges.
func (b *builder) graphOf(listed *draft.Graph) (*Graph, error) {
	edges := make([]Edge, len(listed.Edges))
	for i, e := range listed.Edges {
		edges[i] = Edge{e.From(), e.To(), e.Weight}
	}
	g, err := newGraph(len(listed.Rows), edges, listed.Directed)
	if err != nil {
		return nil, b.draft.About.Places[listed.Row].Fault("graph %.40q has no vertices", listed.Name)
	}
	g.EdgeLabels = b.draft.EdgeLabels.Of(listed.Edges) // which are in the order of Graph.Edges
	g.VertexNames = listed.TypedNames()
	listed.Edges, listed.IDs = nil, text.Numbering{}
	return g, nil
}
