package structure

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/internal/graphalg"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// exactReturns takes the diagonals of the powers of the walk's matrix, one after another.
func exactReturns(g *data.Graph) (all []float64) {
	a, step := g.Adjacency(), mat.NewDense(g.Order(), g.Order(), nil)
	step.Apply(func(v, u int, _ float64) float64 { return min(1, 1e9*(a.At(v, u)+a.At(u, v))) }, step)
	for v := range g.Order() {
		floats.Scale(1/max(1, floats.Sum(step.RawRowView(v))), step.RawRowView(v))
	}
	for length := 2; length <= LongestReturn; length++ {
		var power mat.Dense
		power.Pow(step, length)
		for v := range g.Order() {
			all = append(all, power.At(v, v))
		}
	}
	return all
}

// renumbered returns an undirected graph in which vertex v has the number order[v].
func renumbered(t *testing.T, g *data.Graph, order []int) *data.Graph {
	var edges []data.Edge
	for e := range g.Edges() {
		edges = append(edges, data.Edge{From: order[e.From], To: order[e.To]})
	}
	return Must(data.NewGraph(g.Order(), edges))(t)
}

func TestReturnProbabilitiesAreExactUpToDegreeFour(t *testing.T) {
	looped := Must(data.NewDirectedGraph(4, []data.Edge{{From: 0, To: 0}, {From: 0, To: 1, Weight: 7}, {From: 1, To: 0}, {From: 2, To: 1}}))(t)
	for _, g := range append(catalog.MUTAG().Graphs[:20:20], Complete(5, 1), Complete(1, 0), looped) {
		if off := floats.Distance(slices.Concat(ReturnProbabilities(g)...), exactReturns(g), 1); !(off < 1e-12) {
			t.Errorf("graph %q is off by %v", g.Name, off)
		}
	}
}

func TestCutWalksStayWithinTheirBoundWhateverTheOrderOfTheVertices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := slices.Collect(RandomGraph(random, 200, 0.02, false, false).Edges())
	for v := 1; v < 150; v++ {
		edges = append(edges, data.Edge{To: v})
	}
	g, order := Must(data.NewGraph(200, edges))(t), random.Perm(200)
	got := ReturnProbabilities(g)
	missed := floats.SubTo(make([]float64, 200*len(got)), exactReturns(g), slices.Concat(got...))
	if slices.Min(missed) < -1e-12 || slices.Max(missed) > LongestReturn*negligibleFlow || slices.Max(missed) < 1e-6 {
		t.Errorf("the cuts lose from %v to %v", slices.Min(missed), slices.Max(missed))
	}
	for length, column := range ReturnProbabilities(renumbered(t, g, order)) {
		back := make([]float64, len(order))
		for v, number := range order {
			back[v] = column[number]
		}
		Near(t, "renumbered", back, got[length], 1e-12)
	}
}

func TestAStepNeverCrossesAllEdgesOfALargeHub(t *testing.T) {
	var spokes []data.Edge
	for v := range 1000 {
		spokes = append(spokes, data.Edge{To: v + 1})
	}
	atHub, next := distribution{mass: make([]float64, 1001)}, distribution{mass: make([]float64, 1001)}
	atHub.add([]int32{0}, 1)
	star := Must(data.NewGraph(1001, spokes))(t)
	if next.follow(&atHub, graphalg.EitherWay(star), negligibleFlow); len(next.support) != 0 {
		t.Errorf("a leaf's walk goes on to %d vertices", len(next.support))
	}
	Near(t, "the hub's own returns", []float64{ReturnProbabilities(star)[0][0], ReturnProbabilities(star)[6][0]}, []float64{1, 1}, 1e-9)
}
