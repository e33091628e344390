package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/plots"
)

func kernelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "kernel SOURCE [SOURCE] --lambda X", Short: "Print the geometric random walk kernel's matrix as CSV", Args: arguments(1, 2),
		Long: "Print the geometric random walk kernel of each graph of the first SOURCE (rows) with each of the second,\n" +
			"or of the first again. It is computed in float64 with no backend. A λ at which a series diverges is refused.",
	}
	var options kernel.Options
	cmd.Flags().Var((*positive)(&options.Lambda), "lambda", "the decay λ, such as 1/20")
	cmd.Flags().BoolVar(&options.Labelled, "labels", false, "count only walks whose vertex labels match")
	cmd.Flags().BoolVar(&options.Attributed, "attributes", false, "weigh each pair of vertices by how alike their numbers are")
	cmd.Flags().BoolVar(&options.Probabilistic, "probabilistic", false, "start and stop walks by uniform distributions")
	normalise := cmd.Flags().Bool("normalise", false, "divide each value by the root of the two graphs' own")
	cobra.CheckErr(cmd.MarkFlagRequired("lambda"))
	read := readerFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object")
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
		rows, columns := sides[0], sides[len(args)-1]
		if !options.Attributed && differOnlyInNumbers(matrix, slices.Concat(rows, columns)) {
			return errors.New("the graphs differ only in their vertices' numbers, so every value would be the same: --attributes compares those")
		}
		tellWhatTheKernelIgnores(cmd, options, matrix, rows[0], columns[0])
		out := bufio.NewWriter(cmd.OutOrStdout())
		if *asJSON {
			err = writeKernelJSON(out, matrix, options.Lambda)
		} else {
			err = writeKernelCSV(out, matrix, rows, columns)
		}
		return cmp.Or(err, out.Flush())
	}
	return cmd
}

// differOnlyInNumbers holds if the kernel tells no graphs apart, although their attributes do.
func differOnlyInNumbers(matrix *mat.Dense, graphs []*data.Graph) bool {
	const rounding = 1e-12
	first := graphs[0]
	differs := func(g *data.Graph) bool {
		return g.Attributes != nil && first.Attributes != nil && !mat.Equal(g.Attributes, first.Attributes)
	}
	values := matrix.RawMatrix().Data
	return len(values) > 1 && slices.ContainsFunc(graphs, differs) && slices.Min(values) > (1-rounding)*slices.Max(values)
}

// tellWhatTheKernelIgnores takes a graph of each source.
func tellWhatTheKernelIgnores(cmd *cobra.Command, options kernel.Options, matrix *mat.Dense, g, h *data.Graph) {
	if !options.Labelled && len(g.Labels)+len(h.Labels) > 0 {
		notice(cmd, "the vertices' categories are not used; with --labels they must match")
	}
	if !options.Attributed && (g.Attributes != nil || h.Attributes != nil) {
		notice(cmd, "the vertices' numbers are not used; --attributes compares them")
	}
	if options.Labelled && mat.Max(matrix) == 0 {
		notice(cmd, "no vertex of one source has the labels of a vertex of the other, so every value is 0")
	}
}

// writeKernelCSV and writeKernelJSON write row by row, since a matrix is several times larger as text.
func writeKernelCSV(out io.Writer, matrix *mat.Dense, rows, columns []*data.Graph) error {
	line := []string{"graph"}
	for _, g := range columns {
		line = append(line, g.Name)
	}
	_, err := out.Write(plots.Table{Header: line}.CSV())

	// Finding the digits takes longer than the kernel, so each core writes a row's.
	texts := make([][]byte, 8*runtime.GOMAXPROCS(0))
	for first := 0; first < len(rows) && err == nil; first += len(texts) {
		texts = texts[:min(len(texts), len(rows)-first)]
		var writing sync.WaitGroup
		for i := range texts {
			writing.Go(func() { texts[i] = appendRow(texts[i][:0], rows[first+i].Name, matrix.RawRowView(first+i)) })
		}
		writing.Wait()
		_, err = out.Write(bytes.Join(texts, nil))
	}
	return err
}

func appendRow(text []byte, name string, values []float64) []byte {
	text = append(text, bytes.TrimSuffix(plots.Table{Header: []string{name}}.CSV(), []byte("\n"))...)
	for _, value := range values {
		text = strconv.AppendFloat(append(text, ','), value, 'g', -1, 64)
	}
	return append(text, '\n')
}

func writeKernelJSON(out io.Writer, matrix *mat.Dense, lambda float64) error {
	object := map[string]any{"backend": "float64", "kernel": xslices.Map(xslices.Iota(0, matrix.RawMatrix().Rows), matrix.RawRowView), "lambda": lambda}
	return json.MarshalEncode(jsontext.NewEncoder(out), object, json.Deterministic(true))
}
