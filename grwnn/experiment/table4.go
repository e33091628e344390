package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/plots"
)

// Table4 puts each dataset's published λ beside two limits, for hidden graphs of the plan's size c.
// Below 1/(Δ·(c − 1)), with Δ the largest degree, the paper proves convergence. The series of some
// graph and some hidden graph can diverge from 1/(ρ·(c − 1)) on, with ρ the largest spectral radius.
func Table4(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("table4")
	settings, err := plan.Settings.Resolve(nil)
	if err != nil {
		return nil, err
	}
	all, remarks, err := censuses(ctx, plan)
	if err != nil {
		return nil, err
	}
	hidden := float64(cmp.Or(settings.HiddenVertices, 5) - 1) // the largest degree and radius that a hidden graph can have
	e := &plots.Exhibit{Caption: fmt.Sprintf("Table 4: the published decay beside its limits, for hidden graphs of c = %.0f vertices. The guaranteed bound is 1/(Δ·(c − 1)), and "+
		"the spectral limit 1/(ρ·(c − 1)). A graph is at risk if it would diverge against a complete hidden graph with all weights and similarities 1. %s", hidden+1, remarks)}
	e.Command = plan.command()
	e.Summary.Header = []string{"dataset", "published λ", "Δ", "guaranteed bound", "ρ", "spectral limit", "λ over the limit", "graphs at risk (%)"}
	e.Numbers.Header = []string{"dataset", "published_lambda", "max_degree", "guaranteed_bound", "spectral_radius", "spectral_limit", "share_at_risk"}
	paper := plots.Series{Name: "published λ", Style: plots.Rings, Colour: plots.Black}
	bound := plots.Series{Name: "guaranteed bound, measured on the graphs", Style: plots.Dots, Colour: plots.Blue}
	var links []plots.Series // each joins a dataset's two marks
	for _, c := range all {
		if len(c.Radii) == 0 {
			e.Summary.Add(append([]any{c.Name, fraction(c.lambda)}, slices.Repeat([]any{notRun}, 6)...)...)
			continue
		}
		radius, atRisk := float64(slices.Max(c.Radii)), 0.0
		for _, r := range c.Radii {
			if c.lambda*float64(r)*hidden >= 1 {
				atRisk += 1 / float64(len(c.Radii))
			}
		}
		shown, numbers := []any{"–", "–", "–"}, []any{"", ""} // a dataset that is not the paper's has no λ
		if c.lambda > 0 {
			shown, numbers = []any{fraction(c.lambda), fmt.Sprintf("%.2f", c.lambda*radius*hidden), fmt.Sprintf("%.1f", 100*atRisk)}, []any{c.lambda, atRisk}
			paper.X, paper.Y = append(paper.X, radius*hidden), append(paper.Y, 1/c.lambda)
			links = append(links, plots.Series{
				X: []float64{radius * hidden, radius * hidden}, Y: []float64{1 / c.lambda, c.MaxDegree * hidden}, Colour: plots.Grey, Width: 0.5,
			})
		}
		bound.X, bound.Y = append(bound.X, radius*hidden), append(bound.Y, c.MaxDegree*hidden)
		bound.Labels = append(bound.Labels, c.Name)
		e.Summary.Add(c.Name, shown[0], c.MaxDegree, fmt.Sprintf("1/%.0f", c.MaxDegree*hidden), fmt.Sprintf("%.2f", radius), fmt.Sprintf("1/%.1f", radius*hidden), shown[1], shown[2])
		e.Numbers.Add(c.Name, numbers[0], c.MaxDegree, 1/(c.MaxDegree*hidden), radius, 1/(radius*hidden), numbers[1])
	}
	if len(bound.X) > 1 {
		ends := []float64{slices.Min(bound.X), slices.Max(bound.X)}
		limit := plots.Series{Name: "spectral limit: divergence is possible below", X: ends, Y: ends, Style: plots.Dotted, Colour: plots.Grey}
		e.Figure = plots.Row(plots.Chart{
			XLabel: "1 / spectral limit", YLabel: "1 / λ", LogX: true, LogY: true,
			XRange: [2]float64{ends[0] / 1.6, ends[1] * 1.6}, // space for the names
			Series: append(links, paper, bound, limit),
		})
		e.Figure.Width, e.Figure.Height = 520, 360
		e.Figure.Caption = fmt.Sprintf("For hidden graphs of %.0f vertices. Higher means a smaller and safer λ.", hidden+1)
	}
	return e, nil
}
