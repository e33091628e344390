package svm

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model"
)

// Families lists an SVM for each kernel.
var Families = []*model.Family{
	{Name: ShortestPaths, Title: "SP", Revision: 1, SVM: true, Reads: "c"},
	{Name: Graphlets, Title: "GR", Revision: 1, SVM: true, Reads: "c"},
	{Name: Subtrees, Title: "WL", Revision: 1, SVM: true, Reads: "c layers"},
	{Name: Walks, Title: "plain walk kernel", Revision: 1, SVM: true, Reads: "c lambda", SafeLambda: safeLambda},
}

// CheckGraphs refuses graphs that the kernel of this name cannot compare.
func CheckGraphs(name string, graphs []*data.Graph) error {
	if name == Graphlets && slices.ContainsFunc(graphs, (*data.Graph).Directed) {
		return errors.New("the graphlet kernel needs undirected graphs")
	}
	return nil
}

// NewSearch lists the values of whatever the settings leave open, among which the validation graphs choose.
func NewSearch(s model.Settings, graphs []*data.Graph) Search {
	search := Search{Cs: []float64{s.C}}
	if s.C == 0 {
		search.Cs = []float64{0.01, 0.1, 1, 10, 100, 1000}
	}
	switch {
	case s.Model == Subtrees && s.Layers == 0:
		for depth := 1; depth <= 5; depth++ {
			search.Kernels = append(search.Kernels, Kernel{Name: Subtrees, Depth: depth})
		}
	case s.Model == Walks && s.Lambda == 0:
		search.Kernels = walkKernels(graphs)
	default:
		search.Kernels = []Kernel{{Name: s.Model, Depth: s.Layers, Lambda: s.Lambda}}
	}
	return search
}

// walkKernels returns three decays below the one at which the kernel diverges on the graphs.
func walkKernels(graphs []*data.Graph) (kernels []Kernel) {
	radius := xslices.Max(xslices.Map(graphs, (*data.Graph).SpectralRadius))
	for _, fraction := range []float64{0.1, 0.5, 0.9} {
		lambda := float32(fraction / cmp.Or(radius*radius, 1)) // rounded, to be the same on every processor
		kernels = append(kernels, Kernel{Name: Walks, Lambda: float64(lambda)})
	}
	return kernels
}

// safeLambda uses that the training graphs converged with each other, so that their radii are below 1/√λ.
func safeLambda(s model.Settings, radius float64, _ map[string][]float32) float64 {
	return 0.9 / (radius * max(radius, 1/math.Sqrt(s.Lambda)))
}
