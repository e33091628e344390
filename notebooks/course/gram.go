package course

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

// Normalise divides each entry of a Gram matrix by the root of its two diagonal entries.
func Normalise(gram *mat.Dense) *mat.Dense {
	var normalised mat.Dense
	normalised.Apply(func(i, j int, k float64) float64 { return k / math.Sqrt(gram.At(i, i)*gram.At(j, j)) }, gram)
	return &normalised
}

// DrawGram draws a dataset's Gram matrix with the graphs sorted by class, and within a class by size.
func DrawGram(title string, gram *mat.Dense, d *data.Dataset) plots.Heat {
	order := make([]int, len(d.Graphs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(d.Classes[a]-d.Classes[b], d.Graphs[a].Order()-d.Graphs[b].Order()) })
	return plots.Heat{Title: title, Values: submatrix(gram, order, order), XLabel: "graphs, by class and size", YLabel: "the same graphs", Scale: "kernel value"}
}

func submatrix(m *mat.Dense, rows, columns []int) *mat.Dense {
	sub := mat.NewDense(len(rows), len(columns), nil)
	sub.Apply(func(i, j int, _ float64) float64 { return m.At(rows[i], columns[j]) }, sub)
	return sub
}

// Eigen returns the eigenvalues of a symmetric matrix in ascending order, and its eigenvectors as columns.
func Eigen(m *mat.Dense) (values []float64, vectors *mat.Dense) {
	n, _ := m.Dims()
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, mat.DenseCopyOf(m).RawMatrix().Data), true) {
		panic("the eigenvalues did not converge")
	}
	vectors = &mat.Dense{}
	eigen.VectorsTo(vectors)
	return eigen.Values(nil), vectors
}

// centre moves the origin of a kernel's feature space to the mean of the given graphs, and scales
// their mean squared length to 1.
func centre(gram *mat.Dense, graphs []int) *mat.Dense {
	n, _ := gram.Dims()
	share, means, grand, spread := 1/float64(len(graphs)), make([]float64, n), 0.0, 0.0
	for i := range n {
		for _, j := range graphs {
			means[i] += share * gram.At(i, j)
		}
	}
	for _, i := range graphs {
		grand, spread = grand+share*means[i], spread+share*(gram.At(i, i)-means[i])
	}
	var centred mat.Dense
	centred.Apply(func(i, j int, k float64) float64 { return (k - means[i] - means[j] + grand) / spread }, gram)
	return &centred
}

// DrawPCA places a dataset's graphs on the two directions of the kernel's feature space along which
// they vary most.
func DrawPCA(gram *mat.Dense, d *data.Dataset) plots.Chart {
	n, all := len(d.Graphs), make([]int, len(d.Graphs))
	for i := range all {
		all[i] = i
	}
	values, vectors := Eigen(centre(gram, all))
	coordinate := func(graph, axis int) float64 { // the first graph fixes the eigenvector's sign
		return vectors.At(graph, n-axis) * math.Copysign(math.Sqrt(max(0, values[n-axis])), vectors.At(0, n-axis))
	}
	label := func(axis int) string {
		return fmt.Sprintf("component %d (%.3g%% of variance)", axis, 100*values[n-axis]/float64(n))
	}
	chart := plots.Chart{Title: "Kernel PCA", XLabel: label(1), YLabel: label(2)}
	for class, name := range d.ClassNames {
		s := plots.Series{Name: "class " + name, Style: []plots.Style{plots.Rings, plots.Dots}[class%2]}
		for i := range n {
			if d.Classes[i] == class {
				s.X, s.Y = append(s.X, coordinate(i, 1)), append(s.Y, coordinate(i, 2))
			}
		}
		chart.Series = append(chart.Series, s)
	}
	return chart
}

// Classify cross-validates kernel ridge regression on the targets ±1 of a dataset with two classes.
// Each of ten stratified folds chooses its ridge on its validation graphs. The results are the mean
// test accuracy and its standard deviation over the folds.
func Classify(gram *mat.Dense, d *data.Dataset) (mean, deviation float64) {
	var scores []float64
	for _, fold := range must(data.StratifiedFolds(d, 10, 0)).All {
		centred, best, score := centre(gram, fold.Train), -1.0, 0.0
		for _, ridge := range []float64{10, 1, 0.1, 0.01, 1e-3, 1e-4} {
			accuracy := fitRidge(centred, d.Classes, fold.Train, ridge)
			if validation := accuracy(fold.Validation); validation > best {
				best, score = validation, accuracy(fold.Test)
			}
		}
		scores = append(scores, score)
	}
	return stat.PopMeanStdDev(scores, nil)
}

// fitRidge returns a function that scores the fitted classifier on a set of graphs.
func fitRidge(gram *mat.Dense, classes, train []int, ridge float64) func(graphs []int) float64 {
	system, targets := submatrix(gram, train, train), make([]float64, len(train))
	for i, graph := range train {
		system.Set(i, i, system.At(i, i)+ridge)
		targets[i] = float64(2*classes[graph] - 1)
	}
	var weights mat.VecDense
	must(0, weights.SolveVec(system, mat.NewVecDense(len(train), targets)))
	return func(graphs []int) (accuracy float64) {
		var outputs mat.VecDense
		outputs.MulVec(submatrix(gram, graphs, train), &weights)
		for i, graph := range graphs {
			if (outputs.AtVec(i)+stat.Mean(targets, nil) > 0) == (classes[graph] == 1) {
				accuracy++
			}
		}
		return accuracy / float64(len(graphs))
	}
}
