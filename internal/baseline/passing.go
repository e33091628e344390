package baseline

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/train"
)

// Passing is the Open Graph Benchmark's frame for networks that read edge features: embedded vertices,
// then layers of a convolution, BatchNorm, ReLU and dropout, then a linear map of the vertices' mean.
// Its packer needs the edge lists of [Messages].
type Passing struct {
	Shape
	Convolution  Convolution
	EdgeFeatures int
	// FLAG is the size of a step of adversarial augmentation, or zero.
	FLAG float64
}

// Convolution is one round of messages. Its value must be comparable.
type Convolution interface {
	params(name string, width int) []train.Param
	// apply takes the vertices h [n, width] and the embedded edges [edges, width].
	apply(in train.Input, out *train.Output, name string, h, edges *Node) *Node
}

// Optimiser asks for the augmentation.
func (m Passing) Optimiser() train.Optimiser { return train.Optimiser{Adversarial: m.FLAG} }

// Params lists the weights.
func (m Passing) Params() []train.Param {
	params := layer.EmbedParams("embed", m.Features, m.Indexed, m.Width)
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		params = slices.Concat(params, train.Linear(name+".edge", m.EdgeFeatures, m.Width), m.Convolution.params(name, m.Width), layer.NormParams(name+".norm", m.Width))
	}
	return append(params, train.Linear("output", m.Width, m.Classes)...)
}

// Forward classifies a batch.
func (m Passing) Forward(in train.Input) (out train.Output) {
	w, graphs := in.Weights, in.Graphs
	h := layer.Embed(w, "embed", graphs.Features, m.Indexed)
	if in.Perturb != nil {
		h = in.Perturb(h)
	}
	_, residual := m.Convolution.(PNA)
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		next := m.Convolution.apply(in, &out, name, compat.Stored(h), layer.Linear(w, name+".edge", graphs.Edges.Features))
		if next = layer.BatchNorm(in, &out, name+".norm", masked(graphs, next), graphs.Mask); residual || i < m.Layers-1 {
			next = layer.ReLU(next)
		}
		if next = layer.Dropout(in, next, m.Dropout); residual {
			next = Add(h, next)
		}
		h = next
	}
	out.Embedding = meanPool(graphs, h)
	out.Logits = layer.Linear(w, "output", out.Embedding)
	return out
}

// GCN is the convolution of Kipf and Welling (ICLR 2017). A message is ReLU(Wh + edge), divided by the
// roots of both ends' degrees. A vertex's loop has a learnt edge of its own.
type GCN struct{}

func (GCN) params(name string, width int) []train.Param {
	return append(train.Linear(name, width, width), train.Param{Name: name + ".loop", Dims: []int{1, width}, Spread: 1.7}) // a variance near 1
}

func (GCN) apply(in train.Input, _ *train.Output, name string, h, edges *Node) *Node {
	e := in.Graphs.Edges
	h = layer.Linear(in.Weights, name, h)
	scale := compat.Stored(Reciprocal(Sqrt(OnePlus(e.Degrees()))))
	around := e.Collect(compat.Stored(Mul(layer.ReLU(Add(Gather(h, e.From), edges)), Gather(scale, e.From))))
	return Mul(scale, Add(around, Mul(scale, layer.ReLU(Add(h, in.Weights[name+".loop"])))))
}

// GINE is GIN's convolution with edge features, by Hu et al. (ICLR 2020): MLP((1 + ε)h + Σ ReLU(h + edge)).
type GINE struct{}

func (GINE) params(name string, width int) []train.Param {
	return slices.Concat([]train.Param{{Name: name + ".epsilon", Dims: []int{1, 1}}},
		train.Linear(name+".first", width, 2*width), layer.NormParams(name+".first.norm", 2*width), train.Linear(name+".second", 2*width, width))
}

func (GINE) apply(in train.Input, out *train.Output, name string, h, edges *Node) *Node {
	w, e := in.Weights, in.Graphs.Edges
	h = Add(Mul(h, OnePlus(w[name+".epsilon"])), e.Collect(compat.Stored(layer.ReLU(Add(Gather(h, e.From), edges)))))
	return layer.Linear(w, name+".second", layer.ReLU(layer.BatchNorm(in, out, name+".first.norm", layer.Linear(w, name+".first", h), in.Graphs.Mask)))
}

// PNA is the principal neighbourhood aggregation of Corso et al. (NeurIPS 2020), with one tower and
// residual layers. A message is linear in both ends and the edge. A vertex takes their mean, largest,
// smallest and deviation, each as it is, amplified by its degree and attenuated by it.
type PNA struct {
	// LogDegree is the mean of log(1 + degree) over the training graphs' vertices.
	LogDegree float64
}

func (PNA) params(name string, width int) []train.Param {
	return slices.Concat(train.Linear(name+".own", width, width)[:1], train.Linear(name+".other", width, width)[:1], train.Linear(name, 13*width, width))
}

func (m PNA) apply(in train.Input, _ *train.Output, name string, h, edges *Node) *Node {
	const leastVariance = 1e-5
	w, e := in.Weights, in.Graphs.Edges
	messages := compat.Stored(Add(edges, Add(Gather(compat.Product(h, w[name+".own.weight"]), e.To), Gather(compat.Product(h, w[name+".other.weight"]), e.From))))
	degrees := e.Degrees()
	extreme := func(ranked *Node) *Node {
		best := winners(ranked, e.To, h.Shape().Dim(0))
		return over(e.Collect(Mul(messages, best)), StopGradient(e.Collect(best)))
	}
	mean := over(e.Collect(messages), degrees)
	variance := over(e.Collect(compat.Stored(Square(Sub(messages, Gather(mean, e.To))))), degrees)
	deviation := Where(GreaterThan(variance, ConstAs(h, leastVariance)), Sqrt(MaxScalar(variance, leastVariance)), ZerosLike(variance))
	all := compat.Stored(Concatenate([]*Node{mean, extreme(messages), extreme(Neg(messages)), deviation}, 1))
	gain := compat.Stored(DivScalar(Log1p(MaxScalar(degrees, 1)), m.LogDegree))
	return layer.Linear(w, name, Concatenate([]*Node{h, all, Mul(all, gain), Div(all, gain)}, 1))
}
