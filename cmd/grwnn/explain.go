package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/predictions"
	"github.com/grwnn/grwnn/plots"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "explain FILE SOURCE", Short: "Print each vertex's contribution to a saved model's predictions as CSV", Args: arguments(2, 2),
		Long: "Print each vertex's contribution to a saved model's predictions as CSV. A graph's contributions and its base add up to its\n" +
			"margin: the predicted value, or of two classes the log-odds of the predicted one. So a positive contribution speaks for the\n" +
			"prediction. An atom is named by its element and its position in the SMILES or SDF, counted from 1 without the hydrogens.",
	}
	var folder pictureFolder
	cmd.Flags().StringVar(&folder.dir, "out", "", "also draw each graph into this `folder`")
	cmd.Flags().StringVar(&folder.format, "format", "png", "the pictures' format: png, svg or pdf")
	chosen := cmd.Flags().String("target", "", "the `names` of the targets to explain, with commas, if the model has several (default: all)")
	read := tableFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := folder.check(cmd); err != nil {
			return err
		}
		a, err := read.load(args[0])
		if err != nil {
			return err
		}
		targets, err := chooseTargets(a.model, *chosen)
		if err != nil {
			return err
		}
		// Pictures must all have their names before one is written, and the table comes after them.
		var pictures []picture
		var held plots.Table
		err = a.apply(args[1], func(part applied) error {
			e, err := explain(cmd.Context(), part, targets)
			if err != nil {
				return err
			}
			table := e.table()
			if folder.dir == "" {
				return a.print(table)
			}
			more, err := e.pictures(cmd)
			pictures = append(pictures, more...)
			held.Header, held.Rows = table.Header, append(held.Rows, table.Rows...)
			return err
		})
		if err != nil || folder.dir == "" {
			return err
		}
		if err := folder.write(cmd, pictures); err != nil {
			return err
		}
		return a.print(held)
	}
	return cmd
}

// chooseTargets returns the positions of the listed targets, or of all.
func chooseTargets(m *grwnn.Model, list string) (chosen []int, err error) {
	var names []string
	for i, target := range m.Targets {
		names = append(names, target.Name)
		if list == "" || list == target.Name {
			chosen = append(chosen, i)
		}
	}
	if chosen != nil {
		return chosen, nil
	}
	if names[0] == "" {
		return nil, fmt.Errorf("the model has one target, so there is none to choose by --target %s", list)
	}
	for name := range strings.SplitSeq(list, ",") {
		at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(name)) })
		if at < 0 {
			return nil, fmt.Errorf("the model has no target %q; it has %.300q", name, names)
		}
		chosen = append(chosen, at)
	}
	return chosen, nil
}

// explained holds, for each of the chosen targets, an explanation of each graph.
type explained struct {
	applied
	targets      []int
	explanations map[int][]grwnn.Explanation
}

func explain(ctx context.Context, part applied, targets []int) (e explained, err error) {
	e = explained{part, targets, map[int][]grwnn.Explanation{}}
	for _, target := range targets {
		if e.explanations[target], err = part.Model.ExplainTarget(ctx, target, part.graphs...); err != nil {
			return e, err
		}
	}
	return e, nil
}

// table has a row for each vertex and target. A graph with no prediction has one row, with the reason.
func (x explained) table() plots.Table {
	several := x.Model.Targets[0].Name != ""
	table := plots.Table{Header: slices.Concat([]string{"graph", "vertex", "contribution", "prediction", "margin", "base"}, predictions.StateColumns)}
	if several {
		table.Header = slices.Insert(table.Header, 1, "target")
	}
	for _, e := range x.Rows {
		for _, target := range x.targets {
			key := []string{e.Name}
			if several {
				key = append(key, x.Model.Targets[target].Name)
			}
			if e.NoAnswer {
				table.Rows = append(table.Rows, slices.Concat(key, make([]string, 5), e.State()))
				continue
			}
			own := x.explanations[target][e.Graph]
			whole := slices.Concat([]string{x.Text(e, target)}, e.Values(target, []float64{own.Margin, own.Base}, 2), e.State())
			for v, name := range vertexNames(x.graphs[e.Graph]) {
				table.Rows = append(table.Rows, slices.Concat(key, []string{name, strconv.FormatFloat(own.Vertices[v], 'g', -1, 32)}, whole))
			}
		}
	}
	return table
}

// vertexNames counts from 1 where the file has no names.
func vertexNames(g *data.Graph) []string {
	names := g.VertexNames
	for v := len(names); v < g.Order(); v++ {
		names = append(names, strconv.Itoa(v+1))
	}
	return names
}

// maxDrawn is the most vertices that a plots.Drawing shows.
const maxDrawn = 500

func (x explained) pictures(cmd *cobra.Command) (pictures []picture, err error) {
	positions, err := data.Depict(cmd.Context(), x.graphs...)
	if err != nil {
		return nil, err
	}
	tooLarge := 0
	for _, e := range x.Rows {
		if e.NoAnswer {
			continue
		}
		g := x.graphs[e.Graph]
		if g.Order() > maxDrawn {
			tooLarge++
			continue
		}
		for _, target := range x.targets {
			name := strings.TrimSpace(e.Name + " " + x.Model.Targets[target].Name)
			own, subject := x.explanations[target][e.Graph], fmt.Sprintf("the class %.20q", e.Answers[target].Label)
			if x.Model.Task == data.Regression {
				subject = "the value"
			}
			scale := fmt.Sprintf("contribution to %s, from a base of %s", subject, e.Answers[target].Format(own.Base, 3))
			pictures = append(pictures, picture{name, plots.Drawing{
				Title: fmt.Sprintf("%.40s – %v", e.Name, e.Answers[target]), Graph: g, Positions: positions[e.Graph], Labels: vertexNames(g),
				Values: own.Vertices, Signed: true, Scale: scale,
			}})
		}
	}
	if tooLarge > 0 {
		notice(cmd, fmt.Sprintf("%d graphs have more than %d vertices, and get no picture", tooLarge, maxDrawn))
	}
	return pictures, nil
}
