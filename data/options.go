package data

import (
	"errors"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// ReadOptions say how to take a file. The zero value suits most. A column's name may differ from the
// file's in letter case, spaces and punctuation.
type ReadOptions struct {
	// Directed keeps the direction of edges whose file does not say whether they have one. Otherwise they
	// are directed only if a graph lists some pairs both ways and others one way, or a pair with two weights.
	// Undirected makes every edge count both ways.
	Directed, Undirected bool
	// KeepSelfLoops keeps self-loops as diagonal entries. Otherwise they are dropped, and a remark counts them.
	KeepSelfLoops bool
	// Weight names the edges' column of weights. Empty means "weight", if there is one, and "none" gives every edge the weight 1.
	Weight string
	// Negative says what becomes of a negative weight, as in a matrix of correlations: "drop" or "absolute".
	// Empty makes it an error.
	Negative string
	// EdgeLabel names the edges' columns of categories, such as the kind of a bond. In TU they are
	// numbers, counted from 1. Nil means none, except that molecules and OGB bring their own.
	EdgeLabel []string
	// SMILES names a table's column of molecules. Empty means "smiles" or a usual synonym, if there is one.
	SMILES string

	// VertexTable and GraphTable are the paths of tables with a row for each vertex and for each graph.
	// Empty means those that lie beside the file, such as vertices.csv and labels.csv beside edges.csv.
	VertexTable, GraphTable string
	// Features names the vertices' columns to use. Nil means all that are not names or a drawing's layout.
	// Categorical and Numeric name those to take as labels and as attributes, whatever they look like.
	Features, Categorical, Numeric []string

	// Target names the graphs' column to predict. In TU and OGB it is a number, counted from 1.
	// Empty means the one called label, class, target or y, or else the only one. Several
	// names with commas give the dataset's Targets.
	Target string
	// NoTarget reads no targets, groups or split.
	NoTarget bool
	// Task is Classification or Regression. Empty decides by the target's values.
	Task Task
	// Positive names the class that ROC-AUC and PR-AUC look for. Empty means the one whose name says
	// so, as "active" does, or else the larger of two numbers, or else the rarer class.
	Positive string
	// Group names what no fold divides, with commas: a column of the graphs, "scaffold" for a molecule's
	// Bemis-Murcko scaffold, or "graph" for identical graphs and the salts of one molecule. Empty means
	// the subjects that a column or the graphs' names reveal, and the scaffolds of molecules. Identical
	// graphs and salts stay together in any case, unless "none" is listed.
	Group string
	// Split names the column that gives each graph's split or fold. Empty means one with a usual name for that.
	Split string

	// fromModel marks options that an Encoding chose and not the user, so that a format which has no
	// use for one may pass it over. With learntWeights, that encoding had weights.
	fromModel, learntWeights bool
}

func (o ReadOptions) check() error {
	if o.Directed && o.Undirected {
		return errors.New("directed and undirected exclude each other")
	}
	if o.Task != "" && o.Task != Classification && o.Task != Regression {
		return fmt.Errorf("the task is %q, but must be classification or regression", o.Task)
	}
	if o.Negative != "" && o.Negative != draft.DropNegative && o.Negative != draft.AbsoluteNegative {
		return fmt.Errorf("ReadOptions.Negative is %q, but must be drop or absolute", o.Negative)
	}
	numeric := text.IndexNames(o.Numeric...)
	for _, name := range o.Categorical {
		if numeric.Find(name) >= 0 && !o.fromModel {
			return fmt.Errorf("%q cannot be both categorical and numeric", name)
		}
	}
	return nil
}

// checkForFolderFormat refuses the options that name a column, for a format that has no names.
func (o ReadOptions) checkForFolderFormat(format string) error {
	if format == "" {
		return nil
	}
	needsColumn := func(group string) bool { return !text.Lists([]string{byGraph, draft.None}, group) }
	for _, option := range []struct {
		field string
		given bool
	}{
		{"Weight", o.Weight != "" && o.Weight != draft.None}, {"SMILES", o.SMILES != ""},
		{"Group", slices.ContainsFunc(text.CommaList(o.Group), needsColumn)},
		{"VertexTable", o.VertexTable != ""}, {"GraphTable", o.GraphTable != ""},
		{"Features, ReadOptions.Categorical or ReadOptions.Numeric", o.choosesFeatures() && !o.NoTarget},
		{"EdgeLabel", len(o.EdgeLabel) > 0 && format == "OGB" && !o.fromModel},
	} {
		if option.given {
			return fmt.Errorf("a dataset in the %s format has no named columns or further tables to choose with ReadOptions.%s", format, option.field)
		}
	}
	if format == "TU" && o.Split != "" {
		return errors.New("a dataset in the TU format has no split")
	}
	return nil
}

func (o ReadOptions) choosesFeatures() bool {
	return o.Features != nil || len(o.Categorical)+len(o.Numeric) > 0
}

// tellUnmetOptions gives a notice for each option that found nothing to act on.
func (d *Dataset) tellUnmetOptions(o ReadOptions) {
	var unused []string
	for _, option := range []struct{ name, text string }{
		{"ReadOptions.Target", o.Target}, {"ReadOptions.Task", string(o.Task)}, {"ReadOptions.Positive", o.Positive}, {"ReadOptions.Group", o.Group}, {"ReadOptions.Split", o.Split},
	} {
		if option.text != "" && d.Task() == "" {
			unused = append(unused, option.name)
		}
	}
	if o.NoTarget && o.GraphTable != "" {
		unused = append(unused, "ReadOptions.GraphTable")
	}
	if len(unused) > 0 {
		d.notice("no target is read, so these are not used: %s", text.Listed(unused))
	}
	if d.Task() == Naming && o.Target+string(o.Task)+o.Positive != "" {
		d.notice("the target is each graph's name, so ReadOptions.Target, ReadOptions.Task and ReadOptions.Positive are not used")
	}
	if o.Undirected && !o.fromModel && slices.ContainsFunc(d.Graphs, (*Graph).Directed) {
		d.notice("syntax trees keep their directions, so ReadOptions.Undirected is not used")
	}
	if name, absent := text.FirstAbsent(slices.Concat(o.Categorical, o.Numeric), o.Features); absent && o.Features != nil && !text.Lists(o.Features, name) {
		d.notice("%q is not among ReadOptions.Features, so it is not used", name)
	}
}

// forDraft returns the options that the formats need.
func (o ReadOptions) forDraft() draft.Options {
	return draft.Options{
		Directed: o.Directed, Undirected: o.Undirected, KeepSelfLoops: o.KeepSelfLoops,
		Weight: o.Weight, Negative: o.Negative, SMILES: o.SMILES, EdgeLabel: o.EdgeLabel,
		VertexTable: o.VertexTable, GraphTable: o.GraphTable,
		Target: o.Target, Task: string(o.Task), Group: o.Group, Split: o.Split, NoTarget: o.NoTarget,
		FromModel: o.fromModel, LearntWeights: o.learntWeights,
	}
}
