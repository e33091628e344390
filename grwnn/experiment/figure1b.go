package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

func forwardIterations(e grwnn.Epoch) float64  { return e.Forward.Iterations }
func backwardIterations(e grwnn.Epoch) float64 { return e.Backward.Iterations }
func trainingAccuracy(e grwnn.Epoch) float64   { return e.Accuracy }
func validationAccuracy(e grwnn.Epoch) float64 { return e.Validation.Accuracy }
func divergedShare(e grwnn.Epoch) float64      { return e.Forward.Diverged }

// Figure1b shows what λ does to training on the subject's first fold: the iterations of the forward
// and of the backward loop, and the accuracies. Level Quick stops after 25 epochs.
//
// On ENZYMES and MUTAG the values of λ are the paper's. On other graphs they stand in the same ratios
// to the subject's own λ as those do to that of ENZYMES. Under the preset auto they are from 0.2 to 0.95.
func Figure1b(ctx context.Context, subject *Subject, plan Plan) (*plots.Exhibit, error) {
	plan, err := plan.asPublished(25)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(cmp.Or(plan.Settings.Model, "grwnn"), "grwnn") {
		return nil, fmt.Errorf("the figure is about λ and the solver, and %s has neither", plan.Settings.Model)
	}
	if len(plan.Lambdas) == 0 {
		if plan.Lambdas, err = figure1bLambdas(subject, plan.Settings); err != nil {
			return nil, err
		}
	}
	var runs []Run
	for _, lambda := range plan.Lambdas {
		settings := plan.Settings
		settings.Lambda, settings.BackwardSolve = lambda, true
		runs = append(runs, Run{0, settings})
	}
	records, err := plan.Do(ctx, subject, runs)
	if err != nil {
		return nil, err
	}
	first := records[0].Settings
	return &plots.Exhibit{
		Figure: figure1bPicture(records, subject.accuracy()), Summary: figure1bSummary(records, subject.accuracy()), Numbers: figure1bNumbers(records),
		Caption: fmt.Sprintf("Figure 1b on %s, first fold, %d hidden graphs of %d vertices, at most %d iterations. %s",
			subject.id.Name, first.HiddenGraphs, first.HiddenVertices, first.MaxIterations, provenance(subject, plan.Level, records)),
	}, nil
}

func figure1bLambdas(subject *Subject, settings grwnn.Settings) (lambdas []float64, err error) {
	if settings.Preset == "auto" {
		return []float64{0.95, 0.9, 0.8, 0.6, 0.4, 0.2}, nil
	}
	scale := 1.0
	if name := subject.id.Name; settings.Lambda != 0 || name != "ENZYMES" && name != "MUTAG" {
		own, err := subject.resolve(Run{Settings: settings})
		if err != nil {
			return nil, err
		}
		scale = 20 * own.Settings.Lambda
	}
	for _, inverse := range []float64{5, 10, 20, 30, 40, 50} {
		lambdas = append(lambdas, scale/inverse)
	}
	return lambdas, nil
}

func figure1bPicture(records []Record, accuracy string) plots.Figure {
	charts := []plots.Chart{
		{Title: "Forward pass", YLabel: "mean iterations", LogY: true},
		{Title: "Backward pass", YLabel: "mean iterations", LogY: true},
		{Title: "Training graphs", YLabel: accuracy, YRange: [2]float64{0, 1}},
		{Title: "Validation graphs", YLabel: accuracy, YRange: [2]float64{0, 1}},
	}
	const name = "published for epoch 300, read by eye (two rings: the range of the five smaller λ)"
	var counts, accuracies []plots.Series
	for i, r := range records {
		for panel, value := range []func(grwnn.Epoch) float64{forwardIterations, backwardIterations, trainingAccuracy, validationAccuracy} {
			charts[panel].Series = append(charts[panel].Series, plots.Series{Name: "λ = " + fraction(r.Settings.Lambda), Y: r.Epochs.Curve(value)})
		}
		if p, known := publishedCurves[1/r.Settings.Lambda]; known && r.Data.Name == "ENZYMES" {
			x := 1.04 * float64(len(r.Epochs))
			counts = append(counts, plots.Series{X: []float64{x}, Y: []float64{p.iterations}, Style: plots.Rings, Colour: plots.Colour(i + 1)})
			accuracies = append(accuracies, plots.Series{Name: name, X: []float64{x, x}, Y: []float64{p.low, p.high}, Style: plots.Rings, Colour: plots.Black})
		}
	}
	charts[0].Series, charts[3].Series = slices.Concat(charts[0].Series, counts), slices.Concat(charts[3].Series, accuracies)
	figure := plots.Figure{Columns: 2}
	for _, chart := range charts {
		chart.XLabel, chart.XRange = "epoch", [2]float64{0, 1.05 * float64(len(records[0].Epochs))}
		figure.Panels = append(figure.Panels, chart)
	}
	return figure
}

func figure1bSummary(records []Record, score string) plots.Table {
	table := plots.Table{
		Caption: "Means over the last tenth of the epochs. The published values are for ENZYMES at epoch 300, read from the paper's picture by eye.",
		Header:  []string{"λ", "forward iterations", "published", "backward iterations", "pairs diverged", "training " + score, "validation " + score, "published"},
	}
	for _, r := range records {
		iterations, accuracy := "–", "–"
		if p, known := publishedCurves[1/r.Settings.Lambda]; known && r.Data.Name == "ENZYMES" {
			if iterations, accuracy = fmt.Sprint(p.iterations), fmt.Sprint(p.low, " to ", p.high); p.low == p.high {
				accuracy = fmt.Sprint("near ", p.low)
			}
		}
		table.Add(fraction(r.Settings.Lambda), fmt.Sprintf("%.1f", late(r.Epochs, forwardIterations)), iterations,
			fmt.Sprintf("%.1f", late(r.Epochs, backwardIterations)), fmt.Sprintf("%.1f%%", 100*late(r.Epochs, divergedShare)),
			fmt.Sprintf("%.2f", late(r.Epochs, trainingAccuracy)), fmt.Sprintf("%.2f", late(r.Epochs, validationAccuracy)), accuracy)
	}
	return table
}

func figure1bNumbers(records []Record) plots.Table {
	table := plots.Table{Header: []string{
		"dataset", "backend", "lambda", "epoch", "forward_iterations", "backward_iterations", "train_accuracy", "validation_accuracy",
		"train_loss", "validation_loss", "forward_capped", "forward_diverged", "backward_capped", "backward_diverged", "skipped_steps",
	}}
	for _, r := range records {
		for i, e := range r.Epochs {
			table.Add(r.Data.Name, r.Backend, r.Settings.Lambda, i+1, e.Forward.Iterations, e.Backward.Iterations, e.Accuracy, e.Validation.Accuracy,
				e.Loss, e.Validation.Loss, e.Forward.Capped, e.Forward.Diverged, e.Backward.Capped, e.Backward.Diverged, e.Skipped)
		}
	}
	return table
}
