package grwnn

import (
	"cmp"
	"context"
	"slices"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
)

// memberSeeds is the step between the seeds of an ensemble's members. It is large, so that ensembles
// with the seeds 0, 1, 2… share no member.
const memberSeeds = 1 << 32

// members returns the weights of each network: one, or those of an ensemble.
func (m *Model) members() []step.Weights { return append([]step.Weights{m.weights}, m.further...) }

// fitNetworks trains each member, calibrates their joint answers, and only then scores the test graphs.
func (t Trainer) fitNetworks(ctx context.Context, m *Model, d *data.Dataset, fold data.Fold) error {
	scorer, err := t.fitMembers(ctx, m, d, []data.Fold{fold})
	if err != nil {
		return err
	}
	if m.Task != data.Naming {
		validation, err := scoreHeldOut(ctx, &scorer, m.members(), fold.Validation)
		if err != nil {
			return err
		}
		m.setCalibrated(m.task.On(d).Calibrated(validation.graphs, validation.answers(m.task)))
		m.Report.Unanswered = validation.unanswered()
	}
	test := train.NewMeter(m.task.On(d))
	err = scorer.Score(ctx, m.members(), fold.Test, func(i int, scored train.Scored) {
		test.Add(i, m.answer(d.Graphs[i], scored), scored.Outcomes)
	})
	if err != nil {
		return err
	}
	m.Report.setTest(test.Evaluation())
	return m.keepProbes(ctx)
}

// fitMembers trains equally many networks on each fold, fold by fold, and returns their scorer.
func (t Trainer) fitMembers(ctx context.Context, m *Model, d *data.Dataset, folds []data.Fold) (train.Scorer, error) {
	for _, fold := range folds {
		if err := cmp.Or(m.task.On(d).CheckScore(m.Settings.ChooseBy, fold), m.spec().CheckTrainable(ctx, pick(d.Graphs, fold.Train))); err != nil {
			return train.Scorer{}, err
		}
	}
	scorer, b, err := m.scorer(ctx, d.Graphs, false, forTraining(t.Group))
	if err != nil {
		return scorer, err
	}
	m.Report.Backend, m.Report.Hardware = b.Label, b.Hardware

	var members []*Model
	for _, fold := range folds {
		for i := range uint64(max(1, m.Settings.Ensemble/len(folds))) {
			member := *m
			member.Settings.Seed += i * memberSeeds
			if err := t.fitNetwork(ctx, &member, scorer, d, fold); err != nil {
				return scorer, err
			}
			members = append(members, &member)
		}
	}
	m.join(members)
	return scorer, nil
}

// join takes over the members' weights and reports.
func (m *Model) join(members []*Model) {
	m.weights, m.checkpoints, m.Report = members[0].weights, members[0].checkpoints, members[0].Report
	if len(members) == 1 {
		return
	}
	m.Report.Rules, m.Report.Members = nil, []Report{members[0].Report}
	for _, member := range members[1:] {
		m.further = append(m.further, member.weights)
		m.checkpoints = append(m.checkpoints, member.checkpoints...)
		m.Report.Members = append(m.Report.Members, member.Report)
		m.Report.CompileSeconds += member.Report.CompileSeconds
	}
}

// setCalibrated takes the model's task with its calibration.
func (m *Model) setCalibrated(calibrated task.Task) {
	m.task = calibrated
	m.Report.Calibrated = !slices.ContainsFunc(m.task.Each(), func(t task.Task) bool { return !t.Calibration.IsFitted() })
}

// heldOut is what some members make of graphs that they were not trained on.
type heldOut struct {
	graphs []int
	scored []train.Scored
}

func scoreHeldOut(ctx context.Context, scorer *train.Scorer, members []step.Weights, picked []int) (h heldOut, err error) {
	err = scorer.Score(ctx, members, picked, func(i int, one train.Scored) {
		h.graphs, h.scored = append(h.graphs, i), append(h.scored, one)
	})
	return h, err
}

func (h heldOut) answers(t task.Task) []task.Answer {
	return xslices.Map(h.scored, func(one train.Scored) task.Answer { return t.Answer(one.Outputs...) })
}

// unanswered returns the fraction of the graphs on which a series diverged.
func (h heldOut) unanswered() float64 {
	count := 0.0
	for _, one := range h.scored {
		if slices.Contains(one.Outcomes, fixedpoint.Diverged) {
			count++
		}
	}
	return count / float64(max(1, len(h.scored)))
}
