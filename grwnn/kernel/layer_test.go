package kernel_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	. "github.com/grwnn/grwnn/internal/testenv"
)

var tight = fixedpoint.Settings{Tolerance: 1e-13, MaxIterations: 500}

func uniform(random *rand.Rand, dims ...int) *tensors.Tensor {
	size := 1
	for _, d := range dims {
		size *= d
	}
	values := make([]float64, size)
	for i := range values {
		values[i] = random.Float64()
	}
	return tensors.FromFlatDataAndDimensions(values, dims...)
}

func stack(hidden ...*data.Graph) *tensors.Tensor {
	var values []float64
	for _, h := range hidden {
		values = append(values, h.Adjacency().RawMatrix().Data...)
	}
	return tensors.FromFlatDataAndDimensions(values, len(hidden), hidden[0].Order(), hidden[0].Order())
}

// block cuts the n×c matrix of one pair out of [rows, N, c].
func block(all *tensors.Tensor, first, n, hidden int) *mat.Dense {
	var rows [][]float64
	for _, row := range all.Value().([][][]float64)[first : first+n] {
		rows = append(rows, row[hidden])
	}
	return dense(rows)
}

func star(leaves int) *data.Graph {
	var edges []data.Edge
	for v := range leaves {
		edges = append(edges, data.Edge{From: leaves, To: v})
	}
	g, _ := data.NewGraph(leaves+1, edges)
	return g
}

// Exact sees each pair alone and unpadded, so this also shows that padding and companions change nothing.
func TestABatchMatchesEachPairAlone(t *testing.T) {
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		for seed, c := range []int{3, 3, 3, 21, 21} { // both layouts
			random, directed, weighted, ownStop := rand.New(rand.NewPCG(uint64(seed), 1)), seed%2 == 1, seed == 2 || seed == 3, seed >= 2
			graphs := []*data.Graph{RandomGraph(random, 9, 0.4, directed, weighted), Complete(1, 0), star(35), RandomGraph(random, 6, 0.5, false, false)}
			hidden := []*data.Graph{RandomGraph(random, c, 0.9, false, true), RandomGraph(random, c, 0.6, false, true)}
			lambda, rows := 0.1/float64(c), 9+1+36+6
			s, p, q := uniform(random, rows, 2, c), uniform(random, rows, 2, c), uniform(random, rows, 2, c)
			out := Compute(t, b, dtypes.Float64, func(in []*Node) []*Node {
				layer := kernel.Layer{Graphs: kernel.Pack(in[0].Graph(), dtypes.Float64, graphs...), Lambda: in[0], Hidden: in[1], Similarity: in[2], Start: in[3], Solver: tight}
				if ownStop {
					layer.Stop, layer.Probabilistic = in[4], true
				}
				value := layer.Build().Value()
				return append(autodiff.Gradient(ReduceAllSum(value), in[1], in[2]), value)
			}, lambda, stack(hidden...), s, p, q)

			byHidden, byS, first := make([]float64, 2*c*c), tensors.FromFlatDataAndDimensions(out[1], rows, 2, c), 0
			for i, g := range graphs {
				for k, h := range hidden {
					options := kernel.Options{Lambda: lambda, Similarity: block(s, first, g.Order(), k), Start: block(p, first, g.Order(), k)}
					if ownStop {
						options.Stop, options.Probabilistic = block(q, first, g.Order(), k), true
					}
					want, name := Must(kernel.Exact(g, h, options))(t), fmt.Sprint("seed ", seed, ", pair ", i, k)
					Near(t, name, out[2][2*i+k:][:1], []float64{want.Value}, 1e-10)
					Near(t, name+" by S", block(byS, first, g.Order(), k).RawMatrix().Data, want.BySimilarity.RawMatrix().Data, 1e-9)
					for at, d := range want.ByHidden.RawMatrix().Data {
						byHidden[k*c*c+at] += d
					}
				}
				first += g.Order()
			}
			Near(t, "by H", out[0], byHidden, 1e-9)
		}
	})
}

func TestVertexOrderChangesNothing(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 2))
		g, order := RandomGraph(random, 12, 0.3, seed == 0, true), random.Perm(12)
		x, moved := uniform(random, 12, 4).Value().([][]float64), make([][]float64, 12)
		var edges []data.Edge
		for v := range 12 {
			moved[order[v]] = x[v]
			for u, weight := range g.Neighbours(v) {
				edges = append(edges, data.Edge{From: order[v], To: order[u], Weight: weight})
			}
		}
		out := Compute(t, XLA(t), dtypes.Float64, func(in []*Node) []*Node {
			graphs := kernel.Pack(in[0].Graph(), dtypes.Float64, g, Must(data.NewDirectedGraph(12, edges))(t))
			return []*Node{kernel.Layer{Graphs: graphs, Lambda: in[0], Hidden: in[1], Similarity: kernel.Attributed(in[2], in[3]), Solver: tight}.Build().Rest}
		}, 0.05, stack(Complete(3, 0)), slices.Concat(x, moved), uniform(random, 1, 3, 4))
		if Near(t, "permuted", out[0][1:], out[0][:1], 1e-12); out[0][0] < 1 {
			t.Errorf("hardly any walks: %v", out[0][0])
		}
	}
}

func TestImplicitUnrolledAndNumericalGradientsAgree(t *testing.T) {
	for seed, test := range []struct {
		c                  int
		directed, backward bool
	}{{4, false, false}, {4, false, true}, {4, true, true}, {22, false, false}} {
		random, c := rand.New(rand.NewPCG(uint64(seed), 3)), test.c
		g, solver, lambda := RandomGraph(random, 7, 0.5, test.directed, true), tight, 0.15/float64(c)
		solver.BackwardSolve = test.backward && !test.directed
		x, weights, direction := uniform(random, 7, 3), []any{uniform(random, c, c), uniform(random, c, 3)}, []any{uniform(random, c, c), uniform(random, c, 3)}
		out := Compute(t, XLA(t), dtypes.Float64, func(in []*Node) []*Node {
			var result *fixedpoint.Result
			implicit := func(step float64) *Node {
				w, q := Add(in[1], MulScalar(in[3], step)), Add(in[2], MulScalar(in[4], step))
				result = kernel.Layer{
					Graphs: kernel.Pack(w.Graph(), dtypes.Float64, g), Lambda: ConstAs(w, lambda), Solver: solver,
					Hidden: InsertAxes(Add(w, Transpose(w, 0, 1)), 0), Similarity: kernel.Attributed(in[0], InsertAxes(q, 0)),
				}.Build()
				return Log(ReduceAllSum(result.Value()))
			}
			numerical := DivScalar(Sub(implicit(1e-5), implicit(-1e-5)), 2e-5)
			gradients := autodiff.Gradient(implicit(0), in[1], in[2])
			if ran := result.Backward != nil; ran != test.backward {
				t.Errorf("%+v: the backward loop ran: %v", test, ran)
			}
			along := Add(ReduceAllSum(Mul(gradients[0], in[3])), ReduceAllSum(Mul(gradients[1], in[4])))

			s, h := Sigmoid(Einsum("nd,cd->nc", in[0], in[2])), MulScalar(Add(in[1], Transpose(in[1], 0, 1)), lambda)
			z := OnesLike(s)
			for range 30 {
				z = OnePlus(Mul(s, MatMul(MatMul(in[5], Mul(s, z)), h)))
			}
			return slices.Concat(gradients, autodiff.Gradient(Log(ReduceAllSum(z)), in[1], in[2]), []*Node{along, numerical})
		}, slices.Concat([]any{x}, weights, direction, []any{tensors.FromFlatDataAndDimensions(g.Adjacency().RawMatrix().Data, 7, 7)})...)
		Near(t, "by the hidden edges", out[0], out[2], 1e-8)
		Near(t, "by the hidden features", out[1], out[3], 1e-8)
		Near(t, "along a direction", out[4], out[5], 1e-6)
	}
}

func TestLabelledWalksMatchThroughout(t *testing.T) {
	// The path a–b–a and the edge a–b match in a path of three pairs: 3, 4, 6, 8, 12… walks.
	g, h := star(2), Complete(2, 0)
	g.Labels, h.Labels = [][]int{{7, 7, 9}}, [][]int{{7, 9}}
	options, want := kernel.Options{Lambda: 0.5, Labelled: true}, []float64{(3 + 4*0.5) / (1 - 2*0.25)}
	Near(t, "Exact", []float64{Must(kernel.Exact(g, h, options))(t).Value}, want, 1e-12)
	Near(t, "Matrix", Must(kernel.Matrix(t.Context(), []*data.Graph{g}, []*data.Graph{h}, options))(t).RawRowView(0), want, 1e-12)
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		Near(t, "Layer", Compute(t, b, dtypes.Float64, func(in []*Node) []*Node {
			match := ConstAs(in[0], [][][]float64{{{1, 0}}, {{1, 0}}, {{0, 1}}}) // 1 where a vertex of g has the label of one of h
			return []*Node{kernel.Layer{Graphs: kernel.Pack(in[0].Graph(), dtypes.Float64, g), Lambda: in[0], Hidden: in[1], Similarity: match, Start: match, Solver: tight}.Build().Value()}
		}, 0.5, stack(h))[0], want, 1e-11)
	})
}

func plain(t *testing.T, b compute.Backend, lambda float64, solver fixedpoint.Settings, h *data.Graph, graphs ...*data.Graph) (rest, outcomes, gradient []float64) {
	out := Compute(t, b, dtypes.Float32, func(in []*Node) []*Node {
		r := kernel.Layer{Graphs: kernel.Pack(in[0].Graph(), dtypes.Float32, graphs...), Lambda: in[0], Hidden: in[1], Solver: solver}.Build()
		return append([]*Node{r.Rest, r.Forward.Outcome}, autodiff.Gradient(ReduceAllSum(r.Rest), in[1])...)
	}, lambda, stack(h))
	return out[0], out[1], out[2]
}

func TestEachPairHasItsOwnOutcome(t *testing.T) {
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		for _, oneNorm := range []bool{false, true} {
			// Against K5, the complete graphs have λρ = 0.245·(n−1).
			rest, outcomes, gradient := plain(t, b, 0.06125, fixedpoint.Settings{OneNorm: oneNorm}, Complete(5, 0), Complete(3, 0), Complete(5, 0), Complete(6, 0), Complete(30, 0))
			want := []float64{float64(fixedpoint.Converged), float64(fixedpoint.Capped), float64(fixedpoint.Diverged), float64(fixedpoint.Diverged)}
			Near(t, "outcomes", outcomes, want, 0)
			Near(t, "the converged pair", rest[:1], []float64{15/(1-0.49) - 15}, 1e-5)
			if slices.ContainsFunc(slices.Concat(rest, gradient), func(x float64) bool { return !(x > 0 && x < math.MaxFloat32) }) {
				t.Errorf("values %v and gradient %v should be finite", rest, gradient)
			}
		}
	})
}

func TestASmallDivergingPartIsNotMissed(t *testing.T) {
	for _, oneNorm := range []bool{false, true} {
		// The first step changes z by 7e-3 of its norm.
		_, outcomes, _ := plain(t, XLA(t), 0.05, fixedpoint.Settings{Tolerance: 1e-2, OneNorm: oneNorm}, Complete(5, 0), Complete(7, 200_000))
		Near(t, "outcome", outcomes, []float64{float64(fixedpoint.Diverged)}, 0)
	}
}

func TestFloat32KeepsTheSignalOfATinyLambda(t *testing.T) {
	rest, _, _ := plain(t, XLA(t), 1e-9, fixedpoint.Settings{}, Complete(5, 0), Complete(4, 0))
	Near(t, "rest", rest, []float64{12 * 20 * 1e-9}, 1e-5)
}
