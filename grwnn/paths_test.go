package grwnn_test

import (
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch/allowed"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/task"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/device"
)

const probeWidth = 6

// probe is a dense layer, a user's own readout, and the logits.
type probe struct {
	nn.Shape
	readout func(b nn.Batch, h *Node) *Node
	extra   []nn.Param
	penalty func(pooled *Node) *Node
}

func (m probe) Params() []nn.Param {
	return slices.Concat(nn.LinearParams("in", m.Features, probeWidth), nn.LinearParams("out", probeWidth, m.Outputs), m.extra)
}

func (m probe) Forward(b nn.Batch) nn.Output {
	pooled := m.readout(b, Tanh(b.Linear("in", b.Features())))
	out := nn.Output{Logits: b.Linear("out", pooled)}
	if m.penalty != nil {
		out.Penalty = m.penalty(pooled)
	}
	return out
}

// Each of these readouts turns [n, 6] into [G, 6].
func pooledAfter(change func(b nn.Batch, h *Node) *Node) func(nn.Batch, *Node) *Node {
	return func(b nn.Batch, h *Node) *Node { return b.MeanPool(change(b, h)) }
}

func meanOfRows(x *Node) *Node { return ReduceAndKeep(x, ReduceMean, 0) }

var (
	normParams  = nn.BatchNormParams("norm", probeWidth)
	walksParams = nn.WalksParams("walks", probeWidth, probeWidth, 3)
)

func normalisedWalks(b nn.Batch, h *Node) kernel.Layer { return b.Normalise(b.Walks("walks", h)) }

var probes = map[string]struct {
	probe
	split   allowed.Splitting
	merging bool
}{
	"messages": {probe{readout: func(b nn.Batch, h *Node) *Node {
		return b.MaxPool(Softmax(Add(b.MeanNeighbours(h), Square(h)), 1))
	}}, allowed.Apart, true},
	"walks": {probe{extra: walksParams, readout: func(b nn.Batch, h *Node) *Node {
		return Log1p(b.KernelByGraph(normalisedWalks(b, h)))
	}}, allowed.Apart, true},
	"the mask as a number": {probe{readout: pooledAfter(func(b nn.Batch, h *Node) *Node {
		return Mul(h, InsertAxes(b.VertexMask(), -1))
	})}, allowed.Apart, false},
	"the solution of a solve": {probe{extra: walksParams, readout: func(b nn.Batch, h *Node) *Node {
		similarity := func(q *Node) *Node { return b.Similarity(h, q, nil) }
		walks := b.Normalise(b.WalksWith(nn.Undirected(Sigmoid(b.Weight("walks.edges")))))
		solved := b.Kernel(walks, b.Weight("walks.features"), similarity)
		return Add(Log1p(solved.Rest), b.MeanPool(ReduceSum(solved.Forward.Solution, 2)))
	}}, allowed.Apart, false},

	"a norm over vertices, after walks": {probe{extra: slices.Concat(walksParams, normParams), readout: pooledAfter(func(b nn.Batch, h *Node) *Node {
		return nn.ReLU(b.BatchNorm("norm", b.KernelByVertex(normalisedWalks(b, h)), b.VertexMask()))
	})}, allowed.Together, true},
	"a norm over graphs, spread again, and dropout": {probe{extra: normParams, readout: func(b nn.Batch, h *Node) *Node {
		context := b.Unpool(b.BatchNorm("norm", b.SumPool(Square(h)), b.GraphMask()))
		return b.Dropout(b.MeanPool(Tanh(Mul(h, context))), 0.3)
	}}, allowed.Together, true},
	"a penalty on all graphs": {probe{readout: nn.Batch.MeanPool, penalty: func(pooled *Node) *Node {
		return Square(ReduceAllMean(pooled))
	}}, allowed.Together, true},
	"a frozen weight": {probe{extra: []nn.Param{{Name: "gain", Dims: []int{1, probeWidth}, Spread: 1, Frozen: true}},
		readout: pooledAfter(func(b nn.Batch, h *Node) *Node { return Mul(h, b.Weight("gain")) })}, allowed.Together, true},

	"a mean over rows":    {probe{readout: pooledAfter(func(_ nn.Batch, h *Node) *Node { return Sub(h, meanOfRows(h)) })}, allowed.Whole, false},
	"a softmax over rows": {probe{readout: pooledAfter(func(_ nn.Batch, h *Node) *Node { return Softmax(h, 0) })}, allowed.Whole, false},
	"shifted rows": {probe{readout: pooledAfter(func(_ nn.Batch, h *Node) *Node {
		return GrowRight(Slice(h, AxisRange(1)), 0, 1, 0)
	})}, allowed.Whole, false},
	"rows cut anew": {probe{readout: pooledAfter(func(_ nn.Batch, h *Node) *Node {
		return Transpose(Reshape(h, probeWidth, -1), 0, 1)
	})}, allowed.Whole, false},
	"a row's position": {probe{readout: pooledAfter(func(_ nn.Batch, h *Node) *Node {
		return Mul(h, Sin(Iota(h.Graph(), h.Shape(), 0)))
	})}, allowed.Whole, false},
	"another row": {probe{readout: pooledAfter(func(_ nn.Batch, h *Node) *Node {
		return Add(h, Gather(h, Zeros(h.Graph(), shapes.Make(dtypes.Int32, h.Shape().Dim(0), 1))))
	})}, allowed.Whole, false},
	"attention among all rows": {probe{readout: pooledAfter(func(_ nn.Batch, h *Node) *Node {
		return nn.Product(nn.Product(h, Transpose(h, 0, 1)), h)
	})}, allowed.Whole, false},
	"a mean over rows in a similarity": {probe{extra: walksParams, readout: func(b nn.Batch, h *Node) *Node {
		similarity := func(q *Node) *Node { return kernel.Attributed(Sub(h, meanOfRows(h)), q) }
		return b.Kernel(b.WalksWith(nn.Undirected(Sigmoid(b.Weight("walks.edges")))), b.Weight("walks.features"), similarity).Rest
	}}, allowed.Whole, false},
	"a mean over graphs": {probe{readout: func(b nn.Batch, h *Node) *Node {
		return Sub(b.SumPool(h), meanOfRows(b.SumPool(h)))
	}}, allowed.Whole, true},
	"a batch's mean given to its rows": {probe{readout: pooledAfter(func(b nn.Batch, h *Node) *Node {
		if !b.Training() {
			return h
		}
		return Mul(h, meanOfRows(b.SumPool(h)))
	})}, allowed.Whole, true},
	"a norm, and dropout of vertices": {probe{extra: normParams, readout: pooledAfter(func(b nn.Batch, h *Node) *Node {
		return b.Dropout(b.BatchNorm("norm", h, b.VertexMask()), 0.5)
	})}, allowed.Whole, false},
}

func specOn(t *testing.T, d *data.Dataset, settings grwnn.Settings) model.Spec {
	spec := model.Spec{Settings: Must(settings.Resolve(d))(t), Encoding: data.NewEncoding(d.Graphs), Outputs: 2, Graphs: d.Graphs}
	spec.Learnt = Must(spec.Learn(t.Context(), d.Graphs))(t)
	return spec
}

// plainDescent trains with no moments. Adam would make a full step of a gradient that is only rounding, as is that of a bias before a norm.
type plainDescent struct{ nn.Architecture }

func (plainDescent) Optimiser() step.Optimiser { return step.Optimiser{Plain: true} }

// checkPaths takes three steps with and without all that the network allows. It compares the losses and the weights' changes.
func checkPaths(t *testing.T, spec model.Spec, d *data.Dataset, paths allowed.Paths) {
	trained := func(isFast bool) (losses, changes []float64) {
		plan := step.Plan{Mode: step.WholeBatch{}, Packer: Must(spec.Packer(t.Context(), !isFast))(t), Devices: device.Of(XLA(t))}
		if isFast {
			plan.Mode = map[allowed.Splitting]step.Mode{allowed.Apart: step.MicroBatches{}, allowed.Together: step.Stages{}}[paths.Split]
			plan.Packer = plan.Packer.InMicroBatches(128)
			if plan.Packer.Merged != paths.Merging || len(plan.Packer.Split(plan.Packer.All()[:20])) < 2 {
				t.Fatal("the vertices are not merged, or the batches are not split")
			}
		}
		all := plan.Packer.All()
		targets := Must(task.New(d, all, ""))(t).On(d)
		run := &train.Training{
			Scorer:   train.Scorer{Network: plan.Network(plainDescent{spec.Network()}, targets.Head(), spec.Lambda)},
			Schedule: train.Schedule{ChooseBy: task.Loss, Epochs: 1, Rate: 0.01},
			Targets:  targets, Fold: data.Fold{Train: all[:75], Validation: all[75:100]},
		}
		start := run.Start()
		before := slices.Clone(start.Weights)
		end := Must(run.Run(t.Context(), start))(t)
		for i, weight := range end.Weights {
			changes = append(changes, float64(weight-before[i]))
		}
		return []float64{end.Epochs[0].Loss, end.Epochs[0].Accuracy, end.Epochs[0].Validation.Loss}, changes
	}
	wantLosses, wantChanges := trained(false)
	losses, changes := trained(true)
	Near(t, "the losses", losses, wantLosses, 1e-4)
	NearByLargest(t, "the weights' changes", changes, wantChanges, 1e-3)
}

func TestAnOwnArchitectureGetsTheFastPathsThatKeepItsResults(t *testing.T) {
	d := catalog.MUTAG()
	for name, test := range probes {
		t.Run(name, func(t *testing.T) {
			build := func(shape nn.Shape) nn.Architecture { return probe{shape, test.readout, test.extra, test.penalty} }
			defaults := grwnn.Settings{HiddenGraphs: probeWidth, Lambda: 0.5, Tolerance: 1e-6, Batch: 32}
			Must(0, grwnn.Register(grwnn.Family{Name: "probe", Defaults: defaults, Build: build}))(t)
			spec := specOn(t, d, grwnn.Settings{Model: "probe"})
			paths := Must(spec.Allowed(t.Context()))(t)
			if paths.Split != test.split || paths.Merging != test.merging {
				t.Fatalf("got %+v, want the splitting %d and merging %v", paths, test.split, test.merging)
			}
			if paths.Split != allowed.Whole {
				checkPaths(t, spec, d, paths)
			}
		})
	}
}

func TestTheBuiltInNetworksGetTheFastPathsThatKeepTheirResults(t *testing.T) {
	d := catalog.MUTAG()
	for name, test := range map[string]struct {
		settings grwnn.Settings
		split    allowed.Splitting
		merging  bool
	}{
		"paper":            {grwnn.Settings{HiddenGraphs: 12, MLP: true, Tolerance: 1e-6}, allowed.Apart, true},
		"a backward solve": {grwnn.Settings{BackwardSolve: true}, allowed.Whole, true},
		"far":              {grwnn.Settings{Preset: "far", HiddenGraphs: 4, Width: 8, Tolerance: 1e-6}, allowed.Together, true},
		"stacked":          {grwnn.Settings{Preset: "stacked", Layers: 2, HiddenGraphs: 4, Width: 8, Tolerance: 1e-6}, allowed.Together, true},
		"rwnn":             {grwnn.Settings{Model: "rwnn2"}, allowed.Together, true},
		"gin":              {grwnn.Settings{Model: "gin", Aggregation: "sum", Layers: 1, Dropout: 0.5}, allowed.Together, true},
		"graphsage":        {grwnn.Settings{Model: "graphsage", Layers: 2}, allowed.Apart, true},
		"pna":              {grwnn.Settings{Model: "pna", Layers: 1, Width: 8, Dropout: model.NoDropout}, allowed.Together, false},
		"himp":             {grwnn.Settings{Model: "himp", Layers: 1, Width: 8, Dropout: model.NoDropout}, allowed.Together, false},
		"diffpool":         {grwnn.Settings{Model: "diffpool"}, allowed.Whole, false},
	} {
		t.Run(name, func(t *testing.T) {
			test.settings.Batch = 32
			spec := specOn(t, d, test.settings)
			paths := Must(spec.Allowed(t.Context()))(t)
			if paths.Split != test.split || paths.Merging != test.merging {
				t.Fatalf("got %+v, want the splitting %d and merging %v", paths, test.split, test.merging)
			}
			if paths.Split != allowed.Whole {
				checkPaths(t, spec, d, paths)
			}
		})
	}
}
