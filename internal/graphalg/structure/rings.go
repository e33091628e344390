package structure

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/grwnn/grwnn/internal/graphalg"
)

// A ring is a cycle that is no sum, modulo 2, of shorter cycles: a relevant cycle (Vismara, 1997). Unlike a
// smallest set of smallest rings, the rings do not depend on the order of the vertices.
//
// Every ring is made of two shortest paths from any of its vertices. So a search from a vertex gives candidates,
// and one is kept if it is independent of all shorter ones. Other shortest paths to the same ends give rings too.

// maxChords bounds the independent cycles of a graph.
const maxChords = 256

// chordSet stands for a sum of cycles. It has a bit for each edge outside a spanning forest.
type chordSet [maxChords / 64]uint64

func (a chordSet) plus(b chordSet) chordSet {
	for i := range a {
		a[i] ^= b[i]
	}
	return a
}

// lowest returns the position of the first bit, or -1 if there is none.
func (a chordSet) lowest() int {
	for i, word := range a {
		if word != 0 {
			return 64*i + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// span holds independent sums of cycles, by their lowest bit.
type span map[int]chordSet

// reduce returns what is left of a sum beyond the span.
func (s span) reduce(sum chordSet) chordSet {
	for {
		known, found := s[sum.lowest()]
		if !found {
			return sum
		}
		sum = sum.plus(known)
	}
}

func (s span) add(sum chordSet) {
	if rest := s.reduce(sum); rest.lowest() >= 0 {
		s[rest.lowest()] = rest
	}
}

// chords gives each edge outside a spanning forest its bit.
func (a adjacency) chords() (map[Pair]chordSet, error) {
	chords := map[Pair]chordSet{}
	for s := range graphalg.Components(a) {
		for _, v := range s.Order {
			for _, u := range a[v] {
				if u < v || s.Parent[u] == v || s.Parent[v] == u {
					continue
				}
				if len(chords) == maxChords {
					return nil, fmt.Errorf("it has more than %d independent cycles, and the junction tree is for molecules", maxChords)
				}
				var own chordSet
				own[len(chords)/64] = 1 << (len(chords) % 64)
				chords[NewPair(u, v)] = own
			}
		}
	}
	return chords, nil
}

// candidate is the closed walk from a root to one end, on to the other end, and back. The ends are joined
// by an edge, or else through a top that is one step further from the root.
type candidate struct {
	root   int32
	ends   []int32 // and then the top, if there is one
	length int32
	sum    chordSet
}

// candidates lists those of a search.
func (a adjacency) candidates(s *graphalg.Search, chords map[Pair]chordSet) (found []candidate) {
	root, path := s.Order[0], make([]chordSet, len(a))
	through := func(from, to int32) chordSet { return path[from].plus(chords[NewPair(from, to)]) }
	for _, v := range s.Order[1:] {
		path[v] = through(s.Parent[v], v)
	}
	for _, v := range s.Order {
		var nearer []int32
		for _, u := range a[v] {
			if s.Distance[u] == s.Distance[v] && u < v {
				found = append(found, candidate{root, []int32{u, v}, 2*s.Distance[v] + 1, through(u, v).plus(path[v])})
			}
			if s.Distance[u] < s.Distance[v] {
				for _, other := range nearer {
					found = append(found, candidate{root, []int32{other, u, v}, 2 * s.Distance[v], through(other, v).plus(through(u, v))})
				}
				nearer = append(nearer, u)
			}
		}
	}
	return found
}

// ring is the vertices of one ring or, if it is bridged, of several that share more than two.
type ring struct {
	vertices []int32 // ascending
	bridged  bool
}

// rings returns the graph's rings, before those that are bridged are joined.
func (a adjacency) rings() (rings []ring, err error) {
	chords, err := a.chords()
	if err != nil {
		return nil, err
	}
	roots := map[int32]bool{} // every cycle has a chord
	for chord := range chords {
		roots[chord[0]] = true
	}
	s := graphalg.NewSearch(a)
	var candidates []candidate
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		s.Run(root)
		candidates = append(candidates, a.candidates(s, chords)...)
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(x.length, y.length) })

	shorter, added := span{}, 0
	for _, c := range candidates {
		for ; candidates[added].length < c.length; added++ {
			shorter.add(candidates[added].sum)
		}
		if shorter.reduce(c.sum).lowest() < 0 {
			continue
		}
		s.Run(c.root)
		found := a.onShortestPaths(s, c)
		if !slices.ContainsFunc(rings, func(r ring) bool { return slices.Equal(r.vertices, found) }) {
			rings = append(rings, ring{found, len(found) > int(c.length)})
		}
	}
	return rings, nil
}

// onShortestPaths returns a candidate's top, and the vertices of all shortest paths from its root to its ends.
func (a adjacency) onShortestPaths(s *graphalg.Search, c candidate) []int32 {
	found := slices.Clone(c.ends[:2])
	for next := 0; next < len(found); next++ {
		v := found[next]
		for _, u := range a[v] {
			if s.Distance[u] < s.Distance[v] && !slices.Contains(found, u) {
				found = append(found, u)
			}
		}
	}
	return slices.Sorted(slices.Values(append(found, c.ends[2:]...)))
}

// joinBridged joins rings that share more than two vertices, until none do.
func joinBridged(rings []ring) (apart []ring) {
	for _, r := range rings {
		for {
			at := slices.IndexFunc(apart, func(other ring) bool { return shared(r.vertices, other.vertices) > 2 })
			if at < 0 {
				break
			}
			both := slices.Sorted(slices.Values(slices.Concat(r.vertices, apart[at].vertices)))
			r, apart = ring{slices.Compact(both), true}, slices.Delete(apart, at, at+1)
		}
		apart = append(apart, r)
	}
	return apart
}

// shared counts the vertices that two lists have in common.
func shared(a, b []int32) (count int) {
	for _, v := range a {
		if slices.Contains(b, v) {
			count++
		}
	}
	return count
}
