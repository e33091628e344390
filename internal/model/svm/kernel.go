// Package svm holds the graph kernels that the paper compares with, and the SVM that classifies
// by them. Each kernel is a dot product of counts, so a trained model needs no training graphs.
//
// The kernels read vertex labels and not attributes. Only the walk kernel reads edge weights.
package svm

import (
	"maps"
	"math"
	"slices"

	"github.com/gomlx/gomlx/support/xslices"
	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg"
	"github.com/grwnn/grwnn/internal/graphalg/exact"
)

// The kernels' names, as saved models hold them.
const (
	ShortestPaths = "sp"
	Graphlets     = "gr"
	Subtrees      = "wl"
	Walks         = "rw"
)

// Kernel is one kernel with its parameter.
type Kernel struct {
	Name string `json:"name"`
	// Depth is the number of WL's refinements, and Lambda the decay of the walk kernel.
	Depth  int     `json:"depth,omitzero"`
	Lambda float64 `json:"lambda,omitzero"`
}

// Counts is a sparse vector, with ascending keys.
type Counts struct {
	Keys   []uint64  `json:"keys"`
	Values []float64 `json:"values"`
}

func sorted(counts map[uint64]float64) Counts {
	keys := slices.Sorted(maps.Keys(counts))
	return Counts{keys, xslices.Map(keys, func(key uint64) float64 { return counts[key] })}
}

// Dot is the kernel's value.
func (c Counts) Dot(other Counts) (sum float64) {
	for i, j := 0, 0; i < len(c.Keys) && j < len(other.Keys); {
		switch {
		case c.Keys[i] < other.Keys[j]:
			i++
		case c.Keys[i] > other.Keys[j]:
			j++
		default:
			sum, i, j = sum+c.Values[i]*other.Values[j], i+1, j+1
		}
	}
	return sum
}

// Count returns what the kernel counts in g. Whole is false if that is a series with no sum.
func (k Kernel) Count(g *data.Graph) (counts Counts, whole bool) {
	switch k.Name {
	case ShortestPaths:
		return sorted(shortestPaths(g)), true
	case Graphlets:
		return Counts{[]uint64{0, 1, 2, 3, 4, 5, 6, 7}, graphlets(g)}, true
	case Subtrees:
		return sorted(subtrees(g, k.Depth)), true
	default:
		return walks(g, k.Lambda)
	}
}

// colours hashes each vertex's labels.
func colours(g *data.Graph) []uint64 {
	all := make([]uint64, g.Order())
	for _, column := range g.Labels {
		for v, label := range column {
			all[v] = graphalg.Scramble(all[v] + uint64(label))
		}
	}
	return all
}

// subtrees counts the colours of every round of Weisfeiler-Lehman refinement (Shervashidze et al., 2011).
func subtrees(g *data.Graph, depth int) map[uint64]float64 {
	counts, current, next := map[uint64]float64{}, colours(g), make([]uint64, g.Order())
	for round := 0; ; round++ {
		for _, colour := range current {
			counts[colour]++
		}
		if round == depth {
			return counts
		}
		for v, colour := range current {
			sum := graphalg.Scramble(^colour)
			for u := range g.Neighbours(v) {
				sum += graphalg.Scramble(current[u])
			}
			next[v] = graphalg.Scramble(sum)
		}
		current, next = next, current
	}
}

// shortestPaths counts the ordered pairs of vertices by their labels and distance (Borgwardt and Kriegel, 2005).
func shortestPaths(g *data.Graph) map[uint64]float64 {
	own := colours(g)
	palette := slices.Compact(slices.Sorted(slices.Values(own)))
	kind, sources := make([]int, len(own)), make([][]int, len(palette))
	for v, colour := range own {
		kind[v], _ = slices.BinarySearch(palette, colour)
		sources[kind[v]] = append(sources[kind[v]], v)
	}
	counts, search := map[uint64]float64{}, graphalg.NewSearch(neighbourLists(g))
	for from, group := range sources {
		var found [][]float64 // by distance − 1, and kind
		for _, source := range group {
			search.Run(int32(source))
			for _, u := range search.Order[1:] {
				d := int(search.Distance[u]) - 1
				if d == len(found) {
					found = append(found, make([]float64, len(palette)))
				}
				found[d][kind[u]]++
			}
		}
		for d, row := range found {
			for to, count := range row {
				if count > 0 {
					counts[graphalg.Scramble(graphalg.Scramble(^palette[from]+uint64(d))+palette[to])] = count
				}
			}
		}
	}
	return counts
}

func neighbourLists(g *data.Graph) [][]int32 {
	lists := make([][]int32, g.Order())
	for v := range lists {
		lists[v] = make([]int32, 0, g.Degree(v))
		for u := range g.Neighbours(v) {
			if u != v {
				lists[v] = append(lists[v], int32(u))
			}
		}
	}
	return lists
}

// walks returns λ^(l/2) times the number of walks of each length l. With no labels, the common walks
// of two graphs are all pairs of their walks, so the dot product is the geometric kernel.
func walks(g *data.Graph, lambda float64) (counts Counts, whole bool) {
	series := exact.NewSeries(math.Sqrt(lambda), g.MulVec, slices.Repeat([]float64{1}, g.Order()))
	for length := range uint64(5000) {
		total := floats.Sum(series.Term)
		if total < 1e-12 || total > 1e100 {
			return counts, total < 1
		}
		counts.Keys, counts.Values = append(counts.Keys, length), append(counts.Values, total)
		series.Advance()
	}
	return counts, false
}
