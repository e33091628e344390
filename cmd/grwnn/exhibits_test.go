package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTheReadersPointsAreFlags(t *testing.T) {
	Offline(t)
	dir := t.TempDir()
	succeed(t, "reproduce --datasets MUTAG --lambdas 1/7,0.05 --counts 4 --sizes 3 --folds 1"+tiny, "--out", dir)
	for name, want := range map[string]string{"figure1b": "| 1/7 |", "figure2": "| 4 | 3 | 1/5 |"} {
		contains(t, string(Must(os.ReadFile(filepath.Join(dir, name+"-MUTAG.md")))(t)), want)
	}
	for line, want := range map[string]string{
		"reproduce figure2 --lambdas 1/7":         "--lambdas is for figure1b",
		"reproduce table1 --sizes 5":              "--sizes is for figure2",
		"reproduce figure1b --lambdas 1/7,0":      "positive number",
		"reproduce figure2 --recorded --counts 1": "at least 2",
	} {
		refuses(t, line, want, "--out", dir)
	}
}

func TestSourcesOfOneNameGetFilesOfTheirOwn(t *testing.T) {
	got := distinctNames(
		[]string{"edges", "Edges", "edges", "edges", "MUTAG"},
		[]string{"a/edges.csv", "b/Edges.csv", "old/a/edges.csv", "edges.csv", "MUTAG"})
	equal(t, "the names", got, []string{"a-edges", "b-Edges", "a-edges-2", "edges", "MUTAG"})
}

func TestABareReproduceWritesTheFullFiguresToo(t *testing.T) {
	if !filepath.IsAbs(os.Getenv("GRWNN_DATA")) {
		t.Skip("GRWNN_DATA is not the absolute path of the real datasets")
	}
	EmptyCache(t)
	dir := t.TempDir()
	stdout, _ := succeed(t, "reproduce --lambdas 1/20 --counts 4 --sizes 3 --folds 1"+tiny, "--out", dir)
	for name, want := range map[string]string{"figure1b": "2 epochs", "figure2": "2 epochs", "figure1b-full": "300 epochs", "figure2-full": "300 epochs"} {
		path := filepath.Join(dir, name)
		svg := string(Must(os.ReadFile(path + ".svg"))(t))
		equal(t, "whether "+name+" is of "+want, strings.Contains(svg, want), true)
		contains(t, stdout, path+".* is ")
	}
}
