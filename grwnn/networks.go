package grwnn

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/batch/allowed"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// This file is where a Model asks its family, so that the others need to know none.

// spec returns all of the model but its weights.
func (m *Model) spec() model.Spec {
	return model.Spec{Settings: m.Settings, Encoding: m.Encoding, Learnt: m.learnt, Outputs: m.task.Head().Outputs()}
}

// network returns the architecture of a neural model.
func (m *Model) network() nn.Architecture { return m.spec().Network() }

func pick(graphs []*data.Graph, positions []int) (picked []*data.Graph) {
	for _, i := range positions {
		picked = append(picked, graphs[i])
	}
	return picked
}

// learn keeps what the model takes from its training graphs before it trains.
func (m *Model) learn(ctx context.Context, graphs []*data.Graph, train []int) (err error) {
	m.learnt, err = m.spec().Learn(ctx, pick(graphs, train))
	return err
}

// schedule lets the family change how the training loop runs.
func (m *Model) schedule(training *train.Training) {
	if change := m.Settings.Family().Schedule; change != nil {
		change(m.Settings, training)
	}
}

// planner chooses how a network runs, given a packer of whole batches.
type planner func(nn.Architecture, allowed.Paths, *batch.Packer, *backend.Backend) step.Plan

func forPredicting(_ nn.Architecture, paths allowed.Paths, whole *batch.Packer, b *backend.Backend) step.Plan {
	return step.ForPredicting(paths, whole, b)
}

// forTraining takes a group that may be nil.
func forTraining(group *step.Group) planner {
	return func(network nn.Architecture, paths allowed.Paths, whole *batch.Packer, b *backend.Backend) step.Plan {
		return step.Choose(network, paths, whole, b, group)
	}
}

// scorer encodes conforming graphs and opens the backend. Vertices may be merged unless each needs its own row.
func (m *Model) scorer(ctx context.Context, graphs []*data.Graph, ownRows bool, choose planner) (train.Scorer, *backend.Backend, error) {
	spec := m.spec()
	spec.Graphs = graphs
	packer, err := spec.Packer(ctx, ownRows)
	if err != nil {
		return train.Scorer{}, nil, err
	}
	b, err := backend.Open(ctx)
	if err != nil {
		return train.Scorer{}, nil, err
	}
	if packer.Directed && m.Settings.Solver == fixedpoint.ConjugateGradients {
		return train.Scorer{}, nil, errors.New("conjugate gradients need undirected graphs: choose another solver")
	}
	paths, err := spec.Allowed(ctx)
	if err != nil {
		return train.Scorer{}, nil, err
	}
	network := spec.Network()
	plan := choose(network, paths, packer, b)
	return train.Scorer{Network: plan.Network(network, m.task.Head(), m.Settings.Lambda)}, b, nil
}

// convergentLambda returns a λ with which a model of these settings would converge on g, or 0 if it sums no series.
func (m *Model) convergentLambda(g *data.Graph) float64 {
	f, radius := m.Settings.Family(), g.SpectralRadius()
	if f.SafeLambda == nil || m.Settings.Lambda == 0 || radius == 0 {
		return 0
	}
	if f.IsKernel() {
		return f.SafeLambda(m.Settings, radius, nil)
	}
	lambda := math.Inf(1)
	for _, weights := range m.members() {
		lambda = min(lambda, f.SafeLambda(m.Settings, radius, weights.Named(m.network())))
	}
	return lambda
}

// checkRevision refuses a saved model of a registered architecture that now has another revision.
func (m *Model) checkRevision() error {
	if f := m.Settings.Family(); f.Registered && f.Revision != m.learnt.Revision {
		return fmt.Errorf("it was trained with revision %d of the model %s, and this program has registered revision %d", m.learnt.Revision, f.Name, f.Revision)
	}
	return nil
}
