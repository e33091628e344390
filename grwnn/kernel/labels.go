package kernel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
)

var errNoLabels = errors.New("the labelled kernel needs vertex labels, in the same columns, on both graphs")

// commonLabels returns the graphs with equal numbers for labels that are spelled alike, since each
// file numbers its labels in its own way. It is an error if a graph lacks a column that another has.
func commonLabels(graphs []*data.Graph) ([]*data.Graph, error) {
	var names []string // the longest list of columns, whatever the graphs' order
	alike := true
	for _, g := range graphs {
		alike = alike && g.Columns == graphs[0].Columns
		if g.Columns == nil {
			continue
		}
		if own := g.Columns.Labels; len(own) > len(names) || len(own) == len(names) && slices.Compare(own, names) < 0 {
			names = own
		}
	}
	if alike || len(names) == 0 {
		if slices.ContainsFunc(graphs, func(g *data.Graph) bool { return len(g.Labels) == 0 || len(g.Labels) != len(graphs[0].Labels) }) {
			return nil, errNoLabels
		}
		return graphs, nil
	}
	// An encoding that spells no label yet gives each new spelling the next number.
	encoding := data.Encoding{
		Labels:  make([][]int, len(names)),
		Columns: &data.Columns{Labels: names, Categories: slices.Repeat([][]string{{}}, len(names))},
	}
	graphs, err := encoding.Conform(withoutAttributes(graphs))
	if err != nil {
		return nil, fmt.Errorf("%w, but %w; choose the columns with ReadOptions.Features", errNoLabels, err)
	}
	return graphs, nil
}

func withoutAttributes(graphs []*data.Graph) (bare []*data.Graph) {
	names := map[*data.Columns]*data.Columns{}
	for _, g := range graphs {
		if g.Columns != nil && names[g.Columns] == nil {
			names[g.Columns] = &data.Columns{Labels: g.Columns.Labels, Categories: g.Columns.Categories}
		}
		own := *g
		own.Attributes, own.Columns = nil, names[g.Columns]
		bare = append(bare, &own)
	}
	return bare
}

// coloured is a graph whose vertices have equal colours just if all their labels are equal.
type coloured struct {
	*data.Graph
	colours []int
	// members lists the vertices of each colour.
	members map[int][]int
	// attributed says that its standardised attributes weigh the pairs of vertices.
	attributed bool
}

// colour gives all vertices one colour unless the options are Labelled.
func colour(graphs []*data.Graph, o Options) ([]coloured, error) {
	labelled := make([][][]int, len(graphs))
	if o.Labelled {
		common, err := commonLabels(graphs)
		if err != nil {
			return nil, err
		}
		labelled = xslices.Map(common, func(g *data.Graph) [][]int { return g.Labels })
	}
	// Each column splits the colours that the columns before it gave.
	type split struct{ column, before, label int }
	numbers, all := map[split]int{}, make([]coloured, len(graphs))
	for i, g := range graphs {
		all[i] = coloured{g, make([]int, g.Order()), map[int][]int{}, o.Attributed}
		for v := range g.Order() {
			own := 0
			for column, labels := range labelled[i] {
				key := split{column, own, labels[v]}
				if numbers[key] == 0 {
					numbers[key] = len(numbers) + 1
				}
				own = numbers[key]
			}
			all[i].colours[v] = own
			all[i].members[own] = append(all[i].members[own], v)
		}
	}
	return all, nil
}
