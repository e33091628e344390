package model

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/support/exceptions"
	"github.com/gomlx/gomlx/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Fingerprint is [Spec.Fingerprint] for resolved settings on a dataset, with a digest of what the architecture
// computes from its graphs in Go. It is empty for a built-in model. With no graphs there is no program, and it returns a text that no record has in its key.
func Fingerprint(ctx context.Context, s Settings, d *data.Dataset) (string, error) {
	switch {
	case !s.Family().Registered:
		return "", nil
	case d == nil || len(d.Graphs) == 0:
		return "no graphs", nil
	}
	var known []int
	for i := range d.Graphs {
		if d.Task() != "" && d.HasTarget(i) {
			known = append(known, i)
		}
	}
	t, err := task.New(d, known, "")
	if err != nil {
		return "", err
	}
	m := Spec{Settings: s, Encoding: data.NewEncoding(d.Graphs), Outputs: t.Head().Outputs()}
	program, err := m.Fingerprint(ctx)
	if err != nil {
		return "", err
	}
	prepared, err := m.prepared(ctx, d.Graphs)
	return program + prepared, err
}

// Fingerprint returns a digest of the network's weights' sizes and first values, and of every operation that
// it builds for training and for scoring. So it changes with a registered architecture's code, even if the
// revision stays. It compiles nothing, and returns the error of a forward function that cannot be built.
func (m Spec) Fingerprint(ctx context.Context) (string, error) {
	opened, err := backend.Open(ctx)
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	panicked := exceptions.Try(func() {
		params := m.Network().Params()
		checkParams(params)
		fmt.Fprintln(digest, params)
		ops.Describe(digest, opened.Backend, func(g *Graph) []*Node { return m.trace(g, true) })
		ops.Describe(digest, opened.Backend, func(g *Graph) []*Node { return m.trace(g, false) })
	})
	if panicked != nil {
		return "", m.cannotBeBuilt(panicked)
	}
	return fmt.Sprintf("%s%x", series, digest.Sum(nil)[:16]), nil
}

func (m Spec) cannotBeBuilt(panicked any) error {
	return fmt.Errorf("the model %s cannot be built: %v", m.Model, panicked)
}

// series begins a fingerprint. Another series of GoMLX builds the same code from other operations.
const series = "v0.28 "

// ProgramsDiffer tells whether a stored fingerprint can be compared with today's, and is another.
func ProgramsDiffer(stored, today string) bool {
	return strings.HasPrefix(stored, series) && stored != today
}

func checkParams(params []nn.Param) {
	if len(params) == 0 {
		panic("Params lists no weights")
	}
	listed := map[string]bool{}
	for _, p := range params {
		if listed[p.Name] {
			panic(fmt.Sprintf("Params lists the weight %q twice", p.Name))
		}
		if slices.ContainsFunc(p.Dims, func(length int) bool { return length < 1 }) {
			panic(fmt.Sprintf("the weight %q has the sizes %v, which must be positive: a field of Shape is zero unless the registered defaults set it", p.Name, p.Dims))
		}
		listed[p.Name] = true
	}
}

// checkGradients refuses weights that would silently stay as they were drawn while the others learn.
func checkGradients(params []nn.Param, gradients []*Node) {
	var idle []string
	for i, p := range params {
		source := gradients[i] // GoMLX broadcasts a constant zero for a weight that the loss does not reach
		for len(source.Inputs()) == 1 {
			source = source.Inputs()[0]
		}
		if !p.Frozen && source.Type() == NodeTypeConstant {
			idle = append(idle, p.Name)
		}
	}
	if len(idle) > 0 {
		panic(fmt.Sprintf("the loss has no gradient by %s: the forward function leaves them out, or reads them only through "+
			"something with no gradient, such as Forward.Solution; set Param.Frozen where that is meant", strings.Join(idle, ", ")))
	}
}

// trace builds the network on a small batch. It returns its gradients if training, and otherwise its outputs.
func (m Spec) trace(g *Graph, training bool) []*Node {
	network, pass := m.Network(), m.samplePass(g, m.sample(3), training)
	weights := xslices.Map(network.Params(), func(p nn.Param) *Node { return pass.Weights[p.Name] })
	out := network.Forward(nn.Batch(batch.SealPass(pass)))
	outputs := []*Node{out.Logits, out.Embedding}
	if training {
		objective := ReduceAllSum(Mul(out.Logits, newInput(g, out.Logits.Shape()))) // the input stands for any loss
		if out.Penalty != nil {
			objective = Add(objective, out.Penalty)
		}
		outputs = autodiff.Gradient(objective, weights...)
		checkGradients(network.Params(), outputs)
	}
	return outputs
}
