package twin

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// cycles returns the disjoint union of cycles with these lengths, numbered at random.
func cycles(random *rand.Rand, lengths ...int) (g Graph) {
	for _, n := range lengths {
		first := int32(len(g.Colours))
		for v := range int32(n) {
			u := first + (v+1)%int32(n)
			g.Colours, g.Arcs = append(g.Colours, 0), append(g.Arcs, Arc{first + v, u, 0}, Arc{u, first + v, 0})
		}
	}
	return shuffled(random, g)
}

func shuffled(random *rand.Rand, g Graph) Graph {
	order := byColour(g.Colours)
	random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return g.renumbered(order)
}

func first(graphs []Graph) []int { return First(len(graphs), func(i int) Graph { return graphs[i] }) }

func TestGraphsThatRefinementConfusesAreToldApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var graphs []Graph
	for range 2 {
		graphs = append(graphs, cycles(random, 12), cycles(random, 6, 6), cycles(random, 3, 4, 5), cycles(random, 3, 3, 6))
	}
	if got := first(graphs); !slices.Equal(got, []int{0, 1, 2, 3, 0, 1, 2, 3}) {
		t.Error(got)
	}
}

// There are 156 graphs on six vertices, and 218 directed graphs on four (OEIS A000088 and A000273).
func TestEveryNumberingOfEverySmallGraph(t *testing.T) {
	for _, c := range []struct {
		order    int32
		directed bool
		want     int
	}{{6, false, 156}, {4, true, 218}} {
		var pairs []Arc
		for u := range c.order {
			for v := range c.order {
				if u < v || u > v && c.directed {
					pairs = append(pairs, Arc{u, v, 0})
				}
			}
		}
		found := First(1<<len(pairs), func(set int) Graph {
			g := Graph{Colours: make([]uint64, c.order)}
			for bit, a := range pairs {
				if set>>bit&1 == 1 && c.directed {
					g.Arcs = append(g.Arcs, a)
				} else if set>>bit&1 == 1 {
					g.Arcs = append(g.Arcs, a, Arc{a.To, a.From, 0})
				}
			}
			return g
		})
		if got := len(slices.Compact(slices.Sorted(slices.Values(found)))); got != c.want {
			t.Errorf("%+v: %d different graphs", c, got)
		}
	}
}

func TestColoursOfVerticesAndEdgesCount(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	ring := cycles(random, 5)
	vertex, edge := shuffled(random, ring), shuffled(random, ring)
	vertex.Colours[0], edge.Arcs[0].Colour = 1, 1
	if got := first([]Graph{ring, vertex, edge, shuffled(random, edge), shuffled(random, vertex)}); !slices.Equal(got, []int{0, 1, 2, 2, 1}) {
		t.Error(got)
	}
}
