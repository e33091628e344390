package model

import (
	"github.com/grwnn/grwnn/internal/classic"
)

// shortestPaths counts the pairs of vertices by their labels and their distance.
var shortestPaths = &Family{Name: classic.ShortestPaths, Title: "SP", Revision: 1, Reads: "c", Kernel: &Kernel{}}
