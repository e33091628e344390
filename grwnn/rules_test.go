package grwnn_test

import (
	"context"
	"slices"
	"testing"

	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestOneTrainingScoresEveryRuleAsItsOwnTrainingWould(t *testing.T) {
	settings := grwnn.Settings{HiddenGraphs: 8, Epochs: 40, LearningRate: 0.02}
	rules := fit(t, fold, settings).Report.Rules
	if rules["loss"].Epoch == rules["accuracy"].Epoch {
		t.Fatalf("the rules agree, so the test would show nothing: %v", rules)
	}
	for _, rule := range []string{"loss", "accuracy"} {
		settings.ChooseBy = rule
		if own := fit(t, fold, settings).Report; rules[rule].Epoch != own.Best || rules[rule].Test.Loss != own.Test.Loss {
			t.Errorf("by %s: %+v, want epoch %d and %+v", rule, rules[rule], own.Best, own.Test)
		}
	}
	unvalidated := fold
	unvalidated.Validation = nil
	if own := fit(t, unvalidated, settings).Report; rules["last"].Epoch != 40 || rules["last"].Test.Loss != own.Test.Loss {
		t.Errorf("the last epoch: %+v, want %+v", rules["last"], own.Test)
	}
}

func TestAfreshIgnoresACheckpointAndWatchesEveryEpoch(t *testing.T) {
	EmptyCache(t)
	checkpointAlways(t)
	settings := grwnn.Settings{HiddenGraphs: 8, Epochs: 5}
	watched := func(ctx context.Context, stopAt int) (epochs []int) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		_, _ = grwnn.Fit(ctx, mutag, fold, settings, func(m *grwnn.Model) {
			epochs = append(epochs, len(m.Report.Epochs))
			if len(m.Report.Epochs) == stopAt {
				cancel()
			}
		})
		return epochs
	}
	watched(t.Context(), 3)
	if got := watched(t.Context(), 4); !slices.Equal(got, []int{0, 4}) {
		t.Errorf("a resumed training showed the epochs %v", got)
	}
	if got := watched(grwnn.Afresh(t.Context()), -1); !slices.Equal(got, []int{0, 1, 2, 3, 4, 5}) {
		t.Errorf("a fresh training showed the epochs %v", got)
	}
}
