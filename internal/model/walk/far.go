package walk

import (
	"errors"

	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
)

// far is the preset whose walks reach across a whole graph. It is stacked with other walks.
//
// Under stacked a walk keeps about a fifth of its weight at each step. Here λ is almost 1, and the hidden graphs'
// similarities start ever nearer to 1, so that some walks end at once and some last for thousands of steps.
var far = farFamily()

func farFamily() *model.Family {
	f := *stacked
	f.Preset, f.Revision = "far", 1
	f.Defaults.Parts = "batchnorm,kinds,rarity,returns,sum"
	f.Defaults.Lambda, f.Defaults.HiddenVertices = 0.9999, 2
	f.Defaults.Solver, f.Defaults.MaxIterations = "", 1000
	f.Reads = model.TrainingSettings + "lambda tolerance max_iterations hidden_graphs hidden_vertices layers parts"
	f.Check = func(s model.Settings) error {
		if has(s, "spread") {
			return errors.New("the preset far has no part spread: its hidden graphs always have reaches of their own")
		}
		return checkStacked(s)
	}
	f.Build = func(m model.Spec) nn.Architecture {
		built := buildStacked(m).(Stacked)
		built.Far = true
		return built
	}
	return &f
}

const (
	// largestShift makes a similarity start at 1 − e⁻¹⁰. A walk then lasts about 5,000 steps, and
	// a random walk of that length strays about 70 edges.
	largestShift = 10
	// startShift makes the start weights small, where the sigmoid is an exponential. So a few vertices can outweigh the rest.
	startShift = -4
	// preferenceShift is added to a hidden graph's own shift, so that at first its preferences shorten its walks but little.
	preferenceShift = 2
	// faintestCount keeps the logarithm from magnifying the solver's error.
	faintestCount = 1e-3
)

// farParams returns the weights of a block's hidden graphs, and its others that stacked does not have.
func (m Stacked) farParams(name string) (hidden, others []nn.Param) {
	edges := []int{m.HiddenGraphs, m.HiddenVertices, m.HiddenVertices}
	features := []int{m.HiddenGraphs, m.HiddenVertices, similarityWidth}
	hidden = []nn.Param{
		{Name: name + ".hidden.edges", Dims: edges, Centre: 1, Spread: 1},
		{Name: name + ".hidden.features", Dims: features, Spread: 0.3},
		{Name: name + ".hidden.starts", Dims: features, Spread: 1},
	}
	for kind := range max(1, m.EdgeKinds) {
		others = append(others, nn.Param{Name: preference(name, kind), Dims: edges, Spread: 1})
	}
	return hidden, append(others, nn.BatchNormParams(name+".counts", m.HiddenGraphs)...)
}

// shifts returns [N, 1], what each hidden graph adds inside its sigmoids. They rise evenly from 0.
func (m Stacked) shifts(like *Node) *Node {
	position := Iota(like.Graph(), shapes.Make(like.DType(), m.HiddenGraphs, 1), 0)
	return MulScalar(position, largestShift/float64(m.HiddenGraphs-1))
}

// farWalks describes the walks of vertices with the transformed features x.
func (m Stacked) farWalks(b nn.Batch, name string, x *Node) kernel.Layer {
	shifts := m.shifts(x)
	walks := b.WalksWith(nn.Undirected(Sigmoid(b.Weight(name + ".hidden.edges"))))
	walks.Similarity = b.Similarity(x, b.Weight(name+".hidden.features"), shifts)
	walks.Start = b.Similarity(x, b.Weight(name+".hidden.starts"), ConstAs(x, [][]float64{{startShift}}))
	for kind := range max(1, m.EdgeKinds) {
		logits := Add(b.Weight(preference(name, kind)), InsertAxes(AddScalar(shifts, preferenceShift), -1))
		walks.Preferences = append(walks.Preferences, Sigmoid(logits))
	}
	walks.Solver = m.solver(b)
	return walks
}

// farCounts standardises the logarithms, since the longest walks collect thousands of times as much as the shortest.
func (m Stacked) farCounts(b nn.Batch, name string, walks kernel.Layer) *Node {
	collected := nn.ReLU(b.KernelByVertex(b.AtRandom(walks))) // a solve that is cut short may be below 0
	return b.BatchNorm(name+".counts", Log(AddScalar(collected, faintestCount)), b.VertexMask())
}
