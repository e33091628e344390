package baseline

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/train"
)

// DiffPool is the network of Ying et al. (NeurIPS 2018). Twice, one GraphSAGE network embeds the
// vertices as Z and another assigns them to clusters by S, and the clusters become a graph with the
// features SᵀZ and the adjacency SᵀAS. The largest values at each level go to two dense layers.
//
// The input graphs stay sparse. So the link and entropy losses are means over their real pairs and
// vertices, where dense implementations count the padding too.
type DiffPool struct {
	Shape
	// Clusters is the size of the first pooled graph. The second has a quarter of that.
	Clusters int
}

const (
	poolings       = 2
	embeddingWidth = 128
	poolHeadWidth  = 50
)

// Optimiser clips the gradient.
func (DiffPool) Optimiser() train.Optimiser { return train.Optimiser{Clip: 2} }

func (m DiffPool) clusters(level int) int { return []int{m.Clusters, (m.Clusters + 3) / 4}[level] }

// joined is the width of a network's outputs, whose last layer has the given width.
func (m DiffPool) joined(last int) int { return (m.Layers-1)*m.Width + last }

// Params lists the weights.
func (m DiffPool) Params() (params []train.Param) {
	network := func(name string, inputs, last int) {
		for i := range m.Layers - 1 {
			params = slices.Concat(params, train.Linear(fmt.Sprint(name, i), 2*inputs, m.Width), layer.NormParams(fmt.Sprint(name, i, ".norm"), m.Width))
			inputs = m.Width
		}
		params = append(params, train.Linear(fmt.Sprint(name, m.Layers-1), 2*inputs, last)...)
	}
	inputs := m.Features
	for level := range poolings + 1 {
		name := fmt.Sprint("level", level)
		if network(name+".embed", inputs, embeddingWidth); level < poolings {
			network(name+".assign", inputs, m.clusters(level))
			params = append(params, train.Linear(name+".assign", m.joined(m.clusters(level)), m.clusters(level))...)
		}
		inputs = m.joined(embeddingWidth)
	}
	return slices.Concat(params, train.Linear("head", (poolings+1)*inputs, poolHeadWidth), train.Linear("output", poolHeadWidth, m.Classes))
}

// stage is the graphs of a batch at one level, with all their vertices as rows.
type stage struct {
	x, mask, degrees *Node
	times            func(x *Node) *Node    // A·x
	pool             func(s, x *Node) *Node // each graph's Sᵀx: [G, clusters, ·]
	squaredNorm      *Node                  // of A
	pairs            *Node
}

// network is Layers of GraphSAGE, with their outputs joined.
func (m DiffPool) network(in train.Input, out *train.Output, name string, st stage) *Node {
	h, all := st.x, []*Node{}
	for i := range m.Layers {
		around := Div(st.times(h), MaxScalar(st.degrees, 1))
		h = layer.ReLU(unit(layer.Linear(in.Weights, fmt.Sprint(name, i), Concatenate([]*Node{h, around}, 1))))
		if i < m.Layers-1 {
			h = layer.BatchNorm(in, out, fmt.Sprint(name, i, ".norm"), h, st.mask)
		}
		h = Mul(h, column(st.mask))
		all = append(all, h)
	}
	return Concatenate(all, 1)
}

// Forward classifies a batch.
func (m DiffPool) Forward(in train.Input) (out train.Output) {
	graphs, slots := in.Graphs, in.Graphs.Present.Shape().Dim(0)
	st := stage{
		x: graphs.Features, mask: graphs.Mask, degrees: degrees(graphs), times: graphs.Propagate,
		squaredNorm: ReduceAllSum(graphs.Adjacency.Squared().Times(compat.Outside, column(graphs.Mask), 0)),
		pairs:       ReduceAllSum(Square(ReduceSum(graphs.Member, 1))),
		pool: func(s, x *Node) *Node {
			own := Mul(InsertAxes(graphs.Member, 1), InsertAxes(Transpose(s, 0, 1), 0)) // [G, clusters, n]
			return Reshape(compat.Product(Reshape(own, -1, x.Shape().Dim(0)), x), slots, -1, x.Shape().Dim(1))
		},
	}
	var readouts []*Node
	out.Penalty = ConstAs(st.x, 0)
	for level := range poolings {
		name := fmt.Sprint("level", level)
		logS := LogSoftmax(layer.ReLU(layer.Linear(in.Weights, name+".assign", m.network(in, &out, name+".assign", st))), 1)
		s := Mul(Exp(logS), column(st.mask))
		x, as := st.pool(s, m.network(in, &out, name+".embed", st)), st.times(s)

		// ‖A − SSᵀ‖² = ‖A‖² − 2·tr(SᵀAS) + ‖SᵀS‖², so SSᵀ is never formed.
		link := Add(Sub(st.squaredNorm, MulScalar(ReduceAllSum(Mul(s, as)), 2)), ReduceAllSum(Square(st.pool(s, s))))
		entropy := Neg(ReduceAllSum(Mul(s, logS)))
		out.Penalty = Add(out.Penalty, Add(Div(Sqrt(MaxScalar(link, 1e-12)), st.pairs), Div(entropy, ReduceAllSum(st.mask))))
		readouts, st = append(readouts, compat.Largest(x, 1)), denseStage(x, st.pool(s, as), graphs.Present)
	}
	last := m.network(in, &out, fmt.Sprint("level", poolings, ".embed"), st)
	out.Embedding = Concatenate(append(readouts, compat.Largest(Reshape(last, slots, m.clusters(poolings-1), -1), 1)), 1)
	out.Logits = layer.Linear(in.Weights, "output", layer.Dropout(in, layer.ReLU(layer.Linear(in.Weights, "head", out.Embedding)), m.Dropout))
	return out
}

// denseStage takes features [G, k, ·] and adjacency [G, k, k].
func denseStage(x, a, present *Node) stage {
	slots, k := x.Shape().Dim(0), x.Shape().Dim(1)
	stacked := func(x *Node) *Node { return Reshape(x, slots, k, -1) }
	return stage{
		x: Reshape(x, slots*k, -1), mask: Reshape(BroadcastToDims(column(present), slots, k), -1), degrees: Reshape(ReduceSum(a, 2), -1, 1),
		squaredNorm: ReduceAllSum(Square(a)), pairs: MulScalar(ReduceAllSum(present), k*k),
		times: func(x *Node) *Node { return Reshape(compat.Product(a, stacked(x)), slots*k, -1) },
		pool:  func(s, x *Node) *Node { return compat.Product(Transpose(stacked(s), 1, 2), stacked(x)) },
	}
}
