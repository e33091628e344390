package walk

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/model/embed"
	"github.com/grwnn/grwnn/internal/train/step"
)

// similarityWidth is the length of the vectors whose dot product makes a similarity.
const similarityWidth = 32

// scoringTolerance bounds the tolerance outside training. A step can do with a rough sum, but a
// prediction would then depend on the graphs that share its batch.
const scoringTolerance = 1e-3

// Stacked uses the kernel as a layer. A block counts the normalised walks r that stop at each vertex,
// and gives the vertex the new features
//
//	h = ReLU(norm(x·U + log(1 + r)·V)).
//
// Every block after the first adds those to its input. The last features are pooled, and classified.
type Stacked struct {
	// Shape's Width is that of h, and each block has HiddenGraphs of MaxVertices.
	Shape
	Blocks int
	// BatchNorm standardises each column of h over the batch. Otherwise there is no norm.
	BatchNorm bool
	// Sum, Mean and Max are the poolings whose results stand side by side. Sum is taken as log(1 + sum).
	Sum, Mean, Max bool
	// Spread gives the hidden graphs of a block decays from λ down to λ/4.
	Spread bool
	// Kinds is the number of kinds of edge among which a hidden edge has preferences, or zero.
	Kinds       int
	WeightDecay float64
	Solver      fixedpoint.Settings
}

func block(depth int) string { return fmt.Sprint("block", depth+1) }

// input describes the features that a block reads.
func (m Stacked) input(depth int) (indexed embed.Indexed, width int) {
	if depth == 0 {
		return m.Indexed, m.Features
	}
	return embed.Indexed{}, m.Width
}

// Params lists the weights.
func (m Stacked) Params() (params []nn.Param) {
	for depth := range m.Blocks {
		params = append(params, m.blockParams(depth)...)
	}
	pooled := m.poolings() * m.Width
	return slices.Concat(params, nn.BatchNormParams("norm", pooled),
		nn.LinearParams("head", pooled, headWidth), nn.LinearParams("output", headWidth, m.Classes))
}

func (m Stacked) blockParams(depth int) []nn.Param {
	name := block(depth)
	indexed, inputs := m.input(depth)
	params := slices.Concat(
		indexed.Params(name+".transform", inputs, similarityWidth),
		nn.WalksParams(name+".hidden", similarityWidth, m.HiddenGraphs, m.MaxVertices),
		indexed.Params(name+".own", inputs, m.Width),
		nn.LinearParams(name+".walks", m.HiddenGraphs, m.Width)[:1], // one bias is enough
	)
	if m.BatchNorm {
		params = append(params, nn.BatchNormParams(name+".norm", m.Width)...)
	}
	for kind := range m.Kinds {
		dims := []int{m.HiddenGraphs, m.MaxVertices, m.MaxVertices}
		params = append(params, nn.Param{Name: fmt.Sprint(name, ".kind", kind+1), Dims: dims, Centre: 2, Spread: 2})
	}
	return params
}

// Forward is Head of Body.
func (m Stacked) Forward(b nn.Batch) nn.Output {
	pooled := m.Body(b)
	return nn.Output{Logits: m.Head(b, pooled), Embedding: pooled}
}

// Body returns each graph's pooled features.
func (m Stacked) Body(b nn.Batch) *Node { return m.pool(b, m.vertices(b, m.Blocks), Log1p) }

// Head returns the logits, given those features for a whole batch.
func (m Stacked) Head(b nn.Batch, pooled *Node) *Node {
	return m.classify(b, batch.Inside(b).Standardise("norm", pooled, b.GraphMask()))
}

// vertices returns the features of the vertices after so many blocks.
func (m Stacked) vertices(b nn.Batch, blocks int) *Node {
	x := b.Features()
	for depth := range blocks {
		h := m.block(b, depth, x)
		if depth > 0 {
			h = Add(x, h)
		}
		x = h
	}
	return x
}

// block returns h [n, Width].
func (m Stacked) block(b nn.Batch, depth int, x *Node) *Node {
	name := block(depth)
	walks := b.Normalise(m.walks(b, depth, x))
	if m.Spread {
		walks.Hidden = Mul(walks.Hidden, m.shares(x))
	}
	counts := Log(OnePlus(b.KernelByVertex(walks))) // XLA vectorises Log, and not Log1p

	indexed, _ := m.input(depth)
	h := Add(indexed.Linear(b, name+".own", x), nn.Product(counts, b.Weight(name+".walks.weight")))
	if m.BatchNorm {
		h = b.BatchNorm(name+".norm", h, batch.Inside(b).Graphs.Counts())
	}
	return nn.ReLU(h)
}

// walks describes a block's common walks, before they are normalised.
func (m Stacked) walks(b nn.Batch, depth int, x *Node) kernel.Layer {
	name, pass := block(depth), batch.Inside(b)
	pass.Solver = m.Solver
	if !b.Training() {
		pass.Solver.Tolerance = min(m.Solver.Tolerance, scoringTolerance)
	}
	indexed, _ := m.input(depth)
	walks := b.Walks(name+".hidden", indexed.Linear(b, name+".transform", x))

	for kind := range m.Kinds {
		walks.Preferences = append(walks.Preferences, layer.Symmetric(Sigmoid(b.Weight(fmt.Sprint(name, ".kind", kind+1)))))
	}
	return walks
}

// shares returns [N, 1, 1], each hidden graph's share of λ. They fall evenly from 1 to 1/4.
func (m Stacked) shares(like *Node) *Node {
	position := Iota(like.Graph(), shapes.Make(like.DType(), m.HiddenGraphs, 1, 1), 0)
	return OneMinus(MulScalar(position, 0.75/float64(m.HiddenGraphs-1)))
}

// pool turns the vertices' features into each graph's. Compress is applied to the sums.
func (m Stacked) pool(b nn.Batch, h *Node, compress func(*Node) *Node) *Node {
	var pooled []*Node
	if m.Sum {
		pooled = append(pooled, compress(b.SumPool(h)))
	}
	if m.Mean {
		pooled = append(pooled, b.MeanPool(h))
	}
	if m.Max {
		pooled = append(pooled, b.MaxPool(h))
	}
	return Concatenate(pooled, 1)
}

func (m Stacked) poolings() (count int) {
	for _, used := range []bool{m.Sum, m.Mean, m.Max} {
		if used {
			count++
		}
	}
	return count
}

// RowValues lets a batch be split, unless its vertices are standardised together.
func (m Stacked) RowValues() int {
	if m.BatchNorm {
		return 0
	}
	return max(m.HiddenGraphs*m.MaxVertices, m.Width)
}

// HeadNeedsBatch always holds, because the head has a BatchNorm.
func (m Stacked) HeadNeedsBatch() bool { return true }

// Optimiser is Adam, with the weight decay.
func (m Stacked) Optimiser() step.Optimiser { return step.Optimiser{Decay: m.WeightDecay} }
