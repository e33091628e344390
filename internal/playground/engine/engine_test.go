package engine_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/playground/engine"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// draw returns the graph with these colours, in which v > u are joined with weight(v, u).
func draw(colours []int, weight func(v, u int) float64) engine.Graph {
	g := engine.Graph{Colours: colours}
	for v := range colours {
		g.Weights = append(g.Weights, make([]float64, len(colours)))
		for u := range v {
			g.Weights[v][u] = weight(v, u)
			g.Weights[u][v] = g.Weights[v][u]
		}
	}
	return g
}

func ring(colours ...int) engine.Graph {
	return draw(colours, func(v, u int) float64 {
		if v-u == 1 || v-u == len(colours)-1 {
			return 1
		}
		return 0
	})
}

func complete(weight float64, colours ...int) engine.Graph {
	return draw(colours, func(int, int) float64 { return weight })
}

func random(r *rand.Rand, colours int) engine.Graph {
	labels := make([]int, 1+r.IntN(8))
	for v := range labels {
		labels[v] = r.IntN(colours)
	}
	return draw(labels, func(int, int) float64 { return []float64{0, 0, 1, r.Float64()}[r.IntN(4)] })
}

func asData(t *testing.T, g engine.Graph) *data.Graph {
	var edges []data.Edge
	for v := range g.Order() {
		for u, weight := range g.Neighbours(v) {
			edges = append(edges, data.Edge{From: v, To: u, Weight: weight})
		}
	}
	graph := Must(data.NewGraph(g.Order(), edges))(t)
	graph.Labels = [][]int{g.Colours}
	return graph
}

func TestTheNumbersAreTheLibrarys(t *testing.T) {
	r, diverged := rand.New(rand.NewPCG(1, 2)), 0
	for trial := range 200 {
		e := engine.Example{G: random(r, 1+trial%3), H: random(r, 1+trial%3), Lambda: 0.01 + 0.4*r.Float64(), Step: 3}
		g, h, options := asData(t, e.G), asData(t, e.H), kernel.Options{Lambda: e.Lambda, Labelled: true}
		n := engine.Compute(e)
		walks := Must(kernel.Walks(g, h, 8, options))(t)
		Near(t, "walks", n.Walks[:9], walks, 1e-12)
		Near(t, "walks from all pairs", []float64{floats.Sum(n.WalksFrom[8])}, walks[8:], 1e-12)
		partial := walks[0] + e.Lambda*(walks[1]+e.Lambda*(walks[2]+e.Lambda*walks[3]))
		Near(t, "three iterations", []float64{floats.Sum(n.Z), n.Sums[3]}, []float64{partial, partial}, 1e-12)
		if len(n.Product) != Must(kernel.Product(g, h, options))(t).Size() || n.Limit != nil && *n.Guaranteed > *n.Limit*(1+1e-9) {
			t.Errorf("trial %d has the wrong product graph, or a guarantee beyond the limit", trial)
		}

		want, err := kernel.Exact(g, h, options)
		if divergence, is := errors.AsType[*kernel.DivergenceError](err); is != n.Diverges {
			t.Fatalf("trial %d diverges: %v, but the library says %v", trial, n.Diverges, err)
		} else if is {
			diverged++
			Near(t, "limit", []float64{*n.Limit}, []float64{divergence.Limit}, 1e-9)
			continue
		}
		Near(t, "kernel", []float64{*n.ClosedForm, n.Rate}, []float64{want.Value, want.Radius}, 1e-10)
		Near(t, "z", n.FixedPoint, want.Z.RawMatrix().Data, 1e-10)
	}
	if diverged < 10 || diverged > 190 {
		t.Errorf("%d of 200 trials diverged, so one side of the limit was hardly tried", diverged)
	}
}

func TestPastTheLimitTheFormulaIsNoSum(t *testing.T) {
	k5 := complete(1, make([]int, 5)...)
	n := engine.Compute(engine.Example{G: k5, H: k5, Lambda: 0.1})
	Near(t, "K5", []float64{*n.ClosedForm, *n.Limit, *n.Guaranteed, n.Changes[9] / n.Changes[8]}, []float64{25 / (1 - 1.6), 1. / 16, 1. / 16, 1.6}, 1e-12)
	if !n.Diverges || n.Needed != 0 || n.FixedPoint != nil {
		t.Errorf("diverges %v, settles after %d, at %v", n.Diverges, n.Needed, n.FixedPoint)
	}
}

// JSON has no infinity and no NaN, so the page would get an error in place of its numbers.
func TestTheExtremesStayFinite(t *testing.T) {
	graphs := []engine.Graph{complete(1, 0), complete(0, 1, 2), complete(1, make([]int, 8)...), complete(0.001, 0, 0)}
	for _, g := range graphs {
		for _, h := range graphs {
			for _, lambda := range []float64{5e-324, 1. / 49, 1, 10} {
				e := engine.Example{G: g, H: h, Rival: h, Lambda: lambda, Step: 100}
				Must(json.Marshal([]any{engine.Compute(e), engine.Compare(e), engine.Learn(e)}))(t)
			}
		}
	}
}

func rings() engine.Example {
	return engine.Example{G: ring(1, 2, 1, 2, 1, 2), Rival: ring(1, 1, 1, 2, 2, 2), H: complete(0.5, 1, 1, 2, 2), Lambda: 0.2}
}

func TestTheGradientIsTheRatiosSlope(t *testing.T) {
	for _, edge := range [][2]int{{0, 1}, {1, 3}} {
		logRatio := func(change float64) float64 {
			e := rings()
			e.H.Weights[edge[0]][edge[1]] += change
			e.H.Weights[edge[1]][edge[0]] += change
			return math.Log(engine.Compare(e).Ratio)
		}
		slope := (logRatio(1e-6) - logRatio(-1e-6)) / 2e-6
		Near(t, "gradient", []float64{engine.Compare(rings()).Gradient[edge[0]][edge[1]]}, []float64{slope}, 1e-6)
	}
}

func train(t *testing.T, e engine.Example) engine.Example {
	for range 1000 {
		weights := engine.Learn(e)
		if weights == nil {
			return e
		}
		e.H.Weights = weights
	}
	t.Fatal("the training does not end")
	return e
}

func TestTheHiddenGraphKeepsTheEdgesBetweenUnlikeColours(t *testing.T) {
	learnt := train(t, rings()).H.Weights
	if want := []float64{0, 0, 1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0}; !slices.Equal(slices.Concat(learnt...), want) {
		t.Error(learnt)
	}
}

func TestTrainingStopsShortOfTheLimit(t *testing.T) {
	e := rings()
	e.Lambda = 0.3 // with full weights λρ would be 1.2
	if c := engine.Compare(train(t, e)); c.Rate > 0.9 || c.Rate < 0.89 {
		t.Error("training ended at λρ =", c.Rate)
	}
}

func TestNothingTellsAHexagonFromTwoTriangles(t *testing.T) {
	plain := make([]int, 6)
	triangles := draw(plain, func(v, u int) float64 { return float64(1 - (v/3 - u/3)) })
	e := engine.Example{G: ring(plain...), Rival: triangles, H: complete(0.5, 0, 0, 0), Lambda: 0.2}
	if pieces := engine.Compute(e).Pieces; engine.Learn(e) != nil || pieces != [4]int{1, 1, 2, 1} {
		t.Error("a step was taken, or the pieces are", pieces)
	}
}
