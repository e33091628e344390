package train

import (
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// A step of a Staged model has two stages, so that its parts can run on a core each. In the first, each
// part computes its graphs' rows, and keeps the costly tensors on its device. In the second, each part is
// given the rows of the whole batch, repeats the small head on them, and differentiates its own body.

// The keys of the two programs.
type (
	bodyOf        struct{ Model }
	stagedShareOf struct {
		Model
		task.Head
	}
)

func (t *Training) inStages() bool { return isStaged(t.Model) && t.Packer.Splits() }

// body builds the first stage, from the weights, λ and a part. It returns the rows, and then what it keeps.
func body(m Model, format batch.Format, in []*Node) []*Node {
	pass, _ := trainingPass(m, in[0], nil)
	pass.Lambda, pass.Graphs = in[1], format.Read(in[2:])
	var rows *Node
	kept := ops.Record(in[0].Graph(), func() { rows = m.(Staged).Body(nn.Batch(batch.SealPass(&pass))) })
	return append([]*Node{rows}, kept...)
}

// stagedShare builds the second stage, and returns what share does. After the weights and λ, its inputs are
// those of putTargets and the rows, both for the whole batch, and the place in it of each of the part's
// graphs. The part follows, in so many tensors, and then what the first stage kept.
func stagedShare(m Model, head task.Head, format batch.Format, in []*Node, partTensors int) *Node {
	g, dtype := in[0].Graph(), in[0].DType()
	count, targets, rows, places, part := element(in[2], 1), in[4], in[5], in[6], in[7:]

	whole, params := trainingPass(m, in[0], in[3])
	whole.Graphs.Present = ConvertDType(LessThan(Iota(g, shapes.Make(dtype, rows.Shape().Dim(0)), 0), count), dtype)
	loss, correct := head.Loss(m.(Staged).Head(nn.Batch(batch.SealPass(&whole)), rows), targets)
	byHead := autodiff.Gradient(Div(loss, count), append(slices.Clip(params), rows)...)

	own, params := trainingPass(m, in[0], nil)
	own.Lambda, own.Graphs = in[1], format.Read(part[:partTensors])
	upstream := StopGradient(Mul(Gather(byHead[len(params)], places), layer.Column(own.Graphs.Present)))
	var ownRows *Node
	ops.Replay(g, part[partTensors:], func() { ownRows = m.(Staged).Body(nn.Batch(batch.SealPass(&own))) })
	byBody := autodiff.Gradient(ReduceAllSum(Mul(ownRows, upstream)), params...)

	// Every part has computed the head. It counts in the one that has the batch's first graph.
	counts := ReduceAllSum(Mul(ConvertDType(Equal(Reshape(places, -1), Scalar(g, dtypes.Int32, 0)), dtype), own.Graphs.Present))
	for i, gradient := range byBody {
		byBody[i] = Reshape(gradient, -1)
	}
	gradient := Add(Concatenate(byBody, 0), Mul(joined(m, &whole, byHead[:len(params)]), counts))
	return Concatenate([]*Node{gradient, totals(&own, Mul(loss, counts), Mul(correct, counts))}, 0)
}
