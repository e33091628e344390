package train_test

import (
	"testing"

	"github.com/gomlx/gomlx/pkg/core/dtypes"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/network"
	"github.com/grwnn/grwnn/internal/task"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/train"
)

func TestABatchInPartsTrainsAsAWholeOne(t *testing.T) {
	d := catalog.MUTAG()
	encoding, features := data.NewEncoding(d.Graphs), [][]float32{}
	for _, g := range d.Graphs {
		features = append(features, Must(encoding.Encode(g))(t))
	}
	model := network.GRWNN{
		Shape:  network.Shape{Features: encoding.Width(), Classes: 2, HiddenGraphs: 8, MinVertices: 4, MaxVertices: 4, Width: 6, Edges: "sigmoid"},
		Solver: fixedpoint.Settings{Tolerance: 1e-6},
	}
	whole := batch.NewPacker(d.Graphs, features, 64, dtypes.Float32)
	targets := Must(task.New(d, whole.All(), ""))(t).On(d)
	curves := func(p *batch.Packer) (values []float64) {
		training := train.Training{
			Scorer:  train.Scorer{Backend: XLA(t), Model: model, Head: targets.Head(), Lambda: 0.1, Packer: p},
			Targets: targets, ChooseBy: task.Loss, Fold: data.Fold{Train: p.All()[:150], Validation: p.All()[150:]}, Epochs: 4, Rate: 0.01,
			OnEpoch: func(e train.Epoch, _ train.Weights, _ func() train.Progress) {
				values = append(values, e.Loss, e.Accuracy, e.Validation.Scores[task.Loss])
			},
		}
		Must(training.Run(t.Context(), training.Start()))(t)
		return values
	}
	parts := whole.InParts(64)
	if n := len(parts.Split(whole.All()[:64])); n < 17 {
		t.Fatalf("%d parts need no repeated addition", n)
	}
	first := curves(parts)
	Near(t, "in parts", first, curves(whole), 1e-4)
	Near(t, "on whichever devices were idle", curves(parts), first, 0)
	model.OneHot = true
	Near(t, "with the similarity looked up", curves(whole), first, 1e-4)
}
