package train

import (
	"slices"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/task"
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
	kept := compat.Record(in[0].Graph(), func() { rows = m.(Staged).Body(nn.Batch(layer.Seal(&pass))) })
	return append([]*Node{rows}, kept...)
}

// stagedShare builds the second stage, and returns what share does. After the weights and λ, its inputs are
// those of packTargets and the rows, both for the whole batch, and the place in it of each of the part's
// graphs. The part follows, in so many tensors, and then what the first stage kept.
func stagedShare(m Model, head task.Head, format batch.Format, in []*Node, partTensors int) *Node {
	g, dtype := in[0].Graph(), in[0].DType()
	count, targets, rows, places, part := element(in[2], 1), in[4], in[5], in[6], in[7:]

	whole, params := trainingPass(m, in[0], in[3])
	whole.Graphs.Present = ConvertDType(LessThan(Iota(g, shapes.Make(dtype, rows.Shape().Dim(0)), 0), count), dtype)
	loss, correct := head.Loss(m.(Staged).Head(nn.Batch(layer.Seal(&whole)), rows), targets)
	byHead := Gradient(Div(loss, count), append(slices.Clip(params), rows)...)

	own, params := trainingPass(m, in[0], nil)
	own.Lambda, own.Graphs = in[1], format.Read(part[:partTensors])
	upstream := StopGradient(Mul(Gather(byHead[len(params)], places), layer.Column(own.Graphs.Present)))
	var ownRows *Node
	compat.Replay(g, part[partTensors:], func() { ownRows = m.(Staged).Body(nn.Batch(layer.Seal(&own))) })
	byBody := Gradient(ReduceAllSum(Mul(ownRows, upstream)), params...)

	// Every part has computed the head. It counts in the one that has the batch's first graph.
	counts := ReduceAllSum(Mul(ConvertDType(Equal(Reshape(places, -1), Scalar(g, dtypes.Int32, 0)), dtype), own.Graphs.Present))
	for i, gradient := range byBody {
		byBody[i] = Reshape(gradient, -1)
	}
	gradient := Add(Concatenate(byBody, 0), Mul(joined(m, &whole, byHead[:len(params)]), counts))
	return Concatenate([]*Node{gradient, totals(&own, Mul(loss, counts), Mul(correct, counts))}, 0)
}

// sharesInStages runs both stages of a step. A part's second stage runs on the device of its first.
func (t *Training) sharesInStages(weights *tensors.Tensor, b packed) ([][]*tensors.Tensor, error) {
	model, head, format, partTensors := t.Model, t.Head, t.Packer.Format, len(b.parts[0])
	common := []*tensors.Tensor{weights, tensors.FromScalar(float32(t.Lambda))}
	defer free(common[1])
	graphs, err := t.compiled(program{bodyOf{model}, func(in []*Node) []*Node { return body(model, format, in) }}, common, b.parts)
	if err != nil {
		return nil, err
	}
	c, err := t.borrow(len(b.parts), common)
	defer c.dismiss()
	if err != nil {
		return nil, err
	}
	first, ranOn := make([][]*tensors.Tensor, len(b.parts)), make([]backends.DeviceNum, len(b.parts))
	defer func() { free(slices.Concat(first...)...) }()
	err = c.deal(len(b.parts), func(m member, i int) (err error) {
		ranOn[i] = m.device
		first[i], err = execute(graphs[i], m.device, slices.Concat(m.common, b.parts[i]))
		return err
	})
	if err != nil {
		return nil, err
	}

	inputs := t.secondInputs(b, first)
	second := func(in []*Node) []*Node { return []*Node{stagedShare(model, head, format, in, partTensors)} }
	graphs, err = t.compiled(program{stagedShareOf{model, head}, second}, common, inputs)
	if err != nil {
		return nil, err
	}
	shares := make([][]*tensors.Tensor, len(b.parts))
	err = c.each(func(m member) (err error) {
		for i := 0; i < len(inputs) && err == nil; i++ {
			if ranOn[i] == m.device {
				shares[i], err = c.finish(graphs[i], m, inputs[i])
			}
		}
		return err
	})
	return unlessFailed(shares, err)
}

// secondInputs joins the parts' rows in the batch's own order, so that dropout is as in a whole batch.
// It returns each part's inputs of stagedShare that follow the weights and λ.
func (t *Training) secondInputs(b packed, first [][]*tensors.Tensor) (inputs [][]*tensors.Tensor) {
	slots, width := t.Packer.Batch(), first[0][0].Shape().Dim(1)
	rows, places := make([]float32, slots*width), make([][]int32, len(b.parts))
	for i, graphs := range b.graphs {
		own := tensors.MustCopyFlatData[float32](first[i][0])
		places[i] = make([]int32, t.Packer.Slots())
		for slot, graph := range graphs {
			place := slices.Index(b.picked, graph)
			places[i][slot] = int32(place)
			copy(rows[place*width:], own[slot*width:][:width])
		}
	}
	for i, part := range b.parts {
		placed := []*tensors.Tensor{tensors.FromFlatDataAndDimensions(rows, slots, width), tensors.FromFlatDataAndDimensions(places[i], len(places[i]), 1)}
		inputs = append(inputs, slices.Concat(t.packTargets(b.picked, slots, len(b.picked), b.seeds[0]), placed, part, first[i][1:]))
	}
	return inputs
}
