package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
)

// A model refuses a setting that it does not have. This file tells of the flags that it accepts, and
// that change nothing with this model or these graphs.

// tellUnused gives a notice for each of the flags that was given.
func tellUnused(cmd *cobra.Command, reason string, flags ...string) {
	for _, name := range flags {
		if cmd.Flags().Changed(name) {
			notice(cmd, fmt.Sprintf("--%s is not used: %s", name, reason))
		}
	}
}

func tellUnusedFlags(cmd *cobra.Command, given grwnn.Settings, d *data.Dataset, fold data.Fold) {
	s, err := given.Resolve(d)
	if err != nil {
		return // the training reports it
	}
	if s.Family().IsKernel() {
		tellUnused(cmd, "an SVM draws nothing at random", "seed", "dropout")
		tellUnused(cmd, "an SVM has no epochs", "patience")
	} else if len(fold.Validation) == 0 {
		tellUnused(cmd, "the fold has no validation graphs, so the last epoch is taken", "choose-by", "patience", "stop-after")
	}
	if len(d.ClassNames) > 2 {
		tellUnused(cmd, "ROC-AUC and PR-AUC are for two classes", "positive")
	}
	tellUnusedFeatures(cmd, s, data.NewEncoding(d.Graphs))
}

// tellUnusedFeatures is for the flags that name what a model with this encoding does not read.
func tellUnusedFeatures(cmd *cobra.Command, s grwnn.Settings, e data.Encoding) {
	if !s.ReadsEdgeLabels() {
		tellUnused(cmd, s.Model+" reads no edge labels; gine, gcn and pna do", "edge-label")
	} else if len(e.EdgeLabels) == 0 {
		tellUnused(cmd, "the model was trained with no edge labels", "edge-label")
	}
	if s.Family().IsKernel() && e.Attributes > 0 {
		tellUnused(cmd, "a kernel reads categories, and no numbers", "numeric")
	}
}
