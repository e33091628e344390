package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gomlx/compute/support/xslices"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

// benchmark is what bench measures on one dataset.
type benchmark struct {
	Dataset           string  `json:"dataset"`
	Backend           string  `json:"backend"`
	Hardware          string  `json:"hardware"`
	SecondsPerEpoch   float64 `json:"seconds_per_epoch"`
	CompileSeconds    float64 `json:"compile_seconds"`
	FirstEpochSeconds float64 `json:"first_epoch_seconds"` // from the start, with reading and compiling
	MeanIterations    float64 `json:"mean_iterations"`
	PeakBytes         int64   `json:"peak_bytes"`
}

type benchmarks struct {
	Results []benchmark `json:"results"`
}

func benchCommand(args []string) *cobra.Command {
	cmd := &cobra.Command{
		Use: "bench [SOURCE…]", Short: "Measure the time and memory of an epoch",
		Long: "Measure the time and memory of training on the first fold of each SOURCE, by default all ten of the\n" +
			"catalogue, for 5 epochs. Each runs in a process of its own. Memory is the host's, not a GPU's.",
	}
	var settings grwnn.Settings
	modelFlags(cmd, &settings)
	only := cmd.Flags().String("only", "", "measure this source alone, in this process")
	cobra.CheckErr(cmd.Flags().MarkHidden("only"))
	markdown := cmd.Flags().Bool("markdown", false, "print a report in Markdown, with the version, the date and the command")
	read, output := readerFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, sources []string) error {
		if *only != "" {
			sources = []string{*only}
		} else if len(sources) == 0 {
			sources = xslices.Map(catalog.Entries(), func(e catalog.Entry) string { return e.Name })
		}
		var all benchmarks
		table := plots.Table{Header: []string{"dataset", "seconds an epoch", "compiling (s)", "first epoch ends (s)", "iterations", "peak memory (MB)"}}
		for _, source := range sources {
			var b benchmark
			var err error
			if len(sources) == 1 {
				b, err = measure(read, source, settings)
			} else {
				b, err = measureApart(cmd, args, source)
			}
			if err != nil {
				return err
			}
			all.Results, table.Caption = append(all.Results, b), b.Backend+" ("+b.Hardware+")"
			table.Add(b.Dataset, fmt.Sprintf("%.3g", b.SecondsPerEpoch), fmt.Sprintf("%.1f", b.CompileSeconds),
				fmt.Sprintf("%.1f", b.FirstEpochSeconds), fmt.Sprintf("%.1f", b.MeanIterations), b.PeakBytes/1e6)
		}
		if *markdown {
			table.Caption += fmt.Sprintf(", grwnn %s, %s: grwnn %s", cmd.Root().Version, time.Now().Format(time.DateOnly), strings.Join(args, " "))
			return output(all, table.Markdown())
		}
		return output(all, table.String())
	}
	return cmd
}

func measure(read *reader, source string, settings grwnn.Settings) (benchmark, error) {
	start := time.Now()
	subject, err := read.subject(source)
	if err != nil {
		return benchmark{}, err
	}
	if settings.Epochs == 0 {
		settings.Epochs = 5
	}
	b, fold := benchmark{Dataset: subject.Dataset.Name}, subject.Folds.All[0]
	read.cmd.PrintErrln("Measuring", b.Dataset)
	model, err := grwnn.Fit(read.cmd.Context(), subject.Dataset, data.Fold{Train: fold.Train, Validation: fold.Validation}, settings, func(m *grwnn.Model) {
		if len(m.Report.Epochs) == 1 {
			b.FirstEpochSeconds = time.Since(start).Seconds()
		}
	})
	if err != nil {
		return benchmark{}, err
	}
	r := model.Report
	b.Backend, b.Hardware, b.SecondsPerEpoch, b.CompileSeconds = r.Backend, r.Hardware, r.Epochs.SecondsPerEpoch(), r.CompileSeconds
	b.MeanIterations, b.PeakBytes = stat.Mean(r.Epochs.Curve(func(e grwnn.Epoch) float64 { return e.Forward.Iterations }), nil), peakBytes()
	return b, nil
}

// measureApart runs the same command line on one source in a new process, whose peak memory is its own.
func measureApart(cmd *cobra.Command, args []string, source string) (benchmark, error) {
	self, err := os.Executable()
	if err != nil {
		return benchmark{}, err
	}
	child := exec.CommandContext(cmd.Context(), self, append([]string{args[0], "--json", "--only=" + source}, args[1:]...)...)
	child.Stderr = cmd.ErrOrStderr()
	text, err := child.Output()
	if err != nil {
		return benchmark{}, fmt.Errorf("%s: %w", source, err)
	}
	var one benchmarks
	if err := json.Unmarshal(text, &one); err != nil {
		return benchmark{}, err
	}
	return one.Results[0], nil
}
