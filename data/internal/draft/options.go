package draft

import (
	"slices"

	"github.com/grwnn/grwnn/data/internal/text"
)

// Options are those of data.ReadOptions that bear on filling a draft. They are explained there.
type Options struct {
	Directed, Undirected, KeepSelfLoops bool
	Weight, Negative, SMILES            string
	EdgeLabel                           []string
	VertexTable, GraphTable             string
	Target, Task, Group, Split          string
	NoTarget                            bool
	FromModel, LearntWeights            bool
}

// The values of Task.
const (
	Classification = "classification"
	Regression     = "regression"
)

// The values of Negative, and the name that turns Weight or Group off.
const (
	DropNegative     = "drop"
	AbsoluteNegative = "absolute"
	None             = "none"
)

// SMILESNames returns the names that the column of molecules may have.
func (o Options) SMILESNames() []string {
	if o.SMILES != "" {
		return []string{o.SMILES}
	}
	return smilesKeys
}

// WeightNames returns the names that the column of weights may have.
func (o Options) WeightNames() []string {
	if o.Weight != "" && o.Weight != None {
		return []string{o.Weight}
	}
	return weightKeys
}

// NamedColumns returns the graphs' columns that the options name, whether or not a comma is part of a name.
func (o Options) NamedColumns() []string {
	return slices.Concat([]string{o.Target, o.Group, o.Split}, text.CommaList(o.Target), text.CommaList(o.Group))
}

// DescribesGraphs holds for a column whose name says that it is a target, a group or a split.
func (o Options) DescribesGraphs(column string) bool {
	return text.Lists(slices.Concat(TargetKeys, SplitKeys, o.NamedColumns()), column) || IsGroupName(column)
}
