package kernel_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// A reference case was computed in float64 from an explicit Kronecker product and a direct solve.
type reference struct {
	Name           string
	Lambda, Kernel float64
	Probabilistic  bool
	Radius         float64 `json:"spectral_radius"`
	A, H, S, Z     [][]float64
	Walks          []float64
	ByH            [][]float64 `json:"d_H"` // by each undirected edge, in the upper triangle
	ByS            [][]float64 `json:"d_S"`
	ByLambda       float64     `json:"d_lambda"`
}

func references(t *testing.T) (cases []reference) {
	if err := json.Unmarshal(Must(os.ReadFile("testdata/kernel_cases.json"))(t), &cases); err != nil || len(cases) != 13 {
		t.Fatal(len(cases), err)
	}
	return cases
}

func dense(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

func graphOf(t *testing.T, a [][]float64) *data.Graph {
	var edges []data.Edge
	for v, row := range a {
		for u, weight := range row {
			if weight != 0 {
				edges = append(edges, data.Edge{From: v, To: u, Weight: weight})
			}
		}
	}
	if m := dense(a); mat.Equal(m, m.T()) {
		return Must(data.NewGraph(len(a), edges))(t)
	}
	return Must(data.NewDirectedGraph(len(a), edges))(t)
}

func byEdge(byEntry []float64, c int) []float64 {
	upper := make([]float64, c*c)
	for i := range c {
		for j := i + 1; j < c; j++ {
			upper[i*c+j] = byEntry[i*c+j] + byEntry[j*c+i]
		}
	}
	return upper
}

func (r reference) check(t *testing.T, tolerance, value, byLambda float64, z, byS, byH []float64) {
	t.Helper()
	Near(t, r.Name+": kernel", []float64{value}, []float64{r.Kernel}, tolerance)
	Near(t, r.Name+": by λ", []float64{byLambda}, []float64{r.ByLambda}, tolerance)
	Near(t, r.Name+": z", z, slices.Concat(r.Z...), tolerance)
	Near(t, r.Name+": by S", byS, slices.Concat(r.ByS...), tolerance)
	Near(t, r.Name+": by H", byEdge(byH, len(r.H)), slices.Concat(r.ByH...), tolerance)
}

func TestExactMatchesTheReference(t *testing.T) {
	for _, r := range references(t) {
		g, h := graphOf(t, r.A), graphOf(t, r.H)
		options := kernel.Options{Lambda: r.Lambda, Similarity: dense(r.S), Probabilistic: r.Probabilistic}
		s := Must(kernel.Exact(g, h, options))(t)
		r.check(t, 1e-11, s.Value, s.ByLambda, s.Z.RawMatrix().Data, s.BySimilarity.RawMatrix().Data, s.ByHidden.RawMatrix().Data)
		Near(t, r.Name+": radius", []float64{s.Radius}, []float64{r.Radius}, 1e-8)
		Near(t, r.Name+": walks", Must(kernel.Walks(g, h, 3, options))(t), r.Walks, 1e-12)
	}
}

func TestLayerMatchesTheReference(t *testing.T) {
	precisions := []struct {
		dtype          dtypes.DType
		solver, result float64
	}{{dtypes.Float64, 1e-13, 1e-9}, {dtypes.Float32, 1e-7, 1e-4}}
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		for _, p := range precisions {
			for _, r := range references(t) {
				out := Compute(t, b, p.dtype, func(in []*Node) []*Node {
					result := kernel.Layer{
						Graphs: kernel.Pack(in[0].Graph(), p.dtype, graphOf(t, r.A)),
						Lambda: in[0], Similarity: InsertAxes(in[1], 1), Hidden: InsertAxes(in[2], 0), Probabilistic: r.Probabilistic,
						Solver: fixedpoint.Settings{Tolerance: p.solver, MaxIterations: 2000},
					}.Build()
					return append(autodiff.Gradient(ReduceAllSum(result.Value()), in...), result.Value(), result.Forward.Solution, result.Forward.Outcome)
				}, r.Lambda, r.S, r.H)
				r.check(t, p.result, out[3][0], out[0][0], out[4][:len(r.A)*len(r.H)], out[1], out[2])
				if outcome := fixedpoint.Outcome(out[5][0]); outcome != fixedpoint.Converged {
					t.Errorf("%s in %s: %s", r.Name, p.dtype, outcome)
				}
			}
		}
	})
}
