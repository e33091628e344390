package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// longLibrary has two full parts, and a last one with only a molecule that does not parse.
func longLibrary() (smiles []string) {
	for i := range 2 * 4096 {
		smiles = append(smiles, []string{"N", "O", "Cl"}[i%3]+strings.Repeat("C", 1+i%7))
	}
	smiles[4096] = "C1CC"
	return append(smiles, "C(")
}

func trainOnChains(t *testing.T) {
	t.Chdir(t.TempDir())
	table := "smiles,y\n"
	for i, smiles := range longLibrary()[:21] {
		table += fmt.Sprintf("%s,%v\n", smiles, float64(len(smiles))+float64(i)/50)
	}
	save(t, "train.csv", table)
	succeed(t, "train train.csv --out m.grwnn --fold 0"+tiny)
}

func TestALargeFileOfMoleculesIsAnsweredAsASmallOne(t *testing.T) {
	trainOnChains(t)
	smiles := longLibrary()
	save(t, "large.smi", strings.Join(smiles, "\n"))
	save(t, "large.csv", "smiles\n"+strings.Join(smiles, "\n"))
	save(t, "small.smi", strings.Join(smiles[:21], "\n"))
	read := func(line string) [][]string {
		stdout, _ := succeed(t, line)
		return Must(csv.NewReader(strings.NewReader(stdout)).ReadAll())(t) // which wants rows of one length
	}
	number := func(text string) []float64 { return []float64{Must(strconv.ParseFloat(text, 64))(t)} }

	small, large := read("predict m.grwnn small.smi"), read("predict m.grwnn large.smi")
	equal(t, "the header", large[0], small[0])
	equal(t, "the number of rows", len(large)-1, len(smiles))
	for i, row := range large[1:] {
		equal(t, "a row's name and SMILES", []string{row[0], row[len(row)-1]}, []string{strconv.Itoa(i + 1), smiles[i]})
		if isBroken := i == 4096 || i == 8192; isBroken {
			equal(t, "a broken molecule's outcome", row[slices.Index(large[0], "outcome")], "unreadable")
			continue
		}
		Near(t, "a prediction", number(row[1]), number(small[1+i%21][1]), 1e-3)
	}
	equal(t, "the same as a table", read("predict m.grwnn large.csv"), large)
	equal(t, "the rows of embed", len(read("embed m.grwnn large.smi")), len(large))
	equal(t, "the graphs of --json", len(object(t, "", "predict m.grwnn large.smi")["predictions"].([]any)), len(smiles))
	explained := read("explain m.grwnn large.smi")
	equal(t, "the last explained graph", explained[len(explained)-1][0], "8193")

	save(t, "torn.csv", "smiles\n"+strings.Join(smiles, "\n")+"\nCC,one too many\n")
	equal(t, "the rows before a late fault", refuses(t, "predict m.grwnn torn.csv", "torn.csv:8195: 2 values"), "")
}

// firstWrite calls a function when it is first written to.
type firstWrite struct {
	strings.Builder
	then func()
}

func (w *firstWrite) Write(p []byte) (int, error) {
	w.then()
	return w.Builder.Write(p)
}

func TestRowsComeBeforeTheFileIsParsed(t *testing.T) {
	trainOnChains(t)
	save(t, "large.smi", strings.Join(longLibrary(), "\n"))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stdout := &firstWrite{then: interrupt}
	status := run(ctx, []string{"predict", "m.grwnn", "large.smi"}, stdout, os.Stderr)
	if lines := strings.Count(stdout.String(), "\n"); status == 0 || lines != 1+4096 {
		t.Errorf("interrupted at the first row, it printed %d lines with the status %d, want the first part and a failure", lines, status)
	}
}
