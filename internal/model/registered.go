package model

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/usercode"
)

// A name is part of file names and of lists with commas.
var allowedName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`)

// Register makes a user's architecture known to this process. f has what grwnn.Family says of it.
func Register(f Family, build func(nn.Shape) nn.Architecture) error {
	switch {
	case !allowedName.MatchString(f.Name):
		return errors.New("a name starts with a small letter, and has at most 40 small letters, digits, hyphens and underscores")
	case build == nil:
		return errors.New("it has no Build function")
	case f.Defaults.Model != "" || f.Defaults.Preset != "":
		return errors.New("its defaults must name no model and no preset")
	}
	given := f.Defaults
	given.Model, given.Preset = f.Name, paper
	f.completeRegistered(build)
	if _, err := f.resolve(given, nil); err != nil {
		return err
	}
	return add(&f)
}

// completeRegistered fills in what all registered families have in common.
func (f *Family) completeRegistered(build func(nn.Shape) nn.Architecture) {
	f.Title, f.Registered, f.Reads = f.Name, true, TrainingSettings
	f.Build = func(m Spec) nn.Architecture { return own{&build, m.Shape(), m.SolverSettings(), m.Learnt.Fingerprint} }
	f.Schedule = func(_ Settings, t *train.Training) { t.EqualBatches = true } // it may have a BatchNorm
	s := &f.Defaults
	s.Width = cmp.Or(s.Width, 32)
	s.Epochs = cmp.Or(s.Epochs, 100)
	s.Batch = cmp.Or(s.Batch, 64)
	s.LearningRate = cmp.Or(s.LearningRate, 0.01)
	s.Dropout = max(s.Dropout, 0)
	if s.Layers != 0 {
		f.Reads += "layers "
	}
	if s.HiddenGraphs != 0 {
		f.Reads += WalkSettings
		f.SafeLambda = BelowBothRadii
		s.HiddenVertices = cmp.Or(s.HiddenVertices, 4)
		s.Solver = cmp.Or(s.Solver, fixedpoint.Iteration)
		s.Tolerance = cmp.Or(s.Tolerance, fixedpoint.DefaultTolerance)
		s.MaxIterations = cmp.Or(s.MaxIterations, fixedpoint.DefaultMaxIterations)
	}
}

// own is a user's architecture as a comparable value, which it need not be itself. It also checks its outputs.
type own struct {
	build       *func(nn.Shape) nn.Architecture
	shape       nn.Shape
	solver      fixedpoint.Settings
	fingerprint string // keeps programs apart if Build reads a variable that changes
}

func (m own) Params() []nn.Param {
	return usercode.Call(func() []nn.Param { return (*m.build)(m.shape).Params() })
}

func (m own) Forward(b nn.Batch) nn.Output {
	pass := batch.Inside(b)
	pass.Solver = m.solver
	architecture := (*m.build)(m.shape)
	out := usercode.Call(func() nn.Output { return architecture.Forward(b) })
	out.Embedding = cmp.Or(out.Embedding, out.Logits)
	if err := m.check(out, b.GraphMask().Shape().Dim(0), len(pass.Solves)); err != nil {
		forward, _ := reflect.TypeOf(architecture).MethodByName("Forward") // every architecture has it
		panic(fmt.Errorf("%w%s", err, usercode.Declaration(forward.Func)))
	}
	return out
}

func (m own) check(out nn.Output, graphs, solves int) error {
	switch {
	case solves > 0 && m.solver == fixedpoint.Settings{}:
		return errors.New("the forward function counts walks, so its registered defaults need a number of HiddenGraphs")
	case out.Logits == nil:
		return errors.New("the forward function returns no Logits")
	case !slices.Equal(out.Logits.Shape().Dimensions, []int{graphs, m.shape.Outputs}):
		return fmt.Errorf("the Logits are %v, but must be [%d %d]: a row for each graph, as pooling gives, and Shape.Outputs columns",
			out.Logits.Shape().Dimensions, graphs, m.shape.Outputs)
	case out.Embedding.Rank() != 2 || out.Embedding.Shape().Dim(0) != graphs:
		return fmt.Errorf("the Embedding is %v, but must be a matrix with a row for each of the %d graphs", out.Embedding.Shape().Dimensions, graphs)
	case out.Penalty != nil && !out.Penalty.IsScalar():
		return fmt.Errorf("the Penalty is %v, but must be a scalar", out.Penalty.Shape().Dimensions)
	}
	return nil
}
