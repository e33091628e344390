package baseline

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/train"
)

// DGCNN is the network of Zhang et al. (AAAI 2018): layers h ← tanh(D̃⁻¹ÃhW), the last of width 1,
// which sorts the vertices; then two convolutions along the first Kept of them, and a dense layer.
type DGCNN struct {
	Shape
	// Kept is at least LeastKept.
	Kept int
}

// The convolutions and the dense layer.
const (
	firstChannels, secondChannels = 16, 32
	window                        = 5
	denseWidth                    = 128
	// LeastKept leaves one window after the pooling of pairs.
	LeastKept = 2 * window
)

// RowValues lets a batch be split.
func (m DGCNN) RowValues() int { return m.channels() }

func (m DGCNN) channels() int  { return m.Layers*m.Width + 1 }
func (m DGCNN) positions() int { return m.Kept/2 - window + 1 }

// Params lists the weights.
func (m DGCNN) Params() (params []train.Param) {
	for i := range m.Layers {
		params = append(params, train.Linear(fmt.Sprint("layer", i), m.inputs(i), m.Width)[0])
	}
	return slices.Concat(params, train.Linear(fmt.Sprint("layer", m.Layers), m.Width, 1)[:1],
		train.Linear("first", m.channels(), firstChannels), train.Linear("second", window*firstChannels, secondChannels),
		train.Linear("head", m.positions()*secondChannels, denseWidth), train.Linear("output", denseWidth, m.Classes))
}

// Forward classifies a batch. Both convolutions are matrix products, because GoMLX's own has a
// wrong gradient for some widths.
func (m DGCNN) Forward(in train.Input) train.Output {
	w, graphs, h := in.Weights, in.Graphs, in.Graphs.Features
	slots, sizes := graphs.Present.Shape().Dim(0), OnePlus(degrees(graphs))
	var all []*Node
	for i := range m.Layers + 1 {
		h = compat.Product(h, w[fmt.Sprint("layer", i, ".weight")])
		h = Tanh(over(Add(h, graphs.Propagate(h)), sizes))
		all = append(all, h)
	}
	// The first convolution sees one vertex at a time, so it can come before the sorting.
	x := layer.ReLU(layer.Linear(w, "first", Concatenate(all, 1)))
	x = Reshape(Gather(x, topRows(graphs, Squeeze(h, 1), m.Kept/2*2)), slots, -1, 2, firstChannels)
	x = Squeeze(Max(Slice(x, AxisRange(), AxisRange(), AxisElem(0)), Slice(x, AxisRange(), AxisRange(), AxisElem(1))), 2)
	var shifted []*Node
	for i := range window {
		shifted = append(shifted, Slice(x, AxisRange(), AxisRange(i, i+m.positions())))
	}
	x = Reshape(layer.ReLU(layer.Linear(w, "second", Reshape(Concatenate(shifted, 2), -1, window*firstChannels))), slots, -1)
	x = layer.ReLU(layer.Linear(w, "head", x))
	return train.Output{Embedding: x, Logits: layer.Linear(w, "output", layer.Dropout(in, x, m.Dropout))}
}

// topRows returns [G, k, 1]: each graph's rows in order of falling score, which lies in [−1, 1], and
// then a row of padding. One sort serves all graphs.
func topRows(graphs batch.Graphs, score *Node, k int) *Node {
	g, n, slots := score.Graph(), score.Shape().Dim(0), graphs.Present.Shape().Dim(0)
	key := Sub(ConvertDType(StopGradient(score), dtypes.Float64), MulScalar(ConvertDType(graphs.Owner, dtypes.Float64), 4))
	_, order := TopK(key, n, 0)
	count := func(holds func(owner, slot *Node) *Node) *Node {
		slot := Iota(g, shapes.Make(dtypes.Int32, slots, n), 0)
		return ReduceAndKeep(ConvertDType(holds(InsertAxes(graphs.Owner, 0), slot), dtypes.Int32), ReduceSum, 1)
	}
	at := Add(count(LessThan), Iota(g, shapes.Make(dtypes.Int32, slots, k), 1))
	at = Where(LessThan(at, count(LessOrEqual)), at, Const(g, int32(n-1)))
	return StopGradient(Gather(column(order), column(at)))
}
