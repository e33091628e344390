package model

import (
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model/svm"
)

// subtrees counts the colours of Weisfeiler-Lehman refinement.
var subtrees = &Family{
	Name: svm.Subtrees, Title: "WL", Revision: 1, Reads: "c layers",
	Kernel: &Kernel{Candidates: func(s Settings, _ []*data.Graph) (kernels []svm.Kernel) {
		depths := []int{s.Layers}
		if s.Layers == 0 {
			depths = []int{1, 2, 3, 4, 5}
		}
		for _, depth := range depths {
			kernels = append(kernels, svm.Kernel{Name: svm.Subtrees, Depth: depth})
		}
		return kernels
	}},
}
