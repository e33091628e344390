package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

// sweepPanel is one half of Figure 2.
type sweepPanel struct {
	name, axis string
	points     []int
	folds      int
	settings   func(point int) grwnn.Settings

	scores []*Score
}

// Figure2 shows test accuracy against the number of hidden graphs (left) and their size (right).
//
// The paper says neither what it holds fixed nor which λ it uses. Here the left panel has hidden
// graphs of 5 vertices and the dataset's λ. The right one has 20 hidden graphs, and for c vertices
// λ = 1/(Δ·(c − 1)), with Δ the dataset's largest degree: the paper's bound, which always converges.
// The plan's Settings override each of these.
//
// Level Quick has three points, two folds and 40 epochs. Standard has twenty points with ten folds on the left,
// and seven with three folds on the right. Paper has twenty points, ten folds and three seeds.
func Figure2(ctx context.Context, subject *Subject, plan Plan) (*plots.Exhibit, error) {
	plan, err := plan.asPublished(40)
	if err != nil {
		return nil, err
	}
	panels, seeds := figure2Panels(subject, plan), byLevel(plan.Level, 1, 1, 3)
	var runs []Run
	for _, p := range panels {
		if least := slices.Min(p.points); least < 2 {
			return nil, fmt.Errorf("the %s is %d, but must be at least 2", p.axis, least)
		}
		for _, point := range p.points {
			runs = append(runs, repeated(p.settings(point), p.folds, seeds)...)
		}
	}
	records, err := plan.Do(ctx, subject, runs)
	if err != nil {
		return nil, err
	}

	exhibit, rest := &plots.Exhibit{}, records
	for _, p := range panels {
		for range p.points {
			p.scores, rest = append(p.scores, scoreOf(rest[:p.folds*seeds], p.folds)), rest[p.folds*seeds:]
		}
		p.addTo(exhibit, subject.accuracy(), published("figure2-"+p.name, "GRWNN", subject.id.Name))
	}
	left, right := panels[0], panels[1]
	exhibit.Caption = fmt.Sprintf("Figure 2 on %s: mean test %s, with a band of one standard deviation over folds. "+
		"Left: hidden graphs of %d vertices, %d folds. Right: %d hidden graphs, %d folds. Trainings per fold: %d. %s",
		subject.id.Name, subject.accuracy(), left.scores[0].Records[0].Settings.HiddenVertices, left.folds,
		right.scores[0].Records[0].Settings.HiddenGraphs, right.folds, seeds, provenance(subject, plan.Level, records))
	return exhibit, nil
}

func figure2Panels(subject *Subject, plan Plan) []*sweepPanel {
	all := []int{5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 100}
	points := func(given, quick, standard []int) []int {
		if len(given) > 0 {
			return slices.Compact(slices.Sorted(slices.Values(given)))
		}
		return byLevel(plan.Level, quick, standard, all)
	}
	folds := func(standard int) int {
		return cmp.Or(plan.Folds, min(subject.foldCount, byLevel(plan.Level, 2, standard, 10)))
	}
	return []*sweepPanel{
		{name: "count", axis: "number of hidden graphs", points: points(plan.Counts, []int{5, 20, 60}, all), folds: folds(10),
			settings: func(count int) grwnn.Settings {
				s := plan.Settings
				s.HiddenGraphs = count
				return s
			}},
		{name: "size", axis: "number of vertices of each hidden graph", points: points(plan.Sizes, []int{5, 10, 20}, []int{5, 10, 20, 40, 60, 80, 100}), folds: folds(3),
			settings: func(size int) grwnn.Settings {
				s := plan.Settings
				s.HiddenGraphs, s.HiddenVertices = cmp.Or(s.HiddenGraphs, 20), size
				if s.Preset != "auto" {
					s.Lambda = cmp.Or(s.Lambda, 1/(cmp.Or(subject.maxDegree, 1)*float64(size-1)))
				}
				return s
			}},
	}
}

// addTo adds the panel's chart and its rows of both tables.
func (p *sweepPanel) addTo(exhibit *plots.Exhibit, accuracy string, paper []point) {
	exhibit.Summary.Header = []string{"hidden graphs", "vertices", "λ", "forward iterations", "folds", "test " + accuracy + " (%)", "published (%)", "validation, chosen epoch (%)", "validation, late (%)"}
	exhibit.Summary.Caption = "The test score is of the epoch with the lowest validation loss. Iterations and the late validation accuracy " +
		"are means over the last tenth of the epochs. The published values are means over ten folds, after 300 epochs. " +
		"To choose a size, go by the validation columns."
	exhibit.Numbers.Header = []string{
		"panel", "dataset", "backend", "hidden_graphs", "hidden_vertices", "lambda", "forward_iterations", "folds",
		"accuracy_mean", "accuracy_std", "validation_accuracy_chosen", "validation_accuracy_late", "published_mean", "published_std",
	}
	theirs := plots.Series{Name: "published test accuracy", Style: plots.Dashed, Colour: plots.Grey}
	for _, q := range paper {
		theirs.X, theirs.Y, theirs.Spread = append(theirs.X, q.x), append(theirs.Y, q.value), append(theirs.Spread, q.spread)
	}
	ours := plots.Series{Name: "measured on the test graphs", Style: plots.Joined, Colour: plots.Blue}
	trained := plots.Series{Name: "measured on the validation graphs, in the last epochs", Style: plots.Rings, Colour: plots.Red}
	for i, score := range p.scores {
		x, first, runs := float64(p.points[i]), score.Records[0], float64(len(score.Records))
		var iterations, chosen, lately float64
		ours.X, ours.Y, ours.Spread = append(ours.X, x), append(ours.Y, 100*score.Mean), append(ours.Spread, 100*score.Std)
		for _, r := range score.Records {
			iterations += late(r.Epochs, forwardIterations) / runs
			chosen += r.Chosen().Validation.Accuracy / runs
			lately += late(r.Epochs, validationAccuracy) / runs
		}
		trained.X, trained.Y = ours.X, append(trained.Y, 100*lately)
		beside, numbers := "–", []any{"", ""}
		if at := slices.Index(theirs.X, x); at >= 0 {
			beside, numbers = fmt.Sprintf("%.1f ± %.1f", theirs.Y[at], theirs.Spread[at]), []any{theirs.Y[at] / 100, theirs.Spread[at] / 100}
		}
		s := first.Settings
		exhibit.Summary.Add(s.HiddenGraphs, s.HiddenVertices, fraction(s.Lambda), fmt.Sprintf("%.1f", iterations), p.folds,
			fmt.Sprintf("%.1f ± %.1f", 100*score.Mean, 100*score.Std), beside, fmt.Sprintf("%.1f", 100*chosen), fmt.Sprintf("%.1f", 100*lately))
		exhibit.Numbers.Add(append([]any{
			p.name, first.Data.Name, first.Backend, s.HiddenGraphs, s.HiddenVertices, s.Lambda, iterations, p.folds, score.Mean, score.Std, chosen, lately,
		}, numbers...)...)
	}
	chart := plots.Chart{XLabel: p.axis, YLabel: accuracy + " (%)", Series: []plots.Series{ours, trained}}
	if len(paper) > 0 {
		chart.Series, chart.YRange = []plots.Series{theirs, ours, trained}, [2]float64{25, 75}
	}
	exhibit.Figure.Panels = append(exhibit.Figure.Panels, chart)
}
