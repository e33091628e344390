// Package selfcheck holds a backend's float32 kernel against the exact float64 one, with nothing
// but the built-in data.
package selfcheck

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
)

// Bound is the relative error that a sound backend stays within, at the default tolerance.
const Bound = 1e-3

// Result is the largest relative error, in the Euclidean norm, of one case's values and gradients.
type Result struct {
	Case  string
	Error float64
}

// Run checks both layouts and both gradients, with the stopping test of training.
func Run(b compute.Backend) (results []Result, err error) {
	for _, c := range []struct {
		vertices int
		directed bool
	}{{5, false}, {5, true}, {24, false}} {
		graphs := catalog.MUTAG().Graphs[:4]
		if c.directed {
			for i, g := range graphs {
				if graphs[i], err = data.NewDirectedGraph(g.Order(), slices.Collect(g.Edges())); err != nil {
					return nil, err
				}
			}
		}
		result := Result{Case: fmt.Sprintf("%d hidden vertices, directed: %v", c.vertices, c.directed)}
		if result.Error, err = largestError(b, graphs, c.vertices); err != nil {
			return nil, fmt.Errorf("%s: %w", result.Case, err)
		}
		results = append(results, result)
	}
	return results, nil
}

func largestError(b compute.Backend, graphs []*data.Graph, c int) (largest float64, err error) {
	random, lambda := rand.New(rand.NewPCG(1, 1)), 0.8/float64(c-1)
	var edges []data.Edge
	for at := range c * c {
		if at/c < at%c {
			edges = append(edges, data.Edge{From: at / c, To: at % c, Weight: random.Float64()})
		}
	}
	hidden, err := data.NewGraph(c, edges)
	if err != nil {
		return 0, err
	}
	var similarity, rests, byS []float64
	byH := make([]float64, c*c)
	for _, g := range graphs {
		s := mat.NewDense(g.Order(), c, nil)
		s.Apply(func(int, int, float64) float64 { return random.Float64() }, s)
		exact, err := kernel.Exact(g, hidden, kernel.Options{Lambda: lambda, Similarity: s})
		if err != nil {
			return 0, err
		}
		similarity, rests = append(similarity, s.RawMatrix().Data...), append(rests, exact.Value-float64(g.Order()*c))
		byS = append(byS, exact.BySimilarity.RawMatrix().Data...)
		floats.Add(byH, exact.ByHidden.RawMatrix().Data)
	}

	got, err := MustNewExec(b, func(h, s *Node) []*Node {
		rest := kernel.Layer{
			Graphs: kernel.Pack(h.Graph(), dtypes.Float32, graphs...), Lambda: Scalar(h.Graph(), dtypes.Float32, lambda),
			Hidden: ConvertDType(h, dtypes.Float32), Similarity: ConvertDType(s, dtypes.Float32), Solver: fixedpoint.Settings{OneNorm: true},
		}.Build().Rest
		return append(autodiff.Gradient(ReduceAllSum(rest), h, s), ConvertDType(rest, dtypes.Float64))
	}).Call(tensors.FromFlatDataAndDimensions(hidden.Adjacency().RawMatrix().Data, 1, c, c), tensors.FromFlatDataAndDimensions(similarity, len(similarity)/c, 1, c))
	if err != nil {
		return 0, err
	}
	for i, want := range [][]float64{byH, byS, rests} {
		largest = max(largest, floats.Distance(tensors.MustCopyFlatData[float64](got[i]), want, 2)/floats.Norm(want, 2))
	}
	return largest, nil
}
