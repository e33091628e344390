package model

import "github.com/grwnn/grwnn/internal/model/svm"

// shortestPaths counts the pairs of vertices by their labels and their distance.
var shortestPaths = &Family{Name: svm.ShortestPaths, Title: "SP", Revision: 1, Reads: "c", Kernel: &Kernel{}}
