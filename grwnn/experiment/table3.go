package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

const molhiv, code2 = "ogbg-molhiv", "ogbg-code2"

var ogbSplits = map[string]string{molhiv: "scaffold", code2: "project"}

const code2Remark = " The cells of ogbg-code2 are run by: grwnn reproduce figure1a table3 --datasets ogbg-code2 --level paper"

// ogbSources returns the plan's datasets, by default the paper's two. Below level Paper, ogbg-code2 is
// computed only if it is named.
func (p Plan) ogbSources() []*source {
	if len(p.Datasets) > 0 {
		return p.sources()
	}
	return []*source{{name: molhiv, options: p.ReadOptions}, {name: code2, options: p.ReadOptions, recordedOnly: p.Level != Paper}}
}

// splitCensus is what Table 3 needs to know of a dataset and its first fold.
type splitCensus struct {
	Graphs   int `json:"graphs"`
	Vertices int `json:"vertices"`
	Edges    int `json:"edges"`
	// Sizes counts the training, the validation and the test graphs.
	Sizes [3]int `json:"parts"`
}

const splitKind = "split census"

func takeSplitCensus(s *Subject) (splitCensus, error) {
	stats, fold := s.Dataset.Stats(), s.Folds.All[0]
	return splitCensus{stats.Graphs, stats.Vertices, stats.Edges, [3]int{len(fold.Train), len(fold.Validation), len(fold.Test)}}, nil
}

// Table3 gives the statistics of the plan's datasets, by default OGB's two, beside the published ones.
func Table3(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("table3")
	names := []string{"graphs", "mean vertices", "mean edges", "train (%)", "validation (%)", "test (%)"}
	e, advice := &plots.Exhibit{Command: plan.command()}, ""
	e.Summary.Header = slices.Concat([]string{"dataset", ""}, names, []string{"split", "task", "metric"})
	e.Numbers.Header = []string{"dataset", "statistic", "measured", "published"}
	remarks, err := survey(ctx, plan, plan.ogbSources(), splitKind, takeSplitCensus, func(s *source, c splitCensus) {
		n, rows := float64(c.Graphs), [2][]any{{s.name, "measured"}, {"", "published"}}
		for i, value := range []float64{n, float64(c.Vertices) / n, float64(c.Edges) / n, 100 * float64(c.Sizes[0]) / n, 100 * float64(c.Sizes[1]) / n, 100 * float64(c.Sizes[2]) / n} {
			ours, theirs := notRun, ""
			if n > 0 {
				ours = fmt.Sprintf("%.*f", min(i, 1), value)
			}
			if p := published("table3", names[i], s.subject.catalogued()); p != nil {
				theirs = fmt.Sprint(p.value)
			}
			e.Numbers.Add(s.name, names[i], ours, theirs)
			rows[0], rows[1] = append(rows[0], ours), append(rows[1], cmp.Or(theirs, "–"))
		}
		e.Summary.Add(append(rows[0], cmp.Or(ogbSplits[s.name], s.subject.id.FoldsOrigin), s.subject.task(), task.Title(s.subject.metric(), s.subject.task()))...)
		e.Summary.Add(append(rows[1], "", "", "")...)
		if n == 0 && s.name == code2 {
			advice = code2Remark
		}
	})
	if err != nil {
		return nil, err
	}
	e.Caption = "Table 3: the datasets of the Open Graph Benchmark. " + remarks + advice
	return e, nil
}
