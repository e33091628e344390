package experiment

import (
	"fmt"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func scored(accuracies ...float64) *Score {
	var records []Record
	for _, a := range accuracies {
		records = append(records, Record{Report: grwnn.Report{Test: grwnn.Metrics{Accuracy: a}}})
	}
	score := scoreOf(records, len(records))
	score.testRatio = 0.25
	return score
}

func TestAComparisonIsCorrectedForOverlappingFolds(t *testing.T) {
	a, b := scored(0.6, 0.7, 0.8, 0.9, 1), scored(0.5, 0.5, 0.5, 0.5, 0.5)
	c := Must(Compare(a, b, ""))(t)
	// The differences have the mean 0.3 and the variance 0.025, so the standard error is √(0.025·(1/5 + 1/4)).
	// With 4 degrees of freedom, t is 2.776445 at 97.5%, and P(|t| > √8) = 1 − (4/3)·√(2/3)·(7/8).
	Near(t, "difference, interval, p", []float64{c.Difference, c.Low, c.High, c.P}, []float64{0.3, 0.005513, 0.594487, 0.047421}, 1e-4)
	same := Must(Compare(a, a, ""))(t)
	if same.P != 1 {
		t.Errorf("a score against itself has p = %v, want 1", same.P)
	}
	for want, got := range map[string]string{"do not tell": same.String(), "show a difference": c.String()} {
		if !strings.Contains(got, want) {
			t.Errorf("got the verdict %q, want %q", got, want)
		}
	}
}

func TestOnlyResultsOfTheSameFoldsAreCompared(t *testing.T) {
	otherGraphs, otherFolds := scored(1, 1), scored(1, 1)
	otherGraphs.Records[0].Data.Digest, otherFolds.Records[0].Data.FoldsDigest = "other", "other"
	for want, b := range map[string]*Score{
		"different graphs": otherGraphs, "different folds": otherFolds, "the other 3": scored(1, 1, 1), "from CrossValidate": {}, `"rmse" is not defined`: scored(1, 1),
	} {
		if _, err := Compare(scored(0, 1), b, "rmse"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestEachFoldChoosesFromTheUsersGridOnValidation(t *testing.T) {
	subject, trainings := mutag(t), 0
	plan := Plan{Folds: 3, Settings: tiny, Grid: []grwnn.Settings{{LearningRate: 1e-6}, {LearningRate: 0.05}, {LearningRate: 0.05, Seed: 7}}}
	plan.Fresh, plan.Progress = true, func(_ string, done float64) {
		if done == 1 {
			trainings++
		}
	}
	score := Must(CrossValidate(t.Context(), subject, plan))(t)
	for fold, chosen := range score.Records {
		var runs []Run
		for _, entry := range plan.Grid {
			settings := tiny
			settings.LearningRate, settings.Seed = entry.LearningRate, entry.Seed
			runs = append(runs, Run{fold, settings})
		}
		if want := bestOnValidation(Must(Runner{RecordedOnly: true}.Do(t.Context(), subject, runs))(t)); chosen.Run != want.Run || score.Folds[fold] != want.Test.Accuracy {
			t.Errorf("fold %d chose %+v, want %+v", fold, chosen.Run, want.Run)
		}
	}
	if trainings != 1 || !strings.Contains(score.Caption, "among 3 settings") {
		t.Errorf("%d sweeps: %s", trainings, score.Caption)
	}
	Near(t, "test graphs for each other graph", []float64{score.testRatio}, []float64{19.0 / 169}, 1e-12)

	last := Must(score.ByRule("last"))(t)
	if r := last.Records[0]; r.Best != tiny.Epochs || last.Folds[0] != r.Rules["last"].Test.Accuracy {
		t.Errorf("got %+v, want the last epoch and its score", r)
	}
}

func TestAPlanThatIsNotWhatItSeemsIsRefused(t *testing.T) {
	subject := mutag(t)
	for want, grid := range map[string][]grwnn.Settings{
		"Grid[0] and Grid[1] are the same": {{Lambda: 0}, {Lambda: 0.2}},
		"give them one ChooseBy":           {{}, {ChooseBy: "roc_auc"}},
		"Grid[1]: the dropout is 2":        {{}, {Dropout: 2}},
	} {
		if _, err := CrossValidate(t.Context(), subject, Plan{Grid: grid}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
	for want, plan := range map[string]Plan{"write 1.0/20": {Lambdas: []float64{0.1, 0}}, "a Grid is for": {Grid: []grwnn.Settings{{}}}} {
		if _, err := Figure1b(t.Context(), subject, plan); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}
