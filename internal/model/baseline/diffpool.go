package baseline

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/train/step"
)

var diffPool = &model.Family{
	Name: "diffpool", Title: "DiffPool", Revision: 1,
	Defaults: model.Settings{Layers: 3, Width: 64, Batch: 8, LearningRate: 1e-3},
	Reads:    model.TrainingSettings + "layers",
	Grid: earlyStopping(model.Axes{
		{{LearningRate: 1e-3}, {LearningRate: 1e-4}, {LearningRate: 1e-5}},
		{{Epochs: 3000}},
	}),
	Learn: func(m *model.Spec, graphs []*data.Graph) {
		largest := slices.Max(xslices.Map(graphs, (*data.Graph).Order))
		m.Learnt.Pooled = min(maxClusters, (largest+3)/4)
	},
	Build: func(m model.Spec) nn.Architecture { return DiffPool{Shape: m.Shape(), Clusters: m.Learnt.Pooled} },
}

// DiffPool is the network of Ying et al. (NeurIPS 2018). Twice, one GraphSAGE network embeds the
// vertices as Z and another assigns them to clusters by S, and the clusters become a graph with the
// features SᵀZ and the adjacency SᵀAS. The largest values at each level go to two dense layers.
//
// The input graphs stay sparse. So the link and entropy losses are means over their real pairs and
// vertices, where dense implementations count the padding too.
type DiffPool struct {
	nn.Shape
	// Clusters is the size of the first pooled graph. The second has a quarter of that.
	Clusters int
}

const (
	poolings       = 2
	embeddingWidth = 128
	poolHeadWidth  = 50
	// maxClusters bounds the first pooled graph, whose cost is cubic.
	maxClusters = 128
)

// Optimiser clips the gradient.
func (DiffPool) Optimiser() step.Optimiser { return step.Optimiser{Clip: 2} }

func (m DiffPool) clusters(level int) int { return []int{m.Clusters, (m.Clusters + 3) / 4}[level] }

// joined is the width of a network's outputs, whose last layer has the given width.
func (m DiffPool) joined(last int) int { return (m.Layers-1)*m.Width + last }

// Params lists the weights.
func (m DiffPool) Params() (params []nn.Param) {
	network := func(name string, inputs, last int) {
		for i := range m.Layers - 1 {
			params = slices.Concat(params, nn.LinearParams(fmt.Sprint(name, i), 2*inputs, m.Width), nn.BatchNormParams(fmt.Sprint(name, i, ".norm"), m.Width))
			inputs = m.Width
		}
		params = append(params, nn.LinearParams(fmt.Sprint(name, m.Layers-1), 2*inputs, last)...)
	}
	inputs := m.Features
	for level := range poolings + 1 {
		name := fmt.Sprint("level", level)
		network(name+".embed", inputs, embeddingWidth)
		if level < poolings {
			network(name+".assign", inputs, m.clusters(level))
			params = append(params, nn.LinearParams(name+".assign", m.joined(m.clusters(level)), m.clusters(level))...)
		}
		inputs = m.joined(embeddingWidth)
	}
	return slices.Concat(params, nn.LinearParams("head", (poolings+1)*inputs, poolHeadWidth), nn.LinearParams("output", poolHeadWidth, m.Outputs))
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
func (m DiffPool) network(b nn.Batch, name string, st stage) *Node {
	h, all := st.x, []*Node{}
	for i := range m.Layers {
		around := Div(st.times(h), MaxScalar(st.degrees, 1))
		h = nn.ReLU(unit(b.Linear(fmt.Sprint(name, i), Concatenate([]*Node{h, around}, 1))))
		if i < m.Layers-1 {
			h = b.BatchNorm(fmt.Sprint(name, i, ".norm"), h, st.mask)
		}
		h = Mul(h, column(st.mask))
		all = append(all, h)
	}
	return Concatenate(all, 1)
}

// Forward classifies a batch.
func (m DiffPool) Forward(b nn.Batch) (out nn.Output) {
	slots := b.GraphMask().Shape().Dim(0)
	st := stage{
		x: b.Features(), mask: b.VertexMask(), degrees: b.Degrees(), times: b.SumNeighbours,
		squaredNorm: ReduceAllSum(b.SquaredWeights()),
		pairs:       ReduceAllSum(Square(b.SumPool(column(b.VertexMask())))),
		pool:        b.ProductByGraph,
	}
	var readouts []*Node
	out.Penalty = ConstAs(st.x, 0)
	for level := range poolings {
		name := fmt.Sprint("level", level)
		logS := LogSoftmax(nn.ReLU(b.Linear(name+".assign", m.network(b, name+".assign", st))), 1)
		s := Mul(Exp(logS), column(st.mask))
		x, as := st.pool(s, m.network(b, name+".embed", st)), st.times(s)

		// ‖A − SSᵀ‖² = ‖A‖² − 2·tr(SᵀAS) + ‖SᵀS‖², so SSᵀ is never formed.
		link := Add(Sub(st.squaredNorm, MulScalar(ReduceAllSum(Mul(s, as)), 2)), ReduceAllSum(Square(st.pool(s, s))))
		entropy := Neg(ReduceAllSum(Mul(s, logS)))
		out.Penalty = Add(out.Penalty, Add(Div(Sqrt(MaxScalar(link, 1e-12)), st.pairs), Div(entropy, ReduceAllSum(st.mask))))
		readouts = append(readouts, nn.Largest(x, 1))
		st = denseStage(x, st.pool(s, as), b.GraphMask())
	}
	last := m.network(b, fmt.Sprint("level", poolings, ".embed"), st)
	out.Embedding = Concatenate(append(readouts, nn.Largest(Reshape(last, slots, m.clusters(poolings-1), -1), 1)), 1)
	out.Logits = classify(b, out.Embedding, m.Dropout)
	return out
}

// denseStage takes features [G, k, ·] and adjacency [G, k, k].
func denseStage(x, a, present *Node) stage {
	slots, k := x.Shape().Dim(0), x.Shape().Dim(1)
	stacked := func(x *Node) *Node { return Reshape(x, slots, k, -1) }
	return stage{
		x: Reshape(x, slots*k, -1), mask: Reshape(BroadcastToDims(column(present), slots, k), -1), degrees: Reshape(ReduceSum(a, 2), -1, 1),
		squaredNorm: ReduceAllSum(Square(a)), pairs: MulScalar(ReduceAllSum(present), k*k),
		times: func(x *Node) *Node { return Reshape(nn.Product(a, stacked(x)), slots*k, -1) },
		pool:  func(s, x *Node) *Node { return nn.Product(Transpose(stacked(s), 1, 2), stacked(x)) },
	}
}
