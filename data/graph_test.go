package data_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestSpectralRadiusMatchesTheEigenvalues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 40 {
		g := RandomGraph(random, 1+i, 2.5/float64(1+i), i%2 == 0, i%3 == 0)
		var eigen mat.Eigen
		eigen.Factorize(g.Adjacency(), mat.EigenNone)
		want := 0.0
		for _, value := range eigen.Values(nil) {
			want = max(want, cmplx.Abs(value))
		}
		Near(t, fmt.Sprint("graph ", i), []float64{1 + g.SpectralRadius()}, []float64{1 + want}, 1e-9)
	}
}

func TestSpectralRadiusOfALongPath(t *testing.T) {
	var edges []data.Edge
	for v := range 999 {
		edges = append(edges, data.Edge{From: v, To: v + 1})
	}
	Near(t, "undirected", []float64{Must(data.NewGraph(1000, edges))(t).SpectralRadius()}, []float64{2 * math.Cos(math.Pi/1001)}, 1e-10)
	Near(t, "directed", []float64{Must(data.NewDirectedGraph(1000, edges))(t).SpectralRadius()}, []float64{0}, 0)
}

func TestImpossibleEdgesAreErrors(t *testing.T) {
	for _, edges := range [][]data.Edge{
		{{To: 2}}, {{From: -1}}, {{To: 1, Weight: -1}}, {{To: 1, Weight: math.NaN()}}, {{To: 1, Weight: math.Inf(1)}}, {{To: 1, Weight: 2}, {From: 1, Weight: 3}},
	} {
		if _, err := data.NewGraph(2, edges); err == nil {
			t.Errorf("%v was accepted", edges)
		}
	}
}

func ExampleNewGraph() {
	g, _ := data.NewGraph(3, []data.Edge{{From: 0, To: 1}, {From: 2, To: 1, Weight: 0.5}})
	fmt.Println(mat.Formatted(g.Adjacency()))
	// Output:
	// ⎡  0    1    0⎤
	// ⎢  1    0  0.5⎥
	// ⎣  0  0.5    0⎦
}
