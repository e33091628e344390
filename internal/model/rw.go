package model

import (
	"cmp"
	"math"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model/svm"
)

// plainWalks is the geometric random walk kernel of two input graphs, with no labels and nothing learnt.
var plainWalks = &Family{
	Name: svm.Walks, Title: "plain walk kernel", Revision: 1, Reads: "c lambda",
	Kernel: &Kernel{Candidates: func(s Settings, graphs []*data.Graph) (kernels []svm.Kernel) {
		if s.Lambda != 0 {
			return []svm.Kernel{{Name: svm.Walks, Lambda: s.Lambda}}
		}
		radius := 0.0
		for _, g := range graphs {
			radius = max(radius, g.SpectralRadius())
		}
		for _, share := range []float64{0.1, 0.5, 0.9} { // of the λ at which the kernel diverges
			lambda := float32(share / cmp.Or(radius*radius, 1)) // rounded, to be the same on every processor
			kernels = append(kernels, svm.Kernel{Name: svm.Walks, Lambda: float64(lambda)})
		}
		return kernels
	}},
	// The training graphs converged with each other, so their radii are below 1/√λ.
	SafeLambda: func(s Settings, radius float64, _ map[string][]float32) float64 {
		return 0.9 / (radius * max(radius, 1/math.Sqrt(s.Lambda)))
	},
}
