package experiment

import (
	"math"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// These tests hold the shipped records against the paper. They need no dataset.

func shipped(t *testing.T, name string) (*Subject, Plan) {
	t.Setenv("GRWNN_CACHE", t.TempDir())
	return Must(Recorded(name))(t), Plan{Level: Standard}
}

func TestRecordedFigure1b(t *testing.T) {
	subject, plan := shipped(t, "ENZYMES")
	exhibit := Must(Figure1b(t.Context(), subject, plan))(t)
	number := func(row, column int) float64 {
		return Must(strconv.ParseFloat(exhibit.Summary.Rows[row][column], 64))(t)
	}
	for row, want := range []float64{100, 8, 5, 4, 4, 3} {
		if math.Abs(number(row, 1)-want) > 2 || number(row, 3) < 2 || row > 0 && (number(row, 5) <= number(0, 5) || number(row, 6) <= number(0, 6)) {
			t.Errorf("row %d of\n%s", row, exhibit)
		}
	}
	if got, want := len(exhibit.Numbers.Rows), 6*300; got != want {
		t.Errorf("got %d rows of numbers, want %d", got, want)
	}
}

func TestRecordedFigure2(t *testing.T) {
	subject, plan := shipped(t, "ENZYMES")
	rows := Must(Figure2(t.Context(), subject, plan))(t).Numbers.Rows
	number := func(cell string) float64 { return Must(strconv.ParseFloat(cell, 64))(t) }
	if rise := number(rows[len(paperPoints)-1][8]) - number(rows[0][8]); len(rows) != 2*len(paperPoints) || rise < 0.15 {
		t.Errorf("%d points, and a rise of %v", len(rows), rise)
	}
	var distances []float64
	for _, row := range rows {
		folds := "3"
		if number(row[4]) <= 20 {
			folds = "10"
			distances = append(distances, math.Abs(number(row[8])-number(row[12])))
		}
		if row[7] != folds || row[8] != row[16] {
			t.Errorf("this point does not have %s folds, chosen by accuracy: %v", folds, row)
		}
	}
	if distance := stat.Mean(distances, nil); distance > 0.02 {
		t.Errorf("the ten-fold points' mean distance from the published curves is %v", distance)
	}
}

func TestRecordedCrossValidations(t *testing.T) {
	for name, want := range map[string][]float64{"ENZYMES": {0.627, 0.052}, "MUTAG": {0.834, 0.056}} {
		subject, plan := shipped(t, name)
		score := Must(CrossValidate(t.Context(), subject, plan))(t)
		Near(t, "published", []float64{score.PublishedMean, score.PublishedStd}, want, 1e-12)
		if len(score.Folds) != 10 || math.Abs(score.Mean-want[0]) > want[1] {
			t.Errorf("%s: %v over %d folds", name, score.Mean, len(score.Folds))
		}
	}
}

func TestRecordedSearches(t *testing.T) {
	for _, name := range []string{"MUTAG", "ENZYMES"} {
		subject, plan := shipped(t, name)
		plan.Level, plan.RecordedOnly = Paper, true
		score := Must(CrossValidate(t.Context(), subject, plan))(t)
		if len(score.Folds) != 10 || len(score.Records) != 30 || math.Abs(score.Mean-score.PublishedMean) > score.PublishedStd {
			t.Errorf("%s: %v over %d trainings", name, score.Mean, len(score.Records))
		}
	}
}
