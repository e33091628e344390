package course

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

// Normalise divides each entry of a Gram matrix by the root of its two diagonal entries.
func Normalise(gram *mat.Dense) *mat.Dense {
	var normalised mat.Dense
	normalised.Apply(func(i, j int, k float64) float64 { return k / math.Sqrt(gram.At(i, i)*gram.At(j, j)) }, gram)
	return &normalised
}

func byClassAndSize(d *data.Dataset) []int {
	order := xslices.Iota(0, len(d.Graphs))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(d.Classes[a]-d.Classes[b], d.Graphs[a].Order()-d.Graphs[b].Order()) })
	return order
}

// DrawGram draws a dataset's Gram matrix with the graphs sorted by class, and within a class by size.
func DrawGram(title string, gram *mat.Dense, d *data.Dataset) plots.Heat {
	order := byClassAndSize(d)
	h := plots.Heat{Title: title, Values: submatrix(gram, order, order), XLabel: "graphs, by class and size", Scale: "kernel value"}
	for _, i := range order {
		h.Groups = append(h.Groups, className(d, d.Classes[i]))
	}
	return h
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
	weight, means, grand, spread := 1/float64(len(graphs)), make([]float64, n), 0.0, 0.0
	for i := range n {
		for _, j := range graphs {
			means[i] += weight * gram.At(i, j)
		}
	}
	for _, i := range graphs {
		grand, spread = grand+weight*means[i], spread+weight*(gram.At(i, i)-means[i])
	}
	if spread <= 1e-12*grand { // the kernel cannot tell any two graphs apart
		return mat.NewDense(n, n, nil)
	}
	var centred mat.Dense
	centred.Apply(func(i, j int, k float64) float64 { return (k - means[i] - means[j] + grand) / spread }, gram)
	return &centred
}

// DrawPCA places a dataset's graphs on the two directions of the kernel's feature space along which
// they vary most.
func DrawPCA(gram *mat.Dense, d *data.Dataset) plots.Chart {
	n := len(d.Graphs)
	values, vectors := Eigen(centre(gram, xslices.Iota(0, n)))
	// An eigenvector's sign is arbitrary. So that the picture does not flip as λ changes, both point
	// towards the graph whose walks grow fastest, which stands further out the larger λ is.
	radii := xslices.Map(d.Graphs, (*data.Graph).SpectralRadius)
	component := func(number int) (coordinates []float64, label string) {
		variance := max(0, values[n-number])
		coordinates = mat.Col(nil, n-number, vectors)
		floats.Scale(math.Copysign(math.Sqrt(variance), coordinates[floats.MaxIdx(radii)]), coordinates)
		return coordinates, fmt.Sprintf("component %d (%.3g%% of variance)", number, 100*variance/float64(n))
	}
	x, xLabel := component(1)
	y, yLabel := component(2)

	chart := plots.Chart{Title: "kernel PCA", XLabel: xLabel, YLabel: yLabel}
	for class := range d.ClassNames {
		s := plots.Series{Name: className(d, class), Style: []plots.Style{plots.Dots, plots.Crosses}[class%2]}
		if len(d.ClassNames) == 2 { // the second is the positive one, which is red in explanations too
			s.Colour = []plots.Colour{plots.Blue, plots.Red}[class]
		}
		for i := range n {
			if d.Classes[i] == class {
				s.X, s.Y = append(s.X, x[i]), append(s.Y, y[i])
			}
		}
		chart.Series = append(chart.Series, s)
	}
	if len(chart.Series) == 2 { // a cross shows from under a dot, but crosses would bury the dots
		slices.Reverse(chart.Series)
	}
	return chart
}
