package train_test

import (
	"fmt"
	"testing"

	"github.com/gomlx/compute/dtypes"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/batch/allowed"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/task"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/internal/xla/device"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// mutag returns a small model, and a packer of whole batches with one-hot features or with the labels' numbers.
func mutag(t *testing.T, byLabel bool) (walk.GRWNN, *batch.Packer) {
	d := catalog.MUTAG()
	encoding, features := data.NewEncoding(d.Graphs), [][]float32{}
	encode := encoding.Encode
	if byLabel {
		encode = encoding.Indices
	}
	for _, g := range d.Graphs {
		features = append(features, Must(encode(g))(t))
	}
	packer := batch.NewPacker(d.Graphs, features, 64, dtypes.Float32)
	if byLabel {
		packer.Categories = encoding.Width()
	}
	return walk.GRWNN{
		Base:   walk.Base{Shape: nn.Shape{Features: encoding.Width(), Outputs: 2, HiddenGraphs: 8, HiddenVertices: 4, Width: 6}, MinVertices: 4, Edges: "sigmoid"},
		Solver: fixedpoint.Settings{Tolerance: 1e-6},
	}, packer
}

// training returns four epochs on MUTAG.
func training(t *testing.T, model step.Model, plan step.Plan) *train.Training {
	d, all := catalog.MUTAG(), plan.Packer.All()
	targets := Must(task.New(d, all, ""))(t).On(d)
	return &train.Training{
		Scorer:   train.Scorer{Network: plan.Network(model, targets.Head(), 0.1)},
		Schedule: train.Schedule{ChooseBy: task.Loss, Epochs: 4, Rate: 0.01},
		Targets:  targets, Fold: data.Fold{Train: all[:150], Validation: all[150:]},
	}
}

func inMode(t *testing.T, mode step.Mode, packer *batch.Packer) step.Plan {
	return step.Plan{Mode: mode, Packer: packer, Devices: device.Of(XLA(t))}
}

// curvesOf trains, and returns each epoch's loss, accuracy and validation loss.
func curvesOf(t *testing.T, model step.Model, plan step.Plan) (curves []float64) {
	run := training(t, model, plan)
	for _, e := range Must(run.Run(t.Context(), run.Start()))(t).Epochs {
		curves = append(curves, e.Loss, e.Accuracy, e.Validation.Loss)
	}
	return curves
}

func TestModesThatSplitABatchTrainAsAWholeOne(t *testing.T) {
	for name, test := range map[string]struct {
		mode      step.Mode
		rows      int
		batchNorm bool // the validation loss reads the running statistics, so those are compared too
		dropout   float64
		tolerance float64
	}{
		"micro-batches, more than one program adds up": {step.MicroBatches{}, 64, false, 0, 1e-4},
		"stages": {step.Stages{}, 320, true, 0.3, 1e-3},
	} {
		t.Run(name, func(t *testing.T) {
			model, whole := mutag(t, false)
			model.BatchNorm, model.Dropout = test.batchNorm, test.dropout
			split := inMode(t, test.mode, whole.InMicroBatches(test.rows))
			if count := len(split.Packer.Split(whole.All()[:64])); test.rows == 64 && count < 17 {
				t.Fatalf("%d micro-batches need no repeated addition", count)
			}
			first := curvesOf(t, model, split)
			Near(t, "against whole batches", first, curvesOf(t, model, inMode(t, step.WholeBatch{}, whole)), test.tolerance)
			Near(t, "on whichever devices were idle", curvesOf(t, model, split), first, 0)
		})
	}
}

func TestAClientForEachCoreGivesTheSameBits(t *testing.T) {
	for _, mode := range []step.Mode{step.MicroBatches{}, step.Stages{}} {
		model, whole := mutag(t, false)
		model.BatchNorm, model.Dropout = mode == step.Stages{}, 0.3
		plan := inMode(t, mode, whole.InMicroBatches(320))
		want := curvesOf(t, model, plan)
		plan.Devices = Must(backend.Open(t.Context()))(t).Cores
		Near(t, fmt.Sprintf("%T", mode), curvesOf(t, model, plan), want, 0)
	}
}

func TestChoose(t *testing.T) {
	cpu, gpu := backend.New(XLA(t), "", ""), backend.New(ops.AsGPU{Backend: XLA(t)}, "", "")
	group := step.NewGroup(0, 1)
	apart, together := allowed.Paths{Split: allowed.Apart, RowValues: 256}, allowed.Paths{Split: allowed.Together, RowValues: 256}
	for name, test := range map[string]struct {
		paths   allowed.Paths
		backend *backend.Backend
		group   *step.Group
		want    step.Mode
	}{
		"the paper's model":        {paths: apart, backend: cpu, want: step.MicroBatches{}},
		"a norm in the head":       {paths: together, backend: cpu, want: step.Stages{}},
		"too small for two stages": {paths: allowed.Paths{Split: allowed.Together, RowValues: 8}, backend: cpu, want: step.WholeBatch{}},
		"too small for many":       {paths: allowed.Paths{Split: allowed.Together, RowValues: 256, RowNorms: 10}, backend: cpu, want: step.WholeBatch{}},
		"a batch that must stay":   {paths: allowed.Paths{RowValues: 256}, backend: cpu, want: step.WholeBatch{}},
		"alone on a GPU":           {paths: apart, backend: gpu, want: step.WholeBatch{}},
		"a sweep on a GPU":         {paths: apart, backend: gpu, group: group, want: group},
	} {
		model, whole := mutag(t, false)
		if got := step.Choose(model, test.paths, whole, test.backend, test.group).Mode; got != test.want {
			t.Errorf("%s: got %T, want %T", name, got, test.want)
		}
	}
}

func TestLookingLabelsUpTrainsAsOneHotFeatures(t *testing.T) {
	oneHot, packer := mutag(t, false)
	want := curvesOf(t, oneHot, inMode(t, step.WholeBatch{}, packer))
	byLabel, packer := mutag(t, true)
	Near(t, "looked up", curvesOf(t, byLabel, inMode(t, step.WholeBatch{}, packer)), want, 1e-4)
}
