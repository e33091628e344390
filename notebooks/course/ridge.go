package course

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
)

// Classify cross-validates kernel ridge regression. Each class is fitted to the targets 1 for its own
// graphs and −1 for all others, and the highest output wins.
// Each of ten stratified folds chooses its ridge on its validation graphs. The results are the mean
// test accuracy and its standard deviation over the folds.
func Classify(gram *mat.Dense, d *data.Dataset) (mean, deviation float64) {
	var scores []float64
	plain := *d
	plain.SplitTwins = true // the lessons' small tasks have few different graphs
	for _, fold := range must(data.StratifiedFolds(&plain, 10, 0)).All {
		centred, best, score := centre(gram, fold.Train), -1.0, 0.0
		for _, ridge := range []float64{10, 1, 0.1, 0.01, 1e-3, 1e-4} {
			accuracy := fitRidge(centred, d, fold.Train, ridge)
			if validation := accuracy(fold.Validation); validation > best {
				best, score = validation, accuracy(fold.Test)
			}
		}
		scores = append(scores, score)
	}
	return stat.PopMeanStdDev(scores, nil)
}

// fitRidge returns a function that scores the fitted classifier on a set of graphs.
func fitRidge(gram *mat.Dense, d *data.Dataset, train []int, ridge float64) func(graphs []int) float64 {
	n, classes := len(train), len(d.ClassNames)
	system := mat.NewSymDense(n, submatrix(gram, train, train).RawMatrix().Data)
	targets := mat.NewDense(n, classes, slices.Repeat([]float64{-1}, n*classes))
	for i, graph := range train {
		system.SetSym(i, i, system.At(i, i)+ridge)
		targets.Set(i, d.Classes[graph], 1)
	}
	var factors mat.Cholesky
	if !factors.Factorize(system) {
		panic("the Gram matrix is not positive semi-definite")
	}
	var weights mat.Dense
	must(0, factors.SolveTo(&weights, targets))
	means := make([]float64, classes)
	for class := range means {
		means[class] = mat.Sum(targets.ColView(class)) / float64(n)
	}

	return func(graphs []int) (accuracy float64) {
		var outputs mat.Dense
		outputs.Mul(submatrix(gram, graphs, train), &weights)
		for i, graph := range graphs {
			floats.Add(outputs.RawRowView(i), means)
			if floats.MaxIdx(outputs.RawRowView(i)) == d.Classes[graph] {
				accuracy++
			}
		}
		return accuracy / float64(len(graphs))
	}
}

// Commonest returns the fraction of a dataset's graphs that its largest class has.
func Commonest(d *data.Dataset) float64 {
	counts, largest := map[int]int{}, 0
	for _, class := range d.Classes {
		counts[class]++
		largest = max(largest, counts[class])
	}
	return float64(largest) / float64(len(d.Classes))
}
