package main

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	_ "github.com/grwnn/grwnn/data/xlsx" // lets package data read workbooks
	"github.com/grwnn/grwnn/grwnn/experiment"
)

// reader opens a command's SOURCE arguments.
type reader struct {
	cmd     *cobra.Command
	options data.ReadOptions
}

// tableFlags adds the flags that a saved model does not decide.
func tableFlags(cmd *cobra.Command) *reader {
	r := &reader{cmd: cmd}
	cmd.Flags().StringVar(&r.options.VertexTable, "vertex-table", "", "a `file` with a row for each vertex (default: vertices.csv or nodes.csv beside the edges)")
	cmd.Flags().StringVar(&r.options.Weight, "weight", "", "the edges' `column` of weights, or none (default: weight)")
	cmd.Flags().StringVar(&r.options.Negative, "negative", "", "what becomes of a negative weight, as of a correlation: drop or absolute (default: an error)")
	cmd.Flags().StringSliceVar(&r.options.EdgeLabel, "edge-label", nil, "the edges' `columns` of categories, for models such as gine; in TU, their numbers (default: none)")
	cmd.Flags().StringVar(&r.options.SMILES, "smiles", "", "a table's `column` of molecules (default: smiles)")
	return r
}

func readerFlags(cmd *cobra.Command) *reader {
	r := tableFlags(cmd)
	f, o := cmd.Flags(), &r.options
	f.BoolVar(&o.Directed, "directed", false, "keep the direction of each edge (default: if the file declares it, or lists some pairs both ways and others one way)")
	f.BoolVar(&o.Undirected, "undirected", false, "make every edge count both ways")
	f.BoolVar(&o.KeepSelfLoops, "keep-self-loops", false, "keep self-loops as diagonal entries")
	f.StringSliceVar(&o.Features, "features", nil, "the vertices' `columns` to use, or \"\" for none (default: all but names and layout)")
	f.StringSliceVar(&o.Categorical, "categorical", nil, "the vertices' `columns` to take as categories")
	f.StringSliceVar(&o.Numeric, "numeric", nil, "the vertices' `columns` to take as numbers")
	f.StringVar(&o.GraphTable, "graph-table", "", "a `file` with a row for each graph (default: labels.csv or graphs.csv beside the edges)")
	f.StringVar(&o.Target, "target", "", "the graphs' `column` to predict, or several with commas (default: label, class, target or y)")
	f.StringVar((*string)(&o.Task), "task", "", "classification or regression (default: by the target's values)")
	f.StringVar(&o.Positive, "positive", "", "the `class` that ROC-AUC and PR-AUC look for (default: the one whose name says so, the larger number, or the rarer)")
	f.StringVar(&o.Group, "group", "", "what no fold divides, with commas: a `column` of the graphs, scaffold, graph (identical graphs and salts), or none for plain folds (default: subjects or scaffolds, and identical graphs)")
	f.StringVar(&o.Split, "split", "", "the graphs' `column` with train, validation and test, or with folds (default: split or fold)")
	return r
}

// readLike takes a saved model's way of reading, except where one of tableFlags was given.
func (r *reader) readLike(e data.Encoding) {
	given, o := r.options, e.ReadOptions()
	o.VertexTable, o.SMILES, o.Weight = given.VertexTable, given.SMILES, cmp.Or(given.Weight, o.Weight)
	o.Negative = cmp.Or(given.Negative, o.Negative)
	if given.EdgeLabel != nil {
		o.EdgeLabel = given.EdgeLabel
	}
	r.options = o
}

func (r *reader) dataset(source string) (*data.Dataset, error) {
	d, err := catalog.Open(r.cmd.Context(), source, r.options)
	if err != nil {
		return nil, err
	}
	r.tellNotices(d)
	return d, nil
}

// parts is dataset for graphs to predict, which come in parts if they are a large file of molecules.
func (r *reader) parts(source string) iter.Seq2[data.Part, error] {
	return func(yield func(data.Part, error) bool) {
		_, isListed := catalog.Lookup(source)
		if _, err := os.Stat(source); isListed || err != nil {
			d, err := r.dataset(source)
			yield(data.Part{Dataset: d}, err)
			return
		}
		for part, err := range data.OpenInParts(r.cmd.Context(), source, r.options) {
			if err == nil {
				r.tellNotices(part.Dataset)
			}
			if !yield(part, err) {
				return
			}
		}
	}
}

func (r *reader) tellNotices(d *data.Dataset) {
	for _, texts := range [][]string{d.Notices, d.Remarks} { // they reach captions and results too
		for i, text := range texts {
			texts[i] = withFlags(r.cmd, text)
		}
	}
	for _, text := range d.Notices {
		notice(r.cmd, text)
	}
}

func (r *reader) subject(source string) (*experiment.Subject, error) {
	d, err := r.dataset(source)
	if err != nil {
		return nil, err
	}
	folds, err := catalog.Folds(r.cmd.Context(), d)
	if err != nil {
		return nil, err
	}
	return experiment.NewSubject(d, folds)
}

// describe returns what was read, and a function that prints it once, as soon as the work on it has begun.
// With --json it prints nothing, since the description is in the object.
func (r *reader) describe(subject *experiment.Subject) (description data.Description, show func()) {
	description = subject.Dataset.Describe(subject.Folds)
	return description, sync.OnceFunc(func() {
		if asJSON, _ := r.cmd.Flags().GetBool("json"); !asJSON {
			fmt.Fprintln(r.cmd.OutOrStdout(), description)
		}
	})
}
