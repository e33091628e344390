package model

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/classic"
)

// Kernel is what an SVM's family has in place of a network.
type Kernel struct {
	// Candidates lists the kernels among which the validation graphs choose. Nil means the only one.
	Candidates func(s Settings, graphs []*data.Graph) []classic.Kernel
	// Check refuses graphs that the kernel cannot compare. It may be nil.
	Check func(graphs []*data.Graph) error
}

// Search lists the values of whatever the settings of a kernel leave open.
func (s Settings) Search(graphs []*data.Graph) classic.Search {
	search := classic.Search{Kernels: []classic.Kernel{{Name: s.Model}}, Cs: []float64{s.C}}
	if s.C == 0 {
		search.Cs = []float64{0.01, 0.1, 1, 10, 100, 1000}
	}
	if candidates := s.Family().Kernel.Candidates; candidates != nil {
		search.Kernels = candidates(s, graphs)
	}
	return search
}

var shortestPaths = &Family{Name: classic.ShortestPaths, Title: "SP", Revision: 1, Reads: "c", Kernel: &Kernel{}}

var graphlets = &Family{
	Name: classic.Graphlets, Title: "GR", Revision: 1, Reads: "c",
	Kernel: &Kernel{Check: func(graphs []*data.Graph) error {
		if slices.ContainsFunc(graphs, (*data.Graph).Directed) {
			return errors.New("the graphlet kernel needs undirected graphs")
		}
		return nil
	}},
}

var subtrees = &Family{
	Name: classic.Subtrees, Title: "WL", Revision: 1, Reads: "c layers",
	Kernel: &Kernel{Candidates: func(s Settings, _ []*data.Graph) (kernels []classic.Kernel) {
		depths := []int{s.Layers}
		if s.Layers == 0 {
			depths = []int{1, 2, 3, 4, 5}
		}
		for _, depth := range depths {
			kernels = append(kernels, classic.Kernel{Name: classic.Subtrees, Depth: depth})
		}
		return kernels
	}},
}

var plainWalks = &Family{
	Name: classic.Walks, Title: "plain walk kernel", Revision: 1, Reads: "c lambda",
	Kernel: &Kernel{Candidates: func(s Settings, graphs []*data.Graph) (kernels []classic.Kernel) {
		if s.Lambda != 0 {
			return []classic.Kernel{{Name: classic.Walks, Lambda: s.Lambda}}
		}
		radius := 0.0
		for _, g := range graphs {
			radius = max(radius, g.SpectralRadius())
		}
		for _, share := range []float64{0.1, 0.5, 0.9} { // of the λ at which the kernel diverges
			lambda := float32(share / cmp.Or(radius*radius, 1)) // rounded, to be the same on every processor
			kernels = append(kernels, classic.Kernel{Name: classic.Walks, Lambda: float64(lambda)})
		}
		return kernels
	}},
	// The training graphs converged with each other, so their radii are below 1/√λ.
	SafeLambda: func(s Settings, radius float64, _ map[string][]float32) float64 {
		return 0.9 / (radius * max(radius, 1/math.Sqrt(s.Lambda)))
	},
}
