package model

import (
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model/svm"
)

// Kernel is what an SVM's family has in place of a network.
type Kernel struct {
	// Candidates lists the kernels among which the validation graphs choose. Nil means the only one.
	Candidates func(s Settings, graphs []*data.Graph) []svm.Kernel
	// Check refuses graphs that the kernel cannot compare. It may be nil.
	Check func(graphs []*data.Graph) error
}

// Search lists the values of whatever the settings of a kernel leave open.
func (s Settings) Search(graphs []*data.Graph) svm.Search {
	search := svm.Search{Kernels: []svm.Kernel{{Name: s.Model}}, Cs: []float64{s.C}}
	if s.C == 0 {
		search.Cs = []float64{0.01, 0.1, 1, 10, 100, 1000}
	}
	if candidates := s.Family().Kernel.Candidates; candidates != nil {
		search.Kernels = candidates(s, graphs)
	}
	return search
}
