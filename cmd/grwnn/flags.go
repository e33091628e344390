package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/internal/model"
)

// In Settings zero means the default, so these flags refuse an explicit zero instead of ignoring it.

// positive is a flag for a number above zero, which may be written as a fraction.
type positive float64

func (p *positive) Type() string   { return "number" }
func (p *positive) String() string { return fmt.Sprint(float64(*p)) }

func (p *positive) Set(text string) error {
	above, below, isFraction := strings.Cut(text, "/")
	if !isFraction {
		below = "1"
	}
	x, errAbove := strconv.ParseFloat(strings.TrimSpace(above), 64)
	y, errBelow := strconv.ParseFloat(strings.TrimSpace(below), 64)
	if errAbove != nil || errBelow != nil || !(x/y > 0) || math.IsInf(x/y, 0) {
		return errors.New("it must be a positive number, such as 0.05 or 1/20")
	}
	*p = positive(x / y)
	return nil
}

// count is a flag for a whole number above zero.
type count int

func (c *count) Type() string   { return "count" }
func (c *count) String() string { return fmt.Sprint(int(*c)) }

func (c *count) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number above zero")
	}
	*c = count(n)
	return nil
}

func modelFlags(cmd *cobra.Command, s *grwnn.Settings) {
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&s.Model, "model", "", model.Help())
	f.StringVar(&s.Preset, "preset", "", "paper; auto, which needs no λ and always converges; or stacked, which also uses the kernel as a layer (default: auto on your own graphs, unless --lambda is given; paper on the paper's datasets and in its exhibits)")
	f.StringVar(&s.Without, "without", "", "the `parts` of the preset auto to leave out, separated by commas: normalising, batchnorm, standardising, degrees, annealing")
	f.StringVar(&s.LoneVertices, "lone-vertices", "", "under the preset auto, count or ignore the vertices with no edge (default: count on your own graphs)")
	f.StringVar(&s.Parts, "parts", "", "the `parts` of the preset stacked, separated by commas: "+strings.Join(model.StackedParts, ", ")+" (default batchnorm,returns,sum)")
	f.Var((*positive)(&s.Lambda), "lambda", "the decay λ, such as 1/20 (default: the paper's for its datasets, else a safe one; auto 0.8)")
	f.Var((*count)(&s.HiddenGraphs), "hidden-graphs", "number of hidden graphs (default 64; auto 32; an RWNN 16)")
	f.Var((*count)(&s.HiddenVertices), "hidden-vertices", "vertices of each hidden graph (default 5; auto 4)")
	f.Var((*count)(&s.MinHiddenVertices), "min-hidden-vertices", "spread the hidden graphs' sizes from this up to --hidden-vertices")
	f.StringVar(&s.Edges, "edges", "", "weights of hidden edges: relu-tanh, relu or sigmoid (default relu-tanh, and relu for an RWNN)")
	f.Var((*count)(&s.Width), "width", "length of the transformed vertex features (default 32; stacked 64)")
	f.BoolVar(&s.MLP, "mlp", false, "give the feature transform a hidden layer")
	f.BoolVar(&s.Probabilistic, "probabilistic", false, "start and stop walks by uniform distributions")
	f.BoolVar(&s.Counting, "counting", false, "count walks where --probabilistic is the default, as on ogbg-molhiv")
	f.Func("dropout", "the `share` of the head's units that a step drops (default none; auto 0.2; or the baseline's)", func(text string) error {
		share, err := strconv.ParseFloat(text, 64)
		if err != nil || share < 0 {
			return errors.New("it must be a number from 0 to below 1")
		}
		s.Dropout = cmp.Or(share, -1)
		return nil
	})
	f.Var((*count)(&s.Layers), "layers", "graph convolutions of a baseline, blocks of the preset stacked, or refinements of wl")
	f.StringVar(&s.Aggregation, "aggregation", "", "graphsage's aggregation or gin's readout: sum, mean, or for graphsage max (default sum)")
	f.BoolVar(&s.LearnEpsilon, "learn-epsilon", false, "let gin learn the weight of a vertex's own value")
	f.Var((*positive)(&s.Quantile), "quantile", "the quantile of the graphs' sizes that dgcnn keeps (default 0.6)")
	f.BoolVar(&s.FLAG, "flag", false, "train gcn, gine or pna with adversarial augmentation")
	f.Var((*positive)(&s.C), "c", "the SVM's penalty (default: chosen on validation)")
	f.StringVar((*string)(&s.Solver), "solver", "", "how the fixed point is found: iteration, anderson or cg (default iteration)")
	f.Var((*positive)(&s.Tolerance), "tolerance", "relative change at which a solve stops (default 1e-4; auto 1e-3; stacked 0.01)")
	f.Var((*count)(&s.MaxIterations), "max-iterations", "cap on a solve (default 100)")
	f.BoolVar(&s.BackwardSolve, "backward-solve", false, "run the backward loop on undirected graphs too")
	f.Var((*count)(&s.Epochs), "epochs", "passes over the training graphs (default 300; auto 100; stacked 50; rwnn 200; or the level's)")
	f.Var((*count)(&s.Batch), "batch", "graphs in a step (default 64, or the baseline's)")
	f.Var((*positive)(&s.LearningRate), "learning-rate", "the learning rate (default 0.001; auto 0.01; or the baseline's)")
	f.IntVar(&s.Patience, "patience", 0, "halve the learning rate after so many epochs with no better validation score")
	f.StringVar(&s.ChooseBy, "choose-by", "", "the validation score that picks the epoch: loss, accuracy, balanced_accuracy, roc_auc, pr_auc, f1, r2, rmse or mae (default loss; auto, stacked and rwnn accuracy, unless a class is rare; or OGB's)")
	f.StringVar(&s.Threshold, "threshold", "", "which class is predicted: likeliest, or balanced, which finds rare classes (default: balanced if your own graphs have one)")
	f.StringVar(&s.ClassWeights, "class-weights", "", "each class's weight in the loss: balanced, or a list such as active=10,inactive=1")
	f.Var((*count)(&s.StopAfter), "stop-after", "end the training after so many epochs with no better one")
	f.Uint64Var(&s.Seed, "seed", 0, "decides the first weights, the batches and the dropout")
	f.Var((*count)(&s.Ensemble), "ensemble", "train so many seeds as one model, which gives their spread with each prediction")
}

func planFlags(cmd *cobra.Command, plan *experiment.Plan, level experiment.Level) {
	f := cmd.Flags()
	f.StringVar((*string)(&plan.Level), "level", string(level), "quick, standard or paper")
	f.Var((*count)(&plan.Folds), "folds", "use only the first so many folds")
	f.BoolVar(&plan.Fresh, "fresh", false, "ignore all records and train again")
	modelFlags(cmd, &plan.Settings)
}

// arguments checks their number, and shows the usage if it is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("wrong number of arguments; usage: %s", cmd.UseLine())
		}
		return nil
	}
}
