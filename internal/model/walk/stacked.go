package walk

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
)

// stacked is the preset under which the kernel is a layer. Its walks and its numeric features are those of auto.
var stacked = &model.Family{
	Name: grwnn.Name, Title: grwnn.Title, Preset: "stacked", Revision: 1, Geometric: true, Vmappable: true, ManyCategories: true,
	Defaults: model.Settings{
		Parts:  "batchnorm,returns,sum",
		Lambda: 0.8, HiddenGraphs: 32, HiddenVertices: 4, Width: 64, Layers: 1, Dropout: 0.2,
		Solver: fixedpoint.Iteration, Tolerance: 1e-2, MaxIterations: fixedpoint.DefaultMaxIterations,
		Epochs: 50, Batch: 64, LearningRate: 0.01, ChooseBy: task.Accuracy,
	},
	Reads: model.TrainingSettings + model.WalkSettings + "layers parts",
	Check: checkStacked,
	Grid: func(*data.Dataset, bool) model.Axes {
		return model.Axes{{{Layers: 1}, {Layers: 2}}, {{HiddenGraphs: 32}, {HiddenGraphs: 64}}}
	},
	Learn:     learnScales,
	Extend:    withStandardNumbers,
	Added:     addedColumns,
	EdgeKinds: func(s model.Settings) bool { return has(s, "kinds") },
	Build:     buildStacked,
	Schedule: func(s model.Settings, t *train.Training) {
		t.Anneal, t.EqualBatches, t.Average = true, true, has(s, "averaging")
	},
	SafeLambda: func(s model.Settings, _ float64, _ map[string][]float32) float64 { return belowCap(s) },
}

// weightDecay is the fraction of itself by which the part "decay" shrinks a weight in a step, over the learning rate.
const weightDecay = 0.1

// has tells whether Settings.Parts lists the part.
func has(s model.Settings, part string) bool { return slices.Contains(model.Listed(s.Parts), part) }

func checkStacked(s model.Settings) error {
	var fault error
	if !has(s, "sum") && !has(s, "mean") && !has(s, "max") {
		fault = fmt.Errorf("the parts are %s, but must have a pooling among them: sum, mean or max", s.Parts)
	}
	return errors.Join(fault, checkAuto(s))
}

func buildStacked(m model.Spec) nn.Architecture {
	built := Stacked{
		Base: newBase(m), BatchNorm: has(m.Settings, "batchnorm"),
		Sum: has(m.Settings, "sum"), Mean: has(m.Settings, "mean"), Max: has(m.Settings, "max"),
		Spread: has(m.Settings, "spread"), Solver: m.SolverSettings(),
	}
	if has(m.Settings, "decay") {
		built.WeightDecay = weightDecay
	}
	return built
}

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
	// Base's Layers counts the blocks, and its Width is that of h. A hidden edge has a preference for each of the EdgeKinds.
	Base
	// BatchNorm standardises each column of h over the batch. Otherwise there is no norm.
	BatchNorm bool
	// Sum, Mean and Max are the poolings whose results stand side by side. Sum is taken as log(1 + sum).
	Sum, Mean, Max bool
	// Spread gives the hidden graphs of a block decays from λ down to λ/4.
	Spread bool
	// Far has the walks of far.go in the place of the normalised ones.
	Far         bool
	WeightDecay float64
	Solver      fixedpoint.Settings
}

func block(depth int) string { return fmt.Sprint("block", depth+1) }

// inputParams returns the weights of input.
func (m Stacked) inputParams(name string, depth, width int) []nn.Param {
	if depth == 0 {
		return nn.EmbedParams(name, m.Shape, width)
	}
	return nn.LinearParams(name, m.Width, width)
}

// input is a dense layer on the x that a block reads. For the first block that is the features.
func (m Stacked) input(b nn.Batch, name string, depth int, x *Node) *Node {
	if depth == 0 {
		return b.Embed(name, m.Shape)
	}
	return b.Linear(name, x)
}

// Params lists the weights.
func (m Stacked) Params() (params []nn.Param) {
	for depth := range m.Layers {
		params = append(params, m.blockParams(depth)...)
	}
	pooled := m.poolings() * m.Width
	return slices.Concat(params, nn.BatchNormParams("norm", pooled),
		nn.LinearParams("head", pooled, headWidth), nn.LinearParams("output", headWidth, m.Outputs))
}

func (m Stacked) blockParams(depth int) []nn.Param {
	name := block(depth)
	hidden, others := m.nearParams(name)
	if m.Far {
		hidden, others = m.farParams(name)
	}
	params := slices.Concat(
		m.inputParams(name+".transform", depth, similarityWidth),
		hidden,
		m.inputParams(name+".own", depth, m.Width),
		nn.LinearParams(name+".walks", m.HiddenGraphs, m.Width)[:1], // one bias is enough
	)
	if m.BatchNorm {
		params = append(params, nn.BatchNormParams(name+".norm", m.Width)...)
	}
	return append(params, others...)
}

// nearParams returns the weights of a block's hidden graphs, and of their preferences.
func (m Stacked) nearParams(name string) (hidden, preferences []nn.Param) {
	for kind := range m.EdgeKinds {
		dims := []int{m.HiddenGraphs, m.HiddenVertices, m.HiddenVertices}
		preferences = append(preferences, nn.Param{Name: preference(name, kind), Dims: dims, Centre: 2, Spread: 2})
	}
	return nn.WalksParams(name+".hidden", similarityWidth, m.HiddenGraphs, m.HiddenVertices), preferences
}

func preference(name string, kind int) string { return fmt.Sprint(name, ".kind", kind+1) }

// Forward pools the last block's features, and classifies by the result.
func (m Stacked) Forward(b nn.Batch) nn.Output {
	pooled := m.pool(b, m.vertices(b, m.Layers), Log1p)
	return nn.Output{Logits: m.classify(b, b.BatchNorm("norm", pooled, b.GraphMask())), Embedding: pooled}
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
	counts := m.counts(b, name, m.walks(b, depth, x))
	h := Add(m.input(b, name+".own", depth, x), nn.Product(counts, b.Weight(name+".walks.weight")))
	if m.BatchNorm {
		h = b.BatchNorm(name+".norm", h, b.VertexMask())
	}
	return nn.ReLU(h)
}

// counts returns [n, N], the logarithm of the walks that stop at each vertex.
func (m Stacked) counts(b nn.Batch, name string, walks kernel.Layer) *Node {
	if m.Far {
		return m.farCounts(b, name, walks)
	}
	walks = b.Normalise(walks)
	if m.Spread {
		walks.Hidden = Mul(walks.Hidden, m.fractions(walks.Hidden))
	}
	return Log(OnePlus(b.KernelByVertex(walks))) // XLA vectorises Log, and not Log1p
}

// walks describes a block's common walks, before they are normalised.
func (m Stacked) walks(b nn.Batch, depth int, x *Node) kernel.Layer {
	name := block(depth)
	x = m.input(b, name+".transform", depth, x)
	if m.Far {
		return m.farWalks(b, name, x)
	}
	walks := b.Walks(name+".hidden", x)
	walks.Solver = m.solver(b)
	for kind := range m.EdgeKinds {
		walks.Preferences = append(walks.Preferences, nn.Undirected(Sigmoid(b.Weight(preference(name, kind)))))
	}
	return walks
}

func (m Stacked) solver(b nn.Batch) fixedpoint.Settings {
	solver := m.Solver
	solver.OneNorm = b.Training()
	if !b.Training() {
		solver.Tolerance = min(solver.Tolerance, scoringTolerance)
	}
	return solver
}

// fractions returns [N, 1, 1], each hidden graph's fraction of λ. They fall evenly from 1 to 1/4.
func (m Stacked) fractions(like *Node) *Node {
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

// Optimiser is Adam, with the weight decay.
func (m Stacked) Optimiser() step.Optimiser { return step.Optimiser{Decay: m.WeightDecay} }
