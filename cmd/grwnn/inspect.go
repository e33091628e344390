package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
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
		table := plots.Table{Header: []string{"dataset", d.Name}}
		table.Add("graphs", s.Graphs)
		table.Add("vertices", perGraph(s.Vertices))
		table.Add("edges", perGraph(s.Edges))
		table.Add("task", cmp.Or(d.Task(), "none"))
		table.Add("classes", s.Classes)
		table.Add("features", s.Features)
		table.Add("most vertices", s.MaxVertices)
		table.Add("largest degree", s.MaxDegree)
		table.Add("largest spectral radius", s.SpectralRadius)
		return output(s, table.String())
	}
	return cmd
}

func kernelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "kernel SOURCE [SOURCE] --lambda X", Short: "Print the geometric random walk kernel's matrix as CSV", Args: arguments(1, 2),
		Long: "Print the geometric random walk kernel of each graph of the first SOURCE (rows) with each of the second,\n" +
			"or of the first again. It is computed in float64 with no backend. A λ at which a series diverges is refused.",
	}
	var options kernel.Options
	cmd.Flags().Var((*positive)(&options.Lambda), "lambda", "the decay λ, such as 1/20")
	cmd.Flags().BoolVar(&options.Labelled, "labels", false, "count only walks whose vertex labels match")
	cmd.Flags().BoolVar(&options.Probabilistic, "probabilistic", false, "start and stop walks by uniform distributions")
	normalise := cmd.Flags().Bool("normalise", false, "divide each value by the root of the two graphs' own")
	cobra.CheckErr(cmd.MarkFlagRequired("lambda"))
	read, output := readerFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		read.options.NoTarget = true
		var sides [2][]*data.Graph
		for i, source := range args {
			d, err := read.dataset(source)
			if err != nil {
				return err
			}
			sides[i] = d.Graphs
		}
		compute := kernel.Matrix
		if *normalise {
			compute = kernel.Normalised
		}
		matrix, err := compute(cmd.Context(), sides[0], sides[1], options)
		if err != nil {
			return err
		}
		table := plots.Table{Header: []string{"graph"}}
		for _, g := range sides[len(args)-1] {
			table.Header = append(table.Header, g.Name)
		}
		rows := slices.Collect(slices.Chunk(matrix.RawMatrix().Data, matrix.RawMatrix().Cols))
		for i, g := range sides[0] {
			table.Rows = append(table.Rows, appendNumbers([]string{g.Name}, rows[i], 64))
		}
		return output(map[string]any{"kernel": rows, "lambda": options.Lambda, "backend": "float64"}, string(table.CSV()))
	}
	return cmd
}

// appendNumbers writes values with all the digits that a float of so many bits has.
func appendNumbers(row []string, values []float64, bits int) []string {
	for _, v := range values {
		row = append(row, strconv.FormatFloat(v, 'g', -1, bits))
	}
	return row
}
