package experiment

import (
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/task"
)

// Notices say what a reader of the score must know: series that did not converge, test graphs with a
// twin in another fold, rare classes that were missed, and records that lack the calibrated scores.
func (s *Score) Notices() (notices []string) {
	troubled := slices.DeleteFunc(slices.Clone(s.Records), func(r Record) bool { return r.Trouble() == "" })
	if len(troubled) > 0 {
		first := troubled[0]
		notices = append(notices, fmt.Sprintf("%d of the %d trainings had trouble. In fold %d: %s", len(troubled), len(s.Records), first.Fold, first.Trouble()))
	}
	if s.subject != nil && s.subject.Dataset != nil {
		notices = append(notices, task.TwinsNotice(s.subject.Dataset, s.subject.Folds.All[:len(s.Folds)]...), s.rareNotice())
	}
	notices = append(notices, s.calibrationNotice())
	return slices.DeleteFunc(notices, func(text string) bool { return text == "" })
}

func (s *Score) ofKernel() bool { return isKernel(s.Records[0].Settings.Model) }

func (s *Score) rareNotice() string {
	d := s.subject.Dataset
	missed := task.Missed("", d.ClassNames, s.confusion())
	for i, target := range d.Targets {
		missed = append(missed, task.Missed(target.Name, target.ClassNames, s.Only(i).confusion())...)
	}
	return task.RareNotice(missed, s.Records[0].Settings.Threshold == model.Balanced, !s.ofKernel())
}

func (s *Score) calibrationNotice() string {
	lacking := len(slices.DeleteFunc(slices.Clone(s.Records), func(r Record) bool { return r.Calibrated }))
	if lacking == 0 || s.task != data.Classification || s.ofKernel() {
		return ""
	}
	return fmt.Sprintf("%d of the %d trainings are not calibrated, so there is no log loss. A training needs validation graphs for that, "+
		"and an older record lacks it: Plan.Fresh trains again.", lacking, len(s.Records))
}
