package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/grwnn/grwnn/internal/task"
)

// Comparison is the difference of two cross-validations on the same folds.
type Comparison struct {
	// Score names what is compared, as [grwnn.Metrics.Score] does.
	Score string
	// Difference is the first result minus the second, as the mean over the folds.
	Difference float64
	// Low and High bound its 95% confidence interval, and P is the two-sided p-value of no difference.
	Low, High, P float64
	// Folds holds each fold's difference.
	Folds []float64
}

// Compare tells by how much a's test score exceeds b's. The score is one that [grwnn.Metrics.Score]
// takes, and empty means "accuracy", or "r2" for regression.
//
// The folds share most of their training graphs, so their differences are not independent, and a plain
// paired t-test is too sure of itself. The interval has the correction of Nadeau and Bengio (2003): with
// K folds whose differences have the variance σ², the mean has the variance σ²·(1/K + n_test/n_train).
func Compare(a, b *Score, score string) (Comparison, error) {
	if err := checkPaired(a, b); err != nil {
		return Comparison{}, err
	}
	c := Comparison{Score: task.Named(cmp.Or(score, task.Accuracy), a.task), Folds: make([]float64, len(a.Folds))}
	floats.SubTo(c.Folds, a.summary(c.Score).Folds, b.summary(c.Score).Folds)
	if floats.HasNaN(c.Folds) {
		return Comparison{}, fmt.Errorf("the score %q is not defined on every fold of both results", c.Score)
	}
	mean, variance := stat.MeanVariance(c.Folds, nil)
	k := float64(len(c.Folds))
	standardError := math.Sqrt(variance * (1/k + a.testRatio))
	student := distuv.StudentsT{Sigma: 1, Nu: k - 1}
	reach := student.Quantile(0.975) * standardError
	c.Difference, c.Low, c.High, c.P = mean, mean-reach, mean+reach, 1
	if mean != 0 {
		c.P = 2 * student.Survival(math.Abs(mean)/standardError)
	}
	return c, nil
}

func checkPaired(a, b *Score) error {
	if a.testRatio == 0 || b.testRatio == 0 {
		return errors.New("both results must come from CrossValidate")
	}
	first, second := a.Records[0].Data, b.Records[0].Data
	switch {
	case first.Digest != second.Digest:
		return fmt.Errorf("the results are of different graphs, %s and %s, so their folds cannot be paired", first.Name, second.Name)
	case first.FoldsDigest != second.FoldsDigest:
		return errors.New("the results are of different folds, which cannot be paired")
	case len(a.Folds) != len(b.Folds):
		return fmt.Errorf("one result has %d folds and the other %d: give both plans the same Folds", len(a.Folds), len(b.Folds))
	case len(a.Folds) < 2:
		return errors.New("one fold shows no spread: a comparison needs at least two")
	}
	return nil
}

// String gives the difference, its interval, and what follows from them.
func (c Comparison) String() string {
	verdict := "The interval holds zero, so these folds do not tell the two apart."
	if c.Low > 0 || c.High < 0 {
		verdict = "The interval leaves out zero, so the folds show a difference."
	}
	return fmt.Sprintf("The first %s minus the second is %+.3f over %d folds, with a 95%% interval from %+.3f to %+.3f (p = %.2g). %s",
		c.Score, c.Difference, len(c.Folds), c.Low, c.High, c.P, verdict)
}

// testRatio returns n_test/n_train, as the mean over the first folds. Validation graphs count as
// training graphs, since they shape the model too.
func (s *Subject) testRatio(folds int) (ratio float64) {
	if s.Folds == nil { // the published folds test each graph once
		return 1 / float64(max(1, s.foldCount-1))
	}
	for _, f := range s.Folds.All[:folds] {
		ratio += float64(len(f.Test)) / float64(len(f.Train)+len(f.Validation)) / float64(folds)
	}
	return ratio
}

// ByRule returns the score that the same trainings get if another rule chooses the epoch: "loss",
// "accuracy" or "last", as in [grwnn.Report].Rules. It trains nothing.
func (s *Score) ByRule(rule string) (*Score, error) {
	records := slices.Clone(s.Records)
	for i := range records {
		r := &records[i]
		choice, kept := r.Rules[rule]
		switch {
		case len(r.Rules) == 0:
			return nil, fmt.Errorf("the record of fold %d has the test scores of one epoch only; a fresh run of a network keeps those of each rule", r.Fold)
		case !kept:
			return nil, fmt.Errorf("the rule is %q, but must be loss, accuracy or last", rule)
		}
		r.Best, r.Test, r.Confusion, r.ROC = choice.Epoch, choice.Test, nil, nil
		r.Validation = r.Chosen().Validation
	}
	other := s.with(records)
	other.Caption += fmt.Sprintf(" The epoch is chosen by the rule %q.", rule)
	return other, nil
}
