package train_test

import (
	"testing"

	"github.com/gomlx/compute/dtypes"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/task"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/xla/backend"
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
	return walk.GRWNN{
		Shape:  walk.Shape{Features: encoding.Width(), Classes: 2, HiddenGraphs: 8, MinVertices: 4, MaxVertices: 4, Width: 6, Edges: "sigmoid"},
		Solver: fixedpoint.Settings{Tolerance: 1e-6}, ByLabel: byLabel,
	}, batch.NewPacker(d.Graphs, features, 64, dtypes.Float32)
}

// training returns four epochs on MUTAG, which add what they measure to curves.
func training(t *testing.T, model train.Model, p *batch.Packer, curves *[]float64) *train.Training {
	d := catalog.MUTAG()
	targets := Must(task.New(d, p.All(), ""))(t).On(d)
	return &train.Training{
		Scorer:  train.Scorer{Backend: XLA(t), Model: model, Head: targets.Head(), Lambda: 0.1, Packer: p},
		Targets: targets, ChooseBy: task.Loss, Fold: data.Fold{Train: p.All()[:150], Validation: p.All()[150:]}, Epochs: 4, Rate: 0.01,
		OnEpoch: func(e train.Epoch, _ train.Weights, _ func() train.Progress) {
			*curves = append(*curves, e.Loss, e.Accuracy, e.Validation.Scores[task.Loss])
		},
	}
}

func curvesOf(t *testing.T, model train.Model, p *batch.Packer) (curves []float64) {
	run := training(t, model, p, &curves)
	Must(run.Run(t.Context(), run.Start()))(t)
	return curves
}

func TestABatchInPartsTrainsAsAWholeOne(t *testing.T) {
	model, whole := mutag(t, false)
	parts := whole.InParts(64)
	if n := len(parts.Split(whole.All()[:64])); n < 17 {
		t.Fatalf("%d parts need no repeated addition", n)
	}
	first := curvesOf(t, model, parts)
	Near(t, "in parts", first, curvesOf(t, model, whole), 1e-4)
	Near(t, "on whichever devices were idle", curvesOf(t, model, parts), first, 0)
}

// The validation loss reads the running statistics, so those are compared too.
func TestAStepInStagesTrainsAsAWholeOne(t *testing.T) {
	model, whole := mutag(t, false)
	model.BatchNorm, model.Dropout = true, 0.3
	first := curvesOf(t, model, whole.InParts(320))
	Near(t, "in stages", first, curvesOf(t, model, whole), 1e-3)
	Near(t, "on whichever devices were idle", curvesOf(t, model, whole.InParts(320)), first, 0)
}

func TestTheBackendForPartsGivesTheSameBits(t *testing.T) {
	for _, staged := range []bool{false, true} {
		model, whole := mutag(t, false)
		model.BatchNorm, model.Dropout = staged, 0.3
		var curves []float64
		run := training(t, model, whole.InParts(320), &curves)
		run.Backend = Must(backend.Open(t.Context()))(t).ForParts()
		Must(run.Run(t.Context(), run.Start()))(t)
		Near(t, "on the backend for parts", curves, curvesOf(t, model, whole.InParts(320)), 0)
	}
}

func TestLookingLabelsUpTrainsAsOneHotFeatures(t *testing.T) {
	oneHot, packer := mutag(t, false)
	want := curvesOf(t, oneHot, packer)
	byLabel, packer := mutag(t, true)
	Near(t, "looked up", curvesOf(t, byLabel, packer), want, 1e-4)
}
