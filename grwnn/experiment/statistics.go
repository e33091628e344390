package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/sweep/store"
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

	catalogued string
	lambda     float64
}

func takeCensus(s *Subject) (census, error) {
	encoding := data.NewEncoding(s.Dataset.Graphs)
	c := census{Name: s.id.Name, Classes: len(s.Dataset.ClassNames), Labels: len(slices.Concat(encoding.Labels...)), Attributes: encoding.Attributes}
	for _, g := range s.Dataset.Graphs {
		stats := (&data.Dataset{Graphs: []*data.Graph{g}}).Stats()
		c.Vertices, c.Edges, c.Radii = append(c.Vertices, float64(stats.Vertices)), append(c.Edges, float64(stats.Edges)), append(c.Radii, float32(stats.SpectralRadius))
		degrees := make([]float64, g.Order()) // with the edges' weights
		g.MulVec(degrees, slices.Repeat([]float64{1}, g.Order()))
		c.MaxDegree = max(c.MaxDegree, slices.Max(degrees))
	}
	return c, nil
}

// survey calls use with what take finds in each source, and returns what a caption must say about that. What
// it finds is recorded under its kind. It is zero if it is neither recorded nor to be taken.
func survey[T any](ctx context.Context, plan Plan, sources []*source, kind string, take func(*Subject) (T, error), use func(*source, T)) (string, error) {
	records, err := plan.store()
	if err := cmp.Or(plan.check(), err); err != nil {
		return "", err
	}
	when, remarks := "recorded earlier", ""
	for _, s := range sources {
		var found T
		missing, err := s.findSurvey(ctx, s.runner(plan.Runner), records, kind, &found)
		if err != nil {
			return "", err
		}
		if missing && !s.absent {
			if found, err = take(s.subject); err != nil {
				return "", err
			}
			when = "in whole or in part just now"
			if err := records.Put(surveyKey(s.subject, kind), found); err != nil {
				return "", err
			}
		}
		use(s, found)
		remarks += s.finish()
	}
	return "Measured on the graphs, " + when + "." + remarks, nil
}

// findSurvey opens the source and reads its survey from the records. If that must be taken, it loads the graphs.
func (s *source) findSurvey(ctx context.Context, r Runner, records store.Store, kind string, found any) (missing bool, err error) {
	if err := s.open(ctx); err != nil {
		return false, err
	}
	if !r.Fresh {
		have, err := records.Get(s.subject.recordFile(statisticsFile), surveyKey(s.subject, kind), found)
		if have || err != nil || r.RecordedOnly {
			return false, err
		}
	}
	return true, s.load(ctx)
}

// statisticsFile takes a model's place in the name of the file with a dataset's built-in censuses.
const statisticsFile = "statistics"

func surveyKey(subject *Subject, kind string) string {
	identity := map[string]any{"dataset": subject.id.Digest, kind: 1}
	if kind == splitKind {
		identity["folds"] = subject.id.FoldsDigest
	}
	key, _ := store.Key(identity) // JSON holds any string and any whole number
	return key
}

// censuses returns one for each of the plan's datasets. It has no graphs if it could not be taken.
func censuses(ctx context.Context, plan Plan) (all []census, remarks string, err error) {
	remarks, err = survey(ctx, plan, plan.sources(paperDatasets...), "census", takeCensus, func(s *source, c census) {
		c.Name, c.catalogued, c.lambda = s.name, s.subject.catalogued(), s.subject.lambda
		all = append(all, c)
	})
	return all, remarks, err
}

// Table2 gives the statistics of the plan's datasets, with the published ones where they differ.
func Table2(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("table2")
	all, remarks, err := censuses(ctx, plan)
	if err != nil {
		return nil, err
	}
	names := []string{"graphs", "classes", "min vertices", "mean vertices", "max vertices", "min edges", "mean edges", "max edges", "labels", "attributes"}
	e := &plots.Exhibit{Caption: "Table 2: the datasets. An edge is a pair of different vertices. A published value stands in brackets where it differs. " + remarks}
	e.Command = plan.command()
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
			if p := published("table2", names[i], c.catalogued); p != nil {
				theirs = fmt.Sprintf(format, p.value)
			}
			e.Numbers.Add(c.Name, names[i], ours, theirs)
			if theirs != "" && theirs != ours {
				ours += " (" + theirs + ")"
			}
			row = append(row, ours)
		}
		e.Summary.Add(row...)
	}
	return e, nil
}
