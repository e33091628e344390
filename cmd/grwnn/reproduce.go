package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/plots"
)

// tables have several datasets each. Figure 1a is one.
var tables = map[string]func(context.Context, experiment.Plan) (*plots.Exhibit, error){
	"figure1a": experiment.Figure1a, "table1": experiment.Table1, "table2": experiment.Table2, "table3": experiment.Table3, "table4": experiment.Table4, "table5": experiment.Table5,
	"beyond": experiment.Beyond, "ablation": experiment.Ablation, "stacked": experiment.Stacked, "trials": experiment.Trials,
	"reach": experiment.Reach,
}

var figures = map[string]func(context.Context, *experiment.Subject, experiment.Plan) (*plots.Exhibit, error){
	"figure1b": experiment.Figure1b,
	"figure2":  experiment.Figure2,
}

const paperDataset = "ENZYMES"

// reproduction is the exhibits that a command line names, with its plan for them.
type reproduction struct {
	cmd             *cobra.Command
	figures, tables []string
	plan            experiment.Plan
	out             string
	read            *reader
	// bare is true if the command line names no exhibit.
	bare bool
}

var exhibitNames = slices.Concat(slices.Sorted(maps.Keys(figures)), slices.Sorted(maps.Keys(tables)))

func exhibitFlags(cmd *cobra.Command) *reproduction {
	r := &reproduction{cmd: cmd}
	cmd.ValidArgs = exhibitNames
	cmd.Flags().StringSliceVar(&r.plan.Datasets, "datasets", nil, "the `sources` of an exhibit, separated by commas (default: the paper's)")
	cmd.Flags().StringSliceVar(&r.plan.Models, "models", nil, "the `models` of figure1a, table1 or table5, separated by commas (default: the paper's)")
	cmd.Flags().Func("lambdas", "the `values` of λ in figure1b, such as 1/7,1/20 (default: the paper's)", func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			var lambda positive
			if err := lambda.Set(text); err != nil {
				return err
			}
			r.plan.Lambdas = append(r.plan.Lambdas, float64(lambda))
		}
		return nil
	})
	cmd.Flags().IntSliceVar(&r.plan.Counts, "counts", nil, "the `numbers` of hidden graphs in figure2's left panel, such as 7,33 (default: the level's)")
	cmd.Flags().IntSliceVar(&r.plan.Sizes, "sizes", nil, "the `numbers` of hidden vertices in figure2's right panel, such as 5,8 (default: the level's)")
	planFlags(cmd, &r.plan, experiment.Quick)
	r.read = readerFlags(cmd)
	return r
}

// choose takes the command's arguments.
func (r *reproduction) choose(names []string) error {
	r.bare = len(names) == 0
	if r.bare {
		names = exhibitNames[:len(figures)]
	}
	for _, name := range names {
		switch {
		case figures[name] != nil:
			r.figures = append(r.figures, name)
		case tables[name] != nil:
			r.tables = append(r.tables, name)
		default:
			return fmt.Errorf("there is no exhibit %q: choose from %s", name, strings.Join(exhibitNames, ", "))
		}
	}
	if len(r.tables) == 0 && len(r.plan.Models) > 0 {
		return errors.New("--models is for figure1a and the tables")
	}
	for flag, figure := range map[string]string{"lambdas": "figure1b", "counts": "figure2", "sizes": "figure2"} {
		if r.cmd.Flags().Changed(flag) && !slices.Contains(r.figures, figure) {
			return fmt.Errorf("--%s is for %s", flag, figure)
		}
	}
	r.plan.ReadOptions = r.read.options
	if len(r.plan.Datasets) == 0 && !reflect.ValueOf(r.read.options).IsZero() {
		return errors.New("the flags that say how to read a file need --datasets")
	}
	if r.plan.RecordedOnly && !r.cmd.Flags().Changed("level") {
		r.plan.Level = experiment.Standard
	}
	r.plan.Progress = progress(r.cmd)
	return nil
}

func reproduceCommand(args []string) *cobra.Command {
	cmd := &cobra.Command{
		Use: "reproduce [EXHIBIT…] [-- SBATCH-OPTIONS]", Short: "Write the paper's figures and tables",
		Long: `Write the paper's figures as SVG, PNG and PDF, its tables as Markdown and LaTeX, and all numbers as CSV.
The exhibits are figure1a, figure1b, figure2 and table1 to table5. Five more measure the presets:
beyond and ablation for auto, stacked and trials for stacked, and reach for far. With no argument it trains Figures 1b and 2,
and writes the full recorded ones beside them. With --datasets those two run on your own graphs, as a
way to choose λ and the hidden graphs' sizes.

Level quick trains for two to three minutes, and its tables have MUTAG alone. Levels standard and paper
train what the built-in and local records lack, which for table1 takes many hours. With --recorded
a table shows what there is. Where ENZYMES is not to be had, its recorded figures are written, and
the training runs on MUTAG.

With --slurm the missing runs are submitted as job arrays, and once none is missing the files are written.`,
		Example: `  grwnn reproduce table1 --recorded
  grwnn reproduce figure2 --counts 7,33 --sizes 5,8
  grwnn reproduce table1 --level paper --models grwnn --slurm -- --partition=short --time=4:00:00`,
	}
	out := cmd.Flags().String("out", "out", "the `folder` to write to")
	recorded := cmd.Flags().Bool("recorded", false, "only draw from records, by default those of level standard")
	spread := spreadFlags(cmd, args)
	r := exhibitFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		r.out, r.plan.RecordedOnly = *out, *recorded
		names, err := spread.take(names)
		if err != nil {
			return err
		}
		if err := r.choose(names); err != nil {
			return err
		}
		if spread.shard.Count > 0 {
			return r.work(spread.shard)
		}
		if err := checkOutputFolder(r.out); err != nil {
			return err
		}
		if spread.slurm {
			if finished, err := r.submit(spread.request); !finished {
				return err
			}
		}
		return r.writeAll()
	}
	return cmd
}
