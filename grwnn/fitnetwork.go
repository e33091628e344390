package grwnn

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/train"
)

// fitNetwork trains one set of weights, from its checkpoint if there is one.
func (t Trainer) fitNetwork(ctx context.Context, m *Model, scorer train.Scorer, d *data.Dataset, fold data.Fold) error {
	training, err := m.training(scorer, d, fold)
	if err != nil {
		return err
	}
	if t.Watch != nil {
		training.OnEpoch = func(p train.Progress) {
			snapshot := *m
			snapshot.weights, snapshot.Report.Epochs = p.Candidate(), p.Epochs
			t.Watch(&snapshot)
		}
		training.OnEpoch(training.Start())
	}
	start, resumes := training.Checkpoint.Load(ctx)
	if resumes {
		m.Report.Resumed = len(start.Epochs)
		fmt.Fprintf(os.Stderr, "Fold %d resumes after epoch %d of %d, where an earlier training was stopped.\n", fold.Number, m.Report.Resumed, training.Epochs)
	} else {
		start = training.Start()
	}

	end, err := training.Run(ctx, start)
	if err != nil {
		return err
	}
	m.weights, m.checkpoints = end.Best.Weights, []*train.Checkpoint{training.Checkpoint}
	m.Report.Epochs, m.Report.Best, m.Report.CompileSeconds = end.Epochs, end.Best.Epoch, training.Compiling.Seconds()
	if err := m.checkLearnt(end.Best.Epoch); err != nil {
		m.DropCheckpoints()
		return err
	}
	if m.Settings.Ensemble > 1 {
		test, err := training.Evaluate(ctx, fold.Test, training.Targets, m.weights)
		if err != nil {
			return err
		}
		m.Report.setTest(test)
	}
	m.Report.Rules, err = scoreRules(ctx, training, end.Choices)
	return err
}

// training sets the loop up as the settings and the model's family ask.
func (m *Model) training(scorer train.Scorer, d *data.Dataset, fold data.Fold) (*train.Training, error) {
	s, targets := m.Settings, m.task.On(d)
	key, err := store.Key(map[string]any{
		"checkpoint": 3, "name": d.Name, "task": m.task, "fold": fold, "settings": s, "backend": m.Report.Backend,
		"revision": s.Family().Revision, "program": m.learnt.Fingerprint + m.learnt.Prepared,
	})
	if err != nil {
		return nil, err
	}
	t := &train.Training{Scorer: scorer, Targets: targets, Fold: fold, Seed: s.Seed, Checkpoint: train.NewCheckpoint(key, d)}
	t.Checkpoint.AtEnd = s.Ensemble > 1
	t.Schedule = train.Schedule{
		Epochs: s.Epochs, Rate: s.LearningRate, Patience: s.Patience, StopAfter: s.StopAfter,
		ChooseBy: s.ChooseBy, ChooseEarly: targets.MayChooseEarly(fold.Validation),
	}
	m.schedule(t)
	return t, nil
}

// checkLearnt returns an error if a training's numbers overflowed throughout.
func (m *Model) checkLearnt(chosenEpoch int) error {
	remedy := "scale the features to about 1, or lower the learning rate"
	if slices.ContainsFunc(m.Report.Epochs, func(e Epoch) bool { return e.Forward.Diverged > 0 }) {
		remedy = "lower λ, or " + remedy
	}
	if chosenEpoch == 0 {
		return fmt.Errorf("the validation %s was not finite after any epoch: %s", m.Settings.ChooseBy, remedy)
	}
	if !slices.ContainsFunc(m.Report.Epochs, func(e Epoch) bool { return isFinite(e.Loss) }) {
		return fmt.Errorf("the training loss was not finite in any epoch: %s", remedy)
	}
	return nil
}
