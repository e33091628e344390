package data

import (
	"errors"
	"fmt"
	"slices"
)

// ReadOptions say how to take a file. The zero value suits most. A column's name may differ from the
// file's in letter case, spaces and punctuation.
type ReadOptions struct {
	// Directed keeps the direction of edges whose file does not say whether they have one. Otherwise an
	// edge listed one way counts both ways. Undirected drops the directions that a file does declare.
	Directed, Undirected bool
	// KeepSelfLoops keeps self-loops as diagonal entries. Otherwise they are dropped with a notice.
	KeepSelfLoops bool
	// Weight names the edges' column of weights. Empty means "weight", if there is one.
	Weight string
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
	// Positive names the class that ROC-AUC and PR-AUC look for. Empty means the last in sorted order.
	Positive string
	// Group names the column whose values no fold divides, and Split the one that gives each graph's
	// part or fold. Empty means a column with a usual name for that, if there is one. Where no column
	// has the name, the Group "scaffold" means a molecule's Bemis-Murcko scaffold, and "graph" means
	// identical graphs. Group may list several names with commas.
	Group, Split string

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
	numeric := indexNames(o.Numeric...)
	for _, name := range o.Categorical {
		if numeric.find(name) >= 0 && !o.fromModel {
			return fmt.Errorf("%q cannot be both categorical and numeric", name)
		}
	}
	return nil
}

// checkForFixedFormat refuses the options that name a column, for a format that has no names.
func (o ReadOptions) checkForFixedFormat(format string) error {
	if o.groupsTwinsOnly() {
		o.Group = ""
	}
	for _, option := range []struct {
		flag  string
		given bool
	}{
		{"weight", o.Weight != ""}, {"smiles", o.SMILES != ""}, {"group", o.Group != ""},
		{"vertex-table", o.VertexTable != ""}, {"graph-table", o.GraphTable != ""},
		{"features, --categorical or --numeric", o.choosesFeatures() && !o.NoTarget},
		{"edge-label", len(o.EdgeLabel) > 0 && format == "OGB" && !o.fromModel},
	} {
		if option.given {
			return fmt.Errorf("a dataset in the %s format has no named columns or further tables to choose with --%s", format, option.flag)
		}
	}
	return nil
}

func (o ReadOptions) choosesFeatures() bool {
	return o.Features != nil || len(o.Categorical)+len(o.Numeric) > 0
}

// smilesNames returns the names that the column of molecules may have.
func (o ReadOptions) smilesNames() []string {
	if o.SMILES != "" {
		return []string{o.SMILES}
	}
	return smilesKeys
}

// weightNames returns the names that the column of weights may have.
func (o ReadOptions) weightNames() []string {
	if o.Weight != "" {
		return []string{o.Weight}
	}
	return weightKeys
}

// tellUnmetOptions gives a notice for each option that found nothing to act on.
func (d *Dataset) tellUnmetOptions(o ReadOptions) {
	var unused []string
	for _, option := range []namedText{
		{"--target", o.Target}, {"--task", string(o.Task)}, {"--positive", o.Positive}, {"--group", o.Group}, {"--split", o.Split},
	} {
		if option.text != "" && d.Task() == "" {
			unused = append(unused, option.name)
		}
	}
	if o.NoTarget && o.GraphTable != "" {
		unused = append(unused, "--graph-table")
	}
	if len(unused) > 0 {
		d.notice("no target is read, so these are not used: %s", listed(unused))
	}
	if d.Task() == Naming && o.Target+string(o.Task)+o.Positive != "" {
		d.notice("the target is each graph's name, so --target, --task and --positive are not used")
	}
	if o.Undirected && !o.fromModel && slices.ContainsFunc(d.Graphs, (*Graph).Directed) {
		d.notice("syntax trees keep their directions, so --undirected is not used")
	}
	if name, absent := firstAbsent(slices.Concat(o.Categorical, o.Numeric), o.Features); absent && o.Features != nil && !lists(o.Features, name) {
		d.notice("%q is not among --features, so it is not used", name)
	}
	if o.learntWeights && !slices.ContainsFunc(d.Graphs, (*Graph).Weighted) {
		d.notice("the model learnt from the edges' weights, and here every edge has the weight 1")
	}
}
