package grwnn

import (
	"cmp"
	"context"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// memberSeeds is the step between the seeds of an ensemble's members. It is large, so that ensembles
// with the seeds 0, 1, 2… share no member.
const memberSeeds = 1 << 32

// members returns the weights of each network: one, or those of an ensemble.
func (m *Model) members() []train.Weights { return append([]train.Weights{m.weights}, m.further...) }

// fitNetworks trains each member, calibrates their joint answers, and only then scores the test graphs.
func (m *Model) fitNetworks(ctx context.Context, d *data.Dataset, fold data.Fold, watch func(*Model)) error {
	targets := m.task.On(d)
	if err := cmp.Or(targets.CheckScore(m.Settings.ChooseBy, fold), m.spec().CheckTrainable(pick(d.Graphs, fold.Train))); err != nil {
		return err
	}
	scorer, b, err := m.scorer(ctx, d.Graphs, false)
	if err != nil {
		return err
	}
	m.Report.Backend, m.Report.Hardware = b.Label, b.Hardware

	ctx, dropCheckpoints := train.Hold(ctx)
	var members []*Model
	for i := range uint64(max(1, m.Settings.Ensemble)) {
		member := *m
		member.Settings.Seed += i * memberSeeds
		if err := member.fitNetwork(ctx, scorer, d, fold, watch); err != nil {
			return err
		}
		members = append(members, &member)
	}
	m.join(members)
	if err := m.calibrate(ctx, &scorer, targets, fold.Validation); err != nil {
		return err
	}
	test, err := scorer.MeasureJointly(ctx, m.members(), fold.Test, m.task.On(d))
	if err != nil {
		return err
	}
	m.Report.setTest(test)
	dropCheckpoints()
	return nil
}

// join takes over the members' weights and reports.
func (m *Model) join(members []*Model) {
	m.weights, m.Report = members[0].weights, members[0].Report
	if len(members) == 1 {
		return
	}
	m.Report.Rules, m.Report.Members = nil, []Report{members[0].Report}
	for _, member := range members[1:] {
		m.further = append(m.further, member.weights)
		m.Report.Members = append(m.Report.Members, member.Report)
		m.Report.CompileSeconds += member.Report.CompileSeconds
	}
}

// calibrate fits the probabilities, or the intervals, to the validation graphs.
func (m *Model) calibrate(ctx context.Context, scorer *train.Scorer, targets *task.Targets, validation []int) error {
	if m.Task == data.Naming {
		return nil
	}
	var graphs []int
	var answers []task.Answer
	err := scorer.ScoreJointly(ctx, m.members(), validation, func(i int, joint train.Joint) {
		graphs, answers = append(graphs, i), append(answers, m.task.Answer(joint.Outputs...))
	})
	if err != nil {
		return err
	}
	m.task = targets.Calibrated(graphs, answers)
	m.Report.Calibrated = !slices.ContainsFunc(m.task.Each(), func(t task.Task) bool { return t.Calibration == task.Calibration{} })
	return nil
}
