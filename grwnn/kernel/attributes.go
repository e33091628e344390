package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
)

var errNoAttributes = errors.New("the attributed kernel needs the same numeric features of the vertices on both graphs")

// gaussian is the similarity of vertex v of g and vertex i of h, whose attributes are standardised.
func gaussian(g, h *data.Graph, v, i int) float64 {
	x, y := g.Attributes.RawRowView(v), h.Attributes.RawRowView(i)
	distance := floats.Distance(x, y, 2)
	return math.Exp(-distance * distance / float64(2*len(x)))
}

// standardised returns copies of the graphs with each attribute divided by its standard deviation over the
// vertices of the columns. So new rows against the same columns get the same kernel.
func standardised(rows, columns []*data.Graph) (left, right []*data.Graph, err error) {
	if columns[0].Attributes == nil {
		return nil, nil, errNoAttributes
	}
	all := slices.Concat(rows, columns)
	numbers, err := attributesLike(columns[0], all)
	if err != nil {
		return nil, nil, fmt.Errorf("%w, but %w", errNoAttributes, err)
	}
	deviations := make([]float64, numbers[0].RawMatrix().Cols)
	for column := range deviations {
		var values []float64
		for _, own := range numbers[len(rows):] {
			values = append(values, mat.Col(nil, column, own)...)
		}
		deviations[column] = cmp.Or(stat.PopStdDev(values, nil), 1)
	}
	for i, g := range all {
		own := *g
		own.Attributes = &mat.Dense{}
		own.Attributes.Apply(func(_, column int, x float64) float64 { return x / deviations[column] }, numbers[i])
		all[i] = &own
	}
	return all[:len(rows)], all[len(rows):], nil
}

// attributesLike returns each graph's attributes in the order of a model graph's, by name where both have names.
func attributesLike(model *data.Graph, graphs []*data.Graph) (numbers []*mat.Dense, err error) {
	unlabelled := func(g *data.Graph) *data.Graph {
		own := *g
		own.Labels, own.EdgeLabels = nil, nil
		if g.Columns != nil {
			own.Columns = &data.Columns{Attributes: g.Columns.Attributes}
		}
		return &own
	}
	conformed, err := data.NewEncoding([]*data.Graph{unlabelled(model)}).Conform(xslices.Map(graphs, unlabelled))
	return xslices.Map(conformed, func(g *data.Graph) *mat.Dense { return g.Attributes }), err
}
