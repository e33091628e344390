package baseline

import (
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
)

var dgcnn = &model.Family{
	Name: "dgcnn", Title: "DGCNN", Revision: 1,
	Defaults: model.Settings{Layers: 3, Width: 32, Quantile: 0.6, Dropout: 0.5, Batch: 50, LearningRate: 1e-4},
	Reads:    model.TrainingSettings + "layers quantile",
	Grid: earlyStopping(model.Axes{
		{{Layers: 2}, {Layers: 3}, {Layers: 4}},
		{{Width: 32}, {Width: 64}},
		{{LearningRate: 1e-4}, {LearningRate: 1e-5}},
		{{Quantile: 0.6}, {Quantile: 0.9}},
	}),
	Learn: func(m *model.Spec, graphs []*data.Graph) {
		orders := slices.Sorted(slices.Values(xslices.Map(graphs, (*data.Graph).Order)))
		rank := int(math.Ceil(m.Quantile * float64(len(orders))))
		m.Learnt.Pooled = max(leastKept, orders[rank-1])
	},
	Build: func(m model.Spec) nn.Architecture { return DGCNN{Shape: m.Shape(), Kept: m.Learnt.Pooled} },
	// One sort orders the vertices of all graphs, and the computation does not show that it keeps them apart.
	RowValues: func(m model.Spec) int { return DGCNN{Shape: m.Shape()}.channels() },
}

// DGCNN is the network of Zhang et al. (AAAI 2018): layers h ← tanh(D̃⁻¹ÃhW), the last of width 1,
// which sorts the vertices; then two convolutions along the first Kept of them, and a dense layer.
type DGCNN struct {
	nn.Shape
	// Kept is at least leastKept.
	Kept int
}

// The convolutions and the dense layer.
const (
	firstChannels, secondChannels = 16, 32
	window                        = 5
	denseWidth                    = 128
	// leastKept leaves one window after the pooling of pairs.
	leastKept = 2 * window
)

func (m DGCNN) channels() int  { return m.Layers*m.Width + 1 }
func (m DGCNN) positions() int { return m.Kept/2 - window + 1 }

// Params lists the weights.
func (m DGCNN) Params() (params []nn.Param) {
	for i := range m.Layers {
		params = append(params, matrixParams(fmt.Sprint("layer", i), inputWidth(m.Shape, i), m.Width)...)
	}
	return slices.Concat(params, matrixParams(fmt.Sprint("layer", m.Layers), m.Width, 1),
		nn.LinearParams("first", m.channels(), firstChannels), nn.LinearParams("second", window*firstChannels, secondChannels),
		nn.LinearParams("head", m.positions()*secondChannels, denseWidth), nn.LinearParams("output", denseWidth, m.Outputs))
}

// Forward classifies a batch. Both convolutions are matrix products, because GoMLX's own has a
// wrong gradient for some widths.
func (m DGCNN) Forward(b nn.Batch) nn.Output {
	h, sizes := b.Features(), OnePlus(b.Degrees())
	slots := b.GraphMask().Shape().Dim(0)
	var all []*Node
	for i := range m.Layers + 1 {
		h = nn.Product(h, b.Weight(fmt.Sprint("layer", i, ".weight")))
		h = Tanh(over(Add(h, b.SumNeighbours(h)), sizes))
		all = append(all, h)
	}
	// The first convolution sees one vertex at a time, so it can come before the sorting.
	x := nn.ReLU(b.Linear("first", Concatenate(all, 1)))
	x = Reshape(Gather(x, topRows(b, Squeeze(h, 1), m.Kept/2*2)), slots, -1, 2, firstChannels)
	x = Squeeze(Max(Slice(x, AxisRange(), AxisRange(), AxisElem(0)), Slice(x, AxisRange(), AxisRange(), AxisElem(1))), 2)
	var shifted []*Node
	for i := range window {
		shifted = append(shifted, Slice(x, AxisRange(), AxisRange(i, i+m.positions())))
	}
	x = Reshape(nn.ReLU(b.Linear("second", Reshape(Concatenate(shifted, 2), -1, window*firstChannels))), slots, -1)
	x = nn.ReLU(b.Linear("head", x))
	return nn.Output{Embedding: x, Logits: b.Linear("output", b.Dropout(x, m.Dropout))}
}

// topRows returns [G, k, 1]: each graph's rows in order of falling score, which lies in [−1, 1], and
// then a row of padding. One sort serves all graphs.
func topRows(b nn.Batch, score *Node, k int) *Node {
	g, n, slots := score.Graph(), score.Shape().Dim(0), b.GraphMask().Shape().Dim(0)
	key := Sub(ConvertDType(StopGradient(score), dtypes.Float64), MulScalar(ConvertDType(b.Owners(), dtypes.Float64), 4))
	_, order := TopK(key, n, 0)
	count := func(holds func(owner, slot *Node) *Node) *Node {
		slot := Iota(g, shapes.Make(dtypes.Int32, slots, n), 0)
		return ReduceAndKeep(ConvertDType(holds(InsertAxes(b.Owners(), 0), slot), dtypes.Int32), ReduceSum, 1)
	}
	at := Add(count(LessThan), Iota(g, shapes.Make(dtypes.Int32, slots, k), 1))
	at = Where(LessThan(at, count(LessOrEqual)), at, Const(g, int32(n-1)))
	return StopGradient(Gather(column(order), column(at)))
}
