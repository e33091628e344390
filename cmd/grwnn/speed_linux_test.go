package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/cache"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// built returns the command as a program, so that a benchmark pays for its start as a user does.
func built(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "grwnn")
	Must(0, exec.CommandContext(b.Context(), "go", "build", "-o", program, ".").Run())(b)
	return program
}

// seconds runs a program, and gives its output to out.
func seconds(b *testing.B, out io.Writer, words ...string) float64 {
	cmd, start := exec.CommandContext(b.Context(), words[0], words[1:]...), time.Now()
	cmd.Stdout = out
	Must(0, cmd.Run())(b)
	return time.Since(start).Seconds()
}

func medianOfThree(measure func() float64) float64 {
	return slices.Sorted(slices.Values([]float64{measure(), measure(), measure()}))[1]
}

// BenchmarkTwoCores gives an epoch's time on one core, over that on two.
func BenchmarkTwoCores(b *testing.B) {
	program := built(b)
	for _, flags := range []string{
		"ENZYMES --preset stacked --epochs 20", "DD --preset stacked --epochs 3",
		"ENZYMES --model gin --epochs 20", "DD --model gin --epochs 3", "DD --model gin --batch 128 --epochs 3",
	} {
		epochOn := func(cores string) float64 {
			var text strings.Builder
			var all benchmarks
			seconds(b, &text, append([]string{"taskset", "-c", cores, program, "bench", "--json"}, strings.Fields(flags)...)...)
			Must(0, json.Unmarshal([]byte(text.String()), &all))(b)
			return all.Results[0].SecondsPerEpoch
		}
		b.Run(flags, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(medianOfThree(func() float64 { return epochOn("0") / epochOn("0,1") }), "one/two")
			}
		})
	}
}

// madeUpLibrary writes so many different molecules of about 25 atoms.
func madeUpLibrary(b *testing.B, count int) (file string) {
	pieces := strings.Fields("c1ccccc1 C(=O)N CO C1CCN(CC1) c1ccncc1 S(=O)(=O) C(F)(F) CC(C) c1ccsc1 N(C)")
	var text strings.Builder
	text.WriteString("smiles,y\n")
	for i := range count {
		for _, digit := range fmt.Sprintf("%06d", i*7919%1_000_000) {
			text.WriteString(pieces[digit-'0'])
		}
		fmt.Fprintf(&text, "C,%d\n", min(1, strings.Count(fmt.Sprintf("%06d", i*7919%1_000_000), "5")))
	}
	file = filepath.Join(b.TempDir(), "library.csv")
	Must(0, os.WriteFile(file, []byte(text.String()), 0o644))(b)
	return file
}

const bareParse = `import sys
from rdkit import Chem
for line in list(open(sys.argv[1]))[1:]:
    Chem.MolFromSmiles(line.partition(",")[0])`

// BenchmarkPredicting gives the time of predict on 60,000 SMILES, over that of RDKit's bare parse on one core.
func BenchmarkPredicting(b *testing.B) {
	program, training, library := built(b), madeUpLibrary(b, 500), madeUpLibrary(b, 60_000)
	EmptyCache(b)
	for name, flags := range map[string][]string{"ten networks": nil, "one network": {"--fold", "0"}} {
		b.Run(name, func(b *testing.B) {
			model := filepath.Join(b.TempDir(), "model.grwnn")
			seconds(b, nil, append([]string{program, "train", training, "--epochs", "20", "--out", model}, flags...)...)
			seconds(b, nil, program, "predict", model, training) // compiles
			for b.Loop() {
				Must(0, os.RemoveAll(Must(cache.Path("molecules"))(b)))(b)
				first := seconds(b, nil, program, "predict", model, library)
				bare := seconds(b, nil, cache.Python(), "-c", bareParse, library)
				b.ReportMetric(first/bare, "first/bare")
				b.ReportMetric(seconds(b, nil, program, "predict", model, library)/bare, "again/bare")
			}
		})
	}
}

// BenchmarkAMillionMolecules gives the peak memory of predict with one network.
func BenchmarkAMillionMolecules(b *testing.B) {
	program, model, library := built(b), filepath.Join(b.TempDir(), "model.grwnn"), madeUpLibrary(b, 1_000_000)
	EmptyCache(b)
	seconds(b, nil, program, "train", madeUpLibrary(b, 500), "--fold", "0", "--epochs", "20", "--out", model)
	for b.Loop() {
		cmd := exec.CommandContext(b.Context(), program, "predict", model, library)
		Must(0, cmd.Run())(b)
		b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "MB")
	}
}

// BenchmarkReadingPeptides gives the time of a second info on Peptides-func over that of the first.
func BenchmarkReadingPeptides(b *testing.B) {
	program, table := built(b), filepath.Join(os.Getenv("GRWNN_DATA"), "molecules", "peptides-func.csv.gz")
	EmptyCache(b)
	for b.Loop() {
		Must(0, os.RemoveAll(Must(cache.Path("molecules"))(b)))(b)
		first := seconds(b, nil, program, "info", table, "--target", "c0")
		b.ReportMetric(first, "s-first")
		b.ReportMetric(seconds(b, nil, program, "info", table, "--target", "c0")/first, "second/first")
	}
}

// inNumpy prints the seconds of the plain kernel matrix at λ = 1/20, from each graph's eigenvalues and walk counts.
const inNumpy = `import sys, time, numpy as np
from rdkit import Chem
graphs = [Chem.GetAdjacencyMatrix(Chem.MolFromSmiles(line.partition(",")[0])).astype(float) for line in list(open(sys.argv[1]))[1:]]
start, counts = time.perf_counter(), []
for a in graphs:
    values, vectors = np.linalg.eigh(a)
    counts.append(np.vander(values * 0.05**0.5, 40, increasing=True).T @ vectors.sum(0) ** 2)
matrix = np.array(counts) @ np.array(counts).T
print(time.perf_counter() - start, matrix[0, 1])`

// BenchmarkKernelMatrix gives the time of the plain kernel matrix of 4,000 molecules over numpy's, without reading or printing.
func BenchmarkKernelMatrix(b *testing.B) {
	library := madeUpLibrary(b, 4000)
	graphs := Must(data.Open(b.Context(), library, data.ReadOptions{}))(b).Graphs
	for b.Loop() {
		b.ReportMetric(medianOfThree(func() float64 {
			start := time.Now()
			matrix := Must(kernel.Matrix(b.Context(), graphs, graphs, kernel.Options{Lambda: 0.05}))(b)
			ours := time.Since(start).Seconds()
			var printed bytes.Buffer
			var theirs, entry float64
			seconds(b, &printed, cache.Python(), "-c", inNumpy, library)
			Must(fmt.Fscan(&printed, &theirs, &entry))(b)
			Near(b, "an entry", []float64{matrix.At(0, 1)}, []float64{entry}, 1e-9)
			return ours / theirs
		}), "ours/numpy")
	}
}
