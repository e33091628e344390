package nn_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/nn"
)

// Paper is the whole model of Nikolentzos and Vazirgiannis.
type Paper nn.Shape

func (m Paper) Params() []nn.Param {
	return slices.Concat(
		nn.LinearParams("transform", m.Features, m.Width),
		nn.WalksParams("hidden", m.Width, m.HiddenGraphs, m.HiddenVertices),
		nn.LayerNormParams("norm", m.HiddenGraphs),
		nn.LinearParams("head", m.HiddenGraphs, 64),
		nn.LinearParams("output", 64, m.Outputs))
}

func (m Paper) Forward(b nn.Batch) nn.Output {
	x := b.Linear("transform", b.Features()) // [vertices, width]
	walks := b.Walks("hidden", x)            // S = sigmoid(XQᵀ) and M = λ·(s sᵀ) ⊙ (A ⊗ H)
	k := b.KernelByGraph(walks)              // z = 1 + Mz and k = 1ᵀz − n·c: [graphs, hidden graphs]
	h := nn.ReLU(b.Linear("head", b.LayerNorm("norm", k)))
	return nn.Output{Logits: b.Linear("output", b.Dropout(h, m.Dropout)), Embedding: k}
}

func init() {
	build := func(shape nn.Shape) nn.Architecture { return Paper(shape) }
	if err := grwnn.Register(grwnn.Family{Name: "my-grwnn", Revision: 1, Defaults: grwnn.Settings{HiddenGraphs: 16}, Build: build}); err != nil {
		log.Fatal(err)
	}
}

// This is GRWNN, written out and trained. The built-in one adds options and fast paths.
func Example() {
	mutag := catalog.MUTAG()
	folds, err := data.StratifiedFolds(mutag, 10, 0)
	if err != nil {
		log.Fatal(err)
	}
	model, err := grwnn.Fit(context.Background(), mutag, folds.All[0], grwnn.Settings{Model: "my-grwnn"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	// Always answering with the commoner class gets 66% right.
	fmt.Println("More than 72% of the training graphs are right:", model.Report.Epochs.Last().Accuracy > 0.72)
	// Output: More than 72% of the training graphs are right: true
}
