package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/plots"
)

// writesAgain runs an exhibit's command, which must train nothing and give the same numbers.
func writesAgain(t *testing.T, e *plots.Exhibit) {
	t.Helper()
	out := t.TempDir()
	stdout, _ := succeed(t, strings.TrimPrefix(e.Command, "grwnn "), "--out", out)
	lacks(t, stdout, "computed just now")
	numbers := strings.TrimSuffix(Must(filepath.Glob(out + "/*.txt"))(t)[0], ".txt") + ".csv"
	equal(t, e.Command, string(Must(os.ReadFile(numbers))(t)), string(e.Numbers.CSV()))
}

func TestAnExhibitNamesHerSettingsAndItsCommandWritesIt(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	writePaths(t, "p", parity("a", "b"))
	options := data.ReadOptions{Group: "none", Positive: "a"}
	subject := Must(experiment.Load(t.Context(), "p", options))(t)
	plan := experiment.Plan{
		Settings: grwnn.Settings{HiddenGraphs: 4, HiddenVertices: 3, Epochs: 2, Lambda: 0.03, LearningRate: 0.02, Dropout: -1},
		Lambdas:  []float64{1.0 / 70}, Counts: []int{3}, Sizes: []int{2}, Folds: 1,
	}

	figure := Must(experiment.Figure1b(t.Context(), subject, plan))(t)
	equal(t, "the values of λ", []string{figure.Summary.Rows[0][0], figure.Summary.Rows[1][0]}, []string{"1/70", "0.03"})
	contains(t, figure.Caption, "2 epochs", "4 hidden graphs of 3 vertices", "learning rate 0.02")
	writesAgain(t, figure)
	writesAgain(t, Must(experiment.Figure2(t.Context(), subject, plan))(t))

	plan.Datasets, plan.Models, plan.ReadOptions = []string{"p"}, []string{"grwnn"}, options
	table := Must(experiment.Table1(t.Context(), plan))(t)
	contains(t, table.Caption, "hidden graphs 4", "lambda 0.03", "learning rate 0.02")
	writesAgain(t, table)
	writesAgain(t, Must(experiment.Table2(t.Context(), experiment.Plan{Runner: experiment.Runner{RecordedOnly: true}}))(t))

	refuses(t, "reproduce beyond --preset stacked", "leave out --preset")
}
