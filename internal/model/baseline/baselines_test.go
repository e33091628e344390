package baseline

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
)

var small = nn.Shape{Features: 3, EdgeFeatures: 2, Outputs: 2, Layers: 2, Width: 4}

var models = map[string]nn.Architecture{
	"gin sum": GIN{small, true, "sum"}, "gin mean": GIN{small, true, "mean"},
	"graphsage sum": GraphSAGE{small, "sum", false}, "graphsage mean": GraphSAGE{small, "mean", false},
	"graphsage max": GraphSAGE{small, "max", true}, "graphsage legacy": GraphSAGE{small, "sum", true},
	"dgcnn": DGCNN{small, 13}, "diffpool": DiffPool{small, 5}, "ecc": ECC{small},
	"gcn": Passing{small, GCN{}, 0}, "gine": Passing{small, GINE{}, 0}, "pna": Passing{small, PNA{1.25}, 0},
	"gsn": GSN{small}, "himp": inThrees{HIMP{small}},
	"dgn": DGN{nn.Shape{Features: 3, Outputs: 2, Layers: 2, Width: 16}},
}

// inThrees is HIMP on a path of overlapping clusters of three vertices. Package structure checks its own clusters.
type inThrees struct{ HIMP }

func (inThrees) Cluster(g *data.Graph) (c nn.Clustering, _ error) {
	for k := int32(0); 2*int(k)+2 < g.Order(); k++ {
		c.Members, c.Labels = append(c.Members, []int32{2 * k, 2*k + 1, 2*k + 2}), append(c.Labels, int(k%4))
		if k > 0 {
			c.Edges = append(c.Edges, [2]int32{k - 1, k})
		}
	}
	return c, nil
}

func readsEdges(m nn.Architecture) bool {
	switch m.(type) {
	case Passing, GSN, inThrees, DGN:
		return true
	}
	return false
}

// labelEdges gives each edge the parity of the sum of its ends, and the packer all that the model computes beside them.
func labelEdges(t *testing.T, m nn.Architecture, p *batch.Packer, graphs []*data.Graph) {
	for _, g := range graphs {
		g.EdgeLabels = [][]int{nil}
		for e := range g.Edges() {
			g.EdgeLabels[0] = append(g.EdgeLabels[0], (e.From+e.To)%2)
		}
	}
	Must(0, model.AddClusters(t.Context(), p, m, graphs))(t)
	Must(0, model.AddEdges(t.Context(), p, m, graphs, model.Messages{Encoding: data.NewEncoding(graphs)}))(t)
}

// referenceBatch holds the two graphs of testdata/reference.py, in three slots.
func referenceBatch(t *testing.T, m nn.Architecture) *batch.Packer {
	var graphs []*data.Graph
	var features [][]float32
	var coarse []batch.Clustering
	at := 0
	for _, n := range []int{14, 7} {
		var edges []data.Edge
		var x []float32
		var kept, parent []int
		for i := range n {
			for j := range i {
				if (i*j+i+j)%7 < 2 || i == j+1 {
					edges = append(edges, data.Edge{From: i, To: j})
				}
			}
			for range small.Features {
				x, at = append(x, float32(at*at%31)/16-1), at+1
			}
			if parent = append(parent, i/2); i%2 == 0 {
				kept = append(kept, i)
			}
		}
		g := Must(data.NewGraph(n, edges))(t)
		c := batch.Clustering(Must(kronReduction(g, kept, parent))(t))
		graphs, features, coarse = append(graphs, g), append(features, x), append(coarse, c)
	}
	p := batch.NewPacker(graphs, features, 3, dtypes.Float64)
	if readsEdges(m) {
		labelEdges(t, m, p, graphs)
	} else {
		p.AddClusters(coarse)
	}
	return p
}

// starBatch has a hub, so that the adjacency has levels, and many vertices that tie.
func starBatch(t *testing.T, m nn.Architecture) *batch.Packer {
	var edges []data.Edge
	for v := range 40 {
		edges = append(edges, data.Edge{From: 40, To: v})
	}
	graphs := []*data.Graph{Must(data.NewGraph(41, edges))(t), Must(data.NewGraph(3, edges[:0]))(t)}
	x := append(slices.Repeat([]float32{1, 0.5, -1, 0.25, -0.5, 2}, 20), 1, 2, 3)
	p := batch.NewPacker(graphs, [][]float32{x, x[:9]}, 3, dtypes.Float64)
	if readsEdges(m) {
		labelEdges(t, m, p, graphs)
	} else {
		Must(0, model.AddClusters(t.Context(), p, m, graphs))(t)
	}
	return p
}

// compile returns the function from all weights to the two graphs' logits with any penalty, and to
// the gradient of the sum of those.
func compile(t *testing.T, m nn.Architecture, p *batch.Packer) func(weights []float64) (outputs, gradient []float64) {
	exec := MustNewExec(XLA(t), func(in []*Node) []*Node {
		named, at := map[string]*Node{}, 0
		var params []*Node
		for _, param := range m.Params() {
			named[param.Name] = Reshape(Slice(in[0], AxisRange(at, at+param.Size())), param.Dims...)
			params, at = append(params, named[param.Name]), at+param.Size()
		}
		out := m.Forward(nn.Batch(batch.SealPass(&batch.Pass{Weights: named, Graphs: p.Read(in[1:]), Training: true})))
		outputs := Reshape(Slice(out.Logits, AxisRange(0, 2)), -1)
		if out.Penalty != nil {
			outputs = GrowRight(outputs, 0, 1, 0)
			outputs = Add(outputs, Mul(out.Penalty, ConstAs(outputs, []float64{0, 0, 0, 0, 1})))
		}
		gradients := autodiff.Gradient(ReduceAllSum(outputs), params...)
		for i, g := range gradients {
			gradients[i] = Reshape(g, -1)
		}
		return []*Node{outputs, Concatenate(gradients, 0)}
	})
	return func(weights []float64) (outputs, gradient []float64) {
		out := Must(exec.Call(append([]*tensors.Tensor{tensors.FromValue(weights)}, p.Pack(p.All())...)))(t)
		return tensors.MustCopyFlatData[float64](out[0]), tensors.MustCopyFlatData[float64](out[1])
	}
}

func referenceWeights(m nn.Architecture) (weights []float64) {
	for _, p := range m.Params() {
		for range p.Size() {
			weights = append(weights, math.Sin(float64(len(weights)*len(weights)%1009))/2)
		}
	}
	return weights
}

// checkGradient compares with central differences, in a random direction within each parameter.
func checkGradient(t *testing.T, m nn.Architecture, f func([]float64) (outputs, gradient []float64)) {
	random, weights, at := rand.New(rand.NewPCG(2, 1)), referenceWeights(m), 0
	for i := range weights {
		weights[i] += random.NormFloat64() / 10 // off the ReLU's kinks
	}
	_, gradient := f(weights)
	for _, p := range m.Params() {
		direction := make([]float64, len(weights))
		for range p.Size() {
			direction[at], at = random.NormFloat64(), at+1
		}
		sum := func(step float64) float64 {
			outputs, _ := f(floats.AddScaledTo(make([]float64, len(weights)), weights, step, direction))
			return floats.Sum(outputs)
		}
		if got, want := floats.Dot(gradient, direction), (sum(1e-7)-sum(-1e-7))/2e-7; !(math.Abs(got-want) <= 1e-4*(math.Abs(want)+0.1)) {
			t.Errorf("the slope along %s is %v, and %v by finite differences", p.Name, got, want)
		}
	}
}

func TestValuesAgreeWithPyTorchGeometricAndGradientsWithFiniteDifferences(t *testing.T) {
	var reference struct{ Outputs map[string][]float64 }
	Must(0, json.Unmarshal(Must(os.ReadFile("testdata/reference.json"))(t), &reference))(t)
	for name, m := range models {
		t.Run(name, func(t *testing.T) {
			f := compile(t, m, referenceBatch(t, m))
			got, _ := f(referenceWeights(m))
			Near(t, "outputs", got, reference.Outputs[name], 1e-8)
			if got[0] == got[2] {
				t.Error("the logits do not depend on the graph, so they check little")
			}
			checkGradient(t, m, f)
		})
	}
}

func TestGradientsWhereVerticesTie(t *testing.T) {
	for _, name := range []string{"graphsage max", "dgcnn", "ecc", "pna"} {
		t.Run(name, func(t *testing.T) {
			checkGradient(t, models[name], compile(t, models[name], starBatch(t, models[name])))
		})
	}
}

func TestCoarseningAPathAndALoneVertex(t *testing.T) {
	c := Must(coarsen(Must(data.NewGraph(6, []data.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}, {From: 3, To: 4}}))(t)))(t)
	want := nn.Clustering{
		Members: [][]int32{{0, 1}, {2, 3}, {4}, {5}}, Labels: make([]int, 4),
		Edges: [][2]int32{{0, 1}, {1, 2}}, Weights: []float64{0.5, 0.5}, // two unit resistors in a row conduct a half
	}
	if !reflect.DeepEqual(c, want) {
		t.Errorf("got %+v, want %+v", c, want)
	}
}
