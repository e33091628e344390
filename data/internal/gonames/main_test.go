package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestNamesAreLearntBetterThanTheCommonestWords(t *testing.T) {
	EmptyCache(t)
	dir := t.TempDir()
	Must(0, write(dir, 3000))(t)
	d := Must(data.Open(t.Context(), dir, data.ReadOptions{}))(t)
	fold := d.Folds.All[0]
	m := Must(grwnn.Fit(t.Context(), d, fold, grwnn.Settings{HiddenGraphs: 32, HiddenVertices: 2, Width: 16, Batch: 32, Epochs: 15, LearningRate: 0.01}, nil))(t)
	got, constant := m.Report.Test.Others["f1"], m.Report.Constant.Others["f1"]
	t.Log(d.Name, d.Stats(), got, constant)
	if d.Name != "go-names" || !(got > constant) || constant <= 0 || m.Report.Epochs.Last().Backward.Iterations == 0 {
		t.Errorf("%s: F1 %v against %v, %+v", d.Name, got, constant, m.Report.Epochs.Last())
	}
	file := filepath.Join(dir, "model")
	Must(0, m.Save(file))(t)
	before, after := Must(m.Predict(t.Context(), d.Graphs[:64]...))(t), Must(Must(grwnn.Load(file))(t).Predict(t.Context(), d.Graphs[:64]...))(t)
	if !slices.EqualFunc(before, after, func(a, b grwnn.Prediction) bool { return a.Answers[0].Label == b.Answers[0].Label }) || len(strings.Fields(before[0].Answers[0].Label)) == 0 {
		t.Error(before[0].Answers[0].Label, after[0].Answers[0].Label)
	}
}

func TestFigure1aScoresTheModelsOfCode2OnItsStandIn(t *testing.T) {
	Offline(t)
	dir := t.TempDir()
	Must(0, write(dir, 500))(t)
	figure := Must(experiment.Figure1a(t.Context(), experiment.Plan{
		Level: experiment.Standard, Datasets: []string{dir}, Models: []string{"gcn", "gin", "pna", "grwnn"},
		Settings: grwnn.Settings{Width: 8, Epochs: 1},
	}))(t)
	var scored []string
	for _, row := range figure.Summary.Rows {
		dataset, model, metric, measured := row[0], row[1], row[2], row[4]
		if _, err := strconv.ParseFloat(measured, 64); err == nil && dataset == "go-names" && metric == "F1" {
			scored = append(scored, model)
		}
	}
	if !slices.Equal(scored, []string{"GCN", "GIN", "PNA", "GRWNN"}) {
		t.Error(figure)
	}
}

// BenchmarkOpen reads a hundredth and a tenth as many graphs as ogbg-code2 has, and then the tenth
// fourteen times over, which has its 57 million vertices.
func BenchmarkOpen(b *testing.B) {
	for _, size := range [][2]int{{4527, 1}, {45274, 1}, {45274, 14}} {
		count, copies := size[0], size[1]
		dir := b.TempDir()
		b.Setenv("GRWNN_CACHE", dir)
		Must(0, write(dir, count))(b)
		for _, table := range Must(filepath.Glob(filepath.Join(dir, "go-names", "raw", "*.gz")))(b) {
			Must(0, os.WriteFile(table, slices.Repeat(Must(os.ReadFile(table))(b), copies), 0o644))(b) // gzip files can be joined
		}
		for _, from := range []string{"tables", "cache"} {
			b.Run(fmt.Sprint(count*copies, "/", from), func(b *testing.B) {
				defer Peak(b)()
				for b.Loop() {
					if from == "tables" {
						Must(0, os.RemoveAll(filepath.Join(dir, "parsed")))(b)
					}
					vertices := 0
					for _, g := range Must(data.Open(b.Context(), filepath.Join(dir, "go-names"), data.ReadOptions{}))(b).Graphs {
						vertices += g.Order()
					}
					b.ReportMetric(float64(vertices), "vertices")
				}
			})
		}
	}
}
