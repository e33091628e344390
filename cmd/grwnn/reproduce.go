package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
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
}

var figures = map[string]func(context.Context, *experiment.Subject, experiment.Plan) (*plots.Exhibit, error){
	"figure1b": experiment.Figure1b,
	"figure2":  experiment.Figure2,
}

const paperDataset = "ENZYMES"

func reproduceCommand() *cobra.Command {
	all := append(slices.Sorted(maps.Keys(figures)), slices.Sorted(maps.Keys(tables))...)
	cmd := &cobra.Command{
		Use: "reproduce [" + strings.Join(all, " ") + "]", Short: "Write the paper's figures and tables", ValidArgs: all,
		Long: `Write the paper's figures as SVG, PNG and PDF, its tables as Markdown and LaTeX, and all numbers as CSV.
With no argument it writes Figures 1b and 2. With --datasets those two run on your own graphs, as a way
to choose λ and the hidden graphs' sizes.

Level quick trains for about two minutes, and its tables have MUTAG alone. Levels standard and paper
train what the built-in and local records lack, which for table1 takes many hours. With --recorded
a table shows what there is. Where ENZYMES is not to be had, its recorded figures are written, and
the training runs on MUTAG.`,
	}
	r := reproduction{cmd: cmd}
	cmd.Flags().StringVar(&r.out, "out", "out", "the `folder` to write to")
	cmd.Flags().BoolVar(&r.plan.RecordedOnly, "recorded", false, "only draw from records, by default those of level standard")
	cmd.Flags().StringSliceVar(&r.plan.Datasets, "datasets", nil, "the `sources` of an exhibit, separated by commas (default: the paper's)")
	cmd.Flags().StringSliceVar(&r.plan.Models, "models", nil, "the `models` of figure1a, table1 or table5, separated by commas (default: the paper's)")
	planFlags(cmd, &r.plan, experiment.Quick)
	r.read = readerFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		for _, name := range names {
			if !slices.Contains(all, name) {
				return fmt.Errorf("there is no exhibit %q: choose from %s", name, strings.Join(all, ", "))
			}
		}
		if len(names) == 0 {
			names = all[:len(figures)]
		}
		r.names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return figures[name] == nil })
		if len(r.names) == len(names) && len(r.plan.Models) > 0 {
			return errors.New("--models is for figure1a and the tables")
		}
		if r.plan.ReadOptions = r.read.options; len(r.plan.Datasets) == 0 && !reflect.ValueOf(r.read.options).IsZero() {
			return errors.New("the flags that say how to read a file need --datasets")
		}
		if r.plan.RecordedOnly && !cmd.Flags().Changed("level") {
			r.plan.Level = experiment.Standard
		}
		r.plan.Progress = progress(cmd)
		if err := checkOutputFolder(r.out); err != nil {
			return err
		}
		for _, name := range names {
			if table := tables[name]; table != nil {
				exhibit, err := table(cmd.Context(), r.plan)
				if err := r.save(name, exhibit, err); err != nil {
					return err
				}
			}
		}
		if len(r.names) == 0 {
			return nil
		}
		if len(r.plan.Datasets) > 0 {
			return r.runOn(r.plan.Datasets)
		}
		return r.run()
	}
	return cmd
}

type reproduction struct {
	cmd   *cobra.Command
	names []string // of the figures
	plan  experiment.Plan
	out   string
	read  *reader
}

func (r reproduction) runOn(sources []string) error {
	for _, source := range sources {
		subject, err := r.read.subject(source)
		if err != nil {
			return err
		}
		if err := r.write(subject, r.plan, "-"+filepath.Base(subject.Dataset.Name)); err != nil {
			return err
		}
	}
	return nil
}

func (r reproduction) run() error {
	recorded, err := experiment.Recorded(paperDataset)
	if err != nil {
		return err
	}
	if r.plan.RecordedOnly {
		return r.write(recorded, r.plan, "")
	}
	if r.plan.Level == experiment.Standard && !r.plan.Fresh {
		if err := r.write(recorded, r.plan, ""); !errors.Is(err, experiment.ErrNotRecorded) {
			return err
		}
	}
	subject, err := experiment.LoadOrMUTAG(r.cmd.Context(), paperDataset)
	if err != nil {
		return err
	}
	for _, text := range subject.Dataset.Notices {
		notice(r.cmd, text)
	}
	if subject.Dataset.Name == paperDataset {
		return r.write(subject, r.plan, "")
	}
	notice(r.cmd, "the figures of "+paperDataset+" are drawn from records")
	if err := r.write(recorded, experiment.Plan{Level: experiment.Standard}, ""); err != nil {
		return err
	}
	return r.write(subject, r.plan, "-"+subject.Dataset.Name)
}

func (r reproduction) write(subject *experiment.Subject, plan experiment.Plan, suffix string) error {
	for _, name := range r.names {
		if show := r.plan.Progress; plan.Progress != nil {
			plan.Progress = func(line string, done float64) { show(name+" on "+line, done) }
		}
		exhibit, err := figures[name](r.cmd.Context(), subject, plan)
		if err := r.save(name+suffix, exhibit, err); err != nil {
			return err
		}
	}
	return nil
}

// save writes an exhibit, unless making it failed.
func (r reproduction) save(name string, exhibit *plots.Exhibit, failure error) error {
	if failure != nil {
		return fmt.Errorf("%s: %w", name, failure)
	}
	path := filepath.Join(r.out, name)
	if err := exhibit.Save(path); err != nil {
		return err
	}
	r.cmd.Printf("%s\nWrote %s.*\n\n", exhibit, path)
	return nil
}
