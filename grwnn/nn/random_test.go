package nn_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// walker is a graph, and the free weights of its random walks with one hidden edge. Each goes through a sigmoid.
type walker struct {
	g      *data.Graph
	kinds  int // edge i is of kind i mod kinds
	lambda float64
	// weights has the similarities [n·2], the start weights [n·2] and the preferences [kinds·2·2].
	weights [3][]float64
}

func newWalker(g *data.Graph, kinds int, lambda, shift float64) walker {
	random, w := rand.New(rand.NewPCG(1, 1)), walker{g: g, kinds: kinds, lambda: lambda}
	for i, size := range []int{2 * g.Order(), 2 * g.Order(), 4 * kinds} {
		for range size {
			w.weights[i] = append(w.weights[i], random.NormFloat64()+[]float64{shift, -2, shift}[i])
		}
	}
	return w
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// byDefinition solves for what a walker collects, from her chances of each step.
func (w walker) byDefinition() (collected []float64) {
	n, degrees := w.g.Order(), make([]float64, w.g.Order())
	for e := range w.g.Edges() {
		degrees[e.From], degrees[e.To] = degrees[e.From]+e.Weight, degrees[e.To]+e.Weight
	}
	system, start := mat.NewDense(2*n, 2*n, nil), mat.NewVecDense(2*n, nil)
	for position, e := range slices.Collect(w.g.Edges()) {
		preference := func(i, j int) float64 { return sigmoid(w.weights[2][position%w.kinds*4+2*i+j]) }
		for i := range 2 {
			from, to := 2*e.From+i, 2*e.To+1-i
			chance := preference(1-i, i)
			if !w.g.Directed() {
				chance = (chance + preference(i, 1-i)) / 2
			}
			chance *= w.lambda * e.Weight * sigmoid(w.weights[0][from]) * sigmoid(w.weights[0][to])
			system.Set(from, to, system.At(from, to)-chance/degrees[e.From])
			system.Set(to, from, system.At(to, from)-chance/degrees[e.To])
		}
	}
	for i := range 2 * n {
		system.Set(i, i, 1)
		start.SetVec(i, sigmoid(w.weights[1][i]))
	}
	var z mat.VecDense
	_ = z.SolveVec(system, start) // it only warns of the condition
	z.SubVec(&z, start)
	for v := range n {
		collected = append(collected, z.AtVec(2*v)+z.AtVec(2*v+1))
	}
	return collected
}

// loss has a slope of either sign at each vertex.
func (w walker) loss() (sum float64) {
	for v, r := range w.byDefinition() {
		sum += math.Cos(float64(v)) * math.Log(r+1e-3)
	}
	return sum
}

// solved returns what each vertex collects, the gradient of the loss by each of the weights, the iterations and the outcome.
func (w walker) solved(t *testing.T, dtype dtypes.DType, solver fixedpoint.Settings) [][]float64 {
	graphs, n := []*data.Graph{w.g}, w.g.Order()
	packer := batch.NewPacker(graphs, nil, 1, dtype)
	if w.kinds > 1 {
		packer.AddKinds(graphs, w.kinds, func(_ *data.Graph, edge int) int { return edge % w.kinds })
	}
	return Compute(t, XLA(t), dtype, func(in []*Node) []*Node {
		g := in[0].Graph()
		pass := &batch.Pass{Graphs: packer.AsConstants(g), Lambda: ConstAs(in[0], w.lambda), Solver: solver}
		b := nn.Batch(batch.SealPass(pass))
		ofPairs := func(x *Node) *Node {
			return GrowRight(Reshape(Sigmoid(x), n, 1, 2), 0, b.VertexMask().Shape().Dim(0)-n, 0)
		}
		walks := b.WalksWith(ConstAs(in[0], [][][]float64{{{0, 1}, {1, 0}}}))
		walks.Similarity, walks.Start = ofPairs(in[0]), ofPairs(in[1])
		walks.Preferences = Split(Reshape(Sigmoid(in[2]), w.kinds, 2, 2), 0, w.kinds)
		r := Slice(b.KernelByVertex(b.AtRandom(walks)), AxisRange(0, n))
		loss := ReduceAllSum(Mul(Cos(Iota(g, r.Shape(), 0)), Log(AddScalar(r, 1e-3))))
		return slices.Concat([]*Node{r}, autodiff.Gradient(loss, in...), []*Node{pass.Solves[0].Forward.Iterations, b.Outcomes()})
	}, w.weights[0], w.weights[1], w.weights[2])
}

func (w walker) checkGradients(t *testing.T, got [][]float64, tolerance float64) {
	t.Helper()
	for i, weights := range w.weights {
		want := make([]float64, min(len(weights), 12))
		for at := range want {
			original := weights[at]
			for _, step := range []float64{1e-4, -1e-4} {
				weights[at] = original + step
				want[at] += w.loss() / (2 * step)
			}
			weights[at] = original
		}
		if floats.Distance(got[i][:len(want)], want, 2) > tolerance*floats.Norm(want, 2) {
			t.Errorf("gradient %d is %v, and %v by finite differences", i, got[i][:len(want)], want)
		}
	}
}

func path(t *testing.T, vertices int, weight float64) *data.Graph {
	var edges []data.Edge
	for v := 1; v < vertices; v++ {
		edges = append(edges, data.Edge{From: v - 1, To: v, Weight: weight})
	}
	return Must(data.NewGraph(vertices, edges))(t)
}

func TestRandomWalksMatchTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for name, w := range map[string]walker{
		"undirected, with kinds": newWalker(RandomGraph(random, 9, 0.3, false, true), 2, 0.99, 2),
		"directed":               newWalker(RandomGraph(random, 9, 0.3, true, true), 1, 0.99, 1),
		"directed, with kinds":   newWalker(RandomGraph(random, 9, 0.3, true, true), 2, 0.99, 1),
		"nearly singular":        newWalker(path(t, 40, 1), 1, 0.9999, 12),
	} {
		got := w.solved(t, dtypes.Float64, fixedpoint.Settings{Tolerance: 1e-11, MaxIterations: 1000})
		Near(t, name, got[0], w.byDefinition(), 1e-8)
		w.checkGradients(t, got[1:], 1e-4)
	}
}

// The matrix is within 0.0002 of singular, and the plain loop would take tens of thousands of iterations.
func TestInFloat32ANearlySingularSolveIsShortAndHasItsGradient(t *testing.T) {
	for _, weight := range []float64{1, 1e15} {
		w := newWalker(path(t, 80, weight), 1, 0.9999, 12)
		got := w.solved(t, dtypes.Float32, fixedpoint.Settings{Tolerance: 1e-5, MaxIterations: 1000})
		Near(t, "what is collected", got[0], w.byDefinition(), 5e-3)
		w.checkGradients(t, got[1:], 0.02)
		if iterations, outcome := got[4][0], fixedpoint.Outcome(got[5][0]); iterations > 4*80 || outcome != fixedpoint.Converged {
			t.Errorf("it ended %v after %v iterations", outcome, iterations)
		}
	}
}

func TestRandomWalksThatAreCutShortOrHaveNoSumSaySo(t *testing.T) {
	for limit, lambda := range map[int]float64{10: 0.9999, 1000: 1.5} {
		got := newWalker(path(t, 80, 1), 1, lambda, 12).solved(t, dtypes.Float32, fixedpoint.Settings{MaxIterations: limit})
		if iterations, outcome := got[4][0], fixedpoint.Outcome(got[5][0]); int(iterations) > limit || outcome == fixedpoint.Converged {
			t.Errorf("at λ = %v it ended %v after %v iterations", lambda, outcome, iterations)
		}
	}
}
