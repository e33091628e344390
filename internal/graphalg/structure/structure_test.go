package structure

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// reference is one molecule of testdata/reference.py.
type reference struct {
	Vertices int
	Edges    []Pair
	Cycles   []CycleCounts
	Tree     Tree
	Fiedler  []float64
}

// inEveryOrder checks each molecule as it is numbered and in five other orders. Vertex v has the number order[v].
func inEveryOrder(t *testing.T, check func(t *testing.T, want reference, g *data.Graph, order []int)) {
	var file struct{ Molecules map[string]reference }
	Must(0, json.Unmarshal(Must(os.ReadFile("testdata/reference.json"))(t), &file))(t)
	for name, want := range file.Molecules {
		t.Run(name, func(t *testing.T) {
			var edges []data.Edge
			for _, e := range want.Edges {
				edges = append(edges, data.Edge{From: int(e[0]), To: int(e[1])})
			}
			g, random := Must(data.NewGraph(want.Vertices, edges))(t), rand.New(rand.NewPCG(1, 1))
			order := slices.Sorted(slices.Values(random.Perm(want.Vertices)))
			for range 6 {
				check(t, want, renumbered(t, g, order), order)
				order = random.Perm(want.Vertices)
			}
		})
	}
}

func TestCyclesAgreeWithNetworkX(t *testing.T) {
	inEveryOrder(t, func(t *testing.T, want reference, g *data.Graph, order []int) {
		counts := Must(InducedCycles(g))(t)
		for i, e := range want.Edges {
			if got := counts[NewPair(int32(order[e[0]]), int32(order[e[1]]))]; got != want.Cycles[i] {
				t.Errorf("edge %v is on %v cycles, want %v", e, got, want.Cycles[i])
			}
		}
	})
}

func TestEigenvectorsAgreeWithNumPyUpToTheirSign(t *testing.T) {
	inEveryOrder(t, func(t *testing.T, want reference, g *data.Graph, order []int) {
		values := Must(Fiedler(g))(t)
		for _, e := range want.Edges {
			if want.Fiedler == nil { // its eigenvalue is repeated
				return
			}
			got, slope := values[order[e[0]]]-values[order[e[1]]], want.Fiedler[e[0]]-want.Fiedler[e[1]]
			if math.Abs(math.Abs(got)-math.Abs(slope)) > 1e-9 {
				t.Errorf("the slope of edge %v is %v, want ±%v", e, got, slope)
			}
		}
	})
}

// outline lists a tree's clusters, and how many vertices the ends of each edge share. All spanning trees
// of the largest weight have the same outline. Without ties, it lists the edges themselves.
func outline(t Tree, number func(int32) int, ties bool) string {
	var clusters, edges []string
	for i, members := range t.Members {
		var numbers []int
		for _, v := range members {
			numbers = append(numbers, number(v))
		}
		slices.Sort(numbers)
		clusters = append(clusters, fmt.Sprint(t.Kinds[i], numbers))
	}
	for _, e := range t.Edges {
		edge := fmt.Sprint(shared(t.Members[e[0]], t.Members[e[1]]))
		if !ties {
			edge = min(clusters[e[0]], clusters[e[1]]) + "–" + max(clusters[e[0]], clusters[e[1]])
		}
		edges = append(edges, edge)
	}
	slices.Sort(clusters)
	slices.Sort(edges)
	return strings.Join(slices.Concat(clusters, edges), ", ")
}

func TestJunctionTreesAgreeWithPyTorchGeometric(t *testing.T) {
	inEveryOrder(t, func(t *testing.T, want reference, g *data.Graph, order []int) {
		name := path.Base(t.Name())
		ties := slices.Contains([]string{"cubane", "morphine", "pyrene"}, name)
		if name == "a_cyclophane" { // it leaves one ring apart that lies wholly within the bridged cluster
			bridged := slices.Index(want.Tree.Kinds, Bridged)
			want.Tree = Tree{Members: want.Tree.Members[bridged:][:1], Kinds: []int{Bridged}}
		}
		got := outline(Must(JunctionTree(g))(t), func(v int32) int { return int(v) }, ties)
		if theirs := outline(want.Tree, func(v int32) int { return order[v] }, ties); got != theirs {
			t.Fatalf("got  %s\nwant %s", got, theirs)
		}
	})
}

func TestLoopsDirectionsAndWeightsAreIgnored(t *testing.T) {
	g := Must(data.NewDirectedGraph(4, []data.Edge{{From: 0, To: 1, Weight: 5}, {From: 1, To: 0}, {From: 2, To: 1}, {From: 2, To: 0}, {From: 2, To: 2}}))(t)
	if got := fmt.Sprint(Must(InducedCycles(g))(t), Must(JunctionTree(g))(t)); got != "map[[0 1]:[1 0 0 0] [0 2]:[1 0 0 0] [1 2]:[1 0 0 0]] {[[0 1 2]] [0] []}" {
		t.Error(got)
	}
}

func TestGraphsThatWouldTakeTooLongAreRefused(t *testing.T) {
	dense := RandomGraph(rand.New(rand.NewPCG(1, 1)), 2100, 0.02, false, false)
	_, cycles := InducedCycles(dense)
	_, tree := JunctionTree(dense)
	_, eigenvector := Fiedler(dense)
	for want, err := range map[string]error{"too dense": cycles, "more than 256 independent cycles": tree, "at most 2000": eigenvector} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
