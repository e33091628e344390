package baseline

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
)

var gcn = &model.Family{
	Name: "gcn", Title: "GCN", Revision: 1, ManyCategories: true, EdgeFeatures: true,
	Defaults: model.Settings{Layers: 5, Width: 300, Dropout: 0.5, Batch: 32, LearningRate: 1e-3, Epochs: 100},
	Reads:    passingSettings,
	Adapt:    adaptToNaming,
	Grid:     earlyStopping(nil),
	Build:    func(m model.Spec) nn.Architecture { return newPassing(m, GCN{}, 1e-2) },
}

// GCN is the convolution of Kipf and Welling (ICLR 2017). A message is ReLU(Wh + edge), divided by the
// roots of both ends' degrees. A vertex's loop has a learnt edge of its own.
type GCN struct{}

func (GCN) residual() bool { return false }

func (GCN) params(name string, width int) []nn.Param {
	return append(nn.LinearParams(name, width, width), nn.Param{Name: name + ".loop", Dims: []int{1, width}, Spread: 1.7}) // a variance near 1
}

func (GCN) apply(b nn.Batch, name string, h, edges *Node) *Node {
	e := b.Edges()
	h = b.Linear(name, h)
	scale := nn.Barrier(Reciprocal(Sqrt(OnePlus(e.Degrees()))))
	messages := nn.Barrier(Mul(nn.ReLU(Add(e.From(h), edges)), e.From(scale)))
	loop := Mul(scale, nn.ReLU(Add(h, b.Weight(name+".loop"))))
	return Mul(scale, Add(e.Sum(messages), loop))
}
