package data

import (
	"context"
	"slices"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/format"
	"github.com/grwnn/grwnn/data/internal/molecule"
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
	// vertexRows and graphRows are the draft's rows of the vertices and the graphs that the dataset has.
	vertexRows, graphRows []int
	// grouping is what the graphs' columns say of the folds.
	grouping grouping
}

// build has the reader fill its draft, and makes a dataset of that.
func build(ctx context.Context, r *format.Reader, options ReadOptions) (*Dataset, error) {
	if err := options.checkForFolderFormat(r.FolderFormat); err != nil {
		return nil, err
	}
	if err := r.ReadGraphs(ctx); err != nil {
		return nil, err
	}
	return buildFromRead(ctx, r, options)
}

func buildFromRead(ctx context.Context, r *format.Reader, options ReadOptions) (*Dataset, error) {
	if r.Numbered != nil {
		return buildNumbered(r.Draft, options)
	}
	b := &builder{draft: r.Draft, options: options}
	parser := molecule.NewParser(b.extra())
	defer parser.Close()
	parseMolecules := func() error { return b.parseMolecules(ctx, parser) }
	err := draft.InTurn(parseMolecules, r.DescribeGraphs, r.Finish, b.setGraphs, b.liftGraphColumns, b.setTargets, b.setFeatures, b.setFolds)
	if err != nil {
		return nil, err
	}
	b.dataset.tellUnmetOptions(options)
	return b.dataset, b.dataset.Check()
}

func emptyDataset(from *draft.Draft) *Dataset {
	return &Dataset{Name: from.Name, Remarks: from.Remarks, Notices: from.Notices}
}

// setGraphs begins the dataset, with graphs that have no features yet.
func (b *builder) setGraphs() (err error) {
	d := emptyDataset(b.draft)
	b.dataset = d
	for column, name := range b.draft.EdgeLabels.Names {
		d.tellLookalikes(name, b.draft.EdgeLabels.Texts[column])
	}
	b.nameAtlasVertices()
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
				return err
			}
		}
		g.Name = listed.Name
		d.Graphs = append(d.Graphs, g)
		b.vertexRows = append(b.vertexRows, listed.Rows...)
		b.graphRows = append(b.graphRows, listed.Row)
	}
	if b.draft.Earlier > 0 { // a part may have any molecules, or none
		return nil
	}
	if len(d.Graphs) == 0 {
		return b.draft.About.Places[0].Fault("no molecule can be read; the first: %s", d.Skipped[0].Cause)
	}
	if !slices.ContainsFunc(d.Graphs, func(g *Graph) bool { return g.Size() > 0 }) {
		d.notice("no graph has an edge")
	}
	return nil
}

// graphOf makes a graph with no features, and frees the draft's edges.
func (b *builder) graphOf(listed *draft.Graph) (*Graph, error) {
	edges := xslices.Map(listed.Edges, func(e draft.Edge) Edge { return Edge{e.From(), e.To(), e.Weight} })
	g, err := newGraph(len(listed.Rows), edges, listed.Directed)
	if err != nil {
		return nil, b.draft.About.Places[listed.Row].Fault("graph %.40q has no vertices", listed.Name)
	}
	g.EdgeLabels = b.draft.EdgeLabels.Of(listed.Edges) // which are in the order of Graph.Edges
	g.VertexNames = listed.Typed
	listed.Edges, listed.IDs = nil, text.Numbering{}
	return g, nil
}
