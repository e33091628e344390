package kernel_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/kernel"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestMatrixMatchesExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	var graphs []*data.Graph
	for i := range 6 {
		g := RandomGraph(random, 1+2*i, 0.4, i%3 == 2, i%2 == 1)
		g.Labels = [][]int{make([]int, g.Order())}
		for v := range g.Order() {
			g.Labels[0][v] = random.IntN(2)
		}
		graphs = append(graphs, g)
	}
	for _, o := range []kernel.Options{{}, {Labelled: true}, {Probabilistic: true}, {Labelled: true, Probabilistic: true}} {
		o.Lambda = 0.04
		square, wide := Must(kernel.Matrix(t.Context(), graphs, nil, o))(t), Must(kernel.Matrix(t.Context(), graphs[:2], graphs, o))(t)
		for i, g := range graphs {
			for j, h := range graphs {
				Near(t, fmt.Sprint(o, i, j), []float64{square.At(i, j)}, []float64{Must(kernel.Exact(g, h, o))(t).Value}, 1e-12)
			}
		}
		Near(t, "two collections", wide.RawRowView(1), square.RawRowView(1), 1e-12)
	}
}

func TestADivergentSeriesIsRefusedWithItsLimit(t *testing.T) {
	k5 := Complete(5, 0)
	k5.Labels = [][]int{{0, 0, 0, 0, 0}}
	for _, o := range []kernel.Options{{Lambda: 0.1}, {Lambda: 1.0 / 16}, {Lambda: 0.1, Labelled: true}} {
		_, exact := kernel.Exact(k5, k5, o)
		_, matrix := kernel.Matrix(t.Context(), []*data.Graph{k5}, nil, o)
		for _, err := range []error{exact, matrix} {
			divergence, ok := errors.AsType[*kernel.DivergenceError](err)
			if !ok {
				t.Fatalf("%+v: got %v", o, err)
			}
			Near(t, "limit", []float64{divergence.Limit}, []float64{1.0 / 16}, 1e-10)
		}
	}
	// With distinct labels the product is K5 itself, whose limit is 1/4.
	k5.Labels = [][]int{{0, 1, 2, 3, 4}}
	Near(t, "labelled", Must(kernel.Matrix(t.Context(), []*data.Graph{k5}, nil, kernel.Options{Lambda: 0.1, Labelled: true}))(t).RawRowView(0), []float64{5 / 0.6}, 1e-12)
}

func TestImpossibleOptionsAreErrors(t *testing.T) {
	for _, o := range []kernel.Options{{}, {Lambda: -1}, {Lambda: 0.1, Labelled: true},
		{Lambda: 0.1, Start: mat.NewDense(1, 2, nil)}, {Lambda: 0.1, Similarity: mat.NewDense(2, 2, []float64{1, 1, 1, -1})}} {
		if _, err := kernel.Exact(Complete(2, 0), Complete(2, 0), o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

// Regular graphs of n and n′ vertices and degrees d and d′ give n·n′/(1 − λ·d·d′).
func ExampleExact() {
	k4, _ := data.NewGraph(4, []data.Edge{{From: 0, To: 1}, {From: 0, To: 2}, {From: 0, To: 3}, {From: 1, To: 2}, {From: 1, To: 3}, {From: 2, To: 3}})
	solution, _ := kernel.Exact(k4, k4, kernel.Options{Lambda: 0.1})
	fmt.Printf("%.1f\n", solution.Value)
	_, err := kernel.Exact(k4, k4, kernel.Options{Lambda: 0.2})
	fmt.Println(err)
	// Output:
	// 160.0
	// the series diverges at λ = 0.2: λ must be below 0.111111, one over the spectral radius of the product graph
}

func TestTheAttributedMatrixIsTheExactKernel(t *testing.T) {
	graphs := catalog.MUTAG().Graphs[:2]
	for i, g := range graphs {
		g.Attributes = mat.NewDense(g.Order(), 2, nil)
		g.Attributes.Apply(func(v, column int, _ float64) float64 { return float64((v + i) % (3 + column) * (1 + 99*column)) }, g.Attributes)
	}
	for _, labelled := range []bool{false, true} {
		o := kernel.Options{Lambda: 0.1, Attributed: true, Labelled: labelled}
		got := Must(kernel.Matrix(t.Context(), graphs[:1], graphs[1:], o))(t).At(0, 0)
		Near(t, "the kernel", []float64{got}, []float64{Must(kernel.Exact(graphs[0], graphs[1], o))(t).Value}, 1e-10)
	}
}
