package model

import (
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/classic"
)

// subtrees counts the colours of Weisfeiler-Lehman refinement.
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
