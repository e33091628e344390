package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

func infoCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "info SOURCE", Short: "Show a dataset's statistics", Args: arguments(1, 1)}
	read, output := readerFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		d, err := read.dataset(args[0])
		if err != nil {
			return err
		}
		s := d.Stats()
		perGraph := func(n int) string { return fmt.Sprintf("%d (%.2f a graph)", n, float64(n)/float64(s.Graphs)) }
		table := plots.Table{Header: []string{"vertices", perGraph(s.Vertices)}}
		table.Add("edges", perGraph(s.Edges))
		table.Add("length of a feature vector", s.Features)
		table.Add("most vertices", s.MaxVertices)
		table.Add("largest degree", s.MaxDegree)
		table.Add("largest spectral radius", s.SpectralRadius)
		description := describe(cmd, d)
		object := struct {
			data.Stats
			Read data.Description `json:"read"`
		}{s, description}
		return output(object, description.String()+"\n"+table.String())
	}
	return cmd
}

// describe has the folds that a training would get, or the reason why it would get none. It downloads nothing.
func describe(cmd *cobra.Command, d *data.Dataset) data.Description {
	if d.Task() == "" || d.Folds != nil || d.Lambda != 0 && d.Groups == nil {
		return d.Describe(d.Folds)
	}
	folds, err := data.StratifiedFolds(d, 0, 0)
	description := d.Describe(folds)
	if err != nil {
		description.Folds = "none: " + withFlags(cmd, err.Error())
	}
	return description
}
