package batch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestRandomBatchesShareFewShapes(t *testing.T) {
	p, random, shapes := NewPacker(catalog.MUTAG().Graphs, nil, 64, dtypes.Float32), rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for range 1000 {
		picked := random.Perm(188)[:64]
		capacity := p.capacity(p.need(picked))
		if rows, need := capacity[0], p.need(picked)[0]; rows <= need || float64(rows) > 1.6*float64(need) || rows%Block != 0 {
			t.Fatalf("%d rows for %d vertices", rows, need)
		}
		shapes[fmt.Sprint(capacity)] = true
	}
	if len(shapes) > 2 {
		t.Error(shapes)
	}
}

// A leaf has three entries: its neighbour, its absent hub, and its place in a chunk of the hub's.
// The deeper levels add a sixteenth of that last one, and so on.
func TestAHubDoesNotWidenEveryRow(t *testing.T) {
	for _, leaves := range []int{3000, 100_000} {
		var edges []data.Edge
		for v := range leaves {
			edges = append(edges, data.Edge{From: leaves, To: v})
		}
		entries := 0
		for _, tensor := range NewPacker([]*data.Graph{Must(data.NewGraph(leaves+1, edges))(t)}, nil, 1, dtypes.Float32).Pack([]int{0})[4:] { // the adjacency
			entries += tensor.Size()
		}
		if entries > 3*leaves+leaves/10 {
			t.Errorf("%d entries for %d edges", entries, leaves)
		}
	}
}

func TestMicroBatchesHoldEachGraphOnceInTwoShapes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	graphs := append(catalog.MUTAG().Graphs, RandomGraph(random, 1200, 0.002, false, false))
	p, shapes := NewPacker(graphs, nil, 64, dtypes.Float32).InMicroBatches(300), map[string]bool{}
	rows, vertices := 0, 0
	for range 200 {
		picked := random.Perm(len(graphs))[:64]
		microBatches := p.Split(picked)
		if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(microBatches...))), slices.Sorted(slices.Values(picked))) {
			t.Fatalf("%v is split into %v", picked, microBatches)
		}
		for _, micro := range microBatches {
			capacity := p.capacity(p.need(micro))
			shapes[fmt.Sprint(capacity)], rows, vertices = true, rows+capacity[0], vertices+p.need(micro)[0]
			if len(micro) > p.Slots() {
				t.Fatalf("%d graphs in %d slots", len(micro), p.Slots())
			}
		}
	}
	if len(shapes) != 2 || float64(rows) > 1.25*float64(vertices) {
		t.Errorf("%d rows for %d vertices, in the shapes %v", rows, vertices, shapes)
	}
}

func TestEveryLevelOfTheAdjacencyIsSummed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	var spokes []data.Edge
	for v := range 900 {
		spokes = append(spokes, data.Edge{From: 900, To: v, Weight: 1 + random.Float64()})
	}
	graphs := []*data.Graph{RandomGraph(random, 40, 0.7, true, true), Must(data.NewDirectedGraph(901, spokes))(t), RandomGraph(random, 9, 0.3, false, false)}
	p := NewPacker(graphs, nil, 3, dtypes.Float64)
	if p.Levels < 3 || p.ReverseLevels < 2 {
		t.Fatalf("the format is %+v", p.Format)
	}
	rows := p.capacity(p.need(p.All()))[0]
	x, ahead, behind, at := make([]float64, rows), make([]float64, rows), make([]float64, rows), 0
	for _, g := range graphs {
		n := g.Order()
		for v := range n {
			x[at+v] = random.Float64()
		}
		g.MulVec(ahead[at:][:n], x[at:][:n])
		g.Reverse().MulVec(behind[at:][:n], x[at:][:n])
		at += n
	}
	got := Compute(t, XLA(t), dtypes.Float64, func(in []*graph.Node) []*graph.Node {
		b := p.AsConstants(in[0].Graph())
		twice := graph.BroadcastPrefix(graph.InsertAxes(in[0], -1), 2)
		return []*graph.Node{b.Adjacency.Times(in[0], 0), b.Reverse.Times(twice, 1)}
	}, x)
	Near(t, "A·x", got[0], ahead, 1e-12)
	Near(t, "two copies of Aᵀ·x", got[1], slices.Repeat(behind, 2), 1e-12)
}

func TestHubsOfOneChunkAreSummed(t *testing.T) {
	var path []data.Edge // of which one vertex has three more neighbours
	for v := range 199 {
		path = append(path, data.Edge{From: v, To: v + 1, Weight: 1})
	}
	for _, v := range []int{50, 90, 130} {
		path = append(path, data.Edge{From: 7, To: v, Weight: 1})
	}
	g := Must(data.NewGraph(200, path))(t)
	p := NewPacker([]*data.Graph{g, g}, nil, 2, dtypes.Float64)
	rows := p.capacity(p.need(p.All()))[0]
	x, want := append(xslices.Iota(1.0, 400), make([]float64, rows-400)...), make([]float64, rows)
	g.MulVec(want[:200], x[:200])
	g.MulVec(want[200:400], x[200:400])
	got := Compute(t, XLA(t), dtypes.Float64, func(in []*graph.Node) []*graph.Node {
		a := p.AsConstants(in[0].Graph()).Adjacency
		if a.hubs == nil || !a.hubs.isIdentity() {
			t.Errorf("the format is %+v", p.Format)
		}
		return []*graph.Node{a.Times(in[0], 0)}
	}, x)
	Near(t, "A·x", got[0], want, 0)
}

func TestSumsByGraphAgreeInShortAndLongBatches(t *testing.T) {
	for _, order := range []int{5, 3000} { // the second is added up by a product
		graphs := []*data.Graph{Must(data.NewGraph(order, nil))(t), Must(data.NewGraph(2, nil))(t)}
		packer := NewPacker(graphs, nil, 3, dtypes.Float64)
		OnBothBackends(t, func(t *testing.T, b compute.Backend) {
			got := Compute(t, b, dtypes.Float64, func(in []*graph.Node) []*graph.Node {
				packed := packer.AsConstants(in[0].Graph())
				everyRow := graph.BroadcastToDims(in[0], packed.Mask.Shape().Dim(0), 2) // padding too, which must not count
				sums := packed.SumByGraph(everyRow)
				return []*graph.Node{sums, autodiff.Gradient(graph.ReduceAllSum(sums), in[0])[0]}
			}, [][]float64{{1, 10}})
			n := float64(order)
			Near(t, "the sums", got[0][:4], []float64{n, 10 * n, 2, 20}, 0)
			Near(t, "their gradient", got[1], []float64{n + 2, n + 2}, 0)
		})
	}
}
