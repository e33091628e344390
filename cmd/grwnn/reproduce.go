package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/plots"
)

var exhibits = map[string]func(context.Context, *experiment.Subject, experiment.Plan) (*plots.Exhibit, error){
	"figure1b": experiment.Figure1b,
	"figure2":  experiment.Figure2,
}

const paperDataset = "ENZYMES"

func reproduceCommand() *cobra.Command {
	all := slices.Sorted(maps.Keys(exhibits))
	cmd := &cobra.Command{
		Use: "reproduce [" + strings.Join(all, " ") + "]", Short: "Write the paper's figures as SVG, PNG, PDF and CSV", ValidArgs: all,
		Long: `Write the paper's figures as SVG, PNG and PDF, with their numbers as CSV.

Level quick trains for about two minutes. Levels standard and paper train only what the built-in
and local records lack. Where ENZYMES is not to be had, its recorded figures are written, and the
training runs on MUTAG.`,
	}
	r := reproduction{cmd: cmd}
	cmd.Flags().StringVar(&r.out, "out", "out", "the `folder` to write to")
	cmd.Flags().BoolVar(&r.plan.RecordedOnly, "recorded", false, "only draw from records, by default those of level standard")
	planFlags(cmd, &r.plan, experiment.Quick)
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		for _, name := range names {
			if exhibits[name] == nil {
				return fmt.Errorf("there is no exhibit %q: choose from %s", name, strings.Join(all, ", "))
			}
		}
		if r.names = names; len(names) == 0 {
			r.names = all
		}
		if r.plan.RecordedOnly && !cmd.Flags().Changed("level") {
			r.plan.Level = experiment.Standard
		}
		r.plan.Progress = progress(cmd)
		if err := checkOutputFolder(r.out); err != nil {
			return err
		}
		return r.run()
	}
	return cmd
}

type reproduction struct {
	cmd   *cobra.Command
	names []string
	plan  experiment.Plan
	out   string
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
		exhibit, err := exhibits[name](r.cmd.Context(), subject, plan)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		path := filepath.Join(r.out, name+suffix)
		if err := exhibit.Save(path); err != nil {
			return err
		}
		r.cmd.Printf("%s\nWrote %s.svg, .png, .pdf, .csv and .txt\n\n", exhibit, path)
	}
	return nil
}
