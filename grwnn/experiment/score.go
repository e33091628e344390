package experiment

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

// Score is the result of a cross-validation. Its own fields hold accuracies, as fractions, or for regression R².
type Score struct {
	// Mean and Std, the population standard deviation, are over Folds.
	Mean, Std float64
	// Folds holds each fold's test accuracy, averaged over its final trainings.
	Folds []float64
	// PublishedMean and PublishedStd are from the paper's Table 1, or zero.
	PublishedMean, PublishedStd float64
	// Caption says how the score was obtained.
	Caption string
	// Records are the final trainings.
	Records []Record

	task data.Task
	// subject is nil unless the score is from CrossValidate.
	subject *Subject
	// testRatio is the number of test graphs for each other graph of a fold.
	testRatio float64
}

// Summary is one score of the test graphs, over the folds.
type Summary struct {
	// Name is one that grwnn.Metrics.Score takes.
	Name      string
	Mean, Std float64
	Folds     []float64
	// Constant is the mean score of the answer that ignores the graph, or NaN if a record lacks it.
	Constant float64
}

// scoreOf takes equally many records for each fold, fold by fold.
func scoreOf(records []Record, folds int) *Score {
	return Score{Folds: make([]float64, folds)}.with(records)
}

// with returns a copy of the score, taken from other records of as many folds.
func (s Score) with(records []Record) *Score {
	s.Records = records
	accuracy := s.summary(task.Accuracy)
	if math.IsNaN(accuracy.Mean) {
		accuracy = s.summary(task.R2)
	}
	s.Mean, s.Std, s.Folds = accuracy.Mean, accuracy.Std, accuracy.Folds
	return &s
}

// scoreIn is NaN where the score is not defined.
func scoreIn(m grwnn.Metrics, name string) float64 {
	if score, defined := m.Score(name); defined {
		return score
	}
	return math.NaN()
}

func (s *Score) summary(name string) Summary {
	summary := Summary{Name: name}
	for repeats := range slices.Chunk(s.Records, len(s.Records)/len(s.Folds)) {
		sum := 0.0
		for _, r := range repeats {
			sum += scoreIn(r.Test, name)
			summary.Constant += scoreIn(r.Constant, name) / float64(len(s.Records))
			if r.Constant.Others == nil {
				summary.Constant = math.NaN()
			}
		}
		summary.Folds = append(summary.Folds, sum/float64(len(repeats)))
	}
	summary.Mean, summary.Std = stat.PopMeanStdDev(summary.Folds, nil)
	return summary
}

// Summaries returns the scores that suit the task. One that some fold does not define, such as ROC-AUC
// where its test graphs have one class, is NaN there and in the mean. Of several targets, a fold's score is
// the mean over those that define it.
func (s *Score) Summaries() (all []Summary) {
	for _, name := range task.Reported {
		if summary := s.summary(name); slices.ContainsFunc(summary.Folds, func(x float64) bool { return !math.IsNaN(x) }) {
			all = append(all, summary)
		}
	}
	return all
}

// text gives the mean, with the standard deviation if there are several folds.
func (s Summary) text() string {
	if math.IsNaN(s.Mean) || len(s.Folds) == 1 {
		return threeDigits(s.Mean)
	}
	return fmt.Sprintf("%s ± %.2g", threeDigits(s.Mean), s.Std)
}

func threeDigits(x float64) string {
	if math.IsNaN(x) {
		return "–"
	}
	return fmt.Sprintf("%#.3g", x)
}

// Table has a row for each fold, their mean, and the constant answer's, with a column for each of the Summaries.
func (s *Score) Table() plots.Table {
	t := plots.Table{Header: []string{"test graphs"}, Caption: s.Caption}
	for fold := range s.Folds {
		t.Add(fmt.Sprint("fold ", fold))
	}
	t.Add("mean")
	t.Add("constant answer")
	for _, summary := range s.Summaries() {
		t.Header = append(t.Header, task.TitleFor(summary.Name, s.task, s.classNames()))
		for fold, x := range summary.Folds {
			t.Rows[fold] = append(t.Rows[fold], threeDigits(x))
		}
		mean, constant := len(s.Folds), len(s.Folds)+1
		t.Rows[mean] = append(t.Rows[mean], summary.text())
		t.Rows[constant] = append(t.Rows[constant], threeDigits(summary.Constant))
		if !math.IsNaN(summary.Mean) {
			continue
		}
		cause := "its test graphs lack a class"
		if summary.Name == task.LogLoss || summary.Name == task.Coverage {
			cause = "its training is not calibrated"
		}
		t.Caption += fmt.Sprintf(" A fold has no %s where %s, and then there is no mean.", task.Title(summary.Name, s.task), cause)
	}
	if s.PublishedMean > 0 {
		t.Add("published", fmt.Sprintf("%.3f ± %.3f", s.PublishedMean, s.PublishedStd))
		t.Rows[len(t.Rows)-1] = append(t.Rows[len(t.Rows)-1], slices.Repeat([]string{"–"}, len(t.Header)-2)...)
	}
	return t
}

func (s *Score) classNames() []string {
	if s.subject == nil {
		return nil
	}
	return s.subject.dataset().ClassNames
}

// Confusion counts the test graphs of all Records by true class (rows) and predicted class.
// It is nil unless each has a confusion matrix.
func (s *Score) Confusion() *mat.Dense {
	counts := s.confusion()
	if counts == nil {
		return nil
	}
	sum := mat.NewDense(len(counts), len(counts), nil)
	sum.Apply(func(i, j int, _ float64) float64 { return float64(counts[i][j]) }, sum)
	return sum
}

func (s *Score) confusion() [][]int {
	classes := len(s.Records[0].Confusion)
	if classes == 0 || slices.ContainsFunc(s.Records, func(r Record) bool { return len(r.Confusion) != classes }) {
		return nil
	}
	sum := make([][]int, classes)
	for i := range sum {
		sum[i] = make([]int, classes)
		for _, r := range s.Records {
			for j, count := range r.Confusion[i] {
				sum[i][j] += count
			}
		}
	}
	return sum
}
