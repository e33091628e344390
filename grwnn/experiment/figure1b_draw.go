package experiment

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

func drawFigure1b(subject *Subject, plan Plan, records []Record) *plots.Exhibit {
	first := records[0].Settings
	paper := make([]*publishedCurve, len(records)) // nil where there is none to compare with
	for i, r := range records {
		if subject.catalogued() == "ENZYMES" && first.Epochs == publishedEpochs {
			paper[i] = publishedCurves[1/r.Settings.Lambda]
		}
	}
	e := &plots.Exhibit{
		Figure:  figure1bPicture(records, paper, subject.accuracy()),
		Summary: figure1bSummary(records, paper, subject.accuracy()),
		Numbers: figure1bNumbers(records),
		Caption: fmt.Sprintf("Figure 1b on %s, first fold, at most %s. %s",
			subject.id.Name, counted(first.MaxIterations, "iteration"), provenance(subject, plan.Level, records)),
		Command: plan.commandOn(subject),
	}
	e.Figure.Caption = fmt.Sprintf("%s, preset %s, first fold, %s. Where two counts are equal, one line is drawn within the other.",
		subject.id.Name, first.Preset, counted(first.Epochs, "epoch"))
	if reach := smoothing(first.Epochs); reach > 0 {
		e.Figure.Caption += fmt.Sprintf(" The lower curves are running means over %d epochs.", 2*reach+1)
	}
	return e
}

// smoothing is the number of epochs to each side over which an accuracy is averaged, so that the noise
// of one curve does not cover the others.
func smoothing(epochs int) int { return epochs / 30 }

func runningMean(curve []float64, reach int) []float64 {
	means := make([]float64, len(curve))
	for i := range curve {
		means[i] = stat.Mean(curve[max(0, i-reach):min(len(curve), i+reach+1)], nil)
	}
	return means
}

// lambdaColours leaves out yellow, which is too pale for a thin line.
var lambdaColours = []plots.Colour{plots.Red, plots.Blue, plots.Green, plots.Orange, plots.Purple, plots.Sky, plots.Black, plots.Grey}

// widthAround returns a width with which the first record's line shows on both sides of the later
// ones that have its very value in a fifth of the epochs or more.
func widthAround(records []Record, value func(grwnn.Epoch) float64) float64 {
	first := records[0].Epochs
	for i, r := range records[1:] {
		equal := 0
		for at := range min(len(first), len(r.Epochs)) {
			if value(first[at]) == value(r.Epochs[at]) {
				equal++
			}
		}
		if 5*equal >= len(first) {
			return min(widthAround(records[1+i:], value)+2.2, 8)
		}
	}
	return 1.1
}

func figure1bPicture(records []Record, paper []*publishedCurve, accuracy string) plots.Figure {
	forward := plots.Chart{Title: "Forward pass", YLabel: "mean iterations", LogY: true}
	backward := plots.Chart{Title: "Backward pass", YLabel: "mean iterations", LogY: true}
	training := plots.Chart{Title: "Training graphs", YLabel: accuracy, YRange: [2]float64{0, 1}}
	validation := plots.Chart{Title: "Validation graphs", YLabel: accuracy, YRange: [2]float64{0, 1}}
	epochs := records[0].Settings.Epochs
	for i, r := range records {
		line := plots.Series{Name: "λ = " + fraction(r.Settings.Lambda), Colour: lambdaColours[i%len(lambdaColours)], Width: 1}
		line.Y = runningMean(r.Epochs.Curve(trainingAccuracy), smoothing(epochs))
		training.Series = append(training.Series, line)
		line.Y = runningMean(r.Epochs.Curve(validationAccuracy), smoothing(epochs))
		validation.Series = append(validation.Series, line)

		line.Y, line.Width = r.Epochs.Curve(forwardIterations), widthAround(records[i:], forwardIterations)
		forward.Series = append(forward.Series, line)
		line.Y, line.Width = r.Epochs.Curve(backwardIterations), widthAround(records[i:], backwardIterations)
		backward.Series = append(backward.Series, line)
	}
	for i, p := range paper {
		if p == nil {
			continue
		}
		x := (1.035 + 0.035*float64(i%2)) * float64(epochs) // neighbours may have the same count
		forward.Series = append(forward.Series, plots.Series{X: []float64{x}, Y: []float64{p.iterations}, Style: plots.Rings, Colour: forward.Series[i].Colour})
		x = 1.05 * float64(epochs)
		validation.Series = append(validation.Series, plots.Series{
			Name: "published for epoch 300, read by eye (two rings: the range of the five smaller λ)",
			X:    []float64{x, x}, Y: []float64{p.low, p.high}, Style: plots.Rings, Colour: plots.Black,
		})
	}
	figure := plots.Figure{Columns: 2, Height: 460}
	for _, chart := range []plots.Chart{forward, backward, training, validation} {
		chart.XLabel, chart.XRange = "epoch", [2]float64{0, 1.08 * float64(epochs)}
		figure.Panels = append(figure.Panels, chart)
	}
	return figure
}

func figure1bSummary(records []Record, paper []*publishedCurve, score string) plots.Table {
	table := plots.Table{
		Caption: "Means over the last tenth of the epochs. " + publishedWhen + " They were read from the paper's picture by eye.",
		Header:  []string{"λ", "forward iterations", "published", "backward iterations", "pairs diverged", "training " + score, "validation " + score, "published"},
	}
	for i, r := range records {
		iterations, accuracy := "–", "–"
		if p := paper[i]; p != nil {
			iterations, accuracy = fmt.Sprint(p.iterations), fmt.Sprint(p.low, " to ", p.high)
			if p.low == p.high {
				accuracy = fmt.Sprint("near ", p.low)
			}
		}
		table.Add(fraction(r.Settings.Lambda), fmt.Sprintf("%.1f", late(r.Epochs, forwardIterations)), iterations,
			fmt.Sprintf("%.1f", late(r.Epochs, backwardIterations)), fmt.Sprintf("%.1f%%", 100*late(r.Epochs, divergedFraction)),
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
