package grwnn

import (
	"github.com/grwnn/grwnn/grwnn/history"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// Report is what a training measured. For a kernel model each "epoch" is one trial of C and the
// kernel's parameter, and a loss is the fraction of graphs that were classified wrongly.
type Report struct {
	// Backend is "xla:cuda", "xla:cpu", "go" or, for a kernel model, "host".
	// Hardware names the GPU or the processor.
	Backend  string `json:"backend"`
	Hardware string `json:"hardware"`
	// Best is the number of the chosen epoch, counted from 1.
	Best int `json:"best_epoch"`
	// Test scores the chosen epoch. Constant scores, on the same graphs, the answer that ignores them:
	// the training graphs' commonest class, mean value or commonest words. Both are zero if the fold
	// has no test graphs.
	Test     Metrics `json:"test"`
	Constant Metrics `json:"constant,omitzero"`
	// Rules shows how much the choice of the epoch matters. Under "loss", "accuracy" and "last" it scores
	// the epoch with the lowest validation loss, the one with the best validation accuracy, and the last.
	// It is empty for a kernel model, for a fold with no validation or test graphs, and in older records.
	Rules map[string]Choice `json:"rules,omitzero"`
	// Confusion counts the test graphs by true class (rows) and predicted class, for up to 100 classes.
	Confusion [][]int `json:"confusion,omitzero"`
	// ROC holds the corners of the test graphs' curve, as rates of false and of true positives.
	ROC [][2]float64 `json:"roc,omitzero"`
	// Targets has the scores of each of several. Test and Constant then hold the means over those that define a score.
	Targets []TargetReport `json:"targets,omitzero"`
	// Calibrated is true if every target's probabilities or intervals were fitted to the validation graphs.
	Calibrated bool `json:"calibrated,omitzero"`
	// Folds is their number in a model of [FitFolds]. The test scores are then over all their test graphs,
	// each answered by the members that did not see it.
	Folds int `json:"folds,omitzero"`
	// Unanswered is the fraction of the validation graphs on which a series diverged. If there are any,
	// SafeLambda is a λ with which the training would converge on the whole dataset.
	Unanswered float64 `json:"unanswered,omitzero"`
	SafeLambda float64 `json:"safe_lambda,omitzero"`
	// Members has the report of each network of an ensemble. Best, Resumed and Epochs are then the
	// first's, and the test scores are those of the whole.
	Members []Report `json:"members,omitzero"`
	// Resumed is the number of epochs that came from a checkpoint.
	Resumed        int     `json:"resumed,omitzero"`
	CompileSeconds float64 `json:"compile_seconds"`
	Epochs         History `json:"epochs"`
}

// The training loop measures these, and package history documents their fields.
type (
	// History lists the epochs of a training.
	History = history.History
	// Epoch is what one pass over the training graphs measured.
	Epoch = history.Epoch
	// Metrics score a set of graphs.
	Metrics = history.Metrics
)

// TargetReport scores one of several targets, on the test graphs for which it is known.
type TargetReport struct {
	// Graphs counts those. The other fields are as in [Report].
	Graphs    int     `json:"graphs"`
	Test      Metrics `json:"test"`
	Constant  Metrics `json:"constant"`
	Confusion [][]int `json:"confusion,omitzero"`
}

func (r *Report) setTest(test train.Evaluation) {
	r.Test, r.Confusion, r.ROC, r.Targets = test.Metrics(), test.Confusion, test.ROC, nil
	for _, single := range test.ByTarget {
		r.Targets = append(r.Targets, TargetReport{Graphs: single.Graphs, Test: train.Evaluation{Result: single}.Metrics(), Confusion: single.Confusion})
	}
}

// setConstant follows setTest.
func (r *Report) setConstant(constant task.Result) {
	r.Constant = train.Evaluation{Result: constant}.Metrics()
	for i, single := range constant.ByTarget {
		r.Targets[i].Constant = train.Evaluation{Result: single}.Metrics()
	}
}

// Chosen returns epoch number Best, or a zero one if there is none.
func (r Report) Chosen() Epoch { return r.Epochs[:min(max(r.Best, 0), len(r.Epochs))].Last() }
