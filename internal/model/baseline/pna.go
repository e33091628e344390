package baseline

import (
	"cmp"
	"math"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
)

var pna = &model.Family{
	Name: "pna", Title: "PNA", Revision: 1, ManyCategories: true, EdgeFeatures: true,
	Defaults: model.Settings{Layers: 4, Width: 70, Dropout: 0.3, Batch: 128, LearningRate: 1e-3, Epochs: 200},
	Reads:    passingSettings,
	Adapt:    adaptToNaming,
	Grid:     earlyStopping(nil),
	Learn:    func(m *model.Spec, graphs []*data.Graph) { m.Learnt.LogDegree = logDegree(m.Encoding, graphs) },
	Build:    func(m model.Spec) nn.Architecture { return newPassing(m, PNA{m.Learnt.LogDegree}, 5e-3) },
}

// logDegree returns the mean of log(1 + the messages that arrive at a vertex), or log 2 if none do.
func logDegree(encoding data.Encoding, graphs []*data.Graph) float64 {
	messages := model.Messages{Encoding: encoding}
	sum, vertices := 0.0, 0
	for _, g := range graphs {
		degrees := make([]float64, g.Order())
		for _, v := range messages.Of(g).To {
			degrees[v]++
		}
		for _, degree := range degrees {
			sum += math.Log1p(degree)
		}
		vertices += g.Order()
	}
	return cmp.Or(sum/float64(vertices), math.Ln2)
}

// PNA is the principal neighbourhood aggregation of Corso et al. (NeurIPS 2020), with one tower and
// residual layers. A message is linear in both ends and the edge. A vertex takes their mean, largest,
// smallest and deviation, each as it is, amplified by its degree and attenuated by it.
type PNA struct {
	// LogDegree is the mean of log(1 + degree) over the training graphs' vertices.
	LogDegree float64
}

func (PNA) residual() bool { return true }

func (PNA) params(name string, width int) []nn.Param {
	return slices.Concat(matrixParams(name+".own", width, width), matrixParams(name+".other", width, width), nn.LinearParams(name, 13*width, width))
}

func (m PNA) apply(b nn.Batch, name string, h, edges *Node) *Node {
	const leastVariance = 1e-5
	e := b.Edges()
	own := e.To(nn.Product(h, b.Weight(name+".own.weight")))
	other := e.From(nn.Product(h, b.Weight(name+".other.weight")))
	messages := nn.Barrier(Add(edges, Add(own, other)))
	degrees := e.Degrees()
	mean := e.Mean(messages)
	variance := e.Mean(nn.Barrier(Square(Sub(messages, e.To(mean)))))
	deviation := Where(GreaterThan(variance, ConstAs(h, leastVariance)), Sqrt(MaxScalar(variance, leastVariance)), ZerosLike(variance))
	all := nn.Barrier(Concatenate([]*Node{mean, e.Max(messages), Neg(e.Max(Neg(messages))), deviation}, 1))
	gain := nn.Barrier(DivScalar(Log1p(MaxScalar(degrees, 1)), m.LogDegree))
	return b.Linear(name, Concatenate([]*Node{h, all, Mul(all, gain), Div(all, gain)}, 1))
}
