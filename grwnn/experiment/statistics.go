package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/store"
	"github.com/grwnn/grwnn/plots"
)

// census is what Tables 2 and 4 need to know of a dataset. It is recorded like a run.
type census struct {
	Name       string  `json:"name"`
	Classes    int     `json:"classes"`
	Labels     int     `json:"labels"`
	Attributes int     `json:"attributes"`
	MaxDegree  float64 `json:"max_degree"`
	// These have a value for each graph.
	Vertices []float64 `json:"vertices"`
	Edges    []float64 `json:"edges"`
	Radii    []float32 `json:"radii"`

	lambda float64
}

func takeCensus(s *Subject) census {
	encoding := data.NewEncoding(s.Dataset.Graphs)
	c := census{Name: s.id.Name, Classes: len(s.Dataset.ClassNames), Labels: len(slices.Concat(encoding.Labels...)), Attributes: encoding.Attributes, MaxDegree: s.maxDegree}
	for _, g := range s.Dataset.Graphs {
		stats := (&data.Dataset{Graphs: []*data.Graph{g}}).Stats()
		c.Vertices, c.Edges, c.Radii = append(c.Vertices, float64(stats.Vertices)), append(c.Edges, float64(stats.Edges)), append(c.Radii, float32(stats.SpectralRadius))
	}
	return c
}

// surveyed returns what take finds in a dataset, from the records if it is there. It is zero if it is
// neither recorded nor to be taken.
func surveyed[T any](ctx context.Context, s *source, r Runner, kind string, take func(*Subject) T) (found T, fresh bool, err error) {
	records, err := r.store()
	if err != nil {
		return found, false, err
	}
	_, err = s.use(ctx, r, func(subject *Subject) error {
		identity := map[string]any{"dataset": subject.id.Digest, kind: 1}
		if kind == splitKind {
			identity["folds"] = subject.id.FoldsDigest
		}
		key, err := store.Key(identity)
		if err != nil {
			return err
		}
		if !r.Fresh {
			if have, err := records.Get(key, &found); have || err != nil {
				return err
			}
		}
		if r.RecordedOnly || subject.Dataset == nil {
			return ErrNotRecorded
		}
		found, fresh = take(subject), true
		return records.Put(key, found)
	})
	return found, fresh, err
}

func measuredWhen(fresh bool) string {
	return "Measured on the graphs, " + map[bool]string{false: "recorded earlier", true: "in whole or in part just now"}[fresh] + "."
}

// censuses returns one for each of the plan's datasets. It has no graphs if it could not be taken.
func censuses(ctx context.Context, plan Plan) (all []census, remarks string, err error) {
	if plan, err = plan.resolve(0); err != nil {
		return nil, "", err
	}
	anyFresh := false
	for _, s := range plan.sources() {
		c, fresh, err := surveyed(ctx, s, plan.Runner, "census", takeCensus)
		if err != nil {
			return nil, "", err
		}
		c.Name, c.lambda = s.name, s.subject.lambda
		all, remarks, anyFresh = append(all, c), remarks+s.finish(), anyFresh || fresh
	}
	return all, measuredWhen(anyFresh) + remarks, nil
}

// Table2 gives the statistics of the plan's datasets, with the published ones where they differ.
func Table2(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	all, remarks, err := censuses(ctx, plan)
	if err != nil {
		return nil, err
	}
	names := []string{"graphs", "classes", "min vertices", "mean vertices", "max vertices", "min edges", "mean edges", "max edges", "labels", "attributes"}
	e := &plots.Exhibit{Caption: "Table 2: the datasets. An edge is a pair of different vertices. A published value stands in brackets where it differs. " + remarks}
	e.Summary.Header, e.Numbers.Header = append([]string{"dataset"}, names...), []string{"dataset", "statistic", "measured", "published"}
	for _, c := range all {
		if len(c.Vertices) == 0 {
			e.Summary.Add(append([]any{c.Name}, slices.Repeat([]any{notRun}, len(names))...)...)
			continue
		}
		row := []any{c.Name}
		for i, value := range []float64{
			float64(len(c.Vertices)), float64(c.Classes), slices.Min(c.Vertices), stat.Mean(c.Vertices, nil), slices.Max(c.Vertices),
			slices.Min(c.Edges), stat.Mean(c.Edges, nil), slices.Max(c.Edges), float64(c.Labels), float64(c.Attributes),
		} {
			format := "%.0f"
			if strings.HasPrefix(names[i], "mean") {
				format = "%.2f"
			}
			ours, theirs := fmt.Sprintf(format, value), ""
			for _, p := range published("table2", names[i], c.Name) {
				theirs = fmt.Sprintf(format, p.value)
			}
			if e.Numbers.Add(c.Name, names[i], ours, theirs); theirs != "" && theirs != ours {
				ours += " (" + theirs + ")"
			}
			row = append(row, ours)
		}
		e.Summary.Add(row...)
	}
	return e, nil
}

// Table4 puts each dataset's published λ beside two limits, for hidden graphs of the plan's size c.
// Below 1/(Δ·(c − 1)), with Δ the largest degree, the paper proves convergence. The series of some
// graph and some hidden graph can diverge from 1/(ρ·(c − 1)) on, with ρ the largest spectral radius.
func Table4(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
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
	e.Summary.Header = []string{"dataset", "published λ", "Δ", "guaranteed bound", "ρ", "spectral limit", "λ over the limit", "graphs at risk (%)"}
	e.Numbers.Header = []string{"dataset", "published_lambda", "max_degree", "guaranteed_bound", "spectral_radius", "spectral_limit", "share_at_risk"}
	panel := plots.Chart{XLabel: "1 / spectral limit", YLabel: "1 / λ", LogX: true, LogY: true}
	paper, bound := plots.Series{Name: "published λ", Style: plots.Dots}, plots.Series{Name: "guaranteed bound", Style: plots.Rings}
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
		}
		bound.X, bound.Y = append(bound.X, radius*hidden), append(bound.Y, c.MaxDegree*hidden)
		e.Summary.Add(c.Name, shown[0], c.MaxDegree, fmt.Sprintf("1/%.0f", c.MaxDegree*hidden), fmt.Sprintf("%.2f", radius), fmt.Sprintf("1/%.1f", radius*hidden), shown[1], shown[2])
		e.Numbers.Add(c.Name, numbers[0], c.MaxDegree, 1/(c.MaxDegree*hidden), radius, 1/(radius*hidden), numbers[1])
	}
	if len(bound.X) > 1 {
		ends := []float64{slices.Min(bound.X), slices.Max(bound.X)}
		panel.Series = []plots.Series{paper, bound, {Name: "spectral limit: divergence is possible below", X: ends, Y: ends, Style: plots.Dashed, Colour: plots.Grey}}
		e.Figure = plots.Row(panel)
	}
	return e, nil
}
