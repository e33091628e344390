package model

import (
	"errors"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model/svm"
)

// graphlets counts the connected subgraphs of 3 and 4 vertices.
var graphlets = &Family{
	Name: svm.Graphlets, Title: "GR", Revision: 1, Reads: "c",
	Kernel: &Kernel{Check: func(graphs []*data.Graph) error {
		if slices.ContainsFunc(graphs, (*data.Graph).Directed) {
			return errors.New("the graphlet kernel needs undirected graphs")
		}
		return nil
	}},
}
