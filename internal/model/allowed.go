package model

import (
	"cmp"
	"context"
	"slices"

	"github.com/gomlx/compute"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/support/exceptions"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/batch/allowed"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// unusualCount is the number of graphs in the batch from which the fast paths are read. It gives axes of 1,499, 2,999 and
// 3,008 entries. A network that has such a width of its own only loses the fast paths.
const unusualCount = 1499

var allowedPaths, _ = lru.New[nn.Architecture, allowed.Paths](64) // it fails only for a size below 1

// Allowed returns the fast paths that leave the network's results as they are.
func (m Spec) Allowed(ctx context.Context) (allowed.Paths, error) {
	if rowValues := m.Family().RowValues; rowValues != nil {
		return allowed.Paths{Split: allowed.Apart, ScoresApart: true, RowValues: rowValues(m)}, nil
	}
	network := m.Network()
	if paths, known := allowedPaths.Get(network); known {
		return paths, nil
	}
	opened, err := backend.Open(ctx)
	if err != nil {
		return allowed.Paths{}, err
	}
	var paths allowed.Paths
	sample := m.sample(unusualCount)
	if panicked := exceptions.Try(func() {
		paths = m.allowedIn(opened.Backend, sample, true).And(m.allowedIn(opened.Backend, sample, false))
	}); panicked != nil {
		return paths, m.cannotBeBuilt(panicked)
	}
	allowedPaths.Add(network, paths)
	return paths, nil
}

func (m Spec) allowedIn(b compute.Backend, sample *batch.Packer, training bool) allowed.Paths {
	g := NewGraph(b, "allowed")
	defer g.Finalize()
	network, pass := m.Network(), m.samplePass(g, sample, training)
	// What a step counts once for the whole batch needs the micro-batches together.
	hasFrozen := slices.ContainsFunc(network.Params(), func(p nn.Param) bool { return p.Frozen })
	return allowed.By(pass, func() []*Node {
		out := network.Forward(nn.Batch(batch.SealPass(pass)))
		if !training {
			return []*Node{out.Logits, out.Embedding}
		}
		pass.Notes.NeedsOthers = pass.Notes.NeedsOthers || hasFrozen || out.Penalty != nil
		pass.Notes.NeedsWholeBatch = pass.Notes.NeedsWholeBatch || step.OptimiserOf(network).Adversarial > 0
		return []*Node{out.Logits, cmp.Or(out.Penalty, out.Logits)}
	})
}
