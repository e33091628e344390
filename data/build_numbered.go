package data

import (
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data/internal/draft"
)

// buildNumbered makes a dataset of TU or OGB, whose columns have no names to decide by.
func buildNumbered(filled *draft.Draft, o ReadOptions) (*Dataset, error) {
	d, from := emptyDataset(filled), filled.Numbered
	d.Words = from.Words
	columns := columnsOfNumbered(from)
	for i, g := range from.Graphs {
		d.Graphs = append(d.Graphs, graphOfNumbered(g, columns))
		from.Graphs[i] = nil // there may be half a million
	}
	if len(from.Targets) > 0 {
		if err := d.setOneOrSeveral(from.Targets, Task(from.Task), o.Positive); err != nil {
			return nil, err
		}
	}
	if from.Split != nil {
		if err := d.setOwnSplit(from.Split); err != nil {
			return nil, err
		}
	}
	if o.choosesFeatures() && !o.fromModel {
		d.notice("the vertices' columns have no names, so ReadOptions.Features, ReadOptions.Categorical and ReadOptions.Numeric are not used")
	}
	d.groupWithoutColumns(o)
	d.tellUnmetOptions(o)
	return d, nil
}

func graphOfNumbered(g *draft.NumberedGraph, columns *Columns) *Graph {
	return &Graph{Name: g.Name, Labels: g.Labels, Attributes: g.Attributes, EdgeLabels: g.EdgeLabels, Tokens: g.Tokens, Columns: columns, matrix: g.Matrix}
}

// columnsOfNumbered recognises OGB's molecules and syntax trees. Other columns get names only where the options
// chose the edges' labels, so that a saved model knows which it learnt from.
func columnsOfNumbered(from *draft.Numbered) *Columns {
	first := graphOfNumbered(from.Graphs[0], nil)
	switch {
	case from.EdgeLabelNames != nil:
		return &Columns{Attributes: numberedNames("attribute", first.attributeCount()), Labels: numberedNames("label", len(first.Labels)), EdgeLabels: from.EdgeLabelNames}
	case from.SyntaxTrees && len(first.Labels) == len(treeColumns.Labels):
		return treeColumns
	case len(first.Labels) == len(atomColumns.Labels) && len(first.EdgeLabels) == bondColumns:
		return atomColumns
	}
	return nil
}

func numberedNames(name string, count int) (names []string) {
	if count == 1 {
		return []string{name}
	}
	for i := range count {
		names = append(names, fmt.Sprint(name, " ", i+1))
	}
	return names
}

// setOwnSplit leaves out the graphs whose target is not known.
func (d *Dataset) setOwnSplit(s *draft.Split) error {
	known := func(graphs []int) []int {
		return slices.DeleteFunc(graphs, func(i int) bool { return d.Task() != "" && !d.HasTarget(i) })
	}
	fold := Fold{Train: known(s.Train), Validation: known(s.Validation), Test: known(s.Test)}
	d.Folds = &Folds{Origin: "the dataset's " + s.Name + " split", All: []Fold{fold}}
	return s.Folder.Located(fold.Check(len(d.Graphs)))
}
