package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/grwnn/grwnn/data/internal/text"
)

// Description says in a few words what was read.
type Description struct {
	Graphs   string   `json:"graphs"`
	Features string   `json:"features"`
	Target   string   `json:"target"`
	Folds    string   `json:"folds,omitzero"`
	Remarks  []string `json:"remarks,omitzero"`
}

// Describe says what the graphs, their features and their target are, and how the folds divide them. The folds may be nil.
func (d *Dataset) Describe(folds *Folds) Description {
	e := NewEncoding(d.Graphs)
	text := Description{Graphs: d.describeGraphs(e), Features: e.describeFeatures(), Target: d.describeTarget(), Remarks: d.Remarks}
	if folds != nil {
		text.Folds = fmt.Sprintf("%d, %s", len(folds.All), folds.Origin)
	}
	if folds != nil && d.Folds == nil && len(d.Groups) > 0 {
		groups := slices.Compact(slices.Sorted(slices.Values(d.Groups)))
		noun := "group"
		if d.groupedBy() == byScaffold {
			noun = byScaffold
		}
		text.Folds += fmt.Sprintf(" (%s)", english.Plural(len(groups), noun, ""))
	}
	return text
}

// String gives a line for each field.
func (t Description) String() string {
	var block strings.Builder
	add := func(title, text string) {
		if text != "" {
			fmt.Fprintf(&block, "%-10s%s\n", title, text)
		}
	}
	add("graphs", t.Graphs)
	add("features", t.Features)
	add("target", t.Target)
	add("folds", t.Folds)
	title := "reading"
	for _, remark := range t.Remarks {
		add(title, remark)
		title = ""
	}
	return block.String()
}

func (d *Dataset) describeGraphs(e Encoding) string {
	if d.areMolecules() {
		return english.Plural(len(d.Graphs), "molecule", "") + " in " + d.Name
	}
	edges := "undirected"
	if e.Directed {
		edges = "directed"
	}
	if e.Weighted {
		edges += " and weighted"
	}
	return fmt.Sprintf("%d in %s, with edges read as %s", len(d.Graphs), d.Name, edges)
}

func (e Encoding) describeFeatures() string {
	names := e.Columns.orNone()
	var parts []string
	add := func(count int, names []string, kind string) {
		switch {
		case len(names) > 0:
			parts = append(parts, text.Listed(names)+" as "+kind)
		case count > 0:
			parts = append(parts, english.Plural(count, "column", "")+" of "+kind)
		}
	}
	add(len(e.Labels), names.Labels, "categories")
	add(e.Attributes, names.Attributes, "numbers")
	if parts == nil {
		parts = []string{"the degree"}
	}
	add(len(e.EdgeLabels), names.EdgeLabels, "edge labels")
	return strings.Join(parts, "; ")
}

func (d *Dataset) describeTarget() string {
	name := cmp.Or(d.TargetName, "the graphs' own")
	switch {
	case len(d.Targets) > 0:
		var names []string
		for _, t := range d.Targets {
			if len(t.ClassNames) == 2 {
				t.Name += fmt.Sprintf(" (positive: %s)", t.ClassNames[1])
			}
			names = append(names, t.Name)
		}
		return fmt.Sprintf("%d targets for %s: %s", len(names), d.Task(), text.Listed(names))
	case d.Task() == Regression:
		values := slices.DeleteFunc(slices.Clone(d.Values), math.IsNaN)
		if len(values) == 0 {
			return name + ", with no values"
		}
		return fmt.Sprintf("%s, with values from %.12g to %.12g", name, slices.Min(values), slices.Max(values))
	case d.Task() == Classification:
		return name + ", with " + d.describeClasses()
	case d.Task() == Naming:
		return "the words of each graph's name"
	}
	return "none"
}

func (d *Dataset) describeClasses() string {
	var classes []string
	for class, count := range d.classCounts() {
		classes = append(classes, fmt.Sprintf("%q (%.0f)", d.ClassNames[class], count))
	}
	if len(classes) == 2 {
		return fmt.Sprintf("the positive class %s against %s", classes[1], classes[0])
	}
	return english.Plural(len(classes), "class", "classes") + ": " + text.Listed(classes)
}
